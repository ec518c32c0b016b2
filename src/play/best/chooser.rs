//! Choosing a guess when no cell is safe.

use serde::Serialize;

use super::counted::CountedPosition;
use super::endgame::Endgame;
use super::fifty_fifty;
use super::known::Known;
use super::lookahead::{Lookahead, Scored};
use super::settings::Settings;
use super::table::NumberTable;
use crate::board::Grid;
use crate::budget::Budget;

/// Why a move was chosen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// The cell is certainly safe.
    Safe,
    /// An exact search of the whole game found no better move.
    Endgame,
    /// It is best in a region that nothing else can affect. No advice has this reason at present.
    SealedRegion,
    /// It is part of a 50/50 that must be guessed anyway, and its number may help.
    FiftyFifty,
    /// It has the highest estimated chance of winning.
    Lookahead,
    /// It is the least risky, give or take its chance of an opening. There was no looking ahead:
    /// the position has no total, or is too large.
    Safety,
    /// It is where strong players start.
    FirstClick,
}

/// A guess.
#[derive(Debug, Clone)]
pub struct Choice {
    /// Its index, row by row.
    pub cell: usize,
    /// Why it was chosen.
    pub reason: Reason,
    /// For an endgame: the exact chance of winning, rounded.
    pub win: Option<f64>,
    /// Best first.
    pub scored: Vec<Scored>,
}

/// Chooses on boards of one shape.
#[derive(Debug)]
pub(super) struct Chooser {
    pub counted: CountedPosition,
    pub lookahead: Lookahead,
}

impl Chooser {
    pub fn new(grid: Grid) -> Self {
        Self { counted: CountedPosition::new(grid), lookahead: Lookahead::default() }
    }

    /// The position must have an undecided cell, and no safe one. A search of the whole game is made
    /// only `with_endgame`.
    pub fn choose(&mut self, settings: &Settings, with_endgame: bool, budget: &Budget) -> Choice {
        let entropy = self.lookahead.entropy(&self.counted, settings);
        let is_small =
            entropy.is_none_or(|entropy| entropy <= libm::log(settings.endgame_layouts as f64 + 0.5));
        if with_endgame
            && is_small
            && let Some((cell, win)) = self.solve(settings, budget)
        {
            return Choice { cell, reason: Reason::Endgame, win: Some(win), scored: Vec::new() };
        }
        let forced = settings.fifty_fifties.then(|| fifty_fifty::unavoidable(&self.counted).pop()).flatten();
        let shortlist = self.lookahead.enter(&self.counted, entropy, settings);
        let (cells, reason) =
            forced.map_or((shortlist, Reason::Lookahead), |cells| (cells, Reason::FiftyFifty));
        let mut scored = Vec::new();
        if entropy.is_some() {
            scored =
                self.lookahead.score(&self.counted, &cells, reason == Reason::Lookahead, settings, budget);
        }
        let reason = if scored.is_empty() && reason == Reason::Lookahead { Reason::Safety } else { reason };
        Choice { cell: scored.first().map_or(cells[0], |best| best.cell), reason, win: None, scored }
    }

    /// The estimated chance of winning after a safe or undecided cell is opened, with no line followed.
    pub fn estimate(&mut self, cell: usize, settings: &Settings) -> Option<f64> {
        let entropy = self.lookahead.entropy(&self.counted, settings)?;
        self.lookahead.enter(&self.counted, Some(entropy), settings);
        Some(self.lookahead.guess(&self.counted, cell, None, settings)?.score.into())
    }

    fn solve(&self, settings: &Settings, budget: &Budget) -> Option<(usize, f64)> {
        let table = NumberTable::new(&self.counted, Some(settings.endgame_layouts), budget).ok()?;
        let known = Known::new(budget.memory / 2);
        let (wins, column) =
            Endgame::new(&table, &known, settings.endgame_work, budget).best(table.layouts(), 0);
        Some((table.shape.cells[column.unwrap_or(0)], f64::from(wins.exact()?) / table.families.len() as f64))
    }
}
