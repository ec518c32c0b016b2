//! Lessons from positions that are small enough to search.
//!
//! A rollout judges a guess by one layout and a search by all of them, so these lessons have no luck in them.

use std::ops::Range;
use std::sync::Arc;

use mineproof::play::tuning::{Best, Choice, Model, Settings};
use mineproof::play::{AdviceOptions, Effort, Game, Reason, Rules, State, advise};
use mineproof::{Result, analyze};
use num_traits::ToPrimitive;

use super::fit::Lesson;
use super::self_play::{SelfPlay, cell_at, counting};

/// Positions with fewer layouts are unlike those that the model is asked about, and more cost too much.
const LAYOUTS: Range<f64> = 255.5..4095.5;
/// The least that searches so many.
const EFFORT: u8 = 6;

/// The close decisions near the ends of these games, each rival with its exact value as its score.
pub(super) fn lessons(rules: Rules, model: Arc<Model>, seed: u64, games: Range<u64>) -> Result<Vec<Lesson>> {
    let settings = Settings {
        model,
        rivals: 6,
        margin: 0.08,
        least_share: 2.0,
        endgame_layouts: 1,
        ..Effort::SIMULATION.into()
    };
    let (mut player, mut best, mut lessons) =
        (SelfPlay::new(rules, settings.clone()), Best::new(settings), Vec::new());
    for number in games {
        let mut game = player.start(seed, number)?;
        let (layout, grid) = (game.layout(), rules.board().grid());
        while game.state() == State::Playing {
            let analysis = analyze(game.position(), &counting())?;
            let layouts = analysis.log_layouts().map_or(0.0, f64::exp);
            if LAYOUTS.contains(&layouts)
                && let Some(choice) = best.choose(game.position(), &analysis)
            {
                lessons.extend(solve(choice, &game)?);
            }
            // Mines are stepped around, so that every game gets to its end. The values stay true, since
            // they depend on the position alone.
            let risk = |cell| analysis.probability(cell).filter(|&risk| risk < 1.0);
            let cost = |index| {
                let cell = cell_at(&game, index);
                Some((risk(cell)? + 0.01 * grid.neighbours_of(cell).filter_map(risk).count() as f64, index))
            };
            let safe = (0..grid.area()).filter(|&index| !layout.mines()[index]);
            let next = safe.filter_map(cost).min_by(|a, b| a.0.total_cmp(&b.0));
            let Some((_, index)) = next.filter(|_| layouts >= LAYOUTS.start) else { break };
            game = player.open(&game, index)?;
        }
    }
    Ok(lessons)
}

fn solve(mut choice: Choice, game: &Game) -> Result<Option<Lesson>> {
    choice.scored.retain(|guess| guess.is_rival);
    if choice.reason != Reason::Lookahead || choice.scored.len() < 2 {
        return Ok(None);
    }
    let mut options = AdviceOptions::default();
    (options.analysis, options.effort) = (counting(), Effort::try_from(EFFORT)?);
    options.moves = choice.scored.iter().map(|guess| cell_at(game, guess.cell)).collect();
    let valued = advise(game.position(), &options)?.candidates;
    for (guess, &cell) in choice.scored.iter_mut().zip(&options.moves) {
        let win = valued.iter().find(|it| it.cell == cell).and_then(|it| it.win.as_ref()?.to_f32());
        let Some(win) = win else { return Ok(None) };
        guess.score = win;
    }
    Ok(Some(Lesson { choice: Arc::new(choice), results: Vec::new() }))
}
