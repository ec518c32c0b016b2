//! Boards for calibration: wide enough that bonds are cut, and quick to count exactly.

use mineproof::{Cell, Grid, Position, Tile, Topology};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The prior of a board. The ends of the range of totals are left for the exact engine to find.
#[derive(Debug, Clone, Copy)]
pub enum PriorChoice {
    Uniform,
    /// This fraction is the chance of a mine.
    Density(u64, u64),
    /// The total of the layout that the clues came from.
    Laid,
    /// This many more than the fewest mines that the clues allow.
    AboveFewest(usize),
    /// This many fewer than the most mines that the clues allow.
    BelowMost(usize),
    /// The total that lies this share of the way from the fewest mines to the most.
    Within(f64),
}

impl PriorChoice {
    /// A density between 1e-1 and 1e-9 from 0 or from 1.
    pub fn extreme(random: &mut ChaCha8Rng) -> Self {
        let whole = 10f64.powf(random.random_range(1f64..3.0).powi(2)) as u64;
        Self::Density(if random.random() { 1 } else { whole - 1 }, whole)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Square {
    Mine,
    Hidden,
    Open,
}

type Squares = Vec<Vec<Square>>;

pub const FAMILIES: [&str; 11] = [
    "lattice",
    "scatter",
    "hex",
    "wires",
    "tiles",
    "ends",
    "near ends",
    "fixed total",
    "large",
    "knight, torus",
    "extreme density",
];

/// A board of a family, with the total of its layout, and the prior to use.
pub fn draw(family: &str, random: &mut ChaCha8Rng) -> (Position, PriorChoice) {
    let squares = match family {
        "lattice" => lattice(random, 13..=19),
        "scatter" => scatter(random, 16..=28),
        "hex" if random.random() => lattice(random, 15..=23),
        "hex" => scatter(random, 16..=28),
        "wires" => wires(random),
        "tiles" => tiles(random),
        "ends" | "near ends" | "extreme density" => match random.random_range(0..6) {
            0 => scatter(random, 14..=22),
            1 => wires(random),
            2 => tiles(random),
            _ => lattice(random, 11..=17),
        },
        "fixed total" => fixed_total(random),
        "large" if random.random() => lattice(random, 17..=21),
        "large" => scatter(random, 30..=40),
        _ => scatter(random, 9..=12),
    };
    let gap = if family == "ends" { 0 } else { random.random_range(1..=5) };
    let prior = match (family, random.random_range(0..6)) {
        ("ends" | "near ends", 0..3) => PriorChoice::AboveFewest(gap),
        ("ends" | "near ends", _) => PriorChoice::BelowMost(gap),
        ("extreme density", _) => PriorChoice::extreme(random),
        ("fixed total", _) | (_, 0..4) => PriorChoice::Laid,
        (_, 4) => PriorChoice::Density(random.random_range(2..=90), 100),
        _ => PriorChoice::Uniform,
    };
    let topology = match family {
        "hex" => Topology::Hex,
        "knight, torus" if random.random() => Topology::Knight,
        "knight, torus" => Topology::Torus,
        _ => Topology::Square,
    };
    (position(&squares, topology), prior)
}

/// A square lattice with this share of its hidden cells mined.
pub fn wide_lattice(side: usize, density: f64) -> Position {
    let random = &mut ChaCha8Rng::seed_from_u64(side as u64);
    position(
        &deal(random, (side, side), density, |_, row, col| row % 2 == 1 && col % 2 == 1),
        Topology::Square,
    )
}

type Sides = std::ops::RangeInclusive<usize>;

fn fill(
    random: &mut ChaCha8Rng,
    sides: Sides,
    open: impl Fn(&mut ChaCha8Rng, usize, usize) -> bool,
) -> Squares {
    let (height, width) = (random.random_range(sides.clone()), random.random_range(sides));
    let density = random.random_range(0.18..0.5);
    deal(random, (height, width), density, open)
}

fn deal(
    random: &mut ChaCha8Rng,
    (height, width): (usize, usize),
    density: f64,
    open: impl Fn(&mut ChaCha8Rng, usize, usize) -> bool,
) -> Squares {
    let mut square = |row, col| match (open(random, row, col), random.random_bool(density)) {
        (true, _) => Square::Open,
        (false, true) => Square::Mine,
        (false, false) => Square::Hidden,
    };
    (0..height).map(|row| (0..width).map(|col| square(row, col)).collect()).collect()
}

fn lattice(random: &mut ChaCha8Rng, sides: Sides) -> Squares {
    fill(random, sides, |_, row, col| row % 2 == 1 && col % 2 == 1)
}

fn scatter(random: &mut ChaCha8Rng, sides: Sides) -> Squares {
    let shown = random.random_range(0.15..0.3);
    fill(random, sides, |random, _, _| random.random_bool(shown))
}

/// Clues in the middle of each 3x3 block add up to the total, and further clues join the blocks.
fn fixed_total(random: &mut ChaCha8Rng) -> Squares {
    let side = 3 * random.random_range(5..=7);
    let further = random.random_range(0.08..0.18);
    fill(random, side..=side, |random, row, col| {
        (row % 3 == 1 && col % 3 == 1) || random.random_bool(further)
    })
}

/// A lattice, crossed by wires. A wire is two open rows with a hidden one between them, whose every
/// third cell is alike, so that it carries a value across the whole board.
fn wires(random: &mut ChaCha8Rng) -> Squares {
    let mut squares = lattice(random, 17..=25);
    let (height, width) = (squares.len(), squares[0].len());
    let mut row = random.random_range(2..5);
    while row + 2 < height {
        let (phase, step) = (random.random_range(0..3), random.random_range(4..8));
        let (start, end) = (random.random_range(0..4), width - random.random_range(0..4));
        #[expect(clippy::needless_range_loop, reason = "each column is written in four rows")]
        for col in start..end {
            let middle = if col % 3 == phase { Square::Mine } else { Square::Hidden };
            // The walls end short of the wire, so that its value meets the lattice.
            let is_walled = col > start && col + 1 < end;
            for (offset, square) in
                [Square::Hidden, Square::Open, middle, Square::Open].into_iter().enumerate()
            {
                if offset == 2 || is_walled {
                    squares[row + offset - 2][col] = square;
                }
            }
        }
        row += step;
    }
    if random.random() {
        squares = (0..width).map(|col| squares.iter().map(|row| row[col]).collect()).collect();
    }
    squares
}

/// One small tile repeated, with a few flaws: the clues repeat, and the layouts often come in a few
/// phases that differ all over the board.
fn tiles(random: &mut ChaCha8Rng) -> Squares {
    let tile = loop {
        let tile = fill(random, 2..=4, |random, _, _| random.random_bool(0.35));
        let share = |kind| {
            let count = tile.iter().flatten().filter(|&&square| square == kind).count();
            count as f64 / (tile.len() * tile[0].len()) as f64
        };
        if (0.25..=0.5).contains(&share(Square::Open))
            && share(Square::Mine) > 0.0
            && share(Square::Hidden) > 0.0
        {
            break tile;
        }
    };
    let flaws = [0.0, 0.0, 0.01, 0.04][random.random_range(0..4)];
    let mut squares = scatter(random, 12..=17);
    for (row, line) in squares.iter_mut().enumerate() {
        for (col, square) in line.iter_mut().enumerate() {
            if !random.random_bool(flaws) {
                *square = tile[row % tile.len()][col % tile[0].len()];
            }
        }
    }
    squares
}

fn position(squares: &Squares, topology: Topology) -> Position {
    let grid =
        Grid::new(squares[0].len(), squares.len()).expect("the sides are small").with_topology(topology);
    let is_mine = |cell: &Cell| squares[cell.row][cell.col] == Square::Mine;
    let tile = |cell: Cell| match squares[cell.row][cell.col] {
        Square::Open => Tile::Open(grid.neighbours_of(cell).filter(is_mine).count() as u8),
        _ => Tile::Hidden,
    };
    let mines = grid.cells().filter(is_mine).count();
    Position::new(grid, grid.cells().map(tile).collect(), Some(mines)).expect("there is a tile for each cell")
}
