//! Text grids in which a blank is a cell, so that only its column says which cell a symbol is.
//!
//! Labels above the columns say where each one is. Without them, the columns are as far apart as the nearest symbols.

use std::ops::Range;

use num_integer::Integer;

use super::legend::{Meaning, Symbol};
use super::row::{Apart, Row, check_size};
use super::text::{Line, all_lines, is_space, syntax};
use super::tokens::{Tokeniser, characters, is_rule};
use super::{Legend, labels};
use crate::board::Tile;
use crate::error::Result;

/// A word of a line, with the columns of text that it covers.
struct Span<'t> {
    text: &'t str,
    at: Range<usize>,
}

/// A row of the board, as it was written.
struct Written<'t> {
    line: Line<'t>,
    label: Option<&'t str>,
    /// What stands after the label and the bar, and the column at which that starts.
    cells: &'t str,
    start: usize,
}

/// The words of `text`, which starts at column `start`, or if it `is_packed`, its characters.
fn spans(text: &str, start: usize, is_packed: bool) -> Vec<Span<'_>> {
    let (mut spans, mut byte) = (Vec::<Span>::new(), 0);
    for (symbol, column) in characters(text).zip(start..) {
        byte += symbol.len();
        match spans.last_mut() {
            _ if symbol.chars().all(is_space) => {}
            Some(last) if last.at.end == column && !is_packed => {
                (last.text, last.at.end) = (&text[byte - symbol.len() - last.text.len()..byte], column + 1);
            }
            _ => spans.push(Span { text: symbol, at: column..column + 1 }),
        }
    }
    spans
}

fn is_blank(text: &str) -> bool {
    text.chars().all(is_space)
}

/// Whether a line starts with a label such as `Row 3`.
fn is_named_row(text: &str) -> bool {
    let number = ["Row ", "row "].iter().find_map(|word| text.trim_start().strip_prefix(word));
    number.is_some_and(|number| number.trim_start().starts_with(|first: char| first.is_ascii_digit()))
}

/// The rows of a text whose blanks are cells, or `None` if it is no such text.
pub(super) fn rows(text: &str, tokeniser: &Tokeniser, legend: &Legend) -> Result<Option<Vec<Row>>> {
    let sheet = Sheet { tokeniser, legend };
    let is_aside = |line: &Line| {
        let row = tokeniser.row(line.number, line.text);
        !is_blank(line.text)
            && !is_named_row(line.text)
            && row.is_aside(legend)
            && !labels::is_header(&row, legend)
    };
    // Without a meaning for blanks, only labels can show that there are some.
    let may_be_header = |line: Line| sheet.header(line).is_some();
    if !legend.knows("")
        && !all_lines(text).filter(|it| !is_blank(it.text) && !is_aside(it)).take(1).any(may_be_header)
    {
        return Ok(None);
    }
    check_size(0, all_lines(text).count())?;
    let (asides, lines): (Vec<Line>, Vec<Line>) = all_lines(text).partition(is_aside);
    let rows = match sheet.under_header(&lines)? {
        None if legend.knows("") => sheet.by_spacing(&lines)?,
        rows => rows,
    };
    Ok(rows.map(|mut rows| {
        let prose = asides.iter().map(|line| tokeniser.row(line.number, line.text));
        rows.extend(prose.filter(|row| row.is_prose(legend) || row.starts_with_hash()));
        rows.sort_by_key(|row| row.line);
        rows
    }))
}

struct Sheet<'a> {
    tokeniser: &'a Tokeniser<'a>,
    legend: &'a Legend,
}

impl Sheet<'_> {
    fn is_edge(&self, symbol: char) -> bool {
        self.tokeniser.is_bar(symbol) || symbol == ':' && self.tokeniser.is_mark(symbol)
    }

    /// The labels of a line that names columns, with or without a word for the corner.
    fn header<'t>(&self, line: Line<'t>) -> Option<Vec<Span<'t>>> {
        let counts = |labels: &[Span]| {
            labels.len() > 1 && labels::run(labels.iter().map(|it| it.text), self.legend).is_some()
        };
        [false, true].into_iter().find_map(|is_packed| {
            let mut labels = spans(line.text, 0, is_packed);
            labels.retain(|label| !label.text.chars().all(|symbol| self.is_edge(symbol)));
            let corner = usize::from(
                !counts(&labels)
                    && !is_packed
                    && labels.first().is_some_and(|it| !self.legend.knows(it.text)),
            );
            Some(labels.split_off(corner)).filter(|labels| counts(labels))
        })
    }

    /// Takes the frame off a line, and its label if `is_labelled`. `None` if marks stand between its cells.
    fn split<'t>(&self, line: Line<'t>, is_labelled: bool) -> Option<Written<'t>> {
        let after_edge =
            |text: &'t str| text.trim_start_matches(is_space).strip_prefix(|it| self.is_edge(it));
        let (mut rest, mut label) = (after_edge(line.text).unwrap_or(line.text), None);
        if is_labelled {
            rest = rest.trim_start_matches(is_space);
            let number =
                rest.find(|it: char| it.is_ascii_digit()).filter(|_| is_named_row(rest)).unwrap_or(0);
            let end = rest[number..].find(|it| is_space(it) || self.is_edge(it));
            let (word, after) = rest.split_at(end.map_or(rest.len(), |end| number + end));
            (label, rest) = (Some(word), after_edge(after).unwrap_or(after));
        }
        let start = characters(&line.text[..line.text.len() - rest.len()]).count();
        let (cells, right) = rest.split_once(|it| self.tokeniser.is_bar(it)).unwrap_or((rest, ""));
        let right = right.trim_matches(|it| is_space(it) || self.is_edge(it));
        let is_plain =
            (right.is_empty() || Some(right) == label) && !cells.contains(|it| self.tokeniser.is_mark(it));
        is_plain.then_some(Written { line, label, cells, start })
    }

    /// The lines as rows with labels that count, and whether a bar or a colon sets those apart. Bare labels that
    /// could be clues need other `evidence`.
    fn labelled<'t>(&self, lines: &[Line<'t>], evidence: bool) -> Option<(Vec<Written<'t>>, bool)> {
        let lines = lines.iter().filter(|line| !is_blank(line.text));
        let rows: Vec<Written> = lines.map(|&line| self.split(line, true)).collect::<Option<_>>()?;
        let labels = || rows.iter().filter_map(|row| row.label);
        let could_be_clues =
            labels::run(labels(), self.legend).or_else(|| labels::run(labels().rev(), self.legend))?;
        let is_apart = rows.iter().all(|row| before(row).ends_with(|it| self.is_edge(it)));
        let is_bare = |label: &str| label.len() == 1 || label.parse::<usize>().is_ok();
        (is_apart || evidence || !could_be_clues && labels().all(is_bare)).then_some((rows, is_apart))
    }

    /// The rows of a board whose first or last line names its columns.
    fn under_header(&self, lines: &[Line]) -> Result<Option<Vec<Row>>> {
        let mut filled = lines.iter().filter(|line| !is_blank(line.text));
        let ends = [filled.next(), filled.next_back()];
        let mut headers = ends.into_iter().flatten().filter_map(|&line| Some((line, self.header(line)?)));
        let Some((top, columns)) = headers.next() else { return Ok(None) };
        let is_end = |line: &Line| ends.iter().flatten().any(|end| end.number == line.number);
        let is_body = |line: &&Line| !is_end(line) || line.text.trim() != top.text.trim();
        let body: Vec<Line> = lines.iter().filter(is_body).copied().collect();
        let ruleless: Vec<Line> = body.iter().copied().filter(|line| !is_rule(line.text)).collect();
        let is_left = |rows: &[Written]| rows.iter().all(|row| row.start <= columns[0].at.start);
        let could_be_clues = labels::run(columns.iter().map(|it| it.text), self.legend) == Some(true);
        // Where zeros are blank, a 0 is a label.
        let is_sure = |rows: &[Written]| !could_be_clues || columns[0].text == "0" || rows.len() > 3;
        let is_underlined =
            columns.len() > 2 && body.first().is_some_and(|next| next.number > top.number + 1);
        let rows = match self.labelled(&ruleless, true) {
            Some((rows, is_apart)) if is_left(&rows) && (is_apart || is_sure(&rows)) => rows,
            _ if could_be_clues && !is_underlined || !self.legend.knows("") => return Ok(None),
            Some((rows, true)) => {
                return if is_full(&rows, columns.len()) { Ok(None) } else { Err(astray(rows[0].line, top)) };
            }
            _ => match self.unlabelled(&body, columns[columns.len() - 1].at.end) {
                Some(rows) => {
                    // Editors strip a row of zeros down to an empty line. Only open cells can stand below one.
                    let is_open = rows[0].cells.chars().all(|it| is_space(it) || it.is_ascii_digit());
                    let is_above = |line: &&Line| (top.number..rows[0].line.number).contains(&line.number);
                    if let Some(gap) = body.iter().find(is_above).filter(|_| is_open) {
                        return Err(gap.error(
                            "this empty line could be a row of zeros: remove it, or write a 0 in it",
                        ));
                    }
                    rows
                }
                None => return Ok(None),
            },
        };
        if is_full(&rows, columns.len()) {
            return Ok(None);
        }
        check_size(rows.len().saturating_mul(columns.len()), columns.len())?;
        let is_packed = columns[0].at.end == columns[1].at.start;
        let mut table = vec![Row::new(top.number, columns.iter().map(|label| label.text).collect())];
        for row in &rows {
            let mut cells = vec![""; columns.len()];
            for Span { text, at } in spans(row.cells, row.start, is_packed) {
                let column = columns.partition_point(|label| label.at.end <= at.start);
                match cells.get_mut(column) {
                    Some(cell) if cell.is_empty() && columns[column].at.start < at.end => *cell = text,
                    None if Some(text) == row.label => {}
                    _ if self.legend.knows("") => return Err(astray(row.line, top)),
                    _ => return Ok(None),
                }
            }
            table.push(row.with(cells));
        }
        let has_gap = |row: &Row| row.cells.iter().skip_while(|it| !it.is_empty()).any(|it| !it.is_empty());
        Ok(Some(table).filter(|table| self.legend.knows("") || table.iter().any(has_gap)))
    }

    /// The lines as rows with no labels. A blank one at either end is a row only if it is `width` wide.
    fn unlabelled<'t>(&self, lines: &[Line<'t>], width: usize) -> Option<Vec<Written<'t>>> {
        let is_row = |line: &Line| {
            !is_blank(line.text)
                || !line.text.is_empty() && characters(line.text).count().abs_diff(width) <= 1
        };
        let (first, last) = (lines.iter().position(is_row)?, lines.iter().rposition(is_row)?);
        lines[first..=last].iter().map(|&line| self.split(line, false)).collect()
    }

    /// The rows of a board with no labels for its columns.
    fn by_spacing(&self, lines: &[Line]) -> Result<Option<Vec<Row>>> {
        let widths =
            lines.iter().filter(|line| !is_blank(line.text)).map(|line| characters(line.text).count());
        let (mut rows, is_apart) = match self.labelled(lines, false) {
            Some(labelled) => labelled,
            None => (self.unlabelled(lines, widths.max().unwrap_or(0)).unwrap_or_default(), true),
        };
        // One space after a label is padding, unless a bar touches the label.
        let is_padded = |row: &Written| {
            let is_tight = before(row)
                .strip_suffix(|it| self.tokeniser.is_bar(it))
                .is_some_and(|it| !it.ends_with(is_space));
            row.label.is_some() && !is_tight && (row.cells.is_empty() || row.cells.starts_with(' '))
        };
        if rows.iter().all(is_padded) {
            rows.iter_mut()
                .for_each(|row| (row.cells, row.start) = (row.cells.get(1..).unwrap_or(""), row.start + 1));
        }
        let is_packed = self.legend.is_terse();
        // Labels of two digits may be longer than the others, and push their rows along or not.
        let left = rows.iter().map(|row| row.start).max().unwrap_or(0);
        let words = |row: &Written<'_>| {
            let shift = if is_apart { 0 } else { left - row.start };
            spans(row.cells, 0, is_packed)
                .into_iter()
                .map(move |it| (it.at.end - 1).saturating_sub(shift))
                .collect::<Vec<_>>()
        };
        let Some(first) = rows.iter().flat_map(words).next() else { return Ok(None) };
        let pitch = match rows.iter().flat_map(words).fold(0, |pitch, at| at.abs_diff(first).gcd(&pitch)) {
            0 if is_packed => 2 - first % 2,
            0 | 1 if !is_packed => return Ok(None),
            pitch => pitch,
        };
        let length =
            |row: &Written| characters(row.cells).count().saturating_sub(first % pitch).div_ceil(pitch);
        let width = rows.iter().map(length).max().unwrap_or(0);
        check_size(rows.len().saturating_mul(width), width)?;
        let mut table = Vec::new();
        for row in &rows {
            let mut cells = vec![""; width];
            words(row)
                .into_iter()
                .zip(spans(row.cells, 0, is_packed))
                .for_each(|(at, it)| cells[at / pitch] = it.text);
            // Editors drop the spaces that end a line.
            table.push(Row { is_padded: length(row) < width, ..row.with(cells) });
        }
        self.check_margins(&table, usize::from(rows[0].label.is_some()), is_apart).map(|()| Some(table))
    }

    /// A blank column at the edge may be only padding. If it were read as zeros, it would clear the hidden cells
    /// beside it. After bare labels, nothing says how wide the padding is.
    fn check_margins(&self, rows: &[Row], first: usize, is_apart: bool) -> Result<()> {
        let column = |at: usize| rows.iter().map(move |row| &row.cells[at]);
        let is_filled = |&at: &usize| column(at).any(|cell| !cell.is_empty());
        let hides = |at: usize| {
            column(at).any(|cell| {
                !matches!(
                    self.legend.meaning(&Symbol::new(cell)).map(Meaning::tile),
                    Some(Tile::Open(_) | Tile::Safe)
                )
            })
        };
        let all = first..rows[0].cells.len();
        let is_left = all.clone().find(is_filled).is_some_and(|at| at > first && (hides(at) || !is_apart));
        if is_left || all.clone().rfind(is_filled).is_some_and(|at| at + 1 < all.end && hides(at)) {
            let side = if is_left { "start" } else { "end" };
            let why = format!(
                "the spaces at the {side} of every row could be padding or a column of zeros: \
                 remove them, or label the columns, or write one of those zeros as 0"
            );
            return Err(syntax(rows[0].line, None, why));
        }
        Ok(())
    }
}

impl Written<'_> {
    fn with(&self, cells: Vec<&str>) -> Row {
        let first = if self.label.is_some() { Apart::Clearly } else { Apart::No };
        Row { first, ..Row::new(self.line.number, self.label.into_iter().chain(cells).collect()) }
    }
}

/// What stands before a row's cells.
fn before<'t>(row: &Written<'t>) -> &'t str {
    &row.line.text[..characters(row.line.text).take(row.start).map(str::len).sum()]
}

/// Whether every row has a word for every column, so that none is blank, however they line up.
fn is_full(rows: &[Written], width: usize) -> bool {
    rows.iter().all(|row| row.cells.split_whitespace().count() == width)
}

fn astray(line: Line, header: Line) -> crate::Error {
    line.error(format!(
        "this row does not line up with the labels of line {}, so its blank cells cannot be placed",
        header.number
    ))
}
