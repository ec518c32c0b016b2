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
use crate::formats::{MAX_FILE_BYTES, file, stream, text};
use crate::proof::Rejection;
use crate::request::options::taken;

/// Check a certificate against a position or a puzzle, without trusting the engine
#[derive(clap::Args)]
pub struct Args {
    /// One position, problem or puzzle: a file, a link, or - for standard input
    input: PathBuf,
    /// The file that `--certificate` wrote, or - for standard input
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
    let (name, whole, options) =
        InputArgs::of(&args.input).single_whole(&args.settings, &args.settings.engine)?;
    let (options, place) = (options.start(), || args.certificate.display().to_string());
    let most = whole.grid().map_or(MAX_FILE_BYTES, file::most_certificate_bytes);
    let text = read(&args.certificate, most).with_context(place)?;
    if whole.is_checked_as_puzzle(&text) {
        let (json, line, ending) =
            whole.assuming(&args.settings)?.verify(&name, &text, &options).with_context(place)?;
        writeln!(out(), "{}", if args.json { json } else { line })?;
        return Ok(ending.into());
    }
    let subject = whole.subject().with_context(|| name.clone())?;
    // A flag can be assumed safe only where flags are ignored, and the certificate says whether they are.
    let mut settings = args.settings.clone();
    settings.engine.flags = Flags::Ignore;
    let subject = match subject.assuming(&settings)? {
        Ok(assumed) => assumed,
        Err(cell) => return Printer::only(Printout::contradiction(&name, cell, args.json)?, args.json),
    };
    let report = subject.verify(&name, &text, &options, &[]).with_context(place)?;
    writeln!(out(), "{}", if args.json { report.json } else { report.line })?;
    Ok(match report.rejection {
        None => Exit::Done,
        Some(Rejection::Invalid(_)) => Exit::Finding,
        Some(Rejection::TooLarge(_)) => Exit::Limit,
    })
}

fn read(path: &Path, limit: usize) -> anyhow::Result<String> {
    Ok(if path == "-" {
        text::decode(&stream::up_to(io::stdin(), limit)?).into_owned()
    } else {
        file::text(path, limit)?
    })
}
