//! Estimating what the pipeline did not count. This is the one stage that needs to know where the cells lie.

use num_traits::ToPrimitive;

use super::independent::{Piece, Pieces};
use super::known::Known;
use super::options::{Estimation, Options};
use super::pipeline::Pipeline;
use super::solution::{Resolution, Solution};
use crate::board::{Cell, Grid, Topology};
use crate::budget::{Budget, Instant, Limit};
use crate::count::Precision;
use crate::error::{Error, Result};
use crate::estimate::{
    Estimate, EstimateOptions, LocalProblem, NoEstimate, PlacedComponent, Weight, estimate,
};
use crate::problem::{Prior, Problem, Value};

/// Proves and counts what `options` allow, and estimates the rest. `problem` states a position on `grid`.
pub(super) fn solve(
    pipeline: &mut Pipeline,
    (problem, grid): (&Problem, Grid),
    options: &Options,
    budget: &Budget,
) -> Result<Solution> {
    if !(options.estimate_error > 0.0 && options.estimate_error < 1.0) {
        let wanted = options.estimate_error;
        return Err(Error::Invalid(format!(
            "an estimate's error must be above 0 and below 1, and {wanted} is not"
        )));
    }
    let early = &budget.keeping_back(|left| left / 3);
    let mut solution = match options.estimate {
        Estimation::Always => pipeline.without_count(problem, options, early),
        _ => pipeline.solve(problem, options, early)?,
    };
    if !matches!(solution.resolution, Resolution::Partial(_)) {
        return Ok(solution);
    }
    let started = Instant::now();
    let aim = EstimateOptions { target: options.estimate_error, parallel: options.parallel, budget };
    if let Err(cause) = complete(&mut solution, problem, grid, aim) {
        solution.known.no_estimate = Some(cause);
        // With no count tried, the limit to raise is the one that stopped the estimate or the search before it.
        if solution.resolution == Resolution::Partial(Limit::Method) {
            let limit = if let NoEstimate::Limit(limit) = cause { Some(limit) } else { None };
            solution.resolution = Resolution::Partial(limit.unwrap_or(Limit::Method));
        }
    }
    solution.stats.iter_mut().for_each(|stats| stats.stages.push(("estimate", started.elapsed())));
    Ok(solution)
}

/// Gives a partial solution the probabilities that it lacks.
fn complete(
    solution: &mut Solution,
    problem: &Problem,
    grid: Grid,
    aim: EstimateOptions,
) -> std::result::Result<(), NoEstimate> {
    aim.budget.check()?;
    if !solution.known.consistent {
        return Err(NoEstimate::NoLayout);
    }
    let mut rest = uncounted_part(problem, solution);
    let mut interior = Known::default();
    let pieces = Pieces::new(&mut rest, &mut interior).map_err(|_| NoEstimate::NoLayout)?.into_vec();
    // Pairs of clues can force cells that a search which was cut short had not reached.
    let label =
        if solution.values.iter().any(|it| it.needs_total()) { Value::total } else { Value::combined };
    for (value, found) in solution.values.iter_mut().zip(&rest.values) {
        if *value == Value::Unknown && *found != Value::GivenSafe {
            *value = found.known().map_or(Value::Unknown, label);
        }
    }

    let cells: Vec<usize> = pieces.iter().flat_map(|piece| &piece.cells).copied().collect();
    let placed = |Piece { problem, cells }| PlacedComponent {
        problem,
        places: cells.iter().map(|&cell| place(grid, cell)).collect(),
    };
    let local = LocalProblem {
        components: pieces.into_iter().map(placed).collect(),
        untouched: interior.probabilities.len(),
    };
    let mines = solution.values.iter().filter(|value| value.is_mine()).count();
    let found = under_prior(&local, &problem.prior, mines, aim)?;

    let mut probabilities = solution.known_probabilities();
    cells
        .iter()
        .zip(&found.probabilities)
        .for_each(|(&cell, &probability)| probabilities[cell] = probability);
    interior
        .probabilities
        .iter()
        .for_each(|&(cell, _)| probabilities[cell] = found.probabilities[cells.len()]);
    solution.probabilities = Some(probabilities);
    solution.precision = Some(Precision::Estimated {
        error: found.error.max(solution.known.error_bound.take().unwrap_or(0.0)),
        // There is a layout, so the count is at least 1.
        log_layouts: (found.log_weight + solution.known.log_layouts).max(0.0),
    });
    solution.resolution = Resolution::Estimated(found.limit);
    solution.known.expected = None;
    Ok(())
}

/// The problem without the cells whose probabilities are known: they are given as safe, and their mines are taken
/// off the clues. They are independent of the others, so a clue's share of mines among them is a whole number.
fn uncounted_part(problem: &Problem, solution: &Solution) -> Problem {
    let mut rest = Problem::blank(problem.cell_count(), problem.prior.clone());
    rest.values.copy_from_slice(&solution.values);
    let mut counted = vec![0.0; problem.cell_count()];
    for &(cell, probability) in &solution.known.probabilities {
        (rest.values[cell], counted[cell]) = (Value::GivenSafe, probability);
    }
    for (cells, mines) in (0..problem.clue_count()).map(|clue| problem.clue(clue)) {
        let cells = cells.iter().map(|&cell| cell as usize);
        let elsewhere: f64 = cells.clone().map(|cell| counted[cell]).sum();
        rest.push_clue(cells, mines - elsewhere.round() as usize);
    }
    rest
}

/// An estimate whose `log_weight` counts layouts, whatever the prior. `mines` lie outside `local`.
fn under_prior(
    local: &LocalProblem,
    prior: &Prior,
    mines: usize,
    aim: EstimateOptions,
) -> std::result::Result<Estimate, NoEstimate> {
    let odds = match prior {
        Prior::Total(total) => return estimate(local, Weight::Total(total - mines), aim),
        Prior::Density(density) => {
            (density.recip() - num_bigint::BigInt::from(1)).recip().to_f64().unwrap_or(1.0)
        }
        Prior::Uniform => 1.0,
    };
    if odds == 1.0 {
        return estimate(local, Weight::Fugacity(odds), aim);
    }
    // A density weighs the layouts, so their number takes an estimate of its own.
    let budget = &aim.budget.keeping_back(|left| left / 2);
    let count = estimate(local, Weight::Fugacity(1.0), EstimateOptions { budget, ..aim })?;
    let weighed = estimate(local, Weight::Fugacity(odds), aim)?;
    Ok(Estimate {
        log_weight: count.log_weight,
        error: weighed.error.max(count.error),
        limit: weighed.limit.or(count.limit),
        ..weighed
    })
}

/// A cell's row and column. A torus is folded flat in both directions, which keeps neighbours close together.
fn place(grid: Grid, index: usize) -> (usize, usize) {
    let Cell { row, col } = grid.cell(index);
    let fold = |at: usize, side: usize| (2 * at).min(2 * (side - at) - 1);
    match grid.topology() {
        Topology::Torus => (fold(row, grid.height()), fold(col, grid.width())),
        _ => (row, col),
    }
}
