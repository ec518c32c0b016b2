//! Choosing the order in which a component's groups are joined.
//!
//! Planning goes on for no longer than it can save: a sweep is enough for a thin component, a
//! greedy tree for most others, and annealing works on the expensive ones. Effort is counted in
//! steps, never read from the clock, so the same problem always gets the same plan.
//!
//! `generate layouts` and `generate hard --measure cost` follow the plan, and a seed must give the
//! same boards in every release. Tests pin them, so a better planner has to go beside this one.

mod anneal;
mod cost;
mod greedy;
mod search;

use anneal::Annealer;
use cost::CostModel;
pub(crate) use cost::Estimate;
use greedy::Greedy;

use crate::budget::{Budget, Limit};
use crate::constraints::{Component, Groups, refill};

/// A component this small is swept without a second look.
const TINY_GROUPS: usize = 6;
/// A sweep serves up to this many groups, while its tables average at most so many states.
const SWEEP_GROUPS: usize = 48;
const SWEEP_STATES: f64 = 14.0;
/// Annealing cannot pay for itself on a tree estimated at less than this for each group.
const ANNEAL_NANOSECONDS: f64 = 20_000.0;

/// Two nodes of a component's tree. Its groups come first, from 0, and then its joins in order.
pub(super) type Join = [u32; 2];

/// What the planner may assume and use.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub by_total: bool,
    pub parallel: bool,
    /// Other seeds give other plans for expensive components.
    pub seed: u64,
    pub budget: &'a Budget,
}

impl<'a> Request<'a> {
    pub fn sequential(by_total: bool, budget: &'a Budget) -> Self {
        Self { by_total, parallel: false, seed: 0, budget }
    }
}

/// A tree for each component.
#[derive(Debug, Default)]
pub(super) struct Plan {
    /// The trees one after another, each with one join fewer than its component has groups.
    pub joins: Vec<Join>,
    /// By component, leaving out those that are simply swept, which cost next to nothing.
    estimates: Vec<(usize, Estimate)>,
    inside: Vec<u32>,
    greedy: Greedy,
}

/// Where the tree of the component with this index lies in [`Plan::joins`].
pub(super) fn tree_of(groups: &Groups, index: usize) -> std::ops::Range<usize> {
    let members = &groups.components[index].groups;
    members.start - index..members.end - index - 1
}

impl Plan {
    /// Makes a quick plan for every component.
    pub fn rebuild(&mut self, groups: &Groups, request: Request) -> Result<(), Limit> {
        self.joins.clear();
        self.estimates.clear();
        refill(&mut self.inside, groups.demands.len(), 0);
        let model = CostModel { groups, by_total: request.by_total };
        for (index, component) in groups.components.iter().enumerate() {
            let count = component.groups.len();
            if count <= TINY_GROUPS || count <= SWEEP_GROUPS && self.is_thin(groups, component) {
                self.joins.extend(sweep(count as u32));
            } else {
                let estimate = self.greedy.plan(model, component, &mut self.joins, request.budget)?;
                self.estimates.push((index, estimate));
            }
        }
        Ok(())
    }

    /// Anneals the trees that are expensive enough to repay it.
    pub fn improve(&mut self, groups: &Groups, request: Request) -> Result<(), Limit> {
        let model = CostModel { groups, by_total: request.by_total };
        for (index, estimate) in &mut self.estimates {
            let component = &groups.components[*index];
            if estimate.nanoseconds > ANNEAL_NANOSECONDS * component.groups.len() as f64 {
                let joins = &mut self.joins[tree_of(groups, *index)];
                let best = search::improve(model, component, joins, request)?;
                best.write(joins);
                *estimate = best.estimate();
            }
        }
        Ok(())
    }

    pub fn estimate(&self) -> Estimate {
        let mut sum = Estimate::default();
        self.estimates.iter().for_each(|&(_, estimate)| sum += estimate);
        sum
    }

    /// As [`Self::estimate`], but worked out for every component.
    pub fn assess(&self, groups: &Groups) -> Estimate {
        let (model, mut sum) = (CostModel { groups, by_total: true }, Estimate::default());
        for (index, component) in groups.components.iter().enumerate() {
            sum += Annealer::new(model, component, &self.joins[tree_of(groups, index)], 0).estimate();
        }
        sum
    }

    /// Whether a sweep in the component's own order keeps its tables small.
    fn is_thin(&mut self, groups: &Groups, component: &Component) -> bool {
        let (mut states, mut all_states) = (1.0, 0.0);
        for group in component.groups.clone() {
            let (mut before, mut after) = (1.0, 1.0);
            for &clue in groups.clues_of(group) {
                let (demand, inside) = (groups.demands[clue as usize], &mut self.inside[clue as usize]);
                before *= f64::from(cost::sums(demand, *inside));
                *inside += groups.sizes[group];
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
