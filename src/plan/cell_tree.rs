//! A plan in terms of cells, which outlives the groups that it was made for.

use serde::{Deserialize, Serialize};

use super::{Join, Plan};
use crate::deduce::Network;

/// Each pair joins the set that holds one cell to the set that holds the other.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CellTree(pub Vec<[u32; 2]>);

impl CellTree {
    pub fn of(network: &Network, plan: &Plan) -> Self {
        let first = network.first_cells();
        let within_groups = network.cells.iter().map(|&(cell, group)| [first[group as usize], cell]);
        let mut tree = Vec::from_iter(within_groups.filter(|[first, cell]| first != cell));
        for (index, component) in network.components.iter().enumerate() {
            let mut cell_of_node = first[component.groups.clone()].to_vec();
            for join in plan.tree(network, index) {
                tree.push(join.map(|node| cell_of_node[node as usize]));
                cell_of_node.push(cell_of_node[join[0] as usize]);
            }
        }
        Self(tree)
    }

    /// Joins each component's groups in the order in which this tree brings their first cells together.
    pub(super) fn joins_for(&self, network: &Network) -> Vec<Join> {
        let (components, first, cells) = (&network.components, network.first_cells(), network.values.len());
        let mut trees = vec![Vec::new(); components.len()];
        let mut join = |index: usize, nodes: Join| {
            trees[index].push(nodes);
            (components[index].groups.len() + trees[index].len() - 1) as u32
        };
        let mut leaders: Vec<u32> = (0..cells as u32).collect();
        // By the leader of a set: its node in the tree of each component that it meets.
        let mut sets: Vec<Vec<(usize, u32)>> = vec![Vec::new(); cells];
        for (index, component) in components.iter().enumerate().filter(|(_, it)| it.groups.len() > 1) {
            (0..)
                .zip(&first[component.groups.clone()])
                .for_each(|(leaf, &it)| sets[it as usize].push((index, leaf)));
        }
        for cells in &self.0 {
            let [kept, merged] = cells.map(|cell| leader(&mut leaders, cell));
            leaders[merged] = kept as u32;
            for (index, node) in std::mem::take(&mut sets[merged]) {
                match sets[kept].iter_mut().find(|(other, _)| *other == index) {
                    Some((_, held)) => *held = join(index, [*held, node]),
                    None => sets[kept].push((index, node)),
                }
            }
        }
        // Whatever the tree left apart.
        let mut roots = vec![None; components.len()];
        for (index, node) in sets.into_iter().flatten() {
            roots[index] = Some(roots[index].map_or(node, |root| join(index, [root, node])));
        }
        trees.concat()
    }
}

/// Finds the leader of a cell's set, halving the path to it.
fn leader(leaders: &mut [u32], mut cell: u32) -> usize {
    while leaders[cell as usize] != cell {
        leaders[cell as usize] = leaders[leaders[cell as usize] as usize];
        cell = leaders[cell as usize];
    }
    cell as usize
}
