//! Finds the board among the rows of a text grid or a spreadsheet: under a title, beside labels,
//! above empty rows. Whatever is passed over, other than comments and blank rows, is named in a note.

use std::collections::BTreeSet;

use ::csv::StringRecord;

use super::cells::{Cells, Symbol};
use super::legend::Habit;
use super::text::{invalid, quote, syntax};
use super::{Legend, Reading};
use crate::board::{Grid, MAX_CELLS, MAX_SIDE};
use crate::error::Result;
use crate::wording::counted;

/// One line, split into cells.
pub(super) struct Row {
    pub line: usize,
    pub cells: StringRecord,
    /// The line as it was written, if that is not its cells with spaces between them.
    pub text: Option<String>,
}

impl Row {
    fn text(&self) -> String {
        self.text.clone().unwrap_or_else(|| self.cells.iter().collect::<Vec<_>>().join(" ").trim().to_owned())
    }

    fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().filter(|cell| !cell.is_empty())
    }

    /// Whether this is a code fence or an underline. Without a legend, dashes could be cells.
    fn is_rule(&self, legend: &Legend) -> bool {
        let text = self.cells.as_slice();
        let is_made_of = |mark: &str| text.trim_start_matches(mark).is_empty() && !legend.knows(mark);
        text.len() >= 3 && (is_made_of("`") || (legend.is_given() && (is_made_of("=") || is_made_of("-"))))
    }

    fn starts_with_hash(&self) -> bool {
        self.cells.as_slice().starts_with('#')
    }

    /// Whether this is words rather than cells. A row with a slip of the finger is not: that takes
    /// three different letters that the legend lacks.
    fn is_prose(&self, legend: &Legend) -> bool {
        let unknown =
            self.cells.iter().filter(|cell| cell.contains(char::is_alphabetic) && !legend.knows(cell));
        let mut letters = BTreeSet::new();
        unknown.flat_map(str::chars).filter(|symbol| symbol.is_alphabetic()).any(|letter| {
            if !legend.knows(letter.encode_utf8(&mut [0; 4])) {
                letters.insert(letter);
            }
            letters.len() == 3
        })
    }
}

/// Refuses an input that is too large for any board, before it is split.
pub(super) fn check_size(cells: usize, rows: usize) -> Result<()> {
    // Labels and margins are allowed for; the board itself is measured later.
    if cells > 2 * MAX_CELLS || rows > 2 * MAX_SIDE {
        return Err(invalid(format!(
            "the board is past the limit of {MAX_CELLS} cells and {MAX_SIDE} to a side"
        )));
    }
    Ok(())
}

pub(super) fn read(rows: Vec<Row>, legend: &Legend) -> Result<Reading> {
    let mut table = Table { rows, legend, notes: Vec::new(), margin: 0, width: None };
    let remaining = table.take_mines_line()?;
    table.drop_comments();
    table.drop_prose();
    table.drop_size_lines()?;
    table.drop_empty_margins();
    table.drop_labels();
    let mut reading = table.board(remaining)?;
    table.note_gap();
    reading.notes.append(&mut table.notes);
    Ok(reading)
}

struct Table<'a> {
    rows: Vec<Row>,
    legend: &'a Legend,
    notes: Vec<String>,
    /// The columns to the left of the board.
    margin: usize,
    /// Where the columns end, if empty ones follow.
    width: Option<usize>,
}

impl<'a> Table<'a> {
    fn cells<'r>(&self, row: &'r Row) -> impl Iterator<Item = &'r str> + use<'r> {
        row.cells.iter().take(self.width.unwrap_or(usize::MAX)).skip(self.margin)
    }

    fn take_mines_line(&mut self) -> Result<Option<usize>> {
        let mut remaining = None;
        let mut taken = Vec::new();
        for row in self.rows.iter().filter(|row| row.starts_with_hash()) {
            let text = row.text().to_ascii_lowercase();
            let Some(value) = text.trim_start_matches(['#', ' ']).strip_prefix("mines") else { continue };
            let value = value.trim_matches([' ', '\t', ':', '=']);
            match (value.parse::<usize>(), self.legend.has(Habit::MinesRemaining)) {
                (Ok(number), true) if remaining.is_none_or(|first| first == number) => remaining = Some(number),
                (Ok(_), true) => return Err(syntax(row.line, None, "a second `#mines` line disagrees")),
                (Err(_), true) if text.starts_with("#mines ") => {
                    return Err(syntax(row.line, None, format!("{} is not a number of mines", quote(value))));
                }
                (Ok(_), false) => self.notes.push(format!(
                    "line {}: only the kkew3 legend reads `#mines`, as the mines remaining; --mines gives the total",
                    row.line
                )),
                (Err(_), _) => continue,
            }
            taken.push(row.line);
        }
        self.rows.retain(|row| taken.binary_search(&row.line).is_err());
        Ok(remaining)
    }

    /// A test for rows that have the shape of the plain ones, and mostly known cells. Such a row is
    /// never passed over: it may hold `#DIV/0!`, a stray word, or `#` for its hidden cells.
    fn resembles_a_row(&self) -> impl Fn(&Row) -> bool + use<'a> {
        let legend = self.legend;
        let shape = |row: &Row| (row.text.is_some(), row.filled().count());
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

    /// Titles, column names and closing remarks. Prose between rows stays, and is an error.
    fn drop_prose(&mut self) {
        let resembles_a_row = self.resembles_a_row();
        let is_cells =
            |row: &Row| !row.is_rule(self.legend) && (!row.is_prose(self.legend) || resembles_a_row(row));
        let (Some(first), Some(last)) =
            (self.rows.iter().position(is_cells), self.rows.iter().rposition(is_cells))
        else {
            return;
        };
        let after = self.rows.split_off(last + 1);
        for dropped in [self.rows.drain(..first).collect(), after] {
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
            self.rows.drain(..2);
        } else if expected && !could_be_rows {
            let found = format!("{} of {}", counted(rows.len(), "row"), top.cells.len());
            let why =
                format!("the size lines give {} of {width}, but there are {found}", counted(height, "row"));
            return Err(syntax(first.line, None, why));
        }
        Ok(())
    }

    fn drop_empty_margins(&mut self) {
        if self.legend.knows("") {
            return;
        }
        let filled = |cell: &str| !cell.is_empty();
        let starts = self.rows.iter().filter_map(|row| row.cells.iter().position(filled));
        self.margin = starts.min().unwrap_or(0);
        let ends = self
            .rows
            .iter()
            .map(|row| row.cells.len() - row.cells.iter().rev().position(filled).unwrap_or(0));
        self.width = ends.max();
        // A column that was cleared by mistake looks the same as a margin.
        let shortest = self.rows.iter().map(|row| row.cells.len()).min().unwrap_or(0);
        let dropped = self.margin + shortest.saturating_sub(self.width.unwrap_or(0));
        if dropped > 0 {
            self.notes.push(format!("skipped {} beside the board", counted(dropped, "empty column")));
        }
    }

    /// The numbers or letters that a data frame or a person puts along the edges.
    fn drop_labels(&mut self) {
        let [top, below @ ..] = &self.rows[..] else { return };
        let Some(next) = below.first() else { return };
        let side = || below.iter().map(|row| self.cells(row).next().unwrap_or(""));
        let has_corner = self.cells(top).next() == Some("") && !self.legend.knows("");
        let lacks_corner = top.text.is_none() && self.cells(top).count() + 1 == self.cells(next).count();
        if (has_corner || lacks_corner)
            && counts_up(self.cells(top).skip(usize::from(has_corner)))
            && counts_up(side())
        {
            self.notes.push(format!("line {} and the first column: skipped, as labels", top.line));
            self.margin += 1;
        } else if top.text.is_none()
            // No edge of a real board reads 0 1 2 3 4, or 1 2 3 4 5 6.
            && self.cells(top).count() >= if self.cells(top).next() == Some("0") { 5 } else { 6 }
            && counts_up(self.cells(top))
        {
            self.notes.push(format!("line {}: skipped, as column numbers", top.line));
        } else {
            return;
        }
        self.rows.remove(0);
    }

    fn board(&self, remaining: Option<usize>) -> Result<Reading> {
        let top = self.rows.first().ok_or_else(|| {
            invalid(
                "there is no board here: every line is empty, or a comment (`#` is a cell only by a legend)",
            )
        })?;
        let grid = Grid::new(self.cells(top).count(), self.rows.len())?;
        let mut cells = Cells::new(self.legend, grid);
        for row in &self.rows {
            let found = self.cells(row).count();
            if found != grid.width() {
                let why = format!(
                    "this row has {}, but line {} has {}",
                    counted(found, "cell"),
                    top.line,
                    grid.width()
                );
                return Err(syntax(row.line, None, why));
            }
            self.cells(row).for_each(|cell| cells.push(Symbol::new(cell)));
        }
        let blamed = cells.first_unknown_row().map(|row| self.rows[row].line);
        cells.finish(remaining).map_err(|why| match blamed {
            Some(line) => syntax(line, None, why.to_string()),
            None => why,
        })
    }

    /// Two boards with a blank line between them would otherwise pass for one tall one.
    fn note_gap(&mut self) {
        let step = |pair: &[Row]| pair[1].line - pair[0].line;
        let usual = self.rows.windows(2).map(step).min().unwrap_or(0).max(1);
        if let Some(pair) = self.rows.windows(2).find(|pair| step(pair) > usual) {
            self.notes.push(format!(
                "line {}: the rows after this gap are read as the same board",
                pair[0].line + 1
            ));
        }
    }
}

/// Whether labels run 0, 1, 2, ..., or 1, 2, 3, ..., or A, B, C, ...
fn counts_up<'a>(labels: impl Iterator<Item = &'a str>) -> bool {
    let letter = |label: &str| match label.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => Some(usize::from(letter.to_ascii_lowercase() - b'a')),
        _ => None,
    };
    let mut values = labels.map(|label| label.parse().ok().or_else(|| letter(label)));
    let Some(Some(first @ 0..=1)) = values.next() else { return false };
    values.zip(first + 1..).all(|(value, expected)| value == Some(expected))
}
