//! Choosing a guess when no cell is safe.

use serde::Serialize;

use super::counted::CountedPosition;
use super::endgame::Endgame;
use super::fifty_fifty;
use super::known::Known;
use super::layouts::Layouts;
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
    /// It is the best move in a region that nothing else can affect, by an exact search of that.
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

#[derive(Debug, Clone)]
pub(super) struct Choice {
    pub cell: usize,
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
        let whole = (with_endgame && is_small)
            .then(|| Layouts::of_position(&self.counted, settings.endgame_layouts, None));
        if let Some((cell, win)) = whole.flatten().and_then(|layouts| self.solve(layouts, settings, budget)) {
            return Choice { cell, reason: Reason::Endgame, win: Some(win), scored: Vec::new() };
        }
        let sealed = Layouts::of_sealed_region(&self.counted, settings.endgame_layouts);
        let mut forced = sealed
            .filter(|layouts| layouts.cells.len() < self.counted.undecided_count())
            .and_then(|layouts| self.solve(layouts, settings, budget))
            .map(|(cell, _)| (vec![cell], Reason::SealedRegion));
        if settings.fifty_fifties && forced.is_none() {
            forced = fifty_fifty::unavoidable(&self.counted).pop().map(|cells| (cells, Reason::FiftyFifty));
        }
        let shortlist = self.lookahead.enter(&self.counted, entropy, settings);
        let (cells, reason) = forced.unwrap_or((shortlist, Reason::Lookahead));
        let mut scored = Vec::new();
        if entropy.is_some() {
            scored =
                self.lookahead.score(&self.counted, &cells, reason == Reason::Lookahead, settings, budget);
        }
        match scored.first() {
            Some(best) => Choice { cell: best.cell, reason, win: None, scored },
            None if reason == Reason::Lookahead => {
                Choice { cell: cells[0], reason: Reason::Safety, win: None, scored }
            }
            None => Choice { cell: cells[0], reason, win: None, scored },
        }
    }

    /// The estimated chance of winning after a safe or undecided cell is opened, with no line followed.
    pub fn estimate(&mut self, cell: usize, settings: &Settings) -> Option<f64> {
        let entropy = self.lookahead.entropy(&self.counted, settings)?;
        self.lookahead.enter(&self.counted, Some(entropy), settings);
        Some(self.lookahead.guess(&self.counted, cell, None, settings)?.score.into())
    }

    fn solve(&self, layouts: Layouts, settings: &Settings, budget: &Budget) -> Option<(usize, f64)> {
        let (table, known) =
            (NumberTable::new(layouts, &self.counted, budget).ok()?, Known::new(budget.memory / 2));
        let (wins, column) =
            Endgame::new(&table, &known, settings.endgame_work, budget).best(table.layouts(), 0);
        Some((table.shape.cells[column.unwrap_or(0)], f64::from(wins.exact()?) / table.families.len() as f64))
    }
}
