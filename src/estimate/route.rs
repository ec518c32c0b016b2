//! One of the two independent ways to an answer: a network, tuned and swept in one direction.

use super::COARSE;
use super::boundary::Setting;
use super::local::{LocalProblem, NoEstimate, Weight};
use super::network::{Direction, Network};
use super::sweep::Sweep;
use super::total::{Spectrum, period};
use super::tune::{Tuning, tune};
use crate::budget::{Budget, Limit};

pub(super) struct Route {
    pub network: Network,
    weight: Weight,
    /// The tolerance of the sweeps that tune and scan.
    coarse: f64,
    pub tuning: Tuning,
    /// There is one if a total is given.
    spectrum: Option<Spectrum>,
    /// The finest real sweep so far, after its tolerance.
    finest: Option<(f64, Sweep)>,
    /// Its memory is what the network leaves.
    budget: Budget,
}

pub(super) struct RouteAnswer {
    /// For each touched cell, and then for an untouched one.
    pub probabilities: Vec<f64>,
    /// The same, before the total was restored.
    pub plain: Vec<f64>,
    pub log_weight: f64,
    /// The signs of an error that finer sweeps cannot cure.
    pub leakage: f64,
    /// What the truncations of the finest sweep lost in all.
    pub discarded: f64,
}

/// A quick look at a problem: rough probabilities, and the logarithm of about the most that its layouts weigh.
///
/// The layouts with a total are some of all layouts, so at any fugacity the weight of all bounds their number. If the
/// two directions differ, the higher one may be too low by as much again.
pub(super) fn survey(
    problem: &LocalProblem,
    weight: Weight,
    budget: &Budget,
) -> Result<(Vec<f64>, f64), NoEstimate> {
    let Route { network, budget: left, .. } =
        Route::new(problem, Direction::Rows, weight, COARSE[0], budget)?;
    let (rows, fugacity) =
        (Sweep::new(&network, &mut Setting::new(1.0, COARSE[0], &left))?, network.fugacity);
    drop(network);
    let across = Route::new(problem, Direction::Columns, Weight::Fugacity(fugacity), COARSE[0], budget)?;
    let columns = Sweep::new(&across.network, &mut Setting::new(1.0, COARSE[0], &across.budget))?;
    let total = if let Weight::Total(total) = weight { total } else { 0 };
    let (one, other) = (rows.log_sum.re, columns.log_sum.re);
    let log_ceiling = one.max(other) + (one - other).abs() - total as f64 * libm::log(fugacity);
    // A sweep that has failed rules nothing out.
    Ok((rows.probabilities(), if log_ceiling.is_finite() { log_ceiling } else { f64::INFINITY }))
}

impl Route {
    pub fn new(
        problem: &LocalProblem,
        direction: Direction,
        weight: Weight,
        coarse: f64,
        budget: &Budget,
    ) -> Result<Self, NoEstimate> {
        let (mut network, mut budget) = (Network::new(problem, direction, budget)?, budget.clone());
        budget.memory -= network.bytes;
        let tuning = tune(&mut network, weight, coarse, &budget)?;
        Ok(Self { network, weight, coarse, tuning, spectrum: None, finest: None, budget })
    }

    /// Finds the frequencies that an error of `target` calls for. Each rescan has a longer period, and keeps
    /// fainter frequencies.
    pub fn scan(routes: [&mut Self; 2], target: f64, rescans: usize) -> Result<(), Limit> {
        let negligible = target * libm::pow(0.1, 1.0 + rescans as f64);
        let (mut last_period, mut highest) = (0, 0.5);
        for route in routes {
            let Weight::Total(total) = route.weight else { continue };
            // The periods differ, so that the two routes have different aliases.
            last_period = period(
                (route.tuning.deviation + rescans as f64) * libm::pow(1.5, rescans as f64),
                negligible,
                last_period,
            );
            route.spectrum = None;
            let (spectrum, plain) = Spectrum::scan(
                &route.network,
                total,
                last_period,
                highest,
                (route.coarse, negligible),
                &route.budget,
            )?;
            // Most frequencies are only looked at to see that they are silent, and once is enough for that.
            highest = spectrum.silent_from();
            route.spectrum = Some(spectrum);
            route.finest.get_or_insert((route.coarse, plain));
        }
        Ok(())
    }

    /// The answer at these tolerances, of the real sweep and of the harmonics. Only what is new is swept.
    pub fn answer(&mut self, [tolerance, harmonic]: [f64; 2]) -> Result<RouteAnswer, Limit> {
        let mut budget = self.budget.clone();
        if let Some(spectrum) = &mut self.spectrum {
            budget.memory -= spectrum.bytes();
            spectrum.refine(&self.network, harmonic, &budget)?;
        }
        let (_, sweep) = match self.finest.take().filter(|(finest, _)| *finest <= tolerance) {
            Some(finest) => self.finest.insert(finest),
            None => self
                .finest
                .insert((tolerance, Sweep::new(&self.network, &mut Setting::new(1.0, tolerance, &budget))?)),
        };
        let (probabilities, log_weight, leakage) = match &self.spectrum {
            Some(spectrum) => spectrum.invert(&self.network, sweep),
            None => (sweep.probabilities(), sweep.log_sum.re, 0.0),
        };
        Ok(RouteAnswer {
            probabilities,
            plain: sweep.probabilities(),
            log_weight,
            leakage,
            discarded: sweep.discarded,
        })
    }
}
