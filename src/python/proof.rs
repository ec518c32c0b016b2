//! Certificates, and formulas for other solvers.

use std::io;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use super::interrupt::{interruptible, on_threads};
use super::settings::{self, Argument, Settings, taken};
use super::{board, from_json, result, to_json};
use crate::Flags;
use crate::budget::Limit;
use crate::formats::file;
use crate::proof;
use crate::request::Stated;
use crate::request::options::THREADS;

/// A certificate of which cells are forced, or that no layout fits, as a dict that `verify` checks.
///
/// It takes what `explain` does. If a limit is reached, there is a warning, and it holds what was proved.
#[pyfunction]
#[pyo3(signature = (board, mines=None, legend=None, **options))]
pub fn certify<'py>(
    board: &Bound<'py, PyAny>,
    mines: Option<i64>,
    legend: Argument<'_, '_>,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let settings = Settings::new(taken::EXPLAIN | THREADS, mines, legend, options)?;
    let (py, position) = match board::assumed(board, &settings)? {
        Stated::Board(position) => (board.py(), position),
        Stated::Problem(named) => return super::puzzle::certify(board.py(), named, &settings),
    };
    let certificate =
        on_threads(py, settings.threads, &settings.engine, |options| proof::certify(&position, options))??;
    if !certificate.is_complete() {
        board::warn(py, "a limit was reached, so the certificate holds only what was proved by then")?;
    }
    from_json(py, &certificate.to_json())
}

/// A certificate of the number of layouts and of every cell's share of them, as a dict that `verify` checks.
///
/// It takes a position or a problem, and counts it exactly. Raises LimitError if a limit is reached.
#[pyfunction]
#[pyo3(signature = (board, mines=None, legend=None, **options))]
pub fn certify_count<'py>(
    board: &Bound<'py, PyAny>,
    mines: Option<i64>,
    legend: Argument<'_, '_>,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let settings = Settings::new(taken::EXPLAIN | THREADS, mines, legend, options)?;
    if settings.engine.arithmetic == crate::Arithmetic::Float {
        return Err(PyValueError::new_err("a certificate is of an exact count, so it takes no floats"));
    }
    let (py, subject) = (board.py(), board::assumed(board, &settings)?);
    let certify = |options: &crate::Options| proof::certify_count(subject.counted(), options);
    from_json(py, &on_threads(py, settings.threads, &settings.engine, certify)???.to_json())
}

/// Checks a certificate of either kind, with code that shares no deduction with the engine.
///
/// `certificate` is a dict, its JSON, or the Path of its file. The result is true only if it is valid.
#[pyfunction]
#[pyo3(signature = (board, certificate, mines=None, legend=None, **options))]
pub fn verify<'py>(
    board: &Bound<'py, PyAny>,
    certificate: &Bound<'py, PyAny>,
    mines: Option<i64>,
    legend: Argument<'_, '_>,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let mut settings = Settings::new(taken::VERIFY, mines, legend, options)?;
    let (py, whole) = (board.py(), board::whole(board, &settings)?);
    let most = whole.grid().map_or(crate::formats::MAX_FILE_BYTES, file::most_certificate_bytes);
    let text = match board::path(certificate)? {
        Some(path) => file::text(&path, most)?,
        None if certificate.is_instance_of::<PyString>() => certificate.to_string(),
        None if certificate.is_instance_of::<PyDict>() => to_json(certificate)?,
        None => return Err(PyValueError::new_err("a certificate is a dict, its JSON as a str, or a Path")),
    };
    if whole.is_checked_as_puzzle(&text) {
        let whole = whole.assuming(&settings)?;
        let (json, line, _) =
            interruptible(py, &settings.engine, |options| whole.verify("puzzle", &text, options))??;
        return result(py, "Verification", (json, line));
    }
    // A flag can be assumed safe only where flags are ignored, and the certificate says whether they are.
    settings.engine.flags = Flags::Ignore;
    let subject = whole.subject()?.assuming(&settings)?.map_err(super::errors::contradicted)?;
    let report =
        interruptible(py, &settings.engine, |options| subject.verify("board", &text, options, &[]))??;
    result(py, "Verification", (report.json, report.line))
}

/// A position or a problem as the text of a formula, whose solutions are its layouts.
///
/// `to` is "dimacs" (for SAT solvers and model counters), "opb" or "lp".
#[pyfunction]
#[pyo3(signature = (board, to, mines=None, legend=None, **options))]
pub fn export(
    board: &Bound<'_, PyAny>,
    to: &Bound<'_, PyAny>,
    mines: Option<i64>,
    legend: Argument<'_, '_>,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<String> {
    let (py, target, settings) =
        (board.py(), settings::choice("to", to)?, Settings::new(taken::EXPORT, mines, legend, options)?);
    let (subject, mut text) = (board::assumed(board, &settings)?, Vec::new());
    let written = interruptible(py, &settings.engine, |options| match &subject {
        Stated::Board(position) => proof::export::write(position, options, target, &mut text),
        Stated::Problem(it) => {
            proof::export::write_problem(&it.problem, &it.cells, options, target, &mut text)
        }
    })?;
    written.map_err(|error| io::Error::downcast::<Limit>(error).map_or_else(PyErr::from, PyErr::from))?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}
