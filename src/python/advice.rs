//! `advise`.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::errors::{check, warn_if_rough};
use super::interrupt::on_threads;
use super::settings::{self, Argument, Keywords, Settings, taken};
use super::{Pair, board, fraction, pair, result};
use crate::formats::jsonl;
use crate::play::{self, AdviceOptions, Effort};
use crate::render::advice::AdviceReport;
use crate::request::options::{ONLY, THREADS};

/// Finds the move most likely to win the game, which is often not the safest.
///
/// It takes and raises what `analyze` does. `first_click` is "safe", "opening" or "unprotected", for a
/// board with nothing open. `effort` runs from 0 to 10, the default; 5 suits playing many games.
/// `moves` is a list of cells to value beside the best. `numbers` is a cell, or True for the advised one,
/// and adds the chance of each number that it may show. With `exact`, the whole game is searched until a limit,
/// and the result has `win` or else `win_bounds`; `strategy` then adds an optimal strategy.
#[pyfunction]
#[pyo3(signature = (board, mines=None, legend=None, **options))]
pub fn advise<'py>(
    board: &Bound<'py, PyAny>,
    mines: Option<i64>,
    legend: Argument<'_, '_>,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, keywords) = (board.py(), Keywords(options));
    let first_click = keywords.choice("first_click")?.unwrap_or_default();
    let effort = keywords.parsed("effort")?.unwrap_or(Effort::MOST);
    let moves = keywords.list("moves", settings::cell)?;
    let (exact, strategy) = (keywords.flag("exact")?, keywords.flag("strategy")?);
    let asked = keywords.with("numbers", |value| match value.extract::<bool>() {
        Ok(is_wanted) => Ok(is_wanted.then_some(None)),
        Err(_) => Ok(Some(Some(settings::cell(value)?))),
    })?;
    let settings = Settings::new(taken::ADVISE | ONLY | THREADS, mines, legend, options)?;
    if settings.engine.scope == crate::Scope::Forced {
        return Err(PyValueError::new_err("advice needs probabilities, so it takes no only='forced'"));
    }
    let (position, engine) = (board::assumed_position(board, &settings)?, settings.engine.start());
    let advice = on_threads(py, settings.threads, &engine, |analysis| {
        let analysis = analysis.clone();
        play::advise(
            &position,
            &AdviceOptions { analysis, first_click, effort, moves: moves.clone(), exact, strategy },
        )
    })??;
    check(&advice.analysis)?;
    warn_if_rough(py, &advice.analysis)?;
    let best = advice.best.map(|(cell, _)| cell);
    let mut report = AdviceReport { name: "board", advice: &advice, moves: &moves, numbers: None };
    if let Some(cell) = asked.flatten().and_then(|cell| cell.or(best)) {
        report.numbers = Some((
            cell,
            on_threads(py, settings.threads, &engine, |options| play::numbers(&position, cell, options))???,
        ));
    }
    let exact = |chance: &crate::BigRational| fraction(py, chance.clone());
    let win = advice.win.as_ref().map(exact).transpose()?;
    let bounds = advice.win_bounds.as_ref().map(|it| PyResult::Ok((exact(&it.least)?, exact(&it.most)?)));
    let numbers: Option<Vec<_>> =
        report.numbers.as_ref().map(|it| it.1.iter().map(exact).collect()).transpose()?;
    let safe: Vec<Pair> = advice.safe.iter().copied().map(pair).collect();
    result(
        py,
        "Advice",
        (
            best.map(pair),
            win,
            safe,
            numbers,
            advice.analysis.estimated_error(),
            report.json(),
            report.to_string(),
            jsonl::to_line("board", &position),
            bounds.transpose()?,
            report.strategy().transpose()?,
        ),
    )
}
