//! Drawing layouts wherever there is a count. If that takes slices, a draw first picks one of them by its exact weight.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use rand::Rng;

use super::Counter;
use crate::budget::{Budget, Limit};
use crate::context::Context;
use crate::deduce::{Facts, Halt, Network};
use crate::eval::{Wanted, Weight};
use crate::plan::CellTree;
use crate::problem::Problem;
use crate::query::{Piece, Question, Urn, choose};

type Slice = (Problem, CellTree);

/// The layouts that fit a problem, each of which is drawn exactly in proportion to its weight.
#[derive(Debug, Default)]
pub(crate) struct LayoutSampler {
    urn: Option<Urn>,
    /// Where that does not fit: the slices, each with its plan, and their weights.
    slices: Option<(Vec<Slice>, Vec<BigUint>)>,
    /// The bytes that the tables of a slice may take.
    memory: usize,
}

impl LayoutSampler {
    /// `None` if no layout fits.
    pub fn new(problem: &Problem, parallel: bool, budget: &Budget) -> Result<Option<Self>, Limit> {
        let mut facts = Facts::of(&problem.with_sum_as_total().0);
        match facts.find_backbone(false, budget) {
            Ok(()) => Self::following(&facts.problem, None, Context { parallel, ..Context::exact(budget) }),
            Err(Halt::Limit(limit)) => Err(limit),
            Err(_) => Ok(None),
        }
    }

    fn following(
        problem: &Problem,
        tree: Option<&CellTree>,
        context: Context,
    ) -> Result<Option<Self>, Limit> {
        let mut sampler = Self { memory: context.budget.memory, ..Self::default() };
        Counter::default().ask(problem, tree, &mut sampler, context)?;
        Ok(Some(sampler).filter(|it| {
            it.urn.is_some() || it.slices.as_ref().is_some_and(|(slices, _)| !slices.is_empty())
        }))
    }

    /// Whether each call of [`Self::draw`] has tables to build, so that many layouts are best drawn at once.
    pub fn is_sliced(&self) -> bool {
        self.slices.is_some()
    }

    /// A layout for each of the dice, as the mines on every cell. It does not depend on the other dice.
    pub fn draw<R: Rng>(&self, dice: Vec<&mut R>, context: Context) -> Result<Vec<Vec<u8>>, Limit> {
        let Some((slices, weights)) = &self.slices else {
            return self.urn.as_ref().map_or(Ok(Vec::new()), |urn| urn.draw(dice, context.budget));
        };
        let (mut layouts, mut by_slice) =
            (vec![Vec::new(); dice.len()], BTreeMap::<_, (Vec<_>, Vec<_>)>::new());
        for (place, random) in dice.into_iter().enumerate() {
            by_slice.entry(choose(random, weights)).or_default().extend([(place, random)]);
        }
        for (slice, (places, dice)) in by_slice {
            let sampler =
                Self::following(&slices[slice].0, Some(&slices[slice].1), context)?.unwrap_or_default();
            places
                .into_iter()
                .zip(sampler.draw(dice, context)?)
                .for_each(|(place, layout)| layouts[place] = layout);
        }
        Ok(layouts)
    }

    /// One layout, however long that takes.
    pub fn sample(&self, random: &mut impl Rng) -> Vec<u8> {
        // A slice that has been counted fits again, unless the system refuses the memory.
        self.draw(vec![random], Context::exact(&Budget::untimed(self.memory)))
            .expect("the slice fits")
            .remove(0)
    }
}

impl Question for LayoutSampler {
    fn expect_slices(&mut self, _: &Network) -> Result<(), Limit> {
        self.slices = Some(Default::default());
        Ok(())
    }

    fn ask(&mut self, piece: &mut Piece, context: Context) -> Result<(), Limit> {
        let Some((slices, weights)) = &mut self.slices else {
            return Urn::new(piece, context).map(|urn| self.urn = urn);
        };
        let weight = piece.evaluate(Wanted::Weights, true, context)?.and_then(|sums| sums.weights().pop());
        let tree = CellTree::of(piece.network, piece.plan);
        // The slice is cut again now, and not at each draw, if its urn does not fit.
        if let (Some(Weight::Exact(weight)), Some(_)) = (weight, Urn::new(piece, context)?) {
            slices.push((piece.problem.clone(), tree));
            weights.push(weight);
        }
        Ok(())
    }
}
