//! The table of options. Flags and their help, Python's keywords and JavaScript's options all come from it.
//!
//! A face hands over each value as text, in the words of the command line.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::time::Duration;

use strum::VariantArray;

use super::Settings;
use crate::formats::{Format, Legend, density};
use crate::{Arithmetic, Cell, Estimation, Flags, Scope, Topology};

/// Some options, one bit for each.
pub(crate) type OptionSet = u32;

/// One option.
pub(crate) struct Row {
    pub id: OptionSet,
    pub name: &'static str,
    /// Empty if it has none.
    pub default: &'static str,
    pub help: &'static str,
    pub form: fn() -> Form,
    pub(super) set: fn(&mut Settings, &str) -> Parsed<()>,
}

/// How a value is written. The text stands for it in the help, and a list has all that it can be.
pub(crate) enum Form {
    Switch,
    Text(&'static str),
    Choice(&'static str, Vec<String>),
    /// A choice that may be left out, and is then the first.
    OptionalChoice(&'static str, Vec<String>),
}

macro_rules! options {
    ($($id:ident $name:literal, $type:expr, $default:literal, $($field:ident).+, $help:literal;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "each has the name of its constant")]
        enum Place { $($id),* }
        $(pub(crate) const $id: OptionSet = 1 << Place::$id as u32;)*
        pub(crate) const TABLE: &[Row] = &[$(Row {
            id: $id,
            name: $name,
            default: $default,
            help: $help,
            form: || $type.form(),
            set: |settings, text| $type.parse(text).map(|value| settings.$($field).+.put(value)),
        }),*];
    };
}

// Each row is: the option and its name, its type, its default, the field of `Settings` that it sets, and its help.
options! {
    FROM "from", OneOf("FORMAT", Format::VARIANTS), "", read.format,
        "The input's format, in place of what its extension or content says";
    LEGEND "legend", Text("LEGEND", str::parse::<Legend>), "", read.legend,
        "What a grid's symbols mean: pairs such as 'hidden=-1,flag=9', or one of the presets toollib, jumanji, \
         kkew3, hakank, minesweepr, tatham, llm and synlogic";
    CLICK "click", Text("ROW,COL", str::parse::<Cell>), "", read.click,
        "The first click, which turns a layout into a position";
    MINES "mines", Text("N", count), "", read.mines,
        "The number of mines on the whole board, flags included, in place of the input's own";
    TOPOLOGY "topology", OneOf("TOPOLOGY", Topology::VARIANTS), "", read.topology,
        "Which cells a clue counts, in place of the input's own [default: square]";
    DENSITY "density", Text("P", density::parse), "", engine.density,
        "Each cell is a mine with this probability (0.2, 20% or 99/480), in place of a total";
    FLAGS "flags", OneOf("FLAGS", &[Flags::Trust, Flags::Ignore]), "trust", engine.flags,
        "Whether flags are taken for mines, or for hidden cells like any other";
    ASSUME "assume", Text("CELL=mine|safe|N", str::parse::<String>), "", assume,
        "Suppose that a cell (ROW,COL) is a mine, is safe, or is safe and shows N; in a problem, that the cell of \
         that name holds N mines. It may be repeated";
    ONLY "only", OneOf("PART", &[Scope::Forced, Scope::Probabilities]), "", engine.scope,
        "Run half of the engine: SAT alone, which gives no probabilities, or the counter alone, which is the \
         fastest way to them";
    ARITHMETIC "arithmetic", OneOf("KIND", &[Arithmetic::Auto, Arithmetic::Exact, Arithmetic::Float]), "auto",
        engine.arithmetic,
        "The kind of number to count in: auto is exact where that is affordable, and floats have an error bound";
    FRACTIONS "fractions", Switch, "false", fractions,
        "Add each probability as a fraction, however long; `auto` arithmetic is then always exact";
    ESTIMATE "estimate", When, "false", engine.estimate,
        "Estimate the probabilities where a count is past the limits; with =always, do not try to count";
    ESTIMATE_ERROR "estimate-error", Text("ERROR", error), "0.0001", engine.estimate_error,
        "With --estimate, work until the estimated error is at most this";
    TIME_LIMIT "time-limit", Text("SECONDS", seconds), "60", engine.time_limit,
        "Time allowed for each position; inf for no limit";
    MEMORY_LIMIT "memory-limit", Text("MIB", mebibytes), "2048", engine.memory_limit,
        "Memory allowed for each position's tables";
    THREADS "threads", Text("N", threads), "", threads,
        "Threads to use; the result is the same [default: one for each core]";
    PLAN_SEED "plan-seed", Text("SEED", str::parse::<u32>), "0", engine.plan_seed,
        "Pick another plan for an expensive count, as a check: the exact answer must be the same";
    TIMING "timing", Switch, "false", timing,
        "Report the engine's time";
    STATS "stats", Switch, "false", engine.stats,
        "Report what the count did: components, width, states, memory, and the time of each stage";
    DRY_RUN "dry-run", Switch, "false", dry_run,
        "Count nothing, but forecast the count's width, time and memory";
    SPLIT "split", Switch, "false", split,
        "Count one position exactly, in parts that a journal records and shards share. The limits are for each \
         part, and by default there is none on time";
    PARTS "parts", Text("N", parts), "", parts,
        "With --split, cut about so many parts [default: a minute's work each, and at least 8]";
    MODELS "models", Text("MODELS", str::parse::<crate::puzzle::Models>), "1,2,3,total", models,
        "The logic allowed: 1 and 2 are single clues, 3 is clues together, and total is the number of mines";
    ALL_CLICKS "all-clicks", Switch, "false", all_clicks,
        "Map the first clicks from which logic alone clears a layout";
    NO_WORK "no-work", Switch, "false", no_work,
        "Give the verdict without the work that it takes, which is faster";
}

/// What each kind of work takes, on every face. A face adds [`THREADS`], and the like, where it can honour them.
pub(crate) mod taken {
    use super::*;

    pub(crate) const READING: OptionSet = FROM | LEGEND | CLICK | MINES | TOPOLOGY;
    pub(crate) const LIMITS: OptionSet = TIME_LIMIT | MEMORY_LIMIT;
    /// What any count of an input takes.
    pub(crate) const COUNTING: OptionSet = READING | LIMITS | DENSITY | FLAGS;
    pub(crate) const ESTIMATING: OptionSet = ESTIMATE | ESTIMATE_ERROR;
    pub(crate) const ANALYZE: OptionSet = QUERY | ESTIMATING | ONLY | DRY_RUN;
    pub(crate) const QUERY: OptionSet = EXPLAIN | PLAN_SEED | STATS;
    pub(crate) const EXPLAIN: OptionSet = COUNTING | ASSUME | ARITHMETIC;
    pub(crate) const SOLVE: OptionSet = READING | LIMITS | FLAGS | MODELS | ALL_CLICKS | NO_WORK;
    pub(crate) const ADVISE: OptionSet = EXPLAIN | ESTIMATING;
    #[cfg(feature = "cli")]
    pub(crate) const SAMPLE: OptionSet = COUNTING | ASSUME;
    #[cfg(feature = "cli")]
    pub(crate) const EXPORT: OptionSet = VERIFY | FLAGS;
    pub(crate) const VERIFY: OptionSet = READING | LIMITS | ASSUME;
}

/// The rows of some options.
pub(crate) fn rows(options: OptionSet) -> impl Iterator<Item = &'static Row> {
    TABLE.iter().filter(move |row| row.id & options != 0)
}

/// A message with each flag of the table spelt as another face spells it.
#[cfg(any(feature = "python", feature = "web"))]
pub(crate) fn respelt(message: &str, spelling: impl Fn(&Row) -> String) -> String {
    let mut pieces = message.split("--");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |message, piece| {
        let (name, rest) =
            piece.split_at(piece.find(|c| !matches!(c, 'a'..='z' | '-')).unwrap_or(piece.len()));
        message + &TABLE.iter().find(|row| row.name == name).map_or(format!("--{name}"), &spelling) + rest
    })
}

/// A value, or why the text is none.
type Parsed<T> = Result<T, String>;

/// Stores a value in a field: as it is, as an option that is now set, or as one more of a list.
trait Put<T> {
    fn put(&mut self, value: T);
}

impl<T> Put<T> for T {
    fn put(&mut self, value: T) {
        *self = value;
    }
}

impl<T> Put<T> for Option<T> {
    fn put(&mut self, value: T) {
        *self = Some(value);
    }
}

impl<T> Put<T> for Vec<T> {
    fn put(&mut self, value: T) {
        self.push(value);
    }
}

struct Switch;

impl Switch {
    fn form(self) -> Form {
        Form::Switch
    }

    fn parse(self, text: &str) -> Parsed<bool> {
        text.parse().map_err(|_| format!("{text} is neither true nor false"))
    }
}

struct Text<T, E>(&'static str, fn(&str) -> Result<T, E>);

impl<T, E: Display> Text<T, E> {
    fn form(self) -> Form {
        Form::Text(self.0)
    }

    fn parse(self, text: &str) -> Parsed<T> {
        self.1(text).map_err(|why| why.to_string())
    }
}

struct OneOf<T: 'static>(&'static str, &'static [T]);

impl<T: Display + Copy> OneOf<T> {
    fn form(self) -> Form {
        Form::Choice(self.0, self.1.iter().map(T::to_string).collect())
    }

    fn parse(self, text: &str) -> Parsed<T> {
        choice(self.1, text)
    }
}

/// When to estimate, which is also a switch.
struct When;

impl When {
    const CHOICES: [Estimation; 2] = [Estimation::IfNeeded, Estimation::Always];

    fn form(self) -> Form {
        Form::OptionalChoice("WHEN", Self::CHOICES.map(|it| it.to_string()).into())
    }

    fn parse(self, text: &str) -> Parsed<Estimation> {
        let switched = |is_on| if is_on { Estimation::IfNeeded } else { Estimation::Never };
        text.parse().map(switched).or_else(|_| choice(&Self::CHOICES, text))
    }
}

pub(crate) fn choice<T: Display + Copy>(choices: &[T], text: &str) -> Parsed<T> {
    choices.iter().copied().find(|choice| choice.to_string().eq_ignore_ascii_case(text)).ok_or_else(|| {
        format!(
            "'{text}' is not one of {}",
            Vec::from_iter(choices.iter().map(|it| format!("'{it}'"))).join(", ")
        )
    })
}

pub(crate) fn count(text: &str) -> Parsed<usize> {
    let fault = if text.starts_with('-') { "negative" } else { "not a whole number" };
    text.parse().map_err(|_| format!("{text} is {fault}"))
}

/// `None` for a time too long to pass.
pub(crate) fn seconds(text: &str) -> Parsed<Option<Duration>> {
    let seconds = text.parse().ok().filter(|&seconds| seconds >= 0.0);
    let seconds = seconds.ok_or_else(|| format!("{text} is not a number of seconds, such as 2.5, or inf"))?;
    Ok(Duration::try_from_secs_f64(seconds).ok())
}

fn mebibytes(text: &str) -> Parsed<usize> {
    Ok(count(text)?.saturating_mul(1 << 20))
}

fn threads(text: &str) -> Parsed<usize> {
    Ok(NonZeroUsize::new(count(text)?).ok_or("give 1 or more")?.get())
}

fn parts(text: &str) -> Parsed<usize> {
    Ok(Some(count(text)?).filter(|parts| (1..=100_000).contains(parts)).ok_or("give from 1 to 100000")?)
}

fn error(text: &str) -> Result<f64, &'static str> {
    let is_in_range = |&error: &f64| error > 0.0 && error < 1.0;
    text.parse().ok().filter(is_in_range).ok_or("expected a number above 0 and below 1, such as 1e-6")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_defaults_are_those_of_the_library() {
        let mut settings = Settings::default();
        TABLE.iter().filter(|row| !row.default.is_empty()).for_each(|row| {
            (row.set)(&mut settings, row.default).unwrap();
        });
        assert_eq!(format!("{settings:?}"), format!("{:?}", Settings::default()));
    }
}
