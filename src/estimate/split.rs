//! Estimating the two phases of a wire apart, each with a tuning of its own, and adding them up.

use super::audit::{Audit, ROUGHNESS};
use super::branch::Branch;
use super::local::{LocalProblem, NoEstimate, Weight};
use super::route::survey;
use super::{Estimate, EstimateOptions, estimate_part};

/// No phase that matters is estimated more roughly than this, unless the whole is.
const LOOSEST: f64 = 1e-2;

/// `splits` says how often each phase may be split in its turn.
pub(super) fn split(
    problem: &LocalProblem,
    weight: Weight,
    cell: usize,
    options: EstimateOptions,
    splits: usize,
) -> Result<Estimate, NoEstimate> {
    let EstimateOptions { target, budget, .. } = options;
    let mut phases = Vec::new();
    for mine in [false, true] {
        let Some(branch) = Branch::new(problem, weight, (cell, mine), budget)? else { continue };
        let (probabilities, log_ceiling) = survey(&branch.problem, branch.weight, budget)?;
        let (missed, _) =
            Audit::new(&branch.problem, branch.weight, budget)?.missed(&probabilities, log_ceiling)?;
        let log_ceiling = log_ceiling + branch.log_factor + libm::log(ROUGHNESS + missed);
        phases.push((if log_ceiling.is_nan() { f64::INFINITY } else { log_ceiling }, branch));
    }
    phases.sort_by(|one, other| one.0.total_cmp(&other.0));
    let estimate = |branch: &Branch, options| {
        let found = estimate_part(&branch.problem, branch.weight, options, splits)?;
        let (probabilities, log_weight) =
            (branch.widen(&found.probabilities), found.log_weight + branch.log_factor);
        Ok::<_, NoEstimate>(Estimate { probabilities, log_weight, ..found })
    };

    let (log_heavier, heavier) = phases.pop().ok_or(NoEstimate::NoLayout)?;
    let Some((log_lighter, lighter)) = phases.pop() else { return estimate(&heavier, options) };
    let may_matter = log_lighter - log_heavier > libm::log(1e-3 * target);
    let first_budget = &budget.keeping_back(|left| if may_matter { left / 2 } else { left / 16 });
    let first =
        estimate(&heavier, EstimateOptions { target: target / 2.0, budget: first_budget, ..options })?;
    let share = libm::exp(log_lighter - first.log_weight);
    if share <= target / 2.0 {
        return Ok(Estimate { error: first.error + share, ..first });
    }
    let target = (target / 4.0 / share).min(LOOSEST).max(target / 2.0);
    match estimate(&lighter, EstimateOptions { target, ..options }) {
        Ok(second) => Ok(sum(first, second)),
        Err(cause) if first.error + share >= 1.0 => Err(cause),
        Err(NoEstimate::Limit(limit)) => {
            Ok(Estimate { error: first.error + share, limit: Some(limit), ..first })
        }
        Err(_) => Ok(Estimate { error: first.error + share, ..first }),
    }
}

fn sum(one: Estimate, other: Estimate) -> Estimate {
    let gap = other.log_weight - one.log_weight;
    let share = 1.0 / (1.0 + libm::exp(-gap));
    // An error in a phase's logarithm changes its share too, and a change of share moves a probability by as much.
    let moved = |share: f64, error: f64| share * (error + (1.0 - share) * libm::expm1(2.0 * error) / 2.0);
    let pairs = one.probabilities.iter().zip(&other.probabilities);
    Estimate {
        probabilities: pairs.map(|(one, other)| one + share * (other - one)).collect(),
        log_weight: one.log_weight.max(other.log_weight) + libm::log1p(libm::exp(-gap.abs())),
        error: moved(1.0 - share, one.error) + moved(share, other.error),
        limit: one.limit.or(other.limit),
    }
}
