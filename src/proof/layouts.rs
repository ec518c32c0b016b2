//! Example layouts: one that fits, and small changes to it that show a cell is not forced.
//!
//! Each is sought by local moves and the SAT solver first, then by linear programming, and only then with the
//! sampler, whose exact count is far dearer on a large board.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::deduction::ProofError;
use crate::budget::{Budget, Limit};
use crate::context::Context;
use crate::deduce::layout_with_total;
use crate::problem::Problem;
use crate::sat::LayoutSearch;
use crate::solve::LayoutSampler;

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
            let Some(layout) = any_layout(&problem, 0, budget)? else { return Ok(None) };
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
        let other = any_layout(&supposed, cell as u64, budget)?;
        let other = other
            .ok_or_else(|| ProofError::internal(format!("cell {cell} is forced, but was not listed")))?;
        Ok((0..other.len()).filter(|&cell| other[cell] != self.mines()[cell]).collect())
    }
}

fn any_layout(problem: &Problem, seed: u64, budget: &Budget) -> Result<Option<Vec<bool>>, Limit> {
    if let Some(layout) = layout_with_total(problem, budget)? {
        return Ok(Some(layout));
    }
    let Some(sampler) = LayoutSampler::new(problem, false, budget)? else { return Ok(None) };
    let layouts = sampler.draw(vec![&mut ChaCha8Rng::seed_from_u64(seed)], Context::exact(budget))?;
    Ok(layouts.first().map(|layout| layout.iter().map(|&mines| mines > 0).collect()))
}
