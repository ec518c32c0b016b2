//! A problem as it is stated.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Signed, Zero};

use super::{Constraint, Domain, Domains, Links, Segment, Value, refill};
use crate::budget::MAX_CELLS;
use crate::error::{Error, Result};

/// How likely each layout that fits the clues is.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Prior {
    /// Layouts with this many mines, given ones included, are equally likely.
    Total(usize),
    /// Each cell is a mine with this probability, independently. It must be strictly between 0 and 1,
    /// with a denominator below 2^64.
    Density(BigRational),
    /// All layouts are equally likely.
    #[default]
    Uniform,
}

impl Prior {
    pub(crate) fn checked(self) -> Result<Self> {
        let Self::Density(density) = &self else { return Ok(self) };
        if !density.numer().is_positive() || density.numer() >= density.denom() {
            return Err(Error::Invalid(format!(
                "a density must be above 0 and below 1, and {density} is not"
            )));
        }
        if density.denom().bits() > 64 {
            return Err(Error::Invalid(
                "a density may have at most 19 decimals (a denominator below 2^64)".into(),
            ));
        }
        Ok(self)
    }

    /// Under a density: what an empty cell and a mine weigh, as whole numbers.
    pub(crate) fn odds(&self) -> Option<[BigUint; 2]> {
        let Self::Density(density) = self else { return None };
        Some([density.denom() - density.numer(), density.numer().clone()].map(|it| it.into_parts().1))
    }

    pub(crate) fn density(&self) -> Option<&BigRational> {
        if let Self::Density(density) = self { Some(density) } else { None }
    }

    /// The number of mines, if that is given.
    pub(crate) fn total(&self) -> Option<usize> {
        if let Self::Total(total) = *self { Some(total) } else { None }
    }
}

/// Cells, clues and a prior, with no geometry. Cells are numbered from 0.
///
/// Build one by hand or with [`Problem::of`] a position, and then [`compile`](Problem::compile) it.
///
/// ```
/// use mineproof::{Options, Prior, Problem};
///
/// let mut problem = Problem::new(5, Prior::Total(2))?;
/// problem.add_clue([0, 1], 1)?;
/// problem.add_clue([1, 2], 1)?;
/// let compiled = problem.compile(&Options::default())?;
/// assert_eq!(compiled.layouts().unwrap().to_string(), "3");
/// assert_eq!(compiled.fraction(1).unwrap().to_string(), "2/3");
/// # Ok::<(), mineproof::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Problem {
    pub(crate) prior: Prior,
    pub(crate) values: Vec<Value>,
    pub(crate) domains: Domains,
    members: Vec<u32>,
    clues: Vec<(Segment, u32)>,
    /// The clues that are not ordinary ones, by their places.
    constraints: BTreeMap<usize, Constraint>,
    /// The cells with priors of their own, as whole numbers in lowest terms.
    cell_priors: BTreeMap<usize, Vec<BigUint>>,
    /// What turns those whole numbers back into the priors as they were given. No probability depends on it.
    pub(crate) prior_units: BTreeMap<usize, BigRational>,
}

impl Problem {
    /// A problem with no clues yet.
    ///
    /// # Errors
    /// If there are more than [`MAX_CELLS`] cells, or a density is out of range.
    pub fn new(cells: usize, prior: Prior) -> Result<Self> {
        if cells > MAX_CELLS {
            return Err(Error::Invalid(format!("{cells} cells are past the limit of {MAX_CELLS}")));
        }
        Ok(Self::blank(cells, prior.checked()?))
    }

    /// Requires exactly `mines` mines among `cells`.
    ///
    /// # Errors
    /// If a cell does not exist, or is named twice.
    pub fn add_clue(&mut self, cells: impl IntoIterator<Item = usize>, mines: usize) -> Result<()> {
        self.add_constraint(Constraint::exactly(cells, mines))
    }

    /// Adds a constraint of any kind.
    ///
    /// # Errors
    /// If a cell does not exist or is named twice, or if the sizes of the weights, in lowest terms, add up to more
    /// than 16,777,216.
    pub fn add_constraint(&mut self, constraint: Constraint) -> Result<()> {
        constraint.terms.iter().try_for_each(|&(cell, _)| self.check_cell(cell))?;
        constraint.tidied().map(|tidied| self.push_constraint(tidied))
    }

    /// As [`Self::add_constraint`], for one whose cells exist and are in order, as its ranges are.
    pub(crate) fn push_constraint(&mut self, constraint: Constraint) {
        self.push_clue(constraint.terms.iter().map(|&(cell, _)| cell), constraint.as_clue().unwrap_or(0));
        if constraint.as_clue().is_none() {
            self.constraints.insert(self.clues.len() - 1, constraint);
        }
    }

    /// Gives a cell its own prior: entry `m` is the weight of its holding `m` mines, and a layout weighs the product
    /// of its cells' entries. Under a total it is those with the total that count.
    ///
    /// # Errors
    /// If the cell does not exist, a weight is negative, all are zero, or there are more than 64.
    pub fn set_cell_prior(&mut self, cell: usize, weights: &[BigRational]) -> Result<()> {
        self.check_cell(cell)?;
        if weights.len() > 64 {
            return Err(Error::Invalid(
                "a prior has at most 64 entries, so a cell holds at most 63 mines".into(),
            ));
        }
        if weights.iter().any(Signed::is_negative) || weights.iter().all(Zero::is_zero) {
            return Err(Error::Invalid(
                "a prior has no negative entry, and at least one that is positive".into(),
            ));
        }
        let scale = weights.iter().fold(BigInt::from(1), |scale, weight| scale.lcm(weight.denom()));
        let whole = weights.iter().map(|weight| (weight * &scale).to_integer().into_parts().1);
        let divisor = whole.clone().fold(BigUint::ZERO, |divisor, weight| divisor.gcd(&weight));
        let whole: Vec<BigUint> = whole.map(|weight| weight / &divisor).collect();
        let domain: Domain =
            (0..).zip(&whole).filter(|(_, it)| !it.is_zero()).map(|(mines, _)| mines).collect();
        self.domains.0.remove(&cell);
        self.domains.0.extend((domain != Domain::BINARY).then_some((cell, domain)));
        self.prior_units.insert(cell, BigRational::new_raw(divisor.into(), scale));
        self.cell_priors.remove(&cell);
        if *self.cell_prior(cell) != whole {
            self.cell_priors.insert(cell, whole);
        }
        Ok(())
    }

    /// Gives a cell's value: one mine, or none. Giving it both values makes the problem inconsistent.
    ///
    /// # Errors
    /// If the cell does not exist.
    pub fn give(&mut self, cell: usize, mine: bool) -> Result<()> {
        self.check_cell(cell).map(|()| self.fix(cell, mine))
    }

    /// The number of cells.
    pub fn cell_count(&self) -> usize {
        self.values.len()
    }

    /// The number of clues and other constraints.
    pub fn clue_count(&self) -> usize {
        self.clues.len()
    }

    pub(crate) fn check_cell(&self, cell: usize) -> Result<()> {
        let cells = self.cell_count();
        let missing = || Error::Invalid(format!("there is no cell {cell}: the {cells} cells count from 0"));
        (cell < cells).then_some(()).ok_or_else(missing)
    }

    /// As [`Self::new`], for a size and a prior that are known to be in range.
    pub(crate) fn blank(cells: usize, prior: Prior) -> Self {
        Self { prior, values: vec![Value::Unknown; cells], ..Self::default() }
    }

    /// Starts again with no clues, keeping the allocations.
    pub(crate) fn reset(&mut self, cells: usize, prior: Prior) {
        self.prior = prior;
        refill(&mut self.values, cells, Value::Unknown);
        self.members.clear();
        self.clues.clear();
        self.constraints.clear();
        self.cell_priors.clear();
        self.prior_units.clear();
        self.domains.0.clear();
    }

    /// As `clone_from`, but keeping the allocations.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.prior.clone_from(&other.prior);
        self.values.clone_from(&other.values);
        self.members.clone_from(&other.members);
        self.clues.clone_from(&other.clues);
        self.domains.clone_from(&other.domains);
        self.constraints.clone_from(&other.constraints);
        self.cell_priors.clone_from(&other.cell_priors);
    }

    /// As [`Self::add_clue`], for cells that are known to exist. A cell named twice counts once.
    #[inline]
    pub(crate) fn push_clue(&mut self, cells: impl IntoIterator<Item = usize>, mines: usize) {
        let start = self.members.len();
        self.members.extend(cells.into_iter().map(|cell| cell as u32));
        if !self.members[start..].is_sorted_by(|a, b| a < b) {
            let mut cells = self.members.split_off(start);
            cells.sort_unstable();
            cells.dedup();
            self.members.append(&mut cells);
        }
        // No clue has anywhere near this many cells, so the clamp keeps an impossible one impossible.
        let mines = mines.min(i32::MAX as usize) as u32;
        self.clues.push((Segment::between(start, self.members.len()), mines));
    }

    /// As [`Self::give`], for a cell that is known to exist.
    pub(crate) fn fix(&mut self, cell: usize, mine: bool) {
        if self.values[cell].known() == Some(!mine) {
            self.push_clue([cell], usize::from(mine));
        } else {
            self.values[cell] = Value::given(mine);
        }
    }

    /// Records that a cell holds so many mines, which it can.
    pub(crate) fn settle(&mut self, cell: usize, mines: u8) {
        if mines > 1 {
            return self.domains.narrow(cell, Domain::of(mines.into()));
        }
        self.domains.0.remove(&cell);
        self.cell_priors.remove(&cell);
        self.values[cell] = Value::given(mines > 0);
    }

    /// The layouts in which an undecided cell does not hold so many mines.
    pub(crate) fn denying(mut self, cell: usize, mines: u8) -> Self {
        match (self.domain(cell), i64::from(mines)) {
            (Domain::BINARY, _) => self.settle(cell, 1 - mines),
            (_, mines) => {
                self.push_constraint(Constraint::new([(cell, 1)], [-1..=mines - 1, mines + 1..=64]))
            }
        }
        self
    }

    /// A clue's cells, known ones included, and how many of them are mines.
    #[inline]
    pub(crate) fn clue(&self, index: usize) -> (&[u32], usize) {
        let (members, mines) = self.clues[index];
        (&self.members[members.range()], mines as usize)
    }

    /// The cells of a clue whose values are not known.
    pub(crate) fn unknown_cells(&self, clue: usize) -> impl Iterator<Item = usize> {
        self.clue(clue)
            .0
            .iter()
            .map(|&cell| cell as usize)
            .filter(|&cell| self.values[cell] == Value::Unknown)
    }

    /// How many of a clue's unknown cells are mines; negative if too many mines are known.
    pub(crate) fn mines_needed(&self, clue: usize) -> i64 {
        let (cells, mines) = self.clue(clue);
        mines as i64 - cells.iter().filter(|&&cell| self.values[cell as usize].is_mine()).count() as i64
    }

    /// Takes in the cells that are known in `values` and not yet here; `label` says how to record them.
    pub(crate) fn take_values(&mut self, values: &[Value], label: fn(bool) -> Value) {
        let new = self.values.iter_mut().zip(values).filter(|(ours, _)| **ours == Value::Unknown);
        new.for_each(|(ours, theirs)| *ours = theirs.known().map_or(Value::Unknown, label));
    }

    /// Whether a layout, by cell, fits the known cells, every clue and the total.
    pub(crate) fn is_fitted_by(&self, mines: &[bool]) -> bool {
        let holds =
            |(cells, shown): (&[u32], usize)| cells.iter().filter(|&&it| mines[it as usize]).count() == shown;
        self.values.iter().zip(mines).all(|(value, &mine)| value.known() != Some(!mine))
            && (0..self.clue_count()).all(|clue| holds(self.clue(clue)))
            && self.prior.total().is_none_or(|total| mines.iter().filter(|&&mine| mine).count() == total)
    }

    /// Whether every constraint is an ordinary clue, on cells that hold one mine or none. Only then do
    /// [`Self::clue`] and the methods beside it tell the whole truth.
    pub(crate) fn has_only_clues(&self) -> bool {
        self.constraints.is_empty() && self.domains.0.is_empty()
    }

    /// The constraints of which [`Self::clue`] does not tell the whole truth.
    pub(crate) fn irregular_clues(&self) -> impl Iterator<Item = usize> {
        let holds_several = |&cell: &u32| self.domains.0.get(&(cell as usize)).is_some_and(|it| it.0 > 0b11);
        (0..if self.has_only_clues() { 0 } else { self.clue_count() }).filter(move |&clue| {
            self.constraints.contains_key(&clue) || self.clue(clue).0.iter().any(holds_several)
        })
    }

    /// The cells with priors of their own.
    pub(crate) fn cells_with_priors(&self) -> impl ExactSizeIterator<Item = usize> {
        self.cell_priors.keys().copied()
    }

    pub(crate) fn constraint(&self, index: usize) -> Constraint {
        let (cells, mines) = self.clue(index);
        let ordinary = || Constraint::exactly(cells.iter().map(|&cell| cell as usize), mines);
        self.constraints.get(&index).cloned().unwrap_or_else(ordinary)
    }

    pub(crate) fn own_prior(&self, cell: usize) -> Option<&[BigUint]> {
        self.cell_priors.get(&cell).map(Vec::as_slice)
    }

    /// What each number of mines on a cell weighs.
    pub(crate) fn cell_prior(&self, cell: usize) -> Cow<'_, [BigUint]> {
        let common = || self.prior.odds().unwrap_or([1u8, 1].map(BigUint::from)).to_vec().into();
        self.cell_priors.get(&cell).map_or_else(common, Cow::from)
    }

    /// The same as it was stated, and not in whole numbers.
    pub(crate) fn stated_prior(&self, cell: usize) -> Vec<BigRational> {
        let common =
            || BigRational::new(1.into(), self.prior.density().map_or(1.into(), |it| it.denom().clone()));
        let unit = self.prior_units.get(&cell).cloned().unwrap_or_else(common);
        self.cell_prior(cell).iter().map(|whole| &unit * BigInt::from(whole.clone())).collect()
    }

    /// The numbers of mines that a cell's prior and its value allow.
    pub(crate) fn domain(&self, cell: usize) -> Domain {
        self.domains.of(cell, self.values[cell])
    }

    /// The layouts in which a weighted sum of cells, which are in order, has this value. The sum is also taken out of
    /// each constraint that contains it.
    pub(crate) fn with_sum(&self, terms: &[(usize, i64)], sum: i64) -> Self {
        let mut part = self.with_clues([]);
        for index in 0..self.clue_count() {
            match terms.first().map(|&(cell, _)| self.clue(index).0.binary_search(&(cell as u32))) {
                Some(Ok(_)) => part.push_constraint(self.constraint(index).less(terms, sum)),
                _ => part.copy_clue(self, index),
            }
        }
        part.push_constraint(Constraint::new(terms.iter().copied(), [sum..=sum]));
        part
    }

    /// A sum over all cells is the total by another name, and a total is far easier to count. If there is such a sum, this
    /// is the problem that has it as its total, and the place of the clue, which is empty there.
    pub(crate) fn with_sum_as_total(&self) -> (Cow<'_, Self>, Option<usize>) {
        let is_total =
            |&it: &usize| self.clue(it).0.len() == self.cell_count() && !self.constraints.contains_key(&it);
        // A short one is no trouble, and as a clue it takes part in deduction.
        let has_room = self.prior == Prior::Uniform && self.cell_count() > 64;
        let Some(place) = (0..if has_room { self.clue_count() } else { 0 }).find(is_total) else {
            return (Cow::Borrowed(self), None);
        };
        let mut problem = self.clone();
        (problem.prior, problem.clues[place]) = (Prior::Total(self.clue(place).1), Default::default());
        (Cow::Owned(problem), Some(place))
    }

    /// The same cells and prior, with only these clues.
    pub(crate) fn with_clues(&self, clues: impl IntoIterator<Item = usize>) -> Self {
        let (prior, values, domains) = (self.prior.clone(), self.values.clone(), self.domains.clone());
        let mut part =
            Self { prior, values, domains, cell_priors: self.cell_priors.clone(), ..Self::default() };
        clues.into_iter().for_each(|index| part.copy_clue(self, index));
        part
    }

    fn copy_clue(&mut self, other: &Self, index: usize) {
        self.constraints.extend(other.constraints.get(&index).map(|it| (self.clues.len(), it.clone())));
        let (cells, mines) = other.clue(index);
        self.push_clue(cells.iter().map(|&cell| cell as usize), mines);
    }

    /// A problem of its own, whose cell `i` is `cells[i]`. Those are in order, and include all that `clues` count.
    pub(crate) fn part(&self, cells: &[usize], clues: impl IntoIterator<Item = usize>) -> Self {
        let mut part = Self::blank(0, self.prior.clone());
        for (place, cell) in cells.iter().enumerate() {
            part.values.push(self.values[*cell]);
            part.domains.0.extend(self.domains.0.get(cell).map(|&domain| (place, domain)));
            part.cell_priors.extend(self.cell_priors.get(cell).map(|prior| (place, prior.clone())));
        }
        for mut constraint in clues.into_iter().map(|index| self.constraint(index)) {
            constraint.terms.iter_mut().for_each(|(cell, _)| *cell = cells.partition_point(|it| it < cell));
            part.push_constraint(constraint);
        }
        part
    }

    /// Some clues as a [part](Self::part), with the cells that they count and perhaps one more. With the `total`, it has
    /// every cell.
    pub(crate) fn around(&self, clues: &[usize], total: bool, extra: Option<usize>) -> (Vec<usize>, Self) {
        if total {
            return ((0..self.cell_count()).collect(), self.with_clues(clues.iter().copied()));
        }
        let counted = clues.iter().flat_map(|&clue| self.clue(clue).0).map(|&cell| cell as usize);
        let mut cells = Vec::from_iter(counted.chain(extra));
        cells.sort_unstable();
        cells.dedup();
        let part = Self { prior: Prior::Uniform, ..self.part(&cells, clues.iter().copied()) };
        (cells, part)
    }

    /// The clues of each component, and its cells. Both are in order.
    pub(crate) fn components(&self) -> impl Iterator<Item = (Vec<usize>, Vec<usize>)> {
        let cells_of = |clue: usize| self.clue(clue).0.iter().map(|&cell| cell as usize);
        Links::components(&Vec::from_iter(0..self.clue_count()), cells_of).into_iter().map(move |clues| {
            let cells = BTreeSet::from_iter(clues.iter().flat_map(|&clue| cells_of(clue)));
            (clues, Vec::from_iter(cells))
        })
    }
}
