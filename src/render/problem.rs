//! The analysis of a problem with no grid, as JSON and as a table.

use std::fmt::Write;

use serde::{Serialize, Serializer};

use super::json::{ExpectedJson, SCHEMA, line};
use super::numbers::{decimal, fraction, percent};
use super::terminal::printable;
use crate::analysis::{Compiled, ProblemConflict};
use crate::budget::{Budget, Limit};
use crate::formats::problem::NamedProblem;
use crate::wording::counted;

/// The most cells in a table, and constraints in a sentence.
const LISTED_CELLS: usize = 200;
const LISTED_CONSTRAINTS: usize = 12;

/// A JSON object with a value for each cell, in the cells' order.
pub(crate) struct ByName<'a, T>(pub &'a [String], pub Vec<T>);

impl<T: Serialize> Serialize for ByName<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().zip(&self.1))
    }
}

#[derive(Serialize)]
pub(crate) struct ForcedJson<'a> {
    pub cell: &'a str,
    pub mines: usize,
}

#[derive(Serialize)]
pub(crate) struct ProblemConflictJson {
    constraints: Vec<usize>,
    total: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    unfinished: Option<Limit>,
    pub message: String,
}

impl ProblemConflictJson {
    /// The constraints past the first `stated` are assumptions.
    pub fn new(conflict: ProblemConflict, stated: usize) -> Self {
        Self::among("constraints", conflict, stated)
    }

    /// The same, for constraints that the input has in another `field`.
    pub fn among(field: &str, conflict: ProblemConflict, stated: usize) -> Self {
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

#[derive(Serialize)]
pub(crate) struct ProblemReport<'a> {
    schema: u32,
    name: &'a str,
    status: &'static str,
    mines: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<Limit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conflict: Option<ProblemConflictJson>,
    #[serde(flatten)]
    known: Option<KnownJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub no_estimate: Option<String>,
    arithmetic: Option<&'static str>,
    layouts: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    log_layouts: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error_bound: Option<f64>,
    forced: Vec<ForcedJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    probability: Option<ByName<'a, Vec<f64>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fractions: Option<ByName<'a, Vec<String>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elapsed_ms: Option<f64>,
}

/// What a partial result adds.
#[derive(Serialize)]
struct KnownJson<'a> {
    consistent: Option<bool>,
    forced_complete: bool,
    #[serde(flatten)]
    expected: Option<ExpectedJson>,
    known_probability: ByName<'a, Option<Vec<f64>>>,
}

impl<'a> ProblemReport<'a> {
    /// `compiled` is of `named`, perhaps with assumptions. With `fractions`, they are given if the budget lasts.
    pub fn new(
        name: &'a str,
        named: &'a NamedProblem,
        compiled: &Compiled,
        fractions: Option<&Budget>,
    ) -> crate::Result<Self> {
        let (names, cells) = (&named.cells[..], 0..named.cells.len());
        let exact = |cell| Ok(compiled.distribution(cell).iter().flatten().map(fraction).collect());
        let fractions = fractions.filter(|_| compiled.layouts().is_some()).map(|budget| {
            cells
                .clone()
                .map(|cell| budget.check().and_then(|()| exact(cell)))
                .collect::<Result<Vec<_>, Limit>>()
        });
        let limit =
            compiled.is_consistent().err().or(fractions.as_ref().and_then(|it| it.as_ref().err().copied()));
        let conflict =
            compiled.conflict()?.map(|it| ProblemConflictJson::new(it, named.problem.clue_count()));
        let is_counted = compiled.layouts().is_some() || compiled.error_bound().is_some();
        let (mut known, mut probability) = (None, None);
        if compiled.is_consistent().is_err() {
            let (consistent, forced_complete) =
                (compiled.has_layout().then_some(true), compiled.forced_complete());
            known = Some(KnownJson {
                consistent,
                forced_complete,
                expected: compiled.expected().map(Into::into),
                known_probability: ByName(names, compiled.known_distributions()),
            });
        } else if is_counted {
            probability = Some(ByName(names, compiled.known_distributions().into_iter().flatten().collect()));
        }
        Ok(Self {
            schema: SCHEMA,
            name,
            status: if limit.is_some() {
                "partial"
            } else if conflict.is_some() {
                "inconsistent"
            } else {
                "ok"
            },
            mines: named.problem.prior.total(),
            limit,
            conflict,
            known,
            no_estimate: None,
            arithmetic: is_counted.then(|| if compiled.layouts().is_some() { "exact" } else { "float" }),
            layouts: compiled.layouts().map(decimal),
            log_layouts: compiled.log_layouts(),
            error_bound: compiled.error_bound(),
            forced: compiled.forced().map(|(cell, mines)| ForcedJson { cell: &names[cell], mines }).collect(),
            probability,
            fractions: fractions.and_then(Result::ok).map(|all| ByName(names, all)),
            elapsed_ms: None,
        })
    }

    /// One line, with its newline.
    pub fn json(&self) -> String {
        line(self)
    }

    pub fn text(&self) -> String {
        let mut text = printable(self.name);
        let _ = match (&self.conflict, self.limit, &self.layouts, self.error_bound) {
            (Some(conflict), ..) => return format!("{text}: no layout fits: {}\n", conflict.message),
            (_, Some(limit), ..) => {
                let cause = self.no_estimate.as_ref().map(|cause| format!(". There is no estimate: {cause}"));
                writeln!(
                    text,
                    ": {limit} stopped the work; this is what was known by then{}",
                    cause.unwrap_or_default()
                )
            }
            (_, _, Some(layouts), _) if layouts.len() <= 40 => {
                writeln!(text, ": {}, counted exactly", counted(layouts, "layout"))
            }
            (_, _, Some(layouts), _) => {
                writeln!(text, ": counted exactly; the number of layouts has {} digits", layouts.len())
            }
            (.., Some(bound)) => writeln!(text, ": counted in floats, to within {bound:.1e}"),
            _ => writeln!(text, ": some layout fits"),
        };
        let forced =
            self.forced.iter().take(LISTED_CELLS).map(|it| format!("{}={}", printable(it.cell), it.mines));
        let mut forced: Vec<String> = forced.collect();
        forced.extend(
            (self.forced.len() > LISTED_CELLS)
                .then(|| format!("and {} more", self.forced.len() - LISTED_CELLS)),
        );
        let _ =
            writeln!(text, "\nForced: {}", if forced.is_empty() { "none".into() } else { forced.join(" ") });
        self.probability.iter().for_each(|all| table(all.0.iter().zip(&all.1), &mut text));
        if let Some(ByName(names, fractions)) = &self.fractions {
            text += "\nFractions, from 0 mines up:\n";
            text.extend(
                names.iter().zip(fractions).map(|it| format!("{} {}\n", printable(it.0), it.1.join(" "))),
            );
        }
        for ByName(names, chances) in self.known.iter().map(|known| &known.known_probability) {
            table(names.iter().zip(chances).filter_map(|(name, it)| Some((name, it.as_ref()?))), &mut text);
        }
        text
    }
}

/// The chance of each number of mines on the cells that are not forced.
fn table<'a>(cells: impl Iterator<Item = (&'a String, &'a Vec<f64>)>, text: &mut String) {
    let open: Vec<_> =
        cells.filter(|row| !row.1.contains(&1.0)).map(|row| (printable(row.0), row.1)).collect();
    let shown = &open[..open.len().min(LISTED_CELLS)];
    let Some(width) = shown.iter().map(|(name, _)| name.chars().count().max(4)).max() else { return };
    let columns = 0..shown.iter().map(|(_, chances)| chances.len()).max().unwrap_or(0);
    let headings: String = columns.map(|mines| format!("{:>10}", counted(mines, "mine"))).collect();
    let _ = writeln!(text, "\n{:width$}{headings}", "cell");
    for (name, chances) in shown {
        let row: String = chances.iter().map(|&chance| format!("{:>10}", percent(chance))).collect();
        let _ = writeln!(text, "{name:width$}{row}");
    }
    if open.len() > shown.len() {
        let _ = writeln!(text, "and {} more: --json has them all", open.len() - shown.len());
    }
}
