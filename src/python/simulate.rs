//! Many games, by a policy, a command or a Python function. `mineproof/_simulate.py` is the public face.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::game::rules;
use super::interrupt::interruptible;
use super::settings::{self, Argument, Keywords};
use super::{board, callback, result};
use crate::analysis::Options;
use crate::board::Grid;
use crate::lab::run::RunPart;
use crate::lab::simulate::{Bulletin, Entrant, Simulation, Venue, text};
use crate::lab::solver::{Agent, Fault, Reply};
use crate::play::Strategy;

const DEFAULT_TIMEOUT: f64 = 10.0;

struct FunctionAgent<'a> {
    function: &'a Py<PyAny>,
    interruption: &'a Mutex<Option<PyErr>>,
}

impl Agent for FunctionAgent<'_> {
    fn reply(&mut self, request: String, grid: Grid) -> Result<Reply, Fault> {
        let interruption = &mut self.interruption.lock().unwrap_or_else(PoisonError::into_inner);
        Reply::from_json(
            &Python::attach(|py| callback::ask(self.function.bind(py), request, interruption))?,
            grid,
        )
    }
}

/// Plays the games, and returns a `Simulation`.
///
/// `solver` is a shell command or, if `function` is given, that function's name. The function takes and
/// returns a line of JSON.
#[pyfunction]
#[pyo3(signature = (solver, function, board, games, seed, **options))]
pub fn run_simulation<'py>(
    py: Python<'py>,
    solver: Option<String>,
    function: Argument<'_, '_>,
    board: &str,
    games: u64,
    seed: u64,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let keywords = Keywords(options);
    let policy = keywords.choice("policy")?.unwrap_or_default();
    let mut simulation = Simulation::new(vec![rules(board, &keywords)?], policy, games, seed);
    if let Some(effort) = keywords.parsed("effort")? {
        if policy != Strategy::Best {
            return Err(PyValueError::new_err("effort goes with policy='best'"));
        }
        simulation.effort = effort;
    }
    simulation.record = keywords.flag("record")?;
    simulation.cores = keywords.flag("cores")?;
    let errors = keywords.flag("errors")?;
    simulation.memory_limit = keywords.count("memory_limit")?.map(|mib| mib.saturating_mul(1 << 20));
    simulation.time_limit =
        keywords.with("time_limit", |value| settings::seconds("time_limit", value.extract()?))?.flatten();
    let (timeout, threads) = (keywords.get("timeout")?, keywords.count("threads")?);
    let part = RunPart { journal: keywords.get("journal")?, shard: keywords.parsed("shard")? };
    keywords.finish()?;
    if function.is_some() && (timeout.is_some() || threads.is_some_and(|threads| threads != 1)) {
        return Err(PyValueError::new_err(
            "a function is not timed out, and runs on one thread: give a command",
        ));
    }
    if solver.is_some() && simulation.cores {
        return Err(PyValueError::new_err("cores are measured only for a built-in policy"));
    }
    let timeout = settings::seconds("timeout", timeout.unwrap_or(DEFAULT_TIMEOUT))?.unwrap_or(Duration::MAX);
    if timeout.is_zero() {
        return Err(PyValueError::new_err("timeout must be above 0; for none, give math.inf"));
    }
    simulation.solver = solver.map(|command| Entrant { command, timeout });

    let mut records = Vec::new();
    let keep = |bulletin: Bulletin| {
        if let Bulletin::Game(line) = bulletin {
            records.push(line.to_owned());
        }
        Ok(())
    };
    let reports = match function {
        // The function stays on the caller's thread, where Ctrl-C reaches it.
        Some(function) => {
            let (function, interruption) = (function.clone().unbind(), Mutex::new(None));
            let agent = || Box::new(FunctionAgent { function: &function, interruption: &interruption }) as _;
            let reports = py
                .detach(|| simulation.run_at(&Venue { part, agent: Some(&agent), ..Venue::default() }, keep));
            interruption.into_inner().unwrap_or_else(PoisonError::into_inner).map_or(Ok(reports), Err)?
        }
        None => interruptible(py, &Options::default(), |options| {
            simulation
                .run_at(&Venue { part, threads, monitor: options.monitor.clone(), ..Venue::default() }, keep)
        })?,
    }?;
    let mut words = Vec::new();
    text::write(&mut words, &reports, false, errors)?;
    let report = &reports[0];
    if report.unfinished() > 0 {
        board::warn(
            py,
            &format!("a limit cut {} games short, and the intervals allow for them", report.unfinished()),
        )?;
    }
    for forfeit in report.scorecard().iter().flat_map(|card| &card.faults) {
        board::warn(py, &format!("the solver failed in {forfeit}"))?;
    }
    let json = crate::render::json::line(&report.json(false, errors));
    result(py, "Simulation", (json, String::from_utf8_lossy(&words), records))
}
