//! A reviewed game, for a person and as JSON.

mod json;
pub(crate) mod page;

use std::fmt;

use super::percent;
use super::terminal::printable;
use crate::board::Record;
use crate::play::{Chances, Kind, LossCause, Move, Review};
use crate::wording::counted;

pub(crate) use page::{Film, check_size, page};

/// Its `Display` is the text for a person.
pub(crate) struct ReviewReport<'a> {
    pub name: &'a str,
    pub record: &'a Record,
    pub review: &'a Review,
}

impl ReviewReport<'_> {
    fn count(&self, kind: Kind) -> usize {
        self.review.moves.iter().filter(|it| it.grade.is_some_and(|grade| grade.kind == kind)).count()
    }

    /// The board and the length of the game.
    fn outline(&self) -> String {
        let (layout, moves) = (self.record.layout(), counted(self.review.moves.len(), "move"));
        let (grid, mines) = (layout.grid(), counted(layout.total(), "mine"));
        let mode = self.record.mode().map(|mode| format!(", in {mode} mode")).unwrap_or_default();
        format!("{}x{}, {mines}, 3BV {}, {moves}{mode}", grid.width(), grid.height(), self.review.three_bv)
    }

    fn shortfall(&self) -> Option<String> {
        self.review.limit.map(|limit| format!("The review is incomplete: {limit} stopped it."))
    }

    /// The sum of the risks, if any was run.
    fn luck(&self) -> Option<String> {
        let luck = self.review.luck.filter(|luck| luck.expected_hits > 0.0)?;
        Some(format!(
            "Luck: {:+.2}. The risks add up to {:.2} mines, and {} hit. The chance of surviving them all was {}.",
            luck.balance,
            luck.expected_hits,
            if self.record.lost() { "one was" } else { "none was" },
            percent(luck.survival)
        ))
    }

    /// One sentence on how the game ended.
    fn verdict(&self) -> String {
        let (needless, guesses) = (self.count(Kind::NeedlessGuess), self.count(Kind::Guess));
        match (self.review.moves.last().filter(|_| self.record.lost()), needless + guesses) {
            (Some(fatal), _) => self.loss(fatal),
            _ if !self.record.won() => {
                "The game was not finished: no mine was hit, and safe cells were left.".into()
            }
            _ if self.review.moves.iter().any(|it| it.grade.is_none()) => "The game was won.".into(),
            (_, 0) => "The game was won without a guess.".into(),
            (_, 1) => {
                format!("The game was won after one {}guess.", if needless > 0 { "needless " } else { "" })
            }
            (_, all) if needless == 0 => {
                format!("The game was won after {all} guesses, none of them needless.")
            }
            (_, all) => format!("The game was won after {all} guesses, {needless} of them needless."),
        }
    }

    fn loss(&self, fatal: &Move) -> String {
        let cell = fatal.cell;
        let Some((grade, cause)) = fatal.grade.zip(self.review.cause) else {
            return format!("The game was lost at {cell}, in a position that a limit left uncounted.");
        };
        let (risk, safest) = (percent(grade.risk), grade.safest);
        let why = match (cause, grade.kind, &fatal.chances) {
            (LossCause::Blunder, ..) => format!("a blunder: {cell} was certainly a mine"),
            (LossCause::NeedlessGuess, ..) => {
                format!("a needless guess: {cell} had a risk of {risk}, while {safest} was certainly safe")
            }
            (LossCause::InferiorGuess, _, Some(chances)) => format!(
                "an inferior guess: no cell was safe, but {cell} would win {} of such games, and {} {}",
                chance(chances, chances.win),
                chances.best,
                chance(chances, chances.best_win)
            ),
            (LossCause::InferiorGuess, ..) => format!(
                "an inferior guess: no cell was safe, but {cell} had a risk of {risk}, and {safest} only {}",
                percent(grade.least_risk)
            ),
            (_, Kind::First, _) => format!("bad luck: the first click, {cell}, was a mine"),
            (_, Kind::NeedlessGuess, _) => {
                format!(
                    "bad luck: {cell} had a risk of {risk}, and opening the safe cells first would not have helped"
                )
            }
            (.., chances) => {
                let rank = match chances {
                    Some(Chances { exactly_given_away: Some(_), .. }) => "as good as any guess",
                    Some(_) => "about as good as any guess",
                    None => "as safe as any guess",
                };
                format!("bad luck: no cell was safe, and {cell}, at a risk of {risk}, was {rank}")
            }
        };
        format!("The game was lost to {why}.")
    }
}

fn kind(made: &Move) -> &'static str {
    match made.grade.map(|grade| grade.kind) {
        Some(Kind::First) => "first click",
        Some(Kind::Safe) => "safe",
        Some(Kind::Guess) => "guess",
        Some(Kind::NeedlessGuess) => "needless guess",
        Some(Kind::Blunder) => "blunder",
        None => "not counted",
    }
}

/// One of a move's chances, which says so if it is an estimate.
fn chance(chances: &Chances, value: f64) -> String {
    if chances.exactly_given_away.is_some() { percent(value) } else { format!("about {:.1}%", 100.0 * value) }
}

/// The chance of winning that a move gave away, and the move that would have kept it.
fn given_away(made: &Move) -> Option<String> {
    let chances = made.chances.as_ref()?;
    let amount = chance(chances, chances.given_away());
    Some(if chances.given_away() > 0.0 { format!("{amount}; {} was best", chances.best) } else { amount })
}

impl fmt::Display for ReviewReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}: {}\n", printable(self.name), self.outline())?;
        let has_chances = self.review.moves.iter().any(|it| it.chances.is_some());
        let mut row = |[moves, cell, kind, risk, least, chances]: [&str; 6]| {
            let row = format!("{moves:>9}  {cell:<9} {kind:<14} {risk:>8} {least:>10}  {chances}");
            writeln!(f, "{}", row.trim_end())
        };
        row([
            "move",
            "cell",
            "kind",
            "risk",
            "least risk",
            if has_chances { "winning chance given away" } else { "" },
        ])?;
        let is_plain = |made: &Move| made.grade.is_none_or(|grade| grade.kind == Kind::Safe);
        let mut number = 1;
        for run in self.review.moves.chunk_by(|a, b| is_plain(a) && kind(a) == kind(b)) {
            let (moves, cell) = match run {
                [only] => (number.to_string(), only.cell.to_string()),
                _ => (format!("{number}-{}", number + run.len() - 1), String::new()),
            };
            let risks =
                run[0].grade.filter(|grade| grade.risk > 0.0).map(|it| [it.risk, it.least_risk].map(percent));
            let [risk, least] = risks.unwrap_or_default();
            row([&moves, &cell, kind(&run[0]), &risk, &least, &given_away(&run[0]).unwrap_or_default()])?;
            number += run.len();
        }
        writeln!(f)?;
        self.shortfall().iter().try_for_each(|shortfall| writeln!(f, "{shortfall}"))?;
        self.luck().iter().try_for_each(|luck| writeln!(f, "{luck}"))?;
        writeln!(f, "{}", self.verdict())
    }
}
