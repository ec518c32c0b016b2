//! The joins that made a finished table, as sums of products, and their value.

use std::array::from_fn;
use std::ops::Range;

use num_bigint::BigUint;

use super::field::{Dual, Field};
use crate::budget::{Budget, Limit};

/// How many values of x one pass takes. A gate's numbers then fill one line of the cache.
const LANES: usize = 4;
const UNUSED: u32 = u32::MAX;

/// Where a table came from.
pub enum Node {
    /// A cell, with the mines on it in each row.
    Cell(usize, Vec<u32>),
    /// Two nodes, with their numbers of rows; and each row here with two of theirs that make it.
    Join([(usize, usize); 2], Vec<[u32; 3]>),
}

impl Node {
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + if let Self::Join(_, pairs) = self { size_of_val(&pairs[..]) } else { 0 }
    }
}

/// A *gate* is a row that some layout passes through. It is made of later gates, and the finished table's come first.
pub struct Circuit {
    roots: usize,
    /// By gate: its pairs, whose products it sums. A cell's gate has none.
    gates: Vec<Range<usize>>,
    pairs: Vec<[u32; 2]>,
    /// The gates of cells, each with its cell and its mines.
    inputs: Vec<(usize, usize, u32)>,
}

/// Each sum of a member of one set and a member of another. Bit k of a set says whether it holds k.
pub fn sums_of(a: &BigUint, b: &BigUint) -> BigUint {
    let (few, many) = if a.bits() < b.bits() { (a, b) } else { (b, a) };
    (0..few.bits()).filter(|&k| few.bit(k)).fold(BigUint::ZERO, |all, k| all | many << k)
}

impl Circuit {
    /// Takes the nodes below `root`, which has `roots` rows.
    pub fn new(nodes: &mut [Node], root: usize, roots: usize, budget: &Budget) -> Result<Self, Limit> {
        let mut circuit = Self { roots, gates: vec![0..0; roots], pairs: Vec::new(), inputs: Vec::new() };
        let mut pending = vec![(root, Vec::from_iter(0..roots as u32))];
        while let Some((node, gate_of)) = pending.pop() {
            budget.check()?;
            match std::mem::replace(&mut nodes[node], Node::Cell(0, Vec::new())) {
                Node::Cell(cell, mines) => {
                    let used = gate_of.into_iter().zip(mines).filter(|it| it.0 != UNUSED);
                    circuit.inputs.extend(used.map(|(gate, mines)| (gate as usize, cell, mines)));
                }
                Node::Join(children, mut pairs) => {
                    pairs.iter_mut().for_each(|pair| pair[0] = gate_of[pair[0] as usize]);
                    pairs.retain(|pair| pair[0] != UNUSED);
                    pairs.sort_unstable_by_key(|pair| pair[0]);
                    u32::try_from(circuit.gates.len() + children[0].1 + children[1].1 + 1)
                        .map_err(|_| Limit::Memory)?;
                    let mut below = children.map(|(node, rows)| (node, vec![UNUSED; rows]));
                    for run in pairs.chunk_by(|a, b| a[0] == b[0]) {
                        circuit.gates[run[0][0] as usize] =
                            circuit.pairs.len()..circuit.pairs.len() + run.len();
                        circuit.pairs.extend(run.iter().map(|pair| {
                            from_fn(|side| {
                                let gate = &mut below[side].1[pair[1 + side] as usize];
                                if *gate == UNUSED {
                                    *gate = circuit.gates.len() as u32;
                                    circuit.gates.push(0..0);
                                }
                                *gate
                            })
                        }));
                    }
                    pending.extend(below);
                }
            }
        }
        Ok(circuit)
    }

    /// What it takes while it is evaluated.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.pairs[..]) + self.gates.len() * size_of::<(Range<usize>, [Dual; LANES])>()
    }

    pub fn cells(&self) -> impl Iterator<Item = usize> {
        self.inputs.iter().map(|input| input.1)
    }

    /// The fewest mines of any layout, and the weight of the layouts with each number from there up. Unless it is
    /// `by_mines`, all layouts count as having none.
    pub fn polynomial(
        &self,
        field: Field,
        weights: &[u64],
        by_mines: bool,
        budget: &Budget,
    ) -> Result<(usize, Vec<Dual>), Limit> {
        if !by_mines {
            return Ok((0, self.at([field.of(1)], field, weights, &mut Vec::new(), budget)?.into()));
        }
        let [least, most] = self.mines();
        let (points, mut values, mut buffer) = ((most - least) as usize + 1, Vec::new(), Vec::new());
        for first in (1..=points as u64).step_by(LANES) {
            values.extend(self.at::<LANES>(
                from_fn(|lane| field.of(first + lane as u64)),
                field,
                weights,
                &mut buffer,
                budget,
            )?);
        }
        values.truncate(points);

        // Newton's interpolation through x = 1, 2, ..., once x to the power `least` is divided out.
        let inverses = field.inverses(points);
        for (value, &inverse) in values.iter_mut().zip(&inverses[1..]) {
            *value = value.map(|it| field.mul(it, field.pow(inverse, least.into())));
        }
        for (order, &inverse) in inverses.iter().enumerate().take(points).skip(1) {
            budget.check()?;
            for at in (order..points).rev() {
                values[at] =
                    from_fn(|part| field.mul(field.sub(values[at][part], values[at - 1][part]), inverse));
            }
        }
        for point in (1..points).rev() {
            budget.check()?;
            let x = field.of(point as u64);
            for at in point..points {
                values[at - 1] =
                    from_fn(|part| field.sub(values[at - 1][part], field.mul(values[at][part], x)));
            }
        }
        Ok((least as usize, values))
    }

    /// Bit k is set if some layout has k mines.
    pub fn totals(&self, budget: &Budget) -> Result<BigUint, Limit> {
        let mut totals = vec![BigUint::ZERO; self.gates.len()];
        self.inputs.iter().for_each(|&(gate, _, mines)| totals[gate].set_bit(mines.into(), true));
        let (mut bytes, mut steps) = (self.bytes(), 0);
        for (gate, pairs) in self.gates.iter().enumerate().rev() {
            for &[a, b] in &self.pairs[pairs.clone()] {
                let sums = sums_of(&totals[a as usize], &totals[b as usize]);
                steps += sums.bits();
                totals[gate] |= sums;
                if steps > 1 << 16 {
                    steps = budget.require(bytes).and_then(|()| budget.check()).map(|()| 0)?;
                }
            }
            bytes += totals[gate].bits() as usize / 8;
        }
        Ok(totals[..self.roots].iter().fold(BigUint::ZERO, |all, it| all | it))
    }

    /// The fewest and the most mines of any layout.
    fn mines(&self) -> [u32; 2] {
        let widest = |a: [u32; 2], b: [u32; 2]| [a[0].min(b[0]), a[1].max(b[1])];
        let mut ranges = vec![[u32::MAX, 0]; self.gates.len()];
        self.inputs.iter().for_each(|&(gate, _, mines)| ranges[gate] = [mines; 2]);
        for (gate, pairs) in self.gates.iter().enumerate().rev() {
            let both = |&[a, b]: &[u32; 2]| from_fn(|end| ranges[a as usize][end] + ranges[b as usize][end]);
            ranges[gate] = self.pairs[pairs.clone()].iter().map(both).fold(ranges[gate], widest);
        }
        ranges[..self.roots].iter().copied().fold([u32::MAX, 0], widest)
    }

    /// The weight of all layouts at some values of x, where m mines on a cell weigh x^m (1 + r e).
    fn at<const N: usize>(
        &self,
        points: [u64; N],
        field: Field,
        weights: &[u64],
        values: &mut Vec<[Dual; N]>,
        budget: &Budget,
    ) -> Result<[Dual; N], Limit> {
        values.resize(self.gates.len(), [[0; 2]; N]);
        for &(gate, cell, mines) in &self.inputs {
            let weight = if mines > 0 { weights[cell] } else { 0 };
            values[gate] = points.map(|x| field.pow(x, mines.into())).map(|it| [it, field.mul(it, weight)]);
        }
        for (gate, pairs) in self.gates.iter().enumerate().rev().filter(|it| !it.1.is_empty()) {
            if pairs.start >> 14 != pairs.end >> 14 || pairs.start == 0 {
                budget.check()?;
            }
            let mut sums = [[0; 2]; N];
            for &[a, b] in &self.pairs[pairs.clone()] {
                let (a, b) = (&values[a as usize], &values[b as usize]);
                for (lane, sum) in sums.iter_mut().enumerate() {
                    *sum = field.accumulate(*sum, a[lane], b[lane]);
                }
            }
            values[gate] = sums.map(|[a, b]| [field.reduce(a), field.reduce(b)]);
        }
        let sum = |lane: usize, part: usize| {
            values[..self.roots].iter().fold(0, |sum, it| field.add(sum, it[lane][part]))
        };
        Ok(from_fn(|lane| from_fn(|part| sum(lane, part))))
    }
}
