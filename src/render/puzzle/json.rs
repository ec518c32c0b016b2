//! A solved puzzle, or an explained problem, as one JSON object.

use serde::Serialize;
use serde_json::{Value, json};

use super::{Focus, Solved, model_of};
use crate::formats::jsonl::Record;
use crate::puzzle::Step;
use crate::render::json::{SCHEMA, line};

#[derive(Serialize)]
struct Line<'a> {
    schema: u32,
    name: &'a str,
    status: &'static str,
    #[serde(flatten)]
    fields: serde_json::Map<String, Value>,
    /// Where logic stops, so that the line is a position for any other command.
    #[serde(flatten)]
    position: Option<Record>,
}

impl Solved {
    /// The line of `solve`.
    pub fn json(&self, name: &str) -> String {
        let (outcome, cell) = (&self.outcome, |cell: usize| self.cell_json(cell));
        let layouts = Vec::from_iter(outcome.layouts.iter().map(|it| self.layout_json(it)));
        let clearing =
            self.clicks.as_ref().map(|all| (0..all.len()).filter(|&at| all[at]).map(cell).collect());
        let work = || {
            let [one, two, three, total] = self.by_model();
            let by_total = outcome.steps.iter().filter(|step| step.total).flat_map(|step| &step.cells);
            let hardest = outcome.hardest().map(|step| {
                let cells = Vec::from_iter(step.cells.iter().map(|it| cell(it.0)));
                self.argument(step, json!({ "round": step.round, "model": model_of(step), "cells": cells }))
            });
            json!({
                "rounds": self.rounds(), "cells": { "1": one, "2": two, "3": three, "total": total },
                "hardest": hardest, "needs_total": Vec::from_iter(by_total.map(|it| cell(it.0))),
            })
        };
        let fields = [
            ("solved", Some(json!(outcome.limit.is_none().then_some(outcome.solved)))),
            (self.puzzle.click.map_or("undecided", |_| "hidden_safe"), Some(self.left().into())),
            ("click", self.puzzle.click.map(cell)),
            ("layout", layouts.first().filter(|_| layouts.len() == 1).cloned()),
            ("layouts", (layouts.len() == 2).then(|| layouts.into())),
            ("clicks", clearing),
            ("click_map", self.click_map().map(Value::from)),
            ("work", (self.has_steps && outcome.conflict.is_none()).then(work)),
        ];
        self.line(name, fields, self.position(&outcome.mines).map(|position| Record::new(None, &position)))
    }

    /// The line of `explain`, with an entry for each cell of each step.
    pub fn reasons_json(&self, name: &str, focus: &Focus) -> String {
        let (round_of, mut entries) = (self.round_of(), Vec::new());
        for (number, step) in (1..).zip(self.steps_for(focus)) {
            let uses = (!step.total).then(|| self.uses(&step, &round_of));
            let uses = uses.map(|cells| Vec::from_iter(cells.into_iter().map(|cell| self.cell_json(cell))));
            entries.extend(step.cells.iter().map(|&(cell, mines)| {
                let fields = json!({
                    "cell": self.cell_json(cell), "mines": mines, "model": step.model(mines), "step": number, "uses": uses
                });
                self.argument(&step, fields)
            }));
        }
        let unforced = focus.as_ref().and_then(|(cell, other)| {
            let layouts = [self.outcome.layouts.first()?, other.as_ref()?].map(|it| self.layout_json(it));
            Some(json!({ "cell": self.cell_json(*cell), "layouts": layouts }))
        });
        self.line(name, [("steps", Some(entries.into())), ("unforced", unforced)], None)
    }

    fn line<const N: usize>(
        &self,
        name: &str,
        own: [(&str, Option<Value>); N],
        position: Option<Record>,
    ) -> String {
        let limit = self.outcome.limit.map(|limit| json!(limit));
        let conflict = self.outcome.conflict.as_ref().map(|step| self.argument(step, json!({})));
        let status =
            limit.as_ref().map(|_| "partial").or(conflict.as_ref().map(|_| "inconsistent")).unwrap_or("ok");
        let fields = own.into_iter().chain([("limit", limit), ("conflict", conflict)]);
        let fields = fields.filter_map(|(key, value)| Some((key.to_owned(), value?))).collect();
        line(&Line { schema: SCHEMA, name, status, fields, position })
    }

    /// `fields`, with what a step rests on.
    fn argument(&self, step: &Step, mut fields: Value) -> Value {
        let clues = step.constraints.iter();
        match self.named() {
            Some(named) => {
                fields["names"] = clues.map(|clue| json!(named.titles.get(clue))).collect();
                fields["constraints"] = json!(step.constraints);
            }
            None => fields["clues"] = clues.map(|&clue| self.cell_json(self.clue_cells[clue])).collect(),
        }
        step.multipliers.as_ref().inspect(|multipliers| fields["multipliers"] = json!(multipliers));
        (fields["total"], fields["minimal"]) = (step.total.into(), step.minimal.into());
        fields
    }
}
