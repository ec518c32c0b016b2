//! Problems with no grid, wherever a function takes one in place of a board.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyDict, PyString};

use super::errors::{InconsistentError, LimitError};
use super::interrupt::{briefly_then_interruptible, interruptible};
use super::settings::Settings;
use super::{Pair, board, fraction, name_of, result, to_json};
use crate::analysis::{Compiled, Estimation, Options};
use crate::budget::Limit;
use crate::formats::problem::{MARK, NamedProblem};
use crate::formats::text::{decode, json_error};
use crate::formats::{Format, MAX_FILE_BYTES, file};
use crate::render::problem::{ProblemConflictJson, ProblemReport};
use crate::request::Labels;

/// The JSON of `source`, if it is a problem or minesweepr's rules, and not a board.
pub fn text(source: &Bound<'_, PyAny>, settings: &Settings) -> PyResult<Option<String>> {
    let is_stated = matches!(settings.read.format, Some(Format::Problem | Format::Rules));
    let marked = |text: &str| (is_stated || text.contains(MARK)).then(|| text.to_owned());
    let text = if let Ok(dict) = source.cast::<PyDict>() {
        let lacks_mark = dict.contains("cells")? && dict.contains("constraints")?;
        (is_stated || lacks_mark || dict.contains(MARK)?).then(|| to_json(source)).transpose()?
    } else if let Ok(text) = source.cast::<PyString>() {
        marked(&text.to_cow()?)
    } else if let Ok(bytes) = source.cast::<PyBytes>() {
        marked(&decode(bytes.as_bytes()))
    } else if board::is_sequence(source) {
        None
    } else {
        let path = board::path(source)?.filter(|path| is_stated || file::is_problem_file(path));
        path.map(|path| file::text(&path, MAX_FILE_BYTES)).transpose()?
    };
    let Settings { read, engine } = settings;
    let is_plain = engine.density.is_none() && engine.estimate == Estimation::Never;
    if text.is_some()
        && !(is_plain && read.mines.is_none() && read.click.is_none() && read.topology.is_none())
    {
        return Err(PyValueError::new_err(
            "a problem gives its own prior, and takes no mines, density, click, topology or estimate",
        ));
    }
    Ok(text)
}

pub fn parse(text: &str, settings: &Settings) -> PyResult<NamedProblem> {
    if settings.read.format == Some(Format::Rules) {
        return Ok(NamedProblem::of_rules(&serde_json::from_str(text).map_err(|why| json_error(&why, 1))?)?);
    }
    Ok(text.parse()?)
}

/// The problem that `source` is, or `None` for a board.
pub fn read(source: &Bound<'_, PyAny>, settings: &Settings) -> PyResult<Option<NamedProblem>> {
    text(source, settings)?.map(|text| parse(&text, settings)).transpose()
}

/// Compiles a problem, and raises the exception if that does not end well. Its constraints past the first
/// `stated` are assumptions.
pub fn compile(py: Python<'_>, named: &NamedProblem, stated: usize, options: &Options) -> PyResult<Compiled> {
    let mut compiled =
        briefly_then_interruptible(py, options, |options| named.problem.compile(options), is_hurried)??;
    if compiled.is_consistent() == Ok(false) {
        let conflict = interruptible(py, options, |options| {
            compiled.options = options.clone();
            compiled.conflict()
        })??;
        if let Some(conflict) = conflict {
            let (places, total) = (conflict.constraints.clone(), conflict.total);
            let message = ProblemConflictJson::new(conflict, stated).message;
            return Err(InconsistentError::new_err((
                message,
                Vec::<Pair>::new(),
                total,
                None::<Pair>,
                places,
            )));
        }
    }
    check_limit(py, &compiled, Labels::Names(&named.cells))?;
    Ok(compiled)
}

pub fn is_hurried(compiled: &crate::Result<Compiled>) -> bool {
    compiled.as_ref().is_ok_and(|compiled| compiled.is_consistent() == Err(Limit::Time))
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
pub fn check_limit(py: Python<'_>, compiled: &Compiled, labels: Labels) -> PyResult<()> {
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
    let fields = (name_of(limit), cells(false), cells(true), consistent, is_complete, known);
    Err(PyErr::from_value(py.get_type::<LimitError>().call1(fields)?))
}

/// What `analyze` does with a problem.
pub fn analyze<'py>(
    py: Python<'py>,
    mut named: NamedProblem,
    assumptions: &[String],
    options: &Options,
) -> PyResult<Bound<'py, PyAny>> {
    let stated = named.problem.clue_count();
    for assumption in Labels::Names(&named.cells).constraints(assumptions)? {
        named.problem.add_constraint(assumption)?;
    }
    let compiled = compile(py, &named, stated, options)?;
    let report = ProblemReport::new(named.name.as_deref().unwrap_or("problem"), &named, &compiled, None)?;
    let exact = |(cell, name)| {
        py.check_signals()?;
        let chances = compiled.distribution(cell).into_iter().flatten().map(|chance| fraction(py, chance));
        Ok((name, chances.collect::<PyResult<Vec<_>>>()?))
    };
    let fractions =
        |_| named.cells.iter().enumerate().map(exact).collect::<PyResult<Vec<_>>>()?.into_py_dict(py);
    let fractions = compiled.layouts().map(fractions).transpose()?;
    result(py, "ProblemAnalysis", (report.json(), report.text(), compiled.layouts(), fractions))
}
