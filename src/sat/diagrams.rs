//! The forced cells of components with irregular constraints, each of which is encoded as a decision diagram.

use rustc_hash::FxHashMap;

use super::encode;
use super::solver::SatSolver;
use crate::budget::{Budget, Limit};
use crate::problem::{Problem, Value};

/// Settles the forced cells of each component that has one of the `irregular` constraints, which are in order, and
/// writes a layout of it into `witness`. Returns whether all have one. [`Limit::Method`] says that the `effort` ran out.
pub(crate) fn decide_by_diagrams(
    problem: &mut Problem,
    irregular: &[usize],
    witness: &mut [u8],
    (effort, budget): (usize, &Budget),
) -> Result<bool, Limit> {
    let is_irregular =
        |(clues, _): &(Vec<usize>, _)| clues.iter().any(|it| irregular.binary_search(it).is_ok());
    let components =
        (!irregular.is_empty()).then(|| Vec::from_iter(problem.components().filter(is_irregular)));
    for (clues, cells) in components.unwrap_or_default() {
        // One input for each value of each cell, of which exactly one is true.
        let options = |cell: usize| problem.domain(cell).values().map(move |mines| (cell, mines));
        let inputs: Vec<(usize, u32)> = cells.iter().flat_map(|&cell| options(cell)).collect();
        let input_of: FxHashMap<(usize, u32), u32> = inputs.iter().copied().zip(0..).collect();
        let mut solver = SatSolver::new(inputs.len(), inputs.len(), budget);
        solver.limit_effort(effort);
        for &cell in &cells {
            solver.add_clue(options(cell).map(|option| input_of[&option]), 1, None)?;
        }
        for constraint in clues.into_iter().map(|clue| problem.constraint(clue)) {
            let amounts = |&(cell, weight): &(usize, i64)| {
                options(cell).map(|it| (weight * i64::from(it.1), input_of[&it] as i32 + 1)).collect()
            };
            let terms: Vec<Vec<(i64, i32)>> = constraint.terms.iter().map(amounts).collect();
            solver.add_clauses(|next, emit| {
                encode::sum_in(&terms, |a, b| constraint.allows_any(a, b), next, emit)
            })?;
        }
        if !solver.solve(std::iter::empty())? {
            return Ok(false);
        }
        // An input stays a candidate while it has been true in every model.
        let mut candidates = solver.model(inputs.len());
        let chosen = inputs.iter().zip(&candidates).filter(|(_, is_true)| **is_true);
        chosen.for_each(|(&(cell, mines), _)| witness[cell] = mines as u8);
        for (input, &(cell, mines)) in inputs.iter().enumerate() {
            if !candidates[input] || problem.values[cell] != Value::Unknown {
                continue;
            }
            if solver.solve(std::iter::once((input as u32, false)))? {
                candidates.iter_mut().zip(solver.model(inputs.len())).for_each(|(kept, now)| *kept &= now);
            } else {
                problem.domains.force(&mut problem.values, (cell, mines), Value::combined);
            }
        }
    }
    Ok(true)
}
