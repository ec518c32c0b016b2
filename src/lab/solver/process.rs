//! A solver that is a command, spoken to in JSON Lines.

use std::time::{Duration, Instant};

use super::answer::excerpt;
use super::child::{Allowance, Child, Silence};
use super::tree::CANNOT_RUN;
use super::{Agent, Answer, Fault, FaultKind, Reply, Solver, request};
use crate::board::{Grid, Position};

/// An answer may take this many bytes, and [`BYTES_PER_CELL`] more for each cell.
const BASE_BYTES: usize = 16 << 20;
const BYTES_PER_CELL: usize = 256;
/// How long a late solver is given to show that it was only waiting for its input to end.
const FLUSH_WAIT: Duration = Duration::from_millis(200);

/// A shell command that reads positions as JSON Lines and answers each with one line.
///
/// It is started when it is first asked. After a fault it is ended with its children, and started again
/// for the next position.
pub struct Process {
    command: String,
    timeout: Duration,
    memory: Option<u64>,
    child: Option<Child>,
    has_answered: bool,
    elapsed: Duration,
}

impl Process {
    /// `timeout` is the time for each answer; the first includes the command's start.
    pub fn new(command: impl Into<String>, timeout: Duration) -> Self {
        let command = command.into();
        Self { command, timeout, memory: None, child: None, has_answered: false, elapsed: Duration::ZERO }
    }

    /// Ends the solver when its processes together hold more than `bytes` of resident memory.
    pub(crate) fn with_memory_limit(mut self, bytes: u64) -> Self {
        self.memory = Some(bytes);
        self
    }

    pub(crate) fn is_running(&self) -> bool {
        self.child.is_some()
    }

    /// The time from the last request to its line, or to giving up on it.
    pub(crate) fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// Sends a request about so many cells, and hands the line that comes back to `read`.
    fn ask<T>(
        &mut self,
        request: String,
        cells: usize,
        read: impl Fn(&str) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.elapsed = Duration::ZERO;
        let (ready, mut child) = match self.child.take() {
            Some(mut child) => (refuse_surplus(&mut child, "its previous answer"), child),
            None => {
                let failed = |error| Fault::fatal(format!("cannot start `{}`: {error}", self.command));
                (Ok(()), Child::start(&self.command).map_err(failed)?)
            }
        };
        let answer = ready.and_then(|()| read(&self.exchange(&mut child, request, cells)?));
        match answer.and_then(|answer| refuse_surplus(&mut child, "its answer").map(|()| answer)) {
            Ok(answer) => {
                self.child = Some(child);
                Ok(answer)
            }
            Err(fault) => Err(fault.with_stderr(child.end())),
        }
    }

    fn exchange(&mut self, child: &mut Child, request: String, cells: usize) -> Result<String, Fault> {
        let output_bytes = BASE_BYTES + BYTES_PER_CELL * cells;
        let allowance = Allowance { time: self.timeout, output_bytes, memory: self.memory };
        let asked = Instant::now();
        child.send(request);
        let line = child.read_line(allowance);
        self.elapsed = asked.elapsed();
        let line = line.map_err(|silence| self.diagnose(child, &silence, allowance))?;
        self.has_answered = true;
        Ok(line)
    }

    fn diagnose(&self, child: &mut Child, silence: &Silence, allowance: Allowance) -> Fault {
        match silence {
            Silence::Closed => match child.await_exit() {
                Some(status)
                    if CANNOT_RUN.iter().any(|&it| status.code() == Some(it)) && !self.has_answered =>
                {
                    Fault::fatal(format!("cannot run the solver `{}`", self.command))
                }
                Some(status) if status.success() => {
                    Fault::crashed("it ended without answering; a solver must go on reading its input")
                }
                Some(status) => Fault::crashed(format!("it died ({status})")),
                None => Fault::crashed("it closed its output without answering"),
            },
            Silence::Late => {
                let mut message = format!("no answer within {} s", self.timeout.as_secs_f64());
                if !self.has_answered {
                    child.close_input();
                    if child.read_line(Allowance { time: FLUSH_WAIT, ..allowance }).is_ok() {
                        message += ", but one once its input was closed: a solver must answer each line \
                                    as it arrives, and flush its output";
                    }
                }
                Fault::timed_out(message)
            }
            Silence::Flood => Fault::bad_output(format!(
                "it printed over {} MiB without finishing an answer",
                allowance.output_bytes >> 20
            )),
            Silence::MemoryUnknown => {
                Fault::fatal("this system does not tell how much memory a solver holds")
            }
            Silence::Memory => Fault::new(
                FaultKind::OutOfMemory,
                format!("it held over {} MiB", self.memory.unwrap_or_default() >> 20),
            ),
        }
    }
}

/// A line too many would pair every later answer with the wrong position.
fn refuse_surplus(child: &mut Child, after: &str) -> Result<(), Fault> {
    child.surplus().map_or(Ok(()), |surplus| {
        let first = excerpt(surplus.lines().next().unwrap_or_default());
        Err(Fault::bad_output(format!("it printed another line after {after}: {first}")))
    })
}

impl Solver for Process {
    fn solve(&mut self, name: &str, position: &Position) -> Result<Answer, Fault> {
        self.ask(request(name, position), position.grid().area(), Answer::from_json)
    }

    /// A request has several bytes for each cell, so its length bounds their number.
    fn solve_problem(&mut self, _: &str, request: &str) -> Result<String, Fault> {
        self.ask(request.into(), request.len(), |line| Ok(line.into()))
    }

    /// A solver in good health sees the end of its input first, so that it can write its logs or its
    /// coverage.
    fn reset(&mut self) -> String {
        self.child.take().map_or_else(String::new, |mut child| {
            child.close_input();
            child.await_exit();
            child.end()
        })
    }
}

impl Agent for Process {
    fn reply(&mut self, request: String, grid: Grid) -> Result<Reply, Fault> {
        self.ask(request, grid.area(), |line| Reply::from_json(line, grid))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.reset();
    }
}
