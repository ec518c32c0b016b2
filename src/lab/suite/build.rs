//! Makes a suite's generated positions and all its answers.

use std::fs;
use std::path::Path;

use super::answers::{self, Stored};
use super::manifest::{self, Answers, Grade, Manifest};
use super::{Entry, Suite, at};
use crate::analysis::{Options, analyze};
use crate::context::Arithmetic;
use crate::error::{Error, Result};
use crate::formats::{jsonl, save};
use crate::lab::run::Run;

pub struct Built {
    pub positions: usize,
    /// Positions that should have an answer, and were left open at a limit.
    pub unanswered: Vec<String>,
}

/// A folder without a manifest gets one that lists its positions. `options` holds the limits.
pub fn build(folder: &Path, options: &Options, threads: usize) -> Result<Built> {
    let found = Manifest::read(folder)?;
    let is_new = found.is_none();
    let manifest = found.map_or_else(|| Manifest::of_folder(folder), Ok)?;
    if is_new && folder.join(answers::FILE).exists() {
        return Err(at(
            &folder.join(answers::FILE),
            "this file is not part of a suite; move it out of the way",
        ));
    }
    manifest.grades.iter().try_for_each(|grade| generate(folder, grade))?;
    let Suite { entries, .. } = Suite::without_answers(folder, &manifest)?;
    let wanted = |entry: &Entry| {
        manifest.grades.iter().find(|grade| grade.name == entry.grade).map_or(Answers::Exact, |g| g.answers)
    };
    let (mut lines, mut unanswered) = (String::new(), Vec::new());
    Run::new("suite", &(), entries.len() as u64)?.threads(Some(threads)).progress("answers").execute(
        || Ok(()),
        |(), index| answer(&entries[index as usize], wanted(&entries[index as usize]), options),
        |index, stored| {
            let entry = &entries[index as usize];
            if stored.is_open() && wanted(entry) != Answers::Open {
                unanswered.push(entry.name.clone());
            }
            lines += &(serde_json::to_string(&stored).map_err(internal)? + "\n");
            Ok(())
        },
    )?;
    if is_new {
        write(
            &folder.join(manifest::FILE),
            serde_json::to_string_pretty(&manifest).map_err(internal)? + "\n",
        )?;
    }
    write(&folder.join(answers::FILE), lines)?;
    Ok(Built { positions: entries.len(), unanswered })
}

fn generate(folder: &Path, grade: &Grade) -> Result<()> {
    let (Some(generator), Some(count)) = (&grade.generate, grade.count) else { return Ok(()) };
    let mut lines = String::new();
    for index in 0..count {
        let name = format!("{}-{index}", grade.name);
        let failed =
            |cause: &dyn std::fmt::Display| Error::Invalid(format!("cannot generate {name}: {cause}"));
        let item = generator.item(index).map_err(|error| failed(&error))?;
        let item = item.ok_or_else(|| failed(&"the search gave up"))?;
        lines += &(jsonl::to_line(&name, &item.position) + "\n");
    }
    write(&folder.join(grade.generated_file()), lines)
}

fn answer(entry: &Entry, wanted: Answers, options: &Options) -> Result<Stored> {
    let arithmetic = match wanted {
        Answers::Exact => Arithmetic::Exact,
        Answers::Float => Arithmetic::Float,
        Answers::Open => return Ok(Stored::new(entry, None)),
    };
    Ok(Stored::new(
        entry,
        Some(&analyze(&entry.position, &Options { arithmetic, ..options.without_estimate() })?),
    ))
}

fn write(path: &Path, text: String) -> Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all).map_err(|error| at(path, error))?;
    save::replace(path, text).map_err(|error| Error::Invalid(error.to_string()))
}

fn internal(error: serde_json::Error) -> Error {
    Error::Internal(error.to_string())
}
