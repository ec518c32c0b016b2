//! The boards of a sweep over sizes and densities.

use std::str::FromStr;

use crate::board::Grid;
use crate::error::{Error, Result};
use crate::play::Board;

/// Densities are kept in billionths, so that a range's steps and its last value are exact.
const ONE: u64 = 1_000_000_000;
const MOST_STEPS: u64 = 10_000;

/// `WIDTHxHEIGHT`, or one number for a square.
pub fn size(text: &str) -> Result<Grid> {
    let sides: Option<Vec<usize>> =
        text.split(['x', 'X', '×']).map(|side| side.trim().parse().ok()).collect();
    match sides.as_deref() {
        Some(&[side]) => Grid::new(side, side),
        Some(&[width, height]) => Grid::new(width, height),
        _ => Err(Error::Invalid("expected WIDTHxHEIGHT, such as 30x16".into())),
    }
}

/// One density, or `FROM:TO:STEP` with both ends included.
#[derive(Debug, Clone)]
pub struct Densities(Vec<u64>);

impl Densities {
    pub fn shares(&self) -> impl Iterator<Item = f64> {
        self.0.iter().map(|&billionths| billionths as f64 / ONE as f64)
    }
}

impl FromStr for Densities {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let share = |text: &str| {
            let value = text.trim().parse::<f64>().ok().filter(|value| (0.0..=1.0).contains(value))?;
            Some((value * ONE as f64).round() as u64)
        };
        let invalid = |cause: &str| Err(Error::Invalid(cause.into()));
        match text.split(':').map(share).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[only]) => Ok(Self(vec![only])),
            Some(&[from, to, step]) if from > to || step == 0 => {
                invalid("in FROM:TO:STEP, FROM must be at most TO, and STEP above 0")
            }
            Some(&[from, to, step]) if (to - from) / step > MOST_STEPS => {
                invalid(&format!("a range may have at most {MOST_STEPS} steps"))
            }
            Some(&[from, to, step]) => Ok(Self((from..=to).step_by(step as usize).collect())),
            _ => invalid("expected a share from 0 to 1, such as 0.2, or FROM:TO:STEP, such as 0.1:0.3:0.02"),
        }
    }
}

/// Every size at every density, to the nearest mine. Densities that give the same board give it once.
pub fn boards(sizes: &[Grid], densities: &[Densities]) -> Result<Vec<Board>> {
    let at_each_density = |&grid: &Grid| {
        let mines = move |density: &u64| ((grid.area() as u64 * density + ONE / 2) / ONE) as usize;
        densities.iter().flat_map(|range| &range.0).map(move |density| Board::new(grid, mines(density)))
    };
    let mut boards = sizes.iter().flat_map(at_each_density).collect::<Result<Vec<_>>>()?;
    boards.dedup();
    Ok(boards)
}
