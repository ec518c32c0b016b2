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

/// The left factor of a product, and how to read it.
#[derive(Clone, Copy)]
pub(super) enum Left<'a, T> {
    Plain(&'a [T]),
    Transposed(&'a [T]),
    /// The conjugate transpose.
    Adjoint(&'a [T]),
}

/// Room for one small matrix after another. Allocating each would take longer than its arithmetic.
pub(super) struct Buffer<T>(Vec<T>);

impl<T: Scalar> Buffer<T> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    /// The first `length` entries, as they were left.
    #[inline(always)]
    pub fn take(&mut self, length: usize) -> &mut [T] {
        if self.0.len() < length {
            self.0.resize(length, T::zero());
        }
        &mut self.0[..length]
    }

    #[inline(always)]
    pub fn zeros(&mut self, length: usize) -> &mut [T] {
        let entries = self.take(length);
        entries.fill(T::zero());
        entries
    }

    /// The product of a matrix with `depth` columns and one with `depth` rows.
    pub fn product(&mut self, left: Left<T>, right: &[T], depth: usize) -> &mut [T] {
        let (Left::Plain(entries) | Left::Transposed(entries) | Left::Adjoint(entries)) = left;
        let result = self.take(entries.len() / depth * (right.len() / depth));
        multiply(left, right, depth, result);
        result
    }

    /// The transpose of a matrix with `width` columns, with a `change` to each entry, given its old row.
    #[inline(always)]
    pub fn flip(&mut self, entries: &[T], width: usize, change: impl Fn(T, usize) -> T) -> &mut [T] {
        let (result, height) = (self.take(entries.len()), entries.len() / width);
        for (row, line) in entries.chunks_exact(width).enumerate() {
            line.iter().enumerate().for_each(|(col, &entry)| result[col * height + row] = change(entry, row));
        }
        result
    }
}

/// Writes a [`Buffer::product`] to `result`.
pub(super) fn multiply<T: Scalar>(left: Left<T>, right: &[T], depth: usize, result: &mut [T]) {
    let (Left::Plain(entries) | Left::Transposed(entries) | Left::Adjoint(entries)) = left;
    let (entries, right, result) = (T::parts(entries), T::parts(right), T::parts_mut(result));
    let (height, width) = (entries.len() / depth, right.len() / depth);
    let sign = if matches!(left, Left::Adjoint(_)) { -1.0 } else { 1.0 };
    let product = Product { left: entries, right, height, depth, width, sign };
    match left {
        Left::Plain(_) => vectorised(
            #[inline(always)]
            || product.bands::<T, false>(result),
        ),
        _ => vectorised(
            #[inline(always)]
            || product.bands::<T, true>(result),
        ),
    }
}

/// A product in real numbers. A complex row of `left` counts as two: its real parts and its imaginary parts.
struct Product<'a> {
    left: &'a [f64],
    right: &'a [f64],
    height: usize,
    depth: usize,
    width: usize,
    /// A factor on the imaginary parts of `left`.
    sign: f64,
}

impl Product<'_> {
    /// Covers the result with bands of rows. The last one overlaps its neighbour, so that all have one size.
    #[inline(always)]
    fn bands<T: Scalar, const FLIP: bool>(&self, result: &mut [f64]) {
        match self.height {
            4.. => {
                for row in (0..self.height).step_by(4) {
                    self.band::<T, FLIP, 4>(row.min(self.height - 4), result);
                }
            }
            2.. => {
                for row in (0..self.height).step_by(2) {
                    self.band::<T, FLIP, 2>(row.min(self.height - 2), result);
                }
            }
            _ => self.band::<T, FLIP, 1>(0, result),
        }
    }

    /// Covers a band with tiles, which may overlap too. A tile takes at most eight vector registers.
    #[inline(always)]
    fn band<T: Scalar, const FLIP: bool, const ROWS: usize>(&self, row: usize, result: &mut [f64]) {
        let (mut col, width) = (0, self.width);
        while col < width {
            col = match (width - col, width) {
                (13.., 16..) if ROWS < 4 => self.tile::<T, FLIP, ROWS, 16>(row, col, result),
                (5.., 8..) => self.tile::<T, FLIP, ROWS, 8>(row, col, result),
                (_, 4..) => self.tile::<T, FLIP, ROWS, 4>(row, col, result),
                (_, 2..) => self.tile::<T, FLIP, ROWS, 2>(row, col, result),
                _ => self.tile::<T, FLIP, ROWS, 1>(row, col, result),
            };
        }
    }

    /// Returns the column after the tile.
    #[inline(always)]
    fn tile<T: Scalar, const FLIP: bool, const ROWS: usize, const COLS: usize>(
        &self,
        top: usize,
        col: usize,
        result: &mut [f64],
    ) -> usize {
        let Self { left, right, height, depth, width, sign } = *self;
        let start = col.min(width - COLS);
        let mut rows = [left; ROWS];
        if !FLIP {
            for (at, row) in rows.iter_mut().enumerate() {
                *row = &left[(top + at - at % T::PARTS) * depth..][..T::PARTS * depth];
            }
        }
        let mut sums = [[0.0; COLS]; ROWS];
        for at in 0..depth {
            // With every bounds check behind it, the arithmetic is one block, which the compiler vectorises.
            let (mut line, mut factors) = ([0.0; COLS], [0.0; ROWS]);
            line.copy_from_slice(&right[at * width + start..][..COLS]);
            if FLIP {
                factors.copy_from_slice(&left[at * height + top..][..ROWS]);
            } else {
                for row in 0..ROWS {
                    factors[row] = rows[row][at * T::PARTS + row % T::PARTS];
                }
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
            let mut line = sums[0];
            if let Some(imaginary) = sums.get(1) {
                for (entry, term) in line.as_chunks_mut::<2>().0.iter_mut().zip(imaginary.as_chunks::<2>().0)
                {
                    *entry = [entry[0] + -sign * term[1], entry[1] + sign * term[0]];
                }
            }
            result[(top / T::PARTS + row) * width + start..][..COLS].copy_from_slice(&line);
        }
        start + COLS
    }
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
    // Four sums, so that the additions need not wait for one another.
    let ((fours, rest), mut sums) = (left.as_chunks::<4>(), [T::zero(); 4]);
    for (left, right) in fours.iter().zip(right.as_chunks::<4>().0) {
        sums = std::array::from_fn(|lane| sums[lane] + left[lane] * right[lane].conj());
    }
    let rest = rest.iter().zip(&right[4 * fours.len()..]);
    rest.fold((sums[0] + sums[2]) + (sums[1] + sums[3]), |sum, (&left, &right)| sum + left * right.conj())
}

/// Scales a vector to length 1 and returns the length that it had. A zero vector stays as it is.
#[inline(always)]
pub(super) fn normalise<T: Scalar>(entries: &mut [T]) -> f64 {
    let parts = T::parts_mut(entries);
    let length = inner(parts, parts).sqrt();
    if length > 0.0 {
        parts.iter_mut().for_each(|part| *part *= 1.0 / length);
    }
    length
}
