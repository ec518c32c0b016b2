//! Random layouts that fit a position.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::NoEstimate;
use crate::analysis::{Estimation, Options};
use crate::board::{Grid, Layout, Position};
use crate::budget::Limit;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::formats::problem::{ByName, NamedProblem};
use crate::play::Dice;
use crate::problem::Problem;
use crate::render::json;
use crate::solve;

/// The tables of a count, and the layouts that have been drawn ahead of their turn, by seed and number.
struct Draws {
    tables: solve::LayoutSampler,
    ahead: FxHashMap<(u64, u64), Vec<u8>>,
}

impl Draws {
    fn of(problem: &Problem, options: &Options) -> Result<Option<Self>, Limit> {
        let tables = solve::LayoutSampler::new(problem, options.parallel, &options.budget())?;
        Ok(tables.map(|tables| Self { tables, ahead: FxHashMap::default() }))
    }

    fn draw_ahead(&mut self, seed: u64, numbers: Range<u64>, options: &Options) -> Result<(), Limit> {
        if self.tables.is_sliced() {
            let mut dice = Vec::from_iter(numbers.clone().map(|number| Dice::new(seed, b"sample", number)));
            let budget = &options.budget();
            let context = Context { parallel: options.parallel, ..Context::exact(budget) };
            let layouts = self.tables.draw(dice.iter_mut().map(Dice::rng).collect(), context)?;
            self.ahead = numbers.map(|number| (seed, number)).zip(layouts).collect();
        }
        Ok(())
    }

    fn mines(&self, seed: u64, number: u64) -> Vec<u8> {
        let draw = || self.tables.sample(Dice::new(seed, b"sample", number).rng());
        self.ahead.get(&(seed, number)).cloned().unwrap_or_else(draw)
    }
}

/// Draws the layouts that fit a position, each with exactly the same chance.
///
/// The position is counted once. A draw then walks down the counter's tables with whole numbers, so no rounding can
/// favour a layout.
///
/// ```
/// use mineproof::lab::{Sampler, Sampling};
/// use mineproof::{Grid, Options, Position, Tile};
///
/// let tiles = vec![Tile::Hidden, Tile::Open(1), Tile::Hidden, Tile::Hidden];
/// let position = Position::new(Grid::new(4, 1)?, tiles, Some(2))?;
/// let Sampling::Ready(sampler) = Sampler::of(&position, &Options::default())? else { panic!() };
/// assert!(sampler.layout(7, 0).mines()[3]);
/// # Ok::<(), mineproof::Error>(())
/// ```
pub struct Sampler {
    grid: Grid,
    source: Box<Source>,
}

#[expect(clippy::large_enum_variant, reason = "it is boxed as a whole")]
enum Source {
    Count(Draws),
    Estimate(solve::WeightedSampler),
}

/// Whether a position's layouts can be drawn.
#[non_exhaustive]
pub enum Sampling {
    /// They can.
    Ready(Sampler),
    /// No layout fits.
    Inconsistent,
    /// A limit stopped the count.
    Stopped(Limit),
    /// There is no estimate to draw from, for this reason.
    NoEstimate(NoEstimate),
}

impl Sampler {
    /// Counts `position`, with the treatment of flags and the limits of `options`.
    ///
    /// # Errors
    /// If `options` give a density, under which layouts are not equally likely.
    pub fn of(position: &Position, options: &Options) -> Result<Sampling> {
        Self::estimating(position, &options.without_estimate())
    }

    /// As [`Self::of`], but where [`Options::estimate`] allows, the count has half of the time, and an estimate then stands
    /// in for it. Its draws are only nearly uniform, so take them [with their weights](Self::weighted_layout).
    ///
    /// # Errors
    /// As [`Self::of`].
    pub fn estimating(position: &Position, options: &Options) -> Result<Sampling> {
        if options.density_of(position).is_some() {
            return Err(Error::Invalid(
                "layouts are drawn uniformly, so give a mine total and not a density".into(),
            ));
        }
        let (problem, grid, options) = (Problem::of(position, options)?, position.grid(), &options.start());
        let counted = match options.estimate {
            Estimation::Never => Draws::of(&problem, options),
            Estimation::IfNeeded => Draws::of(&problem, &options.until(0.5)),
            Estimation::Always => Err(Limit::Method),
        };
        let source = match counted {
            Err(_) if options.estimate != Estimation::Never => {
                solve::WeightedSampler::new(&problem, grid, options).map(|it| it.map(Source::Estimate))
            }
            counted => counted.map(|it| it.map(Source::Count)).map_err(NoEstimate::Limit),
        };
        Ok(match source {
            Ok(Some(source)) => Sampling::Ready(Self { grid, source: Box::new(source) }),
            Ok(None) => Sampling::Inconsistent,
            Err(NoEstimate::Limit(limit)) => Sampling::Stopped(limit),
            Err(cause) => Sampling::NoEstimate(cause),
        })
    }

    /// Gets these draws ready. That matters only where the count took slices to fit the memory limit: a draw must then
    /// build its slice's tables again, and these draws share that work.
    ///
    /// # Errors
    /// The limit that stopped it.
    pub fn draw_ahead(&mut self, seed: u64, numbers: Range<u64>, options: &Options) -> Result<(), Limit> {
        if let Source::Count(tables) = &mut *self.source {
            tables.draw_ahead(seed, numbers, options)
        } else {
            Ok(())
        }
    }

    /// Draw `number` of `seed`. Draws are independent, and so may repeat. Each is the same on every run of one
    /// release under one memory limit.
    pub fn layout(&self, seed: u64, number: u64) -> Layout {
        self.weighted_layout(seed, number).0
    }

    /// The same, with the natural logarithm of its importance weight. Only the ratios of weights mean anything, and those
    /// of a count are all 1.
    pub fn weighted_layout(&self, seed: u64, number: u64) -> (Layout, f64) {
        let mut dice = Dice::new(seed, b"sample", number);
        let (mines, log_weight) = match &*self.source {
            Source::Count(tables) => {
                (tables.mines(seed, number).into_iter().map(|mines| mines > 0).collect(), 0.0)
            }
            Source::Estimate(sampler) => loop {
                if let Some(drawn) = sampler.try_draw(dice.rng()) {
                    break drawn;
                }
            },
        };
        (Layout::new(self.grid, mines).expect("the problem has the grid's cells"), log_weight)
    }

    /// The number of uniform draws that draws with these logarithms of weights are worth: the square of the weights' sum,
    /// over the sum of their squares.
    pub fn effective_size(log_weights: &[f64]) -> f64 {
        let Some(peak) = log_weights.iter().copied().reduce(f64::max) else { return 0.0 };
        let sum = |power: f64| log_weights.iter().map(|it| libm::exp(power * (it - peak))).sum::<f64>();
        sum(1.0).powi(2) / sum(2.0)
    }
}

/// Draws the layouts of a problem with no grid, each in proportion to its weight.
pub(crate) struct ProblemSampler<'a> {
    names: &'a [String],
    tables: Draws,
}

impl<'a> ProblemSampler<'a> {
    /// `None` if no layout fits.
    pub fn of(named: &'a NamedProblem, options: &Options) -> std::result::Result<Option<Self>, Limit> {
        let tables = Draws::of(&named.problem, options)?;
        Ok(tables.map(|tables| Self { names: &named.cells, tables }))
    }

    pub fn draw_ahead(&mut self, seed: u64, numbers: Range<u64>, options: &Options) -> Result<(), Limit> {
        self.tables.draw_ahead(seed, numbers, options)
    }

    /// Draw `number` of `seed`, as a line of JSON.
    pub fn line(&self, name: &str, seed: u64, number: u64) -> String {
        #[derive(serde::Serialize)]
        struct SampleJson<'a> {
            schema: u32,
            name: &'a str,
            layout: ByName<'a, u8>,
        }
        let mines = self.tables.mines(seed, number);
        json::line(&SampleJson { schema: json::SCHEMA, name, layout: ByName(self.names, mines) })
    }
}
