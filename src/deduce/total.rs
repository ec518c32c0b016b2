//! The total, without a count: whether it is possible, and the cells that it forces.
//!
//! Local moves find layouts while the total has room. Near an end of its range they get stuck, and linear
//! programming either finds a layout at that end, from which they go on, or refutes the total.

use crate::budget::{Budget, Limit};
use crate::linear::{self, End, Reach, Relaxation};
use crate::problem::{Fact, Problem, Value};
use crate::sat::{Backbone, LayoutSearch, SearchEnd};

/// Within this many mines of an end, a cell goes to linear programming first, as local moves would often fail.
const NEAR_MINES: f64 = 8.0;
/// The search for forced cells stops once it has failed to decide this many.
const FAILURES: usize = 16;

/// Whether a layout has the total.
#[derive(Debug)]
pub(super) enum Possibility {
    /// This one does, by cell. It was checked against the clues.
    Layout(Vec<bool>),
    Refuted,
    Unknown,
}

fn all_clues(problem: &Problem) -> Vec<usize> {
    (0..problem.clue_count()).collect()
}

/// Whether a few clues are enough to refute the total.
pub(crate) fn is_far_out(problem: &Problem) -> bool {
    linear::packing(problem, &all_clues(problem)).is_some()
}

/// Decides the total. `backbone` has a layout that fits the clues, and `problem` holds the cells that it proved.
pub(super) fn decide(
    problem: &Problem,
    total: usize,
    backbone: &mut Backbone,
    budget: &Budget,
) -> Result<Possibility, Limit> {
    let is_there = backbone.surplus(total) == 0;
    if !is_there && is_far_out(problem) {
        return Ok(Possibility::Refuted);
    }
    let mut reached = is_there || backbone.reaches_total(total, false, budget)?;
    let ends = if backbone.surplus(total) > 0 { End::BOTH } else { [End::Most, End::Fewest] };
    for end in ends {
        if !reached {
            match Relaxation::new(problem, &all_clues(problem), end, budget)?.reach(None, budget)? {
                Reach::Layout(facts) => backbone.move_to(&facts),
                Reach::Refuted(_) => return Ok(Possibility::Refuted),
                Reach::Unknown => {}
            }
            reached = backbone.reaches_total(total, true, budget)?;
        }
    }
    let layout = reached.then(|| backbone.layout(total)).filter(|layout| problem.is_fitted_by(layout));
    Ok(layout.map_or(Possibility::Unknown, Possibility::Layout))
}

/// As [`decide`], for a problem with no backbone yet.
pub(super) fn decide_afresh(problem: &Problem, budget: &Budget) -> Result<Possibility, Limit> {
    let (Some(total), mut backbone) = (problem.prior.total(), Backbone::default()) else {
        return Ok(Possibility::Unknown);
    };
    match backbone.satisfy(problem, budget) {
        Ok(()) => {}
        Err(SearchEnd::Contradiction(_)) => return Ok(Possibility::Refuted),
        Err(SearchEnd::Limit(limit)) => return Err(limit),
    }
    let mut problem = problem.clone();
    problem.values.copy_from_slice(backbone.values());
    decide(&problem, total, &mut backbone, budget)
}

/// Adds to `problem` the cells that its total forces, and returns whether they are all. It must hold every cell
/// that the clues force, and `layout` must fit it. After a limit, it holds those that were proved by then.
pub(super) fn find_forced(problem: &mut Problem, layout: &[bool], budget: &Budget) -> Result<bool, Limit> {
    let mut search = ForcedSearch { varied: vec![false; layout.len()], problem, layout, budget };
    if search.decide_cells(&mut [])? {
        return Ok(true);
    }
    let mut ends = Vec::new();
    for end in End::BOTH {
        match search.tighten(end)? {
            Some(relaxation) => ends.push(relaxation),
            None => return Ok(true),
        }
    }
    ends.sort_by(|a, b| a.room().total_cmp(&b.room()));
    search.decide_cells(&mut ends)
}

/// Shows of each cell either that it is forced, or that some layout with the total differs from `layout` on it.
struct ForcedSearch<'a> {
    problem: &'a mut Problem,
    layout: &'a [bool],
    varied: Vec<bool>,
    budget: &'a Budget,
}

impl ForcedSearch<'_> {
    /// Settles the cells that would cost more than the total has to spare at this end, and then what the clues
    /// force with those, until there are no more. `None` if by then the clues imply the total, so that it can
    /// force nothing else.
    fn tighten(&mut self, end: End) -> Result<Option<Relaxation>, Limit> {
        loop {
            let relaxation = Relaxation::new(self.problem, &all_clues(self.problem), end, self.budget)?;
            let Some((sum, _)) = relaxation.sum() else { return Ok(Some(relaxation)) };
            if sum.below_most == 0 && sum.above_least == 0 {
                return Ok(None);
            }
            let unknown = (0..self.layout.len()).filter(|&cell| self.problem.values[cell] == Value::Unknown);
            let facts = unknown.map(|cell| (cell, self.layout[cell]));
            let facts: Vec<Fact> = facts.filter(|&fact| sum.shows(Some(fact))).collect();
            if facts.is_empty() {
                return Ok(Some(relaxation));
            }
            facts.into_iter().for_each(|(cell, mine)| self.problem.values[cell] = Value::total(mine));
            let mut backbone = Backbone::default();
            match backbone.satisfy(self.problem, self.budget).and_then(|()| backbone.find_forced(self.budget))
            {
                Ok(()) => self.problem.take_values(backbone.values(), Value::total),
                Err(SearchEnd::Limit(limit)) => return Err(limit),
                Err(SearchEnd::Contradiction(_)) => unreachable!("the checked layout agrees with every fact"),
            }
        }
    }

    /// Returns whether every cell was decided. With no `ends`, it stops at the first that local moves fail on.
    fn decide_cells(&mut self, ends: &mut [Relaxation]) -> Result<bool, Limit> {
        let Some(mut search) = LayoutSearch::new(self.problem, self.budget)? else { return Ok(false) };
        search.adopt(self.layout.to_vec());
        let is_near = ends.first().is_some_and(|end| end.room() <= NEAR_MINES);
        let mut failures = 0;
        for cell in 0..self.layout.len() {
            if self.varied[cell] || self.problem.values[cell] != Value::Unknown {
                continue;
            }
            self.budget.check()?;
            let decided = is_near && self.by_programs(cell, &mut search, ends)?
                || self.by_moves(cell, None, &mut search)?
                || !is_near && self.by_programs(cell, &mut search, ends)?;
            failures += usize::from(!decided);
            if failures == if ends.is_empty() { 1 } else { FAILURES } {
                break;
            }
        }
        Ok(failures == 0)
    }

    fn by_moves(
        &mut self,
        cell: usize,
        start: Option<&[Fact]>,
        search: &mut LayoutSearch,
    ) -> Result<bool, Limit> {
        let Some(flips) = search.vary(cell, start, self.budget)? else { return Ok(false) };
        // The cells under no clue are alike, so if one of them varies, all do.
        let alike = flips.iter().find(|&&cell| !self.varied[cell] && search.is_interior(cell));
        alike.map(|&cell| search.alike(cell)).into_iter().flatten().for_each(|cell| self.varied[cell] = true);
        flips.into_iter().for_each(|cell| self.varied[cell] = true);
        Ok(true)
    }

    fn by_programs(
        &mut self,
        cell: usize,
        search: &mut LayoutSearch,
        ends: &mut [Relaxation],
    ) -> Result<bool, Limit> {
        let mine = self.layout[cell];
        for at in 0..ends.len() {
            match ends[at].reach(Some((cell, !mine)), self.budget)? {
                Reach::Layout(facts) if self.by_moves(cell, Some(&facts), search)? => return Ok(true),
                Reach::Refuted(_) => {
                    for cell in search.alike(cell) {
                        self.problem.values[cell] = Value::total(mine);
                        ends.iter_mut().for_each(|end| end.learn((cell, mine)));
                    }
                    return Ok(true);
                }
                _ => {}
            }
        }
        Ok(false)
    }
}
