//! Questions that need no number: what is forced, and whether any layout fits. SAT and linear programming answer them, and
//! only what those leave open is counted.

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

/// Long clues that cross, such as the totals of lines, are hard for SAT. So a problem with a clue of more cells than this, and
/// with up to so many clues, goes to a linear program first.
const SHORT_CLUE: usize = 8;
const LP_CLUES: usize = 200;

/// Cells, each with the mines that it holds.
pub(crate) type Decided = Vec<(usize, u8)>;

impl Solver {
    /// Forced cells of a problem that some layout fits, beyond those that it states. If there are any, it gives some.
    pub fn forced(&mut self, problem: &Problem, options: &Options) -> Result<Result<Decided, Limit>> {
        let (budget, impossible) =
            (options.budget(), || Error::Internal("a possible puzzle has no layout".into()));
        let news = |values: &[Value], domains: &Domains| -> Decided {
            let unstated = (0..values.len()).filter(|&cell| problem.domain(cell).only().is_none());
            unstated.filter_map(|cell| Some((cell, domains.of(cell, values[cell]).only()? as u8))).collect()
        };
        self.facts.reset(problem);
        let ended = self.facts.prove_all(&budget);
        let found = news(&self.facts.problem.values, &self.facts.problem.domains);
        match ended {
            Ok(()) if self.facts.is_complete() || !found.is_empty() => return Ok(Ok(found)),
            Ok(()) | Err(Halt::Limit(Limit::Memory)) => {}
            Err(Halt::Limit(limit)) => return Ok(Err(limit)),
            Err(_) => return Err(impossible()),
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

    /// A layout that fits, if any does. It takes a count only if the search neither finds one nor refutes the total.
    pub fn layout(&mut self, problem: &Problem, budget: &Budget) -> Result<Option<Vec<u8>>, Limit> {
        let has_long_clue = || (0..problem.clue_count()).any(|clue| problem.clue(clue).0.len() > SHORT_CLUE);
        if problem.has_only_clues() && problem.clue_count() <= LP_CLUES && has_long_clue() {
            let (clues, total) = (Vec::from_iter(0..problem.clue_count()), problem.prior.total().is_some());
            if linear::derive(problem, &clues, total, None, budget).is_some() {
                return Ok(None);
            }
        }
        self.facts.reset(problem);
        match self.facts.find_layout(budget) {
            Ok(Some(layout)) => return Ok(Some(layout)),
            Ok(None) | Err(Halt::Limit(Limit::Memory)) => {}
            Err(Halt::Limit(limit)) => return Err(limit),
            Err(_) => return Ok(None),
        }
        let Some(sampler) = LayoutSampler::new(problem, false, budget)? else { return Ok(None) };
        Ok(sampler.draw(vec![&mut ChaCha8Rng::seed_from_u64(0)], Context::exact(budget))?.pop())
    }
}
