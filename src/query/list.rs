//! Listing layouts, each of which is found from its rank. Counts stop at the largest word: no rank is that large, so they
//! place every rank as the true counts would.

use num_traits::ToPrimitive;

use super::walk::{Classes, Walk};
use super::{Piece, Question};
use crate::budget::Limit;
use crate::context::Context;
use crate::eval::{Job, Meter, Passes, Ring, RoundedUp, UpperBound, Wanted, Ways};

/// The first `most` layouts, each as the mines on every cell, and one more if there is one.
pub(crate) struct List {
    pub most: usize,
    pub layouts: Vec<Vec<u8>>,
}

impl Question for List {
    fn ask(&mut self, Piece { network, circuit, .. }: &mut Piece, context: Context) -> Result<(), Limit> {
        let (budget, tables) = (context.budget, circuit.bytes_with(size_of::<UpperBound>()));
        if self.layouts.len() > self.most {
            return Ok(());
        }
        budget.require(tables)?;
        let (ways, meter, mut values) =
            (Ways::new(network, false, budget)?, Meter::new(budget, context.parallel, 0), Vec::new());
        let job = Job::new(&ways, circuit, Wanted::Weights);
        job.up::<_, false>(
            &Passes::new(&RoundedUp, circuit, &job.nodes, &meter),
            &|count, _| RoundedUp.lift(count),
            &mut values,
        )?;
        let (walk, classes, mut found) =
            (Walk { circuit, values: &values, is_flat: false }, Classes::new(&ways), Vec::new());
        while self.layouts.len() + found.len() <= self.most
            && let Some(layout) = layout(&job, &walk, &classes, found.len() as u64)
        {
            // A caller that prints a layout holds it twice more.
            budget.require(tables + 3 * (self.layouts.len() + found.len()) * (layout.len() + 32))?;
            budget.check()?;
            found.push(layout);
        }
        self.layouts.append(&mut found);
        Ok(())
    }
}

fn word(bound: UpperBound) -> u64 {
    if bound.exponent > 0 { u64::MAX } else { bound.mantissa.into() }
}

fn binomial(n: u32, k: u32) -> u64 {
    let grow = |ways: u64, chosen: u32| {
        u64::try_from(u128::from(ways) * u128::from(n - chosen) / u128::from(chosen + 1)).ok()
    };
    n.checked_sub(k).map_or(0, |rest| (0..k.min(rest)).try_fold(1, grow).unwrap_or(u64::MAX))
}

/// The option that holds `rank`, where each stands for a product of two counts, and the ranks within those two.
fn place<T>(mut rank: u64, options: impl Iterator<Item = (T, u64, u64)>) -> Option<(T, u64, u64)> {
    for (option, first, second) in options {
        if rank < first.saturating_mul(second) {
            return Some((option, rank / second, rank % second));
        }
        rank -= first * second;
    }
    None
}

fn layout(Job { network, window, .. }: &Job, walk: &Walk, classes: &Classes, rank: u64) -> Option<Vec<u8>> {
    let (mut layout, interior, root) =
        (classes.known.clone(), network.groups.len(), walk.circuit.state_count() as u32 - 1);
    let fillings = |mines: u32| match network.total {
        Some(_) => binomial(window.interior, window.left - mines),
        None => 1u64.checked_shl(network.interior).unwrap_or(u64::MAX),
    };
    let (mines, rank, inner) =
        place(rank, window.mines.clone().map(|it| (it, word(walk.value(root, it)), fillings(it))))?;
    let choose = |rank, state, mines| {
        place(rank, walk.choices(state, mines, 0).map(|(it, a, b)| (it, word(a), word(b))))
    };
    let mut arrivals = walk.descend((mines, rank), choose)?;
    match network.total {
        Some(_) => arrivals.push((0, interior, window.left - mines, inner)),
        None => (0..64)
            .zip(classes.cells[interior].iter().rev())
            .for_each(|(bit, &it)| layout[it as usize] = (inner >> bit & 1) as u8),
    }
    for (_, class, mut mines, mut rank) in arrivals {
        for (others, &cell) in classes.cells[class].iter().rev().enumerate().rev() {
            let own;
            (own, _, rank) = match classes.choices(class, others, mines) {
                Some(all) => place(
                    rank,
                    all.map(|(own, a, b)| (own, a.to_u64().unwrap_or(0), b.to_u64().unwrap_or(u64::MAX))),
                ),
                None => {
                    place(rank, (0..=mines.min(1)).map(|own| (own, 1, binomial(others as u32, mines - own))))
                }
            }?;
            (layout[cell as usize], mines) = (own as u8, mines - own);
        }
    }
    Some(layout)
}
