//! Evaluating a circuit: one pass up for the count, and its transpose down for every marginal.

use std::ops::Range;

use super::job::Filling;
use super::meter::{Meter, Unreported};
use super::ring::{Ring, with_later};
use crate::budget::Limit;
use crate::circuit::{Circuit, Node, NodeKind, Span};
use crate::memory::{reserve, reserve_filled};
use crate::simd::{prefetch, vectorised_for};
use crate::threads;

/// A join is shared between threads if it has this many coefficients, in pieces of about half that.
const PARALLEL_COEFFICIENTS: usize = 1 << 13;

/// A circuit's numbers, and room for those on their way down.
#[derive(Debug, Default)]
pub(crate) struct Numbers<N> {
    pub values: Vec<N>,
    scratch: Vec<N>,
}

/// How the numbers of some consecutive nodes are laid out and combined. Results do not depend on
/// the number of threads, because each sum is always made by one thread in one order.
///
/// At `POINTS`, a state holds one number in place of a polynomial, at the place of its own number. That makes the loops
/// several times faster.
pub(crate) struct Passes<'a, R, const POINTS: bool = false> {
    pub ring: &'a R,
    pub circuit: &'a Circuit,
    pub meter: &'a Meter<'a>,
    /// By state: all the coefficients that its pairs reach.
    pub extents: &'a [Span],
    /// By state: the part of its extent that its parent uses. The rest holds zeros.
    pub spans: &'a [Span],
    /// By state: the power of two that its numbers are scaled by. Empty if none is.
    pub exponents: &'a [i32],
    /// The place in the layout of the first value.
    pub base: usize,
}

impl<'a, R: Ring, const POINTS: bool> Passes<'a, R, POINTS> {
    /// For these nodes, in the circuit's own layout.
    pub fn new(ring: &'a R, circuit: &'a Circuit, nodes: &Range<usize>, meter: &'a Meter<'a>) -> Self {
        let base =
            if POINTS { 0 } else { circuit.spans[circuit.nodes[nodes.start].states.start as usize].at };
        Self {
            ring,
            circuit,
            meter,
            extents: &circuit.spans,
            spans: &circuit.spans,
            exponents: &[],
            base: base as usize,
        }
    }

    #[inline(always)]
    pub fn span(&self, state: usize) -> Span {
        if POINTS { Span { at: state as u32, low: 0, len: 1 } } else { self.spans[state] }
    }

    #[inline(always)]
    pub fn place(&self, span: Span) -> Range<usize> {
        let start = span.at as usize - self.base;
        start..start + span.len as usize
    }

    /// Where the values of these states lie.
    #[inline(always)]
    fn region(&self, states: Range<usize>) -> Range<usize> {
        if POINTS {
            return states;
        }
        self.place(self.extents[states.start]).start..self.place(self.extents[states.end - 1]).end
    }

    #[inline(always)]
    fn shift(&self, state: usize, [left, right]: [u32; 2]) -> i32 {
        match self.exponents {
            [] => 0,
            exponents => exponents[left as usize] + exponents[right as usize] - exponents[state],
        }
    }

    /// Computes every state's polynomial, from the values of the leaves.
    pub fn up(
        &self,
        nodes: Range<usize>,
        leaf: impl Fn(Filling) -> R::Number,
        values: &mut Vec<R::Number>,
    ) -> Result<(), Limit> {
        let len = self.region(self.circuit.roots(&nodes)).end;
        // At points every value is written before it is read, so those of the last pass need not be cleared.
        values.truncate(if POINTS { len } else { 0 });
        reserve(values, len - values.len())?;
        values.resize(len, R::Number::default());
        let mut tally = Unreported::default();
        vectorised_for::<R::Number, _>(
            #[inline(always)]
            || {
                for node in &self.circuit.nodes[nodes] {
                    let NodeKind::Leaf { group, first } = node.kind else {
                        self.fill_join(node, values, &mut tally)?;
                        continue;
                    };
                    for (state, mines) in self.circuit.fillings_of(node, first) {
                        if let Some(value) = values[self.place(self.span(state))].first_mut() {
                            *value = leaf(Filling { state, group: group as usize, mines });
                        }
                    }
                }
                Ok(())
            },
        )
    }

    /// Computes a join's polynomials, which must be zero, from its children's.
    #[inline(always)]
    pub(super) fn fill_join(
        &self,
        node: &Node,
        values: &mut [R::Number],
        tally: &mut Unreported,
    ) -> Result<(), Limit> {
        let region = self.region(node.states.range());
        let (children, out) = values[..region.end].split_at_mut(region.start);
        if self.meter.parallel && out.len() >= PARALLEL_COEFFICIENTS {
            return self.fill_in_parallel(node.states.range(), children, out);
        }
        self.fill_states(node.states.range(), children, out, tally)
    }

    fn fill_in_parallel(
        &self,
        states: Range<usize>,
        children: &[R::Number],
        out: &mut [R::Number],
    ) -> Result<(), Limit> {
        let mut pieces = Vec::new();
        let step = (states.len() * PARALLEL_COEFFICIENTS / 2).div_ceil(out.len());
        let mut rest = out;
        for start in states.clone().step_by(step) {
            let states = start..states.end.min(start + step);
            let piece;
            (piece, rest) = rest.split_at_mut(self.region(states.clone()).len());
            pieces.push((states, piece));
        }
        let fill = |(states, out): (Range<usize>, &mut [R::Number])| {
            let mut tally = Unreported::default();
            vectorised_for::<R::Number, _>(
                #[inline(always)]
                || self.fill_states(states, children, out, &mut tally),
            )?;
            tally.report(self.meter)
        };
        threads::try_map(true, pieces, fill).map(drop)
    }

    #[inline(always)]
    fn fill_states(
        &self,
        states: Range<usize>,
        children: &[R::Number],
        mut out: &mut [R::Number],
        tally: &mut Unreported,
    ) -> Result<(), Limit> {
        if POINTS {
            let pairs = &self.circuit.pairs[..];
            for (state, sum) in states.zip(out) {
                let [start, end] = [state, state + 1].map(|it| self.circuit.pair_starts[it] as usize);
                *sum = self.ring.sum_of_products(
                    with_later(pairs, start..end),
                    #[inline(always)]
                    |(pair, later)| {
                        prefetch(children, later[0] as usize);
                        prefetch(children, later[1] as usize);
                        [&children[pair[0] as usize], &children[pair[1] as usize]]
                    },
                );
                tally.add(self.meter, end - start, 1)?;
            }
            return Ok(());
        }
        for state in states {
            let extent = self.extents[state];
            if extent.len == 0 {
                continue;
            }
            let sum;
            (sum, out) = out.split_at_mut(extent.len as usize);
            let pairs = self.circuit.pairs_of(state);
            for &pair in pairs {
                let (left, right) = (self.spans[pair[0] as usize], self.spans[pair[1] as usize]);
                let sum = &mut sum[(left.low + right.low - extent.low) as usize..];
                let shift = self.shift(state, pair);
                self.ring.convolve(sum, &children[self.place(left)], &children[self.place(right)], shift);
            }
            tally.add(self.meter, pairs.len(), extent.len)?;
        }
        Ok(())
    }
}

impl<R: Ring> Passes<'_, R> {
    /// Given the weight of each number of mines at the root, replaces the value of each state by the weight of all that
    /// completes it to a layout. By then nothing needs the value.
    pub fn down(
        &self,
        nodes: Range<usize>,
        weight: impl Fn(u32) -> R::Number,
        Numbers { values, scratch }: &mut Numbers<R::Number>,
    ) -> Result<(), Limit> {
        let root = self.span(self.circuit.roots(&nodes).start);
        values[self.place(root)]
            .iter_mut()
            .zip(root.mines())
            .for_each(|(value, mines)| *value = weight(mines));
        let mut tally = Unreported::default();
        vectorised_for::<R::Number, _>(
            #[inline(always)]
            || {
                for node in self.circuit.nodes[nodes].iter().rev() {
                    let NodeKind::Join([left, right]) = node.kind else { continue };
                    let left_region = self.region(self.circuit.nodes[left as usize].states.range());
                    let right_region = self.region(self.circuit.nodes[right as usize].states.range());
                    reserve_filled(scratch, left_region.len() + right_region.len(), R::Number::default())?;
                    let (left, right) = scratch.split_at_mut(left_region.len());
                    let starts = [left_region.start, right_region.start];
                    if self.meter.parallel && left.len() >= PARALLEL_COEFFICIENTS {
                        self.spread_in_parallel(node, values, starts, [left, right])?;
                    } else {
                        self.spread(node, values, starts, [Some(left), Some(right)], &mut tally)?;
                    }
                    values[left_region].clone_from_slice(left);
                    values[right_region].clone_from_slice(right);
                }
                Ok(())
            },
        )
    }

    fn spread_in_parallel(
        &self,
        node: &Node,
        values: &[R::Number],
        starts: [usize; 2],
        [left, right]: [&mut [R::Number]; 2],
    ) -> Result<(), Limit> {
        threads::try_map(true, [[Some(left), None], [None, Some(right)]], |sides| {
            vectorised_for::<R::Number, _>(
                #[inline(always)]
                || self.spread(node, values, starts, sides, &mut Unreported::default()),
            )
        })
        .map(drop)
    }

    /// Adds a join's weights into those of either child, whose regions begin at `starts`.
    #[inline(always)]
    fn spread(
        &self,
        node: &Node,
        values: &[R::Number],
        starts: [usize; 2],
        [mut to_left, mut to_right]: [Option<&mut [R::Number]>; 2],
        tally: &mut Unreported,
    ) -> Result<(), Limit> {
        let sides = usize::from(to_left.is_some()) + usize::from(to_right.is_some());
        for state in node.states.range() {
            let extent = self.extents[state];
            if extent.len == 0 {
                continue;
            }
            let (weights, pairs) = (&values[self.place(extent)], self.circuit.pairs_of(state));
            for &pair in pairs {
                let (left, right) = (self.spans[pair[0] as usize], self.spans[pair[1] as usize]);
                let weights = &weights[(left.low + right.low - extent.low) as usize..];
                let (left, right, shift) = (self.place(left), self.place(right), self.shift(state, pair));
                if let Some(out) = &mut to_left {
                    let out = &mut out[left.start - starts[0]..][..left.len()];
                    self.ring.correlate(out, weights, &values[right.clone()], shift);
                }
                if let Some(out) = &mut to_right {
                    let out = &mut out[right.start - starts[1]..][..right.len()];
                    self.ring.correlate(out, weights, &values[left], shift);
                }
            }
            tally.add(self.meter, sides * pairs.len(), extent.len)?;
        }
        Ok(())
    }
}
