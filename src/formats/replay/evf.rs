//! Metasweeper's EVF, versions 0 to 4: a header, a bit for each cell, then events.

use super::bytes::Bytes;
use super::mode::Mode;
use super::mouse::MouseButton::{Left, Middle, Right};
use super::mouse::{Event, MouseAction};
use super::{Replay, ReplayClaim};
use crate::board::{Grid, Layout};
use crate::error::Result;

pub(super) const LATEST: u8 = 4;

/// Bits of the header's summary.
const COMPLETED: u8 = 0x80;
const CONVERTED: u8 = 0x08;
/// A bit of its settings.
const NO_QUESTION_MARKS: usize = 0x80;

pub(super) const BUNDLE: &str =
    "this is an EVFS bundle of Metasweeper's replays: export its games as .evf files";

/// A bundle is a version of 0 and the length of a checksum, then for each game a name, a length and the replay.
pub(super) fn is_bundle(bytes: &[u8]) -> bool {
    let first = |mut bytes: Bytes| {
        bytes.take(3).and_then(|_| bytes.skip_texts(1))?;
        let length = bytes.number(4)?;
        read(bytes.take(length)?)
    };
    bytes.starts_with(&[0]) && first(Bytes::new(bytes)).is_ok()
}

pub(super) fn read(bytes: &[u8]) -> Result<Replay> {
    let mut bytes = Bytes::new(bytes);
    let (version, summary) = (bytes.byte()?, bytes.byte()?);
    let settings = if version >= 3 { bytes.number(1)? } else { NO_QUESTION_MARKS };
    let (height, width, mines) = (bytes.number(1)?, bytes.number(1)?, bytes.number(2)?);
    let grid = Grid::new(width, height)?;
    let cell_pixels = bytes.number(1)?;
    let mode = Mode::numbered(bytes.number(2)?);
    // The 3BV and the time; since version 4, a country and two dates too.
    bytes.take(if version < 4 { 5 } else { 24 })?;
    let is_metasweeper = ["Meta", "元"].iter().any(|name| bytes.rest().starts_with(name.as_bytes()));
    // Metasweeper has no question marks, whatever the bit says. Its library, which converts other programs' replays,
    // sets the bit when they are on.
    let is_converted = summary & CONVERTED != 0;
    let question_marks =
        !is_metasweeper && (settings & NO_QUESTION_MARKS == 0) != (is_converted && version >= 3);
    if version < 4 {
        // The program, three names, two dates, a country and a device.
        bytes.skip_texts(if version < 2 { 7 } else { 8 })?;
    } else {
        // The programs, three names and a device.
        bytes.skip_texts(if is_converted { 6 } else { 4 })?;
        bytes.skip_counted(2)?;
    }
    let bits = bytes.take(grid.area().div_ceil(8))?;
    let layout = Layout::new(grid, (0..grid.area()).map(|at| bits[at / 8] << (at % 8) >= 0x80).collect())?;
    if layout.total() != mines {
        return Err(bytes.error(format_args!("its board has {} mines, and not {mines}", layout.total())));
    }
    let read_events = if version < 4 { early_events } else { events };
    let replay = Replay::new(layout, question_marks, read_events(&mut bytes, cell_pixels)?);
    Ok(Replay {
        are_marks_in_doubt: true,
        claim: ReplayClaim::won_if(summary & COMPLETED != 0),
        mode,
        ..replay
    })
}

/// Before version 4, every event is the mouse's, with its time and place in full.
fn early_events(bytes: &mut Bytes, cell_pixels: usize) -> Result<Vec<Event>> {
    let mut events = Vec::new();
    loop {
        let action = match bytes.byte()? {
            0 | 255 => return Ok(events),
            code => action(code, bytes)?,
        };
        bytes.take(3)?;
        let point = [bytes.pixels()?, bytes.pixels()?];
        events.extend(action.map(|action| Event::at(action, point, cell_pixels)));
    }
}

fn events(bytes: &mut Bytes, cell_pixels: usize) -> Result<Vec<Event>> {
    let metrics = bytes.number(2)?;
    bytes.skip_texts(metrics)?;
    let (mut events, mut point) = (Vec::new(), [0, 0]);
    loop {
        match bytes.byte()? {
            0 => return Ok(events),
            // The game's end, a cell that is redrawn, two kinds of statistic, and a pause.
            81..=99 => drop(bytes.take(1)?),
            100..=199 => drop(bytes.take(3)?),
            200 => drop(bytes.take(11)?),
            201 => bytes.take(3).and_then(|_| bytes.skip_texts(1))?,
            255 => drop(bytes.take(2)?),
            code => {
                let action = action(code, bytes)?;
                bytes.take(1)?;
                point = [point[0] + bytes.pixels()?, point[1] + bytes.pixels()?];
                events.extend(action.map(|action| Event::at(action, point, cell_pixels)));
            }
        }
    }
}

/// `None` for a move of the pointer.
fn action(code: u8, bytes: &Bytes) -> Result<Option<MouseAction>> {
    Ok(match code {
        1..=7 => MouseAction::numbered(code),
        8 => Some(MouseAction::Flag),
        9 => Some(MouseAction::PressBoth),
        10 => Some(MouseAction::Toggle(Left)),
        11 => Some(MouseAction::Toggle(Right)),
        12 => Some(MouseAction::Toggle(Middle)),
        _ => return Err(bytes.error(format_args!("{code} is not an event"))),
    })
}
