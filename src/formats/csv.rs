//! A spreadsheet's rows, with commas, semicolons, tabs or bars between the cells.

use ::csv::{ReaderBuilder, Trim, WriterBuilder};

use super::cells::Sheet;
use super::row::{Row, check_size};
use super::text::{invalid, is_space, lines};
use super::{Legend, Reading, grid, table, tokens};
use crate::error::Result;

/// The marks that may stand between cells. The comma is first, so that it loses ties: it may be a
/// decimal comma.
fn delimiters(legend: &Legend) -> impl Iterator<Item = u8> {
    [b',', b'\t', b'|', b';'].into_iter().filter(|&mark| !legend.knows(&char::from(mark).to_string()))
}

/// The delimiter that most lines have.
fn delimiter(text: &str, legend: &Legend) -> Option<u8> {
    let lines_with =
        |mark: &u8| lines(text).filter(|line| line.text.trim().as_bytes().contains(mark)).count();
    delimiters(legend).max_by_key(lines_with).filter(|mark| lines_with(mark) > 0)
}

/// Whether most lines of a text have a delimiter.
pub(super) fn is_delimited(text: &str, legend: &Legend) -> bool {
    let marks: Vec<u8> = delimiters(legend).collect();
    let has_plain_lines = lines(text).any(|line| !line.is_comment());
    let content = lines(text).filter(|line| !(has_plain_lines && line.is_comment()));
    let delimited =
        content.clone().filter(|line| marks.iter().any(|mark| line.text.trim().as_bytes().contains(mark)));
    2 * delimited.count() > content.count()
}

pub(super) fn read(text: &str, legend: &Legend) -> Result<Reading> {
    let is_spaced = |text| lines(text).last().is_some_and(|line| line.text.trim().contains(' '));
    // The one bar of each row then follows its label, and the spaces are cells, which a spreadsheet's reader would trim.
    let has_blanks_after_labels = || {
        legend.knows("") && text.contains(' ') && lines(text).all(|line| line.text.matches('|').count() < 2)
    };
    let delimiter = match delimiter(text, legend) {
        Some(b'|') if tokens::is_framed(text) || has_blanks_after_labels() => {
            return grid::read(text, legend);
        }
        Some(b',') if tokens::is_decorated(text, legend) => return grid::read(text, legend),
        Some(delimiter) => delimiter,
        None if is_spaced(text) => return grid::read(text, legend),
        None => b',',
    };
    check_size(text.bytes().filter(|&byte| byte == delimiter).count(), lines(text).count())?;
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter).trim(Trim::All);
    let mut reader = builder.from_reader(text.as_bytes());
    let mut rows = Vec::new();
    let (mut line, mut counted_to) = (1, 0);
    for record in reader.records() {
        let mut cells = record.map_err(|why| invalid(why.to_string()))?;
        let at = cells.position().map_or(counted_to, |position| position.byte() as usize);
        let start =
            at + text.as_bytes()[at..].iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
        line += line_ends(&text.as_bytes()[counted_to..start]);
        counted_to = start;
        if cells.iter().any(|cell| cell.starts_with(is_padding) || cell.ends_with(is_padding)) {
            cells = cells.iter().map(|cell| unpadded(cell, legend)).collect();
        }
        let is_blank = cells.len() == 1 && cells.as_slice().is_empty() && !text[start..].starts_with('"');
        if !is_blank && !cells.as_slice().starts_with("sep=") {
            rows.push(Row::new(line, cells));
        }
    }
    table::read(rows, legend)
}

fn line_ends(bytes: &[u8]) -> usize {
    let ends =
        |(at, &byte): (usize, &u8)| byte == b'\n' || (byte == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
    bytes.iter().enumerate().filter(|&pair| ends(pair)).count()
}

fn is_padding(symbol: char) -> bool {
    is_space(symbol) || matches!(symbol, '"' | '\'' | '`')
}

/// A cell without invisible marks, quotes after a space, or the apostrophe that makes it text.
fn unpadded<'a>(cell: &'a str, legend: &Legend) -> &'a str {
    if legend.knows(cell) { cell } else { cell.trim_matches(is_padding) }
}

pub(super) fn write(sheet: &Sheet<'_>) -> Result<Vec<u8>> {
    let start = sheet.mines_line().unwrap_or_default().into_bytes();
    let mut writer = WriterBuilder::new().from_writer(start);
    for row in sheet.rows() {
        writer.write_record(row.iter().map(ToString::to_string)).map_err(|why| invalid(why.to_string()))?;
    }
    writer.into_inner().map_err(|why| invalid(why.to_string()))
}
