//! For a forced cell, a minimal set of constraints that forces it. Near constraints are preferred to far ones.

use rustc_hash::FxHashSet;

use super::{Detail, SolveOptions, Step};
use crate::budget::{Budget, Limit};
use crate::linear;
use crate::problem::{Links, Problem, extend_to_nearest, minimise};
use crate::solve::Solver;

/// The share of the time limit after which no set is made smaller, so that there is still a verdict.
const SHARE: f64 = 0.5;
/// The constraints in the first window around a cell, and how much larger each further one is.
const FIRST_WINDOW: usize = 8;
const GROWTH: usize = 3;
/// In a window wider than this, the first cell that follows is taken, and no easier one is sought.
const WIDE_WINDOW: usize = 24;
/// The most constraints that a linear program is given.
const LP_CONSTRAINTS: usize = 200;

/// A cell with its mines, or with `None` that no layout fits.
type Goal = Option<(usize, u8)>;

pub(super) struct Cores<'a> {
    known: &'a Problem,
    solver: &'a mut Solver,
    budget: Budget,
    wants_sums: bool,
}

impl<'a> Cores<'a> {
    pub fn new(known: &'a Problem, solver: &'a mut Solver, options: &SolveOptions) -> Self {
        let budget = options.engine.until(SHARE).budget();
        Self { known, solver, budget, wants_sums: options.detail == Detail::Sums }
    }

    /// Steps for those of the `forced` cells that are easiest, or that take at most `usual` constraints.
    pub fn easiest(
        &mut self,
        clues: &[usize],
        forced: &[(usize, u8)],
        usual: usize,
    ) -> Result<Vec<Step>, Limit> {
        let known = self.known;
        let links = Links::new(clues.iter().copied(), |clue| known.unknown_cells(clue));
        let (mut size, mut steps) = (FIRST_WINDOW, Vec::new());
        while steps.is_empty() && size / GROWTH <= clues.len().max(FIRST_WINDOW) {
            for &goal in forced {
                let mut window = Vec::from_iter(links.clues_of(goal.0));
                let mut seen = FxHashSet::from_iter(window.iter().copied());
                let neighbours = |clue| known.unknown_cells(clue).flat_map(|cell| links.clues_of(cell));
                extend_to_nearest(&mut window, size, neighbours, |clue| seen.insert(clue));
                if (size <= WIDE_WINDOW || steps.is_empty()) && self.shows(&window, false, Some(goal))? {
                    steps.push(self.step(window, false, Some(goal))?);
                }
            }
            size *= GROWTH;
        }
        let most = steps.iter().map(|step| step.constraints.len()).min().unwrap_or(0).max(usual);
        steps.retain(|step| step.constraints.len() <= most);
        Ok(steps)
    }

    /// A step for one of the cells that the total forces. Those under no constraint are alike, so they go together.
    pub fn with_total(&mut self, clues: &[usize], forced: &[(usize, u8)]) -> Result<Vec<Step>, Limit> {
        let covered = FxHashSet::from_iter(clues.iter().flat_map(|&clue| self.known.unknown_cells(clue)));
        let mut cells = Vec::from_iter(forced.iter().copied().filter(|it| !covered.contains(&it.0)));
        let first = *cells.first().unwrap_or(&forced[0]);
        cells.retain(|it| *it != first && self.known.domain(it.0) == self.known.domain(first.0));
        let mut step = self.step(clues.to_vec(), true, Some(first))?;
        step.cells.extend(cells);
        Ok(vec![step])
    }

    /// Why no layout fits. The total is blamed only if the constraints alone can hold.
    pub fn conflict(&mut self) -> Step {
        let (constraints, total) =
            (Vec::from_iter(0..self.known.clue_count()), self.known.prior.total().is_some());
        let found = self
            .shows(&constraints, false, None)
            .and_then(|alone| self.step(constraints.clone(), !alone, None));
        found.unwrap_or(Step { constraints, total, ..Step::default() })
    }

    fn shows(&mut self, clues: &[usize], total: bool, goal: Goal) -> Result<bool, Limit> {
        self.budget.check()?;
        let (cells, mut part) = self.known.around(clues, total, goal.map(|it| it.0));
        if let Some((cell, mines)) = goal {
            part = part.denying(cells.partition_point(|&it| it < cell), mines);
        }
        Ok(self.solver.layout(&part, &self.budget)?.is_none())
    }

    /// The step from a minimal subset of `constraints`, which show the goal.
    fn step(&mut self, mut constraints: Vec<usize>, total: bool, goal: Goal) -> Result<Step, Limit> {
        minimise(&mut constraints, usize::MAX, |kept| self.shows(kept, total, goal))?;
        constraints.sort_unstable();
        let is_sought = self.wants_sums && constraints.len() <= LP_CONSTRAINTS;
        let multipliers = is_sought.then(|| self.multipliers(&constraints, total, goal)).flatten();
        Ok(Step { round: 0, cells: Vec::from_iter(goal), constraints, total, minimal: true, multipliers })
    }

    fn multipliers(&self, clues: &[usize], total: bool, goal: Goal) -> Option<Vec<i64>> {
        let (cells, part) = self.known.around(clues, total, goal.map(|it| it.0));
        let goal = goal.map(|(cell, mines)| (cells.partition_point(|&it| it < cell), mines > 0));
        let places = part.has_only_clues().then(|| Vec::from_iter(0..clues.len()))?;
        let sum = linear::derive(&part, &places, total, goal, &self.budget)?;
        let of = |place| sum.clues.iter().position(|&it| it == place).map_or(0, |at| sum.multipliers[at]);
        Some(places.into_iter().map(of).chain(total.then_some(sum.total)).collect())
    }
}
