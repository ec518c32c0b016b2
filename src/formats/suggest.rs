//! What to tell a user whose grid has symbols that the legend lacks.
//!
//! A legend is suggested only if it makes a sensible board of this grid. It is never applied unasked,
//! since a sensible board can still be the wrong one.

use super::Legend;
use super::legend::{Habit, Meaning, PRESETS, Symbol};
use super::text::quote;
use crate::board::{Grid, Tile};

/// How many unknown symbols a message names.
pub(super) const NAMED: usize = 8;
/// How many cells are looked at, so that a huge grid is refused quickly.
const SAMPLE: usize = 1 << 16;

/// A grid that could not be read.
pub(super) struct Unread<'a> {
    pub legend: &'a Legend,
    pub grid: Grid,
    pub unknown: &'a [Symbol],
    /// Each cell's symbol, as a place among the legend's entries followed by the unknown symbols.
    pub places: &'a [u16],
}

impl Unread<'_> {
    /// The unknown symbols, in words.
    pub fn problem(&self) -> String {
        let name = |symbol: &Symbol| match symbol.to_string() {
            text if text.is_empty() => "an empty cell".into(),
            text => quote(&text),
        };
        let names = self.unknown.iter().take(NAMED).map(name).collect::<Vec<_>>().join(", ");
        let more = if self.unknown.len() > NAMED { " and more" } else { "" };
        let problem =
            if self.legend.is_given() { "the legend does not have" } else { "a legend is needed for" };
        format!("{problem} {names}{more}")
    }

    pub fn advice(&self) -> String {
        let presets: Vec<String> = PRESETS.iter().filter_map(|preset| self.describe(preset.0)).collect();
        let verb = if self.legend.is_given() { "add" } else { "give" };
        let pairs = match &self.pairs()[..] {
            [] => "give --legend pairs such as 'hidden=-1,flag=9'".into(),
            found => format!("{verb} --legend pairs such as '{}'", found.join("' or '")),
        };
        if presets.is_empty() {
            format!("no preset fits, so {pairs}")
        } else {
            format!("{pairs}, or a preset that fits: {}", presets.join("; "))
        }
    }

    /// A preset's name and what it makes of the unknown symbols, if it fits.
    fn describe(&self, name: &str) -> Option<String> {
        let legend: Legend = name.parse().ok()?;
        let pair = |symbol| Some(format!("{}={symbol}", legend.meaning(symbol)?));
        let pairs = self.unknown.iter().map(pair).collect::<Option<Vec<_>>>()?;
        self.is_sensible(&legend).then(|| format!("{name} ({})", pairs.join(",")))
    }

    /// The ways to give the unknown symbols one common meaning each that make a sensible board.
    fn pairs(&self) -> Vec<String> {
        const ORDERS: [[&str; 3]; 6] = [
            ["hidden", "zero", "flag"],
            ["hidden", "flag", "zero"],
            ["zero", "hidden", "flag"],
            ["zero", "flag", "hidden"],
            ["flag", "hidden", "zero"],
            ["flag", "zero", "hidden"],
        ];
        // The suggestion is pasted into a shell between apostrophes, and split at commas.
        let is_plain = |text: String| quote(&text) == format!("`{text}`") && !text.contains(['\'', ',']);
        if self.unknown.len() > 3 || !self.unknown.iter().map(Symbol::to_string).all(is_plain) {
            return Vec::new();
        }
        // No program has two symbols for a zero.
        let is_zero = |&place: &u16| {
            self.legend.entries().get(usize::from(place)).is_some_and(|entry| entry.1.tile() == Tile::Open(0))
        };
        let shows_zero = self.places.iter().take(SAMPLE).any(is_zero);
        let orders =
            ORDERS.iter().filter(|names| !(shows_zero && names[..self.unknown.len()].contains(&"zero")));
        let fitting = |names: [&str; 3]| {
            let pairs: Vec<_> = names.iter().copied().zip(self.unknown.iter().cloned()).collect();
            let text = pairs.iter().map(|(name, symbol)| format!("{name}={symbol}")).collect::<Vec<_>>();
            self.is_sensible(&self.legend.clone().with_pairs(pairs).ok()?).then(|| text.join(","))
        };
        // A board with holes has a symbol for them, which is often `#`.
        let holes = self.unknown.iter().enumerate().filter(|(_, symbol)| match symbol {
            Symbol::Word(word) => {
                self.unknown.len() == 1 && !word.is_empty() || self.unknown.len() == 2 && word == "#"
            }
            Symbol::Number(_) => false,
        });
        let with_holes = holes.map(|(at, _)| [["safe", "hidden", "flag"], ["hidden", "safe", "flag"]][at]);
        let mut found: Vec<String> = orders.copied().chain(with_holes).filter_map(fitting).collect();
        found.dedup();
        found
    }

    /// Whether `legend` leaves something hidden (or shows a layout), and each clue has room for its mines.
    fn is_sensible(&self, legend: &Legend) -> bool {
        let symbols = self.legend.entries().iter().map(|entry| &entry.0).chain(self.unknown);
        let tiles: Vec<Option<Tile>> =
            symbols.map(|symbol| legend.meaning(symbol).map(Meaning::tile)).collect();
        let tile = |index: usize| tiles.get(usize::from(self.places[index])).copied().flatten();
        let sample = 0..self.places.len().min(SAMPLE);
        let shows = |wanted| sample.clone().any(|index| tile(index) == Some(wanted));
        let fits = |index| {
            let Some(Tile::Open(clue)) = tile(index) else { return tile(index).is_some() };
            let around = self.grid.neighbours(index);
            let count = |kinds: &[Tile]| {
                around.iter().filter(|&&other| tile(other).is_some_and(|tile| kinds.contains(&tile))).count()
            };
            let mines = count(&[Tile::Flag, Tile::Mine]);
            (mines..=mines + count(&[Tile::Hidden])).contains(&usize::from(clue))
        };
        let is_mixed = legend.has(Habit::MinesMeanLayout) && shows(Tile::Mine) && shows(Tile::Hidden);
        (shows(Tile::Hidden) || shows(Tile::Mine)) && !is_mixed && sample.clone().all(fits)
    }
}
