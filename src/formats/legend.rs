//! What the symbols of another tool's grid mean.

use std::fmt;
use std::str::FromStr;

use super::lost::Mark;
use super::text::{invalid, quote};
use super::tokens::is_several;
use crate::board::Tile;
use crate::error::{Error, Result};

/// What a symbol stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Meaning {
    Tile(Tile),
    /// A hidden cell that another solver calls safe. It is read as hidden, so that it is checked.
    Deduced,
    Lost(Mark),
}

impl Meaning {
    /// What the player saw.
    pub(super) fn tile(self) -> Tile {
        match self {
            Self::Tile(tile) => tile,
            Self::Deduced | Self::Lost(_) => Tile::Hidden,
        }
    }
}

/// The text of a cell, such that `11`, `11.0` and `1.1e+01` are the same.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Symbol {
    Number(i64),
    Word(String),
}

impl Symbol {
    pub fn new(text: &str) -> Self {
        if let Ok(number) = text.parse() {
            return Self::Number(number);
        }
        // A keycap is its digit, and an emoji is the same with or without the selector of its style.
        let text = text.trim_end_matches(['\u{fe0e}', '\u{fe0f}', '\u{20e3}']);
        if let &[digit @ b'0'..=b'9'] = text.as_bytes() {
            return Self::Number((digit - b'0').into());
        }
        // Spreadsheets write a decimal comma and a typographic minus, and chats use wide digits to keep
        // their columns straight.
        let plain = |symbol| match symbol {
            ',' => '.',
            '−' => '-',
            '０'..='９' => char::from(b'0' + (u32::from(symbol) - u32::from('０')) as u8),
            other => other,
        };
        match (text.len() > 1).then(|| text.chars().map(plain).collect::<String>().parse()) {
            Some(Ok(number)) => Self::of_float(number),
            _ => Self::Word(text.to_owned()),
        }
    }

    pub fn of_float(number: f64) -> Self {
        let is_whole = number.fract() == 0.0 && number.abs() < 1e18;
        if is_whole { Self::Number(number as i64) } else { Self::Word(format!("{number:?}")) }
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Word(word) => word.fmt(f),
        }
    }
}

/// What a tool's files do beyond their symbols.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Habit {
    /// Only a layout shows mines.
    MinesMeanLayout,
    /// A line `#mines N` gives the mines that are not marked yet, and `#first_bloc` the first click.
    MinesRemaining,
    /// The numbers of rows and columns come first, a line each.
    SizeLines,
    /// White space separates rows.
    RowsAreWords,
    /// A space separates cells.
    Spaced,
}

pub(super) const PRESETS: [(&str, &str, Option<Habit>); 8] = [
    (
        "toollib",
        "hidden=10,flag=11,deduced=12,mine=-1,wrong-flag=14,exploded=15,shown=16,hidden=18",
        Some(Habit::MinesMeanLayout),
    ),
    ("jumanji", "hidden=-1", None),
    ("kkew3", "hidden=11,flag=9,mine=10", Some(Habit::MinesRemaining)),
    ("hakank", "hidden=.", Some(Habit::SizeLines)),
    ("minesweepr", "hidden=x,zero=.,flag=*", Some(Habit::RowsAreWords)),
    ("tatham", "hidden=?,zero=-,flag=*,shown=!", None),
    ("llm", "hidden=?,zero=.,flag=F", None),
    ("synlogic", "hidden=X", Some(Habit::Spaced)),
];

const NAMES: [(&str, Meaning); 9] = [
    ("hidden", Meaning::Tile(Tile::Hidden)),
    ("flag", Meaning::Tile(Tile::Flag)),
    ("mine", Meaning::Tile(Tile::Mine)),
    ("safe", Meaning::Tile(Tile::Safe)),
    ("zero", Meaning::Tile(Tile::Open(0))),
    ("deduced", Meaning::Deduced),
    ("exploded", Meaning::Lost(Mark::Exploded)),
    ("shown", Meaning::Lost(Mark::Mine)),
    ("wrong-flag", Meaning::Lost(Mark::WrongFlag)),
];

/// The letters of `.mine`, which pairs add to.
const LETTERS: [(&str, Tile); 4] =
    [("H", Tile::Hidden), ("F", Tile::Flag), ("I", Tile::Mine), ("S", Tile::Safe)];
/// A cell keeps its symbol's place in the legend in two bytes.
const MAX_PAIRS: usize = 1000;

/// What the symbols of a grid or an array mean.
///
/// It is parsed from a preset's name (`toollib`, `jumanji`, `kkew3`, `hakank`, `minesweepr`, `tatham`,
/// `llm`, `synlogic`), from pairs such as `hidden=-1,flag=9`, or from a preset followed by pairs.
/// The meanings are `hidden`, `flag`, `mine`, `safe`, `deduced`, `zero` and `0` to `8`, and for a lost
/// game `exploded`, `shown` and `wrong-flag`. The default knows the digits and the `H`, `F`, `I` and `S`
/// of `.mine`. Pairs add to those, and may take any of them for another meaning.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Legend {
    /// Each symbol once. The first of a meaning is the one that is written.
    entries: Vec<(Symbol, Meaning)>,
    /// How many of the last entries are letters of `.mine` that are read but not written: the tool
    /// that the pairs describe would not know them.
    unwritten: usize,
    habit: Option<Habit>,
    is_given: bool,
}

impl Default for Legend {
    fn default() -> Self {
        let mut legend = Self { is_given: false, ..Self::digits() };
        legend.entries.extend(LETTERS.map(|(symbol, tile)| (Symbol::new(symbol), Meaning::Tile(tile))));
        legend
    }
}

impl FromStr for Legend {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (first, rest) = text.split_once(',').unwrap_or((text, ""));
        if first.contains('=') {
            return Self::usual().with_pairs(split_pairs(text)?);
        }
        let Some(&(_, pairs, habit)) =
            PRESETS.iter().find(|preset| first.trim().eq_ignore_ascii_case(preset.0))
        else {
            return Err(invalid(format!(
                "{} is not a legend: give pairs such as 'hidden=-1,flag=9', or one of {}",
                quote(first),
                PRESETS.map(|preset| preset.0).join(", ")
            )));
        };
        Self { habit, ..Self::digits() }.with_pairs(split_pairs(pairs)?)?.with_pairs(split_pairs(rest)?)
    }
}

fn split_pairs(text: &str) -> Result<Vec<(&str, Symbol)>> {
    let split = |pair| {
        let (name, symbol) = str::split_once(pair, '=')
            .ok_or_else(|| invalid(format!("{} is not a pair such as hidden=-1", quote(pair))))?;
        Ok((name.trim(), Symbol::new(symbol.trim())))
    };
    text.split(',').filter(|pair| !pair.trim().is_empty()).map(split).collect()
}

fn meaning_named(name: &str) -> Result<Meaning> {
    let named = NAMES.iter().find(|entry| name.eq_ignore_ascii_case(entry.0)).map(|entry| entry.1);
    let clue = name.parse().ok().filter(|&clue| clue <= 8).map(|clue| Meaning::Tile(Tile::Open(clue)));
    named.or(clue).ok_or_else(|| {
        invalid(format!(
            "{} is not a meaning: a pair is MEANING=SYMBOL, with {} or 1 to 8",
            quote(name),
            NAMES.map(|entry| entry.0).join(", ")
        ))
    })
}

impl Legend {
    fn digits() -> Self {
        let entries = (0..=8).map(|clue| (Symbol::Number(clue.into()), Meaning::Tile(Tile::Open(clue))));
        Self { entries: entries.collect(), unwritten: 0, habit: None, is_given: true }
    }

    /// What pairs with no preset add to.
    pub(crate) fn usual() -> Self {
        Self { is_given: true, unwritten: LETTERS.len(), ..Self::default() }
    }

    /// This legend, overruled by pairs of a meaning's name and a symbol.
    pub(crate) fn with_pairs(self, pairs: Vec<(&str, Symbol)>) -> Result<Self> {
        if pairs.len() > MAX_PAIRS {
            return Err(invalid(format!("a legend has at most {MAX_PAIRS} pairs")));
        }
        let mut entries: Vec<(Symbol, Meaning)> = Vec::new();
        for (name, symbol) in pairs {
            let meaning = meaning_named(name)?;
            match entries.iter().find(|entry| entry.0 == symbol) {
                None => entries.push((symbol, meaning)),
                Some(entry) if entry.1 == meaning => {}
                Some(_) => {
                    return Err(invalid(format!("{} is given two meanings", quote(&symbol.to_string()))));
                }
            }
        }
        Ok(self.under(entries))
    }

    fn under(mut self, mut entries: Vec<(Symbol, Meaning)>) -> Self {
        let is_kept = |old: &(Symbol, Meaning)| entries.iter().all(|new| new.0 != old.0);
        let unwritten = self.entries.iter().rev().take(self.unwritten).filter(|old| is_kept(old)).count();
        self.entries.retain(is_kept);
        entries.append(&mut self.entries);
        Self { entries, unwritten, ..self }
    }

    /// This legend for reading, with the symbols of `other` that it lacks.
    pub(super) fn or(self, other: &Self) -> Self {
        Self { habit: None, is_given: true, ..other.clone() }.under(self.entries)
    }

    pub(super) fn entries(&self) -> &[(Symbol, Meaning)] {
        &self.entries
    }

    pub(super) fn has(&self, habit: Habit) -> bool {
        self.habit == Some(habit)
    }

    /// Whether the user chose this legend.
    pub(super) fn is_given(&self) -> bool {
        self.is_given
    }

    pub(super) fn find(&self, symbol: &Symbol) -> Option<usize> {
        self.entries.iter().position(|entry| entry.0 == *symbol)
    }

    pub(super) fn knows(&self, text: &str) -> bool {
        self.find(&Symbol::new(text)).is_some()
    }

    pub(super) fn meaning(&self, symbol: &Symbol) -> Option<Meaning> {
        self.find(symbol).map(|place| self.entries[place].1)
    }

    pub(super) fn reads_as_clue(&self, text: &str) -> bool {
        matches!(self.meaning(&Symbol::new(text)), Some(Meaning::Tile(Tile::Open(_))))
    }

    /// Whether a character is a symbol, or a part of one.
    pub(super) fn uses(&self, mark: char) -> bool {
        self.entries.iter().any(|entry| matches!(&entry.0, Symbol::Word(word) if word.contains(mark)))
    }

    /// Whether no symbol has more than one character.
    pub(super) fn is_terse(&self) -> bool {
        self.entries.iter().all(|entry| !is_several(&entry.0.to_string()))
    }

    /// Whether a layout can be written with it.
    pub(crate) fn shows_mines(&self) -> bool {
        self.symbol(Tile::Mine).is_some()
    }

    /// The symbol that is written for `tile`.
    pub(super) fn symbol(&self, tile: Tile) -> Option<&Symbol> {
        let written = &self.entries[..self.entries.len() - self.unwritten];
        written.iter().find(|entry| entry.1 == Meaning::Tile(tile)).map(|entry| &entry.0)
    }
}

impl fmt::Display for Meaning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, NAMES.iter().find(|entry| entry.1 == *self)) {
            (Self::Tile(Tile::Open(clue)), None) => clue.fmt(f),
            (_, entry) => f.write_str(entry.map_or("", |entry| entry.0)),
        }
    }
}
