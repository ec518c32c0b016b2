//! The habits of Windows and its users. `.ci/emulate wine` runs these from Linux.
//!
//! The ignored tests take over the desktop or the console, so run them with `--test-threads 1`.

#[path = "../support/mod.rs"]
mod support;

#[cfg(windows)]
mod console;
#[cfg(windows)]
mod drive;
#[cfg(windows)]
mod paths;
mod powershell;
#[cfg(windows)]
mod processes;

use std::fs;

use tempfile::TempDir;

use crate::support::{Run, command};

const BOARD: &str = "3x3x2\nHHH\n12H\n01H\n";

/// A folder with a space in its name, which holds `board.mine`.
fn folder() -> TempDir {
    let folder = tempfile::Builder::new().prefix("my boards").tempdir().unwrap();
    fs::write(folder.path().join("board.mine"), BOARD).unwrap();
    folder
}

fn run_in(folder: &TempDir, args: &[&str]) -> Run {
    let output = command().current_dir(folder).args(args).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code().unwrap(), stdout, stderr }
}

/// What a command that must succeed prints.
#[cfg(windows)]
#[track_caller]
fn printed(folder: &TempDir, args: &[&str]) -> String {
    let ran = run_in(folder, args);
    assert_eq!(ran.status, 0, "{args:?}: {}{}", ran.stdout, ran.stderr);
    ran.stdout
}

#[cfg(windows)]
fn eventually(condition: impl Fn() -> bool) -> bool {
    (0..1500).any(|_| condition() || (std::thread::sleep(std::time::Duration::from_millis(20)), false).1)
}
