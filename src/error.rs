//! The library's error type.

/// Why a request could not be answered.
///
/// An impossible position and an exhausted limit are answers, not errors: see
/// [`Status`](crate::Status).
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Text that does not follow its format.
    #[error("line {line}{}: {message}", column.map(|c| format!(", column {c}")).unwrap_or_default())]
    #[non_exhaustive]
    Syntax {
        /// The line, from 1.
        line: usize,
        /// The character within the line, from 1, where one is to blame.
        column: Option<usize>,
        /// The cause, and what to try.
        message: String,
    },
    /// A value that makes no sense, or that is past a stated limit.
    #[error("{0}")]
    Invalid(String),
    /// Two independent parts of the engine disagreed, so no answer is given.
    #[error("internal error, please report it with the position: {0}")]
    Internal(String),
    /// A limit stopped the reading of a screenshot, so there is no position to give a partial answer for.
    #[error("{0} stopped the reading of the picture")]
    Limit(crate::budget::Limit),
    /// A reader of boards met a problem. This is its document, for a caller that takes problems too.
    #[error("this is a problem with no grid, and a board is needed here")]
    #[doc(hidden)]
    NoGrid(Box<str>),
}

/// A result whose error is, unless it says otherwise, [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;
