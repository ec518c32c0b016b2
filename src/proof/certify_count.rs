//! Writing the certificate of a count: the engine's numbers, and its plan as a hint.

use num_bigint::BigUint;
use num_rational::BigRational;
use rustc_hash::FxHashMap;

use super::certificate::{Assumptions, Subject};
use super::count_certificate::{CountCertificate, Counted, FORMAT, VERSION, WithMine};
use super::verify::counts::Statement;
use crate::analysis::{Compiled, Flags, Options, Scope};
use crate::board::{Position, Tile};
use crate::budget::{Budget, Limit};
use crate::context::Arithmetic;
use crate::error::Result;
use crate::problem::{Constraint, Prior, Problem};
use crate::solve;

/// The most digits in a file, which keeps it within what `verify` reads.
const MOST_DIGITS: u64 = 200 << 20;

/// Counts a position or a problem exactly, and certifies that count. Layouts are counted whatever they weigh, so a
/// density only sets the total aside. The inner error is a limit.
///
/// ```
/// use mineproof::{Options, Position, proof};
///
/// let (position, options): (Position, _) = ("3x3\nHHH\n12H\n01H".parse()?, Options::default());
/// let certificate = proof::certify_count(&position, &options)?.expect("it is within the limits");
/// assert_eq!(proof::verify_count(&position, &certificate, &options)?.layouts, 4u8.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// As [`analyze`](crate::analyze).
pub fn certify_count<'a>(
    subject: impl Into<Counted<'a>>,
    options: &Options,
) -> Result<std::result::Result<CountCertificate, Limit>> {
    let options = Options { scope: Scope::All, arithmetic: Arithmetic::Exact, ..options.start() };
    let (position, problem) = match subject.into() {
        Counted::Position(position) => (Some(position), unweighted(&Problem::of(position, &options)?)?),
        Counted::Problem(problem) => (None, unweighted(problem)?),
    };
    certify_compiled(position, &problem.compile(&options)?)
}

/// The same for what has been counted exactly. Only if it has weights is it counted again.
pub(crate) fn certify_compiled(
    position: Option<&Position>,
    compiled: &Compiled,
) -> Result<std::result::Result<CountCertificate, Limit>> {
    let Compiled { problem, options, .. } = compiled;
    let is_weighted = problem.prior.density().is_some()
        || problem.cells_with_priors().any(|cell| problem.cell_prior(cell).iter().any(|it| it.bits() > 1));
    if is_weighted && compiled.is_consistent().is_ok() {
        return certify_compiled(position, &unweighted(problem)?.compile(options)?);
    }
    Ok(certificate(position, compiled, &options.budget()))
}

fn unweighted(problem: &Problem) -> Result<Problem> {
    let mut plain = problem.clone();
    plain.prior = problem.prior.total().map_or(Prior::Uniform, Prior::Total);
    for cell in problem.cells_with_priors() {
        let one_or_none = |weight: &BigUint| BigRational::from_integer(weight.bits().min(1).into());
        plain.set_cell_prior(cell, &Vec::from_iter(problem.cell_prior(cell).iter().map(one_or_none)))?;
    }
    Ok(plain)
}

fn certificate(
    position: Option<&Position>,
    compiled: &Compiled,
    budget: &Budget,
) -> std::result::Result<CountCertificate, Limit> {
    let Compiled { problem, options, .. } = compiled;
    let layouts = match compiled.is_consistent()? {
        true => compiled.layouts().ok_or(Limit::Method)?.clone(),
        false => BigUint::ZERO,
    };
    let (claims, layouts) = (with_mine(compiled, &layouts, budget)?, layouts.to_string());
    let assumes =
        Assumptions { flags: options.flags == Flags::Trust, total: problem.prior.total().is_some() };

    // The plan is for what the verifier will have left once it has simplified, which is not what the engine had.
    let mut statement = match position {
        Some(position) => Statement::of_position(position, assumes, budget)
            .map_err(|_| budget.check().err().unwrap_or(Limit::Time))?,
        None => Statement::of_problem(problem),
    };
    let (mut rest, mut joins) = (problem.with_clues([]), Vec::new());
    if statement.simplify(&layouts, &Vec::from_iter(claims.iter().map(String::as_str)), budget)? {
        for rule in statement.rules {
            rest.add_constraint(Constraint::new(rule.terms, rule.sums)).map_err(|_| Limit::Method)?;
        }
        joins = solve::joins(&rest, compiled.tree_of_clues(), options.context(&rest, budget))?;
    }

    let with_mine = match position {
        Some(position) => {
            let claim = |(claim, tile): (String, &Tile)| (!matches!(tile, Tile::Open(_))).then_some(claim);
            let (grid, mut cells) = (position.grid(), claims.into_iter().zip(position.tiles()).map(claim));
            WithMine::Grid((0..grid.height()).map(|_| cells.by_ref().take(grid.width()).collect()).collect())
        }
        None => WithMine::List(claims),
    };
    let (position, assumes) = position.map(|position| (Subject::of(position), assumes)).unzip();
    Ok(CountCertificate {
        format: FORMAT.into(),
        version: VERSION,
        position,
        assumes,
        layouts,
        with_mine,
        joins,
    })
}

/// By cell: the layouts with any mine there, in decimal.
fn with_mine(
    compiled: &Compiled,
    layouts: &BigUint,
    budget: &Budget,
) -> std::result::Result<Vec<String>, Limit> {
    let cells = 0..compiled.problem.cell_count();
    let mined = cells.clone().filter(|&cell| compiled.probability(cell) > Some(0.0)).count();
    if mined as u64 * layouts.bits() * 31 / 100 > MOST_DIGITS {
        return Err(Limit::Memory);
    }
    let mut written = FxHashMap::default();
    let claim = |cell: usize| {
        budget.check()?;
        let Some(share) = compiled.solution.mined(cell) else { return Ok("0".into()) };
        let share = share.map(|weight| weight.exact().cloned().unwrap_or_default());
        Ok(written
            .entry(share)
            .or_insert_with_key(|[part, whole]| (layouts * part / whole).to_string())
            .clone())
    };
    cells.map(claim).collect()
}
