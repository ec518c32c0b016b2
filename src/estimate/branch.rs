//! What follows from one cell's value. This is the estimator's only use of deduction.

use super::local::{LocalProblem, PlacedComponent, Weight};
use crate::budget::{Budget, Limit};
use crate::problem::{Fact, Prior, Problem, System, Value};
use crate::sat::{Backbone, SearchEnd};

/// The layouts in which one cell has one value, as a problem in the cells that this leaves open.
pub(super) struct Branch {
    pub problem: LocalProblem,
    pub weight: Weight,
    /// The logarithm of what the other cells add to the weight of each layout.
    pub log_factor: f64,
    /// For each touched cell of the whole.
    values: Vec<Option<bool>>,
}

impl Branch {
    /// There is none if no layout has `fact`.
    pub fn new(
        whole: &LocalProblem,
        weight: Weight,
        (cell, mine): Fact,
        budget: &Budget,
    ) -> Result<Option<Self>, Limit> {
        let (mut joined, mut backbone) = (join(whole), Backbone::default());
        joined.fix(cell, mine);
        match backbone.satisfy(&joined, budget).and_then(|()| backbone.find_forced(budget)) {
            Ok(()) => {}
            Err(SearchEnd::Contradiction(_)) => return Ok(None),
            Err(SearchEnd::Limit(limit)) => return Err(limit),
        }
        let values = Vec::from_iter(backbone.values().iter().map(|value| value.known()));
        let components = whole.numbered().filter_map(|(first, it)| open_part(it, &values[first..]));
        let problem = LocalProblem { components: components.collect(), untouched: whole.untouched };
        let mines = values.iter().filter(|&&value| value == Some(true)).count();
        let (weight, log_factor) = match weight {
            Weight::Fugacity(fugacity) => (weight, mines as f64 * libm::log(fugacity)),
            Weight::Total(total)
                if (mines..=mines + problem.touched() + whole.untouched).contains(&total) =>
            {
                (Weight::Total(total - mines), 0.0)
            }
            Weight::Total(_) => return Ok(None),
        };
        Ok(Some(Self { problem, weight, log_factor, values }))
    }

    /// The probabilities of the cells of the whole, from those of the branch's.
    pub fn widen(&self, probabilities: &[f64]) -> Vec<f64> {
        let mut open = probabilities.iter().copied();
        let values = self.values.iter().chain([&None]);
        values.filter_map(|value| value.map(f64::from).or_else(|| open.next())).collect()
    }
}

/// A component without the cells that have `values`, unless all do.
fn open_part(component: &PlacedComponent, values: &[Option<bool>]) -> Option<PlacedComponent> {
    let open = Vec::from_iter((0..component.places.len()).filter(|&cell| values[cell].is_none()));
    let mut problem = Problem::blank(open.len(), Prior::Uniform);
    for (cells, mines) in component.clues() {
        let left = Vec::from_iter(cells.clone().filter_map(|cell| open.binary_search(&cell).ok()));
        if !left.is_empty() {
            problem.push_clue(left, mines - cells.filter(|&cell| values[cell] == Some(true)).count());
        }
    }
    let places = open.iter().map(|&cell| component.places[cell]).collect();
    (!open.is_empty()).then_some(PlacedComponent { problem, places })
}

/// The clues of all components, over the touched cells.
fn join(whole: &LocalProblem) -> Problem {
    let mut joined = Problem::blank(whole.touched(), Prior::Uniform);
    for (first, component) in whole.numbered() {
        component.clues().for_each(|(cells, mines)| joined.push_clue(cells.map(|cell| first + cell), mines));
    }
    joined
}

/// What single clues make of a cell's value, which is quick to find.
pub(super) struct Implications(System);

impl Implications {
    pub fn new(problem: &LocalProblem) -> Option<Self> {
        let mut system = System::default();
        system.load(&join(problem)).ok().map(|()| Self(system))
    }

    /// How many cells follow from `fact`, itself included, or 0 if it is false.
    pub fn reach(&mut self, fact: Fact) -> usize {
        self.suppose(fact, |_, reach| reach)
    }

    /// The same, but only of the values that are `wanted`.
    pub fn reach_among(&mut self, fact: Fact, wanted: impl Fn(Fact) -> bool) -> usize {
        self.suppose(fact, |values, _| {
            let known = values.iter().enumerate().filter_map(|(cell, value)| Some((cell, value.known()?)));
            known.filter(|&fact| wanted(fact)).count()
        })
    }

    fn suppose(&mut self, (cell, mine): Fact, count: impl FnOnce(&[Value], usize) -> usize) -> usize {
        let (depth, system) = (self.0.depth(), &mut self.0);
        let Some(variable) = system.variable(cell).filter(|&it| system.is_open(it)) else { return 0 };
        system.assign(variable, Value::single(mine));
        let found =
            system.propagate(Value::single).map_or(0, |()| count(&system.values, system.depth() - depth));
        system.undo_to(depth);
        found
    }
}
