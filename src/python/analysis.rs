//! `analyze` and its result.

use std::path::PathBuf;
use std::sync::Arc;

use num_bigint::BigUint;
use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray2};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyDict;

use super::errors::{contradicted, forced, in_keywords, warn_if_rough};
use super::interrupt::on_threads;
use super::settings::{Argument, Keywords, Settings, taken};
use super::solved::{PickledAnalysis, Solved};
use super::{Pair, board, compiled, fraction, from_json, name_of, pair, pickle, problem, result};
use crate::lab::run::{RunPart, Shards};
use crate::lab::split::{self, SplitEnd};
use crate::render::json;
use crate::request::options::{DRY_RUN, OptionSet, PARTS, SPLIT, THREADS};
use crate::request::{Answer, Question, Style};
use crate::{Cell, Error, Options};

/// Every forced cell and every probability of a position. A cell is `(row, col)`.
#[pyclass(frozen, module = "mineproof")]
pub struct Analysis {
    solved: Arc<Solved>,
    /// Kept, so that `result.probability[row, col]` in a loop does not copy the board each time.
    probability: PyOnceLock<Py<PyArray2<f64>>>,
}

impl Analysis {
    pub fn new(py: Python<'_>, solved: Arc<Solved>) -> PyResult<Self> {
        solved.check(py)?;
        Ok(Self { solved, probability: PyOnceLock::new() })
    }
}

pub fn not_counted() -> PyErr {
    PyValueError::new_err("only='forced' computes no probabilities")
}

#[pymethods]
impl Analysis {
    /// The chance of a mine on each cell, as an H x W array.
    ///
    /// It is NaN on open cells, and exactly 0 or 1 on forced cells and trusted flags, and on no others.
    #[getter]
    fn probability(&self, py: Python<'_>) -> PyResult<Py<PyArray2<f64>>> {
        let array = self.probability.get_or_try_init(py, || {
            let (values, width) =
                (self.solved.analysis.probabilities().ok_or_else(not_counted)?, self.shape().1);
            let array = Array2::from_shape_fn(self.shape(), |(row, col)| values[row * width + col]);
            PyResult::Ok(array.into_pyarray(py).unbind())
        })?;
        Ok(array.clone_ref(py))
    }

    /// The exact chance of a mine on a cell, as a Fraction, or None if the cell is open.
    fn fraction<'py>(&self, py: Python<'py>, row: isize, col: isize) -> PyResult<Option<Bound<'py, PyAny>>> {
        let (height, width) = self.shape();
        let within = |index: isize, side| usize::try_from(index).ok().filter(|&index| index < side);
        let cell = within(row, height).zip(within(col, width)).map(Cell::from).ok_or_else(|| {
            PyIndexError::new_err(format!(
                "cell ({row}, {col}) is off a board of {height} rows and {width} columns"
            ))
        })?;
        self.solved.analysis.probabilities().ok_or_else(not_counted)?;
        if self.solved.analysis.estimated_error().is_some() {
            return Err(PyValueError::new_err("this is an estimate, so it has no fractions"));
        }
        if self.solved.layouts().is_none() {
            return Err(PyValueError::new_err(
                "this was counted in floats: for fractions, give arithmetic='exact'",
            ));
        }
        py.detach(|| self.solved.fraction(cell)).map(|value| fraction(py, value)).transpose()
    }

    /// The number of layouts that fit, or None if they were not counted exactly.
    #[getter]
    fn layouts(&self) -> Option<&BigUint> {
        self.solved.layouts()
    }

    /// In float arithmetic, how far a probability can be from the truth; otherwise None.
    #[getter]
    fn error_bound(&self) -> Option<f64> {
        self.solved.error_bound()
    }

    /// None unless the probabilities are estimates. Then it is how far from the truth they are judged to be at most.
    #[getter]
    fn estimated_error(&self) -> Option<f64> {
        self.solved.analysis.estimated_error()
    }

    /// The natural logarithm of the number of layouts, if they were counted or estimated.
    #[getter]
    fn log_layouts(&self) -> Option<f64> {
        self.solved.log_layouts()
    }

    /// The natural logarithm of the summed weight of the layouts under a density; with none, `log_layouts`.
    #[getter]
    fn log_weight(&self) -> Option<f64> {
        self.solved.log_weight()
    }

    /// Whether `safe` and `mines` are known to hold every forced cell.
    #[getter]
    fn forced_complete(&self) -> bool {
        self.solved.forced_complete()
    }

    /// The hidden cells that are safe in every layout, row by row.
    #[getter]
    fn safe(&self) -> Vec<Pair> {
        forced(&self.solved.analysis, false)
    }

    /// The hidden cells that are mines in every layout, row by row. Flags are not listed.
    #[getter]
    fn mines(&self) -> Vec<Pair> {
        forced(&self.solved.analysis, true)
    }

    /// What forces each forced cell: "1" or "2" (single clues), "3" (clues together) or "total".
    #[getter]
    fn models<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let forced = self.solved.analysis.forced().iter();
        pyo3::types::IntoPyDict::into_py_dict(
            forced.map(|forced| (pair(forced.cell), name_of(forced.model))),
            py,
        )
    }

    /// The hidden cell that is least likely to be a mine, if there is one.
    #[getter]
    fn safest(&self) -> Option<Pair> {
        self.solved.analysis.safest().map(pair)
    }

    /// With `stats=True`, what the count did, as a dict; otherwise None.
    #[getter]
    fn stats<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.solved.stats().map(|stats| from_json(py, &stats)).transpose()
    }

    /// The numbers of rows and columns.
    #[getter]
    fn shape(&self) -> Pair {
        let grid = self.solved.position.grid();
        (grid.height(), grid.width())
    }

    /// The position that was analysed, as .mine text.
    #[getter]
    fn board(&self) -> String {
        self.solved.position.to_string()
    }

    /// The heat map, as the text of an SVG file.
    fn to_svg(&self) -> PyResult<String> {
        Ok(self.solved.analysis.to_svg(&self.solved.position)?)
    }

    /// A board too large to draw falls back on its repr.
    fn _repr_svg_(&self) -> Option<String> {
        self.to_svg().ok()
    }

    fn __repr__(&self) -> String {
        let (height, width) = self.shape();
        let (safe, mines) = (self.safe().len(), self.mines().len());
        let safest = self.safest().map(|cell| format!(", safest {cell:?}")).unwrap_or_default();
        let note = self.solved.analysis.estimate_note().map(|note| format!(", {note}")).unwrap_or_default();
        format!("<Analysis of {width}x{height}: {safe} safe, {mines} mines{safest}{note}>")
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<pickle::Reduced<'py>> {
        pickle::reduce(this, this.get().solved.pickled(this.py()))
    }

    #[staticmethod]
    fn _restore(py: Python<'_>, state: PickledAnalysis) -> PyResult<Self> {
        Self::new(py, Arc::new(Solved::unpickled(state)?))
    }
}

/// Finds every forced cell and every probability of a position.
///
/// `board` is .mine text, a link, a list of rows, a 2-D array, a JSON position as a dict, or the
/// Path or bytes of a file. `mines` counts the whole board, flags included. `legend` says what the
/// symbols of rows and arrays mean: a preset such as "toollib", or {"hidden": -1, "flag": 9}.
///
/// The options are topology, click, format, density, flags ("trust", "ignore"), only ("forced",
/// "probabilities"), arithmetic ("auto", "exact", "float"), time_limit (seconds) and memory_limit (MiB).
/// estimate=True allows an estimate where a count is past the limits, and "always" does not try to count;
/// estimate_error is its target. threads shares one large count, stats=True fills in `.stats`, and plan_seed
/// picks another plan. dry_run=True counts nothing, and gives a Forecast.
///
/// split=True counts exactly, in about `parts` parts, which a `journal` records. With shard="I/N" it counts only
/// its share of them, and gives None: see `merge`.
///
/// `assume` is a dict from cells to "mine", "safe" or the number shown. A problem with no grid, as a dict or a
/// file, takes the place of a board and gives a ProblemAnalysis.
///
/// Raises InconsistentError if no layout fits, and LimitError if a limit stops the work.
#[pyfunction]
#[pyo3(signature = (board, mines=None, legend=None, **options))]
pub fn analyze<'py>(
    board: &Bound<'py, PyAny>,
    mines: Option<i64>,
    legend: Argument<'_, '_>,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, (settings, part)) = (board.py(), splittable(taken::ANALYZE, mines, legend, options)?);
    let (subject, engine) = (board::subject(board, &settings)?, &settings.engine);
    if !settings.split {
        let answer =
            on_threads(py, settings.threads, engine, |options| subject.analyze(&settings, options))??;
        return result_of(py, answer, engine);
    }
    let count =
        |options: &Options| split::count(("board", subject), (None, &settings), false, &part, None, options);
    split_result(py, on_threads(py, settings.threads, engine, count)?)
}

/// Asks one question about several cells or the layouts, and gives the dict that `mineproof query --json` prints.
///
/// The question is one of joint=CELLS, mines_in=CELLS, pairs=CELLS, polynomial=True and list=N. It takes and raises
/// what `analyze` does, so `estimate=True` reaches past a count. For many exact questions, `compile` is faster.
#[pyfunction]
#[pyo3(signature = (board, mines=None, legend=None, **options))]
pub fn query<'py>(
    board: &Bound<'py, PyAny>,
    mines: Option<i64>,
    legend: Argument<'_, '_>,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, keywords) = (board.py(), Keywords(options));
    let cells = |key| keywords.with(key, |cells| Ok(compiled::words(cells)?.join(" ")));
    let questions = [
        cells("joint")?.map(Question::Joint),
        cells("mines_in")?.map(Question::MinesIn),
        cells("pairs")?.map(Question::Pairs),
        keywords.flag("polynomial")?.then_some(Question::Polynomial),
        keywords.count("list")?.map(Question::List),
    ];
    let [question] = &Vec::from_iter(questions.into_iter().flatten())[..] else {
        return Err(PyValueError::new_err("ask one question: joint, mines_in, pairs, polynomial or list"));
    };
    let (settings, part) = splittable(taken::QUERY | taken::ESTIMATING | DRY_RUN, mines, legend, options)?;
    let named = ("board", board::subject(board, &settings)?);
    let ask = |options: &Options| match settings.split {
        true => split::count(named, (Some(question), &settings), true, &part, None, options),
        false => Ok(SplitEnd::Asked(question.answer(named, &settings, &options.start(), true)?)),
    };
    split_result(py, on_threads(py, settings.threads, &settings.engine, ask)?)
}

/// The settings of work that takes these options and can be split, with its journal and its shard.
fn splittable(
    taken: OptionSet,
    mines: Option<i64>,
    legend: Argument<'_, '_>,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<(Settings, RunPart)> {
    let keywords = Keywords(options);
    let part = RunPart { journal: keywords.get("journal")?, shard: keywords.parsed("shard")? };
    let settings = Settings::new(taken | THREADS | SPLIT | PARTS, mines, legend, options)?;
    if !settings.split && (part.journal.is_some() || part.shard.is_some()) {
        return Err(PyValueError::new_err("journal and shard go with split=True"));
    }
    Ok((settings, part))
}

fn split_result(py: Python<'_>, end: anyhow::Result<SplitEnd>) -> PyResult<Bound<'_, PyAny>> {
    match end.map_err(failure)? {
        SplitEnd::Whole(answer) => result_of(py, answer, &split::unlimited()),
        SplitEnd::Asked((line, _)) => result(py, "checked_answer", (from_json(py, &line)?,)),
        SplitEnd::Shard { .. } => Ok(py.None().into_bound(py)),
        SplitEnd::Stopped(limit, why) => board::warn(py, &why).and(Err(limit.into())),
    }
}

/// Adds up the journals of all the shards of a split count, and gives what `analyze` or `query` would.
#[pyfunction]
pub fn merge(py: Python<'_>, journals: Vec<PathBuf>) -> PyResult<Bound<'_, PyAny>> {
    if journals.is_empty() {
        return Err(PyValueError::new_err("give a journal for each shard"));
    }
    let shards = Shards::open(&journals)?;
    if ![split::COMMAND, split::QUERY_COMMAND].contains(&shards.command()) {
        return Err(PyValueError::new_err("these are not journals of a split count: use `mineproof merge`"));
    }
    split_result(py, py.detach(|| split::merge(&shards, true)).map(|it| it.2))
}

fn failure(error: anyhow::Error) -> PyErr {
    error
        .downcast::<Error>()
        .map_or_else(|other| PyValueError::new_err(in_keywords(&format!("{other:#}"))), PyErr::from)
}

fn result_of<'py>(py: Python<'py>, answer: Answer, options: &Options) -> PyResult<Bound<'py, PyAny>> {
    match answer {
        Answer::Board(position, analysis) => {
            warn_if_rough(py, &analysis)?;
            Analysis::new(py, Arc::new(Solved::new(position, analysis)))?.into_bound_py_any(py)
        }
        Answer::Problem(named, compiled) => problem::analysis(py, &named, compiled, options),
        Answer::Rules(..) => {
            Err(PyValueError::new_err("`mineproof merge` gives minesweepr's response to rules"))
        }
        Answer::Contradiction(cell) => Err(contradicted(cell)),
        Answer::Forecast(Err(limit)) => Err(limit.into()),
        Answer::Forecast(Ok(_)) => {
            let mut report = answer.report("board", Style::default(), options)?;
            result(py, "Forecast", (json::line(&report), answer.text(&mut report, Style::default(), options)))
        }
    }
}
