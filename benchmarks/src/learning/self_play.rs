//! Playing from guess to guess with the layout in view, to fit the model and to measure play.
//! The choices are still made from the position alone.

use std::sync::Arc;

use mineproof::play::tuning::{Best, Choice, Memo, Model, Scored, Settings};
use mineproof::play::{Game, Player, Rules, State, Strategy};
use mineproof::{Arithmetic, Cell, Options, Result, Scope, Tile, analyze};

const REMEMBERED: usize = 1 << 13;

/// Best play on one thread.
pub struct SelfPlay {
    rules: Rules,
    logic: Player,
    best: Best,
    early: Memo<Option<Arc<Choice>>>,
}

impl SelfPlay {
    /// For games under these rules.
    pub fn new(rules: Rules, settings: Settings) -> Self {
        let logic = Player::new(rules, Strategy::Logic.policy());
        Self { rules, logic, best: Best::new(settings), early: Memo::new(REMEMBERED) }
    }

    /// A number whose mean is the policy's win rate, but which varies far less than a game's result.
    ///
    /// An endgame counts for its exact value. At each other guess, luck is taken off: what `judge`
    /// makes of the outcome, less the mean of that over all outcomes. Luck averages zero whatever
    /// the judge, so a poor one costs precision and adds no bias.
    ///
    /// # Errors
    /// Only if the engine fails.
    pub fn credit(&mut self, seed: u64, number: u64, judge: &Model) -> Result<f64> {
        let (mut game, mut total_luck) = (self.start(seed, number)?, 0.0);
        loop {
            match self.choose(&game)? {
                Some(choice) if choice.win.is_none() => {
                    total_luck += f64::from(luck(&game, &choice, judge));
                    game = self.open(&game, choice.cell)?;
                }
                last => return Ok(f64::from(value(&game, last.as_deref())) - total_luck),
            }
        }
    }

    /// A game, played as far as logic allows.
    pub(super) fn start(&mut self, seed: u64, number: u64) -> Result<Game> {
        self.play_logic(Game::new(self.rules, seed, number))
    }

    /// The game after this guess and all that logic then allows.
    pub(super) fn open(&mut self, game: &Game, cell: usize) -> Result<Game> {
        let mut next = game.clone();
        next.open(cell_at(game, cell))?;
        self.play_logic(next)
    }

    fn play_logic(&mut self, game: Game) -> Result<Game> {
        self.logic.play_on(game).cloned()
    }

    /// The guess, with only its close rivals, unless the game is over.
    pub(super) fn choose(&mut self, game: &Game) -> Result<Option<Arc<Choice>>> {
        if game.state() != State::Playing {
            return Ok(None);
        }
        let analysis = analyze(game.position(), &counting())?;
        Ok(self.early.recall_or(game.position(), || {
            let mut choice = self.best.choose(game.position(), &analysis)?;
            choice.scored.truncate(choice.scored.partition_point(|guess| guess.is_rival).max(1));
            choice.scored.iter_mut().for_each(|guess| guess.branches.shrink_to_fit());
            Some(Arc::new(choice))
        }))
    }
}

/// The result, the exact value of an endgame, or else the chosen guess's score.
pub(super) fn value(game: &Game, choice: Option<&Choice>) -> f32 {
    let Some(choice) = choice else { return f32::from(u8::from(game.state() == State::Won)) };
    // A position too large to look ahead in is rare, and is taken to be a poorish one.
    choice.win.map(|win| win as f32).or(choice.scored.first().map(|best| best.score)).unwrap_or(0.3)
}

/// How much better than expected the chosen guess turns out on the game's layout.
pub(super) fn luck(game: &Game, choice: &Choice, judge: &Model) -> f32 {
    let Some(guess) = choice.scored.first() else { return 0.0 };
    branch_taken(game, guess).map_or(0.0, |taken| judge.value(&guess.branches[taken]))
        - guess.branches.iter().map(|branch| branch.chance * judge.value(branch)).sum::<f32>()
}

/// Which branch a guess takes on the game's layout, unless it is a mine.
pub(super) fn branch_taken(game: &Game, guess: &Scored) -> Option<usize> {
    let (position, layout) = (game.position(), game.layout());
    let is_unflagged_mine = |&cell: &Cell| {
        layout.mines()[cell.row * position.grid().width() + cell.col]
            && position.tile(cell) != Some(Tile::Flag)
    };
    let mines = position.grid().neighbours_of(cell_at(game, guess.cell)).filter(is_unflagged_mine).count();
    guess.branches.iter().position(|branch| branch.mines == mines && !layout.mines()[guess.cell])
}

/// The options that a simulated player counts with.
pub(super) fn counting() -> Options {
    let mut options = Options::default();
    (options.scope, options.arithmetic, options.time_limit) = (Scope::Probabilities, Arithmetic::Float, None);
    options
}

/// The cell with this index, row by row.
pub(super) fn cell_at(game: &Game, index: usize) -> Cell {
    let width = game.position().grid().width();
    Cell::new(index / width, index % width)
}
