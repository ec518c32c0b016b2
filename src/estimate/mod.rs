//! Estimating what is too wide to count, by a boundary matrix product state. `docs/estimate.md` describes it.
//!
//! The problem is solved by two *routes*, by rows and by columns, each with its own fugacity, gauge and period.
//! The answer is the mean of the two, and its error is judged by how far they are from each other and from the clues.

mod boundary;
mod evidence;
mod gauge;
mod local;
mod matrix;
mod network;
mod route;
mod sweep;
#[cfg(test)]
mod tests;
mod total;
mod truncate;
mod tune;

use evidence::{Evidence, LEAST_ERROR};
pub use local::NoEstimate;
pub(crate) use local::{LocalProblem, PlacedComponent, Weight};
use network::{Direction, Network};
use route::{Route, RouteAnswer};

use crate::budget::{Budget, Limit};
use crate::threads::join;

/// The tolerance to tune with. Clues that pass a value across the whole board can lead a tuning astray, and
/// finer sweeps do not undo that, so the work then starts again from the next of these.
const COARSE: [f64; 3] = [3e-2, 1e-3, 1e-5];
/// A tuning went astray if the routes differ, or miss a clue, by this much.
const ASTRAY: f64 = 0.5;
/// Gram matrices square the numbers, so rounding hides what a tolerance below this would keep.
const FINEST: f64 = 3e-8;
/// How often the period may be lengthened.
const MOST_RESCANS: usize = 4;

/// What an estimate aims at, and with which means.
#[derive(Clone, Copy)]
pub(crate) struct EstimateOptions<'a> {
    /// The error that is good enough.
    pub target: f64,
    pub parallel: bool,
    pub budget: &'a Budget,
}

pub(crate) struct Estimate {
    /// For the cells of one component after another, and last for an untouched cell. None is 0 or 1.
    pub probabilities: Vec<f64>,
    /// The logarithm of the sum of the weights of all layouts.
    pub log_weight: f64,
    /// How far from the truth that, or any probability, may be. It is a judgement, and not a bound.
    pub error: f64,
    /// What stopped the work, if `error` has not met its target.
    pub limit: Option<Limit>,
}

/// Sweeps ever more finely, until the error meets its target or a limit is reached. Some layout must be known
/// to fit the clues and to have a weight.
pub(crate) fn estimate(
    problem: &LocalProblem,
    weight: Weight,
    options: EstimateOptions,
) -> Result<Estimate, NoEstimate> {
    let mut latest = None;
    let mut outcomes = COARSE.iter().map(|&coarse| improve(problem, weight, coarse, options, &mut latest));
    let limit = match outcomes.find(|outcome| *outcome != Err(NoEstimate::Unsettled)).unwrap_or(Ok(())) {
        Err(NoEstimate::Limit(limit)) if latest.is_some() => limit,
        outcome => outcome.map(|()| Limit::Method)?,
    };
    let estimate = latest.ok_or(NoEstimate::Unsettled)?;
    Ok(Estimate { limit: (estimate.error > options.target).then_some(limit), ..estimate })
}

/// Keeps `latest` at the last estimate that says anything.
fn improve(
    problem: &LocalProblem,
    weight: Weight,
    coarse: f64,
    EstimateOptions { target, parallel, budget }: EstimateOptions,
    latest: &mut Option<Estimate>,
) -> Result<(), NoEstimate> {
    let target = target.max(LEAST_ERROR);
    // Each route has half of the memory even when they take turns, so that threads cannot change the result.
    let mut half = budget.clone();
    half.memory /= 2;
    let route = |direction| {
        Ok::<_, NoEstimate>(Route::new(Network::new(problem, direction, &half)?, weight, coarse, &half)?)
    };
    let (rows, columns) = join(parallel, || route(Direction::Rows), || route(Direction::Columns));
    let (mut rows, mut columns) = (rows?, columns?);
    let mut rescans = 0;
    Route::scan([&mut rows, &mut columns], target, rescans)?;

    let (mut tolerance, mut last_error) = (coarse, f64::INFINITY);
    loop {
        let (one, other) = join(parallel, || rows.answer(tolerance), || columns.answer(tolerance));
        let answers = [one?, other?];
        let evidence = Evidence::new(problem, &answers);
        let error = evidence.error();
        if evidence.spread.max(evidence.residual) > ASTRAY {
            return Err(NoEstimate::Unsettled);
        }
        if error < 1.0 {
            *latest = Some(mean(&answers, error));
        }
        if error <= target {
            return Ok(());
        }
        // Finer sweeps cure a residual. An error that outlasts it comes from the period or the frequencies.
        let is_leaking = evidence.leakage > evidence.residual.max(target / 2.0)
            || (error > 0.7 * last_error && error > 20.0 * evidence.residual);
        if is_leaking && rescans < MOST_RESCANS && matches!(weight, Weight::Total(_)) {
            rescans += 1;
            Route::scan([&mut rows, &mut columns], target, rescans)?;
        } else if tolerance <= FINEST {
            return Ok(());
        }
        // The error is about proportional to the tolerance, except in the coarse round, whose residual is
        // the better guide. Long steps save time, but on a large board they risk reaching a limit with only
        // a rough answer in hand.
        let is_first = tolerance == coarse;
        let guide = if is_first { (2.5 * evidence.residual).max(0.6 * coarse) } else { error };
        let longest =
            if is_first { libm::pow(problem.touched() as f64 / 2e4, 3.0).clamp(1e-4, 0.03) } else { 0.03 };
        let step = (0.8 * target / guide).clamp(longest, 0.5);
        (tolerance, last_error) = ((tolerance * step).max(FINEST), error);
    }
}

fn mean([one, other]: &[RouteAnswer; 2], error: f64) -> Estimate {
    let uncertain = |probability: f64| probability.clamp(LEAST_ERROR / 2.0, 1.0 - LEAST_ERROR / 2.0);
    let pairs = one.probabilities.iter().zip(&other.probabilities);
    Estimate {
        probabilities: pairs.map(|(one, other)| uncertain(one.midpoint(*other))).collect(),
        log_weight: one.log_weight.midpoint(other.log_weight),
        error,
        limit: None,
    }
}
