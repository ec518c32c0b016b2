//! How a command ends.

use std::io::{self, Write};

use super::stdout::ClosedPipe;
use crate::request::Ending;

/// An exit status. They are ordered so that a batch ends with the greatest of its items'.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub enum Exit {
    #[default]
    Done,
    /// An inconsistent position, a solver mismatch or a rejected certificate.
    Finding,
    Limit,
    /// Bad usage or unreadable input.
    Bad,
}

impl From<&crate::Status> for Exit {
    fn from(status: &crate::Status) -> Self {
        match status {
            crate::Status::Ok | crate::Status::Estimated(None) => Self::Done,
            crate::Status::Inconsistent(_) => Self::Finding,
            crate::Status::Partial(_) | crate::Status::Estimated(Some(_)) => Self::Limit,
        }
    }
}

impl From<Ending> for Exit {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Done => Self::Done,
            Ending::Inconsistent => Self::Finding,
            Ending::Stopped => Self::Limit,
        }
    }
}

impl From<&anyhow::Error> for Exit {
    fn from(error: &anyhow::Error) -> Self {
        if let Some(crate::Error::Limit(_)) = error.downcast_ref() { Self::Limit } else { Self::Bad }
    }
}

/// What a subcommand returns. An error ends the program with [`Exit::Bad`], unless it is a limit.
pub type CommandResult = anyhow::Result<Exit>;

/// Tells the user something on standard error, and carries on if nobody is listening.
pub fn tell(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "mineproof: {message}");
}

pub fn conclude(outcome: CommandResult) -> u8 {
    let exit = outcome.unwrap_or_else(|error| {
        if let Some(&ClosedPipe(so_far)) = error.downcast_ref() {
            return so_far;
        }
        tell(format_args!("{error:#}"));
        Exit::from(&error)
    });
    match exit {
        Exit::Done => 0,
        Exit::Finding => 1,
        Exit::Bad => 2,
        Exit::Limit => 3,
    }
}
