//! JSON arrays: a board is an array of rows, and a batch is an array of boards.

use serde::Deserialize;
use serde_json::Value;

use super::cells::{Cells, Sheet, Symbol};
use super::jsonl::Record;
use super::text::{invalid, json_error};
use super::{Legend, Reading, grid, rules};
use crate::board::{Grid, MAX_CELLS};
use crate::error::Result;
use crate::wording::counted;

/// The boards of a text, each with its own name if it is a position object that has one.
pub(super) fn read<'a>(
    text: &'a str,
    legend: &'a Legend,
) -> Result<impl Iterator<Item = (Option<String>, Result<Reading>)> + 'a> {
    if text.bytes().filter(|byte| matches!(byte, b',' | b'[')).count() > MAX_CELLS + (MAX_CELLS >> 3) {
        return Err(invalid(format!("a JSON file holds at most {MAX_CELLS} cells: use JSON Lines or npy")));
    }
    let values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    let boards = values.flat_map(|value| match value {
        Ok(Value::Array(boards)) if is_batch(&boards) => boards.into_iter().map(Ok).collect(),
        other => vec![other.map_err(|error| json_error(&error, 1))],
    });
    Ok(boards.map(|value| value.map_or_else(|error| (None, Err(error)), |value| board(&value, legend))))
}

fn is_batch(items: &[Value]) -> bool {
    items.first().is_some_and(|first| first.is_object() || first[0].is_array())
}

fn board(value: &Value, legend: &Legend) -> (Option<String>, Result<Reading>) {
    let name = value["name"].as_str().map(str::to_owned);
    let reading = match value {
        Value::Array(rows) => array(rows, legend),
        Value::Object(fields) if fields.contains_key("rules") => Err(invalid(rules::NO_GEOMETRY)),
        _ => Record::deserialize(value)
            .map_err(|why| invalid(format!("expected an array of rows or a position: {why}")))
            .and_then(|record| record.position())
            .map(Reading::from),
    };
    (name, reading)
}

fn array(rows: &[Value], legend: &Legend) -> Result<Reading> {
    let row = |index: usize| -> Result<Vec<Symbol>> {
        match &rows[index] {
            Value::Array(cells) => Ok(cells.iter().map(symbol).collect()),
            Value::String(text) => {
                Ok(grid::cells_of(text, legend).take(MAX_CELLS).map(Symbol::new).collect())
            }
            _ => Err(invalid(format!("row {index} is not an array: a board is an array of rows"))),
        }
    };
    let width = if rows.is_empty() { 0 } else { row(0)?.len() };
    let mut cells = Cells::new(legend, Grid::new(width, rows.len())?);
    for index in 0..rows.len() {
        let symbols = row(index)?;
        if symbols.len() != width {
            let found = counted(symbols.len(), "cell");
            return Err(invalid(format!("row {index} has {found}, but row 0 has {width}")));
        }
        symbols.into_iter().for_each(|symbol| cells.push(symbol));
    }
    cells.finish(None)
}

fn symbol(cell: &Value) -> Symbol {
    match cell {
        Value::String(text) => Symbol::new(text.trim()),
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
