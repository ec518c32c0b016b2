//! Putting a position to the exact search: its best move, the rivals' values, and bounds if a limit stops it.

use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};

use super::advice::{AdviceOptions, Candidate, NO_ROOM, RIVALS};
use super::counted::CountedPosition;
use super::endgame::Endgame;
use super::known::{Known, Wins};
use super::regions::{regions, rest_of};
use super::settings::Settings;
use super::shape::Shape;
use super::steps::{Step, steps};
use super::table::{MOST_CELLS, NumberTable};
use super::unlisted::{Chance, FEW, Unlisted, at_a_glance, up_to};
use super::{Advice, Reason};
use crate::analysis::Options;
use crate::board::Position;
use crate::budget::{Budget, Limit};
use crate::error::{Error, Result};
use crate::play::FirstClick;
use crate::threads;

/// What one thread's stacks usually take for each layout, at most.
const STACK_BYTES: usize = 64;

/// What is proved of the best chance of winning, where a limit stopped the search for it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct WinBounds {
    /// Some strategy wins this often.
    pub least: BigRational,
    /// None wins more often.
    pub most: BigRational,
    /// What stopped the search.
    pub limit: Limit,
}

/// Moves by cell, each with what it wins.
pub(super) type Moves = Vec<(usize, Chance)>;

/// One position's search.
pub(super) struct Search<'a> {
    pub position: &'a Position,
    pub counted: &'a CountedPosition,
    pub options: &'a AdviceOptions,
    /// Those of the analysis, with the clock running.
    pub limits: &'a Options,
    /// The rule that holds in this position.
    pub first_click: FirstClick,
    pub is_blank: bool,
    pub budget: &'a Budget,
}

impl Search<'_> {
    /// Searches the whole game, if that is allowed, and then its rivals. Returns what it proved of the `asked` moves.
    pub fn run(&self, advice: &mut Advice, asked: &[usize]) -> Result<Moves> {
        let (counted, AdviceOptions { exact, strategy, effort, .. }) = (self.counted, self.options);
        let count = advice.analysis.log_layouts().map_or(0, |log| libm::exp(log).round() as usize);
        let ration = (!exact).then(|| Settings::from(*effort).endgame_layouts);
        let room = |extra: usize| NumberTable::most_layouts(counted, extra, self.budget);
        let extra = Step::bytes(counted.undecided_count() + counted.safe.len());
        let steps = (*strategy && count <= room(extra)).then(|| count * extra);
        let mut is_listed = count <= ration.unwrap_or_else(|| room(0));
        let asked = &Vec::from_iter(asked.iter().copied().filter(|&cell| counted.is_undecided(cell)));
        let rest = || rest_of(self.position, &counted.risks, None);
        if is_listed && *exact && steps.is_none() && count > FEW {
            is_listed = regions(&rest(), self.limits)?.len() < 2;
        }
        let proved = match is_listed.then(|| NumberTable::new(counted, ration, self.budget)) {
            Some(Ok(table)) => self.by_listing(advice, &table, steps, asked)?,
            _ if *exact => self.by_counting(advice, &rest(), asked)?,
            _ => Vec::new(),
        };
        if *strategy && advice.win.is_some() {
            advice.strategy.get_or_insert(Err(Limit::Memory));
        }
        Ok(proved)
    }

    /// The guesses from the safest on. For an exact search of a blank board, one of each kind.
    fn rivals(&self, advice: &Advice, shape: Option<&Shape>) -> Vec<usize> {
        let mut cells = Vec::from_iter(self.counted.undecided().filter(|_| advice.safe.is_empty()));
        cells.sort_by(|&a, &b| self.counted.risks[a].total_cmp(&self.counted.risks[b]));
        let shape = shape.filter(|_| self.options.exact && self.is_blank);
        cells.retain(|&cell| shape.is_none_or(|shape| shape.is_first_of_its_kind(cell)));
        cells
    }

    /// Puts the chance of the game in the advice, and the best of these moves if it is proved to reach that.
    fn report(
        &self,
        advice: &mut Advice,
        wins: Chance,
        mut moves: Moves,
        limit: Option<Limit>,
    ) -> Result<()> {
        if wins.most.is_zero() {
            return Err(Error::Invalid(NO_ROOM.into()));
        }
        moves.retain(|(_, own)| !own.most.is_zero() && (self.options.exact || own.exact().is_some()));
        moves.sort_by_cached_key(|(_, own)| std::cmp::Reverse(own.exact()));
        advice.win =
            wins.exact().filter(|_| !advice.safe.is_empty() || moves.first().is_some_and(|it| it.1 == wins));
        if advice.win.is_none() {
            let limit = limit.unwrap_or(Limit::Method);
            advice.win_bounds =
                self.options.exact.then_some(WinBounds { least: wins.least, most: wins.most, limit });
        } else if advice.safe.is_empty() {
            let listed = if self.options.exact && self.is_blank { usize::MAX } else { RIVALS };
            let candidate = |(cell, own): (_, Chance)| Candidate {
                cell: self.counted.grid.cell(cell),
                win: own.exact(),
                estimate: None,
            };
            advice.candidates = moves.into_iter().take(listed).map(candidate).collect();
            advice.best = Some((advice.candidates[0].cell, Reason::Endgame));
        }
        Ok(())
    }

    fn by_counting(&self, advice: &mut Advice, rest: &Position, asked: &[usize]) -> Result<Moves> {
        let (counted, mut search) = (self.counted, Unlisted::new(self.counted, self.limits, self.budget));
        let has_shape = self.is_blank && counted.grid.area() <= MOST_CELLS;
        let shape = has_shape.then(|| Shape::new(counted.undecided().collect(), counted));
        let (rivals, mut moves) = (self.rivals(advice, shape.as_ref()), Moves::new());
        let mut wins = search.solve(|search, reach| match self.is_blank {
            true => search.best_of(rest, &rivals, self.first_click, reach),
            false => search.wins(rest, reach),
        })?;
        wins = wins.and(at_a_glance(&advice.analysis, advice.protected || !advice.safe.is_empty()));
        let value = |search: &mut Unlisted, cell: usize| {
            Ok((cell, search.solve(|search, reach| search.best_of(rest, &[cell], self.first_click, reach))?))
        };
        for &cell in &rivals {
            let is_done = !self.is_blank && moves.len() >= RIVALS && moves.iter().any(|it| it.1 == wins);
            if !is_done && search.limit.is_none() {
                moves.push(value(&mut search, cell)?);
            }
        }
        self.report(advice, wins, moves, search.limit)?;
        asked.iter().map(|&cell| value(&mut search, cell)).collect()
    }

    /// A strategy is written if `bytes` are set aside for it.
    fn by_listing(
        &self,
        advice: &mut Advice,
        table: &NumberTable,
        bytes: Option<usize>,
        asked: &[usize],
    ) -> Result<Moves> {
        let (exact, mut rivals) = (self.options.exact, self.rivals(advice, Some(&table.shape)));
        let by_starts = self.first_click == FirstClick::Opening || exact && self.is_blank;
        rivals.truncate(if by_starts { usize::MAX } else { RIVALS });
        // Half of the spare memory is for what is known, and half for the threads' stacks.
        let kept = bytes.unwrap_or(0) + size_of_val(&table.rows[..]) + size_of_val(&table.families[..]);
        let spare = self.budget.memory.saturating_sub(kept);
        let threads = threads::pool_size().min(rivals.len());
        let has_room = threads * STACK_BYTES * table.families.len() <= spare / 2;
        let parallel = exact && self.options.analysis.parallel && threads > 1 && has_room;
        let (known, mut budget) = (Known::new(spare / 2), self.budget.clone());
        budget.memory = if exact { spare / 2 / if parallel { threads } else { 1 } } else { usize::MAX };
        let work = if exact { u64::MAX } else { Settings::from(self.options.effort).endgame_work };
        let (new, zero) = (|| Endgame::new(table, &known, work, &budget), &BigRational::zero());
        // Other threads only add to what is known, from the far end of the list, so they change no answer.
        let help = |&cell: &usize| Ok::<_, Limit>(self.value(&mut new(), cell, zero));
        let helped = rivals.iter().skip(1).rev().filter(|_| parallel && budget.check().is_ok());
        let mut endgame = new();
        let solve = || match by_starts {
            true => self.starts(&mut endgame, &rivals),
            false => self.best_and_rivals(&mut endgame, &rivals),
        };
        let ((wins, moves), _) = threads::join(parallel, solve, || threads::try_map(parallel, helped, help));
        self.report(advice, wins, moves, endgame.limit)?;
        if bytes.is_some() && advice.win.is_some() {
            let first =
                advice.candidates.first().map(|it| table.shape.columns[&self.counted.grid.index(it.cell)]);
            let layouts =
                table.layouts().filter(|&it| first.is_none_or(|first| self.allows(table, it, first)));
            advice.strategy = Some(steps(&mut endgame, self.counted, layouts.collect(), first));
        }
        let value = |&cell: &usize| {
            endgame.work_left = work;
            (cell, self.value(&mut endgame, cell, zero))
        };
        Ok(asked.iter().filter(|_| advice.win.is_some()).map(value).collect())
    }

    /// Whether the rules allow this layout, if this column is opened first.
    fn allows(&self, table: &NumberTable, layout: u32, column: usize) -> bool {
        match self.first_click {
            FirstClick::Opening => table.entry(layout, column) == 1,
            FirstClick::Safe => table.entry(layout, column) != 0,
            FirstClick::Unprotected => true,
        }
    }

    /// A move that the rules leave no room for wins nothing.
    fn value(&self, endgame: &mut Endgame, cell: usize, floor: &BigRational) -> Chance {
        let (table, column) = (endgame.table, endgame.table.shape.columns[&cell]);
        let allowed = table.layouts().filter(|&layout| self.allows(table, layout, column));
        let all = allowed.clone().count() as u32;
        let floor = (floor.numer() * all / floor.denom()).to_u32().unwrap_or(0);
        let wins = match self.first_click {
            _ if all == 0 || endgame.is_stopped() => Wins::up_to(all),
            FirstClick::Opening => endgame.wins(allowed, floor),
            _ => endgame.wins_after(column, floor),
        };
        wins.out_of(all.max(1))
    }

    /// Greedy play puts these first clicks in order, then the best is proved, and only then are the others valued,
    /// so that a limit leaves the most.
    fn starts(&self, endgame: &mut Endgame, cells: &[usize]) -> (Chance, Moves) {
        let (mut starts, zero) =
            (Moves::from_iter(cells.iter().map(|&it| (it, up_to(One::one())))), BigRational::zero());
        for (breadth, is_proving) in [(1, false), (usize::MAX, true), (usize::MAX, false)] {
            let mut best = zero.clone();
            endgame.breadth = breadth;
            for (cell, wins) in &mut starts {
                if !endgame.is_stopped() {
                    *wins =
                        self.value(endgame, *cell, if is_proving { &best } else { &zero }).and(wins.clone());
                }
                best = best.max(wins.least.clone());
            }
            starts.sort_by(|a, b| b.1.least.cmp(&a.1.least).then(a.0.cmp(&b.0)));
        }
        (starts.iter().fold(Chance::default(), |all, start| all.or(start.1.clone())), starts)
    }

    /// The best move, and if it is proved, those of the rivals that there is work left for.
    fn best_and_rivals(&self, endgame: &mut Endgame, rivals: &[usize]) -> (Chance, Moves) {
        let (table, mut greedy) = (endgame.table, Wins::up_to(u32::MAX));
        if self.options.exact {
            endgame.breadth = 1;
            greedy = endgame.best(table.layouts(), 0).0;
            endgame.breadth = usize::MAX;
        }
        let (wins, column) = endgame.best(table.layouts(), greedy.least - 1);
        // On a blank board every cell is safe in equally many layouts.
        let all = table.layouts().filter(|&layout| self.allows(table, layout, 0)).count() as u32;
        let best = table.shape.cells[column.unwrap_or(0)];
        let rivals = rivals.iter().filter(|&&cell| cell != best).take(RIVALS - 1);
        let valued = rivals.map(|&cell| (cell, self.value(endgame, cell, &BigRational::zero())));
        let moves =
            std::iter::once((best, wins.out_of(all))).chain(valued).take_while(|it| it.1.exact().is_some());
        (wins.and(greedy).out_of(all), moves.collect())
    }
}
