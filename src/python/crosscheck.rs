//! Cross-checking a Python function. `mineproof/_crosscheck.py` is the public face.

use std::path::PathBuf;
use std::time::Duration;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::settings::{self, Argument, Keywords, Settings, taken};
use super::{batch, callback, pickle, result};
use crate::board::Position;
use crate::lab::crosscheck::{self, Answer, Checker, FailureFiles, Fault, Mix, Solver};
use crate::request::Stated;
use crate::request::options::ARITHMETIC;

struct Function<'a, 'py> {
    function: &'a Bound<'py, PyAny>,
    interruption: Option<PyErr>,
}

impl Solver for Function<'_, '_> {
    fn solve(&mut self, name: &str, position: &Position) -> Result<Answer, Fault> {
        Answer::from_json(&self.solve_problem(name, &crosscheck::request(name, position))?)
    }

    fn solve_problem(&mut self, _: &str, request: &str) -> Result<String, Fault> {
        callback::ask(self.function, request.into(), &mut self.interruption)
    }
}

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
    let reading = Settings::new(taken::COUNTING | ARITHMETIC, mines, legend, options)?;
    settings.engine = reading.engine.clone();
    let generated = |index| {
        py.check_signals()?;
        let item = py.detach(|| mix.item(index)).map_err(|(_, limit)| limit)?;
        Ok((item.name, Stated::Board(item.position?)))
    };
    let subjects = match boards {
        Some(boards) => batch::subjects(boards, &reading)?,
        None => (0..count as u64).map(generated).collect::<PyResult<_>>()?,
    };
    let mut function = Function { function: solver, interruption: None };
    let report = Checker::new(&mut function, &settings).and_then(|mut checker| {
        for (name, subject) in subjects {
            match subject {
                Stated::Board(position) => checker.check(name, &position)?,
                Stated::Problem(named) => checker.check_problem(name, &named)?,
            };
        }
        checker.finish()
    });
    let report = function.interruption.map_or(Ok(report), Err)??;
    result(py, "Report", (pickle::as_json(&report), report.to_string(), pickle::as_json(&report.files())))
}

/// Writes the files that a report carries, and returns the paths of the positions.
#[pyfunction]
pub fn save_failures(files: &str, folder: PathBuf) -> PyResult<Vec<PathBuf>> {
    Ok(FailureFiles::save_all(&pickle::of_json::<Vec<_>>(files)?, &folder)?)
}
