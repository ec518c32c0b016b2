//! Weighing each mine by a factor, the *fugacity*, so that the real total is a typical one.
//!
//! Layouts with the same total keep their proportions, so no probability changes. But the terms that
//! matter become the largest, which is what lets floats keep them and drop the rest.

use num_bigint::BigUint;

use super::ring::Ring;
use super::wide::{Wide, power_of_two};
use super::{Count, Job, Meter, Passes};
use crate::budget::Limit;
use crate::context::Context;

/// With fugacities in this range, no exponent of a board within the limits leaves 32 bits.
const LEAST_FUGACITY: f64 = 1e-12;
const MOST_FUGACITY: f64 = 1e12;

/// The weight of a set of layouts, and that weight summed over their mines and over the squares of those.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Moments {
    /// Each is short of the factor `2^exponent`.
    sums: [f64; 3],
    exponent: i32,
}

impl Moments {
    #[inline(always)]
    fn of(weight: Wide, mines: f64) -> Self {
        Self { sums: [1.0, mines, mines * mines].map(|it| it * weight.mantissa), exponent: weight.exponent }
    }

    pub(super) fn weight(&self) -> Wide {
        Wide::new(self.sums[0], self.exponent)
    }

    pub fn mean(&self) -> f64 {
        self.sums[1] / self.sums[0]
    }

    pub fn variance(&self) -> f64 {
        (self.sums[2] / self.sums[0] - self.mean() * self.mean()).max(0.0)
    }
}

impl Default for Moments {
    fn default() -> Self {
        Self::of(Wide::ZERO, 0.0)
    }
}

struct WithMoments;

impl Ring for WithMoments {
    type Number = Moments;

    fn small(&self, value: u32) -> Moments {
        Moments::of(Wide::of(Count::Small(value)), 0.0)
    }

    fn big(&self, value: &BigUint) -> Moments {
        Moments::of(Wide::of(Count::Big(value)), 0.0)
    }

    #[inline(always)]
    fn add_product(&self, sum: &mut Moments, a: &Moments, b: &Moments) {
        let ([a0, a1, a2], [b0, b1, b2], exponent) = (a.sums, b.sums, a.exponent + b.exponent);
        let (product, top) =
            ([a0 * b0, a1 * b0 + a0 * b1, a2 * b0 + 2.0 * a1 * b1 + a0 * b2], exponent.max(sum.exponent));
        let [old, new] = [sum.exponent, exponent].map(|it| power_of_two(it.saturating_sub(top)));
        *sum =
            Moments { sums: std::array::from_fn(|at| sum.sums[at] * old + product[at] * new), exponent: top };
    }

    #[inline(always)]
    fn tidy(&self, number: Moments) -> Moments {
        let growth = Wide::new(number.sums[0], 0).exponent.max(0);
        Moments { sums: number.sums.map(|it| it * power_of_two(-growth)), exponent: number.exponent + growth }
    }
}

/// By state: its moments, with each mine weighed by `fugacity`.
pub(super) fn moments(
    job: &Job,
    fugacity: f64,
    Context { budget, parallel, .. }: Context,
    values: &mut Vec<Moments>,
) -> Result<(), Limit> {
    budget.require(job.circuit.bytes() + job.circuit.state_count() * size_of::<Moments>())?;
    let (meter, fugacity) = (Meter::new(budget, parallel, 0), Wide::new(fugacity, 0));
    let lift = |count: Count, it: super::job::Filling| {
        Moments::of(Wide::of(count) * fugacity.pow(it.mines), it.mines.into())
    };
    job.up(&Passes::<_, true>::new(&WithMoments, job.circuit, &job.nodes, &meter), &lift, values)
}

/// A fugacity under which the job's total is within about a standard deviation of the mean; and under it, the moments
/// of the groups.
pub(crate) fn centre(job: &Job, context: Context) -> Result<(f64, Moments), Limit> {
    let [total, interior, capacity] =
        [job.window.left, job.window.interior, job.network.capacity].map(f64::from);
    let mut fugacity = (total + 0.5) / ((interior + capacity - total).max(0.0) + 0.5);
    let (mut below, mut above, mut values) = (LEAST_FUGACITY, MOST_FUGACITY, Vec::new());
    loop {
        moments(job, fugacity, context, &mut values)?;
        let (mut groups, one) = (Moments::default(), WithMoments.small(1));
        values[job.circuit.roots(&job.nodes)]
            .iter()
            .for_each(|root| WithMoments.add_product(&mut groups, root, &one));
        let density = fugacity / (1.0 + fugacity);
        let shortfall = total - groups.mean() - interior * density;
        let variance = groups.variance() + interior * density * (1.0 - density);
        *if shortfall > 0.0 { &mut below } else { &mut above } = fugacity;
        if shortfall * shortfall <= (2.0 * variance).max(0.1) || above < below * 1.000_001 {
            return Ok((fugacity, groups));
        }
        // Newton's step in the logarithm of the fugacity, or bisection where that overshoots.
        let factor = (1.0 + (shortfall / variance.max(1e-9)).abs().min(8.0) / 4.0).powi(4);
        fugacity = if shortfall > 0.0 { fugacity * factor } else { fugacity / factor };
        if fugacity <= below || fugacity >= above {
            fugacity = (below * above).sqrt();
        }
    }
}
