//! Tuning a network by coarse sweeps, until its fugacity suits the prior and its gauge is balanced.

use super::boundary::Setting;
use super::evidence::furthest_apart;
use super::gauge::Rebalancing;
use super::local::Weight;
use super::network::Network;
use super::sweep::Sweep;
use crate::budget::{Budget, Limit};

/// The logarithm of the fugacity moves this far at a time, so that the gauge can follow it.
const LONGEST_STRIDE: f64 = 1.5;
const MOST_ROUNDS: usize = 24;
/// Once the fugacity is right, balancing stops at this imbalance, or after this many more rounds.
const BALANCED: f64 = 0.1;
const MOST_BALANCING_ROUNDS: usize = 6;
/// How far the logarithm of the fugacity is moved to measure a derivative.
const NUDGE: f64 = 1e-2;

/// What a tuning learns of the distribution of the total, if one is given.
pub(super) struct Tuning {
    pub deviation: f64,
    /// If the distribution seems to have several peaks: the cell that best tells them apart. The total that is wanted
    /// may lie between them, where it is too rare to be restored.
    pub divider: Option<usize>,
}

/// Tunes a network. For a total, the fugacity makes that total about the mean. A poor tuning makes the later sweeps
/// slow or far apart, but biases nothing.
pub(super) fn tune(
    network: &mut Network,
    weight: Weight,
    coarse: f64,
    budget: &Budget,
) -> Result<Tuning, Limit> {
    let cells = network.touched + network.untouched;
    if let Weight::Total(total) = weight {
        let odds = (total as f64 + 0.5) / (cells.saturating_sub(total) as f64 + 0.5);
        network.set_fugacity(if network.rows.is_empty() { odds } else { odds.clamp(0.2, 5.0) });
    }
    let (mut stride, mut last_move, mut steady_rounds) = (LONGEST_STRIDE, 0.0, 0);
    // The variance, and how far the fugacity has moved since it was measured.
    let (mut variance, mut drift) = (0.0, f64::INFINITY);
    // The cell whose probability has moved the fastest with the logarithm of the fugacity, and how fast.
    let (mut steepest, mut last, touched) = ((None, 0.0), Vec::new(), network.touched);
    let mut note_slope = |one: &[f64], other: &[f64], distance: f64| {
        let (cell, gap) = furthest_apart(&one[..touched], other);
        steepest = if gap / distance.abs() > steepest.1 { (cell, gap / distance.abs()) } else { steepest };
    };
    let strides = if let Weight::Fugacity(it) = weight { libm::log(it).abs() / LONGEST_STRIDE } else { 0.0 };
    let mut is_met = false;
    for round in 0..MOST_ROUNDS + strides as usize {
        let mut setting = Setting::new(1.0, coarse, budget);
        let (rebalancing, sweep) = Rebalancing::sweep(network, &mut setting)?;
        let wanted = match weight {
            Weight::Fugacity(fugacity) => {
                Some(libm::log(fugacity / network.fugacity)).filter(|gap| gap.abs() > 1e-9)
            }
            // The first sweep has no gauge, and is too rough to steer by.
            Weight::Total(_) if round == 0 => Some(0.0),
            Weight::Total(total) => {
                let probabilities = sweep.probabilities();
                let mean = network.mines(&probabilities);
                if drift > 0.25 {
                    // The variance of the total is the derivative of its mean. No distribution of totals can be wider
                    // than half of the cells, though a sweep that has gone astray may say so.
                    let nudged =
                        Sweep::new(network, &mut setting.retilted(1.0 + NUDGE, budget))?.probabilities();
                    variance =
                        ((network.mines(&nudged) - mean) / NUDGE).max(0.0).min((cells as f64).powi(2) / 4.0);
                    drift = 0.0;
                    note_slope(&probabilities, &nudged, NUDGE);
                }
                // The constant lets a total at an end of its range, which no mean reaches, be near enough.
                let miss = total as f64 - mean;
                if miss * last_move < 0.0 && !is_met {
                    note_slope(&probabilities, &last, last_move);
                }
                last = probabilities;
                (miss.abs() > 0.15 * variance.sqrt() + 0.3).then(|| miss / variance)
            }
        };
        let is_balanced = rebalancing.imbalance <= BALANCED;
        rebalancing.apply(network);
        is_met = wanted.is_none();
        if let Some(wanted) = wanted {
            // A mean that jumps over the total is closed in on by halving.
            stride /= if wanted * last_move < 0.0 { 2.0 } else { 1.0 };
            last_move = wanted.clamp(-stride, stride);
            drift += last_move.abs();
            network.set_fugacity(network.fugacity * libm::exp(last_move));
        } else if is_balanced || steady_rounds == MOST_BALANCING_ROUNDS {
            break;
        } else {
            steady_rounds += 1;
        }
    }
    if let Weight::Fugacity(fugacity) = weight {
        network.set_fugacity(fugacity);
    }
    // Independent cells would each add at most a quarter to the variance, and have a slope of at most a quarter.
    let has_peaks = !is_met || variance > 0.3 * cells as f64 || steepest.1 > 10.0;
    Ok(Tuning { deviation: variance.sqrt(), divider: steepest.0.filter(|_| has_peaks) })
}
