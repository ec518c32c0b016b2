//! Cross-checking a Python function. `mineproof/_crosscheck.py` is the public face.

use std::path::PathBuf;
use std::time::Duration;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::settings::{self, Argument, Keywords, Settings, taken};
use super::{batch, callback, pickle, result};
use crate::board::Position;
use crate::lab::crosscheck::{self, Answer, FailureFiles, Mix};
use crate::request::options::ARITHMETIC;

/// Checks a function from a JSON request to a JSON answer.
#[pyfunction]
#[pyo3(signature = (solver, boards, mines, legend, **options))]
pub fn run_crosscheck<'py>(
    solver: &Bound<'py, PyAny>,
    boards: Argument<'_, '_>,
    mines: Option<i64>,
    legend: Argument<'_, '_>,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, keywords, mut settings) = (solver.py(), Keywords(options), crosscheck::Settings::default());
    settings.tolerance = keywords.get("tolerance")?.unwrap_or(settings.tolerance);
    settings.require_complete = keywords.flag("require_complete")?;
    settings.skip_impossible = keywords.flag("skip_impossible")?;
    if let Some(seconds) = keywords.get("shrink_time")? {
        settings.shrink_time = settings::seconds("shrink_time", seconds)?.unwrap_or(Duration::MAX);
    }
    let families = keywords.list("family", |family| settings::choice("family", family))?;
    let sizes = keywords.list("board", |board| settings::parsed("board", board))?;
    if boards.is_some() && !(families.is_empty() && sizes.is_empty()) {
        return Err(PyValueError::new_err(
            "family and board say what to generate, so give no boards with them",
        ));
    }
    let count = keywords.count("count")?.unwrap_or_default();
    let mix = Mix::new(families, sizes, keywords.get("seed")?.unwrap_or_default())?;
    let Settings { read, engine, .. } = Settings::new(taken::COUNTING | ARITHMETIC, mines, legend, options)?;
    settings.engine = engine;
    let generated = |index| {
        py.check_signals()?;
        let item = py.detach(|| mix.item(index)).map_err(|(_, limit)| limit)?;
        Ok((item.name, item.position?))
    };
    let positions = match boards {
        Some(boards) => batch::positions(boards, &read)?,
        None => (0..count as u64).map(generated).collect::<PyResult<_>>()?,
    };
    let mut interruption = None;
    let mut ask = |name: &str, position: &Position| {
        Answer::from_json(&callback::ask(solver, crosscheck::request(name, position), &mut interruption)?)
    };
    let report = crosscheck::run(positions, &mut ask, &settings);
    let report = interruption.map_or(Ok(report), Err)??;
    result(py, "Report", (pickle::as_json(&report), report.to_string(), pickle::as_json(&report.files())))
}

/// Writes the files that a report carries, and returns the paths of the positions.
#[pyfunction]
pub fn save_failures(files: &str, folder: PathBuf) -> PyResult<Vec<PathBuf>> {
    Ok(FailureFiles::save_all(&pickle::of_json::<Vec<_>>(files)?, &folder)?)
}
