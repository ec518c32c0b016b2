//! Solvers of problems with no grid.

use serde_json::{Value, json};

use crate::support::run;

const SAMPLE: &str = "docs/boards/problem.json";

/// The causes that are found in one stored answer to the sample.
fn causes(mut answer: Value) -> Vec<Value> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("answers");
    answer["name"] = "sample".into();
    std::fs::write(&path, answer.to_string()).unwrap();
    let lines = run(&["crosscheck", SAMPLE, "--json", "--answers", path.to_str().unwrap()]).json();
    lines[0]["findings"].as_array().into_iter().flatten().map(|it| it["cause"].clone()).collect()
}

#[test]
fn each_wrong_answer_gets_its_cause() {
    let right = run(&["analyze", SAMPLE, "--json"]).json().remove(0);
    let of_any = json!({"a": 5.0 / 14.0, "b": 9.0 / 14.0, "c": 9.0 / 14.0, "d": 6.0 / 7.0});
    assert!(causes(right.clone()).is_empty() && causes(json!({"probability": of_any})).is_empty());
    let mut swapped = right;
    swapped["probability"]["d"].as_array_mut().unwrap().swap(1, 2);
    for (answer, cause) in [
        (swapped, "wrong_probability"),
        (json!({"probability": {"a": 5.0 / 14.0}}), "missing_probability"),
        (json!({"forced": [{"cell": "a", "mines": 0}]}), "false_safe"),
        (json!({"forced": [{"cell": "d", "mines": 7}]}), "false_mine"),
        (json!({"forced": [{"cell": "z", "mines": 0}]}), "off_board"),
        (json!({"inconsistent": true}), "rejects_possible"),
        (json!({"probabilities": {}}), "bad_output"),
    ] {
        assert_eq!(causes(answer), [cause]);
    }
}

#[cfg(unix)] // Its solver is a script for `sh`.
#[test]
fn a_solver_that_misreads_a_prior_is_shown_one_cell() {
    let folder = tempfile::tempdir().unwrap();
    let program = env!("CARGO_BIN_EXE_mineproof");
    let solver = format!(
        r#"while read -r line; do echo "$line" | sed 's/"1","3"/"3","1"/' | '{program}' analyze --json; done"#
    );
    let saving = ["--failures", folder.path().to_str().unwrap(), "--shrink-time", "300", "--timeout", "60"];
    let checked = run(&[&["crosscheck", SAMPLE, "--json", "--solver", &solver], &saving[..]].concat());
    let failure = &checked.json().pop().unwrap()["problem_failures"][0];
    assert_eq!((checked.status, &failure["shrinking"]), (1, &json!("done")));
    assert_eq!(failure["problem"]["cells"], json!([{"name": "c", "prior": ["1", "3"]}]));
    let saved = run(&["analyze", "--json", folder.path().to_str().unwrap()]).json();
    assert_eq!(saved[0]["probability"], failure["ours"]["probability"]);
}
