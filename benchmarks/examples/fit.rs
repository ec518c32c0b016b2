//! Trains the weights that value positions for `advise` and `--policy best`, for one more round of self-play.

use std::path::PathBuf;

use clap::Parser;
use mineproof::play::tuning::Model;
use mineproof_benchmarks::learning::{fit, gradient};

/// Starts from the weights that are built in.
#[derive(Parser)]
struct Args {
    /// Where to write the new weights
    output: PathBuf,
    /// The games that are played with rollouts, in hundreds
    #[arg(long, default_value_t = 800)]
    hundreds: u64,
    /// Each round needs a seed of its own, and none that a reported figure uses
    #[arg(long)]
    seed: u64,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let model = fit(Model::clone(&Model::fitted()), args.seed, args.hundreds)?;
    Ok(std::fs::write(args.output, gradient::text(&model))?)
}
