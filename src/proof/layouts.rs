//! Example layouts: one that fits, and small changes to it that show a cell is not forced.
//!
//! Each is sought by local moves and the SAT solver first, then by linear programming, and only then with the
//! sampler, whose exact count is far dearer on a large board.

use super::deduction::ProofError;
use crate::budget::{Budget, Limit};
use crate::problem::Problem;
use crate::sat::LayoutSearch;
use crate::solve::Solver;

pub(super) struct Examples {
    /// It holds every forced cell that is known.
    problem: Problem,
    search: LayoutSearch,
}

impl Examples {
    /// `None` if no layout fits.
    pub fn new(problem: Problem, budget: &Budget) -> Result<Option<Self>, Limit> {
        let Some(mut search) = LayoutSearch::new(&problem, budget)? else { return Ok(None) };
        if !search.reach_total(budget)? {
            let Some(layout) = any_layout(&problem, budget)? else { return Ok(None) };
            search.adopt(layout);
        }
        Ok(Some(Self { problem, search }))
    }

    pub fn mines(&self) -> &[bool] {
        self.search.mines()
    }

    /// Cells to flip, `cell` among them and in increasing order, that give another layout that fits.
    pub fn vary(&mut self, cell: usize, budget: &Budget) -> Result<Vec<usize>, ProofError> {
        budget.check()?;
        if let Some(mut flips) = self.search.vary(cell, None, budget)? {
            flips.sort_unstable();
            return Ok(flips);
        }
        let mut supposed = self.problem.clone();
        supposed.fix(cell, !self.mines()[cell]);
        let other = any_layout(&supposed, budget)?;
        let other = other
            .ok_or_else(|| ProofError::internal(format!("cell {cell} is forced, but was not listed")))?;
        Ok((0..other.len()).filter(|&cell| other[cell] != self.mines()[cell]).collect())
    }
}

fn any_layout(problem: &Problem, budget: &Budget) -> Result<Option<Vec<bool>>, Limit> {
    Ok(Solver::default()
        .layout(problem, budget)?
        .map(|layout| layout.iter().map(|&mines| mines > 0).collect()))
}
