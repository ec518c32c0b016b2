//! The result for one board, and its JSON form.

use std::time::Duration;

use serde::Serialize;

use super::scorecard::{Conduct, Forfeit, Scorecard, Smallest};
use super::{Simulation, Tally};
use crate::lab::run::Shard;
use crate::play::{Effort, Rules, Strategy};
use crate::render::json::SCHEMA;

/// The games on one board.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Report {
    /// The board and its first click.
    pub rules: Rules,
    /// How guesses were made.
    pub policy: Strategy,
    /// The policy's effort, if it has one.
    pub effort: Option<Effort>,
    /// The seed.
    pub seed: u64,
    /// What the games add up to.
    pub tally: Tally,
    /// The time spent playing, summed over threads, shards and resumed runs.
    pub elapsed: Duration,
    /// The outside agent that played, if one did. `tally` is then the agent's, and `policy` what it is set beside.
    pub(crate) solver: Option<(String, Scorecard)>,
    pub(super) cores: bool,
    pub(super) shard: Option<Shard>,
}

impl Report {
    pub(super) fn empty(simulation: &Simulation, rules: Rules, shard: Option<Shard>) -> Self {
        let Simulation { policy, seed, cores, .. } = *simulation;
        let effort = (policy == Strategy::Best).then_some(simulation.effort);
        let solver =
            simulation.solver.as_ref().map(|entrant| (entrant.command.clone(), Scorecard::default()));
        let (tally, elapsed) = (Tally::default(), Duration::ZERO);
        Self { rules, policy, effort, seed, tally, elapsed, solver, cores, shard }
    }

    pub(crate) fn scorecard(&self) -> Option<&Scorecard> {
        self.solver.as_ref().map(|(_, card)| card)
    }

    /// How many games a limit cut short, those of the policy that an agent is set beside included.
    pub(crate) fn unfinished(&self) -> u64 {
        self.tally.unfinished + self.scorecard().map_or(0, |card| card.paired.unfinished)
    }

    pub(super) fn policy_title(&self) -> String {
        let effort = self.effort.map(|effort| format!(" at effort {effort}")).unwrap_or_default();
        format!("policy {}{effort}", self.policy)
    }

    /// `None` if there were no games, as on a shard that got none.
    pub(super) fn per_game(&self, sum: u64) -> Option<f64> {
        (self.tally.games > 0).then(|| sum as f64 / self.tally.games as f64)
    }

    /// The share of the mines that were proved.
    pub(super) fn mines_found(&self) -> Option<f64> {
        let mines = self.rules.board().mines() as f64;
        self.per_game(self.tally.mines_found).map(|found| if mines > 0.0 { found / mines } else { 1.0 })
    }

    pub(super) fn mean_core(&self) -> Option<f64> {
        self.per_game(self.tally.core_sum).filter(|_| self.cores)
    }

    pub(super) fn max_core(&self) -> Option<u64> {
        self.cores.then_some(self.tally.core_max)
    }

    pub(super) fn standard_errors(&self) -> StandardErrors {
        let (tally, mines) = (self.tally, self.rules.board().mines().max(1) as f64);
        let of_mean = |sum: u64, at: usize| tally.standard_error(sum, tally.squares?[at]);
        StandardErrors {
            win_rate_se: tally.standard_error(tally.wins, tally.wins),
            no_guess_rate_se: tally.standard_error(tally.no_guess_wins, tally.no_guess_wins),
            guesses_per_game_se: of_mean(tally.guesses, 0),
            mines_found_se: of_mean(tally.mines_found, 1).map(|error| error / mines),
            mean_core_se: of_mean(tally.core_sum, 2).filter(|_| self.cores),
        }
    }

    pub(super) fn elapsed_ms(&self) -> f64 {
        self.elapsed.as_micros() as f64 / 1e3
    }

    pub(crate) fn json(&self, timing: bool, errors: bool) -> impl Serialize {
        let tally = self.tally;
        SimulationJson {
            schema: SCHEMA,
            rules: self.rules,
            policy: self.solver.is_none().then_some(self.policy),
            effort: self.effort.filter(|_| self.solver.is_none()),
            solver: self.solver.as_ref().map(|(command, _)| command.as_str()),
            seed: self.seed,
            shard: self.shard,
            games: tally.games,
            wins: tally.wins,
            no_guess_wins: tally.no_guess_wins,
            unfinished: tally.unfinished,
            win_rate: self.per_game(tally.wins),
            interval: tally.interval(),
            no_guess_rate: self.per_game(tally.no_guess_wins),
            no_guess_interval: tally.no_guess_interval(),
            guesses: tally.guesses,
            guesses_per_game: self.per_game(tally.guesses),
            mines_found: self.mines_found(),
            mean_core: self.mean_core(),
            max_core: self.max_core(),
            errors: errors.then(|| self.standard_errors()),
            elapsed_ms: timing.then(|| self.elapsed_ms()),
            refereed: self.scorecard().map(|Scorecard { counts, paired, smallest, faults }| RefereedJson {
                counts,
                paired: PairedJson {
                    policy: self.policy,
                    effort: self.effort,
                    wins: paired.wins,
                    unfinished: paired.unfinished,
                    only_solver: paired.only_solver,
                    only_policy: paired.only_policy,
                    mean_difference: paired.difference(tally.games),
                    difference: paired.interval(tally.games),
                },
                smallest,
                faults,
            }),
        }
    }
}

/// Each is that of the mean whose name it has. There is none for fewer than two games.
#[derive(Serialize)]
pub(super) struct StandardErrors {
    pub win_rate_se: Option<f64>,
    pub no_guess_rate_se: Option<f64>,
    pub guesses_per_game_se: Option<f64>,
    pub mines_found_se: Option<f64>,
    pub mean_core_se: Option<f64>,
}

#[derive(Serialize)]
struct SimulationJson<'a> {
    schema: u32,
    #[serde(flatten)]
    rules: Rules,
    #[serde(skip_serializing_if = "Option::is_none")]
    policy: Option<Strategy>,
    #[serde(skip_serializing_if = "Option::is_none")]
    effort: Option<Effort>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solver: Option<&'a str>,
    seed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<Shard>,
    games: u64,
    wins: u64,
    no_guess_wins: u64,
    unfinished: u64,
    win_rate: Option<f64>,
    interval: [f64; 2],
    no_guess_rate: Option<f64>,
    no_guess_interval: [f64; 2],
    guesses: u64,
    guesses_per_game: Option<f64>,
    mines_found: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mean_core: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_core: Option<u64>,
    #[serde(flatten)]
    errors: Option<StandardErrors>,
    #[serde(skip_serializing_if = "Option::is_none")]
    elapsed_ms: Option<f64>,
    #[serde(flatten)]
    refereed: Option<RefereedJson<'a>>,
}

#[derive(Serialize)]
struct RefereedJson<'a> {
    #[serde(flatten)]
    counts: &'a Conduct,
    paired: PairedJson,
    smallest: &'a Smallest,
    faults: &'a [Forfeit],
}

#[derive(Serialize)]
struct PairedJson {
    policy: Strategy,
    #[serde(skip_serializing_if = "Option::is_none")]
    effort: Option<Effort>,
    wins: u64,
    unfinished: u64,
    only_solver: u64,
    only_policy: u64,
    mean_difference: Option<f64>,
    difference: [f64; 2],
}
