//! The propagator: single-clue deduction (models 1 and 2) on what is left of a problem, with undo.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{ClueId, Constraint, Domains, NONE, Problem, Segment, Value, Variable, refill};

/// The need of a constraint that is no ordinary clue. It looks broken at every change, and so ordinary clues pay
/// nothing for the others' sake.
pub(super) const IRREGULAR: i32 = i32::MIN / 2;

/// The clues cannot all hold; the trouble showed at this one.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Contradiction(pub ClueId);

#[derive(Debug, Clone, Copy)]
struct OpenClue {
    members: Segment,
    need: i32,
}

/// The unknown cells under clues, called variables, and what each clue still needs of them.
///
/// A variable leaves its clues when it is assigned, so every list holds only what is still open.
#[derive(Debug, Default)]
pub(crate) struct System {
    /// By cell.
    pub values: Vec<Value>,
    pub domains: Domains,
    /// The constraints that are not ordinary clues, and those of them that changed, the shortest first.
    pub(super) constraints: FxHashMap<u32, Constraint>,
    stirred: BTreeSet<(u32, u32)>,
    cell_of: Vec<u32>,
    variable_of: Vec<u32>,
    clues: Vec<OpenClue>,
    members: Vec<Variable>,
    occurrence_segments: Vec<Segment>,
    occurrences: Vec<ClueId>,
    /// The assigned variables, in order, each with the number of clues that it left.
    trail: Vec<(Variable, u32)>,
    /// Clues that changed since single-clue deduction last saw them.
    changed: Vec<ClueId>,
    /// Clues that changed at all since this was last drained.
    pub touched: Vec<ClueId>,
}

impl System {
    /// Takes on a problem and applies single clues until nothing changes.
    pub fn load(&mut self, problem: &Problem) -> Result<(), Contradiction> {
        self.values.clone_from(&problem.values);
        refill(&mut self.variable_of, problem.cell_count(), NONE);
        self.cell_of.clear();
        self.clues.clear();
        self.members.clear();
        self.occurrence_segments.clear();
        self.trail.clear();
        self.changed.clear();
        self.touched.clear();
        self.constraints.clear();
        self.stirred.clear();
        self.load_domains(problem)?;
        for index in 0..problem.clue_count() {
            self.load_clue(problem.clue(index));
        }
        for index in problem.irregular_clues() {
            self.constraints.insert(index as u32, problem.constraint(index));
            self.set_need(ClueId(index as u32), IRREGULAR);
        }
        self.index_occurrences();
        self.propagate(Value::single)
    }

    #[inline]
    fn load_clue(&mut self, (cells, mines): (&[u32], usize)) {
        let start = self.members.len();
        let mut need = mines as i32;
        for &cell in cells {
            let value = self.values[cell as usize];
            if value != Value::Unknown {
                need -= i32::from(value.is_mine());
                continue;
            }
            let variable = &mut self.variable_of[cell as usize];
            if *variable == NONE {
                *variable = self.cell_of.len() as u32;
                self.cell_of.push(cell);
                self.occurrence_segments.push(Segment::default());
            }
            self.occurrence_segments[Variable(*variable)].len += 1;
            self.members.push(Variable(*variable));
        }
        let members = Segment::between(start, self.members.len());
        if need <= 0 || need >= members.len as i32 {
            self.changed.push(ClueId(self.clues.len() as u32));
        }
        self.clues.push(OpenClue { members, need });
    }

    fn index_occurrences(&mut self) {
        let mut start = 0;
        for segment in &mut self.occurrence_segments {
            (*segment, start) = (Segment { start, len: 0 }, start + segment.len);
        }
        refill(&mut self.occurrences, self.members.len(), ClueId(0));
        for (id, clue) in self.clues().zip(&self.clues) {
            for &variable in &self.members[clue.members.range()] {
                let segment = &mut self.occurrence_segments[variable];
                self.occurrences[segment.range().end] = id;
                segment.len += 1;
            }
        }
    }

    pub fn variables(&self) -> impl ExactSizeIterator<Item = Variable> + use<> {
        (0..self.cell_of.len() as u32).map(Variable)
    }

    pub fn clues(&self) -> impl ExactSizeIterator<Item = ClueId> + DoubleEndedIterator + use<> {
        (0..self.clues.len() as u32).map(ClueId)
    }

    #[inline]
    pub fn cell(&self, variable: Variable) -> usize {
        self.cell_of[variable] as usize
    }

    /// The variable of a cell that is unknown and under a clue.
    pub fn variable(&self, cell: usize) -> Option<Variable> {
        let is_open = self.variable_of[cell] != NONE && self.values[cell] == Value::Unknown;
        is_open.then_some(Variable(self.variable_of[cell]))
    }

    #[inline]
    pub fn members(&self, clue: ClueId) -> &[Variable] {
        &self.members[self.clues[clue].members.range()]
    }

    /// How many of the clue's members are mines.
    #[inline]
    pub fn need(&self, clue: ClueId) -> i32 {
        self.clues[clue].need
    }

    /// The clues that hold a variable: none once it is assigned.
    #[inline]
    pub fn clues_of(&self, variable: Variable) -> &[ClueId] {
        &self.occurrences[self.occurrence_segments[variable].range()]
    }

    #[inline]
    pub fn is_open(&self, variable: Variable) -> bool {
        self.occurrence_segments[variable].len > 0
    }

    /// The clues that share a variable with `clue`, itself included, once for each that they share.
    #[inline]
    pub fn neighbours(&self, clue: ClueId) -> impl Iterator<Item = ClueId> {
        self.members(clue).iter().flat_map(|&variable| self.clues_of(variable)).copied()
    }

    /// The members of `clue` that `other` does not have.
    pub fn members_outside(&self, clue: ClueId, other: ClueId) -> impl Iterator<Item = Variable> {
        self.members(clue).iter().copied().filter(move |&variable| !self.clues_of(variable).contains(&other))
    }

    /// Records a variable's value. Call [`Self::propagate`] afterwards.
    pub fn assign(&mut self, variable: Variable, value: Value) {
        let (cell, segment) = (self.cell(variable), self.occurrence_segments[variable]);
        self.values[cell] = value;
        self.occurrence_segments[variable].len = 0;
        self.trail.push((variable, segment.len));
        for at in segment.range() {
            let id = self.occurrences[at];
            remove(&mut self.members, &mut self.clues[id].members, variable);
            self.reduce_need(id, i32::from(value.is_mine()));
        }
    }

    /// The number of assignments so far, which [`Self::undo_to`] can return to.
    pub fn depth(&self) -> usize {
        self.trail.len()
    }

    /// Takes back the assignments past `depth`, at which propagation had finished. It cannot take back
    /// [`Self::simplify_pairs`], or anything but ordinary clues.
    pub fn undo_to(&mut self, depth: usize) {
        self.changed.clear();
        self.touched.clear();
        for (variable, clues) in self.trail.drain(depth..).rev() {
            let value = std::mem::replace(&mut self.values[self.cell_of[variable] as usize], Value::Unknown);
            self.occurrence_segments[variable].len = clues;
            for &id in &self.occurrences[self.occurrence_segments[variable].range()] {
                self.clues[id].members.len += 1;
                self.clues[id].need += i32::from(value.is_mine());
            }
        }
    }

    /// Takes a variable out of one clue; the caller corrects the need.
    pub(super) fn detach(&mut self, clue: ClueId, variable: Variable) {
        remove(&mut self.members, &mut self.clues[clue].members, variable);
        remove(&mut self.occurrences, &mut self.occurrence_segments[variable], clue);
    }

    pub(super) fn set_need(&mut self, id: ClueId, need: i32) {
        self.clues[id].need = need;
        self.reduce_need(id, 0);
    }

    #[inline]
    pub(super) fn reduce_need(&mut self, id: ClueId, by: i32) {
        let clue = &mut self.clues[id];
        clue.need -= by;
        if clue.need <= 0 || clue.need >= clue.members.len as i32 {
            self.changed.push(id);
        } else {
            self.touched.push(id);
        }
    }

    /// Applies single clues until nothing changes; `label` says how to record what they give.
    pub fn propagate(&mut self, label: fn(bool) -> Value) -> Result<(), Contradiction> {
        loop {
            while let Some(id) = self.changed.pop() {
                let OpenClue { members, need } = self.clues[id];
                if need == 0 || need == members.len as i32 {
                    while let Some(&variable) = self.members(id).last() {
                        self.assign(variable, label(need > 0));
                    }
                } else if need < IRREGULAR / 2 {
                    self.stirred.insert((members.len.max(1).ilog2(), id.0));
                } else if need < 0 || need > members.len as i32 {
                    return Err(Contradiction(id));
                }
            }
            let Some((_, id)) = self.stirred.pop_first() else { return Ok(()) };
            self.narrow(ClueId(id), label)?;
        }
    }
}

/// Swaps `entry` to just past the end of a segment, where undoing finds it. The search is from the end,
/// where propagation takes its variables.
#[inline]
fn remove<T: PartialEq>(entries: &mut [T], segment: &mut Segment, entry: T) {
    let list = &mut entries[segment.range()];
    let at = list.iter().rposition(|other| *other == entry).expect("the two lists mirror each other");
    list.swap(at, list.len() - 1);
    segment.len -= 1;
}
