//! Importance sampling: real layouts of a problem that is too wide to count.
//!
//! A layout is drawn row by row, steered by the boundaries from below. It weighs one over its chance of being drawn, so
//! poor boundaries can make the weights uneven, but bias nothing.

use rand::{Rng, RngExt};

use super::EstimateOptions;
use super::boundary::{BoardSide, Boundary, BoundarySite, Scratch, Setting};
use super::local::{LocalProblem, NoEstimate, Weight};
use super::matrix::{add_multiple, inner, normalise};
use super::network::{Network, NetworkRow, Transition};
use super::rounds::Rounds;
use crate::budget::Limit;

/// Every choice gets this share of the chances on top of its own, so that no layout can be missed.
const DEFENCE: f64 = 1e-9;

/// A distribution of layouts that is nearly uniform, and easy to draw from.
pub(crate) struct Proposal {
    network: Network,
    /// The boundary below each row, from the last row up.
    lowers: Vec<Boundary<f64>>,
    total: Option<usize>,
    /// At k: the logarithm of the ways to put k mines on the untouched cells, each mine weighing the fugacity.
    log_untouched: Vec<f64>,
}

impl Proposal {
    /// For the layouts with a total, or else for all. It takes the boundaries of an estimate that has met its target and
    /// passed its audit, as the weights would never show a phase that no draw reaches.
    pub fn new(
        problem: &LocalProblem,
        total: Option<usize>,
        options: EstimateOptions,
    ) -> Result<Self, NoEstimate> {
        let mut rounds =
            Rounds::new(problem, total.map_or(Weight::Fugacity(1.0), Weight::Total), options, true)?;
        if rounds.settle()?.is_some() {
            return Err(NoEstimate::Phases);
        }
        let (network, tolerance) = rounds.by_rows.ok_or(NoEstimate::Unsettled)?;
        let (mut setting, mut scratch) = (Setting::new(1.0, tolerance, options.budget), Scratch::new());
        let (mut lowers, mut next) = (Vec::new(), None);
        for row in network.rows.iter().rev() {
            let lower = next.take().unwrap_or_else(|| Boundary::edge(row));
            setting.budget.memory = setting.budget.memory.checked_sub(lower.bytes()).ok_or(Limit::Memory)?;
            if !row.is_first {
                next = Some(lower.absorb(row, BoardSide::Below, &mut setting, &mut scratch)?.0);
            }
            lowers.push(lower);
        }
        let mut log_untouched = vec![0.0];
        for k in 0..network.untouched {
            log_untouched.push(
                log_untouched[k]
                    + libm::log(network.fugacity * (network.untouched - k) as f64 / (k + 1) as f64),
            );
        }
        Ok(Self { network, lowers, total, log_untouched })
    }

    /// One try: the mines on each touched cell and then on each other, and the logarithm of one over their chance. It
    /// fails at a dead end, or if it misses the total. So with failures as 0, the mean weight is the number of layouts.
    pub fn try_draw(&self, random: &mut impl Rng) -> Option<(Vec<bool>, f64)> {
        let Network { ref rows, touched, untouched, fugacity, .. } = self.network;
        let (mut mines, mut states, mut log_weight) = (vec![false; touched], Vec::new(), 0.0);
        for (row, lower) in rows.iter().zip(self.lowers.iter().rev()) {
            if row.is_first {
                states = vec![0; row.steps.len()];
            }
            log_weight -= draw_row((row, lower), &mut states, &mut mines, random)?;
        }
        let Some(total) = self.total else {
            mines.extend((0..untouched).map(|_| random.random::<bool>()));
            return Some((mines, log_weight + untouched as f64 * std::f64::consts::LN_2));
        };
        // A draw is kept in proportion to the weight of the untouched cells, which evens out the weights of those kept.
        let mut left = total.checked_sub(mines.iter().filter(|&&mine| mine).count())?;
        let peak = self.log_untouched.iter().copied().fold(0.0, f64::max);
        (random.random::<f64>() < libm::exp(self.log_untouched.get(left)? - peak)).then_some(())?;
        log_weight += peak - left as f64 * libm::log(fugacity);
        for cells in (1..=untouched as u64).rev() {
            let is_mine = random.random_range(0..cells) < left as u64;
            left -= usize::from(is_mine);
            mines.push(is_mine);
        }
        Some((mines, log_weight))
    }
}

/// The rows of the matrix that a site has for the state which `transition` leads to.
fn matrix<'a>(site: &'a BoundarySite<f64>, transition: &Transition) -> impl Iterator<Item = &'a [f64]> {
    site.entries.chunks(site.right).skip(transition.sites[1].into()).step_by(site.row_length() / site.right)
}

/// Draws a row into `mines`, given the `states` of the cut above it, which become those of the cut below. Returns
/// the logarithm of the draw's chance, or nothing at a dead end.
fn draw_row(
    (row, lower): (&NetworkRow, &Boundary<f64>),
    states: &mut [u16],
    mines: &mut [bool],
    random: &mut impl Rng,
) -> Option<f64> {
    // The weight of all that lies to the right of each column, by the row's bond and the boundary's.
    let mut rights = vec![vec![1.0]];
    for ((step, site), &state) in row.steps.iter().zip(&lower.sites).zip(&*states).rev() {
        let mut joined = vec![0.0; step.left * site.left];
        for transition in step.transitions.iter().filter(|it| it.sites[0] == state) {
            let right = &rights.last()?[usize::from(transition.right) * site.right..];
            let sums = joined[usize::from(transition.left) * site.left..].iter_mut();
            sums.zip(matrix(site, transition))
                .for_each(|(sum, line)| *sum += transition.weight * inner(line, right));
        }
        normalise(&mut joined);
        rights.push(joined);
    }
    rights.pop();
    let (mut left, mut bond, mut log_chance) = (vec![1.0], 0, 0.0);
    for ((step, site), state) in row.steps.iter().zip(&lower.sites).zip(states) {
        let (right, mut choices) = (rights.pop()?, Vec::new());
        for transition in step.transitions.iter().filter(|it| it.sites[0] == *state && it.left == bond) {
            let mut next = vec![0.0; site.right];
            left.iter()
                .zip(matrix(site, transition))
                .for_each(|(&factor, line)| add_multiple(&mut next, factor, line));
            let weight =
                transition.weight * inner(&next, &right[usize::from(transition.right) * site.right..]);
            choices.push((weight.abs(), transition, next));
        }
        let floor = DEFENCE * choices.iter().map(|it| it.0).sum::<f64>() + f64::MIN_POSITIVE;
        let sum: f64 = choices.iter().map(|it| it.0 + floor).sum();
        let mut rest = sum * random.random::<f64>();
        let (weight, transition, next) = choices.into_iter().find(|it| {
            rest -= it.0 + floor;
            rest <= 0.0
        })?;
        log_chance += libm::log((weight + floor) / sum);
        step.cells.iter().enumerate().for_each(|(bit, &cell)| mines[cell] = transition.mines >> bit & 1 == 1);
        (left, bond, *state) = (next, transition.right, transition.sites[1]);
        normalise(&mut left);
    }
    Some(log_chance)
}
