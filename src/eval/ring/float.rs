//! Floats. Every term is positive, so rounding errors stay small relative to the result.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{PointRing, Ring};
use crate::eval::wide::power_of_two;

pub(crate) struct Floats;

impl Ring for Floats {
    type Number = f64;

    fn small(&self, value: u32) -> f64 {
        value.into()
    }

    fn big(&self, value: &BigUint) -> f64 {
        value.to_f64().unwrap_or(f64::INFINITY)
    }

    #[inline(always)]
    fn add_product(&self, sum: &mut f64, a: &f64, b: &f64) {
        *sum += a * b;
    }

    #[inline(always)]
    fn convolve(&self, out: &mut [f64], a: &[f64], b: &[f64], shift: i32) {
        let (long, short) = if a.len() >= b.len() { (a, b) } else { (b, a) };
        let scale = power_of_two(shift);
        for (offset, factor) in short.iter().enumerate() {
            add_multiple(&mut out[offset..][..long.len()], long, factor * scale);
        }
    }

    /// Adds to each of `out` at most as many times as the shorter of `out` and `b` is long, which
    /// the error bound relies on.
    #[inline(always)]
    fn correlate(&self, out: &mut [f64], wide: &[f64], b: &[f64], shift: i32) {
        let scale = power_of_two(shift);
        if b.len() <= out.len() {
            for (offset, factor) in b.iter().enumerate() {
                add_multiple(out, &wide[offset..][..out.len()], factor * scale);
            }
        } else {
            for (offset, sum) in out.iter_mut().enumerate() {
                *sum += scale * dot(&wide[offset..][..b.len()], b);
            }
        }
    }
}

/// So many floats side by side, each of which is evaluated by itself.
pub(crate) struct Lanes<const N: usize>;

impl<const N: usize> Ring for Lanes<N>
where
    [f64; N]: Default,
{
    type Number = [f64; N];

    #[inline(always)]
    fn small(&self, value: u32) -> [f64; N] {
        [value.into(); N]
    }

    fn big(&self, value: &BigUint) -> [f64; N] {
        [Floats.big(value); N]
    }

    #[inline(always)]
    fn add_product(&self, sum: &mut [f64; N], a: &[f64; N], b: &[f64; N]) {
        *sum = std::array::from_fn(|lane| sum[lane] + a[lane] * b[lane]);
    }
}

pub(in crate::eval) const LANES: usize = 4;

/// The real parts of some complex numbers, and their imaginary parts.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(64))]
pub(in crate::eval) struct ComplexLanes(pub [[f64; LANES]; 2]);

pub(in crate::eval) struct Complexes;

impl Ring for Complexes {
    type Number = ComplexLanes;

    #[inline(always)]
    fn small(&self, value: u32) -> ComplexLanes {
        ComplexLanes([[value.into(); LANES], [0.0; LANES]])
    }

    fn big(&self, value: &BigUint) -> ComplexLanes {
        ComplexLanes([[Floats.big(value); LANES], [0.0; LANES]])
    }

    #[inline(always)]
    fn add_product(
        &self,
        ComplexLanes(sum): &mut ComplexLanes,
        ComplexLanes(a): &ComplexLanes,
        ComplexLanes(b): &ComplexLanes,
    ) {
        let real = std::array::from_fn(|it| sum[0][it] + (a[0][it] * b[0][it] - a[1][it] * b[1][it]));
        *sum = [real, std::array::from_fn(|it| sum[1][it] + (a[0][it] * b[1][it] + a[1][it] * b[0][it]))];
    }
}

impl PointRing for Complexes {
    type Accumulator = ComplexLanes;

    #[inline(always)]
    fn accumulate(&self, sum: &mut ComplexLanes, a: &ComplexLanes, b: &ComplexLanes) {
        self.add_product(sum, a, b);
    }

    #[inline(always)]
    fn reduced(&self, sum: &ComplexLanes) -> ComplexLanes {
        *sum
    }
}

/// Most polynomials are short, so these loops take four at a time instead of leaving the compiler
/// to unroll by sixteen and finish one by one.
#[inline(always)]
fn add_multiple(sums: &mut [f64], terms: &[f64], factor: f64) {
    let ((sums, last_sums), (terms, last_terms)) = (sums.as_chunks_mut::<4>(), terms.as_chunks::<4>());
    for (sums, terms) in sums.iter_mut().zip(terms) {
        *sums = std::array::from_fn(|lane| sums[lane] + terms[lane] * factor);
    }
    for (sum, term) in last_sums.iter_mut().zip(last_terms) {
        *sum += term * factor;
    }
}

#[inline(always)]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, last_a), (b, last_b)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    last_a.iter().zip(last_b).fold((sums[0] + sums[2]) + (sums[1] + sums[3]), |sum, (a, b)| sum + a * b)
}
