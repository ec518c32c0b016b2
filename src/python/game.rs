//! A game to step through, and the keyword arguments that say which game.

use numpy::{PyArray1, PyArray2, PyArray3, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::settings::{self, Argument, Keywords, Settings, taken};
use super::{Pair, batch, from_json, pair, pickle, result};
use crate::board::{Position, Tile};
use crate::formats::jsonl;
use crate::lab::simulate::record_line;
use crate::play::{self, Board, Rules, State};

/// A board such as "expert" or "9x9x10", with the keyword `topology`.
pub fn board(text: &str, keywords: &Keywords) -> PyResult<Board> {
    let board: Board =
        text.parse().map_err(|why| PyValueError::new_err(format!("board is '{text}': {why}")))?;
    Ok(board.with_topology(keywords.choice("topology")?.unwrap_or_default()))
}

/// The same, with the keywords `first_click` and `start`.
pub fn rules(text: &str, keywords: &Keywords) -> PyResult<Rules> {
    let first_click = keywords.choice("first_click")?.unwrap_or_default();
    Ok(Rules::new(board(text, keywords)?, first_click, keywords.with("start", settings::cell)?)?)
}

/// A position's tiles as small numbers, row by row.
pub fn tile_codes(position: &Position) -> impl Iterator<Item = i8> {
    position.tiles().iter().map(|tile| match *tile {
        Tile::Open(clue) => clue as i8,
        Tile::Hidden => -1,
        Tile::Flag | Tile::Mine => -2,
        Tile::Safe => -3,
    })
}

/// Boards of one size as an N x H x W array, for training: the number on an open cell, -1 on a hidden one,
/// -2 on a flag or a given mine, and -3 on a cell that is safe and shows no number.
///
/// `boards` is what `analyze_many` takes.
#[pyfunction]
#[pyo3(signature = (boards, legend=None, **options))]
pub fn tiles<'py>(
    boards: &Bound<'py, PyAny>,
    legend: Argument<'_, '_>,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Bound<'py, PyArray3<i8>>> {
    let positions = batch::positions(boards, &Settings::new(taken::READING, None, legend, options)?)?;
    let shape = |position: &Position| (position.grid().height(), position.grid().width());
    let (height, width) = positions.first().map_or((0, 0), |first| shape(&first.1));
    if let Some((name, _)) = positions.iter().find(|(_, position)| shape(position) != (height, width)) {
        return Err(PyValueError::new_err(format!("{name} is not {width}x{height}, as the first board is")));
    }
    let codes = positions.iter().flat_map(|(_, position)| tile_codes(position));
    PyArray1::from_iter(boards.py(), codes).reshape([positions.len(), height, width])
}

/// Game `game` of `seed`, with its first click made: the layout that `simulate` deals.
///
/// `board` is "WIDTHxHEIGHTxMINES", "beginner", "intermediate" or "expert". The options are topology,
/// first_click ("safe", "opening", "unprotected") and start, the cell of the first click.
#[pyclass(module = "mineproof")]
pub struct Game {
    game: play::Game,
    dealt: (Rules, u64, u64),
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (board="expert", seed=0, game=0, **options))]
    fn new(board: &str, seed: u64, game: u64, options: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        let keywords = Keywords(options);
        let rules = rules(board, &keywords)?;
        keywords.finish()?;
        Ok(Self { game: play::Game::new(rules, seed, game), dealt: (rules, seed, game) })
    }

    /// Opens a hidden cell, with flood fill from zeros, and returns the new state.
    ///
    /// Raises ValueError if the game is over, or the cell is open or off the board.
    fn open(&mut self, row: i64, col: i64) -> PyResult<&'static str> {
        self.game.open((settings::count("the row", row)?, settings::count("the column", col)?))?;
        Ok(self.state())
    }

    /// "playing", "won" or "lost".
    #[getter]
    fn state(&self) -> &'static str {
        match self.game.state() {
            State::Playing => "playing",
            State::Won => "won",
            State::Lost => "lost",
        }
    }

    /// What the player sees, as a dict that `analyze`, `advise` and the rest take.
    #[getter]
    fn position<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let line = jsonl::to_line(&format!("game-{}", self.dealt.2), self.game.position());
        result(py, "Position", (from_json(py, &line)?,))
    }

    /// The same as an H x W array: -1 on hidden cells, and otherwise the number that is shown.
    #[getter]
    fn tiles<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i8>>> {
        PyArray1::from_iter(py, tile_codes(self.game.position())).reshape(self.shape())
    }

    /// An H x W array that is True on the mines.
    #[getter]
    fn layout<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<bool>>> {
        PyArray1::from_slice(py, self.game.layout().mines()).reshape(self.shape())
    }

    /// The cells that were clicked, the first click included.
    #[getter]
    fn moves(&self) -> Vec<Pair> {
        self.game.moves().into_iter().map(pair).collect()
    }

    /// The game so far, as a dict that `review` takes.
    #[getter]
    fn record<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        from_json(py, &record_line(&self.game, self.dealt.2)?)
    }

    /// The numbers of rows and columns.
    #[getter]
    fn shape(&self) -> Pair {
        let grid = self.game.position().grid();
        (grid.height(), grid.width())
    }

    fn __repr__(&self) -> String {
        format!(
            "<Game {} of seed {}, {}>\n{}",
            self.dealt.2,
            self.dealt.1,
            self.state(),
            self.game.position()
        )
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<pickle::Reduced<'py>> {
        let game = this.borrow();
        pickle::reduce(this, (pickle::as_json(&game.dealt.0), game.dealt.1, game.dealt.2, game.moves()))
    }

    #[staticmethod]
    fn _restore(state: (String, u64, u64, Vec<Pair>)) -> PyResult<Self> {
        let (rules, seed, number, moves) = (pickle::of_json(&state.0)?, state.1, state.2, state.3);
        let mut game = play::Game::new(rules, seed, number);
        moves.into_iter().skip(1).try_for_each(|cell| game.open(cell).map(drop))?;
        Ok(Self { game, dealt: (rules, seed, number) })
    }
}
