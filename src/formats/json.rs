//! JSON: a board is an array of rows, or an object that holds one, and a batch is an array of boards.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::cells::{Cells, Sheet, Symbol, channel_note};
use super::jsonl::Record;
use super::text::{invalid, is_space, json_error};
use super::value::Json;
use super::{Legend, Reading, foreign, problem, rules, tokens};
use crate::board::{Grid, MAX_CELLS};
use crate::error::Result;
use crate::wording::counted;

/// The boards of a text, each with its own name if it is a position object that has one.
pub(super) fn read<'a>(
    text: &'a str,
    legend: &'a Legend,
) -> Result<impl Iterator<Item = (Option<String>, Result<Reading>)> + 'a> {
    check_size(text)?;
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<Json>();
    let values = std::iter::from_fn(move || {
        let (start, value) = (values.byte_offset(), values.next()?);
        Some(value.map(|Json(value)| (value, &text[start..values.byte_offset()])))
    });
    let boards = values.flat_map(|value| match value {
        Ok((Value::Array(boards), text)) if is_batch(&boards) => {
            let texts: Vec<&RawValue> = serde_json::from_str(text).expect("it was just read as an array");
            boards.into_iter().zip(texts).map(|(board, text)| Ok((board, text.get()))).collect()
        }
        other => vec![other.map_err(|error| json_error(&error, 1))],
    });
    Ok(boards.map(|value| {
        value.map_or_else(|error| (None, Err(error)), |(value, text)| board(&value, text, legend))
    }))
}

/// A parsed value takes 32 bytes a cell, so the cells are counted first.
pub(super) fn check_size(text: &str) -> Result<()> {
    if text.bytes().filter(|byte| matches!(byte, b',' | b'[')).count() > MAX_CELLS + (MAX_CELLS >> 3) {
        return Err(invalid(format!("a JSON file holds at most {MAX_CELLS} cells: use JSON Lines or npy")));
    }
    Ok(())
}

/// Whether a text that starts with `[` is JSON, and not a list as a program prints it: one with
/// apostrophes or without commas, or with each row on a line and no brackets around them all.
pub(super) fn is_array(start: &str) -> bool {
    match serde_json::Deserializer::from_str(start).into_iter::<Value>().next() {
        Some(Ok(first)) => !first[0].is_number(),
        Some(Err(error)) if error.is_eof() => true,
        _ => start.contains('{'),
    }
}

/// Whether a text opens an object with a key, or an array of those.
pub(super) fn holds_objects(text: &str) -> bool {
    let inside = text.trim_start_matches(|symbol| symbol == '[' || is_space(symbol)).strip_prefix('{');
    inside.is_some_and(|inside| inside.trim_start().starts_with('"'))
}

fn is_batch(items: &[Value]) -> bool {
    items.first().is_some_and(|first| first.is_object() || first[0].is_array()) && !has_channel(items)
}

/// Whether each cell is an array of one value, as in an H x W x 1 array.
fn has_channel(rows: &[Value]) -> bool {
    rows.first()
        .and_then(|row| row[0].as_array())
        .is_some_and(|cell| matches!(&cell[..], [one] if !one.is_array()))
}

/// A problem is handed back as its `text`, in which long numbers have all their digits.
pub(super) fn board(value: &Value, text: &str, legend: &Legend) -> (Option<String>, Result<Reading>) {
    let name = value["name"].as_str().map(str::to_owned);
    let reading = match value {
        Value::Array(rows) => array(rows, legend),
        Value::Object(fields) if fields.contains_key("rules") => Err(invalid(rules::NO_GEOMETRY)),
        Value::Object(fields) if fields.contains_key(problem::MARK) => Err(crate::Error::NoGrid(text.into())),
        Value::Object(fields) if foreign::is_foreign(fields) => foreign::read(fields, legend),
        _ if foreign::is_cell(value) => Err(invalid(foreign::CELL)),
        _ => Record::deserialize(value)
            .map_err(|why| invalid(format!("expected an array of rows or a position: {why}")))
            .and_then(|record| record.reading(legend)),
    };
    (name, reading)
}

pub(super) fn array(rows: &[Value], legend: &Legend) -> Result<Reading> {
    let row = |index: usize| -> Result<Vec<Symbol>> {
        match &rows[index] {
            Value::Array(cells) => Ok(cells.iter().map(symbol).collect()),
            Value::String(text) => Ok(tokens::cells_of(text, legend).iter().map(Symbol::new).collect()),
            _ => Err(invalid(format!("row {index} is not an array: a board is an array of rows"))),
        }
    };
    let width = if rows.is_empty() { 0 } else { row(0)?.len() };
    let grid = Grid::new(width, rows.len())?;
    let mut cells = Cells::new(legend, grid);
    for index in 0..rows.len() {
        let symbols = row(index)?;
        if symbols.len() != width {
            let found = counted(symbols.len(), "cell");
            return Err(invalid(format!("row {index} has {found}, but row 0 has {width}")));
        }
        symbols.into_iter().for_each(|symbol| cells.push(symbol));
    }
    let reading = cells.finish()?;
    Ok(if has_channel(rows) { reading.noting(channel_note(grid)) } else { reading })
}

fn symbol(cell: &Value) -> Symbol {
    match cell {
        Value::String(text) => Symbol::new(text.trim()),
        Value::Array(channel) if channel.len() == 1 => symbol(&channel[0]),
        _ => cell.as_i64().map_or_else(|| Symbol::new(&cell.to_string()), Symbol::Number),
    }
}

pub(super) fn write(sheet: &Sheet<'_>) -> String {
    let cell = |symbol: &&Symbol| match symbol {
        Symbol::Number(number) => Value::from(*number),
        Symbol::Word(word) if word == "null" => Value::Null,
        Symbol::Word(word) => word.parse::<bool>().map_or_else(|_| Value::from(word.as_str()), Value::from),
    };
    let rows: Vec<String> =
        sheet.rows().map(|row| Value::from_iter(row.iter().map(cell)).to_string()).collect();
    format!("[{}]\n", rows.join(","))
}
