//! A weighted sum of cells that must lie in a set.

use std::ops::RangeInclusive;

use num_integer::Integer;

use crate::error::{Error, Result};

/// The most that the sizes of a constraint's weights may add up to, once their common factor is taken out.
/// It keeps every partial sum within 32 bits.
const MOST_WEIGHT: u64 = 1 << 24;
/// No sum then comes near this, so ranges that pass it are cut off there.
const FAR: i64 = 1 << 40;

/// Requires the mines on some cells, each cell's times its weight, to add up to one of some sums.
///
/// ```
/// use mineproof::Constraint;
///
/// let clue = Constraint::exactly([0, 1, 2], 1);
/// let liar = Constraint::new([(0, 1), (1, 1), (2, 1)], [0..=0, 2..=2]);
/// let no_more_on_the_left = Constraint::new([(0, 1), (1, -1)], [i64::MIN..=0]);
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Constraint {
    /// Each cell with its weight.
    pub(crate) terms: Vec<(usize, i64)>,
    /// Once tidied: in increasing order, with gaps between them.
    pub(crate) sums: Vec<RangeInclusive<i64>>,
}

impl Constraint {
    /// A constraint on cells with their weights, whose sum must lie in one of the ranges. A range that starts at
    /// `i64::MIN` or ends at `i64::MAX` is open on that side, unless that is its only value.
    pub fn new(
        terms: impl IntoIterator<Item = (usize, i64)>,
        sums: impl IntoIterator<Item = RangeInclusive<i64>>,
    ) -> Self {
        Self { terms: terms.into_iter().collect(), sums: sums.into_iter().collect() }
    }

    /// An ordinary clue: the cells hold exactly `mines` mines.
    pub fn exactly(cells: impl IntoIterator<Item = usize>, mines: usize) -> Self {
        let mines = i64::try_from(mines).unwrap_or(i64::MAX);
        Self::new(cells.into_iter().map(|cell| (cell, 1)), [mines..=mines])
    }

    /// A constraint whose sum has a least value, a greatest, or both. Unlike an end of a range, each means just what it says.
    pub(crate) fn between(
        terms: impl IntoIterator<Item = (usize, i64)>,
        least: Option<i64>,
        most: Option<i64>,
    ) -> Self {
        Self::in_lowest_terms(terms.into_iter().collect(), vec![(least, most)])
    }

    /// With the weights in lowest terms and the ranges merged. A bound that is `None` is open.
    fn in_lowest_terms(mut terms: Vec<(usize, i64)>, mut bounds: Vec<(Option<i64>, Option<i64>)>) -> Self {
        let divisor = terms.iter().fold(0, |divisor, &(_, weight)| i128::from(weight).gcd(&divisor)).max(1);
        terms.iter_mut().for_each(|(_, weight)| *weight = (i128::from(*weight) / divisor) as i64);
        let (cut, mut sums) =
            (|end: i128| end.clamp((-FAR).into(), FAR.into()) as i64, Vec::<RangeInclusive<i64>>::new());
        bounds.sort_unstable();
        for (least, most) in bounds {
            let start = least.map_or(-FAR, |it| cut(Integer::div_ceil(&it.into(), &divisor)));
            let end = most.map_or(FAR, |it| cut(Integer::div_floor(&it.into(), &divisor)));
            match sums.last_mut() {
                _ if start > end => {}
                Some(last) if start <= last.end() + 1 => *last = *last.start()..=end.max(*last.end()),
                _ => sums.push(start..=end),
            }
        }
        Self { terms, sums }
    }

    /// The same condition with its cells in order, its weights in lowest terms and its ranges merged.
    pub(super) fn tidied(mut self) -> Result<Self> {
        self.terms.sort_unstable();
        if let Some(pair) = self.terms.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(Error::Invalid(format!("cell {} is named twice", pair[0].0)));
        }
        self.terms.retain(|&(_, weight)| weight != 0);
        let bounds = |range: RangeInclusive<i64>| {
            let bound =
                |end: i64, open: i64| Some(end).filter(|_| end != open || range.start() >= range.end());
            (bound(*range.start(), i64::MIN), bound(*range.end(), i64::MAX))
        };
        let tidied = Self::in_lowest_terms(self.terms, self.sums.into_iter().map(bounds).collect());
        if tidied.terms.iter().map(|&(_, weight)| i128::from(weight).abs()).sum::<i128>() > MOST_WEIGHT.into()
        {
            return Err(Error::Invalid(format!(
                "the weights are too large: in lowest terms, their sizes may add up to {MOST_WEIGHT}"
            )));
        }
        Ok(tidied)
    }

    /// What is left once these terms are known to add up to `sum`. It is unchanged unless it has them all.
    pub(super) fn less(mut self, terms: &[(usize, i64)], sum: i64) -> Self {
        if terms.iter().all(|term| self.terms.binary_search(term).is_ok()) {
            self.terms.retain(|term| terms.binary_search(term).is_err());
            self.sums.iter_mut().for_each(|range| *range = range.start() - sum..=range.end() - sum);
        }
        self
    }

    /// The weight of one of its cells.
    pub(crate) fn weight(&self, cell: usize) -> i64 {
        self.terms[self.terms.partition_point(|term| term.0 < cell)].1
    }

    /// The number of mines, if this is an ordinary clue.
    pub(crate) fn as_clue(&self) -> Option<usize> {
        let [only] = self.sums.as_slice() else { return None };
        let is_clue = only.start() == only.end() && self.terms.iter().all(|&(_, weight)| weight == 1);
        usize::try_from(*only.start()).ok().filter(|_| is_clue)
    }

    /// Whether any sum from `least` to `most` is allowed.
    pub(crate) fn allows_any(&self, least: i64, most: i64) -> bool {
        let next = self.sums.partition_point(|range| *range.end() < least);
        self.sums.get(next).is_some_and(|range| *range.start() <= most)
    }
}
