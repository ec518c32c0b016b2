//! `mineproof query`.

use std::path::PathBuf;

use anyhow::{bail, ensure};

use super::analyze::print_split;
use super::answer::{Printer, Printout, answer_in_order};
use super::exit::CommandResult;
use super::input::{InputArgs, SubjectItem};
use super::long_run::RunArgs;
use super::options::OptionArgs;
use crate::formats::save::{Content, Destinations, replace};
use crate::lab::split;
use crate::render::svg;
use crate::request::options::{DRY_RUN, PARTS, SPLIT, THREADS, taken};
use crate::request::{Question, Style, Subject};

/// Ask about several cells at once, or list the layouts, perhaps under assumptions
///
/// CELLS is one argument: cells and rectangles between spaces, such as '0,0 0,2 3,3:4,5'. In a problem with no
/// grid they are names.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("question").required(true))]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// The probability of each combination of mines on these cells that can happen
    #[arg(long, value_name = "CELLS", group = "question")]
    joint: Option<String>,
    /// The probability of each number of mines on these cells
    #[arg(long, value_name = "CELLS", group = "question")]
    mines_in: Option<String>,
    /// The probability of a mine on both cells, for each two of these
    #[arg(long, value_name = "CELLS", group = "question")]
    pairs: Option<String>,
    /// The number of layouts for every total of mines, whatever the board's own
    #[arg(long, group = "question")]
    polynomial: bool,
    /// Up to N layouts, and how many there are; past the reach of a count, a search finds them
    #[arg(long, value_name = "N", group = "question")]
    list: Option<usize>,
    /// With --pairs, draw how every cell of one position is correlated with the first of CELLS
    #[arg(long, value_name = "FILE", conflicts_with_all = ["joint", "mines_in", "polynomial", "list", "estimate", "dry-run", "split"])]
    svg: Option<PathBuf>,
    /// Print one JSON object a position
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: OptionArgs<{ taken::QUERY | taken::ESTIMATING | DRY_RUN | SPLIT | PARTS | THREADS }>,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: Args) -> CommandResult {
    let table = args.joint.map(Question::Joint).or(args.mines_in.map(Question::MinesIn));
    let question = table.or(args.pairs.map(Question::Pairs)).or(args.list.map(Question::List));
    let question = question.unwrap_or(Question::Polynomial);
    let (settings, options, mut printer) =
        (&args.settings, args.settings.threaded(), Printer::new(args.json));
    if settings.split {
        let ((name, subject, _), part) = (args.input.single_subject(settings, &options)?, args.run.part());
        let end = split::count(
            (&name, subject),
            (Some(&question), settings),
            args.json,
            &part,
            Some("parts"),
            &options,
        )?;
        return print_split(&name, Style::default(), end, args.json);
    }
    ensure!(args.run.journal.is_none() && args.run.shard.is_none(), "--journal and --shard go with --split");
    if let Some(path) = &args.svg {
        Destinations::sparing(&args.input.inputs).claim(Content::Report, [path])?;
        let (name, subject, options) = args.input.single_subject(settings, &options)?;
        let Subject::Board(position) = subject.clone() else {
            bail!("a problem has no grid, so it has no picture")
        };
        svg::check_size(&position)?;
        let (position, mut picture) = (settings.assumed(position.clone())?.unwrap_or(position), None);
        let answer = question.answer_and(
            (&name, subject),
            settings,
            &options.start(),
            args.json,
            |asked, cells| {
                let draw = |all: Vec<f64>| {
                    svg::correlations(&position, &asked.known_probabilities(), cells[0], &all)
                };
                Ok(asked.correlations(cells[0])?.map(|all| picture = Some(draw(all))))
            },
        )?;
        picture.map(|picture| replace(path, picture)).transpose()?;
        return Printer::only(answer.into(), args.json);
    }
    let answer = |SubjectItem { name, subject, time_spent }| {
        Printout::of(&name, subject, args.json, |subject| {
            Ok(question
                .answer((&name, subject), settings, &options.after(time_spent).start(), args.json)?
                .into())
        })
    };
    let print = |answer| printer.print_for(&args.input, answer);
    answer_in_order(args.input.subjects(settings), settings.thread_count(), answer, print)?;
    Ok(printer.exit)
}
