//! An analysis for a person at a terminal. Colour only adds to what the letters already say, so
//! the text reads as well with its styles stripped.

use std::fmt::{self, Write};
use std::ops::Range;

use anstyle::{Ansi256Color, AnsiColor, Style};
use num_rational::BigRational;
use rustc_hash::FxHashMap;

use super::numbers::{decimal, fraction};
use crate::budget::Budget;
use crate::problem::Value;
use crate::wording::counted;
use crate::{Analysis, Cell, Conflict, Expected, Limit, Model, Position, Status, Tile, Topology};

/// A larger board is cropped to this many rows and columns.
const SHOWN_ROWS: usize = 32;
const SHOWN_COLUMNS: usize = 38;
const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyz";
const LISTED_CELLS: usize = 6;
/// Fractions with more digits than this are left to `--fractions`.
const LONGEST_FRACTION: usize = 52;
/// Backgrounds from pale yellow to dark red, which differ in lightness as well as hue.
const HEAT: [u8; 10] = [230, 229, 222, 221, 215, 209, 203, 167, 131, 88];
/// A count that needs more memory than this is not worth suggesting.
const MOST_MEBIBYTES: f64 = 1e7;
const BOLD: Style = Style::new().bold();

/// Its `Display` is the whole report, with ANSI styles.
pub(crate) struct AnalysisText<'a> {
    pub name: &'a str,
    pub position: &'a Position,
    pub analysis: &'a Analysis,
    pub density: Option<&'a BigRational>,
}

/// A region of equal probability that is listed, with its letter.
struct Lettered {
    letter: char,
    cells: Vec<usize>,
}

impl fmt::Display for AnalysisText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.heading(f)?;
        if let Status::Inconsistent(conflict) = self.analysis.status() {
            return self.conflict(f, conflict);
        }
        let (lettered, unlettered) = self.letter_regions();
        let letters: FxHashMap<usize, char> = lettered
            .iter()
            .flat_map(|region| region.cells.iter().map(|&cell| (cell, region.letter)))
            .collect();
        self.board(f, self.analysis.safest(), |index| self.symbol(index, letters.get(&index).copied()))?;
        self.forced(f)?;
        self.regions(f, &lettered, unlettered)?;
        self.conclusion(f)
    }
}

/// How many layouts there are, and how they were counted.
pub(crate) fn counting(analysis: &Analysis) -> Option<String> {
    let Some(layouts) = analysis.layouts().map(decimal) else {
        let (bound, power) = (analysis.error_bound()?, analysis.log_layouts()? / std::f64::consts::LN_10);
        let error = bound.log10().floor() + 1.0;
        return Some(format!("about 10^{power:.2} layouts, counted in floats (error below 1e{error})"));
    };
    let layouts = match layouts.len() {
        _ if layouts == "1" => "1 layout".into(),
        ..=15 => format!("{layouts} layouts"),
        digits => format!("about {}.{}e{} layouts", &layouts[..1], &layouts[1..4], digits - 1),
    };
    Some(layouts + ", counted exactly")
}

impl AnalysisText<'_> {
    fn heading(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let grid = self.position.grid();
        write!(f, "{BOLD}{}{BOLD:#}: {}x{}", printable(self.name), grid.width(), grid.height())?;
        if grid.topology() != Topology::Square {
            write!(f, " {}", format!("{:?}", grid.topology()).to_lowercase())?;
        }
        match (self.density, self.position.mines()) {
            (Some(density), _) => write!(f, ", density {density}")?,
            (None, Some(mines)) => write!(f, ", {}", counted(mines, "mine"))?,
            (None, None) => write!(f, ", no total")?,
        }
        super::conditions(self.position).try_for_each(|condition| write!(f, ", {condition}"))?;
        if let Some((note, log)) = self.analysis.estimate_note().zip(self.analysis.log_layouts()) {
            write!(f, ", ~10^{:.2} layouts, {BOLD}{note}{BOLD:#}", log / std::f64::consts::LN_10)?;
        } else if let Some(counting) = counting(self.analysis) {
            write!(f, ", {counting}")?;
        }
        f.write_str("\n\n")
    }

    /// Draws the board, or the part of it around `focus`.
    fn board(
        &self,
        f: &mut fmt::Formatter,
        focus: Option<Cell>,
        symbol: impl Fn(usize) -> (char, Style),
    ) -> fmt::Result {
        let (grid, focus) = (self.position.grid(), focus.unwrap_or(Cell::new(0, 0)));
        let rows = around(focus.row, SHOWN_ROWS, grid.height());
        let columns = around(focus.col, SHOWN_COLUMNS, grid.width());
        let margin = (rows.end - 1).to_string().len() + 1;
        // Column numbers are written downwards, so that a cell needs only two characters.
        for place in (0..(columns.end - 1).to_string().len() as u32).rev().map(|digit| 10usize.pow(digit)) {
            write!(f, "{:margin$} ", "")?;
            for col in columns.clone() {
                if col < place && place > 1 {
                    f.write_str("  ")
                } else {
                    write!(f, " {}", col / place % 10)
                }?;
            }
            f.write_char('\n')?;
        }
        writeln!(f, "{:margin$}+{}", "", "-".repeat(2 * columns.len()))?;
        for row in rows.clone() {
            let shifted = grid.topology() == Topology::Hex && row % 2 == 1;
            write!(f, "{row:>margin$}|{}", if shifted { " " } else { "" })?;
            for col in columns.clone() {
                let (symbol, style) = symbol(grid.index(Cell::new(row, col)));
                write!(f, "{style} {symbol}{style:#}")?;
            }
            f.write_char('\n')?;
        }
        if rows.len() * columns.len() < grid.area() {
            let (last_row, last_column) = (rows.end - 1, columns.end - 1);
            writeln!(
                f,
                "(rows {}-{last_row} and columns {}-{last_column}; --json has every cell)",
                rows.start, columns.start
            )?;
        }
        f.write_char('\n')
    }

    fn plain_symbol(&self, index: usize) -> char {
        match self.position.tiles()[index] {
            Tile::Open(0) => '.',
            Tile::Open(mines) => char::from(b'0' + mines),
            Tile::Flag | Tile::Mine => 'F',
            Tile::Hidden => '?',
            Tile::Safe => 'S',
        }
    }

    fn symbol(&self, index: usize, letter: Option<char>) -> (char, Style) {
        let on = |background: u8, dark: bool| {
            Ansi256Color(if dark { 231 } else { 16 }).on(Ansi256Color(background))
        };
        match self.analysis.values()[index] {
            Value::GivenSafe => (self.plain_symbol(index), Style::new()),
            Value::GivenMine => ('F', BOLD),
            Value::Unknown => {
                let heat = self.analysis.probabilities().map(|all| (all[index] * HEAT.len() as f64) as usize);
                (letter.unwrap_or('?'), heat.map_or(Style::new(), |heat| on(HEAT[heat.min(9)], heat >= 7)))
            }
            known if known.is_mine() => ('*', on(16, true).bold()),
            _ => ('S', on(26, true).bold()),
        }
    }

    fn conflict(&self, f: &mut fmt::Formatter, conflict: &Conflict) -> fmt::Result {
        let blamed = |index| conflict.cells().binary_search(&self.position.grid().cell(index)).is_ok();
        let style =
            |index| if blamed(index) { AnsiColor::Red.on_default().bold().invert() } else { Style::new() };
        self.board(f, conflict.cells().first().copied(), |index| (self.plain_symbol(index), style(index)))?;
        writeln!(f, "{BOLD}Inconsistent{BOLD:#}: {conflict}.")?;
        if conflict.cells().iter().any(|&cell| self.position.tile(cell) == Some(Tile::Flag)) {
            writeln!(f, "If a flag may be wrong, try --flags ignore.")?;
        }
        Ok(())
    }

    fn forced(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let kinds = [
            (false, Model::Two, "S safe by single clues (model 2)"),
            (false, Model::Three, "S safe by clues together (model 3)"),
            (false, Model::Total, "S safe by the mine total"),
            (true, Model::One, "* mine by single clues (model 1)"),
            (true, Model::Three, "* mine by clues together (model 3)"),
            (true, Model::Total, "* mine by the mine total"),
        ];
        for (mine, model, label) in kinds {
            let forced = self.analysis.forced().iter().filter(|it| (it.mine, it.model) == (mine, model));
            let count = forced.clone().count();
            if count > 0 {
                write!(f, "{label}:")?;
                forced.take(LISTED_CELLS).try_for_each(|forced| write!(f, " {}", forced.cell))?;
                if count > LISTED_CELLS {
                    write!(f, " and {} more", count - LISTED_CELLS)?;
                }
                f.write_char('\n')?;
            }
        }
        match (self.analysis.forced(), self.analysis.status(), self.analysis.probabilities()) {
            ([], Status::Ok, Some(_)) => writeln!(f, "No cell is forced."),
            ([], Status::Ok, None) => writeln!(f, "No cell is forced by the clues."),
            ([], Status::Estimated(_), _) if self.analysis.forced_complete() => {
                writeln!(f, "No cell is forced.")
            }
            ([], ..) if self.analysis.forced_complete() => writeln!(f, "No cell is forced."),
            ([], ..) => writeln!(f, "No cell was proved forced."),
            _ => Ok(()),
        }
    }

    /// Gives letters to the safest regions and to the largest; returns them, and how many are left.
    fn letter_regions(&self) -> (Vec<Lettered>, usize) {
        let mut regions = self.analysis.regions();
        let unlettered = regions.len().saturating_sub(LETTERS.len());
        let largest = (0..regions.len()).max_by_key(|&index| regions[index].len()).unwrap_or(0);
        if largest >= LETTERS.len() {
            regions.swap(largest, LETTERS.len() - 1);
        }
        let lettered =
            LETTERS.iter().zip(regions).map(|(&letter, cells)| Lettered { letter: letter.into(), cells });
        (lettered.collect(), unlettered)
    }

    fn regions(&self, f: &mut fmt::Formatter, regions: &[Lettered], unlettered: usize) -> fmt::Result {
        if regions.is_empty() {
            return Ok(());
        }
        let (exact, risks) = (self.analysis.layouts().is_some(), self.analysis.known_probabilities());
        writeln!(f, "\n   {:>8}  {:>10}{}", "cells", "risk", if exact { "  fraction" } else { "" })?;
        for region in regions {
            let cell = self.position.grid().cell(region.cells[0]);
            let (letter, style) = self.symbol(region.cells[0], Some(region.letter));
            let risk = self.analysis.risk_text(risks[region.cells[0]]);
            write!(f, "{style} {letter}{style:#} {:>8}  {risk:>10}", region.cells.len())?;
            if let Some(fraction) = self.analysis.fraction(cell) {
                let [numerator, denominator] =
                    [fraction.numer(), fraction.denom()].map(|it| decimal(it.magnitude()));
                if numerator.len() + denominator.len() <= LONGEST_FRACTION {
                    write!(f, "  {numerator}/{denominator}")?;
                } else {
                    write!(f, "  ({} digits: see --fractions)", denominator.len())?;
                }
            }
            f.write_char('\n')?;
        }
        if unlettered > 0 {
            let unknown =
                if self.analysis.probabilities().is_none() { ", and cells of unknown risk" } else { "" };
            writeln!(f, " ? {}, riskier than y{unknown}", counted(unlettered, "more region"))?;
        }
        Ok(())
    }

    /// What is known although a limit was reached, and what it would take to finish.
    fn partial(&self, f: &mut fmt::Formatter, limit: Limit) -> fmt::Result {
        writeln!(f, "{BOLD}Partial{BOLD:#}: {limit} stopped the work, so only what was proved is shown.")?;
        f.write_str(match (self.analysis.consistent(), self.analysis.forced_complete()) {
            (Some(true), true) => "A layout fits, and no other cell is forced.\n",
            (Some(true), false) => "A layout fits. More cells may be forced.\n",
            _ => "It is not known whether any layout fits. More cells may be forced.\n",
        })?;
        let flag = match limit {
            Limit::Time => "--time-limit",
            Limit::Memory => "--memory-limit",
            Limit::Cancelled | Limit::Method => return Ok(()),
        };
        let or_estimate = if self.analysis.no_estimate().is_none() { ", or --estimate" } else { "" };
        let Some(Expected { seconds, mebibytes, .. }) = self.analysis.expected() else {
            return writeln!(f, "Try a higher {flag}.");
        };
        let rough = |amount: f64| if amount < 1e6 { amount.to_string() } else { format!("{amount:.0e}") };
        write!(f, "A count would take about {} s and {} MiB", rough(seconds), rough(mebibytes))?;
        match (mebibytes < MOST_MEBIBYTES, or_estimate) {
            (true, _) => writeln!(f, ". Try a higher {flag}{or_estimate}."),
            (false, "") => writeln!(f, ", which is out of reach."),
            (false, _) => writeln!(f, ", which is out of reach. Try --estimate."),
        }
    }

    fn conclusion(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_char('\n')?;
        if let Status::Partial(limit) = self.analysis.status() {
            self.partial(f, *limit)?;
        }
        if self.analysis.estimated_error().is_some() {
            let more = if self.analysis.forced_complete() { "" } else { " More cells may be forced." };
            writeln!(
                f,
                "{BOLD}Estimated{BOLD:#}: only S and * are proved, and a risk with ~ is not exact.{more}"
            )?;
        }
        self.analysis.estimate_shortfall().map_or(Ok(()), |shortfall| writeln!(f, "{shortfall}"))?;
        match self.analysis.safest().map(|cell| (cell, self.analysis.probability(cell).unwrap_or(0.0))) {
            Some((cell, 0.0)) => writeln!(f, "{BOLD}Safest{BOLD:#}: {cell}, certainly safe"),
            Some((cell, risk)) => {
                writeln!(f, "{BOLD}Safest{BOLD:#}: {cell}, with a risk of {}", self.analysis.risk_text(risk))
            }
            None if self.analysis.values().contains(&Value::Unknown) => {
                writeln!(f, "No cell is proved safe.")
            }
            None => writeln!(f, "No safe cell is left to open."),
        }
    }
}

/// Up to `len` of the numbers below `end`, centred on `centre` where there is room.
fn around(centre: usize, len: usize, end: usize) -> Range<usize> {
    let start = centre.saturating_sub(len / 2).min(end.saturating_sub(len));
    start..end.min(start + len)
}

/// A user's text with its control characters spelled out, so that it cannot steer the terminal.
pub(crate) fn printable(text: &str) -> String {
    // XML has no way to hold these two.
    let is_unsafe = |it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}');
    text.chars().map(|it| if is_unsafe(it) { it.escape_default().to_string() } else { it.into() }).collect()
}

/// Every undecided cell's fraction in full, a line for each value, from the safest up.
pub(crate) fn fractions(analysis: &Analysis, budget: &Budget) -> Result<String, Limit> {
    if analysis.layouts().is_none() {
        return Ok("\nThere are no fractions, as no layouts were counted exactly.\n".into());
    }
    let mut text = String::from("\nFractions:\n");
    for region in analysis.regions() {
        budget.check()?;
        let cells = region.iter().map(|&index| analysis.grid().cell(index));
        text.extend(cells.clone().take(1).filter_map(|cell| analysis.fraction(cell)).map(|it| fraction(&it)));
        text.extend(cells.map(|cell| format!(" {cell}")).chain(["\n".into()]));
    }
    Ok(text)
}

/// What an analysis did, in two lines.
pub(crate) fn stats(stats: &crate::Stats) -> String {
    let sizes = [(stats.components, "component"), (stats.states, "state"), (stats.pairs, "pair")];
    let [components, states, pairs] = sizes.map(|(count, noun)| counted(count, noun));
    let stages = stats.stages.iter().map(|(name, time)| format!("{name} {:.3} ms", time.as_secs_f64() * 1e3));
    format!(
        "Count: {components}, width {}, {states}, {pairs}, {:.3} MiB\nStages: {}\n",
        stats.width,
        stats.memory as f64 / f64::from(1 << 20),
        stages.collect::<Vec<_>>().join(", ")
    )
}
