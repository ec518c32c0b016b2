//! Solvers under `cmd`, and journals that are in use.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::Duration;

use mineproof::lab::crosscheck::{Process, Solver};
use tempfile::TempDir;

use crate::support::command;
use crate::{BOARD, eventually, folder, printed, run_in};

const SOLVER: &str = "analyze --from jsonl --json";
/// The arguments of a run that takes days, but for the name of its journal.
const ENDLESS: &str = "simulate --board expert --games 1000000000 --threads 1 --journal";

/// A folder with the program as `my solver.exe`, and `hang.bat`. That starts an orphan and a child, each of
/// which holds a journal for as long as it lives.
pub fn with_solvers() -> TempDir {
    let folder = folder();
    fs::copy(env!("CARGO_BIN_EXE_mineproof"), folder.path().join("my solver.exe")).unwrap();
    let write = |name, lines: &str| fs::write(folder.path().join(name), format!("@echo off\r\n{lines}\r\n"));
    write("orphan.bat", &format!("start \"\" /b \"my solver.exe\" {ENDLESS} orphan")).unwrap();
    write("hang.bat", &format!("cmd /c orphan.bat\r\n\"my solver.exe\" {ENDLESS} child")).unwrap();
    folder
}

pub fn is_held(journal: &Path) -> bool {
    journal.exists() && File::options().append(true).open(journal).is_err()
}

/// Starts a run with `hang.bat` as its solver, and waits until both of that one's processes are there.
pub fn start_hanging(folder: &TempDir, args: &[&str]) -> Child {
    let mut run = command();
    let run = run.current_dir(folder).args(args).args(["--solver", "hang.bat"]).stdout(Stdio::piped());
    let run = run.stdin(Stdio::null()).spawn().unwrap();
    let has_begun = |name| fs::metadata(folder.path().join(name)).is_ok_and(|found| found.len() > 0);
    assert!(eventually(|| has_begun("orphan") && has_begun("child")));
    assert!(is_held(&folder.path().join("orphan")) && is_held(&folder.path().join("child")));
    run
}

pub fn assert_all_ended(folder: &TempDir) {
    assert!(eventually(|| !is_held(&folder.path().join("orphan")) && !is_held(&folder.path().join("child"))));
}

#[test]
fn a_solver_may_have_quotes_and_spaces() {
    let folder = with_solvers();
    let [program, script] = ["my solver.exe", "my script.bat"].map(|name| folder.path().join(name));
    fs::write(&script, format!("@\"my solver.exe\" {SOLVER}\r\n")).unwrap();
    let quoted = format!("\"{}\" {SOLVER} --flags \"trust\"", program.display());
    for solver in [&quoted, script.to_str().unwrap()] {
        printed(
            &folder,
            &["crosscheck", "board.mine", "--require-complete", "--timeout", "60", "--solver", solver],
        );
    }
}

/// The run is this test's own process, so that its end cannot be what ends the solver.
#[test]
fn a_solver_that_times_out_is_ended_with_its_children() {
    let folder = with_solvers();
    let line = format!("cd /d \"{}\" && hang.bat", folder.path().display());
    let mut solver = Process::new(line, Duration::from_secs(15));
    let fault = solver.solve("board", &BOARD.parse().unwrap()).unwrap_err();
    assert!(format!("{fault:?}").contains("no answer within 15 s"), "{fault:?}");
    assert!(folder.path().join("orphan").exists() && folder.path().join("child").exists());
    assert_all_ended(&folder);
}

#[test]
fn a_hung_solver_does_not_outlive_a_killed_run() {
    let folder = with_solvers();
    let mut run = start_hanging(&folder, &["crosscheck", "board.mine", "--timeout", "100"]);
    run.kill().unwrap();
    run.wait().unwrap();
    assert_all_ended(&folder);
}

#[test]
fn the_memory_limit_holds_for_a_solvers_processes() {
    let folder = with_solvers();
    let ran = run_in(&folder, &["bench", ".", "--solver", "hang.bat", "--memory-limit", "2", "--json"]);
    let line = ran.json().into_iter().find(|line| line["solver"] == "hang.bat");
    assert_eq!(line.expect(&ran.stderr)["outcome"], "out_of_memory");
    assert_all_ended(&folder);
}

#[test]
fn a_missing_solver_is_bad_usage_and_one_that_dies_has_its_status_told() {
    let check =
        |solver| run_in(&folder(), &["crosscheck", "board.mine", "--timeout", "60", "--solver", solver]);
    let (missing, dead) = (check("no-such-solver --fast"), check("cmd /c exit 7"));
    assert!(missing.status == 2 && missing.stderr.contains("cannot run the solver"), "{}", missing.stderr);
    assert!(dead.status == 1 && dead.stdout.contains("it died (exit code: 7)"), "{}", dead.stdout);
}

#[test]
fn a_journal_in_use_can_be_read_but_not_written_or_replaced() {
    let folder = folder();
    let (args, journal) = (Vec::from_iter(ENDLESS.split(' ').chain(["j"])), folder.path().join("j"));
    let mut run = command().current_dir(&folder).args(&args).stdout(Stdio::null()).spawn().unwrap();
    let has_begun = eventually(|| fs::read(&journal).is_ok_and(|bytes| bytes.contains(&b'\n')));
    let others = [&args[..], &["merge", "j"], &["analyze", "board.mine", "--html", "j"]];
    let said = others.map(|args| if has_begun { run_in(&folder, args).stderr } else { String::new() });
    run.kill().unwrap();
    run.wait().unwrap();
    for (said, cause) in said.iter().zip(["another run is writing", "is unfinished", "is a journal"]) {
        assert!(said.contains(cause), "{cause}: {said}");
    }
    assert!(eventually(|| !is_held(&journal)));
}
