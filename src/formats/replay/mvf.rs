//! Minesweeper Clone's MVF. It stores samples of the mouse's place and buttons, and not events.

use libm::{cos, sin, sqrt};

use super::bytes::Bytes;
use super::mode::Mode;
use super::mouse::MouseButton::{Left, Middle, Right};
use super::mouse::{Event, MouseAction};
use super::{Replay, ReplayClaim};
use crate::error::Result;

/// How files start since version 0.97.
pub(super) const MAGIC: &[u8] = b"\x11M";
const CELL_PIXELS: usize = 16;

struct Sample {
    /// Left, right, middle.
    is_down: [bool; 3],
    point: [i64; 2],
}

/// Version 0.97, or the releases of 2006 and 2007, which have larger samples.
pub(super) fn read(bytes: &[u8]) -> Result<Replay> {
    let mut bytes = Bytes::new(bytes);
    // The header's copyright notice is told by the last digit of its year.
    let is_097 = match bytes.take(28)?[27] {
        b'5' | b'8' => true,
        b'6' | b'7' => false,
        _ => return Err(bytes.error("it is from an unknown version")),
    };
    bytes.take(if is_097 { 46 } else { 43 })?;
    read_game(bytes, is_097)
}

/// An altered version 0.97, which has seven bytes in place of the header.
pub(super) fn read_headless(bytes: &[u8]) -> Result<Replay> {
    let mut bytes = Bytes::new(bytes);
    bytes.take(7)?;
    read_game(bytes, true)
}

fn read_game(mut bytes: Bytes, is_097: bool) -> Result<Replay> {
    const CHEAT: u8 = 4;
    // A date, the level, the mode and the time; in 0.97, five statistics too.
    let mode =
        if bytes.take(if is_097 { 22 } else { 12 })?[8] < CHEAT { Mode::Usual } else { Mode::named("cheat") };
    let question_marks = bytes.byte()? != 0;
    let (grid, mines) = bytes.board()?;
    let layout = bytes.mines(grid, mines, |x, y| [y.wrapping_sub(1), x.wrapping_sub(1)])?;
    bytes.skip_counted(1)?;
    let (length, coordinate_bits, margin) = if is_097 { (5, 9, 0) } else { (6, 11, 32) };
    let order = bit_order(bytes.number(2)?, length);
    let count = bytes.number(3)?;
    let samples = bytes.take(count * length)?.chunks(length).map(|sample| {
        let bit = |place: usize| sample[order[place] / 8] >> (order[place] % 8) & 1;
        let coordinate =
            |start: usize| (0..coordinate_bits).map(|at| i64::from(bit(start + at)) << at).sum::<i64>();
        let point = [coordinate(3 + coordinate_bits) - margin, coordinate(3) - margin];
        Sample { is_down: [2, 0, 1].map(|place| bit(place) == 1), point }
    });
    Ok(Replay { mode, ..Replay::new(layout, question_marks, events(samples)) })
}

/// Where each bit of a sample of `length` bytes is stored. The bits are shuffled by sorting the
/// decimal digits of a few numbers that come from the file's key.
fn bit_order(key: usize, length: usize) -> Vec<usize> {
    let (low, high) = (sqrt(key as f64), sqrt(key as f64 + 1000.0));
    let (lower, higher) = (sqrt(low + 1000.0), sqrt(high + 1000.0));
    let numbers =
        [cos(lower + 1000.0), sin(sqrt(high)), cos(lower), sin(sqrt(low) + 1000.0), cos(higher), sin(higher)];
    let digits =
        numbers.map(|number| format!("{:08}", (number.abs() * 1e8).round() as u32 % 100_000_000)).concat();
    let mut order: Vec<usize> = (0..8 * length).collect();
    order.sort_by_key(|&place| digits.as_bytes()[place]);
    order
}

/// Versions up to 0.96, which have no header. The game's time comes after the samples, and is found
/// from the end of the file.
pub(super) fn read_early(bytes: &[u8]) -> Result<Replay> {
    let mut bytes = Bytes::new(bytes);
    let (grid, mines) = bytes.board()?;
    let layout = bytes.mines(grid, mines, |x, y| [y, x])?;
    let question_marks = bytes.take(2)?[0] != 0;
    let rest = bytes.rest();
    let from_end = |back: usize| rest.len().checked_sub(back).map_or(0, |at| rest[at]);
    // After the time come a name padded to 100 bytes (since 0.76), and a checksum that is 22 bytes
    // between zeros (since 0.8) or else 10 digits.
    let footer = match (from_end(1), from_end(13)) {
        (0, _) => 125,
        (_, b' ') => 113,
        _ => 13,
    };
    let samples = bytes.take(rest.len().saturating_sub(footer))?;
    let end = (bytes.number(2)?, bytes.byte()?);
    let mut clock = (0, 0);
    let in_the_game = samples.chunks_exact(8).take_while(|sample| {
        let time = (usize::from(sample[0]), sample[1]);
        (std::mem::replace(&mut clock, time)..=end).contains(&time)
    });
    let mut samples: Vec<Sample> = in_the_game
        .map(|sample| Sample {
            is_down: [1, 4, 2].map(|bit| sample[2] & bit != 0),
            point: [3, 5].map(|at| i16::from_be_bytes([sample[at], sample[at + 1]]).into()),
        })
        .collect();
    // The game ends before its last release is sampled.
    samples.extend(samples.last().map(|last| Sample { is_down: [false; 3], point: last.point }));
    Ok(Replay { claim: ReplayClaim::Over, ..Replay::new(layout, question_marks, events(samples)) })
}

/// The changes between samples, presses before releases.
fn events(samples: impl IntoIterator<Item = Sample>) -> Vec<Event> {
    let (mut events, mut was_down) = (Vec::new(), [false; 3]);
    for Sample { is_down, point } in samples {
        for (goes_down, action) in [(true, MouseAction::Press as fn(_) -> _), (false, MouseAction::Release)] {
            let changed = (0..3).filter(|&at| is_down[at] == goes_down && was_down[at] != goes_down);
            events.extend(changed.map(|at| Event::at(action([Left, Right, Middle][at]), point, CELL_PIXELS)));
        }
        was_down = is_down;
    }
    events
}
