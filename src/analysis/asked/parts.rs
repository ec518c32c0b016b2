//! A question's answer as exact sums, which add up over the parts of a split count. Journals store them.

use std::collections::BTreeMap;

use dashu_int::UBig;
use num_rational::BigRational;
use serde::{Deserialize, Serialize};

use super::{Asked, Found};
use crate::analysis::questions::{Limited, check_size, joint_row, joint_weights};
use crate::analysis::{Distribution, LayoutList, Options, Pairs};
use crate::error::Result;
use crate::eval::Weight;
use crate::problem::{Constraint, Prior, Problem};
use crate::query::{List, Marginals, Polynomial, Subtotal, Table};
use crate::solve::{Parts, Splittable};

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct PartSums {
    /// The weight of all layouts, and of those in which the assumptions hold.
    whole: Weight,
    given: Weight,
    /// For a list, the number of the latter.
    layouts: Weight,
    /// Each outcome with its weight, in order: the mines on each cell, a number of mines, or the places of two cells.
    rows: Vec<(Vec<usize>, Weight)>,
}

impl PartSums {
    pub fn add(&mut self, other: Self) {
        self.whole += &other.whole;
        self.given += &other.given;
        self.layouts += &other.layouts;
        self.rows.extend(other.rows);
        self.rows.sort_by(|a, b| a.0.cmp(&b.0));
        self.rows.dedup_by(|later, first| (later.0 == first.0).then(|| first.1 += &later.1).is_some());
    }

    /// The probability of the assumptions, unless no layout fits even without them.
    pub fn given(&self) -> Option<(BigRational, f64)> {
        let fraction = (!self.whole.is_zero()).then(|| self.given.fraction_of(&self.whole))??;
        Some((fraction, share(&self.given, &self.whole)))
    }
}

/// It is 0 or 1 only where the truth is.
fn share(part: &Weight, whole: &Weight) -> f64 {
    if part.is_zero() || part == whole { f64::from(!part.is_zero()) } else { part.share_of(whole) }
}

impl Asked {
    /// The problem that is to be split for this question.
    pub fn to_split(&self, mut problem: Problem) -> Result<Problem> {
        match self {
            Self::Joint(cells) => check_size("a joint table has", cells)?,
            Self::Pairs(cells) => check_size("pairs are of", cells)?,
            // With any total, layouts are told apart by their mines.
            Self::Polynomial => problem.prior = Prior::Total(0),
            Self::MinesIn(_) | Self::List(_) => {}
        }
        Ok(problem)
    }

    pub fn of_part(
        &self,
        problem: &Splittable,
        part: (&Parts, usize),
        assumed: &[Constraint],
        options: &Options,
    ) -> Limited<PartSums> {
        let (mut sums, options) = (PartSums::default(), &options.start());
        let table = |weights, more: &[Constraint]| {
            let mut table = Table::new(weights);
            problem.ask(part, more, &mut table, options).map(|()| table)
        };
        let tally = |cells: &[usize], more: &[Constraint]| {
            let watched = cells.iter().map(|&cell| cell as u32).collect();
            let mut marginals = Marginals::watching(watched, Subtotal::default());
            problem.ask(part, more, &mut marginals, options)?;
            Limited::Ok(marginals.take_tally().filter(|it| !it.layouts.is_zero()))
        };
        let widen = |mines: Vec<u8>| Vec::from_iter(mines.into_iter().map(usize::from));
        match self {
            Self::Joint(cells) => {
                let rows = table(joint_weights(cells), assumed)?.rows.into_iter();
                sums.rows.extend(rows.map(|(sum, weight)| (widen(joint_row(&sum, cells.len())), weight)));
                sums.given = sums.rows.iter().map(|row| &row.1).sum();
            }
            Self::MinesIn(cells) => {
                let rows =
                    table(cells.iter().map(|&cell| (cell, UBig::ONE)).collect(), assumed)?.rows.into_iter();
                sums.rows.extend(rows.map(|(sum, weight)| (Vec::from_iter(sum.try_into().ok()), weight)));
                sums.given = sums.rows.iter().map(|row| &row.1).sum();
            }
            Self::Pairs(cells) => {
                let all = tally(cells, assumed)?;
                for (at, &cell) in cells.iter().enumerate() {
                    let Some(mined) = all.as_ref().map(|it| it.mined(at).0).filter(|it| !it.is_zero()) else {
                        continue;
                    };
                    sums.rows.push((vec![at, at], mined));
                    let (later, mine) = (&cells[at + 1..], Constraint::new([(cell, 1)], [1..=i64::MAX]));
                    if !later.is_empty()
                        && let Some(given) = tally(later, &[assumed, &[mine]].concat())?
                    {
                        sums.rows
                            .extend((0..later.len()).map(|it| (vec![at, at + 1 + it], given.mined(it).0)));
                    }
                }
                sums.given = all.map(|it| it.weight()).unwrap_or_default();
            }
            Self::Polynomial => {
                let mut polynomial = Polynomial::default();
                problem.ask(part, assumed, &mut polynomial, options)?;
                let terms = polynomial.terms(&options.budget())?.into_iter();
                sums.rows.extend(terms.map(|(mines, layouts)| (vec![mines], Weight::Exact(layouts))));
                return Ok(sums);
            }
            &Self::List(most) => {
                let mut list = List { most, layouts: Vec::new() };
                problem.ask(part, assumed, &mut list, options)?;
                sums.rows.extend(list.layouts.into_iter().map(|it| (widen(it), Weight::default())));
                (sums.given, sums.layouts) =
                    tally(&[], assumed)?.map(|it| (it.weight(), it.layouts)).unwrap_or_default();
            }
        }
        sums.whole =
            if assumed.is_empty() { sums.given.clone() } else { table(BTreeMap::new(), &[])?.weight() };
        Ok(sums)
    }

    /// The answer from the sums of all the parts.
    pub fn of_sums(&self, PartSums { given, layouts, rows, .. }: PartSums) -> Found {
        let narrow = |mines: Vec<usize>| Vec::from_iter(mines.into_iter().map(|it| it as u8));
        let (count, rows) = (rows.len(), rows.into_iter());
        match *self {
            Self::Joint(_) => {
                Found::Joint(Distribution::new(rows.map(|(it, weight)| (narrow(it), weight)), None))
            }
            Self::MinesIn(_) => {
                Found::MinesIn(Distribution::new(rows.map(|(it, weight)| (it.iter().sum(), weight)), None))
            }
            Self::Pairs(ref cells) => {
                let rows = BTreeMap::from_iter(rows);
                let chance = |a: usize, b: usize| {
                    rows.get(&[a.min(b), a.max(b)][..]).map_or(0.0, |it| share(it, &given))
                };
                let both =
                    (0..cells.len()).map(|a| (0..cells.len()).map(|b| chance(a, b)).collect()).collect();
                Found::Pairs(Pairs { both, error_bound: None })
            }
            Self::Polynomial => Found::Polynomial(
                rows.filter_map(|(it, layouts)| Some((*it.first()?, layouts.exact()?.clone()))).collect(),
            ),
            Self::List(most) => {
                let list = LayoutList {
                    layouts: rows.take(most).map(|row| narrow(row.0)).collect(),
                    complete: count <= most,
                };
                Found::List(list, layouts.exact().cloned(), Some(layouts.ln()))
            }
        }
    }
}
