//! What a batch command prints for each position.

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::{Deserialize, Serialize};

use super::exit::{Exit, tell};
use super::input::InputArgs;
use super::stdout::{out, styled_out};
use crate::render::json;
use crate::render::terminal::printable;
use crate::request::{Answer, Ending, Style};
use crate::{Cell, Options};

#[derive(Serialize, Deserialize)]
pub struct Printout {
    /// For standard output. It ends in a newline, and may have ANSI styles if it is not JSON.
    pub text: String,
    /// For standard error.
    pub complaint: Option<String>,
    pub exit: Exit,
}

impl From<(String, Ending)> for Printout {
    fn from((text, ending): (String, Ending)) -> Self {
        Self { text, complaint: None, exit: ending.into() }
    }
}

impl Printout {
    /// What `report` says of something that was read under a name, or else why it could not be read or answered.
    pub fn of<T>(
        name: &str,
        read: crate::Result<T>,
        json: bool,
        report: impl FnOnce(T) -> anyhow::Result<Self>,
    ) -> Self {
        read.map_err(Into::into).and_then(report).unwrap_or_else(|error| Self::failure(name, &error, json))
    }

    /// What stands in for an answer because an assumption about `cell` contradicts its tile.
    pub fn contradiction(name: &str, cell: Cell, json: bool) -> crate::Result<Self> {
        Answer::Contradiction(cell)
            .written(name, Style { json, ..Style::default() }, &Options::default())
            .map(Self::from)
    }

    pub fn failure(name: &str, error: &anyhow::Error, json: bool) -> Self {
        Self {
            text: if json { json::error_line(name, &format_args!("{error:#}")) } else { String::new() },
            complaint: Some(printable(&format!("{name}: {error:#}"))),
            exit: error.into(),
        }
    }
}

/// Calls `deliver` with the answer to each item, in order, as soon as it is ready.
pub fn answer_in_order<T, A: Send>(
    items: impl Iterator<Item = T> + Send,
    threads: usize,
    answer: impl Fn(T) -> A + Sync,
    deliver: impl FnMut(A) -> anyhow::Result<()> + Send,
) -> anyhow::Result<()> {
    /// How many answers may wait for a slow item ahead of them, for each thread.
    const WAITING: usize = 64;
    /// The exit status with which any panic ends a Rust program.
    const PANICKED: i32 = 101;
    // After a panic, another thread may be waiting for input from a caller who is waiting for this answer.
    let work = |(): &mut (), item| {
        catch_unwind(AssertUnwindSafe(|| answer(item))).unwrap_or_else(|_| std::process::exit(PANICKED))
    };
    crate::threads::map_in_order(items, (threads, WAITING * threads), work, deliver)
}

pub struct Printer {
    json: bool,
    printed: bool,
    /// What is yet to be printed before the first answer.
    header: &'static str,
    /// The worst status so far.
    pub exit: Exit,
}

impl Printer {
    pub fn new(json: bool) -> Self {
        Self { json, printed: false, header: "", exit: Exit::Done }
    }

    /// For the answers of `analyze`, which may be rows of CSV.
    pub fn of_rows(json: bool, csv: bool) -> Self {
        Self { header: if csv { crate::lab::study::HEADER } else { "" }, ..Self::new(json || csv) }
    }

    pub fn print(&mut self, answer: Printout) -> anyhow::Result<()> {
        self.exit = self.exit.max(answer.exit);
        answer.complaint.inspect(|complaint| tell(complaint));
        // Standard output is flushed at each newline, which ends every answer.
        if self.json {
            out().write_all(std::mem::take(&mut self.header).as_bytes())?;
            out().write_all(answer.text.as_bytes())?;
        } else if !answer.text.is_empty() {
            let gap = if std::mem::replace(&mut self.printed, true) { "\n" } else { "" };
            write!(styled_out(), "{gap}{}", answer.text)?;
        }
        Ok(())
    }

    /// Prints a command's only answer, and gives its status.
    pub fn only(answer: Printout, json: bool) -> anyhow::Result<Exit> {
        let mut printer = Self::new(json);
        printer.print(answer).map(|()| printer.exit)
    }

    /// Prints the answer to an item of `input`, which is read as the answers are printed.
    pub fn print_for(&mut self, input: &InputArgs, answer: Printout) -> anyhow::Result<()> {
        self.print(answer)?;
        Ok(input.stop_if_unread(self.exit)?)
    }
}
