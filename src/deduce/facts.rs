//! What can be proved of a problem without a count, step by step. Each step does nothing if it has been done, and a
//! limit leaves all that was proved by then.

use super::ordinary::{relaxed, restricted, with_slack};
use super::total::{self, Possibility};
use crate::budget::{Budget, Limit};
use crate::problem::{Contradiction, Problem, System, Value};
use crate::sat::{self, Backbone, SearchEnd};

/// The steps that SAT gets for the irregular constraints of a problem, unless it must finish. A sum with many cells or
/// large weights can be easy to count and hard for SAT.
const BRIEF_EFFORT: usize = 1 << 21;

/// Why the work on a problem ended before its count did.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Halt {
    /// No layout fits the clues.
    Contradiction,
    /// Layouts fit the clues, but none has the total.
    RefutedTotal,
    Limit(Limit),
}

impl From<Limit> for Halt {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl From<Contradiction> for Halt {
    fn from(_: Contradiction) -> Self {
        Self::Contradiction
    }
}

impl From<SearchEnd> for Halt {
    fn from(end: SearchEnd) -> Self {
        if let SearchEnd::Limit(limit) = end { limit.into() } else { Self::Contradiction }
    }
}

/// How far SAT has come.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Progress {
    #[default]
    Nothing,
    /// A layout fits the ordinary clues and the ranges.
    Witness,
    /// The cells that those force are known.
    CluesDecided,
    /// So are those that all the constraints force.
    Backbone,
}

#[derive(Debug, Default)]
pub(crate) struct Facts {
    /// The problem with every cell that has been proved. It has the same layouts, and is easier to count.
    pub problem: Problem,
    backbone: Backbone,
    progress: Progress,
    /// Whether some layout fits the clues.
    fits: bool,
    /// If there are irregular constraints: what propagation leaves of the problem, the constraints there that the
    /// backbone cannot take, and by cell a layout that fits them all.
    irregular: Option<(Problem, Vec<usize>, Vec<u8>)>,
    /// Once the total has been decided as far as it can be.
    possibility: Option<Possibility>,
    /// Once the cells that the total forces have been sought: whether all were found.
    has_all_by_total: Option<bool>,
}

impl Facts {
    pub fn of(problem: &Problem) -> Self {
        Self { problem: problem.clone(), ..Self::default() }
    }

    /// As [`Self::of`], but keeping the allocations.
    pub fn reset(&mut self, problem: &Problem) {
        self.problem.copy_from(problem);
        (self.progress, self.fits, self.irregular, self.possibility, self.has_all_by_total) =
            Default::default();
    }

    /// Whether every cell that the clues force is known, and so that some layout fits them.
    pub fn has_backbone(&self) -> bool {
        self.progress == Progress::Backbone
    }

    /// Whether a layout was found, the total included.
    pub fn is_consistent(&self) -> bool {
        match self.problem.prior.total() {
            Some(_) => matches!(self.possibility, Some(Possibility::Layout(_))),
            None => self.fits,
        }
    }

    /// Seeks a layout that fits, the total included. `None` if search can neither reach the total nor refute it.
    pub fn find_layout(&mut self, budget: &Budget) -> Result<Option<Vec<u8>>, Halt> {
        // Irregular constraints have no witness before their forced cells are known.
        if !self.problem.has_only_clues() {
            self.find_backbone(true, budget)?;
        }
        self.decide_total(budget)?;
        let whole = |mines: &[bool]| mines.iter().map(|&mine| u8::from(mine)).collect();
        Ok(match (&self.irregular, &self.possibility, self.problem.prior.total()) {
            (None, Some(Possibility::Layout(layout)), _) => Some(whole(layout)),
            (None, _, None) if self.fits => Some(whole(&self.backbone.layout(0))),
            (Some((.., witness)), _, None) if self.has_backbone() => Some(witness.clone()),
            _ => None,
        })
    }

    pub fn is_refuted(&self) -> bool {
        matches!(self.possibility, Some(Possibility::Refuted))
    }

    /// Whether any cell was proved with the total.
    pub fn uses_total(&self) -> bool {
        self.possibility.is_some() && self.problem.values.iter().any(|value| value.needs_total())
    }

    /// Whether no other cell is forced.
    pub fn is_complete(&self) -> bool {
        self.has_all_by_total.unwrap_or(self.has_backbone() && self.problem.prior.total().is_none())
    }

    /// Applies single constraints, and seeks one layout.
    pub fn find_witness(&mut self, budget: &Budget) -> Result<(), Halt> {
        if self.progress > Progress::Nothing {
            return Ok(());
        }
        let mut clues = None;
        if !self.problem.has_only_clues() {
            let mut system = System::default();
            system.load(&self.problem)?;
            let rest = system.remainder(&self.problem);
            (self.problem.values, self.problem.domains) = (system.values, system.domains);
            let others;
            (clues, others) = Some(with_slack(&rest)).unzip();
            self.irregular = others.map(|others| (rest, others, Vec::new()));
        }
        let satisfied = self.backbone.satisfy(clues.as_ref().unwrap_or(&self.problem), budget);
        self.take_backbone();
        self.progress = satisfied.map(|()| Progress::Witness)?;
        self.fits |= self.irregular.is_none();
        Ok(())
    }

    fn take_backbone(&mut self) {
        // Only cells that were unknown can differ, and none that the total has settled since.
        let found = self.problem.values.iter_mut().zip(self.backbone.values());
        found.for_each(|(ours, &theirs)| *ours = if *ours == Value::Unknown { theirs } else { *ours });
    }

    /// Finds the cells that the clues force. Unless it `must_finish`, it may leave irregular constraints to the count.
    pub fn find_backbone(&mut self, must_finish: bool, budget: &Budget) -> Result<(), Halt> {
        self.find_witness(budget)?;
        if self.progress == Progress::Witness {
            let found = self.backbone.find_forced(budget);
            self.take_backbone();
            // A limit can stop the search in the middle of a move, so it must then start again.
            self.progress = if found.is_ok() { Progress::CluesDecided } else { Progress::Nothing };
            found?;
        }
        if let (Progress::CluesDecided, Some((rest, others, witness))) = (self.progress, &mut self.irregular)
        {
            rest.values.clone_from(&self.problem.values);
            let mines = |(cell, mine)| (rest.domain(cell).least() as u8).max(u8::from(mine));
            *witness = (0..rest.cell_count()).zip(self.backbone.layout(0)).map(mines).collect();
            let effort = if must_finish { usize::MAX } else { BRIEF_EFFORT };
            let found = sat::decide_by_diagrams(rest, others, witness, (effort, budget));
            self.problem.values.clone_from(&rest.values);
            self.problem.domains.clone_from(&rest.domains);
            match found {
                Ok(true) => {}
                Ok(false) => return Err(Halt::Contradiction),
                Err(Limit::Method | Limit::Memory) if !must_finish => return Ok(()),
                Err(limit) => return Err(limit.into()),
            }
        }
        (self.progress, self.fits) = (Progress::Backbone, true);
        Ok(())
    }

    /// Seeks a layout with the total, or a refutation. It may find neither.
    pub fn decide_total(&mut self, budget: &Budget) -> Result<(), Halt> {
        self.find_witness(budget)?;
        if let (Some(total), None) = (self.problem.prior.total(), &self.possibility) {
            if self.irregular.is_some() {
                self.find_backbone(true, budget)?;
            }
            self.possibility = Some(match &self.irregular {
                None => total::decide(&self.problem, total, &mut self.backbone, budget)?,
                Some((rest, _, witness)) => match total::decide_afresh(&restricted(rest, witness), budget)? {
                    found @ Possibility::Layout(_) => found,
                    _ => match total::decide_afresh(&relaxed(rest), budget)? {
                        Possibility::Layout(_) => Possibility::Unknown,
                        other => other,
                    },
                },
            });
        }
        if self.is_refuted() { Err(Halt::RefutedTotal) } else { Ok(()) }
    }

    /// Takes every step that is left.
    pub fn prove_all(&mut self, budget: &Budget) -> Result<(), Halt> {
        self.find_backbone(true, budget)?;
        self.decide_total(budget)?;
        if let (Some(Possibility::Layout(layout)), None, None) =
            (&self.possibility, &self.irregular, self.has_all_by_total)
        {
            self.has_all_by_total = Some(total::find_forced(&mut self.problem, layout, budget)?);
        }
        Ok(())
    }
}
