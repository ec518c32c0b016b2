//! One count in parts, which a journal records and shards share.

use std::borrow::Cow;

use anyhow::{Context, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::run::{self, Fingerprint, Run, RunPart, Shards};
use crate::analysis::{self, Compiled, PartSums};
use crate::formats::problem::NamedProblem;
use crate::formats::rules::Request;
use crate::formats::{density, jsonl};
use crate::query::Subtotal;
use crate::request::{Answer, Ending, Question, Settings, Style, Subject, assuming};
use crate::solve::{Parts, Splittable};
use crate::{Flags, Limit, Options, Problem};

pub const COMMAND: &str = "analyze --split";
pub const QUERY_COMMAND: &str = "query --split";

/// A journal's parameters. They hold all that `merge` needs, and the parts, so that a count which one release
/// began can be finished by another. The limits change no result, and are not among them.
#[derive(Serialize, Deserialize)]
struct SplitCount {
    name: String,
    input: SplitInput,
    /// The cells of a position whose tiles are assumed, which only the report's heading needs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    assumed: Vec<usize>,
    /// For `query`: the question and its assumptions, which are then no part of the input, as they have a probability.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    query: Option<(Question, Vec<String>)>,
    json: bool,
    fractions: bool,
    plan_seed: u32,
    wanted_parts: Option<usize>,
    /// Of the input and the parts, since a header has no checksum of its own.
    seal: String,
    parts: Parts,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SplitInput {
    Position {
        line: String,
        lost: bool,
        density: Option<String>,
        ignore_flags: bool,
    },
    Problem {
        line: String,
        assumptions: Vec<String>,
    },
    Rules {
        line: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        assumptions: Vec<String>,
    },
}

/// What one part adds to the answer.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Share {
    Count(Subtotal),
    Query(PartSums),
}

impl Share {
    fn add_to(self, sums: &mut (Subtotal, PartSums)) {
        match self {
            Self::Count(share) => sums.0.add(share),
            Self::Query(share) => sums.1.add(share),
        }
    }
}

/// How one run of a split count ended.
#[expect(clippy::large_enum_variant, reason = "there is one for a whole run")]
pub enum SplitEnd {
    Whole(Answer),
    /// The answer to a question, as it is printed.
    Asked((String, Ending)),
    /// This shard's parts are in its journal.
    Shard {
        counted: usize,
        parts: usize,
    },
    /// With what to tell the user.
    Stopped(#[cfg_attr(not(feature = "python"), expect(dead_code))] Limit, String),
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
    fn restore(&self, options: &mut Options) -> anyhow::Result<(Subject, Problem)> {
        Ok(match &self.input {
            SplitInput::Position { line, lost, density, ignore_flags } => {
                let position =
                    serde_json::from_str::<jsonl::Record>(line)?.position()?.with_assumed(&self.assumed);
                options.density =
                    density.as_deref().map(density::parse).transpose().map_err(|why| anyhow!(why))?;
                options.flags = if *ignore_flags { Flags::Ignore } else { Flags::Trust };
                let problem = Problem::of(&position, options)?;
                (Subject::Board(if *lost { position.into_lost() } else { position }), problem)
            }
            SplitInput::Problem { line, assumptions } => {
                let named: NamedProblem = serde_json::from_str(line)?;
                let problem =
                    assuming(&named.cells, Cow::Borrowed(&named.problem), assumptions)?.into_owned();
                (Subject::Problem(named), problem)
            }
            SplitInput::Rules { line, assumptions } => {
                let request: Request = serde_json::from_str(line)?;
                // A negative number of mines leaves nothing to count, and the answer tells of it.
                let stated =
                    request.problem()?.map(|(names, it)| assuming(&names, Cow::Owned(it), assumptions));
                (Subject::Rules(request), stated.transpose()?.unwrap_or_default().into_owned())
            }
        })
    }

    fn answer(&self, (sum, asked): (Subtotal, PartSums)) -> anyhow::Result<SplitEnd> {
        let mut options = unlimited();
        let (subject, problem) = self.restore(&mut options)?;
        if let Some((question, assumptions)) = &self.query {
            let (stated, form) = (subject.stated()?, (!assumptions.is_empty(), self.json));
            return Ok(SplitEnd::Asked(question.answer_from(
                (&self.name, stated.labels()),
                asked,
                form,
                &options,
            )?));
        }
        let solution = Splittable::new(&problem, &options)?.solution(&self.parts, sum, &options)?;
        Ok(SplitEnd::Whole(match subject {
            Subject::Board(position) => {
                let analysis = analysis::conclude(&position, solution, &options, &options.budget())?;
                Answer::of_board(position, analysis, &options)
            }
            Subject::Problem(named) => {
                Answer::Problem(named, Compiled::of_solution(problem, solution, &options))
            }
            Subject::Rules(request) => {
                let answer =
                    request.compile_by(|_, _| Ok(Compiled::of_solution(problem, solution, &options)))?;
                Answer::Rules(answer, request.needs().count())
            }
        }))
    }
}

/// The limits are for the parts, and not for adding them up and writing the answer.
pub fn unlimited() -> Options {
    Options { time_limit: None, ..Options::default() }
}

/// Counts the parts of this shard that the journal lacks, for a question or else for `analyze`. `json` is recorded, for `merge` to print the same.
pub fn count(
    (name, subject): (&str, Subject),
    (question, settings): (Option<&Question>, &Settings),
    json: bool,
    part: &RunPart,
    progress: Option<&'static str>,
    options: &Options,
) -> anyhow::Result<SplitEnd> {
    let is_whole = part.shard.is_none_or(|shard| shard.count() == 1);
    ensure!(is_whole || part.journal.is_some(), "a shard of --split needs a --journal, for `merge` to read");
    let (mut options, mut settings) = (options.clone(), settings.clone());
    let query = question.map(|it| (it.clone(), std::mem::take(&mut settings.assume)));
    let (command, assumptions) =
        (if query.is_some() { QUERY_COMMAND } else { COMMAND }, settings.assume.clone());
    let mut unscaled = None;
    let (input, assumed) = match subject {
        Subject::Rules(request) if query.is_some() => (
            SplitInput::Problem { line: NamedProblem::of_rules(&request)?.to_line(name), assumptions },
            Vec::new(),
        ),
        Subject::Rules(request) => (SplitInput::Rules { line: request.to_line(), assumptions }, Vec::new()),
        Subject::Problem(named) => {
            unscaled = Some(SplitInput::Problem {
                line: named.to_unscaled_line(name),
                assumptions: assumptions.clone(),
            });
            (SplitInput::Problem { line: named.to_line(name), assumptions }, Vec::new())
        }
        Subject::Board(position) => {
            let position = match settings.assumed(position)? {
                Ok(position) => position,
                Err(cell) => return Ok(SplitEnd::Whole(Answer::Contradiction(cell))),
            };
            let density = options.density_of(&position).map(ToString::to_string);
            let (lost, ignore_flags) = (position.is_lost(), options.flags == Flags::Ignore);
            let position = if density.is_some() { position.with_mines(None) } else { position };
            let line = jsonl::to_line(name, &position);
            (SplitInput::Position { line, lost, density, ignore_flags }, position.assumed().to_vec())
        }
    };
    let (fractions, plan_seed, wanted_parts) = (settings.fractions, options.plan_seed, settings.parts);
    let (name, (seal, parts)) = (name.to_owned(), Default::default());
    let mut count = SplitCount {
        name,
        input: input.clone(),
        query,
        assumed,
        json,
        fractions,
        plan_seed,
        wanted_parts,
        seal,
        parts,
    };
    let ((subject, mut problem), mut asked) = (count.restore(&mut options)?, None);
    if let Some((question, assumptions)) = &count.query {
        let stated = subject.stated()?;
        let question = question.numbered(stated.labels())?;
        problem = question.to_split(problem)?;
        asked = Some((question, stated.labels().constraints(assumptions)?));
    }
    let unlimited = Options { time_limit: None, ..options.clone() };
    let deduced = Splittable::new(&problem, &unlimited)?;
    // A journal of another input is refused below, for its first difference.
    match part.journal.as_ref().and_then(|path| run::parameters_of(path, command)) {
        Some(begun) => {
            let begun = SplitCount::checked(begun)?;
            // The first releases recorded priors without their scale, on which no part depends.
            count.input = unscaled.filter(|it| *it == begun.input).unwrap_or(count.input);
            (count.parts, count.assumed) = (begun.parts, begun.assumed);
        }
        None => match deduced.parts(wanted_parts, &unlimited) {
            Ok(parts) => count.parts = parts,
            Err(limit) => {
                let why = "this count would take over a thousand years on one thread: try --estimate";
                return Ok(SplitEnd::Stopped(limit, why.into()));
            }
        },
    }
    count.seal = count.fingerprint()?;

    let (parts, mut sum, mut counted) = (count.parts.len(), Default::default(), 0);
    let run = Run::new(command, &count, parts as u64)?.with_part(part);
    // The threads share one part, so that one is all that an interruption loses, and all that takes memory.
    let ended = progress.into_iter().fold(run.threads(Some(1)), Run::progress).execute(
        || Ok(()),
        |(), part| {
            let share = match &asked {
                Some((question, assumed)) => question
                    .of_part(&deduced, (&count.parts, part as usize), assumed, &options)
                    .map(Share::Query),
                None => deduced.count(&count.parts, part as usize, &options).map(Share::Count),
            };
            share.with_context(|| format!("part {part} of {parts}"))
        },
        |_, share: Share| {
            share.add_to(&mut sum);
            counted += 1;
            Ok(())
        },
    );
    match ended {
        Ok(()) if is_whole => SplitCount { input, ..count }.answer(sum),
        Ok(()) => Ok(SplitEnd::Shard { counted, parts }),
        Err(error) => {
            let Some(&limit) = error.downcast_ref::<Limit>() else { return Err(error) };
            let kept = if part.journal.is_some() { "the journal keeps those that are done; " } else { "" };
            Ok(SplitEnd::Stopped(
                limit,
                format!("{limit} stopped {error}: {kept}repeat it with higher limits"),
            ))
        }
    }
}

/// The answer from all the shards' journals, with its name and the style that they were given, or else JSON.
pub fn merge(shards: &Shards, wants_json: bool) -> anyhow::Result<(String, Style, SplitEnd)> {
    let (mut count, mut sum) = (shards.parameters::<SplitCount>()?.checked()?, Default::default());
    shards.replay(|_, share: Share| {
        share.add_to(&mut sum);
        anyhow::Ok(())
    })?;
    count.json |= wants_json;
    let (style, answer) =
        (Style { json: count.json, fractions: count.fractions, elapsed: None }, count.answer(sum)?);
    Ok((count.name, style, answer))
}
