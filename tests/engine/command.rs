//! `mineproof analyze`, as a user and a script meet it.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::boards;
use crate::support::{command, run, run_with_input};

const MODEL_3: &str = "3x3\nHHH\n12H\n01H\n";
const WRONG_FLAG: &str = "3x2\nHFH\n121\n";
const LINE: &str = r#"{"name":"p1","width":3,"height":3,"mines":null,"rows":["HHH","12H","01H"]}"#;

fn answer(flags: &[&str], board: &str) -> (i32, Value) {
    let run = run_with_input(&[&["analyze", "--json"], flags].concat(), board);
    (run.status, run.json().remove(0))
}

#[test]
fn json_has_the_documented_fields() {
    let expected = json!({"schema":1,"name":"p1","status":"ok","width":3,"height":3,"mines":null,
        "arithmetic":"exact","layouts":"4","log_layouts":4f64.ln(),"log_weight":4f64.ln(),
        "forced":[{"row":0,"col":2,"mine":false,"model":"3"}],
        "probability":[[0.5,0.5,0.0],[null,null,0.5],[null,null,0.5]],"safest":{"row":0,"col":2}});
    assert_eq!(answer(&["--from", "jsonl"], LINE), (0, expected));
    let fractions = json!([["1/2", "1/2", "0"], [null, null, "1/2"], [null, null, "1/2"]]);
    assert_eq!(answer(&["--fractions"], MODEL_3).1["fractions"], fractions);
    assert!(answer(&["--timing"], MODEL_3).1["elapsed_ms"].is_f64());
    assert!(answer(&["--only", "forced"], MODEL_3).1.get("probability").is_none());
    let float = answer(&["--arithmetic", "float"], MODEL_3).1;
    assert!(float["arithmetic"] == "float" && float["layouts"].is_null() && float["error_bound"].is_f64());
}

#[test]
fn the_prior_can_be_set_from_the_command_line() {
    let corner = |flags: &[&str]| {
        answer(&[flags, &["--fractions"]].concat(), "4x1x1\nH1HH").1["fractions"][0][3].clone()
    };
    assert_eq!(corner(&[]), "0");
    assert_eq!(corner(&["--mines", "2"]), "1");
    for density in ["0.2", ".2", "20%", "1/5"] {
        assert_eq!(corner(&["--density", density]), "1/5");
    }
}

#[test]
fn a_person_gets_the_board_the_regions_and_the_safest_cell() {
    let run = run(&["analyze", "docs/boards/two-clues.mine"]);
    assert_eq!(run.status, 0);
    for part in
        ["30x16, 99 mines", "9.34%  194/2077", "66833/321935", "No cell is forced.", "with a risk of 9.34%"]
    {
        assert!(run.stdout.contains(part), "{part} in\n{}", run.stdout);
    }
    assert!(!run.stdout.contains('\x1b'), "no colour in a pipe");
    let huge = run_with_input(&["analyze"], boards::scatter(150, 0.1, 1).to_string());
    assert!(
        huge.stdout.lines().count() < 80 && huge.stdout.lines().all(|line| line.len() <= 120),
        "{}",
        huge.stdout
    );
}

#[test]
fn a_conflict_is_put_in_words() {
    let run = run_with_input(&["analyze"], "3x2\nHFH\n0HH\n");
    assert_eq!(run.status, 1);
    assert!(run.stdout.contains("the flag at (0,1) and the 0 at (1,0) cannot both hold"), "{}", run.stdout);
    assert_eq!(answer(&[], WRONG_FLAG).1["conflict"]["cells"], json!([[0, 1], [1, 0], [1, 1], [1, 2]]));
    assert_eq!(answer(&["--flags", "ignore"], WRONG_FLAG).0, 0);
    let (status, total) = answer(&["--mines", "7"], "3x3\n1HH\nHHH\nHHH");
    assert_eq!(
        (status, &total["conflict"]["total"], &total["conflict"]["feasible"]),
        (1, &json!(true), &json!([1, 6]))
    );
}

#[test]
fn a_batch_goes_on_past_bad_items_and_ends_with_the_worst_status() {
    let folder = tempfile::tempdir().unwrap();
    let wide = boards::lattice(61, 0.33, 12).to_string();
    let files = [
        ("a.mine", MODEL_3),
        ("b.mine", WRONG_FLAG),
        ("c.mine", &wide),
        ("d.mine", "2x1\nHZ"),
        ("e.mine", MODEL_3),
    ];
    let mut statuses = Vec::new();
    for ((name, text), status) in files.into_iter().zip([0, 1, 3, 2, 2]) {
        std::fs::write(folder.path().join(name), text).unwrap();
        let run = run(&["analyze", "--json", "--memory-limit", "8", folder.path().to_str().unwrap()]);
        assert_eq!(run.status, status);
        statuses = run.json().iter().map(|answer| answer["status"].clone()).collect();
    }
    assert_eq!(statuses, ["ok", "inconsistent", "partial", "error", "ok"]);
}

#[test]
fn bad_flags_and_absurd_boards_are_refused() {
    let flags: [&[&str]; 6] = [
        &["--density", "1"],
        &["--density", "1/0"],
        &["--density", "0.2", "--mines", "3"],
        &["--time-limit", "NaN"],
        &["--threads", "0"],
        &["no-such-file.mine"],
    ];
    for flags in flags {
        let run = run_with_input(&[&["analyze"], flags].concat(), MODEL_3);
        assert!(run.status == 2 && !run.stderr.is_empty() && run.stdout.is_empty(), "{flags:?}");
    }
    let run = run_with_input(&["analyze"], "999999999x999999999x1\nH");
    assert!(run.status == 2 && run.stderr.contains("too large"), "{}", run.stderr);
}

#[test]
fn threads_do_not_change_a_byte() {
    let line = |seed: u64| mineproof::formats::jsonl::to_line(&seed.to_string(), &boards::small(seed)) + "\n";
    let batch: String = (0..400).map(line).collect();
    let [one, three] =
        ["1", "3"].map(|threads| run_with_input(&["analyze", "--json", "--threads", threads], &batch));
    assert_eq!(one.json().len(), 400);
    assert_eq!(one.stdout, three.stdout);
}

#[test]
fn a_stream_is_answered_line_by_line_and_a_closed_pipe_ends_it_quietly() {
    let mut command = command();
    command.args(["analyze", "--json", "--from", "jsonl", "--threads", "2"]);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut questions, mut answers) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    for _ in 0..3 {
        writeln!(questions, "{LINE}").unwrap();
        let mut line = String::new();
        answers.read_line(&mut line).unwrap();
        assert!(line.contains(r#""layouts":"4""#));
    }
    drop(answers);
    writeln!(questions, "{LINE}").unwrap();
    drop(questions);
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}
