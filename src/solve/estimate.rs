//! Estimating what was not counted. This is the one stage that needs to know where the cells lie.

use num_rational::BigRational;
use num_traits::{One, ToPrimitive};

use super::{Estimated, Resolution, Solution, components};
use crate::board::{Cell, Grid, Topology};
use crate::budget::{Budget, Limit};
use crate::estimate::{
    Estimate, EstimateOptions, LocalProblem, NoEstimate, PlacedComponent, Weight, estimate,
};
use crate::options::Options;
use crate::problem::{Prior, Problem, Value};

/// Gives a partial solution the probabilities that it lacks, or the reason why it cannot have them. `problem` states a
/// position on `grid`.
pub(super) fn complete(
    solution: &mut Solution,
    (problem, grid): (&Problem, Grid),
    options: &Options,
    budget: &Budget,
) {
    let aim = EstimateOptions { target: options.estimate_error, parallel: options.parallel, budget };
    solution.estimate = Some(fill(solution, problem, grid, aim));
    // With no count tried, the limit to raise is the one that stopped the estimate or the search before it.
    if let (Some(Err(NoEstimate::Limit(limit))), Resolution::Partial(Limit::Method)) =
        (solution.estimate, &solution.resolution)
    {
        solution.resolution = Resolution::Partial(limit);
    }
}

fn fill(
    solution: &mut Solution,
    problem: &Problem,
    grid: Grid,
    aim: EstimateOptions,
) -> Result<Estimated, NoEstimate> {
    aim.budget.check()?;
    let rest = components::simplified(&uncounted_part(problem, solution));
    let rest = rest.ok().filter(|_| solution.consistent).ok_or(NoEstimate::NoLayout)?;
    // Pairs of clues can force cells that a search which was cut short had not reached.
    let label =
        if solution.values.iter().any(|it| it.needs_total()) { Value::total } else { Value::combined };
    for (value, found) in solution.values.iter_mut().zip(&rest.values) {
        if *value == Value::Unknown && *found != Value::GivenSafe {
            *value = found.known().map_or(Value::Unknown, label);
        }
    }

    let (local, cells) = placed(&rest, grid);
    let mines = solution.values.iter().filter(|value| value.is_mine()).count();
    let (found, log_by_odds) = under_prior(&local, &problem.prior, mines, aim)?;

    let mut probabilities = solution.known_probabilities();
    for (at, cell) in cells.into_iter().enumerate() {
        probabilities[cell] = found.probabilities[at.min(found.probabilities.len() - 1)];
    }
    (solution.resolution, solution.probabilities, solution.expected) =
        (Resolution::Estimated(found.limit), Some(probabilities), None);
    let error = found.error.max(solution.components.error_bound.take().unwrap_or(0.0));
    let log_layouts = found.log_weight + solution.components.log_layouts;
    let log_weight = problem.prior.density().map_or(log_layouts.max(0.0), |density| {
        log_by_odds + solution.components.log_weight + log_weight_of_others(solution, density)
    });
    Ok(Estimated { error, log_layouts, log_weight })
}

/// The unknown cells of a problem on a grid, with their places; and their numbers, those under no clue last.
pub(super) fn placed(rest: &Problem, grid: Grid) -> (LocalProblem, Vec<usize>) {
    let mut pieces = Vec::from_iter(rest.components());
    pieces.sort_by_key(|(clues, _)| std::cmp::Reverse(clues.len()));
    let mut cells = Vec::from_iter(pieces.iter().flat_map(|(_, cells)| cells).copied());
    let (touched, mut is_free) =
        (cells.len(), Vec::from_iter(rest.values.iter().map(|&it| it == Value::Unknown)));
    cells.iter().for_each(|&cell| is_free[cell] = false);
    cells.extend((0..is_free.len()).filter(|&cell| is_free[cell]));
    let component = |(clues, cells): (Vec<usize>, Vec<usize>)| PlacedComponent {
        problem: rest.part(&cells, clues),
        places: cells.iter().map(|&cell| place(grid, cell)).collect(),
    };
    (
        LocalProblem {
            components: pieces.into_iter().map(component).collect(),
            untouched: cells.len() - touched,
        },
        cells,
    )
}

/// What a density makes the cells outside the counted components weigh, with those that are unknown taken to be empty.
fn log_weight_of_others(solution: &Solution, density: &BigRational) -> f64 {
    let chances = [BigRational::one() - density, density.clone()];
    let (logs, mut values) =
        (chances.map(|it| libm::log(it.to_f64().unwrap_or(1.0))), solution.values.clone());
    solution.components.cells.iter().for_each(|&cell| values[cell] = Value::GivenSafe);
    values.retain(|value| !matches!(value, Value::GivenSafe | Value::GivenMine));
    let mines = values.iter().filter(|value| value.is_mine()).count();
    (values.len() - mines) as f64 * logs[0] + mines as f64 * logs[1]
}

/// The problem without the cells whose probabilities are known: they are given as safe, and their mines are taken
/// off the clues. They are independent of the others, so a clue's share of mines among them is a whole number.
fn uncounted_part(problem: &Problem, solution: &Solution) -> Problem {
    let mut rest = Problem::blank(problem.cell_count(), problem.prior.clone());
    rest.values.copy_from_slice(&solution.values);
    let mut counted = vec![0.0; problem.cell_count()];
    for &(cell, probability) in &solution.components.probabilities {
        (rest.values[cell], counted[cell]) = (Value::GivenSafe, probability);
    }
    for (cells, mines) in (0..problem.clue_count()).map(|clue| problem.clue(clue)) {
        let cells = cells.iter().map(|&cell| cell as usize);
        let elsewhere: f64 = cells.clone().map(|cell| counted[cell]).sum();
        rest.push_clue(cells, mines - elsewhere.round() as usize);
    }
    rest
}

/// An estimate whose `log_weight` counts layouts, whatever the prior; and the logarithm of their weight if
/// each mine weighs a density's odds. `mines` lie outside `local`.
fn under_prior(
    local: &LocalProblem,
    prior: &Prior,
    mines: usize,
    aim: EstimateOptions,
) -> Result<(Estimate, f64), NoEstimate> {
    let unweighted = |found: Estimate| {
        let log_weight = found.log_weight;
        (found, log_weight)
    };
    let odds = match prior {
        Prior::Total(total) => return estimate(local, Weight::Total(total - mines), aim).map(unweighted),
        Prior::Density(density) => {
            (density.recip() - num_bigint::BigInt::from(1)).recip().to_f64().unwrap_or(1.0)
        }
        Prior::Uniform => 1.0,
    };
    if odds == 1.0 {
        return estimate(local, Weight::Fugacity(odds), aim).map(unweighted);
    }
    // A density weighs the layouts, so their number takes an estimate of its own.
    let budget = &aim.budget.keeping_back(|left| left / 2);
    let count = estimate(local, Weight::Fugacity(1.0), EstimateOptions { budget, ..aim })?;
    let weighed = estimate(local, Weight::Fugacity(odds), aim)?;
    let log_by_odds = weighed.log_weight;
    let found = Estimate {
        log_weight: count.log_weight,
        error: weighed.error.max(count.error),
        limit: weighed.limit.or(count.limit),
        ..weighed
    };
    Ok((found, log_by_odds))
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
