//! The order of the joins, and the cut that makes their tables smaller. Only the check's time and memory depend on these.

use std::collections::{BTreeMap, BTreeSet};

use super::statement::{Rule, Statement, reach};
use crate::budget::{Budget, Limit};

/// A sum with more values than this is never cut.
const MOST_SUMS: i64 = 64;

/// Each join, as the two cells that lead its sets; the first then leads both. Whatever `hint` leaves apart is joined rule
/// by rule.
pub fn joins(statement: &Statement, hint: &[[u32; 2]]) -> impl Iterator<Item = [usize; 2]> {
    let by_rule = statement.rules.iter().flat_map(|rule| rule.terms.windows(2).map(|it| [it[0].0, it[1].0]));
    let mut leaders = Vec::from_iter(0..statement.values.len());
    hint.iter().map(|cells| cells.map(|it| it as usize)).chain(by_rule).filter_map(move |cells| {
        let [kept, merged] = cells.map(|mut cell| {
            while leaders[cell] != cell {
                leaders[cell] = leaders[leaders[cell]];
                cell = leaders[cell];
            }
            cell
        });
        leaders[merged] = kept;
        (kept != merged).then_some([kept, merged])
    })
}

/// A hint that closes one rule after another, each time the one whose tables have the fewest rules between them.
pub fn narrowest_first(statement: &Statement, budget: &Budget) -> Result<Vec<[u32; 2]>, Limit> {
    let (mut near, mut hint) = (BTreeMap::<usize, BTreeSet<usize>>::new(), Vec::new());
    for rules in statement.rules_by_cell() {
        rules.iter().for_each(|&rule| near.entry(rule).or_default().extend(&rules));
    }
    while let Some(rule) = near.iter().min_by_key(|it| it.1.len()).map(|it| *it.0) {
        budget.check()?;
        let others = near.remove(&rule).unwrap_or_default();
        for other in &others {
            if let Some(theirs) = near.get_mut(other) {
                theirs.extend(&others);
                theirs.remove(&rule);
            }
        }
        hint.extend(statement.rules[rule].terms.windows(2).map(|it| [it[0].0 as u32, it[1].0 as u32]));
    }
    Ok(hint)
}

/// The terms of a rule that lie in one table. To fix their sum parts the layouts into *slices*, one for each value.
#[derive(Clone, Default)]
pub struct Cut {
    terms: Vec<(usize, i64)>,
    /// The least and the most of the sum that the rule could allow.
    sums: [i64; 2],
    /// The rows that this would spare, in all the tables that hold just these terms of the rule, or just the others.
    spared: u128,
}

impl Cut {
    /// The cut that spares the most rows, if every table were as large as its open rules allow.
    pub fn best(statement: &Statement, hint: &[[u32; 2]], budget: &Budget) -> Result<Option<Self>, Limit> {
        let mut tables = vec![BTreeMap::<usize, Self>::new(); statement.values.len()];
        for (index, rule) in statement.rules.iter().enumerate() {
            rule.terms
                .iter()
                .for_each(|&term| _ = tables[term.0].insert(index, Self::of(vec![term], rule, statement)));
        }
        let mut best = Self::default();
        for [kept, merged] in joins(statement, hint) {
            budget.check()?;
            for (index, mut cut) in std::mem::take(&mut tables[merged]) {
                let rule = &statement.rules[index];
                if let Some(other) = tables[kept].remove(&index) {
                    let mut terms = [&cut.terms[..], &other.terms].concat();
                    terms.sort_unstable();
                    let is_closed = terms.len() == rule.terms.len();
                    cut.spared = cut.spared.saturating_add(if is_closed { other.spared } else { 0 });
                    for it in [cut, other].into_iter().filter(|it| it.slices() <= MOST_SUMS as u128) {
                        best = if it.spared > best.spared { it } else { best };
                    }
                    if is_closed {
                        continue;
                    }
                    cut = Self::of(terms, rule, statement);
                }
                tables[kept].insert(index, cut);
            }
            let rows = tables[kept].values().map(Self::slices).fold(1, u128::saturating_mul);
            tables[kept]
                .values_mut()
                .for_each(|it| it.spared = it.spared.saturating_add(rows - rows / it.slices()));
        }
        Ok(Some(best).filter(|it| it.spared > 0))
    }

    fn of(terms: Vec<(usize, i64)>, rule: &Rule, Statement { values, .. }: &Statement) -> Self {
        let [low, high] =
            [0, 1].map(|end| terms.iter().map(|it| reach(values[it.0], it.1)[end]).sum::<i64>());
        let [least, most] = rule.reach(values);
        let first = rule.sums.first().map_or(low, |it| low.max(it.start() - (most - high)));
        let last = rule.sums.last().map_or(high, |it| high.min(it.end() - (least - low)));
        Self { terms, sums: [first, last.max(first)], spared: 0 }
    }

    pub fn slices(&self) -> u128 {
        (self.sums[1] - self.sums[0] + 1) as u128
    }

    /// For each slice, the rule that sets it apart. Every layout fits just one.
    pub fn rules(&self) -> impl Iterator<Item = Rule> {
        (self.sums[0]..=self.sums[1]).map(|sum| Rule { terms: self.terms.clone(), sums: vec![sum..=sum] })
    }
}
