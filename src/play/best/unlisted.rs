//! Exact best play where the layouts are too many to list. The counter gives each outcome's share, independent
//! regions are searched apart, and a position goes to the endgame search once its layouts are few.

use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};
use rustc_hash::FxHashMap;

use super::counted::CountedPosition;
use super::endgame::Endgame;
use super::known::{Bounds, Known};
use super::regions::{regions, rest_of};
use super::table::NumberTable;
use crate::analysis::{Analysis, Options, Status, analyze};
use crate::board::{Position, Tile};
use crate::budget::{Budget, Limit};
use crate::error::Result;
use crate::play::FirstClick;

/// A position with no more layouts than this is listed, if it fits.
pub(super) const FEW: usize = 1 << 16;
/// In the endgame search's units of work: a count, and roughly a whole search for each of its layouts.
const COUNT_WORK: u64 = 4000;
const LAYOUT_WORK: u64 = 1000;
/// Each click at least halves the reach, so the recursion is at most 100 clicks deep.
const MOST_REACH: f64 = 1e30;
/// What so deep a recursion holds, for each cell of the board.
const STACK_BYTES: usize = 4096;
/// On a larger board, one sum of fractions could overrun the time limit.
const MOST_AREA: usize = 1 << 16;

pub(super) type Chance = Bounds<BigRational>;

/// Greedy play, which raises the lower bound, takes turns with a search of every move, which lowers the upper one.
/// That has a *reach*, which a click shares among its outcomes by their chances, and ends where less than 1 is left.
pub(super) struct Unlisted {
    pub limit: Option<Limit>,
    options: Options,
    /// A quarter of the memory, which a count, a list and `known` may each take.
    budget: Budget,
    counted: CountedPosition,
    /// With the reach that has been searched: by every move, and greedily.
    known: FxHashMap<Position, (Chance, [f64; 2])>,
    is_greedy: bool,
    work: u64,
    end_of_turn: u64,
}

impl Unlisted {
    pub fn new(counted: &CountedPosition, options: &Options, budget: &Budget) -> Self {
        let (mut options, mut budget) = (options.start(), budget.clone());
        let area = counted.grid.area();
        let limit =
            if area > MOST_AREA { Some(Limit::Method) } else { budget.require(STACK_BYTES * area).err() };
        budget.memory /= 4;
        (options.arithmetic, options.memory_limit) = (crate::Arithmetic::Exact, budget.memory);
        let (counted, known) = (CountedPosition::new(counted.grid), FxHashMap::default());
        Self { limit, options, budget, counted, known, is_greedy: false, work: 0, end_of_turn: 0 }
    }

    /// Repeats a search with ever more reach, until it is exact or a limit stops it.
    pub fn solve(&mut self, mut search: impl FnMut(&mut Self, f64) -> Result<Chance>) -> Result<Chance> {
        let (mut wins, mut reach) = (up_to(BigRational::one()), 1.0);
        while wins.exact().is_none() && self.limit.is_none() {
            if self.is_greedy || self.is_stopped() {
                (self.is_greedy, self.end_of_turn) = (!self.is_greedy, self.work + self.work / 4 + (1 << 20));
            }
            wins = wins.and(search(self, if self.is_greedy { MOST_REACH } else { reach })?);
            reach *= if self.is_greedy || self.is_stopped() { 1.0 } else { 2.0 };
            self.limit = self.limit.or((reach > MOST_REACH).then_some(Limit::Method));
        }
        Ok(wins)
    }

    fn is_stopped(&mut self) -> bool {
        self.limit = self.limit.or(self.budget.check().err());
        self.limit.is_some() || self.work > self.end_of_turn
    }

    /// Of a position that some layout fits. A cell whose tile is `Safe` may still be opened.
    pub fn wins(&mut self, position: &Position, reach: f64) -> Result<Chance> {
        self.work += COUNT_WORK;
        let analysis = analyze(position, &self.options)?;
        let (Status::Ok, Some(risks)) = (analysis.status(), analysis.probabilities()) else {
            self.limit = Some(self.budget.check().err().unwrap_or(Limit::Memory));
            return Ok(up_to(BigRational::one()));
        };
        let risk = |(&tile, &risk)| if tile == Tile::Safe { 0.0 } else { risk };
        let risks = Vec::from_iter(position.tiles().iter().zip(risks).map(risk));
        let (key, mode) = (rest_of(position, &risks, None), usize::from(self.is_greedy));
        let unsearched = || (at_a_glance(&analysis, key.tiles().contains(&Tile::Safe)), [0.0; 2]);
        let (mut wins, mut reached) = self.known.get(&key).cloned().unwrap_or_else(unsearched);
        if wins.exact().is_none() && reach >= 1.0 && reach > reached[mode] && !self.is_stopped() {
            let risk = |(&tile, risk)| if tile == Tile::Mine { 1.0 } else { risk };
            let risks = Vec::from_iter(key.tiles().iter().zip(risks).map(risk));
            wins = wins.and(self.search(&key, &risks, &analysis, reach)?);
            if !self.is_stopped() {
                reached[mode] = if self.is_greedy { MOST_REACH } else { reach };
            }
            if self.known.len() * (3 * risks.len() + 1024) > self.budget.memory {
                self.known.clear();
            }
            self.known.insert(key, (wins.clone(), reached));
        }
        Ok(wins)
    }

    fn search(&mut self, rest: &Position, risks: &[f64], whole: &Analysis, reach: f64) -> Result<Chance> {
        if let regions @ [_, _, ..] = &regions(rest, &self.options)?[..] {
            let mut all = Chance { least: One::one(), most: One::one() };
            for region in regions {
                if self.is_stopped() {
                    return Ok(up_to(all.most));
                }
                let own = self.wins(&rest_of(rest, risks, Some(region)), reach)?;
                all = Chance { least: all.least * own.least, most: all.most * own.most };
            }
            return Ok(all);
        }
        self.counted.load(rest, risks);
        // A longer list is worth making once as much work has been done as its search will take.
        let few = if self.is_greedy { FEW } else { FEW.max((self.work / LAYOUT_WORK) as usize) };
        let few = few.min(NumberTable::most_layouts(&self.counted, 0, &self.budget));
        if whole.layouts().and_then(ToPrimitive::to_usize).is_some_and(|layouts| layouts <= few)
            && let Some(wins) = self.list()
        {
            return Ok(wins);
        }
        let cells = self.counted.safe.first().map_or_else(|| whole.regions().concat(), |&cell| vec![cell]);
        self.best_of(rest, &cells, FirstClick::Unprotected, reach)
    }

    fn list(&mut self) -> Option<Chance> {
        let table = NumberTable::new(&self.counted, None, &self.budget).ok()?;
        let known = Known::new(self.budget.memory / 2);
        let mut endgame = Endgame::new(&table, &known, u64::MAX, &self.budget);
        endgame.breadth = if self.is_greedy { 1 } else { usize::MAX };
        let (wins, all) = (endgame.wins(table.layouts(), 0), table.layouts().end);
        self.work += !endgame.work_left + 64 * u64::from(all);
        self.limit = endgame.limit;
        Some(wins.out_of(all))
    }

    /// The best chance after opening one of these cells under a rule. They must be in order of risk, the least first.
    pub fn best_of(
        &mut self,
        from: &Position,
        cells: &[usize],
        rule: FirstClick,
        reach: f64,
    ) -> Result<Chance> {
        self.work += COUNT_WORK;
        let (before, mut best) = (from.compile(&self.options)?, Chance::default());
        for &cell in cells {
            let risk = before.fraction(cell).filter(|_| rule == FirstClick::Unprotected);
            let safety = BigRational::one() - risk.unwrap_or_default();
            self.limit = self.limit.or(before.is_consistent().err());
            if safety <= best.most || self.is_greedy && !best.most.is_zero() || self.is_stopped() {
                return Ok(best.or(up_to(safety)));
            }
            let mut next = from.clone();
            next.set(cell, if rule == FirstClick::Opening { Tile::Open(0) } else { Tile::Safe });
            let wins = self.reveal(next, cell, &(&best.most / &safety), reach)?;
            best = best.or(Chance { least: wins.least * &safety, most: wins.most * &safety });
        }
        Ok(best)
    }

    /// The chance once a safe cell shows its number. It stops if that is proved to be at most the `bar`.
    fn reveal(&mut self, mut next: Position, cell: usize, bar: &BigRational, reach: f64) -> Result<Chance> {
        self.work += 2 * COUNT_WORK;
        let mut total = up_to(BigRational::one());
        let numbers = next.compile(&self.options)?.mines_in(next.grid().neighbours(cell))?;
        let Ok(numbers) = numbers.inspect_err(|&limit| self.limit = Some(limit)) else { return Ok(total) };
        // An opening that the mines leave no room for has no outcome.
        total.most = numbers.fractions().sum();
        for (&number, share) in numbers.outcomes().iter().zip(numbers.fractions()) {
            if total.most <= *bar || self.is_stopped() {
                break;
            }
            next.set(cell, Tile::Open(number as u8));
            let wins = self.wins(&next, reach * share.to_f64().unwrap_or(0.0) / 2.0)?;
            total.least += wins.least * &share;
            total.most -= (BigRational::one() - wins.most) * share;
        }
        Ok(total)
    }
}

pub(super) fn up_to(most: BigRational) -> Chance {
    Chance { least: BigRational::zero(), most }
}

/// With no search: one layout can be won, and the first click must be survived unless it `is_free`.
pub(super) fn at_a_glance(analysis: &Analysis, is_free: bool) -> Chance {
    let least = analysis.layouts().map(|all| BigRational::new_raw(1.into(), all.clone().into()));
    let undecided = analysis.regions().into_iter().flatten().next().filter(|_| !is_free);
    let risk = undecided.and_then(|cell| analysis.fraction(analysis.grid().cell(cell)));
    Chance { least: least.unwrap_or_default(), most: BigRational::one() - risk.unwrap_or_default() }
}
