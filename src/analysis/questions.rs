//! The questions that a compiled problem answers, and the assumptions that make them conditional.

use std::collections::BTreeMap;
use std::str::FromStr;

use num_bigint::BigUint;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive};

use super::compiled::{CellIndex, Compiled};
use super::{Options, Scope};
use crate::board::{Cell, Position, Tile};
use crate::budget::Limit;
use crate::count::{Arithmetic, Counter, Fractions, balanced_product};
use crate::error::{Error, Result};
use crate::problem::Constraint;

/// The most cells of a joint table.
const MOST_JOINT_CELLS: usize = 4096;

/// An answer, or the limit that stopped it.
type Limited<T> = std::result::Result<T, Limit>;

/// Something that is supposed of a cell of a position. As text it is `ROW,COL=mine`, `=safe` or `=N`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Assumption {
    /// The cell is a mine.
    Mine(Cell),
    /// The cell is safe.
    Safe(Cell),
    /// The cell is safe, and shows this number.
    Shows(Cell, u8),
}

impl FromStr for Assumption {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let wrong =
            || Error::Invalid(format!("{text:?} is no assumption: write ROW,COL=mine, =safe, or =0 to =8"));
        let (cell, value) = text.split_once('=').ok_or_else(wrong)?;
        match value.trim().to_ascii_lowercase().as_str() {
            "mine" => Ok(Self::Mine(cell.parse()?)),
            "safe" => Ok(Self::Safe(cell.parse()?)),
            number => {
                Ok(Self::Shows(cell.parse()?, number.parse().ok().filter(|&it| it <= 8).ok_or_else(wrong)?))
            }
        }
    }
}

/// The outcomes that can happen, in increasing order, each with its exact probability.
#[derive(Debug, Clone)]
pub struct Distribution<T> {
    outcomes: Vec<T>,
    fractions: Fractions,
}

impl<T> Distribution<T> {
    /// The outcomes. There is none if no layout fits.
    pub fn outcomes(&self) -> &[T] {
        &self.outcomes
    }

    /// Their probabilities, each reduced to lowest terms as it is taken.
    pub fn fractions(&self) -> impl Iterator<Item = BigRational> {
        (0..self.outcomes.len()).map(|row| self.fractions.fraction(row))
    }

    /// The nearest floats to those, but 1 only for a certainty, and never 0.
    pub fn probabilities(&self) -> impl Iterator<Item = f64> {
        (0..self.outcomes.len()).map(|row| self.fractions.probability(row))
    }
}

/// Some of the layouts that fit.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LayoutList {
    /// Each is the number of mines on every cell.
    pub layouts: Vec<Vec<u8>>,
    /// Whether there is no other.
    pub complete: bool,
}

impl Compiled {
    /// The joint table of some cells: each outcome gives the mines on each of them, in their order. The work is in
    /// proportion to the outcomes that can happen. The inner error is a limit.
    ///
    /// # Errors
    /// If a cell does not exist, there are more than 4,096, or only the forced cells were compiled.
    pub fn joint(
        &self,
        cells: impl IntoIterator<Item = impl CellIndex>,
    ) -> Result<Limited<Distribution<Vec<u8>>>> {
        let cells: Vec<usize> = cells.into_iter().map(|cell| cell.index_in(self)).collect::<Result<_>>()?;
        if cells.len() > MOST_JOINT_CELLS {
            return Err(Error::Invalid(format!(
                "a joint table has at most {MOST_JOINT_CELLS} cells, not {}",
                cells.len()
            )));
        }
        // Each cell is one byte of the sum, the first cell the highest.
        let mut weights: BTreeMap<usize, BigUint> = BTreeMap::new();
        for (place, &cell) in cells.iter().rev().enumerate() {
            *weights.entry(cell).or_default() += BigUint::one() << (8 * place);
        }
        self.distribution_of(&weights, |sum| {
            let mut mines = sum.to_bytes_le();
            mines.resize(cells.len(), 0);
            mines.reverse();
            mines
        })
    }

    /// The distribution of the number of mines on some cells. A cell that is named twice counts once.
    ///
    /// # Errors
    /// If a cell does not exist, or only the forced cells were compiled.
    pub fn mines_in(
        &self,
        cells: impl IntoIterator<Item = impl CellIndex>,
    ) -> Result<Limited<Distribution<usize>>> {
        let weights = cells.into_iter().map(|cell| Ok((cell.index_in(self)?, BigUint::one())));
        self.distribution_of(&weights.collect::<Result<_>>()?, |sum| sum.to_usize().unwrap_or(usize::MAX))
    }

    /// Up to `most` layouts, all different. Their order is the same on every run, but not in every release.
    ///
    /// # Errors
    /// If only the forced cells were compiled.
    pub fn list(&self, most: usize) -> Result<Limited<LayoutList>> {
        let listed = self.ask((Vec::new(), true), |counter| {
            counter.list(&self.problem.prior, most, &self.options.budget())
        })?;
        Ok(listed.map(|(layouts, complete)| LayoutList { layouts, complete }))
    }

    /// The same position with some assumptions added.
    ///
    /// # Errors
    /// If a cell is off the board, or this is a problem with no grid: see [`Self::constrain`].
    pub fn assume(&self, assumptions: &[Assumption]) -> Result<Self> {
        let (grid, mut constraints) = (self.require_grid()?, Vec::new());
        for &assumption in assumptions {
            let (Assumption::Mine(cell) | Assumption::Safe(cell) | Assumption::Shows(cell, _)) = assumption;
            let index = grid.checked_index(cell)?;
            constraints
                .push(Constraint::exactly([index], usize::from(matches!(assumption, Assumption::Mine(_)))));
            if let Assumption::Shows(_, mines) = assumption {
                constraints.push(Constraint::exactly(grid.neighbours(index), mines.into()));
            }
        }
        self.constrain(constraints)
    }

    /// The same problem with more constraints, counted exactly. SAT, which has checked this one, is not run again.
    ///
    /// # Errors
    /// As [`Problem::add_constraint`](crate::Problem::add_constraint).
    pub fn constrain(&self, constraints: impl IntoIterator<Item = Constraint>) -> Result<Self> {
        let mut problem = self.problem.clone();
        constraints.into_iter().try_for_each(|constraint| problem.add_constraint(constraint))?;
        let options =
            Options { scope: Scope::Probabilities, arithmetic: Arithmetic::Exact, ..self.options.start() };
        let whole = match &self.whole {
            Some(whole) => whole.clone(),
            None if self.layouts().is_none() && self.is_consistent() == Ok(true) => {
                Self::new(self.problem.clone(), None, &options)?.weight()
            }
            None => self.weight(),
        };
        let mut constrained = Self::new(problem, self.grid, &options)?;
        (constrained.whole, constrained.options.started) = (Some(whole), self.options.started);
        Ok(constrained)
    }

    /// The probability of all that has been assumed: 1 if nothing has, and 0 if no layout fits.
    ///
    /// # Errors
    /// The limit that stopped the count, with or without the assumptions.
    pub fn given(&self) -> Limited<BigRational> {
        match (self.is_consistent()?, &self.whole) {
            (true, Some(whole)) => Ok(Fractions::over(vec![self.weight()?], whole.clone()?).fraction(0)),
            (holds, _) => Ok(BigRational::from_integer(u8::from(holds).into())),
        }
    }

    /// The sum over all layouts of the product of the cells' priors. They must have been counted exactly.
    fn weight(&self) -> Limited<BigUint> {
        let (problem, budget) = (&self.problem, self.options.budget());
        if !self.is_consistent()? || self.general.is_none() && problem.prior.odds().is_none() {
            return Ok(self.layouts().cloned().unwrap_or_default());
        }
        let counter = self.circuit()?;
        let of_groups =
            counter.tag_weights(&problem.prior, &BTreeMap::new(), &budget)?.into_iter().map(|row| row.1);
        let of_others = counter.ungrouped().map(|(cell, mines)| match mines {
            Some(mines) => problem.cell_prior(cell)[mines as usize].clone(),
            None => problem.cell_prior(cell).iter().sum(),
        });
        Ok(balanced_product(&of_groups.chain(of_others).collect::<Vec<_>>()))
    }

    /// A count that had to be made in pieces leaves no circuit.
    fn circuit(&self) -> Limited<&Counter> {
        self.counter.is_compiled.then_some(&self.counter).ok_or(Limit::Memory)
    }

    fn ask<T>(&self, if_impossible: T, question: impl FnOnce(&Counter) -> Limited<T>) -> Result<Limited<T>> {
        if self.options.scope == Scope::Forced {
            return Err(Error::Invalid(
                "this question needs a count, and only the forced cells were compiled".into(),
            ));
        }
        Ok(self
            .is_consistent()
            .and_then(|holds| if holds { question(self.circuit()?) } else { Ok(if_impossible) }))
    }

    fn distribution_of<T>(
        &self,
        weights: &BTreeMap<usize, BigUint>,
        outcome: impl Fn(BigUint) -> T,
    ) -> Result<Limited<Distribution<T>>> {
        let rows = self.ask(Vec::new(), |counter| {
            counter.tag_weights(&self.problem.prior, weights, &self.options.budget())
        })?;
        Ok(rows.map(|rows| {
            let whole = rows.iter().map(|row| &row.1).sum();
            let (outcomes, parts) = rows.into_iter().map(|(sum, weight)| (outcome(sum), weight)).unzip();
            Distribution { outcomes, fractions: Fractions::over(parts, whole) }
        }))
    }
}

impl Position {
    /// The position in which the assumptions hold. The inner error is a cell that already shows otherwise, or
    /// of which two things are assumed.
    pub(crate) fn assuming(
        &self,
        assumptions: &[Assumption],
        options: &Options,
    ) -> Result<std::result::Result<Self, Cell>> {
        let mut position = self.clone();
        for &assumption in assumptions {
            let (cell, tile) = match assumption {
                Assumption::Mine(cell) => (cell, Tile::Mine),
                Assumption::Safe(cell) => (cell, Tile::Safe),
                Assumption::Shows(cell, mines) => (cell, Tile::Open(mines)),
            };
            let shown = position.tiles()[self.grid().checked_index(cell)?];
            match (shown, tile) {
                (Tile::Open(_), Tile::Safe) => {}
                (Tile::Open(_), _) if shown != tile => return Ok(Err(cell)),
                (Tile::Safe, Tile::Mine) => return Ok(Err(cell)),
                _ if options.flags.takes_for_mine(shown) && tile != Tile::Mine => return Ok(Err(cell)),
                _ => position.assume_tile(cell, tile)?,
            }
        }
        Ok(Ok(position))
    }
}
