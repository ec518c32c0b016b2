//! What a request is about: a board, a problem, or minesweepr's rules.

use std::borrow::Cow;

use super::options::{CLICK, DENSITY, FLAGS, LEGEND, MINES, TOPOLOGY};
use super::{Labels, Settings};
use crate::error::{Error, Result};
use crate::formats::problem::NamedProblem;
use crate::formats::rules::Request;
use crate::{Assumption, Cell, Compiled, Estimation, NoEstimate, Options, Position, Problem};

#[derive(Debug, Clone)]
#[allow(clippy::large_enum_variant, reason = "few are alive at once")]
pub(crate) enum Subject {
    Board(Position),
    Problem(NamedProblem),
    Rules(Request),
}

impl Subject {
    /// What a reader of boards found, which may be a problem.
    pub fn of(read: Result<Position>) -> Result<Self> {
        let Err(Error::NoGrid(document)) = read else { return read.map(Self::Board) };
        document.parse().map(Self::Problem).map_err(|error| match error {
            // The line would be counted from the document's start, and not the input's.
            Error::Syntax { message, .. } => Error::Invalid(message),
            other => other,
        })
    }

    /// A text that is stated to be a problem, or else rules.
    #[cfg(any(feature = "python", feature = "web"))]
    pub fn parse(text: &str, are_rules: bool) -> Result<Self> {
        if are_rules { text.parse().map(Self::Rules) } else { text.parse().map(Self::Problem) }
    }

    /// Refuses the options that can have no effect on this kind of input.
    pub fn checked(self, settings: &Settings) -> Result<Self> {
        if let Self::Board(_) = self {
            return Ok(self);
        }
        settings.refuse(MINES | DENSITY, "input with no grid gives its own prior, and takes")?;
        settings.refuse(FLAGS | LEGEND | CLICK | TOPOLOGY, "input with no grid takes")?;
        if settings.engine.estimate == Estimation::Always {
            return Err(Error::Invalid(format!("there can be no estimate: {}", NoEstimate::NoGrid)));
        }
        Ok(self)
    }

    /// Rules become a problem, for work that minesweepr has no response to.
    pub fn stated(self) -> Result<Stated> {
        match self {
            Self::Board(position) => Ok(Stated::Board(position)),
            Self::Problem(named) => Ok(Stated::Problem(named)),
            Self::Rules(request) => NamedProblem::of_rules(&request).map(Stated::Problem),
        }
    }

    /// As [`Self::assuming`], for a subject that is no board.
    pub fn into_problem(self, settings: &Settings) -> Result<NamedProblem> {
        match self.assuming(settings)? {
            Ok(Stated::Problem(named)) => Ok(named),
            _ => Err(Error::Invalid("a problem is needed here, and this is a board".into())),
        }
    }

    /// The board or the problem in which the assumptions hold. The inner error is as in [`Settings::assumed`].
    pub fn assuming(self, settings: &Settings) -> Result<std::result::Result<Stated, Cell>> {
        Ok(match self.stated()? {
            Stated::Board(position) => settings.assumed(position)?.map(Stated::Board),
            Stated::Problem(mut named) => {
                named.problem =
                    assuming(&named.cells, Cow::Owned(named.problem), &settings.assume)?.into_owned();
                Ok(Stated::Problem(named))
            }
        })
    }
}

/// A subject whose cells all have names of their own.
#[allow(clippy::large_enum_variant, reason = "few are alive at once")]
pub(crate) enum Stated {
    Board(Position),
    Problem(NamedProblem),
}

impl Stated {
    pub fn labels(&self) -> Labels<'_> {
        match self {
            Self::Board(position) => Labels::Grid(position.grid()),
            Self::Problem(named) => Labels::Names(&named.cells),
        }
    }

    pub fn compile(&self, options: &Options) -> Result<Compiled> {
        match self {
            Self::Board(position) => position.compile(options),
            Self::Problem(named) => named.problem.compile(options),
        }
    }
}

impl Settings {
    /// The position with the assumptions written on it. The inner error is a cell whose tile they contradict.
    pub fn assumed(&self, position: Position) -> Result<std::result::Result<Position, Cell>> {
        if self.assume.is_empty() {
            return Ok(Ok(position));
        }
        let assumptions: Vec<Assumption> = self.assume.iter().map(|it| it.parse()).collect::<Result<_>>()?;
        position.assuming(&assumptions, &self.engine)
    }
}

/// The problem, whose cells have these names, with one more constraint for each assumption.
pub(crate) fn assuming<'a>(
    names: &[String],
    mut problem: Cow<'a, Problem>,
    assumptions: &[String],
) -> Result<Cow<'a, Problem>> {
    for constraint in Labels::Names(names).constraints(assumptions)? {
        problem.to_mut().add_constraint(constraint)?;
    }
    Ok(problem)
}

/// Why an assumption about `cell` cannot even be written on the board.
pub(crate) fn contradiction(cell: Cell) -> String {
    format!("what is assumed of {cell} contradicts its tile, or another assumption")
}
