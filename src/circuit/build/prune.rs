//! Dropping dead states while a circuit is still being built. On a wide board most states fit the clues below them
//! and yet lead nowhere, which the next few joins show.

use super::JoinContext;
use crate::budget::Limit;
use crate::circuit::NodeKind;
use crate::memory::reserve_filled;
use crate::problem::{NONE, Segment};

impl JoinContext<'_> {
    /// Drops each state of the component's joins that no unjoined node uses, with its pairs and its key. The
    /// others keep their order. A leaf keeps all its states, since their places say how many mines they hold.
    pub(super) fn prune<K>(&mut self, keys: &mut Vec<K>) -> Result<(), Limit> {
        let (circuit, first_node, first) = (&mut *self.circuit, self.first_node, self.first_state);
        // By state: `NONE` if it is dead, and otherwise, in the end, its new number.
        let (mut numbers, mut is_joined) = (Vec::new(), vec![false; circuit.nodes.len() - first_node]);
        reserve_filled(&mut numbers, circuit.state_count() - first, NONE)?;
        for (at, node) in circuit.nodes[first_node..].iter().enumerate().rev() {
            let states = node.states.range();
            let NodeKind::Join(children) = node.kind else {
                numbers[states.start - first..states.end - first].fill(0);
                continue;
            };
            children.iter().for_each(|&child| is_joined[child as usize - first_node] = true);
            for state in states {
                if numbers[state - first] != NONE || !is_joined[at] {
                    numbers[state - first] = 0;
                    circuit.pairs_of(state).iter().flatten().for_each(|&it| numbers[it as usize - first] = 0);
                }
            }
        }
        let (mut kept_states, mut start) = (first, circuit.pair_starts[first] as usize);
        let mut kept_pairs = start;
        for node in &mut circuit.nodes[first_node..] {
            let first_kept = kept_states;
            for state in node.states.range() {
                let end = circuit.pair_starts[state + 1] as usize;
                if numbers[state - first] != NONE {
                    for at in start..end {
                        circuit.pairs[kept_pairs] = circuit.pairs[at].map(|it| numbers[it as usize - first]);
                        kept_pairs += 1;
                    }
                    numbers[state - first] = kept_states as u32;
                    keys.swap(kept_states - first, state - first);
                    kept_states += 1;
                    circuit.pair_starts[kept_states] = kept_pairs as u32;
                }
                start = end;
            }
            node.states = Segment::between(first_kept, kept_states);
        }
        keys.truncate(kept_states - first);
        circuit.pair_starts.truncate(kept_states + 1);
        circuit.pairs.truncate(kept_pairs);
        self.progress.pruned = (self.progress.joins, kept_pairs);
        self.budget.check()
    }
}
