//! Playing a puzzle round by round: single constraints, or else pairs, or else all together, or else the total.

use super::cores::Cores;
use super::{Detail, Outcome, Puzzle, SolveOptions, Step, Stop};
use crate::problem::System;
use crate::solve::{Decided, Solver};
use crate::{Error, Model, Options, Problem};

pub(super) struct Rounds<'a> {
    puzzle: &'a Puzzle,
    options: SolveOptions,
    /// The puzzle's problem, with the cells that have been decided.
    known: Problem,
    pub outcome: Outcome,
    /// Each cell with each constraint that it shows, sorted.
    shows: Vec<(usize, usize)>,
    /// The constraints that are no ordinary clues, in order.
    irregular: Vec<usize>,
    /// By constraint: how many of its cells were undecided when it was last tried alone.
    tried_with: Vec<usize>,
    /// The cells that must still be decided.
    left: usize,
    /// What the constraints were last found to force together. It is of use until another is shown.
    pending: Decided,
    /// The most constraints of any step so far.
    hardest: usize,
    /// A layout that fits, if the puzzle has none of its own.
    witness: Vec<u8>,
    solver: Solver,
    system: System,
}

impl<'a> Rounds<'a> {
    pub fn new(puzzle: &'a Puzzle, options: &SolveOptions) -> Self {
        let mut shows =
            Vec::from_iter((0..).zip(&puzzle.after).filter_map(|(clue, &cell)| Some((cell?, clue))));
        shows.sort_unstable();
        let live = (0..puzzle.after.len()).filter(|&clue| puzzle.after[clue].is_none()).collect();
        let cells = puzzle.problem.cell_count();
        Self {
            puzzle,
            options: SolveOptions { engine: options.engine.start(), ..options.clone() },
            known: puzzle.problem.clone(),
            outcome: Outcome { mines: vec![None; cells], live, ..Outcome::default() },
            shows,
            irregular: puzzle.problem.irregular_clues().collect(),
            tried_with: vec![0; puzzle.after.len()],
            left: cells - puzzle.click.and(puzzle.problem.prior.total()).unwrap_or(0),
            pending: Vec::new(),
            hardest: 2,
            witness: Vec::new(),
            solver: Solver::default(),
            system: System::default(),
        }
    }

    pub fn play(&mut self) -> Result<(), Stop> {
        let (puzzle, budget) = (self.puzzle, self.options.engine.budget());
        if puzzle.solution.is_none() {
            let Some(layout) = self.solver.layout(&puzzle.problem, &budget)? else {
                let mut cores = Cores::new(&puzzle.problem, &mut self.solver, &self.options);
                self.outcome.conflict = Some(cores.conflict());
                return Ok(());
            };
            self.witness = layout;
        }
        let given = |cell| Some((cell, puzzle.problem.domain(cell).only()? as u8));
        let cells =
            (0..puzzle.problem.cell_count()).filter_map(given).chain(puzzle.click.map(|cell| (cell, 0)));
        self.settle(cells.collect())?;
        let mut round = 0;
        while self.left > 0 {
            budget.check()?;
            let mut steps = self.singles()?;
            if steps.is_empty() && self.options.models.has(Model::Three) {
                steps = self.pairs();
                if steps.is_empty() {
                    steps = self.together(false)?;
                }
            }
            if steps.is_empty() && self.options.models.has(Model::Total) && self.known.prior.total().is_some()
            {
                steps = self.together(true)?;
            }
            if steps.is_empty() {
                break;
            }
            round += 1;
            self.take(steps, round)?;
        }
        if puzzle.solution.is_none() {
            let other = self.other_layout()?;
            self.outcome.layouts = [std::mem::take(&mut self.witness)].into_iter().chain(other).collect();
        }
        self.outcome.solved = self.left == 0;
        Ok(())
    }

    /// A layout that differs from the witness. With every model, the first undecided cell has one.
    fn other_layout(&mut self) -> Result<Option<Vec<u8>>, Stop> {
        for cell in (0..self.witness.len()).filter(|&cell| self.outcome.mines[cell].is_none()) {
            let denied = self.known.clone().denying(cell, self.witness[cell]);
            match self.solver.layout(&denied, &self.options.engine.budget())? {
                None => self.known.settle(cell, self.witness[cell]),
                other => return Ok(other),
            }
        }
        Ok(None)
    }

    /// Takes the steps of a round, each for the cells that no other has taken.
    fn take(&mut self, steps: Vec<Step>, round: usize) -> Result<(), Stop> {
        let mut cells = Vec::new();
        for mut step in steps {
            step.cells.retain(|&(cell, mines)| self.outcome.mines[cell].replace(mines).is_none());
            cells.extend(&step.cells);
            if self.options.detail > Detail::Verdict && !step.cells.is_empty() {
                self.outcome.steps.push(Step { round, ..step });
            }
        }
        self.settle(cells)
    }

    /// Records decided cells, and shows their constraints.
    fn settle(&mut self, mut cells: Decided) -> Result<(), Stop> {
        let is_game = self.puzzle.click.is_some();
        cells.iter().for_each(|&(cell, mines)| self.outcome.mines[cell] = Some(mines));
        while let Some((cell, mines)) = cells.pop() {
            if self.puzzle.solution.as_ref().unwrap_or(&self.witness)[cell] != mines {
                return Err(
                    Error::Internal(format!("logic and a layout that fits disagree on cell {cell}")).into()
                );
            }
            self.known.settle(cell, mines);
            self.left -= usize::from(!is_game || mines == 0);
            let first = self.shows.partition_point(|it| it.0 < cell);
            for &(_, clue) in self.shows[first..].iter().take_while(|it| it.0 == cell) {
                self.pending.clear();
                let (around, shown) = self.known.clue(clue);
                if !is_game || shown > 0 {
                    self.outcome.live.push(clue);
                    continue;
                }
                let (before, around) = (cells.len(), around.iter().map(|&cell| (cell as usize, 0)));
                cells.extend(around.filter(|it| self.outcome.mines[it.0].replace(0).is_none()));
                if self.options.detail == Detail::Sums && cells.len() > before {
                    self.outcome.steps.push(Self::step(cells[before..].to_vec(), vec![clue]));
                }
            }
        }
        let Outcome { live, mines, .. } = &mut self.outcome;
        live.retain(|&clue| self.known.clue(clue).0.iter().any(|&cell| mines[cell as usize].is_none()));
        Ok(())
    }

    fn step(cells: Decided, constraints: Vec<usize>) -> Step {
        Step { cells, constraints, minimal: true, ..Step::default() }
    }

    fn singles(&mut self) -> Result<Vec<Step>, Stop> {
        let mut steps = Vec::new();
        for &clue in &self.outcome.live {
            let open = self
                .known
                .clue(clue)
                .0
                .iter()
                .filter(|&&it| self.outcome.mines[it as usize].is_none())
                .count();
            if std::mem::replace(&mut self.tried_with[clue], open) == open {
                continue;
            }
            let mut cells = match self.known.mines_needed(clue) {
                _ if self.irregular.binary_search(&clue).is_ok() => {
                    forced(&mut self.solver, &self.known, (&[clue], false), &self.options.engine)?
                }
                need if need == 0 || need == open as i64 => {
                    self.known.unknown_cells(clue).map(|cell| (cell, u8::from(need > 0))).collect()
                }
                _ => continue,
            };
            cells.retain(|it| self.options.models.has(if it.1 > 0 { Model::One } else { Model::Two }));
            steps.extend((!cells.is_empty()).then(|| Self::step(cells, vec![clue])));
        }
        Ok(steps)
    }

    fn pairs(&mut self) -> Vec<Step> {
        let mut clues = self.outcome.live.clone();
        clues.retain(|clue| self.irregular.binary_search(clue).is_err());
        clues.sort_unstable();
        let pairs = self
            .system
            .load(&self.known.with_clues(clues.iter().copied()))
            .map(|()| self.system.tight_pairs());
        let step = |([first, second], facts): ([usize; 2], Vec<(usize, bool)>)| Step {
            multipliers: Some(vec![1, -1]),
            ..Self::step(
                facts.into_iter().map(|it| (it.0, it.1.into())).collect(),
                vec![clues[first], clues[second]],
            )
        };
        pairs.into_iter().flatten().map(step).collect()
    }

    /// The easiest steps that take the constraints together, or the total too.
    fn together(&mut self, total: bool) -> Result<Vec<Step>, Stop> {
        self.outcome.live.sort_unstable();
        let clues = if self.options.models.has(Model::Three) { &self.outcome.live[..] } else { &[] };
        let mut cells = std::mem::take(&mut self.pending);
        cells.retain(|it| self.outcome.mines[it.0].is_none());
        if cells.is_empty() {
            cells = forced(&mut self.solver, &self.known, (clues, total), &self.options.engine)?;
        }
        if cells.is_empty() {
            return Ok(Vec::new());
        }
        let mut cores = Cores::new(&self.known, &mut self.solver, &self.options);
        let steps = match self.options.detail {
            Detail::Verdict => None,
            _ if total => cores.with_total(clues, &cells).ok(),
            _ => cores.easiest(clues, &cells, self.hardest).ok(),
        };
        match steps.filter(|steps| !steps.is_empty()) {
            Some(steps) if total => Ok(steps),
            Some(steps) => {
                self.hardest = steps.iter().map(|step| step.constraints.len()).fold(self.hardest, usize::max);
                self.pending = cells;
                Ok(steps)
            }
            None => Ok(vec![Step { cells, constraints: clues.to_vec(), total, ..Step::default() }]),
        }
    }
}

/// What some constraints force, perhaps with the total.
fn forced(
    solver: &mut Solver,
    known: &Problem,
    (clues, total): (&[usize], bool),
    options: &Options,
) -> Result<Decided, Stop> {
    let (cells, part) = known.around(clues, total, None);
    Ok(solver.forced(&part, options)??.into_iter().map(|(cell, mines)| (cells[cell], mines)).collect())
}
