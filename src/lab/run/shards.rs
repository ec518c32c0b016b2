//! The journals of all the shards of one run.

use std::fs::File;
use std::path::PathBuf;

use serde::de::DeserializeOwned;

use super::record::{self, Contents, failure};
use crate::error::{Error, Result};

/// A finished run: every shard exactly once, and every item in its shard.
pub struct Shards {
    /// In the order of the shards; never empty.
    journals: Vec<(PathBuf, Contents)>,
}

impl Shards {
    /// Reads the journals, given in any order, and refuses them unless they make one whole run.
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        let read = |path: &PathBuf| {
            let file = File::open(path).map_err(|error| failure(path, error))?;
            Ok((path.clone(), Contents::read(path, &file)?))
        };
        let mut journals = paths.iter().map(read).collect::<Result<Vec<_>>>()?;
        journals.sort_by_key(|(_, contents)| contents.header.shard.index());
        let shards = Self { journals };
        shards.check_same_run()?;
        shards.check_each_once()?;
        shards.journals.iter().try_for_each(|(path, contents)| contents.header.verify(path))?;
        shards.check_finished()?;
        Ok(shards)
    }

    /// The subcommand that made them.
    pub fn command(&self) -> &str {
        &self.journals[0].1.header.command
    }

    /// The number of items in the whole run.
    pub fn items(&self) -> u64 {
        self.journals[0].1.header.items
    }

    pub fn parameters<P: DeserializeOwned>(&self) -> Result<P> {
        let (path, contents) = &self.journals[0];
        P::deserialize(&contents.header.parameters)
            .map_err(|error| failure(path, format_args!("cannot read the parameters: {error}")))
    }

    /// Hands over every item's result, in the order of an unsharded run.
    pub fn replay<R: DeserializeOwned, E: From<Error>>(
        &self,
        mut emit: impl FnMut(u64, R) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        for (item, (path, contents)) in (0..self.items()).zip(self.journals.iter().cycle()) {
            // Opened afresh, since there may be more shards than a process may hold files.
            let result = File::open(path).and_then(|file| record::read(&file, contents.offsets[&item]));
            emit(item, result.map_err(|error| failure(path, error))?)?;
        }
        Ok(())
    }

    fn check_same_run(&self) -> Result<()> {
        let Some((first_path, Contents { header: first, .. })) = self.journals.first() else {
            return Err(Error::Invalid("name the journals to merge".into()));
        };
        for (path, Contents { header, .. }) in &self.journals {
            let (ours, theirs) = (header.shard.count(), first.shard.count());
            let other_split =
                || (ours != theirs).then(|| format!("it is one of {ours} shards, not {theirs}"));
            if let Some(difference) = header.difference(first).or_else(other_split) {
                let first_path = first_path.display();
                return Err(failure(path, format_args!("does not match {first_path}: {difference}")));
            }
        }
        Ok(())
    }

    fn check_each_once(&self) -> Result<()> {
        const MOST_NAMED: usize = 20;
        let shard = |at: usize| self.journals[at].1.header.shard;
        if let Some(at) = (1..self.journals.len()).find(|&at| shard(at) == shard(at - 1)) {
            let twin = self.journals[at - 1].0.display();
            let cause = format!("shard {} is repeated: it is also in {twin}", shard(at));
            return Err(failure(&self.journals[at].0, cause));
        }
        let count = shard(0).count();
        let absent = count - self.journals.len() as u64;
        if absent == 0 {
            return Ok(());
        }
        let is_absent = |index: &u64| {
            self.journals.binary_search_by_key(index, |(_, found)| found.header.shard.index()).is_err()
        };
        let named: Vec<_> =
            (0..count).filter(is_absent).take(MOST_NAMED).map(|index| index.to_string()).collect();
        let more = if absent > MOST_NAMED as u64 { ",..." } else { "" };
        Err(Error::Invalid(format!("missing {absent} of {count} shards: {}{more}", named.join(","))))
    }

    fn check_finished(&self) -> Result<()> {
        let unfinished = self.journals.iter().filter_map(|(path, Contents { header, offsets, .. })| {
            let (done, due) = (offsets.len() as u64, header.shard.len(header.items));
            let path = path.display();
            (done < due)
                .then(|| format!("{path}: shard {} is unfinished ({done} of {due} records)", header.shard))
        });
        let unfinished: Vec<_> = unfinished.collect();
        if unfinished.is_empty() {
            return Ok(());
        }
        Err(Error::Invalid(format!("{}; repeat the command to resume", unfinished.join("; "))))
    }
}
