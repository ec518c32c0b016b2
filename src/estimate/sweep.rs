//! Sweeping a network from both ends, for its sum and the share of that sum with a mine in each cell.

use num_complex::Complex64;

use super::boundary::{BoardSide, Boundary, Setting, log};
use super::matrix::{Scalar, add_multiple, normalise, product, transpose};
use super::network::{Network, NetworkRow, RowStep, Transition};
use crate::budget::Limit;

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
}

impl<'a, T: Scalar> Descent<'a, T> {
    pub fn new(network: &'a Network) -> Self {
        Self { network, uppers: Vec::new(), next: None, log_growths: Vec::new() }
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
        let (next, log_growth) = upper.absorb(row, BoardSide::Above, setting)?;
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
        let Self { network, uppers, log_growths, .. } = self;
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
            log_sum += close_row(&upper, row, &lower, setting, &mut shares)?;
            if !row.is_first {
                let lower = next.insert(lower.absorb(row, BoardSide::Below, setting)?.0);
                let log_overlap = upper.log_overlap(lower);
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
fn close_row<T: Scalar>(
    upper: &Boundary<T>,
    row: &NetworkRow,
    lower: &Boundary<T>,
    setting: &Setting<T>,
    shares: &mut [Complex64],
) -> Result<Complex64, Limit> {
    let columns = row.steps.iter().zip(&upper.sites).zip(&lower.sites);
    let entries =
        columns.clone().map(|((step, top), bottom)| bottom.left * step.sites[1] * step.right * top.right);
    setting.check_room(entries.sum())?;
    // All that lies to one side of a column is a tensor with the indices (lower bond, row's bond, upper bond).
    // With the upper site joined on the left, or the lower site on the right, it gains the site's state. Both
    // are then lists of lines along the upper site's right bond, and these functions number the lines.
    let left_line = |step: &RowStep, bond: usize, transition: &Transition| {
        (bond * step.left + usize::from(transition.left)) * step.sites[0] + usize::from(transition.sites[0])
    };
    let right_line = |step: &RowStep, bond: usize, transition: &Transition| {
        (bond * step.sites[1] + usize::from(transition.sites[1])) * step.right + usize::from(transition.right)
    };

    let mut rights = Vec::with_capacity(row.steps.len());
    let (mut outside, mut log_scale) = (vec![T::one()], 0.0);
    for ((step, top), bottom) in columns.clone().rev() {
        let length = top.right;
        let right = setting.product(&bottom.entries, &outside, bottom.right)?;
        let mut joined = vec![T::zero(); bottom.left * step.left * step.sites[0] * length];
        for transition in &step.transitions {
            let weight = setting.weight(transition);
            for bond in 0..bottom.left {
                let target = &mut joined[left_line(step, bond, transition) * length..][..length];
                add_multiple(target, weight, &right[right_line(step, bond, transition) * length..]);
            }
        }
        outside = product(&joined, &transpose(&top.entries, top.row_length()), top.row_length());
        log_scale += libm::log(normalise(&mut outside));
        rights.push(right);
    }
    let log_result = log(outside[0].complex()) + log_scale;

    let mut outside = vec![T::one()];
    for (((step, top), bottom), right) in columns.zip(rights.iter().rev()) {
        let length = top.right;
        let left = setting.product(&outside, &top.entries, top.left)?;
        let mut joined = vec![T::zero(); right.len()];
        let mut sum = Complex64::ZERO;
        for transition in &step.transitions {
            let weight = setting.weight(transition);
            let mut term = T::zero();
            for bond in 0..bottom.left {
                let line = &left[left_line(step, bond, transition) * length..][..length];
                let at = right_line(step, bond, transition) * length;
                term = line.iter().zip(&right[at..]).fold(term, |term, (&left, &right)| term + left * right);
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
        outside = product(&transpose(&bottom.entries, bottom.right), &joined, bottom.left * step.sites[1]);
        normalise(&mut outside);
    }
    Ok(log_result)
}
