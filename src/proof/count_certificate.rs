//! The file that certifies a count: plain data, shared by the prover and the verifier.

use serde::{Deserialize, Serialize};

use super::certificate::{Assumptions, Subject};
use crate::board::Position;
use crate::error::{Error, Result};
use crate::problem::Problem;

pub(super) const FORMAT: &str = "mineproof-count";
pub(super) const VERSION: u32 = 1;

/// The number of layouts, and for each cell the number with a mine there. [`verify_count`](super::verify_count) checks
/// them without the engine.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CountCertificate {
    pub(super) format: String,
    pub(super) version: u32,
    /// A problem has neither of these.
    pub(super) position: Option<Subject>,
    pub(super) assumes: Option<Assumptions>,
    pub(super) layouts: String,
    pub(super) with_mine: WithMine,
    /// A hint, on which only the check's speed depends: each pair joins the tables that hold those two cells.
    pub(super) joins: Vec<[u32; 2]>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "with_mine is not a grid or a list of numbers in quotation marks")]
pub(super) enum WithMine {
    /// In the order of a problem's cells.
    List(Vec<String>),
    /// With nothing on open cells.
    Grid(Vec<Vec<Option<String>>>),
}

/// What a count is of. A reference to either kind converts to it.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Counted<'a> {
    /// A board.
    Position(&'a Position),
    /// A problem with no grid.
    Problem(&'a Problem),
}

impl<'a> From<&'a Position> for Counted<'a> {
    fn from(position: &'a Position) -> Self {
        Self::Position(position)
    }
}

impl<'a> From<&'a Problem> for Counted<'a> {
    fn from(problem: &'a Problem) -> Self {
        Self::Problem(problem)
    }
}

#[derive(Deserialize)]
struct Header {
    format: String,
    version: u32,
}

impl CountCertificate {
    /// Whether a text says that it is this kind of certificate.
    pub(crate) fn is_named_by(text: &str) -> bool {
        serde_json::from_str(text).is_ok_and(|header: Header| header.format == FORMAT)
    }

    /// Reads the file, without checking its claims.
    ///
    /// # Errors
    /// If the text is not the certificate of a count, or comes from a later release.
    pub fn from_json(text: &str) -> Result<Self> {
        let invalid = |error| Error::Invalid(format!("not a readable certificate of a count: {error}"));
        match serde_json::from_str(text).map_err(invalid)? {
            Header { format, .. } if format != FORMAT => Err(Error::Invalid(
                "not the certificate of a count: `mineproof analyze --certificate FILE` writes one".into(),
            )),
            Header { version: VERSION, .. } => serde_json::from_str(text).map_err(invalid),
            Header { version, .. } => Err(Error::Invalid(format!(
                "the file has version {version}, and this release reads counts of version {VERSION}"
            ))),
        }
    }

    /// The text of the file.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a certificate is plain data") + "\n"
    }
}
