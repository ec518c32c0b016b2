//! Failures as files.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::problems::ProblemFailure;
use super::{Failure, Report, request};
use crate::board::{Position, Topology};
use crate::formats::save::replace;
use crate::lab::run::Fingerprint;

/// The two files that keep one failure: its position, and notes on it.
#[derive(Serialize, Deserialize)]
pub(crate) struct FailureFiles {
    file_name: String,
    position: String,
    notes: String,
}

impl FailureFiles {
    /// The name is `label` and a hash of the position and of `detail`, so the failures of earlier runs stay.
    pub fn new(label: &str, detail: &impl Serialize, position: &Position, notes: String) -> Self {
        let mut hash = Fingerprint::default();
        hash.add_position(position);
        hash.add(serde_json::json!(detail).to_string());
        let name = format!("{label}-{}", &hash.hex()[..8]).replace([' ', '_'], "-");
        let (extension, position) = match position.grid().topology() {
            Topology::Square => ("mine", position.to_string()),
            _ => ("jsonl", request(&name, position) + "\n"),
        };
        Self { file_name: format!("{name}.{extension}"), position, notes }
    }

    /// Returns the paths of the positions.
    pub fn save_all(all: &[Self], folder: &Path) -> io::Result<Vec<PathBuf>> {
        fs::create_dir_all(folder)?;
        let save = |files: &Self| {
            let path = folder.join(&files.file_name);
            replace(&path, &files.position)?;
            replace(&path.with_extension("txt"), &files.notes)?;
            Ok(path)
        };
        all.iter().map(save).collect()
    }
}

impl Report {
    /// Writes each failure to `folder`: the position as `.mine`, and both answers, the explanation and
    /// standard error as `.txt`. Returns the paths of the positions.
    ///
    /// A name ends with a hash of the position, so the failures of earlier runs stay. A board with other
    /// neighbourhoods, which `.mine` cannot hold, is written as `.jsonl`.
    ///
    /// # Errors
    /// If the folder cannot be made or written to.
    pub fn save(&self, folder: impl AsRef<Path>) -> io::Result<Vec<PathBuf>> {
        FailureFiles::save_all(&self.files(), folder.as_ref())
    }

    pub(crate) fn files(&self) -> Vec<FailureFiles> {
        let files = |failure @ Failure { finding, position, .. }: &Failure| {
            let label = format!("{}-{}", finding.kind, finding.cause.name());
            FailureFiles::new(&label, &(finding.model, &finding.exception), position, failure.to_string())
        };
        let of_problem = |failure @ ProblemFailure { finding, problem, .. }: &ProblemFailure| {
            let (mut hash, position) = (Fingerprint::default(), format!("{problem}\n"));
            hash.add(serde_json::json!([problem, finding.exception]).to_string());
            let name = format!("{}-{}-{}.json", finding.kind, finding.cause.name(), &hash.hex()[..8]);
            FailureFiles { file_name: name.replace([' ', '_'], "-"), position, notes: format!("{failure:#}") }
        };
        self.failures.iter().map(files).chain(self.problem_failures.iter().map(of_problem)).collect()
    }
}
