//! The journal's format: JSON Lines, a header and then one checksummed line for each finished item.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Fingerprint, Shard};
use crate::error::{Error, Result};

const VERSION: u64 = 1;
/// The length of `,"check":"01234567"}` and a line feed.
const SEAL_LENGTH: usize = 21;

/// An error that names the journal.
pub fn failure(path: &Path, cause: impl Display) -> Error {
    Error::Invalid(format!("{}: {cause}", path.display()))
}

/// The parameters of a journal that `command` has begun at `path`, if there is one.
#[cfg(feature = "cli")]
pub fn parameters_of<P: DeserializeOwned>(path: &Path, command: &str) -> Option<P> {
    let file = path.is_file().then(|| File::open(path).ok())??;
    let header = Contents::read(path, &file).ok()?.header;
    P::deserialize(header.parameters).ok().filter(|_| header.command == command)
}

/// The first line: which run this is.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Header {
    mineproof_journal: u64,
    pub command: String,
    pub parameters: Value,
    pub items: u64,
    pub shard: Shard,
    /// A header from an earlier release has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    check: Option<String>,
}

impl Header {
    pub fn new(command: &str, parameters: Value, items: u64) -> Self {
        let command = command.into();
        Self { mineproof_journal: VERSION, command, parameters, items, shard: Shard::WHOLE, check: None }
    }

    pub fn line(&self) -> String {
        let sealed = Self { check: Some(self.checksum()), ..self.clone() };
        serde_json::to_string(&sealed).expect("a JSON value always serialises") + "\n"
    }

    fn checksum(&self) -> String {
        checksum(
            serde_json::json!([self.command, self.parameters, self.items, self.shard]).to_string().as_bytes(),
        )
    }

    /// Refuses a header that was changed, since its results would be credited to another run.
    pub fn verify(&self, path: &Path) -> Result<()> {
        match self.check.as_ref().is_none_or(|check| *check == self.checksum()) {
            true => Ok(()),
            false => Err(failure(path, "the header is damaged: it does not match its own check")),
        }
    }

    fn parse(line: &[u8]) -> std::result::Result<Self, String> {
        let value: Value = serde_json::from_slice(line).unwrap_or_default();
        match value["mineproof_journal"].as_u64() {
            Some(VERSION) => {
                serde_json::from_value(value).map_err(|error| format!("the header is damaged: {error}"))
            }
            Some(other) => Err(format!(
                "this journal has format version {other}, and this release reads version {VERSION}: upgrade mineproof"
            )),
            None => Err("this is not a mineproof journal (one is written by --journal FILE)".into()),
        }
    }

    /// The first way in which this run is not `other`, the shard aside: "seed is 1, not 2".
    pub fn difference(&self, other: &Self) -> Option<String> {
        difference("command", &self.command.as_str().into(), &other.command.as_str().into())
            .or_else(|| difference("parameters", &self.parameters, &other.parameters))
            .or_else(|| difference("number of items", &self.items.into(), &other.items.into()))
    }
}

/// A missing field equals a null one, so a later release can add optional parameters.
fn difference(name: &str, ours: &Value, theirs: &Value) -> Option<String> {
    match (ours, theirs) {
        (Value::Object(a), Value::Object(b)) => {
            a.keys().chain(b.keys()).find_map(|key| difference(key, &ours[key], &theirs[key]))
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            a.iter().zip(b).find_map(|(ours, theirs)| difference(name, ours, theirs))
        }
        (Value::Array(a), Value::Array(b)) => Some(format!("its {name} number {}, not {}", a.len(), b.len())),
        _ => (ours != theirs).then(|| format!("its {name} is {ours}, not {theirs}")),
    }
}

#[derive(Serialize, Deserialize)]
struct JournalRecord<R> {
    item: u64,
    result: R,
}

/// The line for one finished item.
pub fn line<R: Serialize>(item: u64, result: &R) -> serde_json::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(&JournalRecord { item, result })?;
    line.pop();
    line.extend(seal(&line).bytes());
    Ok(line)
}

/// The end of a line, which vouches for all that comes before it.
fn seal(body: &[u8]) -> String {
    format!(",\"check\":\"{}\"}}\n", checksum(body))
}

fn checksum(bytes: &[u8]) -> String {
    let mut fingerprint = Fingerprint::default();
    fingerprint.add(bytes);
    fingerprint.hex()[..8].into()
}

/// The item of a line that is whole and undamaged.
fn item_of(line: &[u8]) -> Option<u64> {
    // A copy between systems may have changed the line ends.
    let line = line.strip_suffix(b"\n")?.trim_ascii_end();
    let (body, end) = line.split_at(line.len().checked_sub(SEAL_LENGTH - 1)?);
    let record: JournalRecord<IgnoredAny> = serde_json::from_slice(line).ok()?;
    (seal(body).trim_end().as_bytes() == end).then_some(record.item)
}

/// Reads back the result whose line starts at `offset`.
pub fn read<R: DeserializeOwned>(mut file: &File, offset: u64) -> io::Result<R> {
    file.seek(SeekFrom::Start(offset))?;
    let mut line = Vec::new();
    BufReader::new(file).read_until(b'\n', &mut line)?;
    Ok(serde_json::from_slice::<JournalRecord<R>>(&line)?.result)
}

/// What a journal holds. The results stay on disk, as they may be larger than memory.
pub struct Contents {
    pub header: Header,
    /// Where each finished item's line starts. Damaged lines are left out, so their work is done again. Of
    /// two lines for one item, the later counts.
    pub offsets: BTreeMap<u64, u64>,
    /// Where the last line that has its line feed ends.
    pub end: u64,
}

impl Contents {
    pub fn read(path: &Path, mut file: &File) -> Result<Self> {
        /// Keeps a large file that is no journal from being read whole.
        const LONGEST_HEADER: u64 = 1 << 28;
        let unreadable = |error| failure(path, error);
        file.rewind().map_err(unreadable)?;
        let mut reader = BufReader::new(file);
        let mut line = Vec::new();
        (&mut reader).take(LONGEST_HEADER).read_until(b'\n', &mut line).map_err(unreadable)?;
        let header = Header::parse(&line).map_err(|cause| failure(path, cause))?;
        let mut contents = Self { header, offsets: BTreeMap::new(), end: line.len() as u64 };
        loop {
            line.clear();
            reader.read_until(b'\n', &mut line).map_err(unreadable)?;
            if !line.ends_with(b"\n") {
                return Ok(contents);
            }
            let Header { items, shard, .. } = contents.header;
            if let Some(item) = item_of(&line).filter(|&item| item < items && shard.holds(item)) {
                contents.offsets.insert(item, contents.end);
            }
            contents.end += line.len() as u64;
        }
    }
}
