//! With no total, components are independent, so each can be counted even if another cannot.

use rustc_hash::FxHashMap;

use super::{Counter, Resolution, Solution, guard};
use crate::budget::Limit;
use crate::context::Context;
use crate::deduce::Halt;
use crate::problem::{Contradiction, Problem, System, Value};
use crate::query::Marginals;

/// A component of this many clues is counted in moments, however they lie.
const SMALL_CLUES: usize = 32;

/// The cells of the components that were counted, and of the interior.
#[derive(Debug, Clone, Default)]
pub(super) struct CountedComponents {
    /// Each unknown one with its probability of any mine and, if it has a prior of its own, of each number.
    pub probabilities: Vec<(usize, f64)>,
    pub distributions: FxHashMap<usize, Vec<f64>>,
    /// The logarithm of the number of their layouts.
    pub log_layouts: f64,
    /// Under a density, that of their weight; and their cells, those that were found forced included.
    pub log_weight: f64,
    pub cells: Vec<usize>,
    pub error_bound: Option<f64>,
}

/// The problem as the counter would simplify it, which breaks components up.
pub(super) fn simplified(problem: &Problem) -> Result<Problem, Contradiction> {
    let mut system = System::default();
    system.load(problem).and_then(|()| system.simplify_pairs())?;
    Ok(system.remainder(problem))
}

/// Counts the small components into `solution`; and if it `tries_large` ones, those too, unless only one can have kept the
/// whole from being counted.
pub(super) fn count(
    problem: &Problem,
    tries_large: bool,
    solution: &mut Solution,
    context: Context,
) -> Result<(), Halt> {
    let rest = simplified(problem)?;
    (0..rest.cell_count()).for_each(|cell| solution.settle(cell, rest.domain(cell).only()));
    let (mut large, small): (Vec<_>, Vec<_>) =
        rest.components().partition(|(clues, _)| clues.len() > SMALL_CLUES);
    let mut is_taken = Vec::from_iter(rest.values.iter().map(|&value| value != Value::Unknown));
    large.iter().flat_map(|(_, cells)| cells).for_each(|&cell| is_taken[cell] = true);
    large.sort_by_key(|(clues, _)| clues.len());
    large.truncate(if tries_large && large.len() > 1 { large.len() } else { 0 });
    let others = (
        small.into_iter().flat_map(|it| it.0).collect(),
        (0..is_taken.len()).filter(|&it| !is_taken[it]).collect(),
    );
    for (clues, cells) in [others].into_iter().chain(large) {
        context.budget.check()?;
        let (part, mut marginals) = (rest.part(&cells, clues), Marginals::default());
        match Counter::default().ask(&part, None, &mut marginals, context) {
            Err(Limit::Memory) => continue,
            asked => asked?,
        }
        let counted = guard::unchecked(marginals);
        if counted.resolution != Resolution::Solved {
            return Err(Halt::Contradiction);
        }
        solution.take_component(&part, &cells, &counted);
    }
    Ok(())
}

impl Solution {
    fn settle(&mut self, cell: usize, mines: Option<u32>) {
        mines
            .into_iter()
            .for_each(|mines| self.domains.force(&mut self.values, (cell, mines), Value::combined));
    }

    /// Cell `i` of the `part` that was `counted` is `cells[i]`.
    fn take_component(&mut self, part: &Problem, cells: &[usize], counted: &Self) {
        let probabilities = counted.known_probabilities();
        for (place, &cell) in cells.iter().enumerate() {
            self.settle(cell, counted.domain(place).and_then(|domain| domain.only()));
            self.components
                .probabilities
                .extend((self.values[cell] == Value::Unknown).then_some((cell, probabilities[place])));
        }
        for place in part.cells_with_priors() {
            let distribution =
                counted.distribution(place, part.cell_prior(place).len() as u32, probabilities[place]);
            self.components.distributions.extend(distribution.map(|it| (cells[place], it)));
        }
        self.components.log_layouts += counted.log_layouts().unwrap_or(0.0);
        self.components.log_weight +=
            counted.log_weight(part.prior.density(), &part.prior_units).unwrap_or(0.0);
        self.components.cells.extend(cells);
        self.components.error_bound =
            self.components.error_bound.into_iter().chain(counted.error_bound()).reduce(f64::max);
    }
}
