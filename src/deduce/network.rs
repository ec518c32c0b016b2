//! What is left to count. Cells of one kind with the same weights in the same clues form a *group*, and groups that
//! clues link form a *component*. Cells of the common kind that are under no clue are the *interior*.

use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashMap;

use super::Kind;
use crate::problem::{Domain, Domains, NONE, Segment, Value};

/// Groups and clues that no clue links to any others.
#[derive(Debug, Clone)]
pub(crate) struct Component {
    pub groups: Range<usize>,
    pub clues: Range<usize>,
}

/// A clue over groups. Its sum is counted from the least that its cells can add up to, so it is from 0 to `room`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Demand {
    /// The least and the greatest sum that it allows.
    pub least: u32,
    pub most: u32,
    pub room: u32,
}

impl Demand {
    /// The least and the most that groups with `inside` of the clue's room can add to it.
    #[inline]
    pub fn bounds(self, inside: u32) -> (u32, u32) {
        (self.least.saturating_sub(self.room - inside), self.most.min(inside))
    }

    #[inline]
    pub fn is_exact(self) -> bool {
        self.least == self.most
    }
}

/// A group's part in a clue.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Term {
    pub clue: u32,
    /// What each mine adds to the clue's sum.
    pub weight: i32,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Group {
    pub size: u32,
    /// A place in [`Network::kinds`], or [`NONE`] for cells that hold one mine or none, with equal weights.
    pub(super) kind: u32,
    pub(super) terms: Segment,
    /// The mines that its cells can hold, whatever the clues.
    pub low: u32,
    pub high: u32,
    /// The same, going by each of its clues alone. `fewest` may exceed `most`.
    pub fewest: u32,
    pub most: u32,
}

impl Group {
    /// The most that the group can add to a clue.
    #[inline]
    pub fn share(&self, term: Term) -> u32 {
        term.weight.unsigned_abs() * (self.high - self.low)
    }

    /// What it adds with so many mines.
    #[inline]
    pub fn amount(&self, term: Term, mines: u32) -> u32 {
        term.weight.unsigned_abs() * if term.weight > 0 { mines - self.low } else { self.high - mines }
    }
}

/// Each component is contiguous, and in breadth-first order. A *class* is a group or, past the last of them, the
/// interior.
#[derive(Debug, Default)]
pub(crate) struct Network {
    pub components: Vec<Component>,
    pub groups: Vec<Group>,
    /// By clue.
    pub demands: Vec<Demand>,
    /// Every grouped cell, with its group.
    pub cells: Vec<(u32, u32)>,
    /// What is known of each cell without counting.
    pub values: Vec<Value>,
    pub domains: Domains,
    pub kinds: Vec<Kind>,
    /// The problem's total. With one, layouts are told apart by their number of mines.
    pub total: Option<usize>,
    /// The mines on the known cells, the most that the groups can hold, and the cells of the interior.
    pub known_mines: u32,
    pub capacity: u32,
    pub interior: u32,
    pub(super) common_kind: u32,
    pub(super) terms: Vec<Term>,
    /// By clue, if it is not exact: the sums that it allows.
    pub(super) sums: FxHashMap<u32, Vec<RangeInclusive<u32>>>,
}

impl Network {
    /// The clues over a group, in increasing order.
    #[inline]
    pub fn terms(&self, group: usize) -> &[Term] {
        &self.terms[self.groups[group].terms.range()]
    }

    /// The kind of a class, unless its cells hold one mine or none, with equal weights.
    #[inline]
    pub fn kind(&self, class: usize) -> Option<&Kind> {
        self.kinds.get(self.groups.get(class).map_or(self.common_kind, |it| it.kind) as usize)
    }

    #[inline]
    pub fn domain(&self, class: usize) -> Domain {
        self.kind(class).map_or(Domain::BINARY, |kind| kind.domain)
    }

    /// The most mines that an unknown cell can hold.
    pub fn most_mines(&self) -> u32 {
        self.kinds.iter().map(|kind| kind.domain.most()).max().unwrap_or(1)
    }

    /// Whether any layout weighs anything but one.
    pub fn is_weighted(&self) -> bool {
        self.kinds.iter().any(Kind::is_weighted)
    }

    /// Whether `cells` of a group's cells can hold so many mines.
    #[inline]
    pub fn can_hold(&self, group: usize, cells: u32, mines: u32) -> bool {
        match self.kind(group).filter(|kind| kind.domain != Domain::BINARY) {
            Some(kind) => kind.sums(cells) >> mines & 1 == 1,
            None => mines <= cells,
        }
    }

    /// The partial sum that stands for `sum`, on groups with `inside` of the room of a clue that is not exact; `None`
    /// if no sum that it leads to is allowed. Sums that lead only into one allowed range have the same future, so its
    /// least stands for them all.
    pub fn standing_for(&self, clue: u32, inside: u32, sum: u32) -> Option<u32> {
        let (allowed, reach) = (&self.sums[&clue], sum + self.demands[clue as usize].room - inside);
        let next = allowed.get(allowed.partition_point(|range| *range.end() < sum))?;
        (*next.start() <= reach).then_some(if reach <= *next.end() { sum.min(*next.start()) } else { sum })
    }

    /// The mines that the total leaves for the unknown cells, unless no number of them could make it up.
    pub fn mines_left(&self) -> Option<u32> {
        let left = u32::try_from(self.total?).ok()?.checked_sub(self.known_mines)?;
        (left <= self.capacity + self.interior).then_some(left)
    }

    /// By cell: its class, or [`NONE`] if it is known.
    pub fn classes(&self) -> Vec<u32> {
        let class = |&value: &Value| if value == Value::Unknown { self.groups.len() as u32 } else { NONE };
        let mut classes = Vec::from_iter(self.values.iter().map(class));
        self.cells.iter().for_each(|&(cell, group)| classes[cell as usize] = group);
        classes
    }

    /// By group: one of its cells.
    pub fn first_cells(&self) -> Vec<u32> {
        let mut first = vec![NONE; self.groups.len()];
        self.cells.iter().rev().for_each(|&(cell, group)| first[group as usize] = cell);
        first
    }

    /// By class: one of its cells, or [`NONE`] for an empty interior.
    pub fn watched_cells(&self) -> Vec<u32> {
        self.members().iter().map(|cells| cells.first().copied().unwrap_or(NONE)).collect()
    }

    /// By class: its cells.
    pub fn members(&self) -> Vec<Vec<u32>> {
        let mut members = vec![Vec::new(); self.groups.len() + 1];
        let classed = (0..).zip(self.classes()).filter(|&(_, class)| class != NONE);
        classed.for_each(|(cell, class)| members[class as usize].push(cell));
        members
    }

    /// By cell: the mines that it is known to hold, and none if it is unknown.
    pub fn known_layout(&self) -> Vec<u8> {
        let mines = |(cell, &value): (usize, &Value)| self.domains.of(cell, value).only().unwrap_or(0) as u8;
        self.values.iter().enumerate().map(mines).collect()
    }
}
