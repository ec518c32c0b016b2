//! varisat, with clues for clauses and a budget that can stop it.

use std::cell::Cell;
use std::io;
use std::rc::Rc;

use varisat::{ExtendFormula, Lit, ProofFormat};

use super::encode;
use crate::budget::{Budget, Limit};

/// What varisat takes for one clause, with its watches and its share of learnt clauses.
const BYTES_PER_CLAUSE: usize = 96;
/// Formulas this small are decided at once, and are spared the cost of being interruptible.
const QUICK_VARIABLES: usize = 64;

/// A formula over numbered inputs, each of which is a cell or switches a clue on.
pub(super) struct SatSolver {
    inner: varisat::Solver<'static>,
    tripwire: Tripwire,
    next_var: i32,
    clauses: usize,
    literals: Vec<Lit>,
}

impl SatSolver {
    /// `longest_clue` is the most cells of any clue that will be added.
    pub fn new(inputs: usize, longest_clue: usize, budget: &Budget) -> Self {
        let mut inner = varisat::Solver::new();
        let tripwire = Tripwire { budget: budget.clone(), effort: Rc::new(Cell::new(usize::MAX)) };
        if inputs > QUICK_VARIABLES || longest_clue > encode::DIRECT_CELLS {
            inner.write_proof(tripwire.clone(), ProofFormat::Varisat);
        }
        for _ in 0..inputs {
            inner.new_var();
        }
        Self { inner, tripwire, next_var: inputs as i32 + 1, clauses: 0, literals: Vec::new() }
    }

    /// Ends the work with [`Limit::Method`] after so many steps, each about a byte of proof.
    pub fn limit_effort(&mut self, effort: usize) {
        self.tripwire.effort.set(effort);
    }

    /// Requires exactly `mines` of `inputs`; with a `switch`, only while that input is true.
    pub fn add_clue(
        &mut self,
        inputs: impl Iterator<Item = u32>,
        mines: usize,
        switch: Option<u32>,
    ) -> Result<(), Limit> {
        let cells: Vec<i32> = inputs.map(|input| input as i32 + 1).collect();
        self.clauses += encode::clause_bound(cells.len(), mines);
        if self.clauses > (self.tripwire.budget.memory / BYTES_PER_CLAUSE).min(1 << 28) {
            return Err(Limit::Memory);
        }
        encode::exactly(&cells, mines, &mut self.next_var, &mut |clause| {
            self.literals.clear();
            self.literals.extend(clause.iter().map(|&literal| Lit::from_dimacs(literal as isize)));
            self.literals.extend(switch.map(|switch| Lit::from_index(switch as usize, false)));
            self.inner.add_clause(&self.literals);
        });
        Ok(())
    }

    /// Adds the clauses that `encode` emits. It is given the next free variable too.
    pub fn add_clauses(
        &mut self,
        encode: impl FnOnce(&mut i32, &mut dyn FnMut(&[i32]) -> Result<(), Limit>) -> Result<(), Limit>,
    ) -> Result<(), Limit> {
        encode(&mut self.next_var, &mut |clause| {
            self.clauses += 1;
            if self.clauses.is_multiple_of(1024) {
                // These encodings have about as many variables as clauses, which cost as much again.
                self.tripwire.budget.require(2 * self.clauses * BYTES_PER_CLAUSE)?;
                self.tripwire.spend(32 * 1024)?;
            }
            self.inner
                .add_clause(&clause.iter().map(|&it| Lit::from_dimacs(it as isize)).collect::<Vec<_>>());
            Ok(())
        })
    }

    /// Whether the clues can hold with these inputs set. After an error the solver is unusable.
    pub fn solve(&mut self, assumed: impl Iterator<Item = (u32, bool)>) -> Result<bool, Limit> {
        self.tripwire.spend(self.next_var as usize)?;
        self.literals.clear();
        self.literals.extend(assumed.map(|(input, value)| Lit::from_index(input as usize, value)));
        self.inner.assume(&self.literals);
        self.inner.solve().map_err(|_| self.tripwire.spend(0).err().unwrap_or(Limit::Time))
    }

    /// The values of the first `inputs` inputs, after [`Self::solve`] said yes.
    pub fn model(&self, inputs: usize) -> Vec<bool> {
        let mut values = vec![false; inputs];
        for literal in self.inner.model().expect("the last call was satisfiable") {
            if let Some(value) = values.get_mut(literal.index()) {
                *value = literal.is_positive();
            }
        }
        values
    }
}

/// varisat has no way to be interrupted, but it gives up when it cannot write its proof.
#[derive(Clone)]
struct Tripwire {
    budget: Budget,
    /// The steps that are left.
    effort: Rc<Cell<usize>>,
}

impl Tripwire {
    fn spend(&self, steps: usize) -> Result<(), Limit> {
        self.effort.set(self.effort.get().saturating_sub(steps));
        self.budget.check().and(if self.effort.get() == 0 { Err(Limit::Method) } else { Ok(()) })
    }
}

impl io::Write for Tripwire {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.spend(bytes.len()).map(|()| bytes.len()).map_err(|_| io::ErrorKind::TimedOut.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
