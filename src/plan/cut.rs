//! Cutting a problem into slices.
//!
//! A table has a state for each partial sum of each clue on its boundary. Fixing one of those sums splits the clue
//! in two, and neither half is then on that boundary. The slices, one for each value of the sum, share out the
//! layouts between them, and each has smaller tables than the whole.

use std::collections::{BTreeMap, BTreeSet};

use super::tree::Tree;
use super::{CellTree, Plan, Planner};
use crate::budget::{Budget, Limit};
use crate::deduce::{Grouper, Network};
use crate::problem::Problem;

/// So many of the likeliest cuts are tried out.
const CANDIDATES: usize = 12;
/// Where a partial sum has more values than this, as large weights give it, a cut fixes the sum of fewer groups.
const MOST_SUMS: usize = 32;

/// Some cells with their weights, and each value that their sum may have.
#[derive(Debug, Clone)]
pub(crate) struct Cut {
    pub terms: Vec<(usize, i64)>,
    pub sums: Vec<i64>,
}

/// The layouts of a problem in which a cut has one sum, with a quick plan for them.
pub(crate) struct Slice {
    pub sum: i64,
    pub problem: Problem,
    pub network: Network,
    pub plan: Plan,
}

impl Cut {
    /// The cut that does most for the plan of a problem, with its slices. `None` if no clue is on any boundary.
    pub fn best(
        problem: &Problem,
        (network, plan): (&Network, &Plan),
        budget: &Budget,
    ) -> Result<Option<(Self, Vec<Slice>)>, Limit> {
        let (tree, mut best, mut least) = (CellTree::of(network, plan), None, f64::INFINITY);
        for cut in likely_cuts(network, plan) {
            let slices = cut.slices(problem, &tree, budget)?;
            // A large slice will have to be cut again, so it counts for more than its time.
            let score: f64 = slices.iter().map(|it| it.plan.cost.work * it.plan.cost.work.sqrt()).sum();
            if score < least || best.is_none() {
                (best, least) = (Some((cut, slices)), score);
            }
        }
        Ok(best)
    }

    /// The slices that may be consistent, with plans that follow `tree`.
    pub fn slices(&self, problem: &Problem, tree: &CellTree, budget: &Budget) -> Result<Vec<Slice>, Limit> {
        let (mut slices, mut grouper, mut planner) = (Vec::new(), Grouper::default(), Planner::default());
        for &sum in &self.sums {
            budget.check()?;
            let (problem, mut network, mut plan) =
                (problem.with_sum(&self.terms, sum), Network::default(), Plan::default());
            if grouper.group(&problem, (&[], true), &mut network).is_ok() {
                planner.sketch(&network, Some(tree), &mut plan, budget)?;
                slices.push(Slice { sum, problem, network, plan });
            }
        }
        Ok(slices)
    }

    /// The cut that fixes what these groups add to a clue.
    fn through(network: &Network, clue: u32, side: &[usize]) -> Self {
        let (mut sums, mut weights) = (BTreeSet::from([0]), BTreeMap::new());
        for &group in side {
            let weight: i64 =
                network.terms(group).iter().filter(|it| it.clue == clue).map(|it| i64::from(it.weight)).sum();
            let amounts =
                (network.groups[group].fewest..=network.groups[group].most).map(|it| weight * i64::from(it));
            let more: BTreeSet<i64> = amounts.flat_map(|it| sums.iter().map(move |sum| sum + it)).collect();
            if more.len() > MOST_SUMS && !weights.is_empty() {
                break;
            }
            sums = more;
            weights.insert(group as u32, weight);
        }
        let term = |&(cell, group): &(u32, u32)| Some((cell as usize, *weights.get(&group)?));
        let mut terms = Vec::from_iter(network.cells.iter().filter_map(term));
        terms.sort_unstable();
        Self { terms, sums: sums.into_iter().collect() }
    }
}

/// The partial sums that the most pairs are spent on telling apart.
fn likely_cuts(network: &Network, plan: &Plan) -> Vec<Cut> {
    let trees = Vec::from_iter(plan.trees(network, plan.has_beliefs));
    // By a clue and its room on the smaller side: the pairs; and the largest table, with its component and its node.
    let mut uses: BTreeMap<(u32, u32), (f64, i32, [usize; 2])> = BTreeMap::new();
    for (index, (model, tree)) in trees.iter().enumerate() {
        for (at, node) in tree.nodes.iter().enumerate() {
            for touch in &node.table.boundary {
                let side = touch.inside.min(model.entropies.room(touch.clue) - touch.inside);
                let (pairs, largest, place) = uses.entry((touch.clue, side)).or_default();
                *pairs += node.cost.pairs;
                if node.table.entropy() >= *largest {
                    (*largest, *place) = (node.table.entropy(), [index, at]);
                }
            }
        }
    }
    let mut uses =
        Vec::from_iter(uses.into_iter().map(|((clue, _), (pairs, _, place))| (pairs, clue, place)));
    uses.sort_by(|a, b| b.0.total_cmp(&a.0));
    let cut = |(_, clue, [index, node]): (f64, u32, [usize; 2])| {
        Cut::through(
            network,
            clue,
            &groups_under(&trees[index].1, node, clue, network.components[index].groups.start),
        )
    };
    uses.into_iter().take(CANDIDATES).map(cut).collect()
}

/// The groups of a clue that lie below a node which has the clue on its boundary.
fn groups_under(tree: &Tree, node: usize, clue: u32, first_group: usize) -> Vec<usize> {
    let (mut found, mut pending) = (Vec::new(), vec![node]);
    while let Some(node) = pending.pop() {
        match tree.nodes[node].table.boundary.iter().any(|touch| touch.clue == clue) {
            true if node < tree.leaves => found.push(first_group + node),
            true => pending.extend(tree.nodes[node].children.map(|child| child as usize)),
            false => {}
        }
    }
    found
}
