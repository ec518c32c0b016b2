//! `mineproof merge`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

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
    /// One journal for each shard, in any order; or a folder, for all the journals in it
    #[arg(value_name = "JOURNAL", required = true)]
    journals: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
    /// Also write the HTML report of a benchmark
    #[arg(long = "html", visible_alias = "report", value_name = "FILE.html", help_heading = "Output")]
    report: Option<PathBuf>,
}

pub fn run(args: Args) -> CommandResult {
    let journals =
        args.journals.iter().map(|it| journals_at(it)).collect::<anyhow::Result<Vec<_>>>()?.concat();
    args.output.check(Destinations::sparing(&journals))?.claim(Content::Report, &args.report)?;
    let shards = Shards::open(&journals)?;
    match shards.command() {
        other
            if other != simulate::COMMAND
                && (args.output.timing
                    || args.output.record.as_ref().or(args.output.failures.as_ref()).is_some()) =>
        {
            bail!("--timing, --record and --failures are for the journals of `simulate`")
        }
        other if other != simulate::COMMAND && args.output.errors => {
            bail!("--errors is for the journals of `simulate`")
        }
        bench::COMMAND => super::bench::merge(&shards, args.output, args.report),
        _ if args.report.is_some() => bail!("--html (or --report) is for the journals of `bench`"),
        simulate::COMMAND => super::simulate::merge(&shards, &args.output),
        analyze::long::COMMAND | split::COMMAND | split::QUERY_COMMAND
            if args.output.csv.is_some() || args.output.plot.is_some() =>
        {
            bail!(
                "these are journals of `analyze` or `query`, and `analyze` prints CSV if the shards ran with --csv; here, --csv and --plot apply only to simulations"
            )
        }
        analyze::long::COMMAND => analyze::long::merge(&shards, args.output.json),
        split::COMMAND | split::QUERY_COMMAND => analyze::merge_split(&shards, args.output.json),
        other => bail!("this release cannot merge the journals of `{other}`"),
    }
}

/// A folder's journals are known by their content, so logs and results may lie beside them.
fn journals_at(path: &Path) -> anyhow::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let listed = fs::read_dir(path).and_then(|all| all.map(|it| Ok(it?.path())).collect());
    let mut files: Vec<PathBuf> = listed.with_context(|| path.display().to_string())?;
    files.retain(|file| file.is_file() && Content::of(file) == Some(Content::Journal));
    files.sort();
    ensure!(!files.is_empty(), "{} holds no journal", path.display());
    Ok(files)
}
