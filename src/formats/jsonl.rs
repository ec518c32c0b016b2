//! JSON Lines: one position a line.
//!
//! ```text
//! {"name":"p1","width":3,"height":3,"mines":null,"rows":["HHH","12H","01H"]}
//! ```

use std::io::BufRead;

use serde::{Deserialize, Serialize};

use super::legend::Symbol;
use super::stream::Lines;
use super::text::{invalid, is_space, json_error, syntax};
use super::{Item, mine, rules};
use crate::board::{Grid, Position, Topology};
use crate::error::Result;
use crate::wording::counted;

/// A position as JSON holds it. Other fields are ignored, so that a line may carry its own notes.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(expecting = "a position: an object with \"rows\"")]
pub(crate) struct Record {
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "text_or_number")]
    pub name: Option<String>,
    #[serde(default, deserialize_with = "whole_number")]
    width: Option<usize>,
    #[serde(default, deserialize_with = "whole_number")]
    height: Option<usize>,
    #[serde(default, deserialize_with = "whole_number")]
    mines: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    topology: Option<Topology>,
    rows: Vec<String>,
}

fn text_or_number<'de, D: serde::Deserializer<'de>>(
    from: D,
) -> std::result::Result<Option<String>, D::Error> {
    Ok(match serde_json::Value::deserialize(from)? {
        serde_json::Value::Null => None,
        serde_json::Value::String(name) => Some(name),
        other => Some(other.to_string()),
    })
}

/// Takes `99.0` too, which is how a data frame writes a column of integers that has a gap.
fn whole_number<'de, D: serde::Deserializer<'de>>(from: D) -> std::result::Result<Option<usize>, D::Error> {
    let whole = |number: serde_json::Number| {
        match Symbol::new(&number.to_string()) {
            Symbol::Number(whole) => usize::try_from(whole).ok(),
            Symbol::Word(_) => None,
        }
        .ok_or_else(|| serde::de::Error::custom(format!("{number} is not a count")))
    };
    Option::deserialize(from)?.map(whole).transpose()
}

impl Record {
    pub fn new(name: Option<&str>, position: &Position) -> Self {
        let grid = position.grid();
        Self {
            name: name.map(str::to_owned),
            width: Some(grid.width()),
            height: Some(grid.height()),
            mines: position.mines(),
            topology: Some(grid.topology()).filter(|&topology| topology != Topology::Square),
            rows: mine::rows(position).collect(),
        }
    }

    pub fn position(&self) -> Result<Position> {
        let first_row = || self.rows.first().map_or(0, |row| row.chars().filter(|&c| !is_space(c)).count());
        let grid = Grid::new(self.width.unwrap_or_else(first_row), self.height.unwrap_or(self.rows.len()))?;
        if self.rows.len() != grid.height() {
            let rows = counted(self.rows.len(), "row");
            return Err(invalid(format!("the height is {}, but \"rows\" has {rows}", grid.height())));
        }
        let mut tiles = Vec::with_capacity(self.rows.iter().map(String::len).sum());
        for (row, text) in self.rows.iter().enumerate() {
            mine::push_row(text, &mut tiles)
                .map_err(|(column, why)| invalid(format!("row {row}, character {column}: {why}")))?;
            let found = tiles.len() - row * grid.width();
            if found != grid.width() {
                let found = counted(found, "cell");
                return Err(invalid(format!("row {row} has {found}, but the width is {}", grid.width())));
            }
        }
        Position::new(grid.with_topology(self.topology.unwrap_or_default()), tiles, self.mines)
    }
}

/// The line for a position, without a line ending.
pub fn to_line(name: &str, position: &Position) -> String {
    serde_json::to_string(&Record::new(Some(name), position)).expect("strings and numbers are valid JSON")
}

/// The positions of a stream. Each is yielded as soon as its line is complete, and a bad line does
/// not stop the rest.
#[derive(Debug)]
pub struct Reader<R> {
    lines: Lines<R>,
    source: String,
}

impl<R: BufRead> Reader<R> {
    /// Reads UTF-8 from `input`. A position without a name is called `source:LINE`.
    pub fn new(input: R, source: impl Into<String>) -> Self {
        Self { lines: Lines::new(input), source: source.into() }
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        let (number, line) = self.lines.next()?;
        let (name, position) = line.map_or_else(|error| (None, Err(error)), |line| parse(&line, number));
        Some(Item { name: name.unwrap_or_else(|| format!("{}:{number}", self.source)), position })
    }
}

fn parse(line: &str, number: usize) -> (Option<String>, Result<Position>) {
    #[derive(Deserialize)]
    struct Named {
        name: String,
    }
    match serde_json::from_str::<Record>(line) {
        Ok(record) => {
            let position = record.position().map_err(|why| syntax(number, None, why.to_string()));
            (record.name, position)
        }
        Err(_) if line.contains("\"num_mines\"") => (None, Err(syntax(number, None, rules::NO_GEOMETRY))),
        // A caller matches answers to requests by name, so even a refusal keeps it.
        Err(error) => (
            serde_json::from_str::<Named>(line).ok().map(|named| named.name),
            Err(json_error(&error, number)),
        ),
    }
}
