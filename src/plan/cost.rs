//! The sizes of a join's tables, estimated without building them, and what they cost.
//!
//! Each clue is taken alone. A state with unlikely partial sums is seldom live, so an ordinary clue does not count for the
//! number of its sums, but for their *perplexity*: e to the power of their entropy. Every platform rounds these floats
//! alike, and so makes the same plan.

use std::iter::Sum;
use std::ops::AddAssign;
use std::sync::LazyLock;

use super::boundary::{self, Touch};
use super::price;
use crate::deduce::{Component, Demand, Network};

/// Estimates stop growing here, so that sums of them stay finite.
const BEYOND_REACH: f64 = 1e100;
/// Up to so many mines, a wide count is made at points, where the length of a polynomial plays no part.
const POINTS_CAPACITY: u32 = 2000;
/// Perplexities are known for clues of fewer cells than this.
const SMALL_ROOM: usize = 9;

/// By a clue's room and its sum, and then by its room in two sets: the perplexity of its partial sum in the first, if the
/// second is empty; and otherwise that of the pair of partial sums, over those of each alone.
type Perplexities = [[[[f32; SMALL_ROOM]; SMALL_ROOM]; SMALL_ROOM]; SMALL_ROOM];

static PERPLEXITIES: LazyLock<Perplexities> = LazyLock::new(|| {
    let ways = |n: usize, k: usize| {
        if k > n { 0.0 } else { (0..k).fold(1.0, |ways, at| ways * (n - at) as f32 / (at + 1) as f32) }
    };
    let mut table = [[[[1.0; SMALL_ROOM]; SMALL_ROOM]; SMALL_ROOM]; SMALL_ROOM];
    for (room, sum) in (0..SMALL_ROOM).flat_map(|room| (0..=room).map(move |sum| (room, sum))) {
        // The entropy of a split is what its parts' own arrangements leave of the entropy of the whole.
        let arranged = |cells: usize| {
            (0..=sum.min(cells))
                .map(|it| ways(cells, it) * ways(room - cells, sum - it) * libm::logf(ways(cells, it)))
                .sum::<f32>()
        };
        let arranged = Vec::from_iter((0..=room).map(|cells| libm::expf(arranged(cells) / ways(room, sum))));
        let of = |a: usize, b: usize| ways(room, sum) / (arranged[a] * arranged[b] * arranged[room - a - b]);
        for (a, b) in (0..=room).flat_map(|a| (0..=room - a).map(move |b| (a, b))) {
            table[room][sum][a][b] = if b == 0 { of(a, 0) } else { of(a, b) / (of(a, 0) * of(b, 0)) };
        }
    }
    table
});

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
    perplexities: &'static Perplexities,
}

impl<'a> CostModel<'a> {
    pub fn new(network: &'a Network, component: &Component) -> Self {
        Self {
            network,
            is_dense: 2 * component.clues.len() > 3 * component.groups.len(),
            perplexities: &PERPLEXITIES,
        }
    }

    #[inline]
    fn perplexity(self, demand: Demand, a: u32, b: u32) -> Option<f64> {
        let table = self.perplexities.get(demand.room as usize).filter(|_| demand.is_exact())?;
        Some(table[demand.most as usize][a as usize][b as usize].into())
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
                // Where a clue allows several sums, every pair must be tried.
                let demand = self.network.demands[clue as usize];
                pairs *= self
                    .perplexity(demand, a, b)
                    .unwrap_or_else(|| if demand.is_exact() { share_that_fits(demand, a, b) } else { 1.0 });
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
        let lengths = match self.network.capacity {
            capacity @ ..POINTS_CAPACITY if self.network.total.is_some() => {
                [1.0 + f64::from(capacity) / 32.0; 3]
            }
            _ => [left.length, right.length, union.length],
        };
        let (work, bytes) = price::of_join(pairs, union.states, lengths);
        let score = work / work.sqrt().sqrt();
        Cost { pairs, work, bytes, score, width: union.boundary.len() }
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
        let sums = |touch: &Touch| {
            let demand = self.network.demands[touch.clue as usize];
            self.perplexity(demand, touch.inside, 0).unwrap_or_else(|| sums(demand, touch.inside).into())
        };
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
