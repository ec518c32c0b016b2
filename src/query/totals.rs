//! Layouts by their number of mines.

use std::ops::RangeInclusive;

use num_bigint::BigUint;

use super::{Piece, Question};
use crate::budget::{Budget, Limit};
use crate::context::Context;
use crate::eval::{Job, Wanted, Ways};

pub(super) fn range_of_totals(Piece { network, circuit, .. }: &Piece) -> RangeInclusive<usize> {
    let (mines, known) = (circuit.mines(), network.known_mines as usize);
    known + mines.start as usize..=known + (mines.end - 1 + network.interior) as usize
}

/// Whether any layout has the problem's total, and the least and the most mines of those that fit the clues.
#[derive(Default)]
pub(crate) struct Totals {
    pub is_possible: bool,
    pub range: Option<RangeInclusive<usize>>,
}

impl Question for Totals {
    fn ask(&mut self, piece: &mut Piece, context: Context) -> Result<(), Limit> {
        let ways = Ways::new(piece.network, false, context.budget)?;
        let (job, all) = (Job::new(&ways, piece.circuit, Wanted::Weights), piece.circuit.mines());
        // The two ends of the root's polynomial are never zero.
        let has_an_end = job.window.mines.start == all.start || job.window.mines.end == all.end;
        self.is_possible = self.is_possible
            || !job.window.mines.is_empty() && (has_an_end || job.existence(context.budget)?[0]);
        let ranges = self.range.take().into_iter().chain([range_of_totals(piece)]);
        self.range = ranges.reduce(|a, b| *a.start().min(b.start())..=*a.end().max(b.end()));
        Ok(())
    }
}

/// The layouts of all cells but the interior's. The problem must have a total, which is ignored, and the count be exact.
#[derive(Debug, Clone, Default)]
pub(crate) struct Polynomial {
    /// Entry k counts those with k mines, known ones included. Empty if there is none.
    pub layouts: Vec<BigUint>,
    /// The unknown cells under no clue.
    pub interior: usize,
}

impl Polynomial {
    /// Each total that some layout of all the cells has, with the number of those layouts.
    pub fn terms(&self, budget: &Budget) -> Result<Vec<(usize, BigUint)>, Limit> {
        let all = with_free_cells(&self.layouts, self.interior, budget)?;
        Ok(all.into_iter().enumerate().filter(|(_, layouts)| *layouts != BigUint::ZERO).collect())
    }
}

/// Multiplies a polynomial by (1 + x)^cells.
fn with_free_cells(layouts: &[BigUint], cells: usize, budget: &Budget) -> Result<Vec<BigUint>, Limit> {
    let Some(bits) = layouts.iter().map(BigUint::bits).max().filter(|_| cells > 0) else {
        return Ok(layouts.to_vec());
    };
    // A caller that prints the numbers holds them twice more in decimal, which comes to about a byte for each bit.
    budget.require((layouts.len() + cells).saturating_mul(bits as usize + cells) / 2)?;
    let (mut all, mut ways) = (vec![BigUint::ZERO; layouts.len() + cells], BigUint::from(1u8));
    for mines in 0..=cells {
        budget.check()?;
        all[mines..].iter_mut().zip(layouts).for_each(|(sum, layouts)| *sum += layouts * &ways);
        ways = ways * (cells - mines) / (mines + 1);
    }
    Ok(all)
}

impl Question for Polynomial {
    fn ask(&mut self, piece: &mut Piece, context: Context) -> Result<(), Limit> {
        let rows = piece.evaluate(Wanted::Coefficients, false, context)?.unwrap_or_default().rows;
        let mut rows = Vec::from_iter(rows.iter().map(|it| it.exact().cloned().unwrap_or_default()));
        // A slice may free cells that another does not, so only those that all of them free stay in the interior.
        let interior = piece.network.interior as usize;
        let shared = if self.layouts.is_empty() { interior } else { interior.min(self.interior) };
        rows = with_free_cells(&rows, interior - shared, context.budget)?;
        self.layouts = with_free_cells(&self.layouts, self.interior.saturating_sub(shared), context.budget)?;
        let first = (piece.network.known_mines + piece.circuit.mines().start) as usize;
        self.layouts.resize(self.layouts.len().max(first + rows.len()), BigUint::ZERO);
        self.layouts[first..].iter_mut().zip(rows).for_each(|(sum, row)| *sum += row);
        self.interior = shared;
        Ok(())
    }
}
