//! Propagating the constraints that are not ordinary clues, by the least and the most that their sums can be.

use super::system::IRREGULAR;
use super::{ClueId, Constraint, Contradiction, Domain, NONE, Problem, System, Value};

impl System {
    /// Before the clues are loaded: settles the cells whose priors leave them one value.
    pub(super) fn load_domains(&mut self, problem: &Problem) -> Result<(), Contradiction> {
        self.domains.clone_from(&problem.domains);
        for &cell in problem.domains.0.keys() {
            match self.domain(cell) {
                Domain(0) => return Err(Contradiction(ClueId(NONE))),
                domain if self.values[cell] == Value::Unknown => {
                    self.values[cell] = domain.only().map_or(Value::Unknown, |it| Value::single(it > 0));
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub fn domain(&self, cell: usize) -> Domain {
        self.domains.of(cell, self.values[cell])
    }

    /// What a clue asks of its open cells, if it is not an ordinary one.
    #[inline]
    pub fn irregular(&self, clue: ClueId) -> Option<&Constraint> {
        if self.need(clue) < IRREGULAR / 2 { self.constraints.get(&clue.0) } else { None }
    }

    /// The least and the most that a constraint's sum can be.
    pub fn reach(&self, constraint: &Constraint) -> (i64, i64) {
        let reaches = constraint.terms.iter().map(|&(cell, weight)| self.domain(cell).reach(weight));
        reaches.fold((0, 0), |(least, most), (low, high)| (least + low, most + high))
    }

    /// Drops the values with which a constraint's sum cannot be allowed. If there are none, it is cut down to its open
    /// cells, which may leave an ordinary clue or nothing.
    pub(super) fn narrow(&mut self, id: ClueId, label: fn(bool) -> Value) -> Result<(), Contradiction> {
        let Some(constraint) = self.constraints.remove(&id.0) else { return Ok(()) };
        let ((least, most), mut narrowed) = (self.reach(&constraint), Vec::new());
        if !constraint.allows_any(least, most) {
            return Err(Contradiction(id));
        }
        let (mut open, mut known) = (Vec::new(), 0);
        for &(cell, weight) in &constraint.terms {
            let (domain, (low, high)) = (self.domain(cell), self.domain(cell).reach(weight));
            let amount = |mines: u32| weight * i64::from(mines);
            let fits = |&it: &u32| constraint.allows_any(least - low + amount(it), most - high + amount(it));
            narrowed.extend(Some((cell, domain.values().filter(fits).collect())).filter(|it| it.1 != domain));
            if domain.only().is_some() { known += low } else { open.push((cell, weight)) }
        }
        let within =
            constraint.sums.iter().map(|it| least.max(*it.start()) - known..=most.min(*it.end()) - known);
        let rest = Constraint::new(open, within.filter(|range| !range.is_empty()));
        let is_binary = || rest.terms.iter().all(|&(cell, _)| self.domain(cell) == Domain::BINARY);
        if narrowed.is_empty() && rest.sums == [least - known..=most - known] {
            while let Some(&variable) = self.members(id).last() {
                self.detach(id, variable);
            }
            self.set_need(id, 0);
        } else if let Some(mines) = rest.as_clue().filter(|_| narrowed.is_empty() && is_binary()) {
            self.set_need(id, mines as i32);
        } else {
            self.constraints.insert(id.0, rest);
        }
        for (cell, domain) in narrowed {
            let variable = self.variable(cell).filter(|_| domain != Domain(0)).ok_or(Contradiction(id))?;
            self.domains.narrow(cell, domain);
            match domain.only() {
                Some(mines) => self.assign(variable, label(mines > 0)),
                None => self.clues_of(variable).to_vec().into_iter().for_each(|it| self.reduce_need(it, 0)),
            }
        }
        Ok(())
    }

    /// What is left of `problem`, which was loaded: the same layouts, with only the constraints that can still fail.
    pub fn remainder(&self, problem: &Problem) -> Problem {
        let mut rest = problem.with_clues([]);
        (rest.values, rest.domains) = (self.values.clone(), self.domains.clone());
        for clue in self.clues().filter(|&clue| !self.members(clue).is_empty()) {
            let cells = self.members(clue).iter().map(|&variable| self.cell(variable));
            match self.irregular(clue) {
                Some(constraint) => rest.push_constraint(constraint.clone()),
                None => rest.push_clue(cells, self.need(clue) as usize),
            }
        }
        rest
    }
}
