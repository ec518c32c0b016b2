//! What each part of best play is worth, on paired boards, and how fast endgames are searched.

use std::sync::Arc;
use std::time::Instant;

use clap::Parser;
use mineproof::lab::generate::{Family, Generator};
use mineproof::play::tuning::{Model, Settings};
use mineproof::play::{AdviceOptions, Board, Effort, FirstClick, Rules, advise};
use mineproof::{Options, analyze};
use mineproof_benchmarks::learning::{SelfPlay, gradient};
use mineproof_benchmarks::median;

/// Plays the same boards with one part of best play changed at a time.
#[derive(Parser)]
struct Args {
    #[arg(long, default_value = "expert")]
    board: Board,
    #[arg(long, default_value_t = 40_000)]
    games: u64,
    #[arg(long, default_value_t = 100)]
    seed: u64,
    /// Beside the default, play only the changes whose rows hold this text, and time no endgames
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    if args.only.is_none() {
        endgames(&args)?;
    }
    let changed = |change: fn(&mut Settings)| {
        let mut settings = Settings::from(Effort::SIMULATION);
        change(&mut settings);
        settings
    };
    let variants = [
        ("the default effort", changed(|_| ())),
        (
            "no fitted model, and no line followed",
            changed(|it| (it.model, it.rivals) = (Arc::new(gradient::unfitted()), 0)),
        ),
        ("no line followed", changed(|it| it.rivals = 0)),
        ("50/50s are not taken at once", changed(|it| it.fifty_fifties = false)),
        ("no credit for possible 50/50s", changed(|it| it.threats = false)),
        ("no look ahead: one candidate", changed(|it| it.candidates = 1)),
        ("endgames of 255 layouts", changed(|it| it.endgame_layouts = 255)),
        ("no exact search", changed(|it| it.endgame_layouts = 1)),
    ];
    println!("| play | wins, % | against the default, points (95%) | ms a game |\n|---|---|---|---|");
    let mut default = Vec::new();
    for (name, settings) in variants {
        if !default.is_empty() && args.only.as_ref().is_some_and(|text| !name.contains(text)) {
            continue;
        }
        let (credits, milliseconds) = play(&args, &settings)?;
        if default.is_empty() {
            default.clone_from(&credits);
        }
        let differences: Vec<f64> =
            credits.iter().zip(&default).map(|(ours, default)| ours - default).collect();
        let ((wins, _), (gain, margin)) = (in_points(&credits), in_points(&differences));
        println!("| {name} | {wins:.2} | {gain:+.2} +/- {margin:.2} | {milliseconds:.2} |");
    }
    Ok(())
}

/// Each game's credit, and the mean time of a game on its thread.
fn play(args: &Args, settings: &Settings) -> anyhow::Result<(Vec<f64>, f64)> {
    let (rules, judge) = (Rules::new(args.board, FirstClick::Safe, None)?, Model::fitted());
    let game = |player: &mut SelfPlay, number| {
        let start = Instant::now();
        Ok((player.credit(args.seed, number, &judge)?, start.elapsed().as_secs_f64() * 1e3))
    };
    // One player to a thread, as in `simulate`, since each remembers the first positions of a game.
    let shares = rayon::broadcast(|thread| {
        let mut player = SelfPlay::new(rules, settings.clone());
        let [start, end] =
            [0, 1].map(|it| args.games * (thread.index() + it) as u64 / thread.num_threads() as u64);
        (start..end).map(|number| game(&mut player, number)).collect::<Vec<_>>()
    });
    let (credits, times): (Vec<f64>, Vec<f64>) =
        shares.into_iter().flatten().collect::<mineproof::Result<_>>()?;
    Ok((credits, times.iter().sum::<f64>() / args.games as f64))
}

/// The mean and its 95% margin, as percentages.
fn in_points(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
    (100.0 * mean, 196.0 * (variance / count).sqrt())
}

/// Times `advise`, rivals included, on positions from real games with about 10,000 layouts.
fn endgames(args: &Args) -> anyhow::Result<()> {
    let generator = Generator::new(Family::Played, args.board, args.seed);
    let (mut times, mut finished) = (Vec::new(), 0);
    for index in 0..10_000 {
        let Some(item) = generator.item(index)? else { continue };
        let layouts =
            analyze(&item.position, &Options::default())?.layouts().and_then(|it| u32::try_from(it).ok());
        if layouts.is_some_and(|layouts| (7_000..14_000).contains(&layouts)) && times.len() < 40 {
            let start = Instant::now();
            finished += usize::from(advise(&item.position, &AdviceOptions::default())?.win.is_some());
            times.push(start.elapsed().as_secs_f64() * 1e3);
        }
    }
    let (count, slowest) = (times.len(), times.iter().copied().fold(0.0, f64::max));
    let middle = median(times).unwrap_or_default();
    println!(
        "Endgames of 7,000 to 14,000 layouts: {finished} of {count} solved; median {middle:.0} ms, slowest {slowest:.0} ms.\n"
    );
    Ok(())
}
