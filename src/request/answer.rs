//! What `analyze` does with a subject, on every face.

use std::borrow::Cow;
use std::time::Duration;

use super::fractions::FractionGrid;
use super::report::{
    Chances, Conflict, ConstraintConflict, ForcedCells, Fractions, NamedForced, milliseconds,
};
use super::{Ending, Report, Settings, Stated, Subject, assuming, contradiction};
use crate::analysis::swept_problem;
use crate::error::{Error, Result};
use crate::formats::problem::{ByName, NamedProblem};
use crate::render::{fraction, json, terminal};
use crate::{
    Analysis, Cell, Compiled, Estimation, Expected, Limit, NoEstimate, Options, Position, RulesAnswer, Scope,
    analyze,
};

#[expect(clippy::large_enum_variant, reason = "there is one for each input, and it is seldom moved")]
pub(crate) enum Answer {
    /// The position is as it was counted, with its assumptions and its prior.
    Board(Position, Analysis),
    /// What was compiled has the assumptions too.
    Problem(NamedProblem, Compiled),
    /// With the number of rules, after which come the assumptions.
    Rules(RulesAnswer, usize),
    /// What is assumed of this cell contradicts its tile.
    Contradiction(Cell),
    Forecast(std::result::Result<Expected, Limit>),
}

/// How an answer is to be written.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Style {
    pub json: bool,
    pub fractions: bool,
    /// The engine's time, if it is to be reported.
    pub elapsed: Option<Duration>,
}

impl Subject {
    /// Analyses it, or makes the dry run. `options` are those of the settings, with the clock and the monitor.
    pub fn analyze(self, settings: &Settings, options: &Options) -> Result<Answer> {
        if settings.dry_run {
            let problem = match self.assuming(settings)? {
                Ok(Stated::Board(position)) => swept_problem(&position, options)?,
                Ok(Stated::Problem(named)) => named.problem,
                Err(cell) => return Ok(Answer::Contradiction(cell)),
            };
            return Ok(Answer::Forecast(problem.forecast(options)));
        }
        Ok(match self {
            Self::Board(position) => match settings.assumed(position)? {
                Ok(position) => {
                    let analysis = analyze(&position, options)?;
                    Answer::of_board(position, analysis, options)
                }
                Err(cell) => Answer::Contradiction(cell),
            },
            Self::Problem(named) => {
                let compiled = assuming(&named.cells, Cow::Borrowed(&named.problem), &settings.assume)?
                    .compile(options)?;
                Answer::Problem(named, compiled)
            }
            Self::Rules(_) if options.scope == Scope::Forced => {
                return Err(Error::Invalid(
                    "minesweepr's response is probabilities, so it takes no --only forced".into(),
                ));
            }
            Self::Rules(request) => {
                let answer = request.compile_by(|names, problem| {
                    // `_other` stands for many cells at once, so nothing can be assumed of it.
                    let named = &names[..names.iter().take_while(|name| *name != "_other").count()];
                    let options = Options { scope: Scope::Probabilities, ..options.clone() };
                    assuming(named, Cow::Owned(problem), &settings.assume)?.compile(&options)
                })?;
                Answer::Rules(answer, request.needs().count())
            }
        })
    }
}

impl Answer {
    pub fn of_board(position: Position, analysis: Analysis, options: &Options) -> Self {
        let has_density = options.density.is_some();
        Self::Board(if has_density { options.with_prior(&position).into_owned() } else { position }, analysis)
    }

    /// The report as `style` asks for it, ending in a newline.
    pub fn written(&self, name: &str, style: Style, options: &Options) -> Result<(String, Ending)> {
        let mut report = self.report(name, style, options)?;
        let text = if style.json { json::line(&report) } else { self.text(&mut report, style, options) };
        Ok((text, report.ending()))
    }

    /// Unless it is for JSON, it lacks what the text does not need and would take long to find.
    pub fn report<'a>(&'a self, name: &'a str, style: Style, options: &Options) -> Result<Report<'a>> {
        let elapsed_ms = style.elapsed.map(milliseconds);
        Ok(match self {
            Self::Board(position, analysis) => {
                let mut report = Report::of_board(name, position, analysis);
                if style.json && style.fractions && analysis.layouts().is_some() {
                    report.add_fractions(FractionGrid::new(analysis, &options.budget()).map(Fractions::Rows));
                }
                Report { elapsed_ms, ..report }
            }
            Self::Problem(named, compiled) => {
                Report { elapsed_ms, ..Report::of_problem(name, named, compiled, style.fractions, options)? }
            }
            Self::Rules(answer, stated) => Report::of_rules(answer, *stated, style, options)?,
            &Self::Contradiction(cell) => Report {
                status: Some("inconsistent"),
                conflict: Some(Conflict::Assumption {
                    cells: [[cell.row, cell.col]],
                    total: false,
                    message: contradiction(cell),
                }),
                forced: Some(ForcedCells::OnGrid(&[])),
                ..Report::new(name)
            },
            &Self::Forecast(Err(limit)) => {
                Report { status: Some("partial"), limit: Some(limit), ..Report::new(name) }
            }
            Self::Forecast(Ok(expected)) => Report {
                width: Some(expected.width),
                expected_seconds: Some(expected.seconds),
                expected_mib: Some(expected.mebibytes),
                sliced: Some(expected.sliced),
                ..Report::new(name)
            },
        })
    }

    /// The report for a person, or for rules just minesweepr's response. A limit on the fractions is noted in `report`.
    pub fn text(&self, report: &mut Report, style: Style, options: &Options) -> String {
        let (name, title) = (report.name.unwrap_or_default(), report.title());
        let text = match (self, &report.conflict) {
            (Self::Board(position, analysis), _) => {
                let fractions = style.fractions.then(|| terminal::fractions(analysis, &options.budget()));
                let fractions = fractions.transpose().unwrap_or_else(|limit| {
                    report.stop(limit);
                    Some(format!("\nPartial: {limit} stopped the fractions.\n"))
                });
                let drawing =
                    terminal::AnalysisText { name, position, analysis, density: position.density() };
                format!("{drawing}{}", fractions.unwrap_or_default())
            }
            (Self::Problem(..), Some(Conflict::Problem(conflict))) => {
                format!("{title}: no layout fits: {}\n", conflict.message)
            }
            (Self::Problem(..), _) => report.problem_text(),
            (Self::Rules(..), _) if report.limit.is_some() => return json::line(report),
            (Self::Rules(..), _) => {
                let (response, fractions) = (report.response.take(), report.fractions.take());
                return json::line(&Report {
                    response,
                    fractions,
                    stats: report.stats.take(),
                    ..Report::default()
                });
            }
            (Self::Contradiction(cell), _) => format!("{title}: Inconsistent: {}.\n", contradiction(*cell)),
            (Self::Forecast(Err(limit)), _) => {
                format!("{title}: {limit} was reached before there was a plan\n")
            }
            (&Self::Forecast(Ok(Expected { seconds, mebibytes, sliced, width, .. })), _) => {
                let limit = options.memory_limit >> 20;
                let slices =
                    format!("That is past the memory limit, so the time is for slices of {limit} MiB.\n");
                let [seconds, mebibytes] =
                    [seconds, mebibytes].map(|it| if it < 1e7 { it.to_string() } else { format!("{it:e}") });
                let slices = if sliced { &slices } else { "" };
                format!(
                    "{title}: width {width}, about {seconds} s on one thread, and {mebibytes} MiB\n{slices}"
                )
            }
        };
        text + &report.footer()
    }
}

impl<'a> Report<'a> {
    pub fn of_problem(
        name: &'a str,
        named: &'a NamedProblem,
        compiled: &Compiled,
        wants_fractions: bool,
        options: &Options,
    ) -> Result<Self> {
        let (names, stated) = (&named.cells[..], named.problem.clue_count());
        let chances = || Chances::OfEach(ByName(names, compiled.known_distributions()));
        let mut report = Self { mines: Some(named.problem.prior.total()), ..Self::new(name) };
        report.add_compiled(names, compiled, chances, options);
        report.add_count(compiled.layouts(), compiled.log_layouts(), compiled.error_bound());
        report.log_weight = compiled.log_weight();
        report.probability =
            report.arithmetic.flatten().filter(|_| report.limit.is_none()).map(|_| chances());
        report.conflict = compiled
            .conflict()?
            .map(|it| Conflict::Problem(ConstraintConflict::new("constraints", it, stated)));
        if wants_fractions && compiled.layouts().is_some() {
            let exact = |cell| compiled.distribution(cell).iter().flatten().map(fraction).collect();
            report.add_fractions(by_name(names, exact, options).map(Fractions::OfEach));
        }
        Ok(report)
    }

    fn of_rules(answer: &'a RulesAnswer, stated: usize, style: Style, options: &Options) -> Result<Self> {
        let response = answer.response().written(style.elapsed.unwrap_or_default());
        let (names, forced) = (answer.names(), Some(ForcedCells::Named(Vec::new())));
        let mut report =
            Self { response: Some(response), status: Some("inconsistent"), forced, ..Self::default() };
        let error_bound = answer.compiled().and_then(Compiled::error_bound);
        report.add_count(answer.layouts().as_ref(), answer.log_layouts(), error_bound);
        if let Some(compiled) = answer.compiled() {
            let chances = || Chances::OfAny(ByName(names, compiled.known_probabilities()));
            report.add_compiled(names, compiled, chances, options);
            if style.fractions && compiled.layouts().is_some() {
                let exact = |cell| fraction(&compiled.fraction(cell).unwrap_or_default());
                report.add_fractions(by_name(names, exact, options).map(Fractions::OfAny));
            }
        }
        if style.json {
            report.conflict =
                answer.conflict()?.map(|it| Conflict::Problem(ConstraintConflict::new("rules", it, stated)));
        }
        Ok(report)
    }

    /// Adds the status and the forced cells, and after a limit the `known` chances.
    fn add_compiled(
        &mut self,
        names: &'a [String],
        compiled: &Compiled,
        known: impl Fn() -> Chances<'a>,
        options: &Options,
    ) {
        let forced =
            compiled.forced().map_while(|(cell, mines)| Some(NamedForced { cell: names.get(cell)?, mines }));
        (self.forced, self.stats) = (Some(ForcedCells::Named(forced.collect())), compiled.stats().cloned());
        match compiled.is_consistent() {
            Ok(holds) => self.status = Some(if holds { "ok" } else { "inconsistent" }),
            Err(limit) => {
                self.stop(limit);
                let proved = (compiled.has_layout().then_some(true), compiled.forced_complete());
                self.add_known(proved, compiled.expected(), known());
                self.no_estimate =
                    (options.estimate != Estimation::Never).then(|| NoEstimate::NoGrid.to_string());
            }
        }
    }
}

/// Reducing every cell's fractions can take longer than the count, so it is on the clock.
fn by_name<'a, T>(
    names: &'a [String],
    value: impl Fn(usize) -> T,
    options: &Options,
) -> std::result::Result<ByName<'a, T>, Limit> {
    let budget = options.budget();
    let values = (0..names.len()).map(|cell| budget.check().map(|()| value(cell)));
    Ok(ByName(names, values.collect::<std::result::Result<_, _>>()?))
}
