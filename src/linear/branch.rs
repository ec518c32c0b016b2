//! Branch and bound: whether whole mines can come as near to an end of the range as the total asks.
//!
//! Where the relaxation's best layout has fractions, one such cell is tried with each value. A case is closed
//! only by a sum that is checked in integers, and a layout is taken only once it is checked against the clues.

use super::relaxation::{End, Relaxation, TOLERANCE};
use super::{Combination, Equations};
use crate::budget::{Budget, Limit};
use crate::problem::Fact;

/// The most splits on the way to one case. A certificate nests them, and JSON readers limit nesting.
const DEEPEST: usize = 48;
/// The most cases that one question may try. It is a count and not a time, so that answers are repeatable.
const CASES: usize = 600;

/// Why no layout has the total.
#[derive(Debug, Clone)]
pub(crate) enum Refutation {
    /// This sum is out of reach of 0s and 1s.
    Sum(Combination),
    /// There is none with this cell safe, and none with a mine on it.
    Split(usize, Box<[Refutation; 2]>),
}

impl Refutation {
    /// The sum of each case, in order, with the values that the case supposes.
    pub fn cases(&self) -> Vec<(Vec<Fact>, &Combination)> {
        let (mut cases, mut pending) = (Vec::new(), vec![(Vec::new(), self)]);
        while let Some((given, refutation)) = pending.pop() {
            match refutation {
                Self::Sum(sum) => cases.push((given, sum)),
                Self::Split(cell, both) => pending.extend(
                    [true, false]
                        .map(|mine| ([&given[..], &[(*cell, mine)]].concat(), &both[usize::from(mine)])),
                ),
            }
        }
        cases
    }

    /// The clues that it rests on, in increasing order.
    pub fn clues(&self) -> Vec<usize> {
        let mut clues: Vec<usize> = self.cases().iter().flat_map(|(_, sum)| &sum.clues).copied().collect();
        clues.sort_unstable();
        clues.dedup();
        clues
    }
}

/// What a search towards one end found.
#[derive(Debug)]
pub(crate) enum Reach {
    /// Values for whole components that fit their clues, with the total or nearer to the end than it.
    Layout(Vec<Fact>),
    Refuted(Refutation),
    /// The search gave up.
    Unknown,
}

/// Why no layout of `clues`, with the `supposed` value if there is one, has the total; if the search finds that.
pub(crate) fn refute(
    equations: &dyn Equations,
    clues: &[usize],
    supposed: Option<Fact>,
    budget: &Budget,
) -> Result<Option<Refutation>, Limit> {
    for end in End::BOTH {
        if let Reach::Refuted(found) =
            Relaxation::new(equations, clues, end, budget)?.reach(supposed, budget)?
        {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

impl Relaxation {
    /// Whether a layout, with the `supposed` value if there is one, is as near to this end as the total.
    pub fn reach(&mut self, supposed: Option<Fact>, budget: &Budget) -> Result<Reach, Limit> {
        let mut cases = CASES;
        match supposed {
            Some(fact) => self.case(fact, 0, &mut cases, budget),
            None => self.split(0, &mut cases, budget),
        }
    }

    fn case(&mut self, fact: Fact, depth: usize, cases: &mut usize, budget: &Budget) -> Result<Reach, Limit> {
        budget.check()?;
        let Some(supposition) = self.suppose(fact) else { return Ok(Reach::Unknown) };
        let reach = self.split(depth, cases, budget);
        self.retract(supposition);
        reach
    }

    fn split(&mut self, depth: usize, cases: &mut usize, budget: &Budget) -> Result<Reach, Limit> {
        if self.room() < -TOLERANCE {
            let checked = self.sum().filter(|(sum, _)| sum.shows(None));
            return Ok(checked.map_or(Reach::Unknown, |(_, sum)| Reach::Refuted(Refutation::Sum(sum))));
        }
        let doubt = |&(_, share): &(usize, f64)| share.min(1.0 - share);
        let fractional = self.shares().filter(|it| doubt(it) > TOLERANCE);
        let Some((cell, share)) = fractional.max_by(|a, b| doubt(a).total_cmp(&doubt(b))) else {
            return Ok(self.rounded().map_or(Reach::Unknown, Reach::Layout));
        };
        let (first, mut refutations) = (share > 0.5, Vec::new());
        for mine in [first, !first] {
            if depth == DEEPEST || *cases == 0 {
                break;
            }
            *cases -= 1;
            match self.case((cell, mine), depth + 1, cases, budget)? {
                Reach::Refuted(refutation) => refutations.push(refutation),
                Reach::Unknown => {}
                layout => return Ok(layout),
            }
        }
        if first {
            refutations.reverse();
        }
        Ok(refutations
            .try_into()
            .map_or(Reach::Unknown, |both| Reach::Refuted(Refutation::Split(cell, both))))
    }

    /// A proved bound on the mines of the unknown cells at this end, and whether a layout attains it.
    pub fn extreme(mut self, budget: &Budget) -> Result<(i64, bool), Limit> {
        let inwards = self.end.inwards();
        let mut bound = if self.end == End::Fewest { 0 } else { self.undecided_count() as i64 };
        self.left = bound;
        // The sum that refutes one total refutes all that are further out, so this leaps to the last such.
        if let Some((sum, _)) = self.sum() {
            let short = -if self.end == End::Fewest { sum.above_least } else { sum.below_most };
            bound += inwards * num_integer::div_ceil(short.max(0), sum.rest.into()) as i64;
        }
        loop {
            self.left = bound;
            match self.reach(None, budget)? {
                Reach::Refuted(_) => bound += inwards,
                reach => return Ok((bound, self.is_whole && matches!(reach, Reach::Layout(_)))),
            }
        }
    }
}
