//! Why a position is impossible.

use std::fmt;
use std::ops::RangeInclusive;

use super::Flags;
use crate::board::{Cell, Position, Tile};
use crate::budget::{Budget, Limit};
use crate::error::Result;
use crate::problem::{Prior, Problem};
use crate::solve::{BlamedTotal, Core, Resolution};
use crate::wording::counted;

/// A conflict's words name about this many cells at most.
const NAMED_CELLS: usize = 12;

/// Clues and flags that cannot all hold, with or without the mine total.
///
/// Open cells count as safe whether or not their clues are listed. Its `Display` is a sentence for
/// a player.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Conflict {
    cells: Vec<Cell>,
    tiles: Vec<Tile>,
    total: Option<BlamedTotal>,
    unfinished: Option<Limit>,
}

impl Conflict {
    /// The clues and flags, row by row. Without any one of them the rest can hold, unless
    /// [`Self::unfinished`] says otherwise.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// Whether the mine total is part of the conflict. It is only if the clues and flags alone can hold.
    pub fn total(&self) -> bool {
        self.total.is_some()
    }

    /// If the total is to blame: the fewest and the most mines that the position allows. Some
    /// totals between the two may be impossible as well. On a board too wide to count it is `None`, should
    /// the search for the two fail: see [`Self::bounds`].
    pub fn feasible(&self) -> Option<RangeInclusive<usize>> {
        self.total.as_ref().filter(|total| total.is_tight).map(|total| total.bounds.clone())
    }

    /// If the total is to blame: a range that the total of every layout is proved to be in. It is
    /// [`Self::feasible`] where that is known, and otherwise may be wider.
    pub fn bounds(&self) -> Option<RangeInclusive<usize>> {
        self.total.as_ref().map(|total| total.bounds.clone())
    }

    /// The limit that kept the conflict from being made minimal, if one did.
    pub fn unfinished(&self) -> Option<Limit> {
        self.unfinished
    }

    /// Finds a minimal conflict in a position, if it has an impossible resolution.
    pub(super) fn find(
        position: &Position,
        flags: Flags,
        resolution: &Resolution,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let (problem, sources) = droppable(position, flags);
        Ok(Core::of(&problem, resolution, budget)?.map(|Core { clues, total, unfinished }| Self {
            cells: clues.iter().map(|&clue| position.grid().cell(sources[clue])).collect(),
            tiles: clues.iter().map(|&clue| position.tiles()[sources[clue]]).collect(),
            total,
            unfinished,
        }))
    }
}

/// The position with each flag as a clue of its own, so that it can be dropped; and the cell that
/// each clue comes from.
fn droppable(position: &Position, flags: Flags) -> (Problem, Vec<usize>) {
    let prior = position.mines().map_or(Prior::Uniform, Prior::Total);
    let (mut problem, mut sources) = (Problem::blank(position.grid().area(), prior), Vec::new());
    for (index, &tile) in position.tiles().iter().enumerate() {
        if let Tile::Open(mines) = tile {
            problem.fix(index, false);
            problem.push_clue(position.grid().neighbours(index), mines.into());
        } else if flags.takes_for_mine(tile) {
            problem.push_clue([index], 1);
        } else {
            if tile == Tile::Safe {
                problem.fix(index, false);
            }
            continue;
        }
        sources.push(index);
    }
    (problem, sources)
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |(cell, tile): (&Cell, &Tile)| match tile {
            Tile::Open(mines) => format!("the {mines} at {cell}"),
            Tile::Flag => format!("the flag at {cell}"),
            _ => format!("the mine at {cell}"),
        };
        let named = if self.cells.len() > NAMED_CELLS + 1 { NAMED_CELLS } else { self.cells.len() };
        let mut parts: Vec<String> = self.cells.iter().zip(&self.tiles).take(named).map(name).collect();
        if named < self.cells.len() {
            parts.push(format!("{} more clues and flags", self.cells.len() - named));
        }
        parts.extend(
            self.total.as_ref().map(|total| format!("the total of {}", counted(total.mines, "mine"))),
        );
        match parts.as_slice() {
            [only] if self.total() => write!(f, "{only} does not fit on the hidden cells")?,
            [only] => write!(f, "{only} has too few hidden neighbours")?,
            [first, second] => write!(f, "{first} and {second} cannot both hold")?,
            [most @ .., last] => write!(f, "{} and {last} cannot all hold", most.join(", "))?,
            [] => {}
        }
        if let Some(BlamedTotal { mines: total, bounds, is_tight }) = &self.total {
            match (*bounds.start(), *bounds.end()) {
                (fewest, _) if !is_tight && *total < fewest => {
                    write!(f, "; the position needs at least {}", counted(fewest, "mine"))?
                }
                (_, most) if !is_tight && *total > most => {
                    write!(f, "; the position allows at most {}", counted(most, "mine"))?
                }
                _ if !is_tight => {}
                (fewest, most) if fewest == most => {
                    write!(f, "; the position needs exactly {}", counted(most, "mine"))?
                }
                (fewest, most) => {
                    write!(f, "; the position allows from {fewest} to {}", counted(most, "mine"))?
                }
            }
            if *is_tight && bounds.contains(total) {
                write!(f, ", but not {total}")?;
            }
        }
        self.unfinished
            .map_or(Ok(()), |limit| write!(f, " ({limit} stopped the search for a smaller conflict)"))
    }
}
