//! The count of one slice, in a form that can be added to those of the others. Journals store the exact ones.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::Tally;
use crate::deduce::Network;
use crate::eval::{FloatError, Product, Ratios, Weight};
use crate::problem::{Domain, NONE};

/// Slices group their cells differently, so a subtotal speaks of some *watched* cells, the same for all slices.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Subtotal {
    /// The fewest and the most mines that the clues allow. `None` if no layout fits them, and the lists are then empty.
    totals: Option<[usize; 2]>,
    /// By watched cell: the numbers of mines that the clues allow it.
    allowed: Vec<Domain>,
    layouts: Weight,
    /// The weight of the layouts under the prior.
    weight: Weight,
    /// By watched cell: the weight of the layouts with one mine on it, with two, and so on to the most that it may hold.
    mines: Vec<Vec<Weight>>,
    /// By watched cell: whether some layout leaves it empty, which floats could not tell by subtracting.
    #[serde(skip)]
    can_be_empty: Vec<bool>,
    #[serde(skip)]
    error: Option<FloatError>,
}

impl Subtotal {
    /// A watched cell that does not exist is taken to be safe.
    pub(super) fn of(tally: &Tally, network: &Network, watched: &[u32]) -> Self {
        let (classes, weight, error) = (network.classes(), tally.weight(), tally.error);
        let totals = Some([*tally.totals.start(), *tally.totals.end()]);
        let mut subtotal = Self { totals, layouts: tally.layouts.clone(), error, ..Self::default() };
        for cell in watched.iter().map(|&cell| cell as usize) {
            let class = classes.get(cell).filter(|&&class| class != NONE).map(|&class| class as usize);
            let known =
                || network.values.get(cell).map_or(Domain::of(0), |&value| network.domains.of(cell, value));
            let allowed = class.map_or_else(known, |class| tally.allowed[class]);
            let possible =
                class.map_or(allowed, |class| tally.possible.get(class).copied().unwrap_or_default());
            let share = |mines: u32| match class.map(|class| class * tally.stride + mines as usize - 1) {
                _ if !possible.has(mines) => Weight::default(),
                Some(at) => tally.shares.get(at).0.times(&weight).over(tally.shares.get(at).1),
                None => weight.clone(),
            };
            subtotal.mines.push((1..=allowed.most()).map(share).collect());
            subtotal.can_be_empty.push(possible.has(0) && !weight.is_zero());
            subtotal.allowed.push(allowed);
        }
        Self { weight, ..subtotal }
    }

    pub fn add(&mut self, other: Self) {
        let (Some([least, most]), Some([other_least, other_most])) = (&mut self.totals, other.totals) else {
            if other.totals.is_some() {
                *self = other;
            }
            return;
        };
        (*least, *most) = (other_least.min(*least), other_most.max(*most));
        self.allowed.iter_mut().zip(other.allowed).for_each(|(ours, theirs)| ours.0 |= theirs.0);
        self.can_be_empty.iter_mut().zip(other.can_be_empty).for_each(|(ours, theirs)| *ours |= theirs);
        self.layouts += &other.layouts;
        self.weight += &other.weight;
        self.error = FloatError::of_sum(self.error, other.error);
        for (ours, theirs) in self.mines.iter_mut().zip(other.mines) {
            ours.resize(ours.len().max(theirs.len()), Weight::default());
            ours.iter_mut().zip(&theirs).for_each(|(ours, theirs)| *ours += theirs);
        }
    }

    /// Whether it can be the subtotal of so many watched cells.
    pub fn is_sound(&self, watched: usize) -> bool {
        let lists = [self.allowed.len(), self.mines.len()];
        let fits = self.mines.iter().all(|it| it.len() < 64) && !self.allowed.contains(&Domain(0));
        self.totals.is_none() || lists == [watched; 2] && fits
    }

    /// The answer, if this is the sum of all the slices. `None` if no layout fits the clues.
    pub(super) fn into_tally(mut self) -> Option<Tally> {
        // A journal may watch no cell, and a tally has at least the interior.
        if self.mines.is_empty() {
            (self.mines, self.allowed) = (vec![Vec::new()], vec![Domain::of(0)]);
        }
        let ([least, most], stride) =
            (self.totals?, self.mines.iter().map(Vec::len).max().unwrap_or(0).max(1));
        let (mut possible, mut shares) = (Vec::new(), Vec::new());
        for (at, mut mines) in self.mines.into_iter().enumerate().filter(|_| !self.weight.is_zero()) {
            let can_be_empty = match self.weight.exact() {
                Some(whole) => *whole > mines.iter().filter_map(Weight::exact).sum::<BigUint>(),
                None => self.can_be_empty[at],
            };
            let values = (1..).zip(&mines).filter(|(_, weight)| !weight.is_zero()).map(|(value, _)| value);
            possible.push(values.chain(can_be_empty.then_some(0)).collect());
            mines.resize(stride, Weight::default());
            shares.append(&mut mines);
        }
        let (weight, error) =
            (Some(Product(vec![(self.weight.clone(), 1)])), self.error.map(FloatError::of_mixture));
        let (shares, totals) = (Ratios::over(shares, self.weight), least..=most);
        Some(Tally {
            totals,
            allowed: self.allowed,
            possible,
            shares,
            stride,
            layouts: self.layouts,
            weight,
            error,
        })
    }
}
