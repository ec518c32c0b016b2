//! Positions of a chosen hardness.

use super::{Family, Generator, Item};
use crate::analysis::{Model, Options};
use crate::error::{Error, Result};
use crate::lab::Hardness;

/// Filtered item `i` is sought among the generator's items from `i` times this. So it depends on no other
/// filtered item, and a run can be split or resumed like any other. Seeds rely on this number.
const STRIDE: u64 = 1_000_000;
pub const DEFAULT_TRIES: u64 = 10_000;

/// What a position's [`Hardness`] must be.
#[derive(Debug, Clone, Default)]
pub struct HardnessFilter {
    /// Some forced cell must take one of these models, unless the list is empty.
    pub needs: Vec<Model>,
    /// Bounds on the largest core, which is 0 if no cell takes several clues together.
    pub min_core: Option<usize>,
    pub max_core: Option<usize>,
}

/// A model as the output names it: 1, 2, 3 or total.
pub fn model(text: &str) -> Result<Model> {
    serde_json::from_value(text.into())
        .map_err(|_| Error::Invalid(format!("{text:?} is not a model: give 1, 2, 3 or total")))
}

/// Hardness gets what is left of an item's time limit. With none, it gets the usual one.
pub fn hardness_limits(limits: &Options) -> Options {
    match limits.time_limit {
        Some(_) => limits.clone(),
        None => Options { time_limit: Options::default().time_limit, started: None, ..limits.clone() },
    }
}

/// The generator's item `number`, or why there is none.
fn unfiltered(
    generator: &Generator,
    number: u64,
    limits: &Options,
) -> Result<std::result::Result<Item, String>> {
    let why = match (generator.item_within(number, limits)?, generator.family) {
        (Ok(Some(item)), _) => return Ok(Ok(item)),
        (Ok(None), Family::NoGuess) => {
            "found no layout that logic alone solves; raise --steps, or lower the mines".into()
        }
        (Ok(None), Family::Puzzle) => {
            "found no layout that its clues decide; keep the total, or lower the mines".into()
        }
        (Ok(None), _) => "no game of many came to such a stop; add mines, or choose another --stall".into(),
        (Err(limit), _) => format!("{limit} stopped the search; raise it"),
    };
    Ok(Err(format!("{}: {why}", generator.name(number))))
}

impl HardnessFilter {
    /// Whether it lets every position through.
    pub fn is_open(&self) -> bool {
        self.needs.is_empty() && self.min_core.is_none() && self.max_core.is_none()
    }

    pub fn admits(&self, hardness: &Hardness) -> bool {
        let largest = hardness.cores.iter().flatten().copied().max().unwrap_or(0);
        (self.is_open() || !hardness.inconsistent)
            && (self.needs.is_empty() || self.needs.iter().any(|&model| hardness.forced.get(model) > 0))
            && (self.min_core.unwrap_or(0)..=self.max_core.unwrap_or(usize::MAX)).contains(&largest)
    }

    /// Item `number` of those that it admits, or why the search for it gave up. An open filter leaves the
    /// generator's numbers as they are.
    pub fn item(
        &self,
        generator: &Generator,
        number: u64,
        tries: u64,
        limits: &Options,
    ) -> Result<std::result::Result<Item, String>> {
        if self.is_open() {
            return unfiltered(generator, number, limits);
        }
        if !(1..=STRIDE).contains(&tries) {
            return Err(Error::Invalid(format!("the number of tries must be from 1 to {STRIDE}")));
        }
        if self.min_core.zip(self.max_core).is_some_and(|(least, most)| least > most) {
            return Err(Error::Invalid("--min-core is above --max-core, so no position can pass".into()));
        }
        if number >= u64::MAX / STRIDE {
            return Err(Error::Invalid(format!(
                "with a filter, items are numbered below {}",
                u64::MAX / STRIDE
            )));
        }
        for candidate in (number * STRIDE..).take(tries as usize) {
            let item = match unfiltered(generator, candidate, limits)? {
                Ok(item) => item,
                failed => return Ok(failed),
            };
            let hardness = Hardness::of(&item.position, &hardness_limits(limits))?;
            // Passing over it would let the speed of the machine choose the item.
            if let Some(limit) = hardness.limit.or(limits.budget().check().err()) {
                return Ok(Err(format!(
                    "{}: {limit} cut its hardness short, so it cannot be filtered",
                    item.name
                )));
            }
            if self.admits(&hardness) {
                return Ok(Ok(item));
            }
        }
        Ok(Err(format!(
            "item {number}: none of {tries} positions had that hardness; raise --tries, or choose another family \
             (`played --stall clues` has many that need model 3, and `hard` has large cores)"
        )))
    }
}
