//! An explanation as text.

mod algebra;
mod json;
mod odds;
mod sketch;

use std::fmt;

use rustc_hash::FxHashMap;

use self::algebra::Working;
pub(super) use self::algebra::letter;
use crate::linear::Equations;
use crate::problem::Value;
use crate::proof::{Explanation, Knowledge, Rule, Step};
use crate::wording::counted;
use crate::{Analysis, Cell, Forced, Limit, Model, Status, Tile};

/// The most cells that a sentence names one by one, where a picture or a rule covers the rest.
pub(super) const NAMED: usize = 12;

impl Explanation {
    /// Calls `visit` with each step, the contradiction last, and what is known before it.
    pub(super) fn replay<T>(&self, mut visit: impl FnMut(&Knowledge, &Step) -> T) -> Vec<T> {
        let mut knowledge = self.givens();
        let visit_and_learn = |step: &Step| {
            let result = visit(&knowledge, step);
            knowledge.learn_all(&step.cells);
            result
        };
        self.steps().iter().chain(self.contradiction()).map(visit_and_learn).collect()
    }

    /// Like [`Self::replay`], but each step knows only the cells that it [uses](Step::uses), so that its
    /// working can be read with just the steps that it rests on.
    pub(super) fn replay_apart<T>(&self, mut visit: impl FnMut(&Knowledge, &Step) -> T) -> Vec<T> {
        let mut knowledge = self.givens();
        let grid = knowledge.grid();
        let is_mine: FxHashMap<Cell, bool> =
            self.analysis().forced().iter().map(|it| (it.cell, it.mine)).collect();
        let visit_alone = |step: &Step| {
            step.uses.iter().for_each(|cell| knowledge.learn((grid.index(*cell), is_mine[cell])));
            let result = visit(&knowledge, step);
            step.uses.iter().for_each(|&cell| knowledge.forget(grid.index(cell)));
            result
        };
        self.steps().iter().chain(self.contradiction()).map(visit_alone).collect()
    }

    /// One sentence on what was found, if the steps do not speak for themselves.
    pub(super) fn headline(&self) -> Option<String> {
        let analysis = self.analysis();
        match (analysis.status(), self.focus) {
            (Status::Inconsistent(_), _) | (_, None) => Some(finding(analysis)),
            (Status::Partial(_), Some(cell))
                if analysis.forced().iter().all(|forced| forced.cell != cell) =>
            {
                Some(match analysis.forced_complete() {
                    true => format!("{cell} is not forced."),
                    false => format!("It is not known whether {cell} is forced."),
                })
            }
            (_, Some(_)) => None,
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut blocks: Vec<String> = self.headline().into_iter().collect();
        let mut number = 0;
        blocks.extend(self.replay(|knowledge, step| {
            number += 1;
            describe(knowledge, step, number)
        }));
        if self
            .steps()
            .iter()
            .chain(self.contradiction())
            .any(|step| step.rule != Rule::Clue && !step.clues.is_empty())
        {
            let place = blocks.len() - number;
            blocks.insert(place, sketch::KEY.into());
        }
        if let Some((cell, odds)) = self.focus.zip(self.odds.as_ref()) {
            blocks.push(odds::describe(self, cell, odds));
        }
        blocks.extend(self.limit().map(stopped));
        for (at, block) in blocks.iter().enumerate() {
            let is_brief = |block: &String| block.starts_with("Step") && !block.contains('\n');
            let joined = at == 0 || (is_brief(block) && is_brief(&blocks[at - 1]));
            writeln!(f, "{}{block}", if joined { "" } else { "\n" })?;
        }
        Ok(())
    }
}

/// One sentence on what an analysis found.
pub(crate) fn finding(analysis: &Analysis) -> String {
    let (forced, is_decided) = (analysis.forced(), !analysis.values().contains(&Value::Unknown));
    match analysis.status() {
        Status::Inconsistent(conflict) => format!("No layout fits: {conflict}."),
        Status::Partial(_) | Status::Estimated(_) if !analysis.forced_complete() => {
            format!("Forced so far: {}.", tally(forced))
        }
        Status::Ok if analysis.probabilities().is_none() && !is_decided => {
            format!("Forced by the clues: {}.", tally(forced))
        }
        _ if forced.is_empty() && is_decided => "No cell is left to decide.".into(),
        _ if forced.is_empty() => "No cell is forced: any move is a guess.".into(),
        _ if forced.iter().all(|forced| forced.mine) && !is_decided => {
            format!("Forced: {}. Any move is a guess.", tally(forced))
        }
        _ => format!("Forced: {}.", tally(forced)),
    }
}

pub(crate) fn stopped(limit: Limit) -> String {
    let cause = match limit {
        Limit::Time => "The time limit was reached",
        Limit::Memory => "The memory limit was reached",
        Limit::Cancelled => "The work was cancelled",
        Limit::Method => "The limit of the method was reached",
    };
    format!("{cause}: what is shown holds, but it is not the whole answer.")
}

/// One step in full, without a final newline.
pub(super) fn describe(knowledge: &Knowledge, step: &Step, number: usize) -> String {
    let heading = step.cells.iter().map(|forced| forced.model).max().map(|model| {
        let facts = step.cells.iter().map(|forced| (forced.cell.to_string(), forced.mine));
        format!("Step {number} ({}): {}.", model_name(model), conclusion(facts))
    });
    if step.rule == Rule::Clue {
        let reason = single_clue(knowledge, step.clues[0]);
        return heading.map_or_else(|| reason.clone(), |heading| format!("{heading} {reason}"));
    }
    let mut parts: Vec<String> = heading.into_iter().collect();
    parts.extend(Working::new(knowledge, step).paragraphs(knowledge));
    if !step.minimal {
        parts.push("  It was too costly to check that every one of these clues is needed.".into());
    }
    parts.join("\n\n")
}

pub(super) fn model_name(model: Model) -> &'static str {
    match model {
        Model::One => "model 1",
        Model::Two => "model 2",
        Model::Three => "model 3",
        Model::Total => "by the total",
    }
}

fn single_clue(knowledge: &Knowledge, clue: Cell) -> String {
    let equation = knowledge.equation(knowledge.grid().index(clue));
    let (name, cells) = (clue_name(knowledge, clue), counted(equation.cells.len(), "undecided neighbour"));
    match equation.mines {
        ..0 => format!("T{} has {} too many.", &name[1..], counted(-equation.mines, "mine")),
        0 => format!("T{} needs no more mines.", &name[1..]),
        mines => format!("T{} needs {}, and has {cells}.", &name[1..], counted(mines, "more mine")),
    }
}

/// Such as "the 2 at (1,1)".
fn clue_name(knowledge: &Knowledge, clue: Cell) -> String {
    match knowledge.tile(knowledge.grid().index(clue)) {
        Tile::Open(shown) => format!("the {shown} at {clue}"),
        _ => format!("the cell at {clue}"),
    }
}

/// Such as "a and b are safe, and c is a mine".
fn conclusion(facts: impl Iterator<Item = (String, bool)>) -> String {
    let (mines, safe): (Vec<_>, Vec<_>) = facts.partition(|&(_, mine)| mine);
    let clause = |facts: Vec<(String, bool)>, one: &str, many: &str| {
        let names: Vec<String> = facts.into_iter().map(|(name, _)| name).collect();
        (!names.is_empty())
            .then(|| format!("{} {}", list(&names, "and"), if names.len() == 1 { one } else { many }))
    };
    let clauses = [clause(safe, "is safe", "are safe"), clause(mines, "is a mine", "are mines")];
    clauses.into_iter().flatten().collect::<Vec<_>>().join(", and ")
}

pub(super) fn list(names: &[String], last: &str) -> String {
    match names {
        [] => String::new(),
        [only] => only.clone(),
        [most @ .., end] => format!("{} {last} {end}", most.join(", ")),
    }
}

fn tally(forced: &[Forced]) -> String {
    let mines = forced.iter().filter(|forced| forced.mine).count();
    format!("{} and {}", counted(forced.len() - mines, "safe cell"), counted(mines, "mine"))
}
