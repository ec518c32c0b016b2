//! Stating a position as a problem with no geometry. Cells keep their row-by-row indices.

use num_rational::BigRational;

use super::{Flags, Options};
use crate::board::{Position, Tile};
use crate::error::Result;
use crate::problem::{Prior, Problem};

impl Problem {
    /// A position as a problem, under the flags and the density of `options`. Cells are numbered row by row
    /// (see [`Grid::index_of`](crate::Grid::index_of)), and each open cell gives a clue, in order.
    ///
    /// # Errors
    /// If the density is out of range.
    pub fn of(position: &Position, options: &Options) -> Result<Self> {
        let mut problem = Self::default();
        state(position, options.flags, prior_of(position, options)?, &mut problem);
        Ok(problem)
    }
}

pub(super) fn state(position: &Position, flags: Flags, prior: Prior, problem: &mut Problem) {
    problem.reset(position.grid().area(), prior);
    for (index, &tile) in position.tiles().iter().enumerate() {
        if let Tile::Open(mines) = tile {
            problem.fix(index, false);
            problem.push_clue(position.grid().neighbours(index), mines.into());
        } else if tile == Tile::Safe {
            problem.fix(index, false);
        } else if flags.takes_for_mine(tile) {
            problem.fix(index, true);
        }
    }
}

pub(super) fn prior_of(position: &Position, options: &Options) -> Result<Prior> {
    match options.density_of(position) {
        Some(density) => Prior::Density(density.clone()).checked(),
        None => Ok(position.mines().map_or(Prior::Uniform, Prior::Total)),
    }
}

impl Options {
    /// The density that applies to `position`: that of these options, or else its own.
    pub(crate) fn density_of<'a>(&'a self, position: &'a Position) -> Option<&'a BigRational> {
        self.density.as_ref().or(position.density())
    }
}

impl Flags {
    #[inline(always)]
    pub(crate) fn takes_for_mine(self, tile: Tile) -> bool {
        matches!(tile, Tile::Mine) | (matches!(tile, Tile::Flag) & (self == Self::Trust))
    }
}
