//! `mineproof advise`.

use std::path::PathBuf;

use super::answer::answer_in_order;
use super::answer::{Printer, Printout};
use super::exit::{CommandResult, Exit};
use super::input::{InputArgs, Item};
use super::options::OptionArgs;
use crate::formats::save::{self, Content, Destinations};
use crate::play::{AdviceOptions, Board, Effort, FirstClick, advise, numbers};
use crate::render::advice::AdviceReport;
use crate::request::options::{THREADS, taken};
use crate::{Cell, Position, Status};

/// Find the move most likely to win the game, and say why
#[derive(clap::Args)]
#[command(mut_arg("density", |arg| arg.hide(true)))]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// Advise on this blank board, in place of an input: WIDTHxHEIGHTxMINES, beginner, intermediate or expert
    #[arg(long, value_name = "BOARD", conflicts_with_all = ["inputs", "from", "legend", "click", "mines"])]
    board: Option<Board>,
    /// Search the whole game, however large, until a limit; on a blank board, value every first click
    #[arg(long)]
    exact: bool,
    /// With --exact, write an optimal strategy for one position, as JSON
    #[arg(long, value_name = "FILE", requires = "exact")]
    strategy: Option<PathBuf>,
    /// Print one JSON object a position
    #[arg(long)]
    json: bool,
    /// How the first click is protected, on a board where nothing is open yet
    #[arg(long, value_enum, value_name = "RULE", default_value_t)]
    first_click: FirstClick,
    /// From 0 to 10; each step doubles the layouts of the endgames that are solved exactly
    #[arg(long, value_name = "N", default_value_t = Effort::MOST)]
    effort: Effort,
    /// Also give the chance of each number that this cell may show; with no cell, the advised one
    #[arg(long, value_name = "ROW,COL", num_args = 0..=1, require_equals = true)]
    numbers: Option<Option<Cell>>,
    /// Also value this move, and list it among the candidates; may be repeated
    #[arg(long = "move", value_name = "ROW,COL")]
    moves: Vec<Cell>,
    #[command(flatten)]
    settings: OptionArgs<{ taken::ADVISE | THREADS }>,
}

pub fn run(args: Args) -> CommandResult {
    let options = AdviceOptions {
        analysis: args.settings.threaded(),
        first_click: args.first_click,
        effort: args.effort,
        moves: args.moves.clone(),
        exact: args.exact,
        strategy: args.strategy.is_some(),
    };
    Destinations::sparing(&args.input.inputs).claim(Content::Report, &args.strategy)?;
    if args.board.is_some() || args.strategy.is_some() {
        let (name, position, analysis) = match args.board {
            Some(board) => {
                let grid = board.grid().with_topology(args.settings.read.topology.unwrap_or_default());
                (board.to_string(), Position::hidden(grid, Some(board.mines())), options.analysis.clone())
            }
            None => args.input.single(&args.settings, &options.analysis)?,
        };
        let options = AdviceOptions { analysis: analysis.start(), ..options };
        let answer = Printout::of(&name, Ok(position), args.json, |it| args.report(&name, it, &options));
        return Printer::only(answer, args.json);
    }
    let mut printer = Printer::new(args.json);
    answer_in_order(
        args.input.items(&args.settings),
        args.settings.thread_count(),
        |Item { name, position, time_spent }| {
            let options =
                AdviceOptions { analysis: options.analysis.after(time_spent).start(), ..options.clone() };
            Printout::of(&name, position, args.json, |position| args.report(&name, position, &options))
        },
        |answer| printer.print_for(&args.input, answer),
    )?;
    Ok(printer.exit)
}

impl Args {
    fn report(&self, name: &str, position: Position, options: &AdviceOptions) -> anyhow::Result<Printout> {
        let position = match self.settings.assumed(position)? {
            Ok(assumed) => assumed,
            Err(cell) => return Ok(Printout::contradiction(name, cell, self.json)?),
        };
        let advice = advise(&position, options)?;
        let mut report = AdviceReport { name, advice: &advice, moves: &self.moves, numbers: None };
        let (mut exit, mut complaint) = (advice.analysis.status().into(), None);
        let asked = self.numbers.and_then(|cell| cell.or(advice.best.map(|(cell, _)| cell)));
        if let Some(cell) = asked.filter(|_| *advice.analysis.status() == Status::Ok) {
            match numbers(&position, cell, &options.analysis)? {
                Ok(chances) => report.numbers = Some((cell, chances)),
                Err(limit) => {
                    (exit, complaint) = (Exit::Limit, Some(format!("{limit} stopped the count of numbers")))
                }
            }
        } else if asked.is_some() && advice.analysis.estimated_error().is_some() {
            (exit, complaint) =
                (Exit::Limit, Some("--numbers needs a count, and this is an estimate".into()));
        }
        if advice.win_bounds.is_some() {
            exit = Exit::Limit;
        } else if self.exact && advice.candidates.iter().any(|candidate| candidate.win.is_none()) {
            complaint = Some("the move is proved best, but a limit left others with no exact value".into());
        }
        match (&self.strategy, report.strategy()) {
            (Some(path), Some(Ok(text))) => save::replace(path, text)?,
            (Some(_), Some(Err(limit))) => {
                (exit, complaint) =
                    (Exit::Limit, Some(format!("{limit} stopped the writing of the strategy")))
            }
            (Some(_), None) => complaint = Some("no strategy was written, as none was proved best".into()),
            (None, _) => {}
        }
        Ok(Printout { text: if self.json { report.json() } else { report.to_string() }, complaint, exit })
    }
}
