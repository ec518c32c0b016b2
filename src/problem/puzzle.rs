//! A whole puzzle: a problem whose constraints may appear only as its cells are decided.

use super::{Constraint, Problem};
use crate::error::{Error, Result};

/// What [`solve`](crate::puzzle::solve) plays: a layout with its first click, a position, a problem or a level.
#[derive(Debug, Clone)]
pub struct Puzzle {
    /// With every constraint, shown or not.
    pub(crate) problem: Problem,
    /// By constraint: the cell that must be decided before it is shown.
    pub(crate) after: Vec<Option<usize>>,
    /// The mines on each cell, if the puzzle comes with its answer.
    pub(crate) solution: Option<Vec<u8>>,
    /// The first click of a game. A game is won once its safe cells are decided, and its zeros open by themselves.
    pub(crate) click: Option<usize>,
}

impl From<Problem> for Puzzle {
    /// A puzzle that shows all its constraints from the start.
    fn from(problem: Problem) -> Self {
        Self { after: vec![None; problem.clue_count()], problem, solution: None, click: None }
    }
}

impl Puzzle {
    /// A level. `after` has, for each constraint, the cell whose decision shows it, and `solution` the mines on each cell.
    ///
    /// # Errors
    /// If either has the wrong length, `after` names no cell, or the solution does not fit the problem.
    pub fn level(problem: Problem, after: Vec<Option<usize>>, solution: Vec<u8>) -> Result<Self> {
        let refusal = |why: String| Err(Error::Invalid(why));
        if (after.len(), solution.len()) != (problem.clue_count(), problem.cell_count()) {
            return refusal(
                "a level has one `after` for each constraint, and one value for each cell".into(),
            );
        }
        after.iter().flatten().try_for_each(|&cell| problem.check_cell(cell))?;
        let is_barred =
            |&cell: &usize| solution[cell] > 63 || !problem.domain(cell).has(solution[cell].into());
        if let Some(cell) = (0..solution.len()).find(is_barred) {
            return refusal(format!(
                "the solution has {} on cells[{cell}], which it cannot hold",
                solution[cell]
            ));
        }
        for index in 0..problem.clue_count() {
            let constraint = problem.constraint(index);
            let sum = constraint.terms.iter().map(|&(cell, weight)| weight * i64::from(solution[cell])).sum();
            if !constraint.allows_any(sum, sum) {
                return refusal(format!("the solution breaks constraints[{index}]"));
            }
        }
        let mines: usize = solution.iter().map(|&mines| usize::from(mines)).sum();
        match problem.prior.total() {
            Some(total) if total != mines => {
                refusal(format!("the solution's mines add up to {mines}, not {total}"))
            }
            _ => Ok(Self { problem, after, solution: Some(solution), click: None }),
        }
    }

    /// The problem before any move. A constraint that is not shown yet is an empty one, so the others keep their places.
    pub(crate) fn start(&self) -> Problem {
        let mut start = self.problem.with_clues([]);
        for (index, after) in self.after.iter().enumerate() {
            let is_shown = after.is_none_or(|cell| self.problem.domain(cell).only().is_some());
            start.push_constraint(if is_shown {
                self.problem.constraint(index)
            } else {
                Constraint::exactly([], 0)
            });
        }
        start
    }
}
