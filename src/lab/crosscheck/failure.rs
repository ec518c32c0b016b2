//! One question put to a solver, and the failure that is made of it.

use serde::Serialize;

use super::judge::{Judgement, judge};
use super::truth::Truth;
use super::{Answer, Finding, Solver};
use crate::board::Position;
use crate::error::{Error, Result};
use crate::formats::jsonl::Record;
use crate::lab::solver::FaultKind;

/// A position, and what the solver made of it.
#[derive(Debug, Clone)]
pub(super) struct Trial {
    pub position: Position,
    pub truth: Truth,
    pub answer: Option<Answer>,
    pub judgement: Judgement,
    pub stderr: String,
}

impl Trial {
    pub fn run(
        solver: &mut dyn Solver,
        name: &str,
        position: Position,
        truth: Truth,
        tolerance: f64,
    ) -> Result<Self> {
        match solver.solve(name, &position) {
            Ok(answer) => {
                let judgement = judge(&position, &truth, &answer, tolerance);
                Ok(Self { position, truth, answer: Some(answer), judgement, stderr: String::new() })
            }
            Err(fault) if fault.kind == FaultKind::Fatal => Err(Error::Invalid(fault.in_full())),
            Err(fault) => {
                let judgement = Judgement::of_fault(&fault);
                Ok(Self { position, truth, answer: None, judgement, stderr: fault.stderr })
            }
        }
    }
}

/// A small position that shows one way in which the solver fails.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// What is wrong on this position.
    #[serde(flatten)]
    pub finding: Finding,
    /// How many of the run's positions failed in this way.
    pub count: usize,
    /// The name of the position that this one was shrunk from.
    pub origin: String,
    /// How far the shrinking got.
    pub shrinking: Shrinking,
    /// The position.
    #[serde(serialize_with = "as_record")]
    pub position: Position,
    /// The right answer.
    pub ours: Answer,
    /// The solver's answer, if it gave one.
    pub theirs: Option<Answer>,
    /// Why the right answer is right, in words.
    pub explanation: String,
    /// The last 8 KiB of the solver's standard error.
    pub stderr: String,
}

/// How far a failure was shrunk.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Shrinking {
    /// No further step keeps the failure.
    Done,
    /// The time for shrinking ran out.
    OutOfTime,
    /// A fresh solver does not fail on the position alone, so it is as it was found.
    NotRepeatable,
    /// It was not tried: the answers are stored ones, or the settings rule it out.
    Skipped,
}

fn as_record<S: serde::Serializer>(
    position: &Position,
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    Record::new(None, position).serialize(serializer)
}
