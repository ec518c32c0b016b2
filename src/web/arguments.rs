//! A call's options. A command takes those that it knows, and any that are left are an error.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use strum::VariantArray;

use crate::formats::ReadOptions;
use crate::play::AdviceOptions;
use crate::request::Settings;
use crate::request::options::{self, OptionSet, Row, taken};
use crate::{Error, Options, Result};

/// A module has 4 GiB of addresses, and the board and the answer need some too.
const MOST_MEBIBYTES: usize = 3072;

pub struct Arguments {
    /// Those that have not been taken yet.
    rest: Map<String, Value>,
    settings: Settings,
}

fn invalid(name: &str, why: impl Display) -> Error {
    Error::Invalid(format!("the option {name}: {why}"))
}

/// An option's name in JavaScript.
pub fn camel_case(row: &Row) -> String {
    let Some((first, second)) = row.name.split_once('-') else { return row.name.into() };
    format!("{first}{}{}", second[..1].to_uppercase(), &second[1..])
}

/// A value in the words of the command line.
fn text(value: Value) -> String {
    match value {
        Value::String(text) => text,
        other => other.to_string(),
    }
}

impl Arguments {
    pub fn new(options: Map<String, Value>) -> Self {
        Self { rest: options, settings: Settings::default() }
    }

    pub fn take<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>> {
        let value = self.rest.remove(name).unwrap_or_default();
        serde_json::from_value(value).map_err(|error| invalid(name, error))
    }

    /// An option that is written as on the command line.
    pub fn parsed<T: FromStr<Err: Display>>(&mut self, name: &str) -> Result<Option<T>> {
        self.parsed_by(name, str::parse)
    }

    /// An option that the command line repeats.
    pub fn list<T: FromStr<Err: Display>>(&mut self, name: &str) -> Result<Vec<T>> {
        let texts = self.take::<Vec<String>>(name)?.unwrap_or_default();
        texts.iter().map(|text| text.parse().map_err(|error| invalid(name, error))).collect()
    }

    fn parsed_by<T, E: Display>(
        &mut self,
        name: &str,
        parse: impl FnOnce(&str) -> std::result::Result<T, E>,
    ) -> Result<Option<T>> {
        let text = self.take::<Value>(name)?.map(text);
        text.map(|text| parse(&text).map_err(|error| invalid(name, error))).transpose()
    }

    /// An option whose value may be left out: `true` stands for `usual`.
    pub fn switch<T, E: Display>(
        &mut self,
        name: &str,
        usual: T,
        parse: impl FnOnce(&str) -> std::result::Result<T, E>,
    ) -> Result<Option<T>> {
        let switched = self.parsed_by(name, |text| match text {
            "true" => Ok(Some(usual)),
            "false" => Ok(None),
            _ => parse(text).map(Some),
        });
        Ok(switched?.flatten())
    }

    pub fn count(&mut self, name: &str) -> Result<Option<usize>> {
        self.parsed_by(name, options::count)
    }

    /// Takes these options of the table, and gives the engine's options so far, with the clock running.
    pub fn options(&mut self, taken: OptionSet) -> Result<Options> {
        for row in options::rows(taken) {
            let name = camel_case(row);
            let values = match self.rest.remove(&name).unwrap_or_default() {
                Value::Null => Vec::new(),
                Value::Array(values) if row.id == options::ASSUME => values,
                value => vec![value],
            };
            for value in values {
                self.settings.set(row, &text(value)).map_err(|why| invalid(&name, why))?;
            }
        }
        self.settings.finish()?;
        let engine = &self.settings.engine;
        if engine.memory_limit > MOST_MEBIBYTES << 20 {
            return Err(invalid(
                "memoryLimit",
                format!("WebAssembly has room for {MOST_MEBIBYTES} MiB at most"),
            ));
        }
        // Progress is reported when the engine reads the clock, so even an endless call has a deadline.
        let longest = Duration::from_secs(u32::MAX.into());
        let time_limit = Some(engine.time_limit.map_or(longest, |limit| limit.min(longest)));
        Ok(Options { time_limit, monitor: Some(super::monitor()), ..engine.clone() }.start())
    }

    pub fn reading(&mut self) -> Result<ReadOptions> {
        self.options(taken::READING).map(|_| self.settings.read.clone())
    }

    /// The options that every count takes.
    pub fn engine(&mut self) -> Result<Options> {
        self.options(taken::COUNTING)
    }

    /// As [`Self::engine`], with the choice of what to compute.
    pub fn analysis(&mut self) -> Result<Options> {
        self.options(taken::COUNTING | taken::ESTIMATING | options::ONLY | options::ARITHMETIC)
    }

    pub fn advice(&mut self) -> Result<AdviceOptions> {
        let first_click =
            self.parsed_by("firstClick", |text| options::choice(VariantArray::VARIANTS, text))?;
        Ok(AdviceOptions {
            first_click: first_click.unwrap_or_default(),
            effort: self.parsed("effort")?.unwrap_or(AdviceOptions::default().effort),
            moves: self.list("moves")?,
            exact: self.take("exact")?.unwrap_or_default(),
            strategy: self.take("strategy")?.unwrap_or_default(),
            analysis: self.options(taken::ADVISE)?,
        })
    }

    /// Refuses any option that has not been taken.
    pub fn finish(self) -> Result<Settings> {
        self.rest
            .keys()
            .next()
            .map_or(Ok(self.settings), |name| Err(invalid(name, "this function has no such option")))
    }
}
