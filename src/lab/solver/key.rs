//! Stored answers, looked up by the name of their position.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry::{Occupied, Vacant};
use std::path::Path;

use serde::Deserialize;

use super::answer::{parse_line, plain, refusal};
use super::{Answer, Fault, Solver};
use crate::board::Position;

/// The lines of an answers file.
pub(crate) struct AnswerKey {
    entries: BTreeMap<String, KeyEntry>,
    nameless: Vec<Fault>,
}

struct KeyEntry {
    line: usize,
    /// The line itself, unless the name has two.
    answer: Result<String, Fault>,
    used: bool,
}

impl AnswerKey {
    /// A line that is no answer costs the position that it names, and nothing if it names none.
    pub fn parse(text: &str) -> Self {
        #[derive(Deserialize)]
        struct NameOnly {
            name: Option<serde_json::Value>,
        }
        let mut key = Self { entries: BTreeMap::new(), nameless: Vec::new() };
        for (line, text) in (1..).zip(text.lines()).filter(|(_, text)| !text.trim().is_empty()) {
            let name = parse_line(text).and_then(|NameOnly { name }| {
                name.map(plain).ok_or_else(|| refusal(text, "an answer needs the \"name\" of its position"))
            });
            let placed = |fault: Fault| Fault { message: format!("line {line}: {fault}"), ..fault };
            match name.map(|name| key.entries.entry(name)) {
                Ok(Vacant(place)) => {
                    place.insert(KeyEntry { line, answer: Ok(text.into()), used: false });
                }
                Ok(Occupied(mut first)) => {
                    let cause = format!("the name was already answered on line {}", first.get().line);
                    first.get_mut().answer = Err(placed(Fault::bad_output(cause)));
                }
                Err(fault) => key.nameless.push(placed(fault)),
            }
        }
        key
    }

    /// What is wrong with each line that could not be given to a position.
    pub fn nameless(&self) -> &[Fault] {
        &self.nameless
    }

    /// The names that no position has asked for.
    pub fn unused(&self) -> Vec<&str> {
        self.entries.iter().filter(|(_, entry)| !entry.used).map(|(name, _)| name.as_str()).collect()
    }

    /// The answer, with the number of its line. A file is named by its path, which depends on where the command is run. So its answer may also
    /// go by the file's name, with or without the extension.
    fn find(&mut self, name: &str) -> Result<(usize, String), Fault> {
        let path = Path::new(name);
        let short = [path.file_name(), path.file_stem()].into_iter().flatten().filter_map(|s| s.to_str());
        let found = std::iter::once(name).chain(short).find(|name| self.entries.contains_key(*name));
        let entry = found.and_then(|name| self.entries.get_mut(name));
        let entry = entry.ok_or_else(|| Fault::crashed("the answers file has no line with this name"))?;
        entry.used = true;
        Ok((entry.line, entry.answer.clone()?))
    }
}

impl Solver for AnswerKey {
    fn solve(&mut self, name: &str, _: &Position) -> Result<Answer, Fault> {
        let (line, text) = self.find(name)?;
        Answer::from_json(&text).map_err(|fault| Fault { message: format!("line {line}: {fault}"), ..fault })
    }

    fn solve_problem(&mut self, name: &str, _: &str) -> Result<String, Fault> {
        self.find(name).map(|(_, text)| text)
    }

    fn takes_any_position(&self) -> bool {
        false
    }
}
