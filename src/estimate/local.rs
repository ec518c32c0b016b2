//! What is to be estimated, and why it may not be.

use crate::budget::Limit;
use crate::problem::Problem;

/// Unknown cells that clues join together, each with a row and a column.
pub(crate) struct PlacedComponent {
    /// Only its clues are used, and none of its cells is known.
    pub problem: Problem,
    pub places: Vec<(usize, usize)>,
}

impl PlacedComponent {
    /// The cells of a clue, and how many of them are mines.
    pub(super) fn clue(&self, index: usize) -> (impl Iterator<Item = usize> + Clone, usize) {
        let (cells, mines) = self.problem.clue(index);
        (cells.iter().map(|&cell| cell as usize), mines)
    }

    pub(super) fn clues(&self) -> impl Iterator<Item = (impl Iterator<Item = usize> + Clone, usize)> + Clone {
        (0..self.problem.clue_count()).map(|index| self.clue(index))
    }
}

/// What a layout weighs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Weight {
    /// 1 if it has this many mines, and otherwise 0.
    Total(usize),
    /// This number, the odds of a mine, to the power of its number of mines.
    Fugacity(f64),
}

/// A problem whose cells have places, such that the cells of each clue lie close together.
pub(crate) struct LocalProblem {
    pub components: Vec<PlacedComponent>,
    /// How many unknown cells no clue counts.
    pub untouched: usize,
}

/// Why an estimate that was asked for is not given.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NoEstimate {
    /// A limit was reached first.
    #[error("{0} was reached before the first rough answer")]
    Limit(#[from] Limit),
    /// An impossible position would give numbers that mean nothing.
    #[error("no layout was found, so the position may be impossible")]
    NoLayout,
    /// The problem is not a position on a grid.
    #[error("the method needs a grid, which rules and problems do not have")]
    NoGrid,
    /// This happens on a torus, and with knight's moves.
    #[error("too many clues overlap in one place for the method")]
    Crowded,
    /// The method failed on this position.
    #[error("the sweeps by rows and by columns never came to agree")]
    Unsettled,
    /// Probabilities can be estimated one phase at a time, but layouts are drawn from all at once.
    #[error("a wire divides the layouts into phases, and draws could miss one: assume one of its cells")]
    Phases,
}

impl LocalProblem {
    pub(super) fn touched(&self) -> usize {
        self.components.iter().map(|component| component.places.len()).sum()
    }

    /// Each component, after the number of its first cell among all the touched ones.
    pub(super) fn numbered(&self) -> impl Iterator<Item = (usize, &PlacedComponent)> {
        self.components
            .iter()
            .scan(0, |next, it| Some((std::mem::replace(next, *next + it.places.len()), it)))
    }

    /// For each clue, the gap between it and the sum of its cells' probabilities.
    pub(super) fn residuals(&self, probabilities: &[f64]) -> impl Iterator<Item = f64> {
        self.numbered().flat_map(move |(first, component)| {
            component.clues().map(move |(cells, mines)| {
                cells.map(|cell| probabilities[first + cell]).sum::<f64>() - mines as f64
            })
        })
    }
}
