//! One layout that fits the clues, and cheap ways to get from it to another.
//!
//! Two layouts that differ on a cell show that it is not forced. Most cells yield to a few local
//! flips, which leaves the SAT solver the cells that are forced and the few that are stubborn.

use crate::problem::{ClueId, System, Variable, refill};

/// How many flips one local search may try.
const PATIENCE: u32 = 48;

#[derive(Debug, Default)]
pub(super) struct Witness {
    /// By variable.
    pub mines: Vec<bool>,
    /// By variable: whether it has changed since [`Self::forget_changes`], and those that have.
    pub varied: Vec<bool>,
    pub changes: Vec<Variable>,
    /// By clue: whether the layout has to satisfy it yet.
    pub binding: Vec<bool>,
    /// By clue: mines present less mines needed.
    pub excess: Vec<i32>,
    /// Variables that the current search may not flip (again).
    pub locked: Vec<bool>,
    lock_order: Vec<Variable>,
    /// The flips that the last search made.
    flips: Vec<Variable>,
    suspects: Vec<ClueId>,
    patience: u32,
}

impl Witness {
    /// Starts with no mines, and no clue binding.
    pub fn reset(&mut self, system: &System) {
        refill(&mut self.mines, system.variables().len(), false);
        refill(&mut self.varied, system.variables().len(), false);
        refill(&mut self.locked, system.variables().len(), false);
        refill(&mut self.binding, system.clues().len(), false);
        self.changes.clear();
        self.excess.clear();
        self.excess.extend(system.clues().map(|clue| -system.need(clue)));
    }

    /// Sets a variable as part of a move to another layout that fits.
    pub fn set(&mut self, system: &System, variable: Variable, mine: bool) {
        if self.mines[variable] != mine {
            self.flip(system, variable);
            self.note_change(variable);
        }
    }

    #[inline]
    pub fn note_change(&mut self, variable: Variable) {
        if !std::mem::replace(&mut self.varied[variable], true) {
            self.changes.push(variable);
        }
    }

    pub fn forget_changes(&mut self) {
        self.changes.drain(..).for_each(|variable| self.varied[variable] = false);
    }

    /// Makes a clue binding, if a local search can satisfy it without breaking the others.
    pub fn try_bind(&mut self, system: &System, clue: ClueId) -> bool {
        self.start(system.members(clue).len());
        // A long clue may be far from its number, and most of its cells are free to flip.
        for &variable in
            system.members(clue).iter().filter(|_| system.members(clue).len() > PATIENCE as usize)
        {
            let is_free = system.clues_of(variable).iter().all(|&other| !self.binding[other]);
            if is_free && self.excess[clue] != 0 && self.mines[variable] == (self.excess[clue] > 0) {
                self.flip(system, variable);
            }
        }
        self.binding[clue] = true;
        self.suspects.push(clue);
        let bound = self.repair(system);
        self.binding[clue] = bound;
        self.unlock(0);
        bound
    }

    /// Moves to a layout that differs on `variable`, if a local search finds one and `accept`
    /// likes the change in the number of mines. Returns that change.
    pub fn try_flip(
        &mut self,
        system: &System,
        variable: Variable,
        accept: impl Fn(i64) -> bool,
    ) -> Option<i64> {
        self.start(0);
        let found = self.attempt(system, variable);
        self.unlock(0);
        let change = self.flips.iter().map(|&it| if self.mines[it] { 1 } else { -1 }).sum();
        let keep = found && accept(change);
        while let Some(flipped) = self.flips.pop() {
            if keep {
                self.note_change(flipped);
            } else {
                self.flip(system, flipped);
            }
        }
        keep.then_some(change)
    }

    fn start(&mut self, extra_patience: usize) {
        self.patience = PATIENCE + extra_patience.min(PATIENCE as usize) as u32;
        self.flips.clear();
        self.suspects.clear();
    }

    /// Flips a variable, whatever that breaks.
    #[inline]
    pub fn flip(&mut self, system: &System, variable: Variable) {
        let mine = &mut self.mines[variable];
        *mine = !*mine;
        let change = if *mine { 1 } else { -1 };
        system.clues_of(variable).iter().for_each(|&clue| self.excess[clue] += change);
    }

    /// How many binding clues a flip would take further from their numbers, less those that it would bring nearer.
    #[inline]
    pub fn damage(&self, system: &System, variable: Variable) -> i32 {
        let remove = self.mines[variable];
        let binding = system.clues_of(variable).iter().filter(|&&clue| self.binding[clue]);
        let excesses = binding.map(|&clue| self.excess[clue]);
        excesses.map(|excess| if excess != 0 && (excess > 0) == remove { -1 } else { 1 }).sum()
    }

    fn unlock(&mut self, keep: usize) {
        self.lock_order.drain(keep..).for_each(|variable| self.locked[variable] = false);
    }

    /// Flips a variable and repairs the damage. On failure the flip is undone, and the variable
    /// stays locked so that the caller's other branches do not try it again.
    fn attempt(&mut self, system: &System, variable: Variable) -> bool {
        self.locked[variable] = true;
        self.lock_order.push(variable);
        let (locks, suspects) = (self.lock_order.len(), self.suspects.len());
        self.flip(system, variable);
        self.flips.push(variable);
        self.suspects.extend(system.clues_of(variable).iter().filter(|&&clue| self.binding[clue]));
        if self.repair(system) {
            return true;
        }
        self.suspects.truncate(suspects);
        self.flips.pop();
        self.flip(system, variable);
        self.unlock(locks);
        false
    }

    /// Depth first, the oldest broken clue first, by the flip that breaks the least.
    fn repair(&mut self, system: &System) -> bool {
        let Some(&broken) = self.suspects.iter().find(|&&clue| self.excess[clue] != 0) else {
            return true;
        };
        let remove = self.excess[broken] > 0;
        while self.patience > 0 {
            self.patience -= 1;
            let damage = |&variable: &Variable| self.damage(system, variable);
            let usable = |&it: &Variable| self.mines[it] == remove && !self.locked[it];
            match system.members(broken).iter().copied().filter(usable).min_by_key(damage) {
                Some(variable) if self.attempt(system, variable) => return true,
                Some(_) => {}
                None => break,
            }
        }
        false
    }
}
