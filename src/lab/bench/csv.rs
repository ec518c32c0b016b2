//! A run as CSV: one row for each attempt.

use std::io;

use super::Results;
use crate::render::terminal::printable;

pub fn table(results: &Results) -> io::Result<Vec<u8>> {
    let mut out = csv::Writer::from_writer(Vec::new());
    out.write_record(["name", "grade", "solver", "outcome", "seconds", "open"])?;
    for attempt in &results.attempts {
        let [name, grade, solver] = [&attempt.name, &attempt.grade, &attempt.solver].map(|text| inert(text));
        out.serialize((name, grade, solver, attempt.outcome, attempt.seconds, attempt.open))?;
    }
    out.into_inner().map_err(csv::IntoInnerError::into_error)
}

/// A spreadsheet would run text that starts like a formula, and a terminal would obey its control codes.
pub(crate) fn inert(text: &str) -> String {
    let text = printable(text);
    if text.starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}
