//! A problem with no geometry: cells with priors, and constraints on their sums.
//!
//! [`Problem`] is the statement. An *ordinary clue* says that exactly k of some cells, each a mine or none, are
//! mines; it is the constraint that is cheap to test, and any other is *irregular*. [`System`] is the one propagator,
//! which applies single constraints and can undo. Nothing here knows of grids.

mod constraint;
mod definition;
mod domain;
mod ids;
mod irregular;
mod minimise;
mod nearest;
mod pairs;
mod puzzle;
mod system;
#[cfg(test)]
mod tests;
mod value;

pub use constraint::Constraint;
pub use definition::{Prior, Problem};
pub(crate) use domain::{Domain, Domains};
pub(crate) use ids::{ClueId, NONE, Segment, Variable, refill};
pub(crate) use minimise::minimise;
pub(crate) use nearest::{Links, extend_to_nearest};
pub use puzzle::Puzzle;
pub(crate) use system::{Contradiction, System};
pub(crate) use value::{Fact, Goal, Value, denial};
