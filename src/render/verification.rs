//! What the check of a certificate found, for a person and as JSON.

use std::fmt::Display;

use serde_json::{Value, json};

use super::decimal;
use super::json::SCHEMA;
use crate::Cell;
use crate::proof::{Rejection, Verified, VerifiedCount};

/// Neither text has a line ending.
pub(crate) struct VerificationReport {
    pub json: String,
    pub line: String,
    pub rejection: Option<Rejection>,
}

impl VerificationReport {
    pub fn of_cells(name: &str, outcome: Result<Verified, Rejection>) -> Self {
        let pairs = |cells: &[Cell]| cells.iter().map(|cell| [cell.row, cell.col]).collect::<Vec<_>>();
        Self::new(name, outcome, |it| {
            json!({
                "verdict": it.verdict, "complete": it.complete, "safe": pairs(&it.safe), "mines": pairs(&it.mines),
                "trusts_flags": it.trusts_flags, "ignores_flags": it.ignores_flags, "ignores_total": it.ignores_total,
            })
        })
    }

    pub fn of_count(name: &str, outcome: Result<VerifiedCount, Rejection>) -> Self {
        Self::new(name, outcome, |it| {
            json!({
                "layouts": decimal(&it.layouts), "error_bits": it.error_bits,
                "trusts_flags": it.trusts_flags, "ignores_flags": it.ignores_flags, "ignores_total": it.ignores_total,
            })
        })
    }

    fn new<T: Display>(name: &str, outcome: Result<T, Rejection>, fields: impl FnOnce(&T) -> Value) -> Self {
        let (status, words, mut report) = match &outcome {
            Ok(verified) => ("valid", verified.to_string(), fields(verified)),
            Err(why) => {
                let status = if let Rejection::Invalid(_) = why { "rejected" } else { "unchecked" };
                (status, why.to_string(), json!({ "reason": why.to_string() }))
            }
        };
        (report["schema"], report["name"], report["status"]) = (SCHEMA.into(), name.into(), status.into());
        Self { json: report.to_string(), line: format!("{status}: {words}"), rejection: outcome.err() }
    }
}
