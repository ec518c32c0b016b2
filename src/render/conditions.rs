//! What a result rests on besides its tiles. A report that is read later must say so itself.

use std::borrow::Cow;

use crate::{Options, Position, Tile};

impl Options {
    /// The position as it is counted: a density takes the place of its total.
    pub(crate) fn with_prior<'a>(&self, position: &'a Position) -> Cow<'a, Position> {
        let with_density = |density| Cow::Owned(position.clone().with_density(density));
        self.density.clone().map_or(Cow::Borrowed(position), with_density)
    }
}

/// Phrases for a heading: what was assumed, and that the game was lost.
pub(super) fn conditions(position: &Position) -> impl Iterator<Item = String> {
    let claim = |&index: &usize| {
        let cell = position.grid().cell(index);
        match position.tiles()[index] {
            Tile::Open(clue) => format!("{cell} shows {clue}"),
            Tile::Safe => format!("{cell} is safe"),
            _ => format!("{cell} is a mine"),
        }
    };
    let claims: Vec<String> = position.assumed().iter().map(claim).collect();
    let assumed = (!claims.is_empty()).then(|| format!("assuming that {}", claims.join(" and ")));
    position.is_lost().then(|| "a lost game, before its last click".into()).into_iter().chain(assumed)
}
