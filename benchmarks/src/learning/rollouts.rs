//! Finding out, by self-play, what rival guesses are really worth.
//!
//! At each close decision of a game, every rival is tried on the game's own layout and played on to
//! the end. The lines soon meet again, so they share most of their luck and most of their cost.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use mineproof::play::tuning::{Choice, Model, Settings};
use mineproof::play::{Effort, Game, Rules, State};
use mineproof::{Position, Result};

use super::fit::Lesson;
use super::self_play::{SelfPlay, branch_taken, luck, value};

/// The rest of a game corrects the estimate at its next guess without bias, but with noise, and
/// that is far larger in what the rivals share than in how they differ. These are the parts taken.
const TRUST_IN_DIFFERENCE: f32 = 0.75;
const TRUST_IN_LEVEL: f32 = 0.6;

/// Two views of a position's chance of winning.
#[derive(Clone, Copy)]
struct Worth {
    estimate: f32,
    /// The result, with the luck of its guesses taken off.
    played: f32,
}

struct RolloutPlayer {
    model: Arc<Model>,
    /// Plays out the trials, which are several times as many as the games.
    quick: SelfPlay,
    /// The positions met so far on this layout.
    seen: HashMap<Position, Worth>,
}

/// The close decisions of these games, each with what its rivals led to.
pub(super) fn lessons(rules: Rules, model: Arc<Model>, seed: u64, games: Range<u64>) -> Result<Vec<Lesson>> {
    let base = Settings { model: model.clone(), endgame_layouts: 511, ..Effort::SIMULATION.into() };
    let mut careful = SelfPlay::new(rules, Settings { rivals: 4, margin: 0.04, ..base.clone() });
    let quick = SelfPlay::new(rules, Settings { candidates: 5, rivals: 0, endgame_layouts: 255, ..base });
    let (mut trials, mut lessons) = (RolloutPlayer { model, quick, seen: HashMap::default() }, Vec::new());
    for number in games {
        trials.seen.clear();
        let mut game = careful.start(seed, number)?;
        while let Some(choice) = careful.choose(&game)?.filter(|choice| choice.win.is_none()) {
            if choice.scored.len() > 1 {
                lessons.push(trials.try_rivals(&game, choice.clone())?);
            }
            game = careful.open(&game, choice.cell)?;
        }
    }
    Ok(lessons)
}

impl RolloutPlayer {
    fn try_rivals(&mut self, game: &Game, choice: Arc<Choice>) -> Result<Lesson> {
        let mut trials = vec![None; choice.scored.len()];
        for (trial, guess) in trials.iter_mut().zip(&choice.scored) {
            if let Some(taken) = branch_taken(game, guess) {
                *trial = Some((taken, self.worth_after(game, guess.cell)?));
            }
        }
        let corrections = trials.iter().flatten().map(|(_, worth)| worth.played - worth.estimate);
        let shared = corrections.clone().sum::<f32>() / corrections.count() as f32;
        let target = |Worth { estimate, played }| {
            estimate + TRUST_IN_LEVEL * shared + TRUST_IN_DIFFERENCE * (played - estimate - shared)
        };
        let results = trials.iter().map(|trial| trial.map(|(taken, worth)| (taken, target(worth)))).collect();
        Ok(Lesson { choice, results })
    }

    fn worth_after(&mut self, before: &Game, cell: usize) -> Result<Worth> {
        let game = self.quick.open(before, cell)?;
        if game.state() == State::Lost {
            return Ok(Worth { estimate: 0.0, played: 0.0 });
        }
        if let Some(&worth) = self.seen.get(game.position()) {
            return Ok(worth);
        }
        let choice = self.quick.choose(&game)?;
        let estimate = value(&game, choice.as_deref());
        let played = match choice.filter(|choice| choice.win.is_none()) {
            Some(choice) => self.worth_after(&game, choice.cell)?.played - luck(&game, &choice, &self.model),
            None => estimate,
        };
        self.seen.insert(game.position().clone(), Worth { estimate, played });
        Ok(Worth { estimate, played })
    }
}
