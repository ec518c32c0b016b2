//! An unbiased count by importance sampling, as a check on boards that are too wide for an exact one.
//!
//! Layouts are drawn row by row, steered by the boundaries from below. Each is checked against the clues and
//! weighs one over its chance of being drawn, so poor boundaries can make the count noisy, but not biased.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::boundary::{BoardSide, Boundary, BoundarySite, Scratch, Setting};
use super::matrix::{add_multiple, inner, normalise};
use super::network::{Direction, Network, NetworkRow, Transition};
use super::tune::tune;
use super::{COARSE, LocalProblem, PlacedComponent, Weight};
use crate::budget::Budget;
use crate::problem::{Prior, Problem, Value};
use crate::{Estimation, Options, Position, Scope, analyze};

/// Every choice gets this share of the chances on top of its own, so that no layout can be missed.
const DEFENCE: f64 = 1e-9;

/// A position's unknown cells as one component, and how many mines are known.
fn state(position: &Position) -> (LocalProblem, usize) {
    let options = Options { scope: Scope::Forced, ..Options::default() };
    let mut whole = Problem::of(position, &options).unwrap();
    whole.values = analyze(position, &options).unwrap().values().to_vec();
    let clues =
        Vec::from_iter((0..whole.clue_count()).filter(|&clue| whole.unknown_cells(clue).next().is_some()));
    let mut cells = Vec::from_iter(clues.iter().flat_map(|&clue| whole.unknown_cells(clue)));
    cells.sort_unstable();
    cells.dedup();
    let mut problem = Problem::blank(cells.len(), Prior::Uniform);
    for clue in clues {
        let local = whole.unknown_cells(clue).map(|cell| cells.binary_search(&cell).unwrap());
        problem.push_clue(local, whole.mines_needed(clue) as usize);
    }
    let width = position.grid().width();
    let places = cells.iter().map(|cell| (cell / width, cell % width)).collect();
    let untouched = whole.values.iter().filter(|&&value| value == Value::Unknown).count() - cells.len();
    let mines = whole.values.iter().filter(|value| value.is_mine()).count();
    (LocalProblem { components: vec![PlacedComponent { problem, places }], untouched }, mines)
}

/// The rows of the matrix that a site has for the state which `transition` leads to.
fn matrix<'a>(site: &'a BoundarySite<f64>, transition: &Transition) -> impl Iterator<Item = &'a [f64]> {
    site.entries.chunks(site.right).skip(transition.sites[1].into()).step_by(site.row_length() / site.right)
}

/// Draws a row into `mines`, given the `states` of the cut above it, which become those of the cut below. Returns
/// the logarithm of the draw's chance, or nothing at a dead end.
fn draw_row(
    (row, lower): (&NetworkRow, &Boundary<f64>),
    states: &mut [u16],
    mines: &mut [bool],
    random: &mut ChaCha8Rng,
) -> Option<f64> {
    // The weight of all that lies to the right of each column, by the row's bond and the boundary's.
    let mut rights = vec![vec![1.0]];
    for ((step, site), &state) in row.steps.iter().zip(&lower.sites).zip(&*states).rev() {
        let mut joined = vec![0.0; step.left * site.left];
        for transition in step.transitions.iter().filter(|it| it.sites[0] == state) {
            let right = &rights.last()?[usize::from(transition.right) * site.right..];
            let sums = joined[usize::from(transition.left) * site.left..].iter_mut();
            sums.zip(matrix(site, transition))
                .for_each(|(sum, line)| *sum += transition.weight * inner(line, right));
        }
        normalise(&mut joined);
        rights.push(joined);
    }
    rights.pop();
    let (mut left, mut bond, mut log_chance) = (vec![1.0], 0, 0.0);
    for ((step, site), state) in row.steps.iter().zip(&lower.sites).zip(states) {
        let (right, mut choices) = (rights.pop()?, Vec::new());
        for transition in step.transitions.iter().filter(|it| it.sites[0] == *state && it.left == bond) {
            let mut next = vec![0.0; site.right];
            left.iter()
                .zip(matrix(site, transition))
                .for_each(|(&factor, line)| add_multiple(&mut next, factor, line));
            let weight =
                transition.weight * inner(&next, &right[usize::from(transition.right) * site.right..]);
            choices.push((weight.abs(), transition, next));
        }
        let floor = DEFENCE * choices.iter().map(|it| it.0).sum::<f64>() + f64::MIN_POSITIVE;
        let sum: f64 = choices.iter().map(|it| it.0 + floor).sum();
        let mut rest = sum * random.random::<f64>();
        let (weight, transition, next) = choices.into_iter().find(|it| {
            rest -= it.0 + floor;
            rest <= 0.0
        })?;
        log_chance += ((weight + floor) / sum).ln();
        step.cells.iter().enumerate().for_each(|(bit, &cell)| mines[cell] = transition.mines >> bit & 1 == 1);
        (left, bond, *state) = (next, transition.right, transition.sites[1]);
        normalise(&mut left);
    }
    Some(log_chance)
}

/// The logarithm of the sampled count, and its standard error.
fn sampled_count(position: &Position, draws: usize) -> (f64, f64) {
    let ((local, known_mines), budget) = (state(position), &Budget::untimed(usize::MAX));
    let total = position.mines().map(|total| total - known_mines);
    let mut network = Network::new(&local, Direction::Rows, budget).unwrap();
    tune(&mut network, total.map_or(Weight::Fugacity(1.0), Weight::Total), COARSE[0], budget).unwrap();
    let mut lowers = vec![Boundary::edge(&network.rows[0])];
    for row in network.rows[1..].iter().rev() {
        let setting = &mut Setting::new(1.0, 2e-3, budget);
        lowers.push(
            lowers[lowers.len() - 1].absorb(row, BoardSide::Below, setting, &mut Scratch::new()).unwrap().0,
        );
    }
    let log_ways = |touched: usize| match total {
        None => Some(local.untouched as f64 * 2f64.ln()),
        Some(total) => {
            let left = total.checked_sub(touched).filter(|&left| left <= local.untouched)?;
            Some((0..left).map(|at| ((local.untouched - at) as f64 / (at + 1) as f64).ln()).sum())
        }
    };
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let draw = |_| {
        let (mut states, mut mines) = (vec![0; network.rows[0].steps.len()], vec![false; network.touched]);
        let rows = network.rows.iter().zip(lowers.iter().rev());
        let log_chance =
            rows.map(|row| draw_row(row, &mut states, &mut mines, random)).sum::<Option<f64>>()?;
        assert!(local.components[0].problem.is_fitted_by(&mines));
        Some(log_ways(mines.iter().filter(|&&mine| mine).count())? - log_chance)
    };
    let log_weights: Vec<f64> = (0..draws).filter_map(draw).collect();
    let moment = |power: f64| {
        log_weights.iter().map(|it| (power * (it - log_weights[0])).exp()).sum::<f64>() / draws as f64
    };
    (log_weights[0] + moment(1.0).ln(), ((moment(2.0) / moment(1.0).powi(2) - 1.0) / draws as f64).sqrt())
}

/// The variables `BOARD` and `DRAWS` choose a wide board and a longer run.
#[test]
fn importance_sampling_agrees_with_the_estimate() {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engine/data/lattice.mine");
    let text = std::fs::read_to_string(std::env::var("BOARD").unwrap_or(sample.into())).unwrap();
    let draws = std::env::var("DRAWS").map_or(300, |draws| draws.parse().unwrap());
    let position: Position = text.parse().unwrap();
    let options =
        Options { estimate: Estimation::Always, estimate_error: 1.0 / draws as f64, ..Options::default() };
    for position in [position.clone().with_mines(None), position] {
        let found = analyze(&position, &options).unwrap();
        let (estimated, stated) = (found.log_layouts().unwrap(), found.estimated_error().unwrap());
        let (sampled, noise) = sampled_count(&position, draws);
        println!(
            "total {:?}: estimated {estimated:.6}, sampled {sampled:.6} +/- {noise:.1e}",
            position.mines()
        );
        assert!(noise < if position.mines().is_some() { 0.5 } else { 0.02 });
        assert!((estimated - sampled).abs() <= stated + 4.0 * noise);
    }
}
