//! `explain` and its result.

use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::interrupt::on_threads;
use super::settings::{self, Argument, Settings, taken};
use super::{board, from_json, name_of, pickle};
use crate::error::{Error, Result};
use crate::proof;
use crate::render::html::escape;
use crate::request::Stated;
use crate::request::options::THREADS;

/// Stands for a page's title until the user gives one. Nothing else in a page has this character.
const TITLE: &str = "\0";

/// Why cells are forced, or why a position is impossible. `str()` gives the derivation in words.
#[pyclass(frozen, module = "mineproof")]
pub struct Explanation {
    source: ExplanationSource,
    /// The limit that cut the derivation short ("time" or "memory"), or None if it is complete.
    #[pyo3(get)]
    limit: Option<String>,
}

#[derive(Clone, Copy)]
enum Form {
    Json,
    Text,
    Svg,
    Html,
}

/// For each [`Form`], whether it could be made, and its text or else the reason.
type Forms = [(bool, String); 4];

enum ExplanationSource {
    Derived(Box<proof::Explanation>),
    Unpickled(Forms),
}

impl Explanation {
    fn form(&self, form: Form) -> Result<String> {
        match (&self.source, form) {
            (ExplanationSource::Derived(it), Form::Json) => Ok(it.to_json("board")),
            (ExplanationSource::Derived(it), Form::Text) => Ok(it.to_string()),
            (ExplanationSource::Derived(it), Form::Svg) => it.to_svg(),
            (ExplanationSource::Derived(it), Form::Html) => it.to_html(TITLE),
            (ExplanationSource::Unpickled(forms), _) => match forms[form as usize].clone() {
                (true, text) => Ok(text),
                (false, reason) => Err(Error::Invalid(reason)),
            },
        }
    }
}

#[pymethods]
impl Explanation {
    /// What `mineproof explain --json` prints, as a dict.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        from_json(py, &self.form(Form::Json)?)
    }

    /// A dict for each forced cell, in the order of the derivation: row, col, mine, model, clues and more.
    #[getter]
    fn steps<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.to_dict(py)?.get_item("steps")
    }

    /// The board with its deductions, as the text of an SVG file.
    fn to_svg(&self) -> PyResult<String> {
        Ok(self.form(Form::Svg)?)
    }

    /// A page that walks through the steps.
    #[pyo3(signature = (title="Explanation"))]
    fn to_html(&self, title: &str) -> PyResult<String> {
        Ok(self.form(Form::Html)?.replace(TITLE, &escape(title)))
    }

    fn _repr_svg_(&self) -> Option<String> {
        self.to_svg().ok()
    }

    fn __repr__(&self) -> PyResult<String> {
        Ok(self.form(Form::Text)?)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<pickle::Reduced<'py>> {
        let forms: Forms = [Form::Json, Form::Text, Form::Svg, Form::Html].map(|form| {
            this.get().form(form).map_or_else(|why| (false, why.to_string()), |text| (true, text))
        });
        pickle::reduce(this, (forms, this.get().limit.clone()))
    }

    #[staticmethod]
    fn _restore(state: (Forms, Option<String>)) -> Self {
        Self { source: ExplanationSource::Unpickled(state.0), limit: state.1 }
    }
}

/// Derives each forced cell step by step, or with `cell=(row, col)` explains that one, forced or not.
///
/// It takes the options of `analyze` that say what to count, and how. An impossible position is explained, not raised.
#[pyfunction]
#[pyo3(signature = (board, mines=None, legend=None, *, cell=None, **options))]
pub fn explain<'py>(
    board: &Bound<'py, PyAny>,
    mines: Option<i64>,
    legend: Argument<'_, '_>,
    cell: Argument<'_, '_>,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let settings = Settings::new(taken::EXPLAIN | THREADS, mines, legend, options)?;
    let position = match board::assumed(board, &settings)? {
        Stated::Board(position) => position,
        Stated::Problem(named) => {
            return super::puzzle::explain(board.py(), named, cell.map(ToString::to_string), &settings);
        }
    };
    let cell = cell.map(settings::cell).transpose()?;
    let explanation = on_threads(board.py(), settings.threads, &settings.engine, |options| match cell {
        Some(cell) => proof::explain_cell(&position, cell, options),
        None => proof::explain(&position, options),
    })??;
    let limit = explanation.limit().map(name_of);
    if let Some(limit) = &limit {
        board::warn(
            board.py(),
            &format!("the {limit} limit was reached, so the explanation is not complete"),
        )?;
    }
    let explanation = Explanation { source: ExplanationSource::Derived(Box::new(explanation)), limit };
    Bound::new(board.py(), explanation).map(Bound::into_any)
}
