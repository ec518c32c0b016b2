//! Many games, and what they add up to.

pub(crate) mod chart;
pub(crate) mod csv;
mod paired;
mod refereed;
mod report;
mod scorecard;
pub(crate) mod sweep;
mod tally;
pub(crate) mod text;
mod venue;
mod verdict;

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

pub use self::report::Report;
use self::scorecard::Scorecard;
pub use self::tally::{Tally, wilson};
pub(crate) use self::venue::{Bulletin, Entrant, Venue};
use super::hardness::Cores;
use super::run::{Run, Shard, Shards};
use super::solver::Agent;
use crate::analysis::{Analysis, Flags, Status};
use crate::board::{Position, Record};
use crate::budget::{Budget, Limit};
use crate::error::{Error, Result};
use crate::play::{
    BEST_PLAY_REVISION, Effort, Ending, Game, LocalRules, Player, Referee, Rules, Spectator, Strategy,
};

/// The name under which its journals are kept.
pub(crate) const COMMAND: &str = "simulate";
/// The most games that one board may be given, so that no sum can overflow.
pub const MAX_GAMES: u64 = 100_000_000_000;

/// Games `0..games` of a seed, on each of some boards.
///
/// ```
/// use mineproof::lab::simulate::Simulation;
/// use mineproof::play::{FirstClick, Rules, Strategy};
///
/// let rules = Rules::new("beginner".parse()?, FirstClick::Safe, None)?;
/// let reports = Simulation::new(vec![rules], Strategy::Safest, 500, 1).run()?;
/// let [low, high] = reports[0].tally.interval();
/// assert!(0.8 < low && high < 1.0);
/// # Ok::<(), mineproof::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Simulation {
    /// The boards, with their first clicks.
    pub boards: Vec<Rules>,
    /// How to guess.
    pub policy: Strategy,
    /// How hard [`Strategy::Best`] thinks. Other policies ignore it.
    #[serde(default = "usual_effort")]
    pub effort: Effort,
    /// The number of games on each board.
    pub games: u64,
    /// Game `i` depends only on this, `i` and the rules.
    pub seed: u64,
    /// Whether to measure each game's largest minimal core, which is slow.
    pub cores: bool,
    /// Bytes that one count may take, in place of the engine's default.
    pub memory_limit: Option<usize>,
    /// The time that one game may take. A game that needs more is unfinished, so the tally then depends on the clock.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_limit: Option<Duration>,
    /// The outside agent that plays, if one does. The policy then plays the same games, for comparison.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) solver: Option<Entrant>,
    /// Whether the games' moves are kept.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) record: bool,
}

/// What one thread keeps while it plays on one board.
struct Seat {
    board: u64,
    player: Player,
    referee: Option<Referee>,
}

fn usual_effort() -> Effort {
    Effort::SIMULATION
}

/// One item of the run, and one line of its journal: consecutive games on one board.
#[derive(Default, Serialize, Deserialize)]
struct GameBlock {
    #[serde(flatten)]
    tally: Tally,
    microseconds: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    scorecard: Option<Scorecard>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    records: Vec<String>,
}

impl Simulation {
    /// A simulation at the usual effort, which measures no cores.
    pub fn new(boards: Vec<Rules>, policy: Strategy, games: u64, seed: u64) -> Self {
        Self {
            boards,
            policy,
            effort: usual_effort(),
            games,
            seed,
            cores: false,
            memory_limit: None,
            time_limit: None,
            solver: None,
            record: false,
        }
    }

    /// Plays the games on every core, and reports on each board.
    ///
    /// # Errors
    /// If there are no games, or more than [`MAX_GAMES`].
    pub fn run(&self) -> Result<Vec<Report>> {
        self.run_at(&Venue::default(), |_| Ok(()))
    }

    /// The same, perhaps with a journal or for one shard.
    pub(crate) fn run_at(
        &self,
        venue: &Venue,
        mut tell: impl FnMut(Bulletin) -> Result<()> + Send,
    ) -> Result<Vec<Report>> {
        let threads = venue.threads.or(self.solver.as_ref().map(|_| 1));
        let run = self.plan()?.with_part(&venue.part).threads(threads);
        let run = if venue.progress { run.progress("games") } else { run };
        let mut reports = self.empty_reports(venue.part.shard.filter(|&shard| shard != Shard::WHOLE));
        let start = || Ok((None, self.solver.as_ref().map(|entrant| venue.agent_for(entrant))));
        let work = |(seat, agent): &mut (Option<Seat>, Option<Box<dyn Agent + '_>>), item: u64| {
            let board = item / self.blocks_a_board();
            seat.take_if(|seat| seat.board != board);
            self.play_block(
                seat.get_or_insert_with(|| self.seat(board, venue)),
                agent,
                item % self.blocks_a_board(),
            )
        };
        run.execute(start, work, |item, block| self.credit(&mut reports, item, block, &mut tell))?;
        Ok(reports)
    }

    /// Whether the run that made these journals kept its games' moves, and whether an agent played them.
    pub(crate) fn kept_in(shards: &Shards) -> Result<(bool, bool)> {
        shards.parameters().map(|simulation: Self| (simulation.record, simulation.solver.is_some()))
    }

    /// The reports that an unsharded run gives.
    pub(crate) fn merge(
        shards: &Shards,
        mut tell: impl FnMut(Bulletin) -> Result<()>,
    ) -> Result<Vec<Report>> {
        let simulation: Self = shards.parameters()?;
        if simulation.items()? != shards.items() || simulation.boards.is_empty() {
            return Err(damaged_header());
        }
        let mut reports = simulation.empty_reports(None);
        shards.replay(|item, block| simulation.credit(&mut reports, item, block, &mut tell))?;
        Ok(reports)
    }

    fn plan(&self) -> Result<Run> {
        let mut parameters = serde_json::json!(self);
        if self.policy == Strategy::Best {
            parameters["revision"] = BEST_PLAY_REVISION.into();
        } else if let Some(fields) = parameters.as_object_mut() {
            fields.remove("effort");
        }
        Run::new(COMMAND, &parameters, self.items()?)
    }

    fn items(&self) -> Result<u64> {
        if !(1..=MAX_GAMES).contains(&self.games) {
            return Err(Error::Invalid(format!("the number of games must be from 1 to {MAX_GAMES}")));
        }
        Ok(self.blocks_a_board() * self.boards.len() as u64)
    }

    /// Enough blocks to keep shards even and the bar moving; few enough to keep the journal small.
    /// Journals rely on this rule, so it must not change.
    fn block_size(&self) -> u64 {
        (self.games / 2000).clamp(1, 1000)
    }

    fn blocks_a_board(&self) -> u64 {
        self.games.div_ceil(self.block_size())
    }

    fn seat(&self, board: u64, venue: &Venue) -> Seat {
        let rules = self.boards[board as usize];
        let mut player = Player::new(rules, self.policy.policy_with(self.effort));
        player.options.memory_limit = self.memory_limit.unwrap_or(player.options.memory_limit);
        player.options.time_limit = self.time_limit;
        player.options.monitor = venue.monitor.clone();
        // The referee's clock starts afresh for each count, because the agent's time is not ours.
        let referee = self.solver.as_ref().map(|_| Referee::new(rules, player.options.clone()));
        Seat { board, player, referee }
    }

    fn play_block(
        &self,
        seat: &mut Seat,
        agent: &mut Option<Box<dyn Agent + '_>>,
        block: u64,
    ) -> Result<GameBlock> {
        let (started, first) = (Instant::now(), block * self.block_size());
        let (Seat { player, referee, .. }, mut block) = (seat, GameBlock::default());
        for number in first..self.games.min(first + self.block_size()) {
            player.options.started = self.time_limit.map(|_| Instant::now());
            let mut watch = LargestCore { size: 0, budget: player.options.budget() };
            let mut outcome = match self.cores {
                true => player.play_before(&mut watch, self.seed, number)?,
                false => player.play(self.seed, number)?,
            };
            let mut game = player.game();
            if let Some((agent, referee)) = agent.as_deref_mut().zip(referee.as_mut()) {
                let (card, policy) = (block.scorecard.get_or_insert_default(), outcome.ending);
                outcome = refereed::play(agent, referee, card, (self.seed, number))?;
                card.paired.record(outcome.ending == Ending::Won, policy);
                game = referee.game();
            }
            // A game that was cancelled halfway must not reach the journal.
            if watch.budget.check() == Err(Limit::Cancelled) {
                return Err(Error::Invalid("the simulation was cancelled".into()));
            }
            block.tally.record(outcome, watch.size);
            block.records.extend(self.record.then(|| record_line(game, number)).transpose()?);
        }
        Ok(GameBlock { microseconds: started.elapsed().as_micros() as u64, ..block })
    }

    fn empty_reports(&self, shard: Option<Shard>) -> Vec<Report> {
        self.boards.iter().map(|&rules| Report::empty(self, rules, shard)).collect()
    }

    fn credit(
        &self,
        reports: &mut [Report],
        item: u64,
        block: GameBlock,
        tell: &mut impl FnMut(Bulletin) -> Result<()>,
    ) -> Result<()> {
        let board = (item / self.blocks_a_board()) as usize;
        let games = self.block_size().min(self.games - item % self.blocks_a_board() * self.block_size());
        let is_as_planned = block.tally.games == games
            && block.records.len() as u64 == if self.record { games } else { 0 }
            && block.scorecard.is_some() == self.solver.is_some()
            && (self.cores || block.tally.core_max == 0)
            && block.tally.mines_found <= games * self.boards[board].board().mines() as u64;
        if !is_as_planned {
            return Err(damaged_header());
        }
        let report = &mut reports[board];
        report.tally.add(&block.tally);
        report.elapsed += Duration::from_micros(block.microseconds);
        if let Some(((_, card), later)) = report.solver.as_mut().zip(block.scorecard) {
            let known = card.faults.len();
            card.add(later);
            card.faults[known..].iter().try_for_each(|forfeit| tell(Bulletin::Fault(forfeit)))?;
        }
        block.records.iter().try_for_each(|line| tell(Bulletin::Game(line)))
    }
}

fn damaged_header() -> Error {
    Error::Invalid("the journal's header is damaged: its games and records differ".into())
}

/// The line that `review` reads, with its line ending.
pub(crate) fn record_line(game: &Game, number: u64) -> Result<String> {
    Ok(format!("{}\n", Record::new(game.layout(), game.moves())?.with_game(number)))
}

/// The largest core of any cell that is forced at a moment when single clues are stuck.
struct LargestCore {
    size: usize,
    budget: Budget,
}

impl Spectator for LargestCore {
    fn local_rules(&self) -> LocalRules {
        LocalRules::SingleClues
    }

    fn counted(&mut self, position: &Position, analysis: &Analysis) -> std::result::Result<(), Limit> {
        if let Status::Partial(limit) = analysis.status() {
            return Err(*limit);
        }
        let sizes = Cores::new(position, analysis, Flags::Trust, &self.budget).sizes(analysis)?;
        self.size = sizes.into_iter().fold(self.size, usize::max);
        Ok(())
    }
}
