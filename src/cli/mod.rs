//! The command line: one file a subcommand, and no logic.

mod advise;
mod analyze;
mod answer;
mod bench;
mod convert;
mod crosscheck;
mod drive;
mod exit;
mod explain;
mod export;
mod generate;
mod help;
mod input;
mod long_run;
mod merge;
mod options;
mod progress;
mod query;
mod review;
mod scan;
mod simulate;
mod solve;
mod stdout;
mod stone;
mod verify;
#[cfg(windows)]
mod windows;

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// Exact Minesweeper analysis: every forced cell, every probability, and a proof.
///
/// A cell is ROW,COL, from 0, from the top left. Exit status: 0 done; 1 a finding; 2 bad usage or
/// unreadable input; 3 a limit was reached.
#[derive(Parser)]
#[command(name = "mineproof", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Analyze(analyze::Args),
    Query(query::Args),
    Solve(solve::Args),
    Explain(explain::Args),
    Verify(verify::Args),
    Advise(advise::Args),
    Review(review::Args),
    Convert(convert::Args),
    Export(export::Args),
    Crosscheck(crosscheck::Args),
    Generate(generate::Args),
    Bench(bench::Args),
    Simulate(simulate::Args),
    Merge(merge::Args),
    Scan(scan::Args),
    Drive(drive::Args),
    Stone(stone::Args),
    Completions(help::CompletionsArgs),
    Man(help::ManArgs),
}

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    run(std::env::args_os()).into()
}

/// Runs the program on `arguments`, the first of which is its name, and returns the exit status.
pub(crate) fn run(arguments: impl Iterator<Item = OsString>) -> u8 {
    #[cfg(windows)]
    return windows::as_on_unix(arguments.collect(), Cli::command, dispatch);
    #[cfg(not(windows))]
    dispatch(arguments.collect())
}

fn dispatch(arguments: Vec<OsString>) -> u8 {
    if let Err(error) = check_joined(&arguments) {
        return exit::conclude(Err(error));
    }
    let status = exit::conclude(match Cli::parse_from(arguments).command {
        Command::Analyze(args) => analyze::run(args),
        Command::Query(args) => query::run(args),
        Command::Solve(args) => solve::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Advise(args) => advise::run(args),
        Command::Review(args) => review::run(args),
        Command::Convert(args) => convert::run(args),
        Command::Export(args) => export::run(args),
        Command::Crosscheck(args) => crosscheck::run(args),
        Command::Generate(args) => generate::run(args),
        Command::Bench(args) => bench::run(args),
        Command::Simulate(args) => simulate::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Scan(args) => scan::run(args),
        Command::Drive(args) => drive::run(args),
        Command::Stone(args) => stone::run(args),
        Command::Completions(args) => help::completions(args, Cli::command()),
        Command::Man(args) => help::man(args, Cli::command()),
    });
    // Inside Python, nothing else would write out a last line that has no line ending.
    let _ = stdout::out().flush();
    status
}

/// A value that may be left out is joined to its flag by `=`. After a space it would be taken for an input.
fn check_joined(arguments: &[OsString]) -> anyhow::Result<()> {
    for (at, pair) in arguments.windows(2).enumerate() {
        if (pair[0] == "--estimate" || pair[0] == "--numbers") && !Path::new(&pair[1]).exists() {
            let joined = pair.join("=".as_ref());
            let mended = arguments[..at].iter().chain([&joined]).chain(&arguments[at + 2..]);
            anyhow::ensure!(
                Cli::try_parse_from(mended).is_err(),
                "there is no file {}: to give that value to {}, write {}",
                pair[1].display(),
                pair[0].display(),
                joined.display()
            );
        }
    }
    Ok(())
}
