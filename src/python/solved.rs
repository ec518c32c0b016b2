//! A position with its answers, which were counted in this process or came in a pickle.

use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use pyo3::prelude::*;

use super::errors::check;
use super::{Pair, name_of, pair, pickle};
use crate::analysis::{Analysis, Forced, Status};
use crate::board::{Cell, Position};
use crate::formats::jsonl;
use crate::lab::generate::filter;

/// A position with its analysis, whatever the status.
pub struct Solved {
    pub position: Position,
    /// After a pickle, this has the forced cells, the probabilities and any estimated error, and `carried` has the rest.
    pub analysis: Analysis,
    carried: Option<Box<Particulars>>,
}

/// A [`Solved`] in a pickle: its position as JSON, each forced cell with its model, and the probabilities.
pub type PickledAnalysis = (String, Vec<(Pair, bool, String)>, Option<Vec<f64>>, Particulars);

/// A field that a later release adds needs `#[pyo3(default)]`, so that older pickles open.
#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct Particulars {
    status: String,
    error: Option<Py<PyAny>>,
    layouts: Option<BigUint>,
    log_layouts: Option<f64>,
    #[pyo3(default)]
    log_weight: Option<f64>,
    error_bound: Option<f64>,
    estimated_error: Option<f64>,
    forced_complete: bool,
    /// The distinct fractions, in lowest terms.
    fractions: Vec<(BigInt, BigInt)>,
    /// For each cell, the place of its fraction, unless its probability is 0 or 1.
    fraction_of: Vec<Option<u32>>,
    /// As JSON.
    #[pyo3(default)]
    stats: Option<String>,
}

impl Solved {
    pub fn new(position: Position, analysis: Analysis) -> Self {
        Self { position, analysis, carried: None }
    }

    /// The name that JSON gives the status.
    pub fn status(&self) -> &str {
        self.carried
            .as_ref()
            .map_or_else(|| crate::render::json::status(self.analysis.status()).0, |it| &it.status)
    }

    pub fn is_ok(&self) -> bool {
        self.carried
            .as_ref()
            .map_or(matches!(self.analysis.status(), Status::Ok | Status::Estimated(_)), |it| {
                it.error.is_none()
            })
    }

    /// Raises the exception for an analysis that did not end well.
    pub fn check(&self, py: Python<'_>) -> PyResult<()> {
        let Some(carried) = &self.carried else { return check(&self.analysis) };
        carried.error.as_ref().map_or(Ok(()), |error| Err(PyErr::from_value(error.bind(py).clone())))
    }

    pub fn layouts(&self) -> Option<&BigUint> {
        self.carried.as_ref().map_or(self.analysis.layouts(), |it| it.layouts.as_ref())
    }

    pub fn log_layouts(&self) -> Option<f64> {
        self.carried.as_ref().map_or(self.analysis.log_layouts(), |it| it.log_layouts)
    }

    pub fn log_weight(&self) -> Option<f64> {
        self.carried.as_ref().map_or(self.analysis.log_weight(), |it| it.log_weight)
    }

    pub fn error_bound(&self) -> Option<f64> {
        self.carried.as_ref().map_or(self.analysis.error_bound(), |it| it.error_bound)
    }

    pub fn forced_complete(&self) -> bool {
        self.carried.as_ref().map_or(self.analysis.forced_complete(), |it| it.forced_complete)
    }

    /// As JSON.
    pub fn stats(&self) -> Option<String> {
        let own = || self.analysis.stats().map(|stats| crate::request::stats_json(stats).to_string());
        self.carried.as_ref().map_or_else(own, |it| it.stats.clone())
    }

    /// The layouts must have been counted exactly.
    pub fn fraction(&self, cell: Cell) -> Option<BigRational> {
        let Some(carried) = &self.carried else { return self.analysis.fraction(cell) };
        let probability = self.analysis.probability(cell)?;
        Some(match *carried.fraction_of.get(self.position.grid().index(cell))? {
            Some(place) => carried
                .fractions
                .get(place as usize)
                .map(|(a, b)| BigRational::new_raw(a.clone(), b.clone()))?,
            None => BigRational::from_integer(u8::from(probability == 1.0).into()),
        })
    }

    pub fn pickled(&self, py: Python<'_>) -> PickledAnalysis {
        let (fractions, fraction_of) = match &self.carried {
            Some(carried) => (carried.fractions.clone(), carried.fraction_of.clone()),
            None => py.detach(|| distinct_fractions(&self.analysis)),
        };
        let particulars = Particulars {
            status: self.status().into(),
            error: self.check(py).err().map(|error| error.into_value(py).into_any()),
            layouts: self.layouts().cloned(),
            log_layouts: self.log_layouts(),
            log_weight: self.log_weight(),
            error_bound: self.error_bound(),
            estimated_error: self.analysis.estimated_error(),
            forced_complete: self.forced_complete(),
            fractions,
            fraction_of,
            stats: self.stats(),
        };
        let forced =
            self.analysis.forced().iter().map(|it| (pair(it.cell), it.mine, name_of(it.model))).collect();
        (
            jsonl::to_line("", &self.position),
            forced,
            self.analysis.probabilities().map(Vec::from),
            particulars,
        )
    }

    pub fn unpickled((line, forced, probabilities, particulars): PickledAnalysis) -> PyResult<Self> {
        let position = pickle::of_json::<jsonl::Record>(&line)?.position()?;
        let restore = |(cell, mine, model): (Pair, bool, String)| {
            filter::model(&model).map(|model| Forced { cell: cell.into(), mine, model })
        };
        let forced = forced.into_iter().map(restore).collect::<Result<_, _>>()?;
        let estimate = particulars.estimated_error.zip(particulars.log_layouts);
        let analysis = Analysis::of_answers(position.grid(), forced, probabilities, estimate)
            .map_err(pickle::damaged)?;
        Ok(Self { position, analysis, carried: Some(Box::new(particulars)) })
    }
}

fn distinct_fractions(analysis: &Analysis) -> (Vec<(BigInt, BigInt)>, Vec<Option<u32>>) {
    if analysis.layouts().is_none() {
        return Default::default();
    }
    let (mut fractions, mut fraction_of) = (Vec::new(), vec![None; analysis.grid().area()]);
    for (place, region) in (0..).zip(analysis.regions()) {
        region.iter().for_each(|&cell| fraction_of[cell] = Some(place));
        fractions.push(analysis.fraction(analysis.grid().cell(region[0])).unwrap_or_default().into_raw());
    }
    (fractions, fraction_of)
}
