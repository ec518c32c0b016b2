//! The public face of the engine: positions and problems in, and answers out. The work is [`solve`](crate::solve)'s.

mod asked;
mod compiled;
mod conflict;
mod estimated;
mod pairs;
mod questions;
mod result;
mod statement;
mod sweep;

#[cfg(feature = "cli")]
pub(crate) use asked::PartSums;
pub(crate) use asked::{Asked, Found};
pub use compiled::{CellIndex, Compiled, ProblemConflict};
pub use conflict::Conflict;
pub use estimated::Estimate;
pub use pairs::Pairs;
pub use questions::{Assumption, Distribution, LayoutList};
pub use result::{Analysis, Forced, Model, Status};
use sweep::Sweeper;

use crate::board::Position;
use crate::budget::Budget;
use crate::error::Result;
pub use crate::options::{Estimation, Flags, Options, Scope};
use crate::problem::Problem;
pub use crate::solve::{Expected, Stats};
use crate::solve::{Resolution, Solution, Solver};

/// Buffers that each thread keeps, so that a small position hardly allocates. No answer is
/// carried in them from one position to the next.
#[derive(Default)]
struct Workspace {
    sweeper: Sweeper,
    problem: Problem,
    solver: Solver,
}

fn with_workspace(work: impl FnOnce(&mut Workspace) -> Result<Solution>) -> Result<Solution> {
    // Taken out while in use, because rayon may start another analysis on a thread that waits.
    thread_local!(static WORKSPACE: std::cell::Cell<Option<Box<Workspace>>> = const { std::cell::Cell::new(None) });
    let mut workspace = WORKSPACE.take().unwrap_or_default();
    let result = work(&mut workspace);
    // A limit can stop work at any point, so what it leaves behind is not trusted.
    let finished = result.as_ref().is_ok_and(|solution| {
        !matches!(
            solution.resolution,
            Resolution::Partial(_) | Resolution::Estimated(_) | Resolution::RefutedTotal(_)
        )
    });
    if finished && !workspace.solver.counter.is_large() && workspace.problem.cell_count() <= 1 << 19 {
        WORKSPACE.set(Some(workspace));
    }
    result
}

/// Finds a position's forced cells and probabilities.
///
/// An impossible position and an exhausted limit are reported by [`Analysis::status`]. If the count is out of
/// reach, the total is settled without it, and with no total the components that are within reach are counted.
/// The others are estimated only if [`Options::estimate`] asks for that.
///
/// # Errors
/// [`Error::Invalid`](crate::Error::Invalid) for a density or a target error that is out of range, and
/// [`Error::Internal`](crate::Error::Internal) should SAT and the counter ever disagree.
pub fn analyze(position: &Position, options: &Options) -> Result<Analysis> {
    let (prior, budget) = (statement::prior_of(position, options)?, options.budget());
    let solution = with_workspace(|Workspace { sweeper, problem, solver }| {
        sweeper.state(position, options.flags, prior, problem);
        solver.solve(problem, Some(position.grid()), options, &budget)
    })?;
    conclude(position, solution, options, &budget)
}

/// The problem that [`analyze`] counts. It has the layouts of [`Problem::of`], but may get another plan.
pub(crate) fn swept_problem(position: &Position, options: &Options) -> Result<Problem> {
    let mut problem = Problem::default();
    Sweeper::default().state(position, options.flags, statement::prior_of(position, options)?, &mut problem);
    Ok(problem)
}

/// The analysis of a position, from the solution of its problem.
pub(crate) fn conclude(
    position: &Position,
    solution: Solution,
    options: &Options,
    budget: &Budget,
) -> Result<Analysis> {
    let status = match &solution.resolution {
        Resolution::Solved => Status::Ok,
        Resolution::Partial(limit) => Status::Partial(*limit),
        Resolution::Estimated(limit) => Status::Estimated(*limit),
        impossible => Conflict::find(position, options.flags, impossible, budget)?
            .map_or(Status::Ok, Status::Inconsistent),
    };
    let mut analysis = Analysis::new(position.grid(), status, solution);
    analysis.density = options.density_of(position).cloned();
    Ok(analysis)
}
