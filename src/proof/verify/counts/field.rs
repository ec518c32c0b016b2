//! Integers modulo a random prime of 62 bits. Each is held times 2^64 (Montgomery's form), which spares all division.

use rand::{Rng, RngExt};

/// a + b e, where e squared is 0.
pub type Dual = [u64; 2];

#[derive(Clone, Copy)]
pub struct Field {
    prime: u64,
    /// Minus the prime's inverse, modulo 2^64.
    factor: u64,
    /// 2^128, modulo the prime.
    square: u64,
}

impl Field {
    /// Every prime from 2^61 to 2^62 is equally likely.
    pub fn random(random: &mut impl Rng) -> Self {
        loop {
            let field = Self::modulo(random.random_range(1 << 61..1 << 62) | 1);
            if field.is_prime() {
                return field;
            }
        }
    }

    fn modulo(odd: u64) -> Self {
        // Each step of Newton's method doubles the bits that are right.
        let inverse = (0..6).fold(1u64, |it, _| it.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(it))));
        Self {
            prime: odd,
            factor: inverse.wrapping_neg(),
            square: ((u128::MAX % u128::from(odd) + 1) % u128::from(odd)) as u64,
        }
    }

    /// Miller and Rabin's test, which with these bases is never wrong below 2^64.
    fn is_prime(self) -> bool {
        let (twos, one, minus_one) = ((self.prime - 1).trailing_zeros(), self.of(1), self.of(self.prime - 1));
        [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37].into_iter().all(|base| {
            let first = self.pow(self.of(base), (self.prime - 1) >> twos);
            let squares = std::iter::successors(Some(first), |&it| Some(self.mul(it, it)));
            first == one || squares.take(twos as usize).any(|it| it == minus_one)
        })
    }

    pub fn any(self, random: &mut impl Rng) -> u64 {
        random.random_range(0..self.prime)
    }

    pub fn of(self, number: u64) -> u64 {
        self.mul(number, self.square)
    }

    pub fn of_decimal(self, digits: &str) -> u64 {
        digits.as_bytes().chunks(18).fold(0, |before, chunk| {
            let number = chunk.iter().fold(0, |number, digit| 10 * number + u64::from(digit - b'0'));
            self.add(self.mul(before, self.of(10u64.pow(chunk.len() as u32))), self.of(number))
        })
    }

    /// Takes the prime off a number that is below twice it, if it can.
    #[inline(always)]
    fn lowered(self, number: u64) -> u64 {
        number.min(number.wrapping_sub(self.prime))
    }

    pub fn add(self, a: u64, b: u64) -> u64 {
        self.lowered(a + b)
    }

    pub fn sub(self, a: u64, b: u64) -> u64 {
        self.lowered(a + self.prime - b)
    }

    pub fn mul(self, a: u64, b: u64) -> u64 {
        self.reduce(u128::from(a) * u128::from(b))
    }

    /// The value of a sum of products, which must be below the prime times 2^64.
    #[inline(always)]
    pub fn reduce(self, sum: u128) -> u64 {
        let multiple = u128::from((sum as u64).wrapping_mul(self.factor)) * u128::from(self.prime);
        self.lowered(((sum + multiple) >> 64) as u64)
    }

    /// Adds a product to two such sums, and keeps them that small.
    #[inline(always)]
    pub fn accumulate(self, sums: [u128; 2], a: Dual, b: Dual) -> [u128; 2] {
        let times = |a: u64, b: u64| u128::from(a) * u128::from(b);
        let kept = |sum: u128| u128::from(self.lowered((sum >> 64) as u64)) << 64 | u128::from(sum as u64);
        [kept(sums[0] + times(a[0], b[0])), kept(sums[1] + times(a[0], b[1]) + times(a[1], b[0]))]
    }

    pub fn add_product(self, sum: Dual, a: Dual, b: Dual) -> Dual {
        self.accumulate(sum.map(|it| u128::from(it) << 64), a, b).map(|it| self.reduce(it))
    }

    pub fn pow(self, base: u64, power: u64) -> u64 {
        (0..64 - power.leading_zeros()).rev().fold(self.of(1), |it, bit| {
            let square = self.mul(it, it);
            if power >> bit & 1 == 1 { self.mul(square, base) } else { square }
        })
    }

    /// At k, from 1 to `most`, the inverse of k. As p = (p / k) k + p % k, each follows from an earlier one.
    pub fn inverses(self, most: usize) -> Vec<u64> {
        let mut all = vec![0, self.of(1)];
        for k in 2..=most as u64 {
            all.push(self.mul(self.of(self.prime - self.prime / k), all[(self.prime % k) as usize]));
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn composites_that_fool_weaker_tests_are_not_taken_for_primes() {
        // The first passes for the nine bases up to 23.
        let numbers = [3_825_123_056_546_413_051, (1 << 61) + 1, (1 << 61) - 1, (1 << 62) - 57];
        assert_eq!(numbers.map(|it| Field::modulo(it).is_prime()), [false, false, true, true]);
    }
}
