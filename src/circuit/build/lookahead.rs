//! Turning away dead states as they are found. A gate takes each clue alone; but neighbouring clues share some of the
//! groups that are still to come, and so their partial sums must also suit each other.

use super::JoinContext;
use crate::circuit::NodeKind;
use crate::circuit::key::Key;
use crate::deduce::Term;
use crate::plan::Join;
use crate::plan::boundary::Touch;

/// A window tests up to so many clues, by trying up to so many fillings. Its table has a place for so many bits of a hash.
const CLUES: usize = 4;
const MOST_FILLINGS: u32 = 256;
const BITS: u32 = 12;

/// An open clue and some of its neighbours, with the partial sums that leave a way to fill the rest of its groups. Sums
/// that share a hash with such ones pass too, and are pruned later.
struct Window<K> {
    slots: K,
    is_possible: Box<[bool; 1 << BITS]>,
}

#[derive(Default)]
pub(super) struct Lookahead<K>(Vec<Window<K>>);

impl<K: Key> Lookahead<K> {
    /// For the join with this index and these children. The larger one's states have passed the windows that the smaller
    /// one does not touch.
    pub fn new(context: &JoinContext, index: usize, children: Join) -> Self {
        let JoinContext { network, component, slots, circuit, first_node, .. } = context;
        let (mut is_inside, mut pending) = (vec![false; component.groups.len()], children.to_vec());
        while let Some(node) = pending.pop() {
            match circuit.nodes[node as usize].kind {
                NodeKind::Leaf { .. } => is_inside[node as usize - first_node] = true,
                NodeKind::Join(children) => pending.extend(children),
            }
        }
        let outside =
            Vec::from_iter(component.groups.clone().filter(|it| !is_inside[it - component.groups.start]));
        let (open, changed) = (
            slots.boundary(component.groups.len() + index),
            slots.boundary(children[1] as usize - first_node),
        );
        let window = |centre: &Touch| {
            let is_under =
                |group: usize, clue: u32| network.terms(group).iter().any(|term| term.clue == clue);
            let groups =
                Vec::from_iter(outside.iter().copied().filter(|&group| is_under(group, centre.clue)));
            let shared = |touch: &Touch| groups.iter().filter(|&&group| is_under(group, touch.clue)).count();
            let is_short = |touch: &Touch| network.demands[touch.clue as usize].room < 16;
            let mut clues =
                Vec::from_iter(open.iter().copied().filter(|touch| shared(touch) > 0 && is_short(touch)));
            clues.sort_by_key(|touch| std::cmp::Reverse(shared(touch)));
            clues.truncate(CLUES);
            let is_new = clues.iter().any(|touch| changed.iter().any(|it| it.clue == touch.clue));
            (is_new && clues.len() > 1).then(|| Window::new(context, &groups, &clues)).flatten()
        };
        Self(open.iter().filter_map(window).collect())
    }

    /// Moves the pairs whose keys pass to the front, and returns how many they are.
    #[inline]
    pub fn sift(&self, found: &mut [(K, [u32; 2])]) -> usize {
        let mut count = found.len();
        for windows in self.0.chunks(4) {
            // A fixed number of windows at a time keeps the loop short and free of branches.
            let windows = [0, 1, 2, 3]
                .map(|at| &windows[at.min(windows.len() - 1)])
                .map(|it| (it.slots.clone(), &*it.is_possible));
            let found = &mut found[..std::mem::take(&mut count)];
            for at in 0..found.len() {
                let entry = found[at].clone();
                let passes = |all, (slots, is_possible): &(K, &[bool; 1 << BITS])| {
                    all & is_possible[place(&entry.0, slots)]
                };
                let passes = windows.iter().fold(true, passes);
                found[count] = entry;
                count += usize::from(passes);
            }
        }
        count
    }
}

/// The place in a window's table for the sums in these slots. So few bits need only one multiplication for each word.
#[inline(always)]
fn place<K: Key>(key: &K, slots: &K) -> usize {
    let words = key.as_ref().iter().zip(slots.as_ref());
    let mixed =
        words.fold(0u64, |hash, (key, slots)| (hash ^ key & slots).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    (mixed >> (64 - BITS)) as usize
}

impl<K: Key> Window<K> {
    /// `None` if it would take long to make.
    fn new(
        JoinContext { network, slots, .. }: &JoinContext,
        groups: &[usize],
        clues: &[Touch],
    ) -> Option<Self> {
        let choices =
            |group: usize| (network.groups[group].most + 1).saturating_sub(network.groups[group].fewest);
        let fillings = groups
            .iter()
            .try_fold(1u32, |all, &it| all.checked_mul(choices(it)))
            .filter(|&it| it <= MOST_FILLINGS)?;
        let with = |key: &K, touch: &Touch, sum: u64| {
            let (mut key, (word, shift)) = (key.clone(), slots.place(touch.clue));
            key.as_mut()[word] |= sum << shift;
            key
        };
        let mut is_possible = Box::new([false; _]);
        for mut filling in 0..fillings {
            // By clue: the room that the groups take, and what they add.
            let mut added = [(0, 0); CLUES];
            for &index in groups {
                let (group, mines) =
                    (&network.groups[index], network.groups[index].fewest + filling % choices(index));
                let placed =
                    |term: &Term| Some((clues.iter().position(|touch| touch.clue == term.clue)?, *term));
                for (at, term) in network.terms(index).iter().filter_map(placed) {
                    added[at] = (added[at].0 + group.share(term), added[at].1 + group.amount(term, mines));
                }
                filling /= choices(index);
            }
            let mut keys = vec![K::zero(slots.words)];
            for (touch, (room, amount)) in clues.iter().zip(added) {
                let demand = network.demands[touch.clue as usize];
                let ((least, most), (own_least, own_most)) =
                    (demand.bounds(touch.inside + room), demand.bounds(touch.inside));
                let sums = least.saturating_sub(amount).max(own_least)
                    ..(most + 1).saturating_sub(amount).min(own_most + 1);
                keys =
                    sums.flat_map(|sum| keys.iter().map(move |key| with(key, touch, sum.into()))).collect();
            }
            keys.iter().for_each(|key| is_possible[place(key, key)] = true);
        }
        let mask =
            clues.iter().fold(K::zero(slots.words), |mask, touch| with(&mask, touch, (1 << slots.bits) - 1));
        Some(Self { slots: mask, is_possible })
    }
}
