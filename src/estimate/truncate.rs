//! Choosing the states that a bond keeps.
//!
//! Most are chosen for their weight. But a state that is negligible on one side of a cut may be favoured by the
//! other, as happens to the value on a long wire, so a few are kept for being unlike the rest.

use super::matrix::{Scalar, add_multiple, inner, multiply, normalise};
use crate::simd::vectorised;

/// A share of the trace below this is rounding error, and so is a share of one row's entry below the second.
const NOISE: f64 = 4e-15;
const ROW_NOISE: f64 = 1e-12;
/// A row lies apart from the states that are kept if they miss this share of it.
const APART: f64 = 0.99;
/// The most states that a bond keeps for rows that lie apart. There can be exponentially many such rows.
const MOST_APART: usize = 8;

/// The pivots of each truncation of a sweep, in order. A sweep that starts from those of another makes
/// the same choices, and so makes nearly the same errors.
#[derive(Clone, Default)]
pub(super) struct Pivots {
    lists: Vec<Vec<u32>>,
    used: usize,
}

impl Pivots {
    pub fn replay(&self) -> Self {
        Self { lists: self.lists.clone(), used: 0 }
    }

    fn next(&mut self) -> &mut Vec<u32> {
        self.used += 1;
        self.lists.resize_with(self.lists.len().max(self.used), Vec::new);
        &mut self.lists[self.used - 1]
    }
}

/// Orthonormal vectors of length `size`, one after another, that span the range of the density matrix
/// `left * right` but for `tolerance^2` of its trace; and the share of the trace that they leave out. There are at
/// least the `fewest`, if the range has so many dimensions.
///
/// This is a Cholesky factorisation with pivoting that stops early. It finds nearly the subspace
/// that an eigendecomposition would, and reads only as many rows of the matrix as it keeps.
pub(super) fn dominant_subspace<T: Scalar>(
    left: &[T],
    right: &[T],
    size: usize,
    (tolerance, fewest): (f64, usize),
    pivots: &mut Pivots,
) -> (Vec<T>, f64) {
    let pivots = pivots.next();
    // A replay takes a further pivot only for a clear excess.
    let allowed = tolerance * tolerance * if pivots.is_empty() { 1.0 } else { 4.0 };
    vectorised(
        #[inline(always)]
        || {
            let mut cholesky = Cholesky::new(left, right, size);
            let lost = cholesky.take_heavy(allowed, fewest, pivots);
            cholesky.take_rare(allowed, fewest);
            orthonormalise(&mut cholesky.factor, size);
            (cholesky.factor, lost)
        },
    )
}

/// A factorisation of `left * right` that is under way.
struct Cholesky<'a, T> {
    left: &'a [T],
    right: &'a [T],
    /// The columns so far, one after another, and how many there are and can be.
    factor: Vec<T>,
    rank: usize,
    full_rank: usize,
    /// The diagonal of the matrix, and what the columns leave of it.
    whole: Vec<f64>,
    rest: Vec<f64>,
}

impl<'a, T: Scalar> Cholesky<'a, T> {
    #[inline(always)]
    fn new(left: &'a [T], right: &'a [T], size: usize) -> Self {
        let (depth, mut whole) = (left.len() / size, vec![0.0; size]);
        for (at, line) in right.chunks_exact(size).enumerate() {
            for (row, (entry, &right)) in whole.iter_mut().zip(line).enumerate() {
                *entry += (left[row * depth + at] * right).re();
            }
        }
        let full_rank = size.min(depth);
        Self {
            left,
            right,
            factor: Vec::with_capacity(size * full_rank),
            rank: 0,
            full_rank,
            rest: whole.clone(),
            whole,
        }
    }

    /// Takes pivots until only the `allowed` share of the trace is left, and returns the share that is.
    #[inline(always)]
    fn take_heavy(&mut self, allowed: f64, fewest: usize, pivots: &mut Vec<u32>) -> f64 {
        let trace = self.survey().2;
        loop {
            let (best, largest, rest) = self.survey();
            let is_enough = rest <= allowed * trace && self.rank >= fewest.max(pivots.len());
            // A sweep that has overflowed is of no use, and must not keep every state.
            let is_spent = self.rank == self.full_rank || largest <= NOISE * trace || !trace.is_finite();
            if self.rank > 0 && (is_enough || is_spent) {
                return rest / trace.max(f64::MIN_POSITIVE);
            }
            let is_sound = |&at: &usize| self.rest.get(at).is_some_and(|&entry| entry > 0.01 * largest);
            let pivot = pivots.get(self.rank).map(|&at| at as usize).filter(is_sound).unwrap_or(best);
            if self.rank == pivots.len() {
                pivots.push(pivot as u32);
            }
            self.eliminate::<false>(pivot);
        }
    }

    /// Takes pivots in rows that are too light to count. Phases make the matrix block diagonal, and each block is
    /// factorised as if it were the whole.
    #[inline(always)]
    fn take_rare(&mut self, allowed: f64, fewest: usize) {
        if self.rank < fewest {
            self.forget_rows_within(ROW_NOISE);
            self.take_until(0.0, fewest);
        }
        let most = self.full_rank.min(self.rank + MOST_APART);
        while self.rank < most {
            self.forget_rows_within(APART);
            let trace = self.survey().2;
            if !trace.is_normal() {
                break;
            }
            self.take_until(allowed.max(ROW_NOISE) * trace, most);
        }
    }

    /// Gives up the rows of which the columns leave no more than this share.
    #[inline(always)]
    fn forget_rows_within(&mut self, share: f64) {
        for (rest, whole) in self.rest.iter_mut().zip(&self.whole) {
            *rest = if *rest > (share * whole).max(1e-290) { *rest } else { 0.0 };
        }
    }

    #[inline(always)]
    fn take_until(&mut self, enough: f64, most: usize) {
        while self.rank < most.min(self.full_rank)
            && let (best, _, rest) = self.survey()
            && rest > enough
        {
            self.eliminate::<true>(best);
            self.forget_rows_within(ROW_NOISE);
        }
    }

    /// The place of the largest entry that is left on the diagonal, that entry, and the sum of all.
    #[inline(always)]
    fn survey(&self) -> (usize, f64, f64) {
        let (mut best, mut largest, mut sum) = (0, 0.0, 0.0);
        for (at, &entry) in self.rest.iter().enumerate() {
            (best, largest) = if entry > largest { (at, entry) } else { (best, largest) };
            sum += entry;
        }
        (best, largest, sum)
    }

    /// Adds the column of `pivot`. The rounding errors of heavy rows would drown a `RARE` column, so it has no entry
    /// that is larger than what is left of its row.
    #[inline(always)]
    fn eliminate<const RARE: bool>(&mut self, pivot: usize) {
        let (size, depth) = (self.rest.len(), self.left.len() / self.rest.len());
        self.factor.resize((self.rank + 1) * size, T::zero());
        let (terms, column) = self.factor.split_at_mut(self.rank * size);
        // The matrix is Hermitian, so a column is the conjugate of a row.
        multiply(&self.left[pivot * depth..][..depth], self.right, depth, column);
        column.iter_mut().for_each(|entry| *entry = entry.conj());
        for term in terms.chunks_exact(size) {
            add_multiple(column, -term[pivot].conj(), term);
        }
        if RARE {
            column[pivot] = T::one().scaled(self.rest[pivot]);
        }
        let scale = 1.0 / self.rest[pivot].max(f64::MIN_POSITIVE).sqrt();
        for (entry, rest) in column.iter_mut().zip(&mut self.rest) {
            *entry = entry.scaled(scale);
            let square = (*entry * entry.conj()).re();
            if RARE && square > 2.0 * *rest {
                *entry = T::zero();
            }
            *rest = (*rest - square).max(0.0);
        }
        (self.rest[pivot], self.rank) = (0.0, self.rank + 1);
    }
}

/// The modified Gram-Schmidt process. One round is enough, since pivoting leaves the vectors far
/// from parallel.
#[inline(always)]
fn orthonormalise<T: Scalar>(mut vectors: &mut [T], size: usize) {
    while let Some((first, rest)) = vectors.split_at_mut_checked(size) {
        normalise(first);
        for other in rest.chunks_exact_mut(size) {
            add_multiple(other, -inner(other, first), first);
        }
        vectors = rest;
    }
}
