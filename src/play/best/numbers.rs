//! The exact distribution of the number that a cell would show.

use num_bigint::BigInt;
use num_rational::BigRational;

use crate::Arithmetic;
use crate::analysis::{Options, Scope};
use crate::board::{Cell, Position};
use crate::budget::Limit;
use crate::error::{Error, Result};
use crate::problem::Problem;

/// Entry `n` is the chance that `cell` is safe and shows `n`; what they leave of 1 is its risk.
/// The inner error is the limit that stopped a count.
///
/// # Errors
/// If the cell is off the board or open, the position is impossible, or a density is set.
pub fn numbers(
    position: &Position,
    cell: Cell,
    options: &Options,
) -> Result<std::result::Result<Vec<BigRational>, Limit>> {
    let index = position.grid().checked_index(cell)?;
    if position.is_uncovered(index) {
        return Err(Error::Invalid(format!("cell {cell} is already open")));
    }
    if options.density_of(position).is_some() {
        return Err(Error::Invalid("a cell's numbers need a total, or no prior, and not a density".into()));
    }
    let options = Options { scope: Scope::Probabilities, arithmetic: Arithmetic::Exact, ..options.start() };
    let (whole, neighbours) = (Problem::of(position, &options)?, position.grid().neighbours(index));
    let showing = |number: usize| {
        let mut problem = whole.clone();
        problem.fix(index, false);
        problem.push_clue(neighbours, number);
        problem
    };
    let mut counts = Vec::new();
    for problem in std::iter::once(whole.clone()).chain((0..=neighbours.len()).map(showing)) {
        let compiled = problem.compile(&options)?;
        match compiled.is_consistent() {
            Ok(_) => counts.push(BigInt::from(compiled.layouts().cloned().unwrap_or_default())),
            Err(limit) => return Ok(Err(limit)),
        }
    }
    let all = counts.remove(0);
    if all == BigInt::ZERO {
        return Err(Error::Invalid("no layout fits the position".into()));
    }
    Ok(Ok(counts.into_iter().map(|count| BigRational::new(count, all.clone())).collect()))
}
