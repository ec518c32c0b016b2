//! Colours and Ctrl-C, in a console that this process makes for itself and its children.
#![allow(unsafe_code)]

use std::fs::{self, File};
use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle, IntoRawHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, Stdio};

use windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT;
use windows_sys::Win32::System::Console::*;
use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;

use crate::processes::{assert_all_ended, start_hanging, with_solvers};
use crate::support::command;
use crate::{eventually, folder, printed};

/// The hidden console of a `cmd` that waits for input.
pub struct Console(Child);

impl Console {
    pub fn join() -> Self {
        unsafe extern "system" fn ignore(_event: u32) -> i32 {
            1
        }
        let mut host = Command::new("cmd");
        let host = host.creation_flags(CREATE_NO_WINDOW).stdin(Stdio::piped()).stdout(Stdio::null());
        let host = Self(host.spawn().unwrap());
        // Changing consoles closes or replaces the streams that take the tests' own report.
        let copy = |stream: BorrowedHandle| stream.try_clone_to_owned().unwrap().into_raw_handle();
        let (output, errors) = (copy(io::stdout().as_handle()), copy(io::stderr().as_handle()));
        // SAFETY: the only pointers are handles that nothing else owns, and a function that does nothing.
        unsafe {
            FreeConsole();
            assert!(eventually(|| AttachConsole(host.0.id()) != 0));
            assert!(SetStdHandle(STD_OUTPUT_HANDLE, output) != 0);
            assert!(SetStdHandle(STD_ERROR_HANDLE, errors) != 0);
            // This process lives through Ctrl-C. Its children do not, even if it was started to ignore that.
            assert!(SetConsoleCtrlHandler(None, 0) != 0 && SetConsoleCtrlHandler(Some(ignore), 1) != 0);
        }
        host
    }

    pub fn press_ctrl_c(&self) {
        // SAFETY: the call takes no pointers.
        assert!(unsafe { GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0) } != 0);
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
#[ignore = "takes over the console"]
fn ctrl_c_ends_a_run_and_its_solver_and_the_journal_records_no_crash() {
    let (folder, console) = (with_solvers(), Console::join());
    let mut run = start_hanging(&folder, &["bench", ".", "--time-limit", "100", "--journal", "j"]);
    console.press_ctrl_c();
    let status = run.wait().unwrap().code();
    // Wine ends such a process with status 0.
    assert!(matches!(status, Some(STATUS_CONTROL_C_EXIT | 0)), "{status:?}");
    assert_all_ended(&folder);
    let journal = fs::read_to_string(folder.path().join("j")).unwrap();
    assert!(!journal.contains("crashed") && !journal.contains("timed_out"), "{journal}");
}

#[test]
#[ignore = "takes over the console"]
fn a_console_is_asked_for_colours_and_a_pipe_gets_none() {
    let (folder, _console) = (folder(), Console::join());
    let screen = File::options().read(true).write(true).open("CONOUT$").unwrap();
    let mode = || {
        let mut mode = 0;
        // SAFETY: the handle is open, and the call fills the number.
        assert!(unsafe { GetConsoleMode(screen.as_raw_handle(), &mut mode) } != 0);
        mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING
    };
    assert_eq!(mode(), 0);
    let mut analyze = command();
    analyze.current_dir(&folder).args(["analyze", "board.mine"]).env_remove("NO_COLOR").env_remove("TERM");
    assert!(analyze.stdout(screen.try_clone().unwrap()).status().unwrap().success());
    assert_ne!(mode(), 0);
    assert!(!printed(&folder, &["analyze", "board.mine"]).contains('\x1b'));
}
