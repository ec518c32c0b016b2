//! Minesweeper Arbiter's AVF: a level, the mines, a summary in square brackets, then mouse events.

use super::Replay;
use super::bytes::Bytes;
use super::mouse::Event;
use super::mouse::MouseAction::{Press, Release, ShiftPress};
use super::mouse::MouseButton::{Left, Middle, Right};
use crate::board::Grid;
use crate::error::Result;

const CELL_PIXELS: usize = 16;

pub(super) fn read(bytes: &[u8]) -> Result<Replay> {
    let mut bytes = Bytes::new(bytes);
    let (width, height, mines) = match bytes.take(6)?[5] {
        3 => (8, 8, 10),
        4 => (16, 16, 40),
        5 => (30, 16, 99),
        _ => (bytes.number(1)? + 1, bytes.number(1)? + 1, bytes.number(2)?),
    };
    let from_one = |row: u8, col: u8| [row.wrapping_sub(1), col.wrapping_sub(1)];
    let layout = bytes.mines(Grid::new(width, height)?, mines, from_one)?;
    // Bytes of unknown length come before the summary, and may hold a bracket of their own.
    bytes.skip_to(5, |start| matches!(start, [17 | 127, _, b'[', b'0'..=b'3', b'|']))?;
    let question_marks = bytes.byte()? == 17;
    bytes.skip_to(1, |end| end == b"]")?;
    // So do more before the first event, which is known by a time of one second and an x below 512.
    bytes.skip_to(3, |start| matches!(start, [_, 0 | 1, 1]))?;
    let mut events = Vec::new();
    loop {
        let event = bytes.take(8)?;
        let field = |high: usize, low: usize| i16::from_be_bytes([event[high], event[low]]).into();
        // The clock starts at one, so a second of zero ends the list.
        if field(6, 2) == 0 {
            let replay = Replay::new(layout, question_marks, events);
            // The file ends with its program's name and version.
            let end = String::from_utf8_lossy(bytes.rest());
            let version = end.rsplit_once("Minesweeper Arbiter ").map_or("", |parts| parts.1);
            return Ok(Replay { habits: replay.habits.of_arbiter(version), ..replay });
        }
        let action = match event[0] {
            1 => continue,
            3 => Press(Left),
            5 | 21 => Release(Left),
            9 => Press(Right),
            11 => ShiftPress,
            17 | 145 => Release(Right),
            33 => Press(Middle),
            65 | 193 => Release(Middle),
            code => return Err(bytes.error(format_args!("{code} is not a mouse event"))),
        };
        events.push(Event::at(action, [field(1, 3), field(5, 7)], CELL_PIXELS));
    }
}
