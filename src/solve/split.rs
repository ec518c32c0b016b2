//! One count as many parts, which any machines can count in any order. A part is a slice that was cut for its time; it
//! is cut again where it is counted, if the memory there calls for that.

use serde::{Deserialize, Serialize};

use super::{Counter, Resolution, Solution, guard};
use crate::budget::Limit;
use crate::context::{Arithmetic, Context};
use crate::deduce::{Facts, Halt};
use crate::error::{Error, Result};
use crate::options::Options;
use crate::plan::{CellTree, Cut, MOST_MOVES};
use crate::problem::{Constraint, NONE, Problem, Value};
use crate::query::{Marginals, Question, Subtotal};

/// Unless a number is asked for: parts of about this time, but between so many.
const PART_NANOSECONDS: f64 = 6e10;
const USUAL_PARTS: [f64; 2] = [8.0, 4096.0];
/// A count of more than a thousand years is not split.
const MOST_NANOSECONDS: f64 = 3.2e19;

/// The parts of a count. Journals store this, so it speaks only of cells, and not of a release's own groups.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Parts {
    /// Each unknown cell with its class, though a [terse](is_terse) list leaves out the interior; and a cell of each class,
    /// the last being the interior.
    classes: Vec<(u32, u32)>,
    watched: Vec<u32>,
    /// Unless it is terse: the cells in no class that hold mines, and how many.
    known_mines: Vec<(u32, u32)>,
    /// The plan that each part starts from.
    tree: CellTree,
    /// By part: the sums that set it apart. Every layout fits just one part.
    sums: Vec<Vec<FixedSum>>,
}

/// Cells with their weights, and what they add up to.
type FixedSum = (Vec<(usize, i64)>, i64);

/// Whether a journal leaves out the cells that SAT finds forced. On ordinary clues, each machine soon finds them again.
fn is_terse(problem: &Problem) -> bool {
    problem.has_only_clues() && problem.cells_with_priors().len() == 0
}

impl Parts {
    pub fn len(&self) -> usize {
        self.sums.len()
    }
}

/// A problem with the cells that its journal leaves out. `None` if no layout fits the clues.
pub(crate) struct Splittable(Option<Problem>);

impl Splittable {
    pub fn new(problem: &Problem, options: &Options) -> Result<Self, Limit> {
        let mut facts = Facts::of(problem);
        match if is_terse(problem) { facts.find_backbone(true, &options.budget()) } else { Ok(()) } {
            Err(Halt::Limit(limit)) => Err(limit),
            ended => Ok(Self(ended.ok().map(|()| facts.problem))),
        }
    }

    /// Cuts the problem into `wanted` parts or a few more, unless it has fewer slices than that. The parts
    /// depend on neither the limits nor the clock.
    ///
    /// # Errors
    /// A limit. [`Limit::Memory`] says that no machines could count it.
    pub fn parts(&self, wanted: Option<usize>, options: &Options) -> Result<Parts, Limit> {
        let (mut counter, budget) =
            (Counter::default(), &Options { memory_limit: 2 << 30, ..options.clone() }.budget());
        let Some(problem) = &self.0 else { return Ok(Parts::default()) };
        let context = Context {
            arithmetic: Arithmetic::Exact,
            most_nanoseconds: f64::INFINITY,
            ..options.context(problem, budget)
        };
        if !counter.sketch(problem, &[], None, context)? {
            return Ok(Parts::default());
        }
        counter.refine(MOST_MOVES, context)?;
        counter
            .build(1 << 21, context)
            .or_else(|limit| if limit == Limit::Memory { Ok(true) } else { Err(limit) })?;
        counter.release();
        let nanoseconds = Some(counter.forecast(context).nanoseconds)
            .filter(|&it| it <= MOST_NANOSECONDS)
            .ok_or(Limit::Memory)?;
        let usual = (nanoseconds / PART_NANOSECONDS).clamp(USUAL_PARTS[0], USUAL_PARTS[1]) as usize;
        let (network, mut parts) = (&counter.network, Parts::default());
        (parts.classes, parts.watched, parts.tree) =
            (network.cells.clone(), network.watched_cells(), CellTree::of(network, &counter.plan));
        if !is_terse(problem) {
            parts.classes = (0..).zip(network.classes()).filter(|&(_, class)| class != NONE).collect();
            parts.known_mines =
                (0..).zip(network.known_layout().into_iter().map(u32::from)).filter(|it| it.1 > 0).collect();
        }
        let mut open = vec![(0.0, Vec::new())];
        while parts.sums.len() + open.len() < wanted.unwrap_or(usual)
            && let Some((_, sums)) = open.pop()
        {
            let dearest = part(problem, &sums);
            if !counter.sketch(&dearest, &[], Some(&parts.tree), context)? {
                continue;
            }
            counter.refine(MOST_MOVES, context)?;
            let Some((cut, slices)) =
                Cut::best(&counter.remainder(&dearest), (&counter.network, &counter.plan), budget)?
            else {
                parts.sums.push(sums);
                continue;
            };
            open.extend(
                slices
                    .iter()
                    .map(|it| (it.plan.cost.work, [&sums[..], &[(cut.terms.clone(), it.sum)]].concat())),
            );
            open.sort_by(|a, b| f64::total_cmp(&a.0, &b.0));
        }
        // Shards take parts in turn, so in order of cost they get about equal shares.
        parts.sums.extend(open.into_iter().rev().map(|(_, sums)| sums));
        Ok(parts)
    }

    /// Counts one part exactly.
    pub fn count(&self, parts: &Parts, index: usize, options: &Options) -> Result<Subtotal, Limit> {
        let mut marginals = Marginals::watching(parts.watched.clone(), Subtotal::default());
        self.ask((parts, index), &[], &mut marginals, options)?;
        Ok(marginals.sliced.unwrap_or_default().1)
    }

    /// Puts a question, in exact arithmetic, to the layouts of one part that fit some `more` constraints.
    pub fn ask(
        &self,
        (parts, index): (&Parts, usize),
        more: &[Constraint],
        question: &mut dyn Question,
        options: &Options,
    ) -> Result<(), Limit> {
        let Some(problem) = &self.0 else { return Ok(()) };
        let (mut part, budget, mut counter) =
            (part(problem, &parts.sums[index]), &options.budget(), Counter::default());
        more.iter().try_for_each(|it| part.add_constraint(it.clone())).map_err(|_| Limit::Method)?;
        let context = Context { arithmetic: Arithmetic::Exact, ..options.context(problem, budget) };
        if counter.sketch(&part, question.marks(), Some(&parts.tree), context)? {
            counter.refine(MOST_MOVES, context).and_then(|()| counter.count(&part, question, context))?;
        }
        Ok(())
    }

    /// The answer from the sum of all the parts, which must agree with SAT as a count in one piece must.
    pub fn solution(&self, parts: &Parts, sum: Subtotal, options: &Options) -> Result<Solution> {
        let Some(problem) = &self.0 else { return Ok(Solution::impossible(Resolution::ImpossibleClues)) };
        if !sum.is_sound(parts.watched.len()) {
            return Err(Error::Invalid("the sums of a part are damaged".into()));
        }
        let (mut facts, mut marginals) =
            (Facts::of(problem), Marginals::watching(parts.watched.clone(), sum));
        if facts.find_backbone(false, &options.budget()) == Err(Halt::Contradiction) {
            return guard::require(marginals.take_tally().is_none(), "whether a layout fits")
                .map(|()| Solution::impossible(Resolution::ImpossibleClues));
        }
        (marginals.values, marginals.domains, marginals.classes) =
            (problem.values.clone(), problem.domains.clone(), parts.classes.clone());
        if !is_terse(problem) {
            let mut known = vec![Some(0); problem.cell_count()];
            parts.known_mines.iter().for_each(|&(cell, mines)| known[cell as usize] = Some(mines));
            parts.classes.iter().for_each(|&(cell, _)| known[cell as usize] = None);
            for forced in known.into_iter().enumerate().filter_map(|(cell, mines)| Some((cell, mines?))) {
                marginals.domains.force(&mut marginals.values, forced, Value::combined);
            }
        }
        guard::solution(marginals, &facts)
    }
}

fn part(problem: &Problem, sums: &[FixedSum]) -> Problem {
    sums.iter().fold(problem.clone(), |part, (terms, sum)| part.with_sum(terms, *sum))
}
