//! `mineproof export`.

use std::io;
use std::path::PathBuf;

use super::exit::{CommandResult, Exit, tell};
use super::input::InputArgs;
use super::options::OptionArgs;
use super::stdout;
use crate::Limit;
use crate::proof::export::{self, Target};
use crate::request::options::taken;
use crate::request::{Stated, contradiction};

/// Write a position for a SAT, pseudo-Boolean or integer solver, or a model counter
#[derive(clap::Args)]
#[command(mut_arg("time-limit", |limit| limit.default_value("inf")))]
pub struct Args {
    /// One position or problem: a file, a link, or - for standard input
    #[arg(default_value = "-")]
    input: PathBuf,
    /// The format to print
    #[arg(long, value_name = "FORMAT")]
    to: Target,
    #[command(flatten)]
    settings: OptionArgs<{ taken::EXPORT }>,
}

pub fn run(args: Args) -> CommandResult {
    let (name, subject, options) =
        InputArgs::of(&args.input).single_subject(&args.settings, &args.settings.engine)?;
    let written = match subject.assuming(&args.settings)? {
        Ok(Stated::Board(position)) => export::write(&position, &options, args.to, stdout::out()),
        Ok(Stated::Problem(named)) => {
            export::write_problem(&named.problem, &named.cells, &options, args.to, stdout::out())
        }
        Err(cell) => {
            tell(format_args!("{name}: {}", contradiction(cell)));
            return Ok(Exit::Finding);
        }
    };
    match written.map_err(io::Error::downcast::<Limit>) {
        Ok(()) => Ok(Exit::Done),
        Err(Ok(limit)) => {
            tell(format_args!("{limit} was reached, so the output is not the whole formula"));
            Ok(Exit::Limit)
        }
        Err(Err(error)) => Err(error.into()),
    }
}
