//! The report for a terminal.

use std::fmt::{self, Display, Formatter};

use super::judge::number;
use super::{Answer, Cause, Failure, Kind, Report, Shrinking};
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
        let verdict = if self.passed { "passed" } else { "FAILED" };
        writeln!(f, "{verdict}: {} checked", counted(self.positions, "position"))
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
        let [max, mean, max_risk, mean_risk] =
            [self.max_error, self.mean_error, self.max_extra_risk, self.mean_extra_risk].map(number);
        format!("error: largest {max}, mean {mean}; extra risk: largest {max_risk}, mean {mean_risk}")
    }
}

impl Failure {
    fn write_heading(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.finding)?;
        let origin = printable(&self.origin);
        write!(f, "{} failed in this way. ", counted(self.count, "position"))?;
        match self.shrinking {
            Shrinking::Done => writeln!(f, "Shrunk from {origin}:"),
            Shrinking::OutOfTime => writeln!(f, "Shrunk from {origin}, until the time for that ran out:"),
            Shrinking::Skipped => writeln!(f, "The smallest is {origin}:"),
            Shrinking::NotRepeatable => {
                writeln!(f, "It could not be repeated on a fresh solver, so this is {origin} as it was:")
            }
        }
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
        if area <= SHOWN_CELLS {
            failure.position.to_string().lines().try_for_each(|line| writeln!(f, "    {line}"))?;
        } else {
            writeln!(f, "    (too large to show; --failures FOLDER saves it)")?;
        }
        if area <= ANSWERED_CELLS {
            failure.write_answers(f)?;
        }
        let lines: Vec<&str> = failure.stderr.trim_end().lines().collect();
        for line in &lines[lines.len().saturating_sub(SHOWN_LINES)..] {
            writeln!(
                f,
                "stderr: {}",
                printable(&line.replace('\t', "    ").chars().take(200).collect::<String>())
            )?;
        }
        Ok(())
    }
}
