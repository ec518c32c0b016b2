//! Estimating what is too wide to count, by a boundary matrix product state. `docs/estimate.md` describes it.
//!
//! The problem is solved by two *routes*, by rows and by columns, each with its own fugacity, gauge and period.
//! The answer is the mean of the two, and its error is judged by how far they are from each other and from the clues.
//! Where the routes fail, or an audit finds weight that both have lost, the problem is split in two.

mod audit;
mod boundary;
mod branch;
mod evidence;
mod gauge;
mod local;
mod matrix;
mod network;
mod proposal;
mod rounds;
mod route;
mod split;
mod sweep;
mod total;
mod truncate;
mod tune;

use evidence::LEAST_ERROR;
pub use local::NoEstimate;
pub(crate) use local::{LocalProblem, PlacedComponent, Weight};
pub(crate) use proposal::Proposal;
use rounds::Rounds;
use split::split;

use crate::budget::{Budget, Limit};

/// The tolerance to tune with. Clues that pass a value across the whole board can lead a tuning astray, and
/// finer sweeps do not undo that, so the work then starts again from the next of these.
const COARSE: [f64; 3] = [3e-2, 1e-3, 1e-5];
/// How deep phases may be split.
const MOST_SPLITS: usize = 12;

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
    if matches!(weight, Weight::Fugacity(fugacity) if !fugacity.is_normal()) {
        return Err(NoEstimate::Unsettled);
    }
    let mut found = estimate_part(problem, weight, options, MOST_SPLITS)?;
    found.probabilities.iter_mut().for_each(|it| *it = it.clamp(LEAST_ERROR / 2.0, 1.0 - LEAST_ERROR / 2.0));
    found.limit = (found.error > options.target).then(|| found.limit.unwrap_or(Limit::Method));
    if found.error < 1.0 { Ok(found) } else { Err(NoEstimate::Unsettled) }
}

/// Estimates a problem as a whole or, at most `splits` deep, one phase at a time.
fn estimate_part(
    problem: &LocalProblem,
    weight: Weight,
    options: EstimateOptions,
    splits: usize,
) -> Result<Estimate, NoEstimate> {
    let mut rounds = Rounds::new(problem, weight, options, splits > 0)?;
    let apart = rounds
        .settle()
        .and_then(|wire| wire.map(|cell| split(problem, weight, cell, options, splits - 1)).transpose());
    match (apart, rounds.latest) {
        // A limit can leave the phases rougher than the whole was.
        (Ok(Some(apart)), Some(whole)) if apart.limit.is_some() && whole.error < apart.error => {
            Ok(Estimate { limit: apart.limit, ..whole })
        }
        (Ok(Some(apart)), _) => Ok(apart),
        (Err(NoEstimate::Limit(limit)), Some(whole)) => Ok(Estimate { limit: Some(limit), ..whole }),
        (apart, whole) => whole.ok_or(apart.err().unwrap_or(NoEstimate::Unsettled)),
    }
}
