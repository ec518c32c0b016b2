//! What a player sees.

use std::sync::Arc;

use num_rational::BigRational;

use super::{Cell, Grid, Topology};
use crate::error::{Error, Result};

/// What one cell shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tile {
    /// Not opened.
    Hidden,
    /// Flagged by the player, who may be wrong.
    Flag,
    /// Known to be a mine, whether or not flags are trusted.
    Mine,
    /// Opened, showing how many of its neighbours are mines (0 to 8).
    Open(u8),
    /// Known to be safe, and showing no number.
    Safe,
}

impl Tile {
    /// Whether the cell is shown to be safe, with a number or without.
    #[inline(always)]
    pub fn is_open(self) -> bool {
        matches!(self, Self::Open(_) | Self::Safe)
    }
}

/// A board as a player sees it, with its mine total if that is known.
///
/// A position need not be possible: finding that out is the job of [`analyze`](crate::analyze).
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Position {
    grid: Grid,
    tiles: Vec<Tile>,
    mines: Option<usize>,
    /// Shared, so that the many copies of a position in a search stay small.
    density: Option<Arc<BigRational>>,
    is_lost: bool,
    /// The cells whose tiles are assumed and were not seen, by index and in order.
    assumed: Vec<usize>,
}

impl Position {
    /// A position from its tiles, row by row. `mines` counts the whole board, flags included.
    ///
    /// # Errors
    /// If the tiles do not fill the grid, or a clue is above 8.
    pub fn new(grid: Grid, tiles: Vec<Tile>, mines: Option<usize>) -> Result<Self> {
        if tiles.len() != grid.area() {
            return Err(Error::Invalid(format!(
                "a {}x{} board has {} cells, but {} were given",
                grid.width(),
                grid.height(),
                grid.area(),
                tiles.len()
            )));
        }
        if let Some(index) = tiles.iter().position(|tile| matches!(tile, Tile::Open(9..))) {
            return Err(Error::Invalid(format!("the clue at {} is above 8", grid.cell(index))));
        }
        Ok(Self { grid, tiles, mines, density: None, is_lost: false, assumed: Vec::new() })
    }

    /// A board on which nothing is open yet.
    pub fn hidden(grid: Grid, mines: Option<usize>) -> Self {
        let tiles = vec![Tile::Hidden; grid.area()];
        Self { grid, tiles, mines, density: None, is_lost: false, assumed: Vec::new() }
    }

    /// The size and topology.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// The number of mines on the whole board, flags included.
    pub fn mines(&self) -> Option<usize> {
        self.mines
    }

    /// Each cell's own chance of a mine, if the input gave one and there is no total.
    /// [`Options::density`](crate::Options::density) comes before both.
    pub fn density(&self) -> Option<&BigRational> {
        self.density.as_deref()
    }

    /// Whether this was read from a game that has since been lost. The tiles are what the player saw
    /// before the last click.
    pub fn is_lost(&self) -> bool {
        self.is_lost
    }

    /// Every tile, row by row.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// What `cell` shows, or `None` if it is off the board.
    pub fn tile(&self, cell: impl Into<Cell>) -> Option<Tile> {
        self.grid.index_of(cell).map(|index| self.tiles[index])
    }

    /// Changes what `cell` shows.
    ///
    /// # Errors
    /// If the cell is off the board, or the tile is a clue above 8.
    pub fn set_tile(&mut self, cell: impl Into<Cell>, tile: Tile) -> Result<()> {
        let cell = cell.into();
        if matches!(tile, Tile::Open(9..)) {
            return Err(Error::Invalid(format!("the clue at {cell} is above 8")));
        }
        self.grid.checked_index(cell).map(|index| self.set(index, tile))
    }

    /// The same tiles with another total, which takes the place of a density.
    #[must_use]
    pub fn with_mines(self, mines: Option<usize>) -> Self {
        Self { mines, density: self.density.filter(|_| mines.is_none()), ..self }
    }

    /// The same tiles with other neighbourhoods.
    #[must_use]
    pub fn with_topology(self, topology: Topology) -> Self {
        Self { grid: self.grid.with_topology(topology), ..self }
    }

    /// The same tiles with a density in place of a total.
    pub(crate) fn with_density(self, density: BigRational) -> Self {
        Self { mines: None, density: Some(Arc::new(density)), ..self }
    }

    /// The same tiles, as those of a game that the next click lost.
    pub(crate) fn into_lost(self) -> Self {
        Self { is_lost: true, ..self }
    }

    /// As [`Self::set_tile`], for a tile that the player has not seen.
    pub(crate) fn assume_tile(&mut self, cell: Cell, tile: Tile) -> Result<()> {
        let index = self.grid.checked_index(cell)?;
        if let (Err(place), true) = (self.assumed.binary_search(&index), self.tiles[index] != tile) {
            self.assumed.insert(place, index);
        }
        self.set_tile(cell, tile)
    }

    /// The same tiles, of which those at these indices are assumed.
    pub(crate) fn with_assumed(self, indices: &[usize]) -> Self {
        let assumed = (0..self.tiles.len()).filter(|index| indices.binary_search(index).is_ok()).collect();
        Self { assumed, ..self }
    }

    /// The cells whose tiles are assumed, by index.
    pub(crate) fn assumed(&self) -> &[usize] {
        &self.assumed
    }

    /// Whether a cell can no longer be clicked. One that is only assumed safe counts as open for the clues, but it
    /// is still covered, and will show a number.
    pub(crate) fn is_uncovered(&self, index: usize) -> bool {
        let is_assumed_safe = self.tiles[index] == Tile::Safe && self.assumed.binary_search(&index).is_ok();
        self.tiles[index].is_open() && !is_assumed_safe
    }

    /// Changes the tile at a row-by-row index.
    pub(crate) fn set(&mut self, index: usize, tile: Tile) {
        debug_assert!(!matches!(tile, Tile::Open(9..)));
        self.tiles[index] = tile;
    }
}
