//! SAT and the counter find the forced cells and settle the total independently, and must agree. A difference is an
//! internal error, and never an answer.

use super::{Resolution, Solution};
use crate::deduce::Facts;
use crate::error::{Error, Result};
use crate::problem::{Domain, Value};
use crate::query::Marginals;

pub(super) fn require(holds: bool, subject: &str) -> Result<()> {
    holds.then_some(()).ok_or_else(|| Error::Internal(format!("SAT and the counter disagree on {subject}")))
}

/// The answer that a count gives, once it has been checked against the facts.
pub(super) fn solution(mut marginals: Marginals, facts: &Facts) -> Result<Solution> {
    let Some(tally) = marginals.take_tally() else {
        require(!facts.has_backbone(), "whether a layout fits")?;
        return Ok(Solution::impossible(Resolution::ImpossibleClues));
    };
    if tally.possible.is_empty() {
        require(!facts.is_consistent(), "the total")?;
        return Ok(Solution::impossible(Resolution::ImpossibleTotal(tally.totals)));
    }
    require(!facts.is_refuted(), "the total")?;
    settle(&mut marginals, (&tally.allowed, None), Value::combined);
    if facts.uses_total() {
        // What the clues force only once the total has forced some cells is due to the total as well.
        let more = marginals
            .values
            .iter_mut()
            .zip(&facts.problem.values)
            .filter(|(_, known)| **known == Value::Unknown);
        more.for_each(|(value, _)| *value = value.known().map_or(Value::Unknown, Value::total));
    } else if facts.has_backbone() {
        require_same(facts, &marginals)?;
    }
    settle(&mut marginals, (&tally.possible, tally.possible.last().and_then(|it| it.only())), Value::total);
    if facts.is_complete() && facts.problem.prior.total().is_some() {
        require_same(facts, &marginals)?;
    }
    Ok(Solution::counted(marginals, tally))
}

/// The answer that a count gives, where SAT has had its say already.
pub(super) fn unchecked(marginals: Marginals) -> Solution {
    solution(marginals, &Facts::default()).unwrap_or_default()
}

/// Records the cells whose classes have one value left. The interior has the value `inside`, if any.
fn settle(marginals: &mut Marginals, (by_class, inside): (&[Domain], Option<u32>), label: fn(bool) -> Value) {
    let Marginals { values, domains, classes, .. } = marginals;
    let open =
        classes.iter().filter(|&&(cell, _)| inside.is_some() && values[cell as usize] == Value::Unknown);
    let open = Vec::from_iter(open.map(|&(cell, _)| cell as usize));
    if let Some(mines) = inside {
        values
            .iter_mut()
            .filter(|value| **value == Value::Unknown)
            .for_each(|value| *value = label(mines > 0));
        open.into_iter().for_each(|cell| values[cell] = Value::Unknown);
    }
    for &(cell, class) in classes.iter() {
        if let Some(mines) = by_class[class as usize].only() {
            domains.force(values, (cell as usize, mines), label);
        }
    }
}

fn require_same(facts: &Facts, counted: &Marginals) -> Result<()> {
    let (ours, theirs) = (&facts.problem.values, &counted.values);
    // Comparing without an early exit lets the loop be vectorised.
    if ours.iter().zip(theirs).fold(true, |same, (a, b)| same & (a == b))
        && facts.problem.domains == counted.domains
    {
        return Ok(());
    }
    let differs =
        |&cell: &usize| facts.problem.domain(cell).only() != counted.domains.of(cell, theirs[cell]).only();
    (0..ours.len()).find(differs).map_or(Ok(()), |cell| require(false, &format!("cell {cell}")))
}
