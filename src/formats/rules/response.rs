//! A request as a problem, and its answer in minesweepr's own response format.

use std::time::Duration;

use num_rational::{BigRational, Ratio};
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use super::{Name, Request};
use crate::board::MAX_CELLS;
use crate::budget::Limit;
use crate::error::Result;
use crate::formats::text::invalid;
use crate::problem::{Prior, Problem};

const OTHER: &str = "_other";

/// The answer to a [`Request`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Response {
    /// Each named cell's probability in the order of the request, then `_other` for the unnamed ones.
    Solution(Vec<(String, f64)>),
    /// No layout fits.
    Inconsistent,
    /// A limit stopped the count.
    Stopped(Limit),
}

/// A response as JSON holds it. One that has an error has no `solution`, as null means inconsistent.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum WrittenResponse {
    Answered { solution: Option<Solution>, processing_time: f64 },
    Failed { error: String },
}

/// An object whose keys stay in the order of the request.
pub(crate) struct Solution(Vec<(String, f64)>);

impl Serialize for Solution {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(cell, chance)| (cell, chance)))
    }
}

impl Response {
    /// The response as one line of JSON, without a line ending.
    pub fn to_line(&self, processing_time: Duration) -> String {
        serde_json::to_string(&self.clone().written(processing_time)).expect("it is plain data")
    }

    pub(crate) fn written(self, processing_time: Duration) -> WrittenResponse {
        let solution = match self {
            Self::Solution(cells) => Some(Solution(cells)),
            Self::Inconsistent => None,
            Self::Stopped(limit) => {
                return WrittenResponse::Failed {
                    error: format!("the {limit:?} limit was reached").to_lowercase(),
                };
            }
        };
        WrittenResponse::Answered { solution, processing_time: processing_time.as_secs_f64() }
    }
}

impl Request {
    /// The names of the cells and the problem, or `None` if a negative number of mines makes it inconsistent.
    pub(crate) fn problem(&self) -> Result<Option<(Vec<String>, Problem)>> {
        let (mut names, clues) = self.numbered()?;
        let Some(mut problem) = self.cells_and_prior(names.len())? else { return Ok(None) };
        for (cells, rule) in clues.into_iter().zip(&self.rules) {
            let Ok(mines) = usize::try_from(rule.num_mines) else { return Ok(None) };
            problem.push_clue(cells, mines);
        }
        if problem.cell_count() > names.len() {
            names.push(OTHER.into());
        }
        Ok(Some((names, problem)))
    }

    /// The number of mines of each rule.
    pub(crate) fn needs(&self) -> impl Iterator<Item = i64> {
        self.rules.iter().map(|rule| rule.num_mines)
    }

    /// The names in order of appearance, and each rule's cells as places among them.
    fn numbered(&self) -> Result<(Vec<String>, Vec<Vec<usize>>)> {
        let (mut names, mut places) = (Vec::new(), FxHashMap::default());
        let mut place = |name: &Name| {
            *places.entry(name.to_string()).or_insert_with_key(|name| {
                names.push(name.clone());
                names.len() - 1
            })
        };
        let clues = self.rules.iter().map(|rule| rule.cells.iter().map(&mut place).collect()).collect();
        if places.contains_key(OTHER) {
            return Err(invalid("`_other` stands for the unnamed cells, so no rule may name it"));
        }
        Ok((names, clues))
    }

    /// The problem without its clues, or `None` if the total is negative.
    fn cells_and_prior(&self, named: usize) -> Result<Option<Problem>> {
        let too_many = || invalid(format!("the request is past the limit of {MAX_CELLS} cells"));
        match (self.mine_prob, self.total_cells, self.total_mines) {
            _ if named >= MAX_CELLS => Err(too_many()),
            // One unnamed cell stands for them all.
            (Some(density), ..) => with_density(named + 1, density).map(Some),
            (None, Some(cells), Some(mines)) => {
                let cells =
                    usize::try_from(cells).ok().filter(|&cells| cells <= MAX_CELLS).ok_or_else(too_many)?;
                if cells < named {
                    return Err(invalid(format!("total_cells is {cells}, but the rules name {named}")));
                }
                Ok(usize::try_from(mines).ok().map(|mines| Problem::blank(cells, Prior::Total(mines))))
            }
            _ => Err(invalid("a request needs total_cells and total_mines, or mine_prob")),
        }
    }
}

fn with_density(cells: usize, density: f64) -> Result<Problem> {
    if density == 0.0 || density == 1.0 {
        let mut problem = Problem::blank(cells, Prior::Uniform);
        problem.push_clue(0..cells, if density == 1.0 { cells } else { 0 });
        return Ok(problem);
    }
    if !(0.0..1.0).contains(&density) {
        return Err(invalid(format!("mine_prob is {density:?}, not from 0 to 1")));
    }
    let ratio =
        ratio_of(density).ok_or_else(|| invalid(format!("mine_prob {density:?} has too many decimals")))?;
    Ok(Problem::blank(
        cells,
        Prior::Density(BigRational::new((*ratio.numer()).into(), (*ratio.denom()).into())),
    ))
}

/// A ratio of machine words that rounds to `density`. The shortest decimal is what the user wrote, so
/// 0.2 is 1/5; one too long for a word was computed, as 1/30000 is.
fn ratio_of(density: f64) -> Option<Ratio<u64>> {
    let text = density.to_string();
    let digits = text.strip_prefix("0.")?;
    match 10u64.checked_pow(digits.len() as u32) {
        Some(scale) => Some(Ratio::new(digits.parse().ok()?, scale)),
        None => Ratio::approximate_float_unsigned(density).filter(|ratio| ratio.to_f64() == Some(density)),
    }
}
