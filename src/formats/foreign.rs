//! Another program's JSON object, such as an environment's observation or a record of a data set.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::text::{invalid, quote};
use super::{Board, Legend, ReadOptions, Reading, density, grid, json, rules, total};
use crate::board::{Tile, Topology};
use crate::error::Result;

type Fields = Map<String, Value>;

fn is_named(name: &str, words: &[&str]) -> bool {
    let name = name.to_lowercase();
    words.iter().any(|word| name.contains(word))
}

/// The fields that could be a board. Text could be anything, so its name must say so.
fn grids(fields: &Fields) -> impl Iterator<Item = (&String, &Value)> {
    fields.iter().filter(|(name, value)| {
        let is_text = value.is_string() || value[0].is_string();
        value[0].is_array() || is_text && is_named(name, &["board", "grid", "field", "observation"])
    })
}

/// A data set keeps the answer beside the question, and the player does not see it.
fn is_answer(name: &str) -> bool {
    is_named(name, &["answer", "solution", "label", "target", "expected", "output"])
}

pub(super) const CELL: &str = "this seems to be one of a list of cells by their coordinates, not a grid: \
                               write the board as an array of rows";

pub(super) fn is_cell(value: &Value) -> bool {
    value["rows"].is_null() && (value["x"].is_u64() || value["row"].is_u64())
}

/// Whether a value is pairs of coordinates, perhaps each with a number, or objects that each have some.
fn is_list_of_cells(value: &Value) -> bool {
    let is_pair = |cell: &Value| {
        cell.as_array().is_some_and(|pair| matches!(pair.len(), 2 | 3) && pair.iter().all(Value::is_u64))
    };
    value
        .as_array()
        .is_some_and(|cells| !cells.is_empty() && cells.iter().all(|cell| is_pair(cell) || is_cell(cell)))
}

/// What a field seems to be, if it holds a board in a way that is not read.
fn describe(value: &Value) -> Option<&'static str> {
    let holds_boards =
        |inner: &Value| describe(inner).is_some() || inner[0].is_array() || inner["rows"].is_array();
    let is_collection = match value {
        _ if is_list_of_cells(value) => {
            return Some(
                "a list of cells by their coordinates, not a grid: write the board as an array of rows",
            );
        }
        Value::String(text) if text.trim().contains('\n') || text.contains("[[") => {
            return Some(
                "text with a board inside, such as a prompt or a puzzle: give the board's rows alone",
            );
        }
        Value::Object(inner) => inner.values().any(holds_boards),
        Value::Array(inner) => inner.iter().any(holds_boards),
        _ => false,
    };
    is_collection
        .then_some("a collection of puzzles, or one that is nested: give each board as a line of JSON Lines")
}

/// Whether an object is another program's, with a board somewhere in it.
pub(super) fn is_foreign(fields: &Fields) -> bool {
    let is_ours = fields.get("rows").is_some_and(|rows| rows[0].is_string())
        || fields.keys().any(|name| name == "schema" || name.starts_with("mineproof"));
    !is_ours && (grids(fields).next().is_some() || fields.values().any(|value| describe(value).is_some()))
}

fn listed<'a>(names: impl Iterator<Item = &'a String>) -> String {
    names.take(8).map(|name| quote(name)).collect::<Vec<_>>().join(", ")
}

/// The object's one grid, with the total, the density and the topology that are beside it.
pub(super) fn read(fields: &Fields, legend: &Legend) -> Result<Reading> {
    let seeming = |(name, value): (&String, &Value)| {
        let (name, what, all) = (quote(name), describe(value)?, listed(fields.keys()));
        Some(invalid(format!(
            "this object has no board to read (its fields are {all}); {name} seems to be {what}"
        )))
    };
    let (name, value) = match grids(fields).filter(|(name, _)| !is_answer(name)).collect::<Vec<_>>()[..] {
        [only] => only,
        [] => {
            let mut all = fields.iter().filter(|(name, _)| !is_answer(name));
            return Err(all.find_map(seeming).unwrap_or_else(|| {
                invalid(format!(
                    "this object holds an answer, but no board: its fields are {}",
                    listed(fields.keys())
                ))
            }));
        }
        _ => {
            return Err(invalid(format!(
                "this object holds several grids ({}), as a game's whole state does: \
                 give just one, which shows what the player sees",
                listed(grids(fields).map(|(name, _)| name))
            )));
        }
    };
    let reading = read_grid(name, value, fields, legend);
    // Pairs of numbers may also be a board of two columns.
    let lists_cells = reading.is_err() && value[0][2].is_null() && !is_named(name, &["board", "grid"])
        || is_named(name, &["coord", "location", "positions", "mines", "bombs", "moves"]);
    if let Some(error) = seeming((name, value)).filter(|_| lists_cells && is_list_of_cells(value)) {
        return Err(error);
    }
    let field = |name| fields.get(name).filter(|value| !value.is_null());
    let topology = field("topology").map(Topology::deserialize).transpose();
    let topology = topology.map_err(|why| invalid(format!("`topology`: {why}")))?;
    let reading = ReadOptions { topology, ..ReadOptions::default() }.shaped(reading?)?;
    let reading = density::in_field(total::in_fields(reading, fields), field("density"))?;
    let is_chosen = grids(fields).nth(1).is_some();
    Ok(if is_chosen { reading.noting(format!("{} is read as the board", quote(name))) } else { reading })
}

fn read_grid(name: &str, value: &Value, fields: &Fields, legend: &Legend) -> Result<Reading> {
    let name = quote(name);
    let of_text =
        |text, legend| grid::read(text, legend).map(|reading| total::in_text(reading, text, legend));
    let minesweepr = rules::BOARD_LEGEND.parse()?;
    let reading = match value {
        Value::String(text) if !legend.is_given() && fields.contains_key("total_mines") => {
            of_text(text, &minesweepr)
        }
        Value::String(text) => of_text(text, legend),
        _ => json::array(value.as_array().map_or(&[], Vec::as_slice), legend),
    };
    let reading = reading.map_err(|why| invalid(format!("{name}: {why}")))?;
    match &reading.board {
        Board::Position(position) if position.tiles().iter().all(|tile| matches!(tile, Tile::Open(_))) => {
            Err(invalid(format!(
                "{name} hides no cell, so it seems to be a layout and not a position: \
                 for a mask of mines, give --legend 'mine=1,safe=0' and --click ROW,COL"
            )))
        }
        _ => Ok(reading),
    }
}
