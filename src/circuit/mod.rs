//! The joins of a contraction tree, recorded once and evaluated in any arithmetic.
//!
//! A node stands for a set of groups, and each of its states for one combination of partial sums
//! of the clues on its boundary. A state of a join is the sum, over its pairs, of the product of
//! a state of each child.

mod build;
mod key;
mod slots;
mod tags;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(crate) use build::Builder;

use crate::budget::Limit;
use crate::memory::reserve;
use crate::problem::{NONE, Segment, refill};

/// The share of a count's progress that building its circuit stands for.
pub(crate) const BUILDING_SHARE: f64 = 0.3;

#[derive(Debug, Clone, Copy)]
pub(crate) enum NodeKind {
    /// A group, with the place of its first state in [`Circuit::fillings`]. The group [`NONE`] has no cells.
    Leaf {
        group: u32,
        first: u32,
    },
    Join([u32; 2]),
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Node {
    pub kind: NodeKind,
    pub states: Segment,
}

impl Node {
    pub fn children(&self) -> Option<[u32; 2]> {
        if let NodeKind::Join(children) = self.kind { Some(children) } else { None }
    }
}

/// Where a state's polynomial is kept: `len` coefficients from `at`, the first for `low` mines.
/// A state that no full layout passes through has none.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Span {
    pub at: u32,
    pub low: u32,
    pub len: u32,
}

impl Span {
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.at as usize..self.at as usize + self.len as usize
    }

    /// The numbers of mines that the coefficients stand for.
    pub fn mines(self) -> Range<u32> {
        self.low..self.low + self.len
    }
}

#[derive(Debug, Default)]
pub(crate) struct Circuit {
    /// Children come before their parents; the last node is the root, with one state unless it is tagged.
    pub nodes: Vec<Node>,
    /// The nodes of each component. Those after the last multiply the components together.
    pub components: Vec<Range<usize>>,
    /// By state, and one more: where its pairs start.
    pub pair_starts: Vec<u32>,
    pub pairs: Vec<[u32; 2]>,
    /// By state of a leaf: the mines in its group.
    pub fillings: Vec<u32>,
    /// By state.
    pub spans: Vec<Span>,
    /// The total length of the spans.
    pub coefficients: usize,
    /// The most coefficients that the two children of a join can have.
    pub widest_join: usize,
    /// Multiplications in one upward pass.
    pub products: u64,
}

impl Circuit {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.components.clear();
        self.pairs.clear();
        self.fillings.clear();
        refill(&mut self.pair_starts, 1, 0);
    }

    /// Makes room for more states and pairs, which are numbered in 32 bits.
    #[inline]
    fn make_room(&mut self, states: usize, pairs: usize) -> Result<(), Limit> {
        if (self.pairs.len() + pairs).max(self.pair_starts.len() + states) >= u32::MAX as usize / 2 {
            return Err(Limit::Memory);
        }
        reserve(&mut self.pairs, pairs)?;
        reserve(&mut self.pair_starts, states)
    }

    pub fn state_count(&self) -> usize {
        self.pair_starts.len() - 1
    }

    #[inline]
    pub fn pairs_of(&self, state: usize) -> &[[u32; 2]] {
        &self.pairs[self.pair_starts[state] as usize..self.pair_starts[state + 1] as usize]
    }

    /// The memory that the circuit takes once its spans are laid out.
    pub fn bytes(&self) -> usize {
        self.pairs.len() * size_of::<[u32; 2]>() + self.state_count() * (size_of::<u32>() + size_of::<Span>())
    }

    /// The same, with polynomials of numbers of this size.
    pub fn bytes_with(&self, number: usize) -> usize {
        self.coefficients.saturating_add(self.widest_join).saturating_mul(number).saturating_add(self.bytes())
    }

    pub fn all_nodes(&self) -> Range<usize> {
        0..self.nodes.len()
    }

    /// The states of the last of these nodes.
    pub fn roots(&self, nodes: &Range<usize>) -> Range<usize> {
        self.nodes[nodes.end - 1].states.range()
    }

    /// The numbers of mines that the polynomials of the root reach.
    pub fn mines(&self) -> Range<u32> {
        mines_of(&self.spans[self.roots(&self.all_nodes())])
    }

    /// The states of a leaf, each with its mines.
    #[inline(always)]
    pub fn fillings_of(&self, node: &Node, first: u32) -> impl Iterator<Item = (usize, u32)> + Clone {
        node.states.range().zip(self.fillings[first as usize..].iter().copied())
    }

    /// Each group among these nodes, and its live states with their mines.
    #[inline(always)]
    pub fn leaves(
        &self,
        nodes: Range<usize>,
    ) -> impl Iterator<Item = (usize, impl Iterator<Item = (usize, u32)> + Clone)> {
        self.nodes[nodes].iter().filter_map(|node| match node.kind {
            NodeKind::Leaf { group, first } if group != NONE => Some((
                group as usize,
                self.fillings_of(node, first).filter(|&(state, _)| self.spans[state].len > 0),
            )),
            _ => None,
        })
    }

    /// Joins the components by a balanced tree, so that few products are of long polynomials.
    fn multiply_components(&mut self) {
        if self.components.is_empty() {
            self.push_empty_group();
        }
        let (roots, first_product) = (self.components.len(), self.nodes.len());
        for next in 1..roots {
            self.push_whole_join([2 * next - 2, 2 * next - 1].map(
                |place| match self.components.get(place) {
                    Some(nodes) => nodes.end - 1,
                    None => first_product + place - roots,
                },
            ));
        }
    }

    fn push_empty_group(&mut self) {
        self.fillings.push(0);
        self.push_single_state(NodeKind::Leaf { group: NONE, first: self.fillings.len() as u32 - 1 });
    }

    /// Joins every state of one node to the only state of another, into one state.
    fn push_whole_join(&mut self, children: [usize; 2]) {
        let [left, right] = children.map(|child| self.nodes[child].states);
        self.pairs.extend(left.range().map(|state| [state as u32, right.start]));
        self.push_single_state(NodeKind::Join(children.map(|child| child as u32)));
    }

    fn push_single_state(&mut self, kind: NodeKind) {
        self.nodes.push(Node { kind, states: Segment { start: self.state_count() as u32, len: 1 } });
        self.pair_starts.push(self.pairs.len() as u32);
    }

    /// Finds the states that reach a full layout, and the range of mines of each. Unless layouts are told apart `by_mines`,
    /// every polynomial is one number.
    fn lay_out(&mut self, by_mines: bool) -> Result<(), Limit> {
        let mut spans = std::mem::take(&mut self.spans);
        spans.clear();
        spans.try_reserve_exact(self.state_count()).map_err(|_| Limit::Memory)?;
        spans.resize(self.state_count(), Span::default());
        self.roots(&self.all_nodes()).for_each(|state| spans[state].len = 1);
        for state in (0..self.state_count()).rev() {
            if spans[state].len > 0 {
                self.pairs_of(state).iter().flatten().for_each(|&child| spans[child as usize].len = 1);
            }
        }
        let (mut at, mut products) = (0usize, 0u64);
        let mut widest = 0usize;
        for node in &self.nodes {
            let start = at;
            for (offset, state) in node.states.range().enumerate() {
                let (low, len) = match node.kind {
                    _ if spans[state].len == 0 => (0, 0),
                    NodeKind::Leaf { first, .. } => {
                        (u32::from(by_mines) * self.fillings[first as usize + offset], 1)
                    }
                    NodeKind::Join(_) => extent(self.pairs_of(state), &spans, &mut products),
                };
                spans[state] = Span { at: u32::try_from(at).map_err(|_| Limit::Memory)?, low, len };
                at = at.checked_add(len as usize).ok_or(Limit::Memory)?;
            }
            widest = widest.max(at - start);
        }
        (self.spans, self.coefficients, self.widest_join, self.products) =
            (spans, at, widest.saturating_mul(2), products);
        Ok(())
    }
}

/// The numbers of mines that any of these polynomials reach.
pub(crate) fn mines_of(spans: &[Span]) -> Range<u32> {
    let live = spans.iter().filter(|span| span.len > 0).map(|span| span.mines());
    live.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(0..0)
}

/// The fewest mines and the length of the sum of the pairs' products; adds the multiplications
/// that it takes to `products`.
#[inline]
pub(crate) fn extent(pairs: &[[u32; 2]], spans: &[Span], products: &mut u64) -> (u32, u32) {
    let (mut low, mut end) = (u32::MAX, 0);
    for &[left, right] in pairs {
        let (left, right) = (spans[left as usize], spans[right as usize]);
        low = low.min(left.low + right.low);
        end = end.max(left.low + right.low + left.len + right.len - 1);
        *products = products.saturating_add(u64::from(left.len) * u64::from(right.len));
    }
    (low, end - low)
}
