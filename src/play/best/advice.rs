//! The best move in one position, and why.

use std::time::Duration;

use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};

use super::chooser::{Chooser, Reason};
use super::counted::CountedPosition;
use super::exact::{Moves, Search, WinBounds};
use super::fifty_fifty;
use super::probe::Probe;
use super::prospect::Prospector;
use super::settings::{Effort, Settings};
use super::steps::Step;
use crate::analysis::{Analysis, Estimation, Options, Scope, Status, analyze};
use crate::board::{Cell, Position, Tile};
use crate::budget::{Budget, Limit};
use crate::error::{Error, Result};
use crate::play::FirstClick;

/// The most moves whose exact chances are worked out, the best included.
pub(super) const RIVALS: usize = 8;
/// Up to this many undecided cells, each is asked whether it is dead; past it, only enclosed ones.
const ASKED_CELLS: usize = 64;
/// First clicks are compared in a square of this side. Those further in are alike.
const START_SIDE: usize = 9;
/// Estimates that differ by less than this share are a tie: those of a board's four corners differ almost as much.
const NOISE: f64 = 0.02;
pub(super) const NO_ROOM: &str = "the mines leave no room for an opening";

/// How to advise. Start from [`AdviceOptions::default`] and set what differs.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct AdviceOptions {
    /// For the analysis. Its time limit covers the search too, and it must have no density. If it
    /// ends in an estimate, the move is the least risky one.
    pub analysis: Options,
    /// How the first click is protected, if nothing is open or flagged yet.
    pub first_click: FirstClick,
    /// How hard to search.
    pub effort: Effort,
    /// Moves to value and add to the candidates. They do not change the advice.
    pub moves: Vec<Cell>,
    /// Whether to search the whole game however large it is, within the limits of `analysis` alone.
    pub exact: bool,
    /// Whether to give an optimal strategy too. It needs `exact`.
    pub strategy: bool,
}

impl Default for AdviceOptions {
    fn default() -> Self {
        Self {
            analysis: Options::default(),
            first_click: FirstClick::default(),
            effort: Effort::MOST,
            moves: Vec::new(),
            exact: false,
            strategy: false,
        }
    }
}

/// A move that was considered.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The cell to open.
    pub cell: Cell,
    /// The exact chance of winning after it under best play, if that was proved.
    pub win: Option<BigRational>,
    /// Otherwise, an estimate of that chance.
    pub estimate: Option<f64>,
}

impl Candidate {
    /// The chance of winning, exact or estimated.
    pub(crate) fn chance(&self) -> Option<f64> {
        self.win.as_ref().and_then(ToPrimitive::to_f64).or(self.estimate)
    }
}

/// What to do in a position.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Advice {
    /// The move and its reason. There is none if the game is won or the position impossible, or if a
    /// limit left no probabilities and no safe cell.
    pub best: Option<(Cell, Reason)>,
    /// The exact chance of winning under best play. If it is known, the move is proved optimal.
    pub win: Option<BigRational>,
    /// If the search was to be `exact` and a limit stopped it: what it proved of that chance.
    pub win_bounds: Option<WinBounds>,
    /// If it was asked for and `win` is known: a strategy that wins so often, or the limit that stopped its writing.
    pub strategy: Option<std::result::Result<Vec<Step>, Limit>>,
    /// The move and its rivals, best first; empty if there was nothing to compare. A move that was
    /// asked for may have neither a chance nor an estimate, where there is no looking ahead.
    pub candidates: Vec<Candidate>,
    /// Every cell that is certainly safe.
    pub safe: Vec<Cell>,
    /// Undecided cells found to show the same number whenever they are safe.
    pub dead: Vec<Cell>,
    /// Sets of cells found to be 50/50s that nothing else on the board can ever resolve.
    pub fifty_fifties: Vec<Vec<Cell>>,
    /// Whether the move is a first click that the rules keep safe.
    pub protected: bool,
    /// The analysis that the advice rests on.
    pub analysis: Analysis,
}

/// Finds the move most likely to win the game, which is often not the safest.
///
/// ```
/// use mineproof::play::{AdviceOptions, advise};
///
/// let advice = advise(&"3x3x2\nHHH\nHHH\nHHH".parse()?, &AdviceOptions::default())?;
/// assert_eq!(advice.win.unwrap().to_string(), "6/7");
/// # Ok::<(), mineproof::Error>(())
/// ```
///
/// # Errors
/// As [`analyze`](crate::analyze), if a density is set, if a move is off the board or open, and if the options
/// do not go together.
pub fn advise(position: &Position, options: &AdviceOptions) -> Result<Advice> {
    if options.analysis.density_of(position).is_some() {
        return Err(Error::Invalid(
            "advice needs equally likely layouts: give a total, not a density".into(),
        ));
    }
    if options.exact && options.analysis.estimate != Estimation::Never {
        return Err(Error::Invalid("an exact search needs a count, so it takes no --estimate".into()));
    }
    if options.strategy && !options.exact {
        return Err(Error::Invalid("a strategy needs an exact search: ask for exact too".into()));
    }
    let moves: Vec<usize> =
        options.moves.iter().map(|&cell| closed_index(position, cell)).collect::<Result<_>>()?;
    let limits = options.analysis.start();
    let budget = limits.budget();
    let scope = if options.analysis.scope == Scope::Forced { Scope::All } else { options.analysis.scope };
    let analysis = analyze(position, &Options { scope, ..limits.clone() })?;
    let assumed_safe = || {
        let is_safe = |&index: &usize| position.tiles()[index] == Tile::Safe;
        position.assumed().iter().copied().filter(is_safe)
    };
    let mut safe: Vec<Cell> =
        analysis.forced().iter().filter(|forced| !forced.mine).map(|forced| forced.cell).collect();
    if analysis.consistent() != Some(false) {
        safe.extend(assumed_safe().map(|index| position.grid().cell(index)));
        safe.sort();
    }
    let best = safe.first().map(|&cell| (cell, Reason::Safe));
    let (candidates, dead, fifty_fifties) = (Vec::new(), Vec::new(), Vec::new());
    let mut advice = Advice {
        best,
        win: None,
        win_bounds: None,
        strategy: None,
        candidates,
        safe,
        dead,
        fifty_fifties,
        protected: false,
        analysis,
    };
    if let (&Status::Partial(limit), true) = (advice.analysis.status(), options.exact) {
        advice.win_bounds = Some(WinBounds { least: BigRational::zero(), most: BigRational::one(), limit });
    }
    if let Status::Estimated(_) = advice.analysis.status() {
        advice.choose_by_risk(position, options.first_click, &moves)?;
    }
    let Some(risks) = advice.analysis.probabilities().filter(|_| *advice.analysis.status() == Status::Ok)
    else {
        return Ok(advice);
    };
    let mut chooser = Chooser::new(position.grid());
    let mut risks = risks.to_vec();
    assumed_safe().for_each(|index| risks[index] = 0.0);
    chooser.counted.load(position, &risks);
    let settings = Settings::from(options.effort);
    if chooser.counted.undecided_count() == 0 {
        advice.win = Some(BigRational::one());
        advice.strategy =
            options.strategy.then(|| Ok(vec![Step { open: advice.safe.clone(), next: Vec::new() }]));
        advice.add_moves(&moves, &Vec::new(), &mut chooser, FirstClick::Unprotected, &settings);
        return Ok(advice);
    }
    let is_blank = position.tiles().iter().all(|&tile| tile == Tile::Hidden);
    let first_click = if is_blank { options.first_click } else { FirstClick::Unprotected };
    advice.protected = first_click != FirstClick::Unprotected;
    advice.note_hazards(position, &chooser.counted, &settings, &limits)?;
    // Before the search, which may use up the time. The look ahead knows nothing of a click that is sure to open an area.
    let starts = (is_blank && first_click != FirstClick::Opening)
        .then(|| advice.valued_starts(&mut chooser, &settings, &budget));
    // An exact search may take all the time that it is given, and a move is still wanted after it.
    let early = budget.keeping_back(|left| {
        if options.exact { (left / 20).min(Duration::from_secs(1)) } else { Duration::ZERO }
    });
    let search = Search {
        position,
        counted: &chooser.counted,
        options,
        limits: &Options { scope: Scope::Probabilities, ..limits },
        first_click,
        is_blank,
        budget: &early,
    };
    let proved = search.run(&mut advice, &moves)?;
    if advice.best.is_none() && is_blank {
        advice.choose_start(first_start(position, first_click)?, starts.unwrap_or_default());
    } else if advice.best.is_none() {
        let (choice, cell) = (chooser.choose(&settings, false, &budget), |index| position.grid().cell(index));
        advice.best = Some((cell(choice.cell), choice.reason));
        let estimated = choice.scored.iter().map(|it| Candidate {
            cell: cell(it.cell),
            win: None,
            estimate: Some(it.score.into()),
        });
        advice.candidates = estimated.collect();
    }
    advice.add_moves(&moves, &proved, &mut chooser, first_click, &settings);
    Ok(advice)
}

fn closed_index(position: &Position, cell: Cell) -> Result<usize> {
    let index = position.grid().checked_index(cell)?;
    match position.is_uncovered(index) {
        false => Ok(index),
        true => Err(Error::Invalid(format!("cell {cell} is already open, so it is no move"))),
    }
}

/// Where strong players start, or else a corner, if only there the mines leave room for an opening.
fn first_start(position: &Position, first_click: FirstClick) -> Result<Cell> {
    let grid = position.grid();
    let has_room = |&cell: &Cell| {
        let room = grid.area() - 1 - grid.neighbours(grid.index(cell)).len();
        first_click != FirstClick::Opening || position.mines().is_none_or(|mines| mines <= room)
    };
    let starts = [first_click.usual_start(grid), Cell::new(0, 0)];
    starts.into_iter().find(has_room).ok_or_else(|| Error::Invalid(NO_ROOM.into()))
}

impl Advice {
    /// Looking ahead needs counts, so with estimates the move is just the least risky.
    fn choose_by_risk(
        &mut self,
        position: &Position,
        first_click: FirstClick,
        moves: &[usize],
    ) -> Result<()> {
        let grid = position.grid();
        let is_blank = position.tiles().iter().all(|&tile| tile == Tile::Hidden);
        if let (None, Some(safest)) = (self.best, self.analysis.safest()) {
            self.protected = is_blank && first_click != FirstClick::Unprotected;
            let start = is_blank.then(|| first_start(position, first_click)).transpose()?;
            self.best = Some(start.map_or((safest, Reason::Safety), |start| (start, Reason::FirstClick)));
        }
        let best = self.best.map(|(cell, _)| cell).filter(|_| !moves.is_empty());
        for cell in best.into_iter().chain(moves.iter().map(|&index| grid.cell(index))) {
            if self.candidates.iter().all(|known| known.cell != cell) {
                self.candidates.push(Candidate { cell, win: None, estimate: None });
            }
        }
        Ok(())
    }

    fn valued_starts(&self, chooser: &mut Chooser, settings: &Settings, budget: &Budget) -> Vec<Candidate> {
        let grid = chooser.counted.grid;
        let safety = if self.protected { 1.0 - chooser.counted.interior_risk } else { 1.0 };
        let starts = grid.cells().filter(|cell| cell.row.max(cell.col) < START_SIDE);
        let valued = starts.take_while(|_| budget.check().is_ok()).map_while(|cell| {
            let estimate = Some(chooser.estimate(grid.index(cell), settings)? / safety);
            Some(Candidate { cell, win: None, estimate })
        });
        valued.collect()
    }

    /// The usual start suits the usual densities. On a dense board, where an opening is rare, a cell with more
    /// neighbours tells more, so the look ahead may overrule it.
    fn choose_start(&mut self, usual: Cell, mut valued: Vec<Candidate>) {
        self.best = Some((usual, Reason::FirstClick));
        let value = |candidate: &Candidate| candidate.estimate.unwrap_or_default();
        let to_beat = valued.iter().find(|it| it.cell == usual).map_or(1.0, value) * (1.0 + NOISE);
        valued.sort_by(|a, b| value(b).total_cmp(&value(a)));
        if let Some(best) = valued.first().filter(|&best| value(best) > to_beat) {
            self.best = Some((best.cell, Reason::Lookahead));
            self.candidates = valued.into_iter().take(RIVALS).collect();
        }
    }

    fn note_hazards(
        &mut self,
        position: &Position,
        counted: &CountedPosition,
        settings: &Settings,
        limits: &Options,
    ) -> Result<()> {
        if counted.frontier.len() > 4096 {
            return Ok(());
        }
        let budget = limits.budget();
        let cells = |indices: Vec<usize>| indices.into_iter().map(|index| counted.grid.cell(index)).collect();
        self.fifty_fifties = fifty_fifty::all(position, counted, limits)?.into_iter().map(cells).collect();
        self.fifty_fifties.sort();
        let (mut probe, mut prospector) = (Probe::default(), Prospector::default());
        probe.memory = settings.lookahead_memory;
        prospector.enter(counted);
        let can_ask = probe.entropy(counted).is_some();
        let is_dead = |&cell: &usize| {
            let is_likely = counted.rooms[cell].interior == 0 || counted.undecided_count() <= ASKED_CELLS;
            let worth_asking = can_ask && is_likely && budget.check().is_ok();
            prospector.prospect(counted, cell).is_dead
                || worth_asking && probe.open(counted, cell).is_some_and(|sequels| sequels.len() == 1)
        };
        self.dead = cells(counted.undecided().filter(is_dead).collect());
        Ok(())
    }

    /// Puts the user's `moves` among the candidates, after the advised move. `proved` is from the exact search.
    fn add_moves(
        &mut self,
        moves: &[usize],
        proved: &Moves,
        chooser: &mut Chooser,
        first_click: FirstClick,
        settings: &Settings,
    ) {
        if moves.is_empty() {
            return;
        }
        let grid = chooser.counted.grid;
        if self.candidates.is_empty() {
            self.candidates.extend(self.best.map(|(cell, _)| Candidate {
                cell,
                win: self.win.clone(),
                estimate: None,
            }));
        }
        for &index in moves {
            let cell = grid.cell(index);
            let win = match chooser.counted.risks[index] {
                1.0 => Some(BigRational::zero()),
                0.0 => self.win.clone(),
                _ => proved
                    .iter()
                    .find(|known| known.0 == index)
                    .and_then(|it| it.1.exact())
                    .filter(|win| !win.is_zero()),
            };
            let mut candidate = Candidate { cell, win, estimate: None };
            // The look ahead knows nothing of a first click that is sure to open an area.
            if let Some(best) = self.candidates.first_mut().filter(|_| first_click != FirstClick::Opening) {
                let mut estimate = |index: usize| {
                    let safety = if self.protected { 1.0 - chooser.counted.risks[index] } else { 1.0 };
                    Some(chooser.estimate(index, settings)? / safety)
                };
                let best_index = grid.index(best.cell);
                if best.chance().is_none() {
                    best.estimate = estimate(best_index);
                }
                // The best move's value may come from a deeper search, so the other is put in proportion to it.
                let mut in_proportion = || match self.safe.contains(&cell) {
                    true => best.chance(),
                    false => Some(best.chance()? * estimate(index)? / estimate(best_index)?),
                };
                let estimate = candidate.win.is_none().then(&mut in_proportion).flatten();
                // No move beats one that was proved best, and a tie leaves the advised move first.
                let is_proved =
                    !matches!(self.best, Some((_, Reason::Lookahead | Reason::FirstClick | Reason::Safety)));
                candidate.estimate = estimate.zip(best.chance()).map(|(own, best)| {
                    if is_proved || own <= best * (1.0 + NOISE) { own.min(best) } else { own }
                });
            }
            if self.candidates.iter().all(|known| known.cell != cell) {
                let worse = (1..self.candidates.len())
                    .find(|&rank| self.candidates[rank].chance() < candidate.chance());
                self.candidates.insert(worse.unwrap_or(self.candidates.len()), candidate);
            }
        }
    }
}
