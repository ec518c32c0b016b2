//! A cross-check in progress.

use serde::Serialize;

use super::failure::Trial;
use super::hints::Hints;
use super::judge::Judgement;
use super::problems::{self, ProblemTrial};
use super::slips::Detector;
use super::truth::Truth;
use super::{Finding, Report, Settings, Solver, reductions, shrink};
use crate::board::{Position, Tile};
use crate::budget::Limit;
use crate::error::{Error, Result};
use crate::formats::problem::NamedProblem;

/// The most failures that are kept and shrunk for one cause. Only crashes can differ in more ways.
const EXAMPLES_PER_CAUSE: usize = 8;

pub(crate) struct Checker<'a> {
    solver: &'a mut dyn Solver,
    settings: &'a Settings,
    report: Report,
    slips: Detector,
    hints: Hints,
    examples: Vec<Example<Trial>>,
    problem_examples: Vec<Example<ProblemTrial>>,
}

/// The smallest position so far that fails in one way.
pub(super) struct Example<T> {
    pub name: String,
    pub trial: T,
    pub finding: Finding,
    /// How many positions failed in this way.
    pub count: usize,
}

/// What came of one position.
#[derive(Debug, Clone, Default, Serialize)]
pub(crate) struct Checked {
    pub name: String,
    pub findings: Vec<Finding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_error: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extra_risk: Option<f64>,
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    pub chosen: Option<[i64; 2]>,
    /// Whether it is impossible, and the settings leave such positions out.
    #[serde(skip)]
    pub skipped: bool,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    /// What kept us from the right answer, so that the solver was not asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<Limit>,
    /// A way of failing the run that no earlier position showed.
    #[serde(skip)]
    pub news: Option<Finding>,
}

impl<'a> Checker<'a> {
    pub fn new(solver: &'a mut dyn Solver, settings: &'a Settings) -> Result<Self> {
        if !(0.0..f64::INFINITY).contains(&settings.tolerance) {
            return Err(Error::Invalid(format!(
                "the tolerance must be 0 or more, not {}",
                settings.tolerance
            )));
        }
        let report = Report::new(settings);
        Ok(Self {
            solver,
            settings,
            report,
            slips: Detector::new(),
            hints: Hints::default(),
            examples: Vec::new(),
            problem_examples: Vec::new(),
        })
    }

    pub fn check(&mut self, name: String, position: &Position) -> Result<Checked> {
        let position = as_sent(position);
        let truth = match Truth::of(&position, &self.settings.engine)? {
            Ok(truth) if self.settings.skip_impossible && !truth.is_possible() => return Ok(self.skip(name)),
            Ok(truth) => truth,
            Err(limit) => return Ok(self.pass_over(name, limit)),
        };
        let trial = Trial::run(self.solver, &name, position, truth, self.settings.tolerance)?;
        let judgement = &trial.judgement;
        if let Some(answer) = &trial.answer {
            self.slips.observe(&trial.position, &trial.truth, answer, judgement, self.settings);
        }
        let size = |trial: &Trial| reductions::size(&trial.position);
        let news = remember(&mut self.examples, (&name, &trial), judgement, size, self.settings);
        let chosen = trial.answer.as_ref().and_then(|answer| answer.chosen);
        let checked = self.count(name, trial.truth.is_possible(), trial.judgement);
        Ok(Checked { chosen, stderr: trial.stderr, news, ..checked })
    }

    pub fn check_problem(&mut self, name: String, named: &NamedProblem) -> Result<Checked> {
        // The truth is that of the problem as it is sent.
        let named: NamedProblem = named.to_line("").parse()?;
        let truth = match problems::truth(&named, &self.settings.engine)? {
            Ok(truth) if self.settings.skip_impossible && truth.is_consistent() == Ok(false) => {
                return Ok(self.skip(name));
            }
            Ok(truth) => truth,
            Err(limit) => return Ok(self.pass_over(name, limit)),
        };
        let trial = ProblemTrial::run(self.solver, &name, named, &truth, self.settings.tolerance)?;
        let (examples, size) = (&mut self.problem_examples, ProblemTrial::size);
        let news = remember(examples, (&name, &trial), &trial.judgement, size, self.settings);
        Ok(Checked { stderr: trial.stderr, news, ..self.count(name, trial.is_possible, trial.judgement) })
    }

    fn count(&mut self, name: String, is_possible: bool, judgement: Judgement) -> Checked {
        self.report.count(&judgement);
        self.hints.observe(is_possible, &judgement, self.settings);
        let (max_error, extra_risk) = (judgement.errors.map(|errors| errors.max), judgement.extra_risk());
        Checked { name, max_error, extra_risk, findings: judgement.findings, ..Checked::default() }
    }

    fn skip(&mut self, name: String) -> Checked {
        self.report.skipped += 1;
        Checked { name, skipped: true, ..Checked::default() }
    }

    /// Notes a position that a limit kept from being made or answered.
    pub fn pass_over(&mut self, name: String, limit: Limit) -> Checked {
        self.report.unchecked += 1;
        Checked { name, limit: Some(limit), ..Checked::default() }
    }

    /// Shrinks the failures, which asks the solver about new positions.
    pub fn finish(mut self) -> Result<Report> {
        self.report.convention = self.slips.conclusion();
        self.report.hints = self.hints.conclusion();
        self.report.passed = self.examples.is_empty() && self.problem_examples.is_empty();
        self.examples.sort_by_key(|example| example.finding.cause);
        for example in self.examples {
            self.report.failures.push(shrink::shrink(example, self.solver, self.settings)?);
        }
        for example in self.problem_examples {
            self.report.problem_failures.push(problems::shrink(example, self.solver, self.settings)?);
        }
        Ok(self.report)
    }
}

/// Keeps the smallest trial for each way of failing the run. Returns one way that is new, if any is.
fn remember<T: Clone, S: Ord>(
    examples: &mut Vec<Example<T>>,
    (name, trial): (&str, &T),
    judgement: &Judgement,
    size: impl Fn(&T) -> S,
    settings: &Settings,
) -> Option<Finding> {
    let before = examples.len();
    for finding in judgement.findings.iter().filter(|finding| settings.fails_on(finding.kind)) {
        let example =
            |count| Example { name: name.into(), trial: trial.clone(), finding: finding.clone(), count };
        let of_cause = examples.iter().filter(|known| known.finding.cause == finding.cause).count();
        match examples.iter_mut().find(|known| known.finding.is_like(finding)) {
            Some(known) if size(trial) < size(&known.trial) => *known = example(known.count + 1),
            Some(known) => known.count += 1,
            None if of_cause < EXAMPLES_PER_CAUSE => examples.push(example(1)),
            None => {}
        }
    }
    examples.get(before).map(|example| example.finding.clone())
}

/// The protocol has one symbol for a mine, `F`.
fn as_sent(position: &Position) -> Position {
    let mut sent = position.clone();
    for (index, _) in position.tiles().iter().enumerate().filter(|&(_, &tile)| tile == Tile::Mine) {
        sent.set(index, Tile::Flag);
    }
    sent
}
