//! A density as people write it: `0.2`, `20%` or `99/480`.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Zero};
use serde_json::Value;

use super::text::{invalid, quote};
use super::{Board, Reading};

/// Reads a whole number, a decimal or a fraction exactly: 0.2 is 1/5, not the float nearest to it.
pub(super) fn exact_number(text: &str) -> Option<BigRational> {
    const LONGEST: usize = 200;
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let exponent = exponent.parse::<i32>().ok().filter(|it| it.unsigned_abs() as usize <= LONGEST)?;
    let number = match digits.split_once('.') {
        _ if text.len() > LONGEST => None,
        Some((whole, decimals)) => format!("{whole}{decimals}")
            .parse()
            .ok()
            .map(|digits| BigRational::new(digits, BigInt::from(10).pow(decimals.len() as u32))),
        None => digits.parse().ok(),
    };
    Some(number? * BigRational::from_integer(10.into()).pow(exponent))
}

pub(crate) fn parse(text: &str) -> Result<BigRational, &'static str> {
    let (number, scale) = text.strip_suffix('%').map_or((text, 1), |number| (number, 100));
    let density =
        exact_number(number).ok_or("expected a number such as 0.2, 20% or 99/480")? / BigInt::from(scale);
    if density <= BigRational::zero() || density >= BigRational::one() {
        return Err("a density is above 0 and below 1");
    }
    Ok(density)
}

/// The reading, with the prior that a field `density` gives it.
pub(super) fn in_field(reading: Reading, written: Option<&Value>) -> crate::Result<Reading> {
    let (Some(written), Board::Position(position)) = (written, &reading.board) else {
        return Ok(reading);
    };
    // Data sets give the density of the total beside it, as a label.
    if position.mines().is_some() {
        return Ok(reading.noting("`density` is passed over, as there is a total"));
    }
    let text = match written {
        Value::String(text) => text.clone(),
        other => other.as_f64().map_or_else(|| other.to_string(), |number| number.to_string()),
    };
    let density = parse(&text).map_err(|why| invalid(format!("`density` is {}: {why}", quote(&text))))?;
    Ok(Reading { board: Board::Position(position.clone().with_density(density)), ..reading })
}
