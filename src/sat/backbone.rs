//! The backbone: every cell that is the same in all layouts that fit the clues.

use super::learner::{Aim, Learner, Repair};
use super::window::Window;
use super::witness::Witness;
use crate::budget::{Budget, Limit};
use crate::problem::{ClueId, Contradiction, Problem, System, Value, Variable, refill};

/// Clues in the first window around a cell, and how much larger each further one is.
const FIRST_WINDOW: usize = 6;
const GROWTH: usize = 4;
/// Past this size, windows are too costly for each variable to get its own. Along a wire, where no
/// window short of the whole decides anything, that would take quadratic time.
const WIDE_WINDOW: usize = 32;
/// A window is given up once it has failed to decide this many variables.
const FAILURES: usize = 4;
/// The effort that the learner gives a variable in each round. What the easy ones prove helps with the others.
const EFFORTS: [usize; 4] = [1 << 13, 1 << 16, 1 << 19, MOST_EFFORT];
const MOST_EFFORT: usize = 1 << 22;
/// Local searches between looks at the clock.
pub(super) const CHECK_EVERY: u32 = 1024;

/// Why the search ended early.
#[derive(Debug, Clone, Copy)]
pub(crate) enum SearchEnd {
    Contradiction(Contradiction),
    Limit(Limit),
}

impl From<Contradiction> for SearchEnd {
    fn from(contradiction: Contradiction) -> Self {
        Self::Contradiction(contradiction)
    }
}

impl From<Limit> for SearchEnd {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

/// The search, and its reusable buffers.
#[derive(Debug, Default)]
pub(crate) struct Backbone {
    pub(super) system: System,
    pub(super) witness: Witness,
    window: Window,
    learner: Learner,
    /// By variable: the size of the last wide window that had it near its centre.
    tried_at: Vec<usize>,
}

impl Backbone {
    /// What is known of each cell. After a limit, it is what had been proved by then.
    pub fn values(&self) -> &[Value] {
        &self.system.values
    }

    fn is_undecided(&self, variable: Variable) -> bool {
        !self.witness.varied[variable] && self.system.is_open(variable)
    }

    /// Applies single clues, then finds one layout, a clue at a time.
    pub fn satisfy(&mut self, problem: &Problem, budget: &Budget) -> Result<(), SearchEnd> {
        self.system.load(problem)?;
        self.witness.reset(&self.system);
        self.window.reset(&self.system);
        self.learner.reset(&self.system, budget);
        for clue in self.system.clues() {
            if clue.0 % CHECK_EVERY == CHECK_EVERY - 1 {
                budget.check()?;
            }
            if !self.witness.try_bind(&self.system, clue)
                && self.repair(Aim::Bind(clue), MOST_EFFORT, budget)? != Repair::Found
            {
                self.bind_in_windows(clue, budget)?;
            }
        }
        Ok(())
    }

    fn repair(&mut self, aim: Aim, effort: usize, budget: &Budget) -> Result<Repair, Limit> {
        self.learner.repair(&self.system, &mut self.witness, aim, effort, budget)
    }

    fn bind_in_windows(&mut self, clue: ClueId, budget: &Budget) -> Result<(), SearchEnd> {
        let mut size = FIRST_WINDOW * 2;
        loop {
            self.window.cover(&self.system, &[clue], size);
            let rim = self.window.rim(&self.system, |clue| self.witness.binding[clue]);
            let mut solver = self.window.solver(&self.system, budget)?;
            if solver.solve(self.held(&rim))? {
                self.adopt(&solver.model(self.window.variables.len()));
                self.window.clues.iter().for_each(|&clue| self.witness.binding[clue] = true);
                return Ok(());
            }
            if !solver.solve(std::iter::empty())? {
                return Err(Contradiction(clue).into());
            }
            size *= 2;
        }
    }

    /// Assumptions that keep these variables of the window as the witness has them.
    fn held(&self, variables: &[Variable]) -> impl Iterator<Item = (u32, bool)> {
        variables.iter().map(|&it| (self.window.input(it), self.witness.mines[it]))
    }

    fn adopt(&mut self, model: &[bool]) {
        for (&variable, &mine) in self.window.variables.iter().zip(model) {
            self.witness.set(&self.system, variable, mine);
        }
    }

    /// Decides every cell, after [`Self::satisfy`].
    pub fn find_forced(&mut self, budget: &Budget) -> Result<(), SearchEnd> {
        self.witness.forget_changes();
        let mut undecided = Vec::new();
        for variable in self.system.variables() {
            if variable.0 % CHECK_EVERY == CHECK_EVERY - 1 {
                budget.check()?;
            }
            if self.is_undecided(variable)
                && self.witness.try_flip(&self.system, variable, |_| true).is_none()
            {
                undecided.push(variable);
            }
        }
        // Small windows go first everywhere, for what they settle makes the larger ones simpler.
        let mut size = FIRST_WINDOW;
        refill(&mut self.tried_at, self.system.variables().len(), 0);
        while !undecided.is_empty() {
            for &variable in &undecided {
                if self.is_undecided(variable) && self.tried_at[variable] < size {
                    self.decide_around(variable, size, budget)?;
                }
            }
            if size == FIRST_WINDOW {
                self.decide_by_learning(&undecided, budget)?;
            }
            undecided.retain(|&variable| self.is_undecided(variable));
            size *= GROWTH;
        }
        Ok(())
    }

    fn decide_by_learning(&mut self, variables: &[Variable], budget: &Budget) -> Result<(), SearchEnd> {
        for effort in EFFORTS {
            for &variable in variables {
                if self.is_undecided(variable) {
                    self.repair(Aim::Flip(variable), effort, budget)?;
                    for proved in self.learner.proved.drain(..) {
                        self.system.assign(proved, Value::combined(self.witness.mines[proved]));
                    }
                    self.system.propagate(Value::combined)?;
                }
            }
        }
        Ok(())
    }

    /// Tries to decide `centre` in one window, and with it the undecided variables near it.
    fn decide_around(&mut self, centre: Variable, size: usize, budget: &Budget) -> Result<(), SearchEnd> {
        if self.witness.try_flip(&self.system, centre, |_| true).is_some() {
            return Ok(());
        }
        self.window.cover(&self.system, self.system.clues_of(centre), size);
        let rim = self.window.rim(&self.system, |_| true);
        let mut solver = self.window.solver(&self.system, budget)?;
        let variables = self.window.variables.len();
        let near = if rim.is_empty() { variables } else { variables / 2 };
        if size > WIDE_WINDOW {
            self.window.variables[..near].iter().for_each(|&it| self.tried_at[it] = size);
        }
        let (centre, mut failures) = (self.window.input(centre) as usize, 0);
        for input in std::iter::once(centre).chain((0..near).filter(|&input| input != centre)) {
            let variable = self.window.variables[input];
            if !self.is_undecided(variable) {
                continue;
            }
            let mine = self.witness.mines[variable];
            let flipped = std::iter::once((input as u32, !mine));
            if !solver.solve(flipped.clone())? {
                // The witness agrees with every forced cell, so it goes on fitting what is left.
                self.system.assign(variable, Value::combined(mine));
                self.system.propagate(Value::combined)?;
            } else if rim.is_empty() || solver.solve(flipped.chain(self.held(&rim)))? {
                let model = solver.model(variables);
                // The window may not know why a cell assigned since it was built is forced, but
                // with its rim held it describes whole layouts, which all agree on that cell.
                debug_assert!(
                    self.window
                        .variables
                        .iter()
                        .zip(&model)
                        .all(|(&it, &mine)| { self.system.is_open(it) || mine == self.witness.mines[it] })
                );
                self.adopt(&model);
            } else {
                failures += 1;
                if failures == FAILURES {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Moves the witness to a layout that differs on `variable`, and on few others. Returns whether there is any.
    pub(super) fn flip(&mut self, variable: Variable, budget: &Budget) -> Result<bool, Limit> {
        let mut size = FIRST_WINDOW * 2;
        let mut flipped = self.witness.try_flip(&self.system, variable, |_| true).is_some()
            || self.repair(Aim::Flip(variable), MOST_EFFORT, budget)? == Repair::Found;
        while !flipped {
            self.window.cover(&self.system, self.system.clues_of(variable), size);
            let rim = self.window.rim(&self.system, |_| true);
            let mut solver = self.window.solver(&self.system, budget)?;
            let other_value = (self.window.input(variable), !self.witness.mines[variable]);
            flipped = solver.solve(self.held(&rim).chain([other_value]))?;
            if flipped {
                self.adopt(&solver.model(self.window.variables.len()));
            } else if rim.is_empty() {
                break;
            }
            size *= 2;
        }
        Ok(flipped)
    }
}
