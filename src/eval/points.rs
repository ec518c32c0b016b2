//! Evaluating a circuit at points, so that a state holds a few residues in place of a polynomial.
//!
//! The points are the powers of a root of unity modulo each prime. Fourier inversion then gives each coefficient of
//! the root's polynomial, added to those whose degrees differ from its own by a multiple of the root's order. The
//! order is the least that leaves each coefficient in the window by itself.

use std::sync::{Mutex, PoisonError};

use super::exact::{ExactJob, Residues};
use super::job::{Filling, Rows};
use super::ring::{Alignment, Packed, PointRing, Ring, power, primes, root_of_unity};
use super::uses::Uses;
use super::{Count, Job, Meter, Passes, Wanted};
use crate::budget::Limit;
use crate::threads;

/// How many points a job needs for each prime.
pub(super) fn order(job: &Job) -> u32 {
    let (all, window) = (job.circuit.mines(), &job.window.mines);
    (window.end - all.start).max(all.end - window.start)
}

/// Runs a job modulo so many primes, with two points for each word in a pass, and `copies` passes at once.
pub(super) fn residues<const WORDS: usize, A: Alignment>(
    exact: &ExactJob,
    count: usize,
    copies: usize,
    meter: &Meter,
) -> Result<Residues, Limit> {
    let (job, order) = (&exact.job, order(&exact.job));
    let primes = primes(order, count);
    let roots = Vec::from_iter(primes.iter().map(|&prime| root_of_unity(order, prime)));
    let points =
        Vec::from_iter((0..count).flat_map(|prime| (0..order).map(move |exponent| (prime, exponent))));
    let uses = Uses::new(job, copies > 1, meter)?;
    // Sums of residues are the same in any order.
    let residues = Mutex::new(vec![Vec::new(); count]);
    let add_pass = |values: &mut Vec<_>, points: &&[(usize, u32)]| {
        // Lanes that are left over repeat a point, and are not added.
        let point = |lane: usize| points[lane % points.len()];
        let ring = Packed::<WORDS, A>::new(|lane| primes[point(lane).0]);
        let lanes = |value: &dyn Fn(u32, u32, u32) -> u32| {
            ring.of(|lane| value(roots[point(lane).0], point(lane).1, primes[point(lane).0]))
        };
        let first = job.window.mines.start % order;
        let place = Place {
            point: lanes(&power),
            inverse: lanes(&|root, exponent, prime| power(root, order - exponent, prime)),
            first: ring.product(
                &lanes(&|root, exponent, prime| power(power(root, order - exponent, prime), first, prime)),
                &lanes(&|_, _, prime| power(order, prime - 2, prime)),
            ),
        };
        let (_, results) = pass(job, (&ring, &uses, meter), (place, 1), exact.weights_in(&ring), values)?;
        let mut residues = residues.lock().unwrap_or_else(PoisonError::into_inner);
        for (lane, &(prime, _)) in points.iter().enumerate() {
            residues[prime].resize(results.len(), 0);
            let sums = residues[prime].iter_mut().zip(&results);
            sums.for_each(|(sum, term)| *sum = (*sum + term.lane(lane)) % primes[prime]);
        }
        Ok(())
    };
    threads::try_map_with(copies, &Vec::from_iter(points.chunks(2 * WORDS)), add_pass)?;
    Ok((primes, residues.into_inner().unwrap_or_else(PoisonError::into_inner)))
}

/// Where a pass evaluates.
pub(super) struct Place<N> {
    pub point: N,
    pub inverse: N,
    /// What the point's value weighs in the window's first coefficient.
    pub first: N,
}

/// The value of the root's last state, and what the pass adds to each of the job's results.
pub(super) fn pass<R: PointRing>(
    job: &Job,
    (ring, uses, meter): (&R, &Uses, &Meter),
    (Place { point, inverse, first }, fewest): (Place<R::Number>, u32),
    weights: Vec<R::Number>,
    values: &mut Vec<R::Number>,
) -> Result<(R::Number, Vec<R::Number>), Limit> {
    let powers = |first: R::Number, step: &R::Number, count: usize| {
        Vec::from_iter(std::iter::successors(Some(first), |it| Some(ring.product(it, step))).take(count))
    };
    let undoing = powers(first, &inverse, job.window.mines.len());
    let rows = job.rows(ring, &job.window, weights).weights;
    let at_point = |row: &[R::Number]| {
        let mut sum = R::Number::default();
        row.iter().zip(&undoing).for_each(|(weight, factor)| ring.add_product(&mut sum, weight, factor));
        sum
    };
    let weights =
        if rows.is_empty() { undoing.clone() } else { rows.chunks(undoing.len()).map(at_point).collect() };
    let most = job.circuit.fillings.iter().max().map_or(0, |&most| most as usize);
    let powers = powers(ring.small(1), &point, most + 1);
    let lift = |count: Count, it: Filling| {
        ring.product(&ring.lift(count), &powers[job.circuit.spans[it.state].low as usize])
    };
    let passes = Passes::<R, true>::new(ring, job.circuit, &job.nodes, meter);
    job.up(&passes, &lift, values)?;
    let (rows, root) = (Rows { mines: 0..1, weights }, values.len() - 1);
    let (mut results, value) =
        (job.sums(&passes, &rows, values), std::mem::replace(&mut values[root], rows.weights[0].clone()));
    if job.wanted == Wanted::Shares {
        uses.down(ring, meter, values)?;
        job.add_shares(&passes, (values, fewest), &lift, &mut results);
    }
    Ok((value, results))
}
