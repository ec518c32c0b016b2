//! Results as people and programs read them: one file a format.

pub(crate) mod advice;
mod conditions;
pub(crate) mod derivation;
mod distinct;
mod estimate;
pub(crate) mod html;
pub(crate) mod json;
mod numbers;
pub(crate) mod puzzle;
pub(crate) mod review;
pub(crate) mod svg;
pub(crate) mod terminal;
pub(crate) mod verification;

use conditions::conditions;
use distinct::Distinct;
pub(crate) use numbers::{decimal, fraction, percent};
