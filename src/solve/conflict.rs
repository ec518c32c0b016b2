//! Why no layout fits: a set of clues that cannot all hold, and from which none can be spared.

use std::ops::RangeInclusive;

use super::{Counter, Resolution};
use crate::budget::{Budget, Limit};
use crate::context::Context;
use crate::deduce::{Facts, Halt};
use crate::error::{Error, Result};
use crate::linear::{self, End, Equations, Reach, Relaxation};
use crate::problem::{Prior, Problem, minimise};
use crate::query::Totals;
use crate::sat;

/// A total that takes part in a conflict.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct BlamedTotal {
    pub mines: usize,
    /// Every layout that fits all the clues has a total in this range.
    pub bounds: RangeInclusive<usize>,
    /// Whether layouts are known to attain both ends.
    pub is_tight: bool,
}

pub(crate) struct Core {
    /// In order.
    pub clues: Vec<usize>,
    /// It is blamed only if the clues alone can hold.
    pub total: Option<BlamedTotal>,
    /// The limit that kept the core from being made minimal, if one did.
    pub unfinished: Option<Limit>,
}

impl Core {
    /// For a problem that has this resolution. `None` if that is not an impossible one.
    pub fn of(problem: &Problem, resolution: &Resolution, budget: &Budget) -> Result<Option<Self>> {
        let (mut clues, mines) =
            (Vec::from_iter(0..problem.clue_count()), problem.prior.total().unwrap_or(0));
        let (total, unfinished) = match resolution {
            Resolution::ImpossibleClues if problem.has_only_clues() => {
                match sat::shrink_core(problem, &mut clues, budget) {
                    Ok(false) => {
                        return Err(Error::Internal("SAT found a layout for an impossible problem".into()));
                    }
                    ended => (None, ended.err()),
                }
            }
            Resolution::ImpossibleClues => {
                (None, shrink(problem, &mut clues, budget, |part| fits_clues(part, budget)))
            }
            Resolution::ImpossibleTotal(bounds) => {
                clues.reverse();
                let unfinished = shrink(problem, &mut clues, budget, |part| is_possible(&part, budget));
                (Some(BlamedTotal { mines, bounds: bounds.clone(), is_tight: true }), unfinished)
            }
            Resolution::RefutedTotal(limit) if problem.has_only_clues() => {
                let packed = linear::packing(problem, &clues).map(|sum| sum.clues);
                let (total, unfinished) =
                    (bound_total(problem, mines, &mut clues, budget), packed.is_none().then_some(*limit));
                clues = packed.unwrap_or(clues);
                (Some(total), unfinished)
            }
            Resolution::RefutedTotal(limit) => {
                shrink(problem, &mut clues, budget, |part| {
                    Ok(Facts::of(&part).decide_total(budget) != Err(Halt::RefutedTotal))
                });
                (Some(BlamedTotal { mines, bounds: 0..=usize::MAX, is_tight: false }), Some(*limit))
            }
            _ => return Ok(None),
        };
        clues.sort_unstable();
        Ok(Some(Self { clues, total, unfinished }))
    }
}

/// Drops clues for as long as the rest do not `hold`: long runs first, which makes the tests cheap. Returns the limit that
/// left a clue untested.
fn shrink(
    problem: &Problem,
    clues: &mut Vec<usize>,
    budget: &Budget,
    hold: impl Fn(Problem) -> Result<bool, Limit>,
) -> Option<Limit> {
    let mut unfinished = None;
    let stopped = minimise(clues, usize::MAX, |kept| {
        match budget.check().and_then(|()| hold(problem.with_clues(kept.iter().copied()))) {
            // A clue stays if the count without it does not fit, and the search goes on.
            Err(Limit::Memory) => {
                unfinished = Some(Limit::Memory);
                Ok(false)
            }
            holds => holds.map(|holds| !holds),
        }
    });
    stopped.err().or(unfinished)
}

/// By SAT or, where that is hard, by a count.
fn fits_clues(mut problem: Problem, budget: &Budget) -> Result<bool, Limit> {
    problem.prior = Prior::Uniform;
    let mut facts = Facts::of(&problem);
    match facts.find_backbone(false, budget) {
        Ok(()) => Ok(facts.has_backbone() || is_possible(&facts.problem, budget)?),
        Err(Halt::Limit(limit)) => Err(limit),
        Err(_) => Ok(false),
    }
}

fn is_possible(problem: &Problem, budget: &Budget) -> Result<bool, Limit> {
    let mut totals = Totals::default();
    Counter::default().ask(problem, None, &mut totals, Context::exact(budget)).map(|()| totals.is_possible)
}

/// Finds both ends of the range of totals with no count, as far as the budget lasts. `core`, which is all the clues,
/// shrinks to those that a refutation of the total rests on.
fn bound_total(problem: &Problem, mines: usize, core: &mut Vec<usize>, budget: &Budget) -> BlamedTotal {
    let clues = core.clone();
    let [(fewest, has_fewest), (most, has_most)] = End::BOTH.map(|end| {
        let mut extreme = || {
            let mut relaxation = Relaxation::new(problem, &clues, end, budget)?;
            if let Reach::Refuted(refutation) = relaxation.reach(None, budget)? {
                *core = refutation.clues();
            }
            relaxation.extreme(budget)
        };
        let loosest = if end == End::Fewest { 0 } else { problem.undecided_count() };
        extreme().map_or((loosest, false), |(bound, is_attained)| (bound as usize, is_attained))
    });
    BlamedTotal { mines, bounds: fewest..=most, is_tight: has_fewest && has_most }
}
