//! `mineproof solve`.

use std::path::{Path, PathBuf};

use super::answer::{Printer, Printout, answer_in_order};
use super::exit::{CommandResult, Exit, tell};
use super::input::InputArgs;
use super::options::OptionArgs;
use crate::Options;
use crate::formats::save::{self, Content, Destinations};
use crate::render::puzzle::{Solved, Whole};
use crate::request::Settings;
use crate::request::options::{THREADS, taken};

/// Say whether logic alone solves a layout, a pencil puzzle or a level, and where it stops
///
/// The exit status is 0 if every input is solved, and 1 if one is not.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// Print one JSON object a puzzle
    #[arg(long)]
    json: bool,
    /// Write a self-contained page that steps through one puzzle's solution, with each proof
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a certificate of one puzzle's verdict, for `mineproof verify`
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    #[command(flatten)]
    settings: OptionArgs<{ taken::SOLVE | THREADS }>,
}

pub fn run(args: Args) -> CommandResult {
    let (settings, options, mut printer) =
        (&args.settings, args.settings.threaded(), Printer::new(args.json));
    let wants_proofs = args.html.is_some() || args.certificate.is_some();
    let answer = |name: &str, whole: Whole, options: Options| {
        let options = options.start();
        let solved = whole.solve(settings, &options, wants_proofs)?;
        let mut exit = Exit::from(solved.ending(true));
        if let Some(path) = &args.certificate {
            exit = exit.max(write_certificate(&solved, path, settings, &options)?);
        }
        if let Some(path) = &args.html {
            save::replace(path, solved.page(name)?)?;
        }
        let text = if args.json { solved.json(name) } else { solved.text(name) };
        Ok(Printout { text, complaint: None, exit })
    };
    if wants_proofs {
        Destinations::sparing(&args.input.inputs)
            .claim(Content::Report, &args.html)?
            .claim(Content::Certificate, &args.certificate)?;
        let (name, whole, options) = args.input.single_whole(settings, &options)?;
        return Printer::only(
            Printout::of(&name, Ok(whole), args.json, |it| answer(&name, it, options)),
            args.json,
        );
    }
    answer_in_order(
        args.input.wholes(settings),
        settings.thread_count(),
        |(name, whole, spent)| {
            Printout::of(&name, whole, args.json, |it| answer(&name, it, options.after(spent)))
        },
        |answer| printer.print_for(&args.input, answer),
    )?;
    Ok(printer.exit)
}

pub(super) fn write_certificate(
    solved: &Solved,
    path: &Path,
    settings: &Settings,
    options: &Options,
) -> CommandResult {
    if let Some(certificate) = solved.certificate(settings, options)? {
        save::replace(path, certificate)?;
        return Ok(Exit::Done);
    }
    tell(format_args!("{}: a limit was reached, so no certificate was written", path.display()));
    Ok(Exit::Limit)
}
