//! `query`, `--assume` and problem files, through the command.

use serde_json::{Value, json};

use crate::support::{run, run_with_input};

const BOARD: &str = "3x3\nHHH\n12H\n01H\n";
const SAMPLE: &str = "docs/boards/problem.json";

fn answer(args: &[&str], input: &str) -> (i32, Value) {
    let run = run_with_input(&[args, &["--json"]].concat(), input);
    (run.status, run.json().pop().unwrap_or_else(|| panic!("{}", run.stderr)))
}

#[test]
fn the_manual_shows_what_the_commands_print() {
    let mut checked = 0;
    for page in ["docs/query.md", "docs/problems.md"] {
        for example in std::fs::read_to_string(page).unwrap().split("    $ mineproof ").skip(1) {
            let (command, rest) = example.split_once('\n').unwrap();
            let quoted = command.split('\'').enumerate();
            let args: Vec<&str> = quoted
                .flat_map(
                    |(at, part)| if at % 2 == 1 { vec![part] } else { part.split_whitespace().collect() },
                )
                .collect();
            let lines = rest.lines().take_while(|line| line.is_empty() || line.starts_with("    "));
            let shown: Vec<&str> = lines.map(|line| line.get(4..).unwrap_or("")).collect();
            assert_eq!(run(&args).stdout.trim_end(), shown.join("\n").trim_end(), "{command}");
            checked += 1;
        }
    }
    assert_eq!(checked, 7);
}

#[test]
fn each_question_has_its_fields() {
    let (status, joint) = answer(&["query", "--assume", "1,2=mine", "--joint", "0,0:0,1"], BOARD);
    assert_eq!((status, &joint["given"]), (0, &json!("1/2")));
    assert_eq!(joint["joint"][0], json!({"mines": [0, 1], "fraction": "1/2", "probability": 0.5}));
    let (_, region) = answer(&["query", "--mines-in", "0,0 1,2 0,0"], BOARD);
    assert_eq!(region["mines_in"][1], json!({"mines": 1, "fraction": "1/2", "probability": 0.5}));
    let (_, list) = answer(&["query", "--list", "9", "--assume", "0,0=safe", "--assume", "0,2=2"], BOARD);
    assert_eq!(
        [&list["layouts"], &list["complete"], &list["list"]],
        [&json!("1"), &json!(true), &json!([[".*.", "..*", "..."]])]
    );
    for wrong in ["0,2=mine", "1,0=mine", "1,0=2"] {
        let (status, refuted) = answer(&["query", "--list", "1", "--assume", wrong], BOARD);
        assert_eq!((status, &refuted["status"]), (1, &json!("inconsistent")), "{wrong}");
    }
    for bad in [["--joint", "9,9"], ["--joint", ""], ["--mines-in", "a"]] {
        assert_eq!(run_with_input(&[&["query"], &bad[..]].concat(), BOARD).status, 2, "{bad:?}");
    }
}

#[test]
fn an_assumption_is_the_board_with_that_tile() {
    for command in ["analyze", "explain", "advise"] {
        for (assumption, board) in [("0,0=mine", "IHH"), ("0,0=safe", "SHH"), ("0,2=1", "HH1")] {
            let written = format!("3x3x2\n{board}\n12H\n01H\n");
            let assumed = answer(&[command, "--assume", assumption], "3x3x2\nHHH\n12H\n01H\n");
            // Unlike an `S`, a cell that is assumed safe is still a move.
            let is_move = (command, assumption) == ("advise", "0,0=safe");
            assert_eq!(assumed != answer(&[command], &written), is_move, "{command} {assumption}");
        }
        let (status, refuted) = answer(&[command, "--assume", "1,0=mine"], BOARD);
        assert_eq!((status, &refuted["status"]), (1, &json!("inconsistent")));
    }
}

#[test]
fn a_board_and_its_rules_are_the_same_problem() {
    for board in ["4x3x3\nHHHH\n12HH\n01HF\n", BOARD] {
        let (_, direct) = answer(&["analyze", "--fractions"], board);
        let problem = run_with_input(&["convert", "--to", "problem"], board).stdout;
        let (status, stated) = answer(&["analyze", "--from", "problem", "--fractions"], &problem);
        assert_eq!((status, &stated["layouts"]), (0, &direct["layouts"]));
        assert_eq!(stated["fractions"]["0,1"][1], direct["fractions"][0][1]);
        assert!(stated["forced"].as_array().unwrap().contains(&json!({"cell": "0,2", "mines": 0})));
        let rules = run_with_input(&["convert", "--to", "rules"], board).stdout;
        let (_, asked) = answer(&["query", "--from", "rules", "--joint", "0-1"], &rules);
        assert_eq!(asked["joint"][1]["fraction"], direct["fractions"][0][1]);
    }
}

#[test]
fn an_impossible_problem_gets_a_minimal_conflict() {
    let (status, refuted) = answer(&["analyze", SAMPLE, "--assume", "a=1", "--assume", "d=safe"], "");
    assert_eq!((status, &refuted["conflict"]["constraints"]), (1, &json!([2, 3, 4])));
}

#[test]
fn samples_of_a_problem_follow_its_weights() {
    let drawn = run(&["generate", "layouts", SAMPLE, "--count", "3000"]).json();
    let (_, exact) = answer(&["analyze", SAMPLE], "");
    for (cell, chances) in exact["probability"].as_object().unwrap() {
        for (mines, chance) in chances.as_array().unwrap().iter().enumerate() {
            let share = drawn.iter().filter(|it| it["layout"][cell] == mines).count() as f64 / 3000.0;
            assert!((share - chance.as_f64().unwrap()).abs() < 0.035, "{cell} holds {mines} in {share}");
        }
    }
    let rules = r#"{"rules":[{"num_mines":1,"cells":["a","b"]}],"mine_prob":0.1}"#;
    let drawn = run_with_input(&["generate", "layouts", "--from", "rules", "--count", "1000"], rules).json();
    assert!((60..140).contains(&drawn.iter().filter(|it| it["layout"]["_other"] == 1).count()));
}

#[test]
fn a_bad_problem_is_refused_with_its_place() {
    let cases = [
        (r#""cells":["a","a"],"constraints":[]"#, "cells[1]"),
        (r#""cells":[{"name":"a","prior":["1","-1"]}],"constraints":[]"#, "cells[0]"),
        (r#""cells":[{"name":"a","prior":["1/0"]}],"constraints":[]"#, "cells[0]"),
        (r#""cells":[{"name":"a","prior":[]}],"constraints":[]"#, "cells[0]"),
        (
            r#""cells":["a"],"constraints":[{"cells":["a"],"sum":1},{"cells":["z"],"sum":1}]"#,
            "constraints[1]: `z`",
        ),
        (r#""cells":["a"],"constraints":[{"cells":["a","a"],"sum":1}]"#, "constraints[0]"),
        (r#""cells":["a"],"constraints":[{"cells":["a"],"weights":[1,2],"sum":1}]"#, "constraints[0]"),
        (r#""cells":["a"],"constraints":[{"cells":["a"],"sum":1,"max":2}]"#, "constraints[0]"),
        (r#""cells":["a"],"constraints":[{"cells":["a"],"op":"<"}]"#, "constraints[0]: unknown field `op`"),
        (r#""cells":[],"constraints":[],"total":1"#, "unknown field `total`"),
    ];
    for (fields, place) in cases {
        let run = run_with_input(
            &["analyze", "--from", "problem"],
            format!(r#"{{"mineproof_problem":1,{fields}}}"#),
        );
        assert!(run.status == 2 && run.stderr.contains(place), "{fields}: {}", run.stderr);
    }
    let run = run(&["advise", SAMPLE]);
    assert!(run.status == 2 && run.stderr.contains("no grid"), "{}", run.stderr);
}

#[test]
fn the_polynomial_ignores_the_total_and_counts_known_mines() {
    let (status, report) = answer(&["query", "--polynomial"], "4x1x0\nF1HH\n");
    assert_eq!(status, 0);
    assert_eq!(report["polynomial"], json!([{"mines": 1, "layouts": "1"}, {"mines": 2, "layouts": "1"}]));
    let (status, report) = answer(&["query", "--polynomial"], "2x1\n2H\n");
    assert_eq!((status, &report["status"]), (1, &json!("inconsistent")));
}

#[test]
fn a_density_weighs_the_hidden_cells() {
    let (_, report) = answer(&["analyze", "--density", "0.2"], "5x1\nF2H1H\n");
    assert!((report["log_weight"].as_f64().unwrap() - f64::ln(0.2 * 0.8)).abs() < 1e-12, "{report}");
    let (_, report) = answer(&["analyze"], BOARD);
    assert_eq!(report["log_weight"], report["log_layouts"]);
}

#[test]
fn pairs_come_with_a_picture_of_the_first_cell() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pairs.svg");
    let (status, report) = answer(&["query", "--pairs", "0,0:0,1", "--svg", path.to_str().unwrap()], BOARD);
    assert_eq!((status, &report["both"]), (0, &json!([[0.5, 0.0], [0.0, 0.5]])));
    let picture = std::fs::read_to_string(path).unwrap();
    for title in ["(0,1): a correlation of -1.0000", "(1,2): a correlation of 0.0000", "(0,2): forced safe"] {
        assert!(picture.contains(title), "{title}");
    }
}

#[test]
fn a_list_needs_no_count() {
    let board = run(&["generate", "lattice", "--board", "41x41x500"]).stdout;
    let (status, report) = answer(&["query", "--list", "2", "--memory-limit", "1"], &board);
    assert_eq!((status, &report["complete"], &report["layouts"]), (0, &json!(false), &Value::Null));
    assert_ne!(report["list"][0], report["list"][1]);
}

#[test]
fn an_estimated_answer_is_within_its_error_of_the_count() {
    let board = run(&["generate", "lattice", "--board", "7x7x12", "--seed", "2"]).stdout;
    for (flag, field) in [("--joint", "joint"), ("--mines-in", "mines_in"), ("--pairs", "both")] {
        let question = ["query", flag, "2,2 1,1 2,3 4,4", "--time-limit", "inf"];
        let [(_, exact), (_, if_needed), (status, estimated)] =
            [&[][..], &["--estimate"], &["--estimate=always"]]
                .map(|more| answer(&[&question, more].concat(), &board));
        assert_eq!((status, &estimated["status"], &if_needed), (0, &json!("estimated"), &exact));
        let chances = |report: &Value| -> Vec<f64> {
            let of_row =
                |row: &Value| row.as_array().cloned().unwrap_or_else(|| vec![row["probability"].clone()]);
            report[field].as_array().unwrap().iter().flat_map(of_row).map(|it| it.as_f64().unwrap()).collect()
        };
        let (error, [exact, found]) =
            (estimated["estimated_error"].as_f64().unwrap(), [&exact, &estimated].map(chances));
        assert!(error <= 1e-4 && exact.len() == found.len() && exact.len() > 1);
        assert!(exact.iter().zip(&found).all(|(a, b)| (a - b).abs() <= error), "{exact:?} and {found:?}");
    }
}
