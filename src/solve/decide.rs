//! Questions that need no number: what is forced, and whether any layout fits. Each goes to the counter if that looks
//! quick, and otherwise to SAT and linear programming first.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{LayoutSampler, Resolution, Solver};
use crate::budget::{Budget, Limit};
use crate::context::{Arithmetic, Context};
use crate::deduce::Halt;
use crate::error::{Error, Result};
use crate::linear;
use crate::options::{Options, Scope};
use crate::problem::{Domains, Problem, Value};
use crate::query::Totals;

/// A count that looks cheaper than this beats the setting up of a SAT solver.
const QUICK_WORK: f64 = 5e5;
/// Long clues that cross, such as the totals of lines, are hard for SAT. A count may then take this long, and a problem
/// of up to so many clues goes to a linear program first.
const WORK_IF_LONG: f64 = 2e7;
const LP_CLUES: usize = 200;

fn has_long_clue(problem: &Problem) -> bool {
    (0..problem.clue_count()).any(|clue| problem.clue(clue).0.len() > 8)
}

/// Cells, each with the mines that it holds.
pub(crate) type Decided = Vec<(usize, u8)>;

impl Solver {
    /// Whether a count looks quick; `None` if the look showed that no layout fits.
    fn is_quick(&mut self, problem: &Problem, budget: &Budget) -> Result<Option<bool>, Limit> {
        let may_fit = self.counter.sketch(problem, &[], None, Context::exact(budget))?;
        let most = if has_long_clue(problem) { WORK_IF_LONG } else { QUICK_WORK };
        Ok(may_fit.then_some(self.counter.plan.cost.work < most))
    }

    /// Forced cells of a problem that some layout fits, beyond those that it states. If there are any, it gives some.
    pub fn forced(&mut self, problem: &Problem, options: &Options) -> Result<Result<Decided, Limit>> {
        let (budget, impossible) =
            (options.budget(), || Error::Internal("a possible puzzle has no layout".into()));
        let news = |values: &[Value], domains: &Domains| -> Decided {
            let unstated = (0..values.len()).filter(|&cell| problem.domain(cell).only().is_none());
            unstated.filter_map(|cell| Some((cell, domains.of(cell, values[cell]).only()? as u8))).collect()
        };
        if self.is_quick(problem, &budget) != Ok(Some(true)) {
            self.facts.reset(problem);
            let ended = self.facts.prove_all(&budget);
            let found = news(&self.facts.problem.values, &self.facts.problem.domains);
            match ended {
                Ok(()) if self.facts.is_complete() || !found.is_empty() => return Ok(Ok(found)),
                Ok(()) | Err(Halt::Limit(Limit::Memory)) => {}
                Err(Halt::Limit(limit)) => return Ok(Err(limit)),
                Err(_) => return Err(impossible()),
            }
        }
        let options =
            Options { scope: Scope::Probabilities, arithmetic: Arithmetic::Float, ..options.clone() };
        let solution = self.solve(problem, None, &options, &budget)?;
        match solution.resolution {
            Resolution::Partial(limit) if !solution.forced_complete => Ok(Err(limit)),
            Resolution::Solved | Resolution::Partial(_) => Ok(Ok(news(&solution.values, &solution.domains))),
            _ => Err(impossible()),
        }
    }

    /// Whether any layout fits.
    pub fn fits(&mut self, problem: &Problem, budget: &Budget) -> Result<bool, Limit> {
        let mut totals = Totals::default();
        match self.is_quick(problem, budget)? {
            Some(true) => self.counter.ask(problem, None, &mut totals, Context::exact(budget))?,
            Some(false) => return Ok(self.layout(problem, budget)?.is_some()),
            None => {}
        }
        Ok(totals.is_possible)
    }

    /// A layout that fits, if any does. It takes a count only if the search neither finds one nor refutes the total.
    pub fn layout(&mut self, problem: &Problem, budget: &Budget) -> Result<Option<Vec<u8>>, Limit> {
        if problem.has_only_clues() && problem.clue_count() <= LP_CLUES && has_long_clue(problem) {
            let (clues, total) = (Vec::from_iter(0..problem.clue_count()), problem.prior.total().is_some());
            if linear::derive(problem, &clues, total, None, budget).is_some() {
                return Ok(None);
            }
        }
        self.facts.reset(problem);
        let searched = if problem.has_only_clues() { Ok(()) } else { self.facts.find_backbone(true, budget) };
        match searched.and_then(|()| self.facts.decide_total(budget)).map(|()| self.facts.layout()) {
            Ok(Some(layout)) => return Ok(Some(layout)),
            Ok(None) | Err(Halt::Limit(Limit::Memory)) => {}
            Err(Halt::Limit(limit)) => return Err(limit),
            Err(_) => return Ok(None),
        }
        let Some(sampler) = LayoutSampler::new(problem, false, budget)? else { return Ok(None) };
        Ok(sampler.draw(vec![&mut ChaCha8Rng::seed_from_u64(0)], Context::exact(budget))?.pop())
    }
}
