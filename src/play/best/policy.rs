//! Best play as a policy for simulated games.

use super::chooser::{Choice, Chooser};
use super::memo::Memo;
use super::settings::Settings;
use crate::analysis::{Analysis, Options};
use crate::board::{Cell, Position};
use crate::budget::Budget;
use crate::error::Result;
use crate::play::{Dice, Policy};

/// About 45 MB on expert.
const REMEMBERED: usize = 1 << 15;

/// Plays as `advise` advises.
#[derive(Debug)]
pub struct Best {
    settings: Settings,
    chooser: Option<Chooser>,
}

impl Best {
    /// A player for one thread.
    pub fn new(settings: Settings) -> Self {
        Self { settings, chooser: None }
    }

    /// Its guesses, as a policy.
    pub fn into_policy(self) -> Box<dyn Policy> {
        Box::new(Remembering { best: self, early: Memo::new(REMEMBERED) })
    }

    /// The guess, in a position that has an undecided cell and no safe one.
    pub fn choose(&mut self, position: &Position, analysis: &Analysis) -> Option<Choice> {
        let chooser = self.chooser.take().filter(|chooser| chooser.counted.grid == position.grid());
        let chooser = self.chooser.insert(chooser.unwrap_or_else(|| Chooser::new(position.grid())));
        chooser.counted.load(position, analysis.probabilities()?);
        let budget = Budget::untimed(Options::DEFAULT_MEBIBYTES << 20);
        (chooser.counted.undecided_count() > 0).then(|| chooser.choose(&self.settings, true, &budget))
    }
}

struct Remembering {
    best: Best,
    early: Memo<Option<Cell>>,
}

impl Policy for Remembering {
    fn guess(&mut self, position: &Position, analysis: &Analysis, _: &mut Dice) -> Result<Option<Cell>> {
        let guess = || self.best.choose(position, analysis).map(|choice| position.grid().cell(choice.cell));
        Ok(self.early.recall_or(position, guess))
    }
}
