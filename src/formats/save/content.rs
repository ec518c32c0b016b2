//! What an existing file holds, as far as that decides whether it may be replaced.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};

use crate::formats::{Format, ReadOptions, folder, read, text};

/// How much of a file is looked at.
const START_BYTES: u64 = 1 << 20;

/// A kind of file. One of a known kind is replaced only by another of that kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub(crate) enum Content {
    /// A table, a page or any other result that is not read back. No file is recognised as one.
    Report,
    #[strum(to_string = "a board")]
    Board,
    #[strum(to_string = "a picture")]
    Picture,
    #[strum(to_string = "an answer key")]
    Key,
    #[strum(to_string = "a journal")]
    Journal,
    #[strum(to_string = "a saved run")]
    SavedRun,
    #[strum(to_string = "a suite's manifest")]
    Manifest,
    #[strum(to_string = "a certificate")]
    Certificate,
    #[strum(to_string = "a skin")]
    Skin,
    #[strum(to_string = "a record of games")]
    Games,
}

/// The fields that mark each kind of JSON, in its first object. The first row that fits decides.
const MARKS: &[(&[&str], Content)] = &[
    (&["mineproof_journal"], Content::Journal),
    (&["mineproof_game"], Content::Games),
    (&["mineproof_problem"], Content::Board),
    (&["format", "position"], Content::Certificate),
    (&["format", "solved"], Content::Certificate),
    (&["solver", "outcome"], Content::SavedRun),
    (&["entrants"], Content::SavedRun),
    (&["version", "grades"], Content::Manifest),
    (&["version", "looks"], Content::Skin),
    (&["rows"], Content::Board),
    (&["rules"], Content::Board),
    (&["name"], Content::Key),
];

impl Content {
    /// The kind of the file at `path`, if there is one and it is of a known kind.
    pub fn of(path: &Path) -> Option<Self> {
        let mut bytes = Vec::new();
        File::open(path).ok()?.take(START_BYTES).read_to_end(&mut bytes).ok().filter(|&size| size > 0)?;
        if image::guess_format(&bytes).is_ok() && std::str::from_utf8(&bytes).is_err() {
            return Some(Self::Picture);
        }
        let start = text::decode(&bytes).into_owned();
        let mut fields = BTreeSet::new();
        // An error only ends the list, so a long or damaged file is still known by its first fields.
        let _ = serde_json::Deserializer::from_str(&start).deserialize_map(FieldNames(&mut fields));
        if let Some(&(_, kind)) = MARKS.iter().find(|(marks, _)| marks.iter().all(|&it| fields.contains(it)))
        {
            return Some(kind);
        }
        // A DRAT proof is rows of small numbers too.
        let is_proof = path.extension().is_some_and(|end| end == "drat");
        let options = ReadOptions::default();
        let is_board = folder::holds_boards(path, &options)
            || matches!(
                Format::of_path(path),
                Some(Format::Npy | Format::Replay | Format::Puz | Format::Hexcells)
            )
            || !is_proof && is_grid(&start)
            || !is_proof
                && read(Cursor::new(bytes), "", &options).next().is_some_and(|it| it.reading.is_ok());
        is_board.then_some(Self::Board)
    }
}

/// Whether the text is rows of symbols and numbers with no words, as a board is in any legend.
fn is_grid(start: &str) -> bool {
    let rows = || text::lines(start).filter(|line| !line.is_comment());
    let is_word = |pair: &[u8]| pair[0] != pair[1] && pair.iter().all(u8::is_ascii_alphabetic);
    (rows().count() > 1 || start.starts_with("[["))
        && !rows().any(|row| row.text.as_bytes().windows(2).any(is_word))
}

struct FieldNames<'a>(&'a mut BTreeSet<String>);

impl<'de> Visitor<'de> for FieldNames<'_> {
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        while let Some(name) = object.next_key()? {
            self.0.insert(name);
            object.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}
