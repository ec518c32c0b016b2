//! From symbols to a board and back, through a legend. Every grid and array format ends here.

use super::board::revealed;
pub(crate) use super::legend::Symbol;
use super::legend::{Habit, Meaning, presets_that_fit};
use super::text::{invalid, quote};
use super::{Legend, Reading};
use crate::board::{Grid, Layout, Position, Tile};
use crate::error::{Error, Result};
use crate::wording::counted;

/// Collects the cells of one board, row by row.
pub(crate) struct Cells<'a> {
    legend: &'a Legend,
    grid: Grid,
    /// The legend's entry for each small number, from `-SMALL`.
    small: [Option<usize>; 2 * SMALL],
    /// How often each entry of the legend occurs.
    counts: Vec<usize>,
    tiles: Vec<Tile>,
    unknown: Vec<Symbol>,
    first_unknown: usize,
}

const SMALL: usize = 16;
/// How many unknown symbols a message names.
const NAMED: usize = 8;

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
        let counts = vec![0; legend.entries().len()];
        let tiles = Vec::with_capacity(grid.area().min(1 << 16));
        Self { legend, grid, small, counts, tiles, unknown: Vec::new(), first_unknown: 0 }
    }

    #[inline]
    pub fn push(&mut self, symbol: Symbol) {
        let slot = if let Symbol::Number(number) = symbol { small_slot(number) } else { None };
        let Some(entry) = slot.map_or_else(|| self.legend.find(&symbol), |slot| self.small[slot]) else {
            return self.push_unknown(symbol);
        };
        self.counts[entry] += 1;
        self.tiles.push(match self.legend.entries()[entry].1 {
            Meaning::Tile(tile) => tile,
            Meaning::Safe => Tile::Hidden,
        });
    }

    #[cold]
    fn push_unknown(&mut self, symbol: Symbol) {
        if self.unknown.is_empty() {
            self.first_unknown = self.tiles.len();
        }
        if self.unknown.len() <= NAMED && !self.unknown.contains(&symbol) {
            self.unknown.push(symbol);
        }
        self.tiles.push(Tile::Hidden);
    }

    /// The row of the first symbol that the legend lacks.
    pub fn first_unknown_row(&self) -> Option<usize> {
        self.unknown.first().map(|_| self.grid.cell(self.first_unknown).row)
    }

    /// The board. `remaining` is the number of mines that are neither flagged nor shown.
    pub fn finish(self, remaining: Option<usize>) -> Result<Reading> {
        if !self.unknown.is_empty() {
            return Err(self.unknown_symbols());
        }
        let [hidden, flags, mines] =
            [Tile::Hidden, Tile::Flag, Tile::Mine].map(|tile| self.count(Meaning::Tile(tile)));
        let safe = self.count(Meaning::Safe);
        let shows_layout = mines > 0 && self.legend.has(Habit::MinesMeanLayout);
        if shows_layout && hidden + flags > 0 {
            return Err(invalid("by this legend only a layout shows mines, but some cells here are hidden"));
        }
        if shows_layout || (safe + mines == self.grid.area() && is_for_masks(self.legend)) {
            return Ok(
                Layout::new(self.grid, self.tiles.iter().map(|&tile| tile == Tile::Mine).collect())?.into()
            );
        }
        let total = remaining.map(|remaining| remaining.saturating_add(flags + mines));
        let mut reading = Reading::from(Position::new(self.grid, self.tiles, total)?);
        if safe > 0 {
            reading.notes.push(format!(
                "{} marked safe: read as hidden, so only the clues can prove it",
                counted(safe, "cell")
            ));
        }
        Ok(reading)
    }

    fn count(&self, meaning: Meaning) -> usize {
        let entries = self.legend.entries().iter().zip(&self.counts);
        entries.filter(|(entry, _)| entry.1 == meaning).map(|(_, count)| count).sum()
    }

    fn unknown_symbols(&self) -> Error {
        let name = |symbol: &Symbol| match symbol.to_string() {
            text if text.is_empty() => "an empty cell".into(),
            text => quote(&text),
        };
        let mut names = self.unknown.iter().take(NAMED).map(name).collect::<Vec<_>>().join(", ");
        if self.unknown.len() > NAMED {
            names += " and more";
        }
        let entries = self.legend.entries().iter().zip(&self.counts);
        let seen: Vec<&Symbol> =
            entries.filter(|(_, count)| **count > 0).map(|(entry, _)| &entry.0).collect();
        let presets = presets_that_fit(&seen, &self.unknown);
        let problem =
            if self.legend.is_given() { "the legend does not have" } else { "a legend is needed for" };
        let advice = if presets.is_empty() {
            "no preset fits, so give --legend pairs such as 'hidden=-1,flag=9'".into()
        } else {
            format!(
                "give --legend pairs such as 'hidden=-1,flag=9', or a preset that fits: {}",
                presets.join("; ")
            )
        };
        invalid(format!("{problem} {names} (first at cell {}); {advice}", self.grid.cell(self.first_unknown)))
    }
}

/// Whether a legend is one like `mine=1,safe=0`, which describes layouts alone.
fn is_for_masks(legend: &Legend) -> bool {
    legend.symbol(Meaning::Safe).is_some() && legend.symbol(Meaning::Tile(Tile::Hidden)).is_none()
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
        let has = |tile| legend.symbol(Meaning::Tile(tile)).is_some();
        let mine_as = match () {
            () if has(Tile::Mine) && !legend.has(Habit::MinesMeanLayout) => Tile::Mine,
            () if has(Tile::Flag) => Tile::Flag,
            () => Tile::Hidden,
        };
        let flag_as = if has(Tile::Flag) { Tile::Flag } else { Tile::Hidden };
        for (noun, tile, written) in [("known mine", Tile::Mine, mine_as), ("flag", Tile::Flag, flag_as)] {
            let count = position.tiles().iter().filter(|&&found| found == tile).count();
            if count > 0 && tile != written {
                let (count, written) = (counted(count, noun), Meaning::Tile(written));
                losses.push(format!("{count}, written as {written} for want of a symbol"));
            }
        }
        let tiles = position.tiles().iter().map(|&tile| match tile {
            Tile::Mine => mine_as,
            Tile::Flag => flag_as,
            other => other,
        });
        let marked = tiles.clone().filter(|tile| matches!(tile, Tile::Mine | Tile::Flag)).count();
        let remaining = position.mines().and_then(|total| total.checked_sub(marked));
        Ok(Self { remaining, ..Self::new(position.grid(), tiles.map(Meaning::Tile), legend)? })
    }

    /// Every mine and every clue, or with a legend for masks, the mines alone.
    pub fn of_layout(layout: &Layout, legend: &'a Legend) -> Result<Self> {
        let (shown, is_mask) = (revealed(layout)?, is_for_masks(legend));
        let meaning = |&tile| if is_mask && tile != Tile::Mine { Meaning::Safe } else { Meaning::Tile(tile) };
        Self::new(layout.grid(), shown.tiles().iter().map(meaning), legend)
    }

    fn new(grid: Grid, meanings: impl Iterator<Item = Meaning>, legend: &'a Legend) -> Result<Self> {
        let symbol = |meaning| {
            legend.symbol(meaning).ok_or_else(|| {
                invalid(format!("the legend has no symbol for {meaning}: add a pair {meaning}=SYMBOL"))
            })
        };
        Ok(Self { grid, remaining: None, legend, symbols: meanings.map(symbol).collect::<Result<_>>()? })
    }

    pub fn rows(&self) -> impl Iterator<Item = &[&'a Symbol]> {
        self.symbols.chunks(self.grid.width())
    }

    /// The `#mines N` line, where the legend's tool has one.
    pub fn mines_line(&self) -> Option<String> {
        self.remaining.filter(|_| self.legend.has(Habit::MinesRemaining)).map(|n| format!("#mines {n}\n"))
    }
}
