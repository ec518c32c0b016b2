//! Problems with no grid, as JSON: named cells with priors, and weighted sums that must lie in a set.
//!
//! ```
//! use mineproof::Options;
//! use mineproof::formats::problem::NamedProblem;
//!
//! let text = r#"{"mineproof_problem":1,"cells":["a","b"],"constraints":[{"cells":["a","b"],"max":1}]}"#;
//! let named: NamedProblem = text.parse()?;
//! assert_eq!(named.problem.compile(&Options::default())?.fraction(0).unwrap().to_string(), "1/3");
//! # Ok::<(), mineproof::Error>(())
//! ```

use std::collections::BTreeMap;
use std::str::FromStr;

use num_rational::BigRational;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::density::exact_number;
use super::rules::Request;
use super::text::{json_cause, json_error, quote, without_remarks};
use super::value::{Json, Whole};
use crate::board::{Position, Tile};
use crate::error::{Error, Result};
use crate::problem::{Constraint, Prior, Problem, Puzzle};

/// The field by which a problem is known, and its latest value. Version 2 adds levels. A file is written in the
/// lowest version that can hold it.
pub(crate) const MARK: &str = "mineproof_problem";
pub(super) const VERSION: u64 = 2;

/// A problem with the names of its cells.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "WrittenProblem")]
#[non_exhaustive]
pub struct NamedProblem {
    /// What the file calls it.
    pub name: Option<String>,
    /// The name of each cell, by its number.
    pub cells: Vec<String>,
    /// Its constraints are in the order of the file. Those that a level does not show at its start are empty.
    pub problem: Problem,
    /// The names of the constraints that have one, by their places.
    pub(crate) titles: BTreeMap<usize, String>,
    /// The coordinates of the cells that have them.
    pub(crate) places: BTreeMap<usize, [f64; 2]>,
    pub(crate) level: Option<Box<Puzzle>>,
}

/// A JSON object with a value for each cell, in the cells' order.
pub(crate) struct ByName<'a, T>(pub &'a [String], pub Vec<T>);

impl<T: Serialize> Serialize for ByName<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().zip(&self.1))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a problem: an object with \"mineproof_problem\", \"cells\" and \"constraints\""
)]
struct WrittenProblem {
    mineproof_problem: Whole<u64>,
    name: Option<String>,
    mines: Option<Whole<usize>>,
    /// As they were written, since a float would round a prior.
    cells: Vec<Box<RawValue>>,
    constraints: Vec<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solution: Option<BTreeMap<String, Whole<usize>>>,
    /// A note that `generate graded` adds, and that reading passes over.
    #[serde(skip_serializing_if = "Option::is_none")]
    hardness: Option<Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a name, or an object with \"name\" and \"prior\"")]
struct WrittenCell {
    name: String,
    prior: Option<Vec<Box<RawValue>>>,
    at: Option<[f64; 2]>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with \"cells\" and \"sum\", \"min\" or \"max\"")]
struct WrittenConstraint {
    name: Option<String>,
    after: Option<String>,
    cells: Vec<String>,
    weights: Option<Vec<i64>>,
    sum: Option<Value>,
    min: Option<i64>,
    max: Option<i64>,
}

type Parsed<T> = std::result::Result<T, String>;

fn typed<T: DeserializeOwned>(value: Value) -> Parsed<T> {
    serde_json::from_value(value).map_err(|error| error.to_string())
}

impl TryFrom<WrittenProblem> for NamedProblem {
    type Error = String;

    fn try_from(written: WrittenProblem) -> Parsed<Self> {
        if !(1..=VERSION).contains(&written.mineproof_problem.0) {
            return Err(format!(
                "`{MARK}` is {}, and this release reads versions 1 to {VERSION}",
                written.mineproof_problem.0
            ));
        }
        let prior = written.mines.map_or(Prior::Uniform, |total| Prior::Total(total.0));
        let mut problem = Problem::new(written.cells.len(), prior).map_err(|error| error.to_string())?;
        let (mut cells, mut places, mut titles, mut after) =
            (Vec::new(), BTreeMap::new(), BTreeMap::new(), Vec::new());
        for (at, cell) in written.cells.iter().enumerate() {
            let (name, place) =
                add_cell(&mut problem, at, cell).map_err(|why| format!("cells[{at}]: {why}"))?;
            cells.push(name);
            places.extend(place.map(|place| (at, place)));
        }
        let mut numbers = FxHashMap::default();
        for (at, name) in cells.iter().enumerate() {
            if let Some(first) = numbers.insert(name.as_str(), at) {
                return Err(format!("cells[{at}]: {} is already the name of cells[{first}]", quote(name)));
            }
        }
        for (at, Json(written)) in written.constraints.into_iter().enumerate() {
            let constraint = typed(written).and_then(|mut written: WrittenConstraint| {
                titles.extend(written.name.take().map(|name| (at, name)));
                let unknown = |name: &str| {
                    format!("`after` is {}, which is not among the problem's cells", quote(name))
                };
                let number = |name: String| numbers.get(name.as_str()).copied().ok_or_else(|| unknown(&name));
                after.push(written.after.take().map(number).transpose()?);
                constraint(written, &numbers)
            });
            let added =
                constraint.and_then(|it| problem.add_constraint(it).map_err(|error| error.to_string()));
            added.map_err(|why| format!("constraints[{at}]: {why}"))?;
        }
        let Some(solution) = written.solution else {
            return match after.iter().position(Option::is_some) {
                Some(at) => {
                    Err(format!("constraints[{at}]: `after` is for a level, which needs a `solution`"))
                }
                None => Ok(Self { name: written.name, cells, problem, titles, places, level: None }),
            };
        };
        if written.mineproof_problem.0 == 1 {
            return Err(format!("a level, which has a `solution`, needs \"{MARK}\": 2"));
        }
        if let Some(name) = solution.keys().find(|name| !numbers.contains_key(name.as_str())) {
            return Err(format!("solution: {} is not among the problem's cells", quote(name)));
        }
        let mines = |name: &String| match solution.get(name) {
            Some(mines) => {
                u8::try_from(mines.0).map_err(|_| format!("solution: {} has too many mines", quote(name)))
            }
            None => Err(format!("solution: {} is missing", quote(name))),
        };
        let solution = cells.iter().map(mines).collect::<Parsed<_>>()?;
        let level = Puzzle::level(problem, after, solution).map_err(|error| error.to_string())?;
        Ok(Self {
            name: written.name,
            cells,
            problem: level.start(),
            titles,
            places,
            level: Some(level.into()),
        })
    }
}

/// Sets the cell's prior, and returns its name and coordinates.
fn add_cell(problem: &mut Problem, at: usize, cell: &RawValue) -> Parsed<(String, Option<[f64; 2]>)> {
    let string = |json: &RawValue| {
        json.get().starts_with('"').then(|| serde_json::from_str(json.get()).ok()).flatten()
    };
    let WrittenCell { name, prior, at: place } = match string(cell) {
        Some(name) => return Ok((name, None)),
        None => serde_json::from_str(cell.get()).map_err(|error| json_cause(&error))?,
    };
    let weight = |entry: &RawValue| {
        let text = string(entry).unwrap_or_else(|| entry.get().to_owned());
        exact_number(&text).ok_or_else(|| {
            format!("{entry} in the prior of {} is no number such as \"3\", \"0.5\" or \"1/3\"", quote(&name))
        })
    };
    if let Some(prior) = prior {
        let weights: Vec<BigRational> = prior.iter().map(|entry| weight(entry)).collect::<Parsed<_>>()?;
        problem.set_cell_prior(at, &weights).map_err(|why| format!("{}: {why}", quote(&name)))?;
    }
    Ok((name, place))
}

fn constraint(written: WrittenConstraint, numbers: &FxHashMap<&str, usize>) -> Parsed<Constraint> {
    let WrittenConstraint { cells, weights, sum, min, max, .. } = written;
    let mut seen = FxHashSet::default();
    let number = |name: &String| match numbers.get(name.as_str()) {
        Some(&cell) if seen.insert(cell) => Ok(cell),
        Some(_) => Err(format!("{} is named twice; to count it twice, give it a weight of 2", quote(name))),
        None => Err(format!("{} is not among the problem's cells", quote(name))),
    };
    let cells: Vec<usize> = cells.iter().map(number).collect::<Parsed<_>>()?;
    let weights = weights.unwrap_or_else(|| vec![1; cells.len()]);
    if weights.len() != cells.len() {
        return Err(format!("the number of `weights` is {}, and of `cells` {}", weights.len(), cells.len()));
    }
    let sums = match (sum, min, max) {
        (None, None, None) => return Err("give `sum`, or `min` and `max`".into()),
        (None, Some(min), Some(max)) if min > max => {
            return Err(format!("`min` is {min}, above the `max` of {max}"));
        }
        (None, min, max) => return Ok(Constraint::between(cells.into_iter().zip(weights), min, max)),
        (Some(sum), None, None) => {
            let list = sum.as_array().map_or(std::slice::from_ref(&sum), Vec::as_slice);
            let sums: Option<Vec<_>> = list.iter().map(|sum| sum.as_i64().map(|sum| sum..=sum)).collect();
            sums.filter(|sums| !sums.is_empty()).ok_or("`sum` is a whole number, or a list of one or more")?
        }
        (Some(_), ..) => return Err("give `sum`, or `min` and `max`, but not both".into()),
    };
    Ok(Constraint::new(cells.into_iter().zip(weights), sums))
}

impl FromStr for NamedProblem {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some(format) = super::level::format_of(text) {
            return super::level::document(text, format)?.parse();
        }
        serde_json::from_str(&without_remarks(text)).map_err(|error| json_error(&error, 1))
    }
}

impl NamedProblem {
    /// The whole puzzle: a level with the constraints that are still to be shown, or else the problem.
    pub fn puzzle(&self) -> Puzzle {
        self.level.as_deref().cloned().unwrap_or_else(|| self.problem.clone().into())
    }

    /// minesweepr's rules, with the unnamed cells called `_other`, `_other1` and so on.
    pub(crate) fn of_rules(request: &Request) -> Result<Self> {
        let (mut cells, problem) = request.problem()?.unwrap_or_else(|| (Vec::new(), impossible()));
        let taken: FxHashSet<String> = cells.iter().cloned().collect();
        let spare = (1..).map(|number| format!("_other{number}")).filter(|name| !taken.contains(name));
        cells.extend(spare.take(problem.cell_count() - cells.len()));
        Ok(Self { cells, problem, ..Self::default() })
    }

    /// A position's undecided cells, named `ROW,COL`, with a constraint for each clue that bears on them. Its flags
    /// are mines, and are taken off the clues and the total.
    pub(crate) fn of_position(position: &Position) -> Self {
        let (grid, tiles) = (position.grid(), position.tiles());
        let hidden: Vec<usize> = (0..grid.area()).filter(|&cell| tiles[cell] == Tile::Hidden).collect();
        let is_mine = |&cell: &usize| matches!(tiles[cell], Tile::Flag | Tile::Mine);
        let left = position.mines().map(|total| total.checked_sub((0..grid.area()).filter(is_mine).count()));
        let prior =
            left.flatten().map(Prior::Total).or_else(|| position.density().cloned().map(Prior::Density));
        let mut problem = Problem::blank(hidden.len(), prior.unwrap_or_default());
        for (cell, &tile) in tiles.iter().enumerate() {
            let Tile::Open(shown) = tile else { continue };
            let around = grid.neighbours(cell);
            let open: Vec<usize> = around.iter().filter_map(|near| hidden.binary_search(near).ok()).collect();
            // Too many flags are as impossible as too many mines.
            let mines =
                usize::from(shown).checked_sub(around.into_iter().filter(is_mine).count()).unwrap_or(9);
            if !open.is_empty() || mines > 0 {
                problem.push_clue(open, mines);
            }
        }
        if left == Some(None) {
            problem.push_clue([], 1);
        }
        let name = |cell: usize| format!("{},{}", grid.cell(cell).row, grid.cell(cell).col);
        Self { cells: hidden.into_iter().map(name).collect(), problem, ..Self::default() }
    }

    /// One line of JSON, without a line ending.
    pub(crate) fn to_line(&self, name: &str) -> String {
        self.to_graded_line(name, None)
    }

    /// The same, with each prior of a cell in lowest whole numbers. That changes no answer but `log_weight`.
    pub(crate) fn to_unscaled_line(&self, name: &str) -> String {
        let mut unscaled = self.clone();
        unscaled.problem.prior_units.clear();
        unscaled.to_line(name)
    }

    /// As [`Self::to_line`], with a note of its hardness.
    pub(crate) fn to_graded_line(&self, name: &str, hardness: Option<Value>) -> String {
        let cell = |(cell, name): (usize, &String)| {
            let prior = Vec::from_iter(self.problem.stated_prior(cell).iter().map(ToString::to_string));
            let mut fields = serde_json::Map::new();
            fields.extend((prior != ["1", "1"]).then(|| ("prior".into(), json!(prior))));
            fields.extend(self.places.get(&cell).map(|place| ("at".into(), json!(place))));
            if fields.is_empty() {
                return json!(name);
            }
            fields.insert("name".into(), json!(name));
            fields.into()
        };
        let is_plain = self.level.is_none() && self.titles.is_empty() && self.places.is_empty();
        let solution = self.level.as_ref().and_then(|level| level.solution.as_ref());
        let solution = solution
            .map(|it| self.cells.iter().cloned().zip(it.iter().map(|&it| Whole(it.into()))).collect());
        let written = WrittenProblem {
            hardness,
            solution,
            mineproof_problem: Whole(if is_plain { 1 } else { VERSION }),
            name: Some(name.to_owned()).filter(|name| !name.is_empty()),
            mines: self.problem.prior.total().map(Whole),
            cells: self
                .cells
                .iter()
                .enumerate()
                .map(cell)
                .map(|cell| to_raw_value(&cell).expect("it is JSON"))
                .collect(),
            constraints: (0..self.problem.clue_count())
                .map(|index| Json(self.written_constraint(index)))
                .collect(),
        };
        serde_json::to_string(&written).expect("strings and numbers are valid JSON")
    }

    fn written_constraint(&self, index: usize) -> Value {
        let level = self.level.as_ref().filter(|level| index < level.after.len());
        let Constraint { terms, sums } =
            level.map_or(&self.problem, |level| &level.problem).constraint(index);
        let mut written =
            json!({ "cells": Vec::from_iter(terms.iter().map(|&(cell, _)| &self.cells[cell])) });
        self.titles.get(&index).inspect(|name| written["name"] = json!(name));
        level
            .and_then(|level| level.after[index])
            .inspect(|&cell| written["after"] = json!(self.cells[cell]));
        if terms.iter().any(|&(_, weight)| weight != 1) {
            written["weights"] = terms.iter().map(|&(_, weight)| weight).collect();
        }
        match &sums[..] {
            // The format has no empty list of sums, so this is one that no layout reaches.
            [] => written["sum"] = i64::MAX.into(),
            [only] if only.start() == only.end() => written["sum"] = json!(only.start()),
            [only] => (written["min"], written["max"]) = (json!(only.start()), json!(only.end())),
            // Several ranges come only from a list, so they are no longer than that was.
            _ => written["sum"] = sums.into_iter().flatten().collect(),
        }
        written
    }
}

fn impossible() -> Problem {
    let mut problem = Problem::default();
    problem.push_clue([], 1);
    problem
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_prior_and_constraint_reads_back_as_it_was_written() {
        let text = r#"{"mineproof_problem":1,"mines":2,"cells":["a",{"name":"b","prior":["1/2","0","3"]},"c"],
            "constraints":[{"cells":["a","b"],"sum":1},{"cells":["c","a"],"weights":[-4,6],"max":2},
            {"cells":["b","c"],"sum":[3,0,2]},{"cells":["a"],"min":1},{"cells":["a","c"],"sum":-1}]}"#;
        let first: NamedProblem = text.parse().unwrap();
        let second: NamedProblem = first.to_line("").parse().unwrap();
        assert_eq!((&first.cells, &first.problem.prior), (&second.cells, &second.problem.prior));
        (0..3)
            .for_each(|cell| assert_eq!(first.problem.stated_prior(cell), second.problem.stated_prior(cell)));
        assert!(first.to_line("").contains(r#"["1/2","0","3"]"#));
        for index in 0..5 {
            let [first, second] = [&first, &second].map(|it| it.problem.constraint(index));
            assert_eq!(first.terms, second.terms);
            (-9..9).for_each(|sum| assert_eq!(first.allows_any(sum, sum), second.allows_any(sum, sum)));
        }
        let odd =
            r#"{"mineproof_problem":1,"cells":["a"],"constraints":[{"cells":["a"],"weights":[2],"sum":1}]}"#;
        let odd: NamedProblem = odd.parse::<NamedProblem>().unwrap().to_line("").parse().unwrap();
        assert!(!odd.problem.constraint(0).allows_any(-9, 9));
    }
}
