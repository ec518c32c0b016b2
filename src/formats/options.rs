//! What the user says about an input, beyond what it says itself.

use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use super::board::layout_of;
use super::text::invalid;
use super::{Board, Format, Legend, Reading};
use crate::board::{Cell, Layout, Position, Topology};
use crate::error::Result;
use crate::wording::counted;

/// How to read an input.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The format, where the content should not decide.
    pub format: Option<Format>,
    /// What the symbols of a grid or an array mean.
    pub legend: Option<Legend>,
    /// The mine total, in place of the input's own.
    pub mines: Option<usize>,
    /// The topology, in place of the input's own.
    pub topology: Option<Topology>,
    /// A layout's first click, in place of the input's own.
    pub click: Option<Cell>,
    pub(crate) scanner: Option<Arc<dyn Scanner>>,
}

/// Reads a PNG or JPEG screenshot.
pub(crate) trait Scanner: Debug + Send + Sync + RefUnwindSafe {
    fn scan(&self, bytes: &[u8]) -> Result<Reading>;
}

impl ReadOptions {
    pub(crate) fn apply(&self, reading: Reading) -> Result<Reading> {
        let is_settled = self.mines.is_some() || self.click.is_some();
        self.shaped(if is_settled { Reading { doubt: None, ..reading } } else { reading.undoubted()? })
    }

    /// The reading with this topology, total and first click.
    pub(super) fn shaped(&self, reading: Reading) -> Result<Reading> {
        let topology = self.topology.unwrap_or(reading.board.grid().topology());
        let reading = match self.click {
            Some(_) => Reading { board: reading.game_or_board(self.click), dealt: None, ..reading },
            None => reading,
        };
        let board = match reading.board {
            Board::Position(position) => self.position(position.with_topology(topology))?,
            Board::Layout(layout, click) => self.layout(
                Layout::new(layout.grid().with_topology(topology), layout.mines().to_vec())?,
                click,
            )?,
        };
        Ok(Reading { board, ..reading })
    }

    fn position(&self, position: Position) -> Result<Board> {
        if self.click.is_some() {
            let layout =
                layout_of(&position).map_err(|why| invalid(format!("--click opens a layout: {why}")))?;
            return self.layout(layout, None);
        }
        let mines = self.mines.or(position.mines());
        Ok(Board::Position(position.with_mines(mines)))
    }

    fn layout(&self, layout: Layout, own_click: Option<Cell>) -> Result<Board> {
        if let Some(mines) = self.mines.filter(|&mines| mines != layout.total()) {
            return Err(invalid(format!("this layout has {}, not {mines}", counted(layout.total(), "mine"))));
        }
        let click = self.click.or(own_click);
        click.map(|cell| layout.grid().checked_index(cell)).transpose()?;
        Ok(Board::Layout(layout, click))
    }
}
