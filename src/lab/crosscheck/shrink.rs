//! Makes a failing position smaller for as long as it fails in the same way.

use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::checker::Example;
use super::failure::Trial;
use super::reductions::{self, Reducer, Step};
use super::truth::Truth;
use super::{Failure, Finding, Settings, Shrinking, Solver, explanation};
use crate::analysis::Options;
use crate::board::Position;
use crate::error::Result;

pub(super) fn shrink(
    example: Example<Trial>,
    solver: &mut dyn Solver,
    settings: &Settings,
) -> Result<Failure> {
    let Example { name, trial, finding, count } = example;
    let (trial, shrinking) = if settings.shrinks(solver, &finding) {
        let (started, tried) = (Instant::now(), FxHashSet::default());
        Shrinker { solver, settings, name: &name, wanted: &finding, started, tried }.run(trial)?
    } else {
        (trial, Shrinking::Skipped)
    };
    let finding = trial.judgement.like(&finding).cloned().unwrap_or(finding);
    Ok(Failure {
        explanation: explanation::of(&trial, &finding, &settings.engine),
        ours: trial.truth.answer(&trial.position),
        finding,
        count,
        origin: name,
        shrinking,
        position: trial.position,
        theirs: trial.answer,
        stderr: trial.stderr,
    })
}

struct Shrinker<'a> {
    solver: &'a mut dyn Solver,
    settings: &'a Settings,
    name: &'a str,
    wanted: &'a Finding,
    started: Instant,
    tried: FxHashSet<Position>,
}

impl Shrinker<'_> {
    fn run(&mut self, found: Trial) -> Result<(Trial, Shrinking)> {
        let Some(mut best) = self.repeat(&found, self.name)? else {
            return Ok((found, Shrinking::NotRepeatable));
        };
        let original = best.clone();
        while self.round(&mut best)? {}
        let shrinking = if self.time_left().is_zero() { Shrinking::OutOfTime } else { Shrinking::Done };
        if best.position == original.position {
            return Ok((original, shrinking));
        }
        let confirmed = self.repeat(&best, &format!("{}~shrunk", self.name))?;
        Ok(confirmed.map_or((original, Shrinking::NotRepeatable), |best| (best, shrinking)))
    }

    /// Asks a fresh solver, so that neither the failure nor its standard error owes anything to other
    /// positions.
    fn repeat(&mut self, trial: &Trial, name: &str) -> Result<Option<Trial>> {
        self.solver.reset();
        let (position, truth) = (trial.position.clone(), trial.truth.clone());
        let mut again = Trial::run(self.solver, name, position, truth, self.settings.tolerance)?;
        again.stderr += &self.solver.reset();
        Ok(again.judgement.like(self.wanted).is_some().then_some(again))
    }

    /// Takes each sort of step for as long as it helps. Returns whether any did.
    fn round(&mut self, best: &mut Trial) -> Result<bool> {
        let mut improved = false;
        for step in Step::ALL {
            while let Some(smaller) = self.improve(best, step)? {
                (*best, improved) = (smaller, true);
            }
        }
        Ok(improved)
    }

    fn improve(&mut self, best: &Trial, step: Step) -> Result<Option<Trial>> {
        let blamed = best.judgement.like(self.wanted).and_then(|finding| finding.cell);
        let reducer = Reducer::new(&best.position, blamed, &self.options());
        let size = reductions::size(&best.position);
        for position in reducer.candidates(step) {
            if self.time_left().is_zero() {
                break;
            }
            if reductions::size(&position) >= size || !self.tried.insert(position.clone()) {
                continue;
            }
            // A crash on an impossible board is seldom the same bug as one on a possible board.
            let truth = Truth::of(&position, &self.options())?.ok();
            let Some(truth) = truth.filter(|truth| truth.is_possible() == best.truth.is_possible()) else {
                continue;
            };
            let name = format!("{}~{}", self.name, self.tried.len());
            let trial = Trial::run(self.solver, &name, position, truth, self.settings.tolerance)?;
            if trial.judgement.like(self.wanted).is_some() {
                return Ok(Some(trial));
            }
        }
        Ok(None)
    }

    fn time_left(&self) -> Duration {
        self.settings.shrink_time.saturating_sub(self.started.elapsed())
    }

    /// Hiding clues can make a board far harder, and no one candidate may use up the time.
    fn options(&self) -> Options {
        let most = self.settings.engine.time_limit.unwrap_or(Duration::MAX);
        Options { time_limit: Some(most.min(self.time_left() / 4)), ..self.settings.engine.clone() }
    }
}
