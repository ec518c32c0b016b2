//! Many games that step together. `mineproof/env.py` makes Gymnasium environments of them.

use numpy::{PyArray1, PyArray3, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::errors::check;
use super::game::{rules, tile_codes};
use super::settings::Keywords;
use super::{Pair, from_json, pair, pickle};
use crate::analysis::{Options, Scope};
use crate::context::Arithmetic;
use crate::lab::simulate::record_line;
use crate::play::{Referee, Rules, State};

/// What a step did. `env.py` looks up rewards by these numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum StepEvent {
    Dealt,
    Opened,
    Wasted,
    Won,
    Lost,
    /// Nothing, because the end of the game had been reported.
    Over,
}

/// Where one of the games stands.
#[derive(Clone, Copy, Default, FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
struct Progress {
    number: u64,
    /// A seed of its own, whose games it plays one after another.
    #[pyo3(default)]
    seed: Option<u64>,
    steps: usize,
    /// Whether its end has been reported.
    is_over: bool,
}

/// For each game: what its step did, whether that cut it short, and the extra risk of the action.
type Stepped<'py> = (Bound<'py, PyArray1<u8>>, Bound<'py, PyArray1<bool>>, Bound<'py, PyArray1<f64>>);

/// `count` games on one board. Each plays every `count`-th game of a seed.
#[pyclass(module = "mineproof._native")]
pub struct Games {
    rules: Rules,
    seed: u64,
    games: Vec<(Referee, Progress)>,
}

impl Games {
    fn undealt(rules: Rules, count: usize) -> Self {
        let options =
            Options { scope: Scope::Probabilities, arithmetic: Arithmetic::Float, ..Options::default() };
        let games = (0..count).map(|_| (Referee::new(rules, options.clone()), Progress::default()));
        Self { rules, seed: 0, games: games.collect() }
    }

    fn layers(&self) -> [usize; 3] {
        let grid = self.rules.board().grid();
        [self.games.len(), grid.height(), grid.width()]
    }
}

fn risks(referee: &mut Referee) -> PyResult<&[f64]> {
    let analysis = referee.analysis()?;
    check(analysis)?;
    Ok(analysis.probabilities().unwrap_or_default())
}

fn extra_risk(referee: &mut Referee, index: usize) -> PyResult<f64> {
    let risks = risks(referee)?;
    // An open cell's NaN is never the less of the two.
    Ok(risks[index] - risks.iter().fold(1.0, |least, &risk| if risk < least { risk } else { least }))
}

#[pymethods]
impl Games {
    #[new]
    #[pyo3(signature = (board, count, **options))]
    fn new(board: &str, count: usize, options: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        let keywords = Keywords(options);
        let rules = rules(board, &keywords)?;
        keywords.finish()?;
        let mut games = Self::undealt(rules, count);
        games.deal(0, 0);
        Ok(games)
    }

    /// Starts consecutive games of `seed`, from number `first`.
    fn deal(&mut self, seed: u64, first: u64) {
        self.seed = seed;
        for (offset, (referee, progress)) in (0..).zip(&mut self.games) {
            *progress = Progress { number: first.wrapping_add(offset), ..Progress::default() };
            referee.deal(seed, progress.number);
        }
    }

    /// Starts game `number` in one place alone, of a `seed` of its own or else of the common one.
    fn deal_one(&mut self, at: usize, seed: Option<u64>, number: u64) -> PyResult<()> {
        let (referee, progress) =
            self.games.get_mut(at).ok_or_else(|| PyValueError::new_err("no such game"))?;
        *progress = Progress { number, seed, ..Progress::default() };
        referee.deal(seed.unwrap_or(self.seed), number);
        Ok(())
    }

    /// Starts the next game in one place alone.
    fn deal_next(&mut self, at: usize) -> PyResult<()> {
        let Progress { seed, number, .. } = self.games.get(at).map(|game| game.1).unwrap_or_default();
        self.deal_one(at, seed, number.wrapping_add(if seed.is_some() { 1 } else { self.games.len() as u64 }))
    }

    /// Clicks a cell in each game, by its row-by-row index. With `deal_again`, a game whose end has been
    /// reported is replaced by the next in place of being clicked. Extra risks are 0 unless `with_risks`.
    /// A game is cut short after `most_steps`.
    fn step<'py>(
        &mut self,
        actions: PyReadonlyArray1<'py, i64>,
        deal_again: bool,
        with_risks: bool,
        most_steps: usize,
    ) -> PyResult<Stepped<'py>> {
        let (py, actions) = (actions.py(), actions.as_array().to_vec());
        let (count, area) = (self.games.len(), self.rules.board().grid().area());
        if actions.len() != count {
            let (given, width) = (actions.len(), self.layers()[2]);
            return Err(PyValueError::new_err(format!(
                "expected one action for each game, row * {width} + col: that is {count}, not {given}"
            )));
        }
        if let Some(action) = actions.iter().find(|&action| !(0..area as i64).contains(action)) {
            return Err(PyValueError::new_err(format!(
                "action {action} is not a cell from 0 to {}",
                area - 1
            )));
        }
        let (mut events, mut truncated, mut extra) = (vec![0; count], vec![false; count], vec![0.0; count]);
        py.detach(|| {
            for at in 0..count {
                let (referee, progress) = &mut self.games[at];
                if progress.is_over && deal_again {
                    self.deal_next(at)?;
                    events[at] = StepEvent::Dealt as u8;
                    continue;
                }
                let index = actions[at] as usize;
                let opens = referee.can_open(index);
                if opens {
                    extra[at] = if with_risks { extra_risk(referee, index)? } else { 0.0 };
                    referee.open(index);
                }
                let event = match referee.game().state() {
                    State::Won | State::Lost if progress.is_over && !opens => StepEvent::Over,
                    State::Won => StepEvent::Won,
                    State::Lost => StepEvent::Lost,
                    State::Playing if opens => StepEvent::Opened,
                    State::Playing => StepEvent::Wasted,
                };
                progress.steps += 1;
                let has_ended = referee.game().state() != State::Playing;
                (events[at], truncated[at]) = (event as u8, !has_ended && progress.steps >= most_steps);
                progress.is_over = has_ended || truncated[at];
            }
            PyResult::Ok(())
        })?;
        Ok((PyArray1::from_vec(py, events), PyArray1::from_vec(py, truncated), PyArray1::from_vec(py, extra)))
    }

    /// What the players see: -1 on hidden cells, and otherwise the number that is shown.
    fn tiles<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<i8>>> {
        let mut tiles = Vec::with_capacity(self.layers().iter().product());
        self.games.iter().for_each(|(referee, _)| tiles.extend(tile_codes(referee.game().position())));
        PyArray1::from_vec(py, tiles).reshape(self.layers())
    }

    /// The chance of a mine on each cell, which is 0 on open cells.
    fn probability<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<f64>>> {
        let mut all = Vec::with_capacity(self.layers().iter().product());
        py.detach(|| {
            self.games.iter_mut().try_for_each(|(referee, _)| {
                risks(referee).map(|risks| all.extend(risks.iter().map(|risk| risk.max(0.0))))
            })
        })?;
        PyArray1::from_vec(py, all).reshape(self.layers())
    }

    /// The number of each game within the seed.
    fn numbers<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u64>> {
        PyArray1::from_iter(py, self.games.iter().map(|(_, progress)| progress.number))
    }

    /// Each game so far, as a dict that `review` takes.
    fn records<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let line = |(referee, progress): &(Referee, Progress)| record_line(referee.game(), progress.number);
        self.games.iter().map(|game| from_json(py, &line(game)?)).collect()
    }

    /// Each position, as .mine text.
    fn texts(&self) -> Vec<String> {
        self.games.iter().map(|(referee, _)| referee.game().position().to_string()).collect()
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<pickle::Reduced<'py>> {
        let Self { rules, seed, games } = &*this.borrow();
        let moves = |referee: &Referee| Vec::from_iter(referee.game().moves().into_iter().map(pair));
        let games: Vec<_> = games.iter().map(|(referee, progress)| (*progress, moves(referee))).collect();
        pickle::reduce(this, (pickle::as_json(rules), seed, games))
    }

    #[staticmethod]
    fn _restore(state: (String, u64, Vec<(Progress, Vec<Pair>)>)) -> PyResult<Self> {
        let (rules, seed, played): (Rules, _, _) = (pickle::of_json(&state.0)?, state.1, state.2);
        let mut restored = Self { seed, ..Self::undealt(rules, played.len()) };
        for ((referee, progress), (saved, moves)) in restored.games.iter_mut().zip(played) {
            *progress = saved;
            referee.deal(saved.seed.unwrap_or(seed), saved.number);
            for cell in moves {
                let index = rules.board().grid().checked_index(cell.into())?;
                if referee.can_open(index) {
                    referee.open(index);
                }
            }
        }
        Ok(restored)
    }
}
