//! The exact distribution of the number that a cell would show.

use num_rational::BigRational;
use num_traits::One;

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
    let (mut problem, neighbours) = (Problem::of(position, &options)?, position.grid().neighbours(index));
    let whole = problem.compile(&options)?;
    match whole.is_consistent() {
        Ok(true) => problem.fix(index, false),
        Ok(false) => return Err(Error::Invalid("no layout fits the position".into())),
        Err(limit) => return Ok(Err(limit)),
    }
    let safety = BigRational::one() - whole.fraction(index).unwrap_or_default();
    Ok(problem.compile(&options)?.mines_in(neighbours)?.map(|shown| {
        let mut chances = vec![BigRational::default(); neighbours.len() + 1];
        shown
            .outcomes()
            .iter()
            .zip(shown.fractions())
            .for_each(|(&number, share)| chances[number] = share * &safety);
        chances
    }))
}
