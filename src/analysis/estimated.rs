//! Joint tables and pairs past the reach of a count. The chance of several things is that of the first, times that of the
//! others once it is supposed, and each factor is one estimate.

use super::questions::Limited;
use super::{Analysis, Assumption, Estimation, Options, Status, analyze};
use crate::board::{Cell, Position};
use crate::budget::Limit;
use crate::error::{Error, Result};

/// A table of k cells takes up to 2^k - 1 estimates, and their pairs take k.
const MOST_JOINT_CELLS: usize = 6;
const MOST_PAIRED_CELLS: usize = 64;

/// An answer that was estimated. It is empty if no layout fits.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Estimate<T> {
    /// The answer.
    pub value: T,
    /// How far from the truth any probability may be, or any sum of a table's. As for [`Analysis::estimated_error`], it
    /// is a calibrated judgement, and not a bound.
    pub error: f64,
    /// What kept the error from its target, if anything did.
    pub limit: Option<Limit>,
}

/// Rows of the mines on each cell, with their probabilities.
type Rows = Vec<(Vec<u8>, f64)>;

/// Shares out the time between estimates, and keeps the worst of their errors.
struct Estimator {
    options: Options,
    /// The most estimates that are still to come, and the most that are multiplied together.
    left: u32,
    factors: f64,
    error: f64,
    limit: Option<Limit>,
}

impl Position {
    /// The joint table of up to 6 cells, estimated to [`Options::estimate_error`]. Combinations that are proved
    /// impossible are left out. The inner error is a limit.
    ///
    /// # Errors
    /// As [`analyze`]; or if a cell is off the board, or there are too many.
    pub fn estimate_joint(&self, cells: &[Cell], options: &Options) -> Result<Limited<Estimate<Rows>>> {
        self.check_estimated(cells, MOST_JOINT_CELLS)?;
        let (mut estimator, mut rows) = (Estimator::new(options, 1 << cells.len(), cells.len()), Vec::new());
        let mut pending = vec![(self.clone(), Vec::new(), 1.0)];
        while let Some((position, mut mines, chance)) = pending.pop() {
            let due = |mines: &Vec<u8>| (1 << (cells.len() - mines.len())) - 1;
            estimator.left = due(&mines) + pending.iter().map(|it| due(&it.1)).sum::<u32>();
            let mut next = None;
            if mines.len() < cells.len() {
                let analysis = match estimator.analysis(&position)? {
                    Ok(Some(analysis)) => analysis,
                    Ok(None) => continue,
                    Err(limit) => return Ok(Err(limit)),
                };
                // To suppose what is certain would change nothing.
                let risks =
                    cells[mines.len()..].iter().map(|&it| (it, analysis.probability(it).unwrap_or(0.0)));
                mines
                    .extend(risks.clone().map_while(|(_, risk)| (risk.fract() == 0.0).then_some(risk as u8)));
                next = risks.clone().find(|(_, risk)| risk.fract() != 0.0);
            }
            let Some((cell, risk)) = next else {
                rows.push((mines, chance));
                continue;
            };
            for (mine, assumption, share) in
                [(1, Assumption::Mine(cell), risk), (0, Assumption::Safe(cell), 1.0 - risk)]
            {
                if let Ok(supposed) = position.assuming(&[assumption], options)? {
                    pending.push((supposed, [&mines[..], &[mine]].concat(), chance * share));
                }
            }
        }
        Ok(Ok(estimator.finish(rows)))
    }

    /// As [`Pairs::both`](crate::Pairs::both) for up to 64 cells, estimated to [`Options::estimate_error`]. The inner
    /// error is a limit.
    ///
    /// # Errors
    /// As [`Self::estimate_joint`].
    pub fn estimate_pairs(
        &self,
        cells: &[Cell],
        options: &Options,
    ) -> Result<Limited<Estimate<Vec<Vec<f64>>>>> {
        self.check_estimated(cells, MOST_PAIRED_CELLS)?;
        let (mut estimator, mut both) = (Estimator::new(options, cells.len(), 2), Vec::<Vec<f64>>::new());
        let whole = match estimator.analysis(self)? {
            Ok(Some(whole)) => whole,
            ended => return Ok(ended.map(|_| estimator.finish(both))),
        };
        for (at, &cell) in cells.iter().enumerate() {
            let (risk, later) = (whole.probability(cell).unwrap_or(0.0), &cells[at + 1..]);
            let supposed = self.assuming(&[Assumption::Mine(cell)], options)?.ok();
            let given = match supposed.filter(|_| risk > 0.0 && !later.is_empty()) {
                Some(supposed) => estimator.analysis(&supposed)?,
                None => Ok(None),
            };
            let given = match given {
                Ok(given) => given,
                Err(limit) => return Ok(Err(limit)),
            };
            let later = later
                .iter()
                .map(|&it| risk * given.as_ref().and_then(|given| given.probability(it)).unwrap_or(0.0));
            both.push(both.iter().map(|earlier| earlier[at]).chain([risk]).chain(later).collect());
        }
        Ok(Ok(estimator.finish(both)))
    }

    fn check_estimated(&self, cells: &[Cell], most: usize) -> Result<()> {
        if cells.len() > most {
            return Err(Error::Invalid(format!(
                "this estimate is of at most {most} cells, not {}",
                cells.len()
            )));
        }
        cells.iter().try_for_each(|&cell| self.grid().checked_index(cell).map(drop))
    }
}

impl Estimator {
    fn new(options: &Options, estimates: usize, factors: usize) -> Self {
        let factors = factors.max(1) as f64;
        let options = Options {
            estimate: Estimation::Always,
            estimate_error: options.estimate_error / factors,
            ..options.start()
        };
        Self { options, left: estimates as u32, factors, error: 0.0, limit: None }
    }

    /// `None` if no layout fits.
    fn analysis(&mut self, position: &Position) -> Result<Limited<Option<Analysis>>> {
        let time_limit = self.options.budget().time_left().map(|left| left / self.left.max(1));
        self.left = self.left.saturating_sub(1);
        let analysis = analyze(position, &Options { time_limit, started: None, ..self.options.clone() })?;
        match *analysis.status() {
            Status::Partial(limit) => return Ok(Err(limit)),
            Status::Inconsistent(_) => return Ok(Ok(None)),
            Status::Estimated(limit) => self.limit = self.limit.or(limit),
            Status::Ok => {}
        }
        self.error = self.error.max(analysis.estimated_error().or(analysis.error_bound()).unwrap_or(0.0));
        Ok(Ok(Some(analysis)))
    }

    fn finish<T>(self, value: T) -> Estimate<T> {
        Estimate { value, error: self.factors * self.error, limit: self.limit }
    }
}
