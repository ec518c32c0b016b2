//! A search for the board that fools the estimate the most.

use std::ops::Range;

use rayon::prelude::*;

use crate::gadgets::{Design, FAMILIES};
use crate::trial::{Trial, random, report};

/// Climbs from each seed of each family of gadget boards. Returns the verdict of [`report`] on all that were tried.
pub fn run(seeds: Range<u64>, steps: usize) -> anyhow::Result<bool> {
    let starts = Vec::from_iter(seeds.flat_map(|seed| FAMILIES.map(|family| (family, seed))));
    let climbs = starts.into_par_iter().map(|(family, seed)| climb(family, seed, steps));
    let trials = climbs.collect::<anyhow::Result<Vec<_>>>()?;
    Ok(report(&FAMILIES, &Vec::from_iter(trials.into_iter().flatten())))
}

/// Keeps each change that leaves the ratio of true to stated error no lower.
fn climb(family: &'static str, seed: u64, steps: usize) -> anyhow::Result<Vec<Trial>> {
    let random = &mut random(family, seed);
    let (mut worst, mut trials) = (None::<(Design, Option<f64>)>, Vec::new());
    for _ in 0..=steps {
        let mut design = Design::new(family, random);
        let trial = Trial::first(family, seed, || {
            design = match worst {
                Some((worst, _)) => worst.mutated(random),
                None => Design::new(family, random),
            };
            design.draw()
        })?;
        if worst.is_none_or(|(_, ratio)| trial.ratio >= ratio) {
            worst = Some((design, trial.ratio));
        }
        trials.push(trial);
    }
    Ok(trials)
}
