//! Lost games. A game that has ended shows mines that the player never saw, and an analysis that took
//! them as known would call a guess certain. So every reader turns such a board back to what was on
//! the screen before the last click, and marks the position as lost.

use super::{Board, Reading};
use crate::board::{Cell, Position, Tile};
use crate::wording::counted;

/// The comment by which `.mine` text says that its known mines are those that a loss showed.
pub(crate) const COMMENT: &str = "# lost game";

/// What a cell shows only once the game is lost.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    /// The mine that was clicked.
    Exploded,
    /// A mine that the player had not flagged.
    Mine,
    /// A flag on a safe cell, crossed out.
    WrongFlag,
}

/// The marks of one board.
#[derive(Debug, Default)]
pub(crate) struct Marks {
    first_exploded: Option<Cell>,
    mines: usize,
    wrong_flags: usize,
}

impl Marks {
    /// Records a mark, and returns its cell. A crossed-out flag is hidden too, or it would be trusted as a mine.
    pub fn add(&mut self, cell: Cell, mark: Mark) -> Tile {
        match mark {
            Mark::WrongFlag => self.wrong_flags += 1,
            Mark::Mine | Mark::Exploded => self.mines += 1,
        }
        if mark == Mark::Exploded {
            self.first_exploded.get_or_insert(cell);
        }
        Tile::Hidden
    }

    /// The reading of `position`, which is of a lost game if there was any mark.
    pub fn reading(&self, position: Position) -> Reading {
        if self.mines + self.wrong_flags == 0 {
            return position.into();
        }
        let place = self.first_exploded.map(|cell| format!(" at {cell}")).unwrap_or_default();
        let mut note =
            format!("the game is lost{place}, so this is what the player saw before the last click");
        if self.mines > 0 {
            note += &format!(": {} hidden again", counted(self.mines, "mine"));
        }
        if self.wrong_flags > 0 {
            let flags = counted(self.wrong_flags, "wrong flag");
            note += &format!("; {flags} taken off");
        }
        Reading::from(position.into_lost()).noting(note)
    }
}

/// A reading as it was before the loss, if it is `of_lost_game`.
pub(super) fn undone_if(of_lost_game: bool, reading: Reading) -> Reading {
    match reading {
        Reading { board: Board::Position(shown), notes, .. } if of_lost_game => {
            notes.into_iter().fold(before_the_loss(shown), Reading::noting)
        }
        reading => reading,
    }
}

/// The reading of a board on which every known mine is one that the loss showed.
pub(crate) fn before_the_loss(mut position: Position) -> Reading {
    let (grid, mut marks) = (position.grid(), Marks::default());
    for index in 0..grid.area() {
        if position.tiles()[index] == Tile::Mine {
            position.set(index, marks.add(grid.cell(index), Mark::Mine));
        }
    }
    marks.reading(position)
}
