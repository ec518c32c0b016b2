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
use crate::proof::{self, Certificate};
use crate::render::verification::VerificationReport;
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

/// Checks a certificate against a position, with code that shares no deduction with the engine.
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
    if proof::PuzzleCertificate::is_marked(&text) || whole.grid().is_none() {
        let whole = whole.assuming(&settings)?;
        let (json, line, _) =
            interruptible(py, &settings.engine, |options| whole.verify("puzzle", &text, options))??;
        return result(py, "Verification", (json, line));
    }
    // A flag can be assumed safe only where flags are ignored, and the certificate says whether they are.
    settings.engine.flags = Flags::Ignore;
    let position = settings.assumed(whole.position()?)?.map_err(super::errors::contradicted)?;
    let certificate = Certificate::from_json(&text)?;
    let outcome = interruptible(py, &settings.engine, |options| {
        proof::verify_within(&position, &certificate, options)
    })?;
    let report = VerificationReport { name: "board", outcome: &outcome };
    result(py, "Verification", (report.json(), report.to_string()))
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
