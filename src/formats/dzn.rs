//! MiniZinc's data files, as the Minesweeper models of the MiniZinc benchmarks take them.
//!
//! ```text
//! r = 2;
//! c = 4;
//! game = array2d(1..r, 1..c, [X,2,X,X, 1,2,X,X]);
//! ```

use super::cells::{Cells, Symbol};
use super::text::{all_lines, invalid, quote};
use super::{Legend, Reading, total};
use crate::board::{Grid, Position, Tile};
use crate::error::Result;
use crate::wording::counted;

const HIDDEN: &str = "hidden=X,hidden=-1,hidden=_";

/// The text without its `%` and `/* */` comments.
fn code(text: &str) -> String {
    let mut code = String::new();
    for line in all_lines(text) {
        code.extend([line.text.split('%').next().unwrap_or(""), " "]);
    }
    let mut pieces = code.split("/*");
    let first = pieces.next();
    first.into_iter().chain(pieces.map(|piece| piece.split_once("*/").map_or("", |parts| parts.1))).collect()
}

fn is_array(value: &str) -> bool {
    value.starts_with("array2d") || value.starts_with("[|")
}

pub(super) fn is_dzn(text: &str) -> bool {
    let assigns_array = |line: &str| line.split_once('=').is_some_and(|parts| is_array(parts.1.trim_start()));
    all_lines(text).any(|line| assigns_array(line.text))
}

/// The assignments `name = value;` of a file.
struct Data<'a>(Vec<(&'a str, &'a str)>);

impl Data<'_> {
    /// A count that is written out, or named by another assignment.
    fn number(&self, text: &str) -> Result<usize> {
        let text = text.trim();
        let value = self.0.iter().find(|entry| entry.0 == text).map_or(text, |entry| entry.1);
        value.parse().map_err(|_| invalid(format!("{} is not a count, nor the name of one", quote(text))))
    }

    /// The length of a range such as `1..r`.
    fn length(&self, range: &str) -> Result<usize> {
        let (first, last) = range
            .split_once("..")
            .ok_or_else(|| invalid(format!("{} is not a range", quote(range.trim()))))?;
        Ok(self.number(last)?.saturating_add(1).saturating_sub(self.number(first)?))
    }
}

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', '|']).map(str::trim).filter(|item| !item.is_empty())
}

/// The size of an array, and its cells.
fn array<'a>(value: &'a str, data: &Data<'_>) -> Result<(Grid, &'a str)> {
    let (head, list) =
        value.split_once('[').and_then(|(head, rest)| Some((head, rest.split_once(']')?.0))).ok_or_else(
            || invalid("the array has no list of cells between `[` and `]`: was it cut short?"),
        )?;
    if let Some((_, ranges)) = head.split_once('(') {
        let mut ranges = ranges.split(',');
        let mut side = || data.length(ranges.next().unwrap_or(""));
        let (height, width) = (side()?, side()?);
        return Ok((Grid::new(width, height)?, list));
    }
    let mut widths = list.split('|').map(|row| items(row).count()).filter(|&width| width > 0);
    let width = widths.next().unwrap_or(0);
    let mut height = 1;
    for found in widths {
        if found != width {
            return Err(invalid(format!(
                "row {height} has {}, but row 0 has {width}",
                counted(found, "cell")
            )));
        }
        height += 1;
    }
    Ok((Grid::new(width, height)?, list))
}

/// `X` and -1 are hidden, whatever else a given legend adds.
pub(super) fn read(text: &str, given: &Legend) -> Result<Reading> {
    let code = code(text);
    let assignments = code.split(';').filter_map(|item| item.split_once('='));
    // A model declares a name with its type, as in `int: r = 5`.
    let data = Data(
        assignments
            .map(|(name, value)| (name.rsplit(':').next().unwrap_or(name).trim(), value.trim()))
            .collect(),
    );
    let mut arrays = data.0.iter().filter(|entry| is_array(entry.1));
    let (name, value) = arrays
        .next()
        .ok_or_else(|| invalid("expected an array such as `game = array2d(1..r, 1..c, [...]);`"))?;
    if let Some((other, _)) = arrays.next() {
        return Err(invalid(format!(
            "{} and {} could each be the board: keep one",
            quote(name),
            quote(other)
        )));
    }
    let (grid, list) = array(value, &data)?;
    let found = items(list).count();
    if found != grid.area() {
        let (rows, found) = (counted(grid.height(), "row"), counted(found, "cell"));
        return Err(invalid(format!("{} has {found}, not {rows} of {}", quote(name), grid.width())));
    }
    let legend = HIDDEN.parse::<Legend>()?.or(given);
    let mut cells = Cells::new(&legend, grid);
    items(list).for_each(|item| cells.push(Symbol::new(item)));
    let total = data.0.iter().find(|entry| total::is_named(entry.0));
    Ok(cells.finish()?.with_total(total.map(|entry| data.number(entry.1)).transpose()?))
}

/// The data of a position that has only clues and hidden cells.
pub(super) fn write(position: &Position) -> String {
    let cell = |tile: &Tile| if let Tile::Open(clue) = tile { format!("{clue},") } else { "X,".into() };
    let (width, height) = (position.grid().width(), position.grid().height());
    let mut text = format!("r = {height};\nc = {width};\ngame = array2d(1..r, 1..c, [\n");
    for row in position.tiles().chunks(width) {
        text += "  ";
        text.extend(row.iter().map(cell));
        text.push('\n');
    }
    text + "]);\n"
}
