//! Remembering what was worked out for the first positions of a game, which recur in game after game.

use rustc_hash::FxHashMap;

use crate::board::{Position, Tile};

/// Positions with more open cells than this seldom recur, and larger ones take too much room.
const MOST_OPEN: usize = 12;
const MOST_CELLS: usize = 1024;

/// For results that depend on the position alone, so that remembering one changes no game.
#[derive(Debug)]
pub struct Memo<T> {
    known: FxHashMap<Position, T>,
    capacity: usize,
}

impl<T: Clone> Memo<T> {
    /// It keeps the first `capacity` results.
    pub fn new(capacity: usize) -> Self {
        Self { known: FxHashMap::default(), capacity }
    }

    /// The result for this position, which is worked out unless it is kept.
    pub fn recall_or(&mut self, position: &Position, work_out: impl FnOnce() -> T) -> T {
        let open = position.tiles().iter().filter(|tile| matches!(tile, Tile::Open(_)));
        if position.tiles().len() > MOST_CELLS || open.count() > MOST_OPEN {
            return work_out();
        }
        if let Some(known) = self.known.get(position) {
            return known.clone();
        }
        let result = work_out();
        if self.known.len() < self.capacity {
            self.known.insert(position.clone(), result.clone());
        }
        result
    }
}
