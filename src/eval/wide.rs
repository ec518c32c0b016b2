//! Floats with an exponent that cannot overflow.

use std::ops::{Add, Div, Mul};

use num_bigint::BigUint;

use super::Count;

/// Two to the power `exponent`, or zero where that is below the normal floats.
#[inline(always)]
pub(super) fn power_of_two(exponent: i32) -> f64 {
    debug_assert!(exponent < 1024);
    f64::from_bits((exponent.saturating_add(1023).max(0) as u64) << 52)
}

/// `mantissa * 2^exponent`, with the mantissa from 1 to below 2, or else zero. Each operation rounds once.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Wide {
    pub mantissa: f64,
    pub exponent: i32,
}

impl Wide {
    pub const ZERO: Self = Self { mantissa: 0.0, exponent: i32::MIN / 2 };
    pub const ONE: Self = Self { mantissa: 1.0, exponent: 0 };

    /// `value * 2^exponent`, exactly. A value below the normal floats is taken for zero.
    #[inline(always)]
    pub fn new(value: f64, exponent: i32) -> Self {
        let bits = value.to_bits();
        if value < f64::MIN_POSITIVE {
            return Self::ZERO;
        }
        Self {
            mantissa: f64::from_bits(bits & ((1 << 52) - 1) | 1023 << 52),
            exponent: exponent + (bits >> 52) as i32 - 1023,
        }
    }

    /// It rounds at most twice.
    #[inline(always)]
    pub fn of(count: Count) -> Self {
        match count {
            Count::Small(count) => Self::new(count.into(), 0),
            Count::Big(count) if count.bits() == 0 => Self::ZERO,
            Count::Big(count) => {
                let (bits, exponent) = leading_bits(count);
                Self::new((bits >> 64) as u64 as f64, exponent as i32 + 64)
            }
        }
    }

    /// `C(n, k)`, with at most `2 k + 1` roundings.
    pub fn binomial(n: u32, k: u32) -> Self {
        let product = |from: u32| {
            let part = |start: u32| (start..(start + 32).min(from + k)).map(f64::from).product();
            (from..from + k).step_by(32).fold(Self::ONE, |all, start| all * Self::new(part(start), 0))
        };
        product(n - k + 1) / product(1)
    }

    /// Its error is at most that of `exponent` roundings.
    #[inline(always)]
    pub fn pow(self, exponent: u32) -> Self {
        let bits = (0..32 - exponent.leading_zeros()).rev();
        bits.fold(
            Self::ONE,
            |power, bit| if exponent >> bit & 1 == 1 { power * power * self } else { power * power },
        )
    }

    /// As a plain float, once it is divided by two to the power `exponent`.
    #[inline(always)]
    pub fn scaled(self, exponent: i32) -> f64 {
        self.mantissa * power_of_two(self.exponent.saturating_sub(exponent))
    }

    pub fn log2(self) -> f64 {
        self.ln() / std::f64::consts::LN_2
    }

    pub fn ln(self) -> f64 {
        libm::log(self.mantissa) + f64::from(self.exponent) * std::f64::consts::LN_2
    }
}

impl Add for Wide {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let exponent = self.exponent.max(other.exponent);
        Self::new(self.scaled(exponent) + other.scaled(exponent), exponent)
    }
}

impl Mul for Wide {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self::new(self.mantissa * other.mantissa, self.exponent.saturating_add(other.exponent))
    }
}

impl Div for Wide {
    type Output = Self;

    #[inline(always)]
    fn div(self, other: Self) -> Self {
        Self::new(self.mantissa / other.mantissa, self.exponent.saturating_sub(other.exponent))
    }
}

/// The first 128 bits of a positive number, and the power of two that they count.
pub(super) fn leading_bits(value: &BigUint) -> (u128, i64) {
    let mut digits = value.iter_u64_digits().rev().map(u128::from);
    let [first, second, third] = std::array::from_fn(|_| digits.next().unwrap_or(0));
    let zeros = (first as u64).leading_zeros();
    ((first << 64 | second) << zeros | third << zeros >> 64, value.bits() as i64 - 128)
}
