//! Boards that are built to fool the estimate: their layouts come in phases, and one that matters looks negligible
//! from each side.
//!
//! A *wire* is a line `H1H1H`, whose hidden cells have two layouts. Wires run across the board, and are joined into
//! one or more *nets* by a wire down each side. A *gadget* is a few clues and cells between two wires, which have more
//! layouts in one phase than in the other. The gadgets near the edge favour one phase, and those further in the other.

use mineproof::{Grid, Position, Tile, Topology};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::boards::PriorChoice;

pub const FAMILIES: [&str; 7] = [
    "nested phases",
    "joint phases",
    "tied phases",
    "wrapped phases",
    "steep phases",
    "thick phases",
    "leaky phases",
];

/// Two gadgets that favour opposite phases. Their second column lies under every other cell of a wire.
type Gadgets = [&'static [&'static str]; 2];
/// These favour a value of the wire above by 3, by their number or by their place. Only the second pair is still
/// opposed at an extreme density.
const BY_NUMBER: Gadgets = [&[" 1", "HHH"], &[" 3", "HHH"]];
const BY_PLACE: Gadgets = [&[" 1", "HHH"], &["   1", "  HHH"]];
/// These favour unlike or like values of the two wires by 2, and so leave each wire as likely to have either value.
const JOINT: Gadgets =
    [&[" 1", " H", " H2H", " H", " 1", " H", " 1"], &[" 1", " H", " H2H", "   H", "   1", "   H", "   1"]];

type Rows = Vec<Vec<Tile>>;

/// A seed for each part of a board, so that a search can change one part and keep the rest.
#[derive(Debug, Clone, Copy)]
pub struct Design {
    family: &'static str,
    seeds: [u64; 7],
}

impl Design {
    pub fn new(family: &'static str, random: &mut ChaCha8Rng) -> Self {
        Self { family, seeds: random.random() }
    }

    pub fn mutated(mut self, random: &mut ChaCha8Rng) -> Self {
        self.seeds[random.random_range(0..self.seeds.len())] = random.random();
        self
    }

    /// The board, which may be impossible, and the prior to use.
    pub fn draw(&self) -> (Position, PriorChoice) {
        let [mut mix, mut shape, mut links, mut rings, mut filling, mut flaws, mut prior] =
            self.seeds.map(ChaCha8Rng::seed_from_u64);
        // A board has the trait of its family, and now and then those of others.
        let [is_nested, is_joint, is_tied, is_wrapped, is_steep, is_thick, is_leaky] =
            FAMILIES.map(|family| mix.random_bool(0.12) || family == self.family);
        // On a torus, the board is shifted so that its wires cross the edges.
        let is_torus = is_wrapped && shape.random_bool(0.3);
        let sizes = if is_joint { 11..=15 } else { 8..=14 };
        let (bands, periods) = (shape.random_range(sizes.clone()), shape.random_range(sizes) + 2);
        let gadgets = match (is_joint, !is_thick && (is_steep || shape.random())) {
            (true, _) => JOINT,
            (false, true) => BY_PLACE,
            (false, false) => BY_NUMBER,
        };
        let sides = sides(bands, periods, is_nested, &mut rings);
        let (width, nets) = (4 * periods + 1, links.random_range(0..4));

        let mut rows = Rows::new();
        for band in 0..=bands {
            let top = rows.len();
            let is_lattice = is_tied && (band == bands / 2 || filling.random_bool(0.08));
            let height = if is_lattice {
                11
            } else if is_joint {
                7
            } else {
                3
            };
            rows.extend(vec![vec![Tile::Safe; width]; if band == bands { 1 } else { height + 1 }]);
            (0..width).for_each(|col| rows[top][col] = wire(col));
            let joins = match nets {
                0 => [links.random_bool(0.7), links.random_bool(0.3)],
                _ if is_joint || (is_nested && nets == 1) => [band % 2 == 0, band % 2 == 1],
                _ => [true, true],
            };
            for (_, col) in joins.into_iter().zip([1, width - 2]).filter(|(is_joined, _)| !is_joined) {
                rows[top][col] = Tile::Safe;
            }
            if band == bands {
                break;
            }
            for row in 1..=height {
                (rows[top + row][0], rows[top + row][width - 1]) = (wire(row), wire(row));
            }
            if is_lattice {
                lay_lattice(&mut rows[top + 1..], &mut filling);
                continue;
            }
            for period in 1..periods - 1 {
                stamp(&mut rows[top + 1..], 4 * period - 1, gadgets[sides[band][period - 1]]);
                // Three cells in the place of one leave a single clue with nothing to deduce.
                if is_thick && !is_joint && band > 0 {
                    stamp(&mut rows[top - 1..], 4 * period + 1, &[" H", "2H2", " H"]);
                }
            }
            // A further cell under a wire's clue lets one of the wire's values change there, and not the other.
            while is_leaky && flaws.random_bool(0.5) {
                rows[top + 1][2 * flaws.random_range(1..2 * periods - 1) + 1] = Tile::Hidden;
            }
        }
        for _ in 0..if is_wrapped { links.random_range(1..=5) } else { 0 } {
            rows = wrapped(&rows, &mut links);
        }
        // Cells under no clue let every phase reach a total.
        let (width, spare) = (rows[0].len(), [0, 0, 1, 5][prior.random_range(0..4)]);
        rows.extend((0..spare).flat_map(|_| [vec![Tile::Safe; width], vec![Tile::Hidden; width]]));
        if is_torus {
            rows.push(vec![Tile::Safe; width]);
            rows.iter_mut().for_each(|row| row.push(Tile::Safe));
            let (down, across) = (shape.random_range(0..rows.len()), shape.random_range(0..width));
            rows.rotate_left(down);
            rows.iter_mut().for_each(|row| row.rotate_left(across));
        }
        if shape.random() {
            rows = (0..rows[0].len()).map(|col| rows.iter().map(|row| row[col]).collect()).collect();
        }
        let grid = Grid::new(rows[0].len(), rows.len()).expect("the sides are small");
        let grid = grid.with_topology(if is_torus { Topology::Torus } else { Topology::Square });
        let prior = match prior.random_range(0..6) {
            _ if is_steep => PriorChoice::extreme(&mut prior),
            0..3 => PriorChoice::Uniform,
            3 => PriorChoice::Density(prior.random_range(40..=60), 100),
            _ => PriorChoice::Within(prior.random()),
        };
        (Position::new(grid, rows.concat(), None).expect("there is a tile for each cell"), prior)
    }
}

fn wire(at: usize) -> Tile {
    [Tile::Hidden, Tile::Open(1)][at % 2]
}

fn stamp(rows: &mut [Vec<Tile>], left: usize, picture: &[&str]) {
    for (row, line) in rows.iter_mut().zip(picture) {
        for (tile, symbol) in row[left..].iter_mut().zip(line.bytes()).filter(|&(_, symbol)| symbol != b' ') {
            *tile = if symbol == b'H' { Tile::Hidden } else { Tile::Open(symbol - b'0') };
        }
    }
}

/// For each band and each place in it, which of two gadgets it has. They lie in concentric rings, and the one that
/// is not at the edge has about half of the places, or more.
fn sides(bands: usize, periods: usize, is_nested: bool, random: &mut ChaCha8Rng) -> Vec<Vec<usize>> {
    let across = periods - 2;
    let depth = |at: usize, side: usize| (2 * at.min(side - 1 - at) + 1) * 1000 / side;
    let mut places = Vec::from_iter((0..bands).flat_map(|band| (0..across).map(move |at| (band, at))));
    places.sort_by_key(|&(band, at)| depth(band, bands).min(depth(at, across)));
    let lead =
        if random.random() { random.random_range(0..8) } else { random.random_range(0..places.len() / 5) };
    let core = if is_nested { random.random_range(0..places.len() / 8) } else { 0 };
    let (outer, mut sides) = (random.random_range(0..2), vec![vec![0; across]; bands]);
    let ring = places.len() / 2 + 3 - lead - core..places.len() - core;
    for (rank, (band, at)) in places.into_iter().enumerate() {
        sides[band][at] = outer ^ usize::from(ring.contains(&rank));
    }
    sides
}

/// Puts a loop of wire round a board, and perhaps a gadget between it and the wire within.
fn wrapped(inner: &Rows, random: &mut ChaCha8Rng) -> Rows {
    let (height, width) = (inner.len() + 8, inner[0].len() + 8);
    let tile = |row: usize, col: usize| match row.min(col).min(height - 1 - row).min(width - 1 - col) {
        0 => wire(row + col),
        1..4 => Tile::Safe,
        _ => inner[row - 4][col - 4],
    };
    let mut rows: Rows = (0..height).map(|row| (0..width).map(|col| tile(row, col)).collect()).collect();
    for link in 0..random.random_range(0..4) {
        stamp(&mut rows[1..], 7 + 8 * link, &[" 1", "H H H", "   1"]);
    }
    rows
}

/// Fills a band with a lattice of clues, and ties it to the wire above.
fn lay_lattice(band: &mut [Vec<Tile>], random: &mut ChaCha8Rng) {
    let (width, density) = (band[0].len(), random.random_range(0.3..0.6));
    let mines =
        Vec::from_iter(band.iter().map(|_| Vec::from_iter((0..width).map(|_| random.random_bool(density)))));
    for (row, line) in band.iter_mut().enumerate().take(8).skip(1) {
        for (col, tile) in line.iter_mut().enumerate().take(width - 3).skip(3) {
            let around = (0..9).filter(|&at| at != 4).map(|at| (row + at / 3, col + at % 3));
            *tile = match row % 2 == 0 && col % 2 == 0 {
                true => Tile::Open(around.filter(|&(row, col)| mines[row - 1][col - 1]).count() as u8),
                false => Tile::Hidden,
            };
        }
    }
    for col in (4..width - 4).step_by(4) {
        let seen = mines[1][col - 1..=col + 1].iter().filter(|&&mine| mine).count();
        if (1..=2).contains(&seen) && random.random() {
            band[0][col] = Tile::Open(seen as u8 + u8::from(random.random::<bool>()));
        }
    }
}
