//! The sizes of a join's tables, estimated without building them, and what they cost. Each clue is taken alone, so the
//! sizes are upper bounds, or nearly.
//!
//! Only the basic float operations are used, so that every platform makes the same plan.

use std::iter::Sum;
use std::ops::AddAssign;

use super::boundary::{self, Touch};
use super::price;
use crate::deduce::{Component, Demand, Network};

/// Estimates stop growing here, so that sums of them stay finite.
const BEYOND_REACH: f64 = 1e100;

/// What is expected of a join, a tree or a whole plan.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Cost {
    pub pairs: f64,
    pub nanoseconds: f64,
    pub bytes: f64,
    /// The most clues open at any node.
    pub width: usize,
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        self.pairs += other.pairs;
        self.nanoseconds += other.nanoseconds;
        self.bytes += other.bytes;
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
    pub states: f64,
    /// The ways to fill the groups, or those of the rim, which the states cannot outnumber.
    fillings: f64,
    pub groups: f64,
    /// Coefficients in each state's polynomial.
    length: f64,
}

#[derive(Clone, Copy)]
pub(super) struct CostModel<'a> {
    pub network: &'a Network,
    /// Where clues far outnumber groups, a few groups fix the sums of many clues, so the rim is worth following.
    is_dense: bool,
}

impl<'a> CostModel<'a> {
    pub fn new(network: &'a Network, component: &Component) -> Self {
        Self { network, is_dense: 2 * component.clues.len() > 3 * component.groups.len() }
    }

    fn fillings(self, group: usize) -> f64 {
        let group = &self.network.groups[group];
        f64::from(group.most.saturating_sub(group.fewest) + 1)
    }

    /// Makes `table` that of one group.
    #[inline]
    pub fn leaf(self, group: usize, table: &mut Table) {
        table.boundary.clear();
        table.boundary.extend(boundary::of_group(self.network, group));
        table.rim.clear();
        table.rim.extend(self.is_dense.then_some(group as u32));
        let fillings = self.fillings(group);
        (table.states, table.fillings, table.groups, table.length) = (fillings, fillings, 1.0, 1.0);
    }

    /// Makes `union` the table of the union of two sets.
    #[inline]
    pub fn join(self, left: &Table, right: &Table, union: &mut Table) -> Cost {
        let mut pairs = left.states * right.states;
        union.boundary.clear();
        boundary::unite(
            self.network,
            (&left.boundary, &right.boundary),
            &mut union.boundary,
            |clue, a, b| {
                pairs *= share_that_fits(self.network.demands[clue as usize], a, b);
            },
        );
        union.fillings = left.fillings * right.fillings;
        if self.is_dense {
            self.find_rim(left, right, union);
        }
        union.fillings = union.fillings.min(BEYOND_REACH);
        union.states = self.combinations(&union.boundary).min(union.fillings);
        union.groups = left.groups + right.groups;
        // Lengths grow in step with the groups at first, then as the band that matters.
        let spread = (union.groups / 8.0).min(6.0 * union.groups.sqrt());
        union.length = if self.network.total.is_some() { 1.0 + spread } else { 1.0 };
        let pairs = pairs.max(union.states);
        let (nanoseconds, bytes) =
            price::of_join(pairs, union.states, [left.length, right.length, union.length]);
        Cost { pairs, nanoseconds, bytes, width: union.boundary.len() }
    }

    fn find_rim(self, left: &Table, right: &Table, Table { boundary, rim, fillings, .. }: &mut Table) {
        let is_open = |clue| boundary.binary_search_by_key(&clue, |touch| touch.clue).is_ok();
        let is_on_rim = |&group: &u32| self.network.terms(group as usize).iter().any(|it| is_open(it.clue));
        rim.clear();
        rim.extend(left.rim.iter().chain(&right.rim).copied().filter(is_on_rim));
        *fillings = rim.iter().map(|&group| self.fillings(group as usize)).product();
    }

    /// The combinations of partial sums that a boundary allows.
    #[inline]
    pub fn combinations(self, boundary: &[Touch]) -> f64 {
        let sums = |touch: &Touch| f64::from(sums(self.network.demands[touch.clue as usize], touch.inside));
        boundary.iter().map(sums).product()
    }
}

/// How many partial sums with different futures `inside` of a clue's room can have.
#[inline]
pub(super) fn sums(demand: Demand, inside: u32) -> u32 {
    let (least, most) = demand.bounds(inside);
    let merged = most.min(demand.most.saturating_sub(demand.room - inside)).saturating_sub(demand.least);
    most - least + 1 - merged
}

/// The share of pairs of partial sums, over `a` and `b` of a clue's room, whose total the clue allows.
#[inline]
fn share_that_fits(demand: Demand, a: u32, b: u32) -> f64 {
    let ((a_least, a_most), (b_least, b_most)) = (demand.bounds(a), demand.bounds(b));
    let (least, most) = demand.bounds(a + b);
    let all = f64::from(a_most - a_least + 1) * f64::from(b_most - b_least + 1);
    // The pairs that miss form a triangle at each of two corners of the rectangle of all pairs.
    let triangle = |side: u32| f64::from(side) * f64::from(side + 1) / 2.0;
    let missing = triangle(least - a_least - b_least) + triangle(a_most + b_most - most);
    (all - missing).max(1.0) / all
}
