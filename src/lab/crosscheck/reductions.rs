//! Smaller positions that are like a given one.
//!
//! Cutting a board changes what its clues count, and would nearly always leave an impossible board. So
//! a possible position is cut together with one layout that fits it, and its clues are read off again.

use std::iter::{once, successors};
use std::ops::Range;

use crate::analysis::Options;
use crate::board::{Cell, Grid, Position, Tile};
use crate::play::Dice;
use crate::problem::Problem;
use crate::solve::LayoutSampler;

/// What shrinking lowers: the area first, then the cells that show something, the total and the clues.
pub(super) fn size(position: &Position) -> (usize, usize, Option<usize>, usize) {
    let tiles = position.tiles();
    let shown = tiles.iter().filter(|&&tile| tile != Tile::Hidden).count();
    let clues = tiles.iter().map(|&tile| if let Tile::Open(clue) = tile { clue.into() } else { 0 }).sum();
    (tiles.len(), shown, position.mines(), clues)
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    /// Keep only the surroundings of the cell to blame.
    Focus,
    /// Take out a run of rows or of columns.
    Crop,
    /// Hide a run of clues and flags.
    Hide,
    LowerTotal,
    /// Take one mine away, with its flag and its share of the clues; or else lower one clue.
    Thin,
}

impl Step {
    pub const ALL: [Self; 5] = [Self::Focus, Self::Crop, Self::Hide, Self::LowerTotal, Self::Thin];
}

pub(super) struct Reducer<'a> {
    position: &'a Position,
    blamed: Option<Cell>,
    /// The mines of a layout that fits; failing that, of one that fits the clues; failing that, the flags.
    mines: Vec<bool>,
}

type Candidates<'a> = Box<dyn Iterator<Item = Position> + 'a>;

impl<'a> Reducer<'a> {
    pub fn new(position: &'a Position, blamed: Option<Cell>, options: &Options) -> Self {
        let sampler = |position: &Position| {
            LayoutSampler::new(&Problem::of(position, options).ok()?, false, &options.budget()).ok()?
        };
        let sampler = sampler(position).or_else(|| sampler(&position.clone().with_mines(None)));
        let mines = match sampler {
            Some(sampler) => {
                sampler.sample(Dice::new(0, b"shrink", 0).rng()).into_iter().map(|mines| mines > 0).collect()
            }
            None => position.tiles().iter().map(|&tile| tile == Tile::Flag).collect(),
        };
        Self { position, blamed, mines }
    }

    /// The boldest first.
    pub fn candidates(&self, step: Step) -> Candidates<'_> {
        let grid = self.position.grid();
        let (height, width) = (grid.height(), grid.width());
        match step {
            Step::Focus => Box::new(self.blamed.into_iter().flat_map(move |cell| {
                [1, 2, 3, 5, 8].into_iter().flat_map(move |reach| {
                    let near = |at: usize, side: usize| at.saturating_sub(reach)..side.min(at + reach + 1);
                    self.cut(near(cell.row, height).collect(), near(cell.col, width).collect())
                })
            })),
            Step::Crop => Box::new(halvings(height.max(width) / 2).flat_map(move |length| {
                let rows = runs(height, length).map(move |run| (without(height, run), (0..width).collect()));
                let cols = runs(width, length).map(move |run| ((0..height).collect(), without(width, run)));
                rows.chain(cols).flat_map(|(rows, cols)| self.cut(rows, cols))
            })),
            Step::Hide => self.hidings(),
            Step::LowerTotal => Box::new(self.position.mines().into_iter().flat_map(move |total| {
                halvings(total).map(move |less| self.position.clone().with_mines(Some(total - less)))
            })),
            Step::Thin => Box::new((0..grid.area()).filter_map(|index| self.thinned(index))),
        }
    }

    fn hidings(&self) -> Candidates<'_> {
        let tiles = self.position.tiles();
        let shown: Vec<usize> = (0..tiles.len()).filter(|&index| tiles[index] != Tile::Hidden).collect();
        let count = shown.len();
        let starts =
            move |length| (0..count).step_by(length).map(move |start| start..count.min(start + length));
        Box::new(halvings(count).flat_map(starts).map(move |run| {
            let mut position = self.position.clone();
            shown[run].iter().for_each(|&index| position.set(index, Tile::Hidden));
            position
        }))
    }

    fn thinned(&self, index: usize) -> Option<Position> {
        let mut position = self.position.clone();
        let mut lower = |index| {
            if let Tile::Open(clue @ 1..) = position.tiles()[index] {
                position.set(index, Tile::Open(clue - 1));
            }
        };
        if !self.mines[index] {
            lower(index);
            return Some(position).filter(|position| position != self.position);
        }
        self.position.grid().neighbours(index).into_iter().for_each(lower);
        position.set(index, Tile::Hidden);
        Some(position.with_mines(self.position.mines().map(|total| total.saturating_sub(1))))
    }

    /// The board of these rows and columns, with each total that may keep the failure: less the mines
    /// that were cut off, as it was, and with as many safe hidden cells as before.
    fn cut(&self, rows: Vec<usize>, cols: Vec<usize>) -> Vec<Position> {
        let old = self.position.grid();
        let Ok(grid) = Grid::new(cols.len(), rows.len()) else { return Vec::new() };
        let grid = grid.with_topology(old.topology());
        let source: Vec<usize> =
            grid.cells().map(|at| old.index(Cell::new(rows[at.row], cols[at.col]))).collect();
        let mut position = Position::hidden(grid, None);
        if let Some(density) = self.position.density() {
            position = position.with_density(density.clone());
        }
        for (index, &from) in source.iter().enumerate() {
            let mut tile = self.position.tiles()[from];
            if let Tile::Open(clue) = &mut tile {
                let before = old.neighbours(from).iter().filter(|&&cell| self.mines[cell]).count();
                let after = grid.neighbours(index).iter().filter(|&&cell| self.mines[source[cell]]).count();
                *clue = (usize::from(*clue) + after).saturating_sub(before).min(8) as u8;
            }
            position.set(index, tile);
        }
        let Some(total) = self.position.mines() else { return vec![position] };
        let kept = source.iter().filter(|&&from| self.mines[from]).count();
        let lost = self.mines.iter().filter(|&&mine| mine).count() - kept;
        let covered = |position: &Position| position.tiles().iter().filter(|t| !t.is_open()).count();
        let fewer = [lost, 0, covered(self.position) - covered(&position)];
        fewer.into_iter().map(|less| position.clone().with_mines(Some(total.saturating_sub(less)))).collect()
    }
}

/// `from`, half of it, and so on down to 1.
pub(super) fn halvings(from: usize) -> impl Iterator<Item = usize> {
    successors(Some(from), |&length| Some(length / 2)).take_while(|&length| length > 0)
}

/// Runs of `length` within a side: the last one, then all from the start. None is the whole side.
fn runs(side: usize, length: usize) -> impl Iterator<Item = Range<usize>> {
    let last = side.saturating_sub(length);
    once(last)
        .chain((0..last).step_by(length))
        .filter(move |_| last > 0)
        .map(move |start| start..start + length)
}

fn without(side: usize, run: Range<usize>) -> Vec<usize> {
    (0..side).filter(|line| !run.contains(line)).collect()
}
