//! Exact evaluation, in the narrowest arithmetic that holds the answer.

use num_bigint::BigUint;
use num_traits::Zero;

use super::ring::{Alignment, HalfLine, Limbs, Line, Packed, Reconstruction, Ring, primes};
use super::{InteriorWeights, Job, Meter, Numbers, Product, Sums, Wanted, Weight, fugacity, points};
use crate::budget::{Budget, Limit};
use crate::context::Context;
use crate::plan::{Method, Workload, large_number_nanoseconds};
use crate::problem::Domain;
use crate::simd::vectorised;
use crate::threads;

/// Up to this many bits, on a circuit of this many products, a tight bound on the answer costs more to find than it saves.
const SMALL_BITS: f64 = 256.0;
const SMALL_PRODUCTS: u64 = 2000;

/// A job with the weights for its window. All that it yields is below two to the power `bits`.
pub(super) struct ExactJob<'a> {
    pub job: Job<'a>,
    pub weights: &'a [BigUint],
    pub bits: f64,
}

/// `None` if the arithmetic that was asked for does not afford it.
pub(super) fn evaluate(job: &Job, methods: &[Method], context: Context) -> Result<Option<Sums>, Limit> {
    let Context { budget, .. } = context;
    let has_interior = job.network.total.is_some() && job.wanted != Wanted::Coefficients;
    let (interior, mut weights) =
        (has_interior.then(|| InteriorWeights::choose(&job.window)), vec![BigUint::from(1u8)]);
    // The number of layouts has a binomial of the whole interior in it, however small the circuit.
    let large_number = interior.as_ref().map_or(0.0, |it| large_number_nanoseconds(it.binomial_bits));
    if let Some(interior) = &interior {
        // The weights can take long to make, and no result is smaller than they are.
        let least = job.workload(interior.bits);
        let quickest = least.quickest(methods, usize::MAX).map_or(0.0, |method| least.nanoseconds(method));
        if !least.affords(large_number.max(quickest), context) {
            return Ok(None);
        }
        // That number is made in one piece, and then printed.
        budget.check_time_for(2.0 * large_number)?;
        weights = interior.weights(budget)?;
    }
    let parts = independent_parts(job, &weights, context)?;
    let (mut nanoseconds, mut results, mut chosen) = (0.0, 0.0, Vec::with_capacity(parts.len()));
    for work in parts.iter().map(|part| part.job.workload(part.bits)) {
        let method = work.quickest(methods, budget.memory);
        nanoseconds +=
            method.or(work.quickest(methods, usize::MAX)).map_or(f64::INFINITY, |it| work.nanoseconds(it));
        results += work.results * work.bits / 8.0;
        chosen.push(method.map(|method| (method, work)));
    }
    if !job.workload(parts.iter().map(|part| part.bits).fold(0.0, f64::max)).affords(nanoseconds, context) {
        return Ok(None);
    }
    budget.require((results as usize).saturating_add(job.circuit.bytes()))?;

    let (mut sums, stride) = (Sums::default(), job.network.most_mines() as usize);
    for (index, (part, method)) in parts.iter().zip(chosen).enumerate() {
        let mut results = part.run(method.ok_or(Limit::Memory)?, context)?;
        if job.wanted == Wanted::Shares {
            sums.file_shares(&part.job, stride, &mut results, has_interior);
        }
        interior.iter().for_each(|interior| interior.restore(&mut results, &weights[0]));
        match parts.len() {
            1 => sums.rows.extend(results.into_iter().map(Weight::Exact)),
            _ => sums.common.0.extend(results.into_iter().map(|whole| (Weight::Exact(whole), 1))),
        }
        if index % 256 == 255 {
            budget.check()?;
        }
    }
    sums.rows.extend((parts.len() != 1).then(|| Weight::Exact(1u8.into())));
    if job.network.total.is_none() {
        sums.add_free_interior(job);
    }
    Ok(Some(sums))
}

/// What an exact evaluation would have to do, unless it would take long to tell.
pub(crate) fn workload(job: &Job, context: Context) -> Option<Workload> {
    let interior = Some(&job.window).filter(|it| !it.mines.is_empty()).map(InteriorWeights::choose)?;
    let weights = interior.weights(&Budget::untimed(1 << 24)).ok()?;
    let mut parts = independent_parts(job, &weights, context).ok()?;
    let bits = parts.drain(..).map(|part| part.bits).fold(0.0, f64::max);
    Some(job.workload(bits))
}

/// With no total, components are independent, and each has its own denominator. Otherwise there is one part.
fn independent_parts<'a>(
    job: &Job<'a>,
    weights: &'a [BigUint],
    context: Context,
) -> Result<Vec<ExactJob<'a>>, Limit> {
    let (circuit, has_total) = (job.circuit, job.network.total.is_some());
    let whole = [job.nodes.clone()];
    let parts = if has_total || circuit.components.is_empty() { &whole[..] } else { &circuit.components };
    let (mut moments, mut jobs) = (Vec::new(), Vec::with_capacity(parts.len()));
    for nodes in parts {
        let job = Job { nodes: nodes.clone(), ..job.clone() };
        let mut bits = circuit.leaves(nodes.clone()).map(|(group, _)| job.ways.bits(group)).sum::<f64>();
        bits += weights.iter().map(BigUint::bits).max().unwrap_or(0) as f64;
        if !has_total || job.wanted == Wanted::Coefficients {
            if bits > 64.0 && moments.is_empty() {
                fugacity::moments(
                    &Job { nodes: circuit.all_nodes(), ..job.clone() },
                    1.0,
                    context,
                    &mut moments,
                )?;
            }
            let roots = moments.get(circuit.roots(nodes)).unwrap_or_default().iter();
            bits = roots.map(|it| it.weight().log2() + 0.01).reduce(f64::max).unwrap_or(bits);
        } else if bits > SMALL_BITS || circuit.products > SMALL_PRODUCTS {
            // Under any fugacity, the count is at most the groups' weight times the best weight that undoes it.
            let (fugacity, groups) = fugacity::centre(&job, context)?;
            let undone =
                |(mines, weight): (u32, &BigUint)| weight.bits() as f64 - f64::from(mines) * fugacity.log2();
            let best = job.window.mines.clone().zip(weights).map(undone).fold(f64::MIN, f64::max);
            bits = bits.min(groups.weight().log2() + 0.01 + best).max(1.0);
        }
        // Sums over the cells of the interior are larger by at most this.
        bits += f64::from(32 - job.window.interior.leading_zeros());
        jobs.push(ExactJob { job, weights, bits });
    }
    Ok(jobs)
}

impl Sums {
    /// Takes the shares out of a job's results, which leaves its whole.
    fn file_shares(&mut self, job: &Job, stride: usize, results: &mut Vec<BigUint>, has_interior: bool) {
        let (whole, at) = (results[0].clone(), self.shares.wholes.len() as u32);
        let mut rest = results.drain(1..);
        let (empty, mined) = (rest.next().unwrap_or_default(), rest.next().unwrap_or_default());
        for (group, _) in job.circuit.leaves(job.nodes.clone()) {
            let (start, mut possible) = (self.shares.parts.len(), Domain(0));
            for (mines, weight) in (1..=job.network.domain(group).most()).zip(&mut rest) {
                possible.0 |= u64::from(!weight.is_zero()) << mines;
                self.shares.parts.push((Weight::Exact(weight), at));
            }
            let mut some = self.shares.parts[start..].iter().filter_map(|it| it.0.exact());
            let is_mined = if some.size_hint().1 == Some(1) {
                some.next() == Some(&whole)
            } else {
                some.sum::<BigUint>() == whole
            };
            self.possible.push(Domain(possible.0 | u64::from(!is_mined)));
            self.shares.parts.resize(start + stride, (Weight::default(), at));
        }
        self.shares.wholes.push(Weight::Exact(whole));
        if has_interior {
            self.file_interior([empty, mined].map(Weight::Exact), stride);
        }
    }

    /// With no total, each cell of the interior follows its prior by itself.
    pub(super) fn add_free_interior(&mut self, job: &Job) {
        let prior = job.ways.kind(job.network.groups.len()).prior;
        let Product(common) = &mut self.common;
        common.push((Weight::Exact(prior.iter().sum()), job.network.interior));
        if job.wanted == Wanted::Shares {
            self.file_interior(
                [0, 1].map(|it| Weight::Exact(prior[it].clone())),
                job.network.most_mines() as usize,
            );
        }
    }

    /// Files the last class, from weights in proportion to those of an empty cell and a mine.
    pub(super) fn file_interior(&mut self, [mut whole, mined]: [Weight; 2], stride: usize) {
        let (at, len) = (self.shares.wholes.len() as u32, self.shares.parts.len());
        // An interior of no cells is taken to be safe.
        self.possible
            .push(Domain(u64::from(!whole.is_zero() || mined.is_zero()) | u64::from(!mined.is_zero()) << 1));
        whole += &mined;
        self.shares.wholes.push(if whole.is_zero() { Weight::Exact(1u8.into()) } else { whole });
        self.shares.parts.push((mined, at));
        self.shares.parts.resize(len + stride, (Weight::default(), at));
    }
}

impl ExactJob<'_> {
    fn run(&self, (method, work): (Method, Workload), context: Context) -> Result<Vec<BigUint>, Limit> {
        let (budget, primes, passes) = (context.budget, work.primes() as usize, work.passes(method) as usize);
        let (copies, meter) = Meter::for_method(&work, method, context)?;
        let (meter, is_shared) = (&meter, copies > 1 || meter.parallel);
        let (primes, residues) = match (method, (self.bits / 64.0).ceil() as usize) {
            (Method::Points(16), _) => points::residues::<8, Line>(self, primes, copies, meter)?,
            (Method::Points(_), _) => points::residues::<4, HalfLine>(self, primes, copies, meter)?,
            (Method::Residues(8), _) => self.residues::<4, HalfLine>(passes, copies, meter)?,
            (Method::Residues(_), _) => self.residues::<1, u64>(passes, copies, meter)?,
            (_, 0 | 1) => return self.in_words::<1>(meter),
            (_, 2) => return self.in_words::<2>(meter),
            (_, 3) => return self.in_words::<3>(meter),
            _ => return self.in_words::<4>(meter),
        };
        let reconstruction = Reconstruction::new(&primes);
        let integer = |result: usize| {
            if result % 64 == 63 {
                budget.check()?;
            }
            Ok(reconstruction.integer(|prime| residues[prime][result]))
        };
        threads::try_map(is_shared, 0..residues[0].len(), integer)
    }

    fn in_ring<R: Ring>(
        &self,
        ring: &R,
        meter: &Meter,
        numbers: &mut Numbers<R::Number>,
    ) -> Result<Vec<R::Number>, Limit> {
        self.job.run((ring, meter), (self.weights_in(ring), 1), numbers)
    }

    pub fn weights_in<R: Ring>(&self, ring: &R) -> Vec<R::Number> {
        let mut weights = Vec::with_capacity(3 * self.weights.len());
        vectorised(
            #[inline(always)]
            || {
                for weight in self.weights {
                    weights.push(ring.big(weight));
                }
            },
        );
        weights
    }

    fn in_words<const N: usize>(&self, meter: &Meter) -> Result<Vec<BigUint>, Limit> {
        Ok(self
            .in_ring(&Limbs::<N>, meter, &mut Numbers::default())?
            .into_iter()
            .map(BigUint::from)
            .collect())
    }

    /// Primes, two for each word of so many passes; and by prime, the residue of each result.
    fn residues<const WORDS: usize, A: Alignment>(
        &self,
        passes: usize,
        copies: usize,
        meter: &Meter,
    ) -> Result<Residues, Limit> {
        let primes = primes(1, 2 * WORDS * passes);
        let pass = |numbers: &mut Numbers<_>, primes: &&[u32]| {
            let results = self.in_ring(&Packed::<WORDS, A>::new(|lane| primes[lane]), meter, numbers)?;
            Ok(Vec::from_iter(
                (0..2 * WORDS).map(|lane| Vec::from_iter(results.iter().map(|it| it.lane(lane)))),
            ))
        };
        let residues = threads::try_map_with(copies, &Vec::from_iter(primes.chunks(2 * WORDS)), pass)?;
        Ok((primes, residues.into_iter().flatten().collect()))
    }
}

/// Some primes, and by prime a residue for each result, in Montgomery form.
pub(super) type Residues = (Vec<u32>, Vec<Vec<u32>>);
