//! The one report. Its JSON is what `analyze` and `query` give on every face, for every kind of input.

use std::borrow::Cow;
use std::time::Duration;

use num_bigint::BigUint;
use serde::Serialize;

use super::fractions::FractionGrid;
use crate::budget::Budget;
use crate::formats::problem::ByName;
use crate::formats::rules::WrittenResponse;
use crate::render::decimal;
use crate::render::json::{self, ConflictReport, SCHEMA};
use crate::{Analysis, Cell, Expected, Forced, Limit, Position, ProblemConflict, Stats, Status, Topology};

/// The most constraints in a sentence.
const LISTED_CONSTRAINTS: usize = 12;

/// Makes every field optional, and absent from the JSON unless it is set. So an `Option` below is one that can be null.
macro_rules! report {
    ($($(#[$attribute:meta])* $field:ident: $type:ty,)*) => {
        /// docs/analyze.md, docs/problems.md and docs/query.md say what the fields mean.
        #[derive(Default, Serialize)]
        pub(crate) struct Report<'a> {
            $(#[serde(skip_serializing_if = "Option::is_none")] $(#[$attribute])* pub $field: Option<$type>,)*
        }
    };
}

report! {
    #[serde(flatten)]
    response: WrittenResponse,
    schema: u32,
    name: &'a str,
    status: &'static str,
    width: usize,
    height: usize,
    mines: Option<usize>,
    topology: Topology,
    density: String,
    lost: bool,
    limit: Limit,
    conflict: Conflict,
    consistent: Option<bool>,
    estimated_error: f64,
    forced_complete: bool,
    expected_seconds: f64,
    expected_mib: f64,
    sliced: bool,
    known_probability: Chances<'a>,
    no_estimate: String,
    given: Option<String>,
    given_probability: f64,
    arithmetic: Option<&'static str>,
    layouts: Option<String>,
    log_layouts: f64,
    log_weight: f64,
    error_bound: f64,
    forced: ForcedCells<'a>,
    probability: Chances<'a>,
    fractions: Fractions<'a>,
    safest: Option<Cell>,
    cells: Vec<CellName<'a>>,
    joint: Vec<Outcome<Vec<u8>>>,
    mines_in: Vec<Outcome<usize>>,
    both: Vec<Vec<f64>>,
    polynomial: Vec<Term>,
    complete: bool,
    list: Vec<Layout<'a>>,
    elapsed_ms: f64,
    #[serde(serialize_with = "stats")]
    stats: Stats,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Conflict {
    Board(ConflictReport),
    Assumption { cells: [[usize; 2]; 1], total: bool, message: String },
    Problem(ConstraintConflict),
}

#[derive(Serialize)]
pub(crate) struct ConstraintConflict {
    pub constraints: Vec<usize>,
    pub total: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    unfinished: Option<Limit>,
    pub message: String,
}

/// JSON has no NaN, so what is open or not known comes out as null.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Chances<'a> {
    Rows(Vec<Cow<'a, [f64]>>),
    /// Of holding any mine.
    OfAny(ByName<'a, f64>),
    /// Of holding no mine, one, and so on.
    OfEach(ByName<'a, Option<Vec<f64>>>),
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Fractions<'a> {
    Rows(FractionGrid),
    OfAny(ByName<'a, String>),
    OfEach(ByName<'a, Vec<String>>),
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum ForcedCells<'a> {
    OnGrid(&'a [Forced]),
    Named(Vec<NamedForced<'a>>),
}

#[derive(Serialize)]
pub(crate) struct NamedForced<'a> {
    pub cell: &'a str,
    pub mines: usize,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum CellName<'a> {
    OnGrid([usize; 2]),
    Named(&'a str),
}

/// A row of a question's table.
#[derive(Serialize)]
pub(crate) struct Outcome<T> {
    pub mines: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fraction: Option<String>,
    pub probability: f64,
}

/// The layouts with one total.
#[derive(Serialize)]
pub(crate) struct Term {
    pub mines: usize,
    pub layouts: String,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Layout<'a> {
    Rows(Vec<String>),
    Named(ByName<'a, u8>),
}

/// What an exit status needs to know of a report.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Done,
    Inconsistent,
    Stopped,
}

impl<'a> Report<'a> {
    pub(super) fn new(name: &'a str) -> Self {
        Self { schema: Some(SCHEMA), name: Some(name), ..Self::default() }
    }

    pub fn of_board(name: &'a str, position: &Position, analysis: &'a Analysis) -> Self {
        let (grid, (status, limit, conflict)) = (position.grid(), json::status(analysis.status()));
        let rows = |all: &'a [f64]| Chances::Rows(all.chunks(grid.width()).map(Cow::from).collect());
        let mut report = Self {
            status: Some(status),
            width: Some(grid.width()),
            height: Some(grid.height()),
            mines: Some(position.mines()),
            topology: Some(grid.topology()).filter(|&topology| topology != Topology::Square),
            density: position.density().map(ToString::to_string),
            lost: position.is_lost().then_some(true),
            limit,
            conflict: conflict.map(Conflict::Board),
            estimated_error: analysis.estimated_error(),
            forced_complete: analysis.estimated_error().map(|_| analysis.forced_complete()),
            no_estimate: analysis.no_estimate().map(|cause| cause.to_string()),
            forced: Some(ForcedCells::OnGrid(analysis.forced())),
            probability: analysis.probabilities().map(rows),
            safest: Some(analysis.safest()),
            log_weight: analysis.log_weight(),
            stats: analysis.stats().cloned(),
            ..Self::new(name)
        };
        report.add_count(analysis.layouts(), analysis.log_layouts(), analysis.error_bound());
        if let Status::Partial(_) = analysis.status() {
            let known = analysis.known_probabilities();
            let known = Chances::Rows(known.chunks(grid.width()).map(|row| row.to_vec().into()).collect());
            report.add_known((analysis.consistent(), analysis.forced_complete()), analysis.expected(), known);
        }
        report
    }

    /// Says how the layouts were counted, if they were.
    pub fn add_count(
        &mut self,
        layouts: Option<&BigUint>,
        log_layouts: Option<f64>,
        error_bound: Option<f64>,
    ) {
        let estimate = self.estimated_error.map(|_| "estimate");
        self.arithmetic = Some(layouts.map(|_| "exact").or(estimate).or(error_bound.map(|_| "float")));
        (self.layouts, self.log_layouts, self.error_bound) =
            (Some(layouts.map(decimal)), log_layouts, error_bound);
    }

    /// Adds what is known although a limit was reached.
    pub(super) fn add_known(
        &mut self,
        (consistent, forced_complete): (Option<bool>, bool),
        expected: Option<Expected>,
        chances: Chances<'a>,
    ) {
        (self.consistent, self.forced_complete) = (Some(consistent), Some(forced_complete));
        (self.expected_seconds, self.expected_mib) = expected.map(|it| (it.seconds, it.mebibytes)).unzip();
        self.known_probability = Some(chances);
    }

    /// A limit that keeps the fractions out makes the report partial.
    pub(super) fn add_fractions(&mut self, fractions: Result<Fractions<'a>, Limit>) {
        self.fractions = fractions.inspect_err(|&limit| self.stop(limit)).ok();
    }

    pub(super) fn stop(&mut self, limit: Limit) {
        (self.status, self.limit) = (Some("partial"), Some(limit));
    }

    pub fn ending(&self) -> Ending {
        match (self.limit, self.status) {
            (Some(_), _) => Ending::Stopped,
            (None, Some("inconsistent")) => Ending::Inconsistent,
            (None, _) => Ending::Done,
        }
    }

    /// Leaves a board's `forced` and `probability` empty, for a reader that gets them in a quicker form.
    #[cfg(feature = "web")]
    pub fn without_cells(self) -> Self {
        let probability = self.probability.map(|_| Chances::Rows(Vec::new()));
        Self { forced: Some(ForcedCells::OnGrid(&[])), probability, ..self }
    }
}

impl Analysis {
    /// The object that `mineproof analyze --json` prints for the `position` that was analysed, under `name`, as
    /// one line without a line ending. `fractions` adds them, if the arithmetic was exact.
    pub fn to_json(&self, name: &str, position: &Position, fractions: bool) -> String {
        let mut report = Report::of_board(name, position, self);
        if fractions && self.layouts().is_some() {
            report.add_fractions(FractionGrid::new(self, &Budget::untimed(0)).map(Fractions::Rows));
        }
        serde_json::to_string(&report).expect("it is plain data")
    }
}

impl ConstraintConflict {
    /// The input has its constraints in `field`. Those past the first `stated` are assumptions.
    pub fn new(field: &str, conflict: ProblemConflict, stated: usize) -> Self {
        let name = |&at: &usize| match at.checked_sub(stated) {
            Some(assumption) => format!("assumption {}", assumption + 1),
            None => format!("{field}[{at}]"),
        };
        let ProblemConflict { constraints, total, unfinished } = conflict;
        let mut parts: Vec<String> = constraints.iter().take(LISTED_CONSTRAINTS).map(name).collect();
        parts.extend(
            (constraints.len() > parts.len()).then(|| format!("{} more", constraints.len() - parts.len())),
        );
        parts.extend(total.then(|| "the total".into()));
        let mut message = match parts.as_slice() {
            [] => "the cells cannot hold what they are given".into(),
            [only] => format!("{only} cannot hold"),
            [most @ .., last] => format!("{} and {last} cannot hold together", most.join(", ")),
        };
        message
            .extend(unfinished.map(|limit| format!(" ({limit} stopped the search for a smaller conflict)")));
        Self { constraints, total, unfinished, message }
    }
}

pub(super) fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

fn stats<S: serde::Serializer>(stats: &Option<Stats>, serializer: S) -> Result<S::Ok, S::Error> {
    stats.as_ref().map(stats_json).serialize(serializer)
}

pub(crate) fn stats_json(stats: &Stats) -> serde_json::Value {
    let Stats { components, width, states, pairs, memory, stages } = stats;
    let stage = |&(name, time): &(&str, Duration)| (name.to_owned(), milliseconds(time).into());
    serde_json::json!({
        "components": components, "width": width, "states": states, "pairs": pairs, "memory_bytes": memory,
        "stage_ms": stages.iter().map(stage).collect::<serde_json::Map<_, _>>(),
    })
}
