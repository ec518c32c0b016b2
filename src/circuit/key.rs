//! A state's partial sums, packed into words, and the test of whether two states fit together.

use super::slots::Slots;
use crate::deduce::Network;
use crate::plan::boundary::Touch;

/// One word serves nearly every board, and two the widest that can be counted. More are for
/// free-form rules, where one cell may be under any number of clues.
pub(super) trait Key: Clone + Default + Send + Sync + PartialEq + AsRef<[u64]> + AsMut<[u64]> {
    fn zero(words: usize) -> Self;

    /// Combines two keys word by word.
    #[inline(always)]
    fn zip(&self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        let mut result = self.clone();
        result.as_mut().iter_mut().zip(other.as_ref()).for_each(|(a, &b)| *a = combine(*a, b));
        result
    }

    /// A well-mixed number of `64 - shift` bits.
    #[inline(always)]
    fn hash(&self, shift: u32) -> usize {
        let mix = |hash: u64, &word: &u64| {
            let word = hash.rotate_left(26) ^ word;
            (word ^ (word >> 29)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        (self.as_ref().iter().fold(0, mix) >> shift) as usize
    }
}

impl<const WORDS: usize> Key for [u64; WORDS]
where
    Self: Default,
{
    #[inline(always)]
    fn zero(_: usize) -> Self {
        [0; WORDS]
    }
}

impl Key for Vec<u64> {
    fn zero(words: usize) -> Self {
        vec![0; words]
    }
}

/// The bounds that one join puts on the sums of the clues that both children touch.
///
/// All slots are tested at once: adding `to_overflow` sets a slot's top bit if its sum is too
/// high, and adding `to_reach` sets it if its sum is high enough.
pub(super) struct Gate<'a, K> {
    top_bits: K,
    to_overflow: K,
    to_reach: K,
    /// The slots of the clues that close here, those of them that must have one sum, and those sums.
    closing: K,
    matched: K,
    targets: K,
    /// The clues that allow several sums, which are then looked at one by one.
    inexact: Vec<Touch>,
    network: &'a Network,
    slots: &'a Slots,
}

impl<'a, K: Key> Gate<'a, K> {
    #[inline(always)]
    pub fn new(network: &'a Network, slots: &'a Slots, shared: &[Touch]) -> Self {
        let zero = || K::zero(slots.words);
        let mut gate = Self {
            top_bits: zero(),
            to_overflow: zero(),
            to_reach: zero(),
            closing: zero(),
            matched: zero(),
            targets: zero(),
            inexact: Vec::new(),
            network,
            slots,
        };
        let top = 1u64 << (slots.bits - 1);
        for touch in shared {
            let demand = network.demands[touch.clue as usize];
            let (least, most) = demand.bounds(touch.inside);
            let (word, shift) = slots.place(touch.clue);
            let closes = u64::from(touch.inside == demand.room);
            gate.top_bits.as_mut()[word] |= top << shift;
            gate.to_overflow.as_mut()[word] |= (top - 1 - u64::from(most)) << shift;
            gate.to_reach.as_mut()[word] |= (top - u64::from(least)) << shift;
            gate.closing.as_mut()[word] |= (closes * (2 * top - 1)) << shift;
            if demand.is_exact() {
                gate.matched.as_mut()[word] |= (closes * (2 * top - 1)) << shift;
                gate.targets.as_mut()[word] |= (closes * u64::from(demand.most)) << shift;
            } else {
                gate.inexact.push(*touch);
            }
        }
        gate
    }

    /// The key of the joined state, which means something only if the two states fit.
    #[inline(always)]
    pub fn join(&self, left: &K, right: &K) -> (K, bool) {
        let sum = left.zip(right, u64::wrapping_add);
        let mut faults = 0;
        for (word, &sum) in sum.as_ref().iter().enumerate() {
            // `to_reach` can carry into the next slot only from a sum that is too high anyway.
            let too_high = sum.wrapping_add(self.to_overflow.as_ref()[word]);
            let too_low = !sum.wrapping_add(self.to_reach.as_ref()[word]);
            faults |= (too_high | too_low) & self.top_bits.as_ref()[word];
        }
        let (sum, fits) =
            if self.inexact.is_empty() || faults != 0 { (sum, faults == 0) } else { self.merge(sum) };
        (sum.zip(&self.closing, |sum, closing| sum & !closing), fits)
    }

    /// Gives the clues that allow several sums those that stand for theirs, if all have one.
    #[inline(never)]
    fn merge(&self, mut key: K) -> (K, bool) {
        for &Touch { clue, inside } in &self.inexact {
            let (word, shift) = self.slots.place(clue);
            let sum = key.as_ref()[word] >> shift & ((1 << self.slots.bits) - 1);
            let Some(merged) = self.network.standing_for(clue, inside, sum as u32) else {
                return (key, false);
            };
            key.as_mut()[word] ^= (sum ^ u64::from(merged)) << shift;
        }
        (key, true)
    }

    /// A state's sums for the clues that close on one sum.
    #[inline(always)]
    pub fn offer(&self, key: &K) -> K {
        key.zip(&self.matched, |key, matched| key & matched)
    }

    /// The offer that a partner of this state must make.
    #[inline(always)]
    pub fn wanted(&self, key: &K) -> K {
        self.targets.zip(&self.offer(key), u64::wrapping_sub)
    }
}
