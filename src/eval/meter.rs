//! Progress through the evaluation of a circuit.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::budget::{Budget, Limit};
use crate::circuit::BUILDING_SHARE;
use crate::context::Context;
use crate::plan::{Method, Workload};
use crate::threads;

/// Counts the pairs that all threads have been through.
pub(crate) struct Meter<'a> {
    pub budget: &'a Budget,
    pub parallel: bool,
    done: AtomicU64,
    expected: f64,
}

impl<'a> Meter<'a> {
    /// Work that expects no pairs stands for no progress.
    pub fn new(budget: &'a Budget, parallel: bool, expected_pairs: usize) -> Self {
        Self { budget, parallel, done: AtomicU64::new(0), expected: expected_pairs as f64 }
    }

    /// For an evaluation by this method, with the number of its passes that may run at once. Threads take whole passes
    /// while memory allows, and otherwise share each join.
    pub fn for_method(
        work: &Workload,
        method: Method,
        Context { budget, parallel, .. }: Context<'a>,
    ) -> Result<(usize, Self), Limit> {
        let (is_shared, passes) = (parallel && work.nanoseconds(method) > 1e6, work.passes(method) as usize);
        let fitting = ((budget.memory as f64 - work.shared_bytes(method)) / work.bytes(method)) as usize;
        let copies = if is_shared { threads::pool_size().min(fitting).min(passes).max(1) } else { 1 };
        // In WebAssembly, a hard board needs more bytes than a word can count.
        budget.require((work.shared_bytes(method) + copies as f64 * work.bytes(method)) as usize)?;
        Ok((
            copies,
            Self::new(budget, is_shared && copies < threads::pool_size(), 3 * work.pairs as usize * passes),
        ))
    }

    /// Reports progress and checks the limits.
    pub fn advance(&self, pairs: usize) -> Result<(), Limit> {
        let done = self.done.fetch_add(pairs as u64, Relaxed) as f64;
        if self.expected > 0.0 {
            self.budget.report(BUILDING_SHARE + (1.0 - BUILDING_SHARE) * (done / self.expected).min(1.0));
        }
        self.budget.check()
    }
}

/// One thread's work since it last told the meter.
#[derive(Default)]
pub(super) struct Unreported {
    pairs: usize,
    coefficients: usize,
}

impl Unreported {
    /// Notes a state with this many pairs and coefficients.
    #[inline(always)]
    pub fn add(&mut self, meter: &Meter, pairs: usize, coefficients: u32) -> Result<(), Limit> {
        self.pairs += pairs;
        self.coefficients += pairs * coefficients as usize;
        if self.coefficients < 1 << 15 { Ok(()) } else { self.report(meter) }
    }

    pub fn report(&mut self, meter: &Meter) -> Result<(), Limit> {
        meter.advance(std::mem::take(self).pairs)
    }
}
