//! What surrounds the circuit: the cells under no clue, and the mines left for them.

use std::ops::Range;

use num_bigint::BigUint;

use super::binomial::{self, binomial};
use crate::budget::{Budget, Limit};

/// The numbers of mines in the groups that leave the interior a number that it can hold.
#[derive(Debug, Clone)]
pub(crate) struct Window {
    pub mines: Range<u32>,
    /// The mines on the groups and the interior together. With no total, the interior plays no part and is empty here.
    pub left: u32,
    pub interior: u32,
}

impl Window {
    /// The part of `mines` that can make up `left`.
    pub fn new(mines: Range<u32>, left: u32, interior: u32) -> Self {
        Self {
            mines: mines.start.max(left.saturating_sub(interior))..mines.end.min(left + 1),
            left,
            interior,
        }
    }

    /// The interior's mines at each place. Each is one fewer than the one before.
    pub fn inside(&self) -> impl DoubleEndedIterator<Item = u32> + ExactSizeIterator + use<> {
        let left = self.left;
        self.mines.clone().map(move |mines| left - mines)
    }

    /// The number of mines for the interior that is nearest to `mines`.
    pub fn nearest_inside(&self, mines: u32) -> u32 {
        mines.clamp(self.left + 1 - self.mines.end, self.left - self.mines.start)
    }

    /// At each place, `C(interior, mines) * fugacity^mines` for the interior's mines, as a share of that at `peak` mines.
    /// No weight has been rounded more than three times for each step from there.
    pub fn shares(&self, fugacity: f64, peak: u32) -> Vec<f64> {
        let (mut weights, most) = (vec![0.0; self.mines.len()], self.left - self.mines.start);
        let fewest = most + 1 - weights.len() as u32;
        let mut store = |mines: u32, weight: f64| {
            if (fewest..=most).contains(&mines) {
                weights[(most - mines) as usize] = weight;
            }
            weight
        };
        let growth = |mines: u32| f64::from(self.interior + 1 - mines) * fugacity / f64::from(mines);
        store(peak, 1.0);
        (peak + 1..=most).fold(1.0, |weight, mines| store(mines, weight * growth(mines)));
        (fewest..peak).rev().fold(1.0, |weight, mines| store(mines, weight / growth(mines + 1)));
        weights
    }
}

/// Integer weights in proportion to the ways to fill the interior at each place of a window.
///
/// Neighbouring binomials differ by a small ratio, so over a short window the products of those
/// ratios are far smaller numbers than the binomials themselves.
pub(crate) struct InteriorWeights<'a> {
    window: &'a Window,
    by_ratios: bool,
    /// About the size of the largest weight, and of the largest binomial.
    pub bits: f64,
    pub binomial_bits: f64,
}

impl<'a> InteriorWeights<'a> {
    pub fn choose(window: &'a Window) -> Self {
        let ratios = (window.mines.len() - 1) as f64 * f64::from(window.interior + 1).log2();
        let binomial_bits = binomial::bits_bound(
            window.interior,
            window.nearest_inside(window.interior / 2).min(window.interior),
        );
        Self { window, by_ratios: ratios < binomial_bits, bits: ratios.min(binomial_bits), binomial_bits }
    }

    pub fn weights(&self, budget: &Budget) -> Result<Vec<BigUint>, Limit> {
        let (interior, len) = (self.window.interior, self.window.mines.len());
        budget.require(len * self.bits as usize / 8)?;
        let steps = || self.window.inside().take(len - 1);
        let mut weights = Vec::with_capacity(len);
        weights.push(match self.by_ratios {
            true => binomial::product(steps().map(|inside| interior - inside + 1)),
            false => self.first_binomial(),
        });
        for inside in steps() {
            weights.push(&weights[weights.len() - 1] * inside / (interior - inside + 1));
            if weights.len().is_multiple_of(256) {
                budget.check()?;
            }
        }
        Ok(weights)
    }

    fn first_binomial(&self) -> BigUint {
        binomial(self.window.interior, self.window.left - self.window.mines.start)
    }

    /// Turns sums with these weights into the weights of layouts that they stand for.
    pub fn restore(&self, sums: &mut [BigUint], first_weight: &BigUint) {
        if self.by_ratios {
            let binomial = self.first_binomial();
            sums.iter_mut().for_each(|sum| *sum = &*sum * &binomial / first_weight);
        }
    }
}
