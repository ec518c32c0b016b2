//! Checks a counting argument, by finding every number of mines that some clues allow.

use std::collections::BTreeSet;

use num_bigint::BigUint;

use super::board::CheckedBoard;
use super::counts::{Rule, Statement, totals};
use super::{Check, Fact};
use crate::proof::certificate::Place;

/// Bit `k` is set if `k` mines are possible.
type Totals = BigUint;

pub struct Count<'a> {
    clues: &'a [Place],
    covered: BTreeSet<usize>,
    /// The totals with nothing supposed, which serve for every cell outside the clues.
    plain: Option<Totals>,
}

impl<'a> Count<'a> {
    pub fn new(board: &CheckedBoard, clues: &'a [Place]) -> Check<Self> {
        let mut covered = BTreeSet::new();
        for &place in clues {
            covered.extend(board.clue(place)?.cells);
        }
        Ok(Self { clues, covered, plain: None })
    }

    /// Whether no layout has the supposed value, fits the clues and has the right total.
    pub fn refutes(&mut self, board: &mut CheckedBoard, supposed: Option<Fact>) -> Check<bool> {
        let inside = supposed.is_some_and(|(cell, _)| self.covered.contains(&cell));
        if let Some((cell, mine)) = supposed {
            board.set(cell, Some(mine));
        }
        let totals = match &self.plain {
            Some(plain) if !inside => plain.clone(),
            _ => self.totals(board)?,
        };
        let left = board.mines_left()?;
        let others = (board.undecided() + usize::from(inside) - self.covered.len()) as i128;
        if let Some((cell, _)) = supposed {
            board.set(cell, None);
        }
        let fits =
            (0..totals.bits()).any(|k| totals.bit(k) && (0..=others).contains(&(left - i128::from(k))));
        if !inside {
            self.plain = Some(totals);
        }
        Ok(!fits)
    }

    fn totals(&self, board: &CheckedBoard) -> Check<Totals> {
        let rules =
            self.clues.iter().map(|&place| board.clue(place).map(Rule::of_clue)).collect::<Check<_>>()?;
        Ok(totals(Statement::of_rules(rules, |_| 0b11), true, &board.budget)?)
    }
}
