//! A question in the words of the command line, which every face shares, and its answer as plain data.

use rustc_hash::FxHashMap;

use crate::analysis::{Assumption, Compiled, Distribution, LayoutList};
use crate::board::{Cell, Grid};
use crate::budget::Limit;
use crate::error::{Error, Result};
use crate::problem::Constraint;
use crate::{BigRational, MAX_CELLS};

/// What users call the cells.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Labels<'a> {
    Grid(Grid),
    Names(&'a [String]),
}

/// Cells are written as words between spaces: names, or `ROW,COL` and rectangles such as `3,3:4,5`.
#[derive(Debug, Clone)]
pub(crate) enum Question {
    Joint(String),
    MinesIn(String),
    List(usize),
}

pub(crate) enum QueryResult {
    Joint(Vec<usize>, Distribution<Vec<u8>>),
    MinesIn(Distribution<usize>),
    List(LayoutList),
}

#[expect(clippy::large_enum_variant, reason = "there is one for each position, and it is seldom moved")]
pub(crate) enum QueryAnswer {
    Found {
        given: BigRational,
        layouts: Option<crate::BigUint>,
        finding: QueryResult,
    },
    /// Whether it is the assumptions that cannot hold, and not the problem itself.
    Inconsistent {
        by_assumptions: bool,
    },
    Stopped(Limit),
}

impl Labels<'_> {
    pub fn name(self, cell: usize) -> String {
        match self {
            Self::Grid(grid) => grid.cell(cell).to_string(),
            Self::Names(names) => names[cell].clone(),
        }
    }

    /// The numbers of the cells that `words` name.
    pub fn cells<'w>(self, words: impl IntoIterator<Item = &'w str>) -> Result<Vec<usize>> {
        let grid = match self {
            Self::Grid(grid) => grid,
            Self::Names(names) => {
                let numbers: FxHashMap<&str, usize> = names.iter().map(String::as_str).zip(0..).collect();
                let unknown = |word| Error::Invalid(format!("the problem has no cell named {word:?}"));
                return words
                    .into_iter()
                    .map(|it| numbers.get(it).copied().ok_or_else(|| unknown(it)))
                    .collect();
            }
        };
        let mut cells = Vec::new();
        for word in words {
            let (first, last) = word.split_once(':').unwrap_or((word, word));
            let (a, b): (Cell, Cell) = (first.parse()?, last.parse()?);
            grid.checked_index(a).and(grid.checked_index(b))?;
            let cols = a.col.min(b.col)..=a.col.max(b.col);
            let rows = a.row.min(b.row)..=a.row.max(b.row);
            cells.extend(rows.flat_map(|row| cols.clone().map(move |col| grid.index(Cell::new(row, col)))));
            if cells.len() > MAX_CELLS {
                return Err(Error::Invalid(format!("more than {MAX_CELLS} cells are named")));
            }
        }
        Ok(cells)
    }

    /// Adds assumptions that are written as `CELL=VALUE`. In a problem with no grid, `=N` is a number of mines.
    pub fn assume(self, compiled: &Compiled, assumptions: &[String]) -> Result<Compiled> {
        if let Self::Grid(_) = self {
            return compiled
                .assume(&assumptions.iter().map(|it| it.parse()).collect::<Result<Vec<Assumption>>>()?);
        }
        compiled.constrain(self.constraints(assumptions)?)
    }

    /// As [`Self::assume`], for a problem with no grid.
    pub fn constraints(self, assumptions: &[String]) -> Result<Vec<Constraint>> {
        let constraint = |text: &String| {
            let wrong = || {
                Error::Invalid(format!(
                    "{text:?} is no assumption: write NAME=mine, =safe, or =N for N mines"
                ))
            };
            let (name, value) = text.rsplit_once('=').ok_or_else(wrong)?;
            let cell = self.cells([name])?[0];
            Ok(match value {
                "mine" => Constraint::new([(cell, 1)], [1..=i64::MAX]),
                "safe" => Constraint::exactly([cell], 0),
                mines => Constraint::exactly([cell], mines.parse().map_err(|_| wrong())?),
            })
        };
        assumptions.iter().map(constraint).collect()
    }
}

impl Question {
    /// The cells that it asks about. Finding them first spares a count if one is misspelt.
    pub fn cells(&self, labels: Labels) -> Result<Vec<usize>> {
        let (Self::Joint(text) | Self::MinesIn(text)) = self else { return Ok(Vec::new()) };
        let cells = labels.cells(text.split_whitespace())?;
        if cells.is_empty() { Err(Error::Invalid("name at least one cell".into())) } else { Ok(cells) }
    }

    /// `compiled` must have been counted exactly for a list to say how many layouts there are.
    pub fn ask(&self, compiled: &Compiled, labels: Labels, assumptions: &[String]) -> Result<QueryAnswer> {
        let cells = self.cells(labels)?;
        let assumed = (!assumptions.is_empty()).then(|| labels.assume(compiled, assumptions)).transpose()?;
        let asked = assumed.as_ref().unwrap_or(compiled);
        if asked.is_consistent() == Ok(false) {
            return Ok(QueryAnswer::Inconsistent { by_assumptions: compiled.is_consistent() != Ok(false) });
        }
        let given = match asked.given() {
            Ok(given) => given,
            Err(limit) => return Ok(QueryAnswer::Stopped(limit)),
        };
        let finding = match self {
            Self::Joint(_) => {
                asked.joint(cells.iter().copied())?.map(|table| QueryResult::Joint(cells, table))
            }
            Self::MinesIn(_) => asked.mines_in(cells)?.map(QueryResult::MinesIn),
            Self::List(most) => asked.list(*most)?.map(QueryResult::List),
        };
        let found = |finding| QueryAnswer::Found { given, layouts: asked.layouts().cloned(), finding };
        Ok(finding.map_or_else(QueryAnswer::Stopped, found))
    }
}
