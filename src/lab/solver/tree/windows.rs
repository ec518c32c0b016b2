//! On Windows, a command's processes are a job object. Parents' ids cannot be followed there: an orphan
//! keeps its dead parent's id, which the system soon gives to another process.
#![allow(unsafe_code)]

use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::{io, ptr};

use sysinfo::Pid;
use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED};

/// The status of `cmd`, and of the Microsoft Store's stand-in for Python, for a missing command.
pub const CANNOT_RUN: &[i32] = &[9009];
/// A limit on memory is refused for a solver with more processes than this.
const MOST_MEMBERS: usize = 4096;

#[link(name = "ntdll")]
unsafe extern "system" {
    // `Child` does not give the thread's handle that `ResumeThread` would need.
    fn NtResumeProcess(process: HANDLE) -> i32;
}

pub fn shell(command: &str) -> Command {
    // The user's own shell has taken the quotes off a path with spaces.
    let quote = if Path::new(command).is_file() { "\"" } else { "" };
    let mut shell = Command::new("cmd");
    // /D leaves out the user's start-up script, which may print. /S takes off the outer quotes and no others.
    // Left alone, `cmd` ends with 1 for a missing command. The `^` and `call` put off the reading of the status.
    shell.args(["/D", "/S", "/C"]).raw_arg(format!("\"{quote}{command}{quote}& call exit %^errorlevel%\""));
    shell
}

pub struct Family {
    /// Closing this ends the job's processes, and the system closes it however we end.
    job: OwnedHandle,
}

impl Family {
    /// Starts `root` as the first of a new family.
    pub fn start(root: &mut Command) -> io::Result<(Child, Self)> {
        // SAFETY: both arguments may be null, and the result is null or a handle that nothing else owns.
        let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(ptr::null(), ptr::null())) };
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // The second flag keeps a solver that crashes from waiting in a dialog.
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // It starts suspended, so that it can have no child outside the job. In a group of its own it does
        // not get the console's Ctrl-C, which a journal would record as its crash.
        let mut root = root.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP).spawn()?;
        // SAFETY: both handles are open, and `limits` has the type and the size that are given.
        let is_running = unsafe {
            SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size) != 0
                && AssignProcessToJobObject(job.as_raw_handle(), root.as_raw_handle()) != 0
                && NtResumeProcess(root.as_raw_handle()) >= 0
        };
        if !is_running {
            let error = io::Error::last_os_error();
            return root.kill().and(Err(error));
        }
        Ok((root, Self { job }))
    }

    pub fn members(&self, _root: &mut Child) -> Option<Vec<Pid>> {
        /// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for its ids.
        #[repr(C)]
        struct IdList {
            assigned: u32,
            listed: u32,
            ids: [usize; MOST_MEMBERS],
        }
        let mut list = IdList { assigned: 0, listed: 0, ids: [0; MOST_MEMBERS] };
        let (job, class, size) = (self.job.as_raw_handle(), JobObjectBasicProcessIdList, size_of::<IdList>());
        // SAFETY: the handle is open, and the call writes at most `size` bytes, all of them integers.
        let is_listed = unsafe {
            QueryInformationJobObject(job, class, (&raw mut list).cast(), size as u32, ptr::null_mut()) != 0
        };
        is_listed.then(|| list.ids.into_iter().take(list.listed as usize).map(Pid::from).collect())
    }

    pub fn end(&mut self, _root: &mut Child) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
    }
}
