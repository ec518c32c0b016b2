//! Choosing a window by its name.

use super::Interruption;

/// A visible window of an application.
pub(super) struct Named {
    pub id: u32,
    pub title: String,
    pub class: String,
}

/// The one window that `wanted` names: by its id, else by its whole title or class, else by a part of
/// either. Whole names come first because a terminal's title often holds the command line.
pub(super) fn only_match(windows: &[Named], wanted: &str) -> Result<u32, Interruption> {
    let lower = wanted.to_lowercase();
    let names = |window: &Named| [window.title.to_lowercase(), window.class.to_lowercase()];
    let is_whole = |window: &&Named| {
        names(window).contains(&lower)
            || format!("{:#x}", window.id) == lower
            || window.id.to_string() == lower
    };
    let is_part = |window: &&Named| names(window).iter().any(|name| name.contains(&lower));
    let mut matches: Vec<&Named> = windows.iter().filter(is_whole).collect();
    if matches.is_empty() {
        matches = windows.iter().filter(is_part).collect();
    }
    match matches[..] {
        [window] => Ok(window.id),
        [] => Err(Interruption::Failed(format!(
            "no visible window matches {wanted:?}; there are: {}",
            list(windows.iter())
        ))),
        _ => Err(Interruption::Failed(format!(
            "several windows match {wanted:?}: {}; close the others, or give --window one of these ids",
            list(matches.into_iter())
        ))),
    }
}

fn list<'a>(windows: impl Iterator<Item = &'a Named>) -> String {
    let names: Vec<String> = windows.map(|window| format!("{:?} ({:#x})", window.title, window.id)).collect();
    if names.is_empty() { "none".into() } else { names.join(", ") }
}
