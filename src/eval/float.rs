//! Evaluation in floats, with an error bound. Which weights are zero is still decided exactly.

use super::bands::Bands;
use super::job::Filling;
use super::ring::Floats;
use super::wide::Wide;
use super::{
    Count, FloatError, Job, Meter, Numbers, Sums, Wanted, Weight, Window, allowed_values, circle, fugacity,
    rounding,
};
use crate::budget::Limit;
use crate::circuit::mines_of;
use crate::context::Context;
use crate::plan::Method;
use crate::problem::Domain;

/// Counts of this many bits cannot overflow, and weights this large cannot underflow.
const PLAIN_BITS: f64 = 960.0;
pub(crate) const PLAIN_WEIGHT: f64 = 1e-290;
/// Up to so many products, no method is worth choosing.
const SMALL_PRODUCTS: u64 = 1 << 14;
/// With weights of more bits than this, an exponent could leave its 32.
const MOST_BITS: f64 = 1.1e9;
/// The share of all weight that trimming may lose: at first, and if the total turns out so rare
/// under every fugacity that the first was too much.
const TRIMMING: [f64; 2] = [1e-16, 1e-130];
/// The most that trimming may add to the error bound.
const TOLERABLE_LOSS: f64 = 1e-11;
/// The most that complex points may.
const TOLERABLE_ON_CIRCLE: f64 = 1e-7;

#[derive(Debug, Default)]
pub(crate) struct FloatBuffers {
    numbers: Numbers<f64>,
    bands: Bands,
    paths: Vec<(f64, f64)>,
}

/// A job's results in floats, with shares from no mines.
struct Floated {
    results: Vec<f64>,
    /// By state of the root: the power of two that its results are short of. Empty if none is.
    exponents: Vec<i32>,
    /// Each mine has weighed so much, and the interior's weights were shares of that at `peak` mines.
    fugacity: f64,
    peak: u32,
    /// The most roundings of any term, and the share of all weight that may have been lost besides.
    roundings: f64,
    lost: f64,
}

/// `None` if the layouts with the right total are too rare for floats to tell them apart.
pub(super) fn evaluate(
    job: &Job,
    buffers: &mut FloatBuffers,
    context: Context,
) -> Result<Option<Sums>, Limit> {
    let Job { network, window, .. } = job;
    let meter = &Meter::new(context.budget, context.parallel, 3 * job.circuit.pairs.len());
    let bits: f64 = if network.kinds.is_empty() {
        network.capacity.into()
    } else {
        (0..network.groups.len()).map(|it| job.ways.bits(it)).sum()
    };
    if job.circuit.products > SMALL_PRODUCTS
        && job.workload(0.0).in_floats(context.budget.memory) == Method::Circle
        && let Some(sums) = on_circle(job, context)?
    {
        return Ok(Some(sums));
    }
    if bits <= PLAIN_BITS {
        let peak = window.nearest_inside(window.interior / 2);
        let weights = window.shares(1.0, peak);
        if weights.iter().all(|&weight| weight > PLAIN_WEIGHT) {
            context.budget.require(job.circuit.bytes_with(size_of::<f64>()))?;
            // Nothing can underflow here, so a sum is zero only if it has no terms.
            let results = job.run((&Floats, meter), (weights, 0), &mut buffers.numbers)?;
            let roundings = 3.0 * window.mines.len() as f64
                + rounding::roundings(job.circuit, |it| job.circuit.spans[it].len, &mut buffers.paths);
            let floated =
                Floated { results, exponents: Vec::new(), fugacity: 1.0, peak, roundings, lost: 0.0 };
            return Ok(Some(floated.into_sums(job)));
        }
    }
    if bits > MOST_BITS {
        return Ok(None);
    }
    let fugacity = if network.total.is_some() { fugacity::centre(job, context)?.0 } else { 1.0 };
    for trimming in TRIMMING {
        let Some(mut floated) = in_bands(job, (fugacity, trimming), meter, buffers)? else { continue };
        // A positive sum has a term. A zero that the clues do not explain may have lost one.
        if floated.has_unexplained_zero(job) {
            let exists = job.existence(context.budget)?;
            floated
                .results
                .iter_mut()
                .zip(exists)
                .filter(|it| it.1)
                .for_each(|(it, _)| *it = it.max(f64::MIN_POSITIVE));
        }
        return Ok(Some(floated.into_sums(job)));
    }
    let weights = Job { wanted: Wanted::Weights, ..job.clone() };
    Ok((!weights.existence(context.budget)?.contains(&true)).then(Sums::default))
}

/// `None` unless the error is small, and every result that the clues allow is clear of it.
pub(super) fn on_circle(job: &Job, context: Context) -> Result<Option<Sums>, Limit> {
    let Job { network, window, circuit, .. } = job;
    if circuit.roots(&job.nodes).len() > 1 || network.total.is_none() {
        return Ok(None);
    }
    let (fugacity, groups) = fugacity::centre(job, context)?;
    let order = circle::Order::least(job, (fugacity, groups), context)?;
    let peak = window.nearest_inside((f64::from(window.interior + 1) * fugacity / (1.0 + fugacity)) as u32);
    let (copies, meter) = Meter::for_method(&job.workload(0.0), Method::Circle, context)?;
    let Some((mut results, error)) =
        circle::evaluate(job, (fugacity, &window.shares(fugacity, peak)), order, (copies, &meter))?
    else {
        return Ok(None);
    };
    let lost = 2.0 * f64::from(network.most_mines() + 1) * error / results[0];
    for (at, result) in results.iter_mut().enumerate() {
        *result = if *result > error * if at == 1 || at == 2 { window.interior.into() } else { 1.0 } {
            *result
        } else {
            0.0
        };
    }
    let floated = Floated {
        results,
        exponents: Vec::new(),
        fugacity,
        peak,
        roundings: 3.0 * window.mines.len() as f64,
        lost,
    };
    Ok((!floated.has_unexplained_zero(job) && lost <= TOLERABLE_ON_CIRCLE).then(|| floated.into_sums(job)))
}

/// `None` if this much trimming loses too much.
fn in_bands(
    job: &Job,
    (fugacity, trimming): (f64, f64),
    meter: &Meter,
    buffers: &mut FloatBuffers,
) -> Result<Option<Floated>, Limit> {
    let (FloatBuffers { numbers, bands, paths }, circuit) = (buffers, job.circuit);
    let weigh = |count: Count, mines: u32| Wide::of(count) * Wide::new(fugacity, 0).pow(mines);
    let tail = trimming / (2.0 * circuit.nodes.len() as f64);
    bands.up(
        circuit,
        |it| weigh(job.ways.of(it.group, it.mines), it.mines),
        tail,
        meter,
        &mut numbers.values,
    )?;
    let (passes, roots) = (bands.passes(circuit, meter), circuit.roots(&job.nodes));
    let window = Window::new(mines_of(&passes.spans[roots.clone()]), job.window.left, job.window.interior);
    if window.mines.is_empty() {
        return Ok(None);
    }
    let peak = ((f64::from(window.interior + 1) * fugacity / (1.0 + fugacity)) as u32).min(window.interior);
    let rows = job.rows(&Floats, &window, window.shares(fugacity, peak));
    let lift = |count: Count, it: Filling| weigh(count, it.mines).scaled(passes.exponents[it.state]);
    let results = job.results(&passes, (&rows, 0), &lift, numbers)?;
    // A root's coefficients sum to at most 2 and no weight is much above 1. Underflow
    // loses so much less than trimming may that doubling this covers it too.
    let exponents = passes.exponents[roots].to_vec();
    let sum = |terms: &mut dyn Iterator<Item = f64>| {
        terms.zip(&exponents).fold(Wide::ZERO, |sum, (it, &at)| sum + Wide::new(it, at))
    };
    let (all, most) = (sum(&mut results.iter().copied()), sum(&mut std::iter::repeat(4.0 * trimming)));
    let is_tolerable =
        all != Wide::ZERO && (most / all).exponent < 0 && (most / all).scaled(0) <= TOLERABLE_LOSS;
    let steps = window.inside().map(|inside| inside.abs_diff(peak)).max().unwrap_or(0);
    let roundings = 3.0 * f64::from(steps) + rounding::roundings(circuit, |it| passes.spans[it].len, paths);
    Ok(is_tolerable.then(|| Floated {
        lost: (most / all).scaled(0),
        results,
        exponents,
        fugacity,
        peak,
        roundings,
    }))
}

impl Floated {
    fn has_unexplained_zero(&self, job: &Job) -> bool {
        if job.wanted != Wanted::Shares {
            return self.results.contains(&0.0);
        }
        let allowed = allowed_values(job.network, job.circuit);
        let groups = (0..job.network.groups.len())
            .flat_map(|it| (0..=job.network.domain(it).most()).map(move |mines| (it, mines)));
        let expected = [true, job.window.interior > 0, job.window.interior > 0];
        let expected = expected.into_iter().chain(groups.map(|(group, mines)| allowed[group].has(mines)));
        self.results.iter().zip(expected).any(|(&result, expected)| expected && result == 0.0)
    }

    fn into_sums(self, job: &Job) -> Sums {
        let Self { results, exponents, fugacity, peak, roundings, lost } = self;
        let (mut sums, &Window { left, interior, .. }) = (Sums::default(), &job.window);
        let (float, stride) =
            (|value: f64| Weight::Float(Wide::new(value, 0)), job.network.most_mines() as usize);
        let rows = if job.wanted == Wanted::Shares { &results[..1] } else { &results };
        let row = |(at, &value): (usize, &f64)| {
            Weight::Float(Wide::new(value, exponents.get(at).copied().unwrap_or(0)))
        };
        sums.rows = rows.iter().enumerate().map(row).collect();
        if job.wanted == Wanted::Shares {
            let (classes, mut rest) = (job.network.groups.len() + 1, &results[3..]);
            (sums.shares.parts, sums.shares.wholes) =
                (Vec::with_capacity(classes * stride), Vec::with_capacity(classes));
            for group in 0..job.network.groups.len() {
                let weights =
                    rest.split_off(..=job.network.domain(group).most() as usize).unwrap_or_default();
                sums.possible
                    .push(Domain::from_iter((0..).zip(weights).filter(|it| *it.1 > 0.0).map(|it| it.0)));
                sums.shares.wholes.push(float(weights.iter().sum()));
                sums.shares.parts.extend(
                    (1..=stride).map(|at| (float(weights.get(at).copied().unwrap_or(0.0)), group as u32)),
                );
            }
        }
        // Each layout has the fugacity once for each mine, and the interior's weights are short of it `peak` times.
        let undone = Wide::new(fugacity, 0).pow(peak) / Wide::new(fugacity, 0).pow(left);
        sums.common.0.push((Weight::Float(Wide::binomial(interior, peak) * undone), 1));
        match job.network.total {
            None => sums.add_free_interior(job),
            Some(_) if job.wanted == Wanted::Shares => {
                sums.file_interior([1, 2].map(|at| float(results[at])), stride)
            }
            Some(_) => {}
        }
        let roundings = roundings + (stride + rows.len()) as f64 + 2.0;
        let of_weight =
            rounding::relative(roundings + 4.0 * (f64::from(left) + sums.common.factors())) + lost;
        Sums {
            error: Some(FloatError { of_shares: rounding::error_bound(roundings, lost), of_weight }),
            ..sums
        }
    }
}
