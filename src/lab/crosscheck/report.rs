//! What a cross-check found.

use serde::Serialize;

use super::judge::Judgement;
use super::problems::ProblemFailure;
use super::{Failure, Kind, Settings, Slips};
use crate::lab::ByModel;

/// The summary of a cross-check. The figures count positions, and one position can fail in several ways.
///
/// `Display` gives the report for a terminal.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Positions that the solver was asked about.
    pub positions: usize,
    /// Those on which it claimed what is not so.
    pub unsound: usize,
    /// Those on which it left out something certain.
    pub incomplete: usize,
    /// Those on which a probability was past the tolerance, or missing.
    pub inaccurate: usize,
    /// Those on which it died or broke the protocol.
    pub crashed: usize,
    /// Those that it did not answer in time.
    pub timed_out: usize,
    /// The largest error of any probability.
    pub max_error: f64,
    /// The mean error over all the cells that it gave a probability.
    pub mean_error: f64,
    /// The largest loss from opening its move, or else the cell that it takes for the safest.
    pub max_extra_risk: f64,
    /// The mean of that loss.
    pub mean_extra_risk: f64,
    /// Positions whose probabilities were compared.
    pub with_probabilities: usize,
    /// Positions on which it gave a move.
    pub with_moves: usize,
    /// Those whose move was as safe as any.
    pub safest_moves: usize,
    /// Positions of which it claimed anything at all.
    pub answered: usize,
    /// The forced cells that it missed.
    pub missed: ByModel,
    /// Further positions, on which our own engine reached a limit.
    pub unchecked: usize,
    /// Further positions, which are impossible and were left out on request.
    pub skipped: usize,
    /// The tolerance of the run.
    pub tolerance: f64,
    /// Whether being incomplete failed the run.
    pub require_complete: bool,
    /// Whether the solver failed on no position.
    pub passed: bool,
    /// The slips that account for most wrong answers, if any do.
    pub convention: Option<Slips>,
    /// The flags with which it would pass, if it fails only on impossible boards or by rounding.
    pub hints: Vec<String>,
    /// One small position for each way in which it failed.
    pub failures: Vec<Failure>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) problem_failures: Vec<ProblemFailure>,
    #[serde(skip)]
    cells_compared: usize,
    #[serde(skip)]
    risks_compared: usize,
}

impl Report {
    pub(super) fn new(settings: &Settings) -> Self {
        Self { tolerance: settings.tolerance, require_complete: settings.require_complete, ..Self::default() }
    }

    pub(super) fn count(&mut self, judgement: &Judgement) {
        self.positions += 1;
        self.answered += usize::from(judgement.is_answered);
        self.with_moves += usize::from(judgement.move_risk.is_some());
        self.safest_moves += usize::from(judgement.move_risk == Some(0.0));
        self.unsound += usize::from(judgement.has(Kind::Unsound));
        self.incomplete += usize::from(judgement.has(Kind::Incomplete));
        self.inaccurate += usize::from(judgement.has(Kind::Inaccurate));
        self.crashed += usize::from(judgement.has(Kind::Crashed));
        self.timed_out += usize::from(judgement.has(Kind::TimedOut));
        self.missed.one += judgement.missed.one;
        self.missed.two += judgement.missed.two;
        self.missed.three += judgement.missed.three;
        self.missed.total += judgement.missed.total;
        if let Some(errors) = judgement.errors {
            self.with_probabilities += 1;
            self.cells_compared += errors.cells;
            self.max_error = self.max_error.max(errors.max);
            let excess = errors.sum - self.mean_error * errors.cells as f64;
            self.mean_error += excess / self.cells_compared.max(1) as f64;
        }
        if let Some(extra_risk) = judgement.extra_risk() {
            self.risks_compared += 1;
            self.max_extra_risk = self.max_extra_risk.max(extra_risk);
            self.mean_extra_risk += (extra_risk - self.mean_extra_risk) / self.risks_compared as f64;
        }
    }
}
