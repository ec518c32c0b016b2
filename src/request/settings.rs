//! The values of a request's options, and which of them go together.

use super::options::{self, *};
use crate::error::{Error, Result};
use crate::formats::ReadOptions;
use crate::{Arithmetic, Estimation, Options, Scope};

/// Each option, with those that would have no effect beside it.
const EXCLUDES: [(OptionSet, OptionSet); 2] =
    [(DRY_RUN, TIMING | STATS | ESTIMATE | SPLIT), (SPLIT, TIMING | STATS | ESTIMATE)];
/// Each option, with the one without which it has no effect.
const NEEDS: [(OptionSet, OptionSet); 2] = [(ESTIMATE_ERROR, ESTIMATE), (PARTS, SPLIT)];

/// The [table](options) says what each field means.
#[derive(Debug, Clone, Default)]
pub(crate) struct Settings {
    pub read: ReadOptions,
    pub engine: Options,
    pub assume: Vec<String>,
    pub threads: Option<usize>,
    pub fractions: bool,
    pub timing: bool,
    pub dry_run: bool,
    pub split: bool,
    pub parts: Option<usize>,
    pub models: crate::puzzle::Models,
    pub all_clicks: bool,
    pub no_work: bool,
    given: OptionSet,
    /// Those that were given something other than their default. The default never needs to be refused.
    changed: OptionSet,
}

impl Settings {
    /// The error says why the text is no value of this option.
    pub fn set(&mut self, row: &Row, text: &str) -> std::result::Result<(), String> {
        self.given |= row.id;
        self.changed |= if text == row.default { 0 } else { row.id };
        (row.set)(self, text)
    }

    /// A legend as Python has it is not text.
    #[cfg(feature = "python")]
    pub fn set_legend(&mut self, legend: crate::formats::Legend) {
        (self.read.legend, self.changed) = (Some(legend), self.changed | LEGEND);
    }

    /// The name of the first of these options that is not at its default.
    pub fn changed(&self, among: OptionSet) -> Option<&'static str> {
        options::rows(self.changed & among).next().map(|row| row.name)
    }

    #[cfg(feature = "cli")]
    pub fn is_given(&self, option: OptionSet) -> bool {
        self.given & option != 0
    }

    /// Fails if any of these options is not at its default. The reason ends in a word such as "takes".
    pub fn refuse(&self, options: OptionSet, reason: &str) -> Result<()> {
        self.changed(options).map_or(Ok(()), |name| Err(Error::Invalid(format!("{reason} no --{name}"))))
    }

    /// Once all are set: refuses what does not go together, and lets one option change another's default.
    pub fn finish(&mut self) -> Result<()> {
        if self.changed(MINES).and(self.changed(DENSITY)).is_some() {
            return Err(Error::Invalid("give --mines or --density, not both".into()));
        }
        for (name, others) in EXCLUDES.iter().filter_map(|it| Some((self.changed(it.0)?, it.1))) {
            self.refuse(others, &format!("--{name} takes"))?;
        }
        for (name, needed) in NEEDS.iter().filter_map(|it| Some((self.changed(it.0)?, it.1))) {
            if let Some(row) = options::rows(needed & !self.changed).next() {
                return Err(Error::Invalid(format!("--{name} goes with --{}", row.name)));
            }
        }
        if self.engine.scope == Scope::Forced {
            self.refuse(ESTIMATE | DRY_RUN | SPLIT, "--only forced gives no probabilities, so it takes")?;
        }
        if self.split && self.engine.arithmetic == Arithmetic::Float {
            return Err(Error::Invalid("the parts of --split are always counted exactly".into()));
        }
        if self.split && self.given & TIME_LIMIT == 0 {
            self.engine.time_limit = None;
        }
        if self.fractions && self.engine.arithmetic == Arithmetic::Auto {
            self.engine.arithmetic = Arithmetic::Exact;
        }
        Ok(())
    }

    /// Fractions are given only in exact arithmetic. This says so, if the other options rule that out.
    pub fn note(&self) -> Option<&'static str> {
        let Options { arithmetic, scope, estimate, .. } = self.engine;
        let is_inexact =
            arithmetic == Arithmetic::Float || scope == Scope::Forced || estimate == Estimation::Always;
        (self.fractions && is_inexact)
            .then_some("--fractions needs an exact count, which the other options rule out")
    }
}
