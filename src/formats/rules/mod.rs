//! minesweepr's rules: constraints with no geometry.
//!
//! ```text
//! request   {"rules":[{"num_mines":1,"cells":["a","b"]}],"total_cells":4,"total_mines":1}
//! response  {"solution":{"a":0.5,"b":0.5,"_other":0.0},"processing_time":0.001}
//! ```

mod request;
mod response;

use std::fmt;
use std::str::FromStr;

use num_traits::ToPrimitive;
pub use response::Response;
pub(crate) use response::WrittenResponse;
use serde::{Deserialize, Serialize};

use self::request::{Ignored, WrittenRequest};
use super::text::{json_error, quote};
use crate::board::{Position, Tile};
use crate::error::{Error, Result};

/// The legend of a request's `board`.
pub(super) const BOARD_LEGEND: &str = "minesweepr";
pub(super) const NO_GEOMETRY: &str =
    "minesweepr's rules are not a board: `mineproof analyze --from rules --to rules` answers them";

/// Rules over named cells, and either both totals or `mine_prob`. A request may give a `board` in
/// minesweepr's symbols in place of the rules.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "WrittenRequest")]
pub struct Request {
    rules: Vec<NamedClue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    total_cells: Option<u64>,
    /// Too many flags leave a negative number, here and in a rule. That is inconsistent, not malformed.
    #[serde(skip_serializing_if = "Option::is_none")]
    total_mines: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mine_prob: Option<f64>,
    #[serde(skip)]
    ignored: Ignored,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
struct NamedClue {
    num_mines: i64,
    cells: Vec<Name>,
}

/// A cell's name, which is a key of the response and so becomes text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a cell's name is a string or an integer")]
enum Name {
    Text(String),
    Number(i64),
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Number(number) => number.fmt(f),
        }
    }
}

impl Request {
    /// The rules of a position, whose flags are trusted. A cell is named `ROW-COL`.
    pub fn of(position: &Position) -> Self {
        let (grid, tiles) = (position.grid(), position.tiles());
        let is_mine = |tile: Tile| matches!(tile, Tile::Flag | Tile::Mine);
        let rule = |(index, &tile): (usize, &Tile)| {
            let Tile::Open(clue) = tile else { return None };
            let around = grid.neighbours(index);
            let hidden =
                around.iter().filter(|&&other| tiles[other] == Tile::Hidden).map(|&other| grid.cell(other));
            let cells: Vec<Name> =
                hidden.map(|cell| Name::Text(format!("{}-{}", cell.row, cell.col))).collect();
            let num_mines =
                i64::from(clue) - around.iter().filter(|&&other| is_mine(tiles[other])).count() as i64;
            (num_mines != 0 || !cells.is_empty()).then_some(NamedClue { num_mines, cells })
        };
        let hidden = tiles.iter().filter(|&&tile| tile == Tile::Hidden).count() as u64;
        let known = tiles.iter().filter(|&&tile| is_mine(tile)).count() as i64;
        Self {
            rules: tiles.iter().enumerate().filter_map(rule).collect(),
            total_cells: position.mines().map(|_| hidden),
            total_mines: position.mines().map(|total| i64::try_from(total).unwrap_or(i64::MAX) - known),
            // Even odds for each cell make all layouts equally likely, as having no total does.
            mine_prob: position
                .mines()
                .is_none()
                .then(|| position.density().and_then(ToPrimitive::to_f64).unwrap_or(0.5)),
            ignored: Ignored::default(),
        }
    }

    /// What the request held that its answer does not use, in words for the user.
    pub(crate) fn notes(&self) -> impl Iterator<Item = String> {
        self.ignored
            .0
            .iter()
            .map(|name| format!("{} is not a field of minesweepr's, and is passed over", quote(name)))
    }

    /// The request as one line of JSON, without a line ending.
    pub fn to_line(&self) -> String {
        serde_json::to_string(self).expect("strings and numbers are valid JSON")
    }
}

impl FromStr for Request {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        serde_json::from_str(text).map_err(|error| json_error(&error, 1))
    }
}
