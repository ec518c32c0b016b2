//! Forecasting a count without making it.

use std::time::Duration;

use super::{Counter, Solver};
use crate::budget::Limit;
use crate::deduce::Halt;
use crate::options::Options;
use crate::plan::{Forecast, moves_worth};
use crate::problem::Problem;

/// A dry run ends within about this long. Deduction has at most the first third of it.
const DRY_RUN: Duration = Duration::from_millis(1700);
/// It tries so many moves in the search for a plan, and finds so many pairs.
const MOVES: f64 = 2e6;
const PAIRS: usize = 14 << 20;

/// What a count would take. It is a forecast, which can be out by several times.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Expected {
    /// On one thread, within the memory limit.
    pub seconds: f64,
    /// For its tables, if it is counted in one piece.
    pub mebibytes: f64,
    /// Whether that is past the memory limit, so that it would be counted in slices.
    pub sliced: bool,
    /// The most clues that its plan holds open at once.
    pub width: usize,
}

impl Expected {
    pub(super) fn of(counter: &Counter, forecast: Forecast) -> Self {
        let two_digits = |figure: f64| format!("{:.1e}", figure.min(1e300)).parse().unwrap_or(figure);
        Self {
            seconds: two_digits(forecast.nanoseconds / 1e9),
            mebibytes: two_digits((forecast.bytes / f64::from(1 << 20)).ceil()),
            sliced: forecast.is_sliced,
            width: counter.plan.full_cost(&counter.network).width,
        }
    }
}

impl Problem {
    /// Forecasts what [`compile`](Self::compile) would take under these options, by planning the count and building
    /// its first tables. That takes under two seconds, but for the first plan of a problem with a million cells.
    ///
    /// # Errors
    /// The limit, if one was reached before there was any plan.
    pub fn forecast(&self, options: &Options) -> Result<Expected, Limit> {
        let (options, mut solver, problem) =
            (options.start(), Solver::default(), &self.with_sum_as_total().0);
        let within = |time: Duration| {
            Options {
                time_limit: Some(options.time_limit.map_or(time, |it| it.min(time))),
                ..options.clone()
            }
            .budget()
        };
        let (whole, early, brief) = (options.budget(), within(DRY_RUN / 3), within(DRY_RUN));
        let context = options.context(problem, &whole);
        // From any other start than the count's own, the search may end at a plan of several times the size.
        solver.facts.reset(problem);
        match solver.sketch(problem, &options, context.within(&early)) {
            Ok(()) => {}
            Err(Halt::Limit(_)) if solver.counter.sketch(&solver.facts.problem, &[], None, context)? => {}
            Err(_) => return Ok(Expected::default()),
        }
        // If the clock stops either stage, the forecast rests on what was done by then.
        let (counter, mut building) = (&mut solver.counter, brief.with_own_peak());
        let _ = counter.refine(MOVES, context.within(&brief.keeping_back(|left| left / 3)));
        building.memory = building.memory.min(48 * PAIRS);
        let is_built = counter.build(PAIRS, context.within(&building)) == Ok(true);
        // The real search goes on for longer, and ten times the moves take about a fifth off the tables.
        let moves = moves_worth(counter.plan.cost, &counter.network, context);
        let gain = 0.015 * libm::log10(moves / MOVES).max(0.0);
        (counter.exponents.found, counter.exponents.live) =
            (counter.exponents.found - gain, counter.exponents.live - gain);
        let of_circuit = is_built.then(|| counter.forecast_of_circuit(context.within(&brief))).flatten();
        let mut forecast = of_circuit.unwrap_or_else(|| counter.forecast(context)).after_moves(moves);
        // Where most states turn out to be dead, the tables were at their largest before they were pruned.
        forecast.bytes = forecast.bytes.max(building.peak_memory() as f64);
        Ok(Expected::of(counter, forecast))
    }
}
