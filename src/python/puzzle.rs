//! Whole puzzles, and the reasons for a problem's forced cells.

use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::interrupt::on_threads;
use super::settings::{Argument, Settings, taken};
use super::{board, from_json, result};
use crate::formats::problem::NamedProblem;
use crate::render::puzzle::{Solved, heat_map};
use crate::request::options::THREADS;

/// Whether logic alone solves a layout from its first click, a pencil puzzle, a problem or a level.
///
/// The result is true only if it does. With `certificate=True` or `html=True` it holds those too.
#[pyfunction]
#[pyo3(signature = (board, mines=None, legend=None, *, certificate=false, html=false, **options))]
pub fn solve<'py>(
    board: &Bound<'py, PyAny>,
    mines: Option<i64>,
    legend: Argument<'_, '_>,
    certificate: bool,
    html: bool,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let settings = Settings::new(taken::SOLVE | THREADS, mines, legend, options)?;
    let whole = board::whole(board, &settings)?;
    let fields = on_threads(board.py(), settings.threads, &settings.engine, |options| {
        let options = options.start();
        let solved = whole.solve(&settings, &options, certificate || html)?;
        let certificate = certificate.then(|| solved.certificate(&settings, &options)).transpose()?.flatten();
        let page = html.then(|| solved.page("puzzle")).transpose()?;
        Ok::<_, crate::Error>((solved.json("puzzle"), solved.text("puzzle"), certificate, page))
    })??;
    result(board.py(), "Solution", fields)
}

/// What `explain` gives for a problem.
pub fn explain<'py>(
    py: Python<'py>,
    named: NamedProblem,
    cell: Option<String>,
    settings: &Settings,
) -> PyResult<Bound<'py, PyAny>> {
    let fields = on_threads(py, settings.threads, &settings.engine, |options| {
        let (solved, focus) = Solved::explaining(named.clone(), cell.as_deref(), options)?;
        let certain =
            Vec::from_iter(solved.outcome.mines.iter().map(|it| it.map_or(f64::NAN, |it| it.min(1).into())));
        let pictures = heat_map(&named, &certain).and_then(|svg| Ok((svg, solved.page("problem")?))).ok();
        Ok::<_, crate::Error>((solved.reasons_json("problem", &focus), solved.reasons(&focus), pictures))
    })??;
    result(py, "ProblemExplanation", fields)
}

/// What `certify` gives for a problem.
pub fn certify<'py>(
    py: Python<'py>,
    named: NamedProblem,
    settings: &Settings,
) -> PyResult<Bound<'py, PyAny>> {
    let certificate = on_threads(py, settings.threads, &settings.engine, |options| {
        let options = options.start();
        let solved = Solved::explaining(named, None, &options)?.0;
        Ok::<_, crate::Error>(
            solved.certificate(settings, &options)?.ok_or(solved.outcome.limit.unwrap_or(crate::Limit::Time)),
        )
    })???;
    from_json(py, &certificate)
}
