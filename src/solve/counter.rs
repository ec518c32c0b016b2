//! The counting half of the route, which every question takes: network, plan, circuit, answer; and all of that again for
//! each slice, if the whole does not fit.

use super::stats::Recorder;
use crate::budget::Limit;
use crate::circuit::{Builder, Circuit};
use crate::context::{Arithmetic, Context};
use crate::deduce::{Grouper, Mark, Network};
use crate::eval::{self, FloatBuffers, Job, Wanted, Ways};
use crate::plan::{BuildProgress, CellTree, Cut, Exponents, Forecast, Forecaster, MOST_MOVES, Plan, Planner};
use crate::problem::Problem;
use crate::query::{Piece, Question};
use crate::threads;

/// The planner's estimate of memory runs high, so a count is refused untried only past this many times the limit.
/// Closer calls are settled by building, which watches its real use.
const HOPELESS: f64 = 24_000.0;
/// A cheaper plan has no join that threads could share.
const SHARED_WORK: f64 = 1e7;
/// With no more memory than this, the plans of the slices would take as much as their tables.
const LEAST_BYTES: usize = 1 << 20;
/// So many waiting slices mean that there would be billions in all.
const MOST_WAITING: usize = 100;
/// Slices are refused if their forecast is so many times the time that is left. The margin is wide, because a build
/// that the memory limit stopped early says little.
const MARGIN: f64 = 8.0;
/// With no time limit, they are refused as if there were a year.
const NO_LIMIT_NANOSECONDS: f64 = 3.2e16;

/// Each stage with its buffers, which it reuses from one problem to the next.
#[derive(Debug, Default)]
pub(crate) struct Counter {
    grouper: Grouper,
    pub network: Network,
    planner: Planner,
    pub plan: Plan,
    builder: Builder,
    circuit: Circuit,
    floats: FloatBuffers,
    /// What building has shown of the real sizes. Slices of one board are much alike, so each hands it on.
    pub(super) exponents: Exponents,
    pub(super) recorder: Recorder,
}

/// A slice that is yet to be counted.
struct Waiting {
    problem: Problem,
    tree: CellTree,
    /// Whether it was cut for its size, so that its plan is worth refining.
    is_large: bool,
    nanoseconds: f64,
    /// Of all the progress.
    share: f64,
}

impl Counter {
    /// Takes a question the whole way, by a plan that follows `tree` if there is one.
    pub fn ask(
        &mut self,
        problem: &Problem,
        tree: Option<&CellTree>,
        question: &mut dyn Question,
        context: Context,
    ) -> Result<(), Limit> {
        if !self.sketch(problem, question.marks(), tree, context)? {
            return Ok(());
        }
        if tree.is_none() {
            self.refine(MOST_MOVES, context)?;
        }
        self.count(problem, question, context)
    }

    /// Makes the network and a quick plan. Returns whether the problem may still be consistent.
    pub fn sketch(
        &mut self,
        problem: &Problem,
        marks: &[Mark],
        tree: Option<&CellTree>,
        context: Context,
    ) -> Result<bool, Limit> {
        (self.exponents, self.builder.progress) = Default::default();
        if self.grouper.group(problem, (marks, tree.is_some()), &mut self.network).is_err() {
            return Ok(false);
        }
        self.planner.sketch(&self.network, tree, &mut self.plan, context.budget).map(|()| true)
    }

    /// Improves the plan for as long as that can pay, and for at most so many moves.
    pub fn refine(&mut self, most_moves: f64, context: Context) -> Result<(), Limit> {
        self.planner.refine(&self.network, &mut self.plan, most_moves, context)
    }

    /// Carries out the plan, and gives the question the whole or each of its slices.
    pub fn count(
        &mut self,
        whole: &Problem,
        question: &mut dyn Question,
        mut context: Context,
    ) -> Result<(), Limit> {
        let mut cut = question.cut(&self.network, &self.plan);
        if cut.is_none() {
            match self.count_piece(whole, question, context) {
                Err(Limit::Memory) => {}
                counted => return counted,
            }
        }
        question.expect_slices(&self.network)?;
        if context.arithmetic == Arithmetic::Auto {
            let is_exact = self.forecast(Context { prefers_exact: true, ..context }).is_exact;
            context.arithmetic = if is_exact { Arithmetic::Exact } else { Arithmetic::Float };
        }
        // The whole keeps its network and its plan, for whoever asks about them afterwards.
        let (mut waiting, mut done, mut slicer) = (Vec::new(), 0.0, Self::default());
        self.cut(whole, cut, (1.0, &mut waiting), context)?;
        slicer.exponents = self.exponents;
        while let Some(Waiting { problem, tree, is_large, share, .. }) = waiting.pop() {
            let (budget, exponents) = (&context.budget.for_stage(done..done + share), slicer.exponents);
            let context = context.within(budget);
            slicer.sketch(&problem, question.marks(), Some(&tree), context)?;
            slicer.refine(if is_large { MOST_MOVES } else { 0.0 }, context)?;
            (slicer.exponents, cut) = (exponents, question.cut(&slicer.network, &slicer.plan));
            let is_too_large = cut.is_some() || is_large && slicer.forecast(context).is_sliced;
            match if is_too_large {
                Err(Limit::Memory)
            } else {
                slicer.count_piece(&problem, question, context)
            } {
                Err(Limit::Memory) => slicer.cut(&problem, cut, (share, &mut waiting), context)?,
                counted => done += counted.map(|()| share)?,
            }
            slicer.calibrate();
        }
        self.recorder.end("slices", |_| ());
        Ok(())
    }

    fn count_piece(
        &mut self,
        problem: &Problem,
        question: &mut dyn Question,
        context: Context,
    ) -> Result<(), Limit> {
        let built = self.build(usize::MAX, context);
        self.recorder.end("compile", |stats| {
            (stats.states, stats.pairs) = (self.circuit.state_count(), self.circuit.pairs.len())
        });
        if !built? {
            return Ok(());
        }
        let Self { network, plan, circuit, floats, .. } = self;
        let asked = question.ask(&mut Piece { problem, network, plan, circuit, floats }, context);
        self.recorder.end("evaluate", |_| ());
        if asked.is_err() {
            self.calibrate();
        }
        asked
    }

    /// Builds the circuit, but gives up after `most_pairs`, or as soon as it is clear that it will not fit. Returns whether
    /// any layout fits the clues.
    pub fn build(&mut self, most_pairs: usize, context: Context) -> Result<bool, Limit> {
        let Self { network, plan, circuit, builder, .. } = self;
        circuit.clear();
        let memory = context.budget.memory as f64;
        if plan.cost.bytes > HOPELESS * memory && most_pairs == usize::MAX {
            return Err(Limit::Memory);
        }
        let (mut forecaster, mut next_look) = (None, 1 << 21);
        let mut watch = |progress: BuildProgress| {
            let found = progress.found.saturating_add(progress.next);
            if found < next_look.min(most_pairs) {
                return Ok(());
            }
            next_look = found.saturating_mul(2);
            let forecaster = forecaster.get_or_insert_with(|| Forecaster::new(network, plan));
            let bytes = forecaster.fit(progress).map_or(0.0, |it| forecaster.extrapolate(it, context).bytes);
            let is_too_large = bytes > 5.0 * memory && most_pairs == usize::MAX;
            if is_too_large || found >= most_pairs { Err(Limit::Memory) } else { Ok(()) }
        };
        let is_wide = context.parallel && plan.cost.work > SHARED_WORK;
        let built = threads::in_pool(is_wide, || builder.build(network, plan, circuit, context, &mut watch));
        if built.is_err() {
            self.calibrate();
        }
        built
    }

    /// Learns the exponents from the last build.
    fn calibrate(&mut self) {
        // A question may have taken the network.
        if !self.network.groups.is_empty() {
            self.exponents = Forecaster::new(&self.network, &self.plan)
                .fit(self.builder.progress)
                .unwrap_or(self.exponents);
        }
    }

    /// What the plan would take, which is the better known for having been tried.
    pub fn forecast(&self, context: Context) -> Forecast {
        Forecaster::new(&self.network, &self.plan).extrapolate(self.exponents, context)
    }

    /// The same, once the circuit is whole, so that little need be guessed.
    pub fn forecast_of_circuit(&self, context: Context) -> Option<Forecast> {
        let ways = Ways::new(&self.network, true, context.budget).ok()?;
        let work = eval::workload(&Job::new(&ways, &self.circuit, Wanted::Shares), context)?;
        Some(Forecaster::new(&self.network, &self.plan).price(
            &work,
            self.builder.progress.found as f64,
            context,
        ))
    }

    /// Adds the slices of the problem that was sketched to those `waiting`, by this cut or else the best. It is
    /// [`Limit::Memory`] if they could not help, or could not end in time.
    fn cut(
        &mut self,
        problem: &Problem,
        cut: Option<Cut>,
        (share, waiting): (f64, &mut Vec<Waiting>),
        context: Context,
    ) -> Result<(), Limit> {
        let Context { budget, .. } = context;
        self.release();
        let nanoseconds_left =
            || MARGIN * budget.time_left().map_or(NO_LIMIT_NANOSECONDS, |left| left.as_nanos() as f64);
        let (rest, tree, is_large) =
            (self.remainder(problem), CellTree::of(&self.network, &self.plan), cut.is_none());
        let slices = match (cut, self.forecast(context)) {
            (Some(cut), _) => cut.slices(&rest, &tree, budget)?,
            (None, whole)
                if budget.memory > LEAST_BYTES
                    && whole.can_shrink(budget.memory)
                    && whole.nanoseconds < nanoseconds_left() =>
            {
                Cut::best(&rest, (&self.network, &self.plan), budget)?.ok_or(Limit::Memory)?.1
            }
            _ => return Err(Limit::Memory),
        };
        let share = share / slices.len().max(1) as f64;
        for slice in slices {
            let nanoseconds =
                Forecaster::new(&slice.network, &slice.plan).extrapolate(self.exponents, context).nanoseconds;
            waiting.push(Waiting {
                problem: slice.problem,
                tree: tree.clone(),
                is_large,
                nanoseconds,
                share,
            });
        }
        let ahead: f64 = waiting.iter().map(|slice| slice.nanoseconds).sum();
        if is_large && (waiting.len() > MOST_WAITING || ahead > nanoseconds_left()) {
            Err(Limit::Memory)
        } else {
            Ok(())
        }
    }

    /// What is left of the problem that was sketched, once it has been simplified.
    pub fn remainder(&self, problem: &Problem) -> Problem {
        self.grouper.remainder(problem)
    }

    /// Gives up the circuit, and the memory of its tables.
    pub fn release(&mut self) {
        (self.circuit, self.builder, self.floats) = Default::default();
    }

    /// Whether the buffers have grown past what is worth keeping.
    pub fn is_large(&self) -> bool {
        self.circuit.pairs.capacity().max(self.circuit.coefficients).max(self.network.values.len()) > 1 << 19
    }
}
