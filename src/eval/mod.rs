//! Evaluating a circuit: one pass up for the weight of all layouts, and its transpose down for each group's share.
//!
//! The passes are written once, over a [`Ring`] (a kind of number). Nothing here knows what the weights are wanted for.

mod bands;
pub(crate) mod binomial;
mod circle;
mod exact;
mod float;
pub(crate) mod fugacity;
mod job;
mod meter;
mod passes;
mod points;
mod ring;
mod rounding;
#[cfg(test)]
mod tests;
mod uses;
mod ways;
mod weight;
mod wide;
mod window;

pub(crate) use exact::workload;
pub(crate) use float::{FloatBuffers, PLAIN_WEIGHT};
pub(crate) use job::{Filling, Job, Wanted};
pub(crate) use meter::Meter;
pub(crate) use passes::{Numbers, Passes};
pub(crate) use ring::{Lanes, Ring, RoundedUp, UpperBound};
pub(crate) use ways::{Count, Ways, allowed_values};
pub(crate) use weight::{Product, Ratios, Weight, unforced};
pub(crate) use window::{InteriorWeights, Window};

use crate::budget::Limit;
use crate::context::{Arithmetic, Context};
use crate::plan::Method;
use crate::problem::Domain;

/// A circuit is *wide* if it has so many pairs for each node.
const WIDE_PAIRS: usize = 1000;

/// What an evaluation gives.
#[derive(Debug, Default)]
pub(crate) struct Sums {
    /// The weight of the layouts through each state of the root, or with each number of mines, is its row times `common`.
    /// A row is zero only if it has no layout.
    pub rows: Vec<Weight>,
    pub common: Product,
    /// By class, and then from one mine to the most that any cell holds: a cell's probability of that many.
    pub shares: Ratios,
    /// By class: the numbers of mines that some layout gives a cell.
    pub possible: Vec<Domain>,
    pub error: Option<FloatError>,
}

/// Rigorous bounds on the error of floats.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct FloatError {
    /// No share, and no row's share of all the rows, is further than this from the truth.
    pub of_shares: f64,
    /// Nor is the weight of all layouts, as a share of itself.
    pub of_weight: f64,
}

impl Sums {
    /// The weight that each row stands for.
    pub fn weights(self) -> Vec<Weight> {
        let common = self.common.value();
        self.rows.iter().map(|row| row.times(&common)).collect()
    }
}

impl FloatError {
    /// For the sum of two weights, either of which may be exact. Each addition rounds a few times more.
    pub fn of_sum(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        let (a, b) = a.or(b).map(|_| (a.unwrap_or_default(), b.unwrap_or_default()))?;
        Some(Self {
            of_shares: a.of_shares.max(b.of_shares),
            of_weight: a.of_weight.max(b.of_weight) + 4.0 * f64::EPSILON,
        })
    }

    /// For the shares of a sum of slices, which an error in the slices' weights moves too.
    pub fn of_mixture(self) -> Self {
        Self { of_shares: self.of_shares + 2.0 * self.of_weight, ..self }
    }
}

/// Evaluates in the arithmetic that `context` asks for. `None` if no layout has the total.
pub(crate) fn evaluate(
    job: &Job,
    buffers: &mut FloatBuffers,
    context: Context,
) -> Result<Option<Sums>, Limit> {
    if job.window.mines.is_empty() {
        return Ok(None);
    }
    let exactly = |arithmetic| exact::evaluate(job, &Method::EXACT, Context { arithmetic, ..context });
    let mut sums = match context.arithmetic {
        Arithmetic::Float => None,
        Arithmetic::Exact => exactly(Arithmetic::Exact)?,
        Arithmetic::Auto => match exactly(Arithmetic::Auto) {
            Err(Limit::Memory) if job.circuit.pairs.len() < WIDE_PAIRS * job.circuit.nodes.len() => None,
            sums => sums?,
        },
    };
    if sums.is_none() {
        sums = match float::evaluate(job, buffers, context) {
            // Slices do little for a narrow circuit, and exact methods can do with less memory than floats.
            Err(Limit::Memory) if job.circuit.pairs.len() < WIDE_PAIRS * job.circuit.nodes.len() => None,
            sums => sums?,
        };
    }
    if sums.is_none() {
        *buffers = FloatBuffers::default();
        sums = exactly(Arithmetic::Exact)?;
    }
    Ok(sums.filter(|sums| !sums.rows.iter().all(Weight::is_zero)))
}
