//! Carrying out a plan: joining tables of states, and recording the joins as a circuit.

mod buckets;
mod lookahead;
mod prune;

use buckets::Buckets;

use super::key::{Gate, Key};
use super::slots::Slots;
use super::{BUILDING_SHARE, Circuit, Node, NodeKind};
use crate::budget::{Budget, Limit};
use crate::context::Context;
use crate::deduce::{Component, Network};
use crate::memory::{reserve, reserve_filled};
use crate::plan::{BuildProgress, Join, Plan};
use crate::problem::{NONE, Segment};

/// Up to this many states on the smaller side, every pair is tried; past it, they are indexed.
const TRY_ALL_STATES: usize = 6;
/// Up to this many pairs, equal keys are found by comparing; past it, by hashing.
const COMPARE_PAIRS: usize = 12;
/// Pairs found between looks at the clock and at memory.
const BATCH: usize = 1 << 14;
/// From this many states on the larger side, a join is made in buckets.
const LARGE_STATES: u32 = 1024;
/// A component is pruned when its pairs have doubled, and grown by this many besides.
const PRUNE_PAIRS: usize = 1 << 18;

#[derive(Debug, Default)]
pub(crate) struct Builder {
    slots: Slots,
    narrow: Tables<[u64; 1]>,
    /// Of the last build.
    pub progress: BuildProgress,
}

/// Hears of the progress before each large join, and may stop the build.
type Watch<'a> = dyn FnMut(BuildProgress) -> Result<(), Limit> + 'a;

/// The buffers for one kind of key.
#[derive(Debug, Default)]
struct Tables<K> {
    /// By state, from the component's first.
    keys: Vec<K>,
    /// The pairs of the current join, with the keys and then the numbers of their states.
    found: Vec<(K, [u32; 2])>,
    numbered: Vec<(u32, [u32; 2])>,
    /// Hash tables: the smaller child's states by offer, chained, and the new states by key.
    offers: Vec<u32>,
    chain: Vec<u32>,
    index: Vec<u32>,
    since_check: usize,
    buckets: Buckets<K>,
}

/// What the joins of one component share.
struct JoinContext<'a> {
    network: &'a Network,
    component: &'a Component,
    slots: &'a Slots,
    circuit: &'a mut Circuit,
    budget: &'a Budget,
    first_node: usize,
    first_state: usize,
    parallel: bool,
    progress: &'a mut BuildProgress,
}

impl JoinContext<'_> {
    fn key_bytes<K>(slots: &Slots) -> usize {
        size_of::<K>() + if slots.words > 8 { 8 * slots.words + 16 } else { 0 }
    }

    /// The places of a node's keys.
    fn keys_of(&self, node: u32) -> std::ops::Range<usize> {
        let states = self.circuit.nodes[node as usize].states.range();
        states.start - self.first_state..states.end - self.first_state
    }

    /// The memory that the circuit takes, with so many keys.
    fn bytes<K>(&self, keys: usize) -> usize {
        self.circuit.bytes() + keys * Self::key_bytes::<K>(self.slots)
    }

    /// Reports progress, and checks the clock.
    fn report(&self) -> Result<(), Limit> {
        let nodes = 2 * self.network.groups.len();
        self.budget.report(BUILDING_SHARE * self.circuit.nodes.len() as f64 / nodes as f64);
        self.budget.check()
    }
}

impl Builder {
    /// Builds the circuit. Returns whether any layout fits the clues.
    pub fn build(
        &mut self,
        network: &Network,
        plan: &Plan,
        circuit: &mut Circuit,
        Context { budget, parallel, .. }: Context,
        watch: &mut Watch,
    ) -> Result<bool, Limit> {
        circuit.clear();
        (self.narrow.since_check, self.progress) = Default::default();
        for (index, component) in network.components.iter().enumerate() {
            let joins = plan.tree(network, index);
            self.slots.assign(network, component, joins);
            let (first_node, first_state) = (circuit.nodes.len(), circuit.state_count());
            let (slots, progress) = (&self.slots, &mut self.progress);
            let context = JoinContext {
                network,
                component,
                slots,
                circuit,
                budget,
                first_node,
                first_state,
                parallel,
                progress,
            };
            let possible = match self.slots.words {
                1 => self.narrow.build(context, joins, watch),
                2 => Tables::<[u64; 2]>::default().build(context, joins, watch),
                3..=8 => Tables::<[u64; 8]>::default().build(context, joins, watch),
                _ => Tables::<Vec<u64>>::default().build(context, joins, watch),
            }?;
            if !possible {
                return Ok(false);
            }
            // A group that no clue ties to another may have several states, and a component must end in one.
            if joins.is_empty() && circuit.state_count() - first_state > 1 {
                circuit.push_empty_group();
                circuit.push_whole_join([first_node, first_node + 1]);
            }
            circuit.components.push(first_node..circuit.nodes.len());
        }
        if self.narrow.keys.capacity().max(circuit.pair_starts.capacity()) > 1 << 16 {
            // Evaluation needs the room, and the memory limit counts only the pairs that pruning has left.
            self.narrow = Tables::default();
            circuit.pairs.shrink_to_fit();
            circuit.pair_starts.shrink_to_fit();
        }
        circuit.multiply_components();
        circuit.lay_out(network.total.is_some()).map(|()| true)
    }
}

impl<K: Key> Tables<K> {
    fn build(&mut self, mut context: JoinContext, joins: &[Join], watch: &mut Watch) -> Result<bool, Limit> {
        self.keys.clear();
        self.found.clear();
        self.buckets.closing_joins.clear();
        for group in context.component.groups.clone() {
            self.add_leaf(&mut context, group)?;
        }
        // Where the component's pairs start, and where they ended after it was last pruned.
        let [first, mut kept] = [context.circuit.pairs.len(); 2];
        for (index, join) in joins.iter().enumerate() {
            let gate = Gate::new(context.network, context.slots, context.slots.shared(index));
            let mut children = join.map(|child| child + context.first_node as u32);
            let states = |child: u32| context.circuit.nodes[child as usize].states.len;
            if states(children[0]) < states(children[1]) {
                children.swap(0, 1);
            }
            let mut before = context.circuit.pairs.len();
            if states(children[0]) < LARGE_STATES {
                self.add_join(&mut context, children, &gate)?;
            } else {
                if before - kept > kept - first + PRUNE_PAIRS {
                    context.prune(&mut self.keys)?;
                    [before, kept] = [context.circuit.pairs.len(); 2];
                }
                context.progress.next = self.expected_pairs(&context, children, &gate)?;
                watch(*context.progress)?;
                let states = context.circuit.state_count();
                let mut joined = self.add_large_join(&mut context, (index, children), &gate);
                if joined == Err(Limit::Memory) && before - kept > (kept - first) / 16 {
                    context.circuit.pairs.truncate(before);
                    context.circuit.pair_starts.truncate(states + 1);
                    self.keys.truncate(states - context.first_state);
                    context.prune(&mut self.keys)?;
                    [before, kept] = [context.circuit.pairs.len(); 2];
                    joined = self.add_large_join(&mut context, (index, children), &gate);
                }
                joined?;
            }
            context.progress.found += context.circuit.pairs.len() - before;
            (context.progress.joins, context.progress.next) = (context.progress.joins + 1, 0);
        }
        if !self.buckets.closing_joins.is_empty() {
            context.prune(&mut self.keys)?;
        }
        Ok(context.circuit.nodes.last().is_some_and(|root| root.states.len > 0))
    }

    #[inline]
    fn add_leaf(&mut self, context: &mut JoinContext, index: usize) -> Result<(), Limit> {
        let JoinContext { network, slots, circuit, .. } = context;
        let (group, start, first) =
            (&network.groups[index], circuit.state_count(), circuit.fillings.len() as u32);
        let key_of = |mines: u32| {
            let mut key = K::zero(slots.words);
            for &term in network.terms(index) {
                let (demand, inside) = (network.demands[term.clue as usize], group.share(term));
                let sum = group.amount(term, mines);
                let sum =
                    if demand.is_exact() { sum } else { network.standing_for(term.clue, inside, sum)? };
                if inside < demand.room {
                    let (word, shift) = slots.place(term.clue);
                    key.as_mut()[word] |= u64::from(sum) << shift;
                }
            }
            (network.kinds.is_empty() || network.can_hold(index, group.size, mines)).then_some(key)
        };
        for (mines, key) in (group.fewest..group.most + 1).filter_map(|mines| Some((mines, key_of(mines)?))) {
            self.keys.push(key);
            circuit.fillings.push(mines);
            circuit.pair_starts.push(circuit.pairs.len() as u32);
        }
        let states = Segment::between(start, circuit.state_count());
        circuit.nodes.push(Node { kind: NodeKind::Leaf { group: index as u32, first }, states });
        self.account(context, states.len as usize)
    }

    /// The larger child is first.
    #[inline]
    fn add_join(&mut self, context: &mut JoinContext, children: Join, gate: &Gate<K>) -> Result<(), Limit> {
        let [larger, smaller] = children.map(|child| context.circuit.nodes[child as usize].states);
        let first_key = self.keys.len();
        self.numbered.clear();
        self.index.clear();
        if smaller.len as usize > TRY_ALL_STATES {
            self.index_offers(context.first_state, smaller, gate)?;
        }
        let mut next = larger.range();
        while !next.is_empty() {
            self.find_pairs(context.first_state, &mut next, smaller, gate);
            let count = self.found.len();
            self.number_states(first_key, larger.len as usize, next.is_empty())?;
            self.account(context, count + 1)?;
        }
        let states = Segment::between(context.first_state + first_key, context.first_state + self.keys.len());
        context.circuit.nodes.push(Node { kind: NodeKind::Join(children), states });
        self.record(context.circuit, states.len as usize)
    }

    fn index_offers(&mut self, first_state: usize, states: Segment, gate: &Gate<K>) -> Result<(), Limit> {
        reserve_filled(&mut self.offers, (2 * states.len as usize).next_power_of_two(), NONE)?;
        reserve_filled(&mut self.chain, states.len as usize, NONE)?;
        let shift = 64 - self.offers.len().ilog2();
        for offset in (0..states.len).rev() {
            let key = &self.keys[(states.start + offset) as usize - first_state];
            let head = &mut self.offers[gate.offer(key).hash(shift)];
            self.chain[offset as usize] = std::mem::replace(head, offset);
        }
        Ok(())
    }

    /// Takes states of the larger child from `next` until a batch of pairs is found.
    #[inline]
    fn find_pairs(
        &mut self,
        first_state: usize,
        next: &mut std::ops::Range<usize>,
        smaller: Segment,
        gate: &Gate<K>,
    ) {
        let partners = &self.keys[smaller.start as usize - first_state..][..smaller.len as usize];
        let mut tried = 0;
        for left in next.by_ref() {
            let key = &self.keys[left - first_state];
            let mut try_pair = |offset: u32| {
                let (joined, fits) = gate.join(key, &partners[offset as usize]);
                // Whether a pair fits is unpredictable, so it is written either way.
                self.found.push((joined, [left as u32, smaller.start + offset]));
                self.found.truncate(self.found.len() - usize::from(!fits));
                tried += 1;
            };
            if partners.len() <= TRY_ALL_STATES {
                (0..smaller.len).for_each(try_pair);
            } else {
                let mut offset = self.offers[gate.wanted(key).hash(64 - self.offers.len().ilog2())];
                while offset != NONE {
                    try_pair(offset);
                    offset = self.chain[offset as usize];
                }
            }
            if tried >= BATCH {
                break;
            }
        }
    }

    /// Gives each found pair the number of its state, adding the states that are new.
    #[inline]
    fn number_states(&mut self, first_key: usize, expected: usize, last_batch: bool) -> Result<(), Limit> {
        reserve(&mut self.numbered, self.found.len())?;
        reserve(&mut self.keys, self.found.len())?;
        if last_batch && self.index.is_empty() && self.found.len() <= COMPARE_PAIRS {
            for (key, pair) in self.found.drain(..) {
                let known = &self.keys[first_key..];
                let state = known.iter().position(|other| *other == key).unwrap_or(known.len());
                if state == known.len() {
                    self.keys.push(key);
                }
                self.numbered.push((state as u32, pair));
            }
            return Ok(());
        }
        let most_states = self.keys.len() - first_key + self.found.len();
        if 2 * most_states >= self.index.len() {
            self.grow_index(first_key, most_states.max(expected))?;
        }
        let (shift, mask) = (64 - self.index.len().ilog2(), self.index.len() - 1);
        for (key, pair) in self.found.drain(..) {
            let mut at = key.hash(shift);
            while self.index[at] != NONE && self.keys[first_key + self.index[at] as usize] != key {
                at = (at + 1) & mask;
            }
            if self.index[at] == NONE {
                self.index[at] = (self.keys.len() - first_key) as u32;
                self.keys.push(key);
            }
            self.numbered.push((self.index[at], pair));
        }
        Ok(())
    }

    fn grow_index(&mut self, first_key: usize, states: usize) -> Result<(), Limit> {
        reserve_filled(&mut self.index, (3 * states + 2).next_power_of_two(), NONE)?;
        let (shift, mask) = (64 - self.index.len().ilog2(), self.index.len() - 1);
        for (state, key) in self.keys[first_key..].iter().enumerate() {
            let mut at = key.hash(shift);
            while self.index[at] != NONE {
                at = (at + 1) & mask;
            }
            self.index[at] = state as u32;
        }
        Ok(())
    }

    /// Appends the join's pairs to the circuit, sorted by state.
    #[inline]
    fn record(&mut self, circuit: &mut Circuit, states: usize) -> Result<(), Limit> {
        let (first_pair, first_start) = (circuit.pairs.len(), circuit.pair_starts.len());
        circuit.make_room(states, self.numbered.len())?;
        if states == self.numbered.len() {
            circuit.pairs.extend(self.numbered.iter().map(|&(_, pair)| pair));
            circuit.pair_starts.extend((1..states + 1).map(|count| (first_pair + count) as u32));
            return Ok(());
        }
        circuit.pairs.resize(first_pair + self.numbered.len(), [0; 2]);
        circuit.pair_starts.resize(first_start + states, 0);
        // Each entry counts a state's pairs, then is their start, and ends as the next one's start.
        let cursors = &mut circuit.pair_starts[first_start..];
        self.numbered.iter().for_each(|&(state, _)| cursors[state as usize] += 1);
        let mut start = first_pair as u32;
        cursors.iter_mut().for_each(|cursor| start += std::mem::replace(cursor, start));
        for &(state, pair) in &self.numbered {
            circuit.pairs[cursors[state as usize] as usize] = pair;
            cursors[state as usize] += 1;
        }
        Ok(())
    }

    /// Notes work done, and now and then checks the limits.
    #[inline]
    fn account(&mut self, context: &JoinContext, work: usize) -> Result<(), Limit> {
        self.since_check += work;
        if self.since_check < BATCH / 4 {
            return Ok(());
        }
        self.since_check = 0;
        let join = self.numbered.len() * 20 + (self.index.len() + self.offers.len() + self.chain.len()) * 4;
        context.budget.require(context.bytes::<K>(self.keys.len()) + join)?;
        context.report()
    }
}
