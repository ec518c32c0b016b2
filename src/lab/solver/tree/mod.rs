//! A shell command with all the processes that it starts.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod family;

use std::io;
use std::process::{Child, ExitStatus, Stdio};

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

pub(super) use self::family::CANNOT_RUN;
use self::family::Family;

/// A running command. Dropping it ends the command and its children.
pub(super) struct Tree {
    pub root: Child,
    family: Family,
}

impl Tree {
    pub fn spawn(command: &str) -> io::Result<Self> {
        let mut shell = family::shell(command);
        let (root, family) =
            Family::start(shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()))?;
        Ok(Self { root, family })
    }

    /// The resident bytes of all its processes, where the system tells them.
    pub fn memory(&mut self) -> Option<u64> {
        let members = self.family.members(&mut self.root)?;
        let system =
            snapshot(ProcessesToUpdate::Some(&members), ProcessRefreshKind::nothing().with_memory())?;
        Some(system.processes().values().map(sysinfo::Process::memory).sum())
    }

    /// How the command ended, if it has.
    pub fn status(&mut self) -> Option<ExitStatus> {
        self.root.try_wait().ok().flatten()
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        self.family.end(&mut self.root);
        let _ = self.root.kill();
        let _ = self.root.wait();
    }
}

fn snapshot(which: ProcessesToUpdate, details: ProcessRefreshKind) -> Option<System> {
    let mut system = System::new().ok()?;
    system.refresh_processes_specifics(which, true, details.without_tasks());
    Some(system)
}
