//! The estimate of one board against its count.

use std::time::Duration;

use anyhow::{Context, ensure};
use mineproof::{Arithmetic, BigRational, Options, Position, Scope, Status, analyze};
use mineproof_benchmarks::median;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::boards::PriorChoice;
use crate::{Truth, estimating};

/// The targets, which the seeds take in turn.
const TARGETS: [f64; 6] = [1e-2, 1e-3, 1e-4, 1e-4, 1e-5, 1e-6];
/// A board with fewer undecided cells is drawn again, because no bond would be cut.
const FEWEST_UNDECIDED: usize = 40;
const ATTEMPTS: usize = 200;

/// How the estimate of one board did.
pub struct Trial {
    family: &'static str,
    /// The true error over the stated one, unless the estimate was refused.
    pub ratio: Option<f64>,
    met_target: bool,
}

/// The random numbers of one seed of a family.
pub fn random(family: &str, seed: u64) -> ChaCha8Rng {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(family.bytes().fold(0, |stream: u64, byte| stream.rotate_left(7) ^ u64::from(byte)));
    random
}

impl Trial {
    /// The trial of the first board from `draw` that is worth one.
    pub fn first(
        family: &'static str,
        seed: u64,
        mut draw: impl FnMut() -> (Position, PriorChoice),
    ) -> anyhow::Result<Self> {
        let name = format!("{family}, seed {seed}");
        let found = (0..ATTEMPTS).find_map(|_| counted(draw()).transpose());
        let (position, density, truth) = found.with_context(|| format!("{name} gave no board"))??;
        let mut options = estimating(TARGETS[seed as usize % TARGETS.len()]);
        options.density = density;
        let estimate = analyze(&position, &options)?;
        ensure!(estimate.consistent() != Some(false), "{name}: a possible board was refuted");
        if let Some(found) = estimate.probabilities() {
            let is_false =
                |&(cell, truth): &(usize, f64)| [0.0, 1.0].contains(&found[cell]) && found[cell] != truth;
            ensure!(
                !truth.probabilities.iter().any(is_false),
                "{name}: an undecided cell is given as certain"
            );
        }
        let ratio = truth.error_of(&estimate).zip(estimate.estimated_error());
        let ratio = ratio.map(|(error, stated)| if error.is_nan() { f64::INFINITY } else { error / stated });
        let met_target = *estimate.status() == Status::Estimated(None);
        if !met_target || ratio > Some(0.8) {
            let (status, stated, refusal) =
                (estimate.status(), estimate.estimated_error(), estimate.no_estimate());
            let (target, topology) = (options.estimate_error, position.grid().topology());
            let density = options.density.map_or("none".into(), |density| density.to_string());
            eprintln!(
                "{name}: {status:?}, stated {stated:?}, ratio {ratio:?}, refusal {refusal:?}, target {target:e}, \
                 density {density}, {topology:?}\n{position}"
            );
        }
        Ok(Self { family, ratio, met_target })
    }
}

/// Prints a row for each family. Returns whether the true error passed the stated one on at most one board in a
/// thousand, and never by more than three times.
pub fn report(families: &[&str], trials: &[Trial]) -> bool {
    println!("| family | boards | refused | missed the target | true / stated: median | largest | above 1 |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for &name in families.iter().chain(&["all"]) {
        let trials = Vec::from_iter(trials.iter().filter(|it| name == "all" || it.family == name));
        let ratios = || trials.iter().filter_map(|it| it.ratio);
        println!(
            "| {name} | {} | {} | {} | {:.2} | {:.2} | {} |",
            trials.len(),
            trials.len() - ratios().count(),
            trials.iter().filter(|it| it.ratio.is_some() && !it.met_target).count(),
            median(ratios()).unwrap_or(f64::NAN),
            ratios().fold(0.0, f64::max),
            ratios().filter(|&ratio| ratio > 1.0).count(),
        );
    }
    let excesses = Vec::from_iter(trials.iter().filter_map(|it| it.ratio).filter(|&ratio| ratio > 1.0));
    excesses.len() * 1000 <= trials.len() && excesses.iter().all(|&ratio| ratio <= 3.0)
}

/// A position with its density and its answer, unless it is impossible, too easy or too slow to count.
fn counted(
    (position, prior): (Position, PriorChoice),
) -> anyhow::Result<Option<(Position, Option<BigRational>, Truth)>> {
    let mut options = Options::default();
    (options.scope, options.arithmetic) = (Scope::Probabilities, Arithmetic::Float);
    (options.time_limit, options.memory_limit) = (Some(Duration::from_secs(10)), 256 << 20);
    let total = match prior {
        PriorChoice::Laid => position.mines(),
        PriorChoice::Uniform => None,
        PriorChoice::Density(part, whole) => {
            options.density = Some(BigRational::new(part.into(), whole.into()));
            None
        }
        PriorChoice::AboveFewest(_) | PriorChoice::BelowMost(_) | PriorChoice::Within(_) => {
            // The refutation of a total of 0 names both ends.
            let refuted = analyze(&position.clone().with_mines(Some(0)), &options)?;
            let Status::Inconsistent(conflict) = refuted.status() else { return Ok(None) };
            let Some((fewest, most)) = conflict.feasible().map(|range| range.into_inner()) else {
                return Ok(None);
            };
            let total = match prior {
                PriorChoice::AboveFewest(gap) => fewest + gap,
                PriorChoice::BelowMost(gap) => most.saturating_sub(gap),
                PriorChoice::Within(share) => fewest + (share * (most - fewest + 1) as f64) as usize,
                _ => fewest,
            };
            Some(total.clamp(fewest, most))
        }
    };
    let position = position.with_mines(total);
    let counted = analyze(&position, &options)?;
    let truth =
        Truth::of(&counted).filter(|it| it.probabilities.len() >= counted.forced().len() + FEWEST_UNDECIDED);
    Ok(truth.map(|truth| (position, options.density, truth)))
}
