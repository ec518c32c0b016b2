//! The names of the formats, and how to tell which one an input is in.

use std::path::Path;
use std::str::FromStr;

use strum::VariantArray;

use super::text::{decode, head, invalid, is_remark, is_space, lines, quote, without_remarks};
use super::{
    Legend, NPY_MAGIC, csv, dzn, jsminesweeper, json, llama, mbf, mine, puzzlink, replay, tatham, tokens,
};
use crate::board::Position;
use crate::error::{Error, Result};

/// A way to write a board down.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::Display, VariantArray)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Format {
    /// A header such as 30x16x99, then rows of 0-8, H and F.
    Mine,
    /// JSON Lines: one position a line.
    Jsonl,
    /// Rows of characters, or of numbers between spaces, with a legend.
    Grid,
    /// A spreadsheet's rows, with a legend.
    Csv,
    /// A JSON array of rows, with a legend.
    Json,
    /// A NumPy array of one board or a batch, with a legend.
    Npy,
    /// A minesweepr request: constraints with no geometry.
    Rules,
    /// A JSMinesweeper analysis link.
    Jsminesweeper,
    /// A layout from Minesweeper X or Arbiter (MBF, ABF).
    Mbf,
    /// The bytes of an MBF layout as hexadecimal text.
    Hex,
    /// A layout as a LlamaSweeper or PTTACGfans link.
    Llama,
    /// A layout as a game ID of Simon Tatham's Mines.
    Tatham,
    /// A MiniZinc data file, with X for a hidden cell.
    Dzn,
    /// A puzz.link puzzle.
    Puzzlink,
    /// Named cells and weighted constraints, with no grid.
    Problem,
    /// The layout of an AVF, RMV, MVF, EVF or RAWVF replay; it is only read.
    Replay,
    /// A level of Tametsi; it is only read.
    Puz,
    /// A level of Hexcells; it is only read.
    Hexcells,
}

impl Format {
    /// The format that a file's extension stands for.
    pub fn of_path(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "mine" => Self::Mine,
            "jsonl" | "ndjson" => Self::Jsonl,
            "csv" | "tsv" => Self::Csv,
            "json" => Self::Json,
            "npy" => Self::Npy,
            "mbf" | "abf" => Self::Mbf,
            "hex" => Self::Hex,
            "avf" | "rmv" | "mvf" | "evf" | "evfs" | "rawvf" => Self::Replay,
            "dzn" => Self::Dzn,
            "puz" => Self::Puz,
            "hexcells" => Self::Hexcells,
            _ => return None,
        })
    }

    /// The extension of the files that are written in this format.
    pub(crate) fn extension(self) -> String {
        match self {
            Self::Rules | Self::Problem => "json".into(),
            Self::Grid | Self::Jsminesweeper | Self::Llama | Self::Tatham | Self::Puzzlink => "txt".into(),
            _ => self.to_string(),
        }
    }

    pub(crate) fn is_level(self) -> bool {
        matches!(self, Self::Puz | Self::Hexcells)
    }

    pub(crate) fn takes_legend(self) -> bool {
        matches!(self, Self::Grid | Self::Csv | Self::Json | Self::Npy)
    }

    /// Refuses a legend to write with, unless this format has a use for one.
    #[cfg(any(feature = "cli", feature = "web"))]
    pub(crate) fn check_legend(self, legend: Option<Legend>) -> Result<Option<Legend>> {
        if legend.is_some() && !self.takes_legend() {
            return Err(invalid(format!("{self} has symbols of its own, and takes no legend")));
        }
        Ok(legend)
    }

    /// The format of a link, a game ID or a hex layout on one line.
    pub(crate) fn of_link(line: &str) -> Option<Self> {
        let line = line.trim_matches(is_space);
        if jsminesweeper::is_link(line) {
            Some(Self::Jsminesweeper)
        } else if llama::is_link(line) {
            Some(Self::Llama)
        } else if puzzlink::is_link(line) {
            Some(Self::Puzzlink)
        } else if tatham::is_id(line) {
            Some(Self::Tatham)
        } else {
            mbf::is_hex(line).then_some(Self::Hex)
        }
    }

    /// Whether the first bytes of an input open a JSON Lines record. This is decided early, because
    /// such a stream is answered before it ends.
    pub(super) fn opens_jsonl(start: &[u8]) -> bool {
        let text = decode(start);
        let mut content = lines(&text).filter(|line| !is_remark(line.text));
        let Some(first) = content.next().map(|line| line.text.trim_matches(is_space)) else { return false };
        let is_unfinished = first.ends_with(['{', '[', ',']) && content.next().is_some();
        first.starts_with('{') && !is_unfinished && !tokens::opens_braces(first)
    }

    /// The binary format that an input is in, if any.
    pub(super) fn of_bytes(bytes: &[u8]) -> Option<Self> {
        match bytes {
            _ if bytes.starts_with(NPY_MAGIC) => Some(Self::Npy),
            _ if mbf::is_mbf(bytes) => Some(Self::Mbf),
            _ => replay::is_replay(bytes).then_some(Self::Replay),
        }
    }

    /// The format of a whole text, from its shape. What its symbols mean is never guessed.
    pub(super) fn of_text(whole: &str, legend: &Legend) -> Self {
        let text = head(whole);
        if let Some(format) = super::level::format_of(text) {
            return format;
        }
        if mine::has_plain_header(text) {
            return Self::Mine;
        }
        let content = lines(text).filter(|line| !line.is_comment());
        let Some(first) = content.clone().chain(lines(text)).next() else { return Self::Mine };
        let is_lone_header = mine::resembles_header(first)
            && !content.clone().skip(1).any(|line| line.text.contains(['x', 'X']));
        let link = content.take(2).find_map(|line| Self::of_link(line.text));
        let start = first.text.trim_start_matches(is_space);
        let bare = without_remarks(text);
        let opens = |bracket| start.starts_with(bracket) && !legend.uses(bracket);
        if opens('{') && tokens::opens_braces(text) {
            Self::Grid
        } else if opens('{')
            || (opens('[') && json::is_array(text))
            || json::holds_objects(&bare) && !legend.uses('{')
        {
            Self::Json
        } else if let Some(format) = link.filter(|&format| format != Self::Hex) {
            format
        } else if dzn::is_dzn(text) {
            Self::Dzn
        } else if opens('[') {
            Self::Grid
        } else if !legend.is_given() && (link.is_some() || mbf::is_hex(text)) {
            Self::Hex
        } else if !legend.is_given()
            && (is_lone_header || (mine::has_header(text) && whole.parse::<Position>().is_ok()))
        {
            Self::Mine
        } else if csv::is_delimited(text, legend) {
            Self::Csv
        } else {
            Self::Grid
        }
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::VARIANTS
            .iter()
            .copied()
            .find(|format| format.to_string().eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                let names: Vec<String> = Self::VARIANTS.iter().map(Self::to_string).collect();
                invalid(format!("{} is not a format; they are {}", quote(name), names.join(", ")))
            })
    }
}
