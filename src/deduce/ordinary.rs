//! Problems of ordinary clues that stand in for one with irregular constraints, since the local searches and the linear
//! programs know no others. Each has the problem's cells, and then some spare ones. The problem must be a
//! [remainder](crate::problem::System::remainder).

use crate::problem::{Constraint, Domain, Prior, Problem, Value};

/// A wider range is left to a decision diagram.
const MOST_SLACK: i64 = 64;

fn is_unweighted(problem: &Problem, constraint: &Constraint) -> bool {
    constraint.terms.iter().all(|&(cell, weight)| weight == 1 && problem.domain(cell) == Domain::BINARY)
}

fn spare_cells(problem: &mut Problem, count: usize) -> std::ops::Range<usize> {
    problem.values.resize(problem.cell_count() + count, Value::Unknown);
    problem.cell_count() - count..problem.cell_count()
}

/// The constraints that can be stated as clues, and the places of the others. A range of sums is its greatest, with spare
/// cells to make up the difference.
pub(super) fn with_slack(problem: &Problem) -> (Problem, Vec<usize>) {
    let (mut clues, mut others) = (Problem::blank(0, Prior::Uniform), Vec::new());
    clues.values.clone_from(&problem.values);
    for index in 0..problem.clue_count() {
        let constraint = problem.constraint(index);
        match &constraint.sums[..] {
            [only] if only.end() - only.start() <= MOST_SLACK && is_unweighted(problem, &constraint) => {
                let slack = spare_cells(&mut clues, (only.end() - only.start()) as usize);
                clues
                    .push_clue(constraint.terms.iter().map(|term| term.0).chain(slack), *only.end() as usize);
            }
            _ => others.push(index),
        }
    }
    (clues, others)
}

/// If this has no layout with its total, nor has `problem`. Its irregular constraints are empty clues here, and a cell
/// of several mines is a spare cell for each.
pub(super) fn relaxed(problem: &Problem) -> Problem {
    standing_in(problem, None)
}

/// If this has a layout with its total, so has `problem`, which `witness` fits but for the total. What is irregular is
/// held as it is there.
pub(super) fn restricted(problem: &Problem, witness: &[u8]) -> Problem {
    standing_in(problem, Some(witness))
}

fn standing_in(problem: &Problem, witness: Option<&[u8]>) -> Problem {
    let (mut stand_in, mut held) = (Problem::blank(0, Prior::Uniform), vec![None; problem.cell_count()]);
    stand_in.values.clone_from(&problem.values);
    for constraint in (0..problem.clue_count()).map(|index| problem.constraint(index)) {
        let cells = constraint.terms.iter().map(|term| term.0);
        let as_witnessed = witness.map(|witness| cells.clone().map(|it| usize::from(witness[it])).sum());
        match constraint.as_clue().or(as_witnessed).filter(|_| is_unweighted(problem, &constraint)) {
            Some(mines) => stand_in.push_clue(cells, mines),
            None => {
                cells.for_each(|cell| held[cell] = witness.map(|witness| u32::from(witness[cell])));
                stand_in.push_clue([], 0);
            }
        }
    }
    let mut set_aside = 0;
    for (cell, held) in held.into_iter().enumerate() {
        let domain = problem.domain(cell);
        let held = held.or(witness.filter(|_| domain.has_gaps()).map(|it| it[cell].into()));
        let domain = held.map_or(domain, Domain::of);
        if domain.most() > 1 {
            stand_in.values[cell] = Value::GivenSafe;
            set_aside += domain.least() as usize;
            spare_cells(&mut stand_in, (domain.most() - domain.least()) as usize);
        } else if let Some(mines) = domain.only() {
            stand_in.values[cell] = Value::given(mines > 0);
        }
    }
    // A total that is too small for what was set aside becomes one that is too large for anything.
    stand_in.prior =
        Prior::Total(problem.prior.total().unwrap_or(0).checked_sub(set_aside).unwrap_or(usize::MAX));
    stand_in
}
