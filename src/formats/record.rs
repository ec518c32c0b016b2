//! Recorded games, one a line, and the reading of an input that holds those or a replay.

use std::fmt;
use std::io::{BufRead, BufReader, Read};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::stream::{Lines, utf8, whole};
use super::text::{decode, empty, invalid, is_space, json_error, quote, without_remarks};
use super::value::{Json, Whole};
use super::{Format, json, replay};
use crate::board::{Cell, Grid, Layout, Record, Topology};
use crate::error::{Error, Result};

const VERSION: u32 = 1;

/// One game of an input, or the reason why it could not be read.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct GameEntry {
    /// Where it came from.
    pub name: String,
    /// The game. An error does not repeat the name.
    pub record: Result<Record>,
}

pub(crate) type GameEntries = Box<dyn Iterator<Item = GameEntry> + Send>;

/// Every game of `input`, which is called `name`: one for a replay (AVF, RMV, MVF, EVF or RAWVF), or one
/// for each line of recorded games, as soon as it arrives. A bad line does not stop the rest.
pub fn read_games(input: impl Read + Send + 'static, name: &str) -> GameEntries {
    let (mut input, name) = (BufReader::new(input), name.to_owned());
    let start = input.fill_buf().unwrap_or_default();
    let text = without_remarks(&decode(start));
    let is_json = text.trim_start_matches(is_space).starts_with(['{', '[']);
    // A first line of prose must not cost the games that follow it.
    if Format::opens_jsonl(start) || !is_json && text.contains("\"mineproof_game\"") {
        return Box::new(Lines::new(utf8(input)).map(move |(number, line)| GameEntry {
            name: format!("{name}:{number}"),
            record: line.and_then(|line| read(&line, number)),
        }));
    }
    let records = whole(input).and_then(|bytes| match &bytes[..] {
        [] => Err(empty()),
        // An AVF may start with any bytes.
        _ if is_json && !replay::is_replay(&bytes) => document(&without_remarks(&decode(&bytes))),
        _ => Ok(vec![replay::read(&bytes)?.record()]),
    });
    let records = records.unwrap_or_else(|error| vec![Err(error)]);
    let is_alone = records.len() == 1;
    Box::new(records.into_iter().enumerate().map(move |(index, record)| GameEntry {
        name: if is_alone { name.clone() } else { format!("{name}[{index}]") },
        record,
    }))
}

/// The games of JSON that is not one a line: it was indented, or they were put in an array.
fn document(text: &str) -> Result<Vec<Result<Record>>> {
    json::check_size(text)?;
    // The place of an error would be in the line that is made here, and not in the user's file.
    let record = |game: &Value| match read(&game.to_string(), 1) {
        Err(Error::Syntax { message, .. }) => Err(invalid(message)),
        other => other,
    };
    let mut records = Vec::new();
    for value in serde_json::Deserializer::from_str(text).into_iter() {
        match value.map(|Json(value)| value).map_err(|why| json_error(&why, 1))? {
            Value::Array(games) if games.iter().all(Value::is_object) => {
                records.extend(games.iter().map(record))
            }
            Value::Array(_) => return Err(invalid(replay::NO_GAME)),
            game => records.push(record(&game)),
        }
    }
    Ok(records)
}

/// A record as it is stored. Other fields are ignored, so that users may add their own.
#[derive(Serialize, Deserialize)]
struct StoredGame {
    mineproof_game: Whole<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    game: Option<Whole<u64>>,
    layout: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    topology: Option<Topology>,
    moves: Vec<[Whole<usize>; 2]>,
    won: Option<bool>,
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let grid = self.layout().grid();
        let stored = StoredGame {
            mineproof_game: Whole(VERSION),
            game: self.game().map(Whole),
            layout: crate::board::layout_rows(self.layout().mines(), grid.width()),
            topology: Some(grid.topology()).filter(|&topology| topology != Topology::default()),
            moves: self.moves().map(|cell| [cell.row, cell.col].map(Whole)).collect(),
            won: Some(self.won()),
        };
        f.write_str(&serde_json::to_string(&stored).map_err(|_| fmt::Error)?)
    }
}

impl std::str::FromStr for Record {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        read(text, 1)
    }
}

/// The record in `text`, which starts on line `number` of its file.
pub(super) fn read(text: &str, number: usize) -> Result<Record> {
    #[derive(Deserialize)]
    #[serde(expecting = "a recorded game: an object with \"mineproof_game\"")]
    struct GameVersion {
        mineproof_game: Option<Whole<u32>>,
    }
    let GameVersion { mineproof_game } =
        serde_json::from_str(text).map_err(|why| json_error(&why, number))?;
    match mineproof_game {
        Some(Whole(VERSION)) => {}
        Some(Whole(version)) => {
            return Err(invalid(format!(
                "this game has version {version}, and this release reads version {VERSION}"
            )));
        }
        None => {
            return Err(invalid(
                "this is not a recorded game: it has no \"mineproof_game\":1; `simulate --record` writes games",
            ));
        }
    }
    let stored: StoredGame = serde_json::from_str(text).map_err(|why| json_error(&why, number))?;
    let layout = layout(&stored.layout, stored.topology.unwrap_or_default())?;
    let record = Record::new(layout, stored.moves.iter().map(|[row, col]| Cell::new(row.0, col.0)))?;
    match stored.won {
        Some(true) if !record.won() => Err(invalid("the game is marked as won, but its moves do not win it")),
        Some(false) if record.won() => Err(invalid("the game is marked as not won, but its moves win it")),
        _ => Ok(stored.game.map(|game| game.0).into_iter().fold(record, Record::with_game)),
    }
}

fn layout(rows: &[String], topology: Topology) -> Result<Layout> {
    let grid = Grid::new(rows.first().map_or(0, |row| row.chars().count()), rows.len())?;
    for (number, row) in rows.iter().enumerate() {
        if row.len() != grid.width() || row.contains(|symbol| !matches!(symbol, '*' | '.')) {
            let (row, width) = (quote(row), grid.width());
            return Err(invalid(format!(
                "row {number} of the layout, {row}, is not {width} of `*` (a mine) and `.`"
            )));
        }
    }
    Layout::new(grid.with_topology(topology), rows.concat().bytes().map(|symbol| symbol == b'*').collect())
}
