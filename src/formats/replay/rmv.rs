//! Viennasweeper's RMV, versions 1 and 2: the lengths of its sections, then the sections.

use super::bytes::Bytes;
use super::mode::Mode;
use super::mouse::{Event, MouseAction};
use super::{Replay, ReplayClaim};
use crate::board::Cell;
use crate::error::Result;

pub(super) const MAGIC: &[u8] = b"*rmv";

pub(super) fn read(bytes: &[u8]) -> Result<Replay> {
    let mut bytes = Bytes::new(bytes);
    bytes.take(MAGIC.len())?;
    let is_first_version = match bytes.number(2)? {
        version @ (1 | 2) => version == 1,
        version => return Err(bytes.error(format_args!("its version is {version}, and not 1 or 2"))),
    };
    // Version 2 names its program before the file's length, and version 1 has a result in words.
    bytes.take(if is_first_version { 4 } else { 6 })?;
    let result = if is_first_version { bytes.number(2)? } else { 0 };
    let (program, player, _board) = (bytes.number(2)?, bytes.number(2)?, bytes.number(2)?);
    let (flags, settings) = (bytes.number(2)?, bytes.number(2)?);
    let extensions = if is_first_version { 0 } else { bytes.number(2)? };
    // The lengths of the events and the checksum come before the texts, and a date after them.
    bytes.take(6 + result + program + player + 4)?;
    let (grid, mines) = bytes.board()?;
    let layout = bytes.mines(grid, mines, |x, y| [y, x])?;
    let flags = bytes.take(flags)?.get(2..).unwrap_or_default().chunks_exact(2);
    let flag =
        |at: &[u8]| Event { action: MouseAction::Flag, cell: Some(Cell::new(at[1].into(), at[0].into())) };
    let mut events: Vec<Event> = flags.map(flag).collect();
    let settings = bytes.take(settings)?;
    let mode = Mode::numbered(settings.get(2).map_or(0, |&mode| mode.into()));
    let (question_marks, cell_pixels, corner) = match (settings, is_first_version) {
        (&[marks, ..], true) => (marks != 0, 16, [12, 56]),
        (&[marks, _, _, _, _, _, pixels, ..], false) => (marks != 0, pixels.into(), [0, 0]),
        _ => return Err(bytes.error("its settings are too short")),
    };
    bytes.take(extensions)?;
    loop {
        let length = match bytes.byte()? {
            code @ 1..=7 => {
                bytes.take(4)?;
                let point = [bytes.pixels()? - corner[0], bytes.pixels()? - corner[1]];
                events
                    .extend(MouseAction::numbered(code).map(|action| Event::at(action, point, cell_pixels)));
                continue;
            }
            code @ 15..=17 => {
                let claim = if code == 15 { ReplayClaim::Lost } else { ReplayClaim::won_if(code == 16) };
                return Ok(Replay { claim, mode, ..Replay::new(layout, question_marks, events) });
            }
            // A change of the clock.
            0 => 4,
            // A cell that is redrawn, or a short move of the pointer.
            9..=14 | 18..=28 => 2,
            code => return Err(bytes.error(format_args!("{code} is not an event"))),
        };
        bytes.take(length)?;
    }
}
