//! A boundary: the weight of every state of a cut, summed over the layouts on one side of it.
//!
//! There are exponentially many states, so the weights are kept as a matrix product state: a matrix for
//! each state of each site, whose product along the cut is the weight. The size of the matrices between two
//! sites is the *bond dimension*. Cutting it down is the one approximation in a sweep.

use num_complex::Complex64;

use super::matrix::{Scalar, add_multiple, adjoint, normalise, product, transpose};
use super::network::{NetworkRow, RowStep, Transition};
use super::truncate::{Pivots, dominant_subspace};
use crate::budget::{Budget, Limit};

/// The most copies of one site of an exact product that are held at once.
const TEMPORARY_SITES: usize = 10;
/// No state of a bond gets fainter than this, beside the others.
const FAINTEST: f64 = 1e-60;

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

    pub fn weight(&self, transition: &Transition) -> T {
        let start = T::one().scaled(transition.weight);
        (0..transition.mines.count_ones()).fold(start, |weight, _| weight * self.tilt)
    }

    pub fn check_room(&self, entries: usize) -> Result<(), Limit> {
        if entries > self.budget.memory / size_of::<T>() { Err(Limit::Memory) } else { self.budget.check() }
    }

    /// A [`product`] that looks at the clock as it goes, if it is a large one.
    pub fn product(&self, left: &[T], right: &[T], depth: usize) -> Result<Vec<T>, Limit> {
        let piece = depth * ((1 << 22) / right.len()).max(32);
        if left.len() <= piece {
            return Ok(product(left, right, depth));
        }
        let mut result = Vec::new();
        for rows in left.chunks(piece) {
            self.budget.check()?;
            result.extend(product(rows, right, depth));
        }
        Ok(result)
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

    /// The Gram matrix of the left bond, up to a factor, from that of the right bond. A bond's Gram matrix holds
    /// the inner products of the parts of the boundary that lie to the right of its states.
    pub fn gram(&self, right: &[T], setting: &Setting<T>) -> Result<Vec<T>, Limit> {
        let half = setting.product(&self.entries, right, self.right)?;
        let mut gram =
            setting.product(&half, &adjoint(&self.entries, self.row_length()), self.row_length())?;
        normalise(&mut gram);
        Ok(gram)
    }
}

/// A matrix product state of length 1.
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
    /// This is the density matrix algorithm. Going from left to right, each bond keeps the states that
    /// carry nearly all of the length of the exact product.
    pub fn absorb(
        &self,
        row: &NetworkRow,
        side: BoardSide,
        setting: &mut Setting<T>,
    ) -> Result<(Self, f64), Limit> {
        let columns = row.steps.iter().zip(&self.sites);
        let (mut kept, mut largest) = (0usize, 0);
        for (step, site) in columns.clone() {
            let (left, right) = (site.left * step.left, site.right * step.right);
            let entries = (left * step.sites[0].max(step.sites[1])).saturating_mul(right);
            kept = kept.saturating_add(entries).saturating_add(right.saturating_mul(right));
            largest = entries.max(largest);
        }
        setting.check_room(kept.saturating_add(largest.saturating_mul(TEMPORARY_SITES)))?;

        let exact: Vec<BoundarySite<T>> =
            columns.map(|(step, site)| apply(step, site, side, setting)).collect();
        let mut grams = vec![vec![T::one()]];
        for site in exact[1..].iter().rev() {
            grams.push(site.gram(&grams[grams.len() - 1], setting)?);
        }
        let (mut carried, mut log_length) = (vec![T::one()], 0.0);
        let mut sites = Vec::with_capacity(exact.len());
        // Whatever they weigh, a bond keeps two states for each digit of the tolerance.
        let fewest = ((-2.0 * libm::log10(setting.tolerance)) as usize).max(3);
        for (site, gram) in exact.into_iter().zip(grams.iter().rev()) {
            let left = carried.len() / site.left;
            let block = setting.product(&carried, &site.entries, site.left)?;
            let weighted = setting.product(gram, &adjoint(&block, site.right), site.right)?;
            let size = block.len() / site.right;
            let (mut basis, lost) =
                dominant_subspace(&block, &weighted, size, (setting.tolerance, fewest), &mut setting.pivots);
            setting.discarded += lost;
            sites.push(BoundarySite { left, right: basis.len() / size, entries: transpose(&basis, size) });
            basis.iter_mut().for_each(|entry| *entry = entry.conj());
            carried = setting.product(&basis, &block, size)?;
            log_length += libm::log(normalise(&mut carried));
            carried.chunks_exact_mut(site.right).for_each(lift);
        }
        // What is still carried is a sign or a phase. It cancels wherever a boundary is used.
        Ok((Self { sites }, log_length))
    }

    /// The logarithm of the sum, over the states of the cut, of the product of two boundaries.
    pub fn log_overlap(&self, other: &Self) -> Complex64 {
        let (mut carried, mut log_scale) = (vec![T::one()], 0.0);
        for (mine, theirs) in self.sites.iter().zip(&other.sites) {
            let half = product(&carried, &mine.entries, mine.left);
            carried = product(&transpose(&theirs.entries, theirs.right), &half, half.len() / mine.right);
            log_scale += libm::log(normalise(&mut carried));
        }
        log(carried[0].complex()) + log_scale
    }
}

/// Keeps a state from underflowing. It then weighs too much, but if that matters, the rows disagree and the gauge
/// moves towards it, whereas a state that is gone leaves no sign.
fn lift<T: Scalar>(state: &mut [T]) {
    let parts = T::parts_mut(state);
    if parts.iter().all(|part| part.abs() < FAINTEST) {
        let largest = parts.iter().fold(f64::MIN_POSITIVE, |largest, part| largest.max(part.abs()));
        parts.iter_mut().for_each(|part| *part *= FAINTEST / largest);
    }
}

/// The natural logarithm, by `libm`, which gives the same bits on every system.
pub(super) fn log(number: Complex64) -> Complex64 {
    Complex64::new(libm::log(libm::hypot(number.re, number.im)), libm::atan2(number.im, number.re))
}

/// One site of the exact product of a row and a boundary. Its bonds are pairs of the row's and the boundary's.
fn apply<T: Scalar>(
    step: &RowStep,
    site: &BoundarySite<T>,
    side: BoardSide,
    setting: &Setting<T>,
) -> BoundarySite<T> {
    let (from, to) = if matches!(side, BoardSide::Above) { (0, 1) } else { (1, 0) };
    let (left, right) = (step.left * site.left, step.right * site.right);
    let mut entries = vec![T::zero(); left * step.sites[to] * right];
    for transition in &step.transitions {
        let (weight, states) = (setting.weight(transition), transition.sites.map(usize::from));
        for bond in 0..site.left {
            let source = (bond * step.sites[from] + states[from]) * site.right;
            let line = (usize::from(transition.left) * site.left + bond) * step.sites[to] + states[to];
            let target = line * right + usize::from(transition.right) * site.right;
            add_multiple(&mut entries[target..][..site.right], weight, &site.entries[source..]);
        }
    }
    BoundarySite { left, right, entries }
}
