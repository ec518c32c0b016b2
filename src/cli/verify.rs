//! `mineproof verify`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use super::answer::{Printer, Printout};
use super::exit::{CommandResult, Exit};
use super::input::InputArgs;
use super::options::OptionArgs;
use super::stdout::out;
use crate::Flags;
use crate::formats::{file, stream, text};
use crate::proof::{self, Certificate, Rejection};
use crate::render::verification::VerificationReport;
use crate::request::options::taken;

/// Check a certificate against a position, without trusting the engine
#[derive(clap::Args)]
pub struct Args {
    /// One position: a file, a link, or - for standard input
    input: PathBuf,
    /// The file that `explain --certificate` wrote, or - for standard input
    certificate: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: OptionArgs<{ taken::VERIFY }>,
}

pub fn run(args: Args) -> CommandResult {
    if args.input == *"-" && args.certificate == *"-" {
        bail!("the position and the certificate cannot both come from standard input");
    }
    let (name, position, options) =
        InputArgs::of(&args.input).single(&args.settings, &args.settings.engine)?;
    let options = options.start();
    let certificate = read(&args.certificate, file::most_certificate_bytes(position.grid()))
        .with_context(|| args.certificate.display().to_string())?;
    // A flag can be assumed safe only where flags are ignored, and the certificate says whether they are.
    let mut settings = args.settings.clone();
    settings.engine.flags = Flags::Ignore;
    let position = match settings.assumed(position)? {
        Ok(assumed) => assumed,
        Err(cell) => return Printer::only(Printout::contradiction(&name, cell, args.json)?, args.json),
    };
    let outcome = proof::verify_within(&position, &certificate, &options);
    let report = VerificationReport { name: &name, outcome: &outcome };
    writeln!(out(), "{}", if args.json { report.json() } else { report.to_string() })?;
    Ok(match outcome {
        Ok(_) => Exit::Done,
        Err(Rejection::Invalid(_)) => Exit::Finding,
        Err(Rejection::TooLarge(_)) => Exit::Limit,
    })
}

fn read(path: &Path, limit: usize) -> anyhow::Result<Certificate> {
    let json = if path == "-" {
        text::decode(&stream::up_to(io::stdin(), limit)?).into_owned()
    } else {
        file::text(path, limit)?
    };
    Ok(Certificate::from_json(&json)?)
}
