//! From the objects that Python users hold to boards.

use std::ffi::CString;
use std::path::{Path, PathBuf};

use numpy::{Element, PyArray2, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::{PyTypeError, PyUserWarning, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};

use super::errors::{contradicted, in_keywords};
use super::game::Game;
use super::problem;
use super::settings::{self, Argument, Settings, taken};
use crate::board::{Grid, Position};
use crate::formats::cells::{Cells, Symbol};
use crate::formats::problem::NamedProblem;
use crate::formats::{self, Board, Format, Legend, ReadOptions, Reading, WriteOptions, source, tokens};
use crate::render::puzzle::Whole;
use crate::request::{Stated, Subject};
use crate::wording::counted;

pub fn position(board: &Bound<'_, PyAny>, options: &ReadOptions) -> PyResult<Position> {
    Ok(noted(board.py(), read(board, options)?)?.into_position()?)
}

/// The position with assumptions written on it.
pub fn assumed_position(board: &Bound<'_, PyAny>, settings: &Settings) -> PyResult<Position> {
    settings.assumed(position(board, &settings.read)?)?.map_err(contradicted)
}

/// The board or the problem that `source` is. Rules become a problem.
pub fn subject(source: &Bound<'_, PyAny>, settings: &Settings) -> PyResult<Subject> {
    Ok(match problem::text(source, settings)? {
        Some(text) => {
            match Subject::parse(&text, settings.read.format == Some(Format::Rules))?.checked(settings)? {
                Subject::Rules(request) => Subject::Problem(NamedProblem::of_rules(&request)?),
                problem => problem,
            }
        }
        None => Subject::Board(position(source, &settings.read)?),
    })
}

/// The same, with a layout left as it is.
pub fn whole(source: &Bound<'_, PyAny>, settings: &Settings) -> PyResult<Whole> {
    if problem::text(source, settings)?.is_some() {
        return Ok(subject(source, settings)?.stated()?.into());
    }
    let reading = read(source, &settings.read)?;
    reading.notes.iter().try_for_each(|note| warn(source.py(), note))?;
    Ok(Whole::of(Ok(reading), settings)?)
}

/// The board or the problem, with assumptions written into it.
pub fn assumed(source: &Bound<'_, PyAny>, settings: &Settings) -> PyResult<Stated> {
    subject(source, settings)?.assuming(settings)?.map_err(contradicted)
}

/// The board, once its notes have become warnings.
pub fn noted(py: Python<'_>, reading: Reading) -> PyResult<Board> {
    reading.notes.iter().try_for_each(|note| warn(py, note))?;
    Ok(reading.board)
}

pub fn warn(py: Python<'_>, message: &str) -> PyResult<()> {
    PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(in_keywords(message))?, 1)
}

fn read(board: &Bound<'_, PyAny>, options: &ReadOptions) -> PyResult<Reading> {
    let default;
    let legend = match &options.legend {
        Some(legend) => legend,
        None => {
            default = Legend::default();
            &default
        }
    };
    let reading = if is_sequence(board) {
        rows(board, legend)?
    } else if let Ok(array) = board.cast::<PyUntypedArray>() {
        self::array(array, legend)?
    } else if let Ok(text) = board.cast::<PyString>() {
        return self::text(&text.to_cow()?, options);
    } else if let Ok(bytes) = board.cast::<PyBytes>() {
        return Ok(formats::read_one(bytes.as_bytes(), options)?);
    } else if board.is_instance_of::<PyDict>() {
        return self::text(&super::to_json(board)?, options);
    } else if let Ok(game) = board.cast::<Game>() {
        return read(&game.getattr("position")?, options);
    } else if let Some(path) = path(board)? {
        return Ok(source::only(crate::formats::file::argument(&path, options))?);
    } else if board.hasattr("__array__")? {
        return read(&board.py().import("numpy")?.call_method1("asarray", (board,))?, options);
    } else {
        let kind = board.get_type().name()?;
        return Err(PyTypeError::new_err(format!("a board is text, rows, an array or a path, not {kind}")));
    };
    Ok(options.apply(reading)?)
}

pub fn is_sequence(object: &Bound<'_, PyAny>) -> bool {
    object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>()
}

/// The path of an `os.PathLike`, which must exist.
pub fn path(object: &Bound<'_, PyAny>) -> PyResult<Option<PathBuf>> {
    if !object.hasattr("__fspath__")? {
        return Ok(None);
    }
    object.py().import("os")?.call_method1("stat", (object,))?;
    object.extract().map(Some)
}

fn text(text: &str, options: &ReadOptions) -> PyResult<Reading> {
    formats::read_one(text.as_bytes(), options)
        .or_else(|error| refuse_file_name(text, "board").and(Err(error.into())))
}

/// Fails if a str, which should hold the `thing` itself, seems to name its file.
pub fn refuse_file_name(text: &str, thing: &str) -> PyResult<()> {
    let path = Path::new(text);
    if !text.contains('\n') && (Format::of_path(path).is_some() || path.is_file()) {
        return Err(PyValueError::new_err(format!(
            "a str is the {thing} itself: for a file, pass Path({text:?})"
        )));
    }
    Ok(())
}

pub fn symbol(cell: &Bound<'_, PyAny>) -> PyResult<Symbol> {
    if cell.is_instance_of::<PyInt>()
        && let Ok(number) = cell.extract()
    {
        return Ok(Symbol::Number(number));
    }
    if let Ok(number) = cell.cast::<PyFloat>() {
        return Ok(Symbol::of_float(number.value()));
    }
    Ok(Symbol::new(cell.str()?.to_cow()?.trim()))
}

fn rows(rows: &Bound<'_, PyAny>, legend: &Legend) -> PyResult<Reading> {
    let height = rows.len()?;
    let mut width = 0;
    if height > 0 {
        for_each_cell(&rows.get_item(0)?, legend, |_| width += 1)?;
    }
    let mut cells = Cells::new(legend, Grid::new(width, height)?);
    for (index, row) in rows.try_iter()?.enumerate() {
        let mut found = 0;
        for_each_cell(&row?, legend, |symbol| {
            found += 1;
            cells.push(symbol);
        })?;
        if found != width {
            let found = counted(found, "cell");
            return Err(PyValueError::new_err(format!("row {index} has {found}, but row 0 has {width}")));
        }
    }
    Ok(cells.finish()?)
}

fn for_each_cell(row: &Bound<'_, PyAny>, legend: &Legend, mut visit: impl FnMut(Symbol)) -> PyResult<()> {
    if let Ok(list) = row.cast::<PyList>() {
        return list.iter().try_for_each(|cell| symbol(&cell).map(&mut visit));
    }
    if let Ok(text) = row.cast::<PyString>() {
        tokens::cells_of(&text.to_cow()?, legend).iter().map(Symbol::new).for_each(visit);
        return Ok(());
    }
    if row.len().is_err() {
        return Err(PyTypeError::new_err(format!(
            "a board is a list of rows, and {} is not a row",
            row.repr()?
        )));
    }
    row.try_iter()?.try_for_each(|cell| symbol(&cell?).map(&mut visit))
}

fn array(array: &Bound<'_, PyUntypedArray>, legend: &Legend) -> PyResult<Reading> {
    let is_text = array.ndim() == 1 && array.get_item(0).is_ok_and(|row| row.is_instance_of::<PyString>());
    if array.ndim() != 2 && !is_text {
        return Err(PyValueError::new_err(format!(
            "the array's shape is {:?}: a board is H x W, and analyze_many takes N x H x W",
            array.shape()
        )));
    }
    // Other types are rare enough to go through Python's own numbers.
    numbers(array, legend, Symbol::Number)
        .or_else(|| numbers(array, legend, |cell: i32| Symbol::Number(cell.into())))
        .or_else(|| numbers(array, legend, |cell: i8| Symbol::Number(cell.into())))
        .or_else(|| numbers(array, legend, |cell: u8| Symbol::Number(cell.into())))
        .or_else(|| numbers(array, legend, |cell: f32| Symbol::of_float(cell.into())))
        .or_else(|| numbers(array, legend, Symbol::of_float))
        .unwrap_or_else(|| {
            Grid::new(array.shape().get(1).map_or(1, |&width| width), array.shape()[0])?;
            rows(&array.call_method0("tolist")?, legend)
        })
}

/// The board of an array, if its elements are `T` and can be read in place.
fn numbers<T: Element + Copy>(
    array: &Bound<'_, PyUntypedArray>,
    legend: &Legend,
    symbol: impl Fn(T) -> Symbol,
) -> Option<PyResult<Reading>> {
    let array = array.cast::<PyArray2<T>>().ok().filter(|array| array.is_aligned())?.try_readonly().ok()?;
    let reading = Grid::new(array.shape()[1], array.shape()[0]).and_then(|grid| {
        let mut cells = Cells::new(legend, grid);
        array.as_array().iter().for_each(|&cell| cells.push(symbol(cell)));
        cells.finish()
    });
    Some(reading.map_err(PyErr::from))
}

/// A board in another format: bytes for "npy" and "mbf", and a str for the rest.
///
/// `to_legend` is the legend to write with, if it is not `legend`. A warning names what is lost.
#[pyfunction]
#[pyo3(signature = (board, to, mines=None, legend=None, *, to_legend=None, **options))]
pub fn convert<'py>(
    board: &Bound<'py, PyAny>,
    to: &Bound<'py, PyAny>,
    mines: Option<i64>,
    legend: Argument<'_, 'py>,
    to_legend: Argument<'_, 'py>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, format) = (board.py(), settings::choice::<Format>("to", to)?);
    let settings = Settings::new(taken::READING, mines, legend, options)?;
    let to_legend = format.check_legend(to_legend.map(settings::legend).transpose()?)?;
    let legend = to_legend.or(settings.read.legend.clone()).unwrap_or_default();
    let board = noted(py, read(board, &settings.read)?)?;
    let written = formats::write(&board, format, &WriteOptions { legend, name: "board".into() })?;
    if !written.losses.is_empty() {
        warn(py, &format!("{format} loses {}", written.losses.join("; ")))?;
    }
    Ok(match format {
        Format::Npy | Format::Mbf => PyBytes::new(py, &written.bytes).into_any(),
        _ => PyString::new(py, &String::from_utf8_lossy(&written.bytes)).into_any(),
    })
}
