//! Exact binomial coefficients.

use num_bigint::BigUint;

/// Below this `n`, every `C(n, k)` fits in 32 bits.
pub(super) const SMALL: u32 = ROWS as u32;
const ROWS: usize = 34;

/// `C(n, k)`, for `n` and `k` below [`SMALL`].
#[inline(always)]
pub(crate) fn small(n: u32, k: u32) -> u32 {
    static PASCAL: [[u32; ROWS]; ROWS] = {
        let mut rows = [[0; ROWS]; ROWS];
        let mut at = 0;
        while at < ROWS * ROWS {
            let (n, k) = (at / ROWS, at % ROWS);
            rows[n][k] = match (n, k) {
                (_, 0) => 1,
                (0, _) => 0,
                _ => rows[n - 1][k - 1] + rows[n - 1][k],
            };
            at += 1;
        }
        rows
    };
    PASCAL[n as usize][k as usize]
}

/// `C(n, k)` for `k <= n`, as a product of prime powers, which needs no long division.
pub(crate) fn binomial(n: u32, k: u32) -> BigUint {
    let k = k.min(n - k);
    if k < 32 {
        return (0..k).fold(BigUint::from(1u32), |ways, chosen| ways * (n - chosen) / (chosen + 1));
    }
    // A prime appears once for each carry when k and n - k are added in its base (Kummer).
    let prime_power = |prime: u32| {
        let (mut power, mut n, mut k) = (1, n, k);
        let mut rest = n - k;
        while n >= prime {
            (n, k, rest) = (n / prime, k / prime, rest / prime);
            power *= if n > k + rest { prime } else { 1 };
        }
        power
    };
    product(primes_up_to(n).map(prime_power))
}

fn primes_up_to(n: u32) -> impl Iterator<Item = u32> {
    // Entry i stands for 2i + 1.
    let mut composite = vec![false; n.div_ceil(2) as usize];
    for half in 1..=n.isqrt() as usize / 2 {
        if !composite[half] {
            composite.iter_mut().skip(2 * half * (half + 1)).step_by(2 * half + 1).for_each(|it| *it = true);
        }
    }
    let odd = (1..composite.len()).filter(move |&half| !composite[half]).map(|half| 2 * half as u32 + 1);
    std::iter::once(2).chain(odd)
}

/// The product of small factors.
pub(super) fn product(factors: impl Iterator<Item = u32>) -> BigUint {
    let (mut parts, mut part, mut word) = (Vec::new(), BigUint::from(1u32), 1u64);
    for factor in factors.map(u64::from) {
        word = word.checked_mul(factor).unwrap_or_else(|| {
            part *= word;
            factor
        });
        if part.bits() > 2048 {
            parts.push(std::mem::replace(&mut part, BigUint::from(1u32)));
        }
    }
    part *= word;
    if parts.is_empty() { part } else { balanced_product(&parts) * part }
}

/// Multiplies numbers of like size together, which fast multiplication needs.
pub(crate) fn balanced_product(factors: &[BigUint]) -> BigUint {
    match factors {
        [] => BigUint::from(1u32),
        [only] => only.clone(),
        _ => {
            let (low, high) = factors.split_at(factors.len() / 2);
            balanced_product(low) * balanced_product(high)
        }
    }
}

/// A little more than the number of bits of `C(n, k)`.
pub(super) fn bits_bound(n: u32, k: u32) -> f64 {
    let information =
        |part: u32| if part == 0 { 0.0 } else { f64::from(part) * (f64::from(n) / f64::from(part)).log2() };
    information(k) + information(n - k) + 1.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_method_agrees_with_the_row_recurrence() {
        for n in (0..130).chain([961, 5000]) {
            let mut expected = BigUint::from(1u32);
            for k in 0..=n {
                expected = if k > 0 { expected * (n + 1 - k) / k } else { expected };
                if n < 1000 || k % 500 == 0 {
                    assert_eq!(binomial(n, k), expected, "C({n}, {k})");
                }
                assert!(n >= SMALL || expected == small(n, k).into());
                assert!(expected.bits() as f64 <= bits_bound(n, k));
            }
        }
    }
}
