//! A journal that is open for a run.
//!
//! Every line goes out in one write as soon as its item is done. However the process ends, the file is
//! therefore whole but for its last line, and no signal needs handling.

use std::collections::BTreeMap;
use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::record::{self, Contents, Header, failure};
use crate::error::{Error, Result};

/// The most work that a power cut can cost, beyond the items in hand.
const SYNC_INTERVAL: Duration = Duration::from_secs(5);

pub struct Journal {
    path: PathBuf,
    file: File,
    synced: Instant,
}

impl Journal {
    /// Starts or resumes the run that `header` describes, and says where its finished items are.
    /// A file that holds anything else is left as it is.
    pub fn open(path: &Path, header: &Header) -> Result<(Self, BTreeMap<u64, u64>)> {
        let file = open_as_only_writer(path)
            .map_err(|error| failure(path, format_args!("cannot open the journal: {error}")))?
            .ok_or_else(|| failure(path, "another run is writing this journal; give each shard its own"))?;
        if !file.metadata().is_ok_and(|metadata| metadata.is_file()) {
            return Err(failure(path, "a journal must be an ordinary file"));
        }
        let mut journal = Self { path: path.into(), file, synced: Instant::now() };
        let first_line = header.line();
        if journal.stops_short_of(&first_line).map_err(|error| failure(path, error))? {
            journal.file.set_len(0).map_err(|error| journal.unwritable(error))?;
            journal.write(first_line.as_bytes())?;
            return Ok((journal, BTreeMap::new()));
        }
        let Contents { header: found, offsets, end } = Contents::read(path, &journal.file)?;
        let other_shard = || {
            (found.shard != header.shard)
                .then(|| format!("it is shard {}, not {}", found.shard, header.shard))
        };
        if let Some(difference) = found.difference(header).or_else(other_shard) {
            return Err(failure(
                path,
                format_args!(
                    "this journal was made with other parameters: {difference}. \
                     Repeat the command that made it, or name another file"
                ),
            ));
        }
        found.verify(path)?;
        journal.file.set_len(end).map_err(|error| journal.unwritable(error))?;
        Ok((journal, offsets))
    }

    /// Whether the file is empty, or was cut off while this very header was being written.
    fn stops_short_of(&self, first_line: &str) -> io::Result<bool> {
        let mut start = Vec::new();
        (&self.file).take(first_line.len() as u64).read_to_end(&mut start)?;
        Ok(start.len() < first_line.len() && first_line.as_bytes().starts_with(&start))
    }

    pub fn read<R: DeserializeOwned>(&self, offset: u64) -> Result<R> {
        record::read(&self.file, offset).map_err(|error| failure(&self.path, error))
    }

    pub fn append<R: Serialize>(&mut self, item: u64, result: &R) -> Result<()> {
        self.write(&record::line(item, result).map_err(|error| Error::Internal(error.to_string()))?)?;
        if self.synced.elapsed() >= SYNC_INTERVAL { self.sync() } else { Ok(()) }
    }

    pub fn sync(&mut self) -> Result<()> {
        self.synced = Instant::now();
        self.file.sync_data().map_err(|error| self.unwritable(error))
    }

    fn write(&mut self, line: &[u8]) -> Result<()> {
        let written = self.file.seek(SeekFrom::End(0)).and_then(|_| self.file.write_all(line));
        written.map_err(|error| self.unwritable(error))
    }

    fn unwritable(&self, error: io::Error) -> Error {
        let advice = "What it holds is kept: once there is room, the same command resumes";
        failure(&self.path, format_args!("cannot write the journal: {error}. {advice}"))
    }
}

/// The file, unless it has a writer already.
#[cfg(not(windows))]
fn open_as_only_writer(path: &Path) -> io::Result<Option<File>> {
    let file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path)?;
    // Some cluster file systems have no locks, which is no reason to refuse to run there.
    Ok((!matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock))).then_some(file))
}

/// On Windows a lock would keep readers out too: `merge`, and the check that spares a journal from being
/// overwritten. So the file is shared for reading alone.
#[cfg(windows)]
fn open_as_only_writer(path: &Path) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;

    use windows_sys::Win32::Foundation::ERROR_SHARING_VIOLATION;
    use windows_sys::Win32::Storage::FileSystem::FILE_SHARE_READ;

    let mut options = OpenOptions::new();
    match options.read(true).write(true).create(true).truncate(false).share_mode(FILE_SHARE_READ).open(path) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION as i32) => Ok(None),
        opened => opened.map(Some),
    }
}
