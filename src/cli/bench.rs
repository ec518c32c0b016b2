//! `mineproof bench`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail};

use super::crosscheck::{above_zero, at_least_zero, read_text};
use super::exit::{CommandResult, Exit, tell};
use super::long_run::RunArgs;
use super::simulate::OutputArgs;
use super::stdout;
use crate::analysis::Options;
use crate::formats::save::{self, Content, Destinations};
use crate::lab::bench::{self, Attempt, Comparison, Entrant, Results, Setup, csv, html, json, text};
use crate::lab::run::Shards;
use crate::lab::suite::{self, Suite};
use crate::wording::counted;

/// Race mineproof and other solvers over a suite, counting only right answers
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  mineproof bench benchmarks/suite --solver 'python3 solver.py' --html run.html"
)]
pub struct Args {
    /// A suite, or any folder of positions
    #[arg(required_unless_present = "load")]
    suite: Option<PathBuf>,
    /// A shell command that answers positions, as for crosscheck; repeat it for several
    #[arg(long, value_name = "COMMAND")]
    solver: Vec<String>,
    /// A name for each --solver, in the same order
    #[arg(long)]
    name: Vec<String>,
    /// Run only these grades
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    grade: Vec<String>,
    /// The time for each position [default: 10; none with --build]
    #[arg(long, visible_alias = "timeout", value_name = "SECONDS", value_parser = above_zero)]
    time_limit: Option<f64>,
    /// The memory for each solver, with all its processes
    #[arg(long, value_name = "MIB", default_value_t = 4096, value_parser = clap::value_parser!(u32).range(1..))]
    memory_limit: u32,
    /// How far a right probability may be from the truth
    #[arg(long, value_name = "ERROR", default_value = "1e-9", value_parser = at_least_zero)]
    tolerance: f64,
    /// Ask only for the forced cells, and not for probabilities
    #[arg(long, value_parser = ["forced"])]
    only: Option<String>,
    /// How many positions run at once; more than 1 disturbs the times
    #[arg(long, value_name = "N", default_value_t = 1)]
    threads: usize,
    /// Run nothing: write the suite's generated positions and its answers, and a manifest if it has none
    #[arg(long, conflicts_with_all = ["solver", "grade", "load", "journal", "shard", "compare", "csv", "report"])]
    #[arg(conflicts_with_all = ["name", "tolerance", "only"])]
    build: bool,
    /// Run nothing: report on a run that was saved from --json
    #[arg(long, value_name = "RUN", conflicts_with_all = ["suite", "solver", "grade", "journal", "shard"])]
    #[arg(conflicts_with_all = ["name", "tolerance", "only", "time_limit", "memory_limit"])]
    load: Option<PathBuf>,
    /// Show the regressions since a run that was saved from --json
    #[arg(long, value_name = "RUN", help_heading = "Output")]
    compare: Option<PathBuf>,
    #[command(flatten)]
    output: BenchOutputArgs,
    #[command(flatten)]
    long_run: RunArgs,
}

#[derive(clap::Args)]
struct BenchOutputArgs {
    /// Print a line of JSON for each solver and position, then the summary
    #[arg(long, help_heading = "Output")]
    json: bool,
    /// Also write a row for each solver and position; with -, print them in place of the tables
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    csv: Option<PathBuf>,
    /// Also write an HTML report with a cactus plot
    #[arg(long = "html", visible_alias = "report", value_name = "FILE", help_heading = "Output")]
    report: Option<PathBuf>,
}

pub fn run(args: Args) -> CommandResult {
    let earlier = args.compare.as_deref().map(load).transpose()?;
    args.output.check(
        Destinations::sparing(args.load.iter().chain(&args.compare))
            .claim(Content::Journal, &args.long_run.journal)?,
    )?;
    let results = match (&args.suite, &args.load) {
        (Some(folder), _) if args.build => return build(folder, &args),
        (Some(folder), _) => race(folder, &args, earlier.as_ref())?,
        (None, Some(saved)) => {
            let results = load(saved)?;
            args.output.attempts(&results.attempts)?;
            results
        }
        (None, None) => bail!("name a suite"),
    };
    let comparison = earlier.map(|earlier| Comparison::of(&earlier, &results)).transpose()?;
    args.output.conclude(&results, comparison.as_ref())
}

/// Reports on the journals of a sharded run.
pub fn merge(
    shards: &Shards,
    OutputArgs { json, csv, plot, .. }: OutputArgs,
    report: Option<PathBuf>,
) -> CommandResult {
    if plot.is_some() {
        bail!("--plot is for a simulation; the plot of a benchmark is in its --html");
    }
    let output = BenchOutputArgs { json, csv, report };
    let mut results = Results { setup: shards.parameters()?, attempts: Vec::new() };
    shards.replay(|_, attempts| output.gather(&mut results.attempts, attempts))?;
    output.conclude(&results, None)
}

fn load(path: &Path) -> anyhow::Result<Results> {
    json::read(&read_text(path)?).with_context(|| path.display().to_string())
}

fn build(folder: &Path, args: &Args) -> CommandResult {
    let options = Options {
        time_limit: args.time_limit.map(Duration::from_secs_f64),
        memory_limit: (args.memory_limit as usize).saturating_mul(1 << 20),
        ..Options::default()
    };
    let built = suite::build(folder, &options, args.threads)?;
    built.unanswered.iter().for_each(|name| tell(format_args!("{name}: left open, at a limit")));
    tell(format_args!("{}: built, with {}", folder.display(), counted(built.positions, "position")));
    Ok(if built.unanswered.is_empty() { Exit::Done } else { Exit::Limit })
}

fn race(folder: &Path, args: &Args, earlier: Option<&Results>) -> anyhow::Result<Results> {
    if args.name.len() > args.solver.len() {
        bail!("there are more of --name than of --solver");
    }
    let mut suite = Suite::open(folder)?;
    suite.select(&args.grade)?;
    let setup = Setup {
        suite: suite.name.clone(),
        fingerprint: suite.fingerprint.clone(),
        grades: args.grade.clone(),
        entrants: Entrant::list(&args.solver, &args.name),
        time_limit: args.time_limit.unwrap_or(10.0),
        memory_limit: args.memory_limit.into(),
        tolerance: args.tolerance,
        only_forced: args.only.is_some(),
    };
    earlier.map_or(Ok(()), |earlier| setup.check_comparable(&earlier.setup))?;
    let mut attempts = Vec::new();
    bench::race(&suite, &setup, &args.long_run.part(), args.threads, |new| {
        args.output.gather(&mut attempts, new)
    })?;
    Ok(Results { setup, attempts })
}

impl BenchOutputArgs {
    fn check(&self, destinations: Destinations) -> anyhow::Result<Destinations> {
        let tables = OutputArgs { json: self.json, csv: self.csv.clone(), ..OutputArgs::default() };
        Ok(tables.check(destinations)?.claim(Content::Report, &self.report)?)
    }

    fn attempts(&self, attempts: &[Attempt]) -> io::Result<()> {
        if self.json { json::write_attempts(&mut stdout::out(), attempts) } else { Ok(()) }
    }

    fn gather(&self, all: &mut Vec<Attempt>, new: Vec<Attempt>) -> anyhow::Result<()> {
        self.attempts(&new)?;
        all.extend(new);
        Ok(())
    }

    fn conclude(&self, results: &Results, comparison: Option<&Comparison>) -> CommandResult {
        let save = |path: &PathBuf, bytes: Vec<u8>| anyhow::Ok(save::replace(path, bytes)?);
        let (printed, filed) = match &self.csv {
            Some(path) if path == Path::new("-") => (true, None),
            other => (false, other.as_ref()),
        };
        let table = filed.map_or(Ok(()), |path| save(path, csv::table(results)?));
        let page =
            self.report.as_ref().map_or(Ok(()), |path| save(path, html::page(results, comparison)?.into()));
        let out = &mut stdout::out();
        if self.json {
            json::write_summary(out, results, comparison)?;
        } else if printed {
            out.write_all(&csv::table(results)?)?;
        } else {
            text::write(out, results, comparison)?;
        }
        table.and(page)?;
        let regressed = comparison.is_some_and(|comparison| !comparison.regressions.is_empty());
        Ok(if regressed || results.has_wrong_answer() { Exit::Finding } else { Exit::Done })
    }
}
