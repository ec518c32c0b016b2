//! The limits on the search for one item.
//!
//! A seed gives the same board whatever the limits are, so a limit must never steer a search. Once one is reached
//! the search ends, and what it found is thrown away.

use std::cell::Cell;

use crate::analysis::{Analysis, Options, Scope, Status, analyze};
use crate::board::Position;
use crate::budget::Limit;
use crate::error::Result;
use crate::play::{Player, Rules, Spectator, Strategy, untimed};

pub struct SearchLimits {
    options: Options,
    reached: Cell<Option<Limit>>,
}

impl SearchLimits {
    /// The usual memory limit is a part of what a seed means, since a position past it scores nothing. So a
    /// higher one is not used, and only a lower one ends the search.
    pub fn new(limits: &Options) -> Self {
        let (limits, usual) = (limits.start(), untimed(Scope::Probabilities));
        let options = Options {
            time_limit: limits.time_limit,
            memory_limit: limits.memory_limit.min(usual.memory_limit),
            monitor: limits.monitor,
            started: limits.started,
            ..usual
        };
        Self { options, reached: Cell::new(None) }
    }

    /// The options for counting a position.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Hears of a limit that stopped a part of the work.
    pub fn note(&self, limit: Limit) {
        if limit != Limit::Memory || self.options.memory_limit < Options::DEFAULT_MEBIBYTES << 20 {
            self.stop(limit);
        }
    }

    /// Hears of a limit without which the search cannot go on.
    pub fn stop(&self, limit: Limit) {
        self.reached.set(self.reached.get().or(Some(limit)));
    }

    /// The limit that ends the search, if there is one.
    pub fn reached(&self) -> Option<Limit> {
        self.options.budget().check().err().or(self.reached.get())
    }

    pub fn analyze(&self, position: &Position, scope: Scope) -> Result<Analysis> {
        let analysis = analyze(position, &Options { scope, ..self.options.without_estimate() })?;
        self.note_status(&analysis);
        Ok(analysis)
    }

    /// A player that keeps to the limits, provided that they are its spectator too.
    pub fn player(&self, rules: Rules, strategy: Strategy) -> Player {
        let mut player = Player::new(rules, strategy.policy());
        player.options = self.options.clone();
        player
    }

    fn note_status(&self, analysis: &Analysis) {
        if let Status::Partial(limit) = analysis.status() {
            self.note(*limit);
        }
    }
}

impl Spectator for &SearchLimits {
    fn counted(&mut self, _: &Position, analysis: &Analysis) -> std::result::Result<(), Limit> {
        self.note_status(analysis);
        self.reached().map_or(Ok(()), Err)
    }
}
