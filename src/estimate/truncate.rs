//! Choosing the states that a bond keeps.

use super::matrix::{Scalar, add_multiple, inner, multiply, normalise};
use crate::simd::vectorised;

/// A bond keeps this many states whatever they weigh. A state that looks negligible from one side of
/// the board may be favoured by the other, as happens to the value on a long wire.
const FEWEST_STATES: usize = 3;
/// A share of the trace below this is rounding error.
const NOISE: f64 = 4e-15;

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
/// `left * right` but for `tolerance^2` of its trace; and the share of the trace that they leave out.
///
/// This is a Cholesky factorisation with pivoting that stops early. It finds nearly the subspace
/// that an eigendecomposition would, and reads only as many rows of the matrix as it keeps.
pub(super) fn dominant_subspace<T: Scalar>(
    left: &[T],
    right: &[T],
    size: usize,
    tolerance: f64,
    pivots: &mut Pivots,
) -> (Vec<T>, f64) {
    let (depth, pivots) = (left.len() / size, pivots.next());
    // A replay takes a further pivot only for a clear excess.
    let allowed = tolerance * tolerance * if pivots.is_empty() { 1.0 } else { 4.0 };
    let mut factor: Vec<T> = Vec::with_capacity(size * size.min(depth));
    let lost = vectorised(
        #[inline(always)]
        || {
            let mut diagonal = vec![0.0; size];
            for (at, line) in right.chunks_exact(size).enumerate() {
                for (row, (entry, &right)) in diagonal.iter_mut().zip(line).enumerate() {
                    *entry += (left[row * depth + at] * right).re();
                }
            }
            let trace: f64 = diagonal.iter().sum();
            for rank in 0..size.min(depth) {
                let (mut best, mut largest, mut rest) = (0, 0.0, 0.0);
                for (at, &entry) in diagonal.iter().enumerate() {
                    (best, largest) = if entry > largest { (at, entry) } else { (best, largest) };
                    rest += entry;
                }
                let is_enough = rest <= allowed * trace && rank >= FEWEST_STATES.max(pivots.len());
                // A sweep that has overflowed is of no use, and must not keep every state.
                if rank > 0 && (is_enough || largest <= NOISE * trace || !trace.is_finite()) {
                    break;
                }
                let is_sound = |&at: &usize| diagonal.get(at).is_some_and(|&entry| entry > 0.01 * largest);
                let pivot = pivots.get(rank).map(|&at| at as usize).filter(is_sound).unwrap_or(best);
                if rank == pivots.len() {
                    pivots.push(pivot as u32);
                }
                // The matrix is Hermitian, so a column is the conjugate of a row.
                factor.resize((rank + 1) * size, T::zero());
                let (terms, column) = factor.split_at_mut(rank * size);
                multiply(&left[pivot * depth..][..depth], right, depth, column);
                column.iter_mut().for_each(|entry| *entry = entry.conj());
                for term in terms.chunks_exact(size) {
                    add_multiple(column, -term[pivot].conj(), term);
                }
                let scale = 1.0 / diagonal[pivot].max(f64::MIN_POSITIVE).sqrt();
                for (entry, rest) in column.iter_mut().zip(&mut diagonal) {
                    *entry = entry.scaled(scale);
                    *rest = (*rest - (*entry * entry.conj()).re()).max(0.0);
                }
                diagonal[pivot] = 0.0;
            }
            orthonormalise(&mut factor, size);
            diagonal.iter().sum::<f64>() / trace.max(f64::MIN_POSITIVE)
        },
    );
    (factor, lost)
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
