//! Advice, for a person and as JSON.

use std::collections::BTreeMap;
use std::fmt;

use num_rational::BigRational;
use num_traits::ToPrimitive;
use serde::Serialize;

use super::json::{self, ConflictReport, EstimateJson, SCHEMA};
use super::percent;
use super::terminal::printable;
use crate::play::{Advice, Reason, Step, WinBounds};
use crate::{Cell, Limit, Status};

const LISTED_CELLS: usize = 12;
const LISTED_CANDIDATES: usize = 8;
const LONGEST_FRACTION: usize = 52;

/// Its `Display` is the text for a person.
pub(crate) struct AdviceReport<'a> {
    pub name: &'a str,
    pub advice: &'a Advice,
    /// The candidates that the user asked for, which are listed however low they rank.
    pub moves: &'a [Cell],
    /// A cell, and the chance of each number that it may show.
    pub numbers: Option<(Cell, Vec<BigRational>)>,
}

#[derive(Serialize)]
struct AdviceJson<'a> {
    schema: u32,
    name: &'a str,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<Limit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    conflict: Option<ConflictReport>,
    #[serde(flatten)]
    estimate: EstimateJson,
    r#move: Option<Cell>,
    reason: Option<Reason>,
    risk: Option<f64>,
    safe: &'a [Cell],
    optimal: bool,
    win: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    win_bounds: Option<[String; 2]>,
    candidates: Vec<Rival>,
    dead: &'a [Cell],
    fifty_fifties: &'a [Vec<Cell>],
    #[serde(skip_serializing_if = "Option::is_none")]
    numbers: Option<NumbersJson>,
}

#[derive(Serialize)]
struct Rival {
    #[serde(flatten)]
    cell: Cell,
    risk: Option<f64>,
    win: Option<String>,
    estimate: Option<f64>,
}

#[derive(Serialize)]
struct NumbersJson {
    #[serde(flatten)]
    cell: Cell,
    probability: Vec<f64>,
    fractions: Vec<String>,
}

#[derive(Serialize)]
struct StrategyJson<'a> {
    schema: u32,
    win: Option<String>,
    #[serde(serialize_with = "one_by_one")]
    steps: &'a [Step],
}

#[derive(Serialize)]
struct StepJson {
    open: Vec<[usize; 2]>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    next: BTreeMap<u8, usize>,
}

fn one_by_one<S: serde::Serializer>(steps: &&[Step], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(steps.iter().map(|step| StepJson {
        open: step.open.iter().map(|cell| [cell.row, cell.col]).collect(),
        next: step.next.iter().copied().collect(),
    }))
}

impl AdviceReport<'_> {
    pub fn json(&self) -> String {
        let advice = self.advice;
        let (status, limit, conflict) = json::status(advice.analysis.status());
        let stop = advice.win_bounds.as_ref().map(|bounds| bounds.limit);
        let (status, limit) = if stop.is_some() { ("partial", stop) } else { (status, limit) };
        let text = |fraction: &Option<BigRational>| fraction.as_ref().map(ToString::to_string);
        let rivals = advice.candidates.iter().map(|it| Rival {
            cell: it.cell,
            risk: self.risk(it.cell),
            win: text(&it.win),
            estimate: it.estimate,
        });
        json::line(&AdviceJson {
            schema: SCHEMA,
            name: self.name,
            status,
            limit,
            conflict,
            estimate: EstimateJson::new(&advice.analysis),
            r#move: advice.best.map(|(cell, _)| cell),
            reason: advice.best.map(|(_, reason)| reason),
            risk: advice.best.and_then(|(cell, _)| self.risk(cell)),
            safe: &advice.safe,
            optimal: advice.win.is_some(),
            win: text(&advice.win),
            win_bounds: advice.win_bounds.as_ref().map(|it| [&it.least, &it.most].map(ToString::to_string)),
            candidates: rivals.collect(),
            dead: &advice.dead,
            fifty_fifties: &advice.fifty_fifties,
            numbers: self.numbers.as_ref().map(|(cell, chances)| NumbersJson {
                cell: *cell,
                probability: chances.iter().map(rounded).collect(),
                fractions: chances.iter().map(ToString::to_string).collect(),
            }),
        })
    }

    /// The strategy's file, if one was asked for and the search finished, or else the limit that stopped its writing.
    pub fn strategy(&self) -> Option<Result<String, Limit>> {
        let text = |steps: &Vec<Step>| {
            let win = self.advice.win.as_ref().map(ToString::to_string);
            json::line(&StrategyJson { schema: SCHEMA, win, steps })
        };
        Some(self.advice.strategy.as_ref()?.as_ref().map(text).map_err(|&limit| limit))
    }

    fn risk(&self, cell: Cell) -> Option<f64> {
        let is_safe = self.advice.protected || self.advice.safe.binary_search(&cell).is_ok();
        if is_safe { Some(0.0) } else { self.advice.analysis.probability(cell) }
    }

    pub fn risk_text(&self, cell: Cell) -> String {
        self.advice.analysis.risk_text(self.risk(cell).unwrap_or_default())
    }

    fn headline(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: ", printable(self.name))?;
        let (cell, reason) = match (self.advice.best, self.advice.analysis.status()) {
            (Some(best), _) => best,
            (None, Status::Inconsistent(conflict)) => return writeln!(f, "inconsistent: {conflict}."),
            (None, Status::Partial(limit)) => return writeln!(f, "no advice: {limit} stopped the count."),
            (None, Status::Ok | Status::Estimated(_)) => return writeln!(f, "no safe cell is left to open."),
        };
        if reason == Reason::Safe {
            return writeln!(f, "open {cell}, which is certainly safe.");
        }
        let rule = if self.advice.protected { ", as the first click is protected" } else { "" };
        writeln!(f, "open {cell}, at a risk of {}{rule}.\n{}.", self.risk_text(cell), self.why(reason))
    }

    /// A reason as a sentence, without its full stop.
    pub fn why(&self, reason: Reason) -> &'static str {
        match reason {
            Reason::Safe => "It is certainly safe",
            Reason::Endgame => "An exact search of the whole game finds no better move",
            Reason::SealedRegion => {
                "Nothing else can affect its region, and an exact search finds it best there"
            }
            Reason::FiftyFifty => {
                "It is safe or in a 50/50 that must be guessed anyway, and its number may help"
            }
            Reason::Lookahead | Reason::FirstClick if self.is_outdone() => {
                "It was chosen without your move, whose estimate is higher"
            }
            Reason::Lookahead => "It has the highest estimated chance of winning",
            Reason::Safety if self.advice.analysis.estimated_error().is_some() => {
                "It has the least estimated risk. Looking ahead needs a count"
            }
            Reason::Safety => {
                "It is among the least risky. Looking ahead needs a total and a smaller position"
            }
            Reason::FirstClick => "Strong players start there. The board is too large to search",
        }
    }

    fn is_outdone(&self) -> bool {
        let [advised, rivals @ ..] = &self.advice.candidates[..] else { return false };
        rivals.iter().any(|rival| self.moves.contains(&rival.cell) && rival.chance() > advised.chance())
    }

    fn candidates(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(first) = self.advice.candidates.first() else { return Ok(()) };
        let heading = if first.win.is_some() { "wins under best play (exact)" } else { "wins (an estimate)" };
        writeln!(f, "\n{:>10} {:>9}  {heading}", "move", "risk")?;
        for (rank, candidate) in self.advice.candidates.iter().enumerate() {
            let is_asked = self.moves.contains(&candidate.cell);
            if rank >= LISTED_CANDIDATES && first.win.is_none() && !is_asked {
                continue;
            }
            let risk = self.risk_text(candidate.cell);
            let about = if first.win.is_some() { "about " } else { "" };
            let estimate = candidate.estimate.map(|estimate| format!("{about}{}", percent(estimate)));
            let wins = candidate.win.as_ref().map(chance).or(estimate).unwrap_or("not known".into());
            let mark = if is_asked { "  <- your move" } else { "" };
            writeln!(f, "{:>10} {risk:>9}  {wins}{mark}", candidate.cell.to_string())?;
        }
        Ok(())
    }
}

impl fmt::Display for AdviceReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.headline(f)?;
        self.advice.analysis.estimate_note().map_or(Ok(()), |note| writeln!(f, "The risks are {note}."))?;
        self.advice.analysis.estimate_shortfall().map_or(Ok(()), |shortfall| writeln!(f, "{shortfall}"))?;
        if let Some(win) = self.advice.win.as_ref().filter(|_| self.advice.best.is_some()) {
            writeln!(f, "Best play wins {}.", chance(win))?;
        }
        if let Some(WinBounds { least, most, limit }) = &self.advice.win_bounds {
            let (least, most) = (chance(least), chance(most));
            writeln!(
                f,
                "Not proved best: {limit} stopped the search. Best play wins from {least} to {most}."
            )?;
        }
        if self.advice.safe.len() > 1 {
            list(f, "Also safe", &self.advice.safe[1..])?;
        }
        self.candidates(f)?;
        if self.advice.dead.len() + self.advice.fifty_fifties.len() > 0 {
            writeln!(f)?;
        }
        list(f, "Dead (their numbers would tell nothing)", &self.advice.dead)?;
        self.advice.fifty_fifties.iter().try_for_each(|cells| list(f, "Unavoidable 50/50", cells))?;
        if let Some((cell, chances)) = &self.numbers {
            let proviso = if self.advice.protected { ", if the first click were not protected" } else { "" };
            writeln!(f, "\n{cell} would show{proviso}:")?;
            for (number, share) in chances.iter().enumerate().filter(|(_, share)| share.numer().bits() > 0) {
                writeln!(f, "{number:>6}  {}", chance(share))?;
            }
            let risk = BigRational::from_integer(1.into()) - chances.iter().sum::<BigRational>();
            writeln!(f, "a mine  {}", chance(&risk))?;
        }
        Ok(())
    }
}

fn rounded(fraction: &BigRational) -> f64 {
    fraction.to_f64().unwrap_or_default()
}

pub(crate) fn chance(fraction: &BigRational) -> String {
    let (text, percent) = (fraction.to_string(), percent(rounded(fraction)));
    if fraction.is_integer() || text.len() > LONGEST_FRACTION {
        percent
    } else {
        format!("{percent} = {text}")
    }
}

fn list(f: &mut fmt::Formatter, label: &str, cells: &[Cell]) -> fmt::Result {
    if cells.is_empty() {
        return Ok(());
    }
    write!(f, "{label}:")?;
    cells.iter().take(LISTED_CELLS).try_for_each(|cell| write!(f, " {cell}"))?;
    match cells.len().saturating_sub(LISTED_CELLS) {
        0 => writeln!(f),
        more => writeln!(f, " and {more} more"),
    }
}
