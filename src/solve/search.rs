//! Listing layouts where there is no count.
//!
//! Every other layout than one that is known first differs from it at some cell. So each cell in turn gives a smaller
//! problem, with the cells before it held as they are and its own value ruled out. Those problems share out the other
//! layouts, and each is a search for just one.

use super::Counter;
use crate::budget::Limit;
use crate::context::Context;
use crate::deduce::{Facts, Halt};
use crate::problem::{Constraint, Domain, Problem};
use crate::query::List;

/// About what a problem takes for each cell and each clue.
const BYTES_EACH: usize = 48;
/// The memory limit is for tables, so even one that allows none leaves a search this much.
const LEAST_BYTES: usize = 1 << 20;

/// Fills `list`, as the counter would. Only the smaller problems that search cannot decide are counted, and those last.
pub(crate) fn list_by_search(problem: &Problem, list: &mut List, context: Context) -> Result<(), Limit> {
    let mut budget = context.budget.clone();
    budget.memory = budget.memory.max(LEAST_BYTES);
    let context = context.within(&budget);
    let bytes = BYTES_EACH * (problem.cell_count() + problem.clue_count());
    // Each has a layout that is listed already, and the next cell at which another could differ.
    let (mut open, mut undecided, mut next) = (Vec::new(), Vec::new(), Some(problem.clone()));
    while list.layouts.len() <= list.most {
        context.budget.check()?;
        if let Some(mut facts) = next.take().as_ref().map(Facts::of) {
            match facts.find_layout(context.budget) {
                Ok(Some(layout)) => {
                    open.push((facts.problem, list.layouts.len(), 0));
                    list.layouts.push(layout);
                }
                Ok(None) => undecided.push(facts.problem),
                Err(Halt::Limit(limit)) => return Err(limit),
                Err(_) => {}
            }
        }
        let held = (open.len() + undecided.len()) * bytes + 3 * list.layouts.len() * problem.cell_count();
        context.budget.require(held)?;
        let Some((mut rest, listed, from)) = open.pop() else { break };
        if let Some(cell) = (from..rest.cell_count()).find(|&cell| rest.domain(cell).only().is_none()) {
            let (mines, mut other) = (list.layouts[listed][cell], rest.clone());
            let others = Domain(rest.domain(cell).0 & !Domain::of(mines.into()).0);
            let sums = others.values().map(|it| i64::from(it)..=i64::from(it));
            other.add_constraint(Constraint::new([(cell, 1)], sums)).map_err(|_| Limit::Method)?;
            rest.push_clue([cell], mines.into());
            open.push((rest, listed, cell + 1));
            next = Some(other);
        }
    }
    for problem in undecided {
        if list.layouts.len() <= list.most {
            Counter::default().ask(&problem, None, list, context)?;
        }
    }
    Ok(())
}
