//! The arithmetics in which a circuit can be evaluated.

mod float;
mod limbs;
mod packed;
mod primes;
mod upper;

use std::ops::Range;

pub(crate) use float::Lanes;
pub(super) use float::{ComplexLanes, Complexes, Floats, LANES};
pub(super) use limbs::Limbs;
use num_bigint::BigUint;
pub(super) use packed::Packed;
pub(super) use primes::{Reconstruction, power, primes, root_of_unity};
pub(crate) use upper::{RoundedUp, UpperBound};

use super::Count;

/// Numbers that add and multiply. A slice of them is a polynomial in the number of mines.
pub(crate) trait Ring: Sync {
    type Number: Clone + Default + Send + Sync;

    fn small(&self, value: u32) -> Self::Number;

    fn big(&self, value: &BigUint) -> Self::Number;

    #[inline(always)]
    fn lift(&self, count: Count) -> Self::Number {
        match count {
            Count::Small(count) => self.small(count),
            Count::Big(count) => self.big(count),
        }
    }

    /// `sum += a * b`.
    fn add_product(&self, sum: &mut Self::Number, a: &Self::Number, b: &Self::Number);

    #[inline(always)]
    fn product(&self, a: &Self::Number, b: &Self::Number) -> Self::Number {
        let mut product = Self::Number::default();
        self.add_product(&mut product, a, b);
        product
    }

    /// The sum of the products of two numbers for each term. They are asked for in order.
    #[inline(always)]
    fn sum_of_products<'a, T>(
        &self,
        terms: impl ExactSizeIterator<Item = T>,
        mut factors: impl FnMut(T) -> [&'a Self::Number; 2],
    ) -> Self::Number
    where
        Self::Number: 'a,
    {
        let mut sum = Self::Number::default();
        for term in terms {
            let [a, b] = factors(term);
            self.add_product(&mut sum, a, b);
        }
        self.tidy(sum)
    }

    /// The same number, in the form that is best to multiply.
    #[inline(always)]
    fn tidy(&self, number: Self::Number) -> Self::Number {
        number
    }

    /// `out[i + j] += a[i] * b[j]`, times two to the power `shift`. Only floats are ever shifted.
    #[inline(always)]
    fn convolve(&self, out: &mut [Self::Number], a: &[Self::Number], b: &[Self::Number], _shift: i32) {
        let (long, short) = if a.len() >= b.len() { (a, b) } else { (b, a) };
        for (offset, factor) in short.iter().enumerate() {
            for (sum, term) in out[offset..].iter_mut().zip(long) {
                self.add_product(sum, term, factor);
            }
        }
    }

    /// The transpose of [`Self::convolve`]: `out[i] += wide[i + j] * b[j]`.
    #[inline(always)]
    fn correlate(&self, out: &mut [Self::Number], wide: &[Self::Number], b: &[Self::Number], _shift: i32) {
        for (offset, factor) in b.iter().enumerate() {
            for (sum, term) in out.iter_mut().zip(&wide[offset..]) {
                self.add_product(sum, term, factor);
            }
        }
    }
}

pub(super) const ACCUMULATED_TERMS: u8 = 59;

/// A ring for the pass down at points, in which a sum of any length need be reduced only once.
pub(super) trait PointRing: Ring {
    type Accumulator: Clone + Default;

    /// `sum += a * b`.
    fn accumulate(&self, sum: &mut Self::Accumulator, a: &Self::Number, b: &Self::Number);

    /// Makes room in a sum for [`ACCUMULATED_TERMS`] more products.
    #[inline(always)]
    fn fold(&self, _sum: &mut Self::Accumulator) {}

    fn reduced(&self, sum: &Self::Accumulator) -> Self::Number;
}

/// Some of these pairs, each with one that comes later. Their values lie in no order, so a loop asks for those of the later
/// one in advance.
#[inline(always)]
pub(super) fn with_later<T>(pairs: &[T], some: Range<usize>) -> impl ExactSizeIterator<Item = (&T, &T)> {
    const AHEAD: usize = 32;
    let (later, some) = (pairs.get(some.start + AHEAD..some.end + AHEAD), &pairs[some]);
    some.iter().zip(later.unwrap_or(some))
}

/// Numbers that are aligned like these never straddle two cache lines.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
pub(super) struct Line;
#[derive(Debug, Clone, Copy)]
#[repr(align(32))]
pub(super) struct HalfLine;

pub(super) trait Alignment: Copy + Send + Sync + 'static {}
impl<A: Copy + Send + Sync + 'static> Alignment for A {}

/// Keeps only whether a number is zero: which terms exist.
pub(super) struct Existence;

impl Ring for Existence {
    type Number = bool;

    fn small(&self, value: u32) -> bool {
        value > 0
    }

    fn big(&self, value: &BigUint) -> bool {
        value.bits() > 0
    }

    #[inline(always)]
    fn add_product(&self, sum: &mut bool, a: &bool, b: &bool) {
        *sum |= *a & *b;
    }
}
