//! Problems with no grid, wherever a function takes one in place of a board.

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyDict, PyString};

use super::errors::{InconsistentError, LimitError};
use super::interrupt::on_threads;
use super::settings::Settings;
use super::{Pair, board, fraction, name_of, result, to_json};
use crate::formats::problem::{MARK, NamedProblem};
use crate::formats::text::decode;
use crate::formats::{Format, MAX_FILE_BYTES, file};
use crate::render::json;
use crate::request::{ConstraintConflict, Labels, Report};
use crate::{Compiled, Estimation, NoEstimate, Options};

/// The JSON of `source`, if it is a problem or minesweepr's rules, and not a board.
pub fn text(source: &Bound<'_, PyAny>, settings: &Settings) -> PyResult<Option<String>> {
    let is_stated = matches!(settings.read.format, Some(Format::Problem | Format::Rules));
    let marked = |text: &str| {
        (is_stated || text.contains(MARK) || crate::formats::level::format_of(text).is_some())
            .then(|| text.to_owned())
    };
    Ok(if let Ok(dict) = source.cast::<PyDict>() {
        let lacks_mark = dict.contains("cells")? && dict.contains("constraints")?;
        (is_stated || lacks_mark || dict.contains(MARK)?).then(|| to_json(source)).transpose()?
    } else if let Ok(text) = source.cast::<PyString>() {
        marked(&text.to_cow()?)
    } else if let Ok(bytes) = source.cast::<PyBytes>() {
        marked(&decode(bytes.as_bytes()))
    } else if board::is_sequence(source) || source.is_instance_of::<numpy::PyUntypedArray>() {
        None
    } else {
        let path = board::path(source)?.filter(|path| is_stated || file::is_problem_file(path));
        path.map(|path| file::text(&path, MAX_FILE_BYTES)).transpose()?
    })
}

/// Raises the exception for a count of `named`, perhaps with assumptions, that did not end well.
pub fn check(
    py: Python<'_>,
    named: &NamedProblem,
    compiled: &mut Compiled,
    options: &Options,
) -> PyResult<()> {
    if compiled.is_consistent() == Ok(false) {
        let conflict = on_threads(py, None, options, |options| {
            compiled.options = options.clone();
            compiled.conflict()
        })??;
        if let Some(conflict) = conflict {
            let ConstraintConflict { message, constraints, total, .. } =
                ConstraintConflict::new("constraints", conflict, named.problem.clue_count());
            return Err(InconsistentError::new_err((
                message,
                Vec::<Pair>::new(),
                total,
                None::<Pair>,
                constraints,
            )));
        }
    }
    check_limit(py, compiled, Labels::Names(&named.cells), options)
}

/// A cell as Python has it: `(row, col)`, or a name.
#[derive(IntoPyObject)]
pub enum CellKey<'a> {
    OnGrid(Pair),
    Named(&'a str),
}

pub fn key(labels: Labels<'_>, cell: usize) -> CellKey<'_> {
    match labels {
        Labels::Grid(grid) => CellKey::OnGrid(super::pair(grid.cell(cell))),
        Labels::Names(names) => CellKey::Named(&names[cell]),
    }
}

/// A dict from each forced cell to the mines that it holds.
pub fn forced<'py>(py: Python<'py>, compiled: &Compiled, labels: Labels) -> PyResult<Bound<'py, PyDict>> {
    compiled.forced().map(|(cell, mines)| (key(labels, cell), mines)).into_py_dict(py)
}

/// Raises `LimitError`, with what is known, if a limit stopped the count.
pub fn check_limit(py: Python<'_>, compiled: &Compiled, labels: Labels, options: &Options) -> PyResult<()> {
    let Err(limit) = compiled.is_consistent() else { return Ok(()) };
    let cells =
        |mine| Vec::from_iter(compiled.forced().filter(|it| (it.1 > 0) == mine).map(|it| key(labels, it.0)));
    let known = match labels {
        Labels::Grid(grid) => {
            Vec::from_iter(compiled.known_probabilities().chunks(grid.width())).into_pyobject(py)?
        }
        Labels::Names(names) => names.iter().zip(compiled.known_distributions()).into_py_dict(py)?.into_any(),
    };
    let (consistent, is_complete) = (compiled.has_layout().then_some(true), compiled.forced_complete());
    let no_estimate = (options.estimate != Estimation::Never).then(|| NoEstimate::NoGrid.to_string());
    let fields = (name_of(limit), cells(false), cells(true), consistent, is_complete, known, no_estimate);
    Err(PyErr::from_value(py.get_type::<LimitError>().call1(fields)?))
}

/// What `analyze` gives for a problem.
pub fn analysis<'py>(
    py: Python<'py>,
    named: &NamedProblem,
    mut compiled: Compiled,
    options: &Options,
) -> PyResult<Bound<'py, PyAny>> {
    check(py, named, &mut compiled, options)?;
    let report =
        Report::of_problem(named.name.as_deref().unwrap_or("problem"), named, &compiled, false, options)?;
    let exact = |(cell, name)| {
        py.check_signals()?;
        let chances = compiled.distribution(cell).into_iter().flatten().map(|chance| fraction(py, chance));
        Ok((name, chances.collect::<PyResult<Vec<_>>>()?))
    };
    let fractions =
        |_| named.cells.iter().enumerate().map(exact).collect::<PyResult<Vec<_>>>()?.into_py_dict(py);
    let fractions = compiled.layouts().map(fractions).transpose()?;
    result(
        py,
        "ProblemAnalysis",
        (json::line(&report), report.problem_text() + &report.footer(), compiled.layouts(), fractions),
    )
}
