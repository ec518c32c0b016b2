//! What to compute, and within which limits.

use std::sync::Arc;
use std::time::Duration;

use num_rational::BigRational;

use crate::budget::{Budget, Instant, Monitor};
use crate::context::{Arithmetic, Context};
use crate::problem::Problem;

/// What a flag means.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::Display)]
#[cfg_attr(feature = "web", derive(strum::VariantArray))]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Flags {
    /// A flag is a mine.
    #[default]
    Trust,
    /// A flag is a hidden cell like any other.
    Ignore,
}

/// Which half of the engine runs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::Display)]
#[cfg_attr(feature = "web", derive(strum::VariantArray))]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Scope {
    /// The SAT solver and the counter, each checking the other.
    #[default]
    #[cfg_attr(feature = "cli", value(skip))]
    All,
    /// The SAT solver alone: no probabilities, and no cells that only the total forces.
    Forced,
    /// The counter alone, which is the fastest way to probabilities and finds every forced cell too.
    Probabilities,
}

/// When probabilities are estimated instead of counted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Estimation {
    /// A count that is past the limits leaves a partial result.
    #[default]
    #[cfg_attr(feature = "cli", value(skip))]
    Never,
    /// Where a count is past the limits. The count has two thirds of the time.
    IfNeeded,
    /// Without trying to count the whole.
    Always,
}

/// How to analyse. Start from [`Options::default`] and set what differs.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    /// Whether flags are taken for mines.
    pub flags: Flags,
    /// If set, each cell is a mine with this probability, independently, and the position's total
    /// is not used. It must be strictly between 0 and 1, with a denominator below 2^64.
    pub density: Option<BigRational>,
    /// What to compute.
    pub scope: Scope,
    /// The kind of number to count in.
    pub arithmetic: Arithmetic,
    /// Whether [`analyze`](crate::analyze) and [`advise`](crate::play::advise) may estimate. Nothing else does.
    pub estimate: Estimation,
    /// An estimate is improved until its [error](crate::Analysis::estimated_error) is at most this; 1e-4 by default.
    pub estimate_error: f64,
    /// The time allowed for one position; a minute by default.
    pub time_limit: Option<Duration>,
    /// The bytes that one position's tables may take; 2 GiB by default. A count that needs more is made in slices,
    /// which takes longer.
    pub memory_limit: usize,
    /// Whether one large count may use the current rayon pool. The answer is the same either way.
    pub parallel: bool,
    /// Picks among plans for counts that are expensive. An exact answer never depends on it, so
    /// counting with two seeds is a check.
    pub plan_seed: u32,
    /// Lets another thread watch or stop the work.
    pub monitor: Option<Arc<Monitor>>,
    /// Whether to gather [`Stats`](crate::Stats).
    pub stats: bool,
    /// Whether `auto` stays exact for as long as it does for a question.
    pub(crate) prefers_exact: bool,
    /// Whether a search or an estimate can stand in for the count, so that one that is sure to fail is not tried.
    pub(crate) has_fallback: bool,
    /// Whether a question will make a count of its own, so that an expensive first one may stop at its plan.
    pub(crate) needs_only_plan: bool,
    /// When the clock started, if it has.
    pub(crate) started: Option<Instant>,
}

impl Options {
    pub(crate) const DEFAULT_SECONDS: u64 = 60;
    pub(crate) const DEFAULT_MEBIBYTES: usize = 2048;

    /// Starts the clock, unless it is running already. All calls that are given the result share one time
    /// limit, where otherwise each has the whole of it.
    #[must_use]
    pub fn start(&self) -> Self {
        Self { started: self.started.or_else(|| Some(Instant::now())), ..self.clone() }
    }

    /// The options of a position whose reading has used some of its time.
    pub(crate) fn after(&self, spent: Duration) -> Self {
        Self { time_limit: self.time_limit.map(|limit| limit.saturating_sub(spent)), ..self.clone() }
    }

    /// The options of a first stage, which must end when `share` of the time limit has passed.
    pub(crate) fn until(&self, share: f64) -> Self {
        let part = |limit: Duration| Duration::try_from_secs_f64(limit.as_secs_f64() * share).ok();
        Self { time_limit: self.time_limit.and_then(part), ..self.clone() }
    }

    /// These options, for a client that has no use for an estimate.
    pub(crate) fn without_estimate(&self) -> Self {
        Self { estimate: Estimation::Never, ..self.clone() }
    }

    /// What is left of the limits.
    pub(crate) fn budget(&self) -> Budget {
        let deadline = |limit| self.started.unwrap_or_else(Instant::now).checked_add(limit);
        Budget::new(self.time_limit.and_then(deadline), self.memory_limit, self.monitor.clone(), self.stats)
    }

    /// These options, for a position that questions are put to. People ask those for their fractions.
    pub(crate) fn for_questions(&self) -> Self {
        Self { prefers_exact: true, ..self.clone() }
    }

    /// People write irregular constraints and priors by hand, and so they too expect fractions.
    pub(crate) fn context<'a>(&self, problem: &Problem, budget: &'a Budget) -> Context<'a> {
        let prefers_exact =
            self.prefers_exact || !problem.has_only_clues() || problem.cells_with_priors().len() > 0;
        Context {
            budget,
            parallel: self.parallel,
            seed: self.plan_seed.into(),
            arithmetic: self.arithmetic,
            prefers_exact,
            most_nanoseconds: self.time_limit.map_or(f64::INFINITY, |limit| limit.as_nanos() as f64),
        }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            flags: Flags::default(),
            density: None,
            scope: Scope::default(),
            arithmetic: Arithmetic::default(),
            estimate: Estimation::default(),
            estimate_error: 1e-4,
            time_limit: Some(Duration::from_secs(Self::DEFAULT_SECONDS)),
            memory_limit: Self::DEFAULT_MEBIBYTES << 20,
            parallel: false,
            plan_seed: 0,
            monitor: None,
            stats: false,
            prefers_exact: false,
            has_fallback: false,
            needs_only_plan: false,
            started: None,
        }
    }
}
