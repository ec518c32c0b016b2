//! Estimates: against the exact search where that can tell, and for sense where it cannot.

use mineproof::lab::generate::{Family, Generator};
use mineproof::play::tuning::{Best, Branch, Model, Settings};
use mineproof::play::{AdviceOptions, Board, Dice, Effort, Reason, advise};
use mineproof::{Grid, Position, Topology};
use num_traits::ToPrimitive;

use crate::learning::{fit, gradient};
use crate::search::guess;

/// Positions of real games in which nothing is safe.
fn stuck(board: Board, count: u64) -> impl Iterator<Item = Position> {
    let generator = Generator::new(Family::Played, board, 5);
    (0..count).filter_map(move |index| generator.item(index).unwrap()).map(|item| item.position)
}

#[test]
fn looking_ahead_recovers_most_of_what_the_safest_cell_loses() {
    let mut options = AdviceOptions::default();
    options.effort = Effort::try_from(4).unwrap();
    let mut without_search = Best::new(Settings { endgame_layouts: 1, ..options.effort.into() });
    let (mut our_loss, mut safest_loss, mut compared) = (0.0, 0.0, 0);
    for position in stuck("9x9x20".parse().unwrap(), 1500) {
        let advice = advise(&position, &options).unwrap();
        let Some(best) = advice.win.as_ref().filter(|_| advice.candidates.len() == 8) else { continue };
        let risk = |cell| advice.analysis.probability(cell).unwrap();
        let loss = |cell| {
            let rival = advice.candidates.iter().find(|rival| rival.cell == cell)?;
            (best - rival.win.as_ref()?).to_f64()
        };
        let mut rivals: Vec<_> = advice.candidates.iter().map(|rival| rival.cell).collect();
        rivals.sort_by(|&a, &b| risk(a).total_cmp(&risk(b)).then(a.cmp(&b)));
        let (guess, _) = guess(&mut without_search, &position, &advice.analysis).unwrap();
        if let (Some(ours), Some(safest)) = (loss(guess), loss(rivals[0])) {
            (our_loss, safest_loss, compared) = (our_loss + ours, safest_loss + safest, compared + 1);
        }
    }
    assert!(compared > 100 && our_loss < safest_loss / 2.0, "{our_loss} and {safest_loss}, in {compared}");
}

#[test]
fn following_lines_finds_better_guesses_than_the_model_alone() {
    let mut options = AdviceOptions::default();
    options.effort = Effort::try_from(4).unwrap();
    let mut players =
        [0, 5].map(|rivals| Best::new(Settings { endgame_layouts: 1, rivals, ..Effort::REVIEW.into() }));
    let (mut gain, mut compared) = (0.0, 0);
    for position in stuck("9x9x20".parse().unwrap(), 1500) {
        let advice = advise(&position, &options).unwrap();
        if advice.win.is_none() || advice.candidates.is_empty() {
            continue;
        }
        let wins = players.each_mut().map(|player| {
            let (guess, _) = guess(player, &position, &advice.analysis)?;
            advice.candidates.iter().find(|rival| rival.cell == guess)?.win.as_ref()?.to_f64()
        });
        if let [Some(alone), Some(following)] = wins {
            (gain, compared) = (gain + following - alone, compared + usize::from(following != alone));
        }
    }
    assert!(compared > 20 && gain > 0.0, "{gain}, in {compared}");
}

#[test]
fn estimates_are_chances_in_order_and_never_above_the_chance_of_surviving_the_click() {
    let mut options = AdviceOptions::default();
    options.effort = Effort::SIMULATION;
    let mut estimated = 0;
    for topology in [Topology::Square, Topology::Torus, Topology::Hex, Topology::Knight] {
        let board = Board::new(Grid::new(14, 10).unwrap().with_topology(topology), 32).unwrap();
        for position in stuck(board, 25) {
            let advice = advise(&position, &options).unwrap();
            let Some((cell, Reason::Lookahead)) = advice.best else { continue };
            assert_eq!(advice.candidates[0].cell, cell);
            for rival in &advice.candidates {
                let (estimate, risk) =
                    (rival.estimate.unwrap(), advice.analysis.probability(rival.cell).unwrap());
                assert!(estimate > 0.0 && estimate <= 1.0 - risk + 1e-6, "{estimate}\n{position}");
                assert!(
                    estimate <= advice.candidates[0].estimate.unwrap() || advice.dead.contains(&rival.cell)
                );
            }
            estimated += 1;
        }
    }
    assert!(estimated > 40, "{estimated}");
}

#[test]
fn fitting_gives_the_same_weights_on_any_number_of_threads() {
    let [alone, shared] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        gradient::text(&pool.install(|| fit(Model::clone(&Model::fitted()), 7, 1)).unwrap())
    });
    assert!(alone == shared && alone != gradient::text(&Model::fitted()));
    assert!(
        gradient::text(&Model::fitted()).lines().eq(include_str!("../../src/play/best/weights.txt").lines())
    );
}

#[test]
fn the_gradient_is_the_slope_of_the_value() {
    let mut dice = Dice::new(1, b"test", 0);
    let mut noise = || dice.below(2001) as f32 / 1000.0 - 1.0;
    let features = std::array::from_fn(|_| noise());
    let branch = Branch { mines: 0, chance: 1.0, prior: 0.9, features: Some(features) };
    let (mut model, mut gradient) = (gradient::unfitted(), gradient::unfitted());
    model.0.as_flattened_mut().fill_with(|| 0.15 * noise());
    gradient::add(&model, &branch, &model.evaluate(&branch).1.unwrap(), 1.0, &mut gradient);
    assert!(gradient.0.as_flattened_mut().iter().filter(|slope| slope.abs() > 1e-3).count() > 1000);
    for (at, &slope) in gradient.0.as_flattened_mut().iter().enumerate() {
        let weight = model.0.as_flattened_mut()[at];
        let [below, above, _] = [-0.01, 0.01, 0.0].map(|step| {
            model.0.as_flattened_mut()[at] = weight + step;
            model.value(&branch)
        });
        assert!(((above - below) / 0.02 - slope).abs() < 1e-4, "weight {at}");
    }
}
