//! What to do when nothing is provably safe.

use serde::{Deserialize, Serialize};

use super::tuning::Best;
use super::{Dice, Effort, LocalRules};
use crate::analysis::Analysis;
use crate::board::{Cell, Position, Tile};
use crate::error::Result;

/// A way to guess. It sees what a player sees, and never the layout.
///
/// One policy serves many games on one thread, so it may keep a workspace. For a seed to repeat, its
/// choices must not depend on the games that it played before.
pub trait Policy {
    /// The hidden cell to open, or `None` to give up.
    ///
    /// It is asked only when no cell is provably safe. Every provable mine is flagged in `position`,
    /// `analysis` holds the probabilities, and `dice` belongs to this game alone.
    ///
    /// # Errors
    /// An error ends the whole run.
    fn guess(&mut self, position: &Position, analysis: &Analysis, dice: &mut Dice) -> Result<Option<Cell>>;

    /// For a baseline: the only rules that it knows. The player then counts nothing, and guesses at random.
    #[doc(hidden)]
    fn only_rules(&self) -> Option<LocalRules> {
        None
    }
}

/// The built-in policies.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Strategy {
    /// Open what is provably safe, and stop at the first guess
    Logic,
    /// Guess the cell least likely to be a mine, breaking ties at random
    #[default]
    Safest,
    /// Search endgames exactly, and look ahead elsewhere
    Best,
    /// A baseline that knows only single clues, and guesses at random when they are stuck
    Single,
    /// The same, but it also subtracts a clue from one that has all its hidden cells
    Subset,
}

impl Strategy {
    /// A policy for one thread, at the usual effort.
    pub fn policy(self) -> Box<dyn Policy> {
        self.policy_with(Effort::SIMULATION)
    }

    /// A policy for one thread. Only [`Self::Best`] has a use for `effort`.
    pub fn policy_with(self, effort: Effort) -> Box<dyn Policy> {
        match self {
            Self::Logic => Box::new(Logic),
            Self::Safest => Box::new(Safest::default()),
            Self::Best => Best::new(effort.into()).into_policy(),
            Self::Single => Box::new(Baseline(LocalRules::SingleClues)),
            Self::Subset => Box::new(Baseline(LocalRules::Subsets)),
        }
    }
}

struct Logic;

impl Policy for Logic {
    fn guess(&mut self, _: &Position, _: &Analysis, _: &mut Dice) -> Result<Option<Cell>> {
        Ok(None)
    }
}

struct Baseline(LocalRules);

impl Policy for Baseline {
    fn guess(&mut self, position: &Position, _: &Analysis, dice: &mut Dice) -> Result<Option<Cell>> {
        Ok(any_hidden(position, dice))
    }

    fn only_rules(&self) -> Option<LocalRules> {
        Some(self.0)
    }
}

pub(super) fn any_hidden(position: &Position, dice: &mut Dice) -> Option<Cell> {
    let hidden =
        Vec::from_iter((0..position.tiles().len()).filter(|&it| position.tiles()[it] == Tile::Hidden));
    dice.pick(&hidden).map(|index| position.grid().cell(index))
}

#[derive(Default)]
struct Safest {
    tied: Vec<usize>,
}

/// Risks within this share of the least count as tied. Equal fractions can round differently, and a
/// seed must not play differently because the counter added its terms in another order.
const TIE: f64 = 1e-9;

impl Policy for Safest {
    fn guess(&mut self, position: &Position, analysis: &Analysis, dice: &mut Dice) -> Result<Option<Cell>> {
        let Some(risks) = analysis.probabilities() else { return Ok(None) };
        let hidden = || {
            let cells = position.tiles().iter().zip(risks).enumerate();
            cells.filter(|(_, (tile, _))| **tile == Tile::Hidden).map(|(index, (_, &risk))| (index, risk))
        };
        let least = hidden().map(|(_, risk)| risk).fold(1.0, f64::min);
        self.tied.clear();
        self.tied.extend(hidden().filter(|&(_, risk)| risk <= least * (1.0 + TIE)).map(|(index, _)| index));
        Ok(dice.pick(&self.tied).map(|index| position.grid().cell(index)))
    }
}
