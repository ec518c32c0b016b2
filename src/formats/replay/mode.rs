//! The modes of play that replays record, and what each means for a review.

use crate::error::Result;
use crate::formats::text::invalid;

pub(super) enum Mode {
    Usual,
    /// The layout is chosen, or moved during play, so that guesses have other odds. Certain moves are as ever.
    OtherOdds(&'static str),
    /// Clicks do more, or less, than in the usual game.
    OtherClicks(String),
}

/// The modes from 5 up, as EVF and RMV name them.
const OF_OTHER_ODDS: [&str; 6] = [
    "competitive solvable",
    "strong solvable",
    "weak solvable",
    "to be solvable",
    "strong guessable",
    "weak guessable",
];
const RECURSIVE: [&str; 3] = ["chording", "flag", "chording flag"];

impl Mode {
    /// The mode with this number in both EVF and RMV.
    pub fn numbered(number: usize) -> Self {
        match number {
            // The standard game, a layout that is played again, a custom density, and Windows 7's first opening.
            0 | 1 | 3 | 4 => Self::Usual,
            2 => Self::named("cheat"),
            5..=10 => Self::OtherOdds(OF_OTHER_ODDS[number - 5]),
            11..=13 => Self::named(&format!("{} recursive", RECURSIVE[number - 11])),
            14..=16 => Self::named(&format!("solvable {} recursive", RECURSIVE[number - 14])),
            _ => Self::OtherClicks(format!("in mode {number}, whose rules are not known")),
        }
    }

    /// The mode with this name, in lower case.
    pub fn named(name: &str) -> Self {
        let name = name.replace(['_', '-'], " ");
        let mut other_odds = OF_OTHER_ODDS.into_iter().chain(["lucky"]);
        match name.as_str() {
            "" | "classic" | "normal" | "standard" | "upk" | "density" | "win7" => Self::Usual,
            _ if let Some(known) = other_odds.find(|&known| known == name) => Self::OtherOdds(known),
            _ => Self::OtherClicks(format!("in {} mode", name.escape_debug())),
        }
    }

    /// The name of the mode, if it changes the odds.
    pub fn for_grading(&self) -> Result<Option<&'static str>> {
        match self {
            Self::Usual => Ok(None),
            Self::OtherOdds(name) => Ok(Some(name)),
            Self::OtherClicks(how) => {
                Err(invalid(format!("this game was played {how}, so its clicks cannot be followed")))
            }
        }
    }
}
