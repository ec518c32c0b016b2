//! The answer to a problem, by cell.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use num_bigint::BigUint;
use num_rational::BigRational;

use super::components::CountedComponents;
use super::{Expected, Stats};
use crate::budget::Limit;
use crate::deduce::Facts;
use crate::estimate::NoEstimate;
use crate::eval::{Weight, unforced};
use crate::problem::{Domain, Domains, Value};
use crate::query::{Marginals, Tally};

/// How far the work on a problem got.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) enum Resolution {
    #[default]
    Solved,
    /// No layout fits the clues.
    ImpossibleClues,
    /// Layouts fit the clues, with totals in this range, but none has the given total.
    ImpossibleTotal(RangeInclusive<usize>),
    /// Layouts fit the clues, but none has the total. That was proved with no count, which this limit rules out.
    RefutedTotal(Limit),
    Partial(Limit),
    /// With the limit that kept the error from its target, if one did.
    Estimated(Option<Limit>),
}

/// How good an estimate is, and what it makes of the number of layouts.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Estimated {
    pub error: f64,
    pub log_layouts: f64,
    /// As [`Solution::log_weight`] gives it.
    pub log_weight: f64,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Solution {
    pub resolution: Resolution,
    /// What is known of each cell. Empty if the problem is impossible.
    pub values: Vec<Value>,
    pub domains: Domains,
    /// Whether a layout was found, the total included; and whether no other cell is forced.
    pub consistent: bool,
    pub forced_complete: bool,
    /// By cell, if the whole was counted or estimated: the probability of any mine. NaN on cells given as safe.
    pub probabilities: Option<Vec<f64>>,
    /// If the whole was counted; and by cell, its class there if it is unknown.
    pub tally: Option<Tally>,
    pub(super) classes: Vec<u32>,
    /// If not: what was counted of it, and what all of it would take.
    pub(super) components: CountedComponents,
    pub expected: Option<Expected>,
    /// If an estimate was needed.
    pub estimate: Option<Result<Estimated, NoEstimate>>,
    pub stats: Option<Box<Stats>>,
}

impl Solution {
    pub fn impossible(resolution: Resolution) -> Self {
        Self { resolution, ..Self::default() }
    }

    pub(super) fn of_facts(resolution: Resolution, facts: &Facts) -> Self {
        let (values, domains) = (facts.problem.values.clone(), facts.problem.domains.clone());
        Self {
            resolution,
            values,
            domains,
            consistent: facts.is_consistent(),
            forced_complete: facts.is_complete(),
            ..Self::default()
        }
    }

    /// Hands each cell its class's probability. Every forced cell must have its value.
    pub(super) fn counted(
        Marginals { values, domains, classes: grouped, .. }: Marginals,
        tally: Tally,
    ) -> Self {
        let by_class = Vec::from_iter((0..tally.possible.len()).map(|class| tally.probability_of_any(class)));
        let of_value = Value::ALL.map(|value| match value {
            Value::Unknown => by_class[by_class.len() - 1],
            Value::GivenSafe => f64::NAN,
            known => f64::from(u8::from(known.is_mine())),
        });
        let mut probabilities = Vec::from_iter(values.iter().map(|&value| of_value[value as usize]));
        let mut classes = vec![by_class.len() as u32 - 1; values.len()];
        for (cell, class) in grouped {
            (probabilities[cell as usize], classes[cell as usize]) = (by_class[class as usize], class);
        }
        let (probabilities, tally) = (Some(probabilities), Some(tally));
        Self {
            values,
            domains,
            consistent: true,
            forced_complete: true,
            probabilities,
            tally,
            classes,
            ..Self::default()
        }
    }

    /// The numbers of mines that have not been ruled out for a cell.
    pub fn domain(&self, cell: usize) -> Option<Domain> {
        Some(self.domains.of(cell, *self.values.get(cell)?))
    }

    /// A cell's probability of so many mines in lowest terms, if it was counted exactly.
    pub fn fraction(&self, cell: usize, mines: u32) -> Option<BigRational> {
        let tally = self.tally.as_ref().filter(|tally| tally.error.is_none())?;
        match self.domain(cell)?.only() {
            Some(only) => Some(BigRational::from_integer(u8::from(only == mines).into())),
            None => tally.fraction(self.classes[cell] as usize, mines),
        }
    }

    pub fn layouts(&self) -> Option<&BigUint> {
        self.tally.as_ref().filter(|tally| tally.error.is_none())?.layouts.exact()
    }

    pub fn error_bound(&self) -> Option<f64> {
        self.tally.as_ref().map_or(self.components.error_bound, |tally| Some(tally.error?.of_shares))
    }

    pub fn log_layouts(&self) -> Option<f64> {
        // There is a layout, so the count is at least 1.
        let counted = self.tally.as_ref().map(|tally| tally.layouts.ln());
        counted.or_else(|| Some(self.estimate?.ok()?.log_layouts)).map(|log| log.max(0.0))
    }

    /// The logarithm of the summed weight of the layouts, to which each cell that was not given adds its prior. The count
    /// has priors as whole numbers, which the problem's `density` and `units` turn back.
    pub fn log_weight(
        &self,
        density: Option<&BigRational>,
        units: &BTreeMap<usize, BigRational>,
    ) -> Option<f64> {
        let Some(tally) = &self.tally else { return Some(self.estimate?.ok()?.log_weight) };
        let ln = |whole: &num_bigint::BigInt| Weight::Exact(whole.magnitude().clone()).ln();
        let is_weighed = |value: Value| !matches!(value, Value::GivenSafe | Value::GivenMine);
        let own = || units.iter().filter(|it| is_weighed(self.values[*it.0])).map(|it| it.1);
        let common = density.map_or(0.0, |density| {
            (self.values.iter().filter(|&&it| is_weighed(it)).count() - own().count()) as f64
                * ln(density.denom())
        });
        let counted = tally.weight.as_ref().map_or(self.log_layouts()?, |weight| weight.ln());
        Some(own().fold(counted - common, |sum, unit| sum + (ln(unit.numer()) - ln(unit.denom()))))
    }

    /// If the whole was counted: the weight of the layouts with any mine on a cell, and that of all, to some scale.
    pub fn mined(&self, cell: usize) -> Option<[Weight; 2]> {
        let (tally, class) = (self.tally.as_ref()?, *self.classes.get(cell)? as usize);
        let possible =
            Some(self.domain(cell)?).filter(|it| it.only().is_some()).unwrap_or(tally.possible[class]);
        if possible == Domain::of(0) || !possible.has(0) {
            return Some([!possible.has(0), true].map(|it| Weight::Exact(it.into())));
        }
        let (part, whole) = tally.mined(class);
        Some([part, whole.clone()])
    }

    /// By cell: its probability of any mine, or NaN where that is not known and on cells given as safe.
    pub fn known_probabilities(&self) -> Vec<f64> {
        self.probabilities.clone().unwrap_or_else(|| {
            let certain = |value: &Value| value.known().filter(|_| *value != Value::GivenSafe).map(f64::from);
            let mut all = Vec::from_iter(self.values.iter().map(|value| certain(value).unwrap_or(f64::NAN)));
            self.components.probabilities.iter().for_each(|&(cell, probability)| all[cell] = probability);
            all
        })
    }

    /// A cell's probability of each number of mines below `values`, if that is known. It is 0 or 1 only where the truth
    /// is. `of_any` is the cell's entry of [`Self::known_probabilities`].
    pub fn distribution(&self, cell: usize, values: u32, of_any: f64) -> Option<Vec<f64>> {
        match (self.domain(cell)?.only(), &self.tally, self.components.distributions.get(&cell)) {
            (Some(only), ..) => Some((0..values).map(|mines| f64::from(mines == only)).collect()),
            (_, Some(tally), _) => {
                Some((0..values).map(|it| tally.probability(self.classes[cell] as usize, it)).collect())
            }
            (.., Some(distribution)) => Some(distribution.clone()),
            _ => (!of_any.is_nan()).then(|| vec![unforced(1.0 - of_any), of_any]),
        }
    }

    /// Orders the unknown cells of a position by probability, exactly if the arithmetic was.
    #[inline]
    pub fn compare(&self, a: usize, b: usize) -> Ordering {
        let by_float = self.probabilities.as_ref().map_or(Ordering::Equal, |all| all[a].total_cmp(&all[b]));
        by_float.then_with(|| match &self.tally {
            Some(tally) if tally.error.is_none() && self.classes[a] != self.classes[b] => {
                tally.shares.compare(self.classes[a] as usize, self.classes[b] as usize)
            }
            _ => Ordering::Equal,
        })
    }
}
