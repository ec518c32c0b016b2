//! How long a count will take, and how much memory.
//!
//! A plan's estimates take each clue alone, and so overrate a wide table, by up to twenty times. The real size
//! is close to a power of the estimated one. The exponent belongs to the board, and the first tables that are built
//! show it.

use super::price::{BUILDING_BYTES, GROUP_NANOSECONDS, MOVE_NANOSECONDS, PAIR_BYTES, PAIR_NANOSECONDS};
use super::{Method, Plan, Workload};
use crate::context::Context;
use crate::deduce::Network;

/// What the time of a count, and the pairs of a circuit that is not built, have turned out to be for each unit that is
/// worked out here. `benchmarks/python/forecasts.py` fits both.
const TIME_SCALE: f64 = 0.75;
const PAIRS_SCALE: f64 = 1.0;
/// The real time of an evaluation, for each unit of [`Workload::nanoseconds`].
const EVALUATION_NANOSECONDS: f64 = 1.5;
/// No cut makes a table smaller than about so many pairs.
const NARROW_PAIRS: f64 = 32.0;

/// The powers of a join's estimated pairs that give the pairs found, and those that stay live.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Exponents {
    pub found: f64,
    pub live: f64,
}

impl Default for Exponents {
    fn default() -> Self {
        Self { found: 0.93, live: 0.86 }
    }
}

/// How far a build has come.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct BuildProgress {
    pub joins: usize,
    pub found: usize,
    /// The pairs that the next join is seen to have, or zero.
    pub next: usize,
    /// The joins made and the pairs left, when it was last pruned.
    pub pruned: (usize, usize),
}

/// What is expected of a count, on one thread.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Forecast {
    pub nanoseconds: f64,
    /// In one piece: with the quickest method that fits, or else with the smallest.
    pub bytes: f64,
    /// Whether that is past the limit, so that the time is that of counting in slices.
    pub is_sliced: bool,
    pub is_exact: bool,
    /// What no cutting would save.
    least_bytes: f64,
}

/// A plan, with the estimated pairs of each of its joins.
pub(crate) struct Forecaster<'a> {
    network: &'a Network,
    pairs: Vec<f64>,
}

impl<'a> Forecaster<'a> {
    pub fn new(network: &'a Network, plan: &Plan) -> Self {
        let mut pairs = Vec::with_capacity(plan.joins.len());
        plan.trees(network, plan.has_beliefs)
            .for_each(|(_, tree)| pairs.extend(tree.nodes[tree.leaves..].iter().map(|it| it.cost.pairs)));
        Self { network, pairs }
    }

    fn pairs_of_first(&self, joins: usize, exponent: f64) -> f64 {
        self.pairs[..joins].iter().map(|&pairs| libm::pow(pairs, exponent)).sum()
    }

    /// The exponents that account for what has been built, if that is enough to tell.
    pub fn fit(&self, BuildProgress { joins, found, next, pruned }: BuildProgress) -> Option<Exponents> {
        let solve = |(joins, pairs): (usize, usize)| {
            let halve = |exponent: f64, step: i32| {
                let is_low = self.pairs_of_first(joins, exponent) < pairs as f64;
                exponent + if is_low { 1.0 } else { -1.0 } / f64::from(1 << step)
            };
            (pairs > 30 * joins.max(30)).then(|| (2..11).fold(0.6, halve))
        };
        let joins = joins + usize::from(next > 0);
        let found = solve((joins, found.saturating_add(next)))?;
        let live = solve(pruned).unwrap_or(found - 0.06).min(found);
        // The first tables are the smaller ones, and later joins will show more of their states to be dead.
        let ahead = 1.0 - self.pairs_of_first(joins, found) / self.pairs_of_first(self.pairs.len(), found);
        Some(Exponents { found: found - 0.02 * ahead, live: live - 0.065 * ahead })
    }

    /// For a circuit that is not built, or not all of it.
    pub fn extrapolate(&self, exponents: Exponents, context: Context) -> Forecast {
        let [found, pairs] = [exponents.found, exponents.live]
            .map(|it| PAIRS_SCALE * self.pairs_of_first(self.pairs.len(), it));
        let widest = libm::pow(self.pairs.iter().copied().fold(1.0, f64::max), exponents.live);
        // These proportions are those of lattices.
        let [capacity, interior] = [self.network.capacity, self.network.interior].map(f64::from);
        let totals = if self.network.total.is_some() { 1.0 + 0.16 * capacity } else { 1.0 };
        let (window, groups) = (totals.min(1.0 + interior), self.network.groups.len() as f64);
        let (states, length) = (pairs / 5.0, (totals / 3.5).clamp(1.0, 30.0));
        let work = Workload {
            nodes: 2.0 * groups,
            states,
            pairs,
            coefficients: (states + widest * 2.0 / 3.0) * length,
            products: pairs * length * (length / 4.0).max(1.3),
            order: (0.75 * totals + 0.5 * window).min(totals),
            window,
            results: groups,
            // A third of a bit for each cell of the groups, and the interior's weights.
            bits: 16.0 + 0.3 * capacity + (window * libm::log2(interior + 1.0)).min(0.8 * interior),
        };
        self.price(&work, found, context)
    }

    /// For a circuit with this workload, in building which so many pairs are `found`.
    pub fn price(&self, work: &Workload, found: f64, context: Context) -> Forecast {
        let memory = context.budget.memory;
        let exact = work.quickest(&Method::EXACT, memory).or(work.quickest(&Method::EXACT, usize::MAX));
        let exact = exact.filter(|&it| work.affords(work.nanoseconds(it), context));
        let method = exact.unwrap_or_else(|| work.in_floats(memory));
        let bytes = (BUILDING_BYTES * found).max(work.shared_bytes(method) + work.bytes(method));
        let building = PAIR_NANOSECONDS * found
            + GROUP_NANOSECONDS * (self.network.groups.len() + self.network.values.len() / 64 + 1) as f64;
        // Slices repeat each other's work: the more so, the further they must shrink.
        let excess = bytes / memory.max(1) as f64;
        let overhead = if excess > 1.0 { 1.5 * excess.sqrt().min(1e30) } else { 1.0 };
        Forecast {
            nanoseconds: TIME_SCALE
                * (building + EVALUATION_NANOSECONDS * work.nanoseconds(method))
                * overhead,
            bytes,
            is_sliced: excess > 1.0,
            is_exact: exact.is_some(),
            least_bytes: self.pairs.iter().map(|pairs| PAIR_BYTES * pairs.min(NARROW_PAIRS)).sum(),
        }
    }
}

impl Forecast {
    /// Whether cutting could bring the tables within so many bytes. It cannot if they are narrow already, or if it was
    /// something else that did not fit.
    pub fn can_shrink(&self, memory: usize) -> bool {
        self.least_bytes < memory as f64 / 2.0
            && self.bytes > (memory as f64 / 64.0).max(4.0 * self.least_bytes)
    }

    /// With the time of a search for a plan.
    pub fn after_moves(self, moves: f64) -> Self {
        Self { nanoseconds: self.nanoseconds + MOVE_NANOSECONDS * moves, ..self }
    }
}
