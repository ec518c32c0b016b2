//! Restoring the total, which the fugacity only makes likely, by Fourier inversion.
//!
//! A sweep that tilts each mine by e^(2 pi i j / K) gives the j-th Fourier coefficient of the distribution
//! of the total. The sum over all j keeps just the layouts whose total is right modulo the *period* K. Once K
//! is some standard deviations long, the other such totals, its *aliases*, weigh next to nothing.
//!
//! Complex sweeps are dear, so they are run coarsely and only their difference from a real sweep with the same
//! pivots is used. Most of the error cancels in that difference.

use std::f64::consts::TAU;

use num_complex::Complex64;

use super::boundary::{Setting, log};
use super::network::Network;
use super::sweep::{Descent, Sweep};
use crate::budget::{Budget, Limit};

/// A period at which the aliases weigh about `share` of the right total, and which is above `beyond`.
///
/// The first term suits a normal distribution, and the second the longer tail of a narrow one. The period
/// is a prime, so that no regular spacing of the possible totals falls in step with it.
pub(super) fn period(deviation: f64, share: f64, beyond: usize) -> usize {
    let exponent = -libm::log(share);
    let least = deviation * ((2.0 * exponent).sqrt() + 0.2) + exponent / 3.0;
    let is_prime = |n: &usize| (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor));
    ((least as usize).max(beyond + 1).max(7)..).find(is_prime).expect("there is always a larger prime")
}

/// What one frequency changes, against a sweep with no tilt.
struct Harmonic {
    frequency: usize,
    /// About how much it leaves of the sum, or of the part of the sum with a mine in some cell.
    amplitude: f64,
    tolerance: f64,
    log_ratio: Complex64,
    differences: Vec<Complex64>,
}

/// The frequencies of one period that matter. Those above half of the period are their complex conjugates.
pub(super) struct Spectrum {
    total: usize,
    period: usize,
    harmonics: Vec<Harmonic>,
    /// The amplitude below which a frequency was left out, or 0 if none was.
    faintest: f64,
}

impl Spectrum {
    /// Sweeps coarsely at every frequency up to `highest` turns. Most die away within a few rows, but clues that
    /// fix the parity of the total, for example, bring a high one back.
    pub fn scan(
        network: &Network,
        total: usize,
        period: usize,
        highest: f64,
        (coarse, negligible): (f64, f64),
        budget: &Budget,
    ) -> Result<(Self, Sweep), Limit> {
        let mut guide = Setting::new(1.0, coarse, budget);
        let plain = Sweep::new(network, &mut guide)?;
        let (mut harmonics, mut budget) = (Vec::new(), budget.clone());
        for frequency in (1..=period / 2).take_while(|&frequency| frequency as f64 <= highest * period as f64)
        {
            let setting = &mut guide.retilted(turn(frequency, period), &budget);
            if let Some(sweep) = sweep_unless_faint(network, setting, &plain, negligible)? {
                budget.memory =
                    budget.memory.checked_sub(size_of_val(&sweep.shares[..])).ok_or(Limit::Memory)?;
                harmonics.push(Harmonic::new(frequency, coarse, &sweep, &plain));
            }
        }
        let faintest = if harmonics.len() < period / 2 { negligible } else { 0.0 };
        Ok((Self { total, period, harmonics, faintest }, plain))
    }

    /// The lowest frequency, in turns, from which on all were left out.
    pub fn silent_from(&self) -> f64 {
        (self.harmonics.last().map_or(0, |harmonic| harmonic.frequency) + 1) as f64 / self.period as f64
    }

    pub fn bytes(&self) -> usize {
        self.harmonics.iter().map(|harmonic| size_of_val(&harmonic.differences[..])).sum()
    }

    /// Sweeps again at each frequency whose error would show beside that of a real sweep at `tolerance`.
    pub fn refine(&mut self, network: &Network, tolerance: f64, budget: &Budget) -> Result<(), Limit> {
        let mut last: Option<(Setting<f64>, Sweep)> = None;
        for old in &mut self.harmonics {
            // What is left of the error of a difference was measured to be about this share.
            let angle = TAU * old.frequency as f64 / self.period as f64;
            let wanted = tolerance / (old.amplitude * (1.5 * angle * angle).min(1.0));
            if wanted * 1.5 >= old.tolerance {
                continue;
            }
            // Neighbouring frequencies often want nearly the same tolerance, and can share a real sweep.
            let (guide, plain) = match last.take() {
                Some((guide, plain)) if (0.6..1.4).contains(&(guide.tolerance / wanted)) => {
                    last.insert((guide, plain))
                }
                _ => {
                    let mut guide = Setting::new(1.0, wanted, budget);
                    let plain = Sweep::new(network, &mut guide)?;
                    last.insert((guide, plain))
                }
            };
            let sweep = Sweep::new(network, &mut guide.retilted(turn(old.frequency, self.period), budget))?;
            *old = Harmonic::new(old.frequency, guide.tolerance, &sweep, plain);
        }
        Ok(())
    }

    /// Conditions `plain`, a sweep with no tilt, on the total. Returns the probabilities, the logarithm of the
    /// number of layouts, and the weight of the aliases and of the frequencies that were left out.
    pub fn invert(&self, network: &Network, plain: &Sweep) -> (Vec<f64>, f64, f64) {
        let (mut sum, mut corrections) = (1.0, vec![0.0; plain.shares.len()]);
        for harmonic in &self.harmonics {
            let shift = TAU * (harmonic.frequency as u64 * self.total as u64 % self.period as u64) as f64;
            let weight = 2.0
                * libm::exp(harmonic.log_ratio.re)
                * unit(harmonic.log_ratio.im - shift / self.period as f64);
            sum += weight.re;
            for (correction, difference) in corrections.iter_mut().zip(&harmonic.differences) {
                *correction += (weight * difference).re;
            }
        }
        let shares = plain.shares.iter().zip(corrections);
        let probabilities: Vec<f64> = shares.map(|(share, correction)| share.re + correction / sum).collect();
        let log_weight = plain.log_sum.re + libm::log(sum / self.period as f64);
        // An alias moves the mean by the period times its weight.
        let aliased = (network.mines(&probabilities) - self.total as f64).abs() / self.period as f64;
        let log_layouts = log_weight - self.total as f64 * libm::log(network.fugacity);
        (probabilities, log_layouts, aliased + 2.0 * self.faintest / sum.abs())
    }
}

impl Harmonic {
    fn new(frequency: usize, tolerance: f64, tilted: &Sweep, plain: &Sweep) -> Self {
        let differences =
            tilted.shares.iter().zip(&plain.shares).map(|(tilted, plain)| tilted - plain).collect();
        let log_ratio = tilted.log_sum - plain.log_sum;
        let largest_share = tilted.shares.iter().map(Complex64::norm_sqr).fold(1.0, f64::max).sqrt();
        // A truncation loses a share of a boundary's length, however little of that is left in the overlap.
        let overlaps = plain.log_overlaps.iter().zip(&tilted.log_overlaps);
        let cancelled = overlaps.map(|(plain, tilted)| plain - tilted).fold(0.0, f64::max);
        let amplitude = (libm::exp(log_ratio.re + cancelled) * largest_share).min(1.0);
        Self { frequency, amplitude, tolerance, log_ratio, differences }
    }
}

/// A tilted sweep, or nothing as soon as its amplitude is known to be `negligible`.
///
/// A tilt of size 1 can only shorten a boundary, and the rows that remain cannot make up for it by more than the
/// overlap allows. The factor that shortens it most is left out: a cell's share may divide by that very one.
fn sweep_unless_faint(
    network: &Network,
    setting: &mut Setting<Complex64>,
    plain: &Sweep,
    negligible: f64,
) -> Result<Option<Sweep>, Limit> {
    let each = log((1.0 + setting.tilt * network.fugacity) / (1.0 + network.fugacity)).re;
    let mut log_share = each * network.untouched as f64;
    let mut least = if network.untouched > 0 { each } else { 0.0 };
    let mut descent = Descent::new(network);
    for (log_growth, log_overlap) in plain.log_growths.iter().zip(&plain.log_overlaps) {
        if log_share - least - log_overlap < libm::log(negligible) {
            return Ok(None);
        }
        let change = descent.step(setting)? - log_growth;
        log_share += change;
        least = least.min(change);
    }
    if log_share - least < libm::log(negligible) {
        return Ok(None);
    }
    descent.ascend(setting, |_, _, _, _| Ok(())).map(Some)
}

/// The tilt of a frequency.
fn turn(frequency: usize, period: usize) -> Complex64 {
    unit(TAU * frequency as f64 / period as f64)
}

fn unit(angle: f64) -> Complex64 {
    Complex64::new(libm::cos(angle), libm::sin(angle))
}
