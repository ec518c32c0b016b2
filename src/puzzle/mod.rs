//! Whole puzzles: whether logic alone solves one, where it stops, and why.
//!
//! ```
//! use mineproof::puzzle::{self, Puzzle, SolveOptions};
//! use mineproof::{Grid, Layout};
//!
//! let layout = Layout::new(Grid::new(3, 2)?, vec![false, false, true, false, false, false])?;
//! let outcome = puzzle::solve(&Puzzle::of_layout(&layout, (0, 0))?, &SolveOptions::default())?;
//! assert!(!outcome.solved);
//! assert_eq!(outcome.mines, [Some(0), Some(0), None, Some(0), Some(0), None]);
//! # Ok::<(), mineproof::Error>(())
//! ```

mod certify;
mod clicks;
mod cores;
mod rounds;

use std::str::FromStr;

pub use self::clicks::all_clicks;
use self::rounds::Rounds;
pub use crate::problem::Puzzle;
use crate::{Cell, Error, Layout, Limit, Model, Options, Position, Prior, Problem, Result};

/// The reasoning that may be used. Model 3 includes 1 and 2. Without it, the total counts as one more single clue.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Models(u8);

impl Models {
    /// Whether a model may be used.
    pub fn has(self, model: Model) -> bool {
        self.0 >> model as u8 & 1 == 1 || model < Model::Three && self.has(Model::Three)
    }
}

impl Default for Models {
    fn default() -> Self {
        Self::from_iter([Model::One, Model::Two, Model::Three, Model::Total])
    }
}

impl FromIterator<Model> for Models {
    fn from_iter<I: IntoIterator<Item = Model>>(models: I) -> Self {
        Self(models.into_iter().fold(0, |bits, model| bits | 1 << model as u8))
    }
}

impl FromStr for Models {
    type Err = Error;

    /// A list such as `1,2,total`.
    fn from_str(text: &str) -> Result<Self> {
        let words = text.split([',', ' ', '[', ']', '(', ')', '\'']).filter(|word| !word.is_empty());
        let models: Option<Self> =
            words.map(|word| serde_json::from_value::<Model>(word.into()).ok()).collect();
        let refusal = || Error::Invalid(format!("{text:?} is no list of models: give some of 1,2,3,total"));
        models.filter(|models| models.0 != 0).ok_or_else(refusal)
    }
}

/// How much [`solve`] says of the way to its verdict.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Detail {
    /// Nothing, which is fastest.
    Verdict,
    /// Each step, with a minimal set of clues.
    #[default]
    Steps,
    /// Also the weighted sum of those clues that shows it, where there is one.
    Sums,
}

/// How to solve. Start from the default and set what differs.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct SolveOptions {
    /// The reasoning that may be used.
    pub models: Models,
    /// How much is said of it.
    pub detail: Detail,
    /// The limits, which cover the whole puzzle.
    pub engine: Options,
}

/// Cells that follow from some constraints, and from what was decided in earlier rounds.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// From 1. It is 0 for the cells that a game opens around a zero, which take no reasoning.
    pub round: usize,
    /// Each cell, with the mines that it holds.
    pub cells: Vec<(usize, u8)>,
    /// The places of the constraints, in order. On a board, constraint `i` is the `i`th cell to have a number.
    pub constraints: Vec<usize>,
    /// Whether it also rests on the total.
    pub total: bool,
    /// Whether no constraint can be spared. Only a limit leaves that open.
    pub minimal: bool,
    /// A multiplier for each constraint and last for the total, if their sum shows the step.
    pub multipliers: Option<Vec<i64>>,
}

impl Step {
    /// The model by which it decides a cell that holds so many mines.
    pub fn model(&self, mines: u8) -> Model {
        match self.constraints.len() {
            _ if self.total => Model::Total,
            1 if mines > 0 => Model::One,
            1 => Model::Two,
            _ => Model::Three,
        }
    }
}

/// How far logic came.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// Whether it decided every cell or, in a game, every safe one.
    pub solved: bool,
    /// The limit that stopped it, if one did. The verdict is then unknown, and what was decided holds.
    pub limit: Option<Limit>,
    /// By cell: the mines on it, if it was given or decided.
    pub mines: Vec<Option<u8>>,
    /// The steps, in order.
    pub steps: Vec<Step>,
    /// If no layout fits: constraints that cannot all hold, as a step with no cells.
    pub conflict: Option<Step>,
    /// For a puzzle that came with no solution: its only layout, or two that differ. If the models were too few to
    /// find the only one, that one is here all the same.
    pub layouts: Vec<Vec<u8>>,
    /// The constraints that are shown and still count an undecided cell.
    live: Vec<usize>,
}

impl Outcome {
    /// The step that needs the total, or failing that the most constraints. Logic that can take no step as hard as
    /// this does not come as far, unless it finds smaller sets of constraints than were found here.
    pub fn hardest(&self) -> Option<&Step> {
        let reasoned = self.steps.iter().rev().filter(|step| step.round > 0);
        reasoned.max_by_key(|step| (step.total, step.constraints.len()))
    }
}

impl Puzzle {
    /// A game: a layout, its total and the first click. Cells are numbered row by row.
    ///
    /// # Errors
    /// If the click is off the board or on a mine.
    pub fn of_layout(layout: &Layout, click: impl Into<Cell>) -> Result<Self> {
        let (grid, click) = (layout.grid(), click.into());
        let start = grid.checked_index(click)?;
        if layout.mines()[start] {
            layout.click(click)?;
        }
        let (mut problem, mut after) =
            (Problem::blank(grid.area(), Prior::Total(layout.total())), Vec::new());
        for cell in (0..grid.area()).filter(|&cell| !layout.mines()[cell]) {
            problem.push_clue(grid.neighbours(cell), layout.clue(cell).into());
            after.push(Some(cell));
        }
        let solution = Some(layout.mines().iter().map(|&mine| u8::from(mine)).collect());
        Ok(Self { problem, after, solution, click: Some(start) })
    }

    /// A pencil puzzle: a position that shows no further clue.
    ///
    /// # Errors
    /// As [`Problem::of`].
    pub fn of_position(position: &Position, options: &Options) -> Result<Self> {
        Problem::of(position, options).map(Self::from)
    }
}

/// Plays a puzzle by logic alone. Each round takes the easiest kind of step that there is, and then sees the clues that
/// its cells show.
///
/// # Errors
/// [`Error::Internal`], should logic ever contradict the puzzle's solution.
pub fn solve(puzzle: &Puzzle, options: &SolveOptions) -> Result<Outcome> {
    let mut rounds = Rounds::new(puzzle, options);
    match rounds.play() {
        Ok(()) => {}
        Err(Stop::Limit(limit)) => rounds.outcome.limit = Some(limit),
        Err(Stop::Error(error)) => return Err(error),
    }
    Ok(rounds.outcome)
}

/// Why the rounds ended early.
enum Stop {
    Limit(Limit),
    Error(Error),
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}
