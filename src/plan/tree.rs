//! A component's tree with the estimated table of each node, and its improvement by simulated annealing.
//!
//! The move is a rotation, from `((a, b), c)` to `((a, c), b)`. It changes one table and the cost
//! of two joins, so it is judged without looking at the rest of the tree.

use rand::Rng;
use rand::rngs::Xoshiro256PlusPlus;

use super::Join;
use super::cost::{Cost, CostModel, Table};
use super::price::MOVE_NANOSECONDS;
use crate::budget::{Budget, Limit};

/// At the start of a round, a move may make its two joins dearer by up to this share.
const HEAT: f64 = 0.45;

#[derive(Clone, Default)]
pub(super) struct TreeNode {
    pub children: Join,
    pub table: Table,
    pub cost: Cost,
}

#[derive(Clone)]
pub(super) struct Tree {
    pub leaves: usize,
    /// The root is last, but rotations leave the other joins in no order.
    pub nodes: Vec<TreeNode>,
}

impl Tree {
    pub fn new(model: &CostModel, joins: &[Join]) -> Self {
        let leaves = model.component.groups.len();
        let mut nodes = vec![TreeNode::default(); leaves];
        nodes.iter_mut().enumerate().for_each(|(index, node)| model.leaf(index, &mut node.table));
        for &children in joins {
            let (mut table, [left, right]) = (Table::default(), children.map(|it| &nodes[it as usize].table));
            let cost = model.join(left, right, &mut table);
            nodes.push(TreeNode { children, table, cost });
        }
        Self { leaves, nodes }
    }

    pub fn cost(&self) -> Cost {
        self.nodes[self.leaves..].iter().map(|node| node.cost).sum()
    }

    /// Heats the tree and cools it over `passes` passes, keeping the result only if it is better.
    /// Returns the number of moves tried.
    pub fn anneal(
        &mut self,
        model: &CostModel,
        passes: usize,
        random: &mut Xoshiro256PlusPlus,
        budget: &Budget,
    ) -> Result<usize, Limit> {
        let mut trial = self.clone();
        // A join is left alone if trying to improve it would take several times as long as making it.
        let worthwhile = passes as f64 * MOVE_NANOSECONDS / 8.0;
        let (mut scratch, mut moves) = (Default::default(), self.nodes.len() * (1 + passes / 32));
        for pass in 0..passes {
            let coolness = (passes - 1 - pass) as f64 / passes as f64;
            for parent in self.leaves..self.nodes.len() {
                if trial.try_rotation(
                    model,
                    parent,
                    random.next_u64(),
                    (HEAT * coolness * coolness, worthwhile),
                    &mut scratch,
                ) {
                    moves += 1;
                    if moves.is_multiple_of(4096) {
                        budget.check()?;
                    }
                }
            }
        }
        if trial.cost().score <= self.cost().score {
            *self = trial;
        }
        Ok(moves)
    }

    /// Returns whether a rotation was worth judging, accepted or not.
    #[inline]
    fn try_rotation(
        &mut self,
        model: &CostModel,
        parent: usize,
        bits: u64,
        (heat, worthwhile): (f64, f64),
        [table, unchanged]: &mut [Table; 2],
    ) -> bool {
        let children = self.nodes[parent].children.map(|child| child as usize);
        let side =
            if children[bits as usize & 1] >= self.leaves { bits as usize & 1 } else { !bits as usize & 1 };
        let (inner, c) = (children[side], children[1 - side]);
        let old: Cost = [parent, inner].map(|node| self.nodes[node].cost).into_iter().sum();
        if inner < self.leaves || old.work < worthwhile {
            return false;
        }
        let side = (bits as usize >> 1) & 1;
        let [a, b] = [side, 1 - side].map(|side| self.nodes[inner].children[side] as usize);
        let luck = (bits >> 11) as f64 / (1u64 << 53) as f64;
        let tolerated = old.score * (1.0 + heat * luck * luck);

        let lower = model.join(&self.nodes[a].table, &self.nodes[c].table, table);
        if lower.score > tolerated {
            return true;
        }
        let upper = model.join(table, &self.nodes[b].table, unchanged);
        if lower.score + upper.score <= tolerated {
            let node = &mut self.nodes[inner];
            std::mem::swap(&mut node.table, table);
            (node.children, node.cost) = ([a as u32, c as u32], lower);
            let node = &mut self.nodes[parent];
            (node.children, node.cost) = ([inner as u32, b as u32], upper);
        }
        true
    }

    /// Moves the root to just above the dearest join. The tables on the way then cover the other side of their boundaries,
    /// and have the same live states. But that join now comes when the rest is built, and need keep no dead pair. The tree
    /// stays as it is if those tables would be much dearer, as longer polynomials can make them.
    pub fn end_with_dearest(&mut self, model: &CostModel) {
        let (root, most) = (self.nodes.len() - 1, self.most_pairs());
        let by_most = |children: Join| {
            let [a, b] = children.map(|child| child as usize);
            if most[a] <= most[b] { [a, b] } else { [b, a] }
        };
        let ([mut rest, mut inner], mut moved) = (by_most(self.nodes[root].children), self.clone());
        while self.nodes[root].cost.pairs.max(self.nodes[inner].cost.pairs) < most[inner] {
            let [beside, onward] = by_most(self.nodes[inner].children);
            for (node, children) in [(inner, [beside, rest]), (root, [inner, onward])] {
                let (mut table, [left, right]) =
                    (Table::default(), children.map(|it| &moved.nodes[it].table));
                let cost = model.join(left, right, &mut table);
                moved.nodes[node] = TreeNode { children: children.map(|it| it as u32), table, cost };
            }
            (rest, inner) = (inner, onward);
        }
        if moved.cost().work <= 1.5 * self.cost().work {
            *self = moved;
        }
    }

    /// By node: the most pairs of any join up to it.
    fn most_pairs(&self) -> Vec<f64> {
        let mut most = vec![0.0; self.nodes.len()];
        for node in self.parents_first(&most).into_iter().rev() {
            let below = self.nodes[node].children.map(|child| most[child as usize]);
            most[node] = below.into_iter().fold(self.nodes[node].cost.pairs, f64::max);
        }
        most
    }

    /// Writes the joins, children first. Of two subtrees the cheaper comes first, since its table then weeds the other's.
    pub fn write(&self, joins: &mut [Join]) {
        let parents_first = self.parents_first(&self.most_pairs());
        let mut number: Vec<u32> = (0..self.nodes.len() as u32).collect();
        for (position, &node) in parents_first.iter().rev().enumerate() {
            number[node] = (self.leaves + position) as u32;
            joins[position] = self.nodes[node].children.map(|child| number[child as usize]);
        }
    }

    /// The joins, depth first, taking the child with more `pairs` before the other.
    fn parents_first(&self, pairs: &[f64]) -> Vec<usize> {
        let (mut pending, mut order) = (vec![self.nodes.len() - 1], Vec::new());
        while let Some(node) = pending.pop() {
            if node >= self.leaves {
                let [a, b] = self.nodes[node].children.map(|child| child as usize);
                order.push(node);
                pending.extend(if pairs[a] <= pairs[b] { [a, b] } else { [b, a] });
            }
        }
        order
    }
}
