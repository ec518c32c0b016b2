//! The first clicks from which logic alone clears a layout.

use super::{Detail, Puzzle, SolveOptions, solve};
use crate::{Layout, Limit, Result, Tile};

/// By cell, row by row: whether logic alone clears the layout from a first click there. The inner error is the limit
/// that stopped the work.
///
/// # Errors
/// As [`solve`].
pub fn all_clicks(layout: &Layout, options: &SolveOptions) -> Result<Result<Vec<bool>, Limit>> {
    let options = SolveOptions { detail: Detail::Verdict, engine: options.engine.start(), ..options.clone() };
    let mut clears = Vec::from_iter(layout.mines().iter().map(|&mine| mine.then_some(false)));
    while let Some(start) = clears.iter().position(Option::is_none) {
        let click = layout.grid().cell(start);
        let outcome = solve(&Puzzle::of_layout(layout, click)?, &options)?;
        if let Some(limit) = outcome.limit {
            return Ok(Err(limit));
        }
        // A cell that was reached from here leads no further than this one, and the zeros of one opening are alike.
        let opened = layout.click(click)?;
        for (cell, clears) in clears.iter_mut().enumerate().filter(|it| it.1.is_none()) {
            let is_alike = cell == start || opened.tiles()[cell] == Tile::Open(0);
            *clears =
                (is_alike || !outcome.solved && outcome.mines[cell].is_some()).then_some(outcome.solved);
        }
    }
    Ok(Ok(clears.into_iter().flatten().collect()))
}
