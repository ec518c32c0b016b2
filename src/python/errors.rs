//! The engine's errors and limits, as Python's exceptions.

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use super::interrupt::interruptible;
use super::{Pair, board, name_of, pair};
use crate::analysis::{Analysis, Options, Status, analyze};
use crate::board::Position;
use crate::budget::Limit;
use crate::error::Error;
use crate::request::options::respelt;

pyo3::import_exception!(mineproof._errors, InconsistentError);
pyo3::import_exception!(mineproof._errors, LimitError);

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match error {
            Error::Internal(_) => PyRuntimeError::new_err(error.to_string()),
            Error::NoGrid(_) => PyValueError::new_err(
                "this is a problem with no grid: analyze, compile, solve, explain, sample, export, hardness and crosscheck take it",
            ),
            Error::Limit(limit) => limit.into(),
            _ => PyValueError::new_err(in_keywords(&error.to_string())),
        }
    }
}

/// For work that has no forced cells to hand back.
impl From<Limit> for PyErr {
    fn from(limit: Limit) -> Self {
        LimitError::new_err((name_of(limit), Vec::<Pair>::new(), Vec::<Pair>::new()))
    }
}

/// A message with the command's flags spelt as Python's keywords.
pub fn in_keywords(message: &str) -> String {
    let message = respelt(message, |row| super::settings::keyword(row) + "=");
    ["steps", "stall", "tries", "min-core", "max-core", "journal"].iter().fold(message, |message, flag| {
        message.replace(&format!("--{flag}"), &format!("{}=", flag.replace('-', "_")))
    })
}

pub fn forced(analysis: &Analysis, mine: bool) -> Vec<Pair> {
    analysis.forced().iter().filter(|forced| forced.mine == mine).map(|forced| pair(forced.cell)).collect()
}

/// Raises the exception for an analysis that did not end well.
pub fn check(analysis: &Analysis) -> PyResult<()> {
    match analysis.status() {
        Status::Ok | Status::Estimated(_) => Ok(()),
        Status::Partial(limit) => {
            let known = analysis.known_probabilities();
            let rows: Vec<Vec<f64>> = known.chunks(analysis.grid().width()).map(Vec::from).collect();
            let (safe, mines) = (forced(analysis, false), forced(analysis, true));
            let (consistent, is_complete) = (analysis.consistent(), analysis.forced_complete());
            let no_estimate = analysis.no_estimate().map(|cause| cause.to_string());
            Err(LimitError::new_err((
                name_of(limit),
                safe,
                mines,
                consistent,
                is_complete,
                rows,
                no_estimate,
            )))
        }
        Status::Inconsistent(conflict) => {
            let cells: Vec<Pair> = conflict.cells().iter().copied().map(pair).collect();
            let feasible = conflict.feasible().map(|range| range.into_inner());
            Err(InconsistentError::new_err((conflict.to_string(), cells, conflict.total(), feasible)))
        }
    }
}

/// Warns of an estimate whose error is above its target.
pub fn warn_if_rough(py: Python<'_>, analysis: &Analysis) -> PyResult<()> {
    let (Status::Estimated(Some(limit)), Some(error)) = (analysis.status(), analysis.estimated_error())
    else {
        return Ok(());
    };
    board::warn(py, &format!("{limit} stopped the estimate at an error of {error:.1e}, above estimate_error"))
}

/// For an assumption that contradicts the tile on `cell`.
pub fn contradicted(cell: crate::Cell) -> PyErr {
    contradiction(crate::request::contradiction(cell), vec![pair(cell)])
}

/// For assumptions that cannot hold.
pub fn contradiction(message: String, cells: Vec<Pair>) -> PyErr {
    InconsistentError::new_err((message, cells, false, None::<Pair>))
}

/// The exception, with its conflict, for a position that was found to be impossible by other means than `analyze`.
pub fn refuse_impossible(py: Python<'_>, position: &Position, options: &Options) -> PyErr {
    let analysis = interruptible(py, options, |options| analyze(position, options));
    let refusal = analysis.and_then(|analysis| check(&analysis?)).err();
    refusal.unwrap_or_else(|| Error::Internal("two counts disagree on whether a layout fits".into()).into())
}
