//! What the cells of a group have in common besides their constraints.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use crate::problem::Domain;

/// A prior, with the numbers of mines that are still possible under it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Kind {
    /// At `m`: what `m` mines on one cell weigh. It is zero outside the domain, and ends with it.
    pub prior: Vec<BigUint>,
    pub domain: Domain,
}

impl Kind {
    pub fn new(prior: &[BigUint], domain: Domain) -> Self {
        let weight = |mines| if domain.has(mines) { prior[mines as usize].clone() } else { BigUint::ZERO };
        Self { prior: (0..=domain.most()).map(weight).collect(), domain }
    }

    /// Whether its layouts weigh anything but one.
    pub fn is_weighted(&self) -> bool {
        self.prior.iter().any(|weight| !weight.is_zero() && !weight.is_one())
    }

    /// The same kind, with every layout weighing one.
    pub fn unweighted(&self) -> Self {
        Self::new(&vec![BigUint::one(); self.prior.len()], self.domain)
    }

    /// The most cells of one group. Cells that hold several mines have no closed form, so their groups stay small
    /// enough for [`Self::powers`] and [`Self::sums`].
    pub fn most_cells(&self) -> u32 {
        if self.domain == Domain::BINARY { u32::MAX } else { (127 / self.domain.most()).min(16) }
    }

    /// The numbers of mines that so many cells can hold together, as bits.
    pub fn sums(&self, cells: u32) -> u128 {
        (0..cells).fold(1, |sums, _| self.domain.values().fold(0, |more, mines| more | sums << mines))
    }

    /// At `[n][m]`, for up to so many cells: what the ways to put `m` mines on `n` of them weigh.
    pub fn powers(&self, cells: u32) -> Vec<Vec<BigUint>> {
        let one_more = |fewer: &Vec<BigUint>| {
            let mut ways = vec![BigUint::ZERO; fewer.len() + self.prior.len() - 1];
            for (mines, weight) in self.prior.iter().enumerate() {
                ways[mines..].iter_mut().zip(fewer).for_each(|(sum, rest)| *sum += rest * weight);
            }
            Some(ways)
        };
        std::iter::successors(Some(vec![BigUint::one()]), one_more).take(cells as usize + 1).collect()
    }
}
