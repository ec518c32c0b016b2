//! An optimal strategy, written out click by click.

use std::collections::BTreeMap;

use super::counted::CountedPosition;
use super::endgame::Endgame;
use crate::board::Cell;
use crate::budget::Limit;

/// One step of a strategy, which is a list of them and starts at the first.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The cells to open, in order. A zero may have opened some already.
    pub open: Vec<Cell>,
    /// Each number that the last of them may show, with the index of the step that follows. If there are none,
    /// the cells were all that is left to open.
    pub next: Vec<(u8, usize)>,
}

impl Step {
    /// What a strategy on so many cells takes for each layout, at most, with its text.
    pub(super) fn bytes(cells: usize) -> usize {
        400 + 32 * cells
    }
}

/// Best play on these layouts, which starts with the `first` column if there is one.
pub(super) fn steps(
    endgame: &mut Endgame,
    counted: &CountedPosition,
    layouts: Vec<u32>,
    mut first: Option<usize>,
) -> Result<Vec<Step>, Limit> {
    let (table, cell) = (endgame.table, |index: usize| counted.grid.cell(index));
    let cells = &table.shape.cells;
    let apart = counted.safe.iter().filter(|safe| !cells.contains(safe));
    let mut steps = vec![Step { open: apart.map(|&safe| cell(safe)).collect(), next: Vec::new() }];
    let mut waiting = vec![(0, layouts, Vec::from_iter(0..cells.len()))];
    while let Some((at, layouts, mut closed)) = waiting.pop() {
        let column = first.take().or_else(|| {
            let wins = endgame.wins(layouts.iter().copied(), 0).least;
            (wins > 1).then(|| endgame.best(layouts.iter().copied(), wins - 1).1).flatten()
        });
        endgame.limit.map_or(Ok(()), Err)?;
        let Some(column) = column else {
            // Only one layout can be won, so any will do.
            let safe = closed.iter().filter(|&&column| table.entry(layouts[0], column) != 0);
            steps[at].open.extend(safe.map(|&column| cell(cells[column])));
            continue;
        };
        steps[at].open.push(cell(cells[column]));
        closed.retain(|&other| other != column);
        let found = counted.around.of(cells[column]).filter(|&other| counted.risks[other] == 1.0).count();
        let mut parts = BTreeMap::<u8, Vec<u32>>::new();
        for layout in layouts.into_iter().filter(|&layout| table.entry(layout, column) != 0) {
            let number = usize::from(table.entry(layout, column)) - 1 + found;
            parts.entry(number as u8).or_default().push(layout);
        }
        for (number, part) in parts {
            let next = steps.len();
            steps[at].next.push((number, next));
            steps.push(Step::default());
            waiting.push((next, part, closed.clone()));
        }
    }
    Ok(steps)
}
