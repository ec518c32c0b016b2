//! JSON Lines: one position a line.
//!
//! ```text
//! {"name":"p1","width":3,"height":3,"mines":null,"rows":["HHH","12H","01H"]}
//! ```

use std::io::BufRead;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::stream::Lines;
use super::text::{invalid, is_space, json_error, syntax};
use super::tokens::characters;
use super::value::{Json, whole_number};
use super::{
    Board, Entry, Item, Legend, ReadOptions, Reading, density, foreign, json, lost, mine, record, total,
};
use crate::board::{Grid, Position, Topology};
use crate::error::{Error, Result};
use crate::wording::counted;

/// A position as JSON holds it. Other fields are welcome, so that a line may carry its own notes.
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
    #[serde(skip_serializing_if = "Option::is_none")]
    density: Option<Value>,
    rows: Vec<String>,
    /// `scan` writes "lost" here, and `I` for the mines that the loss showed.
    #[serde(skip_serializing)]
    game: Option<Value>,
    /// Nearly every line has this, so it is spared the search for a total.
    #[serde(default, rename = "schema", skip_serializing)]
    _schema: serde::de::IgnoredAny,
    /// One of these may give the total.
    #[serde(flatten, skip_serializing)]
    others: Json,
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

impl Record {
    pub fn new(name: Option<&str>, position: &Position) -> Self {
        let grid = position.grid();
        Self {
            name: name.map(str::to_owned),
            width: Some(grid.width()),
            height: Some(grid.height()),
            mines: position.mines(),
            topology: Some(grid.topology()).filter(|&topology| topology != Topology::Square),
            density: position.density().map(|density| density.to_string().into()),
            rows: mine::rows(position).collect(),
            game: None,
            _schema: serde::de::IgnoredAny,
            others: Json::default(),
        }
    }

    pub fn position(&self) -> Result<Position> {
        self.reading(&Legend::default())?.undoubted()?.board.into_position()
    }

    pub(super) fn reading(&self, legend: &Legend) -> Result<Reading> {
        let cells = |row: &String| characters(row).filter(|cell| !cell.chars().all(is_space)).count();
        let first_row = || self.rows.first().map_or(0, cells);
        let grid = Grid::new(self.width.unwrap_or_else(first_row), self.height.unwrap_or(self.rows.len()))?;
        if self.rows.len() != grid.height() {
            let rows = counted(self.rows.len(), "row");
            return Err(invalid(format!("the height is {}, but \"rows\" has {rows}", grid.height())));
        }
        let mut tiles = mine::Tiles::new(legend, grid.with_topology(self.topology.unwrap_or_default()));
        for (row, text) in self.rows.iter().enumerate() {
            let found = tiles
                .push_row(text)
                .map_err(|(column, why)| invalid(format!("row {row}, character {column}: {why}")))?;
            if found != grid.width() {
                let found = counted(found, "cell");
                return Err(invalid(format!("row {row} has {found}, but the width is {}", grid.width())));
            }
        }
        let is_lost = self.game.as_ref().is_some_and(|game| game == "lost");
        let mut reading = lost::undone_if(is_lost, tiles.finish(self.mines)?);
        let layout = self.others.0.get("layout").and_then(|rows| Vec::<String>::deserialize(rows).ok());
        let mine = |symbol| matches!(symbol, '*' | '.').then_some(symbol == '*');
        let mines = layout.and_then(|rows| rows.concat().chars().map(mine).collect::<Option<Vec<bool>>>());
        reading.dealt =
            mines.map(|mines| (mines, crate::board::Cell::deserialize(&self.others.0["click"]).ok()));
        density::in_field(
            self.others.0.as_object().into_iter().fold(reading, total::in_fields),
            self.density.as_ref(),
        )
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
    legend: Legend,
    is_total_given: bool,
}

impl<R: BufRead> Reader<R> {
    /// Reads UTF-8 from `input`. A position without a name is called `source:LINE`.
    pub fn new(input: R, source: impl Into<String>) -> Self {
        Self {
            lines: Lines::new(input),
            source: source.into(),
            legend: Legend::default(),
            is_total_given: false,
        }
    }

    fn next_entry(&mut self) -> Option<Entry> {
        let (number, line) = self.lines.next()?;
        let (name, reading) =
            line.map_or_else(|error| (None, Err(error)), |line| parse(&line, number, &self.legend));
        let reading = reading.map(|it| if self.is_total_given { it } else { self.lines.heeding_remarks(it) });
        Some(Entry { name: name.unwrap_or_else(|| format!("{}:{number}", self.source)), reading })
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        self.next_entry().map(Item::of)
    }
}

/// What [`Reader`] yields, with the notes on each position.
pub(super) fn entries<R: BufRead>(
    input: R,
    source: String,
    options: &ReadOptions,
) -> impl Iterator<Item = Entry> + use<R> {
    let (legend, is_total_given) = (options.legend.clone().unwrap_or_default(), options.mines.is_some());
    let mut reader = Reader { legend, is_total_given, ..Reader::new(input, source) };
    std::iter::from_fn(move || reader.next_entry())
}

fn parse(line: &str, number: usize, legend: &Legend) -> (Option<String>, Result<Reading>) {
    let placed = |why: Error| match why {
        Error::NoGrid(_) => why,
        _ => syntax(number, None, why.to_string()),
    };
    if let Err(why) = json::check_size(line) {
        return (None, Err(placed(why)));
    }
    let error = match serde_json::from_str::<Record>(line) {
        Ok(record) => {
            let reading = record.reading(legend).map_err(placed);
            return (record.name, reading);
        }
        Err(error) => json_error(&error, number),
    };
    let value = match serde_json::from_str(line) {
        Ok(Json(value)) => value,
        Err(why) => return (None, Err(json_error(&why, number))),
    };
    match &value {
        Value::Object(fields) if fields.contains_key("mineproof_game") => {
            (None, record::read(line, number).map(|game| Board::of_game(&game).into()))
        }
        Value::Object(fields)
            if fields.contains_key("rules")
                || fields.contains_key(super::problem::MARK)
                || foreign::is_foreign(fields) =>
        {
            let (name, reading) = json::board(&value, line, legend);
            (name, reading.map_err(placed))
        }
        // A caller matches answers to requests by name, so even a refusal keeps it.
        _ => (value["name"].as_str().map(str::to_owned), Err(error)),
    }
}
