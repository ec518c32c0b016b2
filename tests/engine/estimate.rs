//! Estimates against exact counts, and the signs that tell them apart.

use std::sync::Arc;

use mineproof::{
    Analysis, BigRational, Estimation, Limit, Monitor, NoEstimate, Options, Position, Status, Topology,
    analyze,
};

use crate::boards::{lattice, scatter, small};
use crate::support::{Run, run_with_input};

fn estimating(when: Estimation, error: f64) -> Options {
    let mut options = Options::default();
    // With no time limit, a slow machine gives the same results.
    (options.estimate, options.estimate_error, options.time_limit) = (when, error, None);
    options
}

/// Checks an estimate against the count, and returns its true error.
fn compare(position: &Position, options: &Options) -> f64 {
    let mut counting = Options::default();
    counting.density.clone_from(&options.density);
    let (exact, found) = (analyze(position, &counting).unwrap(), analyze(position, options).unwrap());
    if let Status::Inconsistent(_) = exact.status() {
        assert!(matches!(found.status(), Status::Inconsistent(_)), "{position}");
        return 0.0;
    }
    assert_eq!(*found.status(), Status::Estimated(None), "{:?}\n{position}", found.no_estimate());
    assert!(found.layouts().is_none() && found.error_bound().is_none() && found.forced_complete());
    let facts = |analysis: &Analysis| Vec::from_iter(analysis.forced().iter().map(|it| (it.cell, it.mine)));
    assert_eq!(facts(&found), facts(&exact), "{position}");
    let mut error = (exact.log_layouts().unwrap() - found.log_layouts().unwrap()).abs();
    for (&truth, &estimate) in exact.probabilities().unwrap().iter().zip(found.probabilities().unwrap()) {
        assert_eq!(
            (truth.is_nan(), truth == 0.0, truth == 1.0),
            (estimate.is_nan(), estimate == 0.0, estimate == 1.0)
        );
        error = error.max((truth - estimate).abs());
    }
    let stated = found.estimated_error().unwrap();
    assert!(error <= stated && stated <= options.estimate_error, "{error} {stated}\n{position}");
    error
}

fn on(position: &Position, line: &str) -> Run {
    run_with_input(&line.split(' ').collect::<Vec<_>>(), position.to_string())
}

#[test]
fn small_boards_of_every_kind_are_estimated_or_refuted() {
    let is_flat = |it: &Position| matches!(it.grid().topology(), Topology::Square | Topology::Hex);
    for position in (0..400).map(small).filter(is_flat) {
        compare(&position, &estimating(Estimation::Always, 1e-6));
    }
}

#[test]
fn the_stated_error_covers_the_true_one_under_every_prior() {
    let (position, mut options) = (lattice(15, 0.35, 1), estimating(Estimation::Always, 1e-3));
    // An error well above rounding shows that bonds were really cut.
    assert!(compare(&position, &options) > 1e-7);
    assert!(compare(&position.clone().with_mines(None), &options) > 1e-7);
    compare(&scatter(16, 0.25, 2), &options);
    options.density = Some(BigRational::new(1.into(), 10.into()));
    assert!(compare(&position, &options) > 1e-7);
}

#[test]
fn totals_at_and_near_both_ends_are_estimated() {
    let position = lattice(9, 0.35, 3);
    let refuted = analyze(&position.clone().with_mines(Some(0)), &Options::default()).unwrap();
    let Status::Inconsistent(conflict) = refuted.status() else { panic!("the clues need mines") };
    let (fewest, most) = conflict.feasible().unwrap().into_inner();
    for total in [fewest - 1, fewest, fewest + 1, most - 1, most, most + 1] {
        compare(&position.clone().with_mines(Some(total)), &estimating(Estimation::Always, 1e-5));
    }
}

/// The grid of 1s passes a value across the whole board, which leads the first tuning astray.
#[test]
#[ignore = "it takes seconds even in a release build"]
fn long_range_order_is_estimated() {
    let text = include_str!("data/wires.mine");
    compare(&text.parse().unwrap(), &estimating(Estimation::Always, 1e-2));
}

/// A board on which a phase that matters looks negligible from every side.
fn phases(name: &str) -> Position {
    let path = format!("{}/tests/engine/data/phases/{name}.mine", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap().parse().unwrap()
}

#[test]
fn a_hidden_phase_is_found() {
    // Single clues deduce nothing along the wires of the last.
    for name in ["two-phases", "two-phases-one-wire", "thick"] {
        compare(&phases(name), &estimating(Estimation::Always, 1e-4));
    }
}

#[test]
fn a_hidden_phase_is_found_at_an_extreme_density() {
    for (name, part, whole) in [("steep", 1, 57), ("steep", 1, 1_000_000_000), ("joint", 272_797, 272_798)] {
        let mut options = estimating(Estimation::Always, 1e-4);
        options.density = Some(BigRational::new(part.into(), whole.into()));
        compare(&phases(name), &options);
    }
}

/// The cells under no clue let both phases reach the total, which is far from the mean of each.
#[test]
fn a_total_between_two_phases_is_estimated() {
    let text = phases("two-phases").to_string();
    let (rows, blank, spare) = (text.split_once('\n').unwrap().1.trim_end(), "S".repeat(45), "H".repeat(45));
    let position = format!("45x48x321\n{rows}\n{blank}\n{spare}\n{spare}");
    compare(&position.parse().unwrap(), &estimating(Estimation::Always, 1e-3));
}

/// The board is too wide to count. The logarithm is that of the two phases, each estimated as a board of its own.
#[test]
fn a_hidden_phase_that_is_tied_to_a_lattice_is_found() {
    let found = analyze(&phases("two-phases-wide"), &estimating(Estimation::Always, 1e-2)).unwrap();
    assert_eq!(*found.status(), Status::Estimated(None));
    assert!((found.log_layouts().unwrap() - 365.40).abs() < 0.015 && found.probability((0, 0)) > Some(0.99));
}

/// Rows and columns agree here, by symmetry, and yet have the same bias.
#[test]
fn a_bias_that_both_sweeps_share_is_covered() {
    let rows =
        Vec::from_iter((0..15).map(|row| if row % 2 == 0 { "1H2H2H2H2H2H1" } else { "HHHHHHHHHHHHH" }));
    compare(
        &format!("13x15x48\n{}", rows.join("\n")).parse().unwrap(),
        &estimating(Estimation::Always, 0.05),
    );
}

#[test]
fn what_can_be_counted_is_counted() {
    let mut options = estimating(Estimation::IfNeeded, 0.5);
    assert!(analyze(&lattice(9, 0.3, 1), &options).unwrap().layouts().is_some());

    let wide = include_str!("../../docs/boards/wide.mine");
    let (rows, blank) = (wide.split_once('\n').unwrap().1.trim_end(), "S".repeat(35));
    let position: Position = format!("35x37\n{rows}\n{blank}\nH1H{}", &blank[3..]).parse().unwrap();
    options.memory_limit = 16 << 20;
    let found = analyze(&position, &options).unwrap();
    assert_eq!((found.status(), found.probability((36, 0))), (&Status::Estimated(None), Some(0.5)));
    assert!(found.fraction((36, 0)).is_none());
}

#[test]
fn threads_change_no_byte() {
    let position = lattice(13, 0.3, 4);
    let [one, two] =
        [1, 2].map(|threads| on(&position, &format!("analyze --json --estimate=always --threads {threads}")));
    assert_eq!((one.status, one.stdout), (0, two.stdout));
}

#[test]
fn every_output_says_that_it_is_an_estimate() {
    let position = lattice(7, 0.3, 1);
    let json = &on(&position, "analyze --json --fractions --estimate=always").json()[0];
    assert_eq!([&json["status"], &json["arithmetic"]], ["estimated", "estimate"]);
    assert!(
        json["estimated_error"].is_f64() && json["log_layouts"].is_f64() && json["forced_complete"] == true
    );
    assert!(["layouts", "fractions", "error_bound", "limit"].iter().all(|&field| json[field].is_null()));

    let text = on(&position, "analyze --estimate=always").stdout;
    assert!(text.contains("ESTIMATED") && !text.contains("counted"), "{text}");
    assert_eq!(text.lines().find(|line| line.contains('%') && !line.contains('~')), None);

    let folder = tempfile::tempdir().unwrap();
    for kind in ["svg", "html"] {
        let path = folder.path().join(kind);
        let args = ["analyze", "--estimate=always", &format!("--{kind}"), path.to_str().unwrap()];
        assert_eq!(run_with_input(&args, position.to_string()).status, 0);
        assert!(std::fs::read_to_string(path).unwrap().contains("ESTIMATED"));
    }
}

#[test]
fn a_missed_target_still_gives_the_estimate() {
    let run = on(&lattice(7, 0.3, 1), "analyze --json --estimate=always --estimate-error 1e-14");
    let json = &run.json()[0];
    assert!(run.status == 3 && json["estimated_error"].as_f64().unwrap() > 1e-14);
    assert_eq!([&json["status"], &json["limit"]], ["estimated", "method"]);

    let mut options = estimating(Estimation::Always, 1e-8);
    options.memory_limit = 2 << 20;
    let found = analyze(&lattice(17, 0.4, 1), &options).unwrap();
    assert_eq!(*found.status(), Status::Estimated(Some(Limit::Memory)));
    assert!(found.estimated_error().unwrap() > 1e-8);
}

#[test]
fn with_no_estimate_the_result_is_partial_and_says_why() {
    let position = lattice(15, 0.3, 1);
    let run = on(&position, "analyze --json --estimate=always --time-limit 0");
    assert_eq!((run.status, &run.json()[0]["status"]), (3, &"partial".into()));
    assert!(run.json()[0]["no_estimate"].as_str().unwrap().contains("the time limit"));
    assert!(on(&position, "analyze --estimate --memory-limit 0").stdout.contains("There is no estimate"));

    let (mut options, monitor) = (estimating(Estimation::Always, 1e-4), Arc::new(Monitor::default()));
    monitor.cancel();
    options.monitor = Some(monitor);
    let found = analyze(&position, &options).unwrap();
    assert_eq!(found.no_estimate(), Some(NoEstimate::Limit(Limit::Cancelled)));
    assert!(found.probabilities().is_none());
}

#[test]
fn advice_from_an_estimate_is_the_least_risky_cell() {
    let position = (0..).map(|seed| lattice(7, 0.4, seed));
    let is_guess = |it: &Position| analyze(it, &Options::default()).unwrap().forced().is_empty();
    let position = position.into_iter().find(is_guess).unwrap();
    let exact = analyze(&position, &Options::default()).unwrap();
    let run = on(&position, "advise --json --estimate=always");
    let json = &run.json()[0];
    let least = exact.probability(exact.safest().unwrap()).unwrap();
    assert!((json["risk"].as_f64().unwrap() - least).abs() <= json["estimated_error"].as_f64().unwrap());
    assert!(run.status == 0 && json["status"] == "estimated" && json["optimal"] == false);
    assert!(on(&position, "advise --estimate=always").stdout.contains("at a risk of ~"));
}

#[test]
fn bad_requests_are_refused() {
    let position = lattice(5, 0.3, 1);
    for flags in [
        "--estimate-error 1e-3",
        "--estimate --estimate-error 0",
        "--estimate --only forced",
        "--estimate=no",
    ] {
        assert_eq!(on(&position, &format!("analyze {flags}")).status, 2, "{flags}");
    }
    assert!(analyze(&position, &estimating(Estimation::Always, f64::NAN)).is_err());
}
