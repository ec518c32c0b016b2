//! How hard a position is, for a reasoner and for a counter.

mod cores;
mod problem;

use serde::{Deserialize, Serialize};

pub(crate) use self::cores::Cores;
use crate::analysis::{Analysis, Model, Options, Scope, Status, analyze};
use crate::board::Position;
use crate::budget::Limit;
use crate::error::Result;
use crate::problem::Problem;
use crate::proof::ANALYSIS_SHARE;
use crate::{Arithmetic, solve};

/// The measures of one position.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Hardness {
    /// Whether no layout fits. Nothing else is then measured.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub inconsistent: bool,
    /// What stopped the work. `forced` then counts what was proved, and what was not measured is `None`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<Limit>,
    /// How many cells are forced, by model.
    pub forced: ByModel,
    /// For each cell of model 3, the number of clues in a minimal set that forces it once single clues
    /// have been applied; largest first.
    pub cores: Option<Vec<usize>>,
    /// The number of cells in each independent part of the frontier, after single clues and pairs of
    /// them; largest first.
    pub components: Option<Vec<usize>>,
    /// The most clues that the counter's plan holds open at once.
    pub width: Option<usize>,
    /// The counter's estimate of its own work. It may change between releases, as may `width`.
    pub cost: Option<u64>,
}

/// A number of cells for each model.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ByModel {
    /// Mines, by single clues.
    #[serde(rename = "1")]
    pub one: usize,
    /// Safe cells, by single clues.
    #[serde(rename = "2")]
    pub two: usize,
    /// By clues together.
    #[serde(rename = "3")]
    pub three: usize,
    /// Only with the mine total.
    pub total: usize,
}

impl ByModel {
    pub(crate) fn get(&self, model: Model) -> usize {
        match model {
            Model::One => self.one,
            Model::Two => self.two,
            Model::Three => self.three,
            Model::Total => self.total,
        }
    }

    pub(crate) fn of(analysis: &Analysis) -> Self {
        let count = |model| analysis.forced().iter().filter(|forced| forced.model == model).count();
        Self {
            one: count(Model::One),
            two: count(Model::Two),
            three: count(Model::Three),
            total: count(Model::Total),
        }
    }
}

impl Hardness {
    /// Measures `position`. The time limit covers the analysis, the plan and the cores together.
    ///
    /// # Errors
    /// As for [`analyze`](crate::analyze).
    pub fn of(position: &Position, options: &Options) -> Result<Self> {
        let options = Options {
            scope: Scope::All,
            arithmetic: Arithmetic::Float,
            ..options.start().without_estimate()
        };
        let analysis = analyze(position, &options.until(ANALYSIS_SHARE))?;
        let stopped = match analysis.status() {
            Status::Inconsistent(_) => return Ok(Self { inconsistent: true, ..Self::default() }),
            Status::Partial(limit) => Some(*limit),
            Status::Ok | Status::Estimated(_) => None,
        };
        let shape = solve::shape(&Problem::of(position, &options)?, &options.budget());
        let cores = Cores::new(position, &analysis, options.flags, &options.budget()).sizes(&analysis);
        let (limit, forced) = (stopped.or(cores.as_ref().err().copied()), ByModel::of(&analysis));
        Ok(Self { limit, forced, cores: cores.ok().map(largest_first), ..Self::default() }.with_shape(shape))
    }

    fn with_shape(self, shape: std::result::Result<solve::Shape, Limit>) -> Self {
        match shape {
            Ok(solve::Shape { components, width, cost }) => Self {
                components: Some(largest_first(components)),
                width: Some(width),
                cost: Some(cost),
                ..self
            },
            Err(limit) => Self { limit: self.limit.or(Some(limit)), ..self },
        }
    }
}

fn largest_first(mut sizes: Vec<usize>) -> Vec<usize> {
    sizes.sort_unstable_by(|a, b| b.cmp(a));
    sizes
}
