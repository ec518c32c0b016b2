//! The game, the generators, simulation and long runs, as their users meet them.

#[cfg(unix)] // Its agents are scripts for `sh`.
mod agents;
mod batch;
mod filter;
mod game;
mod generate;
mod long_runs;
mod oracle;
mod sampling;
mod simulate;
mod split;
mod study;
#[path = "../support/mod.rs"]
mod support;

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

/// The program with `arguments`, which are split at spaces, to be run in `folder`.
fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mineproof"));
    command.current_dir(folder).args(arguments.split_whitespace());
    command
}

fn attempt(folder: &Path, arguments: &str) -> Output {
    command(folder, arguments).output().unwrap()
}

/// What a command that must succeed prints.
fn printed(folder: &Path, arguments: &str) -> String {
    let output = attempt(folder, arguments);
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn lines(folder: &Path, arguments: &str) -> Vec<Value> {
    printed(folder, arguments).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
fn assert_refused(folder: &Path, arguments: &str, cause: &str) {
    let output = attempt(folder, arguments);
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "{arguments}: {message}");
    assert!(message.contains(cause) && output.stdout.is_empty(), "{arguments}: {message}");
}

fn here() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}
