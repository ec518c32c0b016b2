//! Random layouts that fit a position.

use crate::analysis::Options;
use crate::board::{Grid, Layout, Position};
use crate::budget::Limit;
use crate::count;
use crate::error::{Error, Result};
use crate::formats::problem::{ByName, NamedProblem};
use crate::play::Dice;
use crate::problem::Problem;
use crate::render::json;

/// Draws the layouts that fit a position, each with exactly the same chance.
///
/// The position is counted once. A draw then walks down the counter's tables with whole numbers, so
/// nothing is rounded or rejected.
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
    tables: Box<count::LayoutSampler>,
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
}

impl Sampler {
    /// Counts `position`, with the treatment of flags and the limits of `options`.
    ///
    /// # Errors
    /// If `options` give a density, under which layouts are not equally likely.
    pub fn of(position: &Position, options: &Options) -> Result<Sampling> {
        if options.density_of(position).is_some() {
            return Err(Error::Invalid(
                "layouts are drawn uniformly, so give a mine total and not a density".into(),
            ));
        }
        Ok(match count::LayoutSampler::new(&Problem::of(position, options)?, &options.budget()) {
            Ok(Some(tables)) => Sampling::Ready(Self { grid: position.grid(), tables: Box::new(tables) }),
            Ok(None) => Sampling::Inconsistent,
            Err(limit) => Sampling::Stopped(limit),
        })
    }

    /// Draw `number` of `seed`. Draws are independent, and so may repeat. Each is the same in every
    /// release.
    pub fn layout(&self, seed: u64, number: u64) -> Layout {
        let mines = self.tables.sample(Dice::new(seed, b"sample", number).rng());
        Layout::new(self.grid, mines).expect("the problem has the grid's cells")
    }
}

/// Draws the layouts of a problem with no grid, each in proportion to its weight.
pub(crate) struct ProblemSampler<'a> {
    names: &'a [String],
    tables: count::LayoutSampler,
}

impl<'a> ProblemSampler<'a> {
    /// `None` if no layout fits.
    pub fn of(named: &'a NamedProblem, options: &Options) -> std::result::Result<Option<Self>, Limit> {
        let tables = count::LayoutSampler::new(&named.problem.with_density_in_cells(), &options.budget())?;
        Ok(tables.map(|tables| Self { names: &named.cells, tables }))
    }

    /// Draw `number` of `seed`, as a line of JSON.
    pub fn line(&self, name: &str, seed: u64, number: u64) -> String {
        #[derive(serde::Serialize)]
        struct SampleJson<'a> {
            schema: u32,
            name: &'a str,
            layout: ByName<'a, u8>,
        }
        let mines = self.tables.sample_mines(Dice::new(seed, b"sample", number).rng());
        json::line(&SampleJson { schema: json::SCHEMA, name, layout: ByName(self.names, mines) })
    }
}
