//! `compile`, and the questions that its result answers.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use numpy::{PyArray1, PyArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyString, PyTuple};

use super::errors::{contradiction, refuse_impossible};
use super::interrupt::on_threads;
use super::settings::{self, Argument, Keywords, Settings, taken};
use super::{board, fraction, from_json, pickle, problem, result};
use crate::analysis::{self as engine, Distribution, Options, Scope};
use crate::board::Grid;
use crate::budget::Limit;
use crate::context::Arithmetic;
use crate::error::Result;
use crate::formats::{Format, jsonl};
use crate::request::options::{ONLY, THREADS};
use crate::request::{self, Labels, Stated};

/// What was compiled, which all the results of `assume` share.
struct Subject {
    /// With no grid, the cells have `names`.
    grid: Option<Grid>,
    names: Vec<String>,
    /// Each question has the whole of these limits.
    options: Options,
    threads: Option<usize>,
    /// The position or the problem as JSON, and the keywords that would compile it again.
    recipe: (String, Py<PyDict>),
}

/// A position or a problem that has been counted once, and can be asked many questions.
///
/// A cell is `(row, col)`, or in a problem its name. Several cells are a list, or a str such as "0,0 3,3:4,5".
#[pyclass(frozen, module = "mineproof")]
pub struct Compiled {
    subject: Arc<Subject>,
    assumptions: Vec<String>,
    /// The lock lets each question bring its own way of being interrupted.
    compiled: Mutex<engine::Compiled>,
}

impl Compiled {
    fn labels(&self) -> Labels<'_> {
        self.subject.grid.map_or(Labels::Names(&self.subject.names), Labels::Grid)
    }

    /// Lets go of the GIL while it waits, since another thread's question may take long.
    fn lock(&self, py: Python<'_>) -> MutexGuard<'_, engine::Compiled> {
        pyo3::sync::MutexExt::lock_py_attached(&self.compiled, py).unwrap_or_else(PoisonError::into_inner)
    }

    fn work<T: Send>(&self, py: Python<'_>, question: impl Fn(&engine::Compiled) -> T + Sync) -> PyResult<T> {
        let work = |options: &Options| {
            let mut compiled = self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
            compiled.options = options.clone();
            question(&compiled)
        };
        on_threads(py, self.subject.threads, &self.subject.options, work)
    }

    fn ask<T: Send>(
        &self,
        py: Python<'_>,
        question: impl Fn(&engine::Compiled) -> Result<std::result::Result<T, Limit>> + Sync,
    ) -> PyResult<T> {
        Ok(self.work(py, question)???)
    }

    fn cells(&self, cells: &Bound<'_, PyAny>) -> PyResult<Vec<usize>> {
        Ok(self.labels().cells(words(cells)?.iter().map(String::as_str))?)
    }

    /// The exact chance of each number of mines on a cell, which is given as one argument or as two.
    fn chances(&self, cell: &Bound<'_, PyTuple>) -> PyResult<Vec<crate::BigRational>> {
        let word = if cell.len() == 1 { word(&cell.get_item(0)?) } else { word(cell) }?;
        let &[index] = &self.labels().cells([word.as_str()])?[..] else {
            return Err(PyValueError::new_err("give one cell"));
        };
        Ok(self.lock(cell.py()).distribution(index).unwrap_or_default())
    }

    fn assuming(&self, py: Python<'_>, assumptions: Vec<String>) -> PyResult<Self> {
        let compiled = self.work(py, |it| self.labels().assume(it, &assumptions))??;
        problem::check_limit(py, &compiled, self.labels(), &self.subject.options)?;
        if compiled.is_consistent() == Ok(false) {
            return Err(contradiction("the assumptions cannot hold".into(), Vec::new()));
        }
        let assumptions = [self.assumptions.clone(), assumptions].concat();
        Ok(Self { subject: self.subject.clone(), assumptions, compiled: Mutex::new(compiled) })
    }
}

/// Several cells in the words of the command line. They come as a list, or in those words already.
pub fn words(cells: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
    match cells.cast::<PyString>() {
        Ok(text) => Ok(text.to_cow()?.split_whitespace().map(String::from).collect()),
        Err(_) => cells.try_iter()?.map(|cell| word(&cell?)).collect(),
    }
}

/// A cell in the words of the command line.
fn word(cell: &Bound<'_, PyAny>) -> PyResult<String> {
    if cell.is_instance_of::<PyString>() {
        return Ok(cell.to_string());
    }
    match cell.len() {
        Ok(2) => settings::cell(cell).map(|cell| format!("{},{}", cell.row, cell.col)),
        _ => Err(PyTypeError::new_err(format!("a cell is (row, col) or a name, not {}", cell.repr()?))),
    }
}

/// Assumptions in the words of the command line. They come as a dict, or in those words already.
pub fn assumptions(given: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
    let assumption = |(cell, value): (Bound<'_, PyAny>, Bound<'_, PyAny>)| match value.extract() {
        Ok(is_mine) => Ok(format!("{}={}", word(&cell)?, if is_mine { "mine" } else { "safe" })),
        Err(_) => Ok(format!("{}={value}", word(&cell)?)),
    };
    match given.cast::<PyDict>() {
        Ok(dict) => dict.iter().map(assumption).collect(),
        Err(_) if given.is_instance_of::<PyString>() => Ok(vec![given.to_string()]),
        Err(_) => given
            .extract()
            .map_err(|_| PyTypeError::new_err(r#"assumptions are a dict, such as {(0, 1): "mine"}"#)),
    }
}

/// A dict that a notebook shows as a table, with a column for each of the `headings`.
fn table<'py, T, Key: IntoPyObject<'py>>(
    py: Python<'py>,
    headings: Vec<String>,
    table: &Distribution<T>,
    key: impl Fn(&T) -> PyResult<Key>,
) -> PyResult<Bound<'py, PyAny>> {
    let rows = PyDict::new(py);
    for (outcome, chance) in table.outcomes().iter().zip(table.fractions()) {
        py.check_signals()?;
        rows.set_item(key(outcome)?, fraction(py, chance)?)?;
    }
    result(py, "Table", (rows, headings))
}

#[pymethods]
impl Compiled {
    /// The joint table of some cells: a dict from each combination of mines that can happen to its Fraction.
    fn joint<'py>(&self, cells: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (py, cells) = (cells.py(), self.cells(cells)?);
        let headings = cells.iter().map(|&cell| self.labels().name(cell)).collect();
        table(py, headings, &self.ask(py, |it| it.joint(cells.iter().copied()))?, |mines| {
            PyTuple::new(py, mines)
        })
    }

    /// A dict from each number of mines that some cells can hold together to its Fraction.
    fn mines_in<'py>(&self, cells: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (py, cells) = (cells.py(), self.cells(cells)?);
        table(py, vec!["mines".into()], &self.ask(py, |it| it.mines_in(cells.iter().copied()))?, |&mines| {
            Ok(mines)
        })
    }

    /// A k x k array for k cells: at [i, j], the chance that cells i and j both hold a mine.
    fn pairs<'py>(&self, cells: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (py, cells) = (cells.py(), self.cells(cells)?);
        let both = self.ask(py, |it| it.pairs(cells.iter().copied()))?.both;
        Ok(PyArray1::from_vec(py, both.concat()).reshape([both.len(); 2])?.into_any())
    }

    /// A dict from each total of mines to its number of layouts. The total that was given, and any weights, are ignored.
    fn polynomial<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.ask(py, |it| Ok(it.polynomial()))?.into_py_dict(py)
    }

    /// The natural logarithm of the summed weight of the layouts, under a density or the cells' priors.
    #[getter]
    fn log_weight(&self, py: Python<'_>) -> Option<f64> {
        self.lock(py).log_weight()
    }

    /// Up to `most` different layouts; `layouts` says how many there are in all.
    ///
    /// For a board they are an N x H x W array that is True on mines, and for a problem a list of dicts.
    fn list<'py>(&self, py: Python<'py>, most: i64) -> PyResult<Bound<'py, PyAny>> {
        let most = settings::count("most", most)?;
        let layouts = self.ask(py, |it| it.list(most))?.layouts;
        let Some(grid) = self.subject.grid else {
            let by_name = |layout: &Vec<u8>| self.subject.names.iter().zip(layout).into_py_dict(py);
            return layouts.iter().map(by_name).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py);
        };
        let mines = PyArray1::from_iter(py, layouts.iter().flatten().map(|&mines| mines > 0));
        Ok(mines.reshape([layouts.len(), grid.height(), grid.width()])?.into_any())
    }

    /// The same, given more: a dict from cells to "mine", "safe" or a number. This one is left as it is.
    ///
    /// On a board, a number means that the cell is safe and shows it. In a problem, it is the mines that the cell
    /// holds. Raises InconsistentError if the assumptions cannot hold.
    fn assume(&self, assumptions: &Bound<'_, PyAny>) -> PyResult<Self> {
        self.assuming(assumptions.py(), self::assumptions(assumptions)?)
    }

    /// The probability of all that has been assumed, as a Fraction.
    #[getter]
    fn given<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        fraction(py, self.ask(py, |it| Ok(it.given()))?)
    }

    /// The chance that a cell holds any mine, as a Fraction.
    #[pyo3(signature = (*cell))]
    fn fraction<'py>(&self, cell: &Bound<'py, PyTuple>) -> PyResult<Bound<'py, PyAny>> {
        let empty = fraction(cell.py(), self.chances(cell)?.into_iter().next().unwrap_or_default())?;
        1.into_bound_py_any(cell.py())?.sub(empty)
    }

    /// At m, the chance that a cell holds m mines, as a Fraction.
    #[pyo3(signature = (*cell))]
    fn distribution<'py>(&self, cell: &Bound<'py, PyTuple>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.chances(cell)?.into_iter().map(|chance| fraction(cell.py(), chance)).collect()
    }

    /// The number of layouts that fit, whatever they weigh.
    #[getter]
    fn layouts(&self, py: Python<'_>) -> Option<crate::BigUint> {
        self.lock(py).layouts().cloned()
    }

    /// A dict from each forced cell to the number of mines that it holds.
    #[getter]
    fn forced<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        problem::forced(py, &self.lock(py), self.labels())
    }

    /// With `stats=True`, what the count did, as a dict; otherwise None.
    #[getter]
    fn stats<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let stats = self.lock(py).stats().map(request::stats_json);
        stats.map(|stats| from_json(py, &stats.to_string())).transpose()
    }

    fn __repr__(&self) -> String {
        let subject = match self.subject.grid {
            Some(grid) => format!("{}x{}", grid.width(), grid.height()),
            None => crate::wording::counted(self.subject.names.len(), "cell"),
        };
        let given = if self.assumptions.is_empty() { "" } else { ", given " };
        format!("<Compiled of {subject}{given}{}>", self.assumptions.join(" "))
    }

    /// The tables can be far larger than what they were made from, so a pickle holds that, and compiles it again.
    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<pickle::Reduced<'py>> {
        let (text, keywords) = &this.get().subject.recipe;
        pickle::reduce(this, (text, keywords, &this.get().assumptions))
    }

    #[staticmethod]
    fn _restore(state: (Bound<'_, PyAny>, Bound<'_, PyDict>, Vec<String>)) -> PyResult<Self> {
        let (source, keywords, assumptions) = state;
        let compiled = compile(&source, None, None, Some(&keywords))?;
        if assumptions.is_empty() { Ok(compiled) } else { compiled.assuming(source.py(), assumptions) }
    }
}

/// Counts a position or a problem once, exactly, and keeps the tables for further questions.
///
/// It takes and raises what `analyze` does. The limits apply to the count, and then to each question.
#[pyfunction]
#[pyo3(signature = (board, mines=None, legend=None, **options))]
pub fn compile(
    board: &Bound<'_, PyAny>,
    mines: Option<i64>,
    legend: Argument<'_, '_>,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Compiled> {
    // The assumptions are no part of the recipe, and are added to what was compiled without them.
    let (py, assumptions) = (board.py(), Keywords(options).with("assume", assumptions)?);
    let mut settings = Settings::new(taken::QUERY | ONLY | THREADS, mines, legend, options)?;
    if settings.engine.scope == Scope::Forced || settings.engine.arithmetic == Arithmetic::Float {
        return Err(PyValueError::new_err("compile counts exactly, so it takes no only='forced' or floats"));
    }
    settings.engine.arithmetic = Arithmetic::Exact;
    let (subject, engine) = (board::subject(board, &settings)?.stated()?, &settings.engine);
    let mut compiled = on_threads(py, settings.threads, engine, |options| subject.compile(options))??
        .asking_in(Arithmetic::Exact);
    let keywords = options.map_or_else(|| Ok(PyDict::new(py)), PyDictMethods::copy)?;
    let (text, grid, names) = match subject {
        Stated::Problem(named) => {
            problem::check(py, &named, &mut compiled, engine)?;
            (problem::text(board, &settings)?.unwrap_or_default(), None, named.cells)
        }
        Stated::Board(position) => {
            problem::check_limit(py, &compiled, Labels::Grid(position.grid()), engine)?;
            if compiled.is_consistent() == Ok(false) {
                return Err(refuse_impossible(py, &position, engine));
            }
            keywords.set_item("format", Format::Jsonl.to_string())?;
            keywords.set_item("click", py.None())?;
            (jsonl::to_line("board", &position), Some(position.grid()), Vec::new())
        }
    };
    let (threads, recipe) = (settings.threads, (text, keywords.unbind()));
    let subject = Arc::new(Subject { grid, names, options: settings.engine, threads, recipe });
    let compiled = Compiled { subject, assumptions: Vec::new(), compiled: Mutex::new(compiled) };
    if let Some(assumptions) = assumptions { compiled.assuming(py, assumptions) } else { Ok(compiled) }
}
