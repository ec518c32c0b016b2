//! Floats at points: as in [`points`](super::points), but the roots of unity are complex, on a circle whose radius is the
//! fugacity. Conjugate points give conjugate values, so half of them are enough.
//!
//! Terms are no longer positive. But none is larger than it is at the real point, so a bound on the roundings of a term,
//! times the value there, bounds the error of any result.
//!
//! With fewer points than exact inversion needs, totals far from the window are mistaken for ones in it. They weigh next
//! to nothing, and Chernoff's bound on that weight is added to the error.

use std::array::from_fn;
use std::f64::consts::TAU;

use super::fugacity::{Moments, moments};
use super::points::{self, Place};
use super::ring::{ComplexLanes, Complexes, LANES};
use super::uses::Uses;
use super::{Job, Meter, rounding};
use crate::budget::Limit;
use crate::context::Context;
use crate::threads;

/// While no layout weighs less than e to minus this power, underflow is far smaller than rounding.
const MOST_DECAY: f64 = 550.0;
/// What a point, with its product, is worth in roundings; and a complex product.
const POINT_ROUNDINGS: f64 = 16.0;
const PRODUCT_ROUNDINGS: f64 = 3.0;
/// Mistaken totals may weigh e to minus this power, as a share of all, which is less than rounding loses.
const ALIASING_DECAY: f64 = 27.0;

/// The number of points on the circle, and a bound on the weight of the layouts whose totals they mistake.
#[derive(Clone, Copy)]
pub(super) struct Order {
    pub points: u32,
    pub aliased: f64,
}

impl Order {
    /// About the least that will do, given the moments of the groups under the fugacity.
    pub fn least(job: &Job, (fugacity, groups): (f64, Moments), context: Context) -> Result<Self, Limit> {
        let (all, window, whole) = (job.circuit.mines(), &job.window.mines, points::order(job));
        let (mean, deviation, deviations) =
            (groups.mean(), groups.variance().sqrt(), (2.0 * ALIASING_DECAY).sqrt());
        let filled = |points: f64| (passes(points as u32) * 2 * LANES - 1) as u32;
        let (first, last) = (f64::from(window.start), f64::from(window.end - 1));
        let mut points =
            filled((mean - first).max(last - mean) + deviations * deviation).max(window.len() as u32);
        // Bounding the tails takes about as long as a pass.
        if passes(points) + 1 >= passes(whole) {
            return Ok(Self { points: whole, aliased: 0.0 });
        }
        // Each tail: where the window is furthest from it, its direction, and the last total that it holds.
        let (mut tails, mut values) = (Vec::new(), Vec::new());
        for (from, sign, end) in [(first, 1.0, f64::from(all.end - 1)), (last, -1.0, all.start.into())] {
            if sign * (end - from) >= points.into() {
                // Each mine weighs e^tilt times more, so any layout past a total gains at least what one at that total does.
                let tilt = sign * (deviations / deviation).min(5.0);
                moments(job, fugacity * libm::exp(tilt), context, &mut values)?;
                tails.push((values[values.len() - 1].weight().ln() - tilt * from, tilt.abs()));
            }
        }
        let aliased = |points: u32| {
            let tails = tails.iter().map(|(log, tilt)| libm::exp(log - tilt * f64::from(points)));
            // The first factor is far more than the roundings of the tilted sums, and the first term than underflow.
            f64::MIN_POSITIVE + 1.01 * tails.sum::<f64>()
        };
        while points < whole && libm::log(aliased(points)) > groups.weight().ln() - ALIASING_DECAY {
            points += 2 * LANES as u32;
        }
        Ok(if points < whole {
            Self { points, aliased: aliased(points) }
        } else {
            Self { points: whole, aliased: 0.0 }
        })
    }
}

fn passes(points: u32) -> usize {
    (points as usize / 2 + 1).div_ceil(LANES)
}

/// The job's results, given its window's weights, with shares from no mines; and how far any may be from the truth, or for
/// the interior that many times its cells. `None` if floats have not the range.
pub(super) fn evaluate(
    job: &Job,
    (fugacity, weights): (f64, &[f64]),
    Order { points: order, aliased }: Order,
    (copies, meter): (usize, &Meter),
) -> Result<Option<(Vec<f64>, f64)>, Limit> {
    let circuit = job.circuit;
    if -f64::from(circuit.mines().end) * libm::log(fugacity) > MOST_DECAY {
        return Ok(None);
    }
    let uses = Uses::new(job, copies > 1, meter)?;
    let pass = |values: &mut Vec<_>, &pass: &usize| {
        let exponents: [u32; LANES] = from_fn(|lane| (pass * LANES + lane) as u32);
        let lanes = |power: u32, radius: &dyn Fn(u32) -> f64| {
            let angle = |exponent: u32| {
                TAU * (u64::from(exponent) * u64::from(power) % u64::from(order)) as f64 / f64::from(order)
            };
            ComplexLanes([libm::cos, libm::sin].map(|part| exponents.map(|it| part(angle(it)) * radius(it))))
        };
        // A point stands for its conjugate too, unless it is real; and one past the half way stands for nothing.
        let share = |it: u32| {
            f64::from(u8::from(2 * it <= order) + u8::from(it > 0 && 2 * it < order)) / f64::from(order)
        };
        let first = lanes(order - job.window.mines.start % order, &share);
        let place = Place { point: lanes(1, &|_| fugacity), inverse: lanes(order - 1, &|_| 1.0), first };
        let weights = weights.iter().map(|&weight| ComplexLanes([[weight; LANES], [0.0; LANES]])).collect();
        points::pass(job, (&Complexes, &uses, meter), (place, 0), weights, values)
    };
    let passes = threads::try_map_with(copies, &Vec::from_iter(0..passes(order)), pass)?;
    let sum = |at: usize| passes.iter().flat_map(|(_, results)| results[at].0[0]).sum();
    let results: Vec<f64> = (0..passes[0].1.len()).map(sum).collect();
    let factors = f64::from(circuit.mines().end + order) + 2.0 * weights.len() as f64;
    let of_points = POINT_ROUNDINGS * factors + 2.0 * PRODUCT_ROUNDINGS * circuit.nodes.len() as f64;
    let roundings = of_points + rounding::roundings(circuit, |_| 1, &mut Vec::new());
    let error =
        1.001 * (rounding::relative(roundings) * passes[0].0.0[0][0] + aliased) * weights.iter().sum::<f64>();
    let is_finite = results.iter().chain([&error]).all(|it| it.is_finite());
    Ok(is_finite.then_some((results, error)))
}
