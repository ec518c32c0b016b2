//! How the cells of an endgame lie, and when two positions on them are the same game.

use rustc_hash::FxHashMap;

use super::counted::CountedPosition;
use crate::board::{Cell, Topology};
use crate::problem::NONE;

/// A cell's *view* of some layouts is its entry if that is the same in all. Otherwise it is one of these two.
pub(super) const UNDECIDED: u8 = 10;
pub(super) const TELLING: u8 = 11;
/// The shifts of a larger torus take too long to check.
const MOST_SHIFTS: usize = 256;

/// A *column* is a cell's place in `cells`.
#[derive(Debug)]
pub(super) struct Shape {
    pub cells: Vec<usize>,
    /// By cell.
    pub columns: FxHashMap<usize, usize>,
    /// By column, as columns.
    pub neighbours: Vec<Vec<usize>>,
    /// By column: whether a clue of the position covers it.
    is_clued: Vec<bool>,
    /// The permutations of the columns that change nothing in the game. The first is the identity.
    symmetries: Vec<Vec<usize>>,
}

impl Shape {
    pub fn new(cells: Vec<usize>, counted: &CountedPosition) -> Self {
        let columns: FxHashMap<usize, usize> = cells.iter().copied().zip(0..).collect();
        let column = |cell: usize| columns.get(&cell).copied();
        let neighbours: Vec<Vec<usize>> =
            cells.iter().map(|&cell| counted.around.of(cell).filter_map(column).collect()).collect();
        let clues_under = |map: &dyn Fn(usize) -> usize| {
            let moved = |places: &[u32]| sorted(places.iter().map(|&it| map(counted.frontier[it as usize])));
            sorted(counted.all_clues().map(|(places, mines)| (moved(places), mines)))
        };
        let (grid, mut symmetries) = (counted.grid, vec![Vec::from_iter(0..cells.len())]);
        let (height, width) = (grid.height(), grid.width());
        let wraps = grid.topology() == Topology::Torus && cells.len() == grid.area();
        let shifts = if wraps && cells.len() <= MOST_SHIFTS { cells.len() } else { 1 };
        // Each reflection, turn and shift is only a candidate: a hexagonal board, or a clue, may not allow it.
        for (shift, turn) in (0..shifts).flat_map(|shift| (0..8).map(move |turn| (grid.cell(shift), turn))) {
            let map = |index: usize| {
                let Cell { row, col } = grid.cell(index);
                let (row, col) = if turn & 4 != 0 && height == width { (col, row) } else { (row, col) };
                let row = if turn & 2 != 0 { height - 1 - row } else { row };
                let col = if turn & 1 != 0 { width - 1 - col } else { col };
                grid.index(Cell::new((row + shift.row) % height, (col + shift.col) % width))
            };
            let image = |&cell: &usize| {
                column(map(cell)).filter(|_| counted.is_undecided(cell) == counted.is_undecided(map(cell)))
            };
            let Some(images) = cells.iter().map(image).collect::<Option<Vec<usize>>>() else { continue };
            let keeps_neighbours = |(around, &image): (&Vec<usize>, &usize)| {
                around.iter().all(|&other| neighbours[image].contains(&images[other]))
            };
            if !symmetries.contains(&images)
                && neighbours.iter().zip(&images).all(keeps_neighbours)
                && clues_under(&map) == clues_under(&|cell| cell)
            {
                symmetries.push(images);
            }
        }
        let is_clued = cells.iter().map(|&cell| counted.places[cell] != NONE).collect();
        Self { cells, columns, neighbours, is_clued, symmetries }
    }

    /// Whether no symmetry takes this cell to an earlier column.
    pub fn is_first_of_its_kind(&self, cell: usize) -> bool {
        let column = self.columns[&cell];
        self.symmetries.iter().all(|images| images[column] >= column)
    }

    /// Appends the key of the position with these views. It holds only what bears on the rest of the game: the
    /// undecided cells, what each number still needs of them, and how many mines are found. So positions that
    /// differ in a finished part, or by a symmetry, have one key. No key is all zeros.
    pub fn push_key(&self, views: &[u8], codes: &mut Vec<u8>, keys: &mut Vec<u32>) {
        // Mines are summed in the low half of a byte, and undecided cells in the high half.
        let weight = |view: u8| u8::from(view == 0) + 16 * u8::from(view == UNDECIDED);
        codes.clear();
        codes.extend(self.neighbours.iter().enumerate().map(|(column, around)| match views[column] {
            0 => u8::from(self.is_clued[column]),
            UNDECIDED => 2,
            TELLING => 3,
            entry => match around.iter().map(|&other| weight(views[other])).sum() {
                ..16 => 0,
                sum => 3 + entry - sum % 16,
            },
        }));
        let code = |&column: &usize| codes[column];
        let least = self.symmetries.iter().min_by(|a, b| a.iter().map(code).cmp(b.iter().map(code)));
        let word = |columns: &[usize]| columns.iter().fold(0, |word, it| word << 4 | u32::from(code(it)));
        keys.extend(least.expect("the identity is a symmetry").chunks(8).map(word));
        keys.push(1 + views[..self.cells.len()].iter().filter(|&&view| view == 0).count() as u32);
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    items
}
