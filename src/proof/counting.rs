//! How many mines some clues allow, which says whether they and the total force a cell.

use num_bigint::BigUint;
use num_traits::Zero;
use rustc_hash::FxHashMap;

use super::knowledge::Knowledge;
use crate::budget::{Budget, Limit};
use crate::linear::{Equation, Equations};
use crate::problem::Fact;
use crate::problem::{Prior, Problem, minimise};
use crate::solve;

/// The work that one derivation may spend on showing that steps with the total are minimal, in
/// clues visited. It is a count and not a time, so that the same input gives the same steps.
const ALLOWANCE: u64 = 3_000_000;
/// What the engine's count of one clue costs in those units, and how much of its plan's cost makes one.
const COUNT_PER_CLUE: u64 = 20;
const PLAN_PER_UNIT: u64 = 200;

/// The numbers of mines that some clues allow on the cells that they count.
#[derive(Clone)]
pub(super) struct Spread {
    /// Bit `k` is set if they allow `k` mines.
    possible: BigUint,
    /// How many cells those are, and whether the cell of a supposition is one of them.
    covered: usize,
    has_supposed: bool,
}

impl Spread {
    fn of_no_clues() -> Self {
        Self { possible: BigUint::from(1u8), covered: 0, has_supposed: false }
    }

    pub fn totals(&self) -> impl Iterator<Item = usize> {
        (0..self.possible.bits()).filter(|&k| self.possible.bit(k)).map(|k| k as usize)
    }

    /// The spread of both sets of clues, which share no cell.
    fn and(&self, other: &Self) -> Self {
        Self {
            possible: other.totals().fold(BigUint::ZERO, |sums, total| sums | (&self.possible << total)),
            covered: self.covered + other.covered,
            has_supposed: self.has_supposed || other.has_supposed,
        }
    }

    /// Whether the other undecided cells can make up the total.
    pub fn fits(&self, knowledge: &Knowledge, supposed: Option<Fact>) -> bool {
        let outside = supposed.filter(|_| !self.has_supposed);
        let left = knowledge.mines_left().unwrap_or(0) - outside.map_or(0, |(_, mine)| i64::from(mine));
        let others = (knowledge.undecided_count() - self.covered - usize::from(outside.is_some())) as i64;
        ((left - others).max(0)..=left.min(self.possible.bits() as i64))
            .rev()
            .any(|k| self.possible.bit(k as u64))
    }
}

/// Counts components with the engine, and remembers them.
#[derive(Default)]
pub(super) struct SpreadCounter {
    memory: FxHashMap<(Vec<Equation>, Option<Fact>), BigUint>,
    spent: u64,
}

impl SpreadCounter {
    /// Offers `can_spare` the spread without each of `clues` in turn, and drops the clue if it agrees; after
    /// a drop, it offers runs of them. Returns whether the allowance lasted.
    pub fn thin(
        &mut self,
        knowledge: &Knowledge,
        clues: &mut Vec<usize>,
        supposed: Option<Fact>,
        budget: &Budget,
        mut can_spare: impl FnMut(Spread) -> bool,
    ) -> Result<bool, Limit> {
        // Only one component changes at a time, so the others are added up once.
        let components = knowledge.components(clues);
        let mut later = vec![Spread::of_no_clues()];
        for component in components.iter().skip(1).rev() {
            let Some(spread) = self.spread(knowledge, component, supposed, budget)? else { return Ok(false) };
            later.push(later[later.len() - 1].and(&spread));
        }
        let mut earlier = Spread::of_no_clues();
        for (mut component, later) in components.into_iter().zip(later.into_iter().rev()) {
            let others = earlier.and(&later);
            // The error is a limit, or `None` once the allowance is spent.
            let mut dropped = component.clone();
            let finished: Result<(), Option<Limit>> = minimise(&mut component, 1, |kept| {
                let spread = self.spread(knowledge, kept, supposed, budget).map_err(Some)?;
                Ok(can_spare(others.and(&spread.ok_or(None)?)))
            });
            dropped.retain(|clue| component.binary_search(clue).is_err());
            clues.retain(|clue| dropped.binary_search(clue).is_err());
            if let Err(limit) = finished {
                return limit.map_or(Ok(false), Err);
            }
            let Some(kept) = self.spread(knowledge, &component, supposed, budget)? else { return Ok(false) };
            earlier = earlier.and(&kept);
        }
        Ok(true)
    }

    /// What `clues` allow; `None` once the allowance is spent.
    pub fn spread(
        &mut self,
        knowledge: &Knowledge,
        clues: &[usize],
        supposed: Option<Fact>,
        budget: &Budget,
    ) -> Result<Option<Spread>, Limit> {
        budget.check()?;
        if !self.afford(clues.len() as u64) {
            return Ok(None);
        }
        let mut spread = Spread::of_no_clues();
        for component in knowledge.components(clues) {
            let cells = knowledge.covered(&component);
            let supposed = supposed.filter(|(cell, _)| cells.binary_search(cell).is_ok());
            let Some(possible) = self.component(knowledge, &component, &cells, supposed, budget)? else {
                return Ok(None);
            };
            spread = spread.and(&Spread { possible, covered: cells.len(), has_supposed: supposed.is_some() });
        }
        Ok(Some(spread))
    }

    fn component(
        &mut self,
        knowledge: &Knowledge,
        clues: &[usize],
        cells: &[usize],
        supposed: Option<Fact>,
        budget: &Budget,
    ) -> Result<Option<BigUint>, Limit> {
        let key = (clues.iter().map(|&clue| knowledge.equation(clue)).collect(), supposed);
        if !self.memory.contains_key(&key) {
            let problem = knowledge.problem(clues, cells, Prior::Uniform, supposed);
            let counted = solve::shape(&problem, budget).and_then(|shape| {
                let cost = (shape.cost / PLAN_PER_UNIT).saturating_add(COUNT_PER_CLUE * clues.len() as u64);
                self.afford(cost).then(|| ways_by_total(&problem, budget)).transpose()
            });
            let ways = match counted {
                Ok(Some(ways)) => ways,
                Ok(None) | Err(Limit::Memory) => return Ok(None),
                Err(limit) => return Err(limit),
            };
            let possible =
                (0..ways.len()).filter(|&k| !ways[k].is_zero()).map(|k| BigUint::from(1u8) << k).sum();
            self.memory.insert(key.clone(), possible);
        }
        Ok(Some(self.memory[&key].clone()))
    }

    fn afford(&mut self, cost: u64) -> bool {
        self.spent = self.spent.saturating_add(cost);
        self.spent <= ALLOWANCE
    }
}

/// Whether any of `clues`, which are in increasing order, counts `cell`.
pub(super) fn counts(knowledge: &Knowledge, clues: &[usize], cell: usize) -> bool {
    knowledge.clues_of(cell).any(|clue| clues.binary_search(&clue).is_ok())
}

/// At `k`, the number of layouts with `k` mines, for a problem in which a clue counts every cell.
pub(super) fn ways_by_total(problem: &Problem, budget: &Budget) -> Result<Vec<BigUint>, Limit> {
    Ok(solve::polynomial(problem, budget)?.layouts)
}
