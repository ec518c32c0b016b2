//! `drive` on Wine's Minesweeper, `winemine`, and what makes it keep its hands off.
#![allow(unsafe_code)]

use std::io::{BufRead, BufReader};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::ptr::{null, null_mut};

use serde_json::Value;
use windows_sys::Win32::Foundation::{HWND, POINT};
use windows_sys::Win32::System::Threading::DETACHED_PROCESS;
use windows_sys::Win32::UI::WindowsAndMessaging::*;
use windows_sys::core::{PCWSTR, w};

use crate::console::Console;
use crate::eventually;
use crate::support::command;

/// A place for the pointer that no window of these tests reaches.
const ASIDE: (i32, i32) = (1200, 800);

/// A program, which ends when the test does.
struct Program(Child, HWND);

impl Program {
    fn start(name: &str, class: PCWSTR) -> Self {
        // SAFETY: `class` is a constant string, and the other calls take no pointers.
        let find = || unsafe { Some(FindWindowW(class, null())).filter(|&it| IsWindowVisible(it) != 0) };
        assert!(eventually(|| find().is_none()));
        // Under Wine it would share this console, and end at a Ctrl-C that is meant for `drive`.
        let child = Command::new(name).creation_flags(DETACHED_PROCESS).spawn().unwrap();
        let mut program = Self(child, null_mut());
        assert!(eventually(|| find().is_some()));
        program.1 = find().unwrap();
        program
    }

    fn place(&self, [x, y, width, height]: [i32; 4]) {
        let keeps_size = if width == 0 { SWP_NOSIZE } else { 0 };
        // SAFETY: the call takes no pointers.
        assert!(unsafe { SetWindowPos(self.1, HWND_TOP, x, y, width, height, keeps_size) } != 0);
    }

    fn post(&self, message: u32, what: u32) {
        // SAFETY: the messages that are posted here carry no pointers.
        assert!(unsafe { PostMessageW(self.1, message, what as usize, 0) } != 0);
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn move_pointer((x, y): (i32, i32)) {
    // SAFETY: the call takes no pointers.
    assert!(unsafe { SetCursorPos(x, y) } != 0);
}

fn pointer() -> (i32, i32) {
    let mut at = POINT::default();
    // SAFETY: the call fills the structure.
    assert!(unsafe { GetCursorPos(&mut at) } != 0);
    (at.x, at.y)
}

/// A game at level 0 (beginner) or 2 (expert), in which any win is a best time and so opens dialogs.
fn winemine(level: usize) -> Program {
    let [width, height, mines] = [[9, 9, 10], [16, 16, 40], [30, 16, 99]][level];
    for (name, value) in [("Difficulty", level), ("Width", width), ("Height", height), ("Mines", mines)] {
        let mut reg = Command::new("reg");
        reg.args(["add", r"HKCU\Software\Microsoft\WinMine", "/f", "/t", "REG_DWORD", "/v", name, "/d"]);
        assert!(reg.arg(value.to_string()).output().unwrap().status.success());
    }
    move_pointer(ASIDE);
    let game = Program::start("winemine", w!("WineMine"));
    game.place([100, 100, 0, 0]);
    game
}

/// A running `mineproof drive --json`.
struct Drive(Child);

impl Drive {
    fn start(options: &str) -> Self {
        let mut drive = command();
        drive.args(["drive", "--json", "--window", "winemine"]).args(options.split(' '));
        Self(drive.stdin(Stdio::null()).stdout(Stdio::piped()).spawn().unwrap())
    }

    fn wait_for_a_game(&mut self) {
        let mut line = String::new();
        BufReader::with_capacity(1, self.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        assert!(line.contains("\"game\":"), "{line}");
    }

    /// The exit status, and the last line.
    fn finish(self) -> (i32, Value) {
        let output = self.0.wait_with_output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        (output.status.code().unwrap(), serde_json::from_str(text.lines().last().unwrap()).unwrap())
    }
}

/// Plays, checks that every game was finished with no loss on a safe cell, and gives the wins.
fn wins(mines: u32, games: u64) -> u64 {
    let (status, summary) = Drive::start(&format!("--mines {mines} --games {games}")).finish();
    println!("{summary}");
    assert_eq!((status, &summary["stopped"]), (0, &Value::Null));
    assert_eq!((summary["games"].as_u64(), summary["losses_on_safe"].as_u64()), (Some(games), Some(0)));
    summary["wins"].as_u64().unwrap()
}

/// Does something in the middle of a long run, and checks the exit status and the reason for stopping.
fn assert_stops<T>(status: i32, reason: &str, action: impl FnOnce(&mut Program) -> T) {
    let mut game = winemine(2);
    let mut drive = Drive::start("--mines 99 --games 50");
    drive.wait_for_a_game();
    let _kept = action(&mut game);
    let (ended, summary) = drive.finish();
    assert!(ended == status && summary["stopped"] == reason && summary["losses_on_safe"] == 0, "{summary}");
}

#[test]
#[ignore = "needs winemine and the desktop"]
fn twenty_expert_games_are_finished_and_the_pointer_stays_where_it_was() {
    let _game = winemine(2);
    wins(99, 20);
    assert_eq!(pointer(), ASIDE);
}

/// Nine games in ten are won, so this all but surely has to close the dialogs and play on.
#[test]
#[ignore = "needs winemine and the desktop"]
fn play_goes_on_after_the_dialogs_for_a_best_time() {
    let _game = winemine(0);
    assert!(wins(10, 8) >= 2);
}

#[test]
#[ignore = "needs winemine and the desktop"]
fn play_goes_on_while_the_pointer_and_the_window_move() {
    let game = winemine(2);
    let mut drive = Drive::start("--mines 99 --games 4");
    drive.wait_for_a_game();
    move_pointer((1000, 700));
    game.place([333, 111, 0, 0]);
    let (status, summary) = drive.finish();
    assert!(status == 0 && summary["games"] == 4, "{summary}");
}

#[test]
#[ignore = "needs winemine and the desktop"]
fn it_stops_when_the_pointer_is_on_the_board() {
    assert_stops(3, "interrupted", |_| move_pointer((300, 300)));
}

#[test]
#[ignore = "needs winemine and the desktop"]
fn it_stops_on_ctrl_c() {
    let console = Console::join();
    assert_stops(3, "interrupted", |_| console.press_ctrl_c());
}

#[test]
#[ignore = "needs winemine and the desktop"]
fn it_stops_when_the_window_closes() {
    assert_stops(2, "closed", |game| game.0.kill().unwrap());
}

#[test]
#[ignore = "needs winemine and the desktop"]
fn it_stops_when_the_window_leaves_the_screen_or_is_minimised() {
    assert_stops(2, "out_of_view", |game| game.place([-100, 100, 0, 0]));
    assert_stops(2, "out_of_view", |game| game.post(WM_SYSCOMMAND, SC_MINIMIZE));
}

#[test]
#[ignore = "needs winemine and the desktop"]
fn it_stops_when_the_window_is_resized() {
    assert_stops(2, "resized", |game| game.place([100, 100, 600, 500]));
}

#[test]
#[ignore = "needs winemine and the desktop"]
fn it_stops_when_the_board_is_covered() {
    assert_stops(2, "covered", |_| {
        let notepad = Program::start("notepad", w!("Notepad"));
        notepad.place([200, 200, 300, 200]);
        notepad
    });
}

#[test]
#[ignore = "needs winemine and the desktop"]
fn a_dry_run_touches_nothing() {
    let _game = winemine(0);
    for _ in 0..2 {
        let (status, click) = Drive::start("--mines 10 --dry-run").finish();
        assert!(status == 0 && click["action"] == "start", "{click}");
    }
}

#[test]
#[ignore = "needs winemine and the desktop"]
fn a_key_with_a_modifier_is_refused() {
    let _game = winemine(0);
    let (status, summary) = Drive::start("--mines 10 --games 2 --new-game ctrl+n").finish();
    assert!(status == 2 && summary["error"].as_str().unwrap().contains("a single key"), "{summary}");
}
