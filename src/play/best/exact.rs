//! Putting a position to the exact search: its best move, the rivals' values, and bounds if a limit stops it.

use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};

use super::advice::{AdviceOptions, Candidate, NO_ROOM, RIVALS};
use super::counted::CountedPosition;
use super::endgame::Endgame;
use super::known::{Known, Wins};
use super::layouts::{Layouts, MOST_CELLS};
use super::settings::Settings;
use super::steps::{Step, steps};
use super::table::NumberTable;
use super::{Advice, Reason};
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

/// A first move: what it wins, of how many layouts.
#[derive(Clone, Copy)]
struct Start {
    column: usize,
    wins: Wins,
    all: u32,
}

impl Start {
    fn bounds(&self) -> [BigRational; 2] {
        [self.wins.least, self.wins.most].map(|wins| BigRational::new(wins.into(), self.all.into()))
    }

    fn win(&self) -> Option<BigRational> {
        self.wins.exact().map(|wins| BigRational::new(wins.into(), self.all.into()))
    }
}

/// One position's search.
pub(super) struct Search<'a> {
    pub counted: &'a CountedPosition,
    pub options: &'a AdviceOptions,
    /// The rule that holds in this position.
    pub first_click: FirstClick,
    pub is_blank: bool,
    pub budget: &'a Budget,
}

impl Search<'_> {
    /// Searches the whole game, if that is allowed, and then its rivals. Returns the exact chances of the user's
    /// `moves`, by cell.
    pub fn run(&self, advice: &mut Advice, moves: &[usize]) -> Result<Vec<(usize, BigRational)>> {
        let (counted, exact) = (self.counted, self.options.exact);
        let (table, spare) = match self.table(advice) {
            Ok(listed) => listed,
            Err(limit) => {
                advice.win_bounds = exact.then(|| self.bounds_by_counting(advice, limit));
                return Ok(Vec::new());
            }
        };
        let (cells, by_starts) =
            (&table.shape.cells, self.first_click == FirstClick::Opening || exact && self.is_blank);
        let mut rivals = Vec::from_iter((0..cells.len()).filter(|_| advice.safe.is_empty()));
        rivals.sort_by(|&a, &b| counted.risks[cells[a]].total_cmp(&counted.risks[cells[b]]));
        match by_starts {
            true => rivals.retain(|&column| !exact || table.shape.is_first_of_its_kind(column)),
            false => rivals.truncate(RIVALS),
        }
        // Half of the spare memory is for what is known, and half for the threads' stacks.
        let threads = threads::pool_size().min(rivals.len());
        let has_room = threads * STACK_BYTES * table.families.len() <= spare / 2;
        let parallel = exact && self.options.analysis.parallel && threads > 1 && has_room;
        let (known, mut budget) = (Known::new(spare / 2), self.budget.clone());
        budget.memory = if exact { spare / 2 / if parallel { threads } else { 1 } } else { usize::MAX };
        let work = if exact { u64::MAX } else { Settings::from(self.options.effort).endgame_work };
        let new = || Endgame::new(&table, &known, work, &budget);
        // Other threads only add to what is known, from the far end of the list, so they change no answer.
        let help = |&column: &usize| Ok::<_, Limit>(self.value(&mut new(), column, 0));
        let helped = rivals.iter().skip(1).rev().filter(|_| parallel && budget.check().is_ok());
        let mut endgame = new();
        let solve = || match by_starts {
            true => self.starts(&mut endgame, &rivals),
            false => self.best_and_rivals(&mut endgame, &rivals),
        };
        let (mut starts, _) = threads::join(parallel, solve, || threads::try_map(parallel, helped, help));
        starts.sort_by_cached_key(|start| {
            std::cmp::Reverse((start.bounds()[0].clone(), start.win().is_some()))
        });
        let Some(&best) = starts.first() else { return Err(Error::Invalid(NO_ROOM.into())) };
        let [least, most] = starts.iter().fold(best.bounds(), |[least, most], start| {
            let [_, own] = start.bounds();
            [least, most.max(own)]
        });
        if least < most {
            let limit = endgame.limit.unwrap_or(Limit::Method);
            advice.win_bounds = exact.then_some(WinBounds { least, most, limit });
            return Ok(Vec::new());
        }
        advice.win = Some(least);
        if advice.safe.is_empty() {
            let candidate = |start: &Start| Candidate {
                cell: counted.grid.cell(cells[start.column]),
                win: start.win(),
                estimate: None,
            };
            let listed = if exact && by_starts { usize::MAX } else { RIVALS };
            let valued = starts.iter().filter(|start| exact || start.win().is_some());
            advice.candidates = valued.map(candidate).take(listed).collect();
            advice.candidates.sort_by_key(|candidate| candidate.win.is_none());
            advice.best = Some((advice.candidates[0].cell, Reason::Endgame));
        }
        if self.options.strategy {
            let first = advice.safe.is_empty().then_some(best.column);
            let layouts =
                table.layouts().filter(|&it| first.is_none_or(|first| self.allows(&table, it, first)));
            advice.strategy = Some(steps(&mut endgame, counted, layouts.collect(), first));
        }
        let value = |column: usize| {
            endgame.work_left = work;
            let start = Some(self.value(&mut endgame, column, 0)).filter(|start| start.all > 0)?;
            Some((cells[column], start.win()?))
        };
        Ok((0..cells.len()).filter(|&column| moves.contains(&cells[column])).filter_map(value).collect())
    }

    /// Every layout, and the bytes that are left for the search.
    fn table(&self, advice: &Advice) -> std::result::Result<(NumberTable, usize), Limit> {
        let (counted, budget, exact) = (self.counted, self.budget, self.options.exact);
        let cells = Layouts::cells_of(counted).count();
        let count = advice.analysis.log_layouts().map_or(0, |log| libm::exp(log).round() as usize);
        let (mut kept, peak) = NumberTable::bytes(cells);
        if self.options.strategy {
            kept += Step::bytes(cells);
        }
        let most = match exact {
            true if cells > MOST_CELLS => return Err(Limit::Method),
            true => (budget.memory / peak.max(kept + 2 * STACK_BYTES)).min(u32::MAX as usize),
            false => Settings::from(self.options.effort).endgame_layouts,
        };
        let layouts = (count <= most).then(|| Layouts::of_position(counted, most, exact.then_some(budget)));
        let layouts = layouts.flatten().ok_or_else(|| budget.check().err().unwrap_or(Limit::Memory))?;
        let spare = budget.memory.saturating_sub(layouts.count() * kept);
        Ok((NumberTable::new(layouts, counted, budget)?, spare))
    }

    /// With no search: one layout can be won, and the first guess must be survived.
    fn bounds_by_counting(&self, advice: &Advice, limit: Limit) -> WinBounds {
        let (counted, analysis) = (self.counted, &advice.analysis);
        let least = analysis.layouts().map(|all| BigRational::new(1.into(), all.clone().into()));
        let cells =
            counted.frontier.iter().copied().chain(counted.undecided().find(|&it| counted.is_interior(it)));
        // Floats only pick the cells whose fractions are worth reducing.
        let close = cells.clone().map(|cell| counted.risks[cell]).fold(1.0, f64::min) * 1.001;
        let guesses =
            cells.filter(|&it| advice.safe.is_empty() && !advice.protected && counted.risks[it] <= close);
        let risk = |cell| self.budget.check().ok().and_then(|()| analysis.fraction(counted.grid.cell(cell)));
        let most = BigRational::one() - guesses.map(risk).min().flatten().unwrap_or_default();
        WinBounds { least: least.unwrap_or_else(BigRational::zero), most, limit }
    }

    /// Whether the rules allow this layout, if this column is opened first.
    fn allows(&self, table: &NumberTable, layout: u32, column: usize) -> bool {
        match self.first_click {
            FirstClick::Opening => table.entry(layout, column) == 1,
            FirstClick::Safe => table.entry(layout, column) != 0,
            FirstClick::Unprotected => true,
        }
    }

    fn value(&self, endgame: &mut Endgame, column: usize, floor: u32) -> Start {
        let table = endgame.table;
        let allowed = table.layouts().filter(|&layout| self.allows(table, layout, column));
        let all = allowed.clone().count() as u32;
        let wins = match self.first_click {
            _ if endgame.is_stopped() => Wins::up_to(all),
            FirstClick::Opening => endgame.wins(allowed, floor),
            _ => endgame.wins_after(column, floor),
        };
        Start { column, wins, all }
    }

    /// Each of these first clicks that the rules leave room for. Greedy play puts them in order, then the best is
    /// proved, and only then are the others valued, so that a limit leaves the most.
    fn starts(&self, endgame: &mut Endgame, columns: &[usize]) -> Vec<Start> {
        endgame.breadth = 1;
        let mut starts =
            Vec::from_iter(columns.iter().map(|&it| self.value(endgame, it, 0)).filter(|it| it.all > 0));
        starts.sort_by_cached_key(|start| std::cmp::Reverse(start.bounds()));
        endgame.breadth = usize::MAX;
        let mut best = BigRational::zero();
        for is_proving in [true, false] {
            for start in &mut starts {
                let floor = (&best * BigRational::from_integer(start.all.into())).to_integer().to_u32();
                let floor = floor.filter(|_| is_proving).unwrap_or(0);
                if !endgame.is_stopped() {
                    start.wins = start.wins.and(self.value(endgame, start.column, floor).wins);
                }
                best = best.max(start.bounds()[0].clone());
            }
        }
        starts.sort_by_key(|start| start.column);
        starts
    }

    /// The best move, and if it is proved, those of the rivals that there is work left for.
    fn best_and_rivals(&self, endgame: &mut Endgame, rivals: &[usize]) -> Vec<Start> {
        let (table, mut greedy) = (endgame.table, Wins::up_to(u32::MAX));
        if self.options.exact {
            endgame.breadth = 1;
            greedy = endgame.best(table.layouts(), 0).0;
            endgame.breadth = usize::MAX;
        }
        let (wins, column) = endgame.best(table.layouts(), greedy.least - 1);
        // On a blank board every cell is safe in equally many layouts.
        let all = table.layouts().filter(|&layout| self.allows(table, layout, 0)).count() as u32;
        let best = Start { column: column.unwrap_or(0), wins: wins.and(greedy), all };
        if wins.exact().is_none() {
            // The bounds may meet, but they name no move.
            return vec![Start {
                wins: Wins { least: best.wins.least.min(best.wins.most - 1), ..best.wins },
                ..best
            }];
        }
        let rivals = rivals.iter().filter(|&&column| column != best.column).take(RIVALS - 1);
        let valued = rivals.map(|&column| self.value(endgame, column, 0)).take_while(|it| it.win().is_some());
        std::iter::once(best).chain(valued).collect()
    }
}
