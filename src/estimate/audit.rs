//! Looking for weight that the sweeps have lost.
//!
//! A *wire* is a long chain of cells that all follow from one. Its two values divide the layouts into two *phases*,
//! and one of them can look negligible from every side of the board and yet outweigh the other. Sweeps that lose it
//! agree with each other. But they leave a trace: a value that is not ruled out seems all but impossible. So each such
//! value is supposed, and its layouts are weighed by sweeps of their own, in which no other phase can crowd them out.

use super::branch::{Branch, Implications};
use super::local::{LocalProblem, NoEstimate, Weight};
use super::route::survey;
use crate::budget::{Budget, Limit};
use crate::problem::Fact;

/// The fewest cells of a wire.
const LONG: usize = 24;
/// A value that seems less likely than this is rare.
const RARE: f64 = 1e-3;
/// A coarse sweep may misjudge a weight by this factor.
pub(super) const ROUGHNESS: f64 = 3.0;

pub(super) struct Audit<'a> {
    problem: &'a LocalProblem,
    weight: Weight,
    budget: &'a Budget,
    implications: Implications,
    /// By cell and value: whether it needs no further look.
    is_cleared: Vec<[bool; 2]>,
    /// The values that were supposed, each with the logarithm of the most that its layouts weigh.
    probes: Vec<(Fact, f64)>,
}

impl<'a> Audit<'a> {
    pub fn new(problem: &'a LocalProblem, weight: Weight, budget: &'a Budget) -> Result<Self, NoEstimate> {
        let implications = Implications::new(problem).ok_or(NoEstimate::NoLayout)?;
        let is_cleared = vec![[false; 2]; problem.touched()];
        Ok(Self { problem, weight, budget, implications, is_cleared, probes: Vec::new() })
    }

    /// The weight that an answer seems to have missed, as a share of its own, and a cell of the wire that hides most.
    pub fn missed(&mut self, probabilities: &[f64], log_weight: f64) -> Result<(f64, usize), NoEstimate> {
        self.probe_rare_wires(probabilities)?;
        let shares = self.probes.iter().filter_map(|&(fact, log_ceiling)| {
            let share = libm::exp(log_ceiling - log_weight);
            (share > ROUGHNESS * chance(probabilities, fact)).then_some((ROUGHNESS * share, fact.0))
        });
        let worst = shares.clone().max_by(|one, other| one.0.total_cmp(&other.0));
        Ok((shares.map(|(share, _)| share).sum(), worst.map_or(0, |(_, cell)| cell)))
    }

    fn probe_rare_wires(&mut self, probabilities: &[f64]) -> Result<(), NoEstimate> {
        let facts = (0..self.is_cleared.len()).flat_map(|cell| [(cell, false), (cell, true)]);
        let is_suspect = |is_cleared: &[[bool; 2]], fact: Fact| {
            !is_cleared[fact.0][usize::from(fact.1)] && chance(probabilities, fact) < RARE
        };
        let mut suspects = Vec::new();
        for fact in facts.clone().filter(|&fact| is_suspect(&self.is_cleared, fact)) {
            self.budget.check()?;
            suspects.push((self.implications.reach(fact), fact));
        }
        // A value that implies a wire's stands for only a part of the wire's phase, so the wire goes first.
        suspects.sort_unstable();
        for (_, fact) in suspects.into_iter().filter(|&(reach, _)| reach >= LONG) {
            self.budget.check()?;
            let is_suspect = |fact| is_suspect(&self.is_cleared, fact);
            if !is_suspect(fact) || self.implications.reach_among(fact, is_suspect) < LONG {
                continue;
            }
            self.is_cleared[fact.0][usize::from(fact.1)] = true;
            let Some(branch) = Branch::new(self.problem, self.weight, fact, self.budget)? else { continue };
            let (within, log_ceiling) = survey(&branch.problem, branch.weight, self.budget)?;
            self.probes.push((fact, log_ceiling + branch.log_factor));
            // A value that is rare even within this phase may hide a further one.
            let within = branch.widen(&within);
            let explained = |&it: &Fact| chance(probabilities, it) < RARE && chance(&within, it) >= RARE;
            facts
                .clone()
                .filter(explained)
                .for_each(|(cell, mine)| self.is_cleared[cell][usize::from(mine)] = true);
        }
        Ok(())
    }

    /// Whether much follows from a value of `cell`, by any reasoning.
    pub fn is_on_wire(&self, cell: usize) -> Result<bool, Limit> {
        for mine in [false, true] {
            let branch = Branch::new(self.problem, self.weight, (cell, mine), self.budget)?;
            if branch.is_none_or(|it| it.problem.touched() + LONG <= self.problem.touched()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A cell of the longest wire that single clues show, if there is any.
    pub fn longest_wire(&mut self) -> Result<Option<usize>, Limit> {
        let mut longest = (LONG - 1, None);
        for cell in 0..self.is_cleared.len() {
            self.budget.check()?;
            let length = self.implications.reach((cell, false)).min(self.implications.reach((cell, true)));
            longest = if length > longest.0 { (length, Some(cell)) } else { longest };
        }
        Ok(longest.1)
    }
}

fn chance(probabilities: &[f64], (cell, mine): Fact) -> f64 {
    if mine { probabilities[cell] } else { 1.0 - probabilities[cell] }
}
