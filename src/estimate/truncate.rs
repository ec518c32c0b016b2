//! Choosing the states that a bond keeps.
//!
//! Most are chosen for their weight. But a state that is negligible on one side of a cut may be favoured by the
//! other, as happens to the value on a long wire, so a few are kept for being unlike the rest.

use super::matrix::{Buffer, Left, Scalar, add_multiple, inner, multiply, normalise};

/// A share of the trace below this is rounding error, and so is a share of one row's entry below the second.
const NOISE: f64 = 4e-15;
const ROW_NOISE: f64 = 1e-12;
/// A row lies apart from the states that are kept if they miss this share of it.
const APART: f64 = 0.99;
/// The most states that a bond keeps for rows that lie apart. There can be exponentially many such rows.
const MOST_APART: usize = 8;
/// No block weighs less than this share of the trace. One that is lifted to it weighs too much, but if that matters,
/// the rows disagree and the gauge moves towards it, whereas a block that has underflowed leaves no sign.
const FAINTEST: f64 = 1e-120;

/// The pivots of each truncation of a sweep, in order. A sweep that starts from those of another makes
/// the same choices, and so makes nearly the same errors.
#[derive(Default)]
pub(super) struct Pivots {
    /// Those to follow, and those that this sweep has taken. Each truncation's come after their number.
    earlier: Vec<u32>,
    used: usize,
    taken: Vec<u32>,
}

impl Pivots {
    pub fn replay(&self) -> Self {
        Self { earlier: self.taken.clone(), ..Self::default() }
    }
}

/// Finds orthonormal vectors that span most of the range of a density matrix.
///
/// This is a Cholesky factorisation with pivoting that stops early. It finds nearly the subspace
/// that an eigendecomposition would, and reads only as many rows of the matrix as it keeps.
pub(super) struct Truncation<T> {
    /// Vectors, one after another: those of `gram * block`, and then the columns of the factor.
    vectors: Buffer<T>,
    coefficients: Vec<T>,
    /// How many of the first kind there are, and how many columns there can be.
    depth: usize,
    full_rank: usize,
    /// The diagonal of the matrix, its sum, and what the columns leave of it.
    whole: Vec<f64>,
    trace: f64,
    rest: Vec<f64>,
    /// For each column: the factor that keeps its state from getting too faint.
    lifts: Vec<f64>,
}

impl<T: Scalar> Truncation<T> {
    pub fn new() -> Self {
        let (whole, rest, lifts) = Default::default();
        Self {
            vectors: Buffer::new(),
            coefficients: Vec::new(),
            depth: 0,
            full_rank: 0,
            whole,
            trace: 0.0,
            rest,
            lifts,
        }
    }

    /// Chooses [states](Self::states) that leave out at most `tolerance^2` of the trace of the density matrix
    /// `adjoint(block) * gram * block`, and returns the share that they do leave out. There are at least the `fewest`,
    /// if the range has so many dimensions.
    #[inline(always)]
    pub fn choose(
        &mut self,
        gram: &[T],
        block: &[T],
        size: usize,
        (tolerance, fewest): (f64, usize),
        pivots: &mut Pivots,
    ) -> f64 {
        self.depth = block.len() / size;
        self.full_rank = size.min(self.depth);
        let weighted = &mut self.vectors.take((self.depth + self.full_rank) * size)[..block.len()];
        multiply(Left::Plain(gram), block, self.depth, weighted);
        self.whole.clear();
        self.whole.resize(size, 0.0);
        for at in 0..self.depth {
            let pairs = block[at * size..][..size].iter().zip(&weighted[at * size..][..size]);
            self.whole
                .iter_mut()
                .zip(pairs)
                .for_each(|(sum, (one, &other))| *sum += (one.conj() * other).re());
        }
        self.rest.clone_from(&self.whole);
        self.lifts.clear();
        self.trace = self.survey().2;

        let earlier = pivots
            .earlier
            .get(pivots.used)
            .map_or(&[][..], |&count| &pivots.earlier[pivots.used + 1..][..count as usize]);
        pivots.used += earlier.len() + 1;
        // A replay takes a further pivot only for a clear excess.
        let allowed = tolerance * tolerance * if earlier.is_empty() { 1.0 } else { 4.0 };
        let start = pivots.taken.len();
        pivots.taken.push(0);
        let lost = self.take_heavy(block, (allowed, fewest), earlier, &mut pivots.taken);
        pivots.taken[start] = self.rank() as u32;
        self.take_rare(block, allowed, fewest);
        let end = (self.depth + self.rank()) * size;
        orthonormalise(&mut self.vectors.take(end)[block.len()..], size);
        lost
    }

    /// The vectors that were chosen, one after another, and a factor for the weight of each.
    #[inline(always)]
    pub fn states(&mut self) -> (&[T], &[f64]) {
        let size = self.whole.len();
        (&self.vectors.take((self.depth + self.lifts.len()) * size)[self.depth * size..], &self.lifts)
    }

    #[inline(always)]
    fn rank(&self) -> usize {
        self.lifts.len()
    }

    /// Takes pivots until only the `allowed` share of the trace is left, and returns the share that is.
    #[inline(always)]
    fn take_heavy(
        &mut self,
        block: &[T],
        (allowed, fewest): (f64, usize),
        earlier: &[u32],
        taken: &mut Vec<u32>,
    ) -> f64 {
        loop {
            let ((best, largest, rest), rank, trace) = (self.survey(), self.rank(), self.trace);
            let is_enough = rest <= allowed * trace && rank >= fewest.max(earlier.len());
            // A sweep that has overflowed is of no use, and must not keep every state.
            let is_spent = rank == self.full_rank || largest <= NOISE * trace || !trace.is_finite();
            if rank > 0 && (is_enough || is_spent) {
                return rest / trace.max(f64::MIN_POSITIVE);
            }
            let is_sound = |&at: &usize| self.rest.get(at).is_some_and(|&entry| entry > 0.01 * largest);
            let pivot = earlier.get(rank).map(|&at| at as usize).filter(is_sound).unwrap_or(best);
            taken.push(pivot as u32);
            self.eliminate::<false>(block, pivot);
        }
    }

    /// Takes pivots in rows that are too light to count. Phases make the matrix block diagonal, and each block is
    /// factorised as if it were the whole.
    #[inline(always)]
    fn take_rare(&mut self, block: &[T], allowed: f64, fewest: usize) {
        if self.rank() < fewest {
            self.forget_rows_within(ROW_NOISE);
            self.take_until(block, 0.0, fewest);
        }
        let most = self.full_rank.min(self.rank() + MOST_APART);
        while self.rank() < most {
            self.forget_rows_within(APART);
            let trace = self.survey().2;
            if !trace.is_normal() {
                break;
            }
            self.take_until(block, allowed.max(ROW_NOISE) * trace, most);
        }
    }

    /// Gives up the rows of which the columns leave no more than this share.
    #[inline(always)]
    fn forget_rows_within(&mut self, share: f64) {
        for (rest, whole) in self.rest.iter_mut().zip(&self.whole) {
            *rest = if *rest > (share * whole).max(1e-290) { *rest } else { 0.0 };
        }
    }

    fn take_until(&mut self, block: &[T], enough: f64, most: usize) {
        while self.rank() < most.min(self.full_rank)
            && let (best, _, rest) = self.survey()
            && rest > enough
        {
            self.eliminate::<true>(block, best);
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
    fn eliminate<const RARE: bool>(&mut self, block: &[T], pivot: usize) {
        let (size, known) = (self.rest.len(), self.depth + self.rank());
        let (vectors, column) = self.vectors.take((known + 1) * size).split_at_mut(known * size);
        // The column of the matrix, less what the earlier columns account for.
        self.coefficients.clear();
        self.coefficients.extend((0..self.depth).map(|at| block[at * size + pivot].conj()));
        self.coefficients.extend((self.depth..known).map(|at| -vectors[at * size + pivot].conj()));
        multiply(Left::Transposed(&self.coefficients), vectors, known, column);
        let starts_block = RARE && self.rest[pivot] > APART * self.whole[pivot];
        let lift = self.lifts.last().copied().unwrap_or(1.0);
        self.lifts.push(if starts_block {
            (FAINTEST * self.trace / self.rest[pivot]).sqrt().max(1.0)
        } else {
            lift
        });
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
        self.rest[pivot] = 0.0;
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
