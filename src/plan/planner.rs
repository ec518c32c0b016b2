//! Choosing the order in which a component's groups are joined.
//!
//! Planning goes on for no longer than it can save: a sweep is enough for a thin component, a
//! greedy tree for most others, and annealing works on the expensive ones.

use super::cost::{self, Cost, CostModel};
use super::greedy::Greedy;
use super::tree::Tree;
use super::{CellTree, Join, Plan, place_of_tree, price, search};
use crate::budget::{Budget, Limit};
use crate::context::Context;
use crate::deduce::{Component, Network};
use crate::problem::refill;

/// A component this small is swept without a second look.
const TINY_GROUPS: usize = 6;
/// A sweep serves up to this many groups, while its tables average at most so many states.
const SWEEP_GROUPS: usize = 48;
const SWEEP_STATES: f64 = 60.0;
/// Annealing cannot pay for itself on a tree estimated at less than this for each group.
const ANNEAL_WORK: f64 = 20_000.0;

/// The planner's buffers.
#[derive(Debug, Default)]
pub(crate) struct Planner {
    /// By component, leaving out those that are simply swept.
    costs: Vec<(usize, Cost)>,
    inside: Vec<u32>,
    greedy: Greedy,
}

impl Planner {
    /// Makes a quick plan, which follows `tree` if there is one.
    pub fn sketch(
        &mut self,
        network: &Network,
        tree: Option<&CellTree>,
        plan: &mut Plan,
        budget: &Budget,
    ) -> Result<(), Limit> {
        plan.joins.clear();
        self.costs.clear();
        plan.has_beliefs = tree.is_some();
        refill(&mut self.inside, network.demands.len(), 0);
        if let Some(tree) = tree {
            plan.joins = tree.joins_for(network);
            self.costs.extend(plan.trees(network, true).map(|(_, tree)| tree.cost()).enumerate());
        }
        for (index, component) in network.components.iter().enumerate().filter(|_| tree.is_none()) {
            let count = component.groups.len();
            let is_tiny = count <= TINY_GROUPS && network.kinds.is_empty() || count <= 2;
            if is_tiny || count <= SWEEP_GROUPS && self.is_thin(network, component) {
                plan.joins.extend(sweep(count as u32));
            } else {
                let model = &CostModel::new(network, component, false);
                self.costs.push((index, self.greedy.plan(model, &mut plan.joins, budget)?));
            }
        }
        plan.cost = self.costs.iter().map(|&(_, cost)| cost).sum();
        Ok(())
    }

    /// Searches for better trees, for at most so many moves each, where the last sketch's are expensive enough to
    /// repay it. A limit leaves the best plan so far.
    pub fn refine(
        &mut self,
        network: &Network,
        plan: &mut Plan,
        most_moves: f64,
        context: Context,
    ) -> Result<(), Limit> {
        let (mut ended, repeats) = (Ok(()), price::repeats(network.capacity, context.arithmetic));
        for (index, cost) in &mut self.costs {
            let component = &network.components[*index];
            if ended.is_ok() && cost.work * repeats > ANNEAL_WORK * component.groups.len() as f64 {
                let joins = &mut plan.joins[place_of_tree(network, *index)];
                let model = &CostModel::new(network, component, true);
                plan.has_beliefs = true;
                let mut tree = Tree::new(model, joins);
                ended = search::improve(model, &mut tree, most_moves, context);
                tree.end_with_dearest(model);
                tree.write(joins);
                *cost = tree.cost();
            }
        }
        plan.cost = self.costs.iter().map(|&(_, cost)| cost).sum();
        ended
    }

    /// Whether a sweep in the component's own order keeps its tables small.
    fn is_thin(&mut self, network: &Network, component: &Component) -> bool {
        let (mut states, mut all_states) = (1.0, 0.0);
        for group in component.groups.clone() {
            let (mut before, mut after) = (1.0, 1.0);
            for &term in network.terms(group) {
                let (demand, inside) =
                    (network.demands[term.clue as usize], &mut self.inside[term.clue as usize]);
                before *= f64::from(cost::sums(demand, *inside));
                *inside += network.groups[group].share(term);
                after *= f64::from(cost::sums(demand, *inside));
            }
            states *= after / before;
            all_states += states;
        }
        all_states <= SWEEP_STATES * component.groups.len() as f64
    }
}

/// The tree that adds one group at a time, in the component's own order.
fn sweep(count: u32) -> impl Iterator<Item = Join> {
    (1..count).map(move |group| [if group == 1 { 0 } else { count + group - 2 }, group])
}
