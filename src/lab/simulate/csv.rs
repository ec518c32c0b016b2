//! Reports as CSV: a row for each board.

use serde::Serialize;

use super::Report;
use crate::board::Topology;
use crate::lab::run::Shard;
use crate::play::{Effort, FirstClick, Strategy};

#[derive(Serialize)]
struct CsvRow {
    width: usize,
    height: usize,
    mines: usize,
    density: f64,
    topology: Topology,
    first_click: FirstClick,
    start_row: usize,
    start_col: usize,
    policy: String,
    seed: u64,
    games: u64,
    wins: u64,
    no_guess_wins: u64,
    unfinished: u64,
    win_rate: Option<f64>,
    low: f64,
    high: f64,
    no_guess_rate: Option<f64>,
    no_guess_low: f64,
    no_guess_high: f64,
    guesses_per_game: Option<f64>,
    mines_found: Option<f64>,
    mean_core: Option<f64>,
    max_core: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    effort: Option<Effort>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<Shard>,
    #[serde(skip_serializing_if = "Option::is_none")]
    elapsed_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    paired_policy: Option<Strategy>,
    #[serde(skip_serializing_if = "Option::is_none")]
    paired_wins: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    difference_low: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    difference_high: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    needless_guesses: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    blunders: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    crashed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    timed_out: Option<u64>,
}

pub fn table(reports: &[Report], timing: bool, errors: bool) -> csv::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for report in reports {
        match errors {
            true => writer.serialize((row(report, timing), report.standard_errors()))?,
            false => writer.serialize(row(report, timing))?,
        }
    }
    Ok(writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
}

fn row(report: &Report, timing: bool) -> CsvRow {
    let (rules, board, tally) = (report.rules, report.rules.board(), report.tally);
    let ([low, high], [no_guess_low, no_guess_high]) = (tally.interval(), tally.no_guess_interval());
    let card = report.scorecard();
    let difference = card.map(|card| card.paired.interval(tally.games));
    CsvRow {
        width: board.grid().width(),
        height: board.grid().height(),
        mines: board.mines(),
        density: board.density(),
        topology: board.grid().topology(),
        first_click: rules.first_click(),
        start_row: rules.start().row,
        start_col: rules.start().col,
        policy: if card.is_some() { "solver".into() } else { report.policy.to_string() },
        seed: report.seed,
        games: tally.games,
        wins: tally.wins,
        no_guess_wins: tally.no_guess_wins,
        unfinished: tally.unfinished,
        win_rate: report.per_game(tally.wins),
        low,
        high,
        no_guess_rate: report.per_game(tally.no_guess_wins),
        no_guess_low,
        no_guess_high,
        guesses_per_game: report.per_game(tally.guesses),
        mines_found: report.mines_found(),
        mean_core: report.mean_core(),
        max_core: report.max_core(),
        effort: report.effort,
        shard: report.shard,
        elapsed_ms: timing.then(|| report.elapsed_ms()),
        paired_policy: card.map(|_| report.policy),
        paired_wins: card.map(|card| card.paired.wins),
        difference_low: difference.map(|[low, _]| low),
        difference_high: difference.map(|[_, high]| high),
        needless_guesses: card.map(|card| card.counts.needless_guesses),
        blunders: card.map(|card| card.counts.blunders),
        crashed: card.map(|card| card.counts.crashed),
        timed_out: card.map(|card| card.counts.timed_out),
    }
}
