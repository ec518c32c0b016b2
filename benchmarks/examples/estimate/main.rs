//! How honest and how fast `--estimate` is.

mod boards;
mod calibrate;
mod gadgets;
mod search;
mod speed;
mod trial;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use mineproof::{Analysis, Estimation, Options};

#[derive(Parser)]
enum Command {
    /// Compares the stated error with the true one, on generated boards that can be counted exactly
    Calibrate {
        /// The first seed. The error's factors were chosen on seeds below the default
        #[arg(long, default_value_t = 20_000)]
        first: u64,
        /// How many boards each family has
        #[arg(long, default_value_t = 60)]
        boards: u64,
        /// Only the families whose names contain this
        #[arg(long, default_value = "")]
        family: String,
    },
    /// Changes boards with hidden phases a part at a time, towards the worst ratio of true to stated error
    Search {
        #[arg(long, default_value_t = 20_000)]
        first: u64,
        /// How many boards of each family to start from
        #[arg(long, default_value_t = 4)]
        starts: u64,
        /// How many changes to try on each
        #[arg(long, default_value_t = 25)]
        steps: usize,
    },
    /// Times estimates of lattices on one thread
    Speed {
        /// .mine files, in place of the generated lattices. Answers are taken from expected.jsonl or reference.jsonl
        /// beside them
        files: Vec<PathBuf>,
        /// The target error for those files
        #[arg(long, default_value_t = 1e-4)]
        error: f64,
    },
}

fn main() -> anyhow::Result<ExitCode> {
    let is_honest = match Command::parse() {
        Command::Calibrate { first, boards, family } => calibrate::run(first..first + boards, &family)?,
        Command::Search { first, starts, steps } => search::run(first..first + starts, steps)?,
        Command::Speed { files, error } => speed::run(&files, error)?,
    };
    Ok(if is_honest { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// What is known to be true of a position.
struct Truth {
    /// Cells, by their index row by row, with their probabilities.
    probabilities: Vec<(usize, f64)>,
    log_layouts: f64,
}

impl Truth {
    fn of(counted: &Analysis) -> Option<Self> {
        let hidden =
            counted.probabilities()?.iter().copied().enumerate().filter(|(_, truth)| !truth.is_nan());
        Some(Self { probabilities: hidden.collect(), log_layouts: counted.log_layouts()? })
    }

    /// The largest error of an estimate, in a probability or in the logarithm of the count.
    fn error_of(&self, estimate: &Analysis) -> Option<f64> {
        let found = estimate.probabilities()?;
        let errors = self.probabilities.iter().map(|&(cell, truth)| found[cell] - truth);
        errors.chain([estimate.log_layouts()? - self.log_layouts]).map(f64::abs).max_by(f64::total_cmp)
    }
}

fn estimating(error: f64) -> Options {
    let mut options = Options::default();
    (options.estimate, options.estimate_error) = (Estimation::Always, error);
    options
}
