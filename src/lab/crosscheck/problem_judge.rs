//! Compares an answer to a problem with no grid with the truth. A cell is its name.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::judge::{Errors, Judgement, extra_risk, number};
use super::{Cause, Fault};
use crate::Compiled;
use crate::lab::solver::{parse_line, refusal};
use crate::render::terminal::printable;
use crate::wording::counted;

/// The fields of the protocol, which are also those of `analyze --json`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct ProblemAnswer {
    #[serde(skip_serializing_if = "Option::is_none")]
    forced: Option<Vec<ForcedCell>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    probability: Option<BTreeMap<String, Option<Chance>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    inconsistent: Option<bool>,
    #[serde(skip_serializing)]
    status: Option<Value>,
    #[serde(skip_serializing)]
    error: Option<Value>,
    #[serde(flatten, skip_serializing)]
    others: BTreeMap<String, Value>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct ForcedCell {
    cell: String,
    mines: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged, expecting = "a probability is a number, or a list with one for each number of mines")]
enum Chance {
    OfAny(f64),
    OfEach(Vec<f64>),
}

impl ProblemAnswer {
    pub fn from_json(line: &str) -> Result<Self, Fault> {
        let mut answer: Self = parse_line(line)?;
        Fault::reported(answer.error.take()).map_or(Ok(()), Err)?;
        if answer.status.as_ref().is_some_and(|status| status == "inconsistent") {
            answer.inconsistent = Some(true);
        }
        // A misspelt field, or an echo of the request, must not pass for an answer that claims nothing.
        let has_field =
            answer.forced.is_some() || answer.probability.is_some() || answer.inconsistent.is_some();
        if !has_field && answer.status.is_none() && answer.others.keys().any(|key| key != "name") {
            return Err(refusal(
                line,
                "the line has none of the fields forced, probability and inconsistent",
            ));
        }
        Ok(answer)
    }

    /// The right answer.
    pub fn of(names: &[String], truth: &Compiled) -> Self {
        if truth.is_consistent() == Ok(false) {
            return Self { inconsistent: Some(true), ..Self::default() };
        }
        let forced = truth.forced().map(|(cell, mines)| ForcedCell { cell: names[cell].clone(), mines });
        let chances = truth.known_distributions().into_iter().map(|chances| chances.map(Chance::OfEach));
        let probability = Some(names.iter().cloned().zip(chances).collect());
        Self { forced: Some(forced.collect()), probability, ..Self::default() }
    }

    pub fn judge(&self, names: &[String], truth: &Compiled, tolerance: f64) -> Judgement {
        let is_answered = self.inconsistent.is_some()
            || self.forced.iter().flatten().next().is_some()
            || self.probability.iter().flatten().any(|(_, chance)| chance.is_some());
        let mut judgement = Judgement { is_answered, ..Judgement::default() };
        let mut add = |cause, message: &str| judgement.add(cause, None, message.into());
        match (truth.is_consistent() == Ok(false), self.inconsistent == Some(true)) {
            (true, true) => {}
            (true, false) if is_answered => add(Cause::AnswersImpossible, "it answers an impossible problem"),
            (true, false) => add(Cause::MissedImpossible, "it does not say that the problem is impossible"),
            (false, true) => add(Cause::RejectsPossible, "it calls a possible problem inconsistent"),
            (false, false) => {
                let chances = truth.known_distributions().into_iter().map(Option::unwrap_or_default);
                let cells: BTreeMap<&str, Vec<f64>> = names.iter().map(String::as_str).zip(chances).collect();
                self.check_claims(&cells, &mut judgement);
                self.check_probabilities(
                    &cells,
                    tolerance + truth.error_bound().unwrap_or(0.0),
                    &mut judgement,
                );
                self.check_completeness(&cells, &mut judgement);
            }
        }
        judgement
    }

    fn check_claims(&self, cells: &BTreeMap<&str, Vec<f64>>, judgement: &mut Judgement) {
        for ForcedCell { cell, mines } in self.forced.iter().flatten() {
            let (cause, fact) =
                match cells.get(cell.as_str()).map(|it| it.get(*mines).copied().unwrap_or(0.0)) {
                    None => (Cause::OffBoard, "there is no such cell".into()),
                    Some(1.0) => continue,
                    Some(chance) => {
                        let cause = if *mines == 0 { Cause::FalseSafe } else { Cause::FalseMine };
                        (cause, format!("the chance of that is {}", number(chance)))
                    }
                };
            if judgement.findings.iter().all(|finding| finding.cause != cause) {
                let (cell, mines) = (printable(cell), counted(mines, "mine"));
                judgement.add(cause, None, format!("it says that {cell} holds {mines}, but {fact}"));
            }
        }
    }

    fn check_probabilities(
        &self,
        cells: &BTreeMap<&str, Vec<f64>>,
        tolerance: f64,
        judgement: &mut Judgement,
    ) {
        let Some(given) = &self.probability else { return };
        let (mut errors, mut worst, mut gap, mut risks) = (Errors::default(), None, None, Vec::new());
        for (&name, ours) in cells {
            let Some(theirs) = given.get(name).and_then(Option::as_ref) else {
                gap = gap.or(Some(name));
                continue;
            };
            let at = |chances: &[f64], mines: usize| chances.get(mines).copied().unwrap_or(0.0);
            let any = |chances: &[f64]| chances.iter().skip(1).sum::<f64>();
            let (risk, error) = match theirs {
                &Chance::OfAny(risk) => (risk, (risk - any(ours)).abs()),
                Chance::OfEach(each) => {
                    let errors =
                        (0..each.len().max(ours.len())).map(|it| (at(each, it) - at(ours, it)).abs());
                    (any(each), errors.fold(0.0, f64::max))
                }
            };
            if error > errors.max {
                (errors.max, worst) = (error, Some((name, theirs, ours)));
            }
            (errors.sum, errors.cells) = (errors.sum + error, errors.cells + 1);
            risks.push((risk, any(ours)));
        }
        if let Some((name, theirs, ours)) = worst.filter(|_| errors.max > tolerance) {
            let (name, theirs) = (printable(name), serde_json::json!(theirs));
            let message = format!("it gives {name} {theirs}, but the truth, from 0 mines up, is {ours:?}");
            judgement.add(Cause::WrongProbability, None, message);
        }
        if let Some(name) = gap {
            judgement.add(
                Cause::MissingProbability,
                None,
                format!("it gives {} no probability", printable(name)),
            );
        }
        judgement.errors = Some(Errors { extra_risk: extra_risk(&risks), ..errors });
    }

    /// A solver that has no list of forced cells may show them by a probability of exactly 1.
    fn check_completeness(&self, cells: &BTreeMap<&str, Vec<f64>>, judgement: &mut Judgement) {
        let listed = BTreeMap::from_iter(self.forced.iter().flatten().map(|it| (it.cell.as_str(), it.mines)));
        let is_shown = |name: &str, mines: usize| match (&self.forced, self.probability.as_ref()) {
            (None, Some(given)) => match given.get(name).and_then(Option::as_ref) {
                Some(&Chance::OfAny(risk)) => risk == f64::from(mines > 0),
                Some(Chance::OfEach(each)) => each.get(mines) == Some(&1.0),
                None => false,
            },
            _ => listed.get(name) == Some(&mines),
        };
        let forced =
            cells.iter().filter_map(|(&name, it)| Some((name, it.iter().position(|&chance| chance == 1.0)?)));
        let mut missed = forced.filter(|&(name, mines)| !is_shown(name, mines));
        if let Some((name, mines)) = missed.next() {
            let more = Some(missed.count()).filter(|&more| more > 0).map(|more| format!(", and {more} more"));
            let (name, mines, more) = (printable(name), counted(mines, "mine"), more.unwrap_or_default());
            judgement.add(Cause::MissedCell, None, format!("it misses that {name} holds {mines}{more}"));
        }
    }
}
