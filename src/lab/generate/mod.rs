//! Seeded families of positions.
//!
//! Item `i` depends only on the [`Generator`]'s fields and `i`, on every platform.

mod edge_case;
pub(crate) mod filter;
mod hard;
mod impossible;
mod no_guess;
pub(crate) mod output;
mod played;
mod puzzle;
mod search;
mod sketch;

use serde::{Deserialize, Serialize};

pub use self::hard::Measure;
pub use self::played::Stall;
use self::search::SearchLimits;
use self::sketch::Sketch;
use super::baseline::Baseline;
use crate::analysis::Options;
use crate::board::{Cell, Layout, Position, Topology};
use crate::budget::Limit;
use crate::error::{Error, Result};
use crate::play::{Board, Dice, FirstClick, Rules};

/// A kind of position.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Family {
    /// Where logic runs out in real games
    Played,
    /// A random share of the safe cells is open, with no flood fill
    Scatter,
    /// A clue at every odd row and odd column
    Lattice,
    /// Layouts that logic alone solves from the first click
    NoGuess,
    /// The best that a search finds for a chosen measure
    Hard,
    /// Possible but unusual boards, no larger than the one given
    EdgeCase,
    /// Positions that no layout fits
    Impossible,
    /// Pencil puzzles with exactly one solution and no spare clue
    Puzzle,
}

/// A recipe for positions. A family ignores the fields that do not name it.
///
/// ```
/// use mineproof::lab::generate::{Family, Generator};
///
/// let mut generator = Generator::new(Family::Scatter, "20x20x80".parse()?, 7);
/// generator.shown = 0.4;
/// let item = generator.item(3)?.expect("only searches can give up");
/// assert_eq!(item.name, "scatter-20x20x80-s7-000003");
/// # Ok::<(), mineproof::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Generator {
    /// The kind of position.
    pub family: Family,
    /// The grid and the number of mines.
    pub board: Board,
    /// The seed.
    pub seed: u64,
    /// Whether positions state their mine total. Those of `NoGuess` always do.
    #[serde(default = "yes")]
    pub total: bool,
    /// `Played`, `NoGuess`: the first-click rule. By default an opening, if the mines leave room for one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_click: Option<FirstClick>,
    /// `Played`, `NoGuess`: the cell of the first click, in place of the rule's usual one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<Cell>,
    /// `Played`: which moments of a game may be taken.
    #[serde(default)]
    pub stall: Stall,
    /// `Played`: whether the mines that the player has proved are flagged.
    #[serde(default)]
    pub flags: bool,
    /// `Scatter`: the share of the safe cells that is open. `Hard`: the same, where the search starts.
    #[serde(default = "usual_share")]
    pub shown: f64,
    /// `Hard`: what the search climbs.
    #[serde(default)]
    pub measure: Measure,
    /// `Hard`: whose error is climbed, if that is the measure. By default `Unweighted`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Baseline>,
    /// `Hard`: how many changes are tried (by default 500). `NoGuess`: how many repairs (10,000).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub steps: Option<u64>,
}

fn yes() -> bool {
    true
}

fn usual_share() -> f64 {
    0.3
}

/// One generated position.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Item {
    /// The family, board, seed and number; fit to name a file.
    pub name: String,
    /// What a player sees.
    pub position: Position,
    /// The layout that it was made from. An impossible position has none.
    pub layout: Option<Layout>,
    /// The first click, if it comes from a game.
    pub click: Option<Cell>,
    /// `NoGuess`: how many mines were moved. With none, every no-guess layout was equally likely.
    pub repairs: Option<u64>,
    /// `Hard`: the value of the measure that the search reached.
    pub score: Option<f64>,
    /// A layout that was drawn with a weight: its logarithm.
    pub(crate) log_importance: Option<f64>,
}

impl Item {
    pub(crate) fn new(position: Position, layout: Option<Layout>) -> Self {
        Self {
            name: String::new(),
            position,
            layout,
            click: None,
            repairs: None,
            score: None,
            log_importance: None,
        }
    }
}

impl Generator {
    /// A generator with the default for every other field.
    pub fn new(family: Family, board: Board, seed: u64) -> Self {
        Self {
            family,
            board,
            seed,
            total: yes(),
            first_click: None,
            start: None,
            stall: Stall::default(),
            flags: false,
            shown: usual_share(),
            measure: Measure::default(),
            baseline: None,
            steps: None,
        }
    }

    /// Item `number`, or `None` if the search for it gave up: no game of many had to stop, or no layout
    /// without a guess was found within the steps.
    ///
    /// # Errors
    /// If the fields do not suit the family, as when the mines leave no room for the clues.
    pub fn item(&self, number: u64) -> Result<Option<Item>> {
        Ok(self.item_within(number, &Options { time_limit: None, ..Options::default() })?.unwrap_or(None))
    }

    /// As [`Self::item`], with the time limit, the memory limit and the monitor of `options`. It gives the same
    /// item, or else the limit that stopped the search; never another item.
    ///
    /// # Errors
    /// As [`Self::item`].
    pub fn item_within(
        &self,
        number: u64,
        options: &Options,
    ) -> Result<std::result::Result<Option<Item>, Limit>> {
        if !(0.0..=1.0).contains(&self.shown) {
            return Err(Error::Invalid(format!("the share shown must be from 0 to 1, not {}", self.shown)));
        }
        let dice = &mut Dice::new(self.seed, b"generate", number);
        let limits = &SearchLimits::new(options);
        let item = match self.family {
            Family::Played => played::item(self, limits, dice)?,
            Family::Scatter => Some(Sketch::scatter(self.board, self.shown, dice).item()),
            Family::Lattice => Some(Sketch::lattice(self.board, dice)?.item()),
            Family::NoGuess => no_guess::item(self, limits, dice)?,
            Family::Puzzle => puzzle::item(self, limits, dice)?,
            Family::Hard => Some(hard::item(self, limits, dice)?),
            Family::EdgeCase => Some(edge_case::item(self.board, number, dice)?),
            Family::Impossible => Some(impossible::item(self, number, limits, dice)?),
        };
        if let Some(limit) = limits.reached() {
            return Ok(Err(limit));
        }
        let keeps_total = self.total || self.family == Family::NoGuess;
        Ok(Ok(item.map(|item| Item {
            name: self.name(number),
            position: if keeps_total { item.position } else { item.position.with_mines(None) },
            ..item
        })))
    }

    /// The name of item `number`.
    pub fn name(&self, number: u64) -> String {
        let topology = match self.board.grid().topology() {
            Topology::Square => String::new(),
            other => format!("-{other}"),
        };
        format!("{}-{}{topology}-s{}-{number:06}", self.family, self.board, self.seed)
    }

    fn rules(&self) -> Result<Rules> {
        let under = |first_click| Rules::new(self.board, first_click, self.start);
        match self.first_click {
            Some(first_click) => under(first_click),
            None => under(FirstClick::Opening).or_else(|_| under(FirstClick::Safe)),
        }
    }
}
