//! Cross-checking, baselines, suites and `bench`.

#[path = "../support/mod.rs"]
mod support;

mod baselines;
mod bench;
mod command;
mod kindness;
mod planted;
mod problems;
#[cfg(unix)] // Its solvers are scripts for `sh`; tests/windows has their like for `cmd`.
mod processes;
mod slips;
mod suites;

use std::path::Path;

use mineproof::lab::crosscheck::{self, Answer, Fault, Report, Settings};
use mineproof::{Options, Position, Status, Tile, analyze};
use serde_json::Value;

const MODEL_3: &str = "3x3\nHHH\n12H\n01H\n";

fn position(text: &str) -> Position {
    text.parse().unwrap()
}

fn flags(position: &Position) -> usize {
    position.tiles().iter().filter(|&&tile| tile == Tile::Flag).count()
}

/// A solver without a bug, for planting one in.
fn right(position: &Position) -> Answer {
    let analysis = analyze(position, &Options::default()).unwrap();
    if matches!(analysis.status(), Status::Inconsistent(_)) {
        return Answer::impossible();
    }
    let cells = |mine| {
        let forced = analysis.forced().iter().filter(|forced| forced.mine == mine);
        Some(forced.map(|forced| [forced.cell.row as i64, forced.cell.col as i64]).collect())
    };
    let grid = position.grid();
    let row = |row| (0..grid.width()).map(|col| analysis.probability((row, col))).collect();
    let mut answer = Answer::default();
    (answer.safe, answer.mines) = (cells(false), cells(true));
    answer.probability = Some((0..grid.height()).map(row).collect());
    answer
}

fn probabilities(answer: &mut Answer) -> impl Iterator<Item = &mut f64> {
    answer.probability.iter_mut().flatten().flatten().flatten()
}

/// Checks a solver on fresh positions, and requires it to be complete.
fn check(mut solver: impl FnMut(&Position) -> Result<Answer, Fault>) -> Report {
    let mut settings = Settings::default();
    settings.require_complete = true;
    let mut solver = |_: &str, position: &Position| solver(position);
    crosscheck::run(crosscheck::generated(60, 1).unwrap(), &mut solver, &settings).unwrap()
}

/// The program as its own subject.
fn ourselves() -> String {
    format!("\"{}\" analyze --from jsonl --json", env!("CARGO_BIN_EXE_mineproof"))
}

fn write(folder: &Path, name: &str, text: &str) -> String {
    let path = folder.join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, text).unwrap();
    path.display().to_string()
}

fn lines(stdout: &str) -> Vec<Value> {
    stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn summary(stdout: &str) -> Value {
    lines(stdout).pop().unwrap()
}

/// Unsound, incomplete, inaccurate, crashed and timed out.
fn counts(summary: &Value) -> [u64; 5] {
    ["unsound", "incomplete", "inaccurate", "crashed", "timed_out"]
        .map(|kind| summary[kind].as_u64().unwrap())
}
