//! Why a cell is not forced, and how its probability arises.

use num_bigint::BigUint;
use num_rational::BigRational;
use num_traits::{One, Zero};

use super::counting::ways_by_total;
use super::deduction::ProofError;
use super::explanation::Explanation;
use super::knowledge::Knowledge;
use crate::Options;
use crate::budget::{Budget, Limit};
use crate::eval::binomial::binomial;
use crate::linear::Equations;
use crate::plan::large_number_nanoseconds;
use crate::problem::Prior;

/// The case of one cell that is not forced. A part is missing if a limit was reached.
#[derive(Debug, Clone, Default)]
pub(crate) struct Odds {
    /// Two layouts that fit, as rows of `*` and `.`: with the cell safe, and with a mine on it.
    pub layouts: Option<[Vec<String>; 2]>,
    /// Also missing if the analysis was in floats.
    pub table: Option<OddsTable>,
}

/// The layouts of the frontier (the undecided cells beside a clue), by their number of mines.
#[derive(Debug, Clone)]
pub(crate) struct OddsTable {
    pub frontier: usize,
    /// The other undecided cells.
    pub interior: usize,
    pub on_frontier: bool,
    pub weighting: Weighting,
    pub rows: Vec<Row>,
    pub fraction: BigRational,
}

/// What a layout of the frontier with `k` mines weighs.
#[derive(Debug, Clone)]
pub(crate) enum Weighting {
    /// The ways to put the rest of this many mines in the interior.
    Total(usize),
    /// `p^k (1 - p)^(frontier - k)`, times the denominator of `p` to the power `frontier`.
    Density(BigRational),
    Equal,
}

#[derive(Debug, Clone)]
pub(crate) struct Row {
    pub mines: usize,
    pub ways: BigUint,
    /// The share of those that have a mine on the cell, as a numerator and a denominator. On the
    /// frontier it is a number of layouts over `ways`.
    pub share: (BigUint, BigUint),
    pub weight: BigUint,
}

impl Odds {
    /// As much as the budget allows, and what stopped the rest.
    pub(super) fn new(
        explanation: &Explanation,
        cell: usize,
        budget: &Budget,
    ) -> (Self, Result<(), ProofError>) {
        let (knowledge, analysis, options) =
            (&explanation.all_forced(), explanation.analysis(), &explanation.options);
        let mut odds = Self::default();
        let mut fill = || {
            odds.layouts = Some(two_layouts(explanation, cell, budget)?);
            if let Some(fraction) = analysis.fraction(knowledge.grid().cell(cell)) {
                let table = OddsTable::new(knowledge, options, cell, fraction, budget)?;
                if !table.adds_up() {
                    return Err(ProofError::internal(
                        "the table of frontier totals does not give the probability",
                    ));
                }
                odds.table = Some(table);
            }
            Ok(())
        };
        let stopped = fill();
        (odds, stopped)
    }
}

fn two_layouts(
    explanation: &Explanation,
    cell: usize,
    budget: &Budget,
) -> Result<[Vec<String>; 2], ProofError> {
    let witness = explanation.examples(budget)?;
    let mut witness = witness.ok_or_else(|| ProofError::internal("no layout fits a consistent position"))?;
    let mut pair = [witness.mines().to_vec(), witness.mines().to_vec()];
    witness.vary(cell, budget)?.into_iter().for_each(|flipped| pair[1][flipped] ^= true);
    pair.sort_by_key(|mines| mines[cell]);
    Ok(pair.map(|mines| crate::board::layout_rows(&mines, explanation.position.grid().width())))
}

impl OddsTable {
    fn new(
        knowledge: &Knowledge,
        options: &Options,
        cell: usize,
        fraction: BigRational,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let clues = knowledge.live_clues();
        let cells = knowledge.covered(&clues);
        let count =
            |supposed| ways_by_total(&knowledge.problem(&clues, &cells, Prior::Uniform, supposed), budget);
        let on_frontier = cells.binary_search(&cell).is_ok();
        let with_mine = if on_frontier { count(Some((cell, true)))? } else { Vec::new() };
        let weighting = match (options.density_of(knowledge.position()), knowledge.mines_left()) {
            (Some(density), _) => Weighting::Density(density.clone()),
            (None, Some(left)) => Weighting::Total(left as usize),
            (None, None) => Weighting::Equal,
        };
        let (frontier, interior) = (cells.len(), knowledge.undecided_count() - cells.len());
        let mut table = Self { frontier, interior, on_frontier, weighting, rows: Vec::new(), fraction };
        let (mut last, mut printing) = (None, 0.0);
        if matches!(table.weighting, Weighting::Total(_)) {
            budget.check_time_for(large_number_nanoseconds(interior as f64))?;
        }
        // Downwards, so that the interior's mines rise and each binomial comes from the one before.
        for (mines, ways) in count(None)?.into_iter().enumerate().rev().filter(|(_, ways)| !ways.is_zero()) {
            let Some((weight, mut share)) = table.weigh(mines, &mut last) else { continue };
            printing += large_number_nanoseconds(weight.bits() as f64);
            budget.check_time_for(printing)?;
            // Each weight is held in binary, and then twice in decimal.
            budget.require((table.rows.len() + 1) * weight.bits() as usize)?;
            if on_frontier {
                share = (with_mine.get(mines).cloned().unwrap_or_default(), ways.clone());
            }
            table.rows.push(Row { mines, ways, share, weight });
        }
        table.rows.reverse();
        Ok(table)
    }

    /// The weight of a frontier with `mines`, unless it is zero, and an interior cell's chance with it.
    /// `last` keeps some `j` and `C(interior, j)`.
    fn weigh(
        &self,
        mines: usize,
        last: &mut Option<(usize, BigUint)>,
    ) -> Option<(BigUint, (BigUint, BigUint))> {
        Some(match &self.weighting {
            Weighting::Total(left) => {
                let inside = left.checked_sub(mines).filter(|&inside| inside <= self.interior)?;
                let (at, ways) =
                    last.get_or_insert_with(|| (inside, binomial(self.interior as u32, inside as u32)));
                while *at < inside {
                    (*at, *ways) = (*at + 1, &*ways * (self.interior - *at) / (*at + 1));
                }
                (ways.clone(), (inside.into(), self.interior.into()))
            }
            Weighting::Density(density) => {
                let (mine, whole) = (density.numer().magnitude(), density.denom().magnitude());
                let weight = mine.pow(mines as u32) * (whole - mine).pow((self.frontier - mines) as u32);
                (weight, (mine.clone(), whole.clone()))
            }
            Weighting::Equal => (BigUint::one(), (1u8.into(), 2u8.into())),
        })
    }

    /// The weight of all layouts.
    pub fn whole(&self) -> BigUint {
        self.rows.iter().map(|row| &row.ways * &row.weight).sum()
    }

    /// Whether the rows give the fraction that the engine found by other means.
    fn adds_up(&self) -> bool {
        let scale = if self.on_frontier { BigUint::one() } else { self.rows[0].share.1.clone() };
        let part = |row: &Row| &row.weight * &row.ways * &row.share.0 * &scale / &row.share.1;
        let part: BigUint = self.rows.iter().map(part).sum();
        part * self.fraction.denom().magnitude() == self.whole() * scale * self.fraction.numer().magnitude()
    }
}
