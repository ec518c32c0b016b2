//! Grading every click of a game that was played.

use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};
use serde::Serialize;

use super::safe_cells::SafeCells;
use super::{AdviceOptions, Effort, FirstClick, Kind, advise};
use crate::analysis::{Analysis, Options, Scope, Status, analyze};
use crate::board::{Cell, Layout, Opening, Position, Record, Tile};
use crate::budget::Limit;
use crate::error::{Error, Result};

/// How to review. Start from [`ReviewOptions::default`] and set what differs.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ReviewOptions {
    /// For each position. Its time limit covers the whole game, and it must have no density.
    pub analysis: Options,
    /// How hard to search for the winning chances of guesses, or `None` to leave them out.
    pub chances: Option<Effort>,
    /// Whether to keep every cell's risk before each click, as a heat map needs.
    pub heat_maps: bool,
}

impl Default for ReviewOptions {
    fn default() -> Self {
        Self { analysis: Options::default(), chances: Some(Effort::REVIEW), heat_maps: false }
    }
}

/// A game, graded.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Review {
    /// One for each of the record's moves.
    pub moves: Vec<Move>,
    /// The fewest clicks that clear the layout without chords: one for each opening, and one for
    /// each other safe cell.
    pub three_bv: usize,
    /// The risks of the whole game, unless a limit left one unknown.
    pub luck: Option<Luck>,
    /// Why the game was lost, if it was and that is known.
    pub cause: Option<LossCause>,
    /// What left a move without its grade or its chances.
    pub limit: Option<Limit>,
}

/// One cell that was opened.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Move {
    /// The cell.
    pub cell: Cell,
    /// `None` if a limit stopped the count.
    pub grade: Option<MoveGrade>,
    /// For a move that was not safe, if they were asked for and could be found.
    pub chances: Option<Chances>,
    /// With [`ReviewOptions::heat_maps`], each cell's risk before the click, row by row, and NaN where
    /// it is open. Only the first move of a chord has one.
    pub heat_map: Option<Vec<f64>>,
}

/// A move against the position before its click.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct MoveGrade {
    /// What could be known of the cell.
    pub kind: Kind,
    /// Its chance of being a mine. A first click that was safe is taken to have been protected.
    pub risk: f64,
    /// The least chance that any hidden cell had.
    pub least_risk: f64,
    /// A cell that had it.
    pub safest: Cell,
}

/// The chances of winning under best play.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Chances {
    /// After the move that was made, its risk included.
    pub win: f64,
    /// The best move.
    pub best: Cell,
    /// After the best move; never less than `win`.
    pub best_win: f64,
    /// `best_win - win`, if the endgame was solved. Without it, the chances are rough estimates.
    pub exactly_given_away: Option<BigRational>,
}

/// What the risks of a game add up to.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Luck {
    /// The chance of surviving every move.
    pub survival: f64,
    /// The sum of the risks. Over many games it equals the mines that are hit, but for luck.
    pub expected_hits: f64,
    /// That sum less the mines that were hit, so above zero for a lucky player.
    pub balance: f64,
}

/// Why a game was lost.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum LossCause {
    /// No move was better than the one that hit the mine.
    BadLuck,
    /// A guess was needed, but another was better.
    InferiorGuess,
    /// A cell was certainly safe, and the player guessed.
    NeedlessGuess,
    /// The cell was certainly a mine.
    Blunder,
}

impl Chances {
    /// How much of the chance of winning the move gave away.
    pub fn given_away(&self) -> f64 {
        self.exactly_given_away.as_ref().and_then(ToPrimitive::to_f64).unwrap_or(self.best_win - self.win)
    }
}

/// Grades every move of a game by what the player could see before it.
///
/// ```
/// use mineproof::play::{LossCause, Kind, ReviewOptions, review};
///
/// let record = r#"{"mineproof_game":1,"layout":["*..","..*","..."],"moves":[[2,0],[0,0]]}"#.parse()?;
/// let review = review(&record, &ReviewOptions::default())?;
/// assert_eq!(review.moves[1].grade.unwrap().kind, Kind::NeedlessGuess);
/// assert_eq!(review.cause, Some(LossCause::NeedlessGuess));
/// # Ok::<(), mineproof::Error>(())
/// ```
///
/// # Errors
/// As [`analyze`], if a density is set, and if a replay has a guess in a mode that changes the odds.
pub fn review(record: &Record, options: &ReviewOptions) -> Result<Review> {
    if options.analysis.density.is_some() {
        return Err(Error::Invalid("a game has a known number of mines, so it takes no density".into()));
    }
    let mut reviewer = Reviewer {
        record,
        options,
        limits: Options { scope: Scope::Probabilities, ..options.analysis.start() },
        position: record.start(),
        safe_cells: SafeCells::new(record.layout())?,
        moves: Vec::new(),
        risks_run: Vec::new(),
        limit: None,
    };
    for click in record.openings().chunk_by(|_, next| next.continues_chord) {
        reviewer.follow(click)?;
    }
    let Reviewer { moves, risks_run, limit, .. } = reviewer;
    let luck = risks_run.into_iter().collect::<Option<Vec<f64>>>().map(|risks| {
        let expected_hits = risks.iter().fold(0.0, |sum, risk| sum + risk);
        let survival = risks.iter().map(|risk| 1.0 - risk).product();
        Luck { survival, expected_hits, balance: expected_hits - f64::from(u8::from(record.lost())) }
    });
    let cause = moves.last().filter(|_| record.lost()).and_then(cause);
    Ok(Review { moves, three_bv: three_bv(record.layout()), luck, cause, limit })
}

struct Reviewer<'a> {
    record: &'a Record,
    options: &'a ReviewOptions,
    /// The options of every analysis, with one clock for the whole game.
    limits: Options,
    position: Position,
    /// These spare most clicks a count.
    safe_cells: SafeCells<'a>,
    moves: Vec<Move>,
    /// The risk of each move, given that those before it were survived.
    risks_run: Vec<Option<f64>>,
    limit: Option<Limit>,
}

impl Reviewer<'_> {
    /// Grades the moves of one click or chord, and makes them.
    fn follow(&mut self, click: &[Opening]) -> Result<()> {
        let mut is_in_doubt = false;
        for opening in click {
            is_in_doubt = is_in_doubt || !self.moves.is_empty() && !self.is_safe_nearby(opening.cell)?;
        }
        let analysis = if is_in_doubt || self.options.heat_maps { self.count()? } else { None };
        let graded = click.iter().map(|opening| Move {
            cell: opening.cell,
            grade: self.grade(opening, analysis.as_ref()),
            chances: None,
            heat_map: None,
        });
        let mut moves: Vec<Move> = graded.collect();
        moves[0].heat_map =
            analysis.filter(|_| self.options.heat_maps).and_then(|it| Some(it.probabilities()?.to_vec()));
        if let Some((mode, risky)) = self.record.mode().zip(moves.iter().find(|it| is_risky(it))) {
            return Err(Error::Invalid(format!(
                "this game was played in {mode} mode, where the mines are placed or moved to suit the player's \
                 logic, so its risky move at {} has no odds to be graded by",
                risky.cell
            )));
        }
        self.add_chances(&mut moves)?;
        for (opening, (place, made)) in click.iter().zip(moves.iter().enumerate()) {
            // The cells of a chord stand or fall together, so their risks must not each count in full.
            let risk = match made.grade {
                Some(grade) if place == 0 || grade.kind == Kind::Safe => Some(grade.risk),
                _ if place == 0 => None,
                _ => self.count()?.and_then(|analysis| analysis.probability(made.cell)),
            };
            self.risks_run.push(risk);
            self.record.show(opening, &mut self.position);
            self.safe_cells.show(opening);
        }
        self.moves.append(&mut moves);
        Ok(())
    }

    fn is_known_safe(&self, cell: Cell) -> bool {
        self.safe_cells.contains(self.position.grid().index(cell))
    }

    /// Whether the cell is known to be safe, or the clues near it show that it is.
    fn is_safe_nearby(&mut self, cell: Cell) -> Result<bool> {
        let index = self.position.grid().index(cell);
        Ok(self.is_known_safe(cell)
            || !self.is_out_of_time() && self.safe_cells.prove(index, &self.limits)?)
    }

    /// The analysis of the position, unless a limit stops it. Its safe cells are noted in either case.
    fn count(&mut self) -> Result<Option<Analysis>> {
        if self.is_out_of_time() {
            return Ok(None);
        }
        let analysis = analyze(&self.position, &self.limits.without_estimate())?;
        self.safe_cells.learn(&analysis);
        match analysis.status() {
            Status::Ok => return Ok(Some(analysis)),
            Status::Partial(limit) => self.limit = Some(*limit),
            _ => return Err(Error::Internal("a position of a real game seems impossible".into())),
        }
        Ok(None)
    }

    fn is_out_of_time(&mut self) -> bool {
        self.limits.budget().check().inspect_err(|&limit| self.limit = Some(limit)).is_err()
    }

    fn grade(&self, opening: &Opening, analysis: Option<&Analysis>) -> Option<MoveGrade> {
        let cell = opening.cell;
        let unrivalled = |kind, risk| Some(MoveGrade { kind, risk, least_risk: risk, safest: cell });
        if self.moves.is_empty() {
            let layout = self.record.layout();
            let density = layout.total() as f64 / layout.grid().area() as f64;
            return unrivalled(Kind::First, if opening.uncovered.is_empty() { density } else { 0.0 });
        }
        if self.is_known_safe(cell) {
            return unrivalled(Kind::Safe, 0.0);
        }
        let analysis = analysis?;
        let is_mine = analysis.forced().iter().any(|forced| forced.cell == cell);
        let safe = analysis.forced().iter().find(|forced| !forced.mine).map(|forced| forced.cell);
        let safest = safe.or(analysis.safest())?;
        let (risk, least_risk) = (analysis.probability(cell)?, analysis.probability(safest)?);
        Some(MoveGrade { kind: Kind::of(false, is_mine, safe.is_some()), risk, least_risk, safest })
    }

    fn add_chances(&mut self, moves: &mut [Move]) -> Result<()> {
        let risky: Vec<&mut Move> = moves.iter_mut().filter(|it| is_risky(it)).collect();
        let Some(effort) = self.options.chances.filter(|_| !risky.is_empty()) else { return Ok(()) };
        let options = AdviceOptions {
            analysis: self.limits.clone(),
            first_click: FirstClick::Unprotected,
            effort,
            moves: risky.iter().map(|it| it.cell).collect(),
            ..AdviceOptions::default()
        };
        let advice = advise(&self.position, &options)?;
        // A search that the clock cut short would give chances that do not repeat.
        if self.is_out_of_time() {
            return Ok(());
        }
        for made in risky {
            let own = advice.candidates.iter().find(|candidate| candidate.cell == made.cell);
            made.chances = advice.candidates.first().zip(own).and_then(|(best, own)| {
                let (best_win, win) = (best.chance()?, own.chance()?);
                let exactly_given_away =
                    best.win.as_ref().zip(own.win.as_ref()).map(|(best, own)| best - own);
                let best =
                    if win >= best_win && made.grade?.kind == Kind::Guess { made.cell } else { best.cell };
                Some(Chances { win, best, best_win: best_win.max(win), exactly_given_away })
            });
        }
        Ok(())
    }
}

fn is_risky(made: &Move) -> bool {
    made.grade.is_some_and(|grade| !matches!(grade.kind, Kind::First | Kind::Safe))
}

fn cause(fatal: &Move) -> Option<LossCause> {
    /// An estimate that trails the best by less than this share is within the estimates' noise.
    const CLOSE: f64 = 0.02;
    /// Equal risks can differ by this share, through rounding.
    const ROUNDING: f64 = 1e-9;
    let grade = fatal.grade?;
    let exact = fatal.chances.as_ref().and_then(|chances| chances.exactly_given_away.as_ref());
    let is_inferior = match &fatal.chances {
        Some(chances) => exact.is_some() || chances.given_away() > CLOSE * chances.best_win,
        None => grade.risk > grade.least_risk * (1.0 + ROUNDING),
    };
    Some(match grade.kind {
        Kind::Blunder => LossCause::Blunder,
        _ if exact.is_some_and(Zero::is_zero) => LossCause::BadLuck,
        Kind::NeedlessGuess => LossCause::NeedlessGuess,
        _ if is_inferior => LossCause::InferiorGuess,
        _ => LossCause::BadLuck,
    })
}

fn three_bv(layout: &Layout) -> usize {
    let mut position = Position::hidden(layout.grid(), None);
    let safe = || (0..layout.grid().area()).filter(|&index| !layout.mines()[index]);
    let mut clicks = 0;
    for index in safe().filter(|&index| layout.clue(index) == 0).chain(safe()) {
        if position.tiles()[index] == Tile::Hidden {
            layout.open(&mut position, index);
            clicks += 1;
        }
    }
    clicks
}
