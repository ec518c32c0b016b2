//! `mineproof analyze`.

mod dry_run;
pub mod long;
mod problems;
pub mod split;

use std::time::Instant;

use super::answer::answer_in_order;
use super::answer::{Printer, Printout};
use super::assume::AssumeArgs;
use super::engine::EngineArgs;
use super::estimate::EstimateArgs;
use super::exit::{CommandResult, Exit};
use super::explain::pictures::PictureArgs;
use super::input::{InputArgs, Item};
use super::long_run::RunArgs;
use super::progress::Progress;
use crate::formats::Format;
use crate::formats::save::{Content, Destinations};
use crate::render::{json, terminal};
use crate::{Analysis, Arithmetic, Options, Position, Scope, analyze};

/// Find every forced cell and every cell's probability
#[derive(clap::Args)]
#[command(mut_arg("time_limit", |arg| arg.default_value_if("split", "true", "inf")))]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// Print one JSON object a position
    #[arg(long)]
    json: bool,
    /// Answer in minesweepr's response format
    #[arg(long, value_name = "FORMAT", value_parser = ["rules"])]
    #[arg(conflicts_with_all = ["json", "only", "stats", "svg", "html"])]
    to: Option<String>,
    /// Add each probability as a fraction, however long; `auto` arithmetic is then always exact
    #[arg(long)]
    fractions: bool,
    /// Run half of the engine
    #[arg(long, value_enum, value_name = "PART")]
    only: Option<Scope>,
    /// The kind of number to count in
    #[arg(long, value_enum, default_value_t)]
    arithmetic: Arithmetic,
    #[command(flatten)]
    assume: AssumeArgs,
    #[command(flatten)]
    estimate: EstimateArgs,
    #[command(flatten)]
    engine: EngineArgs,
    /// Pick another plan for an expensive count, as a check: the exact answer must be the same
    #[arg(long, value_name = "SEED", default_value_t = 0)]
    plan_seed: u32,
    /// Report the engine's time
    #[arg(long)]
    timing: bool,
    /// Report what the count did: components, width, states, memory, and the time of each stage
    #[arg(long)]
    stats: bool,
    /// Count nothing, but forecast the count's width, time and memory
    #[arg(long, conflicts_with_all = ["to", "only", "timing", "stats", "estimate", "journal", "shard", "svg", "html"])]
    dry_run: bool,
    /// Count one position exactly, in parts that a journal records and shards share. The limits are for each
    /// part, and by default there is none on time
    #[arg(long, help_heading = "Long runs")]
    #[arg(conflicts_with_all = ["dry_run", "timing", "stats", "estimate", "svg", "html"])]
    split: bool,
    /// With --split, cut about so many parts [default: a minute's work each, and at least 8]
    #[arg(long, value_name = "N", requires = "split", help_heading = "Long runs")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100_000))]
    parts: Option<u32>,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    pictures: PictureArgs,
}

pub fn run(args: Args) -> CommandResult {
    let mut options = args.options();
    anyhow::ensure!(
        args.estimate.estimate.is_none() || args.only != Some(Scope::Forced),
        "--only forced gives no probabilities, so it takes no --estimate"
    );
    if args.dry_run {
        return dry_run::run(&args, &options);
    }
    if args.split {
        return split::run(&args, options);
    }
    let is_rules = args.input.read.from == Some(Format::Rules);
    if !is_rules && let Some(problems) = args.input.read.problems(&args.input.inputs, &options)? {
        return problems::run(&args, problems, &options);
    }
    if args.to.is_some() || is_rules {
        let is_plain = args.only.is_none() && args.assume.assume.is_empty() && !args.pictures.wanted();
        anyhow::ensure!(
            is_plain && args.run.journal.is_none() && args.run.shard.is_none(),
            "rules are answered in minesweepr's format, so they take no --only, --assume, --journal, --shard or picture"
        );
        return super::input::answer_rules(&args.input, &options, args.timing, args.fractions, args.json);
    }
    if args.run.journal.is_some() || args.run.shard.is_some() {
        anyhow::ensure!(
            !args.pictures.wanted(),
            "a picture is of one position, so it takes no --journal or --shard"
        );
        return long::run(&args);
    }
    let items = if args.pictures.wanted() {
        Destinations::sparing(&args.input.inputs).claim(Content::Report, args.pictures.paths())?;
        let (name, position, left) = args.input.single(options)?;
        options = left;
        args.pictures.check(&position)?;
        Box::new(std::iter::once(Item::new(name, Ok(position))))
    } else {
        args.input.items(&options)
    };
    let progress = Progress::start();
    let mut printer = Printer::new(args.json);
    answer_in_order(
        items,
        args.engine.thread_count(),
        |item| args.answer(&item, Options { monitor: progress.watch(&item.name), ..options.clone() }),
        |answer| progress.hidden(|| printer.print_for(&args.input, answer)),
    )?;
    Ok(printer.exit)
}

impl Args {
    fn options(&self) -> Options {
        let wants_exact = self.fractions && self.arithmetic == Arithmetic::Auto;
        Options {
            scope: self.only.unwrap_or_default(),
            arithmetic: if wants_exact { Arithmetic::Exact } else { self.arithmetic },
            plan_seed: self.plan_seed,
            stats: self.stats,
            ..self.estimate.apply(self.engine.options())
        }
    }

    fn style(&self) -> PrintStyle {
        PrintStyle { json: self.json, fractions: self.fractions }
    }

    fn answer(&self, item: &Item, options: Options) -> Printout {
        let options = options.after(item.time_spent);
        Printout::to(item, self.json, |position| self.report(&item.name, position, &options))
    }

    fn report(&self, name: &str, position: &Position, options: &Options) -> anyhow::Result<Printout> {
        let position = match self.assume.apply((name, position), options, self.json)? {
            Ok(assumed) => assumed,
            Err(contradiction) => return Ok(contradiction),
        };
        let position = &*options.with_prior(&position);
        let start = Instant::now();
        let options = &options.start();
        let analysis = analyze(position, &options.until(self.pictures.analysis_share()))?;
        let elapsed_ms = self.timing.then(|| start.elapsed().as_nanos() as f64 / 1e6);
        let printout = self.style().analysis((name, position), &analysis, options, elapsed_ms);
        let drawn = self.pictures.write(name, position, options, &analysis)?;
        Ok(Printout { exit: drawn.max(printout.exit), ..printout })
    }
}

/// The flags that say how an answer is printed.
#[derive(Clone, Copy)]
struct PrintStyle {
    json: bool,
    fractions: bool,
}

impl PrintStyle {
    fn analysis(
        self,
        (name, position): (&str, &Position),
        analysis: &Analysis,
        options: &Options,
        elapsed_ms: Option<f64>,
    ) -> Printout {
        let density = options.density_of(position);
        let mut exit = analysis.status().into();
        let text = if self.json {
            let mut report = json::AnalysisJson::new(name, position, analysis);
            if self.fractions && report.add_fractions(analysis, &options.budget()).is_err() {
                exit = Exit::Limit;
            }
            (report.density, report.elapsed_ms) = (density.map(ToString::to_string), elapsed_ms);
            json::line(&report)
        } else {
            let timing =
                elapsed_ms.map(|elapsed| format!("Engine time: {elapsed:.3} ms\n")).unwrap_or_default();
            let stats = analysis.stats().map(terminal::stats).unwrap_or_default();
            let fractions = self.fractions.then(|| terminal::fractions(analysis, &options.budget()));
            let fractions = fractions.transpose().unwrap_or_else(|limit| {
                exit = Exit::Limit;
                Some(format!("\nPartial: {limit} stopped the fractions.\n"))
            });
            let report = terminal::AnalysisText { name, position, analysis, density };
            format!("{report}{}{stats}{timing}", fractions.unwrap_or_default())
        };
        Printout { text, complaint: None, exit }
    }
}
