//! Finding one layout by a walk down the circuit, which meets no dead end. A list steers it by a rank, and a sample by dice.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::circuit::{Circuit, NodeKind};
use crate::eval::{UpperBound, Ways};
use crate::problem::{Domain, NONE};

/// A pair of states and the mines of the first, with the weights of the two.
pub(super) type Choice = (([u32; 2], u32), UpperBound, UpperBound);

/// Where a walk ends in a group: the state, the group, its mines, and the ticket that came down to it.
pub(super) type Arrival<T> = (usize, usize, u32, T);

pub(super) struct Walk<'a> {
    pub circuit: &'a Circuit,
    /// The polynomial of each state or, if the walk `is_flat` and does not follow the mines, one number.
    pub values: &'a [UpperBound],
    pub is_flat: bool,
}

impl Walk<'_> {
    pub fn value(&self, state: u32, mines: u32) -> UpperBound {
        if self.is_flat {
            return self.values[state as usize];
        }
        let span = self.circuit.spans[state as usize];
        match span.mines().contains(&mines) {
            true => self.values[(span.at + mines - span.low) as usize],
            false => UpperBound::default(),
        }
    }

    /// The choices at a state with so many mines, but for those of its first `skipped` pairs.
    pub fn choices(&self, state: u32, mines: u32, skipped: usize) -> impl Iterator<Item = Choice> {
        self.circuit.pairs_of(state as usize)[skipped..].iter().flat_map(move |&[a, b]| {
            let on_right = if self.is_flat { 0..1 } else { self.circuit.spans[b as usize].mines() };
            let on_left = on_right.rev().filter_map(move |it| mines.checked_sub(it));
            on_left.map(move |it| (([a, b], it), self.value(a, it), self.value(b, mines - it)))
        })
    }

    /// Walks from the root with so many mines. At each join, `choose` is given a ticket, the state and its mines; it
    /// picks one of the choices, and a ticket for each child.
    pub fn descend<T>(
        &self,
        (mines, ticket): (u32, T),
        mut choose: impl FnMut(T, u32, u32) -> Option<(([u32; 2], u32), T, T)>,
    ) -> Option<Vec<Arrival<T>>> {
        let (circuit, mut arrivals) = (self.circuit, Vec::new());
        let mut pending =
            vec![(circuit.nodes.len() as u32 - 1, circuit.state_count() as u32 - 1, mines, ticket)];
        while let Some((node, state, mines, ticket)) = pending.pop() {
            let node = &circuit.nodes[node as usize];
            match node.kind {
                NodeKind::Leaf { group: NONE, .. } => {}
                NodeKind::Leaf { group, first } => {
                    let mines = circuit.fillings[(first + state - node.states.start) as usize];
                    arrivals.push((state as usize, group as usize, mines, ticket));
                }
                NodeKind::Join([left, right]) => {
                    let (([a, b], on_left), first, second) = choose(ticket, state, mines)?;
                    pending.extend([(left, a, on_left, first), (right, b, mines - on_left, second)]);
                }
            }
        }
        Some(arrivals)
    }
}

/// The cells of each class, for sharing out its mines.
#[derive(Debug)]
pub(super) struct Classes {
    pub cells: Vec<Vec<u32>>,
    /// By cell: the mines that it is known to hold.
    pub known: Vec<u8>,
    /// By class, if its cells can hold several mines: a place in `powers`.
    power_of: FxHashMap<usize, usize>,
    powers: Vec<Vec<Vec<BigUint>>>,
}

impl Classes {
    pub fn new(ways: &Ways) -> Self {
        let (network, mut kinds) = (ways.network, FxHashMap::default());
        let (mut power_of, mut powers) = (FxHashMap::default(), Vec::new());
        for (index, group) in
            network.groups.iter().enumerate().filter(|it| network.domain(it.0) != Domain::BINARY)
        {
            let place = kinds.entry((ways.kind(index), group.size)).or_insert_with_key(|(kind, size)| {
                powers.push(kind.powers(*size));
                powers.len() - 1
            });
            power_of.insert(index, *place);
        }
        Self { cells: network.members(), known: network.known_layout(), power_of, powers }
    }

    /// If the cells of a class can hold several mines: each number that one can hold while `others` hold the rest of `mines`,
    /// with the weight of its own and that of theirs.
    pub fn choices(
        &self,
        class: usize,
        others: usize,
        mines: u32,
    ) -> Option<impl Iterator<Item = (u32, &BigUint, &BigUint)> + Clone> {
        let powers = &self.powers[*self.power_of.get(&class)?];
        Some((0..=mines).zip(&powers[1]).filter_map(move |(own, weight)| {
            Some((own, weight, powers[others].get((mines - own) as usize)?))
        }))
    }
}
