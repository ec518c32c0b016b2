//! Counters that are exact on the frontier, and weigh its totals wrongly.

use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

use crate::analysis::{Flags, Options, Scope};
use crate::board::{Position, Tile};
use crate::budget::Limit;
use crate::error::Result;
use crate::problem::Problem;
use crate::query::Polynomial;
use crate::solve;

/// What is taken to be equally likely.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum EquallyLikely {
    Layouts,
    Totals,
}

/// The chance of a mine on a cell that nothing else bears on, when there is no total.
pub(super) fn density(position: &Position, options: &Options) -> f64 {
    options.density_of(position).and_then(ToPrimitive::to_f64).unwrap_or(0.5)
}

/// One probability a cell, or `None` if no layout fits.
pub(super) fn probabilities(
    position: &Position,
    weighting: EquallyLikely,
    options: &Options,
) -> Result<std::result::Result<Option<Vec<f64>>, Limit>> {
    let budget = options.budget();
    let plain = Options { density: None, scope: Scope::Probabilities, ..options.clone() };
    let with_total = |mines| Problem::of(&position.clone().with_mines(mines), &plain);
    let totals = match solve::polynomial(&with_total(None)?, &budget) {
        Ok(totals) => totals,
        Err(limit) => return Ok(Err(limit)),
    };
    let interior = interior(position, options.flags);
    let (mut sums, mut whole) = (vec![0.0; position.grid().area()], 0.0);
    for (placed, weight) in weights(&totals, position.mines(), weighting) {
        let mut problem = with_total(Some(placed))?;
        interior.iter().for_each(|&cell| problem.fix(cell, false));
        if let Err(limit) = budget.check() {
            return Ok(Err(limit));
        }
        // A layout with this total exists, so only a limit can leave it without probabilities.
        let Some(mut values) = problem.compile(&plain)?.solution.probabilities else {
            return Ok(Err(budget.check().err().unwrap_or(Limit::Memory)));
        };
        let left = |total| (total - placed) as f64 / interior.len() as f64;
        let rest = position.mines().map_or_else(|| density(position, options), left);
        interior.iter().for_each(|&cell| values[cell] = rest);
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
        whole += weight;
    }
    Ok(Ok((whole > 0.0).then(|| sums.into_iter().map(|sum| sum / whole).collect())))
}

/// Each feasible number of mines outside the interior, with its weight.
fn weights(totals: &Polynomial, total: Option<usize>, weighting: EquallyLikely) -> Vec<(usize, f64)> {
    let fits = |placed: usize| total.is_none_or(|total| (placed..=placed + totals.interior).contains(&total));
    let feasible: Vec<(usize, &BigUint)> =
        (0..).zip(&totals.layouts).filter(|&(placed, layouts)| !layouts.is_zero() && fits(placed)).collect();
    let all = BigInt::from(feasible.iter().map(|&(_, layouts)| layouts).sum::<BigUint>());
    let weight = |layouts: &BigUint| match weighting {
        EquallyLikely::Totals => 1.0,
        EquallyLikely::Layouts => {
            BigRational::new_raw(layouts.clone().into(), all.clone()).to_f64().unwrap_or(0.0)
        }
    };
    feasible.into_iter().map(|(placed, layouts)| (placed, weight(layouts))).collect()
}

/// The undecided cells that touch no clue.
fn interior(position: &Position, flags: Flags) -> Vec<usize> {
    let (grid, tiles) = (position.grid(), position.tiles());
    let undecided = |tile| tile == Tile::Hidden || (tile == Tile::Flag && flags == Flags::Ignore);
    let alone = |cell| grid.neighbours(cell).iter().all(|&other| !matches!(tiles[other], Tile::Open(_)));
    (0..grid.area()).filter(|&cell| undecided(tiles[cell]) && alone(cell)).collect()
}
