//! A report in words and tables. A board's analysis is drawn by `render::terminal`.

use std::fmt::Write;

use super::report::{CellName, Chances, ForcedCells, Fractions, Layout, Outcome, Report};
use crate::Cell;
use crate::formats::problem::ByName;
use crate::render::percent;
use crate::render::terminal::{self, printable};
use crate::wording::counted;

/// The most cells in a table.
const LISTED_CELLS: usize = 200;
/// A longer fraction is left out of a table, where it would only wrap.
const LONGEST_FRACTION: usize = 60;

impl Report<'_> {
    pub(super) fn title(&self) -> String {
        printable(self.name.unwrap_or_default())
    }

    /// The statistics and the time, if they were asked for.
    pub fn footer(&self) -> String {
        let timing = self.elapsed_ms.map(|elapsed| format!("Engine time: {elapsed:.3} ms\n"));
        self.stats.iter().map(terminal::stats).chain(timing).collect()
    }

    /// The analysis of a problem that some layout may fit.
    pub fn problem_text(&self) -> String {
        let heading = match (self.limit, self.layouts.as_ref().and_then(Option::as_ref), self.error_bound) {
            (Some(limit), ..) => {
                let cause = self.no_estimate.as_ref().map(|cause| format!(". There is no estimate: {cause}"));
                format!(
                    "{limit} stopped the work; this is what was known by then{}",
                    cause.unwrap_or_default()
                )
            }
            (_, Some(layouts), _) if layouts.len() <= 40 => {
                format!("{}, counted exactly", counted(layouts, "layout"))
            }
            (_, Some(layouts), _) => {
                format!("counted exactly; the number of layouts has {} digits", layouts.len())
            }
            (.., Some(bound)) => format!("counted in floats, to within {bound:.1e}"),
            _ => "some layout fits".into(),
        };
        let all = if let Some(ForcedCells::Named(all)) = &self.forced { &all[..] } else { &[] };
        let listed = all.iter().take(LISTED_CELLS).map(|it| format!("{}={}", printable(it.cell), it.mines));
        let rest = (all.len() > LISTED_CELLS).then(|| format!("and {} more", all.len() - LISTED_CELLS));
        let forced =
            if all.is_empty() { "none".into() } else { Vec::from_iter(listed.chain(rest)).join(" ") };
        let mut text = format!("{}: {heading}\n\nForced: {forced}\n", self.title());
        if let Some(Chances::OfEach(ByName(names, all))) =
            self.probability.as_ref().or(self.known_probability.as_ref())
        {
            table(names.iter().zip(all).filter_map(|(name, it)| Some((name, it.as_ref()?))), &mut text);
        }
        if let Some(Fractions::OfEach(ByName(names, fractions))) = &self.fractions {
            text += "\nFractions, from 0 mines up:\n";
            text.extend(
                names.iter().zip(fractions).map(|it| format!("{} {}\n", printable(it.0), it.1.join(" "))),
            );
        }
        text
    }

    /// The answer to a question that has one. `given` is the probability of its assumptions, if it has any.
    pub(super) fn question_text(&self, given: Option<f64>) -> String {
        let label = |cell: &CellName| match *cell {
            CellName::OnGrid([row, col]) => Cell::new(row, col).to_string(),
            CellName::Named(name) => printable(name),
        };
        let (heading, body) = match (&self.joint, &self.mines_in) {
            (Some(rows), _) => (
                format!("{} can happen", counted(rows.len(), "combination")),
                outcomes(self.cells.iter().flatten().map(label).collect(), rows, |mines| {
                    mines.iter().map(u8::to_string).collect()
                }),
            ),
            (_, Some(rows)) => (
                "the number of mines on these cells".into(),
                outcomes(vec!["mines".into()], rows, |mines| vec![mines.to_string()]),
            ),
            _ if self.both.is_some() => (
                "the chance of a mine on both cells".into(),
                matrix(
                    &Vec::from_iter(self.cells.iter().flatten().map(label)),
                    self.both.as_deref().unwrap_or_default(),
                ),
            ),
            _ if self.polynomial.is_some() => {
                let rows =
                    self.polynomial.iter().flatten().map(|it| format!("  {:>5}  {}\n", it.mines, it.layouts));
                (
                    "the layouts for each total".into(),
                    format!("\n  mines  layouts\n{}", String::from_iter(rows)),
                )
            }
            _ => self.list_text(),
        };
        let assumed = match (self.given.as_ref().and_then(Option::as_deref), given) {
            (Some("1"), _) | (_, None) => String::new(),
            (Some(exact), _) if exact.len() <= LONGEST_FRACTION => {
                format!(", given assumptions whose probability is {exact}")
            }
            (_, Some(rounded)) => format!(", given assumptions whose probability is {rounded:.4e}"),
        };
        let floats = self.error_bound.map(|bound| format!(", counted in floats to within {bound:.1e}"));
        let missed =
            self.limit.map(|limit| format!("; {limit} kept that from its target")).unwrap_or_default();
        let floats = floats
            .or(self.estimated_error.map(|error| format!(", ESTIMATED to within about {error:.1e}{missed}")));
        format!("{}: {heading}{assumed}{}\n{body}", self.title(), floats.unwrap_or_default())
    }

    fn list_text(&self) -> (String, String) {
        let list = self.list.as_deref().unwrap_or_default();
        let heading = match (list.len(), self.complete, self.layouts.as_ref().and_then(Option::as_ref)) {
            (1, Some(true), _) => "1 layout: the solution is unique".into(),
            (all, Some(true), _) => format!("all {all} layouts"),
            (some, _, Some(all)) if all.len() <= LONGEST_FRACTION => {
                format!("{some} of {}", counted(all, "layout"))
            }
            (some, _, Some(all)) => format!("{some} of the layouts, whose number has {} digits", all.len()),
            (some, _, None) if self.log_layouts.is_none() => {
                format!("{}, found by search; there are more, and no count of them", counted(some, "layout"))
            }
            (some, _, None) => {
                let digits = self.log_layouts.unwrap_or_default() / std::f64::consts::LN_10;
                format!("{some} of about 10^{digits:.2} layouts")
            }
        };
        let text = |layout: &Layout| match layout {
            Layout::Rows(rows) => format!("\n{}\n", rows.join("\n")),
            Layout::Named(ByName(names, mines)) => {
                let cells =
                    names.iter().zip(mines).map(|(name, mines)| format!("{}={mines}", printable(name)));
                format!("\n{}\n", Vec::from_iter(cells).join(" "))
            }
        };
        (heading, list.iter().map(text).collect())
    }
}

/// A square table of chances, with the same labels on its rows and its columns.
fn matrix(labels: &[String], rows: &[Vec<f64>]) -> String {
    let width = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0);
    let line = |label: &str, entries: &mut dyn Iterator<Item = String>| {
        let entries: String = entries.map(|entry| format!("  {entry:>0$}", width.max(8))).collect();
        format!("  {label:width$}{entries}\n")
    };
    let body =
        labels.iter().zip(rows).map(|(label, row)| line(label, &mut row.iter().map(|&it| percent(it))));
    format!("\n{}{}", line("", &mut labels.iter().cloned()), String::from_iter(body))
}

/// A question's table. `entries` gives what a row has under the `headings`.
fn outcomes<T>(headings: Vec<String>, rows: &[Outcome<T>], entries: impl Fn(&T) -> Vec<String>) -> String {
    let last = if rows.iter().any(|row| row.fraction.is_some()) { "  fraction" } else { "" };
    let mut text = format!("\n  {}  probability{last}\n", headings.join("  "));
    for row in rows {
        for (entry, heading) in entries(&row.mines).iter().zip(&headings) {
            let _ = write!(text, "  {entry:>0$}", heading.chars().count());
        }
        let _ = write!(text, "  {:>11}", percent(row.probability));
        if let Some(fraction) = &row.fraction {
            let _ = write!(
                text,
                "  {}",
                if fraction.len() <= LONGEST_FRACTION { fraction } else { "long: see --json" }
            );
        }
        text.push('\n');
    }
    text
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
