//! Exact Minesweeper analysis: every forced cell, every probability, and a proof.
//!
//! ```
//! use mineproof::{Cell, Model, Options, Position, analyze};
//!
//! let position: Position = "3x3\nHHH\n12H\n01H".parse()?;
//! let analysis = analyze(&position, &Options::default())?;
//!
//! let safe = analysis.forced()[0];
//! assert_eq!((safe.cell, safe.mine, safe.model), (Cell::new(0, 2), false, Model::Three));
//! assert_eq!(analysis.fraction((0, 0)).unwrap().to_string(), "1/2");
//! assert_eq!(analysis.layouts().unwrap().to_string(), "4");
//! # Ok::<(), mineproof::Error>(())
//! ```

// Dead code is found by the build with every face. A build without the command leaves out some callers of living code.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod analysis;
mod board;
mod budget;
mod circuit;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod context;
mod deduce;
#[cfg(feature = "cli")]
mod drive;
mod error;
mod estimate;
mod eval;
pub mod formats;
#[cfg(feature = "lab")]
pub mod lab;
mod linear;
mod memory;
mod options;
mod plan;
pub mod play;
mod problem;
pub mod proof;
pub mod puzzle;
#[cfg(feature = "python")]
mod python;
mod query;
mod render;
mod request;
mod rules;
mod sat;
#[cfg(feature = "screen")]
mod screen;
mod simd;
mod solve;
pub mod stone;
mod threads;
#[cfg(feature = "web")]
#[doc(hidden)]
pub mod web;
mod wording;

pub use analysis::{
    Analysis, Assumption, CellIndex, Compiled, Conflict, Distribution, Estimate, Estimation, Expected, Flags,
    Forced, LayoutList, Model, Options, Pairs, ProblemConflict, Scope, Stats, Status, analyze,
};
pub use board::{Cell, Grid, Layout, MAX_CELLS, MAX_SIDE, Position, Tile, Topology};
pub use budget::{Limit, Monitor};
pub use context::Arithmetic;
pub use error::{Error, Result};
pub use estimate::NoEstimate;
pub use num_bigint::BigUint;
pub use num_rational::BigRational;
pub use problem::{Constraint, Prior, Problem};
pub use rules::RulesAnswer;
