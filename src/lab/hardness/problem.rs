//! The hardness of a problem with no grid, in which a constraint takes the place of a clue.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::{ByModel, Hardness, largest_first};
use crate::error::Result;
use crate::problem::{Links, System, extend_to_nearest, minimise};
use crate::proof::ANALYSIS_SHARE;
use crate::{Arithmetic, Constraint, Error, Limit, Options, Prior, Problem, Scope, solve};

/// How many of the nearest constraints are tried first. Most cores are among them.
const FIRST_TRY: usize = 4;

/// What ends the search for a core: a limit, or else an error.
type Stop = std::result::Result<Limit, Error>;

impl Hardness {
    /// As [`Self::of`], for a problem. Model 1 is a cell that single constraints give some mines, and model 2 one that
    /// they leave empty.
    ///
    /// # Errors
    /// As for [`Problem::compile`].
    pub fn of_problem(problem: &Problem, options: &Options) -> Result<Self> {
        let options = Options { scope: Scope::All, arithmetic: Arithmetic::Float, ..options.start() };
        let (whole, mut system) = (problem.compile(&options.until(ANALYSIS_SHARE))?, System::default());
        if whole.is_consistent() == Ok(false) || system.load(problem).is_err() {
            return Ok(Self { inconsistent: true, ..Self::default() });
        }
        let mut rest = system.remainder(problem);
        rest.prior = Prior::Uniform;
        let options = Options { scope: Scope::Forced, ..options };
        let links = Links::new(0..rest.clue_count(), |clue| rest.unknown_cells(clue));
        let (mut forced, mut cores, mut stopped) = (ByModel::default(), Vec::new(), None);
        let without_total = rest.compile(&options)?;
        let by_constraints: FxHashSet<usize> = without_total.forced().map(|(cell, _)| cell).collect();
        for (cell, mines) in whole.forced() {
            match rest.domain(cell).only() {
                Some(0) => forced.two += 1,
                Some(_) => forced.one += 1,
                None if by_constraints.contains(&cell) => {
                    forced.three += 1;
                    match stopped
                        .map_or_else(|| core_size(&rest, &links, (cell, mines), &options), |it| Err(Ok(it)))
                    {
                        Ok(size) => cores.push(size),
                        Err(stop) => stopped = Some(stop?),
                    }
                }
                // After a limit it is not known which model this cell takes.
                None => forced.total += usize::from(without_total.is_consistent().is_ok()),
            }
        }
        let limit = whole.is_consistent().and(without_total.is_consistent()).err().or(stopped);
        let cores = stopped.is_none().then(|| largest_first(cores));
        Ok(Self { limit, forced, cores, ..Self::default() }
            .with_shape(solve::shape(problem, &options.budget())))
    }
}

/// The number of constraints in a minimal set that makes `cell` hold `mines`. Near ones are preferred.
fn core_size<I: Iterator<Item = usize>>(
    rest: &Problem,
    links: &Links<impl Fn(usize) -> I>,
    (cell, mines): (usize, usize),
    options: &Options,
) -> std::result::Result<usize, Stop> {
    let forces = |clues: &[usize]| {
        options.budget().check().map_err(Ok)?;
        let counted = clues.iter().flat_map(|&clue| rest.constraint(clue).terms).map(|(cell, _)| cell);
        let cells = Vec::from_iter(BTreeSet::from_iter(counted.chain([cell])));
        let (mut part, mines) = (rest.part(&cells, clues.iter().copied()), mines as i64);
        let denial = Constraint::new(
            [(cells.partition_point(|&it| it < cell), 1)],
            [-1..=mines - 1, mines + 1..=i64::MAX],
        );
        part.add_constraint(denial).map_err(Err)?;
        part.compile(options).map_err(Err)?.is_consistent().map(|holds| !holds).map_err(Ok)
    };
    let mut clues = Vec::from_iter(links.clues_of(cell));
    let (mut seen, mut enough) = (FxHashSet::from_iter(clues.iter().copied()), FIRST_TRY);
    loop {
        let neighbours = |clue| rest.unknown_cells(clue).flat_map(|cell| links.clues_of(cell));
        extend_to_nearest(&mut clues, enough, neighbours, |clue| seen.insert(clue));
        if clues.len() < enough || forces(&clues)? {
            return minimise(&mut clues, 1, forces).map(|()| clues.len());
        }
        enough *= 3;
    }
}
