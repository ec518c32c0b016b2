//! `mineproof query`.

use super::answer::{Printer, Printout, answer_in_order};
use super::engine::EngineArgs;
use super::exit::{CommandResult, Exit};
use super::input::InputArgs;
use crate::render::query::QueryReport;
use crate::request::{Labels, QueryAnswer, Question};
use crate::{Arithmetic, Compiled, Options, Result};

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
    #[command(flatten)]
    assume: super::assume::AssumeArgs,
    /// Print one JSON object a position
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: Args) -> CommandResult {
    let options = Options { arithmetic: Arithmetic::Exact, ..args.engine.options() };
    let (mut printer, threads) = (Printer::new(args.json), args.engine.thread_count());
    let print = |answer| printer.print_for(&args.input, answer);
    if let Some(problems) = args.input.read.problems(&args.input.inputs, &options)? {
        let answer = |(name, problem): super::input::ProblemItem| {
            Printout::of(&name, &problem, args.json, |named| {
                args.answer(&name, Labels::Names(&named.cells), &options, |options| {
                    named.problem.compile(options)
                })
            })
        };
        answer_in_order(problems, threads, answer, print)?;
    } else {
        let answer = |item: super::input::Item| {
            Printout::to(&item, args.json, |position| {
                args.answer(
                    &item.name,
                    Labels::Grid(position.grid()),
                    &options.after(item.time_spent),
                    |options| position.compile(options),
                )
            })
        };
        answer_in_order(args.input.items(&options), threads, answer, print)?;
    }
    Ok(printer.exit)
}

impl Args {
    fn question(&self) -> Question {
        let table = self.joint.clone().map(Question::Joint).or(self.mines_in.clone().map(Question::MinesIn));
        table.unwrap_or(Question::List(self.list.unwrap_or(0)))
    }

    fn answer(
        &self,
        name: &str,
        labels: Labels,
        options: &Options,
        compile: impl FnOnce(&Options) -> Result<Compiled>,
    ) -> anyhow::Result<Printout> {
        let (question, options) = (self.question(), options.start());
        question.cells(labels)?;
        let answer = question.ask(&compile(&options)?, labels, &self.assume.assume)?;
        let report = QueryReport::new(name, labels, answer, &options.budget());
        let exit = match report.answer {
            QueryAnswer::Found { .. } => Exit::Done,
            QueryAnswer::Inconsistent { .. } => Exit::Finding,
            QueryAnswer::Stopped(_) => Exit::Limit,
        };
        Ok(Printout { text: if self.json { report.json() } else { report.text() }, complaint: None, exit })
    }
}
