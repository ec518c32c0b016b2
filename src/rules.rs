//! Answers minesweepr's requests, as a client of the core.

use num_bigint::BigUint;

use crate::analysis::{Compiled, Options, ProblemConflict, Scope};
use crate::error::Result;
use crate::formats::rules::{Request, Response};
use crate::problem::{Prior, Problem};

/// All that was found out about a [`Request`], which after a limit is more than its [`Response`] can hold.
#[derive(Debug)]
pub struct RulesAnswer {
    names: Vec<String>,
    /// A negative number of mines is a conflict by itself, and leaves nothing to compile.
    compiled: std::result::Result<Compiled, ProblemConflict>,
    /// A `mine_prob` of 0 or 1 is stated as a clue before the rules, and is blamed as a total is.
    clues_before: usize,
    /// Under `mine_prob`, one free cell stands for the unnamed ones. It is no part of the request, and doubles the count.
    stand_ins: u32,
}

impl Request {
    /// Every cell's probability. Only the arithmetic and the limits of `options` apply.
    ///
    /// # Errors
    /// If the request has no prior, or one that makes no sense.
    pub fn answer(&self, options: &Options) -> Result<Response> {
        Ok(self.compile(options)?.response())
    }

    /// As [`Self::answer`], with the forced cells, and all that is known if a limit is reached.
    ///
    /// # Errors
    /// As [`Self::answer`].
    pub fn compile(&self, options: &Options) -> Result<RulesAnswer> {
        self.compile_by(|_, problem| {
            problem.compile(&Options { scope: Scope::Probabilities, ..options.start() })
        })
    }

    /// As [`Self::compile`], with the caller's own way to compile the request's problem, whose cells have these names.
    pub(crate) fn compile_by(
        &self,
        compile: impl FnOnce(&[String], Problem) -> Result<Compiled>,
    ) -> Result<RulesAnswer> {
        let Some((names, problem)) = self.problem()? else {
            let constraints = Vec::from_iter(self.needs().position(|mines| mines < 0));
            let conflict = ProblemConflict { total: constraints.is_empty(), constraints, unfinished: None };
            return Ok(RulesAnswer {
                names: Vec::new(),
                compiled: Err(conflict),
                clues_before: 0,
                stand_ins: 0,
            });
        };
        let clues_before = problem.clue_count() - self.needs().count();
        let stand_ins = matches!(problem.prior, Prior::Density(_)).into();
        Ok(RulesAnswer { compiled: Ok(compile(&names, problem)?), names, clues_before, stand_ins })
    }
}

impl RulesAnswer {
    /// The answer in minesweepr's own terms.
    pub fn response(&self) -> Response {
        match self.compiled().map(|compiled| (compiled, compiled.is_consistent())) {
            Some((compiled, Ok(true))) => {
                Response::Solution(self.names.iter().cloned().zip(compiled.known_probabilities()).collect())
            }
            Some((_, Err(limit))) => Response::Stopped(limit),
            _ => Response::Inconsistent,
        }
    }

    /// The names of the cells of [`Self::compiled`], by number. A last name `_other` stands for all the rest.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The request as a compiled problem; `None` if it has a negative number of mines.
    pub fn compiled(&self) -> Option<&Compiled> {
        self.compiled.as_ref().ok()
    }

    pub(crate) fn layouts(&self) -> Option<BigUint> {
        Some(self.compiled()?.layouts()? >> self.stand_ins)
    }

    pub(crate) fn log_layouts(&self) -> Option<f64> {
        let log = self.compiled()?.log_layouts()?;
        Some((log - f64::from(self.stand_ins) * std::f64::consts::LN_2).max(0.0))
    }

    /// Rules that cannot all hold, by their places in the request.
    pub(crate) fn conflict(&self) -> Result<Option<ProblemConflict>> {
        let compiled = match &self.compiled {
            Ok(compiled) => compiled,
            Err(conflict) => return Ok(Some(conflict.clone())),
        };
        let before = self.clues_before;
        Ok(compiled.conflict()?.map(|ProblemConflict { constraints, total, unfinished }| ProblemConflict {
            total: total || constraints.iter().any(|&clue| clue < before),
            constraints: constraints.iter().filter_map(|clue| clue.checked_sub(before)).collect(),
            unfinished,
        }))
    }
}
