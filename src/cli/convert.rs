//! `mineproof convert`.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Context;

use super::exit::{CommandResult, Exit, tell};
use super::input::{InputArgs, SubjectItem};
use super::options::OptionArgs;
use super::stdout::boards_out;
use crate::formats::problem::NamedProblem;
use crate::formats::sink::{Folder, Refusal, Sink};
use crate::formats::{self, Entry, Format, Legend, WriteOptions};
use crate::request::options::taken;
use crate::request::{Stated, Subject};

/// Write boards in another format, and say what that loses
#[derive(clap::Args)]
pub struct Args {
    /// The format to write
    #[arg(long, value_name = "FORMAT")]
    to: Format,
    /// The legend to write with, if it is not the one to read with
    #[arg(long, value_name = "LEGEND")]
    to_legend: Option<Legend>,
    /// Write a file a board into this folder, never over an existing one
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    settings: OptionArgs<{ taken::READING }>,
}

pub fn run(args: Args) -> CommandResult {
    let (to_legend, mut sink) = (args.to.check_legend(args.to_legend.clone())?, sink(&args)?);
    let is_level = |path: &std::path::PathBuf| Format::of_path(path).is_some_and(Format::is_level);
    let has_no_grid = args
        .settings
        .read
        .format
        .is_some_and(|it| matches!(it, Format::Rules | Format::Problem) || it.is_level());
    if args.to == Format::Problem && (has_no_grid || args.input.inputs.iter().any(is_level)) {
        return rules_to_problems(&args, sink.as_mut());
    }
    let legend = to_legend.or(args.settings.read.legend.clone()).unwrap_or_default();
    let mut options = WriteOptions { legend, name: String::new() };
    let mut losses = Losses::default();
    let mut exit = Exit::Done;
    for Entry { name, reading } in args.input.entries(&args.settings) {
        options.name.clone_from(&name);
        let stored = reading
            .and_then(|read| formats::write(&read.board, args.to, &options))
            .map_err(|error| Refusal::Board(error.to_string()))
            .and_then(|written| sink.store(&name, written.bytes).map(|()| written.losses));
        match stored {
            Ok(lost) => losses.tell(&name, args.to, &lost),
            Err(Refusal::Output(error)) => return Err(error.into()),
            Err(Refusal::Board(why)) => {
                tell(format_args!("{name}: {why}"));
                exit = Exit::Bad;
            }
        }
        args.input.stop_if_unread(exit)?;
    }
    sink.finish()?;
    if losses.repeats > 0 {
        tell(format_args!("the same is lost from {} more", losses.repeats));
    }
    Ok(exit)
}

/// Neither format has a grid, so this does not go through a board.
fn rules_to_problems(args: &Args, sink: &mut dyn Sink) -> CommandResult {
    let mut exit = Exit::Done;
    for SubjectItem { name, subject, .. } in args.input.subjects(&args.settings) {
        let problem = subject.and_then(Subject::stated).map(|stated| match stated {
            Stated::Problem(named) => named,
            Stated::Board(position) => NamedProblem::of_position(&position),
        });
        let line = problem.map(|it| it.to_line("") + "\n").map_err(|error| Refusal::Board(error.to_string()));
        match line.and_then(|line| sink.store(&name, line.into())) {
            Ok(()) => args.input.stop_if_unread(exit)?,
            Err(Refusal::Output(error)) => return Err(error.into()),
            Err(Refusal::Board(why)) => {
                tell(format_args!("{name}: {why}"));
                exit = Exit::Bad;
            }
        }
    }
    Ok(exit)
}

fn sink(args: &Args) -> anyhow::Result<Box<dyn Sink>> {
    if let Some(path) = &args.out {
        return Ok(Box::new(Folder::create(path, args.to).with_context(|| path.display().to_string())?));
    }
    Ok(Box::new(boards_out(args.to)?))
}

/// Tells each kind of loss once, so that a large batch does not bury its errors.
#[derive(Default)]
struct Losses {
    told: HashSet<String>,
    repeats: usize,
}

impl Losses {
    fn tell(&mut self, name: &str, format: Format, lost: &[String]) {
        if lost.is_empty() {
            return;
        }
        let lost = lost.join("; ");
        if self.told.insert(lost.clone()) {
            tell(format_args!("{name}: {format} loses {lost}"));
        } else {
            self.repeats += 1;
        }
    }
}
