//! Exact best play: the most layouts that one strategy can win.
//!
//! A position is a set of layouts. Opening a cell drops those with a mine there and splits the
//! rest by the number shown. A search gives proved bounds, whenever it is stopped. It is given a
//! *floor*: if it finishes, its result is exact or else at most the floor, which is enough to drop a move.

use std::array::from_fn;
use std::ops::Range;

use super::known::{Known, Wins};
use super::shape::MINE;
use super::table::{BLOCK, NumberTable};
use crate::budget::{Budget, Limit};
use crate::simd::vectorised;

/// Smaller sets are quicker to search again than to look up.
const REMEMBERED_LAYOUTS: usize = 8;
/// The parts of a set this large are all bounded cheaply before any is searched, which raises their floors.
const GLANCED_LAYOUTS: usize = 32;
/// The work charged for visiting a set at all, in blocks read.
const VISIT_WORK: u64 = 24;

/// A cell that shows more than one number in a set. The others are *dead*: they tell nothing, so
/// opening one is never better than opening a living one.
#[derive(Debug, Clone, Copy)]
struct Living {
    column: u16,
    /// The families in which it can be safe: an upper bound on what it wins.
    families: u32,
    /// The layouts in which it is safe.
    safe: u32,
    numbers: u8,
    /// Whether a move that was tried is safe wherever this one is, and so at least as good.
    dominated: bool,
}

/// One thread's search. Several may share what is known.
pub(super) struct Endgame<'a> {
    pub table: &'a NumberTable,
    known: &'a Known,
    /// Its memory is for the stacks.
    budget: &'a Budget,
    /// It may be raised, to go on.
    pub work_left: u64,
    /// The most guesses that are tried in one position. With one, the least wins are those of greedy play.
    pub breadth: usize,
    pub limit: Option<Limit>,
    /// Stacks, which hold what each level of the search is working on.
    sets: Vec<u32>,
    parts: Vec<(Range<usize>, Wins)>,
    moves: Vec<Living>,
    keys: Vec<u32>,
    /// Of the set that was surveyed last.
    views: Vec<u16>,
    codes: Vec<u8>,
    keyed: Vec<u64>,
}

impl<'a> Endgame<'a> {
    pub fn new(table: &'a NumberTable, known: &'a Known, work: u64, budget: &'a Budget) -> Self {
        Self {
            table,
            known,
            budget,
            work_left: work,
            breadth: usize::MAX,
            limit: None,
            sets: Vec::new(),
            parts: Vec::new(),
            moves: Vec::new(),
            keys: Vec::new(),
            views: vec![0; table.width * BLOCK],
            codes: Vec::new(),
            keyed: Vec::new(),
        }
    }

    /// What best play wins of these layouts, and the first column to open for that, unless it wins only one.
    /// They must be in order, and be all that fit what some clicks have shown.
    pub fn best(&mut self, layouts: impl Iterator<Item = u32>, floor: u32) -> (Wins, Option<usize>) {
        let set = self.start(layouts);
        self.survey(&set);
        self.choose(set, 0, floor, u32::MAX)
    }

    /// What best play wins of such layouts.
    pub fn wins(&mut self, layouts: impl Iterator<Item = u32>, floor: u32) -> Wins {
        let set = self.start(layouts);
        self.search(set, Wins::up_to(count_families(self.table, &self.sets)), floor)
    }

    /// What best play wins of all the layouts, after opening this column.
    pub fn wins_after(&mut self, column: usize, floor: u32) -> Wins {
        let set = self.start(self.table.layouts());
        self.open(set, &[column], floor)
    }

    fn start(&mut self, layouts: impl Iterator<Item = u32>) -> Range<usize> {
        self.moves.clear();
        self.sets.clear();
        self.sets.extend(layouts);
        0..self.sets.len()
    }

    pub fn is_stopped(&self) -> bool {
        self.work_left == 0 || self.limit.is_some()
    }

    /// Narrows the bounds on a set.
    fn search(&mut self, set: Range<usize>, mut wins: Wins, floor: u32) -> Wins {
        let is_settled = |wins: Wins| wins.most <= floor.max(wins.least);
        if is_settled(wins) || self.is_stopped() {
            return wins;
        }
        let before = self.work_left;
        self.work_left = before.saturating_sub(VISIT_WORK + (set.len() * self.table.width) as u64);
        if before >> 20 != self.work_left >> 20 {
            // A vector that has just doubled is half empty.
            self.limit = self.budget.check().and(self.budget.require(2 * size_of_val(&self.sets[..]))).err();
        }
        let (first, key, is_remembered) =
            (self.moves.len(), self.keys.len(), set.len() >= REMEMBERED_LAYOUTS);
        self.survey(&set);
        let mut known = None;
        if is_remembered {
            self.table.shape.push_key(&self.views, &mut self.codes, &mut self.keys);
            known = self.known.get(&self.keys[key..]);
            wins = known.map_or(wins, |known| known.and(wins));
        }
        if !is_settled(wins) && (self.breadth > 0 || known.is_none()) {
            wins = wins.and(self.choose(set, first, floor.max(wins.least), wins.most).0);
            if is_remembered {
                self.known.put(&self.keys[key..], wins);
            }
        }
        self.moves.truncate(first);
        self.keys.truncate(key);
        wins
    }

    /// Tries the moves from `first` on, the most promising first, until one reaches the `ceiling`.
    fn choose(&mut self, set: Range<usize>, first: usize, floor: u32, ceiling: u32) -> (Wins, Option<usize>) {
        // Safe cells cost nothing, so they are opened together.
        let (mut safe, mut count) = ([0; 8], 0);
        for living in self.moves[first..].iter().filter(|it| it.safe as usize == set.len()).take(safe.len()) {
            safe[count] = living.column.into();
            count += 1;
        }
        if count > 0 {
            return (self.open(set, &safe[..count], floor), Some(safe[0]));
        }
        let moves = first..self.moves.len();
        self.moves[first..].sort_unstable_by_key(|it| (!it.families, !it.safe, !it.numbers, it.column));
        let (mut best, mut choice) = (Wins::up_to(1), None);
        for at in moves.clone() {
            let Living { column, families, dominated, .. } = self.moves[at];
            let bar = best.least.max(floor);
            if families.min(ceiling) <= bar || at - first >= self.breadth || self.is_stopped() {
                best.most = best.most.max(families);
                break;
            }
            if dominated {
                continue;
            }
            let wins = self.open(set.clone(), &[column.into()], bar);
            if wins.least > best.least {
                (best.least, choice) = (wins.least, Some(column.into()));
            }
            best.most = best.most.max(wins.most);
            self.mark_dominated(&set, column.into(), at + 1..moves.end, best.least.max(floor));
        }
        (best, choice)
    }

    fn mark_dominated(&mut self, set: &Range<usize>, column: usize, moves: Range<usize>, floor: u32) {
        let deadly = self.sets[set.clone()].iter().filter(|&&layout| self.table.entry(layout, column) == 0);
        for other in self.moves[moves].iter_mut().take_while(|other| other.families > floor) {
            other.dominated |=
                deadly.clone().all(|&layout| self.table.entry(layout, other.column.into()) == 0);
        }
    }

    /// Finds the views of a set, and pushes its living cells on `moves`.
    fn survey(&mut self, set: &Range<usize>) {
        let (table, layouts, moves) = (self.table, &self.sets[set.clone()], &mut self.moves);
        let views = self.views.chunks_exact_mut(BLOCK);
        vectorised(
            #[inline(always)]
            || {
                for (block, views) in views.enumerate() {
                    let ([mut numbers, mut counted], mut family) = ([[0u16; BLOCK]; 2], u32::MAX);
                    let [mut all_safe, mut all_families] = [[0u32; BLOCK]; 2];
                    for layouts in layouts.chunks(u16::MAX.into()) {
                        let [mut safe, mut families] = [[0u16; BLOCK]; 2];
                        for &layout in layouts {
                            let row = table.row(layout)[block];
                            let same = u16::from(
                                std::mem::replace(&mut family, table.families[layout as usize]) == family,
                            );
                            let is_safe: [u16; BLOCK] = from_fn(|i| row[i].min(1));
                            numbers = from_fn(|i| numbers[i] | row[i]);
                            safe = from_fn(|i| safe[i].wrapping_add(is_safe[i]));
                            families =
                                from_fn(|i| families[i].wrapping_add(is_safe[i] & !(counted[i] & same)));
                            counted = from_fn(|i| (counted[i] & same) | is_safe[i]);
                        }
                        all_safe = from_fn(|i| all_safe[i] + u32::from(safe[i]));
                        all_families = from_fn(|i| all_families[i] + u32::from(families[i]));
                    }
                    let mine = |i: usize| if all_safe[i] < layouts.len() as u32 { MINE } else { 0 };
                    views.copy_from_slice(&from_fn::<_, BLOCK, _>(|i| numbers[i] | mine(i)));
                    for i in (0..BLOCK).filter(|&i| numbers[i] & numbers[i].wrapping_sub(1) != 0) {
                        let (column, numbers) = ((block * BLOCK + i) as u16, numbers[i].count_ones() as u8);
                        let (families, safe) = (all_families[i], all_safe[i]);
                        moves.push(Living { column, families, safe, numbers, dominated: false });
                    }
                }
            },
        );
    }

    /// The wins after opening these columns, of which only the first may hold a mine.
    fn open(&mut self, set: Range<usize>, columns: &[usize], floor: u32) -> Wins {
        let (first_layout, first_part, breadth) = (self.sets.len(), self.parts.len(), self.breadth);
        let glances = breadth > 0 && floor > 0 && set.len() >= GLANCED_LAYOUTS;
        self.split(set, columns);
        // The largest part falls furthest short of its bound, so it settles a poor move soonest.
        self.parts[first_part..].sort_unstable_by_key(|(part, wins)| (!wins.most, part.start));
        let most = self.parts[first_part..].iter().map(|(_, wins)| wins.most).sum();
        let mut total = Wins { least: (self.parts.len() - first_part) as u32, most };
        for pass in [0, breadth].into_iter().skip(usize::from(!glances)) {
            self.breadth = pass;
            for at in first_part..self.parts.len() {
                if total.most <= floor {
                    break;
                }
                let (part, before) = self.parts[at].clone();
                let others = total.most - before.most;
                let wins = self.search(part, before, floor.saturating_sub(others));
                total = Wins { least: total.least - before.least + wins.least, most: others + wins.most };
                self.parts[at].1 = wins;
            }
        }
        self.sets.truncate(first_layout);
        self.parts.truncate(first_part);
        total
    }

    /// Pushes the parts that the columns' numbers split a set into, each with its number of families.
    fn split(&mut self, set: Range<usize>, columns: &[usize]) {
        let table = self.table;
        self.keyed.clear();
        for &layout in self.sets[set].iter().filter(|&&layout| table.entry(layout, columns[0]) != 0) {
            let numbers =
                columns.iter().map(|&column| u64::from(table.entry(layout, column).trailing_zeros()));
            self.keyed.push(numbers.fold(0, |key, number| key << 4 | number) << 32 | u64::from(layout));
        }
        if columns.len() == 1 && self.keyed.len() > 16 {
            return self.split_by_one_number();
        }
        self.keyed.sort_unstable();
        for part in self.keyed.chunk_by(|a, b| a >> 32 == b >> 32) {
            let start = self.sets.len();
            self.sets.extend(part.iter().map(|&keyed| keyed as u32));
            self.parts
                .push((start..self.sets.len(), Wins::up_to(count_families(table, &self.sets[start..]))));
        }
    }

    /// A counting sort, for the commonest case.
    fn split_by_one_number(&mut self) {
        let mut ends = [0; 16];
        self.keyed.iter().for_each(|&keyed| ends[(keyed >> 32) as usize & 15] += 1);
        let mut start = self.sets.len();
        ends.iter_mut().for_each(|end| start += std::mem::replace(end, start));
        let starts = ends;
        self.sets.resize(start, 0);
        for &keyed in &self.keyed {
            let end = &mut ends[(keyed >> 32) as usize & 15];
            self.sets[*end] = keyed as u32;
            *end += 1;
        }
        for (start, end) in starts.into_iter().zip(ends).filter(|(start, end)| start < end) {
            self.parts.push((start..end, Wins::up_to(count_families(self.table, &self.sets[start..end]))));
        }
    }
}

fn count_families(table: &NumberTable, layouts: &[u32]) -> u32 {
    let family = |layout: u32| table.families[layout as usize];
    1 + layouts.windows(2).map(|pair| u32::from(family(pair[0]) != family(pair[1]))).sum::<u32>()
}
