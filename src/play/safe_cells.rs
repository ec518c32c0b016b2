//! Proving a player's moves safe without looking at the whole board.
//!
//! A count takes time in proportion to the board, so a count for each move would make a review quadratic. Nearly every
//! safe move follows from a few clues around it, and what some of the clues force, all of them do.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Board;
use super::view::{LocalRules, View};
use crate::analysis::{Analysis, Options};
use crate::board::{Layout, Opening, Tile};
use crate::error::Result;
use crate::{Arithmetic, Prior, Problem};

/// The clues of the first try at a cell. Each further try has four times as many.
const FIRST_TRY: usize = 16;
/// A clue in a try costs about as much as this many cells in a count of the whole board.
const CELLS_A_CLUE: usize = 64;

/// The cells of a game in progress that are known to be safe. One that was once proved safe stays so.
pub(super) struct SafeCells<'a> {
    layout: &'a Layout,
    view: View,
}

impl<'a> SafeCells<'a> {
    pub fn new(layout: &'a Layout) -> Result<Self> {
        Ok(Self { layout, view: View::new(Board::new(layout.grid(), layout.total())?) })
    }

    pub fn contains(&self, index: usize) -> bool {
        matches!(self.view.position().tiles()[index], Tile::Safe | Tile::Open(_))
    }

    /// Takes in the clues that a move uncovered.
    pub fn show(&mut self, opening: &Opening) {
        for &index in &opening.uncovered {
            self.view.set_aside(index);
            self.view.add_clue(index, self.layout.clue(index));
        }
    }

    /// Takes in what a count of the whole board has proved.
    pub fn learn(&mut self, analysis: &Analysis) {
        self.conclude(analysis.forced().iter().map(|it| (analysis.grid().index(it.cell), it.mine)));
    }

    /// Tries to prove a cell safe, from ever more of the clues near it, for as long as that is cheaper than a count.
    pub fn prove(&mut self, index: usize, options: &Options) -> Result<bool> {
        self.conclude([]);
        let mut most = FIRST_TRY;
        while self.view.is_hidden(index) && most * CELLS_A_CLUE <= self.layout.grid().area() {
            let (cells, problem) = self.around(index, most)?;
            let compiled = problem.compile(&Options { arithmetic: Arithmetic::Float, ..options.clone() })?;
            self.conclude(compiled.forced().map(|(cell, mines)| (cells[cell], mines > 0)));
            if problem.clue_count() < most {
                break;
            }
            most *= 4;
        }
        Ok(self.contains(index))
    }

    /// Notes cells, each with whether it is a mine, and then all that single clues and pairs of them prove.
    fn conclude(&mut self, cells: impl IntoIterator<Item = (usize, bool)>) {
        cells.into_iter().for_each(|(index, mine)| self.view.conclude(index, mine));
        while let Some(index) = self.view.next_safe(LocalRules::Pairs) {
            self.view.set_aside(index);
        }
    }

    /// About `most` clues, the nearest by shared cells to a hidden one, as a problem. With it come its cells' indices.
    fn around(&self, start: usize, most: usize) -> Result<(Vec<usize>, Problem)> {
        let (tiles, around) = (self.view.position().tiles(), self.view.around());
        let (mut cells, mut numbers) = (vec![start], FxHashMap::from_iter([(start, 0)]));
        let (mut clues, mut seen, mut next) = (Vec::new(), FxHashSet::default(), 0);
        while let Some(&cell) = cells.get(next).filter(|_| clues.len() < most) {
            next += 1;
            for clue in around.of(cell).filter(|&clue| seen.insert(clue)) {
                let Tile::Open(shown) = tiles[clue] else { continue };
                let number = |index| {
                    *numbers.entry(index).or_insert_with(|| {
                        cells.push(index);
                        cells.len() - 1
                    })
                };
                let hidden =
                    Vec::from_iter(around.of(clue).filter(|&it| tiles[it] == Tile::Hidden).map(number));
                let flags = around.of(clue).filter(|&it| tiles[it] == Tile::Flag).count();
                clues.push((hidden, usize::from(shown) - flags));
            }
        }
        let mut problem = Problem::new(cells.len(), Prior::Uniform)?;
        clues.into_iter().try_for_each(|(hidden, mines)| problem.add_clue(hidden, mines))?;
        Ok((cells, problem))
    }
}
