//! The primes that residues are taken modulo, and the integers that the residues stand for.

use std::sync::{Mutex, PoisonError};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::plan::Method;

/// The largest `count` primes below 2^28 that have roots of unity of this order. The memory that its tables take stops a
/// count long before it could use the 900,000 that are worth [`Method::PRIME_BITS`] each.
pub(crate) fn primes(order: u32, count: usize) -> Vec<u32> {
    static ALL: Mutex<Vec<u32>> = Mutex::new(Vec::new());
    let extend = |primes: &mut Vec<u32>| {
        let below = primes.last().map_or(1 << 28, |&last| last);
        let candidates = (1..=(below - 2) / order).rev().map(|times| times * order + 1);
        primes.extend(candidates.filter(|&it| is_prime(it)).take(count.saturating_sub(primes.len())));
        assert!(f64::from(primes[count - 1]).log2() > Method::PRIME_BITS, "too few primes of order {order}");
        primes[..count].to_vec()
    };
    if order == 1 {
        extend(&mut ALL.lock().unwrap_or_else(PoisonError::into_inner))
    } else {
        extend(&mut Vec::new())
    }
}

/// A number whose powers first come round to one after `order` steps.
pub(crate) fn root_of_unity(order: u32, prime: u32) -> u32 {
    let comes_round_early =
        |root| (1..order).any(|step| order.is_multiple_of(step) && power(root, step, prime) == 1);
    let mut roots = (2..prime).map(|base| power(base, (prime - 1) / order, prime));
    roots.find(|&root| !comes_round_early(root)).expect("the order divides p - 1")
}

pub(crate) fn power(base: u32, exponent: u32, modulus: u32) -> u32 {
    let times = |a: u64, b: u64| a * b % u64::from(modulus);
    let step =
        |power, bit: u32| times(times(power, power), if exponent >> bit & 1 == 1 { base.into() } else { 1 });
    (0..32 - exponent.leading_zeros()).rev().fold(1, step) as u32
}

/// The Miller-Rabin test, with bases that make it exact between 8 and 3.2 billion.
fn is_prime(n: u32) -> bool {
    let twos = (n - 1).trailing_zeros();
    let passes = |base| {
        let first = power(base, (n - 1) >> twos, n);
        first == 1
            || std::iter::successors(Some(first), |&x| Some(power(x, 2, n)))
                .take(twos as usize)
                .any(|x| x == n - 1)
    };
    [2, 3, 5, 7].iter().all(|&small| !n.is_multiple_of(small)) && [2, 3, 5, 7].into_iter().all(passes)
}

/// The Chinese remainder theorem, for a fixed list of primes.
pub(crate) struct Reconstruction<'a> {
    primes: &'a [u32],
    modulus: BigUint,
    /// By prime: the inverse of 2^32 times the modulus over it, which also takes a residue out of Montgomery form.
    inverses: Vec<u64>,
    /// By pair of primes: the words of the modulus over their product.
    cofactors: Vec<Vec<u64>>,
}

impl<'a> Reconstruction<'a> {
    pub fn new(primes: &'a [u32]) -> Self {
        let products = || primes.chunks(2).map(|pair| pair.iter().map(|&it| u64::from(it)).product::<u64>());
        let modulus: BigUint = products().product();
        let (mut inverses, mut cofactors) = (Vec::new(), Vec::new());
        for (pair, product) in primes.chunks(2).zip(products()) {
            let cofactor = &modulus / product;
            for &prime in pair {
                let (rest, wide) = ((&cofactor % prime).to_u64().unwrap_or(0), u64::from(prime));
                let factor = ((rest * (product / wide) % wide) << 32) % wide;
                inverses.push(power(factor as u32, prime - 2, prime).into());
            }
            cofactors.push(cofactor.to_u64_digits());
        }
        Self { primes, modulus, inverses, cofactors }
    }

    /// The number below the product of the primes that has this residue modulo each, by its place.
    pub fn integer(&self, residue: impl Fn(usize) -> u32) -> BigUint {
        let mut words = vec![0u64; self.modulus.iter_u64_digits().len() + 2];
        for (pair, cofactor) in self.cofactors.iter().enumerate() {
            let term = |at: usize| {
                let prime = u64::from(self.primes[at]);
                u64::from(residue(at)) * self.inverses[at] % prime
                    * self.primes.get(at ^ 1).map_or(1, |&it| u64::from(it))
            };
            let factor: u64 = (2 * pair..self.primes.len().min(2 * pair + 2)).map(term).sum();
            let (low, high) = words.split_at_mut(cofactor.len());
            let mut carry = 0;
            for (sum, word) in low.iter_mut().zip(cofactor) {
                (*sum, carry) = word.carrying_mul_add(factor, *sum, carry);
            }
            for sum in high {
                (*sum, carry) = 1u64.carrying_mul_add(*sum, carry, 0);
            }
        }
        BigUint::new(words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]).collect())
            % &self.modulus
    }
}
