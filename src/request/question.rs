//! What `query` does with a subject, on every face.

use super::report::{CellName, Layout, Outcome};
use super::{Ending, Labels, Report, Settings, Subject};
use crate::board::layout_rows;
use crate::error::{Error, Result};
use crate::formats::problem::ByName;
use crate::render::{fraction, json};
use crate::{Compiled, Distribution, Limit, Options};

/// Cells are written as words between spaces: names, or `ROW,COL` and rectangles such as `3,3:4,5`.
#[derive(Debug, Clone)]
pub(crate) enum Question {
    Joint(String),
    MinesIn(String),
    List(usize),
}

type Limited<T> = std::result::Result<T, Limit>;

impl Question {
    /// The report, as JSON or as a table. `options` are those of the settings, with the clock running.
    pub fn answer(
        &self,
        (name, subject): (&str, Subject),
        settings: &Settings,
        options: &Options,
        as_json: bool,
    ) -> Result<(String, Ending)> {
        let subject = subject.stated()?;
        // Finding the cells first spares a count if one is misspelt.
        let (labels, assumptions) = (subject.labels(), &settings.assume);
        let cells = self.cells(labels)?;
        // A table is a count of its own, so only a list and the assumptions' chance want this one exact.
        let is_shown = matches!(self, Self::List(_)) || !assumptions.is_empty();
        let counting = if is_shown { options.for_questions() } else { options.clone() };
        let compiled = subject.compile(&counting)?.asking_in(options.arithmetic);
        let assumed = (!assumptions.is_empty()).then(|| labels.assume(&compiled, assumptions)).transpose()?;
        let asked = assumed.as_ref().unwrap_or(&compiled);
        let mut report = Report { given: Some(None), stats: compiled.stats().cloned(), ..Report::new(name) };
        let remark = if asked.is_consistent() == Ok(false) {
            (report.status, report.given) = (Some("inconsistent"), Some(Some("0".into())));
            Some(match compiled.is_consistent() {
                Ok(false) => "no layout fits; `analyze` says why".to_owned(),
                _ => "the assumptions cannot hold".to_owned(),
            })
        } else if let Err(limit) = self.ask(asked, labels, cells, options, &mut report)? {
            report.stop(limit);
            Some(format!("{limit} stopped the question"))
        } else {
            None
        };
        let text = match remark {
            _ if as_json => json::line(&report),
            Some(remark) => format!("{}: {remark}\n{}", report.title(), report.footer()),
            None => {
                report.question_text(assumed.and_then(|it| Some(it.given_probability().ok()?.0)))
                    + &report.footer()
            }
        };
        Ok((text, report.ending()))
    }

    fn cells(&self, labels: Labels) -> Result<Vec<usize>> {
        let (Self::Joint(text) | Self::MinesIn(text)) = self else { return Ok(Vec::new()) };
        let cells = labels.cells(text.split_whitespace())?;
        if cells.is_empty() { Err(Error::Invalid("name at least one cell".into())) } else { Ok(cells) }
    }

    /// Puts the answer in `report`, unless a limit stops it.
    fn ask<'a>(
        &self,
        asked: &Compiled,
        labels: Labels<'a>,
        cells: Vec<usize>,
        options: &Options,
        report: &mut Report<'a>,
    ) -> Result<Limited<()>> {
        let (given, given_bound) = match asked.given_probability() {
            Ok(given) => given,
            Err(limit) => return Ok(Err(limit)),
        };
        let name = |&cell: &usize| match labels {
            Labels::Grid(grid) => CellName::OnGrid([grid.cell(cell).row, grid.cell(cell).col]),
            Labels::Names(names) => CellName::Named(&names[cell]),
        };
        let layout = |mines: Vec<u8>| match labels {
            Labels::Grid(grid) => {
                Layout::Rows(layout_rows(&Vec::from_iter(mines.iter().map(|&it| it > 0)), grid.width()))
            }
            Labels::Names(names) => Layout::Named(ByName(names, mines)),
        };
        let found = match self {
            Self::Joint(_) => asked.joint(cells.iter().copied())?.and_then(|table| {
                (report.joint, report.cells) =
                    (Some(outcomes(&table, options)?), Some(cells.iter().map(name).collect()));
                Ok(table.error_bound())
            }),
            Self::MinesIn(_) => asked.mines_in(cells)?.and_then(|table| {
                report.mines_in = Some(outcomes(&table, options)?);
                Ok(table.error_bound())
            }),
            Self::List(most) => asked.list(*most)?.map(|list| {
                report.add_count(asked.layouts(), asked.log_layouts(), None);
                (report.complete, report.list) =
                    (Some(list.complete), Some(list.layouts.into_iter().map(layout).collect()));
                asked.error_bound()
            }),
        };
        Ok(found.map(|bound| {
            (report.status, report.error_bound) =
                (Some("ok"), bound.into_iter().chain(given_bound).reduce(f64::max));
            report.arithmetic = Some(Some(report.error_bound.map_or("exact", |_| "float")));
            report.given =
                Some(given_bound.is_none().then(|| asked.given().ok()).flatten().as_ref().map(fraction));
            report.given_probability = given_bound.map(|_| given);
        }))
    }
}

/// Reducing the fractions can take longer than finding them, so it is on the clock.
fn outcomes<T: Clone>(table: &Distribution<T>, options: &Options) -> Limited<Vec<Outcome<T>>> {
    let (budget, mut fractions) = (options.budget(), table.fractions());
    let row = |(mines, probability): (&T, f64)| {
        budget.check()?;
        Ok(Outcome { mines: mines.clone(), fraction: fractions.next().as_ref().map(fraction), probability })
    };
    table.outcomes().iter().zip(table.probabilities()).map(row).collect()
}
