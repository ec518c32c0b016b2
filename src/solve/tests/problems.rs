//! Seeded problems for the tests of every stage.

use num_rational::BigRational;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::problem::{Constraint, Prior, Problem};

pub fn lattice(side: usize, seed: u64) -> Problem {
    let mut problem = Problem::blank(side * side, Prior::Uniform);
    add_lattice(&mut problem, side, seed);
    problem
}

/// Clues on the 3x3 blocks of a seeded layout, at every other row and column.
pub fn add_lattice(problem: &mut Problem, side: usize, seed: u64) {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mines: Vec<bool> = (0..side * side).map(|_| random.random_ratio(1, 3)).collect();
    for corner in
        (0..side - 2).step_by(2).flat_map(|row| (0..side - 2).step_by(2).map(move |col| row * side + col))
    {
        let cells = (0..9).map(|at| corner + at / 3 * side + at % 3);
        problem.push_clue(cells.clone(), cells.filter(|&cell| mines[cell]).count());
    }
}

/// Clues on random sets of nearby cells, now and then a wrong one, with cells that are given or under no clue, and
/// any prior. Some totals are at the ends of their range, or past them.
pub fn ordinary(seed: u64) -> Problem {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let (clued, spare) = (random.random_range(8..70), [0, 0, 1, 5, 300][random.random_range(0..5)]);
    let mines: Vec<bool> = (0..clued + spare).map(|_| random.random_ratio(2, 5)).collect();
    let total = mines.iter().filter(|&&mine| mine).count();
    let prior = match seed % 5 {
        0 => Prior::Uniform,
        1 => Prior::Density(BigRational::new(random.random_range(1..997).into(), 997.into())),
        2 => Prior::Total((total + random.random_range(0..12)).saturating_sub(6)),
        _ => Prior::Total(total),
    };
    let mut problem = Problem::blank(mines.len(), prior);
    for _ in 0..clued / random.random_range(3..7) {
        let start = random.random_range(0..clued - 7);
        let mut cells = Vec::from_iter(start..clued.min(start + 16));
        cells.shuffle(&mut random);
        cells.truncate(random.random_range(3..9));
        let sum = cells.iter().filter(|&&cell| mines[cell]).count() + usize::from(random.random_ratio(1, 40));
        problem.push_clue(cells, sum);
    }
    (0..clued).filter(|_| random.random_ratio(1, 20)).for_each(|cell| problem.fix(cell, mines[cell]));
    problem
}

pub fn lattices(side: usize) -> impl Iterator<Item = Problem> {
    let priors =
        [Prior::Total(side * side / 3), Prior::Uniform, Prior::Density(BigRational::new(2.into(), 7.into()))];
    (0..).zip(priors).map(move |(seed, prior)| {
        let mut problem = lattice(side, seed);
        problem.prior = prior;
        problem
    })
}

/// Every kind of constraint on random sets of nearby cells, with several kinds of cell. Most agree with one layout.
pub fn irregular(seed: u64) -> Problem {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let kinds: [&[i64]; 5] = [&[1, 1], &[1, 1], &[2, 3], &[4, 2, 1], &[0, 5, 0, 7]];
    let kinds = &kinds[..random.random_range(2..=5)];
    let priors =
        Vec::from_iter((0..random.random_range(10..30)).map(|_| *kinds.choose(&mut random).unwrap()));
    let mut value = |prior: &&[i64]| loop {
        let mines = random.random_range(0..prior.len());
        if prior[mines] > 0 {
            return mines as i64;
        }
    };
    let planted = Vec::from_iter(priors.iter().map(&mut value));
    let prior = match seed % 4 {
        0 => Prior::Uniform,
        1 => Prior::Density(BigRational::new(2.into(), 7.into())),
        2 => Prior::Total(planted.iter().sum::<i64>() as usize + random.random_range(0..9)),
        _ => Prior::Total(planted.iter().sum::<i64>() as usize),
    };
    let mut problem = Problem::blank(priors.len(), prior);
    for (cell, prior) in priors.iter().enumerate().filter(|(_, prior)| **prior != [1, 1]) {
        let weights = Vec::from_iter(prior.iter().map(|&it| BigRational::from_integer(it.into())));
        problem.set_cell_prior(cell, &weights).unwrap();
    }
    for _ in 0..priors.len() / random.random_range(2..5) {
        let start = random.random_range(0..priors.len() - 6);
        let mut cells = Vec::from_iter(start..priors.len().min(start + 10));
        cells.shuffle(&mut random);
        cells.truncate(random.random_range(2..8));
        let weights: &[i64] = if random.random() { &[1] } else { &[1, 1, 2, -1, -3, 50, 1000] };
        let terms = Vec::from_iter(cells.into_iter().map(|it| (it, *weights.choose(&mut random).unwrap())));
        let sum: i64 = terms.iter().map(|&(cell, weight)| weight * planted[cell]).sum();
        let sum = sum + i64::from(random.random_ratio(1, 20));
        let sums = [vec![sum..=sum], vec![sum - 2..=sum - 2, sum..=sum], vec![i64::MIN..=sum]];
        problem.add_constraint(Constraint::new(terms, sums.choose(&mut random).unwrap().clone())).unwrap();
    }
    problem
}

/// As many of each kind.
pub fn tangles(seeds: std::ops::Range<u64>) -> impl Iterator<Item = Problem> {
    seeds.flat_map(|seed| [ordinary(seed), irregular(seed)])
}
