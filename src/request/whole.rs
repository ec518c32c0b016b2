//! What `solve` does with a puzzle, and what `explain` and `verify` do with one, on every face.

use serde_json::json;

use super::options::{ALL_CLICKS, ASSUME, FLAGS, MODELS, NO_WORK};
use super::{Ending, Labels, Settings, Stated, Subject};
use crate::error::{Error, Result};
use crate::formats::problem::NamedProblem;
use crate::formats::{Board, Reading};
use crate::proof::{PuzzleCertificate, Rejection};
use crate::puzzle::{self, Detail, Puzzle, SolveOptions};
use crate::render::json::SCHEMA;
use crate::render::puzzle::{Focus, Solved, Whole};
use crate::{Cell, Options, Position};

impl From<Stated> for Whole {
    fn from(stated: Stated) -> Self {
        match stated {
            Stated::Board(position) => Self::Board(position),
            Stated::Problem(named) => Self::Problem(named),
        }
    }
}

impl Whole {
    /// What a reader of boards found, with a layout left as it is.
    pub fn of(read: Result<Reading>, settings: &Settings) -> Result<Self> {
        let board = read.as_ref().ok().map(|reading| reading.game_or_board(None));
        let position = read.map(|reading| match reading.board {
            Board::Position(position) => Some(position),
            Board::Layout(..) => None,
        });
        match (board, position.transpose()) {
            (Some(Board::Layout(layout, click)), shown) => Ok(Self::Game(layout, click, shown.transpose()?)),
            (_, position) => {
                let subject = Subject::of(position.expect("what is no layout is a position or an error"))?;
                Ok(subject.checked(settings)?.stated()?.into())
            }
        }
    }

    /// The board that any command but `solve` sees.
    pub fn position(self) -> Result<Position> {
        match self {
            Self::Game(layout, click, None) => Board::Layout(layout, click).into_position(),
            Self::Game(.., Some(position)) | Self::Board(position) => Ok(position),
            Self::Problem(_) => Err(Error::NoGrid(Box::default())),
        }
    }

    /// The problem in which the assumptions hold. `solve` takes none, so there can be none about a board.
    pub fn assuming(self, settings: &Settings) -> Result<Self> {
        match self {
            Self::Problem(named) => Subject::Problem(named).into_problem(settings).map(Self::Problem),
            board => settings.refuse(ASSUME, "a certificate of `solve` takes").map(|()| board),
        }
    }

    /// `click` serves a layout that has none.
    fn puzzle(&self, click: Option<Cell>, options: &Options) -> Result<Puzzle> {
        match (self, click) {
            (Self::Game(layout, Some(click), _), _) => Puzzle::of_layout(layout, *click),
            (Self::Game(layout, ..), Some(click)) => Puzzle::of_layout(layout, click),
            (Self::Game(..), None) => Puzzle::of_position(&self.clone().position()?, options),
            (Self::Board(position), _) => Puzzle::of_position(position, options),
            (Self::Problem(named), _) => Ok(named.puzzle()),
        }
    }

    /// Plays it, with all that a page or a certificate needs if it `wants_proofs`. The clock of `options` is running.
    pub fn solve(self, settings: &Settings, options: &Options, wants_proofs: bool) -> Result<Solved> {
        settings.refuse(
            if wants_proofs { NO_WORK } else { 0 },
            "a page or a certificate has every step, so it takes",
        )?;
        let detail = if wants_proofs {
            Detail::Sums
        } else if settings.no_work {
            Detail::Verdict
        } else {
            Detail::Steps
        };
        let options = SolveOptions { models: settings.models, detail, engine: options.clone() };
        let (mut clicks, mut click) = (None, None);
        if let (Self::Game(layout, ..), true) = (&self, settings.all_clicks) {
            let found = clicks.insert(puzzle::all_clicks(layout, &options)?);
            let safe = (0..layout.grid().area()).filter(|&cell| !layout.mines()[cell]);
            let best = safe.min_by_key(|&cell| (!found.as_ref().is_ok_and(|it| it[cell]), layout.clue(cell)));
            click = best.map(|cell| layout.grid().cell(cell));
        } else {
            settings.refuse(ALL_CLICKS, "only a layout has a first click, so this input takes")?;
        }
        let puzzle = self.puzzle(click, &options.engine)?;
        let mut outcome = puzzle::solve(&puzzle, &options)?;
        outcome.limit = outcome.limit.or(clicks.as_ref().and_then(|it| it.as_ref().err().copied()));
        let mut solved = Solved::new(self, puzzle, outcome, !settings.no_work);
        solved.clicks = clicks.and_then(|it| it.ok());
        Ok(solved)
    }

    /// Checks a certificate of `solve`, or of `explain` on a problem, and gives its line of JSON and its line of text.
    pub fn verify(
        &self,
        name: &str,
        certificate: &str,
        options: &Options,
    ) -> Result<(String, String, Ending)> {
        let certificate = PuzzleCertificate::from_json(certificate)?;
        let click = certificate.click.zip(self.grid()).map(|(cell, grid)| grid.cell(cell));
        let puzzle = match self {
            Self::Problem(named) if certificate.as_it_starts => named.problem.clone().into(),
            _ => self.puzzle(click, options)?,
        };
        let mut report = json!({ "schema": SCHEMA, "name": name });
        let (status, text, ending) = match certificate.verify(&puzzle, options) {
            Ok(solved) => {
                let (decided, fits) =
                    (certificate.steps.iter().flat_map(|it| &it.cells), certificate.witness.is_some());
                report["verdict"] = if fits { "consistent" } else { "inconsistent" }.into();
                (report["solved"], report["complete"]) = (solved.into(), true.into());
                click.inspect(|click| report["click"] = json!([click.row, click.col]));
                if let Self::Problem(named) = self {
                    report["forced"] =
                        decided.clone().map(|&(cell, mines)| (named.cells[cell].clone(), mines)).collect();
                }
                let (from, count) =
                    (click.map(|it| format!(" from {it}")).unwrap_or_default(), decided.count());
                let text = match solved {
                    _ if !fits => "no layout fits".into(),
                    true => format!("logic alone solves it{from}; forced cells: {count}"),
                    false => format!(
                        "logic alone does not solve it{from}; forced cells: {count}; no other cell is forced"
                    ),
                };
                ("valid", text, Ending::Done)
            }
            Err(Rejection::Invalid(why)) => ("rejected", why, Ending::Inconsistent),
            Err(why) => ("unchecked", why.to_string(), Ending::Stopped),
        };
        report["status"] = status.into();
        if ending != Ending::Done {
            report["reason"] = text.as_str().into();
        }
        Ok((report.to_string(), format!("{status}: {text}"), ending))
    }
}

impl Solved {
    /// The reasons for the forced cells of a problem as it starts, or for the one cell that is named.
    pub fn explaining(named: NamedProblem, cell: Option<&str>, options: &Options) -> Result<(Self, Focus)> {
        let cell =
            cell.map(|name| Labels::Names(&named.cells).cells([name])).transpose()?.map(|cells| cells[0]);
        if let Some(given) = cell.filter(|&cell| named.problem.domain(cell).only().is_some()) {
            return Err(Error::Invalid(format!(
                "{:?} is given: choose an undecided cell",
                named.cells[given]
            )));
        }
        let options =
            SolveOptions { detail: Detail::Sums, engine: options.start(), ..SolveOptions::default() };
        let puzzle = Puzzle::from(named.problem.clone());
        let mut outcome = puzzle::solve(&puzzle, &options)?;
        let focus = cell.map(|cell| (cell, outcome.vary(&puzzle, cell, &options.engine)));
        Ok((Self::new(Whole::Problem(named), puzzle, outcome, true), focus))
    }

    /// The text of the certificate, unless a limit left it without one.
    pub fn certificate(&self, settings: &Settings, options: &Options) -> Result<Option<String>> {
        settings
            .refuse(MODELS | FLAGS, "a certificate is of all logic, on the input as it is, so it takes")?;
        Ok(self.outcome.certificate(&self.puzzle, options)?.ok().map(|mut certificate| {
            let is_level = matches!(&self.whole, Whole::Problem(named) if named.level.is_some());
            certificate.as_it_starts = is_level && self.puzzle.solution.is_none();
            certificate.to_json()
        }))
    }

    /// Of `solve`, for which a puzzle that is not solved is a finding; or else of `explain`.
    pub fn ending(&self, must_solve: bool) -> Ending {
        match &self.outcome {
            outcome if outcome.limit.is_some() => Ending::Stopped,
            outcome if outcome.conflict.is_some() || must_solve && !outcome.solved => Ending::Inconsistent,
            _ => Ending::Done,
        }
    }
}
