//! The weight of some layouts, in either arithmetic, and the probabilities that are ratios of two.

use std::cmp::Ordering;
use std::iter::Sum;
use std::ops::AddAssign;

use num_bigint::{BigInt, BigUint};
use num_rational::{BigRational, Ratio};
use num_traits::{ToPrimitive, Zero};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::Count;
use super::binomial::balanced_product;
use super::wide::{Wide, leading_bits, power_of_two};

/// Whatever is done with a float gives a float.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Weight {
    Exact(BigUint),
    Float(Wide),
}

impl Default for Weight {
    fn default() -> Self {
        Self::Exact(BigUint::ZERO)
    }
}

impl Weight {
    pub fn exact(&self) -> Option<&BigUint> {
        if let Self::Exact(weight) = self { Some(weight) } else { None }
    }

    #[inline]
    fn wide(&self) -> Wide {
        match self {
            Self::Exact(weight) => Wide::of(Count::Big(weight)),
            Self::Float(weight) => *weight,
        }
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        self.exact().map_or_else(|| self.wide() == Wide::ZERO, BigUint::is_zero)
    }

    pub fn ln(&self) -> f64 {
        let Self::Exact(weight) = self else { return self.wide().ln() };
        let dropped = weight.bits().saturating_sub(64);
        libm::log((weight >> dropped).to_f64().unwrap_or(1.0)) + dropped as f64 * std::f64::consts::LN_2
    }

    pub fn times(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Exact(a), Self::Exact(b)) => Self::Exact(a * b),
            _ => Self::Float(self.wide() * other.wide()),
        }
    }

    /// As a share of `whole` in lowest terms, if both are exact.
    pub fn fraction_of(&self, whole: &Self) -> Option<BigRational> {
        let (numerator, denominator) = (self.exact()?, whole.exact()?);
        // num-bigint's own gcd is some ten times slower on numbers of this size.
        let [a, b] = [numerator, denominator].map(|it| dashu_int::UBig::from_le_bytes(&it.to_bytes_le()));
        let divisor = BigUint::from_bytes_le(&dashu_int::ops::Gcd::gcd(a, b).to_le_bytes());
        Some(Ratio::new_raw((numerator / &divisor).into(), (denominator / divisor).into()))
    }

    /// The same as a float, which for exact weights is the nearest. It is never 0 or 1, since only a proof can say that.
    #[inline]
    pub fn share_of(&self, whole: &Self) -> f64 {
        unforced(match (self, whole) {
            (Self::Exact(part), Self::Exact(whole)) if !part.is_zero() => quick_quotient(part, whole)
                .unwrap_or_else(|| {
                    Ratio::new_raw(BigInt::from(part.clone()), BigInt::from(whole.clone()))
                        .to_f64()
                        .unwrap_or(0.0)
                }),
            _ => (self.wide() / whole.wide()).scaled(0),
        })
    }

    /// An exact weight must be a multiple of `other`.
    pub fn over(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Exact(a), Self::Exact(b)) => Self::Exact(a / b),
            _ => Self::Float(self.wide() / other.wide()),
        }
    }
}

/// A file holds only exact weights, in decimal.
impl Serialize for Weight {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self.exact().ok_or_else(|| ser::Error::custom("a float cannot be stored"))?)
    }
}

impl<'de> Deserialize<'de> for Weight {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let digits = String::deserialize(deserializer)?;
        digits.parse().map(Self::Exact).map_err(|_| de::Error::custom("the sums of a part are damaged"))
    }
}

impl<'a> Sum<&'a Weight> for Weight {
    fn sum<I: Iterator<Item = &'a Self>>(weights: I) -> Self {
        let mut sum = Self::default();
        weights.for_each(|weight| sum += weight);
        sum
    }
}

impl AddAssign<&Weight> for Weight {
    fn add_assign(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::Exact(a), Self::Exact(b)) => *a += b,
            _ => *self = Self::Float(self.wide() + other.wide()),
        }
    }
}

/// Weights with their powers. Multiplying them out can cost more than the count did, so it waits until it is needed.
#[derive(Debug, Clone, Default)]
pub(crate) struct Product(pub Vec<(Weight, u32)>);

impl Product {
    /// In floats, its error is at most that of three roundings for each factor.
    pub fn value(&self) -> Weight {
        let exact = |(weight, power): &(Weight, u32)| Some(weight.exact()?.pow(*power));
        if self.0.iter().all(|(weight, _)| weight.exact().is_some()) {
            return Weight::Exact(balanced_product(&Vec::from_iter(self.0.iter().filter_map(exact))));
        }
        Weight::Float(self.0.iter().fold(Wide::ONE, |all, (weight, power)| all * weight.wide().pow(*power)))
    }

    /// Its natural logarithm, for which nothing need be multiplied out.
    pub fn ln(&self) -> f64 {
        // Where that is quick it is multiplied out, so that the last digit does not depend on how it was factored.
        let bits = |(weight, power): &(Weight, u32)| weight.exact().map(|it| it.bits() * u64::from(*power));
        if self.0.iter().map(bits).sum::<Option<u64>>().is_some_and(|bits| bits < 1 << 17) {
            return self.value().ln();
        }
        self.0.iter().filter(|it| it.1 > 0).map(|(weight, power)| weight.ln() * f64::from(*power)).sum()
    }

    pub fn factors(&self) -> f64 {
        self.0.iter().map(|&(_, power)| f64::from(power)).sum()
    }
}

/// Keeps the probability of something that is not certain, and not impossible, from rounding to 0 or 1.
#[inline]
pub(crate) fn unforced(probability: f64) -> f64 {
    probability.clamp(0f64.next_up(), 1f64.next_down())
}

/// Unreduced fractions that share their denominators, because reducing costs more than counting.
#[derive(Debug, Clone, Default)]
pub(crate) struct Ratios {
    /// Each numerator, with the place of its denominator.
    pub parts: Vec<(Weight, u32)>,
    pub wholes: Vec<Weight>,
}

impl Ratios {
    /// All over one denominator.
    pub fn over(parts: impl IntoIterator<Item = Weight>, whole: Weight) -> Self {
        Self { parts: parts.into_iter().map(|part| (part, 0)).collect(), wholes: vec![whole] }
    }

    #[inline]
    pub fn get(&self, at: usize) -> (&Weight, &Weight) {
        (&self.parts[at].0, &self.wholes[self.parts[at].1 as usize])
    }

    /// Orders two exact ratios. Floats are all equal here.
    pub fn compare(&self, a: usize, b: usize) -> Ordering {
        let ((part, whole), (other_part, other_whole)) = (self.get(a), self.get(b));
        match self.parts[a].1 == self.parts[b].1 {
            true => part.exact().cmp(&other_part.exact()),
            false => part.times(other_whole).exact().cmp(&other_part.times(whole).exact()),
        }
    }
}

/// `numerator / whole` correctly rounded, if the leading bits are enough to tell.
fn quick_quotient(numerator: &BigUint, whole: &BigUint) -> Option<f64> {
    let ((top, top_exponent), (bottom, bottom_exponent)) = (leading_bits(numerator), leading_bits(whole));
    // The divisor is short by less than one part in 2^63, so the quotient is within 3 of the truth.
    let quotient = ((top >> 1) / (bottom >> 64)) as u64;
    let [low, high] = [quotient - 4, quotient.saturating_add(4)].map(|bound| bound as f64);
    let exponent = top_exponent + 1 - bottom_exponent - 64;
    (low == high && exponent > -1000).then(|| low * power_of_two(exponent as i32))
}
