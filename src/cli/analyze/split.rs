//! `mineproof analyze --split`, and `merge` of its journals.

use std::borrow::Cow;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::{Args, PrintStyle, problems};
use crate::analysis::{self, Splittable};
use crate::cli::answer::{Printer, Printout};
use crate::cli::exit::{CommandResult, Exit, tell};
use crate::cli::input::{rules_line, single_request};
use crate::count::{Parts, Subtotal};
use crate::formats::problem::NamedProblem;
use crate::formats::rules::Request;
use crate::formats::{Format, density, jsonl};
use crate::lab::run::{self, Fingerprint, Run, Shards};
use crate::{Arithmetic, Flags, Limit, Options, Position, Problem, Scope};

pub const COMMAND: &str = "analyze --split";

/// A journal's parameters. They hold all that `merge` needs, and the parts, so that a count which one release
/// began can be finished by another. The limits change no result, and are not among them.
#[derive(Serialize, Deserialize)]
struct SplitCount {
    name: String,
    input: SplitInput,
    /// The cells of a position whose tiles are assumed, which only the report's heading needs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    assumed: Vec<usize>,
    json: bool,
    fractions: bool,
    plan_seed: u32,
    wanted_parts: Option<usize>,
    /// Of the input and the parts, since a header has no checksum of its own.
    seal: String,
    parts: Parts,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SplitInput {
    Position { line: String, lost: bool, density: Option<String>, ignore_flags: bool },
    Problem { line: String, assumptions: Vec<String> },
    Rules { line: String },
}

/// A name, an input and its assumed cells.
type NamedInput = (String, SplitInput, Vec<usize>);

/// The input of a split count, read again.
enum Whole {
    Position(Position),
    Problem(NamedProblem),
    Rules(Request),
}

impl SplitCount {
    fn fingerprint(&self) -> anyhow::Result<String> {
        let mut fingerprint = Fingerprint::default();
        fingerprint.add(serde_json::to_vec(&(&self.input, &self.parts))?);
        Ok(fingerprint.hex())
    }

    fn checked(self) -> anyhow::Result<Self> {
        ensure!(
            self.seal == self.fingerprint()?,
            "the journal's header is damaged: its parts fail their check"
        );
        Ok(self)
    }

    /// The input and its problem. Sets the prior and the meaning of flags in `options`.
    fn restore(&self, options: &mut Options) -> anyhow::Result<(Whole, Problem)> {
        Ok(match &self.input {
            SplitInput::Position { line, lost, density, ignore_flags } => {
                let position =
                    serde_json::from_str::<jsonl::Record>(line)?.position()?.with_assumed(&self.assumed);
                options.density =
                    density.as_deref().map(density::parse).transpose().map_err(|why| anyhow!(why))?;
                options.flags = if *ignore_flags { Flags::Ignore } else { Flags::Trust };
                let problem = Problem::of(&position, options)?;
                (Whole::Position(if *lost { position.into_lost() } else { position }), problem)
            }
            SplitInput::Problem { line, assumptions } => {
                let named: NamedProblem = serde_json::from_str(line)?;
                let problem = problems::assuming(&named, assumptions)?;
                (Whole::Problem(named), problem)
            }
            SplitInput::Rules { line } => {
                let request: Request = serde_json::from_str(line)?;
                // A negative number of mines leaves nothing to count, and `print` tells of it.
                let problem = request.problem()?.map(|(_, problem)| problem).unwrap_or_default();
                (Whole::Rules(request), problem)
            }
        })
    }

    fn print(&self, sum: Subtotal, json: bool) -> CommandResult {
        let mut options = Options { time_limit: None, ..Options::default() };
        let (whole, problem) = self.restore(&mut options)?;
        let (deduced, style) =
            (Splittable::new(&problem, &options)?, PrintStyle { json, fractions: self.fractions });
        let answer = match whole {
            Whole::Position(position) => {
                let analysis = analysis::of_parts(&position, &deduced, &self.parts, sum, &options)?;
                style.analysis((&self.name, &position), &analysis, &options, None)
            }
            Whole::Problem(named) => {
                let compiled = deduced.compiled(problem, &self.parts, sum, &options)?;
                problems::printout(style, (&self.name, &named), &compiled, &options, None)?
            }
            Whole::Rules(request) => {
                let answer =
                    request.compile_by(|problem| deduced.compiled(problem, &self.parts, sum, &options))?;
                let (line, exit) = rules_line(&answer, self.fractions, json, Duration::ZERO)?;
                Printout { text: line + "\n", complaint: None, exit }
            }
        };
        print(answer, json)
    }
}

pub fn run(args: &Args, mut options: Options) -> CommandResult {
    ensure!(args.arithmetic != Arithmetic::Float, "the parts of --split are always counted exactly");
    ensure!(args.only != Some(Scope::Forced), "--only forced makes no count, so there is none to split");
    let is_whole = args.run.shard.is_none_or(|shard| shard.count() == 1);
    ensure!(
        is_whole || args.run.journal.is_some(),
        "a shard of --split needs a --journal, for `merge` to read"
    );
    let (name, input, assumed) = match read(args, &options)? {
        Ok(read) => read,
        Err(contradiction) => return print(contradiction, args.json),
    };
    let (json, fractions, plan_seed, wanted_parts) = (args.json, args.fractions, args.plan_seed, args.parts);
    let (seal, parts) = Default::default();
    let wanted_parts = wanted_parts.map(|parts| parts as usize);
    let mut count =
        SplitCount { name, input, assumed, json, fractions, plan_seed, wanted_parts, seal, parts };
    let (_, problem) = count.restore(&mut options)?;
    let unlimited = Options { time_limit: None, ..options.clone() };
    let deduced = Splittable::new(&problem, &unlimited)?;
    // A journal of another input is refused below, for its first difference.
    (count.parts, count.assumed) =
        match args.run.journal.as_ref().and_then(|path| run::parameters_of(path, COMMAND)) {
            Some(begun) => SplitCount::checked(begun).map(|begun| (begun.parts, begun.assumed))?,
            None => match deduced.parts(wanted_parts, &unlimited) {
                Ok(parts) => (parts, count.assumed),
                Err(_) => {
                    return stop("this count would take over a thousand years on one thread: try --estimate");
                }
            },
        };
    count.seal = count.fingerprint()?;

    let (parts, mut sum, mut counted) = (count.parts.len(), Subtotal::default(), 0);
    let run = Run::new(COMMAND, &count, parts as u64)?.with_part(&args.run.part());
    // The threads share one part, so that one is all that an interruption loses, and all that takes memory.
    let ended = run.threads(Some(1)).progress("parts").execute(
        || Ok(()),
        |(), part| {
            let subtotal = deduced.count(&count.parts, part as usize, &options);
            subtotal.with_context(|| format!("part {part} of {parts}"))
        },
        |_, subtotal| {
            sum.add(subtotal);
            counted += 1;
            Ok(())
        },
    );
    match ended {
        Err(error) if error.is::<Limit>() => {
            let limit = error.root_cause();
            let kept =
                if args.run.journal.is_some() { "the journal keeps those that are done; " } else { "" };
            stop(&format!("{limit} stopped {error}: {kept}repeat the command with higher limits"))
        }
        Err(error) => Err(error),
        Ok(()) if is_whole => count.print(sum, json),
        Ok(()) => {
            tell(format!(
                "this shard has counted its {counted} of the {parts} parts; `mineproof merge` adds up the journals"
            ));
            Ok(Exit::Done)
        }
    }
}

pub fn merge(shards: &Shards, wants_json: bool) -> CommandResult {
    let (count, mut sum) = (shards.parameters::<SplitCount>()?.checked()?, Subtotal::default());
    shards.replay(|_, subtotal| {
        sum.add(subtotal);
        anyhow::Ok(())
    })?;
    count.print(sum, count.json || wants_json)
}

/// The one input with its name, or else what to print because it contradicts the assumptions.
fn read(args: &Args, options: &Options) -> anyhow::Result<Result<NamedInput, Printout>> {
    if args.input.read.from == Some(Format::Rules) {
        ensure!(args.assume.assume.is_empty(), "rules take no --assume: add a rule to the request");
        let (name, request) = single_request(&args.input, options)?;
        return Ok(Ok((name, SplitInput::Rules { line: request.to_line() }, Vec::new())));
    }
    ensure!(
        args.to.is_none(),
        "--split answers only rules in minesweepr's format: first `convert --to rules`"
    );
    if let Some((name, named)) = args.input.read.single_problem(&args.input.inputs, options)? {
        let (line, assumptions) = (named.to_line(&name), args.assume.assume.clone());
        return Ok(Ok((name, SplitInput::Problem { line, assumptions }, Vec::new())));
    }
    let (name, position, _) = args.input.single(options.clone())?;
    let assumed = args.assume.apply((&name, &position), options, args.json)?;
    Ok(assumed.map(Cow::into_owned).map(|position| {
        let density = options.density_of(&position).map(ToString::to_string);
        let (lost, ignore_flags) = (position.is_lost(), options.flags == Flags::Ignore);
        let position = if density.is_some() { position.with_mines(None) } else { position };
        let line = jsonl::to_line(&name, &position);
        (name, SplitInput::Position { line, lost, density, ignore_flags }, position.assumed().to_vec())
    }))
}

fn print(answer: Printout, json: bool) -> CommandResult {
    let mut printer = Printer::new(json);
    printer.print(answer)?;
    Ok(printer.exit)
}

fn stop(why: &str) -> CommandResult {
    tell(why);
    Ok(Exit::Limit)
}
