//! Generated items as JSON Lines, or in any other format, for a stream or a folder.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Item;
use super::filter::HardnessFilter;
use crate::analysis::Options;
use crate::board::{Cell, Layout, Position, layout_rows};
use crate::error::{Error, Result};
use crate::formats::jsonl::Record;
use crate::formats::sink::{Refusal, Sink};
use crate::formats::{self, Board, Format, Legend, WriteOptions, Written, save};
use crate::lab::Hardness;
use crate::render::json::SCHEMA;
use crate::request::Stated;

/// What is written of each item, and where.
#[derive(Clone)]
pub struct Output {
    pub format: Format,
    pub legend: Legend,
    pub folder: Option<PathBuf>,
    /// Whether JSON holds the layout and first click, which give the answers away.
    pub layout: bool,
    /// The limits within which hardness is measured, if it is wanted.
    pub hardness: Option<Options>,
}

/// An item that is ready to be stored.
#[derive(Serialize, Deserialize)]
pub struct Rendered {
    pub name: String,
    /// Whether a limit cut its hardness short.
    pub partial: bool,
    /// What the format cannot hold, in words for the user.
    pub losses: Vec<String>,
    board: Vec<u8>,
    /// Its JSON line, if that says more than `board` can.
    notes: Option<String>,
}

impl Rendered {
    /// An item that is one line of JSON.
    pub fn of_line(line: String, name: String) -> Self {
        Self { name, partial: false, losses: Vec::new(), board: line.into(), notes: None }
    }

    /// The board, if its format is one of text.
    #[cfg(feature = "python")]
    pub fn into_text(self) -> String {
        String::from_utf8_lossy(&self.board).into_owned()
    }
}

/// A position that every command reads, with notes on it.
#[derive(Serialize)]
struct ItemJson {
    schema: u32,
    #[serde(flatten)]
    position: Record,
    #[serde(skip_serializing_if = "Option::is_none")]
    layout: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    click: Option<Cell>,
    #[serde(skip_serializing_if = "Option::is_none")]
    repairs: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    log_importance: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hardness: Option<Hardness>,
}

impl Output {
    /// Refuses a stream that could not hold all of `count` items.
    pub fn check(&self, count: u64) -> Result<()> {
        let format = self.format;
        let cause = match format {
            _ if self.folder.is_some() => return Ok(()),
            Format::Grid | Format::Csv | Format::Mbf if count > 1 => format!("{format} holds one board"),
            _ if format != Format::Jsonl && self.hardness.is_some() => {
                format!("{format} cannot hold hardness")
            }
            _ => return Ok(()),
        };
        Err(Error::Invalid(format!("{cause}: add --out FOLDER, or use --to jsonl")))
    }

    /// Whether the format has nothing but a layout.
    pub fn is_of_layouts(&self) -> bool {
        matches!(self.format, Format::Mbf | Format::Hex | Format::Llama | Format::Tatham)
    }

    /// Refuses a format or a legend in which [`Self::render_sample`] could show no mine.
    pub fn check_samples(&self) -> Result<()> {
        let cause = match self.format {
            format if format.takes_legend() && !self.legend.shows_mines() => {
                "this legend has no symbol for a mine: add a pair such as mine=9".into()
            }
            Format::Jsonl | Format::Mine => return Ok(()),
            format if format.takes_legend() || self.is_of_layouts() => return Ok(()),
            format => format!(
                "{format} cannot hold a layout: use jsonl, mine, grid, csv, json, npy, mbf, hex, llama or tatham"
            ),
        };
        Err(Error::Invalid(cause))
    }

    /// A layout that was drawn for `position`. Only JSON Lines has room for both, and for a weight.
    pub fn render_sample(
        &self,
        name: String,
        position: &Position,
        layout: Layout,
        log_importance: Option<f64>,
    ) -> Result<Rendered> {
        let board = match self.format {
            Format::Jsonl => {
                return self.render(Item {
                    name,
                    log_importance,
                    ..Item::new(position.clone(), Some(layout))
                });
            }
            Format::Mine => Board::Position(formats::as_won(&layout)?),
            _ => Board::Layout(layout, None),
        };
        let options = WriteOptions { legend: self.legend.clone(), name };
        let Written { bytes: board, losses } = formats::write(&board, self.format, &options)?;
        Ok(Rendered { name: options.name, partial: false, losses, board, notes: None })
    }

    pub fn render(&self, item: Item) -> Result<Rendered> {
        let hardness =
            self.hardness.as_ref().map(|options| Hardness::of(&item.position, options)).transpose()?;
        self.render_measured(item, hardness)
    }

    /// A board or a problem with its hardness, unless it is known not to pass `filter`. One that a limit cut short is
    /// kept, and says so.
    pub fn graded(
        &self,
        name: String,
        subject: Stated,
        filter: &HardnessFilter,
        options: &Options,
    ) -> Result<Option<Rendered>> {
        let hardness = match &subject {
            Stated::Board(position) => Hardness::of(position, options)?,
            Stated::Problem(named) => Hardness::of_problem(&named.problem, options)?,
        };
        let partial = hardness.limit.is_some();
        Ok(match subject {
            _ if !partial && !filter.admits(&hardness) => None,
            Stated::Board(position) => {
                Some(self.render_measured(Item { name, ..Item::new(position, None) }, Some(hardness))?)
            }
            Stated::Problem(named) => {
                let line = named.to_graded_line(&name, Some(serde_json::json!(hardness))) + "\n";
                Some(Rendered { partial, ..Rendered::of_line(line, name) })
            }
        })
    }

    fn render_measured(&self, item: Item, hardness: Option<Hardness>) -> Result<Rendered> {
        let partial = hardness.as_ref().is_some_and(|hardness| hardness.limit.is_some());
        let line = ItemJson {
            schema: SCHEMA,
            position: Record::new(Some(&item.name), &item.position),
            layout: item
                .layout
                .as_ref()
                .filter(|_| self.layout)
                .map(|it| layout_rows(it.mines(), it.grid().width())),
            click: item.click.filter(|_| self.layout),
            repairs: item.repairs,
            score: item.score,
            log_importance: item.log_importance,
            hardness,
        };
        let says_more = line.layout.is_some() || line.hardness.is_some();
        let line = serde_json::to_string(&line).expect("strings and numbers are valid JSON") + "\n";
        let name = item.name.clone();
        if self.format == Format::Jsonl {
            return Ok(Rendered { partial, ..Rendered::of_line(line, name) });
        }
        let Written { bytes: board, losses } = self.convert(item)?;
        Ok(Rendered { name, partial, losses, board, notes: says_more.then_some(line) })
    }

    fn convert(&self, item: Item) -> Result<Written> {
        let board = match item.layout {
            Some(layout) if self.is_of_layouts() => Board::Layout(layout, item.click),
            _ => Board::Position(item.position),
        };
        formats::write(&board, self.format, &WriteOptions { legend: self.legend.clone(), name: item.name })
    }

    /// Writes into the folder, or else to `stream`.
    pub(crate) fn store(&self, rendered: &Rendered, stream: &mut impl Sink) -> io::Result<()> {
        let Some(folder) = &self.folder else {
            return stream.store(&rendered.name, rendered.board.clone()).map_err(|why| match why {
                Refusal::Board(why) => io::Error::other(why),
                Refusal::Output(error) => error,
            });
        };
        let file = |extension: &str| folder.join(format!("{}.{extension}", rendered.name));
        keep(&file(&self.format.extension()), &rendered.board)?;
        rendered.notes.as_ref().map_or(Ok(()), |notes| keep(&file("notes"), notes.as_bytes()))
    }
}

/// Writes a new file. One that an earlier run wrote, in whole or in part, is no obstacle; any other is.
fn keep(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match save::create(path, bytes) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            if fs::read(path).is_ok_and(|old| bytes.starts_with(&old)) {
                return save::replace(path, bytes);
            }
            let why = "it holds something else, and is never overwritten; choose another folder";
            Err(io::Error::other(format!("cannot write {}: {why}", path.display())))
        }
        written => written,
    }
}
