//! `--svg` and `--html`, which `analyze` and `explain` share.

use std::path::{Path, PathBuf};

use crate::cli::exit::{CommandResult, Exit};
use crate::formats::problem::NamedProblem;
use crate::formats::save::replace;
use crate::proof::{ANALYSIS_SHARE, Explanation};
use crate::render::puzzle::{self, Solved};
use crate::render::svg;
use crate::{Analysis, Options, Position};

#[derive(clap::Args, Clone, Default)]
#[command(about = None, long_about = None)]
pub struct PictureArgs {
    /// Write the heat map of one position as SVG
    #[arg(long, value_name = "FILE", help_heading = "Pictures")]
    svg: Option<PathBuf>,
    /// Write a self-contained page on which each cell shows its fraction and its proof
    #[arg(long, value_name = "FILE", help_heading = "Pictures")]
    html: Option<PathBuf>,
}

impl PictureArgs {
    /// Whether a picture is asked for, in which case the input must be one position.
    pub fn wanted(&self) -> bool {
        self.paths().next().is_some()
    }

    /// The share of the time limit that the analysis may take. A page needs the rest for its proofs.
    pub fn analysis_share(&self) -> f64 {
        if self.html.is_some() { ANALYSIS_SHARE } else { 1.0 }
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.svg.iter().chain(&self.html)
    }

    /// Refuses, before any time is spent, a board too large to draw.
    pub fn check(&self, position: &Position) -> crate::Result<()> {
        if self.wanted() { svg::check_size(position) } else { Ok(()) }
    }

    /// Writes the pictures of an analysis that was made of `position` with `options`.
    pub fn write(
        &self,
        name: &str,
        position: &Position,
        options: &Options,
        analysis: &Analysis,
    ) -> CommandResult {
        if let Some(path) = &self.svg {
            replace(path, &analysis.to_svg(position)?)?;
        }
        match &self.html {
            Some(path) => {
                save_page(path, name, &Explanation::new(position, options, analysis.clone(), None)?)
            }
            None => Ok(Exit::Done),
        }
    }

    /// Refuses, before any time is spent, a problem whose cells have no coordinates.
    pub fn check_problem(&self, named: &NamedProblem) -> crate::Result<()> {
        if self.wanted() { puzzle::places(named).map(drop) } else { Ok(()) }
    }

    /// Writes the pictures of a problem, whose reasons may have been found already.
    pub fn write_problem(
        &self,
        name: &str,
        named: &NamedProblem,
        solved: Option<&Solved>,
        options: &Options,
    ) -> CommandResult {
        let mut limit = None;
        if let Some(path) = &self.svg {
            let compiled = named.problem.compile(options)?;
            replace(path, &puzzle::heat_map(named, &compiled.known_probabilities())?)?;
            limit = compiled.is_consistent().err();
        }
        if let Some(path) = &self.html {
            let found =
                solved.is_none().then(|| Solved::explaining(named.clone(), None, options)).transpose()?;
            for solved in solved.into_iter().chain(found.as_ref().map(|found| &found.0)) {
                replace(path, &solved.page(name)?)?;
                limit = limit.or(solved.outcome.limit);
            }
        }
        Ok(limit.map_or(Exit::Done, |_| Exit::Limit))
    }

    pub(super) fn write_explained(&self, name: &str, explanation: &Explanation) -> CommandResult {
        if let Some(path) = &self.svg {
            replace(path, &explanation.to_svg()?)?;
        }
        let is_partial = self.svg.is_some() && explanation.page_limit().is_some();
        let exit = if is_partial { Exit::Limit } else { Exit::Done };
        self.html.as_ref().map_or(Ok(exit), |path| save_page(path, name, explanation))
    }
}

fn save_page(path: &Path, name: &str, explanation: &Explanation) -> CommandResult {
    let whole = explanation.widened()?;
    replace(path, &whole.page(name, explanation.focus)?)?;
    Ok(if whole.page_limit().is_some() { Exit::Limit } else { Exit::Done })
}
