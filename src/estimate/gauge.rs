//! Choosing the gauge: a factor on each state of each site, which multiplies one boundary and divides the other.
//!
//! The gauge leaves the sum alone, but decides what a truncation loses. A state can be rare above a cut and yet
//! likely, because the clues below favour it. In a balanced gauge both boundaries hold about the square root
//! of each state's probability, so what is small in one of them is small in the answer.

use super::boundary::{Boundary, BoundarySite, Setting};
use super::matrix::{Buffer, Left, inner, normalise};
use super::network::Network;
use super::sweep::{Descent, Sweep};
use crate::budget::Limit;

/// Factors for every cut, from one sweep.
pub(super) struct Rebalancing {
    cuts: Vec<(usize, Vec<Vec<f64>>)>,
    /// The largest squared Hellinger distance between the two boundaries' distributions on a site, from 0 to 1.
    pub imbalance: f64,
}

impl Rebalancing {
    pub fn sweep(network: &Network, setting: &mut Setting<f64>) -> Result<(Self, Sweep), Limit> {
        let mut found = Self { cuts: Vec::new(), imbalance: 0.0 };
        let sweep = Descent::complete(network, setting)?
            .ascend(setting, |row, upper, lower, setting| found.add_cut(row, upper, lower, setting))?;
        Ok((found, sweep))
    }

    pub fn apply(self, network: &mut Network) {
        self.cuts.iter().for_each(|(row, factors)| network.change_gauge(*row, factors));
    }

    /// Gives both boundaries the same distribution on each site. The sites are taken in turn, each with the
    /// factors of those before it, or sites that always agree would all correct the same imbalance.
    fn add_cut(
        &mut self,
        row: usize,
        upper: &Boundary<f64>,
        lower: &Boundary<f64>,
        setting: &Setting<f64>,
    ) -> Result<(), Limit> {
        // A truncation may have removed a state that weighs less than this.
        let floor = setting.tolerance * setting.tolerance;
        let (mut upper, mut lower) = (Walk::new(upper), Walk::new(lower));
        let mut cut = Vec::new();
        while let (Some(above), Some(below)) = (upper.distribution(), lower.distribution()) {
            let pairs = above.iter().zip(&below);
            let likeness: f64 = pairs.clone().map(|(above, below)| (above * below).sqrt()).sum();
            self.imbalance = self.imbalance.max(1.0 - likeness);
            let factors: Vec<f64> =
                pairs.map(|(above, below)| ((below + floor) / (above + floor)).sqrt().sqrt()).collect();
            upper.advance(|state| factors[state]);
            lower.advance(|state| 1.0 / factors[state]);
            cut.push(factors);
        }
        self.cuts.push((row, cut));
        setting.budget.check()
    }
}

/// A walk along a boundary from the left, which rescales each site as it passes.
struct Walk<'a> {
    sites: &'a [BoundarySite<f64>],
    /// The next site, times the Gram matrix of all that is on its left.
    joined: Buffer<f64>,
    gram: Buffer<f64>,
}

impl<'a> Walk<'a> {
    fn new(boundary: &'a Boundary<f64>) -> Self {
        let (mut joined, first) = (Buffer::new(), &boundary.sites[0].entries);
        joined.take(first.len()).copy_from_slice(first);
        Self { sites: &boundary.sites, joined, gram: Buffer::new() }
    }

    /// The share of the boundary's squared length that each state of the next site has.
    fn distribution(&mut self) -> Option<Vec<f64>> {
        let site = self.sites.first()?;
        let mut shares = vec![0.0; site.row_length() / site.right];
        let lines =
            self.joined.take(site.entries.len()).chunks(site.right).zip(site.entries.chunks(site.right));
        for (state, (line, entries)) in (0..shares.len()).cycle().zip(lines) {
            shares[state] += inner(line, entries);
        }
        let sum: f64 = shares.iter().sum();
        shares.iter_mut().for_each(|share| *share = (*share / sum).max(0.0));
        Some(shares)
    }

    fn advance(&mut self, factor: impl Fn(usize) -> f64) {
        let site = &self.sites[0];
        let (states, joined) = (site.row_length() / site.right, self.joined.take(site.entries.len()));
        for (factor, line) in (0..states).cycle().map(factor).zip(joined.chunks_mut(site.right)) {
            line.iter_mut().for_each(|entry| *entry *= factor * factor);
        }
        let gram = self.gram.product(Left::Transposed(&site.entries), joined, site.left * states);
        normalise(gram);
        self.sites = &self.sites[1..];
        if let Some(next) = self.sites.first() {
            self.joined.product(Left::Plain(gram), &next.entries, next.left);
        }
    }
}
