//! `mineproof merge`.

use std::path::PathBuf;

use anyhow::bail;

use super::analyze;
use super::exit::CommandResult;
use super::simulate::OutputArgs;
use crate::formats::save::{Content, Destinations};
use crate::lab::bench;
use crate::lab::run::Shards;
use crate::lab::{simulate, split};

/// Join the journals of a run's shards into the result of the whole run
///
/// Missing, repeated, unfinished and mismatched shards are refused.
#[derive(clap::Args)]
pub struct Args {
    /// One journal for each shard, in any order
    #[arg(value_name = "JOURNAL", required = true)]
    journals: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
    /// Also write the HTML report of a benchmark
    #[arg(long = "html", visible_alias = "report", value_name = "FILE.html", help_heading = "Output")]
    report: Option<PathBuf>,
}

pub fn run(args: Args) -> CommandResult {
    args.output.check(Destinations::sparing(&args.journals))?.claim(Content::Report, &args.report)?;
    let shards = Shards::open(&args.journals)?;
    match shards.command() {
        other
            if other != simulate::COMMAND
                && (args.output.timing
                    || args.output.record.as_ref().or(args.output.failures.as_ref()).is_some()) =>
        {
            bail!("--timing, --record and --failures are for the journals of `simulate`")
        }
        bench::COMMAND => super::bench::merge(&shards, args.output, args.report),
        _ if args.report.is_some() => bail!("--html (or --report) is for the journals of `bench`"),
        simulate::COMMAND => super::simulate::merge(&shards, &args.output),
        analyze::long::COMMAND | split::COMMAND
            if args.output.csv.is_some() || args.output.plot.is_some() =>
        {
            bail!("these are journals of `analyze`, and --csv and --plot apply only to simulations")
        }
        analyze::long::COMMAND => analyze::long::merge(&shards, args.output.json),
        split::COMMAND => analyze::merge_split(&shards, args.output.json),
        other => bail!("this release cannot merge the journals of `{other}`"),
    }
}
