//! Solves small boards, and plays every layout with `best` and `safest` to see what they give away.
//!
//! Its arguments are boards of up to 64 cells, such as `5x5x6`. It prints a row of a table for each. `safest`
//! is left out where there are too many layouts to average over its ties.

use std::collections::{BTreeMap, HashMap};
use std::error::Error;

use mineproof::play::tuning::Best;
use mineproof::play::{AdviceOptions, Board, Effort, advise};
use mineproof::{Grid, Options, Position, Scope, Tile, analyze};

const MOST_TIED_LAYOUTS: usize = 50_000;

fn main() -> Result<(), Box<dyn Error>> {
    println!(
        "| board | layouts | perfect play wins | first click | perfect from a corner | `best` | `safest` |"
    );
    println!("|---|--:|--:|---|--:|--:|--:|");
    for board in std::env::args().skip(1) {
        let board: Board = board.parse()?;
        let (grid, mines) = (board.grid(), board.mines());
        if grid.area() > 64 || !(1..grid.area()).contains(&mines) {
            return Err(format!("{board}: give at most 64 cells, with a mine and a safe cell").into());
        }
        let mut options = AdviceOptions::default();
        (options.exact, options.analysis.time_limit, options.analysis.parallel) = (true, None, true);
        let advice = advise(&Position::hidden(grid, Some(mines)), &options)?;
        // The first click is the corner, so the mines are on the other cells.
        let layouts = choices(1, grid.area(), mines);
        let won = |rank: usize| {
            let win = advice.candidates.get(rank).and_then(|it| it.win.as_ref());
            let win = win.ok_or(format!("{board} was not solved within the memory limit"))?;
            Ok::<f64, Box<dyn Error>>(u32::try_from(win.numer() * layouts.len() / win.denom())?.into())
        };
        let corner = advice.candidates.iter().position(|it| it.cell == (0, 0).into()).unwrap_or(0);
        let (perfect, from_corner) = (won(0)?, won(corner)?);
        let around: Vec<u64> = grid
            .cells()
            .map(|cell| grid.neighbours_of(cell).map(|it| 1 << (it.row * grid.width() + it.col)).sum())
            .collect();
        let share = |wins: f64| format!("{:.3}%", 100.0 * wins / layouts.len() as f64);
        let play = |best| {
            share(Walk { grid, mines, around: &around, best, known: HashMap::new() }.open(0, 1, &layouts))
        };
        let best = play(Some(Best::new(Effort::SIMULATION.into())));
        let safest = if layouts.len() <= MOST_TIED_LAYOUTS { play(None) } else { String::new() };
        let (share, from_corner) = (share(perfect), share(from_corner));
        let (all, start) = (layouts.len(), advice.candidates[0].cell);
        println!("| {board} | {all} | {perfect} = {share} | {start} | {from_corner} | {best} | {safest} |");
    }
    Ok(())
}

/// Every way to put so many mines on the cells from `first` on. Sets of cells are bits.
fn choices(first: usize, area: usize, mines: usize) -> Vec<u64> {
    if mines == 0 {
        return vec![0];
    }
    let with = |cell: usize| choices(cell + 1, area, mines - 1).into_iter().map(move |rest| rest | 1 << cell);
    (first..=area - mines).flat_map(with).collect()
}

/// Plays all the layouts at once, as `best` if there is one, and otherwise as `safest`.
struct Walk<'a> {
    grid: Grid,
    mines: usize,
    around: &'a [u64],
    best: Option<Best>,
    /// By the open cells and the first layout that fits them.
    known: HashMap<(u64, u64), f64>,
}

impl Walk<'_> {
    fn cells(&self, set: u64) -> impl Iterator<Item = usize> + use<> {
        (0..self.around.len()).filter(move |cell| set >> cell & 1 == 1)
    }

    /// The layouts that are won after opening `cells`.
    fn open(&mut self, opened: u64, cells: u64, layouts: &[u64]) -> f64 {
        let (mut parts, clicked) = (BTreeMap::<Vec<u8>, Vec<u64>>::new(), Vec::from_iter(self.cells(cells)));
        for &layout in layouts.iter().filter(|&layout| layout & cells == 0) {
            let numbers = clicked.iter().map(|&cell| (layout & self.around[cell]).count_ones() as u8);
            parts.entry(numbers.collect()).or_default().push(layout);
        }
        parts.values().map(|part| self.wins(opened | cells, part)).sum()
    }

    /// The layouts that are won, on average over the ways to break ties.
    fn wins(&mut self, opened: u64, layouts: &[u64]) -> f64 {
        if layouts.len() == 1 {
            return 1.0;
        }
        if let Some(&wins) = self.known.get(&(opened, layouts[0])) {
            return wins;
        }
        let closed = !opened & u64::MAX >> (64 - self.around.len());
        let safe = layouts.iter().fold(closed, |safe, layout| safe & !layout);
        if safe != 0 {
            return self.open(opened, safe, layouts);
        }
        let guesses = self.best_guess(opened, layouts).map(|cell| vec![cell]).unwrap_or_else(|| {
            let risk = |cell: usize| (layouts.iter().filter(|&layout| layout >> cell & 1 == 1).count(), cell);
            let risks = Vec::from_iter(self.cells(closed).map(risk));
            let least = risks.iter().map(|it| it.0).min();
            risks.iter().filter(|it| Some(it.0) == least).map(|it| it.1).collect()
        });
        let wins = guesses.iter().map(|cell| self.open(opened, 1 << cell, layouts)).sum::<f64>()
            / guesses.len() as f64;
        self.known.insert((opened, layouts[0]), wins);
        wins
    }

    fn best_guess(&mut self, opened: u64, layouts: &[u64]) -> Option<usize> {
        let best = self.best.as_mut()?;
        let flags = layouts.iter().fold(u64::MAX, |flags, layout| flags & layout);
        let tile = |(cell, around): (usize, &u64)| match (opened >> cell & 1, flags >> cell & 1) {
            (1, _) => Tile::Open((layouts[0] & around).count_ones() as u8),
            (_, 1) => Tile::Flag,
            _ => Tile::Hidden,
        };
        let tiles = self.around.iter().enumerate().map(tile).collect();
        let position =
            Position::new(self.grid, tiles, Some(self.mines)).expect("there is a tile for each cell");
        let mut options = Options::default();
        (options.scope, options.arithmetic) = (Scope::Probabilities, mineproof::Arithmetic::Float);
        let analysis = analyze(&position, &options).expect("the options are valid");
        Some(best.choose(&position, &analysis).expect("a cell is undecided").cell)
    }
}
