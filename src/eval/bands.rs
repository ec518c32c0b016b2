//! The upward pass in floats for counts of any size.
//!
//! Each state has its own power of two, so nothing overflows, and a state that is rare within
//! its node keeps its precision. Each polynomial loses the tails that hold less than a set share
//! of its weight. A layout passes through one state of each node, so all the trimming together
//! loses at most that share, for each tail of each node, of the weight of all layouts.

use super::job::Filling;
use super::meter::{Meter, Unreported};
use super::passes::Passes;
use super::ring::Floats;
use super::wide::{Wide, power_of_two};
use crate::budget::Limit;
use crate::circuit::{Circuit, Node, NodeKind, Span, extent};
use crate::memory::{reserve, reserve_filled};
use crate::simd::vectorised;

/// The layout that the pass finds as it goes: see [`Passes`]. Each state's coefficients sum to
/// between 1 and 2.
#[derive(Debug, Default)]
pub(super) struct Bands {
    extents: Vec<Span>,
    spans: Vec<Span>,
    exponents: Vec<i32>,
}

impl Bands {
    pub fn passes<'a>(&'a self, circuit: &'a Circuit, meter: &'a Meter<'a>) -> Passes<'a, Floats> {
        let Self { extents, spans, exponents } = self;
        Passes { ring: &Floats, circuit, meter, extents, spans, exponents, base: 0 }
    }

    /// Evaluates the circuit with these weights at its leaves, trimming tails of share `tail`.
    pub fn up(
        &mut self,
        circuit: &Circuit,
        weight: impl Fn(Filling) -> Wide,
        tail: f64,
        meter: &Meter,
        values: &mut Vec<f64>,
    ) -> Result<(), Limit> {
        let states = circuit.state_count();
        let layout_bytes = states * (2 * size_of::<Span>() + size_of::<i32>());
        let taken = circuit.bytes() + layout_bytes;
        meter.budget.require(taken)?;
        reserve_filled(&mut self.extents, states, Span::default())?;
        reserve_filled(&mut self.spans, states, Span::default())?;
        reserve_filled(&mut self.exponents, states, 0)?;
        values.clear();
        let (mut tally, mut widest) = (Unreported::default(), 0);
        vectorised(
            #[inline(always)]
            || {
                for node in &circuit.nodes {
                    if let NodeKind::Leaf { group, first } = node.kind {
                        let weights = circuit
                            .fillings_of(node, first)
                            .map(|(state, mines)| weight(Filling { state, group: group as usize, mines }));
                        self.fill_leaf(circuit, node, weights, values);
                        continue;
                    }
                    let added = self.lay_out_join(circuit, node, values.len());
                    // The downward pass needs room for two children besides.
                    widest = widest.max(added);
                    meter.budget.require(taken + (values.len() + added + 2 * widest) * size_of::<f64>())?;
                    reserve(values, added)?;
                    values.resize(values.len() + added, 0.0);
                    self.passes(circuit, meter).fill_join(node, values, &mut tally)?;
                    node.states.range().for_each(|state| self.rescale_and_trim(state, tail, values));
                }
                Ok(())
            },
        )
    }

    #[inline(always)]
    fn fill_leaf(
        &mut self,
        circuit: &Circuit,
        node: &Node,
        weights: impl Iterator<Item = Wide>,
        values: &mut Vec<f64>,
    ) {
        for (state, weight) in node.states.range().zip(weights) {
            let span = Span { at: values.len() as u32, ..circuit.spans[state] };
            (self.extents[state], self.spans[state], self.exponents[state]) = (span, span, weight.exponent);
            if span.len > 0 {
                values.push(weight.mantissa);
            }
        }
    }

    /// Places a join's states from `start`, and returns how many coefficients they have. Bands are
    /// no longer than the circuit's own spans, so their places fit in 32 bits as those do.
    #[inline(always)]
    fn lay_out_join(&mut self, circuit: &Circuit, node: &Node, start: usize) -> usize {
        let mut at = start;
        for state in node.states.range() {
            let pairs = circuit.pairs_of(state);
            let (low, len) =
                if circuit.spans[state].len > 0 { extent(pairs, &self.spans, &mut 0) } else { (0, 0) };
            let exponent =
                |&[left, right]: &[u32; 2]| self.exponents[left as usize] + self.exponents[right as usize];
            self.exponents[state] = if len > 0 { pairs.iter().map(exponent).max().unwrap_or(0) } else { 0 };
            self.extents[state] = Span { at: at as u32, low, len };
            at += len as usize;
        }
        at - start
    }

    #[inline(always)]
    fn rescale_and_trim(&mut self, state: usize, tail: f64, values: &mut [f64]) {
        let extent = self.extents[state];
        if extent.len == 0 {
            return;
        }
        let coefficients = &mut values[extent.range()];
        let exponent = Wide::new(coefficients.iter().sum(), 0).exponent;
        self.exponents[state] += exponent;
        let scale = power_of_two(-exponent);
        coefficients.iter_mut().for_each(|coefficient| *coefficient *= scale);
        let first = drop_tail(coefficients.iter_mut(), tail);
        let last = drop_tail(coefficients.iter_mut().rev(), tail);
        self.spans[state] =
            Span { at: extent.at + first, low: extent.low + first, len: extent.len - first - last };
    }
}

/// Zeroes leading coefficients while their sum stays within `tail`, and returns how many.
#[inline(always)]
fn drop_tail<'a>(coefficients: impl Iterator<Item = &'a mut f64>, tail: f64) -> u32 {
    let (mut dropped, mut count) = (0.0, 0);
    for coefficient in coefficients {
        dropped += *coefficient;
        if dropped > tail {
            break;
        }
        *coefficient = 0.0;
        count += 1;
    }
    count
}
