//! Model 3: the cells that the clues force together, found with varisat.
//!
//! The mine total stays out of this module's formulas: one long cardinality constraint makes
//! even small boards hard for clause learning.

mod backbone;
mod core;
mod diagrams;
pub(crate) mod drat;
pub(crate) mod encode;
mod layouts;
mod learner;
mod lemmas;
mod solver;
mod window;
mod witness;

pub(crate) use self::core::{core_among, minimal_core, shrink_core};
pub(crate) use backbone::{Backbone, SearchEnd};
pub(crate) use diagrams::decide_by_diagrams;
pub(crate) use layouts::LayoutSearch;
