//! Model 4: counting layouts by contracting a tree. `docs/method.md` describes the whole.

mod banded;
mod binomial;
mod boundary;
mod build;
mod cell_tree;
mod census;
mod circuit;
mod counter;
mod cut;
mod exact;
mod float;
mod forecast;
mod frozen;
mod general;
mod interior;
mod key;
mod marginals;
mod memory;
mod meter;
mod outline;
#[cfg(any(feature = "cli", test))]
mod parts;
mod passes;
mod plan;
mod query;
mod ring;
mod rounding;
mod slices;
mod slots;
mod subtotal;
#[cfg(test)]
mod tests;
mod tilt;
mod ways;
mod what_if;
mod wide;

pub(crate) use binomial::{balanced_product, binomial, large_number_nanoseconds};
pub(crate) use census::{FrontierTotals, frontier_totals};
pub use counter::Arithmetic;
pub(crate) use counter::Counter;
pub(crate) use forecast::Forecast;
pub(crate) use frozen::{LayoutSampler, shape};
pub(crate) use general::{CellDistributions, GeneralSum};
pub(crate) use marginals::{Fractions, Marginals, Precision};
pub(crate) use plan::{Cost, CountOptions};
pub(crate) use subtotal::Sum;
pub(crate) use what_if::{Branch, Surroundings, WhatIf};
#[cfg(feature = "cli")]
pub(crate) use {parts::Parts, subtotal::Subtotal};
