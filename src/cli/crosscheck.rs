//! `mineproof crosscheck`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::exit::{CommandResult, Exit, tell};
use super::input::{InputArgs, SubjectItem};
use super::options::OptionArgs;
use super::stdout::{out, stop_if_closed};
use crate::formats::save::{Content, Destinations, Draft};
use crate::formats::{MAX_FILE_BYTES, file};
use crate::lab::crosscheck::junit::Junit;
use crate::lab::crosscheck::{Baseline, Checked, Checker, Mix, Process, Report, Settings, Solver, json};
use crate::lab::generate::Family;
use crate::lab::solver::AnswerKey;
use crate::play::Board;
use crate::render::json::error_line;
use crate::render::terminal::printable;
use crate::request::options::{THREADS, taken};
use crate::request::{Stated, Subject};
use crate::wording::counted;
use crate::{Error, Options};

/// Find another solver's bugs, and a small board that shows each
///
/// The solver reads positions as JSON Lines on its standard input:
///
///   {"name":"p1","width":3,"height":3,"mines":null,"rows":["HHH","12H","01H"]}
///
/// It answers each with one flushed line, which holds any of these fields:
///
///   {"safe":[[0,2]],"mines":[],"probability":[[0.5,0.5,0],[null,null,0.5],[null,null,0.5]],"inconsistent":false}
///
/// With "move":[0,2] it is also scored by the extra risk of opening that cell. To referee whole games, see
/// `simulate --solver`.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  mineproof crosscheck --generate 500 --solver 'python3 solver.py' --failures bugs"
)]
pub struct Args {
    #[command(flatten)]
    subject: SolverArgs,
    /// How far a probability may be from the truth
    #[arg(long, value_name = "ERROR", default_value = "1e-9", value_parser = at_least_zero)]
    tolerance: f64,
    /// Fail the run if the solver misses a forced cell or an impossibility
    #[arg(long)]
    require_complete: bool,
    /// Do not ask the solver about positions that no layout fits
    #[arg(long)]
    skip_impossible: bool,
    /// The time that the solver has for each position
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = above_zero)]
    timeout: f64,
    /// The most time spent on shrinking each failure; 0 shrinks nothing
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = at_least_zero)]
    shrink_time: f64,
    /// Save each shrunk failure here, with both answers and an explanation; timeouts are then shrunk too
    #[arg(long, value_name = "FOLDER")]
    failures: Option<PathBuf>,
    /// Print a line of JSON for each position with a finding or a move, then the summary
    #[arg(long)]
    json: bool,
    /// Also write the report as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    fresh: Fresh,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    options: OptionArgs<{ taken::COUNTING | THREADS }>,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct SolverArgs {
    /// A shell command that answers positions
    #[arg(long, value_name = "COMMAND")]
    solver: Option<String>,
    /// A built-in shortcut, in place of a solver
    #[arg(long, value_name = "NAME")]
    baseline: Option<Baseline>,
    /// Stored answers, each line with its position's "name", in place of a solver
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
}

#[derive(clap::Args)]
struct Fresh {
    /// Check N fresh positions, after any INPUT
    #[arg(long, value_name = "N", help_heading = "Generated positions")]
    generate: Option<u64>,
    /// Their families [default: played, edge-case and impossible, 3 to 1 to 1]
    #[arg(long, value_delimiter = ',', requires = "generate", help_heading = "Generated positions")]
    family: Vec<Family>,
    /// Their boards, such as 30x16x99 [default: beginner,intermediate,expert]
    #[arg(long, value_delimiter = ',', requires = "generate", help_heading = "Generated positions")]
    board: Vec<Board>,
    /// Their seed
    #[arg(long, default_value_t = 0, requires = "generate", help_heading = "Generated positions")]
    seed: u64,
}

pub(super) fn at_least_zero(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|value| (0.0..1e15).contains(value)).ok_or("give a number that is 0 or more")
}

pub(super) fn above_zero(text: &str) -> Result<f64, &'static str> {
    at_least_zero(text).ok().filter(|&value| value > 0.0).ok_or("give a number above 0")
}

pub(super) fn read_text(path: &Path) -> anyhow::Result<String> {
    file::text(path, MAX_FILE_BYTES).with_context(|| format!("cannot read {}", path.display()))
}

pub fn run(args: Args) -> CommandResult {
    if args.fresh.generate.is_some() && args.input.inputs.is_empty() {
        args.options.refuse(taken::READING, "generated positions are not read, so they take")?;
    }
    let settings = Settings {
        tolerance: args.tolerance,
        require_complete: args.require_complete,
        skip_impossible: args.skip_impossible,
        shrink_time: Duration::from_secs_f64(args.shrink_time),
        shrink_timeouts: args.failures.is_some(),
        engine: args.options.threaded(),
    };
    match &args.subject {
        SolverArgs { solver: Some(command), .. } => check(
            &args,
            &settings,
            command,
            &mut Process::new(command, Duration::from_secs_f64(args.timeout)),
        ),
        SolverArgs { baseline: Some(baseline), .. } => {
            check(&args, &settings, "baseline", &mut baseline.solver(settings.engine.clone()))
        }
        SolverArgs { answers: Some(path), .. } => {
            let mut key = AnswerKey::parse(&read_text(path)?);
            if let nameless @ [first, ..] = key.nameless() {
                let lines = counted(nameless.len(), "line");
                tell(format_args!(
                    "{}: passed over {lines} with no name; the first is {first}",
                    path.display()
                ));
            }
            let exit = check(&args, &settings, &path.display().to_string(), &mut key)?;
            if let unused @ [first, ..] = &key.unused()[..] {
                tell(format_args!(
                    "{} matched no position, such as {first:?}",
                    counted(unused.len(), "answer")
                ));
            }
            Ok(exit)
        }
        _ => bail!("give --solver, --baseline or --answers"),
    }
}

fn check(args: &Args, settings: &Settings, subject: &str, solver: &mut dyn Solver) -> CommandResult {
    if let Some(folder) = &args.failures {
        fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    }
    Destinations::sparing(args.input.inputs.iter().chain(&args.subject.answers))
        .claim(Content::Report, &args.junit)?;
    let junit = args.junit.as_deref().map(|path| (Junit::new(subject), path));
    let mut output = CheckPrinter { args, settings, junit, bar: progress(args), exit: Exit::Done };
    let mut checker = Checker::new(solver, settings)?;
    for item in items(args)? {
        match item {
            Ok(SubjectItem { name, subject, .. }) => match subject.and_then(Subject::stated) {
                Ok(Stated::Board(position)) => output.position(&checker.check(name, &position)?)?,
                Ok(Stated::Problem(named)) => output.position(&checker.check_problem(name, &named)?)?,
                Err(error) => output.unreadable(&name, &error)?,
            },
            Err((name, limit)) => output.position(&checker.pass_over(name, limit))?,
        }
        // With a failure found and no file to write, the rest of the run could change nothing.
        if output.exit != Exit::Done && args.junit.is_none() && args.failures.is_none() {
            stop_if_closed(output.exit)?;
        }
    }
    output.bar.set_message("shrinking");
    output.conclude(&checker.finish()?)
}

fn items(args: &Args) -> anyhow::Result<impl Iterator<Item = Result<SubjectItem, (String, crate::Limit)>>> {
    let Fresh { generate, family, board, seed } = &args.fresh;
    let mut mix = Mix::new(family.clone(), board.clone(), *seed)?;
    let Options { time_limit, memory_limit, .. } = args.options.engine;
    mix.limits = Options { time_limit, memory_limit, ..Options::default() };
    let read =
        (generate.is_none() || !args.input.inputs.is_empty()).then(|| args.input.subjects(&args.options));
    Ok(read
        .into_iter()
        .flatten()
        .map(Ok)
        .chain((0..generate.unwrap_or(0)).map(move |index| mix.item(index).map(SubjectItem::from))))
}

fn progress(args: &Args) -> ProgressBar {
    let (bar, template) = match args.fresh.generate.filter(|_| args.input.inputs.is_empty()) {
        Some(count) => (ProgressBar::new(count), "{msg} {wide_bar} {pos}/{len}, {eta} left"),
        None => (ProgressBar::no_length(), "{msg}: {pos} positions"),
    };
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    bar.with_style(style).with_message("checking").with_finish(ProgressFinish::AndClear)
}

struct CheckPrinter<'a> {
    args: &'a Args,
    settings: &'a Settings,
    junit: Option<(Junit, &'a Path)>,
    bar: ProgressBar,
    exit: Exit,
}

impl CheckPrinter<'_> {
    fn position(&mut self, checked: &Checked) -> io::Result<()> {
        self.bar.inc(1);
        if checked.findings.iter().any(|finding| self.settings.fails_on(finding.kind)) {
            self.exit = self.exit.max(Exit::Finding);
        }
        self.junit.iter_mut().for_each(|(junit, _)| junit.add(checked, self.settings));
        if self.args.json
            && (checked.limit.is_some() || checked.chosen.is_some() || !checked.findings.is_empty())
        {
            self.bar.suspend(|| json::write_line(&mut out(), checked))?;
        } else if let Some(finding) = &checked.news {
            self.bar.suspend(|| tell(format_args!("{}: {finding}", printable(&checked.name))));
        }
        Ok(())
    }

    fn unreadable(&mut self, name: &str, error: &Error) -> io::Result<()> {
        self.exit = Exit::Bad;
        self.junit.iter_mut().for_each(|(junit, _)| junit.add_unreadable(name, error));
        self.bar.suspend(|| tell(format_args!("{}: {error}", printable(name))));
        if self.args.json { out().write_all(error_line(name, error).as_bytes()) } else { Ok(()) }
    }

    fn conclude(self, report: &Report) -> CommandResult {
        self.bar.finish_and_clear();
        if report.positions + report.unchecked == 0 {
            ensure!(
                report.skipped == 0,
                "every position is impossible, and --skip-impossible left none to check"
            );
            bail!("there was no position to check; name files, or use --generate N");
        }
        if let Some((junit, path)) = self.junit {
            Draft::write(path, |out| junit.write(report, out))?.commit()?;
        }
        let saved = self.args.failures.as_ref().map(|folder| report.save(folder)).transpose();
        match self.args.json {
            true => json::write_line(&mut out(), report)?,
            false => write!(out(), "{report}")?,
        }
        for path in saved.context("cannot save the failures")?.unwrap_or_default() {
            tell(format_args!("saved {}", path.display()));
        }
        let limit = if report.unchecked > 0 { Exit::Limit } else { Exit::Done };
        Ok(self.exit.max(limit).max(if report.passed { Exit::Done } else { Exit::Finding }))
    }
}
