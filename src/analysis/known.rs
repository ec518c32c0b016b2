//! What is known of a problem that was not counted.

use super::expected::Expected;
use crate::estimate::NoEstimate;

/// It goes with the forced cells of a [`Solution`](super::Solution).
#[derive(Debug, Clone, Default)]
pub(crate) struct Known {
    /// Whether a layout was found, the total included.
    pub consistent: bool,
    /// Whether no other cell is forced.
    pub forced_complete: bool,
    /// With no total: each unknown cell that is under no clue, or in a component that was counted by itself,
    /// with its probability of a mine.
    pub probabilities: Vec<(usize, f64)>,
    /// The logarithm of the number of layouts of those cells.
    pub log_layouts: f64,
    /// If some of those were counted in floats: none is further than this from the truth.
    pub error_bound: Option<f64>,
    /// If a count was planned.
    pub expected: Option<Expected>,
    /// If an estimate was asked for.
    pub no_estimate: Option<NoEstimate>,
}
