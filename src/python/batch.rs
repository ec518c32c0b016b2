//! `analyze_many` and its result.

use std::sync::Arc;

use numpy::{Element, PyArray1, PyArray3, PyArrayMethods};
use pyo3::exceptions::{PyIndexError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyDict, PyString};
use rayon::prelude::*;

use super::analysis::{Analysis, not_counted};
use super::errors::warn_if_rough;
use super::interrupt::{interruptible, pool};
use super::settings::{Argument, Settings, count, taken};
use super::solved::{PickledAnalysis, Solved};
use super::{board, pickle};
use crate::analysis::{self as engine, Options, Scope, Status};
use crate::board::Position;
use crate::budget::Limit;
use crate::error::Result;
use crate::formats::folder;
use crate::request::options::{ASSUME, DRY_RUN};
use crate::request::{Stated, Subject};

/// The analyses of a batch: as N x H x W arrays, or one by one with `batch[i]`.
///
/// Indexing a board that is inconsistent, or that reached a limit, raises what `analyze` would.
#[pyclass(frozen, sequence, module = "mineproof")]
pub struct Batch {
    boards: Vec<Arc<Solved>>,
    is_counted: bool,
    probability: PyOnceLock<Py<PyArray3<f64>>>,
    /// The masks of safe cells and of mines.
    forced: [PyOnceLock<Py<PyArray3<bool>>>; 2],
}

impl Batch {
    fn new(boards: Vec<Arc<Solved>>, is_counted: bool) -> Self {
        Self {
            boards,
            is_counted,
            probability: PyOnceLock::new(),
            forced: [PyOnceLock::new(), PyOnceLock::new()],
        }
    }

    /// An array with a layer for each board, made when it is first asked for.
    fn stacked<T: Element + Copy>(
        &self,
        py: Python<'_>,
        kept: &PyOnceLock<Py<PyArray3<T>>>,
        blank: T,
        fill: impl Fn(&Solved, &mut [T]),
    ) -> PyResult<Py<PyArray3<T>>> {
        let array = kept.get_or_try_init(py, || {
            let shape = |board: &Arc<Solved>| (board.position.grid().height(), board.position.grid().width());
            let (height, width) = self.boards.first().map_or((0, 0), shape);
            if self.boards.iter().any(|board| shape(board) != (height, width)) {
                return Err(PyValueError::new_err(
                    "the boards differ in size, so take them one by one: batch[i]",
                ));
            }
            let mut values = vec![blank; self.boards.len() * height * width];
            values
                .chunks_mut((height * width).max(1))
                .zip(&self.boards)
                .for_each(|(layer, board)| fill(board, layer));
            Ok(PyArray1::from_vec(py, values).reshape([self.boards.len(), height, width])?.unbind())
        })?;
        Ok(array.clone_ref(py))
    }

    fn mask(&self, py: Python<'_>, mine: bool) -> PyResult<Py<PyArray3<bool>>> {
        self.stacked(py, &self.forced[usize::from(mine)], false, |board, layer| {
            for forced in board.analysis.forced() {
                layer[board.position.grid().index(forced.cell)] = forced.mine == mine;
            }
        })
    }

    fn failures(&self) -> impl Iterator<Item = usize> {
        (0..self.boards.len()).filter(|&index| !self.boards[index].is_ok())
    }
}

#[pymethods]
impl Batch {
    /// The chance of a mine on each cell: NaN on open cells, and all over a board that is not ok.
    #[getter]
    fn probability(&self, py: Python<'_>) -> PyResult<Py<PyArray3<f64>>> {
        if !self.is_counted {
            return Err(not_counted());
        }
        self.stacked(py, &self.probability, f64::NAN, |board, layer| {
            if let Some(values) = board.analysis.probabilities().filter(|_| board.is_ok()) {
                layer.copy_from_slice(values);
            }
        })
    }

    /// True on the hidden cells that are proved safe.
    #[getter]
    fn safe(&self, py: Python<'_>) -> PyResult<Py<PyArray3<bool>>> {
        self.mask(py, false)
    }

    /// True on the hidden cells that are proved to be mines. Flags are not marked.
    #[getter]
    fn mines(&self, py: Python<'_>) -> PyResult<Py<PyArray3<bool>>> {
        self.mask(py, true)
    }

    /// True for each board that has an answer, be it an estimate that was asked for.
    #[getter]
    fn ok<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        PyArray1::from_iter(py, self.boards.iter().map(|board| board.is_ok()))
    }

    /// For each board: its estimated error, or NaN if it was not estimated.
    #[getter]
    fn estimated_error<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f64>> {
        PyArray1::from_iter(
            py,
            self.boards.iter().map(|board| board.analysis.estimated_error().unwrap_or(f64::NAN)),
        )
    }

    /// "ok", "estimated", "inconsistent" or "partial", for each board.
    #[getter]
    fn status(&self) -> Vec<&str> {
        self.boards.iter().map(|board| board.status()).collect()
    }

    fn __len__(&self) -> usize {
        self.boards.len()
    }

    fn __getitem__(&self, py: Python<'_>, index: isize) -> PyResult<Analysis> {
        let index =
            if index < 0 { self.boards.len().checked_add_signed(index) } else { Some(index as usize) };
        let board = index.and_then(|index| self.boards.get(index));
        Analysis::new(py, board.ok_or_else(|| PyIndexError::new_err("the batch has no such board"))?.clone())
    }

    fn __iter__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let builtins = this.py().import("builtins")?;
        let indices = builtins.call_method1("range", (this.get().boards.len(),))?;
        builtins.call_method1("map", (this.getattr("__getitem__")?, indices))
    }

    fn __repr__(&self) -> String {
        format!("<Batch of {}: {} ok>", self.boards.len(), self.boards.len() - self.failures().count())
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<pickle::Reduced<'py>> {
        let boards: Vec<_> = this.get().boards.iter().map(|board| board.pickled(this.py())).collect();
        pickle::reduce(this, (boards, this.get().is_counted))
    }

    #[staticmethod]
    fn _restore(state: (Vec<PickledAnalysis>, bool)) -> PyResult<Self> {
        let boards = state.0.into_iter().map(|board| Solved::unpickled(board).map(Arc::new));
        Ok(Self::new(boards.collect::<PyResult<_>>()?, state.1))
    }
}

/// The named boards and problems of an array, an iterable of them, or the Path of a file or a folder.
pub fn subjects(boards: &Bound<'_, PyAny>, settings: &Settings) -> PyResult<Vec<(String, Stated)>> {
    let (py, options) = (boards.py(), &settings.read);
    let named = |name: String, subject: PyResult<Subject>| match subject {
        Ok(subject) => Ok((name, subject.stated()?)),
        Err(error) if error.is_instance_of::<PyValueError>(py) => {
            Err(PyValueError::new_err(format!("{name}: {}", error.value(py))))
        }
        Err(error) => Err(error),
    };
    if let Some(path) = board::path(boards)? {
        let files = if path.is_dir() { folder::list(&path, options).boards } else { vec![path] };
        let entries = files.iter().flat_map(|file| crate::formats::file::argument(file, options));
        let subject = |reading: Result<_>| match reading {
            Ok(reading) => Ok(Subject::Board(board::noted(py, reading)?.into_position()?)),
            Err(error) => Ok(Subject::of(Err(error))?.checked(settings)?),
        };
        return entries.map(|entry| named(entry.name, subject(entry.reading))).collect();
    }
    if boards.is_instance_of::<PyString>()
        || boards.is_instance_of::<PyBytes>()
        || boards.is_instance_of::<PyDict>()
    {
        return Err(PyTypeError::new_err("expected several boards: a list, an N x H x W array or a Path"));
    }
    let read = |(index, board): (usize, PyResult<Bound<'_, PyAny>>)| {
        py.check_signals()?;
        named(format!("board {index}"), board::subject(&board?, settings))
    };
    boards.try_iter()?.enumerate().map(read).collect()
}

/// The same, for a function whose result is arrays.
pub fn positions(boards: &Bound<'_, PyAny>, settings: &Settings) -> PyResult<Vec<(String, Position)>> {
    let position = |(name, subject)| match subject {
        Stated::Board(position) => Ok((name, position)),
        Stated::Problem(_) => {
            Err(PyValueError::new_err(format!("{name}: a problem has no grid, and so no array")))
        }
    };
    subjects(boards, settings)?.into_iter().map(position).collect()
}

fn with_totals(positions: Vec<Position>, totals: &Bound<'_, PyAny>) -> PyResult<Vec<Position>> {
    if totals.len()? != positions.len() {
        let (given, needed) = (totals.len()?, positions.len());
        return Err(PyValueError::new_err(format!("mines has {given} totals, for {needed} boards")));
    }
    let with_total = |(position, total): (Position, PyResult<Bound<'_, PyAny>>)| {
        Ok(match total?.extract()? {
            Some(total) => position.with_mines(Some(count("mines", total)?)),
            None => position,
        })
    };
    positions.into_iter().zip(totals.try_iter()?).map(with_total).collect()
}

fn solve_all(positions: Vec<Position>, options: &Options) -> Result<Option<Vec<Arc<Solved>>>> {
    let solve = |position: Position| {
        let analysis = engine::analyze(&position, options)?;
        // `None` ends the whole batch at once.
        let is_cancelled = matches!(analysis.status(), Status::Partial(Limit::Cancelled));
        Ok((!is_cancelled).then(|| Arc::new(Solved::new(position, analysis))))
    };
    positions.into_par_iter().map(solve).collect()
}

/// Analyses a batch on all cores, without the GIL.
///
/// `boards` is an N x H x W array, any iterable of what `analyze` takes, or the Path of a file or a
/// folder. `mines` is one total, or one for each board. The limits apply to each board. A board that
/// is inconsistent, or that reaches a limit, does not stop the rest: there is a warning, and `.ok`
/// says which.
#[pyfunction]
#[pyo3(signature = (boards, mines=None, legend=None, *, threads=None, **options))]
pub fn analyze_many(
    boards: &Bound<'_, PyAny>,
    mines: Argument<'_, '_>,
    legend: Argument<'_, '_>,
    threads: Option<i64>,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Batch> {
    let py = boards.py();
    let totals = mines.filter(|mines| mines.len().is_ok());
    let total = mines.filter(|_| totals.is_none()).map(|mines| mines.extract()).transpose()?;
    let settings = Settings::new(taken::ANALYZE & !(ASSUME | DRY_RUN), total, legend, options)?;
    let mut positions: Vec<Position> =
        positions(boards, &settings)?.into_iter().map(|named| named.1).collect();
    if let Some(totals) = totals {
        positions = with_totals(positions, totals)?;
    }
    let pool = pool(count("threads", threads.unwrap_or(0))?)?;
    let boards =
        interruptible(py, &settings.engine, |options| pool.install(|| solve_all(positions, options)))??;
    let batch = Batch::new(boards.unwrap_or_default(), settings.engine.scope != Scope::Forced);
    if let Some(first) = batch.failures().next() {
        let (failed, all) = (batch.failures().count(), batch.boards.len());
        board::warn(
            py,
            &format!("{failed} of {all} boards have no answer, first board {first}: see .ok and .status"),
        )?;
    }
    let roughest = batch.boards.iter().map(|board| &board.analysis).max_by(|one, other| {
        one.estimated_error().unwrap_or(0.0).total_cmp(&other.estimated_error().unwrap_or(0.0))
    });
    roughest.map_or(Ok(()), |analysis| warn_if_rough(py, analysis))?;
    Ok(batch)
}
