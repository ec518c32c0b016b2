//! A reviewed game as a line of JSON.

use serde::Serialize;

use super::ReviewReport;
use crate::board::Cell;
use crate::budget::Limit;
use crate::play::{Kind, LossCause, Luck, Move};
use crate::render::json::{SCHEMA, line};

#[derive(Serialize)]
struct GameJson<'a> {
    schema: u32,
    name: &'a str,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<Limit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    game: Option<u64>,
    width: usize,
    height: usize,
    mines: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    mode: Option<&'static str>,
    won: bool,
    #[serde(rename = "3bv")]
    three_bv: usize,
    moves: Vec<MoveJson>,
    guesses: usize,
    needless_guesses: usize,
    blunders: usize,
    luck: Option<Luck>,
    cause: Option<LossCause>,
    verdict: String,
}

#[derive(Serialize)]
struct MoveJson {
    #[serde(flatten)]
    cell: Cell,
    kind: Option<Kind>,
    risk: Option<f64>,
    least_risk: Option<f64>,
    #[serde(flatten)]
    chances: Option<ChancesJson>,
}

#[derive(Serialize)]
struct ChancesJson {
    win: f64,
    best: Cell,
    best_win: f64,
    given_away: f64,
    exact: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    given_away_fraction: Option<String>,
}

impl From<&Move> for MoveJson {
    fn from(made: &Move) -> Self {
        Self {
            cell: made.cell,
            kind: made.grade.map(|grade| grade.kind),
            risk: made.grade.map(|grade| grade.risk),
            least_risk: made.grade.map(|grade| grade.least_risk),
            chances: made.chances.as_ref().map(|chances| ChancesJson {
                win: chances.win,
                best: chances.best,
                best_win: chances.best_win,
                given_away: chances.given_away(),
                exact: chances.exactly_given_away.is_some(),
                given_away_fraction: chances.exactly_given_away.as_ref().map(ToString::to_string),
            }),
        }
    }
}

impl ReviewReport<'_> {
    pub fn json(&self) -> String {
        let (review, layout) = (self.review, self.record.layout());
        line(&GameJson {
            schema: SCHEMA,
            name: self.name,
            status: if review.limit.is_some() { "partial" } else { "ok" },
            limit: review.limit,
            game: self.record.game(),
            width: layout.grid().width(),
            height: layout.grid().height(),
            mines: layout.total(),
            mode: self.record.mode(),
            won: self.record.won(),
            three_bv: review.three_bv,
            moves: review.moves.iter().map(MoveJson::from).collect(),
            guesses: self.count(Kind::Guess),
            needless_guesses: self.count(Kind::NeedlessGuess),
            blunders: self.count(Kind::Blunder),
            luck: review.luck,
            cause: review.cause,
            verdict: self.verdict(),
        })
    }
}
