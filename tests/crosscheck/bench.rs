//! `mineproof bench`.

use std::fs;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::suites::VERSION_1;
use crate::support::run;
use crate::{lines, ourselves, summary, write};

const SAVED_RUN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/crosscheck/fixtures/run-v1.jsonl");

#[cfg(unix)] // Its solvers are scripts for `sh`.
fn outcomes(solver: &str, flags: &[&str]) -> (i32, Vec<String>) {
    let ran =
        run(&[&["bench", VERSION_1, "--grade", "written", "--json", "--solver", solver], flags].concat());
    let theirs = lines(&ran.stdout).into_iter().filter(|line| line["solver"] == solver);
    (ran.status, theirs.map(|line| line["outcome"].as_str().unwrap().into()).collect())
}

#[cfg(unix)] // Its solvers are scripts for `sh`.
#[test]
fn only_right_and_complete_answers_are_solved() {
    let always = |answer| format!("while read -r line; do echo '{answer}'; done");
    assert_eq!(
        outcomes(&always(r#"{"inconsistent":true}"#), &[]),
        (1, vec!["wrong".into(), "solved".into()])
    );
    assert_eq!(outcomes(&always("{}"), &[]), (0, vec!["incomplete".into(); 2]));
    assert_eq!(outcomes("exit 1", &[]), (0, vec!["crashed".into(); 2]));
    let forced = format!("{} --only forced", ourselves());
    assert_eq!(outcomes(&forced, &[]).1, ["incomplete", "solved"]);
    assert_eq!(outcomes(&forced, &["--only", "forced"]).1, ["solved", "solved"]);
}

#[cfg(unix)] // Its solvers are scripts for `sh`.
#[test]
fn only_forced_asks_for_the_cells_of_the_clues_and_not_those_of_the_total() {
    let folder = tempdir().unwrap();
    write(folder.path(), "total.mine", "3x1x1\n1HH\n");
    let suite = folder.path().to_str().unwrap();
    let answers = [
        r#"{"mines":[[0,1]]}"#,
        r#"{"mines":[[0,1]],"safe":[[0,2]]}"#,
        r#"{"safe":[[0,2]]}"#,
        r#"{"mines":[[0,1],[0,2]]}"#,
    ];
    let solvers = answers.map(|answer| format!("--solver=while read -r line; do echo '{answer}'; done"));
    // The answers are computed in the first race, and stored for the second.
    for _ in 0..2 {
        let race = ["bench", suite, "--only", "forced", "--json"]
            .into_iter()
            .chain(solvers.iter().map(String::as_str));
        let ran = lines(&run(&race.collect::<Vec<_>>()).stdout);
        let outcomes: Vec<_> = ran.iter().filter_map(|line| line["outcome"].as_str()).collect();
        assert_eq!(outcomes, ["solved", "solved", "solved", "incomplete", "wrong"]);
        assert_eq!(run(&["bench", suite, "--build"]).status, 0);
    }
}

#[cfg(unix)] // Its solvers are scripts for `sh`.
#[test]
fn the_limits_hold_for_a_solver_and_its_children() {
    assert_eq!(outcomes("sleep 100", &["--time-limit", "0.2"]).1, ["timed_out"; 2]);
    let hog = "(kept=$(head -c 60000000 /dev/zero | tr '\\0' x); sleep 100; echo $kept); true";
    assert_eq!(outcomes(hog, &["--time-limit", "60", "--memory-limit", "40"]).1, ["out_of_memory"; 2]);
}

/// The saved run has a time limit of 10 s. Mineproof takes 1 s and 2 s; the peer takes 8 s and times out.
#[test]
fn a_version_1_run_is_scored_by_par_2_and_time_ratio() {
    let summary = summary(&run(&["bench", "--load", SAVED_RUN, "--json"]).stdout);
    let [ours, peer] = &summary["solvers"].as_array().unwrap()[..] else { panic!("{summary}") };
    assert_eq!([&ours["solved"], &peer["solved"], &peer["timed_out"]], [2, 1, 1]);
    assert_eq!([&ours["par2"], &peer["par2"]], [1.5, 14.0]);
    assert!((peer["time_ratio"].as_f64().unwrap() - 8.0).abs() < 1e-12);
    assert_eq!(summary["by_grade"][0]["median_seconds"], json!([1.5, 8.0]));
}

#[test]
fn comparing_two_runs_shows_what_got_worse() {
    let folder = tempdir().unwrap();
    let compare = |edit: fn(&mut Vec<Value>)| {
        let mut later = lines(&fs::read_to_string(SAVED_RUN).unwrap());
        edit(&mut later);
        let later: String = later.iter().map(|line| format!("{line}\n")).collect();
        run(&[
            "bench",
            "--load",
            &write(folder.path(), "later.jsonl", &later),
            "--compare",
            SAVED_RUN,
            "--json",
        ])
    };
    let changes = |edit| {
        let ran = compare(edit);
        let count = |list: &str| summary(&ran.stdout)["comparison"][list].as_array().unwrap().len();
        (ran.status, count("regressions"), count("improvements"))
    };
    assert_eq!(changes(|run| run[0]["seconds"] = 1.2.into()), (0, 0, 0));
    assert_eq!(changes(|run| run[0]["seconds"] = 3.0.into()), (1, 1, 0));
    assert_eq!(changes(|run| run[1]["outcome"] = "crashed".into()), (1, 1, 0));
    assert_eq!(changes(|run| run[3]["outcome"] = "solved".into()), (0, 0, 1));
    assert_eq!(compare(|run| run[4]["time_limit"] = 5.into()).status, 2);
    assert_eq!(compare(|run| run[4]["fingerprint"] = "other".into()).status, 2);
}

#[test]
fn names_stay_text_in_the_report_and_the_csv() {
    let folder = tempdir().unwrap();
    let (html, csv) = (write(folder.path(), "run.html", ""), write(folder.path(), "run.csv", ""));
    let ran = run(&[
        "bench",
        VERSION_1,
        "--solver",
        &ourselves(),
        "--name",
        "=<b>,",
        "--report",
        &html,
        "--csv",
        &csv,
    ]);
    assert!(ran.status == 0 && ran.stdout.contains("PAR-2"), "{}", ran.stderr);
    let (html, csv) = (fs::read_to_string(html).unwrap(), fs::read_to_string(csv).unwrap());
    assert!(html.contains("<svg") && html.contains("=&lt;b&gt;,") && !html.contains("<b>"));
    assert_eq!((csv.lines().count(), csv.matches(",\"'=<b>,\",solved,").count()), (11, 4));
}

#[test]
fn a_journal_resumes_and_its_shards_merge() {
    let folder = tempdir().unwrap();
    let journal = |shard: usize| folder.path().join(format!("{shard}.journal")).display().to_string();
    let part = |shard: usize| {
        run(&["bench", VERSION_1, "--json", "--shard", &format!("{shard}/2"), "--journal", &journal(shard)])
    };
    let (first, second) = (part(0).stdout, part(1).stdout);
    assert_eq!(part(0).stdout, first, "the times come from the journal");
    assert_eq!(
        run(&["bench", VERSION_1, "--shard", "0/2", "--journal", &journal(0), "--time-limit", "5"]).status,
        2
    );

    let merged = lines(&run(&["merge", &journal(1), &journal(0), "--json"]).stdout);
    let whole = lines(&run(&["bench", VERSION_1, "--json"]).stdout);
    let outline = |run: &[Value]| {
        run.iter().map(|line| json!([line["name"], line["outcome"], line["positions"]])).collect::<Vec<_>>()
    };
    assert_eq!(outline(&merged), outline(&whole));
    assert_eq!((&merged[0], &merged[1]), (&lines(&first)[0], &lines(&second)[0]));
}
