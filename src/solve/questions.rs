//! Putting a question to the counter, for those who want only its answer.

use std::collections::BTreeMap;

use dashu_int::UBig;
use num_bigint::BigUint;

use super::{Counter, Solution, components, guard};
use crate::budget::{Budget, Limit};
use crate::context::{Arithmetic, Context};
use crate::deduce::{Facts, Halt};
use crate::plan::{CellTree, MOST_MOVES};
use crate::problem::{Constraint, Prior, Problem};
use crate::query::{Marginals, Polynomial, Table};

/// How hard a problem is to count.
#[derive(Debug, Clone, Default)]
pub(crate) struct Shape {
    /// The cells of each component, once single clues and pairs of them have done what they can.
    pub components: Vec<usize>,
    /// The most clues open at any node of the plan.
    pub width: usize,
    /// The planner's estimate of the work, roughly in nanoseconds.
    pub cost: u64,
}

/// With any total, layouts are told apart by their mines.
fn by_mines(problem: &Problem) -> Problem {
    let mut problem = problem.clone();
    problem.prior = Prior::Total(0);
    problem
}

/// Plans a count without making it. Within a release, the same problem always has the same shape.
pub(crate) fn shape(problem: &Problem, budget: &Budget) -> Result<Shape, Limit> {
    let (mut counter, context) = (Counter::default(), Context::exact(budget));
    if !counter.sketch(&by_mines(problem), &[], None, context)? {
        return Ok(Shape::default());
    }
    counter.refine(MOST_MOVES, context)?;
    let (network, cost) = (&counter.network, counter.plan.full_cost(&counter.network));
    let groups = network.components.iter().map(|component| &network.groups[component.groups.clone()]);
    let components = groups.map(|groups| groups.iter().map(|group| group.size as usize).sum()).collect();
    Ok(Shape { components, width: cost.width, cost: cost.work as u64 })
}

/// The order in which a count would join the cells, which follows `tree` if there is one.
pub(crate) fn joins(
    problem: &Problem,
    tree: Option<&CellTree>,
    context: Context,
) -> Result<Vec<[u32; 2]>, Limit> {
    let mut counter = Counter::default();
    if !counter.sketch(&by_mines(problem), &[], tree, context)? {
        return Ok(Vec::new());
    }
    if tree.is_none() {
        counter.refine(MOST_MOVES, context)?;
    }
    Ok(CellTree::of(&counter.network, &counter.plan).0)
}

pub(crate) fn polynomial(problem: &Problem, budget: &Budget) -> Result<Polynomial, Limit> {
    let mut polynomial = Polynomial::default();
    Counter::default()
        .ask(&by_mines(problem), None, &mut polynomial, Context::exact(budget))
        .map(|()| polynomial)
}

/// Each total that some layout has, with the number of those layouts, whatever the prior.
pub(crate) fn layouts_by_total(
    problem: &Problem,
    tree: Option<&CellTree>,
    context: Context,
) -> Result<Vec<(usize, BigUint)>, Limit> {
    let (mut polynomial, mut free) = (Polynomial::default(), problem.clone());
    free.prior = Prior::Uniform;
    // A constraint that sums all cells is counted as a total is, but holds here too.
    let free = free.with_sum_as_total().0;
    let mut facts = Facts::of(&by_mines(&free));
    match facts.find_backbone(false, context.budget) {
        Ok(()) => {}
        Err(Halt::Limit(limit)) => return Err(limit),
        Err(_) => return Ok(Vec::new()),
    }
    let context = Context { arithmetic: Arithmetic::Exact, ..context };
    Counter::default().ask(&facts.problem, tree, &mut polynomial, context)?;
    let mut terms = polynomial.terms(context.budget)?;
    terms.retain(|term| free.prior.total().is_none_or(|total| total == term.0));
    Ok(terms)
}

/// The count of a problem's layouts that have some mine on `cell`.
pub(crate) fn given_mine(
    problem: &Problem,
    tree: Option<&CellTree>,
    cell: usize,
    context: Context,
) -> Result<Solution, Limit> {
    let (mut problem, mut marginals) = (problem.clone(), Marginals::default());
    let most = problem.domain(cell).most().into();
    problem.push_constraint(Constraint::new([(cell, 1)], [1..=most]));
    Counter::default().ask(&problem, tree, &mut marginals, context)?;
    Ok(guard::unchecked(marginals))
}

/// The distribution of a weighted sum of the cells of a problem that some layout fits. With no cells, its one row is the
/// weight of all layouts; otherwise the rows are only in proportion to their weights.
pub(crate) fn table(
    problem: &Problem,
    tree: Option<&CellTree>,
    weights: BTreeMap<usize, UBig>,
    context: Context,
) -> Result<Table, Limit> {
    // With no total, the components that hold none of the cells have no bearing on them.
    let rest = (problem.prior.total().is_none() && !weights.is_empty())
        .then(|| components::simplified(problem).ok())
        .flatten();
    let is_asked = |(_, cells): &(_, Vec<usize>)| cells.iter().any(|cell| weights.contains_key(cell));
    let part = rest.map(|rest| rest.with_clues(rest.components().filter(is_asked).flat_map(|it| it.0)));
    let mut table = Table::new(weights);
    Counter::default().ask(part.as_ref().unwrap_or(problem), tree, &mut table, context).map(|()| table)
}
