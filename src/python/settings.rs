//! The keyword arguments that the functions share.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use clap::ValueEnum;
use pyo3::conversion::FromPyObjectOwned;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple};

use super::{board, fraction_type};
use crate::analysis::Options;
use crate::board::Cell;
use crate::formats::Legend;
pub(super) use crate::request::Settings;
pub(super) use crate::request::options::taken;
use crate::request::options::{self, OptionSet, Row};

pub type Argument<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

/// An option's name in Python, where `from` is a reserved word.
pub fn keyword(row: &Row) -> String {
    if row.id == options::FROM { "format".into() } else { row.name.replace('-', "_") }
}

impl Settings {
    /// The arguments of a function that takes the options in `taken`. Any other must be left at its default.
    pub(super) fn new(
        taken: OptionSet,
        mines: Option<i64>,
        legend: Argument<'_, '_>,
        keywords: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let mut settings = Self::default();
        if let Some(mines) = mines {
            settings.set_keyword("mines", |_| Ok(vec![mines.to_string()]))?;
        }
        if let Some(legend) = legend {
            settings.set_legend(self::legend(legend)?);
        }
        for (key, value) in keywords.into_iter().flatten() {
            settings.set_keyword(&key.cast::<PyString>()?.to_cow()?, |row| words(row, &value))?;
        }
        settings.refuse(!taken, "this function takes")?;
        settings.finish()?;
        settings.read.scanner = Some(crate::screen::scanner(&settings.engine));
        Ok(settings)
    }

    fn set_keyword(&mut self, key: &str, words: impl FnOnce(&Row) -> PyResult<Vec<String>>) -> PyResult<()> {
        let name = if key == "format" { "from".into() } else { key.replace('_', "-") };
        let row = options::TABLE.iter().find(|row| row.name == name).ok_or_else(|| unexpected(key))?;
        let set =
            |text: &String| self.set(row, text).map_err(|why| PyValueError::new_err(format!("{key}: {why}")));
        words(row)?.iter().try_for_each(set)
    }
}

/// An option's value in the words of the command line. `None` stands for the default.
fn words(row: &Row, value: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
    Ok(vec![match row.id {
        _ if value.is_none() => return Ok(Vec::new()),
        options::ASSUME => return super::compiled::assumptions(value),
        options::CLICK => cell(value).map(|cell| format!("{},{}", cell.row, cell.col))?,
        // This goes through the text of a number, so that 0.2 is 1/5 and not the double nearest to it.
        options::DENSITY => {
            fraction_type(value.py())?.call1((value.str()?,)).as_ref().unwrap_or(value).to_string()
        }
        _ => value.extract::<bool>().map_or_else(|_| value.to_string(), |is_on| is_on.to_string()),
    }])
}

fn unexpected(key: impl Display) -> PyErr {
    PyTypeError::new_err(format!("unexpected keyword argument '{key}'"))
}

/// The keyword arguments of a call. Each is taken out as it is read, and `None` stands for the default.
pub struct Keywords<'a, 'py>(pub Option<&'a Bound<'py, PyDict>>);

impl<'py> Keywords<'_, 'py> {
    pub fn with<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Bound<'py, PyAny>) -> PyResult<T>,
    ) -> PyResult<Option<T>> {
        let Some(keywords) = self.0 else { return Ok(None) };
        let py = keywords.py();
        let Some(value) = keywords.get_item(key)? else { return Ok(None) };
        keywords.del_item(key)?;
        Some(&value).filter(|value| !value.is_none()).map(read).transpose().map_err(|error| match error
            .is_instance_of::<PyTypeError>(
            py,
        ) {
            true => PyTypeError::new_err(format!("argument '{key}': {}", error.value(py))),
            false => error,
        })
    }

    pub fn get<T: FromPyObjectOwned<'py>>(&self, key: &str) -> PyResult<Option<T>> {
        self.with(key, |value| value.extract().map_err(Into::into))
    }

    /// False by default.
    pub fn flag(&self, key: &str) -> PyResult<bool> {
        Ok(self.get(key)?.unwrap_or(false))
    }

    pub fn count(&self, key: &str) -> PyResult<Option<usize>> {
        self.with(key, |value| count(key, value.extract()?))
    }

    pub fn choice<T: ValueEnum>(&self, key: &str) -> PyResult<Option<T>> {
        self.with(key, |value| choice(key, value))
    }

    /// A value that is read as the command reads it.
    pub fn parsed<T: FromStr<Err: Display>>(&self, key: &str) -> PyResult<Option<T>> {
        self.with(key, |value| parsed(key, value))
    }

    /// One value, or a list of them. It is empty by default.
    pub fn list<T>(&self, key: &str, read: impl Fn(&Bound<'py, PyAny>) -> PyResult<T>) -> PyResult<Vec<T>> {
        let list = self.with(key, |value| match value.try_iter() {
            Ok(items) if !value.is_instance_of::<PyString>() => items.map(|item| read(&item?)).collect(),
            _ => Ok(vec![read(value)?]),
        })?;
        Ok(list.unwrap_or_default())
    }

    /// `defaults` with `time_limit` and `memory_limit`, for a call that takes no other option of the engine.
    pub fn limits(&self, defaults: Options) -> PyResult<Options> {
        let mut settings = Settings::default();
        settings.engine = defaults;
        for key in ["time_limit", "memory_limit"] {
            self.with(key, |value| settings.set_keyword(key, |row| words(row, value)))?;
        }
        Ok(settings.engine)
    }

    /// Refuses any keyword that has not been read.
    pub fn finish(self) -> PyResult<()> {
        self.0.into_iter().flatten().next().map_or(Ok(()), |(key, _)| Err(unexpected(key)))
    }
}

pub fn parsed<T: FromStr<Err: Display>>(name: &str, value: &Bound<'_, PyAny>) -> PyResult<T> {
    let text = value.to_string();
    text.parse().map_err(|why| PyValueError::new_err(format!("{name} is '{text}': {why}")))
}

pub fn count(name: &str, value: i64) -> PyResult<usize> {
    usize::try_from(value).map_err(|_| PyValueError::new_err(format!("{name} is {value}, which is negative")))
}

/// A length of time, or `None` for one too long to pass, such as `math.inf`.
pub fn seconds(name: &str, value: f64) -> PyResult<Option<Duration>> {
    if value >= 0.0 {
        return Ok(Duration::try_from_secs_f64(value).ok());
    }
    Err(PyValueError::new_err(format!("{name} is {value}, not a number of seconds")))
}

pub fn cell(value: &Bound<'_, PyAny>) -> PyResult<Cell> {
    let [row, col] = value.extract()?;
    Ok(Cell::new(count("the row", row)?, count("the column", col)?))
}

pub fn choice<T: ValueEnum>(name: &str, value: &Bound<'_, PyAny>) -> PyResult<T> {
    let text = value.str()?;
    T::from_str(&text.to_cow()?, true).map_err(|_| {
        let choices = T::value_variants().iter().filter_map(T::to_possible_value);
        let names: Vec<String> = choices.map(|choice| format!("'{}'", choice.get_name())).collect();
        PyValueError::new_err(format!("{name} is '{text}', not one of {}", names.join(", ")))
    })
}

/// The text that the command takes, or a dict from each meaning to a symbol or a list of them.
pub fn legend(value: &Bound<'_, PyAny>) -> PyResult<Legend> {
    let Ok(meanings) = value.cast::<PyDict>() else { return Ok(value.str()?.to_cow()?.parse()?) };
    let mut pairs = Vec::new();
    for (meaning, symbols) in meanings {
        let is_list = symbols.is_instance_of::<PyList>() || symbols.is_instance_of::<PyTuple>();
        for symbol in if is_list { symbols.extract()? } else { vec![symbols] } {
            pairs.push((meaning.to_string(), board::symbol(&symbol)?));
        }
    }
    Ok(Legend::usual()
        .with_pairs(pairs.iter().map(|(name, symbol)| (name.as_str(), symbol.clone())).collect())?)
}
