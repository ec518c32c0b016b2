//! Finds another solver's bugs, and hands back a small board that shows each.
//!
//! ```
//! use mineproof::Position;
//! use mineproof::lab::crosscheck::{self, Answer, Fault, Settings};
//!
//! let mut reckless = |_: &str, _: &Position| -> Result<Answer, Fault> {
//!     let mut answer = Answer::default();
//!     answer.safe = Some(vec![[0, 0]]);
//!     Ok(answer)
//! };
//! let position: Position = "3x3\nHHH\n12H\n01H".parse()?;
//! let report = crosscheck::run([("p1".to_owned(), position)], &mut reckless, &Settings::default())?;
//! assert_eq!((report.passed, report.unsound), (false, 1));
//! assert_eq!(report.failures[0].position.grid().area(), 1);
//! # Ok::<(), mineproof::Error>(())
//! ```

mod checker;
mod explanation;
mod failure;
mod finding;
mod hints;
pub(crate) mod json;
pub(crate) mod judge;
pub(crate) mod junit;
mod positions;
mod problem_judge;
mod problems;
mod reductions;
mod report;
mod save;
mod shrink;
mod slips;
pub(crate) mod text;
pub(crate) mod truth;

use std::time::Duration;

pub(crate) use checker::{Checked, Checker};
pub use failure::{Failure, Shrinking};
pub use finding::{Cause, Finding, Kind};
pub(crate) use positions::Mix;
pub use positions::generated;
pub use report::Report;
pub(crate) use save::FailureFiles;
pub use slips::{Slip, Slips};

pub use super::baseline::Baseline;
pub use super::solver::{Answer, Fault, Process, Solver, request};
use crate::analysis::Options;
use crate::board::Position;
use crate::error::Result;

/// How strict a cross-check is, and how long it may take.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Settings {
    /// How far a probability may be from the truth. The default is 1e-9.
    pub tolerance: f64,
    /// Whether missing a forced cell, or an impossibility, fails the run.
    pub require_complete: bool,
    /// Whether positions that no layout fits are left out.
    pub skip_impossible: bool,
    /// The most time spent on shrinking each failure. The default is 20 s; zero shrinks nothing.
    pub shrink_time: Duration,
    /// Whether timeouts are shrunk too, although each step then costs a whole timeout.
    pub shrink_timeouts: bool,
    /// How the true answers are computed. Its scope is not used.
    pub engine: Options,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tolerance: 1e-9,
            require_complete: false,
            skip_impossible: false,
            shrink_time: Duration::from_secs(20),
            shrink_timeouts: true,
            engine: Options::default(),
        }
    }
}

impl Settings {
    fn shrinks(&self, solver: &dyn Solver, finding: &Finding) -> bool {
        solver.takes_any_position()
            && !self.shrink_time.is_zero()
            && (self.shrink_timeouts || finding.kind != Kind::TimedOut)
    }

    pub(crate) fn fails_on(&self, kind: Kind) -> bool {
        kind != Kind::Incomplete || self.require_complete
    }
}

/// Checks `solver` on named positions, and shrinks one example of each way in which it fails.
///
/// # Errors
/// If the tolerance is negative or not a number, if the solver has a [fatal](Fault::fatal) fault, or if
/// [`analyze`](crate::analyze) refuses a position with these options.
pub fn run(
    positions: impl IntoIterator<Item = (String, Position)>,
    solver: &mut dyn Solver,
    settings: &Settings,
) -> Result<Report> {
    let mut checker = Checker::new(solver, settings)?;
    for (name, position) in positions {
        checker.check(name, &position)?;
    }
    checker.finish()
}
