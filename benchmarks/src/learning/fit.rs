//! Fitting the model to lessons from self-play.
//!
//! A move is decided by how the scores of rivals differ, which is a hundredth of how positions
//! differ. So the main term of the loss is on those differences, and the level gets just enough
//! weight to make a score a rough estimate.

use std::sync::Arc;

use mineproof::Result;
use mineproof::play::tuning::{Choice, Model};
use mineproof::play::{Dice, FirstClick, Rules};
use rayon::prelude::*;

use super::{gradient, rollouts, solved};

/// Each board, with the games that are played on it for each hundred of a round: with rollouts, and for
/// their endings. The small dense board gets to endings like expert's sooner.
const BOARDS: [(&str, FirstClick, u64, u64); 5] = [
    ("expert", FirstClick::Safe, 45, 80),
    ("expert", FirstClick::Opening, 13, 0),
    ("intermediate", FirstClick::Safe, 14, 50),
    ("beginner", FirstClick::Safe, 28, 100),
    ("16x16x54", FirstClick::Safe, 0, 80),
];
/// The share of a round that one player plays, in hundreds of games.
const SHIFT: u64 = 100;
/// Rollouts are noisy, so the scores that following lines gave count for more: they hold what all the
/// earlier rounds taught. Exact values count for most.
const ROLLOUT_WEIGHT: f32 = 0.3;
const SCORE_WEIGHT: f32 = 0.7;
const EXACT_WEIGHT: f32 = 2.0;
/// Beside an error in how scores differ: one in how the branches taken differ, and one in their level.
const BRANCH_WEIGHT: f32 = 0.1;
const LEVEL_WEIGHT: f32 = 0.002;
/// A branch that is rarer than this, and was not taken, is left out.
const LEAST_CHANCE: f32 = 0.004;
const BATCH: usize = 64;
const EPOCHS: usize = 5;
const FIRST_STEP: f32 = 0.001;
const WEIGHT_DECAY: f32 = 0.02;

/// One close decision.
pub(super) struct Lesson {
    pub choice: Arc<Choice>,
    /// By rival, unless it was a mine: the branch that it took, and what that proved to be worth.
    /// It is empty if the rivals' scores are exact.
    pub results: Vec<Option<(usize, f32)>>,
}

/// The model after one more round of self-play, of this many hundred games with rollouts.
/// The result is the same on any number of threads.
///
/// # Errors
/// Only if the engine fails.
pub fn fit(mut model: Model, seed: u64, hundreds: u64) -> Result<Model> {
    let player = Arc::new(model.clone());
    let shift = |part: u64| {
        let (board, first_click, rolled, ended) = BOARDS[part as usize % BOARDS.len()];
        let rules = Rules::new(board.parse()?, first_click, None)?;
        let (first, size) = (part << 32, SHIFT.min(hundreds - part / BOARDS.len() as u64 * SHIFT));
        let mut lessons = rollouts::lessons(rules, player.clone(), seed, first..first + rolled * size)?;
        lessons.extend(solved::lessons(rules, player.clone(), seed, first..first + ended * size)?);
        Result::Ok(lessons)
    };
    let parts = 0..hundreds.div_ceil(SHIFT) * BOARDS.len() as u64;
    let lessons: Vec<_> = parts.into_par_iter().map(shift).collect::<Result<_>>()?;
    descend(&mut model, seed, lessons.iter().flatten().collect());
    Ok(model)
}

/// Adam, with a step that shrinks to nothing.
fn descend(model: &mut Model, seed: u64, mut lessons: Vec<&Lesson>) {
    let mut moments = vec![(0.0f32, 0.01f32); model.0.as_flattened_mut().len()];
    let (mut dice, count, mut step) = (Dice::new(seed, b"fit", 0), lessons.len(), 0);
    let steps = EPOCHS * count.div_ceil(BATCH);
    for _ in 0..EPOCHS {
        for batch in dice.choose(&mut lessons, count).chunks(BATCH) {
            let mut gradient = gradient::unfitted();
            batch.iter().for_each(|lesson| add_gradient(model, lesson, &mut gradient));
            step += 1;
            let rate = FIRST_STEP * (1.0 - step as f32 / steps as f32);
            let slopes = gradient.0.as_flattened_mut().iter().zip(&mut moments);
            for (weight, (slope, (mean, square))) in model.0.as_flattened_mut().iter_mut().zip(slopes) {
                *mean = 0.9 * *mean + 0.1 * slope;
                *square = 0.998 * *square + 0.002 * slope * slope;
                *weight -= rate * (*mean / (square.sqrt() + 1e-5) + WEIGHT_DECAY * *weight);
            }
        }
    }
}

/// In a rollout, the error in the branch taken stands for the error in a guess's score, and is zero for
/// a mine, whose chance is known exactly. It is charged to every branch, and not just the one taken: that
/// would compare rivals only where both are safe, and miss that some layouts are cheaper to lose.
fn add_gradient(model: &Model, Lesson { choice, results }: &Lesson, gradient: &mut Model) {
    let score_weight = if results.is_empty() { EXACT_WEIGHT } else { SCORE_WEIGHT };
    let (mut errors, mut misses, mut evaluated) = (Vec::new(), Vec::new(), Vec::new());
    for (rival, guess) in choice.scored.iter().enumerate() {
        let (result, mut score, mut miss) = (results.get(rival).copied().flatten(), 0.0, 0.0);
        for (at, branch) in guess.branches.iter().enumerate() {
            let target = result.filter(|&(taken, _)| taken == at).map(|(_, target)| target);
            let (value, activity) = model.evaluate(branch);
            score += branch.chance * value;
            miss += target.map_or(0.0, |target| ROLLOUT_WEIGHT * (value - target));
            if target.is_some() || branch.chance > LEAST_CHANCE {
                evaluated.extend(activity.map(|activity| (rival, target.is_some(), branch, activity)));
            }
        }
        misses.push(miss);
        errors.push(miss + score_weight * (score - guess.score));
    }
    let mean_error = errors.iter().sum::<f32>() / errors.len() as f32;
    let mean_miss = misses.iter().sum::<f32>() / results.iter().flatten().count() as f32;
    for (rival, is_taken, branch, activity) in &evaluated {
        let miss = misses[*rival];
        let own = if *is_taken { BRANCH_WEIGHT * (miss - mean_miss) + LEVEL_WEIGHT * miss } else { 0.0 };
        gradient::add(model, branch, activity, branch.chance * (errors[*rival] - mean_error) + own, gradient);
    }
}
