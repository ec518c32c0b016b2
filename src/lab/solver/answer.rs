//! A solver's answer, and the line of JSON that carries it.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Fault;
use crate::board::Grid;
use crate::render::terminal::printable;

/// What a solver says about one position. A field that is `None` claims nothing.
///
/// Cells are `[row, col]`. They are signed so that a wrong one can be reported as it was given.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// Cells that hold no mine in any layout.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub safe: Option<Vec<[i64; 2]>>,
    /// Cells that hold a mine in every layout.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mines: Option<Vec<[i64; 2]>>,
    /// The chance of a mine, as a list of rows. Open cells are not looked at.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probability: Option<Vec<Vec<Option<f64>>>>,
    /// Whether no layout fits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inconsistent: Option<bool>,
    /// The cell that it would open, which is scored by its extra risk.
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    pub chosen: Option<[i64; 2]>,
    /// The limit at which the solver says that it gave up.
    #[serde(skip)]
    pub(crate) limit: Option<String>,
}

/// The protocol's fields, and those of `analyze --json`.
#[derive(Deserialize)]
struct WrittenAnswer {
    /// Solvers may use this name for a note of their own, so a value that is no cell is passed over.
    r#move: Option<Value>,
    safe: Option<Vec<[i64; 2]>>,
    mines: Option<Mines>,
    probability: Option<Vec<Vec<Option<f64>>>>,
    inconsistent: Option<bool>,
    status: Option<Value>,
    forced: Option<Vec<WrittenForced>>,
    error: Option<Value>,
    limit: Option<Value>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "\"mines\" must be a list of [row, col] pairs")]
enum Mines {
    Cells(Vec<[i64; 2]>),
    /// The request's total, echoed.
    Total(#[expect(dead_code, reason = "only its type matters")] u64),
}

#[derive(Deserialize)]
struct WrittenForced {
    row: i64,
    col: i64,
    mine: bool,
}

impl Answer {
    /// The answer that no layout fits.
    pub fn impossible() -> Self {
        Self { inconsistent: Some(true), ..Self::default() }
    }

    /// Reads a line of the protocol, or of `mineproof analyze --json`.
    ///
    /// # Errors
    /// If the line is not an answer, or reports an error.
    pub fn from_json(line: &str) -> Result<Self, Fault> {
        let mut fields: WrittenAnswer = parse_line(line)?;
        if let Some(fault) = Fault::reported(fields.error.take()) {
            return Err(fault);
        }
        let has_move = fields.r#move.is_some();
        let answer = fields.into_answer();
        if answer == Self::default() && (has_move || has_only_other_fields(trimmed(line))) {
            return Err(refusal(
                line,
                match has_move {
                    true => "\"move\" must be one [row, col] pair",
                    false => {
                        "the line has none of the fields safe, mines, probability, inconsistent and move"
                    }
                },
            ));
        }
        Ok(answer)
    }

    /// An answer of probabilities alone, from one value a cell; NaN stands for none.
    pub(crate) fn from_probabilities(grid: Grid, values: &[f64]) -> Self {
        let row = |row: &[f64]| row.iter().map(|&p| (!p.is_nan()).then_some(p)).collect();
        Self { probability: Some(values.chunks(grid.width()).map(row).collect()), ..Self::default() }
    }

    /// Fills `safe` and `mines` from row-by-row indices, each with whether it is a mine.
    pub(crate) fn with_forced(self, grid: Grid, forced: impl IntoIterator<Item = (usize, bool)>) -> Self {
        let (mut safe, mut mines) = (Vec::new(), Vec::new());
        for (index, mine) in forced {
            let cell = grid.cell(index);
            (if mine { &mut mines } else { &mut safe }).push([cell.row as i64, cell.col as i64]);
        }
        Self { safe: Some(safe), mines: Some(mines), ..self }
    }

    /// Each listed cell, with whether it is called a mine.
    pub(crate) fn claims(&self) -> impl Iterator<Item = ([i64; 2], bool)> {
        let safe = self.safe.iter().flatten().map(|&cell| (cell, false));
        safe.chain(self.mines.iter().flatten().map(|&cell| (cell, true)))
    }
}

impl WrittenAnswer {
    fn into_answer(self) -> Answer {
        let mut answer = Answer {
            safe: self.safe,
            mines: match self.mines {
                Some(Mines::Cells(cells)) => Some(cells),
                Some(Mines::Total(_)) | None => None,
            },
            probability: self.probability,
            inconsistent: self.inconsistent,
            chosen: self.r#move.and_then(|cell| Deserialize::deserialize(cell).ok()),
            limit: self.limit.map(plain),
        };
        if self.status.is_some_and(|status| status == "inconsistent") {
            answer.inconsistent = Some(true);
        }
        if let Some(forced) = self.forced {
            let (safe, mines) = (answer.safe.get_or_insert_default(), answer.mines.get_or_insert_default());
            for WrittenForced { row, col, mine } in forced {
                (if mine { &mut *mines } else { &mut *safe }).push([row, col]);
            }
        }
        answer
    }
}

fn trimmed(text: &str) -> &str {
    text.trim().trim_start_matches('\u{feff}')
}

/// The fields of a line that a solver printed.
pub(crate) fn parse_line<T: DeserializeOwned>(text: &str) -> Result<T, Fault> {
    let text = trimmed(text);
    if !text.starts_with('{') {
        return Err(refusal(text, "the line is not a JSON object"));
    }
    serde_json::from_str(text).map_err(|error| refusal(text, &unreadable(text, &error)))
}

pub(crate) fn refusal(line: &str, why: &str) -> Fault {
    Fault::bad_output(format!("{why}: {}", excerpt(trimmed(line))))
}

pub(super) fn plain(value: Value) -> String {
    match value {
        Value::String(text) => text,
        other => other.to_string(),
    }
}

/// A misspelt field, or an echo of the request, must not pass for an answer that claims nothing.
fn has_only_other_fields(text: &str) -> bool {
    serde_json::from_str::<Map<String, Value>>(text).is_ok_and(|fields| {
        fields.keys().any(|key| key != "name" && key != "mines")
            && !["safe", "probability", "inconsistent", "move", "status"]
                .iter()
                .any(|&key| fields.contains_key(key))
    })
}

fn unreadable(text: &str, error: &serde_json::Error) -> String {
    let hint = if error.is_data() {
        ""
    } else if text.contains("NaN") || text.contains("Infinity") {
        "; JSON has no NaN or Infinity"
    } else if text.starts_with("{'") {
        "; this is how Python prints a dict, so pass it through json.dumps"
    } else if error.is_eof() {
        "; an answer takes exactly one line"
    } else {
        ""
    };
    format!("the line is not an answer ({}{hint})", error.to_string().replace("line 1 ", ""))
}

/// The start of some output, with control characters made visible.
pub(super) fn excerpt(text: &str) -> String {
    const SHOWN: usize = 80;
    let shown = printable(&text.chars().take(SHOWN).collect::<String>());
    if text.chars().nth(SHOWN).is_some() { shown + "..." } else { shown }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_output_of_analyze_is_an_answer() {
        let line = r#"{"status":"ok","mines":2,"forced":[{"row":0,"col":2,"mine":false,"model":"3"}]}"#;
        let answer = Answer::from_json(line).unwrap();
        assert_eq!((answer.safe, answer.mines), (Some(vec![[0, 2]]), Some(vec![])));
        assert_eq!(Answer::from_json(r#"{"status":"inconsistent","mines":null}"#), Ok(Answer::impossible()));
    }

    #[test]
    fn an_empty_object_claims_nothing() {
        assert_eq!(Answer::from_json("{}\r\n"), Ok(Answer::default()));
        assert_eq!(Answer::from_json(r#"{"name":"a","safe":null}"#), Ok(Answer::default()));
    }

    #[test]
    fn a_line_that_is_no_answer_is_refused_with_its_cause() {
        for (line, cause) in [
            ("[]", "not a JSON object"),
            ("{", "exactly one line"),
            (r#"{"probability":[[NaN]]}"#, "no NaN"),
            (r#"{"probabilities":[[0.5]]}"#, "none of the fields"),
            (r#"{"move":"a1"}"#, "one [row, col] pair"),
            (r#"{"mines":"a1"}"#, "[row, col] pairs"),
            (r#"{"error":"out of cheese"}"#, "out of cheese"),
        ] {
            let message = Answer::from_json(line).unwrap_err().message;
            assert!(message.contains(cause), "{line}: {message}");
        }
    }
}
