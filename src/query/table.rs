//! The distribution of a weighted sum of cells, called the *tag*: the mines in a region, or a row of a joint table.

use std::collections::BTreeMap;

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::{Piece, Question};
use crate::budget::Limit;
use crate::context::Context;
use crate::deduce::{Mark, Network};
use crate::eval::{FloatError, Wanted, Weight};
use crate::plan::{Cut, Plan};
use crate::problem::Value;

/// Up to so many cells are fixed one by one in a wide plan, where their tags would multiply the largest tables.
const MOST_CUT_CELLS: usize = 3;
const WIDE_WORK: f64 = 1e6;

#[derive(Debug, Clone, Default)]
pub(crate) struct Table {
    /// Each cell, in order, with the place of its weight in the tag.
    marks: Vec<Mark>,
    weights: Vec<UBig>,
    /// Each tag that can happen, with the weight of its layouts.
    pub rows: BTreeMap<UBig, Weight>,
    pub error: Option<FloatError>,
}

impl Table {
    pub fn new(weights: BTreeMap<usize, UBig>) -> Self {
        let mut table = Self::default();
        for (cell, weight) in weights {
            table.weights.extend((table.weights.last() != Some(&weight)).then_some(weight));
            table.marks.push((cell, table.weights.len() as u32 - 1));
        }
        table
    }

    /// The table of no cells.
    pub fn of_weight(weight: Weight, error: Option<FloatError>) -> Self {
        Self { rows: [(UBig::ZERO, weight)].into(), error, ..Self::default() }
    }

    /// Of all layouts.
    pub fn weight(&self) -> Weight {
        self.rows.values().sum()
    }

    /// On each row's share of that, if any was counted in floats. Adding up the rows rounds once for each.
    pub fn error_bound(&self) -> Option<f64> {
        self.error.map(|error| error.of_mixture().of_shares + self.rows.len() as f64 * f64::EPSILON)
    }
}

impl Question for Table {
    fn marks(&self) -> &[Mark] {
        &self.marks
    }

    fn cut(&self, network: &Network, plan: &Plan) -> Option<Cut> {
        let is_wide = plan.cost.work > WIDE_WORK * network.groups.len() as f64;
        let open =
            || self.marks.iter().map(|mark| mark.0).filter(|&cell| network.values[cell] == Value::Unknown);
        let cell = open().next().filter(|_| is_wide && open().count() <= MOST_CUT_CELLS)?;
        Some(Cut {
            terms: vec![(cell, 1)],
            sums: network.domains.of(cell, Value::Unknown).values().map(Into::into).collect(),
        })
    }

    fn ask(&mut self, piece: &mut Piece, context: Context) -> Result<(), Limit> {
        let (network, classes) = (&*piece.network, piece.network.classes());
        let (mut known, mut by_group) = (UBig::ZERO, FxHashMap::default());
        for &(cell, mark) in &self.marks {
            match network.domains.of(cell, network.values[cell]).only() {
                Some(mines) => known += &self.weights[mark as usize] * mines,
                None => _ = by_group.insert(classes[cell], &self.weights[mark as usize]),
            }
        }
        let mut tags = vec![UBig::ZERO];
        if !by_group.is_empty() {
            (*piece.circuit, tags) = piece.circuit.tagged(
                network,
                |group| by_group.get(&group).copied().cloned(),
                context.budget,
            )?;
        }
        let Some(sums) = piece.evaluate(Wanted::Weights, true, context)? else { return Ok(()) };
        self.error = FloatError::of_sum(self.error, sums.error);
        for (tag, weight) in tags.into_iter().zip(sums.weights()).filter(|(_, weight)| !weight.is_zero()) {
            *self.rows.entry(tag + &known).or_default() += &weight;
        }
        Ok(())
    }
}
