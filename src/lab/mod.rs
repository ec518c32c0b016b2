//! Research tools: generators, cross-checking, suites and journals.

pub(crate) mod baseline;
pub(crate) mod bench;
pub mod crosscheck;
pub mod generate;
mod hardness;
#[doc(hidden)]
pub mod plot;
pub(crate) mod run;
mod sample;
pub mod simulate;
pub(crate) mod solver;
#[cfg(feature = "cli")]
pub(crate) mod split;
#[cfg(feature = "cli")]
pub(crate) mod study;
pub(crate) mod suite;
mod text_table;

pub use hardness::{ByModel, Hardness};
pub(crate) use sample::ProblemSampler;
pub use sample::{Sampler, Sampling};
