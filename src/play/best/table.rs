//! What each cell shows in each layout, arranged for the endgame search.

use super::counted::CountedPosition;
use super::layouts::{cells_in_play, list};
use super::shape::Shape;
use crate::budget::{Budget, Limit};
use crate::memory::{reserve, reserve_filled};

/// A table has no more cells than this, since the search may recurse once for each.
pub(super) const MOST_CELLS: usize = 1024;
/// Where layouts are rationed: the most cells, and the steps of listing for each layout, in case most lead nowhere.
const MOST_RATIONED_CELLS: usize = 256;
const STEPS_PER_LAYOUT: usize = 64;
pub(super) const BLOCK: usize = 32;
/// Some cells of one layout. An entry is zero for a mine, and otherwise one more than its number.
pub(super) type Block = [u8; BLOCK];

/// Layouts are ordered by *family*. No cell that is safe in two layouts of a family shows them
/// different numbers, so a player, who cannot tell them apart and live, wins at most one. Counting
/// families is the search's upper bound, and far tighter than counting layouts where 50/50s abound.
#[derive(Debug)]
pub(super) struct NumberTable {
    pub shape: Shape,
    /// Blocks in a row.
    pub width: usize,
    pub rows: Vec<Block>,
    /// By layout.
    pub families: Vec<u32>,
}

impl NumberTable {
    /// The most layouts of a position that there is room to list and search, with these `extra` bytes for each.
    pub fn most_layouts(counted: &CountedPosition, extra: usize, budget: &Budget) -> usize {
        let cells = counted.undecided_count()
            + counted.safe.iter().filter(|&&it| counted.rooms[it].undecided > 0).count();
        let bytes = 3 * cells.next_multiple_of(BLOCK) + 96 + extra;
        if cells > MOST_CELLS { 0 } else { (budget.memory / bytes).min(i32::MAX as usize) }
    }

    /// With a `ration`, it fails if there are more layouts than that. Without one, they must fit.
    pub fn new(counted: &CountedPosition, ration: Option<usize>, budget: &Budget) -> Result<Self, Limit> {
        let most_cells = ration.map_or(MOST_CELLS, |_| MOST_RATIONED_CELLS);
        let cells = (counted.undecided_count() <= most_cells).then(|| cells_in_play(counted));
        let shape = Shape::new(cells.filter(|it| it.len() <= most_cells).ok_or(Limit::Method)?, counted);
        let (columns, most) = (shape.cells.len(), ration.unwrap_or(usize::MAX));
        let most_steps = ration.map_or(u64::MAX, |most| ((most + 1) * STEPS_PER_LAYOUT.max(columns)) as u64);
        let (width, mut rows, mut count, mut steps) = (columns.div_ceil(BLOCK), Vec::new(), 0, 0);
        list(counted, &shape.cells, &mut |mines| {
            if let Some(mines) = mines {
                reserve(&mut rows, width)?;
                rows.resize((count + 1) * width, [0; BLOCK]);
                let row = &mut rows[count * width..].as_flattened_mut()[..columns];
                row.fill(1);
                mines.iter().flat_map(|&mine| &shape.neighbours[mine]).for_each(|&column| row[column] += 1);
                mines.iter().for_each(|&mine| row[mine] = 0);
            }
            (count, steps) = (count + usize::from(mines.is_some()), steps + 1u64);
            let is_over = count > most || steps > most_steps;
            if is_over { Err(Limit::Method) } else { check_at(steps as usize, budget) }
        })?;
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
    pub fn entry(&self, layout: u32, column: usize) -> u8 {
        self.rows[layout as usize * self.width + column / BLOCK][column % BLOCK]
    }

    /// Each layout with its family, found greedily.
    fn find_families(&self, count: usize, budget: &Budget) -> Result<Vec<(u32, u32)>, Limit> {
        // By cell and number: the layouts in which the cell is a mine or shows that number.
        let (words, columns, mut alike) = (count.div_ceil(64), self.shape.cells.len(), Vec::new());
        reserve_filled(&mut alike, columns * 10 * words, 0u64)?;
        let set = |column: usize, entry: u8| column * 10 + usize::from(entry);
        for layout in 0..count {
            check_at(layout, budget)?;
            for column in 0..columns {
                alike[set(column, self.entry(layout as u32, column)) * words + layout / 64] |=
                    1 << (layout % 64);
            }
        }
        for sets in alike.chunks_mut(10 * words) {
            let (mines, numbers) = sets.split_at_mut(words);
            numbers.chunks_mut(words).for_each(|set| set.iter_mut().zip(&*mines).for_each(|(a, b)| *a |= b));
        }
        // A bit for each of those words that is not empty. Layouts that are listed together are alike, so most are.
        let summary = |run: &[u64]| run.iter().rev().fold(0, |bits, &word| bits << 1 | u64::from(word != 0));
        let summaries: Vec<u64> = alike.chunks(words).flat_map(|set| set.chunks(64).map(summary)).collect();
        let mut unplaced: Vec<u64> =
            (0..words).map(|word| u64::MAX >> (64 * (word + 1)).saturating_sub(count)).collect();
        let (mut members, mut sets, runs) = (Vec::with_capacity(count), Vec::new(), words.div_ceil(64));
        let common = |sets: &[usize], all: &[u64], stride: usize, at: usize, bits: u64| {
            let narrow = |bits: u64, set: &usize| (bits != 0).then(|| bits & all[set * stride + at]);
            sets.iter().try_fold(bits, narrow).unwrap_or(0)
        };
        for first in 0..count {
            // One scan takes each layout that is in the sets of all the members before it.
            let (mut run, mut left) = (first / 4096, u64::MAX << (first / 64 % 64));
            sets.clear();
            while !sets.is_empty() || unplaced[first / 64] >> (first % 64) & 1 == 1 {
                let word = 64 * run + left.trailing_zeros() as usize;
                match unplaced
                    .get(word)
                    .filter(|_| left != 0)
                    .map(|&bits| common(&sets, &alike, words, word, bits))
                {
                    None if run + 1 == runs => break,
                    None => (run, left) = (run + 1, common(&sets, &summaries, runs, run + 1, u64::MAX)),
                    Some(0) => left &= left - 1,
                    Some(bits) => {
                        check_at(members.len(), budget)?;
                        unplaced[word] ^= 1 << bits.trailing_zeros();
                        let layout = 64 * word as u32 + bits.trailing_zeros();
                        members.push((layout, first as u32));
                        for (column, &entry) in self.row(layout).as_flattened().iter().enumerate() {
                            let is_new = entry != 0 && !sets.contains(&set(column, entry));
                            sets.extend(is_new.then(|| set(column, entry)));
                        }
                        left = common(&sets, &summaries, runs, run, left);
                    }
                }
            }
        }
        Ok(members)
    }
}

/// Looks at the clock now and then, and never for a small table.
fn check_at(step: usize, budget: &Budget) -> Result<(), Limit> {
    if step % 4096 == 4095 { budget.check() } else { Ok(()) }
}
