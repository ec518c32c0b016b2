//! Residues modulo several primes, which need not differ, packed two to a word. The vector instructions multiply
//! the halves of words, so nothing has to be shuffled.

use std::array::from_fn;

use num_bigint::BigUint;

use super::{Alignment, PointRing, Ring};

/// A one in each half of a word.
const HALVES: u64 = 1 << 32 | 1;
/// So many products can be added to a carried sum before one reduction.
const LAZY_TERMS: usize = 10;

/// Lane `2i` is the low half of word `i`, and lane `2i + 1` the high half. Each is in Montgomery form (times 2^32), and
/// below 2^29 though perhaps not below its prime.
#[derive(Debug, Clone, Copy)]
pub(in crate::eval) struct PackedLanes<const WORDS: usize, A>([u64; WORDS], [A; 0]);

/// Sums of products that have not been reduced: of the low halves, and of the high.
type Unreduced<const WORDS: usize> = [[u64; WORDS]; 2];

impl<const WORDS: usize, A: Alignment> Default for PackedLanes<WORDS, A> {
    #[inline(always)]
    fn default() -> Self {
        Self([0; WORDS], [])
    }
}

impl<const WORDS: usize, A: Alignment> PackedLanes<WORDS, A> {
    fn of(lane: impl Fn(usize) -> u32) -> Self {
        Self(from_fn(|word| u64::from(lane(2 * word)) | u64::from(lane(2 * word + 1)) << 32), [])
    }

    pub fn lane(&self, lane: usize) -> u32 {
        (self.0[lane / 2] >> (32 * (lane % 2))) as u32
    }

    #[inline(always)]
    fn add_times(&self, other: &Self, [mut low, mut high]: Unreduced<WORDS>) -> Unreduced<WORDS> {
        for word in 0..WORDS {
            low[word] += low_product(self.0[word], other.0[word]);
            high[word] += low_product(self.0[word] >> 32, other.0[word] >> 32);
        }
        [low, high]
    }
}

#[inline(always)]
fn low_product(a: u64, b: u64) -> u64 {
    u64::from(a as u32) * u64::from(b as u32)
}

/// The primes are between 2^27.9 and 2^28.
#[derive(Clone, Copy)]
pub(in crate::eval) struct Packed<const WORDS: usize, A> {
    primes: PackedLanes<WORDS, A>,
    /// -1/p modulo 2^32, and 2^32 and 2^64 modulo p.
    inverses: PackedLanes<WORDS, A>,
    one: PackedLanes<WORDS, A>,
    squares: PackedLanes<WORDS, A>,
}

impl<const WORDS: usize, A: Alignment> Packed<WORDS, A> {
    pub fn new(prime: impl Fn(usize) -> u32) -> Self {
        // Each step of Newton's iteration doubles the number of correct low bits.
        let inverse = |p: u32| (0..4).fold(p, |x, _| x.wrapping_mul(2u32.wrapping_sub(p.wrapping_mul(x))));
        let power = |bits: u32| PackedLanes::of(|lane| ((1u128 << bits) % u128::from(prime(lane))) as u32);
        let inverses = PackedLanes::of(|lane| inverse(prime(lane)).wrapping_neg());
        Self { primes: PackedLanes::of(&prime), inverses, one: power(32), squares: power(64) }
    }

    /// The number that has a value of its own in each lane.
    pub fn of(&self, lane: impl Fn(usize) -> u32) -> PackedLanes<WORDS, A> {
        self.product(&PackedLanes::of(lane), &self.squares)
    }

    /// `sum + wide / 2^32`. Montgomery's reduction adds less than p, so where `sum + wide / 2^32` is below
    /// 2^29 + p, taking 2p from a lane that reaches 2^29 brings it back below that.
    #[inline(always)]
    fn add_reduced(
        &self,
        sum: &PackedLanes<WORDS, A>,
        [low, high]: Unreduced<WORDS>,
    ) -> PackedLanes<WORDS, A> {
        let mut sum = *sum;
        for word in 0..WORDS {
            let (primes, inverses) = (self.primes.0[word], self.inverses.0[word]);
            let low = low[word] + low_product(low_product(low[word], inverses), primes);
            let high = high[word] + low_product(low_product(high[word], inverses >> 32), primes >> 32);
            // The low halves of both are now zero.
            let value = sum.0[word] + (low >> 32 | high);
            let reached = value & HALVES << 29;
            sum.0[word] = value - (primes << 1 & (reached - (reached >> 29)));
        }
        sum
    }

    /// `sum` and the products of at most [`LAZY_TERMS`] pairs. Eleven products are below 11 * 2^58, which is as much as
    /// [`Self::add_reduced`] allows.
    #[inline(always)]
    fn add_dot<'a>(
        &self,
        sum: &mut PackedLanes<WORDS, A>,
        terms: impl Iterator<Item = [&'a PackedLanes<WORDS, A>; 2]>,
    ) {
        let mut wide = sum.add_times(&self.one, [[0; WORDS]; 2]);
        for [a, b] in terms {
            wide = a.add_times(b, wide);
        }
        *sum = self.add_reduced(&PackedLanes::default(), wide);
    }
}

impl<const WORDS: usize, A: Alignment> Ring for Packed<WORDS, A> {
    type Number = PackedLanes<WORDS, A>;

    #[inline(always)]
    fn small(&self, value: u32) -> Self::Number {
        self.product(&PackedLanes([u64::from(value) * HALVES; WORDS], []), &self.squares)
    }

    #[inline(always)]
    fn big(&self, value: &BigUint) -> Self::Number {
        let mut high = PackedLanes::default();
        for digit in value.iter_u32_digits().rev() {
            high = self.add_reduced(&self.small(digit), high.add_times(&self.squares, [[0; WORDS]; 2]));
        }
        high
    }

    #[inline(always)]
    fn add_product(&self, sum: &mut Self::Number, a: &Self::Number, b: &Self::Number) {
        *sum = self.add_reduced(sum, a.add_times(b, [[0; WORDS]; 2]));
    }

    #[inline(always)]
    fn sum_of_products<'a, T>(
        &self,
        mut terms: impl ExactSizeIterator<Item = T>,
        mut factors: impl FnMut(T) -> [&'a Self::Number; 2],
    ) -> Self::Number {
        let mut wide = [[0; WORDS]; 2];
        loop {
            let is_last = terms.len() <= LAZY_TERMS;
            for term in terms.by_ref().take(LAZY_TERMS) {
                let [a, b] = factors(term);
                wide = a.add_times(b, wide);
            }
            let sum = self.add_reduced(&PackedLanes::default(), wide);
            if is_last {
                return sum;
            }
            wide = sum.add_times(&self.one, [[0; WORDS]; 2]);
        }
    }

    #[inline(always)]
    fn convolve(&self, out: &mut [Self::Number], a: &[Self::Number], b: &[Self::Number], _: i32) {
        let (long, short) = if a.len() >= b.len() { (a, b) } else { (b, a) };
        for (block, short) in short.chunks(LAZY_TERMS).enumerate() {
            let out = &mut out[block * LAZY_TERMS..][..long.len() + short.len() - 1];
            for (degree, sum) in out.iter_mut().enumerate() {
                let (first, end) = ((degree + 1).saturating_sub(long.len()), short.len().min(degree + 1));
                let partners = long[degree + 1 - end..=degree - first].iter().rev();
                self.add_dot(sum, short[first..end].iter().zip(partners).map(<[_; 2]>::from));
            }
        }
    }

    #[inline(always)]
    fn correlate(&self, out: &mut [Self::Number], wide: &[Self::Number], b: &[Self::Number], _: i32) {
        for (block, b) in b.chunks(LAZY_TERMS).enumerate() {
            for (sum, wide) in out.iter_mut().zip(wide[block * LAZY_TERMS..].windows(b.len())) {
                self.add_dot(sum, wide.iter().zip(b).map(<[_; 2]>::from));
            }
        }
    }
}

/// Once folded, each sum is below 2^60, which leaves room for 60 products.
#[derive(Clone)]
pub(in crate::eval) struct Accumulator<const WORDS: usize, A>(Unreduced<WORDS>, [A; 0]);

impl<const WORDS: usize, A> Default for Accumulator<WORDS, A> {
    fn default() -> Self {
        Self([[0; WORDS]; 2], [])
    }
}

impl<const WORDS: usize, A: Alignment> PointRing for Packed<WORDS, A> {
    type Accumulator = Accumulator<WORDS, A>;

    #[inline(always)]
    fn accumulate(&self, sum: &mut Self::Accumulator, a: &Self::Number, b: &Self::Number) {
        sum.0 = a.add_times(b, sum.0);
    }

    #[inline(always)]
    fn fold(&self, sum: &mut Self::Accumulator) {
        let [low, high] = sum.0;
        // The high half of each sum counts 2^32, for which `one` is far smaller.
        for word in 0..WORDS {
            sum.0[0][word] = low_product(low[word] >> 32, self.one.0[word]) + low_product(low[word], 1);
            sum.0[1][word] =
                low_product(high[word] >> 32, self.one.0[word] >> 32) + low_product(high[word], 1);
        }
    }

    #[inline(always)]
    fn reduced(&self, sum: &Self::Accumulator) -> Self::Number {
        let mut sum = sum.clone();
        self.fold(&mut sum);
        self.add_reduced(&PackedLanes::default(), sum.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_lanes_stay_in_range_under_the_least_and_the_greatest_prime() {
        let primes = [250_459_159, 268_435_399];
        let ring = Packed::<4, u64>::new(|lane| primes[lane % 2]);
        let values = [(1 << 29) - 1, (1 << 29) - 77_777].map(|value| PackedLanes::of(|_| value));
        for terms in 0..140 {
            let mut one_by_one = values[0];
            (0..terms).for_each(|_| ring.add_product(&mut one_by_one, &values[0], &values[1]));
            let at_once = ring.sum_of_products(0..terms, |_| [&values[0], &values[1]]);
            let mut sum = Accumulator::default();
            for term in 1..=terms {
                ring.accumulate(&mut sum, &values[0], &values[1]);
                if term % usize::from(super::super::ACCUMULATED_TERMS) == 0 {
                    ring.fold(&mut sum);
                }
            }
            let accumulated = ring.reduced(&sum);
            assert!((0..2).all(|it| accumulated.lane(it) < 1 << 29
                && accumulated.lane(it) % primes[it] == at_once.lane(it) % primes[it]));
            for (lane, prime) in primes.map(u128::from).into_iter().enumerate() {
                let [a, b, at_once, one_by_one] =
                    [values[0], values[1], at_once, one_by_one].map(|it| u128::from(it.lane(lane)));
                assert!(at_once < 1 << 29 && one_by_one < 1 << 29);
                assert_eq!((at_once << 32) % prime, terms as u128 * a * b % prime);
                assert_eq!(one_by_one % prime, (a + at_once) % prime);
            }
        }
    }
}
