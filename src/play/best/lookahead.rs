//! Scoring guesses by what they may lead to.

use super::counted::CountedPosition;
use super::explorer::Explorer;
use super::features::{Branch, Origin, describe};
use super::line::{DEPTH, Lines};
use super::settings::Settings;
use super::shortlist::shortlist;
use super::threats::Threats;
use crate::budget::Budget;

/// Boards larger than this get no look ahead.
const MOST_CELLS: usize = 1 << 16;
/// A guess is not scored if even a sequel this much better than any seen would not make it best.
const SURPRISE: f32 = 1.03;
/// How many of the position's best interior cells are kept in view in its sequels.
const INTERIOR_KEPT: usize = 8;
/// Guesses whose scores differ by less than this share are taken to be mirror images.
const TIE: f32 = 2e-6;

/// A guess that has been looked at.
#[derive(Debug, Clone)]
pub struct Scored {
    /// Its index, row by row.
    pub cell: usize,
    /// The estimated chance of winning.
    pub score: f32,
    /// Whether it was among the close rivals, whose lines were followed.
    pub is_rival: bool,
    /// One for each number that it may show.
    pub branches: Vec<Branch>,
}

/// Looks ahead from scenes of one grid.
#[derive(Debug, Default)]
pub(super) struct Lookahead {
    threats: Threats,
    guesser: Explorer,
    followers: [Explorer; DEPTH],
    in_view: Vec<usize>,
}

impl Lookahead {
    /// The natural logarithm of the position's number of layouts, if it is possible to look ahead.
    pub fn entropy(&mut self, counted: &CountedPosition, settings: &Settings) -> Option<f64> {
        self.guesser.probe.memory = settings.lookahead_memory;
        self.followers.iter_mut().for_each(|follower| follower.probe.memory = settings.lookahead_memory);
        (counted.risks.len() <= MOST_CELLS).then(|| self.guesser.probe.entropy(counted)).flatten()
    }

    /// Prepares to score the position's guesses. Returns those worth scoring, best first.
    pub fn enter(
        &mut self,
        counted: &CountedPosition,
        entropy: Option<f64>,
        settings: &Settings,
    ) -> Vec<usize> {
        self.threats.clear(counted);
        if let Some(entropy) = entropy.filter(|_| settings.threats) {
            self.threats.assess(counted, entropy, &mut self.guesser.probe);
        }
        let cells = shortlist(counted, &self.threats);
        self.in_view.clear();
        self.in_view.extend(cells.iter().filter(|&&cell| counted.is_interior(cell)).take(INTERIOR_KEPT));
        cells
    }

    /// Scores guesses of the position that was entered, best first. Dead cells come last if `shun_dead`.
    pub fn score(
        &mut self,
        counted: &CountedPosition,
        cells: &[usize],
        shun_dead: bool,
        settings: &Settings,
        budget: &Budget,
    ) -> Vec<Scored> {
        let mut scored: Vec<Scored> = Vec::new();
        let (mut best, mut best_if_safe) = (0.0f32, 0.0f32);
        for &cell in cells.iter().take(settings.candidates).take_while(|_| budget.check().is_ok()) {
            let safety = (1.0 - counted.risks[cell] as f32) * (1.0 - self.threats.relief[cell]);
            if scored.len() >= 3 && safety * best_if_safe * SURPRISE < best {
                continue;
            }
            let Some(guess) = self.guess(counted, cell, None, settings) else { continue };
            if guess.branches.len() > 1 {
                (best, best_if_safe) = (best.max(guess.score), best_if_safe.max(guess.score / safety));
            }
            scored.push(guess);
        }
        let is_shunned = |guess: &Scored| shun_dead && guess.branches.len() < 2;
        scored.sort_by(|a, b| is_shunned(a).cmp(&is_shunned(b)).then(b.score.total_cmp(&a.score)));
        let living = scored.partition_point(|guess| !is_shunned(guess));
        self.settle(counted, &mut scored[..living], settings, budget);
        scored
    }

    /// Scores the close rivals again by following their lines, if there are two, and puts them first.
    fn settle(
        &mut self,
        counted: &CountedPosition,
        scored: &mut [Scored],
        settings: &Settings,
        budget: &Budget,
    ) {
        let Some(best) = scored.first().map(|guess| guess.score) else { return };
        let is_new = |&rank: &usize| rank == 0 || scored[rank].score < scored[rank - 1].score * (1.0 - TIE);
        let is_close = |&rank: &usize| scored[rank].score >= best * (1.0 - settings.margin);
        let rivals: Vec<usize> =
            (0..scored.len()).filter(is_new).take_while(is_close).take(settings.rivals).collect();
        if rivals.len() < 2 {
            return;
        }
        let (mut highest, mut lowest) = (0.0f32, 1.0f32);
        for rank in rivals.into_iter().take_while(|_| budget.check().is_ok()) {
            let Some(guess) = self.guess(counted, scored[rank].cell, Some(budget), settings) else {
                continue;
            };
            (highest, lowest) = (highest.max(guess.score), lowest.min(guess.score));
            scored[rank] = guess;
        }
        // The others keep their distance from the best, and stay behind the rivals.
        for guess in scored.iter_mut().filter(|guess| !guess.is_rival && highest > 0.0) {
            guess.score = (guess.score * highest / best).min(lowest);
        }
        scored.sort_by(|a, b| b.is_rival.cmp(&a.is_rival).then(b.score.total_cmp(&a.score)));
    }

    /// Values each number that a safe or undecided cell may show. Given a budget `to_follow` its lines
    /// in, it is scored as a close rival.
    pub fn guess(
        &mut self,
        counted: &CountedPosition,
        cell: usize,
        to_follow: Option<&Budget>,
        settings: &Settings,
    ) -> Option<Scored> {
        let Self { threats, guesser, followers, in_view } = self;
        let (origin, mut branches, mut score) =
            (Origin::of(counted, cell, threats), Vec::with_capacity(8), 0.0);
        let lines = to_follow.map(|budget| Lines { origin, threats, settings, budget });
        guesser.open(counted, cell, in_view, |step| {
            let branch = describe(origin, step, threats);
            let value = match &lines {
                Some(lines) => lines.value(step, &branch, branch.chance, followers),
                None => settings.model.value(&branch),
            };
            score += branch.chance * value;
            branches.push(branch);
        })?;
        Some(Scored { cell, score, is_rival: lines.is_some(), branches })
    }
}
