//! `mineproof analyze` with a journal or a shard, and `merge` of its journals.

use anyhow::ensure;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Args, Printer, Printout};
use crate::cli::exit::{CommandResult, Exit};
use crate::lab::run::{self, Fingerprint, Run, Shards};
use crate::request::Subject;
use crate::request::options::{ARITHMETIC, ESTIMATE, ESTIMATE_ERROR, ONLY};
use crate::{Arithmetic, Options};

pub const COMMAND: &str = "analyze";

/// Seconds, if there is any limit on them, and mebibytes.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct RecordedLimits {
    time_limit: Option<f64>,
    memory_limit: usize,
}

impl RecordedLimits {
    /// Whether either limit is higher than the other's.
    fn exceeds(self, other: Self) -> bool {
        let [ours, theirs] = [self, other].map(|it| it.time_limit.unwrap_or(f64::INFINITY));
        ours > theirs || self.memory_limit > other.memory_limit
    }
}

/// An item's result, with the limits that it had if they were above those of the journal's header.
#[derive(Serialize, Deserialize)]
struct Recorded {
    #[serde(flatten)]
    printout: Printout,
    #[serde(skip_serializing_if = "Option::is_none")]
    raised: Option<RecordedLimits>,
}

/// Reads all of the input first, since a journal is tied to it; only the shard's own items are kept.
pub fn run(args: &Args, options: &Options) -> CommandResult {
    let shard = args.run.shard.unwrap_or_default();
    let (mut inputs, mut count, mut items) = (Fingerprint::default(), 0, Vec::new());
    let mut scales = None::<Fingerprint>;
    for item in args.input.subjects(&args.settings) {
        inputs.add(&item.name);
        match &item.subject {
            Ok(Subject::Board(position)) => inputs.add_position(position),
            Ok(Subject::Problem(named)) => {
                let (unscaled, line) = (named.to_unscaled_line(""), named.to_line(""));
                inputs.add(&unscaled);
                if line != unscaled {
                    scales.get_or_insert_default().add(line);
                }
            }
            Ok(Subject::Rules(request)) => inputs.add(request.to_line()),
            Err(_) => inputs.add("unreadable"),
        }
        if shard.holds(count) {
            items.push(item);
        }
        count += 1;
    }
    let mut printer = Printer::of_rows(args.prints_json(), args.csv);
    let now = RecordedLimits {
        time_limit: options.time_limit.map(|limit| limit.as_nanos() as f64 / 1e9),
        memory_limit: options.memory_limit >> 20,
    };
    // The header keeps the limits that the run began with. Lower ones are refused, as a difference from it.
    let begun = args.run.journal.as_ref().and_then(|path| run::parameters_of(path, COMMAND));
    let first = begun.filter(|first: &RecordedLimits| !first.exceeds(now)).unwrap_or(now);
    let is_outdated =
        |it: Recorded| it.printout.exit == Exit::Limit && now.exceeds(it.raised.unwrap_or(first));
    let answer = |(): &mut (), item| {
        let printout = args.answer(items[(item / shard.count()) as usize].clone(), options);
        Ok(Recorded { printout, raised: now.exceeds(first).then_some(now) })
    };
    let run = Run::new(COMMAND, &parameters(args, first, inputs, scales), count)?.with_part(&args.run.part());
    run.threads(Some(args.settings.thread_count())).progress("positions").execute_again(
        now.exceeds(first).then_some(&is_outdated),
        || Ok(()),
        answer,
        |_, answer| printer.print(answer.printout),
    )?;
    Ok(printer.exit)
}

/// All that can change what is printed. A new flag must be null at its default, so that old journals match.
fn parameters(
    args: &Args,
    limits: RecordedLimits,
    inputs: Fingerprint,
    scales: Option<Fingerprint>,
) -> Value {
    let (settings, engine) = (&args.settings, &args.settings.engine);
    // The journals of the first releases do not say what was assumed, or how priors were scaled.
    let begun: Option<Value> = args.run.journal.as_ref().and_then(|path| run::parameters_of(path, COMMAND));
    let records = |field| begun.as_ref().is_none_or(|it| it.get(field).is_some());
    let has_assumptions = !settings.assume.is_empty() && records("assume");
    json!({
        "input": inputs.hex(),
        "scales": scales.filter(|_| records("scales")).map(|it| it.hex()),
        "json": args.prints_json(),
        "rules": args.answers_rules().then_some(if args.json { "full" } else { "response" }),
        "assume": has_assumptions.then_some(&settings.assume),
        "fractions": settings.fractions,
        "only": settings.changed(ONLY).map(|_| engine.scope.to_string()),
        "arithmetic": settings.changed(ARITHMETIC).map_or(Arithmetic::Auto, |_| engine.arithmetic).to_string(),
        "density": engine.density.as_ref().map(ToString::to_string),
        "flags": engine.flags.to_string(),
        "time_limit": limits.time_limit,
        "memory_limit": limits.memory_limit,
        "plan_seed": engine.plan_seed,
        "timing": settings.timing,
        "estimate": settings.changed(ESTIMATE).map(|_| engine.estimate.to_string()),
        "estimate_error": settings.is_given(ESTIMATE_ERROR).then_some(engine.estimate_error),
        "csv": args.csv.then_some(true),
        "stats": engine.stats.then_some(true),
    })
}

/// The journals hold the answers as they were printed, so their form is the one that the shards chose.
pub fn merge(shards: &Shards, wants_json: bool) -> CommandResult {
    let json = shards.parameters::<Value>()?["json"] == true;
    ensure!(json || !wants_json, "these journals hold text: for JSON, run the shards with --json");
    let mut printer = Printer::of_rows(json, shards.parameters::<Value>()?["csv"] == true);
    shards.replay(|_, answer| printer.print(answer))?;
    Ok(printer.exit)
}
