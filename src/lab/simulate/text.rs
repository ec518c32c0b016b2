//! Reports as a table for a terminal.

use std::io::{self, Write};

use super::Report;
use super::verdict::AgentVerdict;
use crate::board::Topology;
use crate::lab::text_table::text_table;
use crate::render::terminal::printable;

pub fn write(out: &mut impl Write, reports: &[Report], timing: bool, errors: bool) -> io::Result<()> {
    let Some(first) = reports.first() else { return Ok(()) };
    writeln!(out, "{}\n", title(first))?;
    let mut columns = vec![
        column("board", reports, |report| Some(report.rules.board().to_string())),
        column("start", reports, |report| Some(report.rules.start().to_string())),
        column("games", reports, |report| Some(report.tally.games.to_string())),
        column("won", reports, |report| rate(report, report.tally.wins)),
        column("95% interval", reports, |report| Some(span(report.tally.interval()))),
        column("with no guess", reports, |report| rate(report, report.tally.no_guess_wins)),
        column("guesses", reports, |report| Some(format!("{:.3}", report.per_game(report.tally.guesses)?))),
        column("mines found", reports, |report| Some(format!("{:.3}%", report.mines_found()? * 100.0))),
    ];
    if errors {
        let shown = |error: Option<f64>, scale: f64, unit: &str| Some(format!("{:.3}{unit}", error? * scale));
        let all = [
            column("+/-", reports, |it| shown(it.standard_errors().no_guess_rate_se, 100.0, "%")),
            column("+/-", reports, |it| shown(it.standard_errors().guesses_per_game_se, 1.0, "")),
            column("+/-", reports, |it| shown(it.standard_errors().mines_found_se, 100.0, "%")),
        ];
        // Each goes after its mean, and those are the last three columns.
        all.into_iter()
            .zip([2, 1, 0])
            .for_each(|(error, after)| columns.insert(columns.len() - after, error));
    }
    if first.cores {
        columns.push(column("largest core", reports, |report| Some(format!("{:.2}", report.mean_core()?))));
        let error = |report: &Report| Some(format!("{:.2}", report.standard_errors().mean_core_se?));
        columns.extend(errors.then(|| column("+/-", reports, error)));
    }
    if reports.iter().any(|report| report.tally.unfinished > 0) {
        columns.push(column("unfinished", reports, |report| Some(report.tally.unfinished.to_string())));
    }
    if timing {
        let each = |report: &Report| Some(format!("{:.3}", report.elapsed_ms() * report.per_game(1)?));
        columns.push(column("ms a game", reports, each));
    }
    let rows = (0..=reports.len()).map(|row| columns.iter().map(|column| column[row].clone()).collect());
    writeln!(out, "{}", text_table(rows, 0, 0))?;
    let mut refereed = reports.iter().filter_map(|report| Some(AgentVerdict(report, report.scorecard()?)));
    refereed.try_for_each(|verdict| write!(out, "{verdict}"))
}

/// What all the reports of one run have in common.
fn title(report: &Report) -> String {
    let player = match &report.solver {
        Some((command, _)) => format!("solver `{}`", printable(command)),
        None => report.policy_title(),
    };
    let mut title = format!("{player}, first click {}, seed {}", report.rules.first_click(), report.seed);
    let topology = report.rules.board().grid().topology();
    if topology != Topology::Square {
        title += &format!(", topology {topology}");
    }
    if let Some(shard) = report.shard {
        title += &format!(", shard {shard} only");
    }
    title
}

/// The heading and the cells.
fn column(heading: &str, reports: &[Report], cell: impl Fn(&Report) -> Option<String>) -> Vec<String> {
    let cells = reports.iter().map(|report| cell(report).unwrap_or_else(|| "-".into()));
    [heading.to_owned()].into_iter().chain(cells).collect()
}

fn rate(report: &Report, count: u64) -> Option<String> {
    Some(format!("{:.3}%", report.per_game(count)? * 100.0))
}

fn span([low, high]: [f64; 2]) -> String {
    format!("{:.3}-{:.3}%", low * 100.0, high * 100.0)
}
