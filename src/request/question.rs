//! What `query` does with a subject, on every face.

use std::collections::BTreeMap;

use super::options::{ESTIMATE, STATS};
use super::report::{CellName, Layout, Outcome, Term};
use super::{Ending, Labels, Report, Settings, Stated, Style, Subject};
use crate::analysis::{Asked, Found};
use crate::board::layout_rows;
use crate::error::{Error, Result};
use crate::formats::problem::ByName;
use crate::render::{decimal, fraction, json};
use crate::{
    Arithmetic, BigUint, Compiled, Distribution, Estimation, Grid, Limit, Options, Position, Problem,
};

/// Cells are written as words between spaces: names, or `ROW,COL` and rectangles such as `3,3:4,5`.
pub(crate) type Question = Asked<String>;

/// The share of the time that a list gives to the count. A search has the rest.
const COUNTING_SHARE: f64 = 0.75;

const NO_LAYOUT: &str = "no layout fits; `analyze` says why";
const CANNOT_HOLD: &str = "the assumptions cannot hold";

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
            self.numbered(subject.clone().stated()?.labels())?;
            let counting = if let Self::Pairs(_) = self { options.clone() } else { options.for_questions() };
            return subject.analyze(settings, &counting)?.written(name, style, options);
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
            Vec::from_iter(self.numbered(Labels::Grid(grid))?.cells().iter().map(|&cell| grid.cell(cell)));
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
        let question = self.numbered(labels)?;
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
            found = ask(&question, asked, labels, options, &mut report)?;
            found = if found.is_ok() { more(asked, question.cells())? } else { found };
        }
        let is_refuted_by_search =
            report.complete == Some(true) && report.list.as_ref().is_some_and(Vec::is_empty);
        let remark = if asked.is_consistent() == Ok(false) || is_refuted_by_search {
            (report.status, report.given) = (Some("inconsistent"), Some(Some("0".into())));
            Some(match compiled.is_consistent() {
                Ok(true) => CANNOT_HOLD.to_owned(),
                _ => NO_LAYOUT.to_owned(),
            })
        } else if let Err(limit) = found {
            Some(report.stopped(limit))
        } else {
            None
        };
        Ok(report.as_answer(remark, assumed.and_then(|it| Some(it.given_probability().ok()?.0)), as_json))
    }

    /// The same question, with its cells by their numbers.
    pub fn numbered(&self, labels: Labels) -> Result<Asked> {
        let cells = |text: &str| {
            let cells = labels.cells(text.split_whitespace())?;
            if cells.is_empty() { Err(Error::Invalid("name at least one cell".into())) } else { Ok(cells) }
        };
        Ok(match self {
            Self::Joint(text) => Asked::Joint(cells(text)?),
            Self::MinesIn(text) => Asked::MinesIn(cells(text)?),
            Self::Pairs(text) => Asked::Pairs(cells(text)?),
            Self::Polynomial => Asked::Polynomial,
            &Self::List(most) => Asked::List(most),
        })
    }

    /// As [`Self::answer`], from the sums of all the parts of a split count.
    #[cfg(feature = "cli")]
    pub fn answer_from(
        &self,
        (name, labels): (&str, Labels),
        sums: crate::analysis::PartSums,
        (has_assumptions, as_json): (bool, bool),
        options: &Options,
    ) -> Result<(String, Ending)> {
        let (question, given, mut report) = (self.numbered(labels)?, sums.given(), Report::new(name));
        let remark = match (question.of_sums(sums), &given) {
            (Found::Polynomial(terms), _) => return Ok(polynomial_answer(name, Ok(terms), options, as_json)),
            (found, Some((given, chance))) if *chance > 0.0 => {
                report.add_found(found, (labels, question.cells()), options).map_err(Error::Limit)?;
                (report.status, report.arithmetic, report.given) =
                    (Some("ok"), Some(Some("exact")), Some(Some(fraction(given))));
                None
            }
            _ => {
                (report.status, report.given) = (Some("inconsistent"), Some(Some("0".into())));
                Some(if given.is_some() { CANNOT_HOLD } else { NO_LAYOUT }.to_owned())
            }
        };
        Ok(report.as_answer(remark, given.filter(|_| has_assumptions).map(|it| it.1), as_json))
    }
}

/// Puts the answer in `report`, unless a limit stops it.
fn ask<'a>(
    question: &Asked,
    asked: &Compiled,
    labels: Labels<'a>,
    options: &Options,
    report: &mut Report<'a>,
) -> Result<Limited<()>> {
    let given = match asked.given_probability() {
        Ok(given) => Some(given),
        Err(_) if matches!(question, Asked::List(_)) => None,
        Err(limit) => return Ok(Err(limit)),
    };
    Ok(question.of(asked)?.and_then(|(bound, found)| {
        report.add_found(found, (labels, question.cells()), options)?;
        let given_bound = given.and_then(|it| it.1);
        (report.status, report.error_bound) =
            (Some("ok"), bound.into_iter().chain(given_bound).reduce(f64::max));
        let arithmetic = report.error_bound.map_or("exact", |_| "float");
        report.arithmetic = Some(asked.is_consistent().ok().map(|_| arithmetic));
        report.given =
            Some(given.filter(|it| it.1.is_none()).and_then(|_| asked.given().ok()).as_ref().map(fraction));
        report.given_probability = given_bound.and(given).map(|it| it.0);
        Ok(())
    }))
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
    Ok(polynomial_answer(name, terms, options, as_json))
}

fn polynomial_answer(
    name: &str,
    terms: Limited<Vec<(usize, BigUint)>>,
    options: &Options,
    as_json: bool,
) -> (String, Ending) {
    let mut report = Report { status: Some("ok"), ..Report::new(name) };
    let added =
        terms.and_then(|it| report.add_found(Found::Polynomial(it), (Labels::Names(&[]), &[]), options));
    let remark = match added {
        Ok(()) if report.polynomial.as_ref().is_some_and(Vec::is_empty) => {
            report.status = Some("inconsistent");
            Some(NO_LAYOUT.to_owned())
        }
        Ok(()) => {
            report.arithmetic = Some(Some("exact"));
            None
        }
        Err(limit) => Some(report.stopped(limit)),
    };
    report.as_answer(remark, None, as_json)
}

impl<'a> Report<'a> {
    /// Writing out long numbers can take longer than finding them, so it is on the clock.
    fn add_found(
        &mut self,
        found: Found,
        (labels, cells): (Labels<'a>, &[usize]),
        options: &Options,
    ) -> Limited<()> {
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
        let (names, budget) = (Some(cells.iter().map(name).collect()), options.budget());
        match found {
            Found::Joint(table) => (self.joint, self.cells) = (Some(outcomes(&table, options)?), names),
            Found::MinesIn(table) => self.mines_in = Some(outcomes(&table, options)?),
            Found::Pairs(pairs) => (self.both, self.cells) = (Some(pairs.both), names),
            Found::Polynomial(terms) => {
                let term =
                    |(mines, layouts)| budget.check().map(|()| Term { mines, layouts: decimal(&layouts) });
                self.polynomial = Some(terms.into_iter().map(term).collect::<Limited<_>>()?);
            }
            Found::List(list, layouts, log_layouts) => {
                self.add_count(layouts.as_ref(), log_layouts, None);
                (self.complete, self.list) =
                    (Some(list.complete), Some(list.layouts.into_iter().map(layout).collect()));
            }
        }
        Ok(())
    }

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

fn outcomes<T: Clone>(table: &Distribution<T>, options: &Options) -> Limited<Vec<Outcome<T>>> {
    let (budget, mut fractions) = (options.budget(), table.fractions());
    let row = |(mines, probability): (&T, f64)| {
        budget.check()?;
        Ok(Outcome { mines: mines.clone(), fraction: fractions.next().as_ref().map(fraction), probability })
    };
    table.outcomes().iter().zip(table.probabilities()).map(row).collect()
}
