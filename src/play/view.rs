//! What a player sees, and what single clues and pairs of them prove, kept up to date move by move.
//!
//! Nothing here knows the layout. Single clues, and then pairs of clues, find nearly every safe cell at a
//! small fraction of the cost of a count. They only save time: whatever they find, a count would find too.

use super::around::Around;
use crate::board::{Position, Tile};
use crate::play::Board;

/// How hard to look for a safe cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LocalRules {
    SingleClues,
    /// Pairs too, but only those in which one clue has all the hidden cells of the other.
    Subsets,
    Pairs,
}

/// What a cell that is not open "wants": so many that no flags or neighbours make it look like a clue.
const NO_CLUE: u8 = 64;

#[derive(Debug, Clone, Copy)]
struct Counts {
    /// Neighbours that are neither open nor flagged.
    hidden: u8,
    /// The clue (or [`NO_CLUE`]) less the flags around it.
    wanted: u8,
    /// Whether the cell is in `View::changed`.
    changed: bool,
    /// Scratch for `View::compare`; zero between calls.
    shared: u8,
}

impl Counts {
    fn is_live_clue(self) -> bool {
        self.wanted <= 8 && self.hidden > 0
    }

    fn decides_its_neighbours(self) -> bool {
        self.hidden > 0 && (self.wanted == 0 || self.wanted == self.hidden)
    }
}

#[derive(Debug, Clone)]
pub(super) struct View {
    position: Position,
    around: Around,
    counts: Vec<Counts>,
    flags: usize,
    /// Cells proved safe; some may be open by now.
    safe: Vec<usize>,
    /// Clues that decide their neighbours.
    ready: Vec<usize>,
    /// Clues that have changed since they were last compared with their fellows.
    changed: Vec<usize>,
    fellows: Vec<usize>,
}

impl View {
    pub fn new(board: Board) -> Self {
        let mut view = Self {
            position: Position::hidden(board.grid(), Some(board.mines())),
            around: Around::new(board.grid()),
            counts: Vec::new(),
            flags: 0,
            safe: Vec::new(),
            ready: Vec::new(),
            changed: Vec::new(),
            fellows: Vec::new(),
        };
        view.clear();
        view
    }

    /// Hides every cell again.
    pub fn clear(&mut self) {
        let cells = 0..self.position.grid().area();
        cells.clone().for_each(|index| self.position.set(index, Tile::Hidden));
        let fresh = |index| Counts {
            hidden: self.around.of(index).len() as u8,
            wanted: NO_CLUE,
            changed: false,
            shared: 0,
        };
        self.counts.clear();
        self.counts.extend(cells.map(fresh));
        self.flags = 0;
        self.safe.clear();
        self.ready.clear();
        self.changed.clear();
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn around(&self) -> &Around {
        &self.around
    }

    pub fn flags(&self) -> usize {
        self.flags
    }

    pub fn is_hidden(&self, index: usize) -> bool {
        self.position.tiles()[index] == Tile::Hidden
    }

    /// The hidden cell at `index` has been opened, and shows `clue`.
    pub fn show(&mut self, index: usize, clue: u8) {
        self.add_clue(index, clue);
        self.tell_neighbours(index, 0);
    }

    /// Takes a cell for safe without opening it, unless it is no longer hidden.
    pub fn set_aside(&mut self, index: usize) {
        if self.is_hidden(index) {
            self.position.set(index, Tile::Safe);
            self.tell_neighbours(index, 0);
        }
    }

    /// As [`Self::show`], for a cell that was set aside.
    #[inline]
    pub fn add_clue(&mut self, index: usize, clue: u8) {
        self.position.set(index, Tile::Open(clue));
        self.counts[index].wanted -= NO_CLUE - clue;
        Self::notice(&mut self.counts[index], index, &mut self.ready, &mut self.changed);
    }

    /// The cell at `index` has been proved to be a mine, or to be safe.
    pub fn conclude(&mut self, index: usize, mine: bool) {
        if !self.is_hidden(index) {
            return;
        }
        if mine {
            self.position.set(index, Tile::Flag);
            self.flags += 1;
            self.tell_neighbours(index, 1);
        } else {
            self.safe.push(index);
        }
    }

    /// A hidden cell that is certainly safe. Mines that are proved on the way are flagged.
    pub fn next_safe(&mut self, local_rules: LocalRules) -> Option<usize> {
        loop {
            if let Some(index) = self.safe.pop() {
                if self.is_hidden(index) {
                    return Some(index);
                }
            } else if let Some(clue) = self.ready.pop() {
                let Counts { hidden, wanted, .. } = self.counts[clue];
                if hidden > 0 {
                    self.conclude_around(clue, None, wanted > 0);
                }
            } else if local_rules != LocalRules::SingleClues {
                let clue = self.changed.pop()?;
                self.counts[clue].changed = false;
                self.compare(clue, local_rules == LocalRules::Subsets);
            } else {
                return None;
            }
        }
    }

    fn tell_neighbours(&mut self, index: usize, mines: u8) {
        for other in self.around.of(index) {
            let counts = &mut self.counts[other];
            counts.hidden -= 1;
            counts.wanted -= mines;
            Self::notice(counts, other, &mut self.ready, &mut self.changed);
        }
    }

    #[inline]
    fn notice(counts: &mut Counts, index: usize, ready: &mut Vec<usize>, changed: &mut Vec<usize>) {
        if counts.decides_its_neighbours() {
            ready.push(index);
        } else if counts.is_live_clue() && !counts.changed {
            counts.changed = true;
            changed.push(index);
        }
    }

    /// Settles the hidden neighbours of `clue`, but for those of `other`.
    fn conclude_around(&mut self, clue: usize, other: Option<usize>, mine: bool) {
        let (mut cells, mut count) = ([0; 8], 0);
        for index in self.around.of(clue).filter(|&index| self.is_hidden(index)) {
            if other.is_none_or(|other| self.around.of(other).all(|shared| shared != index)) {
                cells[count] = index;
                count += 1;
            }
        }
        cells[..count].iter().for_each(|&index| self.conclude(index, mine));
    }

    /// If one clue wants more than another by all the cells that it alone has, those cells are mines, and
    /// the cells that the other alone has are safe.
    fn compare(&mut self, clue: usize, only_subsets: bool) {
        if !self.counts[clue].is_live_clue() {
            return;
        }
        for index in self.around.of(clue).filter(|&index| self.position.tiles()[index] == Tile::Hidden) {
            for other in self.around.of(index).filter(|&other| other != clue) {
                let counts = &mut self.counts[other];
                if counts.is_live_clue() {
                    if counts.shared == 0 {
                        self.fellows.push(other);
                    }
                    counts.shared += 1;
                }
            }
        }
        let mut found = None;
        for other in self.fellows.drain(..) {
            let shared = std::mem::take(&mut self.counts[other].shared);
            for (rich, poor) in [(clue, other), (other, clue)] {
                let (a, b) = (self.counts[rich], self.counts[poor]);
                let may_compare = !only_subsets || a.hidden.min(b.hidden) == shared;
                if a.wanted == b.wanted + (a.hidden - shared)
                    && a.hidden + b.hidden > 2 * shared
                    && may_compare
                {
                    found = Some((rich, poor));
                }
            }
        }
        if let Some((rich, poor)) = found {
            self.conclude_around(rich, Some(poor), true);
            self.conclude_around(poor, Some(rich), false);
            // It may have more to say with another fellow.
            Self::notice(&mut self.counts[clue], clue, &mut self.ready, &mut self.changed);
        }
    }
}
