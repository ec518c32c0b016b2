//! `mineproof analyze --from problem`.

use std::time::Instant;

use anyhow::ensure;

use super::{Args, PrintStyle};
use crate::cli::answer::{Printer, Printout, answer_in_order};
use crate::cli::exit::{CommandResult, Exit};
use crate::cli::input::{Documents, ProblemItem};
use crate::formats::problem::NamedProblem;
use crate::render::problem::ProblemReport;
use crate::request::Labels;
use crate::{Compiled, Estimation, NoEstimate, Options, Problem};

pub fn run(args: &Args, problems: Documents<NamedProblem>, options: &Options) -> CommandResult {
    ensure!(!args.pictures.wanted(), "a problem has no grid, so it has no picture");
    ensure!(args.to.is_none(), "a problem cannot be answered in minesweepr's format: use --json");
    ensure!(
        args.run.journal.is_none() && args.run.shard.is_none(),
        "a journal or a shard is of boards, and not of a list of problems"
    );
    let mut printer = Printer::new(args.json);
    answer_in_order(
        problems,
        args.engine.thread_count(),
        |(name, problem): ProblemItem| {
            Printout::of(&name, &problem, args.json, |it| report(args, &name, it, options))
        },
        |answer| printer.print_for(&args.input, answer),
    )?;
    Ok(printer.exit)
}

fn report(args: &Args, name: &str, named: &NamedProblem, options: &Options) -> anyhow::Result<Printout> {
    let (start, options) = (Instant::now(), options.start());
    let compiled = assuming(named, &args.assume.assume)?.compile(&options)?;
    let elapsed_ms = args.timing.then(|| start.elapsed().as_nanos() as f64 / 1e6);
    printout(args.style(), (name, named), &compiled, &options, elapsed_ms)
}

/// The problem with a constraint for each `--assume`.
pub(super) fn assuming(named: &NamedProblem, assumptions: &[String]) -> anyhow::Result<Problem> {
    let mut problem = named.problem.clone();
    for assumption in Labels::Names(&named.cells).constraints(assumptions)? {
        problem.add_constraint(assumption)?;
    }
    Ok(problem)
}

pub(super) fn printout(
    style: PrintStyle,
    (name, named): (&str, &NamedProblem),
    compiled: &Compiled,
    options: &Options,
    elapsed_ms: Option<f64>,
) -> anyhow::Result<Printout> {
    let mut report =
        ProblemReport::new(name, named, compiled, style.fractions.then(|| options.budget()).as_ref())?;
    report.elapsed_ms = elapsed_ms;
    let wants_estimate = options.estimate != Estimation::Never;
    report.no_estimate = report.limit.filter(|_| wants_estimate).map(|_| NoEstimate::NoGrid.to_string());
    let exit = match (report.limit, &report.conflict) {
        (Some(_), _) => Exit::Limit,
        (None, Some(_)) => Exit::Finding,
        (None, None) => Exit::Done,
    };
    Ok(Printout { text: if style.json { report.json() } else { report.text() }, complaint: None, exit })
}
