//! Finds the board among the rows of a text grid or a spreadsheet: under a title, inside a frame, beside
//! labels. Whatever is passed over, other than comments, frames and blank rows, is named in a note.

use std::collections::BTreeSet;

use super::cells::{Cells, Symbol};
use super::kkew3::Heading;
use super::legend::Habit;
use super::row::Row;
use super::text::{invalid, quote, syntax};
use super::{Legend, Reading, labels, total};
use crate::board::Grid;
use crate::error::Result;
use crate::wording::counted;

pub(super) fn read(rows: Vec<Row>, legend: &Legend) -> Result<Reading> {
    let mut table = Table { rows, legend, notes: Vec::new() };
    if table.rows.first().is_some_and(|row| row.is_listed) {
        return table.board();
    }
    let heading = Heading::take(&mut table.rows, legend)?;
    table.drop_comments();
    let frames = table.drop_frames();
    table.drop_prose();
    table.drop_size_lines()?;
    let total = table.take_size_line();
    table.drop_empty_margins();
    table.drop_underlines();
    labels::unpack(&mut table.rows, legend);
    table.notes.extend(labels::strip(&mut table.rows, legend)?);
    let mut reading = heading.apply(table.board()?)?;
    if total.is_some() {
        reading = reading.with_total(total);
    }
    table.check_gap(&frames)?;
    table.note_padding();
    reading.notes.append(&mut table.notes);
    Ok(reading)
}

struct Table<'a> {
    rows: Vec<Row>,
    legend: &'a Legend,
    notes: Vec<String>,
}

impl<'a> Table<'a> {
    /// A test for rows that have the shape of the plain ones, and mostly known cells. Such a row is
    /// never passed over: it may hold `#DIV/0!`, a stray word, or `#` for its hidden cells.
    fn resembles_a_row(&self) -> impl Fn(&Row) -> bool + use<'a> {
        let legend = self.legend;
        let shape = |row: &Row| (row.is_packed, row.filled().count());
        let plain = self.rows.iter().filter(|row| !row.starts_with_hash() && !row.is_prose(legend));
        let shapes: BTreeSet<_> = plain.map(shape).collect();
        move |row| {
            let known = || row.filled().filter(|cell| legend.knows(cell)).count();
            let is_hashes =
                || row.cells.len() > 1 && row.filled().all(|cell| cell == "#" || legend.knows(cell));
            shapes.contains(&shape(row)) && (2 * known() >= row.filled().count() || is_hashes())
        }
    }

    fn drop_comments(&mut self) {
        let (legend, resembles_a_row) = (self.legend, self.resembles_a_row());
        let is_comment = |row: &Row| {
            row.starts_with_hash() && !resembles_a_row(row) && (!legend.knows("#") || row.is_prose(legend))
        };
        self.rows.retain(|row| !is_comment(row) && (row.filled().next().is_some() || legend.knows("")));
    }

    /// Returns their lines.
    fn drop_frames(&mut self) -> Vec<usize> {
        self.rows.extract_if(.., |row| row.is_frame(self.legend)).map(|row| row.line).collect()
    }

    /// A plain line of dashes is a rule only under the labels of the columns. Elsewhere it may be a row.
    fn drop_underlines(&mut self) {
        if let [top, second, _, ..] = &self.rows[..]
            && labels::is_header(top, self.legend)
            && second.cells.as_slice().chars().all(|stroke| matches!(stroke, '-' | '=' | '_'))
            && (second.cells.len() != top.cells.len() || !self.legend.knows(&second.cells[0]))
            && labels::has_side(&self.rows[2..], self.legend)
        {
            self.rows.remove(1);
        }
    }

    /// Titles and closing remarks. Prose between rows stays, and is an error.
    fn drop_prose(&mut self) {
        let resembles_a_row = self.resembles_a_row();
        let is_prose = |row: &Row| {
            row.is_prose(self.legend) && !resembles_a_row(row) && !labels::is_header(row, self.legend)
        };
        let is_cells = |row: &Row| !row.is_underline(self.legend) && !is_prose(row);
        let (Some(first), Some(last)) =
            (self.rows.iter().position(is_cells), self.rows.iter().rposition(is_cells))
        else {
            return;
        };
        let after = self.rows.split_off(last + 1);
        for mut dropped in [self.rows.drain(..first).collect(), after] {
            dropped.retain(|row| !total::is_stated_in(&row.text(), self.legend));
            if let Some(row) = dropped.first() {
                let more = match dropped.len() - 1 {
                    0 => String::new(),
                    more => format!(" and {} after it", counted(more, "line")),
                };
                self.notes.push(format!("line {}: skipped {}{more}, as text", row.line, quote(&row.text())));
            }
        }
    }

    /// hakank's two opening lines. Without its preset they are taken only where they cannot be rows.
    fn drop_size_lines(&mut self) -> Result<()> {
        let [first, second, rows @ ..] = &self.rows[..] else { return Ok(()) };
        let (Ok(height), Ok(width), Some(top)) = (first.text().parse(), second.text().parse(), rows.first())
        else {
            return Ok(());
        };
        let could_be_rows = first.cells.len() == top.cells.len() && second.cells.len() == top.cells.len();
        let expected = self.legend.has(Habit::SizeLines);
        if (height, width) == (rows.len(), top.cells.len()) && (expected || !could_be_rows) {
            if could_be_rows {
                self.notes.push(format!("lines {} and {}: read as the size", first.line, second.line));
            }
            self.rows.drain(..2);
        } else if expected && !could_be_rows {
            let found = format!("{} of {}", counted(rows.len(), "row"), top.cells.len());
            let why =
                format!("the size lines give {} of {width}, but there are {found}", counted(height, "row"));
            return Err(syntax(first.line, None, why));
        }
        Ok(())
    }

    /// A first line such as `16 30 99`, as programming contests write it: the board's two sides in either
    /// order, and perhaps its total, which is returned.
    fn take_size_line(&mut self) -> Option<usize> {
        let [first, rows @ ..] = &self.rows[..] else { return None };
        let top = rows.first().filter(|_| !first.is_packed && matches!(first.cells.len(), 2 | 3))?;
        let numbers: Vec<usize> = first.cells.iter().map(|cell| cell.parse().ok()).collect::<Option<_>>()?;
        let (height, width) = (rows.len(), top.cells.len());
        if numbers[..2] != [height, width] && numbers[..2] != [width, height] {
            return None;
        }
        let line = first.line;
        if numbers.len() == width && !top.is_packed {
            self.notes.push(format!("line {line} could be the size of the rest, but is read as a row"));
            return None;
        }
        let total = numbers.get(2).copied();
        self.notes.push(format!("line {line}: read as the size{}", total.map_or("", |_| " and the total")));
        self.rows.remove(0);
        total
    }

    fn drop_empty_margins(&mut self) {
        if self.legend.knows("") {
            return;
        }
        let filled = |cell: &str| !cell.is_empty();
        let starts = self.rows.iter().filter_map(|row| row.cells.iter().position(filled));
        let margin = starts.min().unwrap_or(0);
        let ends = self
            .rows
            .iter()
            .map(|row| row.cells.len() - row.cells.iter().rev().position(filled).unwrap_or(0));
        let end = ends.max().unwrap_or(0);
        // A column that was cleared by mistake looks the same as a margin.
        let shortest = self.rows.iter().map(|row| row.cells.len()).min().unwrap_or(0);
        let dropped = margin + shortest.saturating_sub(end);
        if dropped > 0 {
            self.notes.push(format!("skipped {} beside the board", counted(dropped, "empty column")));
        }
        for row in self.rows.iter_mut().filter(|row| margin > 0 || row.cells.len() > end) {
            row.cells = row.cells.iter().take(end).skip(margin).collect();
        }
    }

    fn board(&self) -> Result<Reading> {
        let top = self.rows.first().ok_or_else(|| {
            invalid(
                "there is no board here: every line is empty, or a comment (`#` is a cell only by a legend)",
            )
        })?;
        let grid = Grid::new(top.cells.len(), self.rows.len())?;
        let mut cells = Cells::new(self.legend, grid);
        for row in &self.rows {
            let found = row.cells.len();
            if found != grid.width() {
                let why = format!(
                    "this row has {}, but line {} has {}",
                    counted(found, "cell"),
                    top.line,
                    grid.width()
                );
                return Err(syntax(row.line, None, why));
            }
            row.cells.iter().for_each(|cell| cells.push(Symbol::new(cell)));
        }
        let blamed = cells.first_unknown_row().map(|row| self.rows[row].line);
        cells.finish().map_err(|why| match blamed {
            Some(line) => syntax(line, None, why.to_string()),
            None => why,
        })
    }

    /// Two boards with a blank line between them would otherwise pass for one tall one.
    fn check_gap(&mut self, frames: &[usize]) -> Result<()> {
        const LEAST_HEIGHT: usize = 3;
        let step = |pair: &[Row]| pair[1].line - pair[0].line;
        let usual = self.rows.windows(2).map(step).min().unwrap_or(0).max(1);
        let Some(gap) = self.rows.windows(2).position(|pair| step(pair) > usual) else { return Ok(()) };
        let (above, below, line) = (gap + 1, self.rows.len() - gap - 1, self.rows[gap].line + 1);
        let is_ruled = step(&self.rows[gap..]) == 2 && frames.contains(&line);
        if above.min(below) >= LEAST_HEIGHT && !is_ruled {
            let why =
                "the rows after this gap could be a second board: give each board a file, or close the gap";
            return Err(syntax(line, None, why));
        }
        self.notes.push(format!("line {line}: the rows after this gap are read as the same board"));
        Ok(())
    }

    fn note_padding(&mut self) {
        if let Some(row) = self.rows.iter().find(|row| row.is_padded) {
            let (line, width) = (row.line, row.cells.len());
            self.notes.push(format!(
                "line {line}: short rows are filled up with spaces, to the {width} cells of the longest; \
                 columns of spaces further right cannot be seen"
            ));
        }
    }
}
