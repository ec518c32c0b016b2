//! The lines that kkew3's sat-minesweeper puts above a board: `#mines N` and `#first_bloc ROW,COL`.

use super::board::layout_of;
use super::legend::Habit;
use super::row::Row;
use super::text::{quote, syntax};
use super::{Board, Legend, Reading};
use crate::board::{Cell, Tile};
use crate::error::Result;

/// What those lines say.
#[derive(Default)]
pub(super) struct Heading {
    mines: Option<usize>,
    /// The first click, with its line.
    click: Option<(usize, Cell)>,
    notes: Vec<String>,
}

/// Whether `#mines` gives the total. It does in a file that shows every mine, and otherwise it gives
/// the mines that remain, which cannot be more than the hidden cells.
pub(super) fn is_total(mines: usize, tiles: &[Tile]) -> bool {
    let count = |wanted| tiles.iter().filter(|&&tile| tile == wanted).count();
    mines > count(Tile::Hidden) && count(Tile::Mine) > 0 && mines == count(Tile::Mine) + count(Tile::Flag)
}

impl Heading {
    /// Takes the heading's lines out of `rows`.
    pub fn take(rows: &mut Vec<Row>, legend: &Legend) -> Result<Self> {
        let mut heading = Self::default();
        let mut taken = Vec::new();
        for row in rows.iter().filter(|row| row.starts_with_hash()) {
            if heading.add(row, legend.has(Habit::MinesRemaining))? {
                taken.push(row.line);
            }
        }
        rows.retain(|row| taken.binary_search(&row.line).is_err());
        Ok(heading)
    }

    /// Returns whether `row` is a line of the heading.
    fn add(&mut self, row: &Row, is_kkew3: bool) -> Result<bool> {
        let (text, line) = (row.text().to_ascii_lowercase(), row.line);
        let value = |name| {
            Some(text.trim_start_matches(['#', ' ']).strip_prefix(name)?.trim_matches([' ', '\t', ':', '=']))
        };
        if let Some(value) = value("first_bloc") {
            // A spreadsheet has split the line at its comma.
            let numbers: Vec<&str> = value.split([' ', ',']).filter(|part| !part.is_empty()).collect();
            match numbers.join(",").parse() {
                Ok(cell) if is_kkew3 => self.click = Some((line, cell)),
                Err(why) if is_kkew3 => return Err(syntax(line, None, format!("`#first_bloc`: {why}"))),
                _ => self
                    .notes
                    .push(format!("line {line}: only the kkew3 legend reads `#first_bloc`; give --click")),
            }
            return Ok(true);
        }
        let Some(value) = value("mines") else { return Ok(false) };
        match (value.parse::<usize>(), is_kkew3) {
            (Ok(number), true) if self.mines.is_none_or(|first| first == number) => self.mines = Some(number),
            (Ok(_), true) => return Err(syntax(line, None, "a second `#mines` line disagrees")),
            (Err(_), true) if text.starts_with("#mines ") => {
                return Err(syntax(line, None, format!("{} is not a number of mines", quote(value))));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Gives a position its total, and makes a layout of one that shows everything and has a first click.
    pub fn apply(mut self, mut reading: Reading) -> Result<Reading> {
        reading.notes.append(&mut self.notes);
        let Board::Position(position) = &reading.board else { return Ok(reading) };
        let tiles = position.tiles();
        let marked = tiles.iter().filter(|tile| matches!(tile, Tile::Flag | Tile::Mine)).count();
        let total =
            self.mines.map(|mines| if is_total(mines, tiles) { mines } else { mines.saturating_add(marked) });
        let hides_cells = tiles.contains(&Tile::Hidden);
        let Some((line, cell)) = self.click else { return Ok(reading.with_total(total)) };
        if hides_cells {
            let note = format!("line {line}: `#first_bloc` is passed over, as this board hides cells");
            return Ok(reading.with_total(total).noting(note));
        }
        let fault = |why: String| syntax(line, None, format!("`#first_bloc` opens a layout: {why}"));
        let layout = layout_of(&position.clone().with_mines(total)).map_err(|why| fault(why.to_string()))?;
        if total.is_some_and(|total| total != layout.total()) {
            return Err(fault(format!("it has {} mines, and `#mines` disagrees", layout.total())));
        }
        Ok(Reading { board: Board::Layout(layout, Some(cell)), ..reading })
    }
}
