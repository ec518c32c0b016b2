//! Sweeping a network from both ends, for its sum and the share of that sum with a mine in each cell.

use num_complex::Complex64;

use super::boundary::{BoardSide, Boundary, Scratch, Setting, log};
use super::matrix::{Left, Scalar, add_multiple, multiply, normalise};
use super::network::{Network, NetworkRow, RowStep, Transition};
use crate::budget::Limit;
use crate::simd::vectorised;

/// What a sweep finds. With a real tilt the numbers are real, and the shares are probabilities.
pub(super) struct Sweep {
    /// The logarithm of the sum of the weights of all layouts.
    pub log_sum: Complex64,
    /// For each touched cell, and then for an untouched one.
    pub shares: Vec<Complex64>,
    /// For each row: the logarithm of the overlap of the two boundaries on the cut above it.
    pub log_overlaps: Vec<f64>,
    /// For each row: the logarithm of the factor by which it lengthened the boundary from above.
    pub log_growths: Vec<f64>,
    /// See [`Setting::discarded`].
    pub discarded: f64,
}

impl Sweep {
    pub fn new<T: Scalar>(network: &Network, setting: &mut Setting<T>) -> Result<Self, Limit> {
        Descent::complete(network, setting)?.ascend(setting, |_, _, _, _| Ok(()))
    }

    pub fn probabilities(&self) -> Vec<f64> {
        self.shares.iter().map(|share| share.re).collect()
    }
}

/// The first half of a sweep, which goes down and keeps the boundary above each row.
pub(super) struct Descent<'a, T> {
    network: &'a Network,
    uppers: Vec<Boundary<T>>,
    next: Option<Boundary<T>>,
    log_growths: Vec<f64>,
    scratch: Scratch<T>,
}

impl<'a, T: Scalar> Descent<'a, T> {
    pub fn new(network: &'a Network) -> Self {
        Self { network, uppers: Vec::new(), next: None, log_growths: Vec::new(), scratch: Scratch::new() }
    }

    pub fn complete(network: &'a Network, setting: &mut Setting<T>) -> Result<Self, Limit> {
        let mut descent = Self::new(network);
        for _ in &network.rows {
            descent.step(setting)?;
        }
        Ok(descent)
    }

    /// Passes one more row, and returns its entry of [`Sweep::log_growths`].
    pub fn step(&mut self, setting: &mut Setting<T>) -> Result<f64, Limit> {
        let row = &self.network.rows[self.uppers.len()];
        let upper = self.next.take().filter(|_| !row.is_first).unwrap_or_else(|| Boundary::edge(row));
        setting.budget.memory = setting.budget.memory.checked_sub(upper.bytes()).ok_or(Limit::Memory)?;
        let (next, log_growth) = upper.absorb(row, BoardSide::Above, setting, &mut self.scratch)?;
        self.next = Some(next);
        self.uppers.push(upper);
        self.log_growths.push(log_growth);
        Ok(log_growth)
    }

    /// Goes back up. For each cut that crosses clues, `visit` is given the row below it and both boundaries.
    ///
    /// The sum is the product of each row between its boundaries, divided by the overlap of the two boundaries on
    /// each cut. A boundary is thus once a factor and once a divisor, and its error cancels to first order.
    pub fn ascend(
        self,
        setting: &mut Setting<T>,
        mut visit: impl FnMut(usize, &Boundary<T>, &Boundary<T>, &Setting<T>) -> Result<(), Limit>,
    ) -> Result<Sweep, Limit> {
        let Self { network, uppers, log_growths, mut scratch, .. } = self;
        let mut shares = vec![Complex64::ZERO; network.touched + 1];
        let mut log_sum = Complex64::ZERO;
        if network.untouched > 0 {
            let mine = setting.tilt.complex() * network.fugacity;
            shares[network.touched] = mine / (1.0 + mine);
            log_sum = log(1.0 + mine) * network.untouched as f64;
        }
        let mut log_overlaps = vec![0.0; network.rows.len()];
        let mut next = None;
        for (at, (row, upper)) in network.rows.iter().zip(uppers).enumerate().rev() {
            let lower = next.take().unwrap_or_else(|| Boundary::edge(row));
            log_sum += vectorised(
                #[inline(always)]
                || close_row((&upper, row, &lower), setting, &mut scratch, &mut shares),
            )?;
            if !row.is_first {
                let lower = next.insert(lower.absorb(row, BoardSide::Below, setting, &mut scratch)?.0);
                let log_overlap = upper.log_overlap(lower, &mut scratch);
                log_overlaps[at] = log_overlap.re;
                log_sum -= log_overlap;
                visit(at, &upper, lower, setting)?;
            }
        }
        Ok(Sweep { log_sum, shares, log_overlaps, log_growths, discarded: setting.discarded })
    }
}

/// Contracts a row with the boundaries on both sides, fills in its cells' shares, and returns the logarithm
/// of the result.
#[inline(always)]
fn close_row<T: Scalar>(
    (upper, row, lower): (&Boundary<T>, &NetworkRow, &Boundary<T>),
    setting: &Setting<T>,
    scratch: &mut Scratch<T>,
    shares: &mut [Complex64],
) -> Result<Complex64, Limit> {
    let columns = row.steps.iter().zip(&upper.sites).zip(&lower.sites);
    let columns = columns.map(|((step, top), bottom)| {
        (step, top, bottom, bottom.left * step.sites[1] * step.right * top.right)
    });
    let kept = columns.clone().map(|(.., entries)| entries).sum();
    setting.check_room(kept)?;
    let Scratch { store, temporaries: [first, second, third], .. } = scratch;
    let rights = store.take(kept);
    // All that lies to one side of a column is a tensor with the indices (lower bond, row's bond, upper bond).
    // With the upper site joined on the left, or the lower site on the right, it gains the site's state. Both
    // are then lists of lines along the upper site's right bond, and these functions number the lines.
    let left_line = |step: &RowStep, bond: usize, transition: &Transition| {
        (bond * step.left + usize::from(transition.left)) * step.sites[0] + usize::from(transition.sites[0])
    };
    let right_line = |step: &RowStep, bond: usize, transition: &Transition| {
        (bond * step.sites[1] + usize::from(transition.sites[1])) * step.right + usize::from(transition.right)
    };

    let (mut outside, mut log_scale, mut start) = (first.take(1), 0.0, kept);
    outside[0] = T::one();
    for (step, top, bottom, entries) in columns.clone().rev() {
        setting.check_time(entries, top.left + bottom.right)?;
        start -= entries;
        let (length, right) = (top.right, &mut rights[start..][..entries]);
        multiply(Left::Plain(&bottom.entries), outside, bottom.right, right);
        let joined = second.zeros(bottom.left * step.left * step.sites[0] * length);
        for transition in &step.transitions {
            let weight = setting.weight(transition);
            for bond in 0..bottom.left {
                let target = &mut joined[left_line(step, bond, transition) * length..][..length];
                add_multiple(target, weight, &right[right_line(step, bond, transition) * length..][..length]);
            }
        }
        let flipped = third.flip(&top.entries, top.row_length(), |entry, _| entry);
        outside = first.product(Left::Plain(joined), flipped, top.row_length());
        log_scale += libm::log(normalise(outside));
    }
    let log_result = log(outside[0].complex()) + log_scale;

    outside[0] = T::one();
    for (step, top, bottom, entries) in columns {
        let (length, right) = (top.right, &rights[start..][..entries]);
        setting.check_time(entries, top.left + bottom.right)?;
        start += entries;
        let left = second.product(Left::Plain(outside), &top.entries, top.left);
        let joined = third.zeros(entries);
        let mut sum = Complex64::ZERO;
        for transition in &step.transitions {
            let weight = setting.weight(transition);
            let mut term = T::zero();
            for bond in 0..bottom.left {
                let line = &left[left_line(step, bond, transition) * length..][..length];
                let at = right_line(step, bond, transition) * length;
                term = term
                    + line
                        .iter()
                        .zip(&right[at..][..length])
                        .fold(T::zero(), |sum, (&left, &right)| sum + left * right);
                add_multiple(&mut joined[at..][..length], weight, line);
            }
            let term = (term * weight).complex();
            sum += term;
            for (bit, &cell) in step.cells.iter().enumerate() {
                if transition.mines >> bit & 1 == 1 {
                    shares[cell] += term;
                }
            }
        }
        step.cells.iter().for_each(|&cell| shares[cell] /= sum);
        outside = first.product(Left::Transposed(&bottom.entries), joined, bottom.left * step.sites[1]);
        normalise(outside);
    }
    Ok(log_result)
}
