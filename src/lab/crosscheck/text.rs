//! The report for a terminal.

use std::fmt::{self, Display, Formatter};

use super::judge::number;
use super::{Answer, Cause, Failure, Finding, Kind, Report, Shrinking};
use crate::board::Position;
use crate::lab::ByModel;
use crate::render::terminal::printable;
use crate::wording::counted;

/// The terminal shows a board of up to this many cells, and this many lines of standard error.
const SHOWN_CELLS: usize = 2500;
const SHOWN_LINES: usize = 6;
/// Answers are shown only for a board of up to this many cells.
const ANSWERED_CELLS: usize = 30;

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let may_be_slip = |cause: Cause| {
            matches!(cause.kind(), Kind::Unsound | Kind::Inaccurate) && cause != Cause::AnswersImpossible
        };
        let hidden = |failure: &Failure| self.convention.is_some() && may_be_slip(failure.finding.cause);
        for failure in self.failures.iter().filter(|failure| !hidden(failure)) {
            writeln!(f, "{}", Brief(failure))?;
        }
        self.problem_failures.iter().try_for_each(|failure| writeln!(f, "{failure}"))?;
        if let Some(found) = &self.convention {
            writeln!(f, "The solver seems to follow another convention:")?;
            found.slips.iter().try_for_each(|slip| writeln!(f, "    {}", slip.advice()))?;
            let examined = counted(found.examined, "wrong answer");
            writeln!(
                f,
                "That accounts for {} of the {examined} examined. Mend it first.\n",
                found.explained
            )?;
        }
        self.write_figures(f)?;
        self.hints.iter().try_for_each(|hint| writeln!(f, "{hint}."))?;
        let positions = counted(self.positions, "position");
        match (self.passed, self.answered) {
            (false, _) => writeln!(f, "FAILED: {positions} checked"),
            (true, 0) if self.positions > 0 => writeln!(
                f,
                "nothing to check: the solver answered nothing on {positions}, with no cell, probability or move; \
                 --require-complete fails a solver that leaves out what is certain"
            ),
            (true, _) => writeln!(f, "passed: {positions} checked"),
        }
    }
}

impl Report {
    fn write_figures(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut row = |label: &dyn Display, count: usize, note: &str| {
            writeln!(f, "{}", format!("{label:<10} {count:>7}   {note}").trim_end())
        };
        row(&Kind::Unsound, self.unsound, "")?;
        row(&Kind::Incomplete, self.incomplete, &self.completeness())?;
        row(&Kind::Inaccurate, self.inaccurate, &self.accuracy())?;
        row(&Kind::Crashed, self.crashed, "")?;
        row(&Kind::TimedOut, self.timed_out, "")?;
        if self.with_moves > 0 {
            let note = format!("{} as safe as any; {}", self.safest_moves, self.extra_risk());
            row(&"moves", self.with_moves, &note)?;
        }
        if self.skipped > 0 {
            row(&"skipped", self.skipped, "no layout fits them")?;
        }
        if self.unchecked > 0 {
            row(&"unchecked", self.unchecked, "mineproof reached its own limit of time or memory")?;
        }
        Ok(())
    }

    fn completeness(&self) -> String {
        let ByModel { one, two, three, total } = self.missed;
        let missed = [(one, "model 1"), (two, "model 2"), (three, "model 3"), (total, "the total")];
        let parts: Vec<_> =
            missed.iter().filter(|(n, _)| *n > 0).map(|(n, by)| format!("{n} by {by}")).collect();
        let cells =
            if parts.is_empty() { String::new() } else { format!("cells missed: {} ", parts.join(", ")) };
        let allowed = self.incomplete > 0 && !self.require_complete;
        cells + if allowed { "(fails only with --require-complete)" } else { "" }
    }

    fn accuracy(&self) -> String {
        if self.with_probabilities == 0 {
            return "no probabilities were compared".into();
        }
        format!(
            "error: largest {}, mean {}; {}",
            number(self.max_error),
            number(self.mean_error),
            self.extra_risk()
        )
    }

    fn extra_risk(&self) -> String {
        format!("extra risk: largest {}, mean {}", number(self.max_extra_risk), number(self.mean_extra_risk))
    }
}

pub(super) fn write_heading(
    f: &mut Formatter<'_>,
    finding: &Finding,
    count: usize,
    origin: &str,
    shrinking: Shrinking,
) -> fmt::Result {
    let origin = printable(origin);
    write!(f, "{finding}\n{} failed in this way. ", counted(count, "position"))?;
    match shrinking {
        Shrinking::Done => writeln!(f, "Shrunk from {origin}:"),
        Shrinking::OutOfTime => writeln!(f, "Shrunk from {origin}, until the time for that ran out:"),
        Shrinking::Skipped => writeln!(f, "The smallest is {origin}:"),
        Shrinking::NotRepeatable => {
            writeln!(f, "It could not be repeated on a fresh solver, so this is {origin} as it was:")
        }
    }
}

impl Failure {
    fn write_heading(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_heading(f, &self.finding, self.count, &self.origin, self.shrinking)
    }

    fn write_answers(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let json = |answer: &Answer| serde_json::to_string(answer).map_err(|_| fmt::Error);
        writeln!(f, "ours:   {}", json(&self.ours)?)?;
        writeln!(f, "theirs: {}", self.theirs.as_ref().map_or(Ok("no answer".into()), json)?)
    }
}

/// All that is known of the failure.
impl Display for Failure {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_heading(f)?;
        writeln!(f, "\n{}", self.position)?;
        self.write_answers(f)?;
        for (title, text) in [("explanation", &self.explanation), ("standard error", &self.stderr)] {
            if !text.trim().is_empty() {
                writeln!(f, "\n{title}:\n{}", text.trim_end())?;
            }
        }
        Ok(())
    }
}

/// As much of a failure as a terminal has room for.
struct Brief<'a>(&'a Failure);

impl Display for Brief<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(failure) = self;
        failure.write_heading(f)?;
        let area = failure.position.grid().area();
        write_board(f, &failure.position)?;
        if area <= ANSWERED_CELLS {
            failure.write_answers(f)?;
        }
        write_stderr(f, &failure.stderr)
    }
}

/// A position, indented, if a terminal has room for it.
pub(crate) fn write_board(f: &mut Formatter<'_>, position: &Position) -> fmt::Result {
    if position.grid().area() > SHOWN_CELLS {
        return writeln!(f, "    (too large to show; --failures FOLDER saves it)");
    }
    position.to_string().lines().try_for_each(|line| writeln!(f, "    {line}"))
}

/// The last lines of a solver's standard error.
pub(crate) fn write_stderr(f: &mut Formatter<'_>, stderr: &str) -> fmt::Result {
    let lines: Vec<&str> = stderr.trim_end().lines().collect();
    lines[lines.len().saturating_sub(SHOWN_LINES)..].iter().try_for_each(|line| {
        writeln!(
            f,
            "stderr: {}",
            printable(&line.replace('\t', "    ").chars().take(200).collect::<String>())
        )
    })
}
