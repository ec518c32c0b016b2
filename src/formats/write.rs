//! Writing a board in any format, and saying what that loses.

use std::borrow::Cow;

use super::board::layout_of;
use super::cells::{Sheet, narrowed};
use super::problem::NamedProblem;
use super::text::invalid;
use super::{
    Board, Format, Legend, csv, dzn, grid, jsminesweeper, json, jsonl, llama, mbf, puzzlink, rules, tatham,
};
use crate::board::{Cell, Layout, Position, Tile, Topology};
use crate::error::Result;
use crate::wording::counted;

/// How to write a board.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct WriteOptions {
    /// The symbols of a grid or an array.
    pub legend: Legend,
    /// The board's name, which JSON Lines holds.
    pub name: String,
}

/// A board that was written.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Written {
    /// The whole file. Text ends with a newline.
    pub bytes: Vec<u8>,
    /// What the board held that the file does not, in words for the user.
    pub losses: Vec<String>,
}

/// Writes `board` in `format`. A layout is opened by its first click for a format of positions.
///
/// # Errors
/// If the format cannot hold the board at all.
pub fn write(board: &Board, format: Format, options: &WriteOptions) -> Result<Written> {
    let mut writer = Writer { board, format, losses: Vec::new() };
    let legend = &options.legend;
    let bytes = match format {
        Format::Mine => writer.mine()?.into(),
        Format::Jsonl => (jsonl::to_line(&options.name, writer.position()?.as_ref()) + "\n").into(),
        Format::Rules => writer.rules()?.into(),
        Format::Problem => writer.problem(&options.name)?.into(),
        Format::Jsminesweeper => jsminesweeper::write(&writer.narrowed(|tile| tile == Tile::Flag)?)?.into(),
        Format::Puzzlink => puzzlink::write(&writer.puzzle(|tile| tile == Tile::Safe)?).into(),
        Format::Dzn => dzn::write(&writer.puzzle(|_| false)?).into(),
        Format::Grid => grid::write(&writer.sheet(legend)?)?.into(),
        Format::Csv => csv::write(&writer.sheet(legend)?)?,
        Format::Json => json::write(&writer.sheet(legend)?).into(),
        #[cfg(feature = "npy")]
        Format::Npy => super::npy::write(&writer.sheet(legend)?)?,
        #[cfg(not(feature = "npy"))]
        Format::Npy => return Err(invalid(super::NO_NPY)),
        Format::Mbf => mbf::write(writer.layout()?.as_ref())?,
        Format::Hex => mbf::write_hex(writer.layout()?.as_ref())?.into(),
        Format::Llama => llama::write(writer.layout()?.as_ref()).into(),
        Format::Tatham => tatham::write(writer.layout()?.as_ref(), writer.click()).into(),
        Format::Puz | Format::Hexcells => {
            return Err(invalid("levels are only read; one can be written as a problem"));
        }
        Format::Replay => return Err(invalid("replays are only read; a layout can be written as mbf")),
    };
    let topology = board.grid().topology();
    if topology != Topology::Square && !matches!(format, Format::Jsonl | Format::Rules | Format::Problem) {
        let name = format!("{topology:?}").to_lowercase();
        writer.losses.push(format!("the topology (read it back with --topology {name})"));
    }
    if let Board::Position(position) = board {
        if let Some(density) =
            position.density().filter(|_| !matches!(format, Format::Jsonl | Format::Rules | Format::Problem))
        {
            writer.losses.push(format!("the density (read it back with --density {density})"));
        }
        if position.is_lost() {
            writer.losses.push("that the game is lost".into());
        }
    }
    Ok(Written { bytes, losses: writer.losses })
}

struct Writer<'a> {
    board: &'a Board,
    format: Format,
    losses: Vec<String>,
}

impl<'a> Writer<'a> {
    fn click(&self) -> Option<Cell> {
        if let Board::Layout(_, click) = *self.board { click } else { None }
    }

    fn position(&mut self) -> Result<Cow<'a, Position>> {
        if let Board::Position(position) = self.board {
            return Ok(Cow::Borrowed(position));
        }
        self.losses.push("where the hidden mines are".into());
        self.board.clone().into_position().map(Cow::Owned)
    }

    /// The position with only those marks that the format `has`.
    fn narrowed(&mut self, has: impl Fn(Tile) -> bool) -> Result<Position> {
        Ok(narrowed(self.position()?.as_ref(), has, &mut self.losses))
    }

    /// The position for a format of puzzles, which has no total.
    fn puzzle(&mut self, has: impl Fn(Tile) -> bool) -> Result<Position> {
        let position = self.narrowed(has)?;
        self.lose_total(&position);
        Ok(position)
    }

    fn lose_total(&mut self, position: &Position) {
        if let Some(total) = position.mines() {
            self.losses
                .push(format!("the total of {} (read it back with --mines {total})", counted(total, "mine")));
        }
    }

    /// Hill's Java solver reads `I` as an open cell that shows 18. It rejects a header with no total,
    /// so `I` can do no harm under one of those.
    fn mine(&mut self) -> Result<String> {
        let position = self.position()?;
        if position.mines().is_none() || !position.tiles().contains(&Tile::Mine) {
            return Ok(position.to_string());
        }
        Ok(narrowed(&position, |tile| tile != Tile::Mine, &mut self.losses).to_string())
    }

    fn layout(&mut self) -> Result<Cow<'a, Layout>> {
        if let Some(Cell { row, col }) = self.click().filter(|_| self.format != Format::Tatham) {
            self.losses.push(format!("the first click (read it back with --click {row},{col})"));
        }
        match self.board {
            Board::Layout(layout, _) => Ok(Cow::Borrowed(layout)),
            Board::Position(position) => layout_of(position)
                .map(Cow::Owned)
                .map_err(|why| invalid(format!("{} holds a layout, but {why}", self.format))),
        }
    }

    fn sheet<'l>(&mut self, legend: &'l Legend) -> Result<Sheet<'l>> {
        let has = |tile| legend.symbol(tile).is_some();
        let is_layout = matches!(self.board, Board::Layout(..));
        if is_layout && legend.shows_mines() && (self.click().is_none() || !has(Tile::Hidden)) {
            return Sheet::of_layout(self.layout()?.as_ref(), legend);
        }
        let position = self.position()?;
        let sheet = Sheet::of_position(&position, legend, &mut self.losses)?;
        let keeps_total = matches!(self.format, Format::Grid | Format::Csv) && sheet.mines_line().is_some();
        if !keeps_total {
            self.lose_total(&position);
        }
        Ok(sheet)
    }

    fn problem(&mut self, name: &str) -> Result<String> {
        let position = self.position()?;
        self.losses.push(
            "the grid: only the hidden cells and their clues are kept, with flags taken for mines".into(),
        );
        Ok(NamedProblem::of_position(&position).to_line(name) + "\n")
    }

    fn rules(&mut self) -> Result<String> {
        let position = self.position()?;
        self.losses.push("the grid: only the clues' rules are kept, with flags taken for mines".into());
        Ok(rules::Request::of(&position).to_line() + "\n")
    }
}
