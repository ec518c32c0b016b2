//! The pass down at points, over the circuit's pairs sorted the other way round: by the state of the larger child.
//!
//! Each of those states then gathers its weight in one sum, which is reduced once and takes the place of its value. Their
//! values are read in order, and only the parent's weights, which were just written, are read at random.

use std::ops::Range;

use super::job::{Job, Wanted};
use super::meter::{Meter, Unreported};
use super::ring::{ACCUMULATED_TERMS, PointRing, with_later};
use crate::budget::Limit;
use crate::circuit::{Circuit, Node};
use crate::memory::reserve_filled;
use crate::simd::{prefetch, vectorised_for};
use crate::threads;

/// Within a block of so many states, those with equally many uses are taken together, which makes the loops predictable.
const BLOCK: usize = 128;
/// The numbers and sums of a smaller child with so many states stay in the nearest cache.
const CACHED_STATES: usize = 256;
/// A join has a piece for so many pairs, and so many more for each state of its smaller child, which each piece sums anew.
const PIECE_PAIRS: [usize; 2] = [1 << 15, 32];

/// Some consecutive states of a join's larger child. Pieces are the same on any number of threads, and so are the sums.
#[derive(Default)]
struct Piece {
    /// Each state, from the piece's first, with the number of its uses.
    states: Vec<[u32; 2]>,
    /// Of each use: the parent's state and the smaller child's, each from its node's first. The second is doubled, and
    /// then made odd if that state's sum must be folded after this use.
    uses: Vec<[u32; 2]>,
}

/// Each join from the root down: the states of its children and its own, and its pieces.
pub(super) struct Uses(Vec<([Range<usize>; 3], Vec<Piece>)>);

impl Uses {
    /// There are none unless the job has a pass down.
    pub fn new(
        Job { circuit, nodes, wanted, .. }: &Job,
        parallel: bool,
        meter: &Meter,
    ) -> Result<Self, Limit> {
        let nodes = if *wanted == Wanted::Shares { nodes.clone() } else { 0..0 };
        let children = |node: &Node| Some((*node, node.children()?));
        let join = |(node, children): (Node, [u32; 2])| {
            let [left, right] = children.map(|child| circuit.nodes[child as usize].states.range());
            let states = [left, right, node.states.range()];
            pieces(circuit, &states, meter).map(|pieces| (states, pieces))
        };
        threads::try_map(
            parallel || meter.parallel,
            circuit.nodes[nodes].iter().rev().filter_map(children),
            join,
        )
        .map(Self)
    }

    /// Given the root's weight in its place, replaces the value of each state by the weight of all that completes it.
    pub fn down<R: PointRing>(&self, ring: &R, meter: &Meter, values: &mut [R::Number]) -> Result<(), Limit> {
        for (states, pieces) in &self.0 {
            let [mut left, right, parent] =
                values.get_disjoint_mut(states.clone()).expect("nodes share no state");
            let mut work =
                pieces.iter().filter_map(|piece| Some((piece, left.split_off_mut(..piece.states.len())?)));
            let gather = |(piece, left): (&Piece, &mut [R::Number])| {
                vectorised_for::<R::Number, _>(
                    #[inline(always)]
                    || piece.gather(ring, meter, left, (right, parent)),
                )
            };
            // Each piece has sums for all of the smaller child, so no more are held than the threads can work on.
            let (at_once, mut total) = (if meter.parallel { threads::pool_size() } else { 1 }, Vec::new());
            for _ in (0..pieces.len()).step_by(at_once) {
                let is_shared = at_once > 1 && pieces.len() > 1;
                for more in threads::try_map(is_shared, work.by_ref().take(at_once), gather)? {
                    if total.is_empty() {
                        total = more;
                        continue;
                    }
                    vectorised_for::<R::Number, _>(
                        #[inline(always)]
                        || {
                            let one = ring.small(1);
                            for (sum, term) in total.iter_mut().zip(&more) {
                                ring.add_product(sum, term, &one);
                            }
                        },
                    );
                }
            }
            right.clone_from_slice(&total);
        }
        Ok(())
    }
}

fn pieces(
    circuit: &Circuit,
    [left, right, parent]: &[Range<usize>; 3],
    meter: &Meter,
) -> Result<Vec<Piece>, Limit> {
    let pairs =
        &circuit.pairs[circuit.pair_starts[parent.start] as usize..circuit.pair_starts[parent.end] as usize];
    let wanted = (pairs.len() / (PIECE_PAIRS[0] + PIECE_PAIRS[1] * right.len())).max(1);
    // By state: the number of its uses, and then where the next one goes.
    let (mut cursors, span) = (Vec::new(), left.len().div_ceil(wanted).next_power_of_two());
    reserve_filled(&mut cursors, left.len(), 0u32)?;
    pairs.iter().for_each(|pair| cursors[pair[0] as usize - left.start] += 1);
    let mut pieces = Vec::new();
    for cursors in cursors.chunks_mut(span) {
        let (mut piece, mut end) = (Piece::default(), 0);
        piece.states.extend((0..).zip(&*cursors).map(|(state, &uses)| [state, uses]));
        piece.states.chunks_mut(BLOCK).for_each(|block| {
            block.sort_unstable_by_key(|&[state, uses]| u64::from(uses) << 32 | u64::from(state))
        });
        piece
            .states
            .iter()
            .for_each(|&[state, _]| end += std::mem::replace(&mut cursors[state as usize], end));
        piece.uses.try_reserve_exact(end as usize).map_err(|_| Limit::Memory)?;
        piece.uses.resize(end as usize, [0; 2]);
        pieces.push(piece);
    }
    for state in parent.clone() {
        for &[larger, smaller] in circuit.pairs_of(state) {
            let at = larger as usize - left.start;
            pieces[at >> span.ilog2()].uses[cursors[at] as usize] =
                [(state - parent.start) as u32, 2 * (smaller - right.start as u32)];
            cursors[at] += 1;
        }
    }
    let mut unfolded = vec![0; if pairs.len() < ACCUMULATED_TERMS.into() { 0 } else { right.len() }];
    for piece in pieces.iter_mut().filter(|_| pairs.len() >= ACCUMULATED_TERMS.into()) {
        for [_, smaller] in &mut piece.uses {
            let count = &mut unfolded[*smaller as usize / 2];
            *count = if *count + 1 == ACCUMULATED_TERMS { 0 } else { *count + 1 };
            *smaller |= u32::from(*count == 0);
        }
    }
    if pairs.len() > PIECE_PAIRS[0] { meter.budget.check().map(|()| pieces) } else { Ok(pieces) }
}

impl Piece {
    /// Replaces the values of its states by their weights, and returns its part in those of the smaller child.
    #[inline(always)]
    fn gather<R: PointRing>(
        &self,
        ring: &R,
        meter: &Meter,
        left: &mut [R::Number],
        (right, parent): (&[R::Number], &[R::Number]),
    ) -> Result<Vec<R::Number>, Limit> {
        let (mut sums, mut next, mut tally) =
            (vec![R::Accumulator::default(); right.len()], 0, Unreported::default());
        let (sums, is_large) = (&mut sums[..right.len()], right.len() > CACHED_STATES);
        for (place, &[state, count]) in self.states.iter().enumerate() {
            prefetch(left, place + BLOCK);
            let value = left[state as usize].clone();
            left[state as usize] = ring.sum_of_products(
                with_later(&self.uses, next..next + count as usize),
                #[inline(always)]
                |(&[above, beside], later)| {
                    prefetch(parent, later[0] as usize);
                    if is_large {
                        prefetch(right, later[1] as usize / 2);
                        prefetch(sums, later[1] as usize / 2);
                    }
                    let (weight, smaller) = (&parent[above as usize], beside as usize / 2);
                    ring.accumulate(&mut sums[smaller], weight, &value);
                    if beside % 2 == 1 {
                        std::hint::cold_path();
                        ring.fold(&mut sums[smaller]);
                    }
                    [weight, &right[smaller]]
                },
            );
            next += count as usize;
            tally.add(meter, 2 * count as usize, 1)?;
        }
        let mut weights = Vec::with_capacity(sums.len());
        for sum in &*sums {
            weights.push(ring.reduced(sum));
        }
        if self.uses.len() > BLOCK { tally.report(meter).map(|()| weights) } else { Ok(weights) }
    }
}
