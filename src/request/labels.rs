//! Cells and assumptions in the words of the command line.

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::{Assumption, Cell, Compiled, Constraint, Grid, MAX_CELLS};

/// What users call the cells.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Labels<'a> {
    Grid(Grid),
    Names(&'a [String]),
}

impl Labels<'_> {
    #[cfg(feature = "python")]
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

    pub fn assume(self, compiled: &Compiled, assumptions: &[String]) -> Result<Compiled> {
        compiled.constrain(self.constraints(assumptions)?)
    }

    /// Assumptions that are written as `CELL=VALUE`. In a problem with no grid, `=N` is a number of mines.
    pub fn constraints(self, assumptions: &[String]) -> Result<Vec<Constraint>> {
        if let Self::Grid(grid) = self {
            return Assumption::constraints(
                &assumptions.iter().map(|it| it.parse()).collect::<Result<Vec<_>>>()?,
                grid,
            );
        }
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
