//! The clues that a set of groups touches but does not cover.

use crate::deduce::Network;

/// A clue, and how much of its room lies in some set of groups: for an ordinary clue, how many of its cells.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Touch {
    pub clue: u32,
    pub inside: u32,
}

/// The boundary of a single group, in order of clue.
#[inline]
pub(crate) fn of_group(network: &Network, group: usize) -> impl Iterator<Item = Touch> {
    let own = &network.groups[group];
    let touches = network.terms(group).iter().map(|&term| Touch { clue: term.clue, inside: own.share(term) });
    touches.filter(|touch| network.demands[touch.clue as usize].room > touch.inside)
}

/// Appends the boundary of the union of two disjoint sets to `union`. `shared` hears of each clue
/// that both touch, with its room on the left and on the right.
#[inline(always)]
pub(crate) fn unite(
    room: impl Fn(u32) -> u32,
    (left, right): (&[Touch], &[Touch]),
    union: &mut Vec<Touch>,
    mut shared: impl FnMut(u32, u32, u32),
) {
    let (mut i, mut j) = (0, 0);
    while let (Some(&a), Some(&b)) = (left.get(i), right.get(j)) {
        i += usize::from(a.clue <= b.clue);
        j += usize::from(b.clue <= a.clue);
        if a.clue != b.clue {
            union.push(if a.clue < b.clue { a } else { b });
            continue;
        }
        shared(a.clue, a.inside, b.inside);
        if a.inside + b.inside < room(a.clue) {
            union.push(Touch { clue: a.clue, inside: a.inside + b.inside });
        }
    }
    // One side is used up. The rest is short, and a loop beats a call to copy it.
    for &touch in if i < left.len() { &left[i..] } else { &right[j..] } {
        union.push(touch);
    }
}
