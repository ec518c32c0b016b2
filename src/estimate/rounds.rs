//! Sweeping a problem by both routes, ever more finely, and deciding after each round what to do next.

use super::audit::Audit;
use super::evidence::{Evidence, LEAST_ERROR, blames, furthest_apart};
use super::local::{LocalProblem, NoEstimate, Weight};
use super::network::{Direction, Network};
use super::route::{Route, RouteAnswer};
use super::{COARSE, Estimate, EstimateOptions};
use crate::threads::join;

/// A tuning went astray if the routes differ, or miss a clue, by this much.
const ASTRAY: f64 = 0.45;
/// Gram matrices square the numbers, so rounding hides what a tolerance below this would keep.
const FINEST: f64 = 3e-8;
/// An error that finer sweeps leave as it is has another cause, unless it is as small as this.
const STUCK_ABOVE: f64 = 1e-7;
/// After the coarse round, a tolerance shrinks by at most this factor at a time.
const LONGEST_STEP: f64 = 0.03;
/// Harmonics cost less than a real sweep, so they are taken this much further.
const HARMONIC_LEAD: f64 = 0.6;
/// How often the period may be lengthened.
const MOST_RESCANS: usize = 4;

pub(super) struct Rounds<'a> {
    problem: &'a LocalProblem,
    weight: Weight,
    options: EstimateOptions<'a>,
    audit: Audit<'a>,
    may_split: bool,
    /// The last estimate, if that says anything.
    pub latest: Option<Estimate>,
    /// Once that has met its target: the network of its rows, and the tolerance that they were swept with.
    pub by_rows: Option<(Network, f64)>,
}

impl<'a> Rounds<'a> {
    pub fn new(
        problem: &'a LocalProblem,
        weight: Weight,
        options: EstimateOptions<'a>,
        may_split: bool,
    ) -> Result<Self, NoEstimate> {
        let audit = Audit::new(problem, weight, options.budget)?;
        Ok(Self { problem, weight, options, audit, may_split, latest: None, by_rows: None })
    }

    /// Returns a cell of a wire, if the phases of that wire should be estimated apart.
    pub fn settle(&mut self) -> Result<Option<usize>, NoEstimate> {
        let mut outcomes = COARSE.into_iter().map(|coarse| self.run(coarse));
        outcomes.find(|it| *it != Err(NoEstimate::Unsettled)).unwrap_or(Err(NoEstimate::Unsettled))
    }

    /// Tunes with sweeps of the tolerance `coarse`, and goes on from there.
    fn run(&mut self, coarse: f64) -> Result<Option<usize>, NoEstimate> {
        let (problem, weight, EstimateOptions { target, parallel, budget }) =
            (self.problem, self.weight, self.options);
        let target = target.max(LEAST_ERROR);
        // Each route has half of the memory even when they take turns, so that threads cannot change the result.
        let mut half = budget.clone();
        half.memory /= 2;
        let route = |direction| Route::new(problem, direction, weight, coarse, &half);
        let (rows, columns) = join(parallel, || route(Direction::Rows), || route(Direction::Columns));
        let (mut rows, mut columns) = (rows?, columns?);
        if let Some(cell) = rows.tuning.divider.or(columns.tuning.divider)
            && self.may_split
            && self.audit.is_on_wire(cell)?
        {
            return Ok(Some(cell));
        }
        let mut rescans = 0;
        Route::scan([&mut rows, &mut columns], target, rescans)?;

        let (mut tolerances, mut last_error, mut last_leakage) =
            ([[coarse; 2]; 2], f64::INFINITY, f64::INFINITY);
        loop {
            let (one, other) =
                join(parallel, || rows.answer(tolerances[0]), || columns.answer(tolerances[1]));
            let answers = [one?, other?];
            let evidence = Evidence::new(problem, &answers);
            let mut found = mean(&answers, evidence.error());
            // A finer round overrules an earlier one, even if it says nothing itself.
            if evidence.spread.max(evidence.residual) > ASTRAY {
                self.latest = None;
                let (suspect, _) =
                    furthest_apart(&answers[0].probabilities[..problem.touched()], &answers[1].probabilities);
                return self.wire(suspect)?.map(Some).ok_or(NoEstimate::Unsettled);
            }
            // If a limit stops the audit, the last round stands, unless this one contradicts it.
            self.latest
                .take_if(|latest| (latest.log_weight - found.log_weight).abs() > latest.error + found.error);
            let (missed, hiding) = self.audit.missed(&found.probabilities, found.log_weight)?;
            let (is_hiding, error) = (missed > found.error.max(target / 2.0), found.error + missed);
            found.error = error;
            self.latest = (error < 1.0).then_some(found);
            if error <= target {
                self.by_rows = Some((rows.network, tolerances[0][0]));
                return Ok(None);
            }
            if is_hiding && self.may_split {
                return Ok(Some(hiding));
            }
            let is_stuck = error >= 0.7 * last_error;
            if is_stuck
                && error > STUCK_ABOVE
                && let Some(cell) = self.wire(None)?
            {
                return Ok(Some(cell));
            }
            // Finer sweeps cure a residual. An error that outlasts it comes from the period or the frequencies.
            let is_leaking = evidence.leakage > evidence.residual.max(target / 2.0).max(last_leakage / 2.0)
                || (is_stuck && error > 20.0 * evidence.residual);
            let must_rescan = is_leaking && rescans < MOST_RESCANS && matches!(weight, Weight::Total(_));
            if must_rescan {
                rescans += 1;
                Route::scan([&mut rows, &mut columns], target, rescans)?;
            }
            let before = tolerances;
            let blames = answers.each_ref().map(|answer| blames(problem, answer, target));
            if tolerances == [[coarse; 2]; 2] {
                // The residual is the best guide in the coarse round. A long step saves time, but on a large board it
                // risks reaching a limit with only a rough answer in hand.
                let guide = (2.5 * evidence.residual).max(0.6 * coarse);
                let longest = libm::pow(problem.touched() as f64 / 2e4, 3.0).clamp(1e-4, LONGEST_STEP);
                let next = coarse * (0.8 * target / guide).clamp(longest, 0.5);
                tolerances = [[next.max(FINEST), (HARMONIC_LEAD * next).max(FINEST)]; 2];
            } else {
                tolerances = refined(tolerances, (!is_stuck).then_some(blames), error, target);
            }
            if tolerances == before && is_stuck && !must_rescan {
                return if error > STUCK_ABOVE { self.wire(None) } else { Ok(None) };
            }
            (last_error, last_leakage) = (error, evidence.leakage);
        }
    }

    /// A cell to split at, if that is allowed: one of the longest wire that single clues show, or else the `suspect`.
    fn wire(&mut self, suspect: Option<usize>) -> Result<Option<usize>, NoEstimate> {
        if !self.may_split {
            return Ok(None);
        }
        Ok(match (self.audit.longest_wire()?, suspect) {
            (None, Some(cell)) => self.audit.is_on_wire(cell)?.then_some(cell),
            (longest, _) => longest,
        })
    }
}

/// The tolerances of the next round, for each route those of its real sweep and of its harmonics. If the `blames` are
/// to be trusted and account for the error, the parts that are good enough are left as they are.
fn refined(
    tolerances: [[f64; 2]; 2],
    blames: Option<[[f64; 2]; 2]>,
    error: f64,
    target: f64,
) -> [[f64; 2]; 2] {
    let is_clear = blames.is_some_and(|it| it.as_flattened().iter().any(|&blame| blame > error / 2.0));
    [0, 1].map(|route| {
        [0, 1].map(|part| {
            let blame = blames.map(|it| it[route][part]).filter(|&blame| blame > 0.65 * target);
            let step = match blame {
                None if is_clear => return tolerances[route][part],
                Some(blame) if part == 0 => 0.4 * target / blame,
                _ => [0.8, 0.8 * HARMONIC_LEAD][part] * target / error,
            };
            (tolerances[route][part] * step.clamp(LONGEST_STEP, 0.5)).max(FINEST)
        })
    })
}

fn mean([one, other]: &[RouteAnswer; 2], error: f64) -> Estimate {
    let pairs = one.probabilities.iter().zip(&other.probabilities);
    Estimate {
        probabilities: pairs.map(|(one, other)| one.midpoint(*other)).collect(),
        log_weight: one.log_weight.midpoint(other.log_weight),
        error,
        limit: None,
    }
}
