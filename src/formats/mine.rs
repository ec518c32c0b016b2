//! The `.mine` format of JSMinesweeper and David Hill's Java solver.

use std::cell::LazyCell;
use std::fmt;
use std::str::FromStr;

use super::legend::{Meaning, Symbol};
use super::lost::{self, Marks};
use super::text::{Line, empty, is_space, lines, quote, syntax};
use super::tokens::characters;
use super::{Legend, Reading, total};
use crate::board::{Grid, Position, Tile};
use crate::error::{Error, Result};
use crate::wording::counted;

/// The tile that a symbol of either dialect stands for.
pub(crate) fn tile(symbol: char) -> Option<Tile> {
    Some(match symbol {
        '0'..='8' => Tile::Open(symbol as u8 - b'0'),
        // `m` is an unflagged mine, which the player cannot see. Nor could they see a `?`.
        'H' | 'h' | 'm' | '?' => Tile::Hidden,
        'F' | 'O' | 'M' => Tile::Flag,
        'I' => Tile::Mine,
        'S' => Tile::Safe,
        _ => return None,
    })
}

pub(crate) fn symbol(tile: Tile) -> char {
    match tile {
        Tile::Open(clue) => char::from(b'0' + clue),
        Tile::Hidden => 'H',
        Tile::Flag => 'F',
        Tile::Mine => 'I',
        Tile::Safe => 'S',
    }
}

/// Collects the tiles of rows in `.mine` symbols. A legend adds symbols, and may say what `?` is, but
/// the others keep their meaning: one legend may serve a folder that also holds grids.
pub(super) struct Tiles<'a> {
    legend: &'a Legend,
    grid: Grid,
    tiles: Vec<Tile>,
    marks: Marks,
    question_marks: usize,
}

impl<'a> Tiles<'a> {
    pub fn new(legend: &'a Legend, grid: Grid) -> Self {
        let tiles = Vec::with_capacity(grid.area().min(1 << 16));
        Self { legend, grid, tiles, marks: Marks::default(), question_marks: 0 }
    }

    /// Appends a row and returns its length, or gives the column (from 1) of the first symbol that is
    /// not a cell, and why.
    pub fn push_row(&mut self, row: &str) -> std::result::Result<usize, (usize, String)> {
        let start = self.tiles.len();
        self.tiles.extend(row.bytes().map_while(|byte| tile(byte.into()).filter(|_| byte != b'?')));
        // That was the usual row. From the first other character on, each is looked up.
        let mut plain = self.tiles.len() - start;
        if row[plain..].starts_with(|symbol: char| !symbol.is_ascii()) && plain > 0 {
            // It may be a part of the last one, as in a keycap.
            self.tiles.pop();
            plain -= 1;
        }
        for (symbol, column) in characters(&row[plain..]).zip(plain + 1..) {
            if !symbol.chars().all(is_space) {
                let tile = self.look_up(symbol).ok_or_else(|| {
                    let advice = "use 0-8 for a clue, H for hidden, F for a flag, or give --legend";
                    (column, format!("{} is not a cell: {advice}", quote(symbol)))
                })?;
                self.tiles.push(tile);
            }
        }
        Ok(self.tiles.len() - start)
    }

    fn look_up(&mut self, symbol: &str) -> Option<Tile> {
        if let Some(own) = symbol.parse().ok().filter(|&symbol| symbol != '?').and_then(tile) {
            return Some(own);
        }
        match self.legend.meaning(&Symbol::new(symbol)) {
            Some(Meaning::Lost(mark)) => Some(self.marks.add(self.grid.cell(self.tiles.len()), mark)),
            None if symbol == "?" => {
                self.question_marks += 1;
                Some(Tile::Hidden)
            }
            meaning => meaning.map(Meaning::tile),
        }
    }

    pub fn finish(self, total: Option<usize>) -> Result<Reading> {
        let reading = self.marks.reading(Position::new(self.grid, self.tiles, total)?);
        if self.question_marks == 0 {
            return Ok(reading);
        }
        Ok(reading.noting(format!(
            "`?` is read as hidden ({}): it marks a doubt, or a mine shown after the game was lost; \
             write I for a known mine",
            counted(self.question_marks, "cell")
        )))
    }
}

/// The two or three numbers of a line such as `30x16x99`, `30 X 16` or `30 16 99`.
fn header_fields(line: Line<'_>) -> Option<Vec<&str>> {
    let text = line.text.split(" #").next()?.trim_matches(is_space);
    let fields: Vec<&str> = if text.contains(TIMES) {
        text.split(TIMES).map(|field| field.trim_matches(is_space)).take(4).collect()
    } else {
        text.split_whitespace().take(4).collect()
    };
    let is_number = |field: &&str| !field.is_empty() && field.bytes().all(|byte| byte.is_ascii_digit());
    (matches!(fields.len(), 2 | 3) && fields.iter().all(is_number)).then_some(fields)
}

const TIMES: [char; 3] = ['x', 'X', '×'];

fn is_plain_header(line: Line<'_>) -> bool {
    line.text.contains(TIMES) && header_fields(line).is_some()
}

/// Bare numbers could also be a title or a row of clues, so a header with an `x` comes first.
fn find_header(text: &str) -> Option<Line<'_>> {
    lines(text)
        .find(|&line| is_plain_header(line))
        .or_else(|| lines(text).find(|&line| header_fields(line).is_some() || is_row(line)))
        .filter(|&line| header_fields(line).is_some())
}

fn is_row(line: Line<'_>) -> bool {
    line.text.chars().all(|symbol| tile(symbol).is_some() || is_space(symbol))
}

fn read_header(line: Line<'_>) -> Result<(Grid, Option<usize>)> {
    let fields = header_fields(line).ok_or_else(|| missing_header(line.text))?;
    let number = |field: &str| {
        field.parse::<usize>().map_err(|_| line.error(format!("{} is too large", quote(field))))
    };
    let grid =
        Grid::new(number(fields[0])?, number(fields[1])?).map_err(|why| line.error(why.to_string()))?;
    Ok((grid, fields.get(2).copied().map(number).transpose()?))
}

fn missing_header(text: &str) -> Error {
    match lines(text).find(|line| !line.is_comment()) {
        None => empty(),
        Some(line) => line.error(format!(
            "expected a header such as 30x16x99 (WIDTHxHEIGHTxMINES), found {}; \
             another tool's grid is read with --from grid and --legend",
            quote(line.text.trim())
        )),
    }
}

/// Free text may follow the grid, but more of a board must not be dropped in silence.
fn check_trailer(line: Line<'_>, grid: Grid, legend: &Legend) -> Result<()> {
    if is_plain_header(line) {
        return Err(line.error("a second board starts here: only one is expected"));
    }
    let symbols = || line.text.chars().filter(|&symbol| !is_space(symbol));
    let is_number = symbols().all(|symbol| symbol.is_ascii_digit());
    let is_cell =
        |symbol: &str| symbol.chars().all(|c| tile(c).is_some() || is_space(c)) || legend.knows(symbol);
    if characters(line.text).all(is_cell) && (!is_number || symbols().count() == grid.width()) {
        let height = counted(grid.height(), "row");
        return Err(line.error(format!("the header gives {height}, but here is one more")));
    }
    Ok(())
}

fn wrong_width(line: Line<'_>, found: usize, grid: Grid) -> Error {
    let hint = if found == grid.height() { " (the header is WIDTHxHEIGHT: are they swapped?)" } else { "" };
    let (found, width) = (counted(found, "cell"), grid.width());
    line.error(format!("this row has {found}, but the header gives a width of {width}{hint}"))
}

/// Reads `.mine` text.
///
/// ```
/// let position: mineproof::Position = "4x2x2\nF2HH\n12HH".parse()?;
/// assert_eq!(position.mines(), Some(2));
/// # Ok::<(), mineproof::Error>(())
/// ```
impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        read_one(text, &Legend::default())?.undoubted()?.board.into_position()
    }
}

fn read_one(text: &str, legend: &Legend) -> Result<Reading> {
    let header = find_header(text).ok_or_else(|| missing_header(text))?;
    let reading = read_board(header, lines(text).filter(|line| line.number > header.number), legend)?;
    // A number on a line of its own is no row, if it is above the header or of another width.
    let is_stray = |line: &Line| {
        let number = line.text.trim_matches(is_space);
        number.bytes().all(|byte| byte.is_ascii_digit())
            && (line.number < header.number || number.len() != reading.board.grid().width())
    };
    let stray = lines(text).find(is_stray).map(total::place_of);
    Ok(total::doubting(total::in_text(reading, text, legend), stray.as_deref()))
}

fn read_board<'a>(
    header: Line<'_>,
    below: impl Iterator<Item = Line<'a>>,
    legend: &Legend,
) -> Result<Reading> {
    let (grid, mines) = read_header(header)?;
    let is_cell = |symbol: &str| symbol.trim().is_empty() || legend.knows(symbol);
    let mut is_lost = false;
    let below = below.inspect(|line| is_lost |= line.text.trim_matches(is_space) == lost::COMMENT);
    let mut rest = below.filter(|line| !line.is_comment() || characters(line.text).all(is_cell));
    let mut tiles = Tiles::new(legend, grid);
    for row in 0..grid.height() {
        let Some(line) = rest.next() else {
            let height = counted(grid.height(), "row");
            return Err(header.error(format!("the header gives {height}, but the board has {row}")));
        };
        let found =
            tiles.push_row(line.text).map_err(|(column, why)| syntax(line.number, Some(column), why))?;
        if found != grid.width() {
            return Err(wrong_width(line, found, grid));
        }
    }
    rest.try_for_each(|line| check_trailer(line, grid, legend))?;
    Ok(lost::undone_if(is_lost, tiles.finish(mines)?))
}

/// Every board of a text, as `cat *.mine` leaves them.
pub(super) fn read<'a>(text: &'a str, legend: &'a Legend) -> Box<dyn Iterator<Item = Result<Reading>> + 'a> {
    if lines(text).filter(|&line| is_plain_header(line)).nth(1).is_none() {
        return Box::new(std::iter::once(read_one(text, legend)));
    }
    let mut rest = lines(text).peekable();
    // Words between two boards could be about either.
    let remarks = lines(text).filter(|&line| header_fields(line).is_none_or(|fields| fields.len() == 2));
    let place = LazyCell::new(move || total::first_place(remarks, legend));
    Box::new(std::iter::from_fn(move || {
        let header = rest.find(|&line| is_plain_header(line))?;
        let below = std::iter::from_fn(|| rest.next_if(|&line| !is_plain_header(line)));
        Some(read_board(header, below, legend).map(|reading| total::doubting(reading, place.as_deref())))
    }))
}

/// Whether `line` starts as a header does, with a number, an `x` and another number.
pub(super) fn resembles_header(line: Line<'_>) -> bool {
    let Some((width, rest)) = line.text.trim_matches(is_space).split_once(TIMES) else { return false };
    width.parse::<i128>().is_ok() && rest.starts_with(|c: char| c.is_ascii_digit() || c == '-')
}

/// Whether a line of `text` could be a `.mine` header.
pub(super) fn has_header(text: &str) -> bool {
    find_header(text).is_some()
}

/// Whether a line of `text` can only be a `.mine` header.
pub(super) fn has_plain_header(text: &str) -> bool {
    lines(text).any(is_plain_header)
}

/// Writes `.mine` text, which ends with a newline. The format has no place for the topology.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", header(self.grid(), self.mines()))?;
        rows(self).try_for_each(|row| writeln!(f, "{row}"))
    }
}

pub(crate) fn header(grid: Grid, mines: Option<usize>) -> String {
    let total = mines.map(|mines| format!("x{mines}")).unwrap_or_default();
    format!("{}x{}{total}", grid.width(), grid.height())
}

/// The rows of a position in `.mine` symbols.
pub(crate) fn rows(position: &Position) -> impl Iterator<Item = String> {
    position.tiles().chunks(position.grid().width()).map(|row| row.iter().copied().map(symbol).collect())
}
