//! From symbols to a board and back, through a legend. Every grid and array format ends here.

use super::board::as_won;
pub(crate) use super::legend::Symbol;
use super::legend::{Habit, Meaning};
use super::lost::Marks;
use super::suggest::{NAMED, Unread};
use super::text::invalid;
use super::{Legend, Reading, kkew3};
use crate::board::{Grid, Layout, Position, Tile};
use crate::error::Result;
use crate::wording::counted;

/// Collects the cells of one board, row by row.
pub(crate) struct Cells<'a> {
    legend: &'a Legend,
    grid: Grid,
    /// The legend's entry for each small number, from `-SMALL`.
    small: [Option<usize>; 2 * SMALL],
    /// Each cell's symbol, as a place among the legend's entries followed by the unknown symbols.
    places: Vec<u16>,
    unknown: Vec<Symbol>,
    first_unknown: usize,
}

const SMALL: usize = 16;

fn small_slot(number: i64) -> Option<usize> {
    usize::try_from(number.checked_add(SMALL as i64)?).ok().filter(|&slot| slot < 2 * SMALL)
}

impl<'a> Cells<'a> {
    pub fn new(legend: &'a Legend, grid: Grid) -> Self {
        let mut small = [None; 2 * SMALL];
        for (entry, (symbol, _)) in legend.entries().iter().enumerate() {
            if let Symbol::Number(number) = *symbol
                && let Some(slot) = small_slot(number)
            {
                small[slot] = Some(entry);
            }
        }
        let places = Vec::with_capacity(grid.area().min(1 << 16));
        Self { legend, grid, small, places, unknown: Vec::new(), first_unknown: 0 }
    }

    #[inline]
    pub fn push(&mut self, symbol: Symbol) {
        let slot = if let Symbol::Number(number) = symbol { small_slot(number) } else { None };
        let entry = slot.map_or_else(|| self.legend.find(&symbol), |slot| self.small[slot]);
        let place = entry.unwrap_or_else(|| self.place_of_unknown(symbol));
        self.places.push(place as u16);
    }

    #[cold]
    fn place_of_unknown(&mut self, symbol: Symbol) -> usize {
        if self.unknown.is_empty() {
            self.first_unknown = self.places.len();
        }
        let place = self.unknown.iter().position(|other| *other == symbol).unwrap_or(self.unknown.len());
        if place == self.unknown.len() && place <= NAMED {
            self.unknown.push(symbol);
        }
        self.legend.entries().len() + place
    }

    /// The row of the first symbol that the legend lacks.
    pub fn first_unknown_row(&self) -> Option<usize> {
        self.unknown.first().map(|_| self.grid.cell(self.first_unknown).row)
    }

    /// The board. A position has no total yet.
    pub fn finish(self) -> Result<Reading> {
        let Self { legend, grid, ref places, ref unknown, .. } = self;
        if !unknown.is_empty() {
            let (unread, first) = (Unread { legend, grid, unknown, places }, grid.cell(self.first_unknown));
            return Err(invalid(format!(
                "{} (first at cell {first}); {}",
                unread.problem(),
                unread.advice()
            )));
        }
        let (mut marks, mut deduced) = (Marks::default(), 0);
        let tile = |(index, &place): (usize, &u16)| match legend.entries()[usize::from(place)].1 {
            Meaning::Tile(tile) => tile,
            Meaning::Lost(mark) => marks.add(grid.cell(index), mark),
            Meaning::Deduced => {
                deduced += 1;
                Tile::Hidden
            }
        };
        let tiles: Vec<Tile> = places.iter().enumerate().map(tile).collect();
        let shows_layout = legend.has(Habit::MinesMeanLayout) && tiles.contains(&Tile::Mine);
        if shows_layout && tiles.iter().any(|tile| matches!(tile, Tile::Hidden | Tile::Flag)) {
            return Err(invalid("by this legend only a layout shows mines, but some cells here are hidden"));
        }
        let is_mask = || tiles.iter().all(|tile| matches!(tile, Tile::Safe | Tile::Mine));
        if shows_layout || (is_for_masks(legend) && is_mask()) {
            return Ok(Layout::new(grid, tiles.iter().map(|&tile| tile == Tile::Mine).collect())?.into());
        }
        let mut reading = marks.reading(Position::new(grid, tiles, None)?);
        if deduced > 0 {
            let cells = counted(deduced, "cell");
            reading
                .notes
                .push(format!("{cells} marked safe: read as hidden, so only the clues can prove it"));
        }
        Ok(reading)
    }
}

/// Whether a legend is one like `mine=1,safe=0`, which describes layouts alone.
fn is_for_masks(legend: &Legend) -> bool {
    legend.symbol(Tile::Safe).is_some() && legend.symbol(Tile::Hidden).is_none()
}

/// The note on an array that has a third side of 1, and so could also be a batch of narrow boards.
pub(super) fn channel_note(grid: Grid) -> String {
    let (height, width) = (grid.height(), grid.width());
    format!("the array is {height} x {width} x 1: read as one board with a channel, not as a batch")
}

/// `position` with only the tiles that a format `has`. A known mine falls back to a flag, and the
/// rest to a hidden cell. Each change is added to `losses`.
pub(super) fn narrowed(
    position: &Position,
    has: impl Fn(Tile) -> bool,
    losses: &mut Vec<String>,
) -> Position {
    let mut narrowed = position.clone();
    for (noun, tile) in [("known mine", Tile::Mine), ("flag", Tile::Flag), ("safe cell", Tile::Safe)] {
        let written = if tile == Tile::Mine && has(Tile::Flag) { Tile::Flag } else { Tile::Hidden };
        let cells = (0..position.grid().area()).filter(|&index| position.tiles()[index] == tile);
        let count = cells.clone().count();
        if count > 0 && !has(tile) {
            cells.for_each(|index| narrowed.set(index, written));
            let (count, written) = (counted(count, noun), Meaning::Tile(written));
            losses.push(format!("{count}, written as {written} for want of a symbol"));
        }
    }
    narrowed
}

/// A board as the symbols of a legend.
pub(super) struct Sheet<'a> {
    pub grid: Grid,
    /// The mines that are neither flagged nor shown, if the total is known.
    pub remaining: Option<usize>,
    pub legend: &'a Legend,
    symbols: Vec<&'a Symbol>,
}

impl<'a> Sheet<'a> {
    pub fn of_position(position: &Position, legend: &'a Legend, losses: &mut Vec<String>) -> Result<Self> {
        let means_layout = |tile| tile == Tile::Mine && legend.has(Habit::MinesMeanLayout);
        let position =
            narrowed(position, |tile| legend.symbol(tile).is_some() && !means_layout(tile), losses);
        let tiles = position.tiles().iter().copied();
        let marked = tiles.clone().filter(|tile| matches!(tile, Tile::Mine | Tile::Flag)).count();
        let remaining = position.mines().and_then(|total| total.checked_sub(marked));
        let remaining = remaining.filter(|&remaining| !kkew3::is_total(remaining, position.tiles()));
        Ok(Self { remaining, ..Self::new(position.grid(), tiles, legend)? })
    }

    /// Every mine and every clue, or with a legend for masks, the mines alone.
    pub fn of_layout(layout: &Layout, legend: &'a Legend) -> Result<Self> {
        let (shown, is_mask) = (as_won(layout)?, is_for_masks(legend));
        let tile = |&tile| match tile {
            Tile::Flag => Tile::Mine,
            _ if is_mask => Tile::Safe,
            clue => clue,
        };
        Self::new(layout.grid(), shown.tiles().iter().map(tile), legend)
    }

    fn new(grid: Grid, tiles: impl Iterator<Item = Tile>, legend: &'a Legend) -> Result<Self> {
        let symbol = |tile| {
            legend.symbol(tile).ok_or_else(|| {
                let meaning = Meaning::Tile(tile);
                invalid(format!("the legend has no symbol for {meaning}: add a pair {meaning}=SYMBOL"))
            })
        };
        Ok(Self { grid, remaining: None, legend, symbols: tiles.map(symbol).collect::<Result<_>>()? })
    }

    pub fn rows(&self) -> impl Iterator<Item = &[&'a Symbol]> {
        self.symbols.chunks(self.grid.width())
    }

    /// The `#mines N` line, where the legend's tool has one.
    pub fn mines_line(&self) -> Option<String> {
        self.remaining.filter(|_| self.legend.has(Habit::MinesRemaining)).map(|n| format!("#mines {n}\n"))
    }
}
