//! `mineproof explain`.

pub mod pictures;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;

use self::pictures::PictureArgs;
use super::answer::{Printer, Printout};
use super::exit::{CommandResult, Exit, tell};
use super::input::InputArgs;
use super::options::OptionArgs;
use super::stdout::out;
use crate::formats::save::{self, Content, Destinations, Draft};
use crate::proof::{self, Explanation, drat};
use crate::render::puzzle::Solved;
use crate::request::Subject;
use crate::request::options::{THREADS, taken};
use crate::{Arithmetic, Cell, Options, Status};

/// Say why cells are forced, or why one is not, and write proofs that can be checked
#[derive(clap::Args)]
pub struct Args {
    /// One position or problem: a file, a link, or - for standard input
    #[arg(default_value = "-")]
    input: PathBuf,
    /// Explain this cell alone, whether it is forced or not; in a problem, give its name
    #[arg(long, value_name = "ROW,COL")]
    cell: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Write a certificate of the whole position, for `mineproof verify`
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Write STEM.cnf, which denies the forced cells, and STEM.drat, which refutes it
    #[arg(long, value_name = "STEM")]
    drat: Option<PathBuf>,
    #[command(flatten)]
    pictures: PictureArgs,
    #[command(flatten)]
    settings: OptionArgs<{ taken::EXPLAIN | THREADS }>,
}

pub fn run(args: Args) -> CommandResult {
    let drat_files = args.drat.as_deref().map(drat_files);
    Destinations::sparing([&args.input])
        .claim(Content::Report, args.pictures.paths().chain(drat_files.iter().flatten()))?
        .claim(Content::Certificate, &args.certificate)?;
    let options = Options { arithmetic: args.arithmetic(), ..args.settings.threaded() };
    let (name, subject, options) = InputArgs::of(&args.input).single_subject(&args.settings, &options)?;
    let Subject::Board(position) = subject else {
        return run_problem(&args, &name, subject, &options.start());
    };
    let cell = args.cell.as_deref().map(str::parse::<Cell>).transpose().context("--cell")?;
    args.pictures.check(&position)?;
    let position = match args.settings.assumed(position)? {
        Ok(assumed) => assumed,
        Err(cell) => return Printer::only(Printout::contradiction(&name, cell, args.json)?, args.json),
    };
    let explanation = match cell {
        Some(cell) => proof::explain_cell(&position, cell, &options),
        None => proof::explain(&position, &options),
    };
    let explanation = explanation.with_context(|| name.clone())?;
    let mut exit = status(&explanation).max(args.pictures.write_explained(&name, &explanation)?);
    if let Some(path) = &args.certificate {
        exit = exit.max(write_certificate(&explanation, path)?);
    }
    if let Some(files) = &drat_files {
        exit = exit.max(write_drat(&explanation, files)?);
    }
    let text = if args.json { explanation.to_json(&name) + "\n" } else { explanation.to_string() };
    out().write_all(text.as_bytes())?;
    Ok(exit)
}

fn run_problem(args: &Args, name: &str, subject: Subject, options: &Options) -> CommandResult {
    anyhow::ensure!(args.drat.is_none(), "--drat is for a board; for a problem, use --certificate");
    let named = subject.into_problem(&args.settings)?;
    args.pictures.check_problem(&named)?;
    let (solved, focus) = Solved::explaining(named.clone(), args.cell.as_deref(), options)?;
    let mut exit = Exit::from(solved.ending(false));
    if let Some(path) = &args.certificate {
        exit = exit.max(super::solve::write_certificate(&solved, path, &args.settings, options)?);
    }
    exit = exit.max(args.pictures.write_problem(name, &named, Some(&solved), options)?);
    let text = if args.json { solved.reasons_json(name, &focus) } else { solved.reasons(&focus) };
    out().write_all(text.as_bytes())?;
    Ok(exit)
}

impl Args {
    /// Which cells are forced never rests on a float, so an exact count is wasted unless a probability is shown.
    fn arithmetic(&self) -> Arithmetic {
        let shows_probability = self.cell.is_some() || self.pictures.wanted();
        if self.settings.engine.arithmetic == Arithmetic::Auto && !shows_probability {
            Arithmetic::Float
        } else {
            self.settings.engine.arithmetic
        }
    }
}

fn status(explanation: &Explanation) -> Exit {
    match (explanation.limit(), explanation.analysis().status()) {
        (Some(_), _) => Exit::Limit,
        (None, Status::Inconsistent(_)) => Exit::Finding,
        (None, _) => Exit::Done,
    }
}

fn write_certificate(explanation: &Explanation, path: &Path) -> CommandResult {
    let certificate = explanation.widened()?.certificate()?;
    save::replace(path, certificate.to_json())?;
    if certificate.is_complete() {
        return Ok(Exit::Done);
    }
    tell(format_args!("{}: a limit was reached, so it holds only what was proved by then", path.display()));
    Ok(Exit::Limit)
}

/// The formula's file and the proof's.
fn drat_files(stem: &Path) -> [PathBuf; 2] {
    let has_end = stem.extension().is_some_and(|end| end == "drat" || end == "cnf");
    ["cnf", "drat"].map(|end| if has_end { stem.with_extension(end) } else { stem.with_added_extension(end) })
}

fn write_drat(explanation: &Explanation, [formula, proof]: &[PathBuf; 2]) -> CommandResult {
    let drat::DratAttempt { refutation, limit } = drat::attempt(explanation)?;
    if let Some(refutation) = &refutation {
        let formula = Draft::write(formula, |out| refutation.write_formula(out))?;
        let proof = Draft::write(proof, |out| refutation.write_proof(out))?;
        formula.commit().and_then(|()| proof.commit())?;
    } else {
        // A checker would accept the old pair, which may be about another board.
        for path in [formula, proof] {
            if save::discard(path)? {
                tell(format_args!("{} was from an earlier run, and is removed", path.display()));
            }
        }
    }
    match (refutation, limit) {
        (Some(_), None) => {}
        (None, None) => tell("no DRAT proof was written: there is no forced cell to prove"),
        (Some(_), Some(limit)) => tell(format_args!(
            "the DRAT proof leaves out the cells that need the total, as the SAT solver reached {limit}; \
             raise it, or use --certificate"
        )),
        (None, Some(limit)) => tell(format_args!(
            "no DRAT proof was written, as the SAT solver reached {limit}; raise it, or use --certificate"
        )),
    }
    Ok(if limit.is_some() { Exit::Limit } else { Exit::Done })
}
