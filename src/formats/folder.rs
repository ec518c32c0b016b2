//! Which files of a folder hold boards.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use image::ImageFormat;
use serde::de::IgnoredAny;
use walkdir::WalkDir;

use super::{Format, MAX_LINE_BYTES, ReadOptions, stream};

/// A folder's files, with those of its subfolders, in the order of their names.
pub(crate) struct Listing {
    /// What to read. An entry that could not be listed is here too, so that its error is reported.
    pub boards: Vec<PathBuf>,
    pub skipped: Vec<PathBuf>,
}

pub(crate) fn list(folder: &Path, options: &ReadOptions) -> Listing {
    let mut listing = list_by(folder, |path| holds_boards(path, options));
    // Beside other boards, a picture or a replay is more likely where they came from than one more of them.
    if listing.boards.is_empty() && options.format.is_none() {
        let is_source = |path: &PathBuf| {
            is_picture(path) || path.is_file() && Format::of_path(path) == Some(Format::Replay)
        };
        (listing.boards, listing.skipped) = listing.skipped.into_iter().partition(is_source);
    }
    listing
}

/// A folder's replays and files of recorded games.
pub(crate) fn games(folder: &Path) -> Vec<PathBuf> {
    let holds_games = |path: &Path| match Format::of_path(path) {
        Some(Format::Jsonl) => !starts_without(path, "mineproof_game"),
        format => format == Some(Format::Replay),
    };
    list_by(folder, holds_games).boards
}

fn list_by(folder: &Path, is_wanted: impl Fn(&Path) -> bool) -> Listing {
    let mut listing = Listing { boards: Vec::new(), skipped: Vec::new() };
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path())) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if entry.file_type().is_file() && is_wanted(entry.path()) => {
                listing.boards.push(entry.into_path());
            }
            Ok(entry) => listing.skipped.push(entry.into_path()),
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => listing.boards.extend(error.path().map(Path::to_owned)),
        }
    }
    listing
}

fn is_picture(path: &Path) -> bool {
    path.is_file() && matches!(ImageFormat::from_path(path), Ok(ImageFormat::Png | ImageFormat::Jpeg))
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Any table or text could be something else, so it is read only if a legend or a format is named.
pub(super) fn holds_boards(path: &Path, options: &ReadOptions) -> bool {
    let is =
        |part: Option<&std::ffi::OsStr>, name: &str| part.is_some_and(|part| part.eq_ignore_ascii_case(name));
    if ["readme", "license", "licence", "notice"].iter().any(|name| is(path.file_stem(), name)) {
        return false;
    }
    let is_text = is(path.extension(), "txt") || path.extension().is_none();
    match (Format::of_path(path), options.format) {
        (Some(Format::Jsonl), None | Some(Format::Jsonl)) => !starts_without(path, "rows"),
        (Some(Format::Replay | Format::Puz | Format::Hexcells), None) => false,
        (Some(format), None) => !format.takes_legend() || options.legend.is_some(),
        (Some(Format::Json | Format::Jsonl), Some(Format::Rules | Format::Problem)) => true,
        (Some(format), Some(wanted)) => format == wanted,
        (None, wanted) => is_text && (wanted.is_some() || options.legend.is_some()),
    }
}

/// Answers and journals are JSON Lines too. Only a well-formed first record without `field` rules a
/// file out: a damaged one is read, and reported.
fn starts_without(path: &Path, field: &str) -> bool {
    File::open(path).is_ok_and(|file| {
        let text = stream::utf8(file.take(MAX_LINE_BYTES as u64));
        let first = stream::documents::<BTreeMap<String, Option<IgnoredAny>>>(text).next();
        matches!(first, Some(Ok(fields)) if fields.get(field).is_none_or(Option::is_none))
    })
}
