//! What each cell shows in each layout, arranged for the endgame search.

use super::counted::CountedPosition;
use super::layouts::Layouts;
use super::shape::Shape;
use crate::budget::{Budget, Limit};
use crate::memory::{reserve, reserve_filled};

pub(super) const BLOCK: usize = 16;
/// Sixteen cells of one layout. An entry is zero for a mine, and otherwise one bit for its number.
pub(super) type Block = [u16; BLOCK];

/// Layouts are ordered by *family*. No cell that is safe in two layouts of a family shows them
/// different numbers, so a player, who cannot tell them apart and live, wins at most one. Counting
/// families is the search's upper bound, and far tighter than counting layouts where 50/50s abound.
#[derive(Debug)]
pub(super) struct NumberTable {
    pub shape: Shape,
    /// Blocks in a row.
    pub width: usize,
    rows: Vec<Block>,
    /// By layout.
    pub families: Vec<u32>,
}

impl NumberTable {
    /// The bytes for each layout of so many cells: of the table, and at the peak of making it.
    pub fn bytes(cells: usize) -> (usize, usize) {
        let row = cells.div_ceil(BLOCK) * size_of::<Block>();
        (row + 8, 2 * row + cells + 16)
    }

    /// There must be fewer than 2^32 layouts.
    pub fn new(layouts: Layouts, counted: &CountedPosition, budget: &Budget) -> Result<Self, Limit> {
        let (count, Layouts { cells, mines }) = (layouts.count(), layouts);
        let (width, shape, mut rows) = (cells.len().div_ceil(BLOCK), Shape::new(cells, counted), Vec::new());
        reserve_filled(&mut rows, count * width, [0; BLOCK])?;
        for (layout, (row, mines)) in rows.chunks_mut(width).zip(mines.chunks(shape.cells.len())).enumerate()
        {
            check_at(layout, budget)?;
            let row = row.as_flattened_mut();
            row.iter_mut().zip(mines).for_each(|(entry, &mine)| *entry = u16::from(!mine));
            for (neighbours, _) in shape.neighbours.iter().zip(mines).filter(|&(_, &mine)| mine) {
                neighbours.iter().for_each(|&column| row[column] <<= 1);
            }
        }
        drop(mines);
        let (unordered, mut rows) = (Self { shape, width, rows, families: Vec::new() }, Vec::new());
        let (order, families): (Vec<u32>, _) = unordered.find_families(count, budget)?.into_iter().unzip();
        reserve(&mut rows, count * width)?;
        order.iter().for_each(|&layout| rows.extend(unordered.row(layout)));
        Ok(Self { rows, families, ..unordered })
    }

    pub fn layouts(&self) -> std::ops::Range<u32> {
        0..self.families.len() as u32
    }

    #[inline(always)]
    pub fn row(&self, layout: u32) -> &[Block] {
        &self.rows[layout as usize * self.width..][..self.width]
    }

    #[inline(always)]
    pub fn entry(&self, layout: u32, column: usize) -> u16 {
        self.rows[layout as usize * self.width + column / BLOCK][column % BLOCK]
    }

    /// Each layout with its family, found greedily.
    fn find_families(&self, count: usize, budget: &Budget) -> Result<Vec<(u32, u32)>, Limit> {
        // By cell and number: the layouts in which the cell is a mine or shows that number.
        let (words, columns, mut alike) = (count.div_ceil(64), self.shape.cells.len(), Vec::new());
        reserve_filled(&mut alike, columns * 10 * words, 0u64)?;
        let set = |column: usize, entry: u16| column * 10 + (entry.trailing_zeros() as usize).min(9);
        for layout in 0..count {
            check_at(layout, budget)?;
            for column in 0..columns {
                alike[set(column, self.entry(layout as u32, column)) * words + layout / 64] |=
                    1 << (layout % 64);
            }
        }
        for sets in alike.chunks_mut(10 * words) {
            let (numbers, mines) = sets.split_at_mut(9 * words);
            numbers.chunks_mut(words).for_each(|set| set.iter_mut().zip(&*mines).for_each(|(a, b)| *a |= b));
        }
        // A bit for each of those words that is not empty. Layouts that are listed together are alike, so most are.
        let summary = |run: &[u64]| run.iter().rev().fold(0, |bits, &word| bits << 1 | u64::from(word != 0));
        let summaries: Vec<u64> = alike.chunks(words).flat_map(|set| set.chunks(64).map(summary)).collect();
        let mut unplaced: Vec<u64> =
            (0..words).map(|word| u64::MAX >> (64 * (word + 1)).saturating_sub(count)).collect();
        let (mut members, mut eligible, mut sets) = (Vec::with_capacity(count), Vec::new(), Vec::new());
        let runs = words.div_ceil(64);
        for first in 0..count {
            let mut next = (unplaced[first / 64] >> (first % 64) & 1 == 1).then_some(first);
            while let Some(layout) = next {
                check_at(members.len(), budget)?;
                unplaced[layout / 64] ^= 1 << (layout % 64);
                members.push((layout as u32, first as u32));
                let entries = self.row(layout as u32).as_flattened().iter().enumerate();
                sets.clear();
                sets.extend(entries.filter(|it| *it.1 != 0).map(|(column, &entry)| set(column, entry)));
                let common = |all: &[u64], stride: usize, at: usize, bits: u64| {
                    sets.iter()
                        .try_fold(bits, |bits, set| Some(bits & all[set * stride + at]).filter(|&it| it != 0))
                };
                for run in (first / 4096..runs).take_while(|_| layout == first) {
                    let mut bits = common(&summaries, runs, run, u64::MAX).unwrap_or(0);
                    while bits != 0 {
                        eligible.push((run * 64 + bits.trailing_zeros() as usize, u64::MAX));
                        bits &= bits - 1;
                    }
                }
                eligible.retain_mut(|(word, bits)| {
                    let left = unplaced.get(*word).and_then(|it| common(&alike, words, *word, *bits & it));
                    *bits = left.unwrap_or(0);
                    *bits != 0
                });
                next = eligible.first().map(|(word, bits)| word * 64 + bits.trailing_zeros() as usize);
            }
        }
        Ok(members)
    }
}

/// Looks at the clock now and then, and never for a small table.
fn check_at(step: usize, budget: &Budget) -> Result<(), Limit> {
    if step % 4096 == 4095 { budget.check() } else { Ok(()) }
}
