//! The certificate of a whole puzzle or a problem, and its check. Cells and constraints go by their places.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use super::counts::{Rule, Statement, totals};
use super::{Check, Rejection, reject};
use crate::budget::Budget;
use crate::problem::{Constraint, Domain, Puzzle};
use crate::{Error, Options, Result};

const FORMAT: &str = "mineproof-puzzle-certificate";
const VERSION: u32 = 1;

/// A proof that logic alone solves a puzzle, or that it does not.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PuzzleCertificate {
    format: String,
    version: u32,
    pub(crate) solved: bool,
    /// The first click of a game.
    pub(crate) click: Option<usize>,
    /// Whether it is about a level as it starts, in which no decision shows a constraint.
    pub(crate) as_it_starts: bool,
    pub(crate) steps: Vec<PuzzleClaim>,
    pub(crate) contradiction: Option<PuzzleClaim>,
    /// A layout that fits.
    pub(crate) witness: Option<Vec<u8>>,
    /// Each is some changes to the witness, after which it still fits all that is shown.
    pub(crate) variations: Vec<Vec<(usize, u8)>>,
}

/// Cells, each with its mines, that follow from some constraints and the claims before.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PuzzleClaim {
    pub cells: Vec<(usize, u8)>,
    pub constraints: Vec<usize>,
    pub total: bool,
    /// A weighted sum of the constraints, and last of the total, that spares the verifier a search.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub multipliers: Option<Vec<i64>>,
}

impl PuzzleCertificate {
    pub(crate) fn blank(solved: bool, click: Option<usize>) -> Self {
        Self { format: FORMAT.into(), version: VERSION, solved, click, ..Self::default() }
    }

    /// Whether a text is meant as this kind of certificate.
    pub(crate) fn is_marked(text: &str) -> bool {
        text.contains(FORMAT)
    }

    /// Reads a certificate file, without checking its claims.
    ///
    /// # Errors
    /// If the text is not such a certificate, or comes from a later release.
    pub fn from_json(text: &str) -> Result<Self> {
        match serde_json::from_str::<Self>(text) {
            Ok(read) if (read.format.as_str(), read.version) == (FORMAT, VERSION) => Ok(read),
            Ok(read) => {
                Err(format!("it has version {}, and this release reads {FORMAT} {VERSION}", read.version))
            }
            Err(error) => Err(error.to_string()),
        }
        .map_err(|why| Error::Invalid(format!("not a readable certificate of a puzzle or a problem: {why}")))
    }

    /// The text of the certificate file.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a certificate is plain data") + "\n"
    }

    /// Checks it with code that shares no deduction with the engine, and gives the verdict that it proves: whether
    /// logic alone solves the puzzle.
    ///
    /// # Errors
    /// If any part of it does not hold, or a limit stops the check.
    pub fn verify(&self, puzzle: &Puzzle, options: &Options) -> Result<bool, Rejection> {
        if self.click != puzzle.click {
            return reject("the certificate is for another first click");
        }
        let domains = (0..puzzle.problem.cell_count()).map(|cell| puzzle.problem.domain(cell)).collect();
        let mut state = State { puzzle, domains, budget: options.budget() };
        puzzle.click.inspect(|&cell| state.domains[cell] = Domain::of(0));
        for (number, claim) in (1..).zip(&self.steps) {
            state.establish(claim).map_err(|why| why.within(format_args!("step {number}")))?;
        }
        let solved = match (&self.contradiction, &self.witness) {
            (Some(claim), None) if claim.cells.is_empty() => {
                match state.refutes(claim, &state.premises(claim)?)? {
                    true => false,
                    false => return reject("the argument reaches no contradiction"),
                }
            }
            (None, Some(witness)) => state.is_solved(witness, &self.variations)?,
            _ => return reject("it must have a witness or a contradiction, and not both"),
        };
        if solved == self.solved { Ok(solved) } else { reject("the verdict does not match the evidence") }
    }
}

/// A puzzle, and the numbers of mines that each cell can still hold.
struct State<'a> {
    puzzle: &'a Puzzle,
    domains: Vec<Domain>,
    budget: Budget,
}

impl State<'_> {
    fn is_shown(&self, index: usize) -> bool {
        self.puzzle
            .after
            .get(index)
            .is_some_and(|after| after.is_none_or(|cell| self.domains[cell].only().is_some()))
    }

    fn total(&self) -> Option<Constraint> {
        self.puzzle.problem.prior.total().map(|total| Constraint::exactly(0..self.domains.len(), total))
    }

    fn premises(&self, claim: &PuzzleClaim) -> Check<Vec<Constraint>> {
        if let Some(index) = claim.constraints.iter().find(|&&index| !self.is_shown(index)) {
            return reject(format!("constraint {index} is not shown"));
        }
        let constraints = claim.constraints.iter().map(|&index| self.puzzle.problem.constraint(index));
        match claim.total.then(|| self.total()) {
            Some(None) => reject("the argument needs a total, and there is none"),
            total => Ok(constraints.chain(total.flatten()).collect()),
        }
    }

    fn establish(&mut self, claim: &PuzzleClaim) -> Check {
        let premises = self.premises(claim)?;
        for &(cell, mines) in &claim.cells {
            let is_open = |it: &&Domain| mines < 64 && it.has(mines.into()) && it.only().is_none();
            let Some(&Domain(values)) = self.domains.get(cell).filter(is_open) else {
                return reject(format!("cell {cell} is not an undecided one that can hold {mines}"));
            };
            self.domains[cell] = Domain(values & !(1 << mines));
            if !self.refutes(claim, &premises)? {
                return reject(format!("the argument does not show that cell {cell} holds {mines}"));
            }
            self.domains[cell] = Domain::of(mines.into());
        }
        Ok(())
    }

    /// Whether the premises cannot all hold.
    fn refutes(&self, claim: &PuzzleClaim, premises: &[Constraint]) -> Check<bool> {
        self.budget.check()?;
        match &claim.multipliers {
            _ if self.domains_are_empty(premises) => Ok(true),
            Some(multipliers) if self.sum_refutes(premises, multipliers) == Some(true) => Ok(true),
            _ => self.count_refutes(premises, claim.total),
        }
    }

    fn domains_are_empty(&self, premises: &[Constraint]) -> bool {
        premises.iter().flat_map(|it| &it.terms).any(|term| self.domains[term.0].0 == 0)
    }

    /// Whether a weighted sum of equations is out of reach. `None` if one is no equation, or the sum overflows.
    fn sum_refutes(&self, premises: &[Constraint], multipliers: &[i64]) -> Option<bool> {
        let (mut weights, mut value) = (HashMap::<usize, i64>::new(), 0i128);
        for (premise, &multiplier) in premises.iter().zip(multipliers) {
            value = value.checked_add(i128::from(multiplier) * premise.as_clue()? as i128)?;
            for &(cell, _) in &premise.terms {
                let weight = weights.entry(cell).or_default();
                *weight = weight.checked_add(multiplier)?;
            }
        }
        let (mut least, mut most) = (0, 0);
        for (cell, weight) in weights {
            let domain = self.domains[cell];
            let [a, b] = [domain.least(), domain.most()].map(|mines| i128::from(weight) * i128::from(mines));
            (least, most) = (least + a.min(b), most + a.max(b));
        }
        Some(!(least..=most).contains(&value))
    }

    /// Whether a count finds no layout. The total, if it is used, is the last premise.
    fn count_refutes(&self, premises: &[Constraint], uses_total: bool) -> Check<bool> {
        let rule = |it: &Constraint| Rule { terms: it.terms.clone(), sums: it.sums.clone() };
        let rules = premises[..premises.len() - usize::from(uses_total)].iter().map(rule).collect();
        Ok(match self.puzzle.problem.prior.total().filter(|_| uses_total) {
            Some(total) => {
                let statement =
                    Statement { values: self.domains.iter().map(|it| it.0).collect(), rules, total: None };
                !totals(statement, true, &self.budget)?.bit(total as u64)
            }
            None => {
                totals(Statement::of_rules(rules, |cell| self.domains[cell].0), false, &self.budget)?.bits()
                    == 0
            }
        })
    }

    /// Whether the steps have solved the puzzle. If not, the variations must show that no other cell is forced.
    fn is_solved(&self, witness: &[u8], variations: &[Vec<(usize, u8)>]) -> Check<bool> {
        let can_hold = |&(cell, mines): &(usize, u8)| {
            mines < 64 && self.domains.get(cell).is_some_and(|domain| domain.has(mines.into()))
        };
        if witness.len() != self.domains.len() || !(0..).zip(witness).all(|(cell, &it)| can_hold(&(cell, it)))
        {
            return reject("the witness does not agree with the cells");
        }
        let shown = (0..self.puzzle.after.len()).filter(|&index| self.is_shown(index));
        let shown =
            Vec::from_iter(shown.map(|index| self.puzzle.problem.constraint(index)).chain(self.total()));
        let (mut sums, mut terms) = (vec![0; shown.len()], vec![Vec::new(); witness.len()]);
        for (at, constraint) in shown.iter().enumerate() {
            for &(cell, weight) in &constraint.terms {
                sums[at] += weight * i64::from(witness[cell]);
                terms[cell].push((at, weight));
            }
        }
        if !shown.iter().zip(&sums).all(|(constraint, &sum)| constraint.allows_any(sum, sum)) {
            return reject("the witness breaks a constraint");
        }
        let mut is_open = Vec::from_iter(self.domains.iter().map(|domain| domain.only().is_none()));
        // A game is won with its mines undecided.
        let answer = self.puzzle.click.and(self.puzzle.solution.as_ref());
        if !(0..witness.len()).any(|cell| is_open[cell] && answer.is_none_or(|answer| answer[cell] == 0)) {
            return Ok(true);
        }
        for (number, changes) in (1..).zip(variations) {
            self.budget.check()?;
            let (is_sound, mut changed) = (changes.iter().all(can_hold), HashMap::new());
            for (cell, mines) in BTreeMap::from_iter(changes.iter().copied().filter(|_| is_sound)) {
                let change = i64::from(mines) - i64::from(witness[cell]);
                is_open[cell] &= change == 0;
                terms[cell]
                    .iter()
                    .for_each(|&(at, weight)| *changed.entry(at).or_insert(sums[at]) += weight * change);
            }
            if !is_sound || changed.into_iter().any(|(at, sum)| !shown[at].allows_any(sum, sum)) {
                return reject(format!("variation {number} does not fit"));
            }
        }
        match is_open.iter().position(|&is_open| is_open) {
            Some(cell) => reject(format!("it neither decides cell {cell} nor shows it both ways")),
            None => Ok(false),
        }
    }
}
