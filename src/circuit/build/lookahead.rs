//! Turning away dead states as they are found. A gate takes each clue alone; but neighbouring clues share some of the
//! groups that are still to come, and so their partial sums must also suit each other. They must also suit each table
//! that has been built and waits for a later join, which is why a plan builds the cheaper of two subtrees first.

use std::cmp::Reverse;
use std::ops::Range;

use super::JoinContext;
use crate::circuit::key::{Gate, Key};
use crate::circuit::slots::Slots;
use crate::deduce::Term;
use crate::plan::Join;
use crate::plan::boundary::{self, Touch};

/// A window on the groups to come tests up to so many clues, by trying up to so many fillings.
const CLUES: usize = 4;
const MOST_FILLINGS: u32 = 256;
/// A waiting table gets a window if it has at least so many states, and at most so many for each of the larger child's.
const WAITING_STATES: usize = 32;
const WAITING_RATIO: usize = 16;
/// A window has at least so many places, and so many for each state of a waiting table.
const PLACES: [usize; 2] = [1 << 12, 16];

/// Some open clues, with the partial sums that the rest of the problem can complete. Sums that share a hash with such ones
/// pass too, and are pruned later.
struct Window<K> {
    slots: K,
    /// A bit for each place.
    is_possible: Vec<u64>,
    shift: u32,
}

#[derive(Default)]
pub(super) struct Lookahead<K>(Vec<Window<K>>);

impl<K: Key> Lookahead<K> {
    /// For the join with this index and these children. The larger one's states have passed the windows that the smaller
    /// one does not touch.
    pub fn new(context: &JoinContext, keys: &[K], index: usize, children: Join) -> Self {
        let JoinContext { component, slots, first_node, .. } = context;
        let open = slots.boundary(component.groups.len() + index);
        let changed = slots.boundary(children[1] as usize - first_node);
        let is_new = |clues: &[Touch]| {
            clues.len() > 1 && clues.iter().any(|touch| changed.iter().any(|it| it.clue == touch.clue))
        };
        let tables = waiting_tables(context, children, open).into_iter().filter(|(clues, _)| is_new(clues));
        let groups = groups_to_come(context, children, open).into_iter().filter(|(clues, _)| is_new(clues));
        let of_tables = tables.map(|(clues, states)| Window::of_table(context, &clues, &keys[states]));
        let of_groups = groups.filter_map(|(clues, groups)| Window::of_groups(context, &groups, &clues));
        Self(of_tables.chain(of_groups).collect())
    }

    /// Moves the pairs whose keys pass to the front, and returns how many they are.
    #[inline]
    pub fn sift(&self, found: &mut [(K, [u32; 2])]) -> usize {
        let mut count = found.len();
        for windows in self.0.chunks(4) {
            // A fixed number of windows at a time keeps the loop short and free of branches.
            let windows = [0, 1, 2, 3]
                .map(|at| &windows[at.min(windows.len() - 1)])
                .map(|it| (it.slots.clone(), &it.is_possible[..], it.shift));
            let found = &mut found[..std::mem::take(&mut count)];
            for at in 0..found.len() {
                let entry = found[at].clone();
                let passes = |all, (slots, is_possible, shift): &(K, &[u64], u32)| {
                    let place = place(&entry.0, slots, *shift);
                    all & is_possible[place / 64] >> (place % 64)
                };
                let passes = windows.iter().fold(1, passes);
                found[count] = entry;
                count += passes as usize;
            }
        }
        count
    }
}

/// For each waiting table that is worth a window: the open clues that it will close, and the places of its keys. Those with
/// the most clues come first, since they turn away the most.
fn waiting_tables(context: &JoinContext, children: Join, open: &[Touch]) -> Vec<(Vec<Touch>, Range<usize>)> {
    let JoinContext { network, slots, circuit, first_node, .. } = context;
    let mut is_waiting = vec![true; circuit.nodes.len() - first_node];
    let joins = circuit.nodes[*first_node..].iter().filter_map(|node| node.children());
    joins.chain([children]).flatten().for_each(|child| is_waiting[child as usize - first_node] = false);
    let (sizes, mut tables) =
        (WAITING_STATES..=WAITING_RATIO * context.keys_of(children[0]).len(), Vec::new());
    for node in (0..is_waiting.len()).filter(|&node| is_waiting[node]) {
        let (states, mut closed) = (context.keys_of((first_node + node) as u32), Vec::new());
        if sizes.contains(&states.len()) {
            let (demand, boundaries) =
                (|clue: u32| network.demands[clue as usize], (open, slots.boundary(node)));
            boundary::unite(
                |clue| demand(clue).room,
                boundaries,
                &mut Vec::new(),
                |clue, a, b| {
                    let closes = a + b == demand(clue).room && demand(clue).is_exact();
                    closed.extend(closes.then_some(Touch { clue, inside: a + b }));
                },
            );
            tables.push((closed, states));
        }
    }
    tables.sort_by_key(|(closed, _)| Reverse(closed.len()));
    tables
}

/// For each open clue: those that share most of its groups outside the join, and those groups.
fn groups_to_come(context: &JoinContext, children: Join, open: &[Touch]) -> Vec<(Vec<Touch>, Vec<usize>)> {
    let JoinContext { network, component, circuit, first_node, .. } = context;
    let (mut is_inside, mut pending) = (vec![false; component.groups.len()], children.to_vec());
    while let Some(node) = pending.pop() {
        match circuit.nodes[node as usize].children() {
            None => is_inside[node as usize - first_node] = true,
            Some(children) => pending.extend(children),
        }
    }
    let outside =
        Vec::from_iter(component.groups.clone().filter(|it| !is_inside[it - component.groups.start]));
    let is_under = |group: usize, clue: u32| network.terms(group).iter().any(|term| term.clue == clue);
    let around = |centre: &Touch| {
        let groups = Vec::from_iter(outside.iter().copied().filter(|&group| is_under(group, centre.clue)));
        let shared = |touch: &Touch| groups.iter().filter(|&&group| is_under(group, touch.clue)).count();
        let is_short = |touch: &Touch| network.demands[touch.clue as usize].room < 16;
        let mut clues =
            Vec::from_iter(open.iter().copied().filter(|touch| shared(touch) > 0 && is_short(touch)));
        clues.sort_by_key(|touch| Reverse(shared(touch)));
        clues.truncate(CLUES);
        (clues, groups)
    };
    open.iter().map(around).collect()
}

/// The place in a window's table for the sums in these slots. So few bits need only one multiplication for each word.
#[inline(always)]
fn place<K: Key>(key: &K, slots: &K, shift: u32) -> usize {
    let words = key.as_ref().iter().zip(slots.as_ref());
    let mixed =
        words.fold(0u64, |hash, (key, slots)| (hash ^ key & slots).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    (mixed >> shift) as usize
}

impl<K: Key> Window<K> {
    /// One that no sums pass.
    fn shut(slots: &Slots, clues: &[Touch], places: usize) -> Self {
        let (mut mask, places) = (K::zero(slots.words), places.max(PLACES[0]).next_power_of_two());
        for (word, shift) in clues.iter().map(|touch| slots.place(touch.clue)) {
            mask.as_mut()[word] |= ((1 << slots.bits) - 1) << shift;
        }
        Self { slots: mask, is_possible: vec![0; places / 64], shift: 64 - places.ilog2() }
    }

    fn let_through(&mut self, key: &K) {
        let place = place(key, &self.slots, self.shift);
        self.is_possible[place / 64] |= 1 << (place % 64);
    }

    /// For the clues that a waiting table, with these states, will close.
    fn of_table(JoinContext { network, slots, .. }: &JoinContext, clues: &[Touch], states: &[K]) -> Self {
        let (gate, mut window) =
            (Gate::new(network, slots, clues), Self::shut(slots, clues, PLACES[1] * states.len()));
        states.iter().for_each(|key| window.let_through(&gate.wanted(key)));
        window
    }

    /// For some clues that these groups are under. `None` if it would take long to make.
    fn of_groups(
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
        let mut window = Self::shut(slots, clues, 0);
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
            keys.iter().for_each(|key| window.let_through(key));
        }
        Some(window)
    }
}
