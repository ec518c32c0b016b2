//! Judging the error of an estimate, from signs that need no exact answer.

use super::local::LocalProblem;
use super::route::RouteAnswer;

/// No smaller error is ever claimed.
pub(super) const LEAST_ERROR: f64 = 1e-9;

/// The signs of error in the answers of the two routes.
#[derive(Debug)]
pub(super) struct Evidence {
    /// The largest difference between their probabilities, and that between their logarithms.
    pub spread: f64,
    pub log_spread: f64,
    /// The largest gap between a clue and the sum of its cells' probabilities. The rows of a clue are closed with
    /// different boundaries, so a truncation that matters shows here.
    pub residual: f64,
    /// The larger [`RouteAnswer::leakage`].
    pub leakage: f64,
    /// The larger [`RouteAnswer::discarded`]. It measures a bias of the logarithm that grows with the board, and
    /// that the spread misses because both routes have it.
    pub discarded: f64,
}

impl Evidence {
    pub fn new(problem: &LocalProblem, answers: &[RouteAnswer; 2]) -> Self {
        let [one, other] = answers;
        Self {
            spread: largest(
                one.probabilities.iter().zip(&other.probabilities).map(|(one, other)| one - other),
            ),
            log_spread: largest([one.log_weight - other.log_weight]),
            residual: largest(answers.iter().flat_map(|answer| problem.residuals(&answer.probabilities))),
            leakage: largest([one.leakage, other.leakage]),
            discarded: largest([one.discarded, other.discarded]),
        }
    }

    /// The factors were chosen on boards with exact answers. After a change here or to the sweeps, run
    /// `benchmarks/examples/estimate` on fresh seeds.
    pub fn error(&self) -> f64 {
        largest([
            1.5 * self.spread,
            2.0 * self.residual,
            self.log_spread,
            2.0 * self.leakage,
            0.5 * self.discarded,
            LEAST_ERROR,
        ])
    }
}

/// The error that a route's real sweep shows by itself, and the error that its harmonics add. Each is about
/// proportional to a tolerance, and for that the discarded weight, which goes with the square, is set against `target`.
pub(super) fn blames(problem: &LocalProblem, answer: &RouteAnswer, target: f64) -> [f64; 2] {
    let plain = || problem.residuals(&answer.plain);
    let added = problem.residuals(&answer.probabilities).zip(plain()).map(|(whole, plain)| whole - plain);
    let real = [2.0 * largest(plain()), (0.5 * answer.discarded * target).sqrt()];
    [largest(real), 2.0 * largest(added.chain([answer.leakage]))]
}

/// The cell whose probabilities in two lists differ the most, and by how much.
pub(super) fn furthest_apart(one: &[f64], other: &[f64]) -> (Option<usize>, f64) {
    let gaps = one.iter().zip(other).map(|(one, other)| (one - other).abs()).enumerate();
    gaps.fold(
        (None, 0.0),
        |furthest, (cell, gap)| if gap > furthest.1 { (Some(cell), gap) } else { furthest },
    )
}

/// The largest size among `values`, with NaN as infinity.
fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values
        .into_iter()
        .map(|value| if value.is_nan() { f64::INFINITY } else { value.abs() })
        .fold(0.0, f64::max)
}
