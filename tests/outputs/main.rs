//! No lost file and no false success: what every command does with its outputs.
#![cfg(unix)] // The cases are lines for `sh`, with its pipes, links and devices.

mod claims;
mod files;
mod help;
mod manual;
mod names;
mod pipes;
mod sizes;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

/// A folder with a copy of the release's boards and stored files.
struct Workspace(tempfile::TempDir);

impl Workspace {
    fn new() -> Self {
        let workspace = Self(tempfile::tempdir().unwrap());
        workspace.succeed(concat!("cp -R '", env!("CARGO_MANIFEST_DIR"), "/tests/release/files/.' ."));
        workspace
    }

    /// A line for the shell, in which `mineproof` is the program under test.
    fn shell(&self, line: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", &format!("mineproof() {{ \"$PROGRAM\" \"$@\"; }}; {line}")]);
        command.env("PROGRAM", env!("CARGO_BIN_EXE_mineproof")).current_dir(&self.0).stdin(Stdio::null());
        command
    }

    #[track_caller]
    fn expect(&self, line: &str, status: i32, message: &str) -> Output {
        let output = self.shell(line).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(status) && said.contains(message),
            "{line}: {}: {said}",
            output.status
        );
        output
    }

    #[track_caller]
    fn succeed(&self, line: &str) -> String {
        String::from_utf8(self.expect(line, 0, "").stdout).unwrap()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// Every file, hidden ones too, with its contents.
    fn snapshot(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        fn below(path: &Path) -> Vec<(PathBuf, Vec<u8>)> {
            match fs::read_dir(path) {
                Ok(entries) => entries.flat_map(|entry| below(&entry.unwrap().path())).collect(),
                Err(_) => vec![(path.into(), fs::read(path).unwrap_or_default())],
            }
        }
        below(self.0.path()).into_iter().collect()
    }
}
