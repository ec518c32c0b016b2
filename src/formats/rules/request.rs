//! Reads a request as it is written, and refuses what would be answered as another question.

use std::collections::{BTreeMap, HashSet};

use serde::Deserialize;
use serde_json::Value;

use super::{BOARD_LEGEND, Name, NamedClue, Request};
use crate::board::{Position, Tile};
use crate::error::{Error, Result};
use crate::formats::text::{invalid, quote};
use crate::formats::value::whole_number;
use crate::formats::{grid, total};

/// Fields with which other solvers ask for more than "exactly this many of these cells".
const UNSUPPORTED: [&str; 17] = [
    "op",
    "operator",
    "relation",
    "comparison",
    "weight",
    "weights",
    "coefficients",
    "min",
    "max",
    "min_mines",
    "max_mines",
    "at_least",
    "at_most",
    "sum",
    "prior",
    "priors",
    "density",
];

type Fields = BTreeMap<String, Value>;

#[derive(Deserialize)]
#[serde(expecting = "a request: an object with \"rules\" or \"board\"")]
pub(super) struct WrittenRequest {
    rules: Option<Vec<WrittenRule>>,
    board: Option<String>,
    #[serde(default, deserialize_with = "whole_number")]
    total_cells: Option<u64>,
    #[serde(default, deserialize_with = "whole_number")]
    total_mines: Option<i64>,
    mine_prob: Option<f64>,
    #[serde(flatten)]
    others: Fields,
}

#[derive(Deserialize)]
#[serde(expecting = "a rule: an object with \"num_mines\" and \"cells\"")]
struct WrittenRule {
    #[serde(deserialize_with = "whole_number")]
    num_mines: Option<i64>,
    cells: Vec<Name>,
    #[serde(flatten)]
    others: Fields,
}

impl TryFrom<WrittenRequest> for Request {
    type Error = Error;

    fn try_from(written: WrittenRequest) -> Result<Self> {
        let WrittenRequest { rules, board, total_cells, total_mines, mine_prob, others } = written;
        check_fields(&others)?;
        if let Some(name) = others.keys().find(|name| total_mines.is_none() && total::is_named(name)) {
            return Err(invalid(format!(
                "{} could be the total, which a request calls `total_mines`",
                quote(name)
            )));
        }
        let mut ignored = Ignored(others.into_keys().collect());
        let (rules, total_cells) = match (rules, board) {
            (Some(rules), None) => {
                let rule = |(place, rule): (usize, WrittenRule)| {
                    rule.checked(&mut ignored).map_err(|why| invalid(format!("rule {place}: {why}")))
                };
                (rules.into_iter().enumerate().map(rule).collect::<Result<_>>()?, total_cells)
            }
            (None, Some(board)) if total_mines.is_some() && mine_prob.is_none() => {
                let read =
                    grid::read(&board, &BOARD_LEGEND.parse()?).and_then(|read| read.board.into_position());
                let position = read.map_err(|why| invalid(format!("`board`: {why}")))?;
                (rules_of_board(&position), Some(position.grid().area() as u64))
            }
            (None, Some(_)) => {
                return Err(invalid("a request with a `board` takes total_mines, and no mine_prob"));
            }
            _ => return Err(invalid("a request has either `rules` or a `board`")),
        };
        Ok(Self { rules, total_cells, total_mines, mine_prob, ignored })
    }
}

/// The names of the fields that a request holds and its answer does not use. They are no part of the
/// question, so they make no difference between two requests.
#[derive(Debug, Clone, Default)]
pub(super) struct Ignored(pub std::collections::BTreeSet<String>);

impl PartialEq for Ignored {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

fn check_fields(fields: &Fields) -> Result<()> {
    let asks_more = |(name, value): &(&String, &Value)| {
        let is_plain = value.is_null() || matches!(value.as_str(), Some("=" | "==" | "eq"));
        UNSUPPORTED.contains(&name.to_ascii_lowercase().as_str()) && !is_plain
    };
    match fields.iter().find(asks_more) {
        Some((name, _)) => Err(invalid(format!(
            "{} would change the question, and minesweepr's rules have no such field: \
             --from problem takes weights, ranges and priors",
            quote(name)
        ))),
        None => Ok(()),
    }
}

impl WrittenRule {
    fn checked(self, ignored: &mut Ignored) -> Result<NamedClue> {
        check_fields(&self.others)?;
        ignored.0.extend(self.others.into_keys());
        let mut seen = HashSet::new();
        if let Some(name) = self.cells.iter().find(|name| !seen.insert(name.to_string())) {
            return Err(invalid(format!(
                "{} is listed twice: list it once, or give it a weight with --from problem",
                quote(&name.to_string())
            )));
        }
        Ok(NamedClue {
            num_mines: self.num_mines.ok_or_else(|| invalid("num_mines is null"))?,
            cells: self.cells,
        })
    }
}

/// The rules for a request's `board`. As in minesweepr's answer, the open cells and the marked mines
/// are named too, and a name is `ROW-COL` from 1, padded with zeros to the width of the largest.
fn rules_of_board(position: &Position) -> Vec<NamedClue> {
    let (grid, tiles) = (position.grid(), position.tiles());
    let [high, wide] = [grid.height(), grid.width()].map(|side| side.to_string().len());
    let name = |index| {
        let cell = grid.cell(index);
        Name::Text(format!("{:0high$}-{:0wide$}", cell.row + 1, cell.col + 1))
    };
    let rule = |(index, &tile): (usize, &Tile)| {
        let own = NamedClue { num_mines: (!tile.is_open()).into(), cells: vec![name(index)] };
        let Tile::Open(clue) = tile else { return [Some(own).filter(|_| tile != Tile::Hidden), None] };
        let around = grid.neighbours(index).into_iter().filter(|&other| !tiles[other].is_open());
        let around = NamedClue { num_mines: clue.into(), cells: around.map(name).collect() };
        [Some(own), Some(around).filter(|rule| rule.num_mines > 0 || !rule.cells.is_empty())]
    };
    tiles.iter().enumerate().flat_map(rule).flatten().collect()
}
