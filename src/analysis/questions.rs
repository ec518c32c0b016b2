//! The questions that a compiled problem answers, and the assumptions that make them conditional.

use std::collections::BTreeMap;
use std::str::FromStr;

use dashu_int::UBig;
use num_bigint::BigUint;
use num_rational::BigRational;

use super::compiled::{CellIndex, Compiled};
use super::{Options, Scope};
use crate::board::{Cell, Grid, Position, Tile};
use crate::budget::Limit;
use crate::context::{Arithmetic, Context};
use crate::error::{Error, Result};
use crate::eval::{FloatError, Weight};
use crate::plan::CellTree;
use crate::problem::{Constraint, Problem};
use crate::query::{List, Table};
use crate::solve::{self, Counter};

/// The most cells of a joint table.
const MOST_JOINT_CELLS: usize = 4096;

/// An answer, or the limit that stopped it.
pub(super) type Limited<T> = std::result::Result<T, Limit>;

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

impl Assumption {
    /// What some assumptions say of the cells of a grid.
    pub(crate) fn constraints(assumptions: &[Self], grid: Grid) -> Result<Vec<Constraint>> {
        let mut constraints = Vec::new();
        for &assumption in assumptions {
            let (Self::Mine(cell) | Self::Safe(cell) | Self::Shows(cell, _)) = assumption;
            let index = grid.checked_index(cell)?;
            constraints.push(Constraint::exactly([index], usize::from(matches!(assumption, Self::Mine(_)))));
            if let Self::Shows(_, mines) = assumption {
                constraints.push(Constraint::exactly(grid.neighbours(index), mines.into()));
            }
        }
        Ok(constraints)
    }
}

/// Refuses too many cells. `subject` ends in a word such as "has".
pub(super) fn check_size(subject: &str, cells: &[usize]) -> Result<()> {
    let refusal =
        || Error::Invalid(format!("{subject} at most {MOST_JOINT_CELLS} cells, not {}", cells.len()));
    (cells.len() <= MOST_JOINT_CELLS).then_some(()).ok_or_else(refusal)
}

/// The weights with which each cell is one byte of a sum, the first cell the highest.
pub(super) fn joint_weights(cells: &[usize]) -> BTreeMap<usize, UBig> {
    let mut weights: BTreeMap<usize, UBig> = BTreeMap::new();
    for (place, &cell) in cells.iter().rev().enumerate() {
        *weights.entry(cell).or_default() += UBig::ONE << (8 * place);
    }
    weights
}

/// The mines on each of so many cells, from that sum.
pub(super) fn joint_row(sum: &UBig, cells: usize) -> Vec<u8> {
    let mut mines = sum.to_le_bytes().into_vec();
    mines.resize(cells, 0);
    mines.reverse();
    mines
}

/// The outcomes that can happen, in increasing order, each with its probability.
#[derive(Debug, Clone)]
pub struct Distribution<T> {
    outcomes: Vec<T>,
    weights: Vec<Weight>,
    whole: Weight,
    error_bound: Option<f64>,
}

impl<T> Distribution<T> {
    pub(super) fn new(rows: impl Iterator<Item = (T, Weight)>, error_bound: Option<f64>) -> Self {
        let (outcomes, weights): (_, Vec<_>) = rows.unzip();
        Self { outcomes, whole: weights.iter().sum(), weights, error_bound }
    }

    /// The outcomes. There is none if no layout fits. No float decides which they are.
    pub fn outcomes(&self) -> &[T] {
        &self.outcomes
    }

    /// Their probabilities, each reduced to lowest terms as it is taken. There are none if the count was in floats.
    pub fn fractions(&self) -> impl Iterator<Item = BigRational> {
        self.weights.iter().filter_map(|weight| weight.fraction_of(&self.whole))
    }

    /// The nearest floats to those, but 1 only for a certainty, and never 0.
    pub fn probabilities(&self) -> impl Iterator<Item = f64> {
        self.weights
            .iter()
            .map(|weight| if self.weights.len() == 1 { 1.0 } else { weight.share_of(&self.whole) })
    }

    /// If the count was in floats: no probability is further than this from the truth.
    pub fn error_bound(&self) -> Option<f64> {
        self.error_bound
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
    /// Chooses what questions are answered in. By default they are exact wherever that takes under a minute, whatever
    /// the arithmetic of the options.
    #[must_use]
    pub fn asking_in(self, arithmetic: Arithmetic) -> Self {
        Self { arithmetic, ..self }
    }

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
        check_size("a joint table has", &cells)?;
        self.distribution_of(joint_weights(&cells), |sum| joint_row(&sum, cells.len()))
    }

    /// The distribution of the number of mines on some cells. A cell that is named twice counts once.
    ///
    /// # Errors
    /// If a cell does not exist, or only the forced cells were compiled.
    pub fn mines_in(
        &self,
        cells: impl IntoIterator<Item = impl CellIndex>,
    ) -> Result<Limited<Distribution<usize>>> {
        let weights = cells.into_iter().map(|cell| Ok((cell.index_in(self)?, UBig::ONE)));
        self.distribution_of(weights.collect::<Result<_>>()?, |sum| sum.try_into().unwrap_or(usize::MAX))
    }

    /// Up to `most` layouts, all different. Their order is the same on every run, but not in every release. Where a
    /// limit stopped the count, they are found by search.
    ///
    /// # Errors
    /// If only the forced cells were compiled.
    pub fn list(&self, most: usize) -> Result<Limited<LayoutList>> {
        let mut list = List { most, layouts: Vec::new() };
        self.require_count()?;
        let asked = match self.is_consistent() {
            Err(Limit::Time | Limit::Memory) => {
                self.put(|problem, context| solve::list_by_search(problem, &mut list, context))
            }
            _ => self.ask(|problem, context| {
                Counter::default().ask(problem, self.tree.as_ref(), &mut list, context)
            }),
        };
        let complete = list.layouts.len() <= most;
        list.layouts.truncate(most);
        Ok(asked.map(|()| LayoutList { layouts: list.layouts, complete }))
    }

    /// As [`Problem::polynomial`], by the plan that is known.
    ///
    /// # Errors
    /// The limit that stopped the count.
    pub fn polynomial(&self) -> Limited<Vec<(usize, BigUint)>> {
        let tree = self.tree_of_clues();
        solve::layouts_by_total(
            &self.problem,
            tree,
            self.options.context(&self.problem, &self.options.budget()),
        )
    }

    /// The plan, unless it leans on cells that the total forces, and so says nothing of how to join them.
    pub(crate) fn tree_of_clues(&self) -> Option<&CellTree> {
        self.tree.as_ref().filter(|_| !self.solution.values.iter().any(|it| it.needs_total()))
    }

    /// The same position with some assumptions added.
    ///
    /// # Errors
    /// If a cell is off the board, or this is a problem with no grid: see [`Self::constrain`].
    pub fn assume(&self, assumptions: &[Assumption]) -> Result<Self> {
        self.constrain(Assumption::constraints(assumptions, self.require_grid()?)?)
    }

    /// The same problem with more constraints, counted as a question is. SAT, which has checked this one, is not run again.
    ///
    /// # Errors
    /// As [`Problem::add_constraint`](crate::Problem::add_constraint).
    pub fn constrain(&self, constraints: impl IntoIterator<Item = Constraint>) -> Result<Self> {
        let mut problem = self.problem.clone();
        constraints.into_iter().try_for_each(|constraint| problem.add_constraint(constraint))?;
        let options = Options {
            scope: Scope::Probabilities,
            arithmetic: self.arithmetic,
            ..self.options.start().for_questions()
        };
        let whole = self.whole.clone().unwrap_or_else(|| self.weight());
        let mut constrained = Self::new(problem, self.grid, &options)?.asking_in(self.arithmetic);
        (constrained.whole, constrained.options.started) = (Some(whole), self.options.started);
        Ok(constrained)
    }

    /// The probability of all that has been assumed: 1 if nothing has, and 0 if no layout fits.
    ///
    /// # Errors
    /// The limit that stopped the count, with or without the assumptions; or [`Limit::Time`] if it was made in floats.
    pub fn given(&self) -> Limited<BigRational> {
        let [part, whole] = self.given_weights()?.map(|table| table.weight());
        part.fraction_of(&whole).ok_or(Limit::Time)
    }

    /// As [`Self::given`], in any arithmetic; and in floats, a bound on its error.
    ///
    /// # Errors
    /// The limit that stopped the count, with or without the assumptions.
    pub fn given_probability(&self) -> Limited<(f64, Option<f64>)> {
        let [part, whole] = self.given_weights()?;
        let error_bound = FloatError::of_sum(part.error, whole.error).map(|it| 2.0 * it.of_weight);
        Ok(match (part.weight(), whole.weight()) {
            (part, _) if part.is_zero() => (0.0, None),
            (part, whole) if error_bound.is_none() && part == whole => (1.0, None),
            (part, whole) => (part.share_of(&whole), error_bound),
        })
    }

    fn given_weights(&self) -> Limited<[Table; 2]> {
        match (self.is_consistent()?, &self.whole) {
            (true, Some(whole)) => Ok([self.weight()?, whole.clone()?]),
            (holds, _) => Ok([holds.into(), 1u8].map(|it| Table::of_weight(Weight::Exact(it.into()), None))),
        }
    }

    /// The sum over all layouts of the product of the cells' priors. A count in floats is made again if it may be exact.
    fn weight(&self) -> Limited<Table> {
        let has_been_asked = self.whole.is_some() || self.arithmetic == Arithmetic::Float;
        match self.solution.tally.as_ref().filter(|tally| tally.error.is_none() || has_been_asked) {
            Some(tally) => Ok(Table::of_weight(tally.weight(), tally.error)),
            None => self
                .ask(|problem, context| solve::table(problem, self.tree.as_ref(), BTreeMap::new(), context)),
        }
    }

    pub(super) fn require_count(&self) -> Result<()> {
        let refusal =
            || Error::Invalid("this question needs a count, and only the forced cells were compiled".into());
        (self.options.scope != Scope::Forced).then_some(()).ok_or_else(refusal)
    }

    /// Puts a question to the problem with all its forced cells, if any layout fits.
    fn ask<T: Default>(&self, question: impl FnOnce(&Problem, Context) -> Limited<T>) -> Limited<T> {
        if self.is_consistent()? { self.put(question) } else { Ok(T::default()) }
    }

    /// Puts a question to the problem with all the cells that have been proved.
    pub(super) fn put<T>(&self, question: impl FnOnce(&Problem, Context) -> Limited<T>) -> Limited<T> {
        let (mut problem, budget) = (self.problem.with_sum_as_total().0.into_owned(), &self.options.budget());
        (problem.values, problem.domains) = (self.solution.values.clone(), self.solution.domains.clone());
        question(
            &problem,
            Context { arithmetic: self.arithmetic, ..self.options.for_questions().context(&problem, budget) },
        )
    }

    fn distribution_of<T>(
        &self,
        weights: BTreeMap<usize, UBig>,
        outcome: impl Fn(UBig) -> T,
    ) -> Result<Limited<Distribution<T>>> {
        self.require_count()?;
        Ok(self.ask(|problem, context| solve::table(problem, self.tree.as_ref(), weights, context)).map(
            |table| {
                let error_bound = table.error_bound();
                Distribution::new(
                    table.rows.into_iter().map(|(sum, weight)| (outcome(sum), weight)),
                    error_bound,
                )
            },
        ))
    }
}

impl Problem {
    /// Each total of mines that some layout has, with the exact number of those layouts. Given mines count, and the
    /// problem's own total and its weights are ignored.
    ///
    /// # Errors
    /// The limit that stopped the count.
    pub fn polynomial(&self, options: &Options) -> Limited<Vec<(usize, BigUint)>> {
        solve::layouts_by_total(self, None, options.context(self, &options.budget()))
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
