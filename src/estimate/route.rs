//! One of the two independent ways to an answer: a network, tuned and swept in one direction.

use super::boundary::Setting;
use super::local::Weight;
use super::network::Network;
use super::sweep::Sweep;
use super::total::{Spectrum, period};
use super::tune::tune;
use crate::budget::{Budget, Limit};

pub(super) struct Route {
    network: Network,
    weight: Weight,
    /// The tolerance of the sweeps that tune and scan.
    coarse: f64,
    /// The standard deviation of the total, if one is given.
    deviation: f64,
    /// With a total: its spectrum, and the coarse sweep that it was measured against.
    scanned: Option<(Spectrum, Sweep)>,
    /// Its memory is what the network leaves.
    budget: Budget,
}

pub(super) struct RouteAnswer {
    /// For each touched cell, and then for an untouched one.
    pub probabilities: Vec<f64>,
    pub log_weight: f64,
    /// The signs of an error that finer sweeps cannot cure.
    pub leakage: f64,
    /// What the truncations of the finest sweep lost in all.
    pub discarded: f64,
}

impl Route {
    pub fn new(mut network: Network, weight: Weight, coarse: f64, budget: &Budget) -> Result<Self, Limit> {
        let mut budget = budget.clone();
        budget.memory -= network.bytes;
        let deviation = tune(&mut network, weight, coarse, &budget)?;
        Ok(Self { network, weight, coarse, deviation, scanned: None, budget })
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
                (route.deviation + rescans as f64) * libm::pow(1.5, rescans as f64),
                negligible,
                last_period,
            );
            route.scanned = None;
            let scanned = Spectrum::scan(
                &route.network,
                total,
                last_period,
                highest,
                (route.coarse, negligible),
                &route.budget,
            )?;
            // Most frequencies are only looked at to see that they are silent, and once is enough for that.
            highest = scanned.0.silent_from();
            route.scanned = Some(scanned);
        }
        Ok(())
    }

    pub fn answer(&mut self, tolerance: f64) -> Result<RouteAnswer, Limit> {
        let mut budget = self.budget.clone();
        let sweep = |budget: &Budget| Sweep::new(&self.network, &mut Setting::new(1.0, tolerance, budget));
        let Some((spectrum, coarse)) = &mut self.scanned else {
            let sweep = sweep(&budget)?;
            return Ok(RouteAnswer {
                probabilities: sweep.probabilities(),
                log_weight: sweep.log_sum.re,
                leakage: 0.0,
                discarded: sweep.discarded,
            });
        };
        budget.memory -= spectrum.bytes();
        spectrum.refine(&self.network, tolerance, &budget)?;
        let fine = if tolerance < self.coarse { &sweep(&budget)? } else { &*coarse };
        let (probabilities, log_weight, leakage) = spectrum.invert(&self.network, fine);
        Ok(RouteAnswer { probabilities, log_weight, leakage, discarded: fine.discarded })
    }
}
