//! Tuning a network by coarse sweeps, until its fugacity suits the prior and its gauge is balanced.

use super::boundary::Setting;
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

/// Tunes a network. For a total, the fugacity makes that total about the mean, and the standard deviation of the
/// total is returned. A poor tuning makes the later sweeps slow or far apart, but biases nothing.
pub(super) fn tune(
    network: &mut Network,
    weight: Weight,
    coarse: f64,
    budget: &Budget,
) -> Result<f64, Limit> {
    if let Weight::Total(total) = weight {
        let cells = network.touched + network.untouched;
        let odds = (total as f64 + 0.5) / (cells.saturating_sub(total) as f64 + 0.5);
        network.set_fugacity(if network.rows.is_empty() { odds } else { odds.clamp(0.2, 5.0) });
    }
    let (mut stride, mut last_move, mut steady_rounds) = (LONGEST_STRIDE, 0.0, 0);
    // The variance, and how far the fugacity has moved since it was measured.
    let (mut variance, mut drift) = (0.0, f64::INFINITY);
    for round in 0..MOST_ROUNDS {
        let mut setting = Setting::new(1.0, coarse, budget);
        let (rebalancing, sweep) = Rebalancing::sweep(network, &mut setting)?;
        let wanted = match weight {
            Weight::Fugacity(fugacity) => {
                Some(libm::log(fugacity / network.fugacity)).filter(|gap| gap.abs() > 1e-9)
            }
            // The first sweep has no gauge, and is too rough to steer by.
            Weight::Total(_) if round == 0 => Some(0.0),
            Weight::Total(total) => {
                let mean = network.mines(&sweep.probabilities());
                if drift > 0.25 {
                    (variance, drift) = (measure_variance(network, &setting, mean, budget)?, 0.0);
                }
                // The constant lets a total at an end of its range, which no mean reaches, be near enough.
                let miss = total as f64 - mean;
                (miss.abs() > 0.15 * variance.sqrt() + 0.3).then(|| miss / variance)
            }
        };
        let is_balanced = rebalancing.imbalance <= BALANCED;
        rebalancing.apply(network);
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
    Ok(variance.sqrt())
}

/// The variance of the total is the derivative of its mean by the logarithm of the fugacity.
fn measure_variance(
    network: &Network,
    setting: &Setting<f64>,
    mean: f64,
    budget: &Budget,
) -> Result<f64, Limit> {
    const NUDGE: f64 = 1e-2;
    let nudged = Sweep::new(network, &mut setting.retilted(1.0 + NUDGE, budget))?;
    let variance = (network.mines(&nudged.probabilities()) - mean) / NUDGE;
    // No distribution of totals can be wider than this, though a sweep that has gone astray may say so.
    let widest = (network.touched + network.untouched) as f64 / 2.0;
    Ok(variance.max(0.0).min(widest * widest))
}
