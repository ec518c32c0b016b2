//! Seeded positions, and layouts that fit a position.

use numpy::{PyArray1, PyArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::errors::{in_keywords, refuse_impossible};
use super::interrupt::{interruptible, on_threads};
use super::settings::{self, Argument, Keywords, Settings, taken};
use super::{board, from_json, game, problem, result};
use crate::analysis::Options;
use crate::budget::Limit;
use crate::error::{Error, Result};
use crate::formats::{Format, Legend};
use crate::lab::generate::filter::{self, HardnessFilter, hardness_limits};
use crate::lab::generate::output::{Output, Rendered};
use crate::lab::generate::{Family, Generator, Measure};
use crate::lab::run::Run;
use crate::lab::{Hardness, ProblemSampler, Sampler, Sampling};
use crate::request::Stated;
use crate::request::options::THREADS;

/// The numbers of the items that are wanted.
fn item_numbers(count: i64, keywords: &Keywords) -> PyResult<std::ops::Range<u64>> {
    let first = keywords.count("skip")?.unwrap_or(0) as u64;
    Ok(first..first + settings::count("count", count)? as u64)
}

/// Reads only the keywords of this family, so that the others are refused.
fn generator(family: Family, board: &str, seed: u64, keywords: &Keywords) -> PyResult<Generator> {
    let mut it = Generator::new(family, game::board(board, keywords)?, seed);
    if family != Family::NoGuess {
        it.total = keywords.get("total")?.unwrap_or(it.total);
    }
    if matches!(family, Family::Played | Family::NoGuess) {
        (it.first_click, it.start) =
            (keywords.choice("first_click")?, keywords.with("start", settings::cell)?);
    }
    if matches!(family, Family::Scatter | Family::Hard) {
        it.shown = keywords.get("shown")?.unwrap_or(it.shown);
    }
    if matches!(family, Family::NoGuess | Family::Hard) {
        it.steps = keywords.count("steps")?.map(|steps| steps as u64);
    }
    if family == Family::Played {
        (it.stall, it.flags) = (keywords.choice("stall")?.unwrap_or_default(), keywords.flag("flagged")?);
    }
    if family == Family::Hard {
        it.baseline = keywords.choice("baseline")?;
        it.measure = keywords.choice("measure")?.or(it.baseline.map(|_| Measure::Error)).unwrap_or_default();
        if it.baseline.is_some() && it.measure != Measure::Error {
            return Err(PyValueError::new_err("baseline goes with measure='error'"));
        }
    }
    Ok(it)
}

/// Makes seeded positions, as a list of the dicts that `mineproof generate` prints and `analyze` takes.
///
/// `family` is "played" (the default), "scatter", "lattice", "no-guess", "hard", "edge-case" or "impossible".
/// `board` is "WIDTHxHEIGHTxMINES", "beginner", "intermediate" or "expert". The options are the command's
/// flags for that family, such as stall, shown, needs, hardness, layout, skip and threads; `total=False`
/// leaves out the mine total.
///
/// A position whose search gives up is left out, with a warning. If all do, it raises RuntimeError.
#[pyfunction]
#[pyo3(signature = (family=None, board="expert", *, count=1, seed=0, **options))]
pub fn generate<'py>(
    py: Python<'py>,
    family: Argument<'_, '_>,
    board: &str,
    count: i64,
    seed: u64,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let keywords = Keywords(options);
    let family = family.map_or(Ok(Family::Played), |family| settings::choice("family", family))?;
    let (generator, numbers) = (generator(family, board, seed, &keywords)?, item_numbers(count, &keywords)?);
    let filter = HardnessFilter {
        needs: keywords.list("needs", |model| Ok(filter::model(&model.to_string())?))?,
        min_core: keywords.count("min_core")?,
        max_core: keywords.count("max_core")?,
    };
    let tries = keywords.count("tries")?.map_or(filter::DEFAULT_TRIES, |tries| tries as u64);
    let (layout, hardness) =
        (keywords.flag("layout")? || family == Family::NoGuess, keywords.flag("hardness")?);
    let run = Run::new("generate", &(), numbers.end - numbers.start)?.threads(keywords.count("threads")?);
    let limits = keywords.limits(Options { time_limit: None, ..Options::default() })?;
    keywords.finish()?;

    let (mut lines, mut troubles) = (Vec::new(), Vec::new());
    let keep = |_, made: std::result::Result<Rendered, String>| {
        match made {
            Ok(rendered) => {
                troubles.extend(
                    rendered.partial.then(|| format!("{}: a limit cut its hardness short", rendered.name)),
                );
                lines.push(rendered.into_text());
            }
            Err(why) => troubles.push(why),
        }
        Ok(())
    };
    interruptible(py, &limits, |limits| {
        let make = |(): &mut (), turn| -> Result<_> {
            let limits = limits.start();
            if limits.budget().check() == Err(Limit::Cancelled) {
                return Err(Error::Invalid("it was cancelled".into()));
            }
            let hardness = hardness.then(|| hardness_limits(&limits));
            let output =
                Output { format: Format::Jsonl, legend: Legend::default(), folder: None, layout, hardness };
            Ok(match filter.item(&generator, numbers.start + turn, tries, &limits)? {
                Ok(item) => Ok(output.render(item)?),
                Err(why) => Err(why),
            })
        };
        run.execute(|| Ok(()), make, keep)
    })??;
    match troubles.first() {
        Some(why) if lines.is_empty() => return Err(PyRuntimeError::new_err(in_keywords(why))),
        Some(why) => board::warn(
            py,
            &format!("{} of {count} positions are missing or partial; {why}", troubles.len()),
        )?,
        None => {}
    }
    let position = |line: &String| result(py, "Position", (from_json(py, line)?,));
    result(py, "Positions", (lines.iter().map(position).collect::<PyResult<Vec<_>>>()?,))
}

/// Draws layouts that fit a position, each exactly as likely as any other, as an N x H x W array that is
/// True on mines. They are those of `mineproof generate layouts`.
///
/// It reads its board, and raises, as `analyze` does, and takes `assume`. `skip` is the number of the first draw. A problem's layouts
/// are drawn by their weights, and are a list of dicts. With `estimate`, a board may be too wide to count, and the result
/// is a WeightedSample.
#[pyfunction]
#[pyo3(signature = (board, mines=None, legend=None, *, count=1, seed=0, **options))]
pub fn sample<'py>(
    board: &Bound<'py, PyAny>,
    mines: Option<i64>,
    legend: Argument<'_, '_>,
    count: i64,
    seed: u64,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, numbers) = (board.py(), item_numbers(count, &Keywords(options))?);
    let settings = Settings::new(taken::SAMPLE | taken::ESTIMATING | THREADS, mines, legend, options)?;
    let (threads, engine) = (settings.threads, settings.engine.start());
    let position = match board::assumed(board, &settings)? {
        Stated::Board(position) => position,
        Stated::Problem(named) => {
            settings.refuse(taken::ESTIMATING, "a problem has no grid, so its layouts take")?;
            let Some(mut sampler) =
                on_threads(py, threads, &engine, |options| ProblemSampler::of(&named, options))??
            else {
                let mut compiled =
                    on_threads(py, threads, &engine, |options| named.problem.compile(options))??;
                problem::check(py, &named, &mut compiled, &engine)?;
                return Err(Error::Internal("two counts disagree on whether a layout fits".into()).into());
            };
            on_threads(py, threads, &engine, |options| sampler.draw_ahead(seed, numbers.clone(), options))??;
            let draw = |number| {
                py.check_signals()?;
                from_json(py, &py.detach(|| sampler.line("", seed, number)))?.get_item("layout")
            };
            return numbers.map(draw).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py);
        }
    };
    let (grid, mut layers) = (position.grid(), Vec::new());
    layers
        .try_reserve_exact(grid.area().saturating_mul(count as usize))
        .map_err(|_| PyMemoryError::new_err(format!("{count} layouts do not fit in memory")))?;
    let mut sampler =
        match on_threads(py, threads, &engine, |options| Sampler::estimating(&position, options))?? {
            Sampling::Ready(sampler) => sampler,
            Sampling::Stopped(limit) => return Err(limit.into()),
            Sampling::NoEstimate(why) => {
                return Err(PyRuntimeError::new_err(format!("there is no estimate: {why}")));
            }
            Sampling::Inconsistent => return Err(refuse_impossible(py, &position, &engine)),
        };
    on_threads(py, threads, &engine, |options| sampler.draw_ahead(seed, numbers.clone(), options))??;
    let mut log_weights = Vec::new();
    for number in numbers {
        py.check_signals()?;
        let (layout, log_weight) = py.detach(|| sampler.weighted_layout(seed, number));
        layers.extend_from_slice(layout.mines());
        log_weights.push(log_weight);
    }
    let layouts = PyArray1::from_vec(py, layers).reshape([count as usize, grid.height(), grid.width()])?;
    if engine.estimate == crate::Estimation::Never {
        return Ok(layouts.into_any());
    }
    let size = Sampler::effective_size(&log_weights);
    result(py, "WeightedSample", (layouts, PyArray1::from_vec(py, log_weights), size))
}

/// How hard a board or a problem is, as the dict that `mineproof generate graded` gives under "hardness".
#[pyfunction]
#[pyo3(signature = (board, mines=None, legend=None, **options))]
pub fn hardness<'py>(
    board: &Bound<'py, PyAny>,
    mines: Option<i64>,
    legend: Argument<'_, '_>,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let settings = Settings::new(taken::SAMPLE | THREADS, mines, legend, options)?;
    let (py, subject) = (board.py(), board::assumed(board, &settings)?);
    let hardness = on_threads(py, settings.threads, &settings.engine, |options| match &subject {
        Stated::Board(position) => Hardness::of(position, options),
        Stated::Problem(named) => Hardness::of_problem(&named.problem, options),
    })??;
    hardness.limit.map_or(Ok(()), |limit| board::warn(py, &format!("{limit} cut the hardness short")))?;
    from_json(py, &super::pickle::as_json(&hardness))
}
