//! From a stream or a link to its boards.

use std::io::{BufRead, BufReader, Cursor, Read};
use std::iter;

use super::stream::{Lines, utf8, whole};
use super::text::{decode, empty, invalid, remarks, syntax, without_remarks};
use super::{
    Format, Legend, MAX_BOARDS, ReadOptions, Reading, csv, dzn, grid, jsminesweeper, json, jsonl, llama, mbf,
    mine, puzzlink, replay, rules, tatham, total, unreadable,
};
use crate::error::{Error, Result};

/// One board of an input, or the reason why it could not be read.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Entry {
    /// The name that the input gives it, or else where it came from.
    pub name: String,
    /// The board. An error does not repeat the name.
    pub reading: Result<Reading>,
}

pub(crate) type Entries = Box<dyn Iterator<Item = Entry> + Send>;

/// Every board of `input`, which is called `name`. A bad one does not stop the rest, and a line of
/// JSON Lines is yielded as soon as it arrives.
pub fn read(
    input: impl Read + Send + 'static,
    name: &str,
    options: &ReadOptions,
) -> impl Iterator<Item = Entry> + Send + 'static {
    applied(stream(BufReader::new(input), name.to_owned(), options), options)
}

/// The board of an input that holds exactly one.
///
/// # Errors
/// If the input does not follow its format, needs a legend, or holds no board or several.
pub fn read_one(bytes: &[u8], options: &ReadOptions) -> Result<Reading> {
    only(read(Cursor::new(bytes.to_vec()), "", options))
}

pub(crate) fn only(mut entries: impl Iterator<Item = Entry>) -> Result<Reading> {
    let reading = entries.next().ok_or_else(empty)?.reading?;
    if entries.next().is_some() {
        Err(invalid("the input holds several boards, not one"))
    } else {
        Ok(reading)
    }
}

pub(super) fn applied(entries: Entries, options: &ReadOptions) -> impl Iterator<Item = Entry> + Send + use<> {
    let options = options.clone();
    entries.map(move |Entry { name, reading }| Entry {
        name,
        reading: reading.and_then(|read| options.apply(read)),
    })
}

pub(crate) fn one(name: String, reading: Result<Reading>) -> Entries {
    Box::new(iter::once(Entry { name, reading }))
}

pub(super) fn stream(
    mut input: impl BufRead + Send + 'static,
    name: String,
    options: &ReadOptions,
) -> Entries {
    let format = match input.fill_buf() {
        Ok(start) => match options.format.or_else(|| Format::opens_jsonl(start).then_some(Format::Jsonl)) {
            // A compressed file of lines is named for what it is, and not refused line by line.
            Some(Format::Jsonl) if unreadable::check_text(start).is_err() => None,
            format => format,
        },
        Err(error) => return one(name, Err(invalid(error.to_string()))),
    };
    match format {
        Some(Format::Jsonl) => Box::new(jsonl::entries(utf8(input), name, options)),
        Some(format) if is_link(format) && format != Format::Hex => links(input, name, format, options),
        _ => match whole(input) {
            Ok(bytes) => content(bytes, name, options),
            Err(error) => one(name, Err(error)),
        },
    }
}

fn content(bytes: Vec<u8>, name: String, options: &ReadOptions) -> Entries {
    if options.format.is_none() && unreadable::is_screenshot(&bytes) {
        let missing = || Err(invalid("this is a picture: `mineproof scan` reads screenshots"));
        return one(name, options.scanner.as_ref().map_or_else(missing, |scanner| scanner.scan(&bytes)));
    }
    let legend = options.legend.clone().unwrap_or_default();
    let found = match options.format.or_else(|| Format::of_bytes(&bytes)) {
        Some(Format::Mbf) => mbf::read(&bytes).map(|layout| one(name.clone(), Ok(layout.into()))),
        Some(Format::Replay) => {
            Ok(one(name.clone(), replay::read(&bytes).and_then(|game| game.board()).map(Reading::from)))
        }
        Some(Format::Npy) if bytes.starts_with(super::NPY_MAGIC) => array(bytes, name.clone(), legend),
        format => unreadable::check_text(&bytes).and_then(|()| text(bytes, name.clone(), format, options)),
    };
    found.unwrap_or_else(|error| one(name, Err(error)))
}

#[cfg(not(feature = "npy"))]
fn array(_: Vec<u8>, _: String, _: Legend) -> Result<Entries> {
    Err(invalid(super::NO_NPY))
}

#[cfg(feature = "npy")]
fn array(bytes: Vec<u8>, name: String, legend: Legend) -> Result<Entries> {
    let array = super::npy::Array::parse(bytes)?;
    Ok(Box::new((0..array.batch.unwrap_or(1)).map(move |index| Entry {
        name: if array.batch.is_some() { format!("{name}[{index}]") } else { name.clone() },
        reading: array.board(index, &legend),
    })))
}

fn text(bytes: Vec<u8>, name: String, format: Option<Format>, options: &ReadOptions) -> Result<Entries> {
    let (text, legend) = (decode(&bytes), &options.legend.clone().unwrap_or_default());
    unreadable::check_lines(&text)?;
    let format = format.unwrap_or_else(|| Format::of_text(&text, legend));
    if matches!(format, Format::Grid | Format::Csv) {
        unreadable::check_grid(&text, legend)?;
    }
    let totalled = |reading: Result<Reading>| reading.map(|reading| total::in_text(reading, &text, legend));
    Ok(match format {
        Format::Mine => several(name, mine::read(&text, legend).map(|found| (None, found))),
        Format::Json | Format::Jsonl | Format::Problem => {
            let place = remarks(&text).filter(|it| it.1).find_map(|(line, _)| total::in_remark(line));
            let bare = without_remarks(&text);
            let heeding = |reading| total::doubting(reading, place.as_deref());
            several(name, json::read(&bare, legend)?.map(|(name, reading)| (name, reading.map(heeding))))
        }
        Format::Grid => one(name, totalled(grid::read(&text, legend))),
        Format::Csv => one(name, totalled(csv::read(&text, legend))),
        Format::Dzn => one(name, totalled(dzn::read(&text, legend))),
        Format::Puz | Format::Hexcells => {
            return Err(Error::NoGrid(super::level::document(&text, format)?.into()));
        }
        Format::Rules => return Err(invalid(rules::NO_GEOMETRY)),
        Format::Npy | Format::Mbf | Format::Replay => {
            return Err(invalid("this is text, not a NumPy .npy file"));
        }
        Format::Hex if !mbf::is_list(&text) => one(name, link(&text, Format::Hex)),
        Format::Hex | Format::Jsminesweeper | Format::Llama | Format::Tatham | Format::Puzzlink => {
            links(Cursor::new(bytes), name, format, options)
        }
    })
}

/// Names the boards of one file `name[0]`, `name[1]` and so on, unless there is just one.
fn several(name: String, boards: impl Iterator<Item = (Option<String>, Result<Reading>)>) -> Entries {
    let boards: Vec<_> = boards.take(MAX_BOARDS + 1).collect();
    let count = boards.len();
    if count > MAX_BOARDS {
        return one(name, Err(invalid(format!("more than {MAX_BOARDS} boards in one file: use JSON Lines"))));
    }
    if count == 0 {
        return one(name, Err(empty()));
    }
    Box::new(boards.into_iter().enumerate().map(move |(index, (own, reading))| {
        let place = || if count == 1 { name.clone() } else { format!("{name}[{index}]") };
        Entry { name: own.unwrap_or_else(place), reading }
    }))
}

/// A link or an ID a line. They announce their own formats, so a list may mix them.
fn links(input: impl Read + Send + 'static, name: String, format: Format, options: &ReadOptions) -> Entries {
    let (mut lines, is_total_given) = (Lines::new(utf8(input)), options.mines.is_some());
    Box::new(iter::from_fn(move || {
        let (number, line) = lines.next()?;
        let reading = line.and_then(|line| link(&line, Format::of_link(&line).unwrap_or(format)));
        let reading = reading.map_err(|error| match error {
            Error::Syntax { column, message, .. } => syntax(number, column, message),
            other => other,
        });
        let reading = reading.map(|it| if is_total_given { it } else { lines.heeding_remarks(it) });
        Some(Entry { name: format!("{name}:{number}"), reading })
    }))
}

pub(super) fn is_link(format: Format) -> bool {
    matches!(format, Format::Jsminesweeper | Format::Llama | Format::Tatham | Format::Hex | Format::Puzzlink)
}

pub(super) fn link(text: &str, format: Format) -> Result<Reading> {
    match format {
        Format::Jsminesweeper => jsminesweeper::read(text).map(Reading::from),
        Format::Llama => llama::read(text).map(Reading::from),
        Format::Tatham => tatham::read(text),
        Format::Puzzlink => puzzlink::read(text).map(Reading::from),
        _ => mbf::read_hex(text).map(Reading::from),
    }
}
