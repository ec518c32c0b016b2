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

mod analysis;
mod board;
mod budget;
#[doc(hidden)]
pub mod cli;
mod constraints;
mod count;
mod engine;
mod error;
pub mod formats;
pub mod lab;
pub mod play;
pub mod proof;
#[cfg(feature = "python")]
mod python;
mod render;
mod sat;
mod screen;
mod simd;
pub mod stone;
mod wording;

pub use analysis::{Analysis, Conflict, Flags, Forced, Model, Options, Scope, Status};
pub use board::{Cell, Grid, Layout, MAX_CELLS, MAX_SIDE, Position, Tile, Topology};
pub use budget::{Limit, Monitor};
pub use count::Arithmetic;
pub use engine::analyze;
pub use error::{Error, Result};
pub use num_bigint::BigUint;
pub use num_rational::BigRational;
