//! A small network that estimates the chance of winning from a position's features.

use std::array::from_fn;
use std::sync::{Arc, LazyLock};

use super::features::{Branch, FEATURES};
use crate::simd::vectorised;

const UNITS: usize = 48;
/// A number for each unit of a layer.
pub type WeightRow = [f32; UNITS];
/// The first row of the second layer. A layer has a row for each input, and then its biases.
pub const SECOND: usize = FEATURES + 1;
/// The row of the output's weights. The next one starts with its bias.
pub const OUTPUT: usize = SECOND + UNITS + 1;
const ROWS: usize = OUTPUT + 2;

/// Two hidden layers, and a logistic output that scales a branch's prior.
///
/// The units are smooth, since rival guesses differ by little and a kink between them is noise.
/// Only operations that IEEE 754 fixes are used, in a fixed order, so every machine plays alike.
#[derive(Debug, Clone)]
pub struct Model(pub Box<[WeightRow; ROWS]>);

/// What each layer made of one branch: the first, the second and the output.
pub type Activity = (WeightRow, WeightRow, f32);

impl Model {
    /// The weights that `benchmarks/examples/fit.rs` made.
    pub fn fitted() -> Arc<Self> {
        static FITTED: LazyLock<Arc<Model>> = LazyLock::new(|| {
            let mut weights = include_str!("weights.txt").split_whitespace();
            let mut next = || weights.next().and_then(|it| it.parse().ok()).expect("fit writes this file");
            Arc::new(Model(Box::new(from_fn(|_| from_fn(|_| next())))))
        });
        FITTED.clone()
    }

    /// The chance of winning once the branch is reached.
    pub fn value(&self, branch: &Branch) -> f32 {
        self.evaluate(branch).0
    }

    /// That chance, and how it came about unless the game is won.
    pub fn evaluate(&self, branch: &Branch) -> (f32, Option<Activity>) {
        let Some(features) = &branch.features else { return (branch.prior, None) };
        vectorised(
            #[inline(always)]
            || {
                let first = layer(&self.0[..SECOND], features);
                let second = layer(&self.0[SECOND..OUTPUT], &first);
                let output = 1.0 / (1.0 + libm::expf(-dot(&second, &self.0[OUTPUT]) - self.0[OUTPUT + 1][0]));
                (branch.prior * output, Some((first, second, output)))
            },
        )
    }
}

#[inline(always)]
fn layer(rows: &[WeightRow], inputs: &[f32]) -> WeightRow {
    let mut sums = rows[inputs.len()];
    for (row, &input) in rows.iter().zip(inputs) {
        sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight * input);
    }
    // "Squareplus": a rectifier with a rounded corner.
    for sum in &mut sums {
        *sum = 0.5 * (*sum + (*sum * *sum + 1.0).sqrt());
    }
    sums
}

/// In eight lanes, since the compiler may not reorder a plain sum.
#[inline(always)]
pub fn dot(a: &WeightRow, b: &WeightRow) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        lanes = from_fn(|lane| lanes[lane] + a[lane] * b[lane]);
    }
    let [a, b, c, d]: [f32; 4] = from_fn(|lane| lanes[lane] + lanes[lane + 4]);
    (a + c) + (b + d)
}
