//! What an input holds.

use std::time::Duration;

use super::Entry;
use super::text::invalid;
use crate::board::{Cell, Grid, Layout, Position, Record, Tile};
use crate::error::Result;

/// One position of an input, or the reason why it could not be read.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Item {
    /// The name that the input gives it, or else where it came from.
    pub name: String,
    /// The position. An error does not repeat the name.
    pub position: Result<Position>,
    /// As in [`Reading`].
    pub(crate) time_spent: Duration,
}

impl Item {
    /// An item that took no time to read.
    pub(crate) fn new(name: String, position: Result<Position>) -> Self {
        Self { name, position, time_spent: Duration::ZERO }
    }

    /// The position of an entry, which for a layout is what its first click opens.
    pub(crate) fn of(Entry { name, reading }: Entry) -> Self {
        let time_spent = reading.as_ref().map_or(Duration::ZERO, |reading| reading.time_spent);
        Self {
            time_spent,
            ..Self::new(name, reading.and_then(|reading| reading.undoubted()?.board.into_position()))
        }
    }
}

/// What a player sees, or where the mines are.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Board {
    /// What a player sees.
    Position(Position),
    /// Where the mines are, and the first click if there is one.
    Layout(Layout, Option<Cell>),
}

/// A board that was read.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// The board.
    pub board: Board,
    /// What the input held that the board does not, in words for the user.
    pub notes: Vec<String>,
    /// How much of the time limit went on finding the board in a screenshot.
    pub(crate) time_spent: Duration,
    /// Why the input's total is unclear. It is an error, unless the user gives the total.
    pub(crate) doubt: Option<String>,
    /// The mines and the first click that a record gives beside its position.
    pub(crate) dealt: Option<(Vec<bool>, Option<Cell>)>,
}

impl Reading {
    /// The reading, unless it needs a total from the user.
    pub(super) fn undoubted(mut self) -> Result<Self> {
        self.doubt.take().map_or(Ok(self), |why| Err(invalid(why)))
    }

    /// The game that a record holds beside its position, if it has a first click or is given one; or else the board.
    pub(crate) fn game_or_board(&self, click: Option<Cell>) -> Board {
        let game = self.dealt.as_ref().and_then(|(mines, own)| {
            Some(Board::Layout(Layout::new(self.board.grid(), mines.clone()).ok()?, Some(click.or(*own)?)))
        });
        game.unwrap_or_else(|| self.board.clone())
    }

    pub(crate) fn noting(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// The same reading with the total that its input gives. A layout has its own.
    pub(super) fn with_total(self, total: Option<usize>) -> Self {
        match self.board {
            Board::Position(position) => Self { board: Board::Position(position.with_mines(total)), ..self },
            Board::Layout(..) => self,
        }
    }
}

impl From<Board> for Reading {
    fn from(board: Board) -> Self {
        Self { board, notes: Vec::new(), time_spent: Duration::ZERO, doubt: None, dealt: None }
    }
}

impl From<Position> for Reading {
    fn from(position: Position) -> Self {
        Board::Position(position).into()
    }
}

impl From<Layout> for Reading {
    fn from(layout: Layout) -> Self {
        Board::Layout(layout, None).into()
    }
}

impl Board {
    /// A game's layout, with its first click unless that was a mine.
    pub(super) fn of_game(record: &Record) -> Self {
        let first = record.openings().first().filter(|first| !first.uncovered.is_empty());
        Self::Layout(record.layout().clone(), first.map(|first| first.cell))
    }

    /// The size and topology.
    pub fn grid(&self) -> Grid {
        match self {
            Self::Position(position) => position.grid(),
            Self::Layout(layout, _) => layout.grid(),
        }
    }

    /// The position, or the one that a layout's first click opens.
    ///
    /// # Errors
    /// If a layout has no first click, or it is on a mine.
    pub fn into_position(self) -> Result<Position> {
        match self {
            Self::Position(position) => Ok(position),
            Self::Layout(layout, Some(click)) => layout.click(click),
            Self::Layout(layout, None) => Err(invalid(format!(
                "this is a layout (where the mines are), and a position needs a first click: {}",
                match first_click(&layout) {
                    Some(Cell { row, col }) => format!("give --click ROW,COL, such as --click {row},{col}"),
                    None => "but every cell is a mine".into(),
                }
            ))),
        }
    }
}

/// A cell that opens an area, or failing that a safe one.
fn first_click(layout: &Layout) -> Option<Cell> {
    let mut safe = (0..layout.grid().area()).filter(|&index| !layout.mines()[index]);
    let opening = safe.clone().find(|&index| layout.clue(index) == 0);
    opening.or_else(|| safe.next()).map(|index| layout.grid().cell(index))
}

/// The layout of a position that hides nothing. Flags may be wrong, unless the total needs them all.
pub(super) fn layout_of(position: &Position) -> Result<Layout> {
    let mines: Vec<bool> = position.tiles().iter().map(|tile| !tile.is_open()).collect();
    let is_won = position.mines() == Some(mines.iter().filter(|&&mine| mine).count());
    if position.tiles().iter().any(|&tile| tile == Tile::Hidden || (tile == Tile::Flag && !is_won)) {
        return Err(invalid("this is a position, which does not say where its mines are"));
    }
    let grid = position.grid();
    let layout = Layout::new(grid, mines)?;
    for (index, &tile) in position.tiles().iter().enumerate() {
        if let Tile::Open(clue) = tile
            && clue != layout.clue(index)
        {
            return Err(invalid(format!(
                "the {clue} at {} does not count the mines around it, so this is not a layout; \
                 for a mask of mines, give a legend such as 'mine=1,safe=0'",
                grid.cell(index)
            )));
        }
    }
    Ok(layout)
}

/// A layout as a won game shows it: every clue, and a flag on every mine.
pub(crate) fn as_won(layout: &Layout) -> Result<Position> {
    let tile = |(index, &mine)| if mine { Tile::Flag } else { Tile::Open(layout.clue(index)) };
    Position::new(layout.grid(), layout.mines().iter().enumerate().map(tile).collect(), Some(layout.total()))
}
