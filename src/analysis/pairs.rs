//! How cells go together two by two. One count that supposes a mine on a cell gives that cell's whole row.

use super::compiled::{CellIndex, Compiled};
use super::questions::{Limited, check_size};
use crate::context::{Arithmetic, Context};
use crate::error::Result;
use crate::eval::Weight;
use crate::solve;

/// The chances of mines on two cells at once.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Pairs {
    /// At `[i][j]`, the chance that cells `i` and `j` both hold some mine, so the diagonal has each cell's own. It is
    /// 0 or 1 only where the truth is, and in exact arithmetic the nearest float. It is empty if no layout fits.
    pub both: Vec<Vec<f64>>,
    /// If any count was in floats: no chance is further than this from the truth.
    pub error_bound: Option<f64>,
}

impl Compiled {
    /// The chance of mines on each two of some cells. It takes a count for each cell but the last, one after another, in
    /// the arithmetic of the first count. The inner error is a limit.
    ///
    /// # Errors
    /// If a cell does not exist, there are more than 4,096, or only the forced cells were compiled.
    pub fn pairs(&self, cells: impl IntoIterator<Item = impl CellIndex>) -> Result<Limited<Pairs>> {
        let cells: Vec<usize> = cells.into_iter().map(|cell| cell.index_in(self)).collect::<Result<_>>()?;
        check_size("pairs are of", &cells)?;
        self.require_count()?;
        let (mut pairs, options) = (Pairs::default(), self.options.start());
        let filled = self.is_consistent().and_then(|holds| {
            (0..if holds { cells.len() } else { 0 }).try_for_each(|at| {
                let (later, bound) = self.row(cells[at], &cells[at..], &options)?;
                pairs.both.push(pairs.both.iter().map(|earlier| earlier[at]).chain(later).collect());
                pairs.error_bound = pairs.error_bound.into_iter().chain(bound).reduce(f64::max);
                Ok(())
            })
        });
        Ok(filled.map(|()| pairs))
    }

    /// By cell: the correlation, from -1 to 1, of a mine on it with a mine on `cell`. It is NaN where either is certain,
    /// and it is empty if no layout fits. It takes one count. The inner error is a limit.
    ///
    /// # Errors
    /// If the cell does not exist, or only the forced cells were compiled.
    pub fn correlations(&self, cell: impl CellIndex) -> Result<Limited<Vec<f64>>> {
        let (cell, all) = (cell.index_in(self)?, Vec::from_iter(0..self.problem.cell_count()));
        self.require_count()?;
        let chance = |cell: usize| self.probability(cell).unwrap_or(0.0);
        let correlation = |(other, both): (usize, f64)| {
            let [p, q] = [cell, other].map(chance);
            let spread = (p * (1.0 - p)).sqrt() * (q * (1.0 - q)).sqrt();
            if spread > 0.0 { ((both - p * q) / spread).clamp(-1.0, 1.0) } else { f64::NAN }
        };
        Ok(self.is_consistent().and_then(|holds| {
            let both = if holds { self.row(cell, &all, &self.options)?.0 } else { Vec::new() };
            Ok(both.into_iter().enumerate().map(correlation).collect())
        }))
    }

    /// The chance of a mine on `cell` and on each of `others`, and in floats a bound on the error.
    fn row(
        &self,
        cell: usize,
        others: &[usize],
        options: &super::Options,
    ) -> Limited<(Vec<f64>, Option<f64>)> {
        let is_unsure = |cell: usize| self.probability(cell).is_some_and(|it| it > 0.0 && it < 1.0);
        let needs_count = is_unsure(cell) && others.iter().any(|&it| it != cell && is_unsure(it));
        let (budget, is_exact) = (&options.budget(), self.error_bound().is_none());
        let arithmetic = if is_exact { Arithmetic::Exact } else { Arithmetic::Float };
        let count = |problem: &_, context: Context| {
            solve::given_mine(
                problem,
                self.tree.as_ref(),
                cell,
                Context { arithmetic, ..context.within(budget) },
            )
        };
        budget.check()?;
        let given = needs_count.then(|| self.put(count)).transpose()?;
        let (supposed, [part, whole]) =
            (given.as_ref().unwrap_or(&self.solution), self.solution.mined(cell).unwrap_or_default());
        let chance = |&other: &usize| {
            let [mine, all] = match supposed.mined(other) {
                Some(weights) if other != cell => weights,
                _ => [1u8, 1].map(|it| Weight::Exact(it.into())),
            };
            match self.probability(cell).zip(self.probability(other)) {
                _ if part.is_zero() || mine.is_zero() => 0.0,
                Some((1.0, 1.0)) => 1.0,
                _ => part.times(&mine).share_of(&whole.times(&all)),
            }
        };
        let bounds = self.error_bound().into_iter().chain(given.as_ref().and_then(|it| it.error_bound()));
        Ok((
            others.iter().map(chance).collect(),
            bounds.reduce(|a, b| a + b).map(|it| it + 4.0 * f64::EPSILON),
        ))
    }
}
