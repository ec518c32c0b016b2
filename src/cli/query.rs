//! `mineproof query`.

use super::answer::{Printer, Printout, answer_in_order};
use super::exit::CommandResult;
use super::input::{InputArgs, SubjectItem};
use super::options::OptionArgs;
use crate::request::Question;
use crate::request::options::{THREADS, taken};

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
    /// Up to N layouts, and how many there are
    #[arg(long, value_name = "N", group = "question")]
    list: Option<usize>,
    /// Print one JSON object a position
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: OptionArgs<{ taken::QUERY | THREADS }>,
}

pub fn run(args: Args) -> CommandResult {
    let table = args.joint.map(Question::Joint).or(args.mines_in.map(Question::MinesIn));
    let question = table.unwrap_or(Question::List(args.list.unwrap_or(0)));
    let (settings, options, mut printer) =
        (&args.settings, args.settings.threaded(), Printer::new(args.json));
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
