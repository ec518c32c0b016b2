//! Single clues, applied to a whole square-grid board at once with vector instructions.
//!
//! Most of an ordinary position is settled by single clues. Doing that here, a byte to a cell,
//! leaves the general machinery only the few clues that are still open.

use super::Flags;
use crate::board::{Position, Tile, Topology};
use crate::problem::{Prior, Problem, Value, refill};
use crate::simd::vectorised;

/// Cell states. Summed over a cell's neighbours, they give a count of each in one nibble.
const UNKNOWN: u8 = 0x01;
const MINE: u8 = 0x10;
/// The number of a cell that is not open. No count of neighbours equals it.
const NO_CLUE: u8 = 0x7f;
/// What a clue says of its unknown neighbours.
const ALL_SAFE: u8 = 1;
const ALL_MINES: u8 = 2;
/// A long chain of deductions moves one cell a sweep, so it is left to be followed clue by clue.
const MOST_SWEEPS: usize = 24;
const BLOCK: usize = 32;

/// Planes with a blank column after each row, and blank margins before and after.
#[derive(Debug, Default)]
pub(super) struct Sweeper {
    states: Vec<u8>,
    numbers: Vec<u8>,
    verdicts: Vec<u8>,
    stride: usize,
    /// Where the board starts in a plane, and its length in whole blocks.
    start: usize,
    len: usize,
}

impl Sweeper {
    /// States the position as `statement::state` would, but on a square grid with the settled clues left out.
    pub fn state(&mut self, position: &Position, flags: Flags, prior: Prior, problem: &mut Problem) {
        if position.grid().topology() != Topology::Square {
            return super::statement::state(position, flags, prior, problem);
        }
        problem.reset(position.grid().area(), prior);
        vectorised(
            #[inline(always)]
            || {
                self.load(position, flags, &mut problem.values);
                for _ in 0..MOST_SWEEPS {
                    if !self.sweep() {
                        break;
                    }
                }
                self.record_values(&mut problem.values);
                self.judge_clues(|unknown, mines, number| {
                    u8::from((number != NO_CLUE) & ((unknown > 0) | (mines != number)))
                });
            },
        );
        self.record_open_clues(problem);
    }

    #[inline(always)]
    fn load(&mut self, position: &Position, flags: Flags, values: &mut [Value]) {
        let (width, height) = (position.grid().width(), position.grid().height());
        self.stride = width + 1;
        self.start = self.stride + 1;
        self.len = (self.stride * height).next_multiple_of(BLOCK);
        let size = self.len + 2 * self.start;
        refill(&mut self.states, size, 0);
        refill(&mut self.numbers, size, NO_CLUE);
        refill(&mut self.verdicts, size, 0);
        for (row, (tiles, values)) in position.tiles().chunks(width).zip(values.chunks_mut(width)).enumerate()
        {
            let at = self.start + row * self.stride;
            let planes = self.states[at..at + width].iter_mut().zip(&mut self.numbers[at..at + width]);
            for (((state, number), &tile), value) in planes.zip(tiles).zip(values) {
                *number = if let Tile::Open(number) = tile { number } else { NO_CLUE };
                let (open, mine) = (tile.is_open(), flags.takes_for_mine(tile));
                *state = u8::from(!open & !mine) * UNKNOWN + u8::from(mine) * MINE;
                *value = if open {
                    Value::GivenSafe
                } else if mine {
                    Value::GivenMine
                } else {
                    Value::Unknown
                };
            }
        }
    }

    /// Sets each cell's verdict from its unknown neighbours, its known mines and its number.
    #[inline(always)]
    fn judge_clues(&mut self, judge: impl Fn(u8, u8, u8) -> u8) {
        for at in (self.start..self.start + self.len).step_by(BLOCK) {
            let sums = fold_neighbours(&self.states, at, self.stride, u8::wrapping_add);
            let numbers = block(&self.numbers, at);
            let verdicts: [u8; BLOCK] =
                std::array::from_fn(|i| judge(sums[i] & 0xf, sums[i] >> 4, numbers[i]));
            self.verdicts[at..at + BLOCK].copy_from_slice(&verdicts);
        }
    }

    /// Returns whether any cell was settled. One that clues disagree on becomes a mine, and the
    /// clue that this breaks stays open for the contradiction to be found.
    #[inline(always)]
    fn sweep(&mut self) -> bool {
        self.judge_clues(|unknown, mines, number| {
            (u8::from(mines == number) * ALL_SAFE) | (u8::from(mines + unknown == number) * ALL_MINES)
        });
        let mut changed = false;
        for at in (self.start..self.start + self.len).step_by(BLOCK) {
            let verdicts = fold_neighbours(&self.verdicts, at, self.stride, |a, b| a | b);
            let old = block(&self.states, at);
            let new: [u8; BLOCK] = std::array::from_fn(|i| {
                let settled = if verdicts[i] & ALL_MINES != 0 { MINE } else { 0 };
                if (old[i] == UNKNOWN) & (verdicts[i] != 0) { settled } else { old[i] }
            });
            changed |= new != old;
            self.states[at..at + BLOCK].copy_from_slice(&new);
        }
        changed
    }

    #[inline(always)]
    fn record_values(&self, values: &mut [Value]) {
        let rows = self.states[self.start..].chunks(self.stride);
        for (values, states) in values.chunks_mut(self.stride - 1).zip(rows) {
            for (value, &state) in values.iter_mut().zip(states) {
                let settled = (*value == Value::Unknown) & (state != UNKNOWN);
                *value = if settled { Value::single(state == MINE) } else { *value };
            }
        }
    }

    fn record_open_clues(&self, problem: &mut Problem) {
        let (words, _) = self.verdicts[self.start..self.start + self.len].as_chunks::<8>();
        let (stride, width) = (self.stride as isize, self.stride as isize - 1);
        let steps = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];
        let steps = steps.map(|(down, right)| (down * stride + right, down * width + right));
        for (index, word) in words.iter().enumerate() {
            let mut open = u64::from_le_bytes(*word);
            while open != 0 {
                let offset = 8 * index + open.trailing_zeros() as usize / 8;
                open &= open - 1;
                let (at, cell) = (self.start + offset, offset - (offset as u32 / stride as u32) as usize);
                // Each neighbour is written to the next place, which only an unknown one keeps.
                let (mut cells, mut sum) = ([0; 16], 0);
                for (in_plane, on_board) in steps {
                    cells[usize::from(sum & 0xf)] = cell.wrapping_add_signed(on_board);
                    sum += self.states[at.wrapping_add_signed(in_plane)];
                }
                // Too many mines wraps around to a need that is just as impossible.
                let need = usize::from(self.numbers[at]).wrapping_sub((sum >> 4).into());
                problem.push_clue(cells[..usize::from(sum & 0xf)].iter().copied(), need);
            }
        }
    }
}

#[inline(always)]
fn block(plane: &[u8], at: usize) -> [u8; BLOCK] {
    *plane[at..].first_chunk().expect("planes end in a margin")
}

/// Combines the eight neighbours of each of a block of cells.
#[inline(always)]
fn fold_neighbours(plane: &[u8], at: usize, stride: usize, combine: impl Fn(u8, u8) -> u8) -> [u8; BLOCK] {
    let mut result = block(plane, at - 1);
    let (above, below) = (at - stride, at + stride);
    for other in [above - 1, above, above + 1, at + 1, below - 1, below, below + 1] {
        let other = block(plane, other);
        result = std::array::from_fn(|i| combine(result[i], other[i]));
    }
    result
}
