//! What a program is given on Unix, and must get for itself on Windows.

use std::ffi::OsString;
use std::{panic, thread};

use clap::{Arg, Command};
use glob::{MatchOptions, glob_with};

use super::exit;
use crate::threads::STACK_BYTES;

/// Runs `work` with the wildcards expanded, which the shells here leave undone, and on a larger stack than
/// the main thread's 1 MiB.
pub fn as_on_unix(arguments: Vec<OsString>, program: fn() -> Command, work: fn(Vec<OsString>) -> u8) -> u8 {
    match thread::Builder::new().stack_size(STACK_BYTES).spawn(move || work(expand(arguments, &program()))) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic)),
        Err(error) => exit::conclude(Err(error.into())),
    }
}

/// `arguments`, with each pattern replaced by the paths that it matches, if there are any. Quotes cannot
/// protect a word, since a path with spaces needs them, so the values of options are left alone instead.
fn expand(arguments: Vec<OsString>, program: &Command) -> Vec<OsString> {
    let command = arguments.get(1).and_then(|name| program.find_subcommand(name)).unwrap_or(program);
    let takes_next = |option: &&Arg| option.get_action().takes_values() && !option.is_require_equals_set();
    let options = Vec::from_iter(command.get_arguments().filter(takes_next).filter_map(Arg::get_long));
    let mut is_value = false;
    let expanded = arguments.iter().flat_map(|argument| {
        let word = argument.to_str().unwrap_or_default();
        let paths = if is_value { Vec::new() } else { matches(word) };
        is_value = word.strip_prefix("--").is_some_and(|name| options.contains(&name));
        if paths.is_empty() { vec![argument.clone()] } else { paths }
    });
    expanded.collect()
}

fn matches(word: &str) -> Vec<OsString> {
    if !word.contains(['*', '?']) {
        return Vec::new();
    }
    // As in a folder of boards, names that start with a dot are passed over.
    let options =
        MatchOptions { case_sensitive: false, require_literal_leading_dot: true, ..MatchOptions::new() };
    // Brackets are common in names, and mean nothing to Windows. A folder that cannot be listed is
    // kept, so that its error is reported.
    let found = glob_with(&word.replace('[', "[[]"), options).into_iter().flatten();
    found.map(|path| path.unwrap_or_else(|unreadable| unreadable.path().into()).into()).collect()
}
