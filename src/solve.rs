//! The one driver. Every input becomes a [`Problem`], and every problem goes forward through the same stages:
//!
//! ```text
//! Problem -> deduce -> Facts + Network -> plan -> Plan -> build -> Circuit -> evaluate -> Tally -> Solution
//! ```
//!
//! [`Solver::solve`] is the whole strategy. [`Counter`] is the part of it from the network on, which any other question
//! takes too.

mod components;
mod conflict;
mod counter;
mod decide;
mod dry_run;
mod estimate;
mod guard;
mod questions;
mod sampler;
mod search;
mod solution;
#[cfg(any(feature = "lab", test))]
mod split;
mod stats;
#[cfg(test)]
pub(crate) mod tests;
#[cfg(feature = "lab")]
mod weighted;

use std::time::Duration;

pub(crate) use conflict::{BlamedTotal, Core};
pub(crate) use counter::Counter;
pub(crate) use decide::Decided;
pub use dry_run::Expected;
pub(crate) use questions::{Shape, given_mine, joins, layouts_by_total, polynomial, shape, table};
pub(crate) use sampler::LayoutSampler;
pub(crate) use search::list_by_search;
pub(crate) use solution::{Estimated, Resolution, Solution};
#[cfg(any(feature = "lab", test))]
pub(crate) use split::{Parts, Splittable};
use stats::Recorder;
pub use stats::Stats;
#[cfg(feature = "lab")]
pub(crate) use weighted::WeightedSampler;

use crate::board::Grid;
use crate::budget::{Budget, Limit};
use crate::context::Context;
use crate::deduce::{self, Facts, Halt};
use crate::error::{Error, Result};
use crate::options::{Estimation, Options, Scope};
use crate::plan::{CellTree, Cost, MOST_MOVES};
use crate::problem::Problem;
use crate::query::{Marginals, Totals};

/// A count stops this early, so that what can be proved without it can still be sought: a share of the time that
/// is left, and at most so long.
const SHARE_KEPT_BACK: f64 = 0.1;
const MOST_KEPT_BACK: Duration = Duration::from_secs(5);
/// A count that looks cheaper than this, with so much more for each group, makes no use of SAT's cells. It is then an
/// independent check on them.
const CHEAP_WORK: [f64; 2] = [5e7, 2e4];
/// Before one that looks more expensive than this, with so much more for each clue, all is proved that can be.
const EXPENSIVE_WORK: [f64; 2] = [3e10, 5e5];
/// A quick plan can cost this many times what a refined one does.
const REFINEMENT: f64 = 24.0;

/// The two halves of the engine, with their buffers.
#[derive(Debug, Default)]
pub(crate) struct Solver {
    facts: Facts,
    pub counter: Counter,
    /// Whether the search for the counter's plan has run its course. Until then, a forecast could be wildly high.
    is_planned: bool,
}

impl Solver {
    /// Finds a problem's forced cells and probabilities, or all that the limits allow. If it states a position on a
    /// `grid`, what is not counted can be estimated.
    pub fn solve(
        &mut self,
        problem: &Problem,
        grid: Option<Grid>,
        options: &Options,
        budget: &Budget,
    ) -> Result<Solution> {
        if grid.is_some()
            && options.estimate != Estimation::Never
            && !(options.estimate_error > 0.0 && options.estimate_error < 1.0)
        {
            return Err(Error::Invalid(format!(
                "an estimate's error must be above 0 and below 1, and {} is not",
                options.estimate_error
            )));
        }
        self.facts.reset(problem);
        (self.counter.recorder, self.is_planned) = (Recorder::start(options.stats), false);
        let grid = grid.filter(|_| options.estimate != Estimation::Never && options.scope != Scope::Forced);
        let exact_part = &budget.keeping_back(|left| if grid.is_some() { left / 3 } else { Duration::ZERO });
        let context = options.context(problem, exact_part);

        let mut solution = if options.scope == Scope::Forced {
            self.only_deduce(problem, options, context)?
        } else {
            let early = &exact_part.keeping_back(|left| left.mul_f64(SHARE_KEPT_BACK).min(MOST_KEPT_BACK));
            match self.count(problem, options, grid.is_some(), context.within(early)) {
                Ok(Some(marginals)) => guard::solution(marginals, &self.facts)?,
                Ok(None) => Solution::of_facts(Resolution::Solved, &self.facts),
                Err(Halt::Limit(limit)) => self.without_count(limit, options, context),
                Err(Halt::RefutedTotal) => Solution::impossible(Resolution::RefutedTotal(
                    self.limit_on_conflict(problem, options).unwrap_or(Limit::Time),
                )),
                Err(Halt::Contradiction) => self.contradicted(problem, context)?,
            }
        };
        if let (Some(grid), Resolution::Partial(_)) = (grid, &solution.resolution) {
            estimate::complete(&mut solution, (problem, grid), options, budget);
            self.counter.recorder.end("estimate", |_| ());
        }
        solution.stats = std::mem::take(&mut self.counter.recorder).finish(budget.peak_memory());
        Ok(solution)
    }

    /// The plan of the last count, if it took a search that a later question should not have to make again.
    pub fn tree(&self) -> Option<CellTree> {
        let Counter { network, plan, .. } = &self.counter;
        (self.is_planned && plan.cost.work > CHEAP_WORK[1] * network.groups.len() as f64)
            .then(|| CellTree::of(network, plan))
    }

    /// The usual way through: SAT, a plan, and the count. `None` if the plan is all that is needed, and a layout is known.
    fn count(
        &mut self,
        problem: &Problem,
        options: &Options,
        can_estimate: bool,
        context: Context,
    ) -> Result<Option<Marginals>, Halt> {
        if can_estimate && options.estimate == Estimation::Always {
            return Err(Limit::Method.into());
        }
        self.sketch(problem, options, context)?;
        // Where an estimate or a search can use the time, none goes into refining a plan that is sure to fail.
        limit_on(self.counter.plan.cost, options)
            .filter(|_| can_estimate || options.has_fallback)
            .map_or(Ok(()), Err)?;
        self.counter.refine(MOST_MOVES, context)?;
        self.is_planned = true;
        let Counter { network, plan, recorder, .. } = &mut self.counter;
        recorder.end("plan", |stats| {
            (stats.components, stats.width) = (network.components.len(), plan.full_cost(network).width)
        });
        if options.needs_only_plan && self.tree().is_some() {
            let _ = self.facts.decide_total(&context.budget.keeping_back(|left| left / 2));
            if self.facts.is_consistent() {
                return Ok(None);
            }
        }
        let mut marginals = Marginals::default();
        self.counter.count(problem, &mut marginals, context)?;
        Ok(Some(marginals))
    }

    /// Leaves the counter with a quick plan. The more that looks to cost, the more is proved first.
    fn sketch(&mut self, problem: &Problem, options: &Options, context: Context) -> Result<(), Halt> {
        if options.scope == Scope::All {
            let deduced = self.facts.find_backbone(false, context.budget);
            self.counter.recorder.end("deduce", |_| ());
            deduced?;
        }
        let mut may_fit = self.counter.sketch(problem, &[], None, context)?;
        let cheap = CHEAP_WORK[0] + CHEAP_WORK[1] * self.counter.network.groups.len() as f64;
        if may_fit && self.counter.plan.cost.work > cheap {
            may_fit = self.sketch_with_facts(context)?;
        }
        if may_fit && self.is_expensive(problem, context.budget) {
            let proved = self.facts.prove_all(&context.budget.keeping_back(|left| left / 2));
            self.counter.recorder.end("total", |_| ());
            // Where it is within reach, a count gives a refuted total its exact range and a minimal conflict.
            if proved == Err(Halt::Contradiction)
                || self.facts.is_refuted() && self.limit_on_conflict(problem, options).is_some()
            {
                return proved;
            }
            may_fit = self.sketch_with_facts(context)?;
        }
        if may_fit { Ok(()) } else { Err(Halt::Contradiction) }
    }

    fn sketch_with_facts(&mut self, context: Context) -> Result<bool, Limit> {
        let mut cells = self.facts.problem.values.iter().zip(&self.counter.network.values);
        let has_news = cells.any(|(proved, known)| proved.known().is_some() && known.known().is_none());
        if has_news { self.counter.sketch(&self.facts.problem, &[], None, context) } else { Ok(true) }
    }

    /// After one half of the engine has found that no layout fits the clues. The other's opinion is worth having only
    /// while it is cheap.
    fn contradicted(&mut self, problem: &Problem, context: Context) -> Result<Solution> {
        let is_cheap = self.counter.sketch(problem, &[], None, context) == Ok(true)
            && !self.is_expensive(problem, context.budget);
        let counted = is_cheap
            && self
                .counter
                .refine(MOST_MOVES, context)
                .and_then(|()| self.counter.build(usize::MAX, context))
                == Ok(true);
        guard::require(!counted && !self.facts.has_backbone(), "whether a layout fits")?;
        Ok(Solution::impossible(Resolution::ImpossibleClues))
    }

    /// After `limit` has kept the whole from being counted: all that can be proved, and with no total the components that
    /// are within reach.
    fn without_count(&mut self, limit: Limit, options: &Options, context: Context) -> Solution {
        let expected = self.is_planned.then(|| Expected::of(&self.counter, self.counter.forecast(context)));
        // The tables are of no more use, and the memory limit covers what comes next too.
        self.counter.release();
        let has_total = self.facts.problem.prior.total().is_some();
        // A component that is too hard even for SAT must leave the others some time.
        let mut ended = self.facts.prove_all(
            &context.budget.keeping_back(|left| if has_total { Duration::ZERO } else { left / 2 }),
        );
        let mut solution = Solution::of_facts(Resolution::Partial(limit), &self.facts);
        if !has_total && ended != Err(Halt::Contradiction) {
            ended = components::count(
                &self.facts.problem,
                options.estimate != Estimation::Always,
                &mut solution,
                context,
            );
        }
        self.counter.recorder.end("total", |_| ());
        match ended {
            Err(Halt::Contradiction) => Solution::impossible(Resolution::ImpossibleClues),
            _ if self.facts.is_refuted() => Solution::impossible(Resolution::RefutedTotal(limit)),
            Err(Halt::Limit(last)) if last == Limit::Cancelled || limit == Limit::Method => {
                Solution { resolution: Resolution::Partial(last), ..solution }
            }
            _ => Solution { expected, ..solution },
        }
    }

    /// The cells that the clues force. They mean nothing if no layout has the total, so that is settled first: by
    /// search or, if that cannot tell or an exact range is within reach, by the counter.
    fn only_deduce(&mut self, problem: &Problem, options: &Options, context: Context) -> Result<Solution> {
        let mut ended = self.facts.find_witness(context.budget);
        self.counter.recorder.end("layout", |_| ());
        let (early, mut totals) = (&context.budget.keeping_back(|left| left / 4), Totals::default());
        if ended.is_ok() && problem.prior.total().is_some() {
            ended = self.facts.decide_total(&early.keeping_back(|left| left / 2));
            if !self.facts.is_consistent() && ended != Err(Halt::Contradiction) {
                ended = self.count_totals(problem, options, &mut totals, context.within(early));
            }
        }
        self.counter.recorder.end("total", |_| ());
        guard::require(!totals.is_possible || !self.facts.is_refuted(), "the total")?;
        match (ended, totals.range) {
            (Ok(()), Some(range)) if !totals.is_possible => {
                return Ok(Solution::impossible(Resolution::ImpossibleTotal(range)));
            }
            (Err(Halt::Limit(limit)), _) if self.facts.is_refuted() => {
                return Ok(Solution::impossible(Resolution::RefutedTotal(limit)));
            }
            (Err(Halt::Contradiction), _) => {}
            _ => ended = self.facts.find_backbone(true, context.budget).and(ended),
        }
        self.counter.recorder.end("deduce", |_| ());
        let resolution = match ended {
            Ok(()) => Resolution::Solved,
            Err(Halt::Limit(limit)) => Resolution::Partial(limit),
            Err(_) => return Ok(Solution::impossible(Resolution::ImpossibleClues)),
        };
        let solution = Solution::of_facts(resolution, &self.facts);
        Ok(Solution { consistent: solution.consistent || totals.is_possible, ..solution })
    }

    fn count_totals(
        &mut self,
        problem: &Problem,
        options: &Options,
        totals: &mut Totals,
        context: Context,
    ) -> Result<(), Halt> {
        if self.counter.sketch(&self.facts.problem, &[], None, context)? {
            let is_settled = self.facts.is_refuted() && self.is_expensive(problem, context.budget);
            is_settled.then(|| self.limit_on_conflict(problem, options)).flatten().map_or(Ok(()), Err)?;
            self.counter.refine(MOST_MOVES, context)?;
            self.counter.count(problem, totals, context)?;
        }
        totals.range.as_ref().map(drop).ok_or(Halt::Contradiction)
    }

    fn is_expensive(&self, problem: &Problem, budget: &Budget) -> bool {
        let cost = self.counter.plan.cost;
        cost.work > EXPENSIVE_WORK[0] + EXPENSIVE_WORK[1] * problem.clue_count() as f64
            || cost.bytes > REFINEMENT * budget.memory as f64
    }

    /// To a refuted total, counting could only add a minimal conflict, which takes a count for each clue. This is the
    /// limit that rules those out. A total that is far out has such a conflict without them.
    fn limit_on_conflict(&self, problem: &Problem, options: &Options) -> Option<Limit> {
        let cost = self.counter.plan.cost;
        let is_slow = options.time_limit.is_some_and(|limit| cost.work > limit.as_nanos() as f64);
        let is_far_out = || problem.has_only_clues() && deduce::is_far_out(problem);
        limit_on(cost, options).or_else(|| (is_slow || is_far_out()).then_some(Limit::Time))
    }
}

/// The limit that a count is sure to run into, going by its quick plan.
fn limit_on(cost: Cost, options: &Options) -> Option<Limit> {
    let is_slow = |limit: Duration| cost.work > REFINEMENT * limit.as_nanos() as f64;
    let is_large = cost.bytes > REFINEMENT * options.memory_limit as f64;
    is_large.then_some(Limit::Memory).or(options.time_limit.is_some_and(is_slow).then_some(Limit::Time))
}
