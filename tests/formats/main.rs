//! The readers and writers, `convert` and `stone`.

#[path = "../support/mod.rs"]
mod support;

mod blanks;
mod command;
mod grids;
mod json;
mod links;
mod lost;
mod mine;
mod pasted;
mod round_trip;
mod rules;
mod safe;
mod stone;
mod totals;

use mineproof::formats::{self, Board, Format, ReadOptions, Reading, WriteOptions, Written};

/// The position of the examples: mines at (0,0) and (1,2), with the first flagged.
const EXAMPLE: &str = "4x2x2\nF2HH\n12HH\n";

fn with_legend(legend: &str) -> ReadOptions {
    let mut options = ReadOptions::default();
    options.legend = (!legend.is_empty()).then(|| legend.parse().unwrap());
    options
}

fn read(input: impl AsRef<[u8]>, legend: &str) -> mineproof::Result<Reading> {
    formats::read_one(input.as_ref(), &with_legend(legend))
}

/// What an input reads as, in `.mine` text.
#[track_caller]
fn as_mine(input: impl AsRef<[u8]>, legend: &str) -> String {
    read(input, legend).unwrap().board.into_position().unwrap().to_string()
}

/// The notes on an input, one a line.
#[track_caller]
fn notes(input: impl AsRef<[u8]>, legend: &str) -> String {
    read(input, legend).unwrap().notes.join("\n")
}

#[track_caller]
fn assert_refused(input: impl AsRef<[u8]>, legend: &str, words: &str) {
    let message = read(input, legend).and_then(|read| read.board.into_position()).unwrap_err().to_string();
    assert!(message.contains(words), "{words:?} is not in {message:?}");
}

fn write(board: &Board, format: Format, legend: &str) -> mineproof::Result<Written> {
    let mut options = WriteOptions::default();
    options.legend = with_legend(legend).legend.unwrap_or_default();
    formats::write(board, format, &options)
}

fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}
