//! Checks a certificate against a position.
//!
//! Nothing here calls the engine or the prover: even the neighbourhoods are worked out afresh, so
//! that a fault there cannot vouch for itself. All arithmetic is in integers.

mod board;
mod cases;
mod count;
pub(super) mod counts;
mod layouts;
pub(super) mod puzzle;
mod split;
mod sum;

use std::fmt;

use self::board::CheckedBoard;
use super::certificate::{Argument, Certificate, Claim, Subject, Verdict};
use crate::Options;
use crate::board::{Cell, Position, Tile};
use crate::budget::Limit;

/// What a valid certificate establishes.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verified {
    /// Whether any layout fits.
    pub verdict: Verdict,
    /// Cells that are safe in every layout that fits, row by row.
    pub safe: Vec<Cell>,
    /// Cells that are mines in every layout that fits, row by row.
    pub mines: Vec<Cell>,
    /// Whether nothing is left open: no other cell is forced, or no layout fits.
    pub complete: bool,
    /// Whether the position has flags, and they were taken to be mines.
    pub trusts_flags: bool,
    /// Whether the position has flags, and they were taken to be ordinary hidden cells.
    pub ignores_flags: bool,
    /// Whether the position has a mine total, and it was set aside.
    pub ignores_total: bool,
}

/// Why a certificate was not accepted.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Rejection {
    /// It is about another position, or something that it claims does not follow.
    #[error("{0}")]
    Invalid(String),
    /// A limit stopped the check, so the certificate is neither confirmed nor refuted.
    #[error("{0}")]
    TooLarge(String),
}

type Check<T = ()> = Result<T, Rejection>;

/// A cell, and the value claimed for it.
type Fact = (usize, bool);

/// Says whether an argument reaches a contradiction, with one value supposed or with none.
type Refuter<'a> = Box<dyn FnMut(&mut CheckedBoard, Option<Fact>) -> Check<bool> + 'a>;

fn reject<T>(message: impl Into<String>) -> Check<T> {
    Err(Rejection::Invalid(message.into()))
}

impl From<Limit> for Rejection {
    fn from(limit: Limit) -> Self {
        Self::TooLarge(format!("the check was stopped by {limit}"))
    }
}

impl Rejection {
    fn within(self, place: impl fmt::Display) -> Self {
        match self {
            Self::Invalid(message) => Self::Invalid(format!("{place}: {message}")),
            Self::TooLarge(message) => Self::TooLarge(format!("{place}: {message}")),
        }
    }
}

/// Checks `certificate` against `position`, with code that shares no deduction with the engine, within the limits
/// of [`Options::default`].
///
/// # Errors
/// If the certificate is about another position, or any part of it does not hold.
pub fn verify(position: &Position, certificate: &Certificate) -> Result<Verified, Rejection> {
    verify_within(position, certificate, &Options::default())
}

/// As [`verify`], with the time limit, the memory limit and the monitor of `options`. Nothing else in them is used.
///
/// # Errors
/// As [`verify`].
pub fn verify_within(
    position: &Position,
    certificate: &Certificate,
    options: &Options,
) -> Result<Verified, Rejection> {
    let budget = options.budget();
    same_position(&Subject::of(position), &certificate.position)?;
    let mut board = CheckedBoard::new(position, certificate.assumes, budget)?;
    let (mut safe, mut mines) = (Vec::new(), Vec::new());
    for (number, claim) in (1..).zip(&certificate.steps) {
        establish(&mut board, claim).map_err(|why| why.within(format_args!("step {number}")))?;
        safe.extend(claim.safe.iter().copied().map(Cell::from));
        mines.extend(claim.mines.iter().copied().map(Cell::from));
    }
    check_verdict(&mut board, certificate)?;
    safe.sort_unstable();
    mines.sort_unstable();
    let has_flags = position.tiles().contains(&Tile::Flag);
    Ok(Verified {
        verdict: certificate.verdict,
        safe,
        mines,
        complete: certificate.complete,
        trusts_flags: has_flags && certificate.assumes.flags,
        ignores_flags: has_flags && !certificate.assumes.flags,
        ignores_total: position.mines().is_some() && !certificate.assumes.total,
    })
}

fn same_position(given: &Subject, certified: &Subject) -> Check {
    let header = |subject: &Subject| {
        let total = subject.mines.map_or("no mine total".into(), |mines| format!("a mine total of {mines}"));
        let topology = format!("{:?}", subject.topology).to_lowercase();
        format!("a {}x{} {topology} board with {total}", subject.width, subject.height)
    };
    if header(given) != header(certified) {
        return reject(format!("the certificate is for {}, not {}", header(certified), header(given)));
    }
    if given.rows != certified.rows {
        let row = given.rows.iter().zip(&certified.rows).take_while(|(a, b)| a == b).count();
        return reject(format!("the certificate is for another position: they differ in row {row}"));
    }
    Ok(())
}

fn establish(board: &mut CheckedBoard, claim: &Claim) -> Check {
    let safe = claim.safe.iter().map(|&place| (place, false));
    let mines = claim.mines.iter().map(|&place| (place, true));
    let facts: Vec<Fact> =
        safe.chain(mines).map(|(place, mine)| Ok((board.index(place)?, mine))).collect::<Check<_>>()?;
    if facts.is_empty() {
        return reject("it names no cell");
    }
    facts.iter().try_for_each(|&(cell, _)| board.require_undecided(cell))?;
    check_argument(board, &claim.by, &facts)?;
    for (cell, mine) in facts {
        board.require_undecided(cell)?;
        board.set(cell, Some(mine));
    }
    Ok(())
}

/// Checks that each of `facts` follows or, if there are none, that no layout fits.
fn check_argument(board: &mut CheckedBoard, argument: &Argument, facts: &[Fact]) -> Check {
    let mut refutes: Refuter = match argument {
        Argument::Sum { clues, multipliers, total } => {
            let sum = sum::Sum::new(board, clues, multipliers, *total)?;
            Box::new(move |_, supposed| Ok(sum.refutes(supposed)))
        }
        Argument::Cases { clues, lemmas } => {
            Box::new(move |board, supposed| cases::refutes(board, clues, lemmas, supposed))
        }
        Argument::Count { clues } => {
            let mut count = count::Count::new(board, clues)?;
            Box::new(move |board, supposed| count.refutes(board, supposed))
        }
        Argument::Split { cell, safe, mine } => {
            Box::new(move |board, supposed| split::check(board, *cell, [safe, mine], supposed).map(|()| true))
        }
    };
    if facts.is_empty() && !refutes(board, None)? {
        return reject("the argument reaches no contradiction");
    }
    for &(cell, mine) in facts {
        if !refutes(board, Some((cell, !mine)))? {
            let value = if mine { "a mine" } else { "safe" };
            return reject(format!("the argument does not show that {} is {value}", board.cell(cell)));
        }
    }
    Ok(())
}

fn check_verdict(board: &mut CheckedBoard, certificate: &Certificate) -> Check {
    let Certificate { verdict, contradiction, witness, variations, complete, .. } = certificate;
    match (verdict, contradiction, witness) {
        (Verdict::Consistent, None, Some(witness)) => layouts::check(board, witness, variations, *complete),
        (Verdict::Inconsistent, Some(argument), None) if variations.is_empty() => {
            check_argument(board, argument, &[]).map_err(|why| why.within("the contradiction"))
        }
        (Verdict::Unknown, None, None) if variations.is_empty() && !complete => Ok(()),
        _ => reject(
            "the verdict does not match the evidence: \"consistent\" needs a witness, \"inconsistent\" \
             a contradiction, and \"unknown\" has neither and is not complete",
        ),
    }
}

impl fmt::Display for Verified {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let forced = format!("forced safe: {}, forced mines: {}", self.safe.len(), self.mines.len());
        match (self.verdict, self.complete) {
            (Verdict::Inconsistent, _) => write!(f, "no layout fits the position")?,
            (Verdict::Consistent, true) => write!(f, "a layout fits; {forced}; no other cell is forced")?,
            (Verdict::Consistent, false) => {
                write!(f, "a layout fits; {forced}; other cells may be forced too")?
            }
            (Verdict::Unknown, _) => {
                write!(f, "if any layout fits, {forced}; other cells may be forced too")?
            }
        }
        write_notes(f, [self.trusts_flags, self.ignores_flags, self.ignores_total])
    }
}

fn write_notes(f: &mut fmt::Formatter<'_>, applies: [bool; 3]) -> fmt::Result {
    let notes = ["flags trusted", "flags ignored", "mine total ignored"];
    notes.iter().zip(applies).filter(|it| it.1).try_for_each(|(note, _)| write!(f, " ({note})"))
}
