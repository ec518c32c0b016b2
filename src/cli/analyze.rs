//! `mineproof analyze`.

pub mod long;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{bail, ensure};

use super::answer::{Printer, Printout, answer_in_order};
use super::exit::{CommandResult, Exit, tell};
use super::explain::pictures::PictureArgs;
use super::input::{InputArgs, SubjectItem, Subjects};
use super::long_run::RunArgs;
use super::options::OptionArgs;
use super::progress::Progress;
use crate::formats::Format;
use crate::formats::problem::NamedProblem;
use crate::formats::rules::{Request, WrittenResponse};
use crate::formats::save::{Content, Destinations, replace};
use crate::lab::run::Shards;
use crate::lab::split::{self, SplitEnd};
use crate::lab::study;
use crate::render::json;
use crate::request::options::*;
use crate::request::{Answer, Ending, Style, Subject};
use crate::{Arithmetic, Options};

/// Find every forced cell and every cell's probability
#[derive(clap::Args)]
#[command(mut_arg("dry-run", |flag| flag.conflicts_with_all(["to", "journal", "shard", "svg", "html"])))]
#[command(mut_arg("split", |flag| flag.conflicts_with_all(["svg", "html"])))]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// Print one JSON object a position
    #[arg(long)]
    json: bool,
    /// Print CSV, with a row for each position: its count, forced cells by model, hardness and time
    #[arg(long, conflicts_with_all = ["json", "to", "fractions", "dry-run", "split"])]
    csv: bool,
    /// Answer in minesweepr's response format
    #[arg(long, value_name = "FORMAT", value_parser = ["rules"], conflicts_with_all = ["json", "svg", "html"])]
    to: Option<String>,
    /// Write a certificate of one input's exact count and of every cell's share of it, which `verify` checks
    #[arg(long, value_name = "FILE", conflicts_with_all = ["to", "only", "estimate", "dry-run", "split", "journal", "shard"])]
    certificate: Option<PathBuf>,
    #[command(flatten)]
    settings: OptionArgs<{ taken::ANALYZE | FRACTIONS | THREADS | TIMING | SPLIT | PARTS }>,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    pictures: PictureArgs,
}

pub fn run(args: Args) -> CommandResult {
    let (settings, mut options) = (&args.settings, args.settings.threaded());
    options.stats |= args.csv;
    settings.note().into_iter().for_each(tell);
    if args.to.is_some() {
        settings.refuse(
            DENSITY | FLAGS,
            "a request of rules gives its own prior and has no flags, so it takes",
        )?;
    }
    if settings.split {
        return run_split(&args, &options);
    }
    if args.run.journal.is_some() || args.run.shard.is_some() {
        ensure!(!args.pictures.wanted(), "a picture is of one position, so it takes no --journal or --shard");
        return long::run(&args, &options);
    }
    ensure!(
        args.certificate.is_none() || options.arithmetic != Arithmetic::Float,
        "a certificate is of an exact count, so it takes no --arithmetic float"
    );
    let mut drawn = Exit::Done;
    let items: Subjects = if args.pictures.wanted() || args.certificate.is_some() {
        let destinations =
            Destinations::sparing(&args.input.inputs).claim(Content::Report, args.pictures.paths())?;
        destinations.claim(Content::Certificate, &args.certificate)?;
        let (name, subject, left) = args.input.single_subject(settings, &options)?;
        options = left.start();
        if let Subject::Board(position) = &subject {
            args.pictures.check(position)?;
        } else if args.pictures.wanted() {
            let named = subject.clone().into_problem(settings)?;
            args.pictures.check_problem(&named)?;
            drawn = args.pictures.write_problem(&name, &named, None, &options.until(0.5))?;
        }
        Box::new(std::iter::once(SubjectItem { name, subject: Ok(subject), time_spent: Duration::ZERO }))
    } else {
        args.input.subjects(settings)
    };
    let (progress, mut printer) = (Progress::start(), Printer::of_rows(args.prints_json(), args.csv));
    answer_in_order(
        items,
        // Forecasts are made one at a time, since each has a share of the clock.
        if settings.dry_run { 1 } else { settings.thread_count() },
        |item| {
            let monitor = progress.watch(&item.name);
            args.answer(item, &Options { monitor, ..options.clone() })
        },
        |answer| progress.hidden(|| printer.print_for(&args.input, answer)),
    )?;
    Ok(printer.exit.max(drawn))
}

fn run_split(args: &Args, options: &Options) -> CommandResult {
    let (name, subject, _) = args.input.single_subject(&args.settings, options)?;
    let (subject, part) = (args.as_asked(subject)?, args.run.part());
    let end =
        split::count((&name, subject), (None, &args.settings), args.json, &part, Some("parts"), options)?;
    print_split(&name, args.style(None), end, args.prints_json())
}

pub fn print_split(name: &str, style: Style, end: SplitEnd, json: bool) -> CommandResult {
    match end {
        SplitEnd::Whole(answer) => {
            Printer::only(answer.written(name, style, &split::unlimited())?.into(), json)
        }
        SplitEnd::Asked(answer) => Printer::only(answer.into(), json),
        SplitEnd::Shard { counted, parts } => {
            tell(format!(
                "this shard has counted its {counted} of the {parts} parts; `mineproof merge` adds up the journals"
            ));
            Ok(Exit::Done)
        }
        SplitEnd::Stopped(_, why) => {
            tell(why);
            Ok(Exit::Limit)
        }
    }
}

pub fn merge_split(shards: &Shards, wants_json: bool) -> CommandResult {
    let (name, style, end) = split::merge(shards, wants_json)?;
    print_split(&name, style, end, style.json)
}

impl Args {
    fn answers_rules(&self) -> bool {
        (self.to.is_some() || self.settings.read.format == Some(Format::Rules))
            && !self.settings.dry_run
            && self.certificate.is_none()
    }

    fn prints_json(&self) -> bool {
        self.json || self.answers_rules()
    }

    fn style(&self, elapsed: Option<Duration>) -> Style {
        Style { json: self.json, fractions: self.settings.fractions, elapsed }
    }

    /// For minesweepr's response, a board is first turned into a request.
    fn as_asked(&self, subject: Subject) -> anyhow::Result<Subject> {
        Ok(match (subject, &self.to) {
            (Subject::Board(position), Some(_)) => Subject::Rules(Request::of(&position)),
            (Subject::Problem(_), Some(_)) => {
                bail!("a problem cannot be answered in minesweepr's format: use --json")
            }
            (Subject::Rules(request), _) if self.csv => Subject::Problem(NamedProblem::of_rules(&request)?),
            (subject, _) => subject,
        })
    }

    fn answer(&self, SubjectItem { name, subject, time_spent }: SubjectItem, options: &Options) -> Printout {
        let printout =
            subject.map_err(Into::into).and_then(|it| self.report(&name, it, &options.after(time_spent)));
        printout.unwrap_or_else(|error| {
            let mut failure = Printout::failure(&name, &error, self.json);
            if self.csv {
                failure.text = study::Row::failed(&name).line();
            } else if self.answers_rules() {
                failure.text = json::line(&WrittenResponse::Failed { error: format!("{error:#}") });
            }
            failure
        })
    }

    fn report(&self, name: &str, subject: Subject, options: &Options) -> anyhow::Result<Printout> {
        let subject = self.as_asked(subject)?;
        let (start, options) = (Instant::now(), &options.start());
        let counting = &options.until(self.pictures.analysis_share());
        let (answer, certificate) = match &self.certificate {
            None => (subject.analyze(&self.settings, counting)?, None),
            Some(path) => match subject.assuming(&self.settings)? {
                Ok(stated) => stated.certify(counting).map(|(answer, it)| (answer, Some((path, it))))?,
                Err(cell) => (Answer::Contradiction(cell), None),
            },
        };
        let style = self.style((self.settings.timing || self.csv).then(|| start.elapsed()));
        let mut printout = if self.csv {
            let report = answer.report(name, style, options)?;
            let row = study::Row::of(name, &answer, &report, options);
            Printout::from((row.line(), if row.is_stopped() { Ending::Stopped } else { report.ending() }))
        } else {
            Printout::from(answer.written(name, style, options)?)
        };
        match certificate {
            Some((path, Ok(certificate))) => replace(path, certificate.to_json())?,
            Some((path, Err(limit))) => {
                printout.complaint =
                    Some(format!("{limit} left no certificate, so {} is not written", path.display()));
                printout.exit = Exit::Limit;
            }
            None => {}
        }
        if let Answer::Board(position, analysis) = &answer {
            printout.exit = printout.exit.max(self.pictures.write(name, position, options, analysis)?);
        }
        Ok(printout)
    }
}
