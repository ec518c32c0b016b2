//! What logic makes of a whole puzzle, and the reasons for a problem's forced cells.

mod json;
mod picture;
mod text;

use serde_json::{Value, json};

pub(crate) use self::picture::{heat_map, places};
use crate::board::layout_rows;
use crate::formats::problem::NamedProblem;
use crate::puzzle::{Outcome, Puzzle, Step};
use crate::{Cell, Grid, Layout, Model, Position, Tile};

/// A puzzle as its input gave it.
#[derive(Debug, Clone)]
pub(crate) enum Whole {
    /// With its first click if it has one, and the position that its record gives beside it.
    Game(Layout, Option<Cell>, Option<Position>),
    Board(Position),
    Problem(NamedProblem),
}

impl Whole {
    pub fn grid(&self) -> Option<Grid> {
        match self {
            Self::Game(layout, ..) => Some(layout.grid()),
            Self::Board(position) => Some(position.grid()),
            Self::Problem(_) => None,
        }
    }
}

/// A puzzle that has been played.
pub(crate) struct Solved {
    pub whole: Whole,
    pub puzzle: Puzzle,
    pub outcome: Outcome,
    /// Whether the steps were sought.
    pub has_steps: bool,
    /// By cell, if that was asked for: whether a first click there clears the board.
    pub clicks: Option<Vec<bool>>,
    /// On a board: the cell of each constraint.
    clue_cells: Vec<usize>,
}

/// One cell of a problem that was asked about, with a layout that differs from the first on it if it is not forced.
pub(crate) type Focus = Option<(usize, Option<Vec<u8>>)>;

impl Solved {
    pub fn new(whole: Whole, puzzle: Puzzle, outcome: Outcome, has_steps: bool) -> Self {
        let clue_cells = match &whole {
            Whole::Board(it) => {
                (0..it.grid().area()).filter(|&at| matches!(it.tiles()[at], Tile::Open(_))).collect()
            }
            _ => puzzle.after.iter().flatten().copied().collect(),
        };
        Self { whole, puzzle, outcome, has_steps, clicks: None, clue_cells }
    }

    fn named(&self) -> Option<&NamedProblem> {
        if let Whole::Problem(named) = &self.whole { Some(named) } else { None }
    }

    fn on_grid(&self, cell: usize) -> Option<Cell> {
        self.whole.grid().map(|grid| grid.cell(cell))
    }

    fn cell_key(&self, cell: usize) -> String {
        let on_grid = || self.on_grid(cell).map(|it| format!("{},{}", it.row, it.col)).unwrap_or_default();
        self.named().map_or_else(on_grid, |named| named.cells[cell].clone())
    }

    /// For a sentence, in which a name with a comma needs brackets.
    fn cell_name(&self, cell: usize) -> String {
        let key = self.cell_key(cell);
        if key.contains(',') { format!("({key})") } else { key }
    }

    fn cell_json(&self, cell: usize) -> Value {
        self.on_grid(cell).map_or_else(|| self.cell_key(cell).into(), |cell| json!([cell.row, cell.col]))
    }

    fn clue_name(&self, clue: usize) -> String {
        match self.named() {
            Some(named) => named.titles.get(&clue).cloned().unwrap_or_else(|| format!("constraints[{clue}]")),
            None => format!(
                "the {} at {}",
                self.puzzle.problem.clue(clue).1,
                self.cell_name(self.clue_cells[clue])
            ),
        }
    }

    /// Rows of `*` and `.`, or the mines by name.
    fn layout_json(&self, mines: &[u8]) -> Value {
        match self.whole.grid() {
            Some(grid) => layout_rows(&Vec::from_iter(mines.iter().map(|&it| it > 0)), grid.width()).into(),
            None => (0..).zip(mines).map(|(cell, &mines)| (self.cell_key(cell), mines)).collect(),
        }
    }

    /// The board with these cells decided. A game has only what was opened, and a pencil puzzle its marks.
    fn position(&self, mines: &[Option<u8>]) -> Option<Position> {
        let mut position = match &self.whole {
            Whole::Game(layout, ..) => Position::hidden(layout.grid(), Some(layout.total())),
            Whole::Board(position) => position.clone(),
            Whole::Problem(_) => return None,
        };
        for (cell, mines) in mines.iter().enumerate() {
            let tile = match (&self.whole, mines, position.tiles()[cell]) {
                (Whole::Game(layout, ..), Some(0), _) => Tile::Open(layout.clue(cell)),
                (Whole::Board(_), Some(0), Tile::Hidden | Tile::Flag) => Tile::Safe,
                (Whole::Board(_), Some(_), Tile::Hidden) => Tile::Mine,
                (.., tile) => tile,
            };
            position.set(cell, tile);
        }
        Some(position)
    }

    /// The cells that are left: in a game, only the safe ones.
    fn left(&self) -> usize {
        let answer = self.puzzle.click.and(self.puzzle.solution.as_ref());
        let is_left =
            |(cell, mines): &(usize, &Option<u8>)| mines.is_none() && answer.is_none_or(|it| it[*cell] == 0);
        self.outcome.mines.iter().enumerate().filter(is_left).count()
    }

    fn rounds(&self) -> usize {
        self.outcome.steps.iter().map(|step| step.round).max().unwrap_or(0)
    }

    /// How many cells each model decided.
    fn by_model(&self) -> [usize; 4] {
        let mut counts = [0; 4];
        for step in self.outcome.steps.iter().filter(|step| step.round > 0) {
            step.cells.iter().for_each(|&(_, mines)| counts[step.model(mines) as usize] += 1);
        }
        counts
    }

    /// Rows of `+` where a first click clears the board, `-` where it does not, and `*` on the mines.
    fn click_map(&self) -> Option<Vec<String>> {
        let (Whole::Game(layout, ..), Some(clicks)) = (&self.whole, &self.clicks) else { return None };
        let symbol = |(&mine, &clears)| {
            if mine {
                '*'
            } else if clears {
                '+'
            } else {
                '-'
            }
        };
        let symbols = Vec::from_iter(layout.mines().iter().zip(clicks).map(symbol));
        Some(symbols.chunks(layout.grid().width()).map(String::from_iter).collect())
    }

    /// By cell: the round that decided it, which is 0 if none had to.
    fn round_of(&self) -> Vec<usize> {
        let (mut rounds, mut latest) = (vec![0; self.outcome.mines.len()], 0);
        for step in &self.outcome.steps {
            latest = step.round.max(latest);
            step.cells.iter().for_each(|it| rounds[it.0] = latest);
        }
        rounds
    }

    /// The cells of earlier rounds that a step's constraints count. With the total, that is all of them.
    fn uses(&self, step: &Step, round_of: &[usize]) -> Vec<usize> {
        let counted = step.constraints.iter().flat_map(|&clue| self.puzzle.problem.clue(clue).0);
        let mut cells = match step.total {
            true => Vec::from_iter(0..round_of.len()),
            false => counted.map(|&cell| cell as usize).collect(),
        };
        cells.retain(|&cell| (1..step.round).contains(&round_of[cell]));
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// The steps, or only those that lead to the cell in focus.
    fn steps_for(&self, focus: &Focus) -> Vec<Step> {
        let mut steps = self.outcome.steps.clone();
        if let Some((cell, _)) = focus {
            let (round_of, mut wanted) = (self.round_of(), vec![false; self.outcome.mines.len()]);
            wanted[*cell] = true;
            for step in steps.iter_mut().rev() {
                step.cells.retain(|it| wanted[it.0]);
                if !step.cells.is_empty() {
                    self.uses(step, &round_of).into_iter().for_each(|cell| wanted[cell] = true);
                }
            }
            steps.retain(|step| !step.cells.is_empty());
        }
        steps
    }
}

/// The hardest model among a step's cells.
fn model_of(step: &Step) -> Model {
    step.cells.iter().map(|it| step.model(it.1)).max().unwrap_or(Model::Three)
}
