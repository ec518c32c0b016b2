//! What `query` does with a subject, on every face.

use std::collections::BTreeMap;

use super::options::{ESTIMATE, STATS};
use super::report::{CellName, Layout, Outcome, Term};
use super::{Ending, Labels, Report, Settings, Stated, Style, Subject};
use crate::board::layout_rows;
use crate::error::{Error, Result};
use crate::formats::problem::ByName;
use crate::render::{decimal, fraction, json};
use crate::{Arithmetic, Compiled, Distribution, Estimation, Grid, Limit, Options, Position, Problem};

/// Cells are written as words between spaces: names, or `ROW,COL` and rectangles such as `3,3:4,5`.
#[derive(Debug, Clone)]
pub(crate) enum Question {
    Joint(String),
    MinesIn(String),
    Pairs(String),
    Polynomial,
    List(usize),
}

/// The share of the time that a list gives to the count. A search has the rest.
const COUNTING_SHARE: f64 = 0.75;

const NO_LAYOUT: &str = "no layout fits; `analyze` says why";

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
        if settings.dry_run {
            let style = Style { json: as_json, ..Style::default() };
            return subject.analyze(settings, options)?.written(name, style, options);
        }
        if let Self::List(_) | Self::Polynomial = self {
            settings.refuse(ESTIMATE, "a list or a polynomial takes")?;
        }
        let count = |subject, options: &Options| {
            self.answer_and((name, subject), settings, options, as_json, |_, _| Ok(Ok(())))
        };
        let (Subject::Board(position), false) = (&subject, options.estimate == Estimation::Never) else {
            return count(subject, options);
        };
        let options = &options.start();
        if options.estimate == Estimation::IfNeeded {
            let counted = count(subject.clone(), &Options { has_fallback: true, ..options.until(0.5) })?;
            if counted.1 != Ending::Stopped {
                return Ok(counted);
            }
        }
        self.estimate(name, settings.assumed(position.clone())?.ok(), position.grid(), options, as_json)
    }

    /// `position` has the assumptions written on it, unless they contradict its tiles.
    fn estimate(
        &self,
        name: &str,
        position: Option<Position>,
        grid: Grid,
        options: &Options,
        as_json: bool,
    ) -> Result<(String, Ending)> {
        let mut cells =
            Vec::from_iter(self.cells(Labels::Grid(grid))?.into_iter().map(|cell| grid.cell(cell)));
        let mut report = Report { given: Some(None), ..Report::new(name) };
        let names = cells.iter().map(|cell| CellName::OnGrid([cell.row, cell.col])).collect();
        fn row<T>((mines, probability): (T, f64)) -> Outcome<T> {
            Outcome { mines, fraction: None, probability }
        }
        // Whether any layout fits, the error, and the limit on it.
        let found = match (self, position) {
            (_, None) => Ok((false, 0.0, None)),
            (Self::Pairs(_), Some(position)) => position.estimate_pairs(&cells, options)?.map(|it| {
                (report.cells, report.both) = (Some(names), Some(it.value.clone()));
                (!it.value.is_empty(), it.error, it.limit)
            }),
            (Self::Joint(_), Some(position)) => position.estimate_joint(&cells, options)?.map(|it| {
                (report.cells, report.joint) =
                    (Some(names), Some(it.value.iter().cloned().map(row).collect()));
                (!it.value.is_empty(), it.error, it.limit)
            }),
            (_, Some(position)) => {
                cells.sort_unstable();
                cells.dedup();
                position.estimate_joint(&cells, options)?.map(|it| {
                    let mut sums = BTreeMap::<usize, f64>::new();
                    for (mines, chance) in &it.value {
                        *sums.entry(mines.iter().map(|&it| usize::from(it)).sum()).or_default() += chance;
                    }
                    report.mines_in = Some(sums.into_iter().map(row).collect());
                    (!it.value.is_empty(), it.error, it.limit)
                })
            }
        };
        let remark = match found {
            Ok((true, error, limit)) => {
                (report.status, report.arithmetic) = (Some("estimated"), Some(Some("estimate")));
                (report.estimated_error, report.limit) = (Some(error), limit);
                None
            }
            Ok(_) => {
                report = Report {
                    status: Some("inconsistent"),
                    given: Some(Some("0".into())),
                    ..Report::new(name)
                };
                Some(NO_LAYOUT.to_owned())
            }
            Err(limit) => Some(report.stopped(limit)),
        };
        Ok(report.as_answer(remark, None, as_json))
    }

    /// The same, with more that is done with the count and the cells, once there is an answer.
    pub fn answer_and(
        &self,
        (name, subject): (&str, Subject),
        settings: &Settings,
        options: &Options,
        as_json: bool,
        more: impl FnOnce(&Compiled, &[usize]) -> Result<Limited<()>>,
    ) -> Result<(String, Ending)> {
        if let Self::Polynomial = self {
            return polynomial((name, subject), settings, options, as_json);
        }
        let subject = subject.stated()?;
        // Finding the cells first spares a count if one is misspelt.
        let (labels, assumptions) = (subject.labels(), &settings.assume);
        let cells = self.cells(labels)?;
        // A table is a count of its own, so only a list and the assumptions' chance want this one exact.
        let is_shown = matches!(self, Self::List(_)) || !assumptions.is_empty();
        let mut counting = if is_shown { options.for_questions() } else { options.clone() };
        counting.needs_only_plan = !is_shown && !options.stats && !matches!(self, Self::Pairs(_));
        if let Self::List(_) = self {
            counting = Options { has_fallback: true, ..counting.until(COUNTING_SHARE) };
        }
        let mut compiled = subject.compile(&counting)?.asking_in(options.arithmetic);
        let mut assumed =
            (!assumptions.is_empty()).then(|| labels.assume(&compiled, assumptions)).transpose()?;
        assumed.iter_mut().chain([&mut compiled]).for_each(|it| it.options.time_limit = options.time_limit);
        let asked = assumed.as_ref().unwrap_or(&compiled);
        let mut report = Report { given: Some(None), stats: compiled.stats().cloned(), ..Report::new(name) };
        let mut found = Ok(());
        if asked.is_consistent() != Ok(false) {
            found = self.ask(asked, labels, cells.clone(), options, &mut report)?;
            found = if found.is_ok() { more(asked, &cells)? } else { found };
        }
        let is_refuted_by_search =
            report.complete == Some(true) && report.list.as_ref().is_some_and(Vec::is_empty);
        let remark = if asked.is_consistent() == Ok(false) || is_refuted_by_search {
            (report.status, report.given) = (Some("inconsistent"), Some(Some("0".into())));
            Some(match compiled.is_consistent() {
                Ok(true) => "the assumptions cannot hold".to_owned(),
                _ => NO_LAYOUT.to_owned(),
            })
        } else if let Err(limit) = found {
            Some(report.stopped(limit))
        } else {
            None
        };
        Ok(report.as_answer(remark, assumed.and_then(|it| Some(it.given_probability().ok()?.0)), as_json))
    }

    fn cells(&self, labels: Labels) -> Result<Vec<usize>> {
        let (Self::Joint(text) | Self::MinesIn(text) | Self::Pairs(text)) = self else {
            return Ok(Vec::new());
        };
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
        let given = match asked.given_probability() {
            Ok(given) => Some(given),
            Err(_) if matches!(self, Self::List(_)) => None,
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
            Self::Pairs(_) => asked.pairs(cells.iter().copied())?.map(|pairs| {
                (report.both, report.cells) = (Some(pairs.both), Some(cells.iter().map(name).collect()));
                pairs.error_bound
            }),
            Self::Polynomial => unreachable!("it needs no compiling, and has been answered"),
            Self::List(most) => asked.list(*most)?.map(|list| {
                report.add_count(asked.layouts(), asked.log_layouts(), None);
                (report.complete, report.list) =
                    (Some(list.complete), Some(list.layouts.into_iter().map(layout).collect()));
                asked.error_bound()
            }),
        };
        Ok(found.map(|bound| {
            let given_bound = given.and_then(|it| it.1);
            (report.status, report.error_bound) =
                (Some("ok"), bound.into_iter().chain(given_bound).reduce(f64::max));
            let arithmetic = report.error_bound.map_or("exact", |_| "float");
            report.arithmetic = Some(asked.is_consistent().ok().map(|_| arithmetic));
            report.given = Some(
                given.filter(|it| it.1.is_none()).and_then(|_| asked.given().ok()).as_ref().map(fraction),
            );
            report.given_probability = given_bound.and(given).map(|it| it.0);
        }))
    }
}

/// The polynomial ignores the total, so it is asked even where no layout has that, and assumptions have no chance.
fn polynomial(
    (name, subject): (&str, Subject),
    settings: &Settings,
    options: &Options,
    as_json: bool,
) -> Result<(String, Ending)> {
    settings.refuse(STATS, "--polynomial takes")?;
    if options.arithmetic == Arithmetic::Float {
        return Err(Error::Invalid("the polynomial is always counted exactly".into()));
    }
    let terms = match subject.assuming(settings)? {
        Ok(Stated::Board(position)) => Problem::of(&position, options)?.polynomial(options),
        Ok(Stated::Problem(named)) => named.problem.polynomial(options),
        Err(_) => Ok(Vec::new()),
    };
    let budget = options.budget();
    let term = |(mines, layouts)| budget.check().map(|()| Term { mines, layouts: decimal(&layouts) });
    let mut report = Report { status: Some("ok"), ..Report::new(name) };
    let remark = match terms.and_then(|terms| terms.into_iter().map(term).collect::<Limited<Vec<_>>>()) {
        Ok(terms) if terms.is_empty() => {
            (report.status, report.polynomial) = (Some("inconsistent"), Some(terms));
            Some(NO_LAYOUT.to_owned())
        }
        Ok(terms) => {
            (report.arithmetic, report.polynomial) = (Some(Some("exact")), Some(terms));
            None
        }
        Err(limit) => Some(report.stopped(limit)),
    };
    Ok(report.as_answer(remark, None, as_json))
}

impl Report<'_> {
    /// Notes a limit, and gives the remark on it.
    fn stopped(&mut self, limit: Limit) -> String {
        self.stop(limit);
        format!("{limit} stopped the question")
    }

    /// A `remark` stands in for a table that there is not. `given` is the probability of the assumptions.
    fn as_answer(&self, remark: Option<String>, given: Option<f64>, as_json: bool) -> (String, Ending) {
        let text = match remark {
            _ if as_json => json::line(self),
            Some(remark) => format!("{}: {remark}\n{}", self.title(), self.footer()),
            None => self.question_text(given) + &self.footer(),
        };
        (text, self.ending())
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
