//! From what JavaScript passes to a board.

use std::io::Cursor;

use serde::Deserialize;

use super::arguments::Arguments;
use crate::formats::cells::{Cells, Symbol};
use crate::formats::{self, Board, Entry, Format, ReadOptions, Reading};
use crate::render::puzzle::Whole;
use crate::request::{Settings, Subject, contradiction};
use crate::{Cell, Error, Grid, Position, Result, Tile};

/// The size of a board that is given as an array, whose cells are little-endian doubles.
#[derive(Deserialize)]
pub struct Shape {
    width: usize,
    height: usize,
}

pub struct Input<'a> {
    pub bytes: &'a [u8],
    pub shape: Option<Shape>,
    /// What the user should know about the reading or the writing.
    pub notes: &'a mut Vec<String>,
}

impl Input<'_> {
    /// The name and subject of an input that holds one. This takes the last of a command's options.
    pub fn subject(&mut self, mut arguments: Arguments) -> Result<(String, Subject, Settings)> {
        let (name, options) = (arguments.take::<String>("name")?, arguments.reading()?);
        let settings = arguments.finish()?;
        let (own_name, subject) = match options.format {
            Some(format @ (Format::Problem | Format::Rules)) => {
                (None, Subject::parse(&formats::text::decode(self.bytes), format == Format::Rules)?)
            }
            _ => match self.board(&options) {
                Ok((name, board)) => (Some(name), Subject::Board(board.into_position()?)),
                Err(error) => (None, Subject::of(Err(error))?),
            },
        };
        let own_name = if let Subject::Problem(named) = &subject { named.name.clone() } else { own_name };
        Ok((name.or(own_name).unwrap_or_else(|| "problem".into()), subject.checked(&settings)?, settings))
    }

    /// As [`Self::subject`], with a layout left as it is.
    pub fn whole(&mut self, mut arguments: Arguments) -> Result<(String, Whole, Settings)> {
        let (name, options) = (arguments.take::<String>("name")?, arguments.reading()?);
        let (settings, name) = (arguments.finish()?, name.unwrap_or_else(|| "puzzle".into()));
        let whole = match options.format {
            Some(format @ (Format::Problem | Format::Rules)) => {
                let subject = Subject::parse(&formats::text::decode(self.bytes), format == Format::Rules)?;
                subject.checked(&settings)?.stated()?.into()
            }
            _ if self.shape.is_some() => Whole::of(self.board(&options).map(|it| it.1.into()), &settings)?,
            _ => {
                let reading = formats::read_one(self.bytes, &options);
                self.notes.extend(reading.iter().flat_map(|reading| reading.notes.clone()));
                Whole::of(reading, &settings)?
            }
        };
        Ok((name, whole, settings))
    }

    /// As [`Self::subject`], for a command that needs a board. The inner error is as in [`Settings::assumed`].
    pub fn assumed(&mut self, arguments: Arguments) -> Result<(String, std::result::Result<Position, Cell>)> {
        match self.subject(arguments)? {
            (name, Subject::Board(position), settings) => Ok((name, settings.assumed(position)?)),
            _ => Err(Error::NoGrid(Box::default())),
        }
    }

    /// As [`Self::assumed`], with an error for assumptions that contradict the tiles.
    pub fn position(&mut self, arguments: Arguments) -> Result<(String, Position)> {
        let (name, assumed) = self.assumed(arguments)?;
        Ok((name, assumed.map_err(|cell| Error::Invalid(contradiction(cell)))?))
    }

    pub fn board(&mut self, options: &ReadOptions) -> Result<(String, Board)> {
        match self.first(options)? {
            (name, board, false) => Ok((name, board)),
            _ => Err(Error::Invalid("the input holds several boards, not one".into())),
        }
    }

    /// The first board with its name, and whether another follows.
    pub fn first(&mut self, options: &ReadOptions) -> Result<(String, Board, bool)> {
        const NAME: &str = "board";
        let (name, reading, more) = match &self.shape {
            Some(shape) => (NAME.into(), options.apply(self.cells(shape, options)?)?, false),
            None => {
                let mut entries = formats::read(Cursor::new(self.bytes.to_vec()), NAME, options);
                let Entry { name, reading } = entries.next().ok_or_else(formats::text::empty)?;
                (name, reading?, entries.next().is_some())
            }
        };
        self.notes.extend(reading.notes);
        Ok((name, reading.board, more))
    }

    fn cells(&self, shape: &Shape, options: &ReadOptions) -> Result<Reading> {
        let grid = Grid::new(shape.width, shape.height)?;
        let codes = self.bytes.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes));
        if let Some(legend) = &options.legend {
            let mut cells = Cells::new(legend, grid);
            codes.for_each(|code| cells.push(Symbol::of_float(code)));
            return cells.finish();
        }
        let mut tiles = Vec::with_capacity(grid.area());
        for (index, code) in codes.enumerate() {
            tiles.push(tile(code).ok_or_else(|| {
                let cell = grid.cell(index);
                Error::Invalid(format!(
                    "cell {cell} is {code}: use 0 to 8, HIDDEN, FLAG, SAFE and MINE, or give a legend"
                ))
            })?);
        }
        Ok(Position::new(grid, tiles, None)?.into())
    }
}

/// The codes that the package exports.
fn tile(code: f64) -> Option<Tile> {
    match Some(code as u8).filter(|&whole| f64::from(whole) == code)? {
        clue @ 0..=8 => Some(Tile::Open(clue)),
        10 => Some(Tile::Hidden),
        11 => Some(Tile::Flag),
        12 => Some(Tile::Safe),
        13 => Some(Tile::Mine),
        _ => None,
    }
}
