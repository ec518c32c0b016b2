//! From a problem to its network: propagate, simplify, and gather the cells that are alike.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::network::{Group, Term};
use super::{Component, Demand, Kind, Network};
use crate::problem::{
    ClueId, Constraint, Contradiction, Domain, NONE, Problem, Segment, System, Value, refill,
};

/// With fewer open variables than this, simplifying pairs of clues costs more than it saves.
const SIMPLIFY_VARIABLES: usize = 120;

/// A cell that a question asks about, with a number. It shares a group only with cells that have the same.
pub(crate) type Mark = (usize, u32);

/// A cell's mark, and its weight in each clue where that is not one.
type Traits = (Option<u32>, Vec<(u32, i64)>);

/// A set of cells that nothing has told apart yet.
#[derive(Debug, Clone, Copy)]
struct Class {
    /// The clue that last split it, and the class that its members in that clue went to.
    split: (u32, u32),
    kind: u32,
    group: u32,
}

/// The buffers.
#[derive(Debug, Default)]
pub(crate) struct Grouper {
    system: System,
    classes: Vec<Class>,
    /// By variable. Assigned variables stay in class 0.
    class_of: Vec<u32>,
    /// Cells under no clue that are not of the interior, with their classes.
    loose: Vec<(u32, u32)>,
    renumbered: Vec<u32>,
    queue: Vec<ClueId>,
}

impl Grouper {
    /// Fills `network`. A slice is always `simplified`, since that is what makes it smaller than the whole.
    pub fn group(
        &mut self,
        problem: &Problem,
        (marks, simplified): (&[Mark], bool),
        network: &mut Network,
    ) -> Result<(), Contradiction> {
        self.system.load(problem)?;
        if simplified || self.system.variables().len() >= SIMPLIFY_VARIABLES {
            self.system.simplify_pairs()?;
        }
        network.components.clear();
        network.groups.clear();
        network.demands.clear();
        network.cells.clear();
        network.terms.clear();
        network.sums.clear();
        network.kinds.clear();
        network.kinds.extend(problem.prior.odds().map(|odds| Kind::new(&odds, Domain::BINARY)));
        network.common_kind = if network.kinds.is_empty() { NONE } else { 0 };
        self.split_by_clues(network.common_kind);
        self.loose.clear();
        if !marks.is_empty() || problem.cells_with_priors().len() > 0 || !problem.has_only_clues() {
            self.split_by_traits(problem, marks, network);
        }
        self.number(network);
        (0..network.groups.len()).for_each(|group| bound(network, group));
        network.values.clone_from(&self.system.values);
        network.domains.clone_from(&self.system.domains);
        let unknown = Value::count(&network.values, |value| value == Value::Unknown);
        (network.total, network.interior) = (problem.prior.total(), unknown - network.cells.len() as u32);
        network.known_mines = network.domains.known_mines(&network.values);
        network.capacity = network.groups.iter().map(|group| group.high).sum();
        Ok(())
    }

    /// After [`Self::group`]: what is left of the problem.
    pub fn remainder(&self, problem: &Problem) -> Problem {
        self.system.remainder(problem)
    }

    /// Partition refinement: each clue splits every class into the part inside it and the rest.
    fn split_by_clues(&mut self, kind: u32) {
        let fresh = Class { split: (NONE, 0), kind, group: NONE };
        refill(&mut self.class_of, self.system.variables().len(), 0);
        refill(&mut self.classes, 1, fresh);
        for clue in self.system.clues() {
            for &variable in self.system.members(clue) {
                let class = self.class_of[variable] as usize;
                if self.classes[class].split.0 != clue.0 {
                    self.classes[class].split = (clue.0, self.classes.len() as u32);
                    self.classes.push(fresh);
                }
                self.class_of[variable] = self.classes[class].split.1;
            }
        }
    }

    /// Splits the classes further by what ordinary cells do not have: a mark, a prior, or weights other than one.
    fn split_by_traits(&mut self, problem: &Problem, marks: &[Mark], network: &mut Network) {
        let system = &self.system;
        let mut traits: BTreeMap<usize, Traits> = BTreeMap::new();
        traits.extend(problem.cells_with_priors().map(|cell| (cell, Default::default())));
        marks.iter().for_each(|&(cell, mark)| traits.entry(cell).or_default().0 = Some(mark));
        for clue in system.clues() {
            for &(cell, weight) in
                system.irregular(clue).iter().flat_map(|it| &it.terms).filter(|it| it.1 != 1)
            {
                traits.entry(cell).or_default().1.push((clue.0, weight));
            }
        }
        let (mut kinds, mut classes) = (FxHashMap::default(), FxHashMap::default());
        kinds.insert(
            Kind::new(&problem.prior.odds().unwrap_or([1u8, 1].map(Into::into)), Domain::BINARY),
            network.common_kind,
        );
        for (cell, traits) in traits.into_iter().filter(|&(cell, _)| system.values[cell] == Value::Unknown) {
            let kind = Kind::new(&problem.cell_prior(cell), system.domain(cell));
            let most_cells = kind.most_cells();
            let kind = *kinds.entry(kind).or_insert_with_key(|kind| {
                network.kinds.push(kind.clone());
                network.kinds.len() as u32 - 1
            });
            let variable = system.variable(cell).filter(|&variable| system.is_open(variable));
            let before = variable.map_or(0, |variable| self.class_of[variable]);
            let (class, cells) = classes.entry((before, kind, traits)).or_insert((0, most_cells));
            if *cells == most_cells {
                (*class, *cells) = (self.classes.len() as u32, 0);
                self.classes.push(Class { split: (NONE, 0), kind, group: NONE });
            }
            *cells += 1;
            match variable {
                Some(variable) => self.class_of[variable] = *class,
                None => self.loose.push((cell as u32, *class)),
            }
        }
    }

    /// Makes each class a group.
    fn number(&mut self, network: &mut Network) {
        self.queue.clear();
        refill(&mut self.renumbered, self.system.clues().len(), NONE);
        for clue in self.system.clues() {
            if self.renumbered[clue] == NONE && !self.system.members(clue).is_empty() {
                self.add_component(clue, network);
            }
        }
        for &(_, class) in &self.loose {
            let (class, next) = (&mut self.classes[class as usize], network.groups.len());
            if class.group == NONE {
                class.group = next as u32;
                network.groups.push(Group { kind: class.kind, ..Group::default() });
                network.components.push(Component { groups: next..next + 1, clues: 0..0 });
            }
        }
        let variables = self.system.variables().map(|it| (self.system.cell(it) as u32, self.class_of[it]));
        for (cell, class) in variables.filter(|&(_, class)| class != 0).chain(self.loose.iter().copied()) {
            let group = self.classes[class as usize].group;
            network.groups[group as usize].size += 1;
            network.cells.push((cell, group));
        }
    }

    fn add_component(&mut self, first: ClueId, network: &mut Network) {
        let Self { system, classes, class_of, renumbered, queue, .. } = self;
        let (first_group, first_clue) = (network.groups.len(), network.demands.len());
        renumbered[first] = queue.len() as u32;
        queue.push(first);
        while let Some(&clue) = queue.get(network.demands.len()) {
            let (members, need) = (system.members(clue), system.need(clue) as u32);
            match system.irregular(clue) {
                Some(constraint) => add_irregular(system, constraint, network),
                None => network.demands.push(Demand { least: need, most: need, room: members.len() as u32 }),
            }
            for &variable in members {
                let class = &mut classes[class_of[variable] as usize];
                if class.group != NONE {
                    continue;
                }
                class.group = network.groups.len() as u32;
                let start = network.terms.len();
                for &other in system.clues_of(variable) {
                    if renumbered[other] == NONE {
                        renumbered[other] = queue.len() as u32;
                        queue.push(other);
                    }
                    let weight = system.irregular(other).map_or(1, |it| it.weight(system.cell(variable)));
                    network.terms.push(Term { clue: renumbered[other], weight: weight as i32 });
                }
                network.terms[start..].sort_unstable_by_key(|term| term.clue);
                let terms = Segment::between(start, network.terms.len());
                network.groups.push(Group { kind: class.kind, terms, ..Group::default() });
            }
        }
        let (groups, clues) = (first_group..network.groups.len(), first_clue..network.demands.len());
        network.components.push(Component { groups, clues });
    }
}

/// Propagation has left the constraint only sums that are within its reach.
fn add_irregular(system: &System, constraint: &Constraint, network: &mut Network) {
    let (least, most) = system.reach(constraint);
    let shifted = |sum: &i64| (sum - least) as u32;
    let sums = Vec::from_iter(constraint.sums.iter().map(|it| shifted(it.start())..=shifted(it.end())));
    let demand = Demand { least: *sums[0].start(), most: *sums[sums.len() - 1].end(), room: shifted(&most) };
    network.sums.extend((!demand.is_exact()).then_some((network.demands.len() as u32, sums)));
    network.demands.push(demand);
}

/// Finds the mines that a group can hold.
#[inline]
fn bound(network: &mut Network, index: usize) {
    let (domain, mut group) = (network.domain(index), network.groups[index]);
    (group.low, group.high) = (group.size * domain.least(), group.size * domain.most());
    (group.fewest, group.most) = (group.low, group.high);
    for &term in network.terms(index) {
        let (least, most) = network.demands[term.clue as usize].bounds(group.share(term));
        let (fewest, most) = match (term.weight, term.weight.unsigned_abs()) {
            (1, _) => (group.low + least, group.low + most),
            (2.., step) => (group.low + least.div_ceil(step), group.low + most / step),
            (_, step) => (group.high - most / step, group.high - least.div_ceil(step)),
        };
        (group.fewest, group.most) = (group.fewest.max(fewest), group.most.min(most));
    }
    network.groups[index] = group;
}
