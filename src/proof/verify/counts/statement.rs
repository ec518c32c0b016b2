//! The verifier's own statement of what is counted, and the simplifications that leave its layouts as they are.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::board::{Position, Tile};
use crate::budget::{Budget, Limit};
use crate::problem::Problem;
use crate::proof::certificate::Assumptions;
use crate::proof::verify::Check;
use crate::proof::verify::board::{CheckedBoard, Clue};

/// A search for a contradiction gives up at this depth, or after looking at this many cells of rules.
const MOST_DEPTH: usize = 48;
const MOST_EFFORT: usize = 1 << 18;

/// The mines on some cells, each times its weight, add up to one of `sums`. Cells and sums are in increasing order.
#[derive(Clone)]
pub struct Rule {
    pub terms: Vec<(usize, i64)>,
    pub sums: Vec<RangeInclusive<i64>>,
}

#[derive(Clone)]
pub struct Statement {
    /// By cell: bit m is set if it may hold m mines.
    pub values: Vec<u64>,
    pub rules: Vec<Rule>,
    pub total: Option<usize>,
}

/// The numbers of mines that some `values` stand for.
pub fn each(values: u64) -> impl Iterator<Item = u32> {
    (0..64 - values.leading_zeros()).filter(move |mines| values >> mines & 1 == 1)
}

/// The least and the most that a cell can add to a sum.
pub fn reach(values: u64, weight: i64) -> [i64; 2] {
    let [a, b] = [values.trailing_zeros(), values.ilog2()].map(|mines| weight * i64::from(mines));
    [a.min(b), a.max(b)]
}

impl Rule {
    pub fn of_clue(Clue { mut cells, mines }: Clue) -> Self {
        cells.sort_unstable();
        Self { terms: cells.into_iter().map(|cell| (cell, 1)).collect(), sums: vec![mines..=mines] }
    }

    pub fn allows_any(&self, least: i64, most: i64) -> bool {
        self.sums.get(self.sums.partition_point(|it| *it.end() < least)).is_some_and(|it| *it.start() <= most)
    }

    pub fn only_sum(&self) -> Option<i64> {
        let [sums] = &self.sums[..] else { return None };
        (sums.start() == sums.end()).then_some(*sums.start())
    }

    pub fn reach(&self, values: &[u64]) -> [i64; 2] {
        let reaches = self.terms.iter().map(|&(cell, weight)| reach(values[cell], weight));
        reaches.fold([0, 0], |sum, it| [sum[0] + it[0], sum[1] + it[1]])
    }

    /// Takes out some terms, which are known to add up to `sum`.
    fn remove(&mut self, is_known: impl Fn(&(usize, i64)) -> bool, sum: i64) {
        self.terms.retain(|term| !is_known(term));
        self.sums.iter_mut().for_each(|it| *it = it.start() - sum..=it.end() - sum);
    }
}

impl Statement {
    pub(in crate::proof) fn of_position(
        position: &Position,
        assumes: Assumptions,
        budget: &Budget,
    ) -> Check<Self> {
        let (board, mut rules) = (CheckedBoard::new(position, assumes, budget.clone())?, Vec::new());
        for (index, _) in board.tiles.iter().enumerate().filter(|it| matches!(it.1, Tile::Open(_))) {
            rules.push(Rule::of_clue(board.clue((index / board.width, index % board.width))?));
        }
        let values =
            (0..board.tiles.len()).map(|cell| board.value(cell).map_or(0b11, |mine| 1 << u8::from(mine)));
        Ok(Self { values: values.collect(), rules, total: board.total })
    }

    pub fn of_problem(problem: &Problem) -> Self {
        let values = Vec::from_iter((0..problem.cell_count()).map(|cell| problem.domain(cell).0));
        let (mut rules, mut total) = (Vec::new(), problem.prior.total());
        for constraint in (0..problem.clue_count()).map(|index| problem.constraint(index)) {
            let rule = Rule { terms: constraint.terms, sums: constraint.sums };
            let sums_all = rule.terms.len() == values.len() && rule.terms.iter().all(|term| term.1 == 1);
            match rule.only_sum().and_then(|sum| sum.try_into().ok()) {
                Some(sum) if sums_all && total.is_none() => total = Some(sum),
                _ => rules.push(rule),
            }
        }
        Self { values, rules, total }
    }

    /// The statement of some rules, with no total, over just their cells. Those are numbered anew, in their order.
    pub fn of_rules(mut rules: Vec<Rule>, values: impl Fn(usize) -> u64) -> Self {
        let cells =
            Vec::from_iter(BTreeSet::from_iter(rules.iter().flat_map(|it| &it.terms).map(|term| term.0)));
        for term in rules.iter_mut().flat_map(|rule| &mut rule.terms) {
            term.0 = cells.partition_point(|&cell| cell < term.0);
        }
        Self { values: cells.into_iter().map(values).collect(), rules, total: None }
    }

    /// By cell: the rules that have it.
    pub fn rules_by_cell(&self) -> Vec<Vec<usize>> {
        let mut over = vec![Vec::new(); self.values.len()];
        for (index, rule) in self.rules.iter().enumerate() {
            rule.terms.iter().for_each(|&(cell, _)| over[cell].push(index));
        }
        over
    }

    /// Settles what cells it can, takes them out of the rules, and takes each equation out of the rules that contain it.
    /// The claims only say which cells are worth a try. Returns whether any layout may still fit.
    pub fn simplify(&mut self, layouts: &str, claims: &[&str], budget: &Budget) -> Result<bool, Limit> {
        let (over, Self { values, rules, .. }) = (self.rules_by_cell(), self);
        let is_impossible = values.contains(&0);
        let mut search = Search { values, rules, over: &over, trail: Vec::new(), effort: 0, budget };
        if is_impossible
            || !search.propagate((0..rules.len()).collect())?
            || !search.prove_claims(layouts, claims)?
        {
            return Ok(false);
        }
        for rule in rules.iter_mut() {
            let is_known = |term: &(usize, i64)| values[term.0].is_power_of_two();
            let sum =
                rule.terms.iter().filter(|it| is_known(it)).map(|it| reach(values[it.0], it.1)[0]).sum();
            rule.remove(is_known, sum);
        }
        let mut pending = Vec::from_iter(0..rules.len());
        while let Some(inner) = pending.pop() {
            let terms = rules[inner].terms.clone();
            let (Some(sum), Some(&(first, _))) = (rules[inner].only_sum(), terms.first()) else { continue };
            budget.check()?;
            for &outer in over[first].iter().filter(|&&outer| outer != inner) {
                if terms.iter().all(|term| rules[outer].terms.binary_search(term).is_ok()) {
                    rules[outer].remove(|term| terms.binary_search(term).is_ok(), sum);
                    pending.push(outer);
                }
            }
        }
        let holds = rules.iter().all(|rule| !rule.terms.is_empty() || rule.allows_any(0, 0));
        rules.retain(|rule| !rule.terms.is_empty());
        Ok(holds)
    }
}

/// Backtracking, which rules values out.
struct Search<'a> {
    values: &'a mut [u64],
    rules: &'a [Rule],
    over: &'a [Vec<usize>],
    /// Each cell that has been narrowed, with the values that it had.
    trail: Vec<(usize, u64)>,
    effort: usize,
    budget: &'a Budget,
}

impl Search<'_> {
    /// Tries to prove each cell that is claimed to be forced. Returns whether any layout may still fit.
    fn prove_claims(&mut self, layouts: &str, claims: &[&str]) -> Result<bool, Limit> {
        let mut has_progressed = true;
        while std::mem::take(&mut has_progressed) {
            for (cell, &claim) in claims.iter().enumerate() {
                let values = self.values[cell];
                let denied = values & if claim == "0" { !1 } else { u64::from(claim == layouts) };
                self.trail.clear();
                self.effort = 0;
                if denied != 0
                    && denied != values
                    && !self.over[cell].is_empty()
                    && self.refutes(cell, denied, 0)?
                {
                    has_progressed = true;
                    if !self.narrow(cell, values & !denied)? {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }

    /// Whether it is shown that no layout gives the cell any of these values. The search spreads from where it began.
    fn refutes(&mut self, cell: usize, values: u64, depth: usize) -> Result<bool, Limit> {
        self.budget.check()?;
        let mark = self.trail.len();
        let mut is_refuted = !self.narrow(cell, values)?;
        if !is_refuted && depth < MOST_DEPTH && self.effort < MOST_EFFORT {
            let rules = self.trail.iter().flat_map(|&(cell, _)| &self.over[cell]);
            let mut cells = rules.flat_map(|&rule| &self.rules[rule].terms).map(|term| term.0);
            if let Some(next) = cells.find(|&cell| !self.values[cell].is_power_of_two()) {
                let (all, least) = (self.values[next], 1 << self.values[next].trailing_zeros());
                is_refuted =
                    self.refutes(next, least, depth + 1)? && self.refutes(next, all ^ least, depth + 1)?;
            }
        }
        self.trail.drain(mark..).rev().for_each(|(cell, values)| self.values[cell] = values);
        Ok(is_refuted)
    }

    fn narrow(&mut self, cell: usize, values: u64) -> Result<bool, Limit> {
        self.trail.push((cell, std::mem::replace(&mut self.values[cell], values)));
        self.propagate(self.over[cell].clone())
    }

    /// Drops each value with which some rule cannot reach an allowed sum. Returns whether all rules still can.
    fn propagate(&mut self, mut pending: Vec<usize>) -> Result<bool, Limit> {
        while let Some(rule) = pending.pop().map(|index| &self.rules[index]) {
            let ([least, most], before) = (rule.reach(self.values), self.effort);
            self.effort += rule.terms.len();
            if before >> 12 != self.effort >> 12 {
                self.budget.check()?;
            }
            if !rule.allows_any(least, most) {
                return Ok(false);
            }
            for &(cell, weight) in &rule.terms {
                let (values, [low, high]) = (self.values[cell], reach(self.values[cell], weight));
                let fits = |amount: i64| rule.allows_any(least - low + amount, most - high + amount);
                let kept: u64 =
                    each(values).filter(|&it| fits(weight * i64::from(it))).map(|it| 1 << it).sum();
                if kept == 0 {
                    return Ok(false);
                } else if kept != values {
                    self.trail.push((cell, std::mem::replace(&mut self.values[cell], kept)));
                    pending.extend(&self.over[cell]);
                }
            }
        }
        Ok(true)
    }
}
