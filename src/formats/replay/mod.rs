//! The replays of other Minesweeper programs: a layout, and what the mouse did on it.
//!
//! Each format's file turns bytes into a [`Replay`], and `mouse` plays that into a [`Record`]. Names,
//! times and checksums are passed over.

mod avf;
mod bytes;
mod evf;
mod mode;
mod mouse;
mod mvf;
mod rawvf;
mod rmv;

use self::mode::Mode;
use self::mouse::{Event, Habits};
use super::text::{decode, invalid};
use super::{Board, Record};
use crate::board::Layout;
use crate::error::Result;

pub(super) const NO_GAME: &str = "this is neither a recorded game nor an AVF, RMV, MVF, EVF or RAWVF replay; \
                                  for one position or a screenshot, use `advise --move`";

pub(super) struct Replay {
    layout: Layout,
    events: Vec<Event>,
    /// How its program probably took the clicks.
    habits: Habits,
    /// Whether the file may be wrong about question marks.
    are_marks_in_doubt: bool,
    claim: ReplayClaim,
    mode: Mode,
}

/// What a file says about the end of its game. A reading that contradicts it is refused.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ReplayClaim {
    Nothing,
    Won,
    Lost,
    /// Won or lost.
    Over,
}

impl ReplayClaim {
    fn won_if(is_won: bool) -> Self {
        if is_won { Self::Won } else { Self::Nothing }
    }

    fn holds_of(self, record: &Record) -> bool {
        match self {
            Self::Nothing => true,
            Self::Won => record.won(),
            Self::Lost => record.lost(),
            Self::Over => record.is_over(),
        }
    }
}

/// Whether `bytes` are a replay. Three of the formats have no signature, so those must read whole.
pub(super) fn is_replay(bytes: &[u8]) -> bool {
    bytes.starts_with(rmv::MAGIC)
        || bytes.starts_with(mvf::MAGIC)
        || is_rawvf(bytes)
        || evf::is_bundle(bytes)
        || read(bytes).is_ok()
}

fn is_rawvf(bytes: &[u8]) -> bool {
    const HEADER_BYTES: usize = 4096;
    rawvf::has_header(&decode(&bytes[..bytes.len().min(HEADER_BYTES)]))
}

pub(super) fn read(bytes: &[u8]) -> Result<Replay> {
    let (format, replay) = match bytes {
        _ if bytes.starts_with(rmv::MAGIC) => ("RMV", rmv::read(bytes)),
        _ if bytes.starts_with(mvf::MAGIC) => ("MVF", mvf::read(bytes)),
        _ if is_rawvf(bytes) => return rawvf::read(&decode(bytes)),
        [8, 8, 0, 10, ..] | [16, 16, 0, 40, ..] | [30, 16, 0, 99, ..] => ("MVF", mvf::read_early(bytes)),
        _ if evf::is_bundle(bytes) => return Err(invalid(evf::BUNDLE)),
        [0, 0, ..] => {
            let headless = |why| mvf::read_headless(bytes).map_err(|_| why);
            ("EVF or headerless MVF", evf::read(bytes).or_else(headless))
        }
        [0..=evf::LATEST, ..] => ("EVF", evf::read(bytes)),
        [_, _, _, _, _, 3..=6, ..] => ("AVF", avf::read(bytes)),
        _ => return Err(invalid(NO_GAME)),
    };
    replay.map_err(|why| invalid(format!("not a whole {format} replay: {why}")))
}

impl Replay {
    /// A game by the usual rules, of which the file claims nothing.
    fn new(layout: Layout, question_marks: bool, events: Vec<Event>) -> Self {
        let habits = Habits { question_marks, rilian_clicks: false };
        Self {
            layout,
            events,
            habits,
            are_marks_in_doubt: false,
            claim: ReplayClaim::Nothing,
            mode: Mode::Usual,
        }
    }

    /// A layout needs no more than the first click, so neither the file's claim nor its mode is held against it.
    pub fn board(&self) -> Result<Board> {
        mouse::play(self, self.habits).map(|record| Board::of_game(&record))
    }

    pub fn record(&self) -> Result<Record> {
        let mode = self.mode.for_grading()?;
        // Few files say whether their program had Rilian clicks, but the end of the game shows it.
        let Habits { question_marks, rilian_clicks } = self.habits;
        let other_marks = Habits { question_marks: question_marks != self.are_marks_in_doubt, rilian_clicks };
        for habits in [self.habits, other_marks, Habits { question_marks, rilian_clicks: !rilian_clicks }] {
            let record = mouse::play(self, habits)?;
            if self.claim.holds_of(&record) {
                return Ok(record.in_mode(mode));
            }
        }
        let fault = match self.claim {
            ReplayClaim::Won => "the replay is of a won game, but its clicks do not win it",
            ReplayClaim::Lost => "the replay is of a lost game, but its clicks hit no mine",
            _ => "the replay's clicks stop before the end of the game",
        };
        Err(invalid(match mode {
            Some(mode) => {
                format!("{fault} by the usual rules: it was played in {mode} mode, which has its own")
            }
            None => format!("{fault}: it is damaged, or its program has rules of its own"),
        }))
    }
}
