//! A question as a value, so that it can be put to a compiled problem, or else to each part of a split count.

#[cfg(feature = "cli")]
mod parts;

use num_bigint::BigUint;

#[cfg(feature = "cli")]
pub(crate) use self::parts::PartSums;
use super::questions::Limited;
use super::{Compiled, Distribution, LayoutList, Pairs};
use crate::error::Result;

/// `Cells` are words on a face, and numbers here.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Asked<Cells = Vec<usize>> {
    Joint(Cells),
    MinesIn(Cells),
    Pairs(Cells),
    Polynomial,
    List(usize),
}

pub(crate) enum Found {
    Joint(Distribution<Vec<u8>>),
    MinesIn(Distribution<usize>),
    Pairs(Pairs),
    Polynomial(Vec<(usize, BigUint)>),
    /// With the number of all layouts and its logarithm, as far as they are known.
    List(LayoutList, Option<BigUint>, Option<f64>),
}

impl Asked {
    pub fn cells(&self) -> &[usize] {
        if let Self::Joint(cells) | Self::MinesIn(cells) | Self::Pairs(cells) = self { cells } else { &[] }
    }

    /// The answer, and in floats a bound on its error.
    pub fn of(&self, compiled: &Compiled) -> Result<Limited<(Option<f64>, Found)>> {
        let cells = self.cells().iter().copied();
        Ok(match *self {
            Self::Joint(_) => compiled.joint(cells)?.map(|it| (it.error_bound(), Found::Joint(it))),
            Self::MinesIn(_) => compiled.mines_in(cells)?.map(|it| (it.error_bound(), Found::MinesIn(it))),
            Self::Pairs(_) => compiled.pairs(cells)?.map(|it| (it.error_bound, Found::Pairs(it))),
            Self::Polynomial => compiled.polynomial().map(|it| (None, Found::Polynomial(it))),
            Self::List(most) => compiled.list(most)?.map(|it| {
                (compiled.error_bound(), Found::List(it, compiled.layouts().cloned(), compiled.log_layouts()))
            }),
        })
    }
}
