//! `analyze` and its result.

use std::sync::Arc;

use num_bigint::BigUint;
use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray2};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyDict;

use super::errors::{forced, warn_if_rough};
use super::interrupt::briefly_then_interruptible;
use super::settings::{Argument, Keywords, Settings};
use super::solved::{PickledAnalysis, Solved};
use super::{Pair, board, fraction, name_of, pair, pickle, problem};
use crate::analysis::{self as engine, Status};
use crate::board::Cell;
use crate::budget::Limit;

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
/// estimate_error is its target.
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
    let assumptions = Keywords(options).assumptions()?;
    let settings = Settings::new(mines, legend, options)?;
    if let Some(named) = problem::read(board, &settings)? {
        return problem::analyze(board.py(), named, &assumptions, &settings.engine);
    }
    let position = board::assumed_position(board, &settings, &assumptions)?;
    let analysis = briefly_then_interruptible(
        board.py(),
        &settings.engine,
        |options| engine::analyze(&position, options),
        |found| {
            // The short time may be the only reason for an estimate, or for the cells that it left unproved.
            let is_hurried =
                |status: &Status| matches!(status, Status::Partial(Limit::Time) | Status::Estimated(_));
            found.as_ref().is_ok_and(|found| is_hurried(found.status()) || found.no_estimate().is_some())
        },
    )??;
    warn_if_rough(board.py(), &analysis)?;
    let position = settings.engine.with_prior(&position).into_owned();
    Analysis::new(board.py(), Arc::new(Solved::new(position, analysis)))?.into_bound_py_any(board.py())
}
