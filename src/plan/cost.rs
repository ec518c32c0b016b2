//! The sizes of a join's tables, estimated from the [entropies](super::entropy) of their clues, and what they cost.

use std::iter::Sum;
use std::ops::AddAssign;

use super::boundary::{self, Touch};
use super::entropy::{self, BIT, Entropies};
use super::price;
use crate::deduce::{Component, Demand, Network};

/// Up to so many mines, a wide count is made at points, where the length of a polynomial plays no part.
const POINTS_CAPACITY: u32 = 2000;

/// What is expected of a join, a tree or a whole plan.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Cost {
    pub pairs: f64,
    /// In steps of about a nanosecond.
    pub work: f64,
    pub bytes: f64,
    /// What the search for a plan makes least. The largest estimates are the least sure, so here they count for less.
    pub score: f64,
    /// The most clues open at any node.
    pub width: usize,
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        self.pairs += other.pairs;
        self.work += other.work;
        self.bytes += other.bytes;
        self.score += other.score;
        self.width = self.width.max(other.width);
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        let mut sum = Self::default();
        costs.for_each(|cost| sum += cost);
        sum
    }
}

/// The table of a set of groups. It depends on the set alone, not on the order of its joins.
#[derive(Debug, Clone, Default)]
pub(super) struct Table {
    pub boundary: Vec<Touch>,
    /// In a dense component: the groups of the set that are under a clue of its boundary.
    rim: Vec<u32>,
    /// The entropies of the boundary's clues, added up.
    of_clues: i32,
    /// That of the ways to fill the groups, or those of the rim, which the states cannot outnumber.
    of_fillings: i32,
    pub groups: f64,
    /// Coefficients in each state's polynomial.
    length: f64,
}

impl Table {
    /// The entropy of its states.
    #[inline]
    pub fn entropy(&self) -> i32 {
        self.of_clues.min(self.of_fillings)
    }
}

/// For one component.
#[derive(Debug)]
pub(super) struct CostModel<'a> {
    pub network: &'a Network,
    pub component: &'a Component,
    pub entropies: Entropies<'a>,
    /// Where clues far outnumber groups, a few groups fix the sums of many clues, so the rim is worth following.
    is_dense: bool,
}

impl<'a> CostModel<'a> {
    /// One that `has_beliefs` is far nearer the truth on a wide component, and takes longer to make than a thin one to count.
    pub fn new(network: &'a Network, component: &'a Component, has_beliefs: bool) -> Self {
        let is_dense = 2 * component.clues.len() > 3 * component.groups.len();
        Self { network, component, entropies: Entropies::new(network, component, has_beliefs), is_dense }
    }

    fn of_fillings(&self, group: usize) -> i32 {
        let group = &self.network.groups[group];
        entropy::of_count(f64::from(group.most.saturating_sub(group.fewest) + 1))
    }

    /// Makes `table` that of the component's group with this index.
    #[inline]
    pub fn leaf(&self, index: usize, table: &mut Table) {
        let group = self.component.groups.start + index;
        self.entropies.of_group(index).clone_into(&mut table.boundary);
        table.rim.clear();
        table.rim.extend(self.is_dense.then_some(group as u32));
        table.of_clues = table.boundary.iter().map(|&touch| self.entropies.of(touch)).sum();
        (table.of_fillings, table.groups, table.length) = (self.of_fillings(group), 1.0, 1.0);
    }

    /// Makes `union` the table of the union of two sets.
    #[inline]
    pub fn join(&self, left: &Table, right: &Table, union: &mut Table) -> Cost {
        let (mut of_pairs, mut of_clues) = (left.entropy() + right.entropy(), left.of_clues + right.of_clues);
        union.boundary.clear();
        let (mut shared, mut are_tabled) = (0, true);
        let room = |clue| self.entropies.room(clue);
        boundary::unite(room, (&left.boundary, &right.boundary), &mut union.boundary, |clue, a, b| {
            let [a, b, both] = [a, b, a + b].map(|inside| self.entropies.of(Touch { clue, inside }));
            of_clues += both - a - b;
            (shared, are_tabled) = (shared + 1, are_tabled & self.entropies.is_tabled(clue));
            // Of the three partial sums, the two with the least entropy are the nearest to independent, and they fix the
            // third. Where a clue allows several sums, every pair must be tried.
            if self.network.demands[clue as usize].is_exact() {
                of_pairs += both - both.max(a).max(b);
            }
        });
        (union.of_clues, union.of_fillings) = (of_clues, (left.of_fillings + right.of_fillings).min(1 << 28));
        if self.is_dense {
            self.find_rim(left, right, union);
        }
        union.groups = left.groups + right.groups;
        // Lengths grow in step with the groups at first, then as the band that matters.
        let spread = (union.groups / 8.0).min(6.0 * union.groups.sqrt());
        union.length = if self.network.total.is_some() { 1.0 + spread } else { 1.0 };
        let largest = union.entropy().max(left.entropy()).max(right.entropy());
        if are_tabled {
            // Live states go together more often than chance would have it, and the more so for each clue that they share.
            let excess = (of_pairs - largest).max(0) * 3 / 5 + shared * BIT * 2 / 5;
            of_pairs = (largest + excess).min(left.entropy() + right.entropy() + 4 * BIT);
        }
        let [pairs, states] = [of_pairs.max(largest), union.entropy()].map(entropy::count);
        let lengths = match self.network.capacity {
            capacity @ ..POINTS_CAPACITY if self.network.total.is_some() => {
                [1.0 + f64::from(capacity) / 32.0; 3]
            }
            _ => [left.length, right.length, union.length],
        };
        let (work, bytes) = price::of_join(pairs, states, lengths);
        let score = work / work.sqrt().sqrt();
        Cost { pairs, work, bytes, score, width: union.boundary.len() }
    }

    fn find_rim(&self, left: &Table, right: &Table, Table { boundary, rim, of_fillings, .. }: &mut Table) {
        let is_open = |clue| boundary.binary_search_by_key(&clue, |touch| touch.clue).is_ok();
        let is_on_rim = |&group: &u32| self.network.terms(group as usize).iter().any(|it| is_open(it.clue));
        rim.clear();
        rim.extend(left.rim.iter().chain(&right.rim).copied().filter(is_on_rim));
        *of_fillings = rim.iter().map(|&group| self.of_fillings(group as usize)).sum();
    }
}

/// How many partial sums with different futures `inside` of a clue's room can have.
#[inline]
pub(super) fn sums(demand: Demand, inside: u32) -> u32 {
    let (least, most) = demand.bounds(inside);
    let merged = most.min(demand.most.saturating_sub(demand.room - inside)).saturating_sub(demand.least);
    most - least + 1 - merged
}
