//! The answer for a position.

use std::sync::OnceLock;

use num_bigint::BigUint;
use num_rational::BigRational;
use serde::{Deserialize, Serialize};

use super::conflict::Conflict;
use crate::board::{Cell, Grid};
use crate::budget::Limit;
use crate::estimate::NoEstimate;
use crate::problem::Value;
use crate::solve::{Expected, Solution, Stats};

/// How an analysis ended.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// Everything that was asked for is known.
    Ok,
    /// No layout fits the position.
    Inconsistent(Conflict),
    /// A limit stopped the work. The forced cells listed were proved; [`Analysis::forced_complete`] says whether
    /// they are all, and [`Analysis::consistent`] whether the position is known to be possible.
    Partial(Limit),
    /// The probabilities are estimates, as [`Options::estimate`](crate::Options::estimate) allowed. The position is
    /// possible, and the forced cells listed were proved. If there is a limit here, it stopped the work before
    /// [`Analysis::estimated_error`] met its target.
    Estimated(Option<Limit>),
}

/// The simplest reasoning that forces a cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Model {
    /// A mine, by single clues applied until nothing changes.
    #[serde(rename = "1")]
    One,
    /// Safe, by single clues applied until nothing changes.
    #[serde(rename = "2")]
    Two,
    /// By the clues together.
    #[serde(rename = "3")]
    Three,
    /// Only with the mine total.
    #[serde(rename = "total")]
    Total,
}

impl Model {
    /// `None` for a cell that is unknown, or was given.
    pub(super) fn of(value: Value) -> Option<Self> {
        match value {
            Value::Unknown | Value::GivenSafe | Value::GivenMine => None,
            Value::SingleMine => Some(Self::One),
            Value::SingleSafe => Some(Self::Two),
            Value::CombinedSafe | Value::CombinedMine => Some(Self::Three),
            Value::TotalSafe | Value::TotalMine => Some(Self::Total),
        }
    }
}

/// A hidden cell that is the same in all layouts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Forced {
    /// Where it is.
    pub cell: Cell,
    /// Whether it is a mine, or safe.
    pub mine: bool,
    /// What it takes to see that.
    pub model: Model,
}

impl Serialize for Forced {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Flat {
            row: usize,
            col: usize,
            mine: bool,
            model: Model,
        }
        Flat { row: self.cell.row, col: self.cell.col, mine: self.mine, model: self.model }
            .serialize(serializer)
    }
}

/// The forced cells and probabilities of a position.
#[derive(Debug, Clone)]
pub struct Analysis {
    grid: Grid,
    status: Status,
    solution: Solution,
    forced: OnceLock<Vec<Forced>>,
    pub(super) density: Option<BigRational>,
}

impl Analysis {
    pub(super) fn new(grid: Grid, status: Status, solution: Solution) -> Self {
        Self { grid, status, solution, forced: OnceLock::new(), density: None }
    }

    /// An analysis that has only these answers, which is enough to draw it. An `estimate` is its error and its
    /// logarithm of the number of layouts.
    #[cfg(feature = "python")]
    pub(crate) fn of_answers(
        grid: Grid,
        forced: Vec<Forced>,
        probabilities: Option<Vec<f64>>,
        estimate: Option<(f64, f64)>,
    ) -> crate::Result<Self> {
        if probabilities.as_ref().is_some_and(|all| all.len() != grid.area()) {
            return Err(crate::Error::Invalid("there is not one probability for each cell".into()));
        }
        let mut values = vec![Value::Unknown; grid.area()];
        for (value, &probability) in values.iter_mut().zip(probabilities.iter().flatten()) {
            if probability.is_nan() || probability == 1.0 {
                *value = if probability == 1.0 { Value::GivenMine } else { Value::GivenSafe };
            }
        }
        for forced in &forced {
            values[grid.checked_index(forced.cell)?] = Value::total(forced.mine);
        }
        let mut solution = Solution::default();
        (solution.values, solution.probabilities) = (values, probabilities);
        solution.estimate = estimate.map(|(error, log_layouts)| {
            Ok(crate::solve::Estimated { error, log_layouts, log_weight: f64::NAN })
        });
        Ok(Self { forced: forced.into(), ..Self::new(grid, Status::Ok, solution) })
    }

    /// The position's size and topology.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// Whether the analysis is whole.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// The forced cells, row by row. Trusted flags are not listed.
    pub fn forced(&self) -> &[Forced] {
        let forced = |(index, &value): (usize, &Value)| {
            Model::of(value).map(|model| Forced { cell: self.grid.cell(index), mine: value.is_mine(), model })
        };
        self.forced.get_or_init(|| self.values().iter().enumerate().filter_map(forced).collect())
    }

    /// Each cell's probability of a mine, row by row, if layouts were counted or [estimated](Status::Estimated).
    ///
    /// It is NaN on open cells, and exactly 0 or 1 on forced cells, on trusted flags and on no
    /// others. In exact arithmetic it is otherwise the nearest float to the fraction.
    pub fn probabilities(&self) -> Option<&[f64]> {
        self.solution.probabilities.as_deref()
    }

    /// One cell's probability of a mine; `None` if it is open or off the board, or if layouts
    /// were not counted.
    pub fn probability(&self, cell: impl Into<Cell>) -> Option<f64> {
        let index = self.grid.index_of(cell)?;
        Some(self.probabilities()?[index]).filter(|probability| !probability.is_nan())
    }

    /// As [`Self::probability`], in lowest terms; `None` too if the arithmetic was not exact.
    /// Each call reduces the fraction anew.
    pub fn fraction(&self, cell: impl Into<Cell>) -> Option<BigRational> {
        let index =
            self.grid.index_of(cell).filter(|&index| self.values().get(index) != Some(&Value::GivenSafe))?;
        self.solution.fraction(index, 1)
    }

    /// The number of layouts that fit the position, if they were counted exactly.
    pub fn layouts(&self) -> Option<&BigUint> {
        self.solution.layouts()
    }

    /// The natural logarithm of the number of layouts, if they were counted or estimated. A density does
    /// not weigh them here.
    pub fn log_layouts(&self) -> Option<f64> {
        self.solution.log_layouts()
    }

    /// The natural logarithm of the summed weight of the layouts, if they were counted or estimated. Under a density p,
    /// a layout with m mines on h hidden cells weighs p^m (1-p)^(h-m). With none, this is [`Self::log_layouts`].
    pub fn log_weight(&self) -> Option<f64> {
        self.solution.log_weight(self.density.as_ref(), &Default::default())
    }

    /// Whether any layout fits, the total included; `None` if a limit was reached before that was known.
    pub fn consistent(&self) -> Option<bool> {
        match self.status {
            Status::Inconsistent(_) => Some(false),
            _ => self.solution.consistent.then_some(true),
        }
    }

    /// Whether it is known that no cell is forced but those of [`Self::forced`].
    pub fn forced_complete(&self) -> bool {
        self.solution.forced_complete
    }

    /// As [`Self::probabilities`], whatever the status, and with NaN wherever the value is not known. After a limit
    /// it has the forced cells and, with no total, every component that could be counted by itself. It is empty if
    /// the position is inconsistent.
    pub fn known_probabilities(&self) -> Vec<f64> {
        self.solution.known_probabilities()
    }

    /// If a limit stopped a count that had been planned: about what it would take.
    pub fn expected(&self) -> Option<Expected> {
        self.solution.expected
    }

    /// If layouts were counted in floats: no probability is further than this from the truth.
    pub fn error_bound(&self) -> Option<f64> {
        self.solution.error_bound()
    }

    /// If the probabilities are estimates: how far from the truth any of them, or [`Self::log_layouts`], may be.
    /// It is a calibrated judgement, and not a bound.
    pub fn estimated_error(&self) -> Option<f64> {
        Some(self.solution.estimate?.ok()?.error)
    }

    /// Why the result is partial although an estimate was allowed.
    pub fn no_estimate(&self) -> Option<NoEstimate> {
        self.solution.estimate?.err()
    }

    /// What the analysis did, if [`Options::stats`](crate::Options::stats) asked for that.
    pub fn stats(&self) -> Option<&Stats> {
        self.solution.stats.as_deref()
    }

    /// The hidden cell least likely to be a mine, the first of them if several tie. `None` if all
    /// are mines, or if none is proved safe and layouts were not counted.
    pub fn safest(&self) -> Option<Cell> {
        let is_safe = |value: &Value| value.known() == Some(false) && *value != Value::GivenSafe;
        let index = self.values().iter().position(is_safe).or_else(|| {
            // Floats order the cells as their fractions do, but for ties.
            let least = self.probabilities()?.iter().zip(self.values()).filter(|it| *it.1 == Value::Unknown);
            let (least, all) = (
                least.fold(1.0, |least, (&it, _)| if it < least { it } else { least }),
                self.probabilities()?,
            );
            (0..all.len())
                .filter(|&it| all[it] == least && self.values()[it] == Value::Unknown)
                .min_by(|&a, &b| self.solution.compare(a, b))
        });
        index.map(|index| self.grid.cell(index))
    }

    /// What is known of each cell. Empty if the position is inconsistent.
    pub(crate) fn values(&self) -> &[Value] {
        &self.solution.values
    }

    /// The undecided cells whose probabilities are known, as indices, in sets of equal probability from the safest up. In
    /// floats and estimates, probabilities within the error of a set's first count as equal.
    pub(crate) fn regions(&self) -> Vec<Vec<usize>> {
        let probabilities = self.known_probabilities();
        let mut cells: Vec<usize> = self.undecided().filter(|&cell| !probabilities[cell].is_nan()).collect();
        let compare = |a: usize, b: usize| {
            probabilities[a].total_cmp(&probabilities[b]).then_with(|| self.solution.compare(a, b))
        };
        cells.sort_by(|&a, &b| compare(a, b));
        let equal = |first: usize, cell: usize| match self.error_bound().or(self.estimated_error()) {
            Some(bound) => probabilities[cell] - probabilities[first] <= bound,
            None => compare(first, cell).is_eq(),
        };
        let mut regions: Vec<Vec<usize>> = Vec::new();
        for cell in cells {
            match regions.last_mut() {
                Some(region) if equal(region[0], cell) => region.push(cell),
                _ => regions.push(vec![cell]),
            }
        }
        regions
    }

    fn undecided(&self) -> impl Iterator<Item = usize> {
        (0..self.values().len()).filter(|&index| self.values()[index] == Value::Unknown)
    }
}
