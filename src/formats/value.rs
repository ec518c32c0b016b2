//! JSON as data frames and people write it: `2.0` is a whole number, and a key that is given twice is an error.

use std::fmt;

use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::text::quote;

/// Any JSON value. A plain [`Value`] would keep the last of two equal keys.
#[derive(Debug, Clone, Default, Serialize)]
pub(super) struct Json(pub Value);

/// A number that must be whole.
#[derive(Serialize)]
pub(super) struct Whole<T>(pub T);

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(JsonVisitor).map(Self)
    }
}

impl<'de, T: TryFrom<i128>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let number = serde_json::Number::deserialize(from)?;
        let whole = number.as_i128().or_else(|| as_whole(number.as_f64()?).map(i128::from));
        let whole = whole.and_then(|whole| T::try_from(whole).ok());
        whole.map(Self).ok_or_else(|| de::Error::custom(format!("{number} is not a count")))
    }
}

pub(super) fn whole_number<'de, D: Deserializer<'de>, T: TryFrom<i128>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    Ok(Option::deserialize(from)?.map(|Whole(number)| number))
}

/// From 2^53 up, a float may not be the number that was written.
fn as_whole(float: f64) -> Option<i64> {
    (float.fract() == 0.0 && float.abs() < 2f64.powi(53)).then_some(float as i64)
}

struct JsonVisitor;

impl<'de> Visitor<'de> for JsonVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(as_whole(value).map_or_else(|| value.into(), Value::from))
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .map(|item| item.map(|Json(item)| item))
            .collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut fields = Map::new();
        while let Some(key) = entries.next_key::<String>()? {
            if fields.contains_key(&key) {
                return Err(de::Error::custom(format!("duplicate field {}", quote(&key))));
            }
            fields.insert(key, entries.next_value::<Json>()?.0);
        }
        Ok(fields.into())
    }
}
