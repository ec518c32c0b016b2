//! A quick tree: close, again and again, the clue that costs least.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Join;
use super::boundary::Touch;
use super::cost::{Cost, CostModel, Table};
use super::entropy;
use crate::budget::{Budget, Limit};
use crate::problem::{NONE, Segment, refill};

/// What makes a clue cheap to close.
#[derive(Debug, Clone, Copy, Default)]
pub(super) enum Style {
    /// It leaves a small table. Clusters grow everywhere at once, which suits scattered clues.
    #[default]
    Clusters,
    /// It makes a table grow little. A few fronts sweep the component, which suits wide ones.
    Fronts,
}

/// Clues are numbered from the component's first, except in boundaries.
#[derive(Debug, Default)]
pub(super) struct Greedy {
    /// By node: its place in `tables`. The places of nodes that have been joined are `free` for others.
    places: Vec<u32>,
    tables: Vec<Table>,
    free: Vec<u32>,
    /// By clue: the trees of the forest so far that touch it.
    holder_runs: Vec<Segment>,
    holders: Vec<u32>,
    /// By clue: its latest score. Heap entries with any other are out of date.
    scores: Vec<u32>,
    heap: BinaryHeap<Reverse<u64>>,
    /// By clue, zero between uses.
    inside: Vec<u32>,
    scratch: Vec<Touch>,
    first_clue: usize,
    pub style: Style,
    /// By clue: a factor on its score, to vary the tree. Empty for none.
    pub handicaps: Vec<f64>,
}

impl Greedy {
    /// Appends a tree for the component to `joins`.
    pub fn plan(&mut self, model: &CostModel, joins: &mut Vec<Join>, budget: &Budget) -> Result<Cost, Limit> {
        self.start(model);
        (0..model.component.clues.len()).for_each(|clue| self.rescore(model, clue));
        let mut estimate = Cost::default();
        while let Some(Reverse(entry)) = self.heap.pop() {
            let clue = entry as u32 as usize;
            if self.scores[clue] != (entry >> 32) as u32 || self.holder_runs[clue].len < 2 {
                continue;
            }
            while self.holder_runs[clue].len > 1 {
                let holders = &mut self.holders[self.holder_runs[clue].range()];
                let entropy = |node: &u32| self.tables[self.places[*node as usize] as usize].entropy();
                holders.sort_unstable_by_key(|node| (entropy(node), *node));
                let join = [holders[1], holders[0]];
                estimate += self.join(model, join);
                joins.push(join);
                if joins.len().is_multiple_of(256) {
                    budget.check()?;
                }
            }
            let last = self.places[self.places.len() - 1] as usize;
            for at in 0..self.tables[last].boundary.len() {
                self.rescore(model, self.tables[last].boundary[at].clue as usize - self.first_clue);
            }
        }
        Ok(estimate)
    }

    fn start(&mut self, model: &CostModel) {
        let component = model.component;
        self.first_clue = component.clues.start;
        self.places.clear();
        self.heap.clear();
        self.tables.resize_with(self.tables.len().max(component.groups.len() + 1), Table::default);
        refill(&mut self.free, 1, component.groups.len() as u32);
        refill(&mut self.scores, component.clues.len(), NONE);
        refill(&mut self.inside, component.clues.len(), 0);
        self.holder_runs.clear();
        let mut start = 0;
        for demand in &model.network.demands[component.clues.clone()] {
            self.holder_runs.push(Segment { start, len: 0 });
            start += demand.room.min(component.groups.len() as u32);
        }
        refill(&mut self.holders, start as usize, 0);
        for place in 0..component.groups.len() {
            model.leaf(place, &mut self.tables[place]);
            self.add_node(place);
        }
    }

    fn add_node(&mut self, place: usize) {
        for touch in &self.tables[place].boundary {
            let run = &mut self.holder_runs[touch.clue as usize - self.first_clue];
            self.holders[run.range().end] = self.places.len() as u32;
            run.len += 1;
        }
        self.places.push(place as u32);
    }

    /// Scores a clue by the table that joining all its holders would leave. Counting the groups
    /// as well keeps the tree balanced, and so keeps most polynomials short.
    fn rescore(&mut self, model: &CostModel, clue: usize) {
        let (mut groups, mut largest) = (0.0, 0);
        self.scratch.clear();
        for &holder in &self.holders[self.holder_runs[clue].range()] {
            let table = &self.tables[self.places[holder as usize] as usize];
            groups += table.groups;
            largest = table.entropy().max(largest);
            for &touch in &table.boundary {
                let inside = &mut self.inside[touch.clue as usize - self.first_clue];
                if *inside == 0 {
                    self.scratch.push(touch);
                }
                *inside += touch.inside;
            }
        }
        let of_clue = |&Touch { clue, .. }: &Touch| {
            let inside = std::mem::take(&mut self.inside[clue as usize - self.first_clue]);
            model.entropies.of(Touch { clue, inside })
        };
        let score = entropy::count(self.scratch.iter().map(of_clue).sum()) * (1.0 + groups / 16.0).sqrt();
        let score = match self.style {
            Style::Clusters => score,
            Style::Fronts => score / entropy::count(largest),
        } * self.handicaps.get(clue).unwrap_or(&1.0);
        // Positive floats are ordered as their bits are.
        let score = (score.to_bits() >> 32) as u32;
        if std::mem::replace(&mut self.scores[clue], score) != score {
            self.heap.push(Reverse(u64::from(score) << 32 | clue as u64));
        }
    }

    fn join(&mut self, model: &CostModel, join: Join) -> Cost {
        let [a, b] = join.map(|node| self.places[node as usize] as usize);
        let place = self.free.pop().expect("each join frees more places than it takes") as usize;
        let [left, right, union] = self.tables.get_disjoint_mut([a, b, place]).expect("the places differ");
        let cost = model.join(left, right, union);
        for (node, table) in join.into_iter().zip([left, right]) {
            for touch in &table.boundary {
                let run = &mut self.holder_runs[touch.clue as usize - self.first_clue];
                let holders = &mut self.holders[run.range()];
                let at = holders.iter().rposition(|&holder| holder == node).expect("it touches the clue");
                holders[at] = holders[holders.len() - 1];
                run.len -= 1;
            }
        }
        self.free.extend([a as u32, b as u32]);
        self.add_node(place);
        cost
    }
}
