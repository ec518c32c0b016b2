//! Simplifying pairs of clues, which breaks large components up before they are counted.

use super::{ClueId, Contradiction, Fact, System, Value, Variable};

impl System {
    /// Until nothing changes: settles the cells that two overlapping ordinary clues force, and subtracts a
    /// clue from any that contains it. The layouts stay the same, but clues no longer read as given.
    pub fn simplify_pairs(&mut self) -> Result<(), Contradiction> {
        let mut pending: Vec<ClueId> = self.clues().rev().collect();
        let mut queued = vec![true; pending.len()];
        let mut overlaps = vec![0; pending.len()];
        let (mut partners, mut scratch) = (Vec::new(), Vec::new());
        self.touched.clear();
        while let Some(clue) = pending.pop() {
            queued[clue] = false;
            for other in self.neighbours(clue) {
                if overlaps[other] == 0 && other != clue {
                    partners.push(other);
                }
                overlaps[other] += 1;
            }
            overlaps[clue] = 0;
            // A change makes the other overlaps stale, so the clue is looked at again.
            let mut changed = false;
            for other in partners.drain(..) {
                let shared = std::mem::take(&mut overlaps[other]);
                changed = changed
                    || shared > 1
                        && self.need(clue).min(self.need(other)) >= 0
                        && (self.simplify(clue, other, shared, &mut scratch)
                            || self.simplify(other, clue, shared, &mut scratch));
            }
            if changed {
                self.propagate(Value::combined)?;
                for clue in self.touched.drain(..).chain([clue]) {
                    if !std::mem::replace(&mut queued[clue], true) {
                        pending.push(clue);
                    }
                }
            }
        }
        Ok(())
    }

    /// The places of each two ordinary clues that force cells together, with those cells. It changes nothing.
    pub fn tight_pairs(&self) -> Vec<([usize; 2], Vec<Fact>)> {
        let mut pairs = Vec::new();
        for (rich, poor) in
            self.clues().flat_map(|clue| self.neighbours(clue).map(move |other| (clue, other)))
        {
            let excess = self.need(rich) - self.need(poor);
            if rich != poor && excess >= 0 && excess as usize == self.members_outside(rich, poor).count() {
                let only = |a, b, mine| self.members_outside(a, b).map(move |it| (self.cell(it), mine));
                let facts = Vec::from_iter(only(rich, poor, true).chain(only(poor, rich, false)));
                let places = [rich.0.min(poor.0) as usize, rich.0.max(poor.0) as usize];
                pairs.extend((!facts.is_empty()).then_some((places, facts)));
            }
        }
        pairs
    }

    /// Acts on what `outer` learns from `inner`, with which it shares `shared` variables.
    #[inline]
    fn simplify(&mut self, outer: ClueId, inner: ClueId, shared: i32, scratch: &mut Vec<Variable>) -> bool {
        let outer_only = self.members(outer).len() as i32 - shared;
        let inner_only = self.members(inner).len() as i32 - shared;
        if inner_only == 0 {
            for at in 0..shared as usize {
                self.detach(outer, self.members(inner)[at]);
            }
            self.reduce_need(outer, self.need(inner));
            return true;
        }
        // The shared cells hold at most what `inner` needs, so `outer` needs the excess elsewhere.
        // If that fills its own cells, the shared ones use up `inner`.
        if outer_only == 0 || self.need(outer) - self.need(inner) < outer_only {
            return false;
        }
        for (clue, other, mine) in [(outer, inner, true), (inner, outer, false)] {
            scratch.clear();
            scratch.extend(self.members_outside(clue, other));
            for &variable in scratch.iter() {
                self.assign(variable, Value::combined(mine));
            }
        }
        true
    }
}
