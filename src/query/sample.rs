//! Drawing layouts, each exactly in proportion to its weight.
//!
//! The tables hold upper bounds, which are small whatever the count. A step of the walk takes each choice in proportion
//! to its bound, and with the chance that is left over, the draw starts again. Along a walk the bounds cancel, so every
//! layout comes out with its true weight over the bound at the root.
//!
//! Where polynomials would be large, each mine is weighed by a fugacity in place of being counted, and a draw also starts
//! again unless it has the right total.

use num_bigint::BigUint;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use rustc_hash::FxHashMap;

use super::Piece;
use super::walk::{Choice, Classes, Walk};
use crate::budget::{Budget, Limit};
use crate::circuit::Circuit;
use crate::context::Context;
use crate::deduce::Network;
use crate::eval::{
    Count, Filling, InteriorWeights, Job, Meter, Passes, Ring, RoundedUp, UpperBound, Wanted, Ways, fugacity,
};

/// Polynomials are used up to so many multiplications, and wherever so many flat walks all miss the total.
const MOST_PRODUCTS: u64 = 1 << 24;
const TRIAL_WALKS: usize = 500;
/// A fugacity keeps so many significant bits.
const FUGACITY_BITS: i32 = 14;
/// The pairs from one milestone to the next.
const STRIDE: usize = 32;

/// The tables that layouts are drawn from.
#[derive(Debug)]
pub(crate) struct Urn {
    network: Network,
    circuit: Circuit,
    classes: Classes,
    values: Vec<UpperBound>,
    /// If walks do not follow the mines.
    fugacity: Option<UpperBound>,
    /// Then, by state: the units of its pairs up to each milestone, which spare a walk the long lists near the root.
    milestones: FxHashMap<u32, Vec<u128>>,
    /// If they do: the interior's weight for each number of mines in the window, and a bound on it.
    interior: Vec<(BigUint, UpperBound)>,
}

impl Urn {
    /// Takes the piece's network and circuit, unless no layout has the total.
    pub fn new(piece: &mut Piece, context: Context) -> Result<Option<Self>, Limit> {
        let (budget, ways) = (context.budget, Ways::new(piece.network, true, context.budget)?);
        let (job, meter) =
            (Job::new(&ways, piece.circuit, Wanted::Weights), Meter::new(budget, context.parallel, 0));
        if job.window.mines.is_empty() {
            return Ok(None);
        }
        let (network, circuit, classes) = (Network::default(), Circuit::default(), Classes::new(&ways));
        let (values, milestones, interior) = Default::default();
        let mut urn = Self { network, circuit, classes, values, fugacity: None, milestones, interior };
        if job.circuit.products > MOST_PRODUCTS && job.network.total.is_some() {
            let (mantissa, exponent) = libm::frexp(fugacity::centre(&job, context)?.0);
            urn.fugacity = Some(UpperBound {
                mantissa: libm::ldexp(mantissa, FUGACITY_BITS) as u32,
                exponent: exponent - FUGACITY_BITS,
            });
            let (mut values, passes) =
                (Vec::new(), Passes::<_, true>::new(&RoundedUp, job.circuit, &job.nodes, &meter));
            job.up(&passes, &|count, it: Filling| urn.bound(count, it.mines), &mut values)?;
            urn.values = values;
            urn.milestones = milestones_of(&urn.walk(&job));
            let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
            let mut trials = (0..TRIAL_WALKS).take_while(|_| budget.check().is_ok());
            urn.fugacity = urn.fugacity.filter(|_| trials.any(|_| urn.try_draw(&job, &mut random).is_some()));
        }
        if urn.fugacity.is_none() {
            urn.milestones.clear();
            budget.require(job.circuit.bytes_with(size_of::<UpperBound>())).and_then(|()| budget.check())?;
            let passes = Passes::<_, false>::new(&RoundedUp, job.circuit, &job.nodes, &meter);
            job.up(&passes, &|count, _| RoundedUp.lift(count), &mut urn.values)?;
            let weights = InteriorWeights::choose(&job.window).weights(budget)?.into_iter();
            urn.interior = weights
                .map(|weight| (RoundedUp.big(&weight), weight))
                .map(|(bound, it)| (it, bound))
                .collect();
            if urn.totals(&job).all(|(_, groups, _)| groups.mantissa == 0) {
                return Ok(None);
            }
        }
        Ok(Some(Self {
            network: std::mem::take(piece.network),
            circuit: std::mem::take(piece.circuit),
            ..urn
        }))
    }

    /// A layout for each of the dice: the mines on each cell.
    pub fn draw<R: Rng>(&self, dice: Vec<&mut R>, budget: &Budget) -> Result<Vec<Vec<u8>>, Limit> {
        let ways = Ways::new(&self.network, true, budget)?;
        let job = Job::new(&ways, &self.circuit, Wanted::Weights);
        let draw = |random: &mut R| loop {
            budget.check()?;
            if let Some(layout) = self.try_draw(&job, &mut *random) {
                return Ok(layout);
            }
        };
        dice.into_iter().map(draw).collect()
    }

    fn bound(&self, count: Count, mines: u32) -> UpperBound {
        let factors = self.fugacity.iter().cycle().take(mines as usize);
        factors.fold(RoundedUp.lift(count), |bound, fugacity| RoundedUp.product(&bound, fugacity))
    }

    fn walk<'a>(&'a self, job: &Job<'a>) -> Walk<'a> {
        Walk { circuit: job.circuit, values: &self.values, is_flat: self.fugacity.is_some() }
    }

    /// The choices of the number of mines in the groups.
    fn totals<'a>(&'a self, job: &'a Job) -> impl Iterator<Item = Choice> + 'a {
        let root = job.circuit.state_count() as u32 - 1;
        job.window
            .mines
            .clone()
            .zip(&self.interior)
            .map(move |(it, interior)| (([root; 2], it), self.walk(job).value(root, it), interior.1))
    }

    fn try_draw(&self, job: &Job, random: &mut impl Rng) -> Option<Vec<u8>> {
        let (Job { network, window, ways, .. }, walk) = (job, self.walk(job));
        let mut mines = 0;
        if !walk.is_flat {
            let mut whole = UpperBound::default();
            self.totals(job)
                .for_each(|(_, groups, interior)| RoundedUp.add_product(&mut whole, &groups, &interior));
            mines = pick(random, whole, &[], |_| self.totals(job))?.1;
            let (weight, bound) = &self.interior[(mines - window.mines.start) as usize];
            keep(random, (weight.clone(), 0), *bound)?;
        }
        let arrivals = walk.descend((mines, ()), |(), state, mines| {
            let milestones = self.milestones.get(&state).map_or(&[][..], Vec::as_slice);
            let choices = |skipped| walk.choices(state, mines, skipped);
            Some((pick(random, walk.value(state, mines), milestones, choices)?, (), ()))
        })?;
        let placed: u32 = arrivals.iter().map(|arrival| arrival.2).sum();
        if let Some(fugacity) = self.fugacity {
            let inside = window.mines.contains(&placed).then(|| window.left - placed)?;
            keep_interior(random, job, inside, fugacity)?;
        }
        let (mut layout, interior) = (self.classes.known.clone(), network.groups.len());
        for (state, group, mines, ()) in arrivals {
            let UpperBound { mantissa, exponent } = self.fugacity.unwrap_or(RoundedUp.small(1));
            let weight = BigUint::from(ways.of(group, mines)) * BigUint::from(mantissa).pow(mines);
            keep(
                random,
                (weight, exponent * mines as i32),
                walk.value(state as u32, job.circuit.spans[state].low),
            )?;
            self.deal(random, group, mines, &mut layout);
        }
        match network.total {
            Some(_) => self.deal(random, interior, window.left - placed, &mut layout),
            None => {
                let prior = ways.kind(interior).prior;
                self.classes.cells[interior]
                    .iter()
                    .for_each(|&it| layout[it as usize] = choose(random, &prior) as u8);
            }
        }
        Some(layout)
    }

    /// Shares out the mines of a class among its cells, one cell after another.
    fn deal(&self, random: &mut impl Rng, class: usize, mut mines: u32, layout: &mut [u8]) {
        for (others, &cell) in self.classes.cells[class].iter().enumerate().rev() {
            let own = match self.classes.choices(class, others, mines) {
                Some(all) => {
                    let weights = Vec::from_iter(all.clone().map(|(_, own, rest)| own * rest));
                    all.skip(choose(random, &weights)).map(|choice| choice.0).next().unwrap_or(0)
                }
                None => u32::from(below(random, others as u128 + 1) < mines.into()),
            };
            (layout[cell as usize], mines) = (own as u8, mines - own);
        }
    }
}

/// A uniform number below a positive one.
fn below(random: &mut impl Rng, end: u128) -> u128 {
    let mask = end.next_power_of_two() - 1;
    let mut draw = || {
        u128::from(random.next_u64()) | if mask >> 64 == 0 { 0 } else { u128::from(random.next_u64()) << 64 }
    };
    std::iter::repeat_with(|| draw() & mask).find(|&it| it < end).unwrap_or(0)
}

fn big_below(random: &mut impl Rng, end: &BigUint) -> BigUint {
    let words = end.bits().div_ceil(32);
    let draw = || BigUint::new((0..words).map(|_| random.next_u32()).collect()) >> (32 * words - end.bits());
    std::iter::repeat_with(draw).find(|rank| rank < end).unwrap_or_default()
}

/// The place of one of the weights, which are not all zero, in proportion to it.
pub(crate) fn choose(random: &mut impl Rng, weights: &[BigUint]) -> usize {
    let (rank, mut sum) = (big_below(random, &weights.iter().sum()), BigUint::ZERO);
    weights
        .iter()
        .take_while(|&weight| {
            sum += weight;
            sum <= rank
        })
        .count()
}

/// Succeeds with the chance `weight * 2^exponent / bound`.
fn keep(random: &mut impl Rng, (weight, exponent): (BigUint, i32), bound: UpperBound) -> Option<()> {
    let unit = exponent.min(bound.exponent);
    let (weight, bound) =
        (weight << (exponent - unit), BigUint::from(bound.mantissa) << (bound.exponent - unit));
    (weight == bound || big_below(random, &bound) < weight).then_some(())
}

/// A choice's weight, the shift that puts that in units of 2^-64 of the last digit of `whole`, and its whole units.
fn units((_, a, b): Choice, whole: UpperBound) -> Option<(u128, i32, u128)> {
    let weight = Some(u128::from(a.mantissa) * u128::from(b.mantissa)).filter(|&it| it > 0)?;
    let shift = a.exponent + b.exponent - whole.exponent + 64;
    Some((weight, shift, if shift >= 0 { weight << shift } else { weight >> shift.unsigned_abs().min(127) }))
}

/// For a flat walk, in which each pair is one choice.
fn milestones_of(walk: &Walk) -> FxHashMap<u32, Vec<u128>> {
    let of_state = |state| {
        let taken = walk.choices(state, 0, 0).scan(0, |sum, choice| {
            *sum += units(choice, walk.value(state, 0)).map_or(0, |it| it.2 + u128::from(it.1 < 0));
            Some(*sum)
        });
        (state, taken.skip(STRIDE - 1).step_by(STRIDE).collect())
    };
    let is_long = |&state: &u32| walk.circuit.pairs_of(state as usize).len() > 4 * STRIDE;
    (0..walk.circuit.state_count() as u32).filter(is_long).map(of_state).collect()
}

/// Picks each choice with the chance of its weight over `whole`, times a constant that is a hair under one. `choices` is
/// told how many it may skip.
fn pick<I: Iterator<Item = Choice>>(
    random: &mut impl Rng,
    whole: UpperBound,
    milestones: &[u128],
    choices: impl FnOnce(usize) -> I,
) -> Option<([u32; 2], u32)> {
    // A weight that is no whole number of units takes one more, and the hair leaves room for all of those.
    let mut rank = below(random, u128::from(whole.mantissa) * ((1 << 64) + (1 << 8)));
    let passed = &milestones[..milestones.partition_point(|&it| it <= rank)];
    rank -= passed.last().unwrap_or(&0);
    for (choice, (weight, shift, units)) in
        choices(STRIDE * passed.len()).filter_map(|it| Some((it.0, units(it, whole)?)))
    {
        if rank < units {
            return Some(choice);
        }
        if rank == units && shift < 0 {
            let rest = BigUint::from(weight - (units << shift.unsigned_abs().min(127)));
            return keep(random, (rest, shift), RoundedUp.small(1)).map(|()| choice);
        }
        rank -= units + u128::from(shift < 0);
    }
    None
}

/// Succeeds in proportion to `C(interior, inside) * fugacity^inside`, one ratio at a time from the greatest of those.
fn keep_interior(
    random: &mut impl Rng,
    Job { window, .. }: &Job,
    inside: u32,
    fugacity: UpperBound,
) -> Option<()> {
    let (up, down) =
        (u128::from(fugacity.mantissa) << fugacity.exponent.max(0), 1u128 << (-fugacity.exponent).max(0));
    let peak = window.nearest_inside((u128::from(window.interior + 1) * up / (up + down)) as u32);
    let mut steps = (peak.min(inside) + 1..=peak.max(inside))
        .map(|it| (u128::from(window.interior + 1 - it) * up, u128::from(it) * down));
    steps.all(|(more, fewer)| below(random, more.max(fewer)) < more.min(fewer)).then_some(())
}
