//! `mineproof generate`.

use std::collections::HashSet;
use std::convert::identity;
use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, ensure};
use clap::builder::ArgPredicate;

use super::exit::{CommandResult, Exit, tell};
use super::input::{InputArgs, SubjectItem};
use super::options::{LimitArgs, OptionArgs};
use super::simulate::BoardArgs;
use super::stdout::{boards_out, stop_if_closed};
use crate::analysis::{Model, Options};
use crate::board::{Cell, Topology};
use crate::formats::problem::NamedProblem;
use crate::formats::sink::Sink;
use crate::formats::{Format, Legend};
use crate::lab::baseline::Baseline;
use crate::lab::generate::filter::{self, HardnessFilter, hardness_limits};
use crate::lab::generate::output::{Output, Rendered};
use crate::lab::generate::{Family, Generator, Measure, Stall};
use crate::lab::run::Run;
use crate::lab::simulate::sweep::Densities;
use crate::lab::{ProblemSampler, Sampler, Sampling};
use crate::play::FirstClick;
use crate::request::options::{THREADS, taken};
use crate::request::{Settings, Stated, contradiction};

/// Make seeded positions; item I depends only on the options, the seed and I
#[derive(clap::Args)]
#[command(
    subcommand_value_name = "FAMILY",
    subcommand_help_heading = "Families",
    disable_help_subcommand = true
)]
pub struct Args {
    #[command(subcommand)]
    source: Source,
}

#[derive(clap::Subcommand)]
enum Source {
    /// Where logic runs out in real games
    Played {
        /// Which moments of a game may be taken
        #[arg(long, value_enum, value_name = "WHEN", default_value_t)]
        stall: Stall,
        /// Flag the mines that the player has proved
        #[arg(long)]
        flagged: bool,
        #[command(flatten)]
        game: GameArgs,
        #[command(flatten)]
        common: FamilyArgs,
    },
    /// A random share of the safe cells is open, with no flood fill
    Scatter {
        /// The share of the safe cells that is open; a list, or FROM:TO:STEP, sweeps it [default: 0.3]
        #[arg(long, value_name = "SHARE", value_delimiter = ',')]
        shown: Vec<Densities>,
        #[command(flatten)]
        common: FamilyArgs,
    },
    /// A clue at every odd row and odd column
    Lattice(FamilyArgs),
    /// Layouts that logic alone solves from the first click
    NoGuess {
        /// How many repairs to try before giving up [default: 10000]
        #[arg(long, value_name = "N")]
        steps: Option<u64>,
        #[command(flatten)]
        game: GameArgs,
        #[command(flatten)]
        common: FamilyArgs,
    },
    /// Pencil puzzles with exactly one solution and no spare clue
    Puzzle(FamilyArgs),
    /// The hardest position that a search finds, by a chosen measure
    Hard {
        /// What to climb
        #[arg(
            long,
            value_enum,
            default_value_t,
            default_value_if("baseline", ArgPredicate::IsPresent, "error")
        )]
        measure: Measure,
        /// Whose error to climb: local-ratio, unweighted or equal-totals [default: unweighted]
        #[arg(long, value_name = "NAME", hide_possible_values = true)]
        baseline: Option<Baseline>,
        /// How many changes to try for each position [default: 500]
        #[arg(long, value_name = "N")]
        steps: Option<u64>,
        /// The share of the safe cells that is open at the start [default: 0.3]
        #[arg(long, value_name = "SHARE", value_delimiter = ',')]
        shown: Vec<Densities>,
        #[command(flatten)]
        common: FamilyArgs,
    },
    /// Possible but unusual boards, no larger than --board
    EdgeCase(FamilyArgs),
    /// Played positions with one wrong clue, flag or total
    Impossible(FamilyArgs),
    /// Layouts that fit your position, each exactly as likely as any other; or with --estimate, each with a weight
    Layouts {
        #[command(flatten)]
        input: InputArgs,
        #[command(flatten)]
        batch: BatchArgs,
        #[command(flatten)]
        settings: OptionArgs<{ taken::SAMPLE | taken::ESTIMATING | THREADS }>,
    },
    /// Your own positions or problems, each with its hardness
    Graded {
        #[command(flatten)]
        input: InputArgs,
        #[command(flatten)]
        filter: FilterArgs,
        #[command(flatten)]
        settings: OptionArgs<{ taken::COUNTING | THREADS }>,
    },
}

#[derive(clap::Args)]
struct FilterArgs {
    /// Only positions with a forced cell that takes this model: 1, 2, 3 or total; several may be given
    #[arg(long, value_name = "MODEL", value_delimiter = ',', value_parser = filter::model, help_heading = "Hardness")]
    needs: Vec<Model>,
    /// Only positions whose largest minimal core has at least N clues
    #[arg(long, value_name = "N", help_heading = "Hardness")]
    min_core: Option<usize>,
    /// Only positions whose largest minimal core has at most N clues
    #[arg(long, value_name = "N", help_heading = "Hardness")]
    max_core: Option<usize>,
}

impl FilterArgs {
    fn filter(&self) -> HardnessFilter {
        HardnessFilter { needs: self.needs.clone(), min_core: self.min_core, max_core: self.max_core }
    }
}

#[derive(clap::Args)]
struct GameArgs {
    /// How the first click is protected [default: opening, or safe if there is no room]
    #[arg(long, value_name = "RULE")]
    first_click: Option<FirstClick>,
    /// The cell of the first click [default: 0,0; for an opening 3,3 from expert size up, else 2,2]
    #[arg(long, value_name = "ROW,COL", alias = "click")]
    start: Option<Cell>,
}

#[derive(clap::Args)]
#[command(mut_arg("time-limit", |limit| limit.default_value("inf")))]
// These commands read no board, so `--legend` can only mean the one to write with.
#[command(mut_arg("to_legend", |arg| arg.visible_alias("legend")))]
struct FamilyArgs {
    #[command(flatten)]
    boards: BoardArgs,
    /// Which cells a clue counts
    #[arg(long, value_enum, default_value_t)]
    topology: Topology,
    /// Leave the mine total out of the positions
    #[arg(long)]
    no_total: bool,
    #[command(flatten)]
    batch: BatchArgs,
    #[command(flatten)]
    filter: FilterArgs,
    /// How many positions to try for each one that passes the filter
    #[arg(long, value_name = "N", default_value_t = filter::DEFAULT_TRIES, help_heading = "Hardness")]
    tries: u64,
    /// Add each position's hardness: forced cells by model, cores, components and width
    #[arg(long, help_heading = "Output")]
    hardness: bool,
    /// Add the layout that each position was made from
    #[arg(long, help_heading = "Output")]
    layout: bool,
    #[command(flatten)]
    limits: LimitArgs,
    /// Threads to use; the result is the same [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

#[derive(clap::Args)]
struct BatchArgs {
    /// How many to make, on each board of a sweep
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u64,
    /// The number of the first
    #[arg(long, value_name = "I", default_value_t = 0)]
    skip: u64,
    /// The seed
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Write a file each into this folder, in place of printing them
    #[arg(long, value_name = "FOLDER", help_heading = "Output")]
    out: Option<PathBuf>,
    /// A format of `convert`; mbf, hex, llama and tatham hold a family's layout, and not its position [default: jsonl, or mine with --out]
    #[arg(long, value_name = "FORMAT", help_heading = "Output", hide_possible_values = true)]
    to: Option<Format>,
    /// The symbols of a grid or an array [default: those of .mine, or toollib for npy]
    #[arg(long, value_name = "LEGEND", help_heading = "Output", requires = "to")]
    to_legend: Option<Legend>,
    /// Print JSON Lines, as is the default
    #[arg(long, hide = true, conflicts_with = "to")]
    json: bool,
}

pub fn run(args: Args) -> CommandResult {
    match args.source {
        Source::Played { stall, flagged, game: GameArgs { first_click, start }, common } => {
            common.make(Family::Played, &[], |usual| Generator {
                stall,
                flags: flagged,
                first_click,
                start,
                ..usual
            })
        }
        Source::Scatter { shown, common } => common.make(Family::Scatter, &shown, identity),
        Source::Lattice(common) => common.make(Family::Lattice, &[], identity),
        Source::NoGuess { steps, game: GameArgs { first_click, start }, common } => {
            ensure!(!common.no_total, "a no-guess board may need its total, so --no-total does not apply");
            common.make(Family::NoGuess, &[], |usual| Generator { steps, first_click, start, ..usual })
        }
        Source::Hard { measure, baseline, steps, shown, common } => {
            ensure!(baseline.is_none() || measure == Measure::Error, "--baseline goes with --measure error");
            common.make(Family::Hard, &shown, |usual| Generator { measure, baseline, steps, ..usual })
        }
        Source::Puzzle(common) => {
            // A link has no total, so its puzzle must not need one.
            let is_link = common.batch.to == Some(Format::Puzzlink);
            common.make(Family::Puzzle, &[], |usual| Generator { total: usual.total && !is_link, ..usual })
        }
        Source::EdgeCase(common) => common.make(Family::EdgeCase, &[], identity),
        Source::Impossible(common) => common.make(Family::Impossible, &[], identity),
        Source::Layouts { input, batch, settings } => layouts(&input, &batch, &settings),
        Source::Graded { input, filter, settings } => graded(&input, &filter.filter(), &settings),
    }
}

impl FamilyArgs {
    /// Makes the items of every board at every share `shown`. `adapt` gives the family's own options.
    fn make(
        &self,
        family: Family,
        shown: &[Densities],
        adapt: impl Fn(Generator) -> Generator,
    ) -> CommandResult {
        let (shares, mut generators) = (Vec::from_iter(shown.iter().flat_map(Densities::shares)), Vec::new());
        for board in self.boards.all()? {
            let usual = Generator::new(family, board.with_topology(self.topology), self.batch.seed);
            let usual = adapt(Generator { total: !self.no_total, ..usual });
            let shares = shares.iter().copied().chain(shares.is_empty().then_some(usual.shown));
            generators.extend(shares.map(|shown| Generator { shown, ..usual.clone() }));
        }
        let layout = self.layout || family == Family::NoGuess;
        // A .mine file cannot say which cells its clues count.
        let for_files = if self.topology == Topology::Square { Format::Mine } else { Format::Jsonl };
        let output = self.batch.output(layout, self.hardness.then(Options::default), for_files)?;
        ensure!(
            !self.layout
                || output.format == Format::Jsonl
                || output.is_of_layouts()
                || output.folder.is_some(),
            "{} cannot hold a layout beside its position: add --out FOLDER, or use --to jsonl",
            output.format
        );
        let (limits, filter) = (self.limits.engine.clone(), self.filter.filter());
        self.batch.write_each(generators.len(), &output, self.threads, |recipe, number| {
            let limits = limits.start();
            let output =
                Output { hardness: self.hardness.then(|| hardness_limits(&limits)), ..output.clone() };
            Ok(match filter.item(&generators[recipe], number, self.tries, &limits)? {
                Ok(mut item) => {
                    item.name
                        .extend((shares.len() > 1).then(|| format!("-shown{}", generators[recipe].shown)));
                    Ok(output.render(item)?)
                }
                Err(why) => Err(why),
            })
        })
    }
}

impl BatchArgs {
    fn output(&self, layout: bool, hardness: Option<Options>, for_files: Format) -> anyhow::Result<Output> {
        ensure!(self.skip.checked_add(self.count).is_some(), "--skip and --count pass the last item number");
        let format =
            self.to.unwrap_or(if self.out.is_some() && !self.json { for_files } else { Format::Jsonl });
        let legend = match format.check_legend(self.to_legend.clone())? {
            Some(legend) => legend,
            None if format == Format::Npy => "toollib".parse()?,
            None => Legend::default(),
        };
        let output = Output { format, legend, folder: self.out.clone(), layout, hardness };
        output.check(self.count)?;
        if let Some(folder) = &self.out {
            fs::create_dir_all(folder)
                .with_context(|| format!("cannot make the folder {}", folder.display()))?;
        }
        Ok(output)
    }

    /// `make` gives an item, or says why the search for it gave up.
    fn write(
        &self,
        output: &Output,
        threads: Option<usize>,
        make: impl Fn(u64) -> anyhow::Result<Result<Rendered, String>> + Sync,
    ) -> CommandResult {
        self.write_each(1, output, threads, |_, number| make(number))
    }

    /// The same for each of several recipes in turn.
    fn write_each(
        &self,
        recipes: usize,
        output: &Output,
        threads: Option<usize>,
        make: impl Fn(usize, u64) -> anyhow::Result<Result<Rendered, String>> + Sync,
    ) -> CommandResult {
        let items = self.count.checked_mul(recipes as u64).context("the sweep has too many items")?;
        output.check(items)?;
        let (mut exit, mut told) = (Exit::Done, HashSet::new());
        // With a folder nothing is printed, so even a binary format may run at a terminal.
        let mut stream = boards_out(if output.folder.is_some() { Format::Jsonl } else { output.format })?;
        let work = |(): &mut (), turn: u64| make((turn / self.count) as usize, self.skip + turn % self.count);
        let emit = |_, made: Result<Rendered, String>| {
            exit = exit.max(match made {
                Ok(rendered) => {
                    for loss in rendered.losses.iter().filter(|&loss| told.insert(loss.clone())) {
                        tell(format_args!("{} loses {loss}", output.format));
                    }
                    store(output, &rendered, &mut stream)?
                }
                Err(why) => complain(why, Exit::Limit),
            });
            Ok(stop_if_closed(exit)?)
        };
        Run::new("generate", &(), items)?.threads(threads).progress("positions").execute(
            || Ok(()),
            work,
            emit,
        )?;
        stream.finish()?;
        Ok(exit)
    }
}

fn layouts(input: &InputArgs, batch: &BatchArgs, settings: &Settings) -> CommandResult {
    let (name, subject, options) = input.single_subject(settings, &settings.threaded())?;
    let position = match subject.assuming(settings)? {
        Ok(Stated::Board(position)) => position,
        Ok(Stated::Problem(problem)) => return problem_layouts(&name, &problem, batch, settings),
        Err(cell) => return Ok(complain(format!("{name}: {}", contradiction(cell)), Exit::Finding)),
    };
    let output = batch.output(true, None, Format::Jsonl)?;
    output.check_samples()?;
    let (options, is_weighted) = (options.start(), options.estimate != crate::Estimation::Never);
    ensure!(
        !is_weighted || output.format == Format::Jsonl,
        "only jsonl has room for the weights of --estimate"
    );
    let mut sampler = match Sampler::estimating(&position, &options)? {
        Sampling::Ready(sampler) => sampler,
        Sampling::NoEstimate(why) => {
            return Ok(complain(format!("{name}: there is no estimate: {why}"), Exit::Limit));
        }
        refusal => return Ok(no_sample(&name, matches!(refusal, Sampling::Inconsistent))),
    };
    if sampler.draw_ahead(batch.seed, batch.skip..batch.skip.saturating_add(batch.count), &options).is_err() {
        return Ok(no_sample(&name, false));
    }
    let log_weights = Mutex::new(Vec::new());
    let exit = batch.write(&output, Some(settings.thread_count()), |number| {
        let name = format!("layout-s{}-{number:06}", batch.seed);
        let (layout, log_weight) = sampler.weighted_layout(batch.seed, number);
        let log_weight = is_weighted.then_some(log_weight);
        log_weights.lock().unwrap_or_else(PoisonError::into_inner).extend(log_weight);
        Ok(Ok(output.render_sample(name, &position, layout, log_weight)?))
    })?;
    if is_weighted {
        let mut log_weights = log_weights.into_inner().unwrap_or_else(PoisonError::into_inner);
        // Threads end in any order, and a sum of floats depends on it.
        log_weights.sort_by(f64::total_cmp);
        let size = Sampler::effective_size(&log_weights);
        tell(format_args!("{name}: the effective sample size is {size:.1} of {}", log_weights.len()));
    }
    Ok(exit)
}

fn problem_layouts(
    name: &str,
    problem: &NamedProblem,
    batch: &BatchArgs,
    settings: &Settings,
) -> CommandResult {
    let output = batch.output(true, None, Format::Jsonl)?;
    settings.refuse(taken::ESTIMATING, "a problem has no grid, so its layouts take")?;
    ensure!(output.format == Format::Jsonl, "a problem has no grid, so its layouts are written as jsonl");
    let options = settings.threaded().start();
    let mut sampler = match ProblemSampler::of(problem, &options) {
        Ok(Some(sampler)) => sampler,
        refusal => return Ok(no_sample(name, refusal.is_ok())),
    };
    if sampler.draw_ahead(batch.seed, batch.skip..batch.skip.saturating_add(batch.count), &options).is_err() {
        return Ok(no_sample(name, false));
    }
    batch.write(&output, Some(settings.thread_count()), |number| {
        let name = format!("layout-s{}-{number:06}", batch.seed);
        Ok(Ok(Rendered::of_line(sampler.line(&name, batch.seed, number), name)))
    })
}

fn no_sample(name: &str, is_inconsistent: bool) -> Exit {
    if is_inconsistent {
        complain(format!("{name}: no layout fits; `analyze` says why"), Exit::Finding)
    } else {
        complain(format!("{name}: cannot be counted within the limits"), Exit::Limit)
    }
}

fn graded(input: &InputArgs, filter: &HardnessFilter, settings: &Settings) -> CommandResult {
    let output = Output {
        format: Format::Jsonl,
        legend: Legend::default(),
        folder: None,
        layout: false,
        hardness: None,
    };
    let mut stream = boards_out(output.format)?;
    let (mut exit, options) = (Exit::Done, settings.threaded());
    for SubjectItem { name, subject, time_spent } in input.subjects(settings) {
        let options = options.after(time_spent);
        exit = exit.max(
            match subject.and_then(|it| output.graded(name.clone(), it.stated()?, filter, &options)) {
                Ok(Some(rendered)) => store(&output, &rendered, &mut stream)?,
                Ok(None) => Exit::Done,
                Err(error) => complain(format!("{name}: {error}"), Exit::Bad),
            },
        );
        input.stop_if_unread(exit)?;
    }
    Ok(exit)
}

fn store(output: &Output, rendered: &Rendered, stream: &mut impl Sink) -> CommandResult {
    output.store(rendered, stream)?;
    if rendered.partial {
        return Ok(complain(format!("{}: a limit cut its hardness short", rendered.name), Exit::Limit));
    }
    Ok(Exit::Done)
}

fn complain(message: String, exit: Exit) -> Exit {
    tell(message);
    exit
}
