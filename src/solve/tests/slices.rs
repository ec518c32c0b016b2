//! Every way of counting in pieces, against the count in one.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_rational::BigRational;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::problems::{lattice, lattices, tangles};
use crate::analysis::Compiled;
use crate::budget::Budget;
use crate::context::{Arithmetic, Context};
use crate::options::Options;
use crate::problem::{Constraint, Prior, Problem};
use crate::query::Subtotal;
use crate::solve::{LayoutSampler, Parts, Resolution, Solution, Splittable};

const TIGHT: usize = (1 << 20) + 1;

/// How it ended, the layouts, and each cell's distribution.
fn spelt_out(solution: &Solution) -> (Resolution, Option<BigUint>, Vec<Option<BigRational>>) {
    let entries =
        (0..solution.values.len()).flat_map(|cell| (0..4).map(move |mines| solution.fraction(cell, mines)));
    (solution.resolution.clone(), solution.layouts().cloned(), entries.collect())
}

fn compiled(problem: &Problem, arithmetic: Arithmetic, memory_limit: usize) -> Compiled {
    let options = Options { arithmetic, memory_limit, stats: true, time_limit: None, ..Options::default() };
    let compiled = problem.compile(&options).unwrap().asking_in(arithmetic);
    let stats = compiled.stats().unwrap();
    assert!(stats.memory <= memory_limit);
    assert_eq!(stats.stages.iter().any(|stage| stage.0 == "slices"), memory_limit == TIGHT, "{stats:?}");
    compiled
}

/// Lattices that do not fit in [`TIGHT`]: under each prior, and of liars.
fn too_large() -> impl Iterator<Item = Problem> {
    let honest = lattice(11, 0);
    let mut liars = Problem::blank(honest.cell_count(), Prior::Total(40));
    for (cells, mines) in (0..honest.clue_count()).map(|clue| honest.clue(clue)) {
        let lies = [mines as i64 - 1, mines as i64 + 1].map(|sum| sum..=sum);
        liars.add_constraint(Constraint::new(cells.iter().map(|&it| (it as usize, 1)), lies)).unwrap();
    }
    let with_prior = |other: Problem| {
        let mut problem = lattice(17, 0);
        problem.prior = other.prior;
        problem
    };
    lattices(17).map(with_prior).chain([liars])
}

#[test]
fn parts_add_up_to_the_whole_after_a_trip_through_json() {
    let (options, mut split, mut impossible) = (&Options::default(), 0, 0);
    for (case, problem) in tangles(200..320).chain(lattices(7)).enumerate() {
        let (splittable, mut sum) = (Splittable::new(&problem, options).unwrap(), Subtotal::default());
        let parts = splittable.parts(Some(1 + case % 9), options).unwrap();
        let parts: Parts = serde_json::from_value(serde_json::json!(parts)).unwrap();
        for part in 0..parts.len() {
            sum.add(
                serde_json::from_value(serde_json::json!(splittable.count(&parts, part, options).unwrap()))
                    .unwrap(),
            );
        }
        let found = splittable.solution(&parts, sum, options).unwrap();
        assert_eq!(
            spelt_out(&found),
            spelt_out(&compiled(&problem, Arithmetic::Exact, 1 << 30).solution),
            "case {case}"
        );
        split += usize::from(parts.len() > 2);
        impossible += usize::from(found.values.is_empty());
    }
    assert!(split > 100 && impossible > 10, "{split} were split, and {impossible} impossible");
}

#[test]
fn slices_keep_to_the_memory_limit_and_answer_every_question_in_either_arithmetic() {
    for problem in too_large() {
        let [whole, exact, float] =
            [(Arithmetic::Exact, 1 << 30), (Arithmetic::Exact, TIGHT), (Arithmetic::Float, TIGHT)]
                .map(|(arithmetic, memory)| compiled(&problem, arithmetic, memory));
        assert_eq!(spelt_out(&exact.solution), spelt_out(&whole.solution));
        let is_close = |a: &[f64], b: &[f64], bound: f64| {
            bound < 1e-8 && a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() <= bound)
        };
        assert!(is_close(
            &float.known_probabilities(),
            &whole.known_probabilities(),
            float.error_bound().unwrap()
        ));
        let [whole, exact, float] =
            [whole, exact, float].map(|it| it.mines_in([0, 20, 41, 60, 100]).unwrap().unwrap());
        assert!(whole.fractions().eq(exact.fractions()) && whole.outcomes() == float.outcomes());
        let [truth, found] = [&whole, &float].map(|it| Vec::from_iter(it.probabilities()));
        assert!(is_close(&found, &truth, float.error_bound().unwrap()));
    }
}

#[test]
fn samples_from_slices_follow_the_probabilities() {
    const DRAWS: u64 = 1000;
    let (problem, budget) = (too_large().next().unwrap(), &Budget::untimed(TIGHT));
    let sampler = LayoutSampler::new(&problem, false, budget).unwrap().unwrap();
    assert!(sampler.is_sliced());
    let mut dice = Vec::from_iter((0..DRAWS).map(ChaCha8Rng::seed_from_u64));
    let layouts = sampler.draw(dice.iter_mut().collect(), Context::exact(budget)).unwrap();
    assert_eq!(layouts[7], sampler.sample(&mut ChaCha8Rng::seed_from_u64(7)));
    let mut mines = BTreeMap::<usize, f64>::new();
    for layout in layouts {
        assert!(problem.is_fitted_by(&Vec::from_iter(layout.iter().map(|&it| it > 0))));
        layout
            .into_iter()
            .enumerate()
            .for_each(|(cell, it)| *mines.entry(cell).or_default() += f64::from(it));
    }
    for (cell, p) in
        compiled(&problem, Arithmetic::Float, 1 << 30).known_probabilities().into_iter().enumerate()
    {
        assert!(
            (mines[&cell] - p * DRAWS as f64).abs() <= 1.0 + 4.5 * (p * (1.0 - p) * DRAWS as f64).sqrt(),
            "cell {cell}"
        );
    }
}
