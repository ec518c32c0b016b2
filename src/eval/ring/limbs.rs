//! Integers of a few words, which wrap. A result is exact whenever it fits, even if the numbers
//! on the way to it did not.

use num_bigint::BigUint;

use super::Ring;

pub(crate) struct Limbs<const N: usize>;

/// Least significant first.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Words<const N: usize>([u64; N]);

impl<const N: usize> Default for Words<N> {
    #[inline(always)]
    fn default() -> Self {
        Self([0; N])
    }
}

impl<const N: usize> From<Words<N>> for BigUint {
    fn from(words: Words<N>) -> Self {
        let halves = words.0.map(|word| [word as u32, (word >> 32) as u32]);
        Self::from_slice(halves.as_flattened())
    }
}

impl<const N: usize> Ring for Limbs<N> {
    type Number = Words<N>;

    #[inline(always)]
    fn small(&self, value: u32) -> Words<N> {
        Words(std::array::from_fn(|index| if index == 0 { value.into() } else { 0 }))
    }

    fn big(&self, value: &BigUint) -> Words<N> {
        let mut digits = value.iter_u64_digits();
        Words(std::array::from_fn(|_| digits.next().unwrap_or(0)))
    }

    #[inline(always)]
    fn add_product(&self, sum: &mut Words<N>, a: &Words<N>, b: &Words<N>) {
        for j in 0..N {
            let mut carry = 0;
            for i in 0..N - j {
                (sum.0[i + j], carry) = a.0[i].carrying_mul_add(b.0[j], sum.0[i + j], carry);
            }
        }
    }
}
