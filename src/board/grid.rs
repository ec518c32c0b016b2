//! The shape of a board: its size and its neighbourhoods.

use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

use crate::budget::MAX_CELLS;
use crate::error::{Error, Result};

/// The longest side that a board may have.
pub const MAX_SIDE: usize = 1_000_000;

/// A place on a board, counted from 0 from the top left.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Cell {
    /// The row, from the top.
    pub row: usize,
    /// The column, from the left.
    pub col: usize,
}

impl Cell {
    /// The cell in `row` and `col`.
    pub const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }
}

impl From<(usize, usize)> for Cell {
    fn from((row, col): (usize, usize)) -> Self {
        Self { row, col }
    }
}

impl std::str::FromStr for Cell {
    type Err = Error;

    /// Reads `ROW,COL`, with or without the brackets that `Display` puts around it.
    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.trim().trim_start_matches('(').trim_end_matches(')').split_once(',');
        numbers
            .and_then(|(row, col)| Some(Self::new(row.trim().parse().ok()?, col.trim().parse().ok()?)))
            .ok_or_else(|| Error::Invalid(format!("{text:?} is not a cell: write ROW,COL, counting from 0")))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", self.row, self.col)
    }
}

/// Which cells a clue counts.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::VariantArray,
)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Topology {
    /// The eight cells around it.
    #[default]
    Square,
    /// The eight cells around it, wrapping at the edges; a cell reached twice counts once.
    Torus,
    /// Six cells, with odd rows shifted half a cell to the right.
    Hex,
    /// The eight cells a knight's move away.
    Knight,
}

impl Topology {
    fn steps(self, row: usize) -> &'static [(isize, isize)] {
        match self {
            Self::Square | Self::Torus => {
                &[(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]
            }
            Self::Hex if row % 2 == 1 => &[(-1, 0), (-1, 1), (0, -1), (0, 1), (1, 0), (1, 1)],
            Self::Hex => &[(-1, -1), (-1, 0), (0, -1), (0, 1), (1, -1), (1, 0)],
            Self::Knight => &[(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)],
        }
    }
}

/// A board's size and topology. The size is always within [`MAX_SIDE`] and [`MAX_CELLS`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Grid {
    width: usize,
    height: usize,
    topology: Topology,
}

impl Grid {
    /// A grid with the usual eight neighbours.
    ///
    /// # Errors
    /// If a side is zero, or the size is past the limits.
    pub fn new(width: usize, height: usize) -> Result<Self> {
        if width == 0 || height == 0 {
            return Err(Error::Invalid(format!("a {width}x{height} board has no cells")));
        }
        if width.max(height) > MAX_SIDE || width.saturating_mul(height) > MAX_CELLS {
            return Err(Error::Invalid(format!(
                "a {width}x{height} board is too large: the limit is {MAX_CELLS} cells \
                 (4096x4096), and {MAX_SIDE} to a side"
            )));
        }
        Ok(Self { width, height, topology: Topology::Square })
    }

    /// The same size with other neighbourhoods.
    #[must_use]
    pub fn with_topology(self, topology: Topology) -> Self {
        Self { topology, ..self }
    }

    /// The number of columns.
    pub fn width(self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(self) -> usize {
        self.height
    }

    /// Which cells a clue counts.
    pub fn topology(self) -> Topology {
        self.topology
    }

    /// The number of cells.
    pub fn area(self) -> usize {
        self.width * self.height
    }

    /// Whether `cell` is on the board.
    pub fn contains(self, cell: Cell) -> bool {
        cell.row < self.height && cell.col < self.width
    }

    /// Every cell, row by row.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.height).flat_map(move |row| (0..self.width).map(move |col| Cell { row, col }))
    }

    /// The cells that a clue at `cell` counts, row by row; none if it is off the board.
    pub fn neighbours_of(self, cell: impl Into<Cell>) -> impl Iterator<Item = Cell> {
        self.index_of(cell).into_iter().flat_map(move |at| self.neighbours(at)).map(move |at| self.cell(at))
    }

    /// The place of `cell` in row-by-row order, which is its number in a [`Problem`](crate::Problem);
    /// `None` if it is off the board.
    pub fn index_of(self, cell: impl Into<Cell>) -> Option<usize> {
        Some(cell.into()).filter(|&cell| self.contains(cell)).map(|cell| self.index(cell))
    }

    /// As [`Self::index_of`], for a cell that is known to be on the board.
    pub(crate) fn index(self, cell: Cell) -> usize {
        cell.row * self.width + cell.col
    }

    /// The inverse of [`Self::index`].
    pub(crate) fn cell(self, index: usize) -> Cell {
        Cell { row: index / self.width, col: index % self.width }
    }

    /// The index of `cell`, or an error that says where the board ends.
    pub(crate) fn checked_index(self, cell: Cell) -> Result<usize> {
        if self.contains(cell) {
            return Ok(self.index(cell));
        }
        Err(Error::Invalid(format!(
            "cell {cell} is off the board: rows run from 0 to {} and columns from 0 to {}",
            self.height - 1,
            self.width - 1
        )))
    }

    /// The distinct cells that a clue at `index` counts, in increasing order. A cell is never its
    /// own neighbour, and the relation is symmetric.
    pub(crate) fn neighbours(self, index: usize) -> Neighbours {
        let Cell { row, col } = self.cell(index);
        let mut found = Neighbours::default();
        // No step is longer than two, so most cells need no test for the edges.
        if row >= 2 && col >= 2 && row + 2 < self.height && col + 2 < self.width {
            let steps = self.topology.steps(row);
            for (other, &(down, right)) in found.cells.iter_mut().zip(steps) {
                *other = index.wrapping_add_signed(down * self.width as isize + right);
            }
            found.len = steps.len();
            return found;
        }
        let wraps = self.topology == Topology::Torus;
        let step = |from: usize, by: isize, side: usize| {
            if wraps {
                Some((from + side).wrapping_add_signed(by) % side)
            } else {
                from.checked_add_signed(by).filter(|&to| to < side)
            }
        };
        for &(down, right) in self.topology.steps(row) {
            if let (Some(row), Some(col)) = (step(row, down, self.height), step(col, right, self.width)) {
                let other = row * self.width + col;
                if !wraps || (other != index && !found.contains(&other)) {
                    found.cells[found.len] = other;
                    found.len += 1;
                }
            }
        }
        if wraps {
            found.cells[..found.len].sort_unstable();
        }
        found
    }
}

/// Up to eight cell indices, without an allocation.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Neighbours {
    cells: [usize; 8],
    len: usize,
}

impl Deref for Neighbours {
    type Target = [usize];

    fn deref(&self) -> &[usize] {
        &self.cells[..self.len]
    }
}

impl IntoIterator for Neighbours {
    type Item = usize;
    type IntoIter = std::iter::Take<std::array::IntoIter<usize, 8>>;

    fn into_iter(self) -> Self::IntoIter {
        self.cells.into_iter().take(self.len)
    }
}
