//! Pencil puzzles: positions that exactly one layout fits, and from which no clue can be taken.
//!
//! Every safe cell starts open, and each clue in turn is taken away if the rest still decide every cell. Taking a
//! clue away never rules a layout out, so one that was needed once is needed at the end.

use super::search::SearchLimits;
use super::sketch::{Sketch, Spot};
use super::{Generator, Item};
use crate::board::{Position, Tile};
use crate::error::Result;
use crate::play::Dice;
use crate::puzzle::{Detail, Puzzle, SolveOptions, solve};

/// With no total, nothing decides a mine that has only mines around it, and such a layout is dealt again.
const MOST_DEALS: usize = 1000;

pub fn item(generator: &Generator, limits: &SearchLimits, dice: &mut Dice) -> Result<Option<Item>> {
    let options =
        SolveOptions { detail: Detail::Verdict, engine: limits.options().clone(), ..Default::default() };
    let is_unique = |position: &Position| -> Result<bool> {
        let outcome = solve(&Puzzle::of_position(position, &options.engine)?, &options)?;
        outcome.limit.inspect(|&limit| limits.stop(limit));
        Ok(outcome.solved)
    };
    for _ in (0..MOST_DEALS).take_while(|_| limits.reached().is_none()) {
        let sketch = Sketch::scatter(generator.board, 1.0, dice);
        let (Item { position, layout, .. }, mut clues) = (sketch.item(), sketch.all(Spot::Open));
        let mut position = position.with_mines(generator.total.then_some(generator.board.mines()));
        if !is_unique(&position)? {
            continue;
        }
        for &cell in dice.choose(&mut clues, usize::MAX).iter().take_while(|_| limits.reached().is_none()) {
            let clue = position.tiles()[cell];
            position.set(cell, Tile::Hidden);
            if !is_unique(&position)? {
                position.set(cell, clue);
            }
        }
        return Ok(Some(Item::new(position, layout)));
    }
    Ok(None)
}
