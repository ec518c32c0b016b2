//! Suites: a folder with a versioned manifest, positions and their answers.

mod answers;
mod build;
mod manifest;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::Path;

pub use build::build;
use manifest::{Grade, Manifest};

use super::crosscheck::truth::Truth;
use super::run::Fingerprint;
use crate::analysis::Options;
use crate::board::Position;
use crate::error::{Error, Result};
use crate::formats::ReadOptions;

pub struct Suite {
    pub name: String,
    /// A hash of the names and positions, which tells whether two runs can be compared.
    pub fingerprint: String,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub name: String,
    pub grade: String,
    pub position: Position,
    expected: ExpectedAnswer,
}

enum ExpectedAnswer {
    Stored(Truth),
    /// Nobody knows the answer.
    Open,
    /// The folder has no manifest, and so no answers.
    NotComputed,
}

impl Suite {
    /// Opens a suite, or a plain folder of positions, whose subfolders are then its grades.
    pub fn open(folder: &Path) -> Result<Self> {
        let Some(manifest) = Manifest::read(folder)? else {
            return Self::without_answers(folder, &Manifest::of_folder(folder)?);
        };
        let mut suite = Self::without_answers(folder, &manifest)?;
        answers::attach(folder, &mut suite.entries)?;
        Ok(suite)
    }

    fn without_answers(folder: &Path, manifest: &Manifest) -> Result<Self> {
        let mut entries = Vec::new();
        for grade in &manifest.grades {
            entries.extend(read_grade(folder, grade)?);
        }
        let (mut names, mut fingerprint) = (BTreeSet::new(), Fingerprint::default());
        for entry in &entries {
            if !names.insert(&entry.name) {
                return Err(at(folder, format_args!("two positions are named {:?}", entry.name)));
            }
            fingerprint.add(&entry.name);
            fingerprint.add_position(&entry.position);
        }
        if entries.is_empty() {
            return Err(at(folder, "this folder holds no positions"));
        }
        Ok(Self { name: manifest.name.clone(), fingerprint: fingerprint.hex(), entries })
    }

    /// Keeps the named grades, or all if none is named.
    pub fn select(&mut self, grades: &[String]) -> Result<()> {
        let mut known: Vec<&str> = self.entries.iter().map(|entry| entry.grade.as_str()).collect();
        known.dedup();
        if let Some(unknown) = grades.iter().find(|grade| !known.contains(&grade.as_str())) {
            return Err(Error::Invalid(format!("there is no grade {unknown:?}, only {}", known.join(", "))));
        }
        self.entries.retain(|entry| grades.is_empty() || grades.contains(&entry.grade));
        Ok(())
    }
}

impl Entry {
    /// The right answer, unless the position is open. One that is not stored is computed within `options`.
    pub fn truth(&self, options: &Options) -> Result<Option<Truth>> {
        Ok(match &self.expected {
            ExpectedAnswer::Stored(truth) => Some(truth.clone()),
            ExpectedAnswer::Open => None,
            ExpectedAnswer::NotComputed => Truth::of(&self.position, options)?.ok(),
        })
    }
}

/// A position that has no name of its own goes by its path within the suite, so that the suite can move.
fn read_grade(folder: &Path, grade: &Grade) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for file in grade.files() {
        let path = folder.join(&file);
        let full = crate::formats::file::name_of(&path);
        for item in crate::formats::file::argument(&path, &ReadOptions::default()) {
            let position = item.reading.and_then(|read| read.board.into_position());
            let position = position.map_err(|error| at(&path, error))?;
            let name =
                item.name.strip_prefix(&full).map_or(item.name.clone(), |rest| format!("{file}{rest}"));
            entries.push(Entry {
                name,
                grade: grade.name.clone(),
                position,
                expected: ExpectedAnswer::NotComputed,
            });
        }
    }
    Ok(entries)
}

fn at(path: &Path, cause: impl Display) -> Error {
    Error::Invalid(format!("{}: {cause}", path.display()))
}
