//! How hard to look for the best move. Every allowance counts work, not time, so a seed repeats.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::model::Model;
use crate::error::{Error, Result};

/// From 0 to 10. Each step doubles the layouts of the endgames that are solved exactly, and looks
/// further at more guesses elsewhere.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct Effort(u8);

impl Effort {
    /// The default for playing many games.
    pub const SIMULATION: Self = Self(5);
    /// The default for reviewing a game, which may have many guesses.
    pub const REVIEW: Self = Self(8);
    /// The most, and the default for advice on one position: up to a few seconds.
    pub const MOST: Self = Self(10);
}

impl TryFrom<u8> for Effort {
    type Error = Error;

    fn try_from(effort: u8) -> Result<Self> {
        if effort <= Self::MOST.0 { Ok(Self(effort)) } else { Err(out_of_range()) }
    }
}

impl std::str::FromStr for Effort {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.parse::<u8>().map_err(|_| out_of_range())?.try_into()
    }
}

fn out_of_range() -> Error {
    Error::Invalid(format!("an effort is a whole number from 0 to {}", Effort::MOST))
}

impl std::fmt::Display for Effort {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

/// What an effort comes to. Each part can be changed alone, to measure what it is worth.
#[derive(Debug, Clone)]
pub struct Settings {
    /// Endgames of up to this many layouts are searched exactly.
    pub endgame_layouts: usize,
    /// The work allowed for one search, in blocks of 32 cells read.
    pub endgame_work: u64,
    /// The most guesses that are scored by looking ahead.
    pub candidates: usize,
    /// The most guesses whose lines are followed.
    pub rivals: usize,
    /// The share by which their scores may trail the best.
    pub margin: f32,
    /// A line is followed while its chance, shared among the later guesses that are tried, is this high.
    pub least_share: f32,
    /// The bytes that the tables of one look ahead may take.
    pub lookahead_memory: usize,
    /// Whether 50/50s are taken at once.
    pub fifty_fifties: bool,
    /// Whether possible 50/50s are credited to the guesses that pay them off.
    pub threats: bool,
    /// What values the positions that guesses lead to.
    pub model: Arc<Model>,
}

impl From<Effort> for Settings {
    fn from(Effort(effort): Effort) -> Self {
        Self {
            endgame_layouts: (64 << effort) - 1,
            endgame_work: 1_000 * 7u64.pow(effort.into()) / 2u64.pow(effort.into()),
            candidates: 2 + 3 * usize::from(effort),
            rivals: effort.into(),
            margin: 0.004 * f32::from(effort),
            least_share: 2.5 / f32::from(effort * effort).max(1.0),
            lookahead_memory: 1 << (18 + effort / 2 + effort / 4),
            fifty_fifties: true,
            threats: true,
            model: Model::fitted(),
        }
    }
}
