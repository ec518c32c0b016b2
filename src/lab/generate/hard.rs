//! A search that climbs a measure of hardness.
//!
//! It starts from scattered clues, makes one or two small changes at a time, and keeps those that lose
//! nothing. Its budget is in steps and not in seconds, so that a seed repeats.

use serde::{Deserialize, Serialize};

use super::search::SearchLimits;
use super::sketch::{Sketch, Spot};
use super::{Generator, Item};
use crate::analysis::{Model, Options, Scope};
use crate::board::{Cell, Position};
use crate::budget::Limit;
use crate::error::{Error, Result};
use crate::lab::baseline::Baseline;
use crate::lab::hardness::Cores;
use crate::play::Dice;
use crate::problem::Problem;
use crate::solve;

const USUAL_STEPS: u64 = 500;

/// What makes a position hard.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Measure {
    /// The number of clues in the minimal core of a forced cell
    #[default]
    Core,
    /// The counter's estimate of its own work
    Cost,
    /// The largest error in a baseline's probabilities
    Error,
}

#[derive(Default)]
struct HardnessScore {
    value: f64,
    /// The forced cell whose core is measured.
    target: Option<Cell>,
    /// The cells near which a change is likeliest to matter.
    focus: Vec<usize>,
}

pub fn item(generator: &Generator, limits: &SearchLimits, dice: &mut Dice) -> Result<Item> {
    if generator.measure == Measure::Error
        && matches!(generator.baseline, Some(Baseline::SingleClue | Baseline::Subset))
    {
        let advice = "choose local-ratio, unweighted or equal-totals";
        return Err(Error::Invalid(format!(
            "that baseline gives no probabilities to be wrong about: {advice}"
        )));
    }
    let mut sketch = Sketch::scatter(generator.board, generator.shown, dice);
    let mut best = score(generator, &sketch, None, limits, dice)?;
    for _ in (0..generator.steps.unwrap_or(USUAL_STEPS)).take_while(|_| limits.reached().is_none()) {
        let mut changed = sketch.clone();
        for _ in 0..=dice.below(2) {
            change(&mut changed, &best.focus, dice);
        }
        let score = score(generator, &changed, best.target, limits, dice)?;
        if score.value >= best.value {
            (sketch, best) = (changed, score);
        }
    }
    Ok(Item { score: Some(best.value), ..sketch.item() })
}

/// Hides a clue, shows one, or moves a mine; usually within two steps of the focus.
fn change(sketch: &mut Sketch, focus: &[usize], dice: &mut Dice) {
    let index = match dice.pick(focus).filter(|_| dice.below(8) > 0) {
        Some(centre) => {
            (0..dice.below(3)).fold(centre, |at, _| dice.pick(&sketch.grid.neighbours(at)).unwrap_or(at))
        }
        None => dice.below(sketch.spots.len()),
    };
    match sketch.spots[index] {
        Spot::Open => sketch.spots[index] = Spot::Safe,
        Spot::Safe if dice.below(2) == 0 => sketch.spots[index] = Spot::Open,
        spot => {
            let others = sketch.all(if spot == Spot::Safe { Spot::Mine } else { Spot::Safe });
            sketch.spots.swap(index, dice.pick(&others).unwrap_or(index));
        }
    }
}

/// A position that is past the engine's memory limit scores nothing, so the search stays within reach.
fn score(
    generator: &Generator,
    sketch: &Sketch,
    target: Option<Cell>,
    limits: &SearchLimits,
    dice: &mut Dice,
) -> Result<HardnessScore> {
    let position = sketch.item().position.with_mines(generator.total.then_some(generator.board.mines()));
    let options = limits.options();
    let baseline = generator.baseline.unwrap_or(Baseline::Unweighted);
    let value = match generator.measure {
        Measure::Core => return largest_core(&position, target, limits, dice),
        Measure::Error => {
            let error = baseline.error(&position, options)?;
            if error.is_none() {
                // The position is a real one, so a limit was reached. It may have been either.
                limits.note(if options.time_limit.is_some() { Limit::Time } else { Limit::Memory });
            }
            // Rounded, so that the last bits of a float never steer the search.
            (error.unwrap_or(0.0) * 1e6).round() / 1e6
        }
        Measure::Cost => {
            // Planning builds no tables, but how long it goes on depends on the memory limit.
            let options = Options { memory_limit: Options::DEFAULT_MEBIBYTES << 20, ..options.clone() };
            let shape = solve::shape(&Problem::of(&position, &options)?, &options.budget());
            shape.inspect_err(|&limit| limits.note(limit)).map_or(0.0, |shape| shape.cost as f64)
        }
    };
    Ok(HardnessScore { value, ..HardnessScore::default() })
}

/// Measuring every forced cell at every step would take most of the time, so the cell that has led so far
/// meets just one rival: usually one of the nearest, whose core may extend its own.
fn largest_core(
    position: &Position,
    target: Option<Cell>,
    limits: &SearchLimits,
    dice: &mut Dice,
) -> Result<HardnessScore> {
    const NEAREST: usize = 6;
    let options = limits.options();
    let (analysis, budget) = (limits.analyze(position, Scope::Forced)?, options.budget());
    let mut cells: Vec<_> = analysis.forced().iter().filter(|forced| forced.model == Model::Three).collect();
    if let Some(target) = target {
        cells.sort_by_key(|forced| {
            forced.cell.row.abs_diff(target.row) + forced.cell.col.abs_diff(target.col)
        });
        if dice.below(4) > 0 {
            cells.truncate(NEAREST);
        }
        let rival = cells.get(1..).and_then(|rivals| dice.pick(rivals));
        cells.truncate(1);
        cells.extend(rival);
    }
    let cores = Cores::new(position, &analysis, options.flags, &budget);
    let scored = cells.into_iter().map(|forced| {
        let focus = cores.of(forced).inspect_err(|&limit| limits.note(limit)).unwrap_or_default();
        HardnessScore { value: focus.len() as f64, target: Some(forced.cell), focus }
    });
    Ok(scored.max_by_key(|score| score.focus.len()).unwrap_or_default())
}
