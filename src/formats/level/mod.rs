//! The levels of other games, each of which is read as the document of a [problem](super::problem).

mod hexcells;
mod tametsi;

use serde_json::{Map, Value, json};

use super::Format;
use super::problem::{MARK, VERSION};
use super::text::{head, is_space};
use crate::error::Result;

/// The format of a text, if it is a level.
pub(crate) fn format_of(text: &str) -> Option<Format> {
    let start = head(text).trim_start_matches(is_space);
    if start.starts_with(hexcells::HEADER) {
        return Some(Format::Hexcells);
    }
    (start.starts_with('<') && start.contains("<PUZZLE")).then_some(Format::Puz)
}

/// The problem that a level in this format states, as JSON.
pub(super) fn document(text: &str, format: Format) -> Result<String> {
    let Level { title, cells, solution, constraints, mines } =
        if format == Format::Puz { tametsi::read(text)? } else { hexcells::read(text)? };
    let name = Some(title).filter(|title| !title.is_empty());
    let fields = json!({
        MARK: VERSION, "name": name, "mines": mines, "cells": cells, "constraints": constraints, "solution": solution
    });
    Ok(fields.to_string())
}

#[derive(Default)]
struct Level {
    title: String,
    cells: Vec<Value>,
    solution: Map<String, Value>,
    constraints: Vec<Value>,
    mines: Option<usize>,
}

impl Level {
    fn add_cell(&mut self, name: &str, at: Option<[f64; 2]>, mine: bool, is_revealed: bool) {
        let prior = is_revealed.then_some([u8::from(!mine), u8::from(mine)]);
        self.cells.push(json!({ "name": name, "at": at, "prior": prior }));
        self.solution.insert(name.into(), u8::from(mine).into());
    }

    /// The mines among some cells.
    fn count<'a>(&self, cells: impl IntoIterator<Item = &'a String>) -> usize {
        cells.into_iter().filter(|&cell| self.solution.get(cell).is_some_and(|mines| *mines == 1)).count()
    }

    /// A clue that shows how many of some cells are mines.
    fn add_count(&mut self, name: &str, after: Option<&str>, cells: &[String]) {
        self.constraints
            .push(json!({ "name": name, "after": after, "cells": cells, "sum": self.count(cells) }));
    }
}
