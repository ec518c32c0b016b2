//! Layouts by their number of mines.

use std::ops::RangeInclusive;

use num_bigint::BigUint;

use super::{Piece, Question};
use crate::budget::Limit;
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

impl Question for Polynomial {
    fn ask(&mut self, piece: &mut Piece, context: Context) -> Result<(), Limit> {
        let rows = piece.evaluate(Wanted::Coefficients, false, context)?.unwrap_or_default().rows;
        let first = (piece.network.known_mines + piece.circuit.mines().start) as usize;
        self.layouts.resize(self.layouts.len().max(first + rows.len()), BigUint::ZERO);
        self.layouts[first..]
            .iter_mut()
            .zip(rows.iter().filter_map(|it| it.exact()))
            .for_each(|(sum, row)| *sum += row);
        self.interior = piece.network.interior as usize;
        Ok(())
    }
}
