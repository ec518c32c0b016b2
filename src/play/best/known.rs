//! What the exact search has proved of the positions that it has met, in a table that fits a memory limit.

use std::hash::BuildHasher;
use std::sync::{Mutex, MutexGuard, PoisonError};

use num_rational::BigRational;
use rustc_hash::FxBuildHasher;

/// A key may go in any of this many slots.
const BUCKET: usize = 4;
/// Each thread locks one shard at a time, and a shard that grows is briefly held twice.
const SHARDS: usize = 16;

/// Proved bounds on what best play wins.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Bounds<T> {
    pub least: T,
    pub most: T,
}

/// In layouts.
pub(super) type Wins = Bounds<u32>;

impl Wins {
    /// One layout can always be won, by playing as if it were the real one.
    pub fn up_to(most: u32) -> Self {
        Self { least: most.min(1), most }
    }

    pub fn out_of(self, all: u32) -> Bounds<BigRational> {
        let [least, most] = [self.least, self.most].map(|wins| BigRational::new(wins.into(), all.into()));
        Bounds { least, most }
    }
}

impl<T: Ord + Clone> Bounds<T> {
    pub fn exact(&self) -> Option<T> {
        (self.least == self.most).then(|| self.least.clone())
    }

    /// What two proofs give together.
    pub fn and(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), most: self.most.min(other.most) }
    }

    /// What a choice between two moves gives.
    pub fn or(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), most: self.most.max(other.most) }
    }
}

/// Keys are stored whole, so no two positions are ever confused. They all have one length.
#[derive(Debug)]
pub(super) struct Known {
    shards: [Mutex<Shard>; SHARDS],
    /// The most that one shard may have.
    words: usize,
}

/// A slot is a key, and then the least and the most wins. It is empty if the most is zero.
#[derive(Debug, Default)]
struct Shard {
    slots: Vec<u32>,
    used: usize,
}

impl Known {
    pub fn new(bytes: usize) -> Self {
        Self { shards: Default::default(), words: bytes / size_of::<u32>() / (SHARDS + SHARDS / 4) }
    }

    pub fn get(&self, key: &[u32]) -> Option<Wins> {
        self.shard(key).bucket(key).find(|slot| slot.starts_with(key)).map(|slot| wins_in(slot))
    }

    pub fn put(&self, key: &[u32], wins: Wins) {
        let (mut shard, stride) = (self.shard(key), key.len() + 2);
        let bucket = BUCKET * stride;
        let words = (2 * shard.slots.len()).max(4 * bucket).min(self.words / bucket * bucket);
        let mut slots = Vec::new();
        let is_crowded = 2 * shard.used * stride >= shard.slots.len();
        if is_crowded && words > shard.slots.len() && slots.try_reserve_exact(words).is_ok() {
            slots.resize(words, 0);
            let old = std::mem::replace(&mut *shard, Shard { slots, used: 0 });
            for slot in old.slots.chunks_exact(stride).filter(|slot| wins_in(slot).most > 0) {
                shard.put(&slot[..key.len()], wins_in(slot));
            }
        }
        shard.put(key, wins);
    }

    fn shard(&self, key: &[u32]) -> MutexGuard<'_, Shard> {
        let shard = (FxBuildHasher.hash_one(key) >> 32) as usize % SHARDS;
        self.shards[shard].lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Shard {
    fn bucket(&mut self, key: &[u32]) -> impl Iterator<Item = &mut [u32]> + use<'_> {
        let stride = key.len() + 2;
        let buckets = (self.slots.len() / (BUCKET * stride)) as u64;
        let at = ((u64::from(FxBuildHasher.hash_one(key) as u32) * buckets) >> 32) as usize;
        self.slots[at * BUCKET * stride..].chunks_exact_mut(stride).take(BUCKET)
    }

    /// A full bucket forgets its smallest position, which is the quickest to search again.
    fn put(&mut self, key: &[u32], wins: Wins) {
        let slot = self.bucket(key).min_by_key(|slot| (!slot.starts_with(key), wins_in(slot).most));
        let Some(slot) = slot else { return };
        let old = wins_in(slot);
        let wins = if slot.starts_with(key) { wins.and(old) } else { wins };
        slot[..key.len()].copy_from_slice(key);
        slot[key.len()..].copy_from_slice(&[wins.least, wins.most]);
        self.used += usize::from(old.most == 0);
    }
}

fn wins_in(slot: &[u32]) -> Wins {
    Wins { least: slot[slot.len() - 2], most: slot[slot.len() - 1] }
}
