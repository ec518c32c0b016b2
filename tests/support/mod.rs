//! Running the binary from tests.

// Each test binary uses its own share of these.
#![allow(dead_code)]

use std::io::Write;
use std::process::{Command, Stdio};

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Each line of standard output, as JSON.
    pub fn json(&self) -> Vec<serde_json::Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).expect("a line of JSON")).collect()
    }
}

/// `MINEPROOF_PROGRAM` names a script that starts the program under an emulator.
pub fn command() -> Command {
    Command::new(std::env::var_os("MINEPROOF_PROGRAM").unwrap_or(env!("CARGO_BIN_EXE_mineproof").into()))
}

pub fn run(args: &[&str]) -> Run {
    run_with_input(args, "")
}

pub fn run_with_input(args: &[&str], input: impl AsRef<[u8]>) -> Run {
    let mut child = command()
        .args(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    // The program may rightly stop reading early, so a failed write is no fault.
    std::thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    Run {
        status: output.status.code().expect("the program was not killed"),
        stdout: String::from_utf8_lossy(&output.stdout).into(),
        stderr: String::from_utf8_lossy(&output.stderr).into(),
    }
}
