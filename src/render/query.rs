//! The answer to a query, as JSON and as a table.

use std::fmt::Write;

use num_rational::BigRational;
use serde::Serialize;
use serde_json::Value;

use super::json::{SCHEMA, line};
use super::numbers::{decimal, fraction, percent};
use super::problem::ByName;
use super::terminal::printable;
use crate::analysis::Distribution;
use crate::board::Cell;
use crate::budget::{Budget, Limit};
use crate::request::{Labels, QueryAnswer, QueryResult};
use crate::wording::counted;

/// A longer fraction is left out of a table, where it would only wrap.
const LONGEST_FRACTION: usize = 60;

pub(crate) struct QueryReport<'a> {
    name: &'a str,
    labels: Labels<'a>,
    pub answer: QueryAnswer,
    /// The fraction and the probability of each row.
    chances: Vec<(String, f64)>,
}

#[derive(Serialize)]
struct OutcomeJson<'a, T> {
    mines: &'a T,
    fraction: &'a str,
    probability: f64,
}

#[derive(Serialize)]
#[serde(untagged)]
enum LayoutJson<'a> {
    Rows(Vec<String>),
    Named(ByName<'a, u8>),
}

#[derive(Serialize, Default)]
struct QueryJson<'a> {
    schema: u32,
    name: &'a str,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<Limit>,
    given: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cells: Option<Vec<Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    joint: Option<Vec<OutcomeJson<'a, Vec<u8>>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mines_in: Option<Vec<OutcomeJson<'a, usize>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    layouts: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    complete: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    list: Option<Vec<LayoutJson<'a>>>,
}

impl<'a> QueryReport<'a> {
    /// Reduces the fractions, which can take longer than finding them. If the budget ends that, so does the answer.
    pub fn new(name: &'a str, labels: Labels<'a>, answer: QueryAnswer, budget: &Budget) -> Self {
        let chances = match &answer {
            QueryAnswer::Found { finding: QueryResult::Joint(_, table), .. } => chances(table, budget),
            QueryAnswer::Found { finding: QueryResult::MinesIn(table), .. } => chances(table, budget),
            _ => Ok(Vec::new()),
        };
        match chances {
            Ok(chances) => Self { name, labels, answer, chances },
            Err(limit) => Self { name, labels, answer: QueryAnswer::Stopped(limit), chances: Vec::new() },
        }
    }

    /// One line, with its newline.
    pub fn json(&self) -> String {
        let mut json = QueryJson { schema: SCHEMA, name: self.name, status: "ok", ..QueryJson::default() };
        match &self.answer {
            QueryAnswer::Stopped(limit) => (json.status, json.limit) = ("partial", Some(*limit)),
            QueryAnswer::Inconsistent { .. } => {
                (json.status, json.given) = ("inconsistent", Some("0".into()))
            }
            QueryAnswer::Found { given, layouts, finding } => {
                json.given = Some(fraction(given));
                match finding {
                    QueryResult::Joint(cells, table) => {
                        json.cells = Some(cells.iter().map(|&cell| self.cell_json(cell)).collect());
                        json.joint = Some(self.outcomes(table));
                    }
                    QueryResult::MinesIn(table) => json.mines_in = Some(self.outcomes(table)),
                    QueryResult::List(list) => {
                        (json.layouts, json.complete) = (layouts.as_ref().map(decimal), Some(list.complete));
                        json.list =
                            Some(list.layouts.iter().map(|layout| self.layout_json(layout)).collect());
                    }
                }
            }
        }
        line(&json)
    }

    fn outcomes<T>(&'a self, table: &'a Distribution<T>) -> Vec<OutcomeJson<'a, T>> {
        let rows = table.outcomes().iter().zip(&self.chances);
        rows.map(|(mines, (fraction, probability))| OutcomeJson {
            mines,
            fraction,
            probability: *probability,
        })
        .collect()
    }

    fn cell_json(&self, cell: usize) -> Value {
        match self.labels {
            Labels::Grid(grid) => vec![grid.cell(cell).row, grid.cell(cell).col].into(),
            Labels::Names(names) => names[cell].as_str().into(),
        }
    }

    fn layout_json(&self, layout: &[u8]) -> LayoutJson<'a> {
        match self.labels {
            Labels::Grid(grid) => LayoutJson::Rows(rows(layout, grid.width())),
            Labels::Names(names) => LayoutJson::Named(ByName(names, layout.to_vec())),
        }
    }

    pub fn text(&self) -> String {
        let name = printable(self.name);
        let (given, layouts, finding) = match &self.answer {
            QueryAnswer::Found { given, layouts, finding } => (given, layouts, finding),
            QueryAnswer::Inconsistent { by_assumptions: true } => {
                return format!("{name}: the assumptions cannot hold\n");
            }
            QueryAnswer::Inconsistent { .. } => {
                return format!("{name}: no layout fits; `analyze` says why\n");
            }
            QueryAnswer::Stopped(limit) => return format!("{name}: {limit} stopped the question\n"),
        };
        let label = |cell| printable(&self.labels.name(cell));
        let (heading, body) = match finding {
            QueryResult::Joint(cells, table) => {
                let rows = table.outcomes().iter().map(|mines| mines.iter().map(u8::to_string).collect());
                let heading = format!("{} can happen", counted(table.outcomes().len(), "combination"));
                (heading, self.table(cells.iter().map(|&cell| label(cell)).collect(), rows))
            }
            QueryResult::MinesIn(table) => {
                let rows = table.outcomes().iter().map(|mines| vec![mines.to_string()]);
                ("the number of mines on these cells".into(), self.table(vec!["mines".into()], rows))
            }
            QueryResult::List(list) => {
                let heading = match (list.layouts.len(), list.complete, layouts.as_ref().map(decimal)) {
                    (1, true, _) => "1 layout: the solution is unique".into(),
                    (all, true, _) => format!("all {all} layouts"),
                    (some, false, Some(all)) if all.len() <= LONGEST_FRACTION => {
                        format!("{some} of {}", counted(all, "layout"))
                    }
                    (some, false, all) => format!(
                        "{some} of the layouts, whose number has {} digits",
                        all.map_or(0, |it| it.len())
                    ),
                };
                let text = |layout: &Vec<u8>| match self.labels {
                    Labels::Grid(grid) => format!("\n{}\n", rows(layout, grid.width()).join("\n")),
                    Labels::Names(_) => {
                        let cells =
                            layout.iter().enumerate().map(|(cell, mines)| format!("{}={mines}", label(cell)));
                        format!("\n{}\n", cells.collect::<Vec<_>>().join(" "))
                    }
                };
                (heading, list.layouts.iter().map(text).collect())
            }
        };
        format!("{name}: {heading}{}\n{body}", assumed(given))
    }

    fn table(&self, headings: Vec<String>, rows: impl Iterator<Item = Vec<String>>) -> String {
        let mut text = format!("\n  {}  probability  fraction\n", headings.join("  "));
        for (row, (fraction, probability)) in rows.zip(&self.chances) {
            for (entry, heading) in row.iter().zip(&headings) {
                let _ = write!(text, "  {entry:>0$}", heading.chars().count());
            }
            let fraction = if fraction.len() <= LONGEST_FRACTION { fraction } else { "long: see --json" };
            let _ = writeln!(text, "  {:>11}  {fraction}", percent(*probability));
        }
        text
    }
}

/// Why an assumption about `cell` cannot even be written on the board.
pub(crate) fn contradiction(cell: Cell) -> String {
    format!("what is assumed of {cell} contradicts its tile, or another assumption")
}

/// The line that then stands in for the answer of `analyze`, `explain` or `advise`.
pub(crate) fn contradiction_json(name: &str, cell: Cell) -> String {
    line(&serde_json::json!({
        "schema": SCHEMA, "name": name, "status": "inconsistent", "forced": [],
        "conflict": { "cells": [[cell.row, cell.col]], "total": false, "message": contradiction(cell) },
    }))
}

fn assumed(given: &BigRational) -> String {
    let (exact, rounded) = (fraction(given), num_traits::ToPrimitive::to_f64(given).unwrap_or(0.0));
    match exact.len() {
        1 => String::new(),
        ..=LONGEST_FRACTION => format!(", given assumptions whose probability is {exact}"),
        _ => format!(", given assumptions whose probability is {rounded:.4e}"),
    }
}

fn chances<T>(table: &Distribution<T>, budget: &Budget) -> Result<Vec<(String, f64)>, Limit> {
    let rows = table.fractions().zip(table.probabilities());
    rows.map(|(exact, rounded)| budget.check().map(|()| (fraction(&exact), rounded))).collect()
}

fn rows(layout: &[u8], width: usize) -> Vec<String> {
    crate::board::layout_rows(&layout.iter().map(|&mines| mines > 0).collect::<Vec<_>>(), width)
}
