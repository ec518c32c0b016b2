//! Other people's solvers: what they are asked, what they answer, and how they fail.

mod agent;
mod answer;
mod child;
mod key;
mod process;
mod tree;

use std::fmt;

pub(crate) use agent::{Agent, Reply, turn_request};
pub use answer::Answer;
pub(crate) use answer::{parse_line, refusal};
pub(crate) use key::AnswerKey;
pub use process::Process;

use crate::board::{Cell, Grid, Position};
use crate::render::terminal::printable;

/// Anything that answers positions. A closure `|name: &str, position: &Position|` is one.
pub trait Solver {
    /// Answers one position.
    ///
    /// # Errors
    /// If it has no answer. Any fault but a [fatal](Fault::fatal) one costs this position alone.
    fn solve(&mut self, name: &str, position: &Position) -> Result<Answer, Fault>;

    /// Answers a problem with no grid. The request and the answer are lines of JSON.
    ///
    /// # Errors
    /// As for [`Self::solve`]. By default it is a fatal fault.
    fn solve_problem(&mut self, name: &str, _request: &str) -> Result<String, Fault> {
        Err(Fault::fatal(format!(
            "{} is a problem with no grid, and this solver answers only boards",
            printable(name)
        )))
    }

    /// Forgets every earlier position, and returns what it has written to standard error.
    fn reset(&mut self) -> String {
        String::new()
    }

    /// Whether it can answer positions other than the given ones, which shrinking needs.
    fn takes_any_position(&self) -> bool {
        true
    }
}

impl<F: FnMut(&str, &Position) -> Result<Answer, Fault>> Solver for F {
    fn solve(&mut self, name: &str, position: &Position) -> Result<Answer, Fault> {
        self(name, position)
    }
}

/// Why a solver gave no answer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    pub(crate) kind: FaultKind,
    pub(crate) message: String,
    pub(crate) stderr: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FaultKind {
    Crashed,
    BadOutput,
    TimedOut,
    OutOfMemory,
    Fatal,
}

impl Fault {
    pub(crate) fn new(kind: FaultKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), stderr: String::new() }
    }

    /// The solver died, or raised an error.
    pub fn crashed(message: impl Into<String>) -> Self {
        Self::new(FaultKind::Crashed, message)
    }

    pub(crate) fn bad_output(message: impl Into<String>) -> Self {
        Self::new(FaultKind::BadOutput, message)
    }

    /// The fault that a line's `error` field stands for, unless the field is empty.
    pub(crate) fn reported(error: Option<serde_json::Value>) -> Option<Self> {
        let error = error.filter(|error| *error != false && error != "")?;
        Some(Self::crashed(format!("it reported an error: {}", printable(&answer::plain(error)))))
    }

    /// The solver gave up for lack of time.
    pub fn timed_out(message: impl Into<String>) -> Self {
        Self::new(FaultKind::TimedOut, message)
    }

    /// The whole run must end, as when the user interrupts it.
    pub fn fatal(message: impl Into<String>) -> Self {
        Self::new(FaultKind::Fatal, message)
    }

    /// Keeps the solver's standard error, or a traceback, with the fault.
    #[must_use]
    pub fn with_stderr(self, stderr: impl Into<String>) -> Self {
        Self { stderr: stderr.into(), ..self }
    }

    /// The message, followed by standard error.
    pub(crate) fn in_full(&self) -> String {
        format!("{}\n{}", self.message, self.stderr).trim_end().to_owned()
    }

    /// The last exception that the fault names, such as `IndexError`. It tells one crash from another.
    pub(crate) fn exception(&self) -> Option<&str> {
        [&self.message, &self.stderr]
            .into_iter()
            .flat_map(|text| text.split(|c: char| !c.is_alphanumeric()))
            .rfind(|word| word.ends_with("Error") || word.ends_with("Exception"))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}

/// The index of a cell that a solver lists, if it is on the board.
pub(crate) fn locate(grid: Grid, [row, col]: [i64; 2]) -> Option<usize> {
    grid.index_of(Cell::new(row.try_into().ok()?, col.try_into().ok()?))
}

/// The line that a solver process is sent for a position, without a line ending.
pub fn request(name: &str, position: &Position) -> String {
    crate::formats::jsonl::to_line(name, position)
}
