//! Limits on size, time and memory, and a window on work in progress. The core's only clock is here.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;
#[cfg(not(target_family = "wasm"))]
pub(crate) use std::time::Instant;

use serde::Serialize;
// In a browser, the standard library has no clock.
#[cfg(target_family = "wasm")]
pub(crate) use web_time::Instant;

/// The most cells that a board or a problem may have (4096 x 4096).
pub const MAX_CELLS: usize = 1 << 24;

/// What stopped the work.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Limit {
    /// The time limit passed.
    Time,
    /// The rest needs more memory than is allowed.
    Memory,
    /// [`Monitor::cancel`] was called.
    Cancelled,
    /// No higher limit would help: an estimate can get no further on this position.
    Method,
}

impl std::fmt::Display for Limit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Time => "the time limit",
            Self::Memory => "the memory limit",
            Self::Cancelled => "a cancellation",
            Self::Method => "the limit of the method",
        })
    }
}

impl std::error::Error for Limit {}

/// Lets another thread watch an analysis, or stop it.
#[derive(Debug, Default)]
pub struct Monitor {
    cancelled: AtomicBool,
    progress: AtomicU32,
    /// Asked at each check whether to stop, for a caller that has no other thread to watch from.
    must_stop: Option<fn() -> bool>,
}

impl Monitor {
    #[cfg(feature = "python")]
    pub(crate) fn asking(must_stop: fn() -> bool) -> Self {
        Self { must_stop: Some(must_stop), ..Self::default() }
    }

    fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed) || self.must_stop.is_some_and(|must_stop| must_stop())
    }

    /// Makes every analysis that uses this monitor end promptly, with [`Limit::Cancelled`].
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Roughly how much of the current count is done, from 0 to 1.
    pub fn progress(&self) -> f32 {
        f32::from_bits(self.progress.load(Relaxed))
    }
}

/// The limits on one position, with the clock running.
#[derive(Debug, Clone)]
pub(crate) struct Budget {
    deadline: Option<Instant>,
    /// Bytes that the tables of a count may take.
    pub memory: usize,
    monitor: Option<Arc<Monitor>>,
    /// The most bytes that [`Self::require`] has granted, if anybody wants to know.
    peak: Option<Arc<AtomicUsize>>,
    /// The part of all the progress that this work stands for.
    stage: Range<f64>,
}

impl Budget {
    pub fn new(deadline: Option<Instant>, memory: usize, monitor: Option<Arc<Monitor>>, stats: bool) -> Self {
        Self { deadline, memory, monitor, peak: stats.then(Arc::default), stage: 0.0..1.0 }
    }

    /// For work that is bounded in steps, because its result must not depend on the clock.
    pub fn untimed(memory: usize) -> Self {
        Self::new(None, memory, None, false)
    }

    /// Fails once the work must stop. It reads the clock, so hot loops call it sparingly.
    pub fn check(&self) -> Result<(), Limit> {
        if self.monitor.as_ref().is_some_and(|monitor| monitor.is_cancelled()) {
            return Err(Limit::Cancelled);
        }
        match self.deadline {
            Some(deadline) if Instant::now() >= deadline => Err(Limit::Time),
            _ => Ok(()),
        }
    }

    /// As [`Self::check`], but it also fails unless there is time left for work that cannot be interrupted, and
    /// is expected to take this long. Work of under a tenth of a second is let through.
    pub fn check_time_for(&self, nanoseconds: f64) -> Result<(), Limit> {
        match self.time_left() {
            Some(left) if nanoseconds > 1e8 + left.as_nanos() as f64 => Err(Limit::Time),
            _ => self.check(),
        }
    }

    /// Fails if tables of this many bytes in all do not fit.
    #[inline]
    pub fn require(&self, bytes: usize) -> Result<(), Limit> {
        if bytes > self.memory {
            return Err(Limit::Memory);
        }
        self.peak.iter().for_each(|peak| _ = peak.fetch_max(bytes, Relaxed));
        Ok(())
    }

    /// The same budget, with a peak of its own that starts at zero.
    pub fn with_own_peak(&self) -> Self {
        Self { peak: Some(Arc::default()), ..self.clone() }
    }

    pub fn peak_memory(&self) -> usize {
        self.peak.as_ref().map_or(0, |peak| peak.load(Relaxed))
    }

    /// The budget of a stage that must end early, leaving later ones `reserve` of the time that is left now.
    pub fn keeping_back(&self, reserve: impl FnOnce(Duration) -> Duration) -> Self {
        let deadline = self.deadline.zip(self.time_left()).map(|(deadline, left)| deadline - reserve(left));
        Self { deadline, ..self.clone() }
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// The same limits, for work that stands for this part of the progress.
    pub fn for_stage(&self, stage: Range<f64>) -> Self {
        Self { stage, ..self.clone() }
    }

    pub fn report(&self, progress: f64) {
        let progress = (self.stage.start + progress * (self.stage.end - self.stage.start)).min(1.0);
        if let Some(monitor) = &self.monitor {
            monitor.progress.store((progress as f32).to_bits(), Relaxed);
        }
    }
}
