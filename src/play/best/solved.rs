//! Lessons from positions that are small enough to search.
//!
//! A rollout judges a guess by one layout and a search by all of them, so these lessons have no luck in them.

use std::ops::Range;
use std::sync::Arc;

use super::chooser::{Choice, Chooser, Reason};
use super::endgame::Endgame;
use super::fit::Lesson;
use super::known::Known;
use super::layouts::Layouts;
use super::model::Model;
use super::self_play::SelfPlay;
use super::settings::{Effort, Settings};
use super::table::NumberTable;
use crate::analysis::{Scope, analyze};
use crate::budget::Budget;
use crate::error::Result;
use crate::play::{Rules, State, untimed};

/// Positions with fewer layouts are unlike those that the model is asked about, and more cost too much.
const LAYOUTS: Range<usize> = 1 << 8..1 << 12;
const WORK: u64 = 1_000_000;

/// The close decisions near the ends of these games, each rival with its exact value as its score.
pub(super) fn lessons(rules: Rules, model: Arc<Model>, seed: u64, games: Range<u64>) -> Result<Vec<Lesson>> {
    let settings = Settings { model, rivals: 6, margin: 0.08, least_share: 2.0, ..Effort::SIMULATION.into() };
    let (mut player, mut chooser) =
        (SelfPlay::new(rules, settings.clone()), Chooser::new(rules.board().grid()));
    let [least, most] = [LAYOUTS.start, LAYOUTS.end].map(|layouts| libm::log(layouts as f64 - 0.5));
    let (budget, mut lessons) = (Budget::untimed(1 << 30), Vec::new());
    for number in games {
        let mut game = player.start(seed, number)?;
        let layout = game.layout();
        while game.state() == State::Playing {
            let analysis = analyze(game.position(), &untimed(Scope::Probabilities))?;
            let Some(risks) = analysis.probabilities() else { break };
            chooser.counted.load(game.position(), risks);
            let entropy = chooser.lookahead.entropy(&chooser.counted, &settings);
            if entropy.is_some_and(|entropy| (least..most).contains(&entropy)) {
                let choice = chooser.choose(&settings, false, &budget);
                lessons.extend(solve(choice, &chooser, &budget));
            }
            // Mines are stepped around, so that every game gets to its end. The values stay true, since
            // they depend on the position alone.
            let cost = |cell: usize| risks[cell] + 0.01 * f64::from(chooser.counted.rooms[cell].undecided);
            let safe = chooser.counted.undecided().filter(|&cell| !layout.mines()[cell]);
            let next = safe.min_by(|&a, &b| cost(a).total_cmp(&cost(b)));
            let Some(cell) = next.filter(|_| entropy.is_none_or(|entropy| entropy >= least)) else { break };
            game = player.open(&game, cell)?;
        }
    }
    Ok(lessons)
}

fn solve(mut choice: Choice, Chooser { counted, .. }: &Chooser, budget: &Budget) -> Option<Lesson> {
    choice.scored.retain(|guess| guess.is_rival);
    if choice.reason != Reason::Lookahead || choice.scored.len() < 2 {
        return None;
    }
    let layouts = Layouts::of_position(counted, LAYOUTS.end, None)?;
    let (table, known) = (NumberTable::new(layouts, counted, budget).ok()?, Known::new(budget.memory));
    let mut endgame = Endgame::new(&table, &known, WORK, budget);
    for guess in &mut choice.scored {
        let column = table.shape.cells.iter().position(|&cell| cell == guess.cell)?;
        guess.score = endgame.wins_after(column, 0).exact()? as f32 / table.families.len() as f32;
    }
    Some(Lesson { choice: Arc::new(choice), results: Vec::new() })
}
