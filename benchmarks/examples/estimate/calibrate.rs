//! The stated error against the true one, on random boards of each family.

use std::ops::Range;

use rayon::prelude::*;

use crate::boards;
use crate::gadgets::{self, Design};
use crate::trial::{Trial, random, report};

/// Tries each seed of each family whose name contains `chosen`. Returns the verdict of [`report`].
pub fn run(seeds: Range<u64>, chosen: &str) -> anyhow::Result<bool> {
    let families = boards::FAMILIES.into_iter().chain(gadgets::FAMILIES);
    let families = Vec::from_iter(families.filter(|family| family.contains(chosen)));
    anyhow::ensure!(!families.is_empty(), "no family has `{chosen}` in its name");
    let trial = |(family, seed)| {
        let random = &mut random(family, seed);
        Trial::first(family, seed, || match gadgets::FAMILIES.contains(&family) {
            true => Design::new(family, random).draw(),
            false => boards::draw(family, random),
        })
    };
    let boards = Vec::from_iter(seeds.flat_map(|seed| families.iter().map(move |&family| (family, seed))));
    Ok(report(&families, &boards.into_par_iter().map(trial).collect::<anyhow::Result<Vec<_>>>()?))
}
