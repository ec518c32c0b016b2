//! Sums over games. They are whole numbers, so that shards add up exactly in any order.

use serde::{Deserialize, Serialize};

use crate::play::{Ending, Outcome};

/// The normal quantile that leaves 2.5% on each side.
pub(super) const Z: f64 = 1.959_963_984_540_054;

/// Wilson's 95% score interval for a chance that came up `hits` times in `trials`.
pub fn wilson(hits: u64, trials: u64) -> [f64; 2] {
    let (k, n) = (hits as f64, trials as f64);
    let spread = Z * (k * (n - k) / n + Z * Z / 4.0).sqrt();
    let end = |side: f64| (k + Z * Z / 2.0 + side * spread) / (n + Z * Z);
    [if hits == 0 { 0.0 } else { end(-1.0) }, if hits == trials { 1.0 } else { end(1.0) }]
}

/// What some games add up to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    /// Games played.
    pub games: u64,
    /// Games won.
    pub wins: u64,
    /// Games won with no guess after the first click.
    pub no_guess_wins: u64,
    /// Games that a limit cut short. They might have been won.
    pub unfinished: u64,
    /// Guesses, in all games.
    pub guesses: u64,
    /// Mines proved, in all games.
    pub mines_found: u64,
    /// The sum of each game's largest core, if cores are measured.
    pub core_sum: u64,
    /// The largest core of any game, if cores are measured.
    pub core_max: u64,
    /// The sums of the squares of each game's guesses, mines found and core. The journals of some releases lack them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) squares: Option<[u64; 3]>,
}

impl Tally {
    /// The 95% Wilson interval of the win rate, widened to allow for unfinished games either way.
    pub fn interval(&self) -> [f64; 2] {
        self.interval_of(self.wins)
    }

    /// The same for wins without a guess.
    pub fn no_guess_interval(&self) -> [f64; 2] {
        self.interval_of(self.no_guess_wins)
    }

    fn interval_of(&self, wins: u64) -> [f64; 2] {
        [wilson(wins, self.games)[0], wilson(wins + self.unfinished, self.games)[1]]
    }

    /// The standard error of the mean over games of something with this sum and this sum of squares.
    pub(super) fn standard_error(&self, sum: u64, squares: u64) -> Option<f64> {
        let games = u128::from(self.games);
        let spread = (games * u128::from(squares)).checked_sub(u128::from(sum).pow(2))?;
        (games > 1).then(|| (spread as f64 / (games - 1) as f64).sqrt() / games as f64)
    }

    pub(super) fn record(&mut self, outcome: Outcome, largest_core: usize) {
        let won = outcome.ending == Ending::Won;
        self.add(&Self {
            games: 1,
            wins: won.into(),
            no_guess_wins: (won && outcome.guesses == 0).into(),
            unfinished: matches!(outcome.ending, Ending::Unfinished(_)).into(),
            guesses: outcome.guesses,
            mines_found: outcome.mines_found as u64,
            core_sum: largest_core as u64,
            core_max: largest_core as u64,
            squares: Some(
                [outcome.guesses, outcome.mines_found as u64, largest_core as u64].map(|it| it * it),
            ),
        });
    }

    pub(super) fn add(&mut self, other: &Self) {
        let sum = |[a, b, c]: [u64; 3], [d, e, f]: [u64; 3]| {
            Some([a.checked_add(d)?, b.checked_add(e)?, c.checked_add(f)?])
        };
        self.squares = match self.games {
            0 => other.squares,
            _ => self.squares.zip(other.squares).and_then(|(ours, theirs)| sum(ours, theirs)),
        };
        self.games += other.games;
        self.wins += other.wins;
        self.no_guess_wins += other.no_guess_wins;
        self.unfinished += other.unfinished;
        self.guesses += other.guesses;
        self.mines_found += other.mines_found;
        self.core_sum += other.core_sum;
        self.core_max = self.core_max.max(other.core_max);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_end_of_the_interval_is_where_the_score_test_just_rejects() {
        for (hits, trials) in [(402, 1000), (1, 7), (999_999, 1_000_000)] {
            for chance in wilson(hits, trials) {
                let deviation = (chance * (1.0 - chance) / trials as f64).sqrt();
                let score = (hits as f64 / trials as f64 - chance).abs() / deviation;
                assert!((score - Z).abs() < 1e-6, "{hits} of {trials}: {score}");
            }
        }
        assert_eq!(wilson(402, 1000).map(|end| (end * 1000.0).round()), [372.0, 433.0]);
    }

    #[test]
    fn the_interval_reaches_certainty_only_where_nothing_speaks_against_it() {
        assert_eq!(wilson(0, 0), [0.0, 1.0]);
        assert!(matches!(wilson(0, 10), [0.0, 0.27..0.28]));
        assert!(matches!(wilson(10, 10), [0.72..0.73, 1.0]));
    }

    #[test]
    fn unfinished_games_widen_the_interval_upward() {
        let tally = Tally { games: 100, wins: 40, unfinished: 10, ..Tally::default() };
        assert_eq!(tally.interval(), [wilson(40, 100)[0], wilson(50, 100)[1]]);
    }
}
