//! Counts a position again, supposing that one more cell has been opened.

use super::counted::{CountedPosition, Sequel};
use crate::budget::Budget;
use crate::context::Context;
use crate::problem::{NONE, Prior, Problem, Value};
use crate::query::{Branch, Branches, Surroundings, ln_binomial};
use crate::solve::Counter;

/// Each question is a small problem: the frontier by place, and then the interior cells that the
/// question names. There is no answer if the position has no total, or the count is too large.
#[derive(Debug, Default)]
pub(super) struct Probe {
    /// The bytes that one count may take.
    pub memory: usize,
    counter: Counter,
    branches: Branches,
    problem: Problem,
    named: Vec<usize>,
}

impl Probe {
    /// The natural logarithm of the position's number of layouts.
    pub fn entropy(&mut self, counted: &CountedPosition) -> Option<f64> {
        self.entropy_given(counted, &[], &[]).filter(|entropy| entropy.is_finite())
    }

    /// The same, of those in which all of `mines` are mines and each of `pairs` holds exactly one.
    pub fn entropy_given(
        &mut self,
        counted: &CountedPosition,
        mines: &[usize],
        pairs: &[[usize; 2]],
    ) -> Option<f64> {
        self.start(counted)?;
        for &cell in mines.iter().filter(|&&cell| counted.is_undecided(cell)) {
            let place = self.place(counted, cell);
            self.problem.fix(place, true);
        }
        for pair in pairs {
            let places = pair.map(|cell| self.place(counted, cell));
            self.problem.push_clue(places, 1);
        }
        let scale = self.ask(counted, None)?;
        Some(libm::log(self.branches.found.first().map_or(0.0, |branch| branch.weight)) + scale)
    }

    /// Each number that a safe or undecided cell can show.
    pub fn open(&mut self, counted: &CountedPosition, cell: usize) -> Option<Vec<Sequel>> {
        self.start(counted)?;
        if counted.is_undecided(cell) {
            let place = self.place(counted, cell);
            self.problem.fix(place, false);
        }
        let (mut asked, mut count) = ([0; 8], 0);
        for other in counted.undecided_around(cell) {
            asked[count] = self.place(counted, other);
            count += 1;
        }
        asked[..count].sort_unstable();
        let (scale, mut sequels) = (self.ask(counted, Some(&asked[..count]))?, Vec::with_capacity(count + 1));
        for Branch { mines, weight, risks, interior_risk } in self.branches.found.drain(..) {
            let risks = counted.frontier.iter().chain(&self.named).copied().zip(risks).collect();
            let entropy = (libm::log(weight) + scale).max(0.0);
            sequels.push(Sequel { mines, chance: weight, entropy, risks, interior_risk });
        }
        let whole: f64 = sequels.iter().map(|sequel| sequel.chance).sum();
        sequels.iter_mut().for_each(|sequel| sequel.chance *= (1.0 - counted.risks[cell]) / whole);
        Some(sequels)
    }

    fn start(&mut self, counted: &CountedPosition) -> Option<()> {
        self.problem.copy_from(&counted.clues);
        self.problem.prior = Prior::Total(counted.mines?);
        self.named.clear();
        Some(())
    }

    fn place(&mut self, counted: &CountedPosition, cell: usize) -> usize {
        if counted.places[cell] != NONE {
            return counted.places[cell] as usize;
        }
        let at = self.named.iter().position(|&named| named == cell).unwrap_or_else(|| {
            self.named.push(cell);
            self.problem.values.push(Value::Unknown);
            self.named.len() - 1
        });
        counted.frontier.len() + at
    }

    /// Finds the branches, and returns the logarithm of the unit of their weights.
    fn ask(&mut self, counted: &CountedPosition, asked: Option<&[usize]>) -> Option<f64> {
        let mines = counted.mines.filter(|&mines| mines <= counted.undecided_count())?;
        let (interior, scale) =
            ((counted.interior - self.named.len()) as u32, ln_binomial(counted.undecided_count(), mines));
        self.branches.pose(&mut self.problem, asked, Surroundings { interior, scale })?;
        let budget = &Budget::untimed(self.memory);
        self.counter.ask(&self.problem, None, &mut self.branches, Context::exact(budget)).ok().map(|()| scale)
    }
}
