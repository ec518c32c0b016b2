//! Products of small matrices, real or complex.
//!
//! A tensor is stored flat, with its last index running fastest. Each way of splitting its indices into a
//! first and a last part makes a matrix of it, with nothing copied.
//!
//! A sweep takes tens of thousands of products whose sides are mostly below 30. The `matrixmultiply` crate
//! spends so long on packing such matrices that an estimate takes a third longer, and it rounds differently
//! from one processor to the next.

use num_complex::{Complex64, ComplexFloat};

use crate::simd::vectorised;

/// A real or a complex number.
pub(super) trait Scalar: ComplexFloat<Real = f64> + Send + Sync {
    /// How many real numbers make one.
    const PARTS: usize = size_of::<Self>() / size_of::<f64>();

    /// The real numbers that these are made of.
    fn parts(numbers: &[Self]) -> &[f64];

    fn parts_mut(numbers: &mut [Self]) -> &mut [f64];

    fn scaled(self, by: f64) -> Self;

    #[inline(always)]
    fn complex(self) -> Complex64 {
        Complex64::new(self.re(), self.im())
    }
}

impl Scalar for f64 {
    fn parts(numbers: &[Self]) -> &[f64] {
        numbers
    }

    fn parts_mut(numbers: &mut [Self]) -> &mut [f64] {
        numbers
    }

    #[inline(always)]
    fn scaled(self, by: f64) -> Self {
        self * by
    }
}

// Seeing complex matrices as real ones lets one kernel serve both, with nothing copied.
#[allow(unsafe_code)]
impl Scalar for Complex64 {
    fn parts(numbers: &[Self]) -> &[f64] {
        // SAFETY: `Complex<f64>` is `repr(C)`, and documented to have the layout of `[f64; 2]`.
        unsafe { std::slice::from_raw_parts(numbers.as_ptr().cast(), 2 * numbers.len()) }
    }

    fn parts_mut(numbers: &mut [Self]) -> &mut [f64] {
        // SAFETY: as above, and any two floats are a valid complex number.
        unsafe { std::slice::from_raw_parts_mut(numbers.as_mut_ptr().cast(), 2 * numbers.len()) }
    }

    #[inline(always)]
    fn scaled(self, by: f64) -> Self {
        self * by
    }
}

/// The product of a matrix with `depth` columns and one with `depth` rows.
pub(super) fn product<T: Scalar>(left: &[T], right: &[T], depth: usize) -> Vec<T> {
    let mut result = vec![T::zero(); left.len() / depth * (right.len() / depth)];
    multiply(left, right, depth, &mut result);
    result
}

/// Writes a [`product`] to `result`.
pub(super) fn multiply<T: Scalar>(left: &[T], right: &[T], depth: usize, result: &mut [T]) {
    let (mut left, right, mut result) = (T::parts(left), T::parts(right), T::parts_mut(result));
    let width = right.len() / depth;
    vectorised(
        #[inline(always)]
        || {
            while !left.is_empty() {
                // A tile takes at most eight vector registers.
                let rows = if left.len() >= 4 * depth {
                    band::<T, 4, 8>(left, right, depth, width, result)
                } else if left.len() >= 2 * depth {
                    band::<T, 2, 16>(left, right, depth, width, result)
                } else {
                    band::<T, 1, 16>(left, right, depth, width, result)
                };
                left = &left[rows * depth..];
                result = &mut std::mem::take(&mut result)[rows / T::PARTS * width..];
            }
        },
    );
}

/// Multiplies the first `ROWS` real rows of `left`, and returns that number. A complex row counts as two: its real
/// parts and its imaginary parts.
#[inline(always)]
fn band<T: Scalar, const ROWS: usize, const COLS: usize>(
    left: &[f64],
    right: &[f64],
    depth: usize,
    width: usize,
    result: &mut [f64],
) -> usize {
    let mut rows = [left; ROWS];
    for (at, row) in rows.iter_mut().enumerate() {
        *row = &left[(at - at % T::PARTS) * depth..][..T::PARTS * depth];
    }
    match width {
        _ if width >= COLS => tiles::<T, ROWS, COLS>(rows, right, depth, width, result),
        8.. => tiles::<T, ROWS, 8>(rows, right, depth, width, result),
        4.. => tiles::<T, ROWS, 4>(rows, right, depth, width, result),
        2.. => tiles::<T, ROWS, 2>(rows, right, depth, width, result),
        _ => tiles::<T, ROWS, 1>(rows, right, depth, width, result),
    }
    ROWS
}

/// Covers a band with tiles. The last one overlaps its neighbour, so that all have one size.
#[inline(always)]
fn tiles<T: Scalar, const ROWS: usize, const COLS: usize>(
    rows: [&[f64]; ROWS],
    right: &[f64],
    depth: usize,
    width: usize,
    result: &mut [f64],
) {
    for tile in 0..width.div_ceil(COLS) {
        let start = (tile * COLS).min(width - COLS);
        let mut sums = [[0.0; COLS]; ROWS];
        for at in 0..depth {
            // With every bounds check behind it, the arithmetic is one block, which the compiler vectorises.
            let (mut line, mut factors) = ([0.0; COLS], [0.0; ROWS]);
            line.copy_from_slice(&right[at * width + start..][..COLS]);
            for row in 0..ROWS {
                factors[row] = rows[row][at * T::PARTS + row % T::PARTS];
            }
            for row in 0..ROWS {
                for col in 0..COLS {
                    sums[row][col] += factors[row] * line[col];
                }
            }
        }
        // If the compiler sees the parts being paired up below, it gives up on vectors above.
        let sums = if T::PARTS == 1 { sums } else { std::hint::black_box(sums) };
        for (row, sums) in sums.chunks_exact(T::PARTS).enumerate() {
            let line = &mut result[row * width + start..][..COLS];
            line.copy_from_slice(&sums[0]);
            if let Some(imaginary) = sums.get(1) {
                for (entry, term) in line.as_chunks_mut::<2>().0.iter_mut().zip(imaginary.as_chunks::<2>().0)
                {
                    *entry = [entry[0] - term[1], entry[1] + term[0]];
                }
            }
        }
    }
}

/// The transpose of a matrix with `width` columns.
pub(super) fn transpose<T: Scalar>(entries: &[T], width: usize) -> Vec<T> {
    flip(entries, width, |entry| entry)
}

/// The conjugate transpose of a matrix with `width` columns.
pub(super) fn adjoint<T: Scalar>(entries: &[T], width: usize) -> Vec<T> {
    flip(entries, width, T::conj)
}

fn flip<T: Scalar>(entries: &[T], width: usize, change: impl Fn(T) -> T) -> Vec<T> {
    let height = entries.len() / width;
    let mut result = Vec::with_capacity(entries.len());
    for col in 0..width {
        result.extend((0..height).map(|row| change(entries[row * width + col])));
    }
    result
}

#[inline(always)]
pub(super) fn add_multiple<T: Scalar>(sum: &mut [T], factor: T, term: &[T]) {
    for (sum, &term) in sum.iter_mut().zip(term) {
        *sum = *sum + factor * term;
    }
}

/// The sum of the products of two vectors' entries, with those of `right` conjugated.
#[inline(always)]
pub(super) fn inner<T: Scalar>(left: &[T], right: &[T]) -> T {
    left.iter().zip(right).fold(T::zero(), |sum, (&left, &right)| sum + left * right.conj())
}

/// Scales a vector to length 1 and returns the length that it had. A zero vector stays as it is.
#[inline(always)]
pub(super) fn normalise<T: Scalar>(entries: &mut [T]) -> f64 {
    let parts = T::parts_mut(entries);
    // Four sums, so that the additions need not wait for one another.
    let (fours, rest) = parts.as_chunks::<4>();
    let mut sums = [0.0; 4];
    for four in fours {
        sums = std::array::from_fn(|lane| sums[lane] + four[lane] * four[lane]);
    }
    let length = (sums.iter().sum::<f64>() + inner(rest, rest)).sqrt();
    if length > 0.0 {
        parts.iter_mut().for_each(|part| *part *= 1.0 / length);
    }
    length
}
