//! Every kind of question, constraint and prior, against plain enumeration.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use mineproof::lab::generate::{Family, Generator};
use mineproof::{
    Arithmetic, Assumption, BigRational, BigUint, Cell, Compiled, Constraint, Distribution, Estimation,
    Limit, Options, Position, Prior, Problem, Tile, analyze,
};
use num_traits::ToPrimitive;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn ratio(numerator: i64, denominator: i64) -> BigRational {
    BigRational::new(numerator.into(), denominator.into())
}

type Rule = (Vec<(usize, i64)>, Vec<RangeInclusive<i64>>);

#[derive(Debug, Clone)]
struct Stated {
    prior: Prior,
    /// By cell; `None` for the common prior.
    own: Vec<Option<Vec<BigRational>>>,
    rules: Vec<Rule>,
}

impl Stated {
    /// Most rules agree with one planted layout, so that many problems have several layouts and some have none.
    fn random(random: &mut ChaCha8Rng, plain: bool) -> Self {
        let cells = random.random_range(1..=if plain { 9 } else { 6 });
        let mut kind = || {
            let mut weights: Vec<_> =
                (0..random.random_range(1..=4)).map(|_| ratio(random.random_range(0..4), 2)).collect();
            if weights.iter().all(|it| *it == ratio(0, 1)) {
                weights[0] = ratio(1, 1);
            }
            Some(weights).filter(|_| !plain)
        };
        let kinds = [None, kind(), kind()];
        let own: Vec<_> = (0..cells).map(|_| kinds[random.random_range(0..3)].clone()).collect();
        let mut stated = Self { prior: Prior::Uniform, own, rules: Vec::new() };
        let all = stated.layouts();
        let planted = &all[random.random_range(0..all.len())].0;
        stated.rules = (0..random.random_range(0..5)).map(|_| rule(random, planted, plain)).collect();
        let total = planted.iter().map(|&mines| usize::from(mines)).sum::<usize>()
            + usize::from(random.random_ratio(1, 5));
        stated.prior = [Prior::Uniform, Prior::Total(total), Prior::Density(ratio(2, 7))]
            [random.random_range(0..3)]
        .clone();
        stated
    }

    fn problem(&self) -> Problem {
        let mut problem = Problem::new(self.own.len(), self.prior.clone()).unwrap();
        for (cell, own) in self.own.iter().enumerate() {
            own.iter().for_each(|weights| problem.set_cell_prior(cell, weights).unwrap());
        }
        for (terms, sums) in self.rules.iter().cloned() {
            problem.add_constraint(Constraint::new(terms, sums)).unwrap();
        }
        problem
    }

    /// Every layout that fits, with its weight.
    fn layouts(&self) -> Vec<(Vec<u8>, BigRational)> {
        let common = match &self.prior {
            Prior::Density(density) => vec![ratio(1, 1) - density, density.clone()],
            _ => vec![ratio(1, 1); 2],
        };
        let mut layouts = vec![Vec::new()];
        let prior = |cell: usize| self.own[cell].as_ref().unwrap_or(&common);
        for cell in 0..self.own.len() {
            let values =
                || (0u8..).zip(prior(cell)).filter(|(_, weight)| **weight != ratio(0, 1)).map(|it| it.0);
            layouts =
                layouts.iter().flat_map(|before| values().map(|it| [&before[..], &[it]].concat())).collect();
        }
        layouts.retain(|layout: &Vec<u8>| {
            let mines: usize = layout.iter().map(|&mines| usize::from(mines)).sum();
            let holds = |(terms, sums): &Rule| sums.iter().any(|range| range.contains(&sum(terms, layout)));
            self.rules.iter().all(holds) && !matches!(self.prior, Prior::Total(total) if total != mines)
        });
        let weight = |layout: &[u8]| {
            layout.iter().enumerate().map(|(cell, &it)| &prior(cell)[usize::from(it)]).product()
        };
        layouts.into_iter().map(|layout| (layout.clone(), weight(&layout))).collect()
    }
}

fn sum(terms: &[(usize, i64)], layout: &[u8]) -> i64 {
    terms.iter().map(|&(cell, weight)| weight * i64::from(layout[cell])).sum()
}

fn some_cells(random: &mut ChaCha8Rng, cells: usize) -> Vec<usize> {
    let mut chosen: Vec<usize> = (0..cells).filter(|_| random.random()).collect();
    chosen.shuffle(random);
    chosen
}

fn rule(random: &mut ChaCha8Rng, planted: &[u8], plain: bool) -> Rule {
    let weights: &[i64] = if plain || random.random() { &[1] } else { &[1, 1, 2, -1, -3, 0, 1000] };
    let cells = some_cells(random, planted.len());
    let terms: Vec<_> =
        cells.into_iter().map(|cell| (cell, weights[random.random_range(0..weights.len())])).collect();
    let at = sum(&terms, planted) + i64::from(random.random_ratio(1, 8));
    let sums = match if plain { 0 } else { random.random_range(0..5) } {
        0 => vec![at..=at],
        1 => vec![at..=at, at - 2..=at - 2],
        2 => vec![i64::MIN..=at],
        3 => vec![at..=i64::MAX],
        _ => vec![at - 1..=at + 1, at + 3..=at + 4],
    };
    (terms, sums)
}

fn chances<T: Ord>(
    layouts: &[(Vec<u8>, BigRational)],
    outcome: impl Fn(&[u8]) -> T,
) -> Vec<(T, BigRational)> {
    let (whole, mut rows): (BigRational, BTreeMap<T, BigRational>) =
        (layouts.iter().map(|it| &it.1).sum(), BTreeMap::new());
    layouts.iter().for_each(|(layout, weight)| *rows.entry(outcome(layout)).or_default() += weight);
    rows.into_iter().map(|(outcome, weight)| (outcome, weight / &whole)).collect()
}

fn rows<T: Clone>(table: mineproof::Result<Result<Distribution<T>, Limit>>) -> Vec<(T, BigRational)> {
    let table = table.unwrap().unwrap();
    table.outcomes().iter().cloned().zip(table.fractions()).collect()
}

fn check(stated: &Stated, compiled: &Compiled, random: &mut ChaCha8Rng) {
    let (layouts, cells) = (stated.layouts(), stated.own.len());
    assert_eq!(compiled.is_consistent(), Ok(!layouts.is_empty()), "{stated:?}");
    assert_eq!(compiled.layouts().cloned().unwrap_or_default(), layouts.len().into(), "{stated:?}");
    let mut forced = Vec::new();
    for cell in (0..cells).filter(|_| !layouts.is_empty()) {
        let expected = chances(&layouts, |layout| usize::from(layout[cell]));
        let mut found: Vec<_> = compiled.distribution(cell).unwrap().into_iter().enumerate().collect();
        found.retain(|(_, chance)| *chance != ratio(0, 1));
        assert_eq!(found, expected, "cell {cell} of {stated:?}");
        assert_eq!(compiled.probability(cell) == Some(0.0), expected == [(0, ratio(1, 1))]);
        forced.extend((expected.len() == 1).then(|| (cell, expected[0].0)));
    }
    assert_eq!(compiled.forced().collect::<Vec<_>>(), forced, "{stated:?}");
    let asked = some_cells(random, cells);
    let values = |layout: &[u8]| asked.iter().map(|&cell| layout[cell]).collect::<Vec<u8>>();
    assert_eq!(rows(compiled.joint(asked.clone())), chances(&layouts, values), "{asked:?} of {stated:?}");
    let mines = |layout: &[u8]| values(layout).into_iter().map(usize::from).sum::<usize>();
    assert_eq!(rows(compiled.mines_in(asked.clone())), chances(&layouts, mines), "{asked:?} of {stated:?}");
    let mut list = compiled.list(layouts.len()).unwrap().unwrap();
    list.layouts.sort();
    assert!(list.complete && list.layouts.iter().eq(layouts.iter().map(|it| &it.0)), "{stated:?}");
    assert_eq!(compiled.list(1).unwrap().unwrap().complete, layouts.len() <= 1);
}

#[test]
fn weights_pairs_and_polynomials_agree_with_enumeration() {
    for seed in 0..600 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let (stated, mut options) = (Stated::random(&mut random, seed % 3 == 0), Options::default());
        options.arithmetic = if seed % 4 == 0 { Arithmetic::Float } else { Arithmetic::Exact };
        let (compiled, layouts) = (stated.problem().compile(&options).unwrap(), stated.layouts());
        let mut by_total = BTreeMap::<usize, BigUint>::new();
        for (layout, _) in (Stated { prior: Prior::Uniform, ..stated.clone() }).layouts() {
            *by_total.entry(layout.iter().map(|&it| usize::from(it)).sum()).or_default() += 1u8;
        }
        assert_eq!(compiled.polynomial().unwrap(), Vec::from_iter(by_total), "{stated:?}");
        if layouts.is_empty() {
            assert_eq!(compiled.log_weight(), None);
            continue;
        }
        let whole: BigRational = layouts.iter().map(|it| &it.1).sum();
        let log_weight = whole.to_f64().unwrap().ln();
        assert!((compiled.log_weight().unwrap() - log_weight).abs() < 1e-10, "{log_weight} for {stated:?}");
        let asked = [some_cells(&mut random, stated.own.len()), vec![0]].concat();
        let pairs = compiled.pairs(asked.clone()).unwrap().unwrap();
        for (row, &a) in pairs.both.iter().zip(&asked) {
            assert_eq!(row.len(), asked.len());
            for (&found, &b) in row.iter().zip(&asked) {
                let both: BigRational =
                    layouts.iter().filter(|it| it.0[a] > 0 && it.0[b] > 0).map(|it| &it.1).sum();
                let expected = (both / &whole).to_f64().unwrap();
                let bound = if expected.fract() == 0.0 { 0.0 } else { pairs.error_bound.unwrap_or(0.0) };
                assert!(
                    (found - expected).abs() <= bound,
                    "{a} and {b}: {found}, not {expected}, in {stated:?}"
                );
            }
        }
    }
}

#[test]
fn the_certified_counts_of_problems_agree_with_enumeration() {
    let options = Options::default();
    for seed in 0..400 {
        let stated = Stated::random(&mut ChaCha8Rng::seed_from_u64(seed), seed % 3 == 0);
        let (problem, layouts) = (stated.problem(), stated.layouts());
        let file = crate::certified::checked(&problem, &options);
        let with_mine = |cell: usize| layouts.iter().filter(|it| it.0[cell] > 0).count().to_string();
        assert_eq!(file["layouts"], layouts.len().to_string(), "{stated:?}");
        assert_eq!(
            file["with_mine"],
            serde_json::Value::from_iter((0..stated.own.len()).map(with_mine)),
            "{stated:?}"
        );
    }
}

#[test]
fn with_no_room_for_a_count_a_search_lists_every_layout() {
    let (mut options, mut searched) = (Options::default(), 0);
    options.memory_limit = 0;
    for seed in 0..400 {
        let stated = Stated::random(&mut ChaCha8Rng::seed_from_u64(seed), seed % 2 == 0);
        let (compiled, layouts) = (stated.problem().compile(&options).unwrap(), stated.layouts());
        let Ok(mut list) = compiled.list(layouts.len()).unwrap() else {
            // What has been counted is listed from tables, for which there is no room.
            assert!(compiled.is_consistent().is_ok(), "{stated:?}");
            continue;
        };
        searched += usize::from(compiled.is_consistent().is_err());
        list.layouts.sort();
        assert!(list.complete && list.layouts.iter().eq(layouts.iter().map(|it| &it.0)), "{stated:?}");
        assert_eq!(compiled.list(1).unwrap().unwrap().complete, layouts.len() <= 1);
    }
    assert!(searched > 100, "{searched}");
}

#[test]
fn an_estimate_weighs_the_layouts_as_the_count_does() {
    let mut options = Options::default();
    options.density = Some(ratio(1, 5));
    for position in [crate::boards::lattice(15, 0.3, 1), crate::boards::scatter(12, 0.3, 2)] {
        let [counted, estimated] = [Estimation::Never, Estimation::Always].map(|estimate| {
            options.estimate = estimate;
            analyze(&position, &options).unwrap().log_weight().unwrap()
        });
        assert!(counted < 0.0 && (counted - estimated).abs() < 1e-3, "{counted} and {estimated}");
    }
}

#[test]
fn questions_on_random_problems_agree_with_enumeration() {
    let mut impossible = 0;
    for seed in 0..700 {
        let (mut random, plain) = (ChaCha8Rng::seed_from_u64(seed), seed % 3 == 0);
        let stated = Stated::random(&mut random, plain);
        let compiled = stated.problem().compile(&Options::default()).unwrap();
        check(&stated, &compiled, &mut random);
        let layouts = stated.layouts();
        if let Some(conflict) = compiled.conflict().unwrap() {
            impossible += 1;
            let holds = |kept: &[usize], total: bool| {
                let rules = kept.iter().map(|&at| stated.rules[at].clone()).collect();
                let prior = if total { stated.prior.clone() } else { Prior::Uniform };
                !Stated { rules, prior, ..stated.clone() }.layouts().is_empty()
            };
            let core = &conflict.constraints;
            assert!(!holds(core, conflict.total), "{stated:?}");
            assert_eq!(holds(&Vec::from_iter(0..stated.rules.len()), false), conflict.total, "{stated:?}");
            assert!(
                (0..core.len()).all(|at| holds(&[&core[..at], &core[at + 1..]].concat(), conflict.total))
            );
            continue;
        }
        let (mut narrower, mut assumed) = (stated.clone(), compiled);
        for _ in 0..2 {
            let (terms, sums) = rule(&mut random, &layouts[0].0, seed % 2 == 0);
            assumed = assumed.constrain([Constraint::new(terms.clone(), sums.clone())]).unwrap();
            narrower.rules.push((terms, sums));
            check(&narrower, &assumed, &mut random);
            let weight =
                |layouts: &[(Vec<u8>, BigRational)]| layouts.iter().map(|it| &it.1).sum::<BigRational>();
            assert_eq!(assumed.given(), Ok(weight(&narrower.layouts()) / weight(&layouts)), "{narrower:?}");
        }
    }
    assert!((50..400).contains(&impossible), "{impossible}");
}

/// These need numbers of hundreds of bits, which small problems never reach.
#[test]
fn questions_on_large_boards_agree_with_the_analysis() {
    for (family, board) in
        [(Family::Played, "expert"), (Family::Scatter, "24x20x90"), (Family::Lattice, "11x11x30")]
    {
        let position = Generator::new(family, board.parse().unwrap(), 3).item(0).unwrap().unwrap().position;
        let options = Options::default();
        let (analysis, compiled) =
            (analyze(&position, &options).unwrap(), position.compile(&options).unwrap());
        let open =
            |cell: &Cell| analysis.probability(*cell).is_some_and(|chance| 0.0 < chance && chance < 1.0);
        let cells: Vec<Cell> = position.grid().cells().filter(open).step_by(3).collect();
        let mean: BigRational =
            rows(compiled.mines_in(cells.clone())).into_iter().map(|(it, p)| p * ratio(it as i64, 1)).sum();
        assert_eq!(mean, cells.iter().map(|&cell| analysis.fraction(cell).unwrap()).sum());

        let pair = [cells[0], cells[cells.len() - 1]];
        for (mines, chance) in rows(compiled.joint(pair)) {
            let assumption = |at: usize| {
                if mines[at] == 1 { Assumption::Mine(pair[at]) } else { Assumption::Safe(pair[at]) }
            };
            assert_eq!(compiled.assume(&[assumption(0), assumption(1)]).unwrap().given(), Ok(chance));
        }
        // A constraint that always holds sends the same board down the general path.
        let general = compiled.constrain([Constraint::new([(0, 1), (1, 2)], [0..=3])]).unwrap();
        assert_eq!(general.layouts(), analysis.layouts());
        assert!(cells.iter().all(|&cell| general.fraction(cell) == analysis.fraction(cell)));
    }
}

#[test]
fn assuming_a_number_is_opening_the_cell() {
    let position: Position = "5x4x5\nHHHHH\nH2HHH\nHH1HH\nHHHHH".parse().unwrap();
    let (options, cell) = (Options::default(), Cell::new(1, 3));
    let compiled = position.compile(&options).unwrap();
    for (shown, chance) in (0..).zip(mineproof::play::numbers(&position, cell, &options).unwrap().unwrap()) {
        let (assumed, mut opened) =
            (compiled.assume(&[Assumption::Shows(cell, shown)]).unwrap(), position.clone());
        opened.set_tile(cell, Tile::Open(shown)).unwrap();
        assert_eq!(assumed.given(), Ok(chance));
        assert_eq!(assumed.fraction((0, 0)), analyze(&opened, &options).unwrap().fraction((0, 0)));
    }
}

#[test]
fn a_table_costs_what_its_possible_rows_do() {
    let mut options = Options::default();
    options.memory_limit = 8 << 20;
    // A wire of 300 cells has two rows.
    let mut wire = Problem::new(300, Prior::Uniform).unwrap();
    (1..300).for_each(|cell| wire.add_clue([cell - 1, cell], 1).unwrap());
    assert_eq!(rows(wire.compile(&options).unwrap().joint(0..300)).len(), 2);
    // Sixty parts hold one mine or two, and the total lets just one of them hold two.
    let mut parts = Problem::new(180, Prior::Total(61)).unwrap();
    (0..180).filter(|cell| cell % 3 > 0).for_each(|cell| parts.add_clue([cell - 1, cell], 1).unwrap());
    assert_eq!(rows(parts.compile(&options).unwrap().joint(0..180)).len(), 60);
    let one_mine = Problem::new(100, Prior::Total(1)).unwrap().compile(&options).unwrap();
    assert_eq!(rows(one_mine.joint(0..100)).len(), 100);
    let free = Problem::new(100, Prior::Uniform).unwrap().compile(&options).unwrap();
    assert_eq!(free.joint(0..100).unwrap().err(), Some(Limit::Memory));
    assert_eq!(free.list(3).unwrap().unwrap().layouts.len(), 3);
}

#[test]
fn a_sum_that_is_too_large_for_sat_is_still_counted() {
    let mut options = Options::default();
    options.memory_limit = 2 << 20;
    let mut problem = Problem::new(400, Prior::Uniform).unwrap();
    problem.add_constraint(Constraint::new((0..400).map(|cell| (cell, 1)), [0..=199, 201..=400])).unwrap();
    assert_eq!(problem.compile(&options).unwrap().fraction(0), Some(ratio(1, 2)));
}

#[test]
fn a_hopeless_component_leaves_the_others_their_probabilities() {
    let mut options = Options::default();
    options.memory_limit = 1 << 20;
    let mut problem = Problem::new(402, Prior::Uniform).unwrap();
    for line in 0..20 {
        for (first, step) in [(20 * line, 1), (line, 20)] {
            problem
                .add_constraint(Constraint::new((0..20).map(|at| (first + at * step, 1)), [5..=9]))
                .unwrap();
        }
    }
    problem.add_constraint(Constraint::new([(400, 1), (401, 1)], [0..=1])).unwrap();
    let compiled = problem.compile(&options).unwrap();
    let known = compiled.known_probabilities();
    assert_eq!(
        (compiled.is_consistent(), known[0].is_nan(), known[400]),
        (Err(Limit::Memory), true, 1.0 / 3.0)
    );
}
