//! A problem with no grid put to a solver, and the small problem that shows a failure.

use std::fmt::{self, Display, Formatter};
use std::ops::Range;
use std::time::{Duration, Instant};

use num_rational::BigRational;
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::Value;

use super::checker::Example;
use super::judge::Judgement;
use super::problem_judge::ProblemAnswer;
use super::reductions::halvings;
use super::text::{write_heading, write_stderr};
use super::{Finding, Settings, Shrinking, Solver};
use crate::error::{Error, Result};
use crate::formats::problem::NamedProblem;
use crate::lab::solver::FaultKind;
use crate::render::terminal::printable;
use crate::{Compiled, Constraint, Limit, Options, Prior, Problem, Scope};

/// The terminal shows a problem, or an answer, of up to this many bytes.
const SHOWN_BYTES: usize = 2000;

/// A problem, and what the solver made of it.
#[derive(Clone)]
pub(super) struct ProblemTrial {
    named: NamedProblem,
    pub is_possible: bool,
    ours: ProblemAnswer,
    theirs: Option<ProblemAnswer>,
    pub judgement: Judgement,
    pub stderr: String,
}

/// As a [`Failure`](super::Failure), for a problem.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct ProblemFailure {
    #[serde(flatten)]
    pub finding: Finding,
    count: usize,
    pub origin: String,
    shrinking: Shrinking,
    pub problem: Value,
    ours: Value,
    theirs: Value,
    stderr: String,
}

/// The right answer, or the limit that kept us from it.
pub(super) fn truth(named: &NamedProblem, options: &Options) -> Result<std::result::Result<Compiled, Limit>> {
    let compiled = named.problem.compile(&Options { scope: Scope::All, ..options.without_estimate() })?;
    Ok(compiled.is_consistent().map(|_| compiled))
}

impl ProblemTrial {
    pub fn run(
        solver: &mut dyn Solver,
        name: &str,
        named: NamedProblem,
        truth: &Compiled,
        tolerance: f64,
    ) -> Result<Self> {
        let line = solver.solve_problem(name, &named.to_line(name));
        let read =
            |line: String| ProblemAnswer::from_json(&line).map_err(|fault| fault.with_stderr(solver.reset()));
        let (judgement, theirs, stderr) = match line.and_then(read) {
            Ok(answer) => (answer.judge(&named.cells, truth, tolerance), Some(answer), String::new()),
            Err(fault) if fault.kind == FaultKind::Fatal => return Err(Error::Invalid(fault.in_full())),
            Err(fault) => (Judgement::of_fault(&fault), None, fault.stderr),
        };
        let (ours, is_possible) = (ProblemAnswer::of(&named.cells, truth), truth.is_consistent() == Ok(true));
        Ok(Self { named, is_possible, ours, theirs, judgement, stderr })
    }

    pub fn size(&self) -> (usize, usize) {
        (self.named.cells.len(), self.named.problem.clue_count())
    }
}

/// Makes a failing problem smaller for as long as a fresh solver fails on it in the same way.
pub(super) fn shrink(
    example: Example<ProblemTrial>,
    solver: &mut dyn Solver,
    settings: &Settings,
) -> Result<ProblemFailure> {
    let Example { name, trial: mut best, finding, count } = example;
    let (started, mut tried, mut shrinking) = (Instant::now(), FxHashSet::default(), Shrinking::Skipped);
    let time_left = || settings.shrink_time.saturating_sub(started.elapsed());
    // Taking constraints away can make a problem far harder, and no one candidate may use up the time.
    let options = || {
        let time_limit = Some(settings.engine.time_limit.unwrap_or(Duration::MAX).min(time_left() / 4));
        Options { time_limit, ..settings.engine.clone() }
    };
    let is_possible = best.is_possible;
    let attempt = |solver: &mut dyn Solver, named: NamedProblem, options: &Options| -> Result<_> {
        let truth = truth(&named, options)?.ok().filter(|truth| truth.is_consistent() == Ok(is_possible));
        let run = |truth| ProblemTrial::run(solver, &name, named, &truth, settings.tolerance);
        Ok(truth.map(run).transpose()?.filter(|trial| trial.judgement.like(&finding).is_some()))
    };
    if settings.shrinks(solver, &finding) {
        let mut smallest = best.named.clone();
        'smaller: loop {
            let layout =
                truth(&smallest, &options())?.ok().and_then(|it| it.list(1).ok()?.ok()?.layouts.pop());
            let (current, layout) = (smallest.clone(), layout.unwrap_or_default());
            for candidate in reductions(&current, &layout).take_while(|_| !time_left().is_zero()) {
                if tried.insert(candidate.to_line(""))
                    && let Some(trial) = attempt(solver, candidate, &options())?
                {
                    smallest = trial.named;
                    continue 'smaller;
                }
            }
            break;
        }
        shrinking = if time_left().is_zero() { Shrinking::OutOfTime } else { Shrinking::Done };
        solver.reset();
        match attempt(solver, smallest, &settings.engine)? {
            Some(trial) => best = ProblemTrial { stderr: trial.stderr + &solver.reset(), ..trial },
            None => shrinking = Shrinking::NotRepeatable,
        }
    }
    Ok(ProblemFailure {
        finding: best.judgement.like(&finding).unwrap_or(&finding).clone(),
        count,
        origin: name.clone(),
        shrinking,
        problem: serde_json::from_str(&best.named.to_line("")).expect("it was written as JSON"),
        ours: serde_json::json!(best.ours),
        theirs: serde_json::json!(best.theirs),
        stderr: best.stderr,
    })
}

/// Smaller problems, the boldest first: without a run of constraints, without a run of cells, or without the total.
fn reductions<'a>(named: &'a NamedProblem, layout: &'a [u8]) -> impl Iterator<Item = NamedProblem> + 'a {
    let runs = |count: usize| {
        halvings(count)
            .flat_map(move |length| (0..count).step_by(length).map(move |at| at..count.min(at + length)))
    };
    let fewer_constraints = runs(named.problem.clue_count()).map(|run| (run, 0..0, true));
    let fewer_cells = runs(named.cells.len()).map(|run| (0..0, run, true));
    let no_total = named.problem.prior.total().map(|_| (0..0, 0..0, false));
    let cuts = fewer_constraints.chain(fewer_cells).chain(no_total);
    cuts.filter_map(|(constraints, cells, has_total)| {
        without(named, constraints, cells, has_total, layout).ok()
    })
}

/// The cells that go take with them the mines that they hold in `layout`, so that the rest of it still fits.
fn without(
    named: &NamedProblem,
    constraints: Range<usize>,
    gone: Range<usize>,
    has_total: bool,
    layout: &[u8],
) -> Result<NamedProblem> {
    let (old, held) = (&named.problem, |cell: usize| layout.get(cell).copied().unwrap_or(0));
    let kept = Vec::from_iter((0..named.cells.len()).filter(|cell| !gone.contains(cell)));
    let lost: usize = gone.clone().map(|cell| usize::from(held(cell))).sum();
    let total = old.prior.total().filter(|_| has_total).map(|total| Prior::Total(total.saturating_sub(lost)));
    let mut problem = Problem::new(kept.len(), total.unwrap_or_default())?;
    for (new, &cell) in kept.iter().enumerate() {
        let weights = Vec::from_iter(
            old.cell_prior(cell).iter().map(|it| BigRational::from_integer(it.clone().into())),
        );
        problem.set_cell_prior(new, &weights)?;
    }
    for index in (0..old.clue_count()).filter(|index| !constraints.contains(index)) {
        let Constraint { terms, sums } = old.constraint(index);
        let lost: i64 =
            terms.iter().filter(|it| gone.contains(&it.0)).map(|it| it.1 * i64::from(held(it.0))).sum();
        let terms =
            terms.iter().filter_map(|&(cell, weight)| Some((kept.binary_search(&cell).ok()?, weight)));
        let sums = sums.iter().map(|sum| sum.start().saturating_sub(lost)..=sum.end().saturating_sub(lost));
        problem.add_constraint(Constraint::new(terms, sums))?;
    }
    Ok(NamedProblem {
        cells: kept.iter().map(|&cell| named.cells[cell].clone()).collect(),
        problem,
        ..NamedProblem::default()
    })
}

/// The alternate form leaves nothing out.
impl Display for ProblemFailure {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_heading(f, &self.finding, self.count, &self.origin, self.shrinking)?;
        for (label, value) in [("    ", &self.problem), ("ours:   ", &self.ours), ("theirs: ", &self.theirs)]
        {
            match printable(&value.to_string()) {
                text if f.alternate() || text.len() <= SHOWN_BYTES => writeln!(f, "{label}{text}")?,
                _ => writeln!(f, "{label}(too large to show; --failures FOLDER saves it)")?,
            }
        }
        if f.alternate() { writeln!(f, "{}", self.stderr) } else { write_stderr(f, &self.stderr) }
    }
}
