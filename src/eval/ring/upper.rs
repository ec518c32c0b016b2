//! Upper bounds of 32 significant bits. A whole number below 2^32 is exact, and nothing overflows.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Ring;

/// `mantissa * 2^exponent`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct UpperBound {
    pub mantissa: u32,
    pub exponent: i32,
}

impl UpperBound {
    /// The least that is not below `value * 2^exponent`.
    #[inline(always)]
    fn new(value: u128, exponent: i32) -> Self {
        let dropped = 96u32.saturating_sub(value.leading_zeros());
        let mantissa = ((value + (1 << dropped) - 1) >> dropped) as u64;
        // Rounding up may carry into one more bit.
        let carry = (mantissa >> 32) as u32;
        Self { mantissa: (mantissa >> carry) as u32, exponent: exponent + (dropped + carry) as i32 }
    }
}

/// Every sum and product is rounded up.
pub(crate) struct RoundedUp;

impl Ring for RoundedUp {
    type Number = UpperBound;

    #[inline(always)]
    fn small(&self, value: u32) -> UpperBound {
        UpperBound { mantissa: value, exponent: 0 }
    }

    fn big(&self, value: &BigUint) -> UpperBound {
        let dropped = value.bits().saturating_sub(64);
        let is_inexact = value.trailing_zeros().is_some_and(|zeros| zeros < dropped);
        UpperBound::new((value >> dropped).to_u128().unwrap_or(0) + u128::from(is_inexact), dropped as i32)
    }

    #[inline(always)]
    fn add_product(&self, sum: &mut UpperBound, a: &UpperBound, b: &UpperBound) {
        let (product, exponent) = (u64::from(a.mantissa) * u64::from(b.mantissa), a.exponent + b.exponent);
        if product == 0 {
            return;
        }
        let old = if sum.mantissa == 0 { exponent } else { sum.exponent };
        let unit = exponent.min(old).max(exponent.max(old) - 62);
        let in_units = |value: u64, exponent: i32| match exponent - unit {
            shift @ 0.. => u128::from(value) << shift,
            shift => u128::from(value.checked_shr(shift.unsigned_abs()).unwrap_or(0)) + 1,
        };
        *sum = UpperBound::new(in_units(product, exponent) + in_units(sum.mantissa.into(), old), unit);
    }
}
