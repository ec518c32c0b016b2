//! A large join, made one bucket of states at a time.
//!
//! A clue that only the larger child touches passes through the join unchanged. So states that differ in such a
//! clue never lead to the same new state, and can be joined apart: within the processor's cache, and on any thread.

use std::ops::Range;

use super::lookahead::Lookahead;
use super::{BATCH, JoinContext, LARGE_STATES, Tables};
use crate::budget::Limit;
use crate::circuit::key::{Gate, Key};
use crate::circuit::{Node, NodeKind};
use crate::memory::{reserve, reserve_filled};
use crate::plan::Join;
use crate::problem::{NONE, Segment};
use crate::simd::prefetch;
use crate::threads;

/// The larger child has about so many states in each bucket.
const BUCKET_STATES: usize = 128;
/// A thread takes so many buckets at a time.
const SHARE_BUCKETS: usize = 32;
/// New states are sorted by their number of pairs, up to this many, so that loops over pairs are predictable.
const SORTED_PAIRS: usize = 32;

/// Places in a list, sorted by some bits of a hash of their keys.
#[derive(Debug, Default)]
struct Sorted {
    shift: u32,
    /// By hash, and one more: where its places start.
    starts: Vec<u32>,
    places: Vec<u32>,
}

impl Sorted {
    fn fill<K: Key>(&mut self, keys: &[K], hashes: usize, part: impl Fn(&K) -> K) -> Result<(), Limit> {
        let hashes = hashes.next_power_of_two().max(2);
        self.shift = 64 - hashes.ilog2();
        reserve_filled(&mut self.starts, hashes + 1, 0)?;
        reserve_filled(&mut self.places, keys.len(), 0)?;
        // Each entry counts the places of the hash before it, then is their start, and ends as its own start.
        let cursors = &mut self.starts[1..];
        keys.iter().for_each(|key| cursors[part(key).hash(self.shift)] += 1);
        let mut start = 0;
        cursors.iter_mut().for_each(|cursor| start += std::mem::replace(cursor, start));
        for (place, key) in (0..).zip(keys) {
            let cursor = &mut cursors[part(key).hash(self.shift)];
            self.places[*cursor as usize] = place;
            *cursor += 1;
        }
        Ok(())
    }

    #[inline(always)]
    fn with_hash(&self, hash: usize) -> Range<usize> {
        self.starts[hash] as usize..self.starts[hash + 1] as usize
    }
}

/// The buffers of large joins.
#[derive(Debug, Default)]
pub(super) struct Buckets<K> {
    larger: Sorted,
    smaller: Sorted,
    /// The smaller child's keys, in that order.
    offers: Vec<K>,
    joiners: Vec<BucketJoiner<K>>,
    /// By clue, from the component's first: the join that closes it. Empty until it is needed.
    pub closing_joins: Vec<u32>,
}

/// What the threads of one join share.
struct Operands<'a, K> {
    context: &'a JoinContext<'a>,
    gate: &'a Gate<'a, K>,
    lookahead: &'a Lookahead<K>,
    /// Of each child: its first state, its keys, and their order. The smaller one's keys are in that order already.
    sides: [(u32, &'a [K], &'a Sorted); 2],
    /// The memory in use, but for the joiners' own.
    bytes: usize,
}

/// One thread's buffers.
#[derive(Debug, Default)]
struct BucketJoiner<K> {
    found: Vec<(K, [u32; 2])>,
    /// By found pair: the first one with the same key.
    firsts: Vec<u32>,
    /// By first pair: how many have its key, and then where they go.
    cursors: Vec<u32>,
    index: Vec<u32>,
    distinct: Vec<u32>,
    sorted: Vec<u32>,
    /// The new states of some buckets: their keys, where the pairs of each end, and the pairs.
    keys: Vec<K>,
    ends: Vec<u32>,
    pairs: Vec<[u32; 2]>,
}

impl<K: Key> Tables<K> {
    /// About how many pairs a join of two large tables will have, which takes far less to tell than to find them. It is
    /// zero if one is small, since the pairs are then a small multiple of the other's states.
    pub(super) fn expected_pairs(
        &mut self,
        context: &JoinContext,
        children: Join,
        gate: &Gate<K>,
    ) -> Result<usize, Limit> {
        let [larger, smaller] = children.map(|child| &self.keys[context.keys_of(child)]);
        if smaller.len() < LARGE_STATES as usize {
            return Ok(0);
        }
        let by_offer = &mut self.buckets.smaller;
        by_offer.fill(smaller, 4 * smaller.len(), |key| gate.offer(key))?;
        let partners =
            larger.iter().map(|key| by_offer.with_hash(gate.wanted(key).hash(by_offer.shift)).len());
        // The clues that stay open turn away about half of those that are tried.
        Ok(partners.fold(0, usize::saturating_add) / 2)
    }

    /// As [`Self::add_join`], for the join with this index in the component's tree. The larger child is first.
    pub(super) fn add_large_join(
        &mut self,
        context: &mut JoinContext,
        (index, children): (usize, Join),
        gate: &Gate<K>,
    ) -> Result<(), Limit> {
        let states = children.map(|child| context.circuit.nodes[child as usize].states);
        let [larger, smaller] = children.map(|child| context.keys_of(child));
        // Windows are found by going through the component's groups, which only a much larger join repays.
        let looks_ahead = larger.len() > 3 * context.component.groups.len();
        let lookahead = &if looks_ahead {
            Lookahead::new(context, &self.keys, index, children)
        } else {
            Lookahead::default()
        };
        let buckets = larger.len() / BUCKET_STATES;
        let lasting = self.lasting_slots(context, index, children[0] as usize - context.first_node, buckets);
        let Buckets { larger: by_bucket, smaller: by_offer, offers, joiners, .. } = &mut self.buckets;
        by_bucket
            .fill(&self.keys[larger.clone()], buckets, |key| key.zip(&lasting, |key, slots| key & slots))?;
        by_offer.fill(&self.keys[smaller.clone()], 4 * smaller.len(), |key| gate.offer(key))?;
        offers.clear();
        reserve(offers, smaller.len())?;
        offers.extend(by_offer.places.iter().map(|&place| self.keys[smaller.start + place as usize].clone()));
        joiners
            .resize_with(if context.parallel { 4 * threads::pool_size() } else { 1 }, BucketJoiner::default);

        let (first_state, buckets) = (context.circuit.state_count(), by_bucket.starts.len() - 1);
        let mut shares = (0..buckets).step_by(SHARE_BUCKETS).map(|at| at..buckets.min(at + SHARE_BUCKETS));
        while shares.len() > 0 {
            let sides = [
                (states[0].start, &self.keys[larger.clone()], &*by_bucket),
                (states[1].start, &offers[..], &*by_offer),
            ];
            let bytes = context.bytes::<K>(self.keys.len())
                + 4 * larger.len()
                + (36 + size_of::<K>()) * smaller.len();
            let (operands, busy) =
                (Operands { context, gate, lookahead, sides, bytes }, shares.len().min(joiners.len()));
            let work = joiners.iter_mut().zip(&mut shares);
            threads::try_map(busy > 1, work, |(joiner, buckets)| joiner.join(&operands, buckets))?;
            for BucketJoiner { keys, ends, pairs, .. } in &mut joiners[..busy] {
                let (first_pair, circuit) = (context.circuit.pairs.len() as u32, &mut *context.circuit);
                circuit.make_room(ends.len(), pairs.len())?;
                reserve(&mut self.keys, keys.len())?;
                self.keys.append(keys);
                circuit.pair_starts.extend(ends.drain(..).map(|end| first_pair + end));
                circuit.pairs.append(pairs);
                context.budget.require(context.bytes::<K>(self.keys.len()))?;
            }
            context.report()?;
        }
        let states = Segment::between(first_state, context.circuit.state_count());
        context.circuit.nodes.push(Node { kind: NodeKind::Join(children), states });
        Ok(())
    }

    /// The slots of enough clues that pass through a join to tell so many buckets apart. Those that stay open
    /// longest come first, so that one join after another finds its states in nearly the order that it wants.
    fn lasting_slots(&mut self, context: &JoinContext, join: usize, larger: usize, buckets: usize) -> K {
        let (slots, demands, clues) = (context.slots, &context.network.demands, &context.component.clues);
        let closing = &mut self.buckets.closing_joins;
        if closing.is_empty() {
            closing.resize(clues.len(), 0);
            for later in 0..context.component.groups.len() - 1 {
                slots
                    .shared(later)
                    .iter()
                    .for_each(|it| closing[it.clue as usize - clues.start] = later as u32);
            }
        }
        let mut passing = slots.boundary(larger).to_vec();
        passing.retain(|touch| slots.shared(join).iter().all(|shared| shared.clue != touch.clue));
        passing.sort_by_key(|touch| std::cmp::Reverse(closing[touch.clue as usize - clues.start]));
        let (mut mask, mut combinations) = (K::zero(slots.words), 1);
        for touch in passing {
            let ((least, most), (word, shift)) =
                (demands[touch.clue as usize].bounds(touch.inside), slots.place(touch.clue));
            mask.as_mut()[word] |= ((1 << slots.bits) - 1) << shift;
            combinations *= (most.saturating_sub(least) + 1) as usize;
            // Many combinations never occur.
            if combinations >= 8 * buckets {
                break;
            }
        }
        mask
    }
}

impl<K: Key> BucketJoiner<K> {
    fn join(&mut self, operands: &Operands<K>, buckets: Range<usize>) -> Result<(), Limit> {
        self.keys.clear();
        self.ends.clear();
        self.pairs.clear();
        for bucket in buckets {
            let count = self.find_pairs(operands, bucket)?;
            self.match_keys(count)?;
            self.write_states(count)?;
        }
        Ok(())
    }

    /// Returns how many pairs there are at the start of `found`.
    fn find_pairs(&mut self, operands: &Operands<K>, bucket: usize) -> Result<usize, Limit> {
        let Operands { context, gate, lookahead, sides: [(first, keys, by_bucket), others], bytes } =
            *operands;
        let ((first_other, other_keys, by_offer), mut count, mut tried) = (others, 0, 0);
        for at in by_bucket.with_hash(bucket) {
            prefetch(keys, by_bucket.places.get(at + 8).map_or(0, |&later| later as usize));
            let left = by_bucket.places[at];
            let key = &keys[left as usize];
            let partners = by_offer.with_hash(gate.wanted(key).hash(by_offer.shift));
            if count + partners.len() > self.found.len() {
                let len = count + count / 4 + partners.len();
                let own = len * (JoinContext::key_bytes::<K>(context.slots) + 48) + 8 * self.pairs.len();
                // A share's buffers are small as a rule, and what is required must not depend on the threads.
                if count > BATCH {
                    context.budget.require(bytes + own)?;
                }
                let more = len - self.found.len();
                reserve(&mut self.found, more)?;
                self.found.resize(len, (key.clone(), [0; 2]));
            }
            tried += partners.len();
            let found = &mut self.found[..];
            for (&right, other) in by_offer.places[partners.clone()].iter().zip(&other_keys[partners]) {
                let (joined, fits) = gate.join(key, other);
                found[count] = (joined, [first + left, first_other + right]);
                count += usize::from(fits);
            }
            if tried > 4 * BATCH {
                tried = 0;
                context.budget.check()?;
            }
        }
        Ok(lookahead.sift(&mut self.found[..count]))
    }

    /// Finds the first pair with each key, and how many have that key.
    fn match_keys(&mut self, count: usize) -> Result<(), Limit> {
        reserve_filled(&mut self.index, (2 * count + 2).next_power_of_two(), NONE)?;
        reserve_filled(&mut self.cursors, count, 0)?;
        reserve_filled(&mut self.firsts, count, 0)?;
        reserve_filled(&mut self.distinct, count, 0)?;
        let (found, mut states) = (&self.found[..count], 0);
        let (shift, mask) = (64 - self.index.len().ilog2(), self.index.len() - 1);
        for (pair, (key, _)) in (0u32..).zip(found) {
            // An empty place stands for the pair itself, so there is no branch on whether its key is new.
            let mut at = key.hash(shift);
            while found[self.index[at].min(pair) as usize].0 != *key {
                at = (at + 1) & mask;
            }
            let first = self.index[at].min(pair);
            (self.index[at], self.firsts[pair as usize], self.distinct[states]) = (first, first, pair);
            self.cursors[first as usize] += 1;
            states += usize::from(first == pair);
        }
        self.distinct.truncate(states);
        Ok(())
    }

    fn write_states(&mut self, count: usize) -> Result<(), Limit> {
        let size = |first: u32| (self.cursors[first as usize] as usize).min(SORTED_PAIRS);
        let (mut places, mut start) = ([0; SORTED_PAIRS + 1], 0);
        self.distinct.iter().for_each(|&first| places[size(first)] += 1);
        places.iter_mut().for_each(|place| start += std::mem::replace(place, start));
        reserve_filled(&mut self.sorted, self.distinct.len(), 0)?;
        for &first in &self.distinct {
            self.sorted[places[size(first)]] = first;
            places[size(first)] += 1;
        }
        let mut end = self.pairs.len() as u32;
        reserve(&mut self.pairs, count)?;
        self.pairs.resize(self.pairs.len() + count, [0; 2]);
        for &first in &self.sorted {
            end += std::mem::replace(&mut self.cursors[first as usize], end);
            self.keys.push(self.found[first as usize].0.clone());
            self.ends.push(end);
        }
        for (&first, (_, pair)) in self.firsts.iter().zip(&self.found) {
            let cursor = &mut self.cursors[first as usize];
            self.pairs[*cursor as usize] = *pair;
            *cursor += 1;
        }
        Ok(())
    }
}
