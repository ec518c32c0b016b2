//! Playing a game out: all that logic allows, and a policy's guess when it runs out.

use super::policy::any_hidden;
use super::referee::analyse_dealt;
use super::{Dice, Game, LocalRules, Policy, Rules, State};
use crate::Arithmetic;
use crate::analysis::{Analysis, Options, Scope, Status};
use crate::board::Position;
use crate::budget::Limit;
use crate::error::{Error, Result};

/// Options for seeded work, which must not depend on the clock.
pub(crate) fn untimed(scope: Scope) -> Options {
    Options { scope, arithmetic: Arithmetic::Float, time_limit: None, ..Options::default() }
}

/// How a game ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// Every safe cell is open.
    Won,
    /// A mine was clicked.
    Lost,
    /// The policy would not guess.
    GaveUp,
    /// A position could not be counted within the limits.
    Unfinished(Limit),
}

/// The result of one game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// How it ended.
    pub ending: Ending,
    /// Clicks that were not provably safe. The first click is not counted.
    pub guesses: u64,
    /// Mines that were proved by the end; in a won game, all.
    pub mines_found: usize,
}

/// Looks on while a game is played.
pub(crate) trait Spectator {
    /// Which deductions may pass without a count, and so unseen by [`Self::counted`].
    fn local_rules(&self) -> LocalRules {
        LocalRules::Pairs
    }

    /// After every click but the first, unless it ends the game.
    fn clicked(&mut self, _: &Position) {}

    /// After each count, before anything is done about it. A limit ends the game.
    fn counted(&mut self, _: &Position, _: &Analysis) -> std::result::Result<(), Limit> {
        Ok(())
    }

    /// When nothing is provably safe, and every provable mine is flagged.
    fn stuck(&mut self, _: &Position) {}
}

impl Spectator for () {}

/// Plays games on one thread, with a policy of your own or a built-in one.
///
/// ```
/// use mineproof::play::{Ending, FirstClick, Player, Rules, Strategy};
///
/// let rules = Rules::new("beginner".parse()?, FirstClick::Opening, None)?;
/// let mut player = Player::new(rules, Strategy::Safest.policy());
/// let mut wins = 0;
/// for number in 0..100 {
///     wins += u32::from(player.play(1, number)?.ending == Ending::Won);
/// }
/// assert!(wins > 90);
/// # Ok::<(), mineproof::Error>(())
/// ```
pub struct Player {
    pub(crate) game: Game,
    policy: Box<dyn Policy>,
    pub(crate) options: Options,
}

impl Player {
    /// A player of games under `rules`.
    pub fn new(rules: Rules, policy: Box<dyn Policy>) -> Self {
        Self { game: Game::undealt(rules), policy, options: untimed(Scope::Probabilities) }
    }

    /// Plays game `number` of `seed`: the same game that a simulation plays.
    ///
    /// # Errors
    /// If the policy fails, or chooses a cell that is not hidden.
    pub fn play(&mut self, seed: u64, number: u64) -> Result<Outcome> {
        self.play_before(&mut (), seed, number)
    }

    /// The game that was played last.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Plays on from any point of a game under the same rules. It is for the benchmarks, and may change.
    #[doc(hidden)]
    pub fn play_on(&mut self, game: Game) -> Result<&Game> {
        self.game = game;
        self.play_out(&mut (), &mut Dice::new(0, b"policy", 0)).map(|_| &self.game)
    }

    pub(crate) fn play_before(
        &mut self,
        spectator: &mut impl Spectator,
        seed: u64,
        number: u64,
    ) -> Result<Outcome> {
        self.game.deal(seed, number);
        self.play_out(spectator, &mut Dice::new(seed, b"policy", number))
    }

    /// Plays the game that has been dealt to its end.
    pub(crate) fn play_out(&mut self, spectator: &mut impl Spectator, dice: &mut Dice) -> Result<Outcome> {
        let mut guesses = 0;
        let ending = loop {
            match self.game.state() {
                State::Won => break Ending::Won,
                State::Lost => break Ending::Lost,
                State::Playing => {}
            }
            if self.game.click_obvious(self.policy.only_rules().unwrap_or(spectator.local_rules())) {
                if self.game.state() == State::Lost {
                    return Err(Error::Internal("a cell that was proved safe is a mine".into()));
                }
            } else if self.policy.only_rules().is_some() {
                let Some(cell) = any_hidden(self.game.position(), dice) else { break Ending::GaveUp };
                guesses += 1;
                self.game.open(cell)?;
            } else {
                let analysis = match self.count(spectator)? {
                    Ok(Some(analysis)) => analysis,
                    Ok(None) => continue,
                    Err(limit) => break Ending::Unfinished(limit),
                };
                spectator.stuck(self.game.position());
                let Some(cell) = self.policy.guess(self.game.position(), &analysis, dice)? else {
                    break Ending::GaveUp;
                };
                guesses += 1;
                self.game.open(cell)?;
            }
            if self.game.state() == State::Playing {
                spectator.clicked(self.game.position());
            }
        };
        Ok(Outcome { ending, guesses, mines_found: self.game.mines_found() })
    }

    /// Counts the position and notes what is forced. Gives the analysis if no cell is safe.
    fn count(
        &mut self,
        spectator: &mut impl Spectator,
    ) -> Result<std::result::Result<Option<Analysis>, Limit>> {
        if let Err(limit) = self.options.budget().check() {
            return Ok(Err(limit));
        }
        let analysis = analyse_dealt(self.game.position(), &self.options)?;
        if let Err(limit) = spectator.counted(self.game.position(), &analysis) {
            return Ok(Err(limit));
        }
        for forced in analysis.forced() {
            self.game.conclude(forced.cell, forced.mine);
        }
        match analysis.status() {
            _ if analysis.forced().iter().any(|forced| !forced.mine) => Ok(Ok(None)),
            Status::Partial(limit) => Ok(Err(*limit)),
            _ => Ok(Ok(Some(analysis))),
        }
    }
}
