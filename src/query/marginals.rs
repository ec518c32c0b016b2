//! Each cell's probability of each number of mines, and the number of layouts.

use std::ops::RangeInclusive;

use num_rational::BigRational;

use super::totals::range_of_totals;
use super::{Piece, Question, Subtotal};
use crate::budget::Limit;
use crate::context::{Arithmetic, Context};
use crate::deduce::Network;
use crate::eval::{FloatError, Product, Ratios, Sums, Wanted, Weight, allowed_values, unforced};
use crate::problem::{Domain, Domains, Value};

/// What a count says of each class of cells that are alike.
#[derive(Debug, Clone)]
pub(crate) struct Tally {
    /// The least and the most mines of any layout that fits the clues. Not every total between them need be possible.
    pub totals: RangeInclusive<usize>,
    /// By class: the numbers of mines that the clues allow a cell; and those that the total does too, which is empty if
    /// no layout has it.
    pub allowed: Vec<Domain>,
    pub possible: Vec<Domain>,
    /// By class, and then from one mine to `stride`: a cell's probability of that many.
    pub shares: Ratios,
    pub stride: usize,
    pub layouts: Weight,
    /// The sum over all layouts of the product of the cells' priors, unless that is just their number.
    pub weight: Option<Product>,
    pub error: Option<FloatError>,
}

impl Tally {
    fn of(piece: &mut Piece, context: Context) -> Result<Self, Limit> {
        let Sums { mut rows, mut common, shares, possible, error } =
            piece.evaluate(Wanted::Shares, true, context)?.unwrap_or_default();
        let (whole, mut weight) = (rows.pop().unwrap_or_default(), None);
        let has_priors = piece.problem.cells_with_priors().len() > 0 || piece.network.is_weighted();
        let layouts = if has_priors && !possible.is_empty() {
            common.0.push((whole, 1));
            weight = Some(common);
            // Priors weigh the layouts unequally, so their number takes a pass of its own.
            let arithmetic = if error.is_some() { Arithmetic::Float } else { Arithmetic::Exact };
            piece
                .evaluate(Wanted::Weights, false, Context { arithmetic, ..context })?
                .map(|it| it.weights().remove(0))
                .unwrap_or_default()
        } else if common.0.is_empty() {
            whole
        } else {
            whole.times(&common.value())
        };
        let (totals, allowed) = (range_of_totals(piece), allowed_values(piece.network, piece.circuit));
        Ok(Self {
            totals,
            allowed,
            possible,
            shares,
            stride: piece.network.most_mines() as usize,
            layouts,
            weight,
            error,
        })
    }

    pub fn weight(&self) -> Weight {
        self.weight.as_ref().map_or_else(|| self.layouts.clone(), Product::value)
    }

    /// The weight of the layouts with any mine on a cell of a class, and of all.
    pub fn mined(&self, class: usize) -> (Weight, &Weight) {
        let first = class * self.stride;
        (
            self.shares.parts[first..first + self.stride].iter().map(|part| &part.0).sum(),
            self.shares.get(first).1,
        )
    }

    /// The same with so many mines, which must be possible. Floats have no weight for none.
    fn holding(&self, class: usize, mines: u32) -> Option<(Weight, &Weight)> {
        if mines > 0 {
            let (part, whole) = self.shares.get(class * self.stride + mines as usize - 1);
            return Some((part.clone(), whole));
        }
        let (mined, whole) = self.mined(class);
        Some((Weight::Exact(whole.exact()? - mined.exact()?), whole))
    }

    #[inline]
    pub fn probability_of_any(&self, class: usize) -> f64 {
        match self.possible[class] {
            Domain(1) => 0.0,
            possible if !possible.has(0) => 1.0,
            _ if self.stride == 1 => self.shares.get(class).0.share_of(self.shares.get(class).1),
            _ => self.mined(class).0.share_of(self.shares.get(class * self.stride).1),
        }
    }

    /// Of so many mines on a cell that is not forced.
    pub fn probability(&self, class: usize, mines: u32) -> f64 {
        if !self.possible[class].has(mines) {
            return 0.0;
        }
        let of_none = || unforced(1.0 - self.probability_of_any(class));
        self.holding(class, mines).map_or_else(of_none, |(part, whole)| part.share_of(whole))
    }

    pub fn fraction(&self, class: usize, mines: u32) -> Option<BigRational> {
        if !self.possible[class].has(mines) {
            return Some(BigRational::default());
        }
        self.holding(class, mines).and_then(|(part, whole)| part.fraction_of(whole))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Marginals {
    /// What is known of each cell without counting.
    pub values: Vec<Value>,
    pub domains: Domains,
    /// Each cell that is not in the last class, with its own.
    pub classes: Vec<(u32, u32)>,
    /// For a count in slices, which group their cells differently: a cell of each class; and the sum so far.
    pub sliced: Option<(Vec<u32>, Subtotal)>,
    pub(super) whole: Option<Tally>,
}

impl Marginals {
    /// For slices that speak of these cells.
    pub fn watching(watched: Vec<u32>, sum: Subtotal) -> Self {
        Self { sliced: Some((watched, sum)), ..Self::default() }
    }

    /// `None` if no layout fits the clues.
    pub fn take_tally(&mut self) -> Option<Tally> {
        self.whole.take().or_else(|| self.sliced.take()?.1.into_tally())
    }

    fn take_classes(&mut self, network: &Network) {
        (self.values, self.domains, self.classes) =
            (network.values.clone(), network.domains.clone(), network.cells.clone());
    }
}

impl Question for Marginals {
    fn expect_slices(&mut self, network: &Network) -> Result<(), Limit> {
        if self.sliced.is_none() {
            self.sliced = Some((network.watched_cells(), Subtotal::default()));
            self.take_classes(network);
        }
        Ok(())
    }

    fn ask(&mut self, piece: &mut Piece, context: Context) -> Result<(), Limit> {
        let tally = Tally::of(piece, context)?;
        match &mut self.sliced {
            Some((watched, sum)) => sum.add(Subtotal::of(&tally, piece.network, watched)),
            None => {
                self.whole = Some(tally);
                self.take_classes(piece.network);
            }
        }
        Ok(())
    }
}
