//! From a path, or a link that is given in place of one, to its boards or its text.

use std::fs::{File, Metadata};
use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::path::{MAIN_SEPARATOR, Path};

use super::problem::MARK;
use super::source::{Entries, Entry, applied, is_link, link, one, stream};
use super::stream::{past_limit, too_large, up_to, utf8};
use super::text::{decode, empty, invalid, without_remarks};
use super::{Format, MAX_FILE_BYTES, ReadOptions};
use crate::error::{Error, Result};

const NO_BOARD_IN_LINK: &str = "this link holds no board, and nothing is fetched: \
                                those of JSMinesweeper, LlamaSweeper, puzz.link and Tatham's Mines are read";

/// What a file's boards are called. Folders end with `/` on every system, since answer keys and journals
/// know a board by its name.
pub(crate) fn name_of(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// The boards of a file, or of a link or game ID that is given in place of one.
pub(crate) fn argument(path: &Path, options: &ReadOptions) -> Entries {
    const NAME_LENGTH: usize = 100;
    let name = path.display().to_string();
    match File::open(path) {
        Ok(found) => {
            let name = name_of(path);
            let entries = applied(file(found, name.clone(), Format::of_path(path), options), options);
            Box::new(entries.map(move |entry| placed(entry, &name)))
        }
        Err(error) => {
            // A bare JSMinesweeper code is letters and digits, as a missing file's name may be.
            let bare = options.format.filter(|&format| is_link(format) && !name.contains(['.', '/']));
            let Some(format) = Format::of_link(&name).or(bare) else {
                let is_address = name.starts_with("http://") || name.starts_with("https://");
                let why = match error.kind() {
                    _ if is_address => NO_BOARD_IN_LINK.into(),
                    // Windows refuses a pattern as a name.
                    ErrorKind::InvalidFilename if name.contains(['*', '?']) => "no file matches".into(),
                    _ => error.to_string(),
                };
                return one(name, Err(invalid(why)));
            };
            let reading = link(&name, options.format.filter(|&format| is_link(format)).unwrap_or(format));
            let short = name.char_indices().nth(NAME_LENGTH).map(|(end, _)| format!("{}...", &name[..end]));
            Box::new(applied(one(short.unwrap_or(name), reading), options))
        }
    }
}

/// A board with a name of its own could be from any file, so its error says which.
fn placed(mut entry: Entry, file: &str) -> Entry {
    if let Err(Error::Syntax { message, .. } | Error::Invalid(message)) = &mut entry.reading
        && !entry.name.starts_with(file)
    {
        *message += &format!(" (in {file})");
    }
    entry
}

fn file(file: File, name: String, by_extension: Option<Format>, options: &ReadOptions) -> Entries {
    let size = file.metadata().ok().filter(Metadata::is_file).map(|found| found.len());
    let mut input = BufReader::new(file);
    let is_array =
        input.fill_buf().is_ok_and(|start| without_remarks(&decode(start)).trim_start().starts_with('['));
    let by_extension =
        if by_extension == Some(Format::Jsonl) && is_array { Some(Format::Json) } else { by_extension };
    let format = options.format.or(by_extension);
    match size {
        Some(0) => one(name, Err(empty())),
        Some(size)
            if size > MAX_FILE_BYTES as u64 && format.is_some_and(|format| format != Format::Jsonl) =>
        {
            one(name, Err(too_large()))
        }
        _ => stream(input, name, &ReadOptions { format, ..options.clone() }),
    }
}

/// The text of a stored file, such as a saved run, of at most `limit` bytes.
pub(crate) fn text(path: &Path, limit: usize) -> Result<String> {
    let file = File::open(path).map_err(|error| invalid(error.to_string()))?;
    if file.metadata().is_ok_and(|found| found.len() > limit as u64) {
        return Err(past_limit(limit));
    }
    Ok(decode(&up_to(file, limit)?).into_owned())
}

/// A certificate may have a step for each cell of its board, so the limit on its size grows with them.
pub(crate) fn most_certificate_bytes(grid: crate::board::Grid) -> usize {
    const BYTES_PER_CELL: usize = 128;
    super::MAX_FILE_BYTES + BYTES_PER_CELL * grid.area()
}

/// A stream cannot be looked into and read again, so only a file is known by its content.
pub(crate) fn is_problem_file(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = |file| utf8(file).take(1 << 16).read_to_end(&mut start);
    Format::of_path(path).is_some_and(Format::is_level)
        || path.is_file()
            && File::open(path).and_then(read).is_ok()
            && String::from_utf8_lossy(&start).contains(&format!("\"{MARK}\""))
}
