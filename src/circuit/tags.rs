//! A circuit that tells layouts apart by a weighted sum of some groups' mines, called the *tag*.
//!
//! With equal weights the tag is the number of mines in a region, and with powers of two it spells out a row of a joint
//! table. Each state on the way from those groups to the root is split by its tags. One that no layout can complete is
//! dropped at once, so the work follows the rows that can happen.

use dashu_int::UBig;

use super::{Circuit, Node, NodeKind};
use crate::budget::{Budget, Limit};
use crate::deduce::Network;
use crate::memory::reserve;
use crate::problem::Segment;

/// The fewest and the most mines.
type Mines = [u32; 2];

/// What is kept of a node's new states until its parent has been made.
#[derive(Default)]
struct Split {
    /// By old state, and one more: where its new ones start.
    starts: Vec<u32>,
    mines: Vec<Mines>,
    /// Empty if no tagged group lies below the node.
    tags: Vec<UBig>,
}

impl Circuit {
    /// The new circuit, and the tag of each state of its root. `weight` is by group.
    pub fn tagged(
        &self,
        network: &Network,
        weight: impl Fn(u32) -> Option<UBig>,
        budget: &Budget,
    ) -> Result<(Self, Vec<UBig>), Limit> {
        let (mut new, mut splits) = (Self::default(), Vec::<Split>::new());
        new.clear();
        new.fillings.clone_from(&self.fillings);
        let (wanted, mut found, mut unchecked) = (self.wanted_mines(network), Vec::new(), 0);
        for node in &self.nodes {
            let (mut split, first) = (Split { starts: vec![0], ..Split::default() }, new.state_count());
            let children = if let NodeKind::Join(children) = &node.kind { &children[..] } else { &[] };
            let sides = Vec::from_iter(children.iter().map(|&it| std::mem::take(&mut splits[it as usize])));
            for (offset, state) in node.states.range().enumerate() {
                if let NodeKind::Leaf { group, first } = node.kind {
                    split.tags.extend(weight(group).map(|it| it * self.fillings[first as usize + offset]));
                    split.mines.push([self.spans[state].low; 2]);
                    new.pair_starts.push(new.pairs.len() as u32);
                }
                for pair in self.pairs_of(state).iter().filter(|_| self.spans[state].len > 0) {
                    let [left, right] = [0, 1].map(|side| {
                        let old = (pair[side] - self.nodes[children[side] as usize].states.start) as usize;
                        sides[side].starts[old] as usize..sides[side].starts[old + 1] as usize
                    });
                    unchecked += left.len() * right.len();
                    if unchecked > 1 << 14 {
                        let tag = 16
                            + sides
                                .iter()
                                .flat_map(|it| it.tags.last())
                                .map(|it| 8 * it.as_words().len())
                                .sum::<usize>();
                        let held = (found.len() + split.mines.len() + left.len() * right.len()) * (40 + tag);
                        budget.require(self.bytes() + new.bytes() + held).and_then(|()| budget.check())?;
                        unchecked = 0;
                    }
                    for (a, b) in left.flat_map(|a| right.clone().map(move |b| (a, b))) {
                        let mines = [0, 1].map(|end| sides[0].mines[a][end] + sides[1].mines[b][end]);
                        if wanted.get(state).is_none_or(|it| mines[0] <= it[1] && it[0] <= mines[1]) {
                            let tag =
                                [sides[0].tags.get(a), sides[1].tags.get(b)].into_iter().flatten().cloned();
                            let states = [(0, a), (1, b)].map(|(side, it)| {
                                new.nodes[children[side] as usize].states.start + it as u32
                            });
                            reserve(&mut found, 1)?;
                            found.push((tag.reduce(|a, b| a + b), states, mines));
                        }
                    }
                }
                found.sort_unstable_by(|a, b| (&a.0, a.1).cmp(&(&b.0, b.1)));
                for same in found.chunk_by(|a, b| a.0 == b.0) {
                    new.make_room(1, same.len())?;
                    new.pairs.extend(same.iter().map(|it| it.1));
                    new.pair_starts.push(new.pairs.len() as u32);
                    split
                        .mines
                        .extend(same.iter().map(|it| it.2).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]));
                    split.tags.extend(same[0].0.clone());
                }
                found.clear();
                split.starts.push(split.mines.len() as u32);
            }
            new.nodes.push(Node { kind: node.kind, states: Segment::between(first, new.state_count()) });
            splits.push(split);
        }
        let Split { mut tags, mines, .. } = splits.pop().unwrap_or_default();
        tags.resize(mines.len(), UBig::ZERO);
        new.lay_out(network.total.is_some())?;
        Ok((new, tags))
    }

    /// By state: the mines with which the rest of the problem might make up the total. Empty if there is no total.
    fn wanted_mines(&self, network: &Network) -> Vec<Mines> {
        let Some(left) = network.mines_left() else { return Vec::new() };
        let mut wanted = vec![[u32::MAX, 0]; self.state_count()];
        wanted[self.state_count() - 1] = [left.saturating_sub(network.interior), left];
        for state in (0..self.state_count()).rev() {
            let [fewest, most] = wanted[state];
            for &[a, b] in self.pairs_of(state).iter().filter(|_| fewest <= most) {
                for (own, other) in [(a, b), (b, a)] {
                    let (other, own) = (self.spans[other as usize], &mut wanted[own as usize]);
                    let Some(most) = most.checked_sub(other.low) else { continue };
                    *own = [own[0].min(fewest.saturating_sub(other.low + other.len - 1)), own[1].max(most)];
                }
            }
        }
        wanted
    }
}
