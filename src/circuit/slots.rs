//! Where each clue's partial sum sits in a state's key.
//!
//! A clue keeps one slot from the leaves up to the join that closes it, so that joining two states
//! is adding their keys. Slots are handed out from the root down; the clues form subtrees of the
//! tree, so this uses no more slots than the busiest join has clues.

use crate::deduce::{Component, Network};
use crate::plan::Join;
use crate::plan::boundary::{self, Touch};
use crate::problem::{Segment, refill};

/// The slots of one component.
#[derive(Debug, Default)]
pub(super) struct Slots {
    /// Words in a key.
    pub words: usize,
    /// Bits in a slot: enough for any clue's sum, and one above them to show an overflow.
    pub bits: u32,
    /// By clue, from the component's first: the word, and the place of the slot's lowest bit.
    places: Vec<(u32, u32)>,
    first_clue: usize,
    /// By node.
    boundaries: Vec<Segment>,
    touches: Vec<Touch>,
    /// By join: the clues that both children touch, with the room that they have together.
    shared_runs: Vec<Segment>,
    shared: Vec<Touch>,
    scratch: Vec<Touch>,
    slot_of: Vec<u32>,
    /// By slot: the last join at which it was seen in use.
    used_at: Vec<u32>,
}

impl Slots {
    pub fn assign(&mut self, network: &Network, component: &Component, joins: &[Join]) {
        self.first_clue = component.clues.start;
        self.find_boundaries(network, component, joins);
        let most = network.demands[component.clues.clone()].iter().map(|demand| demand.most).max();
        self.bits = most.unwrap_or(0).max(1).ilog2() + 2;
        let per_word = 64 / self.bits;
        self.places.clear();
        if component.clues.len() <= per_word as usize {
            self.words = 1;
            self.places.extend((0..component.clues.len() as u32).map(|slot| (0, slot * self.bits)));
        } else {
            self.share_slots(network, component, joins.len());
            self.words = self.used_at.len().div_ceil(per_word as usize).max(1);
            self.places
                .extend(self.slot_of.iter().map(|slot| (slot / per_word, slot % per_word * self.bits)));
        }
    }

    fn find_boundaries(&mut self, network: &Network, component: &Component, joins: &[Join]) {
        self.boundaries.clear();
        self.touches.clear();
        self.shared_runs.clear();
        self.shared.clear();
        for group in component.groups.clone() {
            let start = self.touches.len();
            boundary::of_group(network, group).for_each(|touch| self.touches.push(touch));
            self.boundaries.push(Segment::between(start, self.touches.len()));
        }
        for join in joins {
            let [left, right] = join.map(|child| &self.touches[self.boundaries[child as usize].range()]);
            let (start, shared_start) = (self.touches.len(), self.shared.len());
            let room = |clue: u32| network.demands[clue as usize].room;
            boundary::unite(room, (left, right), &mut self.scratch, |clue, a, b| {
                self.shared.push(Touch { clue, inside: a + b });
            });
            self.touches.append(&mut self.scratch);
            self.boundaries.push(Segment::between(start, self.touches.len()));
            self.shared_runs.push(Segment::between(shared_start, self.shared.len()));
        }
    }

    fn share_slots(&mut self, network: &Network, component: &Component, joins: usize) {
        refill(&mut self.slot_of, component.clues.len(), 0);
        self.used_at.clear();
        for join in (0..joins).rev() {
            for touch in &self.touches[self.boundaries[component.groups.len() + join].range()] {
                self.used_at[self.slot_of[touch.clue as usize - self.first_clue] as usize] = join as u32;
            }
            for touch in &self.shared[self.shared_runs[join].range()] {
                if touch.inside == network.demands[touch.clue as usize].room {
                    let free = self.used_at.iter().position(|&at| at != join as u32).unwrap_or_else(|| {
                        self.used_at.push(0);
                        self.used_at.len() - 1
                    });
                    self.used_at[free] = join as u32;
                    self.slot_of[touch.clue as usize - self.first_clue] = free as u32;
                }
            }
        }
    }

    /// The word and shift of a clue's slot.
    #[inline]
    pub fn place(&self, clue: u32) -> (usize, u32) {
        let (word, shift) = self.places[clue as usize - self.first_clue];
        (word as usize, shift)
    }

    #[inline]
    pub fn boundary(&self, node: usize) -> &[Touch] {
        &self.touches[self.boundaries[node].range()]
    }

    #[inline]
    pub fn shared(&self, join: usize) -> &[Touch] {
        &self.shared[self.shared_runs[join].range()]
    }
}
