//! `review`.

use std::fs::File;
use std::io::{Cursor, Read};

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyString};

use super::game::Game;
use super::interrupt::interruptible;
use super::settings::Keywords;
use super::{board, name_of, result, to_json};
use crate::analysis::Options;
use crate::board::Record;
use crate::formats::{jsonl, read_games};
use crate::play::{self, Effort, ReviewOptions};
use crate::render::review::{ReviewReport, check_size, page};

fn record(game: &Bound<'_, PyAny>) -> PyResult<Record> {
    if game.is_instance_of::<Game>() {
        return record(&game.getattr("record")?);
    } else if game.is_instance_of::<PyDict>() {
        return Ok(to_json(game)?.parse()?);
    }
    let input: Box<dyn Read + Send> = if let Ok(text) = game.cast::<PyString>() {
        board::refuse_file_name(&text.to_cow()?, "game")?;
        Box::new(Cursor::new(text.to_string()))
    } else if let Ok(bytes) = game.cast::<PyBytes>() {
        Box::new(Cursor::new(bytes.as_bytes().to_vec()))
    } else if let Some(path) = board::path(game)? {
        Box::new(File::open(path)?)
    } else {
        let kind = game.get_type().name()?;
        return Err(PyTypeError::new_err(format!("a game is a Game, a record, bytes or a path, not {kind}")));
    };
    let mut games = read_games(input, "game");
    let first = games.next().ok_or_else(|| PyValueError::new_err("there is no game in it"))?.record?;
    match games.next() {
        Some(_) => {
            Err(PyValueError::new_err("there are several games: review each line of the file by itself"))
        }
        None => Ok(first),
    }
}

/// Grades every click of a game, and says why it was lost.
///
/// `game` is a Game, a record as a dict or a line of JSON, or the Path or bytes of a record or a replay.
/// `chances=False` leaves out the winning chances of guesses, which take nearly all of the time, and `effort`
/// from 0 to 10 says how hard to search for them. `html=True` adds a page that steps through the game.
/// time_limit and memory_limit cover the whole game; reaching one gives a warning and a partial review.
#[pyfunction]
#[pyo3(signature = (game, *, chances=true, html=false, **options))]
pub fn review<'py>(
    game: &Bound<'py, PyAny>,
    chances: bool,
    html: bool,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, keywords) = (game.py(), Keywords(options));
    let chances = Some(keywords.parsed("effort")?.unwrap_or(Effort::REVIEW)).filter(|_| chances);
    let limits = keywords.limits(Options::default())?;
    keywords.finish()?;
    let record = record(game)?;
    if html {
        check_size(&record, &mut 0).map_err(|_| PyValueError::new_err("the game is too large for a page"))?;
    }
    let review = interruptible(py, &limits, |limits| {
        play::review(&record, &ReviewOptions { analysis: limits.clone(), chances, heat_maps: html })
    })??;
    if let Some(limit) = review.limit.map(name_of) {
        board::warn(py, &format!("the {limit} limit was reached, so the review is not complete"))?;
    }
    let report = ReviewReport { name: "game", record: &record, review: &review };
    let mut end = record.start();
    record.openings().iter().for_each(|opening| record.show(opening, &mut end));
    let page = html.then(|| page(&[report.film()]));
    result(py, "Review", (report.json(), report.to_string(), page, jsonl::to_line("game", &end)))
}
