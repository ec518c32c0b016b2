//! One evaluation in any ring: the weights that go in at the root, and the numbers that come out.

use std::ops::Range;

use super::passes::{Numbers, Passes};
use super::ring::{Existence, Ring};
use super::{Count, Meter, Ways, Window, points};
use crate::budget::{Budget, Limit};
use crate::circuit::{Circuit, Node};
use crate::deduce::Network;
use crate::plan::Workload;

/// What an evaluation yields.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    /// For each state of the root, the weight of the layouts through it.
    Weights,
    /// The weight of all layouts; that summed over the interior's empty cells, and over its mines; and for each group and
    /// each number of mines, the weight of the layouts with so many on one of its cells.
    Shares,
    /// For each number of mines in the window, the weight of the layouts of the groups alone.
    Coefficients,
}

#[derive(Clone)]
pub(crate) struct Job<'a> {
    pub network: &'a Network,
    pub circuit: &'a Circuit,
    pub ways: &'a Ways<'a>,
    /// All the circuit's, or one component's.
    pub nodes: Range<usize>,
    pub window: Window,
    pub wanted: Wanted,
}

/// The weights by which the root's coefficients are summed, one sum a row.
pub(crate) struct Rows<N> {
    /// The numbers of mines that each row covers.
    pub mines: Range<u32>,
    pub weights: Vec<N>,
}

impl<'a> Job<'a> {
    /// For a whole circuit, under the network's total.
    pub fn new(ways: &'a Ways, circuit: &'a Circuit, wanted: Wanted) -> Self {
        let (network, mines) = (ways.network, circuit.mines());
        let window = match (wanted, network.total, network.mines_left()) {
            (Wanted::Coefficients, ..) | (_, None, _) => {
                Window { left: mines.end.max(1) - 1, mines, interior: 0 }
            }
            (.., Some(left)) => Window::new(mines, left, network.interior),
            (.., None) => Window { mines: 0..0, left: 0, interior: 0 },
        };
        Self { network, circuit, ways, nodes: circuit.all_nodes(), window, wanted }
    }

    /// The rows, given a weight for each number of mines in the window. There is none if the coefficients themselves
    /// are wanted.
    #[inline(always)]
    pub fn rows<R: Ring>(&self, ring: &R, window: &Window, mut weights: Vec<R::Number>) -> Rows<R::Number> {
        match self.wanted {
            Wanted::Weights => {}
            Wanted::Coefficients => weights.clear(),
            Wanted::Shares => {
                weights.reserve(2 * weights.len());
                for is_mine in [false, true] {
                    for (at, inside) in window.inside().enumerate() {
                        let cells = ring.small(if is_mine { inside } else { window.interior - inside });
                        weights.push(ring.product(&weights[at], &cells));
                    }
                }
            }
        }
        Rows { mines: window.mines.clone(), weights }
    }

    /// The pass up. `lift` gives the number for a count at a state of a leaf, with its group and its mines.
    #[inline(always)]
    pub fn up<R: Ring, const POINTS: bool>(
        &self,
        passes: &Passes<R, POINTS>,
        lift: &impl Fn(Count, Filling) -> R::Number,
        values: &mut Vec<R::Number>,
    ) -> Result<(), Limit> {
        passes.up(self.nodes.clone(), |it| lift(self.ways.of(it.group, it.mines), it), values)
    }

    /// After the pass up: the sum of each row at each state of the root, or with no rows its coefficients.
    #[inline(always)]
    pub fn sums<R: Ring, const POINTS: bool>(
        &self,
        passes: &Passes<R, POINTS>,
        rows: &Rows<R::Number>,
        values: &[R::Number],
    ) -> Vec<R::Number> {
        let mut results =
            Vec::with_capacity(if self.wanted == Wanted::Shares { self.nodes.len() + 4 } else { 1 });
        for root in self.circuit.roots(&self.nodes).map(|state| passes.span(state)) {
            let values = &values[passes.place(root)];
            results.extend_from_slice(if rows.weights.is_empty() { values } else { &[] });
            for row in rows.weights.chunks(rows.mines.len()) {
                let mut sum = R::Number::default();
                for mines in root.low.max(rows.mines.start)..root.mines().end.min(rows.mines.end) {
                    let (value, weight) =
                        (&values[(mines - root.low) as usize], &row[(mines - rows.mines.start) as usize]);
                    passes.ring.add_product(&mut sum, value, weight);
                }
                results.push(sum);
            }
        }
        results
    }

    /// After the pass down: adds the shares to the results. They start from `fewest` mines on a cell.
    #[inline(always)]
    pub fn add_shares<R: Ring, const POINTS: bool>(
        &self,
        passes: &Passes<R, POINTS>,
        (weights, fewest): (&[R::Number], u32),
        lift: &impl Fn(Count, Filling) -> R::Number,
        results: &mut Vec<R::Number>,
    ) {
        for (group, states) in self.circuit.leaves(self.nodes.clone()) {
            for value in fewest..=self.network.domain(group).most() {
                let mut sum = R::Number::default();
                for (state, mines) in states.clone() {
                    let inside = lift(self.ways.with(group, mines, value), Filling { state, group, mines });
                    passes.ring.add_product(
                        &mut sum,
                        &weights[passes.place(passes.span(state)).start],
                        &inside,
                    );
                }
                results.push(sum);
            }
        }
    }

    /// After the pass up with whole polynomials: all that is wanted.
    #[inline(always)]
    pub fn results<R: Ring>(
        &self,
        passes: &Passes<R>,
        (rows, fewest): (&Rows<R::Number>, u32),
        lift: &impl Fn(Count, Filling) -> R::Number,
        numbers: &mut Numbers<R::Number>,
    ) -> Result<Vec<R::Number>, Limit> {
        let mut results = self.sums(passes, rows, &numbers.values);
        if self.wanted == Wanted::Shares {
            let weight = |mines: u32| match rows.mines.contains(&mines) {
                true => rows.weights[(mines - rows.mines.start) as usize].clone(),
                false => R::Number::default(),
            };
            passes.down(self.nodes.clone(), weight, numbers)?;
            self.add_shares(passes, (&numbers.values, fewest), lift, &mut results);
        }
        Ok(results)
    }

    /// Its sizes, if its numbers have so many bits.
    pub fn workload(&self, bits: f64) -> Workload {
        let Self { circuit, nodes, window, wanted, .. } = self;
        let (first, roots) = (circuit.nodes[nodes.start].states.start as usize, circuit.roots(nodes));
        let coefficients = circuit.spans[roots.end - 1].range().end - circuit.spans[first].at as usize;
        let pairs = circuit.pair_starts[roots.end] - circuit.pair_starts[first];
        let smaller = |node: &Node| Some(circuit.nodes[node.children()?[1] as usize].states.len);
        let summed = if pairs < 1 << 20 {
            None
        } else {
            circuit.nodes[nodes.clone()].iter().filter_map(smaller).max()
        };
        Workload {
            nodes: nodes.len() as f64,
            // The values at points are placed by the states' own numbers. The pass down also holds a few sums for each
            // state of a join's smaller child.
            states: roots.end as f64 + 4.0 * f64::from(summed.unwrap_or(0)),
            pairs: pairs.into(),
            coefficients: coefficients as f64 + circuit.widest_join.min(coefficients) as f64,
            products: if *nodes == circuit.all_nodes() { circuit.products as f64 } else { pairs.into() },
            order: points::order(self).into(),
            window: window.mines.len() as f64,
            results: if *wanted == Wanted::Shares { nodes.len() / 2 } else { roots.len() } as f64,
            bits,
        }
    }

    /// Both passes with whole polynomials, given the weights for the window.
    #[inline(always)]
    pub fn run<R: Ring>(
        &self,
        (ring, meter): (&R, &Meter),
        (weights, fewest): (Vec<R::Number>, u32),
        numbers: &mut Numbers<R::Number>,
    ) -> Result<Vec<R::Number>, Limit> {
        let (passes, lift) =
            (Passes::new(ring, self.circuit, &self.nodes, meter), |count: Count, _| ring.lift(count));
        self.up::<R, false>(&passes, &lift, &mut numbers.values)?;
        self.results(&passes, (&self.rows(ring, &self.window, weights), fewest), &lift, numbers)
    }

    /// Whether each of the results has any layout.
    pub fn existence(&self, budget: &Budget) -> Result<Vec<bool>, Limit> {
        budget.require(self.circuit.bytes_with(size_of::<bool>()))?;
        let weights = vec![true; self.window.mines.len()];
        self.run((&Existence, &Meter::new(budget, false, 0)), (weights, 0), &mut Numbers::default())
    }
}

/// A state of a leaf.
#[derive(Clone, Copy)]
pub(crate) struct Filling {
    pub state: usize,
    pub group: usize,
    pub mines: u32,
}
