//! Exact best play: the most layouts that one strategy can win.
//!
//! A position is a set of layouts. Opening a cell drops those with a mine there and splits the
//! rest by the number shown. A search gives proved bounds, whenever it is stopped. It is given a
//! *floor*: if it finishes, its result is exact or else at most the floor, which is enough to drop a move.

use std::ops::Range;

use super::known::{Known, Wins};
use super::shape::{TELLING, UNDECIDED};
use super::table::{BLOCK, NumberTable};
use crate::budget::{Budget, Limit};
use crate::simd::vectorised;

/// Smaller sets are quicker to search again than to look up.
const REMEMBERED_LAYOUTS: usize = 8;
/// The parts of a set this large are all bounded cheaply before any is searched, which raises their floors.
const GLANCED_LAYOUTS: usize = 32;
/// If a move in a set this large is close to being dropped, each part is first asked for only its share of the excess.
const SHARED_LAYOUTS: usize = 1000;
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
    /// How far its greatest number is above its least.
    spread: u8,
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
    /// Stacks, which hold what each level of the search is working on. A member of a set is twice its layout,
    /// plus one if it is the first of its family there.
    sets: Vec<u32>,
    parts: Vec<(Range<usize>, Wins)>,
    moves: Vec<Living>,
    keys: Vec<u32>,
    /// Of the set that was surveyed last.
    views: Vec<u8>,
    codes: Vec<u8>,
    /// Of the click that was made last: each member that is safe there, with its family and its entry.
    spared: Vec<(u32, u32, u8)>,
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
            spared: Vec::new(),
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
        self.search(set, Wins::up_to(self.sets.iter().map(|member| member & 1).sum()), floor)
    }

    /// What best play wins of all the layouts, after opening this column.
    pub fn wins_after(&mut self, column: usize, floor: u32) -> Wins {
        let set = self.start(self.table.layouts());
        self.open(set, &[column], floor)
    }

    fn start(&mut self, layouts: impl Iterator<Item = u32>) -> Range<usize> {
        self.moves.clear();
        self.sets.clear();
        let mut last = None;
        self.sets.extend(layouts.map(|layout| {
            let family = Some(self.table.families[layout as usize]);
            2 * layout + u32::from(std::mem::replace(&mut last, family) != family)
        }));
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
            let bytes = 2 * size_of_val(&self.sets[..]) + size_of_val(&self.spared[..]);
            self.limit = self.budget.check().and(self.budget.require(bytes)).err();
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
        self.moves[first..].sort_unstable_by_key(|it| (!it.families, !it.safe, !it.spread, it.column));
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
        let deadly = self.sets[set.clone()].iter().filter(|&&it| self.table.entry(it / 2, column) == 0);
        for other in self.moves[moves].iter_mut().take_while(|other| other.families > floor) {
            other.dominated |= deadly.clone().all(|&it| self.table.entry(it / 2, other.column.into()) == 0);
        }
    }

    /// Finds the views of a set, and pushes its living cells on `moves`.
    fn survey(&mut self, set: &Range<usize>) {
        let (table, members, moves) = (self.table, &self.sets[set.clone()], &mut self.moves);
        let views = self.views.as_chunks_mut::<BLOCK>().0;
        vectorised(
            #[inline(always)]
            || {
                for (block, views) in views.iter_mut().enumerate() {
                    let (mut least, [mut most, mut counted]) = ([u8::MAX; BLOCK], [[0u8; BLOCK]; 2]);
                    let [mut all_safe, mut all_families] = [[0u32; BLOCK]; 2];
                    for members in members.chunks(u8::MAX.into()) {
                        let [mut safe, mut families] = [[0u8; BLOCK]; 2];
                        for &member in members {
                            let (row, same) = (table.row(member / 2)[block], !member as u8 & 1);
                            for i in 0..BLOCK {
                                let (is_safe, was_counted) = (row[i].min(1), counted[i] & same);
                                (least[i], most[i]) =
                                    (least[i].min(row[i].wrapping_sub(1)), most[i].max(row[i]));
                                safe[i] = safe[i].wrapping_add(is_safe);
                                families[i] = families[i].wrapping_add(is_safe & !was_counted);
                                counted[i] = was_counted | is_safe;
                            }
                        }
                        for i in 0..BLOCK {
                            all_safe[i] += u32::from(safe[i]);
                            all_families[i] += u32::from(families[i]);
                        }
                    }
                    let mut living = 0u32;
                    for i in 0..BLOCK {
                        let is_living = most[i].saturating_sub(least[i]) > 1;
                        let view = if is_living { TELLING } else { most[i] };
                        views[i] = if all_safe[i].wrapping_sub(1) < members.len() as u32 - 1 {
                            UNDECIDED
                        } else {
                            view
                        };
                        living |= u32::from(is_living) << i;
                    }
                    while living != 0 {
                        let i = living.trailing_zeros() as usize;
                        living &= living - 1;
                        let (column, spread) = ((block * BLOCK + i) as u16, most[i] - least[i] - 1);
                        let (families, safe) = (all_families[i], all_safe[i]);
                        moves.push(Living { column, families, safe, spread, dominated: false });
                    }
                }
            },
        );
    }

    /// The wins after opening these columns, of which only the first may hold a mine.
    fn open(&mut self, set: Range<usize>, columns: &[usize], floor: u32) -> Wins {
        let (first_layout, first_part, breadth) = (self.sets.len(), self.parts.len(), self.breadth);
        let size = if breadth > 0 && floor > 0 { set.len() } else { 0 };
        self.split(set, columns);
        let parts = first_part..self.parts.len();
        self.parts[first_part..].sort_unstable_by_key(|(part, wins)| (!wins.most, part.start));
        let most = self.parts[first_part..].iter().map(|(_, wins)| wins.most).sum();
        let mut total = Wins { least: parts.len() as u32, most };
        if size >= GLANCED_LAYOUTS {
            self.breadth = 0;
            parts.clone().for_each(|at| self.narrow(at, &mut total, floor, 1.0));
            self.breadth = breadth;
        }
        if size >= SHARED_LAYOUTS && total.most / 10 * 7 < floor {
            let mut doubt = total.most - total.least;
            for at in parts.clone().rev() {
                let own = self.parts[at].1.most - self.parts[at].1.least;
                self.narrow(at, &mut total, floor, f64::from(own) / f64::from(doubt));
                doubt -= own;
            }
        }
        // The largest part falls furthest short of its bound, so it settles a poor move soonest.
        parts.for_each(|at| self.narrow(at, &mut total, floor, 1.0));
        self.sets.truncate(first_layout);
        self.parts.truncate(first_part);
        total
    }

    /// Searches one part, until it has taken off this share of what the `total` may win above the floor.
    fn narrow(&mut self, at: usize, total: &mut Wins, floor: u32, share: f64) {
        let (part, before) = self.parts[at].clone();
        let excess = (share * f64::from(total.most.saturating_sub(floor))).ceil() as u32;
        let wins = self.search(part, before, before.most.saturating_sub(excess));
        total.least += wins.least - before.least;
        total.most -= before.most - wins.most;
        self.parts[at].1 = wins;
    }

    /// Pushes the parts that the columns' numbers split a set into, each with its number of families.
    fn split(&mut self, set: Range<usize>, columns: &[usize]) {
        let (entries, width) = (&self.table.rows.as_flattened()[columns[0]..], self.table.width * BLOCK);
        self.spared.resize(self.spared.len().max(set.len()), (0, 0, 0));
        let (spared, mut count, mut family) = (&mut self.spared[..], 0, 0);
        // Mines fall at random, so they are dropped without a branch.
        for &member in &self.sets[set] {
            let entry = entries[member as usize / 2 * width];
            family += member & 1;
            spared[count] = (member & !1, family, entry);
            count += usize::from(entry != 0);
        }
        let (mut ends, mut end) = ([0; 16], self.sets.len());
        spared[..count].iter().for_each(|it| ends[usize::from(it.2 % 16)] += 1);
        ends[..10].iter_mut().for_each(|size| end += std::mem::replace(size, end));
        self.sets.resize(end, 0);
        let (starts, sets, [mut last, mut families]) = (ends, &mut self.sets[..], [[0; 16]; 2]);
        for &(member, family, entry) in &spared[..count] {
            let entry = usize::from(entry % 16);
            let is_first = u32::from(std::mem::replace(&mut last[entry], family) != family);
            sets[ends[entry]] = member | is_first;
            (ends[entry], families[entry]) = (ends[entry] + 1, families[entry] + is_first);
        }
        for entry in (1..10).filter(|&entry| families[entry] > 0) {
            match columns.len() > 1 && families[entry] > 1 {
                true => self.split(starts[entry]..ends[entry], &columns[1..]),
                false => self.parts.push((starts[entry]..ends[entry], Wins::up_to(families[entry]))),
            }
        }
    }
}
