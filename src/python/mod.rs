//! The native half of the Python package, which is in `mineproof/`. The doc comments of what is
//! exported are Python's docstrings.

mod advice;
mod analysis;
mod batch;
mod board;
mod callback;
mod compiled;
mod crosscheck;
mod env;
mod errors;
mod explanation;
mod game;
mod generate;
mod interrupt;
mod pickle;
mod problem;
mod proof;
mod puzzle;
mod review;
mod settings;
mod simulate;
mod solved;

use std::ffi::OsString;

use num_rational::BigRational;
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyType;

use crate::board::Cell;
use crate::stone::Game;

/// A cell as Python has it.
type Pair = (usize, usize);

fn pair(cell: Cell) -> Pair {
    (cell.row, cell.col)
}

/// The name that JSON gives a value of one of the engine's enums.
fn name_of(value: impl serde::Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().to_owned()
}

fn from_json<'py>(py: Python<'py>, text: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("json")?.call_method1("loads", (text,))
}

/// A user's value as JSON. It may hold arrays, tuples and sets.
fn to_json(value: &Bound<'_, PyAny>) -> PyResult<String> {
    value.py().import("mineproof._json")?.call_method1("dumps", (value,))?.extract()
}

/// One of the results that are plain data, and whose classes are therefore in `mineproof/_results.py`.
fn result<'py>(py: Python<'py>, class: &str, fields: impl PyCallArgs<'py>) -> PyResult<Bound<'py, PyAny>> {
    py.import("mineproof._results")?.call_method1(class, fields)
}

fn fraction_type(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
    static FRACTION: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    FRACTION.import(py, "fractions", "Fraction")
}

fn fraction(py: Python<'_>, value: BigRational) -> PyResult<Bound<'_, PyAny>> {
    fraction_type(py)?.call1(value.into_raw())
}

/// The first player's chance in the stone-drawing game, as a Fraction.
///
/// Two players draw in turn; a white stone is kept, a black one goes back, and whoever draws the
/// last white stone wins.
#[pyfunction]
fn stone(py: Python<'_>, white: i64, black: i64) -> PyResult<Bound<'_, PyAny>> {
    let game = Game::new(settings::count("white", white)? as u64, settings::count("black", black)? as u64)?;
    fraction(py, py.detach(|| game.chance()))
}

/// Runs the `mineproof` command, and returns its exit status. `program` is what would start it again.
#[pyfunction]
fn run_command(py: Python<'_>, program: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    crate::lab::bench::OWN_PROGRAM.get_or_init(|| program);
    py.detach(|| crate::cli::run(std::iter::once("mineproof".into()).chain(arguments)))
}

#[pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use super::advice::advise;
    #[pymodule_export]
    use super::analysis::{Analysis, analyze, merge, query};
    #[pymodule_export]
    use super::batch::{Batch, analyze_many};
    #[pymodule_export]
    use super::board::convert;
    #[pymodule_export]
    use super::compiled::{Compiled, compile};
    #[pymodule_export]
    use super::crosscheck::{run_crosscheck, save_failures};
    #[pymodule_export]
    use super::env::Games;
    #[pymodule_export]
    use super::explanation::{Explanation, explain};
    #[pymodule_export]
    use super::game::{Game, tiles};
    #[pymodule_export]
    use super::generate::{generate, hardness, sample};
    #[pymodule_export]
    use super::proof::{certify, certify_count, export, verify};
    #[pymodule_export]
    use super::puzzle::solve;
    #[pymodule_export]
    use super::review::review;
    #[pymodule_export]
    use super::simulate::run_simulation;
    #[pymodule_export]
    use super::{run_command, stone};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
