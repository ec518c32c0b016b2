//! Problems that no grid can state.

pub(crate) mod problems;
mod slices;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Counter, Resolution, Solution, Solver, guard};
use crate::budget::{Budget, Limit};
use crate::context::{Arithmetic, Context};
use crate::deduce::Facts;
use crate::eval::binomial::binomial;
use crate::options::{Options, Scope};
use crate::problem::{Constraint, Prior, Problem};
use crate::query::Marginals;

fn solved(problem: &Problem, scope: Scope, arithmetic: Arithmetic) -> Solution {
    let solution = problem.compile(&Options { scope, arithmetic, ..Options::default() }).unwrap().solution;
    assert_eq!(solution.resolution, Resolution::Solved);
    solution
}

#[test]
fn a_cell_may_be_under_more_clues_than_two_words_can_hold() {
    const CELLS: usize = 12;
    for seed in 0..30 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        // Every clue agrees with two layouts, so that not all cells are forced.
        let planted: [u32; 2] = std::array::from_fn(|_| random.random_range(0..1 << CELLS));
        let mines = |cells: u32, layout: u32| (cells & layout).count_ones();
        let candidates = std::iter::repeat_with(|| random.random_range(0..1 << CELLS));
        let clues: Vec<u32> = (candidates
            .filter(|&cells| mines(cells, planted[0]) == mines(cells, planted[1])))
        .filter(|&cells| mines(cells, planted[0]) > 0 && mines(cells, !planted[0]) > 0)
        .take(3 + 3 * seed as usize)
        .collect();
        let mut problem = Problem::blank(CELLS, Prior::Uniform);
        for &cells in &clues {
            problem.push_clue(
                (0..CELLS).filter(|cell| cells >> cell & 1 == 1),
                mines(cells, planted[0]) as usize,
            );
        }
        let fits =
            |&layout: &u32| clues.iter().all(|&cells| mines(cells, layout) == mines(cells, planted[0]));
        let all: Vec<u32> = (0..1 << CELLS).filter(fits).collect();
        let share =
            |cell| all.iter().filter(|&layout| layout >> cell & 1 == 1).count() as f64 / all.len() as f64;
        let solution = solved(&problem, Scope::All, Arithmetic::Exact);
        assert_eq!(*solution.layouts().unwrap(), all.len().into());
        assert_eq!(solution.probabilities, Some((0..CELLS).map(share).collect()));
    }
}

#[test]
fn rules_of_a_thousand_cells_are_counted() {
    let mut problem = Problem::blank(2000, Prior::Total(700));
    problem.push_clue(0..1000, 300);
    problem.push_clue(600..1500, 400);
    // With `shared` mines on the 400 shared cells, the 500 cells under no clue hold as many.
    let ways = |shared| {
        binomial(400, shared)
            * binomial(600, 300 - shared)
            * binomial(500, 400 - shared)
            * binomial(500, shared)
    };
    let [exact, float] =
        [Arithmetic::Exact, Arithmetic::Float].map(|it| solved(&problem, Scope::Probabilities, it));
    assert_eq!(*exact.layouts().unwrap(), (0..=300).map(ways).sum());
    let bound = float.error_bound().unwrap();
    let mut pairs = exact.probabilities.iter().flatten().zip(float.probabilities.iter().flatten());
    assert!(bound < 1e-11 && pairs.all(|(exact, float)| (exact - float).abs() <= bound));
}

/// Clues of three to five cells that agree with one layout. Unlike those of a grid, their linear programs often have
/// fractions.
fn tangle(cells: usize, clues: usize, random: &mut ChaCha8Rng) -> Problem {
    let planted: Vec<bool> = (0..cells).map(|_| random.random_bool(0.4)).collect();
    let mut problem = Problem::blank(cells, Prior::Uniform);
    for _ in 0..clues {
        let size = random.random_range(3..=5);
        let mut members: Vec<usize> = (0..size).map(|_| random.random_range(0..cells)).collect();
        members.sort_unstable();
        members.dedup();
        problem.push_clue(members.iter().copied(), members.iter().filter(|&&cell| planted[cell]).count());
    }
    problem
}

#[test]
fn the_search_for_a_total_agrees_with_the_count() {
    let (options, mut settled, mut asked) = (Options::default(), 0, 0);
    for seed in 0..25 {
        let mut problem = tangle(24, 8 + seed as usize % 5, &mut ChaCha8Rng::seed_from_u64(seed));
        for total in 3..17 {
            problem.prior = Prior::Total(total);
            let counted = problem.compile(&options).unwrap().solution;
            let (mut solver, budget) = (Solver::default(), &options.budget());
            solver.facts.reset(&problem);
            let searched = solver.without_count(Limit::Method, &options, Context::exact(budget));
            let is_refuted = matches!(searched.resolution, Resolution::RefutedTotal(_));
            let is_possible = counted.resolution == Resolution::Solved;
            assert!(if is_possible { !is_refuted } else { !searched.consistent }, "{seed} {total}");
            for (found, truth) in searched.values.iter().zip(&counted.values) {
                let may_be_missed = found.known().is_none() && !searched.forced_complete;
                assert!(found == truth || may_be_missed, "{seed} {total}");
            }
            (settled, asked) = (settled + usize::from(is_refuted || searched.forced_complete), asked + 1);
        }
    }
    assert!(settled * 10 >= asked * 8, "{settled} of {asked}");
}

#[test]
fn clause_learning_finds_the_cells_that_the_counter_does() {
    for seed in 0..60 {
        let problem = tangle(70, 34 + seed as usize % 8, &mut ChaCha8Rng::seed_from_u64(seed));
        let [by_sat, by_counter] = [Scope::Forced, Scope::Probabilities]
            .map(|scope| solved(&problem, scope, Arithmetic::Float).values);
        assert_eq!(by_sat, by_counter, "{seed}");
    }
}

/// SAT is shown one problem and the counter another, as if one of them had a fault.
fn disagreement(for_sat: &[(&[usize], usize)], for_counter: &[(&[usize], usize)]) -> String {
    let [for_sat, for_counter] = [for_sat, for_counter].map(|clues| {
        let mut problem = Problem::blank(3, Prior::Uniform);
        clues.iter().for_each(|&(cells, mines)| problem.push_clue(cells.iter().copied(), mines));
        problem
    });
    let (mut facts, mut marginals, budget) =
        (Facts::of(&for_sat), Marginals::default(), &Budget::untimed(1 << 20));
    facts.find_backbone(true, budget).unwrap();
    Counter::default().ask(&for_counter, None, &mut marginals, Context::exact(budget)).unwrap();
    guard::solution(marginals, &facts).unwrap_err().to_string()
}

#[test]
fn the_guard_fires_when_sat_and_the_counter_disagree() {
    let (free, forcing): (&[_], &[_]) = (&[(&[0, 1][..], 1)], &[(&[0, 1][..], 1), (&[0, 1, 2][..], 1)]);
    assert!(disagreement(free, forcing).ends_with("disagree on cell 2"));
    assert!(disagreement(forcing, free).ends_with("disagree on cell 2"));
    let odd_cycle: &[_] = &[(&[0, 1][..], 1), (&[1, 2][..], 1), (&[0, 2][..], 1)];
    assert!(disagreement(free, odd_cycle).ends_with("disagree on whether a layout fits"));
}

#[test]
fn a_circuit_counts_the_layouts_of_each_total() {
    let mut problem = Problem::blank(7, Prior::Uniform);
    [(0..3, 1), (2..5, 1), (5..7, 1)].into_iter().for_each(|(cells, mines)| problem.push_clue(cells, mines));
    // The shared cell alone, or one of two on either side of it; and then one of the separate pair.
    assert_eq!(
        super::polynomial(&problem, &Budget::untimed(1 << 20)).unwrap().layouts,
        [0u32, 0, 2, 8].map(Into::into)
    );
}

#[test]
fn a_sum_over_all_cells_is_counted_and_blamed_as_a_constraint() {
    for total in [10, 27] {
        let (mut by_total, options) = (problems::lattice(9, 0), &Options::default());
        let mut by_sum = by_total.clone();
        (by_total.prior, ()) = (Prior::Total(total), by_sum.add_clue(0..81, total).unwrap());
        let [by_total, by_sum] = [by_total, by_sum].map(|it| it.compile(options).unwrap());
        assert_eq!((by_sum.layouts(), by_sum.fraction(40)), (by_total.layouts(), by_total.fraction(40)));
        let blamed = by_total.conflict().unwrap().map(|it| ([it.constraints, vec![16]].concat(), false));
        assert_eq!(blamed.is_some(), total == 10);
        assert_eq!(by_sum.conflict().unwrap().map(|it| (it.constraints, it.total)), blamed);
    }
}

#[test]
fn an_open_bound_lies_beyond_every_sum() {
    let terms = |weight: i64| (0..3).map(move |cell| (cell, weight));
    let cases = [
        (Constraint::between(terms(i64::MAX), Some(1), None), 7u8),
        (Constraint::new(terms(i64::MAX), [1..=i64::MAX]), 7),
        (Constraint::between(terms(i64::MAX), Some(1), Some(i64::MAX)), 3),
        (Constraint::new(terms(i64::MAX), [i64::MAX..=i64::MAX]), 3),
        (Constraint::between(terms(i64::MIN), None, Some(0)), 8),
        (Constraint::between(terms(i64::MIN), Some(i64::MIN), None), 4),
    ];
    for (constraint, layouts) in cases {
        let mut problem = Problem::blank(3, Prior::Uniform);
        problem.add_constraint(constraint).unwrap();
        assert_eq!(solved(&problem, Scope::All, Arithmetic::Auto).layouts(), Some(&layouts.into()));
    }
}
