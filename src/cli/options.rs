//! The flags that come from the table of options.

use std::ops::Deref;

use clap::builder::{PossibleValuesParser, ValueParser};
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command, ValueEnum};

use crate::formats::Format;
use crate::request::Settings;
use crate::request::options::{self, Form, OptionSet, Row, taken};
use crate::{Options, threads};

/// The flags of the options in `TAKEN`. A command changes a default by `#[command(mut_arg("time-limit", ...))]`.
pub(super) struct OptionArgs<const TAKEN: OptionSet>(Settings);

pub(super) type LimitArgs = OptionArgs<{ taken::LIMITS }>;

impl<const TAKEN: OptionSet> Deref for OptionArgs<TAKEN> {
    type Target = Settings;

    fn deref(&self) -> &Settings {
        &self.0
    }
}

impl<const TAKEN: OptionSet> clap::Args for OptionArgs<TAKEN> {
    fn augment_args(command: Command) -> Command {
        command.args(options::rows(TAKEN).map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const TAKEN: OptionSet> clap::FromArgMatches for OptionArgs<TAKEN> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let refusal = |why: String| clap::Error::raw(ErrorKind::ArgumentConflict, why);
        let mut settings = Settings::default();
        for row in options::rows(TAKEN) {
            let is_typed = matches.value_source(row.name) == Some(ValueSource::CommandLine);
            let texts = matches.get_many::<String>(row.name).into_iter().flatten();
            for text in texts.filter(|&text| is_typed || text != row.default) {
                settings.set(row, text).map_err(refusal)?;
            }
        }
        settings.finish().map_err(|why| refusal(why.to_string()))?;
        settings.read.scanner = Some(crate::screen::scanner(&settings.engine));
        Ok(Self(settings))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|updated| *self = updated)
    }
}

impl Settings {
    pub(super) fn thread_count(&self) -> usize {
        threads::count(self.threads)
    }

    /// The engine's options, with one count shared between the threads. The first call sizes rayon's global pool.
    pub(super) fn threaded(&self) -> Options {
        let threads = self.thread_count();
        if self.threads.is_some() && threads > 1 {
            threads::set_pool_size(threads);
        }
        Options { parallel: threads > 1, ..self.engine.clone() }
    }
}

fn flag(row: &'static Row) -> Arg {
    let flag = Arg::new(row.name).long(row.name).help(row.help).help_heading(match row.id {
        id if id & taken::READING != 0 => Some("Input"),
        options::SPLIT | options::PARTS => Some("Long runs"),
        _ => None,
    });
    let one_of = |choices: Vec<String>| match row.id {
        // These come with a line of help each.
        options::FROM => {
            PossibleValuesParser::new(Format::value_variants().iter().filter_map(Format::to_possible_value))
        }
        _ => PossibleValuesParser::new(choices),
    };
    let flag = match (row.form)() {
        Form::Switch => {
            return flag.num_args(0).default_missing_value("true").value_parser(ValueParser::string());
        }
        Form::OptionalChoice(name, choices) => {
            let flag = flag.num_args(0..=1).require_equals(true).default_missing_value(choices[0].clone());
            return flag.value_name(name).value_parser(one_of(choices));
        }
        Form::Choice(name, choices) => flag.value_name(name).value_parser(one_of(choices)),
        Form::Text(name) => {
            let checked = |text: &str| Settings::default().set(row, text).map(|()| text.to_owned());
            flag.value_name(name).value_parser(checked)
        }
    };
    let action = if row.id == options::ASSUME { ArgAction::Append } else { ArgAction::Set };
    flag.action(action).default_values(Some(row.default).filter(|default| !default.is_empty()))
}
