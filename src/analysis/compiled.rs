//! A problem that has been counted once, and can be asked many questions.

use std::borrow::Cow;

use num_bigint::BigUint;
use num_rational::BigRational;

use super::sweep::Sweeper;
use super::{Expected, Options, Scope, Stats, statement};
use crate::board::{Grid, Position};
use crate::budget::Limit;
use crate::context::Arithmetic;
use crate::error::Result;
use crate::plan::CellTree;
use crate::problem::{Problem, Value};
use crate::query::Table;
use crate::solve::{Core, Resolution, Solution, Solver};

/// The answers to a [`Problem`] or a [`Position`], with the plan that gave them.
///
/// A question, such as [`joint`](Self::joint), is one more count by that plan, with every forced cell known. Each has the
/// limits of the options that it was compiled with.
///
/// ```
/// use mineproof::{Assumption, Options, Position};
///
/// let position: Position = "3x3\nHHH\n12H\n01H".parse()?;
/// let compiled = position.compile(&Options::default())?;
/// let table = compiled.joint([(0, 0), (0, 1)])?.expect("it is within the limits");
/// assert_eq!(table.outcomes(), [[0, 1], [1, 0]]);
///
/// let supposed = compiled.assume(&[Assumption::Mine((0, 0).into())])?;
/// assert_eq!(supposed.given().unwrap().to_string(), "1/2");
/// assert_eq!(supposed.probability((0, 1)), Some(0.0));
/// # Ok::<(), mineproof::Error>(())
/// ```
#[derive(Debug)]
pub struct Compiled {
    pub(crate) problem: Problem,
    pub(crate) options: Options,
    pub(crate) grid: Option<Grid>,
    pub(crate) solution: Solution,
    pub(super) tree: Option<CellTree>,
    /// What questions are answered in.
    pub(super) arithmetic: Arithmetic,
    /// If there are assumptions: the weight of all layouts without them.
    pub(super) whole: Option<Result<Table, Limit>>,
}

/// A cell of a [`Compiled`]: its number or, on a position, a [`Cell`](crate::Cell) or `(row, col)`.
pub trait CellIndex {
    /// The cell's number.
    ///
    /// # Errors
    /// If there is no such cell.
    fn index_in(self, compiled: &Compiled) -> Result<usize>;
}

impl CellIndex for usize {
    fn index_in(self, compiled: &Compiled) -> Result<usize> {
        compiled.problem.check_cell(self).map(|()| self)
    }
}

impl CellIndex for crate::Cell {
    fn index_in(self, compiled: &Compiled) -> Result<usize> {
        compiled.require_grid()?.checked_index(self)
    }
}

impl CellIndex for (usize, usize) {
    fn index_in(self, compiled: &Compiled) -> Result<usize> {
        crate::Cell::from(self).index_in(compiled)
    }
}

/// Constraints of a problem that cannot all hold.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProblemConflict {
    /// Their places in the problem, from 0. Without any one of them the rest can hold, unless `unfinished` is set.
    pub constraints: Vec<usize>,
    /// Whether the total is part of the conflict. It is only if the constraints alone can hold.
    pub total: bool,
    /// The limit that kept the conflict from being made minimal, if one did.
    pub unfinished: Option<Limit>,
}

impl Problem {
    /// Finds the forced cells, plans the count, builds its circuit and evaluates it. The problem's own prior
    /// applies, so the flags and the density of `options` do not.
    ///
    /// # Errors
    /// [`Error::Internal`](crate::Error::Internal), should SAT and the counter ever disagree.
    pub fn compile(&self, options: &Options) -> Result<Compiled> {
        Compiled::new(self.clone(), None, options)
    }
}

impl Position {
    /// As [`Problem::compile`], under the flags and the density of `options`.
    ///
    /// # Errors
    /// As [`analyze`](crate::analyze).
    pub fn compile(&self, options: &Options) -> Result<Compiled> {
        let (prior, mut problem) = (statement::prior_of(self, options)?, Problem::default());
        Sweeper::default().state(self, options.flags, prior, &mut problem);
        Compiled::new(problem, Some(self.grid()), options)
    }
}

impl Compiled {
    pub(super) fn new(problem: Problem, grid: Option<Grid>, options: &Options) -> Result<Self> {
        let (mut solver, options) = (Solver::default(), options.without_estimate());
        // Cells that a total forces are not sought without a count, and those that a constraint forces are.
        let counted = if options.scope == Scope::Forced {
            Cow::Borrowed(&problem)
        } else {
            problem.with_sum_as_total().0
        };
        let solution = solver.solve(&counted, None, &options, &options.budget())?;
        Ok(Self { grid, tree: solver.tree(), ..Self::of_solution(problem, solution, &options) })
    }

    pub(crate) fn of_solution(problem: Problem, solution: Solution, options: &Options) -> Self {
        Self {
            problem,
            options: options.clone(),
            grid: None,
            solution,
            tree: None,
            arithmetic: Arithmetic::Auto,
            whole: None,
        }
    }

    pub(super) fn require_grid(&self) -> Result<Grid> {
        self.grid.ok_or_else(|| {
            crate::Error::Invalid("this problem has no grid: give a cell by its number".into())
        })
    }

    /// Whether any layout fits.
    ///
    /// # Errors
    /// The limit that stopped the work. The forced cells were then proved, but there may be more.
    pub fn is_consistent(&self) -> std::result::Result<bool, Limit> {
        match self.solution.resolution {
            Resolution::Partial(limit) => Err(limit),
            ref resolution => Ok(*resolution == Resolution::Solved),
        }
    }

    /// Whether a layout was found, the total included. That can be so even after a limit.
    pub fn has_layout(&self) -> bool {
        self.solution.consistent
    }

    /// As [`Analysis::forced_complete`](crate::Analysis::forced_complete).
    pub fn forced_complete(&self) -> bool {
        self.solution.forced_complete
    }

    /// As [`Analysis::expected`](crate::Analysis::expected).
    pub fn expected(&self) -> Option<Expected> {
        self.solution.expected
    }

    /// By cell: the probability of holding any mine, or NaN where a limit has left that unknown.
    pub fn known_probabilities(&self) -> Vec<f64> {
        self.solution.known_probabilities()
    }

    /// By cell: at `m`, its probability of holding `m` mines, if that is known. It is exactly 0 or 1 only where
    /// the truth is.
    pub(crate) fn known_distributions(&self) -> Vec<Option<Vec<f64>>> {
        let of_any = self.solution.known_probabilities();
        let of_cell = |cell| self.solution.distribution(cell, self.values_of(cell), *of_any.get(cell)?);
        (0..self.problem.cell_count()).map(of_cell).collect()
    }

    /// One more than the most mines that a cell's prior speaks of.
    fn values_of(&self, cell: usize) -> u32 {
        self.problem.own_prior(cell).map_or(2, |prior| prior.len() as u32)
    }

    /// The natural logarithm of the number of layouts, if they were counted, in any arithmetic.
    pub fn log_layouts(&self) -> Option<f64> {
        self.solution.log_layouts()
    }

    /// The natural logarithm of the summed weight of the layouts, each of which weighs the product of its cells' priors.
    /// Cells that were given add nothing.
    pub fn log_weight(&self) -> Option<f64> {
        self.solution.log_weight(self.problem.prior.density(), &self.problem.prior_units)
    }

    /// The number of each cell that was not given and is the same in all layouts, with the mines that it holds.
    pub fn forced(&self) -> impl Iterator<Item = (usize, usize)> {
        let mines = |cell: usize| Some(self.solution.domain(cell)?.only()? as usize);
        let is_given = |cell: usize| matches!(self.problem.values[cell], Value::GivenSafe | Value::GivenMine);
        (0..self.problem.cell_count())
            .filter(move |&cell| !is_given(cell))
            .filter_map(move |it| Some((it, mines(it)?)))
    }

    /// A cell's probability of holding any mine; `None` if there is no such cell, or if layouts were not counted.
    pub fn probability(&self, cell: impl CellIndex) -> Option<f64> {
        let cell = cell.index_in(self).ok()?;
        // The NaN of a cell that was given as safe becomes zero.
        self.solution.probabilities.as_ref().map(|all| all[cell].max(0.0))
    }

    /// As [`Self::probability`], in lowest terms; `None` too if the arithmetic was not exact.
    pub fn fraction(&self, cell: impl CellIndex) -> Option<BigRational> {
        // Subtracting would look for a common factor again, which is slow and finds none.
        self.solution.fraction(cell.index_in(self).ok()?, 0).map(|none| complement(&none))
    }

    /// At `m`, the exact probability that a cell holds `m` mines; `None` as for [`Self::fraction`].
    pub fn distribution(&self, cell: impl CellIndex) -> Option<Vec<BigRational>> {
        let cell = cell.index_in(self).ok()?;
        match self.values_of(cell) {
            2 => self.solution.fraction(cell, 1).map(|mine| vec![complement(&mine), mine]),
            values => (0..values).map(|mines| self.solution.fraction(cell, mines)).collect(),
        }
    }

    /// The number of layouts that fit, whatever they weigh, if they were counted exactly.
    pub fn layouts(&self) -> Option<&BigUint> {
        self.solution.layouts()
    }

    /// If layouts were counted in floats: no probability is further than this from the truth.
    pub fn error_bound(&self) -> Option<f64> {
        self.solution.error_bound()
    }

    /// What the count did, if [`Options::stats`] asked for that.
    pub fn stats(&self) -> Option<&Stats> {
        self.solution.stats.as_deref()
    }

    /// Finds why no layout fits a problem. `None` if one may, and for a position, whose conflict is given by
    /// [`analyze`](crate::analyze).
    ///
    /// # Errors
    /// As [`Problem::compile`].
    pub fn conflict(&self) -> Result<Option<ProblemConflict>> {
        if self.is_consistent() != Ok(false) || self.grid.is_some() {
            return Ok(None);
        }
        let (resolution, budget) = (&self.solution.resolution, &self.options.budget());
        let (problem, sum) = match resolution {
            Resolution::ImpossibleClues if self.options.scope == Scope::Forced => {
                (Cow::Borrowed(&self.problem), None)
            }
            _ => self.problem.with_sum_as_total(),
        };
        Ok(Core::of(&problem, resolution, budget)?.map(
            |Core { clues: mut constraints, total, unfinished }| {
                constraints.retain(|&clue| Some(clue) != sum);
                constraints.extend(sum.filter(|_| total.is_some()));
                constraints.sort_unstable();
                ProblemConflict { constraints, total: total.is_some() && sum.is_none(), unfinished }
            },
        ))
    }
}

fn complement(chance: &BigRational) -> BigRational {
    if chance.numer() == chance.denom() {
        return BigRational::default();
    }
    BigRational::new_raw(chance.denom() - chance.numer(), chance.denom().clone())
}
