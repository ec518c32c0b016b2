//! Reading a binary replay from front to back. Numbers are big-endian in all of them.

use crate::board::{Cell, Grid, Layout};
use crate::error::{Error, Result};
use crate::formats::text::invalid;

pub(super) struct Bytes<'a> {
    all: &'a [u8],
    at: usize,
}

impl<'a> Bytes<'a> {
    pub fn new(all: &'a [u8]) -> Self {
        Self { all, at: 0 }
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.all[self.at..]
    }

    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        let taken = self.rest().get(..count).ok_or_else(|| self.cut_off())?;
        self.at += count;
        Ok(taken)
    }

    pub fn byte(&mut self) -> Result<u8> {
        Ok(self.take(1)?[0])
    }

    /// An unsigned number of up to four bytes.
    pub fn number(&mut self, length: usize) -> Result<usize> {
        Ok(self.take(length)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// A signed number of two bytes.
    pub fn pixels(&mut self) -> Result<i64> {
        Ok((self.number(2)? as i16).into())
    }

    /// Passes over a field that starts with its own length, of `length` bytes.
    pub fn skip_counted(&mut self, length: usize) -> Result<()> {
        let count = self.number(length)?;
        self.take(count).map(drop)
    }

    /// Passes over texts that each end with a zero byte.
    pub fn skip_texts(&mut self, count: usize) -> Result<()> {
        (0..count).try_for_each(|_| self.skip_to(1, |byte| byte == [0]).and_then(|()| self.take(1).map(drop)))
    }

    /// Moves to the start of the next `length` bytes that are `wanted`.
    pub fn skip_to(&mut self, length: usize, wanted: impl Fn(&[u8]) -> bool) -> Result<()> {
        self.at += self.rest().windows(length).position(wanted).ok_or_else(|| self.cut_off())?;
        Ok(())
    }

    /// A width and a height of a byte each, and a mine count of two.
    pub fn board(&mut self) -> Result<(Grid, usize)> {
        Ok((Grid::new(self.number(1)?, self.number(1)?)?, self.number(2)?))
    }

    /// A list of mines of two bytes each. `place` turns them into a row and a column, from 0.
    pub fn mines(&mut self, grid: Grid, count: usize, place: fn(u8, u8) -> [u8; 2]) -> Result<Layout> {
        let mut mines = vec![false; grid.area()];
        for _ in 0..count {
            let [row, col] = place(self.byte()?, self.byte()?);
            let cell = Cell::new(row.into(), col.into());
            let index = grid.checked_index(cell).map_err(|_| self.error("a mine is off the board"))?;
            if std::mem::replace(&mut mines[index], true) {
                return Err(self.error(format_args!("the mine at {cell} is listed twice")));
            }
        }
        Layout::new(grid, mines)
    }

    /// An error in what has just been read.
    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        invalid(format!("{cause}, before byte {}", self.at))
    }

    fn cut_off(&self) -> Error {
        invalid(format!("it is cut off after {} bytes", self.all.len()))
    }
}
