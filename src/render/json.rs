//! The pieces of JSON that several reports share.

use serde::Serialize;

use crate::{Analysis, Conflict, Limit, Status};

/// The version of every command's `--json` output.
pub(crate) const SCHEMA: u32 = 1;

/// The fields of an estimate, or the reason why there is none. They are all absent unless one was asked for.
#[derive(Serialize)]
pub(super) struct EstimateJson {
    #[serde(skip_serializing_if = "Option::is_none")]
    estimated_error: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    forced_complete: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    no_estimate: Option<String>,
}

impl EstimateJson {
    pub fn new(analysis: &Analysis) -> Self {
        Self {
            estimated_error: analysis.estimated_error(),
            forced_complete: analysis.estimated_error().map(|_| analysis.forced_complete()),
            no_estimate: analysis.no_estimate().map(|cause| cause.to_string()),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct ConflictReport {
    cells: Vec<[usize; 2]>,
    total: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    feasible: Option<[usize; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bounds: Option<[usize; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unfinished: Option<Limit>,
    message: String,
}

impl From<&Conflict> for ConflictReport {
    fn from(conflict: &Conflict) -> Self {
        Self {
            cells: conflict.cells().iter().map(|cell| [cell.row, cell.col]).collect(),
            total: conflict.total(),
            feasible: conflict.feasible().map(|range| [*range.start(), *range.end()]),
            bounds: conflict
                .bounds()
                .filter(|_| conflict.feasible().is_none())
                .map(|it| it.into_inner().into()),
            unfinished: conflict.unfinished(),
            message: conflict.to_string(),
        }
    }
}

/// The fields `status`, `limit` and `conflict`.
pub(crate) fn status(status: &Status) -> (&'static str, Option<Limit>, Option<ConflictReport>) {
    match status {
        Status::Ok => ("ok", None, None),
        Status::Inconsistent(conflict) => ("inconsistent", None, Some(conflict.into())),
        Status::Partial(limit) => ("partial", Some(*limit), None),
        Status::Estimated(limit) => ("estimated", *limit, None),
    }
}

/// The line for an input that could not be analysed.
pub(crate) fn error_line(name: &str, error: &impl std::fmt::Display) -> String {
    #[derive(Serialize)]
    struct Failure<'a> {
        schema: u32,
        name: &'a str,
        status: &'static str,
        error: String,
    }
    line(&Failure { schema: SCHEMA, name, status: "error", error: error.to_string() })
}

/// A value as one line of JSON, with its newline.
pub(crate) fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("reports are plain data") + "\n"
}
