//! A boundary: the weight of every state of a cut, summed over the layouts on one side of it.
//!
//! There are exponentially many states, so the weights are kept as a matrix product state: a matrix for
//! each state of each site, whose product along the cut is the weight. The size of the matrices between two
//! sites is the *bond dimension*. Cutting it down is the one approximation in a sweep.

use num_complex::Complex64;

use super::matrix::{Buffer, Left, Scalar, add_multiple, multiply, normalise};
use super::network::{NetworkRow, RowStep, Transition};
use super::truncate::{Pivots, Truncation};
use crate::budget::{Budget, Limit};
use crate::simd::vectorised;

/// The most copies of one site of an exact product that are held at once.
const TEMPORARY_SITES: usize = 10;

/// The side of the board that a boundary has summed.
#[derive(Debug, Clone, Copy)]
pub(super) enum BoardSide {
    Above,
    Below,
}

/// What one sweep of a network is run with.
pub(super) struct Setting<T> {
    /// A further factor on the weight of each mine.
    pub tilt: T,
    /// The share of a boundary's length that each bond may lose.
    pub tolerance: f64,
    pub pivots: Pivots,
    /// The sum, over the truncations so far, of the share of the squared length that each lost.
    pub discarded: f64,
    /// Its memory is what the sweep has not yet used.
    pub budget: Budget,
}

impl<T: Scalar> Setting<T> {
    pub fn new(tilt: T, tolerance: f64, budget: &Budget) -> Self {
        Self { tilt, tolerance, pivots: Pivots::default(), discarded: 0.0, budget: budget.clone() }
    }

    /// The setting of a sweep that makes the choices which a sweep with this one made, at another tilt.
    pub fn retilted<U: Scalar>(&self, tilt: U, budget: &Budget) -> Setting<U> {
        Setting { pivots: self.pivots.replay(), ..Setting::new(tilt, self.tolerance, budget) }
    }

    #[inline(always)]
    pub fn weight(&self, transition: &Transition) -> T {
        let start = T::one().scaled(transition.weight);
        (0..transition.mines.count_ones()).fold(start, |weight, _| weight * self.tilt)
    }

    pub fn check_room(&self, entries: usize) -> Result<(), Limit> {
        if entries > self.budget.memory / size_of::<T>() { Err(Limit::Memory) } else { self.budget.check() }
    }

    /// Fails unless there is time to multiply so many entries by a matrix of this side, if that takes long enough for
    /// a look at the clock to pay.
    #[inline(always)]
    pub fn check_time(&self, entries: usize, side: usize) -> Result<(), Limit> {
        let nanoseconds = entries as f64 * side as f64 * (T::PARTS * T::PARTS) as f64 / 4.0;
        if nanoseconds > 1e5 { self.budget.check_time_for(nanoseconds) } else { Ok(()) }
    }
}

/// A tensor with the indices (left bond, state, right bond).
#[derive(Clone)]
pub(super) struct BoundarySite<T> {
    pub left: usize,
    pub right: usize,
    pub entries: Vec<T>,
}

impl<T: Scalar> BoundarySite<T> {
    /// The length of a row, when the left bond alone numbers the rows.
    pub fn row_length(&self) -> usize {
        self.entries.len() / self.left
    }
}

/// A matrix product state of length 1. The parts of it to the right of a bond's states are orthonormal.
pub(super) struct Boundary<T> {
    pub sites: Vec<BoundarySite<T>>,
}

impl<T: Scalar> Boundary<T> {
    /// The boundary beyond the first or the last row of a component, which crosses no clue.
    pub fn edge(row: &NetworkRow) -> Self {
        Self { sites: vec![BoundarySite { left: 1, right: 1, entries: vec![T::one()] }; row.steps.len()] }
    }

    pub fn bytes(&self) -> usize {
        self.sites.iter().map(|site| size_of::<BoundarySite<T>>() + size_of_val(&site.entries[..])).sum()
    }

    /// Moves the boundary past a row. Also returns the logarithm of the length that was divided out.
    ///
    /// This is the density matrix algorithm. Going from right to left, each bond keeps the states that
    /// carry nearly all of the length of the exact product.
    pub fn absorb(
        &self,
        row: &NetworkRow,
        side: BoardSide,
        setting: &mut Setting<T>,
        scratch: &mut Scratch<T>,
    ) -> Result<(Self, f64), Limit> {
        let (from, to) = if matches!(side, BoardSide::Above) { (0, 1) } else { (1, 0) };
        // The bonds of the exact product are pairs of the row's and the boundary's.
        let columns = row.steps.iter().zip(&self.sites).map(|(step, site)| {
            let (left, right) = (site.left * step.left, site.right * step.right);
            (step, site, left, right, (left * step.sites[to]).saturating_mul(right))
        });
        let (mut kept, mut largest) = (0usize, 0);
        for (_, _, left, _, entries) in columns.clone() {
            kept = kept.saturating_add(entries).saturating_add(left.saturating_mul(left));
            largest = entries.max(largest);
        }
        setting.check_room(kept.saturating_add(largest.saturating_mul(TEMPORARY_SITES)))?;
        let Scratch { store, temporaries: [first, second, third], truncation } = scratch;
        // Each site of the exact product is stored after the Gram matrix of its left bond, which holds the inner
        // products of the parts of the boundary that lie to the left of that bond's states.
        let store = store.take(kept);
        // Whatever they weigh, a bond keeps two states for each digit of the tolerance.
        let fewest = ((-2.0 * libm::log10(setting.tolerance)) as usize).max(3);
        vectorised(
            #[inline(always)]
            || {
                let mut rest = &mut *store;
                rest[0] = T::one();
                for (step, site, left, right, entries) in columns.clone() {
                    setting.check_time(entries, left + right)?;
                    let (stored, next) = rest.split_at_mut(left * left + entries);
                    let (gram, exact) = stored.split_at_mut(left * left);
                    apply(step, site, [from, to], setting, exact);
                    if !next.is_empty() {
                        let half = first.product(Left::Plain(gram), exact, left);
                        let gram = &mut next[..right * right];
                        multiply(Left::Adjoint(exact), half, left * step.sites[to], gram);
                        normalise(gram);
                    }
                    rest = next;
                }

                let (mut carried, mut log_length, mut rest) = (first.take(1), 0.0, &*store);
                carried[0] = T::one();
                let mut sites = Vec::with_capacity(self.sites.len());
                for (step, _, left, right, entries) in columns.rev() {
                    setting.check_time(entries, left)?;
                    let (before, stored) = rest.split_at(rest.len() - left * left - entries);
                    let (gram, exact) = stored.split_at(left * left);
                    let bond = carried.len() / right;
                    let (block, size) =
                        (second.product(Left::Plain(exact), carried, right), step.sites[to] * bond);
                    setting.discarded += truncation.choose(
                        gram,
                        block,
                        size,
                        (setting.tolerance, fewest),
                        &mut setting.pivots,
                    );
                    let (basis, lifts) = truncation.states();
                    sites.push(BoundarySite { left: lifts.len(), right: bond, entries: basis.to_vec() });
                    let projection =
                        third.flip(basis, size, |entry, state| entry.conj().scaled(lifts[state]));
                    carried = first.product(Left::Plain(block), projection, size);
                    log_length += libm::log(normalise(carried));
                    rest = before;
                }
                sites.reverse();
                // What is still carried is a sign or a phase. It cancels wherever a boundary is used.
                Ok((Self { sites }, log_length))
            },
        )
    }

    /// The logarithm of the sum, over the states of the cut, of the product of two boundaries.
    pub fn log_overlap(&self, other: &Self, scratch: &mut Scratch<T>) -> Complex64 {
        let [first, second, _] = &mut scratch.temporaries;
        let (mut carried, mut log_scale) = (first.take(1), 0.0);
        carried[0] = T::one();
        for (mine, theirs) in self.sites.iter().zip(&other.sites) {
            let half = second.product(Left::Plain(carried), &mine.entries, mine.left);
            carried = first.product(Left::Transposed(&theirs.entries), half, half.len() / mine.right);
            log_scale += libm::log(normalise(carried));
        }
        log(carried[0].complex()) + log_scale
    }
}

/// The buffers of one sweep.
pub(super) struct Scratch<T> {
    /// For what is kept of each column of a row, between a pass along it and the pass back.
    pub store: Buffer<T>,
    pub temporaries: [Buffer<T>; 3],
    truncation: Truncation<T>,
}

impl<T: Scalar> Scratch<T> {
    pub fn new() -> Self {
        Self {
            store: Buffer::new(),
            temporaries: std::array::from_fn(|_| Buffer::new()),
            truncation: Truncation::new(),
        }
    }
}

/// The natural logarithm, by `libm`, which gives the same bits on every system.
pub(super) fn log(number: Complex64) -> Complex64 {
    Complex64::new(libm::log(libm::hypot(number.re, number.im)), libm::atan2(number.im, number.re))
}

/// Writes one site of the exact product of a row and a boundary, which moves `from` one cut of the row `to` the other.
#[inline(always)]
fn apply<T: Scalar>(
    step: &RowStep,
    site: &BoundarySite<T>,
    [from, to]: [usize; 2],
    setting: &Setting<T>,
    entries: &mut [T],
) {
    entries.fill(T::zero());
    let (right, length) = (step.right * site.right, site.right);
    let strides = (step.sites[from] * length, step.sites[to] * right);
    for transition in &step.transitions {
        let (weight, states) = (setting.weight(transition), transition.sites.map(usize::from));
        let target = usize::from(transition.left) * site.left * strides.1
            + states[to] * right
            + usize::from(transition.right) * length;
        for bond in 0..site.left {
            let source = &site.entries[bond * strides.0 + states[from] * length..][..length];
            add_multiple(&mut entries[target + bond * strides.1..][..length], weight, source);
        }
    }
}
