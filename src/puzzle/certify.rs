//! Turns an outcome into a certificate.

use super::{Outcome, Puzzle, Step};
use crate::proof::{PuzzleCertificate, PuzzleClaim, Rejection};
use crate::solve::Solver;
use crate::{Error, Limit, Options, Result};

impl Outcome {
    /// A certificate of the verdict, either way. The puzzle must have been solved with every model, and with
    /// [`Detail::Sums`](super::Detail::Sums). The inner error is the limit that left it without one.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a model was left out that decides more, and [`Error::Internal`] should the verifier
    /// reject the certificate.
    pub fn certificate(
        &self,
        puzzle: &Puzzle,
        options: &Options,
    ) -> Result<Result<PuzzleCertificate, Limit>> {
        let claim = |step: &Step| PuzzleClaim {
            cells: step.cells.clone(),
            constraints: step.constraints.clone(),
            total: step.total,
            multipliers: step.multipliers.clone(),
        };
        let mut certificate = PuzzleCertificate::blank(self.solved, puzzle.click);
        certificate.steps = self.steps.iter().map(claim).collect();
        certificate.contradiction = self.conflict.as_ref().map(claim);
        match self.limit.map_or_else(|| self.add_layouts(puzzle, options, &mut certificate), Err) {
            Ok(true) => {}
            Ok(false) => return Err(Error::Invalid("a certificate is of logic with every model".into())),
            Err(limit) => return Ok(Err(limit)),
        }
        match certificate.verify(puzzle, options) {
            Err(Rejection::Invalid(why)) => {
                Err(Error::Internal(format!("the verifier rejects a new certificate: {why}")))
            }
            _ => Ok(Ok(certificate)),
        }
    }

    /// For a puzzle that came with no solution: a layout that differs from the first on a cell that is not forced.
    pub(crate) fn vary(&mut self, puzzle: &Puzzle, cell: usize, options: &Options) -> Option<Vec<u8>> {
        let first = self.layouts.first().filter(|_| self.mines[cell].is_none())?;
        let found =
            Solver::default().layout(&puzzle.problem.clone().denying(cell, first[cell]), &options.budget());
        found.map_err(|limit| self.limit = Some(limit)).ok()?
    }

    /// Adds a layout that fits and, where logic stopped, others that differ from it. Says whether every undecided cell
    /// has one.
    fn add_layouts(
        &self,
        puzzle: &Puzzle,
        options: &Options,
        to: &mut PuzzleCertificate,
    ) -> Result<bool, Limit> {
        to.witness = puzzle.solution.as_ref().or(self.layouts.first()).cloned();
        let Some(witness) = to.witness.as_ref().filter(|_| !self.solved) else { return Ok(true) };
        let (mut known, mut solver, budget) =
            (puzzle.problem.with_clues(self.live.iter().copied()), Solver::default(), options.budget());
        (0..)
            .zip(&self.mines)
            .for_each(|(cell, mines)| mines.iter().for_each(|&mines| known.settle(cell, mines)));
        let mut is_done = Vec::from_iter(self.mines.iter().map(Option::is_some));
        // Cells under no constraint can trade places, which spares a search for each.
        let mut is_free = Vec::from_iter(is_done.iter().map(|is_done| !is_done && known.has_only_clues()));
        (0..known.clue_count())
            .flat_map(|clue| known.unknown_cells(clue))
            .for_each(|cell| is_free[cell] = false);
        let free =
            [0, 1].map(|mines| (0..witness.len()).find(|&cell| is_free[cell] && witness[cell] != mines));
        for cell in 0..witness.len() {
            if is_done[cell] {
                continue;
            }
            budget.check()?;
            let changes = match is_free[cell].then(|| free[usize::from(witness[cell])]).flatten() {
                Some(other) => vec![(cell, witness[other]), (other, witness[cell])],
                None => match solver.layout(&known.clone().denying(cell, witness[cell]), &budget)? {
                    Some(other) => (0..).zip(other).filter(|&(cell, mines)| witness[cell] != mines).collect(),
                    None => return Ok(false),
                },
            };
            changes.iter().for_each(|it| is_done[it.0] = true);
            to.variations.push(changes);
        }
        Ok(true)
    }
}
