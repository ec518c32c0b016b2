//! What an analysis did, for those who ask.

use std::time::Duration;

use crate::budget::Instant;

/// The size of a count, and where its time went. Only `components` is the same in every release.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The sets of clues that share no cell, once single clues and pairs of them have been applied.
    pub components: usize,
    /// The most clues that the plan holds open at once.
    pub width: usize,
    /// The rows of all tables, less dead ones that were pruned.
    /// A state is one combination of partial sums of the open clues.
    pub states: usize,
    /// The pairs of states that were joined.
    pub pairs: usize,
    /// The most bytes that the tables took at once, as the memory limit counts them.
    pub memory: usize,
    /// The stages that ran, in order: `deduce`, `total`, `plan`, `compile`, `evaluate`, `slices`, `total` again
    /// and `estimate`. For the forced cells alone they are `layout`, `total` and `deduce`.
    pub stages: Vec<(&'static str, Duration)>,
}

/// Gathers [`Stats`] if they are wanted, and otherwise does not even read the clock.
#[derive(Debug, Default)]
pub(super) struct Recorder(Option<(Box<Stats>, Instant)>);

impl Recorder {
    pub fn start(wanted: bool) -> Self {
        Self(wanted.then(|| (Box::default(), Instant::now())))
    }

    /// Notes that a stage has ended, and lets it fill in what it knows.
    pub fn end(&mut self, stage: &'static str, fill: impl FnOnce(&mut Stats)) {
        if let Some((stats, started)) = &mut self.0 {
            stats.stages.push((stage, started.elapsed()));
            fill(stats);
            *started = Instant::now();
        }
    }

    pub fn finish(self, memory: usize) -> Option<Box<Stats>> {
        self.0.map(|(stats, _)| Box::new(Stats { memory, ..*stats }))
    }
}
