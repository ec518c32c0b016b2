//! From a network to a plan: the order in which groups are joined, where to cut if that does not fit, and the price.
//!
//! Nothing here builds a table or reads the clock. Effort is counted in steps, so a problem always gets the same plan.

pub(crate) mod boundary;
mod cell_tree;
mod cost;
mod cut;
mod entropy;
mod forecast;
mod greedy;
mod planner;
mod price;
mod search;
mod tree;

use std::ops::Range;

pub(crate) use cell_tree::CellTree;
pub(crate) use cost::Cost;
pub(crate) use cut::Cut;
pub(crate) use forecast::{BuildProgress, Exponents, Forecast, Forecaster};
pub(crate) use planner::Planner;
pub(crate) use price::{Method, Workload, large_number_nanoseconds};
pub(crate) use search::{MOST_MOVES, moves_worth};

use cost::CostModel;
use tree::Tree;

use crate::deduce::Network;

/// Two nodes of a tree. Its leaves come first, from 0, and then its joins in order.
pub(crate) type Join = [u32; 2];

/// A contraction tree over the groups of each component.
#[derive(Debug, Clone, Default)]
pub(crate) struct Plan {
    /// The components' trees one after another, each with one join fewer than it has groups.
    pub joins: Vec<Join>,
    /// It leaves out thin components, which cost next to nothing.
    pub cost: Cost,
    /// Whether it is dear enough to be priced with the help of belief propagation.
    has_beliefs: bool,
}

impl Plan {
    /// The tree of the component with this index.
    pub fn tree(&self, network: &Network, index: usize) -> &[Join] {
        &self.joins[place_of_tree(network, index)]
    }

    /// As [`Self::cost`], but worked out for every component, and with each clue taken alone.
    pub fn full_cost(&self, network: &Network) -> Cost {
        self.trees(network, false).map(|(_, tree)| tree.cost()).sum()
    }

    fn trees<'a>(
        &self,
        network: &'a Network,
        has_beliefs: bool,
    ) -> impl Iterator<Item = (CostModel<'a>, Tree)> {
        network.components.iter().enumerate().map(move |(index, component)| {
            let model = CostModel::new(network, component, has_beliefs);
            let tree = Tree::new(&model, self.tree(network, index));
            (model, tree)
        })
    }
}

pub(crate) fn place_of_tree(network: &Network, index: usize) -> Range<usize> {
    let members = &network.components[index].groups;
    members.start - index..members.end - index - 1
}
