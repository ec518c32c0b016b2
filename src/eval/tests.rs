use num_bigint::BigUint;
use num_rational::BigRational;
use num_traits::ToPrimitive;

use super::*;
use crate::budget::Budget;
use crate::problem::{Constraint, Prior, Problem};
use crate::query::{Piece, Question};
use crate::solve::Counter;
use crate::solve::tests::problems::{lattices, tangles};

/// Evaluates each piece in every way, and counts those that have layouts, and those of them that suit complex points.
struct EveryMethod(usize, usize);

impl Question for EveryMethod {
    fn ask(&mut self, piece: &mut Piece, context: Context) -> Result<(), Limit> {
        let ways = Ways::new(piece.network, true, context.budget)?;
        let job = Job::new(&ways, piece.circuit, Wanted::Shares);
        let Some(truth) = evaluate(&job, piece.floats, context)? else { return Ok(()) };
        let shares = |sums: &Sums| {
            Vec::from_iter(
                (0..sums.shares.parts.len()).map(|at| sums.shares.get(at)).map(|it| it.0.share_of(it.1)),
            )
        };
        let fractions = |sums: &Sums| {
            Vec::from_iter(
                (0..sums.shares.parts.len()).map(|at| sums.shares.get(at)).map(|it| it.0.fraction_of(it.1)),
            )
        };
        let weight = |sums: &Sums| sums.rows[0].times(&sums.common.value());
        for (methods, bits) in Method::EXACT.chunks(1).flat_map(|it| [(it, 128), (it, 256), (it, 512)]) {
            crate::simd::WIDEST.set(bits);
            // Words hold only small counts.
            let Ok(Some(found)) = exact::evaluate(&job, methods, context) else {
                assert_eq!(methods, [Method::Words]);
                continue;
            };
            assert_eq!(
                (fractions(&found), weight(&found)),
                (fractions(&truth), weight(&truth)),
                "{methods:?} in {bits} bits"
            );
        }
        let on_circle = float::on_circle(&job, context)?;
        self.1 += usize::from(on_circle.is_some());
        for found in on_circle.into_iter().chain([float::evaluate(&job, piece.floats, context)?.unwrap()]) {
            let FloatError { of_shares, of_weight } = found.error.unwrap();
            assert!(found.possible == truth.possible && of_shares < 1e-8 && of_weight < 1e-8);
            assert!(shares(&found).into_iter().zip(shares(&truth)).all(|(a, b)| (a - b).abs() <= of_shares));
            assert!(
                (weight(&found).ln() - weight(&truth).ln()).abs() <= of_weight + 1e-15 * weight(&truth).ln()
            );
        }
        self.0 += 1;
        Ok(())
    }
}

#[test]
fn every_method_gives_the_same_sums_in_vectors_of_every_width() {
    let (budget, mut question) = (&Budget::untimed(1 << 30), EveryMethod(0, 0));
    for (case, problem) in tangles(0..80).chain(lattices(15)).enumerate() {
        Counter::default()
            .ask(&problem, None, &mut question, Context { parallel: case % 3 == 0, ..Context::exact(budget) })
            .unwrap();
    }
    assert!(question.0 > 100 && question.1 > 25, "{} and {}", question.0, question.1);
}

/// Counts the pieces for which the circle has fewer points than exact inversion needs.
struct FewerPoints(usize);

impl Question for FewerPoints {
    fn ask(&mut self, piece: &mut Piece, context: Context) -> Result<(), Limit> {
        let ways = Ways::new(piece.network, true, context.budget)?;
        let [job, all] = [Wanted::Shares, Wanted::Coefficients].map(|it| Job::new(&ways, piece.circuit, it));
        let (fugacity, groups) = fugacity::centre(&job, context)?;
        let order = circle::Order::least(&job, (fugacity, groups), context)?;
        let weights = all.window.mines.clone().zip(evaluate(&all, piece.floats, context)?.unwrap().weights());
        let is_mistaken = |mines: u32| {
            job.window.mines.clone().any(|it| it != mines && it.abs_diff(mines) % order.points == 0)
        };
        let tilted = |(mines, weight): (u32, Weight)| {
            weight.exact()?.to_f64().map(|it| it * fugacity.powi(mines as i32))
        };
        let mistaken: f64 = weights.filter(|it| is_mistaken(it.0)).filter_map(tilted).sum();
        assert!(mistaken <= order.aliased && order.aliased.ln() < groups.weight().ln() - 26.0);
        self.0 += usize::from(mistaken > 0.0);
        Ok(())
    }
}

#[test]
fn totals_that_the_circle_mistakes_are_within_its_bound_even_where_a_rare_phase_lies_among_them() {
    let (budget, mut fewer, mut every) = (&Budget::untimed(1 << 30), FewerPoints(0), EveryMethod(0, 0));
    for (case, total) in (105..195).step_by(3).enumerate() {
        // A chain of clues with 100 to 200 mines, and in most cases some cells that are all mines or none.
        let followers = if case % 3 == 0 { 0 } else { 24 + case };
        let mut problem = Problem::blank(402 + followers + case % 2 * 5, Prior::Total(total));
        (0..200).for_each(|link| problem.push_clue(2 * link..2 * link + 3, 1));
        if followers > 0 {
            let terms = (402..402 + followers).map(|cell| (cell, 1)).chain([(401, -(followers as i64))]);
            problem.add_constraint(Constraint::new(Vec::from_iter(terms), vec![0..=0])).unwrap();
            problem
                .set_cell_prior(401, &[1 << 24, 1].map(|it| BigRational::from_integer(it.into())))
                .unwrap();
        }
        Counter::default().ask(&problem, None, &mut fewer, Context::exact(budget)).unwrap();
        if followers == 0 {
            Counter::default().ask(&problem, None, &mut every, Context::exact(budget)).unwrap();
        }
    }
    assert!(fewer.0 > 15 && every.1 > 5, "{} and {}", fewer.0, every.1);
}

#[test]
fn probabilities_are_correctly_rounded() {
    for step in 1..2000u32 {
        let whole = Weight::Exact((BigUint::from(3u32).pow(step % 190 + 1) + step) * (step % 9 + 1));
        let part = Weight::Exact(BigUint::from(2u32).pow(step % 190) + step / 3);
        assert_eq!(Some(part.share_of(&whole)), part.fraction_of(&whole).unwrap().to_f64(), "step {step}");
    }
}
