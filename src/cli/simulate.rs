//! `mineproof simulate`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail, ensure};

use super::crosscheck::above_zero;
use super::exit::{CommandResult, Exit, tell};
use super::long_run::RunArgs;
use super::stdout;
use crate::board::{Cell, Grid, Topology};
use crate::error::{Error, Result};
use crate::formats::save::{self, Content, Destinations, Draft};
use crate::lab::crosscheck::FailureFiles;
use crate::lab::run::Shards;
use crate::lab::simulate::sweep::{self, Densities};
use crate::lab::simulate::{Bulletin, Entrant, Report, Simulation, Venue, chart, csv, text};
use crate::play::{Board, Effort, FirstClick, Rules, Strategy};
use crate::request::options::seconds;

/// Play seeded games, on one board or a sweep of them, and report how many are won
///
/// With --solver, your own agent plays. At each turn it reads a position as a line of JSON:
///
///   {"name":"game-0-turn-0","width":3,"height":2,"mines":2,"rows":["1HH","HHH"],"game":0,"turn":0}
///
/// It answers with one flushed line, which lists the cells to open as [row,col]:
///
///   {"open":[[0,2]]}
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mineproof simulate --board expert --games 100000 --seed 1
  mineproof simulate --board beginner --solver 'python3 agent.py' --record games.jsonl
  mineproof simulate --size 20x20,40x40 --density 0.1:0.3:0.01 --csv sweep.csv --plot sweep.svg")]
pub struct Args {
    #[command(flatten)]
    boards: BoardArgs,
    /// Which cells a clue counts
    #[arg(long, value_enum, default_value_t)]
    topology: Topology,
    /// How the first click is protected
    #[arg(long, value_enum, value_name = "RULE", default_value_t)]
    first_click: FirstClick,
    /// The cell of the first click [default: 0,0; for an opening 3,3 from expert size up, else 2,2]
    #[arg(long, value_name = "ROW,COL", alias = "click")]
    start: Option<Cell>,
    /// A shell command that plays the games; it is set beside --policy on the same layouts
    #[arg(long, value_name = "COMMAND", conflicts_with = "cores")]
    solver: Option<String>,
    /// The time that the solver has for each turn
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = above_zero, requires = "solver")]
    timeout: f64,
    /// What to do when nothing is provably safe
    #[arg(long, value_enum, default_value_t)]
    policy: Strategy,
    /// For --policy best: from 0 to 10, trading time for wins [default: 5]
    #[arg(long, value_name = "N")]
    effort: Option<Effort>,
    /// The number of games on each board
    #[arg(long, value_name = "N", default_value_t = 1000)]
    games: u64,
    /// The same seed gives the same boards, whatever the policy
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Also measure each game's largest minimal core (slower)
    #[arg(long)]
    cores: bool,
    /// Memory for one count; a game that needs more is reported as unfinished
    #[arg(long, value_name = "MIB")]
    memory_limit: Option<usize>,
    /// Time for one game; a game that needs more is reported as unfinished
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "inf")]
    // Written in full, so that clap takes the `Option` for the value, and not for its absence.
    time_limit: std::option::Option<Duration>,
    /// Threads to use; the result is the same [default: one for each core; with --solver 1, as each runs a copy of it]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    run: RunArgs,
}

// One board or a sweep of them; `generate` takes the same flags.
#[derive(clap::Args)]
pub struct BoardArgs {
    /// WIDTHxHEIGHTxMINES, beginner, intermediate or expert; several may be given [default: expert]
    #[arg(long, value_delimiter = ',', conflicts_with_all = ["size", "density"])]
    board: Vec<Board>,
    /// Sweep over these sizes, such as 20x20,40x40
    #[arg(long, value_name = "WxH", value_delimiter = ',', value_parser = sweep::size, requires = "density")]
    size: Vec<Grid>,
    /// Sweep over these shares of mines: a list such as 0.1,0.2, or FROM:TO:STEP
    #[arg(long, value_delimiter = ',', requires = "size")]
    density: Vec<Densities>,
}

// How the reports are written; `merge` takes the same flags.
#[derive(Default, clap::Args)]
pub struct OutputArgs {
    /// Print JSON Lines
    #[arg(long, help_heading = "Output")]
    pub json: bool,
    /// Also write CSV to FILE; with -, print it in place of the table
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub csv: Option<PathBuf>,
    /// Also draw the results of a simulation, as SVG
    #[arg(long, value_name = "FILE.svg", help_heading = "Output")]
    pub plot: Option<PathBuf>,
    /// Also write each game of a simulation as a line of JSON, which `review` reads
    #[arg(long, value_name = "FILE.jsonl", help_heading = "Output")]
    pub record: Option<PathBuf>,
    /// Save the positions of a solver's smallest mistakes and first faults here
    #[arg(long, value_name = "FOLDER", help_heading = "Output")]
    pub failures: Option<PathBuf>,
    /// Report the time spent playing
    #[arg(long, help_heading = "Output")]
    pub timing: bool,
    /// Add the standard error of each mean of a simulation
    #[arg(long, help_heading = "Output")]
    pub errors: bool,
}

impl BoardArgs {
    pub fn all(&self) -> Result<Vec<Board>> {
        match (&self.board[..], &self.size[..]) {
            ([], []) => Ok(vec!["expert".parse()?]),
            ([], sizes) => sweep::boards(sizes, &self.density),
            (boards, _) => Ok(boards.to_vec()),
        }
    }
}

pub fn run(args: Args) -> CommandResult {
    if args.effort.is_some() && args.policy != Strategy::Best {
        bail!("--effort goes with --policy best");
    }
    ensure!(
        !args.cores || !matches!(args.policy, Strategy::Single | Strategy::Subset),
        "--policy {} counts nothing, so it has no --cores",
        args.policy
    );
    let boards = args.boards.all()?;
    let rules = |board: Board| Rules::new(board.with_topology(args.topology), args.first_click, args.start);
    let boards = boards.into_iter().map(rules).collect::<Result<_>>()?;
    let mut simulation = Simulation::new(boards, args.policy, args.games, args.seed);
    simulation.effort = args.effort.unwrap_or(simulation.effort);
    simulation.cores = args.cores;
    simulation.memory_limit = args.memory_limit.map(|mib| mib.saturating_mul(1 << 20));
    simulation.time_limit = args.time_limit;
    let timeout = Duration::from_secs_f64(args.timeout);
    simulation.solver = args.solver.map(|command| Entrant { command, timeout });
    simulation.record = args.output.record.is_some();
    ensure!(simulation.solver.is_some() || args.output.failures.is_none(), "--failures goes with --solver");
    args.output.check(Destinations::default().claim(Content::Journal, &args.run.journal)?)?;
    let venue = Venue { part: args.run.part(), threads: args.threads, progress: true, ..Venue::default() };
    let mut listener = Listener::new(&args.output)?;
    let reports = simulation.run_at(&venue, |bulletin| listener.hear(bulletin))?;
    args.output.write(&reports, listener)
}

/// `mineproof merge`, for the journals of a simulation.
pub fn merge(shards: &Shards, output: &OutputArgs) -> CommandResult {
    let (has_records, has_solver) = Simulation::kept_in(shards)?;
    ensure!(
        has_records || output.record.is_none(),
        "these journals hold no moves: run the shards with --record too"
    );
    ensure!(has_solver || output.failures.is_none(), "--failures is for the journals of `simulate --solver`");
    let mut listener = Listener::new(output)?;
    let reports = Simulation::merge(shards, |bulletin| listener.hear(bulletin))?;
    output.write(&reports, listener)
}

/// Writes records as they come, and tells of a solver's faults without waiting for the end.
struct Listener {
    record: Option<Draft>,
}

impl Listener {
    fn new(output: &OutputArgs) -> anyhow::Result<Self> {
        Ok(Self { record: output.record.as_deref().map(Draft::open).transpose()? })
    }

    fn hear(&mut self, bulletin: Bulletin) -> Result<()> {
        match (bulletin, &mut self.record) {
            (Bulletin::Game(line), Some(record)) => record
                .append(|out| out.write_all(line.as_bytes()))
                .map_err(|error| Error::Invalid(error.to_string()))?,
            (Bulletin::Game(_), None) => {}
            (Bulletin::Fault(forfeit), _) => tell(format_args!("the solver failed in {forfeit}")),
        }
        Ok(())
    }
}

impl OutputArgs {
    /// Finds the usual mistakes before the games are played, and not after.
    pub fn check(&self, destinations: Destinations) -> anyhow::Result<Destinations> {
        if self.json && self.prints_csv() {
            bail!("--json and --csv - would both go to standard output: name a file for --csv");
        }
        if self
            .plot
            .as_ref()
            .is_some_and(|path| !path.extension().is_some_and(|end| end.eq_ignore_ascii_case("svg")))
        {
            bail!("plots are SVG, so the name after --plot must end in .svg");
        }
        if self.record.as_ref().is_some_and(|path| path == "-") {
            bail!("standard output is for the report: name a file for --record");
        }
        if let Some(folder) = &self.failures {
            fs::create_dir_all(folder)
                .with_context(|| format!("cannot make the folder {}", folder.display()))?;
        }
        let reports = self.csv_file().into_iter().chain(self.plot.as_deref());
        Ok(destinations.claim(Content::Report, reports)?.claim(Content::Games, &self.record)?)
    }

    /// Writes every form that is asked for, even if another one fails.
    fn write(&self, reports: &[Report], listener: Listener) -> CommandResult {
        let recorded = listener.record.map_or(Ok(()), Draft::commit).map_err(Into::into);
        let saved = self.failures.as_ref().map(|folder| save_failures(reports, folder));
        let printed = self.print(reports);
        let table = self
            .csv_file()
            .map(|path| Ok(save::replace(path, csv::table(reports, self.timing, self.errors)?)?));
        let plot = self.plot.as_ref().map(|path| Ok(save::replace(path, chart::svg(reports)?)?));
        table
            .into_iter()
            .chain(plot)
            .chain(saved)
            .chain([recorded, printed])
            .collect::<anyhow::Result<()>>()?;
        let cards = || reports.iter().filter_map(Report::scorecard);
        let mut exit = if cards().any(|card| !card.faults.is_empty()) { Exit::Finding } else { Exit::Done };
        let ungraded: u64 = cards().map(|card| card.counts.ungraded).sum();
        if ungraded > 0 {
            tell(format_args!(
                "a limit left {ungraded} clicks ungraded; they count as guesses, but not as needless"
            ));
            exit = Exit::Limit;
        }
        let unfinished: u64 = reports.iter().map(Report::unfinished).sum();
        if unfinished > 0 {
            tell(format_args!(
                "a limit cut {unfinished} games short, and the intervals allow for them; raise --memory-limit or --time-limit"
            ));
            return Ok(Exit::Limit);
        }
        Ok(exit)
    }

    fn print(&self, reports: &[Report]) -> anyhow::Result<()> {
        let mut out = stdout::out();
        if self.prints_csv() {
            out.write_all(&csv::table(reports, self.timing, self.errors)?)?;
        } else if self.json {
            for report in reports {
                writeln!(out, "{}", serde_json::to_string(&report.json(self.timing, self.errors))?)?;
            }
        } else {
            text::write(&mut out, reports, self.timing, self.errors)?;
        }
        Ok(out.flush()?)
    }

    fn prints_csv(&self) -> bool {
        self.csv.as_ref().is_some_and(|path| path == "-")
    }

    fn csv_file(&self) -> Option<&Path> {
        self.csv.as_deref().filter(|_| !self.prints_csv())
    }
}

fn save_failures(reports: &[Report], folder: &Path) -> anyhow::Result<()> {
    for card in reports.iter().filter_map(Report::scorecard) {
        let paths = FailureFiles::save_all(&card.files()?, folder).context("cannot save the failures")?;
        paths.iter().for_each(|path| tell(format_args!("saved {}", path.display())));
    }
    Ok(())
}
