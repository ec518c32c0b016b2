//! Floats at points: as in [`points`](super::points), but the roots of unity are complex, on a circle whose radius is the
//! fugacity. Conjugate points give conjugate values, so half of them are enough.
//!
//! Terms are no longer positive. But none is larger than it is at the real point, so a bound on the roundings of a term,
//! times the value there, bounds the error of any result.

use std::array::from_fn;
use std::f64::consts::TAU;

use super::points::{self, Place};
use super::ring::{ComplexLanes, Complexes, LANES};
use super::uses::Uses;
use super::{Job, Meter, rounding};
use crate::budget::Limit;
use crate::threads;

/// While no layout weighs less than e to minus this power, underflow is far smaller than rounding.
const MOST_DECAY: f64 = 550.0;
/// What a point, with its product, is worth in roundings; and a complex product.
const POINT_ROUNDINGS: f64 = 16.0;
const PRODUCT_ROUNDINGS: f64 = 3.0;

/// The job's results, given its window's weights, with shares from no mines; and how far any may be from the truth, or for
/// the interior that many times its cells. `None` if floats have not the range.
pub(super) fn evaluate(
    job: &Job,
    (fugacity, weights): (f64, &[f64]),
    copies: usize,
    meter: &Meter,
) -> Result<Option<(Vec<f64>, f64)>, Limit> {
    let (circuit, order) = (job.circuit, points::order(job));
    if -f64::from(circuit.mines().end) * libm::log(fugacity) > MOST_DECAY {
        return Ok(None);
    }
    let uses = Uses::new(job, copies > 1, meter)?;
    let in_turn = |passes: &[usize]| {
        let mut values = Vec::new();
        let pass = |&pass: &usize| {
            let exponents: [u32; LANES] = from_fn(|lane| (pass * LANES + lane) as u32);
            let lanes = |power: u32, radius: &dyn Fn(u32) -> f64| {
                let angle = |exponent: u32| {
                    TAU * (u64::from(exponent) * u64::from(power) % u64::from(order)) as f64
                        / f64::from(order)
                };
                ComplexLanes(
                    [libm::cos, libm::sin].map(|part| exponents.map(|it| part(angle(it)) * radius(it))),
                )
            };
            // A point stands for its conjugate too, unless it is real; and one past the half way stands for nothing.
            let share = |it: u32| {
                f64::from(u8::from(2 * it <= order) + u8::from(it > 0 && 2 * it < order)) / f64::from(order)
            };
            let first = lanes(order - job.window.mines.start % order, &share);
            let place = Place { point: lanes(1, &|_| fugacity), inverse: lanes(order - 1, &|_| 1.0), first };
            let weights =
                weights.iter().map(|&weight| ComplexLanes([[weight; LANES], [0.0; LANES]])).collect();
            points::pass(job, (&Complexes, &uses, meter), (place, 0), weights, &mut values)
        };
        passes.iter().map(pass).collect::<Result<Vec<_>, Limit>>()
    };
    let all = Vec::from_iter(0..(order as usize / 2 + 1).div_ceil(LANES));
    let passes = threads::try_map(copies > 1, all.chunks(all.len().div_ceil(copies)), in_turn)?.concat();
    let sum = |at: usize| passes.iter().flat_map(|(_, results)| results[at].0[0]).sum();
    let results: Vec<f64> = (0..passes[0].1.len()).map(sum).collect();
    let factors = f64::from(circuit.mines().end + order) + 2.0 * weights.len() as f64;
    let of_points = POINT_ROUNDINGS * factors + 2.0 * PRODUCT_ROUNDINGS * circuit.nodes.len() as f64;
    let roundings = of_points + rounding::roundings(circuit, |_| 1, &mut Vec::new());
    let error = 1.001 * rounding::relative(roundings) * passes[0].0.0[0][0] * weights.iter().sum::<f64>();
    let is_finite = results.iter().chain([&error]).all(|it| it.is_finite());
    Ok(is_finite.then_some((results, error)))
}
