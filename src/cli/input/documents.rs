//! Inputs that are stated to have no grid: problems, and minesweepr's rules.

use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use serde::de::DeserializeOwned;

use super::{STDIN, SubjectItem, Subjects, or_stdin};
use crate::cli::exit::tell;
use crate::error::{Error, Result};
use crate::formats::file::name_of;
use crate::formats::problem::NamedProblem;
use crate::formats::rules::Request;
use crate::formats::{Format, ReadOptions, folder, stream};
use crate::request::Subject;

/// A name, and what was read under it.
type Documents<T> = Box<dyn Iterator<Item = (String, Result<T>)> + Send>;

pub fn problems(inputs: &[PathBuf]) -> Subjects {
    Box::new(documents::<NamedProblem>(inputs, Format::Problem).map(|(place, problem)| {
        let name = problem.as_ref().ok().and_then(|it| it.name.clone()).unwrap_or(place);
        SubjectItem { name, subject: problem.map(Subject::Problem), time_spent: Duration::ZERO }
    }))
}

pub fn rules(inputs: &[PathBuf]) -> Subjects {
    let mut told = HashSet::new();
    Box::new(documents::<Request>(inputs, Format::Rules).map(move |(name, request)| {
        for note in request.iter().flat_map(Request::notes).filter(|note| told.insert(note.clone())) {
            tell(format_args!("{name}: {note}"));
        }
        SubjectItem { name, subject: request.map(Subject::Rules), time_spent: Duration::ZERO }
    }))
}

/// The JSON documents of files, folders and standard input.
fn documents<T: DeserializeOwned + Send + 'static>(inputs: &[PathBuf], format: Format) -> Documents<T> {
    Box::new(or_stdin(inputs).into_iter().flat_map(move |path| {
        let name = if path == *STDIN { "stdin".into() } else { path.display().to_string() };
        let mut found: std::iter::Peekable<Documents<T>> = if path == *STDIN {
            named(name.clone(), stream::documents(stream::utf8(io::stdin())))
        } else if path.is_dir() {
            let options = ReadOptions { format: Some(format), ..ReadOptions::default() };
            Box::new(folder::list(&path, &options).boards.into_iter().flat_map(file))
        } else {
            file(path.clone())
        }
        .peekable();
        // A caller that starts us as a server of rules may close the pipe without asking anything.
        let is_missing = (path != *STDIN || format != Format::Rules) && found.peek().is_none();
        let what = if format == Format::Rules { "request" } else { "problem" };
        if is_missing { failure(name, format!("there is no {what} here")) } else { Box::new(found) }
    }))
}

fn file<T: DeserializeOwned + Send + 'static>(path: PathBuf) -> Documents<T> {
    match File::open(&path) {
        Ok(file) => named(name_of(&path), stream::documents(stream::utf8(file))),
        Err(error) => failure(path.display().to_string(), error.to_string()),
    }
}

fn failure<T: Send + 'static>(name: String, why: String) -> Documents<T> {
    named(name, std::iter::once(Err(Error::Invalid(why))))
}

fn named<T>(name: String, documents: impl Iterator<Item = Result<T>> + Send + 'static) -> Documents<T> {
    Box::new(documents.map(move |document| (name.clone(), document)))
}
