//! Reading and writing positions and layouts: one file a format.
//!
//! ```
//! use mineproof::formats::{self, Format, ReadOptions, WriteOptions};
//!
//! let mut options = ReadOptions::default();
//! options.legend = Some("hidden=-1,flag=9".parse()?);
//! options.mines = Some(2);
//! let board = formats::read_one(b"9,2,-1,-1\n1,2,-1,-1\n", &options)?.board;
//!
//! let link = formats::write(&board, Format::Jsminesweeper, &WriteOptions::default())?;
//! assert!(link.bytes.ends_with(b"?analysis=aeacaaac2lTblT\n"));
//! assert_eq!(board.into_position()?.to_string(), "4x2x2\nF2HH\n12HH\n");
//! # Ok::<(), mineproof::Error>(())
//! ```

mod board;
pub(crate) mod cells;
mod columns;
mod csv;
pub(crate) mod density;
mod dzn;
#[cfg(feature = "files")]
pub(crate) mod file;
#[cfg(feature = "files")]
pub(crate) mod folder;
mod foreign;
mod format;
mod grid;
mod jsminesweeper;
mod json;
pub mod jsonl;
mod kkew3;
mod labels;
mod legend;
pub(crate) mod level;
mod link;
mod llama;
pub(crate) mod lost;
mod mbf;
pub(crate) mod mine;
#[cfg(feature = "npy")]
mod npy;
mod options;
pub mod problem;
mod puzzlink;
mod record;
mod replay;
mod row;
pub mod rules;
#[cfg(feature = "files")]
pub(crate) mod save;
#[cfg(feature = "files")]
pub(crate) mod sink;
pub(crate) mod source;
pub(crate) mod stream;
mod suggest;
mod table;
mod tatham;
pub(crate) mod text;
pub(crate) mod tokens;
mod total;
mod unreadable;
mod value;
mod write;

#[cfg(feature = "lab")]
pub(crate) use board::as_won;
pub use board::{Board, Item, Reading};
pub use format::Format;
pub use legend::Legend;
pub use options::ReadOptions;
#[cfg(feature = "screen")]
pub(crate) use options::Scanner;
#[cfg(feature = "cli")]
pub(crate) use record::GameEntries;
pub use record::{GameEntry, read_games};
pub use source::{Entry, read, read_one};
pub use write::{WriteOptions, Written, write};

pub use crate::board::Record;

/// The largest file that is read whole (256 MiB). A JSON Lines file may be of any size.
pub const MAX_FILE_BYTES: usize = 256 << 20;
/// The longest line of JSON Lines or of a grid (64 MiB).
pub const MAX_LINE_BYTES: usize = 64 << 20;
/// The most boards in one `.mine` or JSON file. JSON Lines, links and `.npy` have no such limit.
pub const MAX_BOARDS: usize = 1_000_000;

const NPY_MAGIC: &[u8] = b"\x93NUMPY";
#[cfg(not(feature = "npy"))]
const NO_NPY: &str = "this build has no .npy: give the array as JSON, from its tolist()";
