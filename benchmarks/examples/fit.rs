//! Rebuilds the weights that value positions for `advise` and `--policy best`.

use mineproof::play::tuning::fit;

/// The games of each round of self-play. All four take about 40 minutes of CPU.
const ROUNDS: [u64; 4] = [10_000, 40_000, 100_000, 400_000];
const WEIGHTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../src/play/best/weights.txt");

fn main() -> anyhow::Result<()> {
    let mut round = 0;
    let model = fit(&ROUNDS, |_| {
        round += 1;
        eprintln!("round {round} of {} is done", ROUNDS.len());
    })?;
    std::fs::write(WEIGHTS, model.to_string())?;
    eprintln!("wrote {WEIGHTS}; if it changed, raise BEST_PLAY_REVISION");
    Ok(())
}
