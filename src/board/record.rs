//! A whole game: a layout and the clicks that were made on it.

use super::{Cell, Layout, Position, Tile};
use crate::error::{Error, Result};

/// A game that was played: where the mines were, and the clicks that opened something.
///
/// `Display` writes its line of JSON, with no line ending, and `FromStr` reads one.
///
/// ```
/// use mineproof::formats::Record;
///
/// let line = r#"{"mineproof_game":1,"layout":["*..","..*","..."],"moves":[[2,0],[0,0]],"won":false}"#;
/// let record: Record = line.parse()?;
/// assert!(record.lost());
/// assert_eq!(record.to_string(), line);
/// # Ok::<(), mineproof::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Record {
    game: Option<u64>,
    /// The name of a replay's mode of play, if guesses do not have the usual odds in it.
    mode: Option<&'static str>,
    layout: Layout,
    moves: Vec<Opening>,
    is_open: Vec<bool>,
    safe_left: usize,
}

/// One cell that was clicked, and all that it uncovered.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Opening {
    pub cell: Cell,
    /// Row-by-row indices; none if the cell was a mine. They are kept because a replay's flags can
    /// stop a flood fill.
    pub uncovered: Vec<usize>,
    /// Whether the chord that made the move before made this one too.
    pub continues_chord: bool,
}

impl Record {
    /// The game in which `moves` are clicked in turn, the first click included. A cell that is open
    /// by the time its turn comes is passed over.
    ///
    /// # Errors
    /// If a move is off the board, or comes after the end of the game.
    pub fn new(layout: Layout, moves: impl IntoIterator<Item = Cell>) -> Result<Self> {
        let (area, safe_left) = (layout.grid().area(), layout.grid().area() - layout.total());
        let mut record =
            Self { game: None, mode: None, layout, moves: Vec::new(), is_open: vec![false; area], safe_left };
        for (cell, number) in moves.into_iter().zip(1u64..) {
            let index = record.layout.grid().checked_index(cell);
            let index = index.map_err(|why| Error::Invalid(format!("move {number}: {why}")))?;
            if !record.is_open[index] && record.is_over() {
                return Err(Error::Invalid(format!(
                    "move {number}, {cell}, comes after the end of the game"
                )));
            }
            record.open(index, false, |_| false);
        }
        Ok(record)
    }

    /// The same game with its number in a simulation.
    #[must_use]
    pub fn with_game(self, game: u64) -> Self {
        Self { game: Some(game), ..self }
    }

    /// The game's number in its simulation, from 0.
    pub fn game(&self) -> Option<u64> {
        self.game
    }

    /// Where the mines were.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The clicks that opened something. A chord is one for each cell that it opened directly.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = Cell> + '_ {
        self.moves.iter().map(|opening| opening.cell)
    }

    /// Whether every safe cell was opened.
    pub fn won(&self) -> bool {
        self.safe_left == 0 && !self.lost()
    }

    /// Whether the last move was a mine. A game that was given up is neither won nor lost.
    pub fn lost(&self) -> bool {
        self.moves.last().is_some_and(|opening| opening.uncovered.is_empty())
    }

    pub(crate) fn in_mode(self, mode: Option<&'static str>) -> Self {
        Self { mode, ..self }
    }

    pub(crate) fn mode(&self) -> Option<&'static str> {
        self.mode
    }

    pub(crate) fn openings(&self) -> &[Opening] {
        &self.moves
    }

    /// What the player saw before the first move.
    pub(crate) fn start(&self) -> Position {
        Position::hidden(self.layout.grid(), Some(self.layout.total()))
    }

    /// Makes one of the game's moves in the position that came before it.
    pub(crate) fn show(&self, opening: &Opening, position: &mut Position) {
        opening.uncovered.iter().for_each(|&index| position.set(index, Tile::Open(self.layout.clue(index))));
    }

    pub(crate) fn is_over(&self) -> bool {
        self.won() || self.lost()
    }

    pub(crate) fn is_open(&self, index: usize) -> bool {
        self.is_open[index]
    }

    /// Clicks a cell, with a flood fill that leaves flagged cells closed. Tells whether that was a move.
    pub(crate) fn open(
        &mut self,
        index: usize,
        continues_chord: bool,
        is_flagged: impl Fn(usize) -> bool,
    ) -> bool {
        if self.is_open[index] || is_flagged(index) || self.is_over() {
            return false;
        }
        let grid = self.layout.grid();
        let mut uncovered = Vec::new();
        let mut pending = if self.layout.mines()[index] { Vec::new() } else { vec![index] };
        while let Some(next) = pending.pop() {
            if !is_flagged(next) && !std::mem::replace(&mut self.is_open[next], true) {
                uncovered.push(next);
                if self.layout.clue(next) == 0 {
                    pending.extend(grid.neighbours(next));
                }
            }
        }
        self.safe_left -= uncovered.len();
        self.moves.push(Opening { cell: grid.cell(index), uncovered, continues_chord });
        true
    }
}
