//! On Unix, a command's processes are a process group, and the descendants that have left it.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::snapshot;

/// The shell's statuses for a command that it cannot run, or cannot find.
pub const CANNOT_RUN: &[i32] = &[126, 127];

pub fn shell(command: &str) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", command]);
    shell
}

pub struct Family {
    /// Leads the command's process group, and kills that group when its standard input closes. The
    /// system closes it however we end, so not even `kill -9` leaves a hung solver behind.
    guard: Child,
}

impl Family {
    /// Starts `root` as the first of a new family.
    pub fn start(root: &mut Command) -> io::Result<(Child, Self)> {
        let guard = shell("trap '' HUP INT TERM; read line; kill -s KILL 0")
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let group = i32::try_from(guard.id()).map_err(io::Error::other)?;
        Ok((root.process_group(group).spawn()?, Self { guard }))
    }

    pub fn members(&self, root: &mut Child) -> Option<Vec<Pid>> {
        Some(descendants(root, &snapshot(ProcessesToUpdate::All, ProcessRefreshKind::nothing())?))
    }

    pub fn end(&mut self, root: &mut Child) {
        // The family tree finds children that left the group; the group holds those that lost their parent.
        if let Ok(None) = root.try_wait()
            && let Some(system) = snapshot(ProcessesToUpdate::All, ProcessRefreshKind::nothing())
        {
            for process in descendants(root, &system).into_iter().filter_map(|pid| system.process(pid)) {
                process.kill();
            }
        }
        // Waiting closes its standard input first.
        let _ = self.guard.wait();
    }
}

/// `root` and the processes below it.
fn descendants(root: &mut Child, system: &System) -> Vec<Pid> {
    // Once the root has been waited for, its id may be somebody else's.
    let mut members = if let Ok(None) = root.try_wait() { vec![Pid::from_u32(root.id())] } else { vec![] };
    let mut next = 0;
    while let Some(&parent) = members.get(next) {
        for (pid, process) in system.processes() {
            if process.parent() == Some(parent) && !members.contains(pid) {
                members.push(*pid);
            }
        }
        next += 1;
    }
    members
}
