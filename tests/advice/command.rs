use serde_json::json;

use crate::boards;
use crate::support::{run, run_with_input};

const BLANK: &str = "4x4x4\nHHHH\nHHHH\nHHHH\nHHHH\n";

#[test]
fn a_finished_search_is_optimal_and_exact() {
    let answer = run_with_input(&["advise", "--json"], BLANK).json().remove(0);
    assert_eq!(
        (&answer["optimal"], &answer["win"], &answer["safe"]),
        (&json!(true), &json!("961/1365"), &json!([]))
    );
    assert_eq!((&answer["reason"], &answer["risk"]), (&json!("endgame"), &json!(0.0)));
    let text = run_with_input(&["advise", "--first-click", "unprotected"], BLANK).stdout;
    assert!(text.contains("at a risk of 25.00%") && text.contains("52.80% = 961/1820"), "{text}");
}

#[test]
fn estimates_are_called_estimates() {
    let answer = run(&["advise", "--json", "--numbers", "docs/boards/two-clues.mine"]).json().remove(0);
    assert_eq!(
        (&answer["optimal"], &answer["win"], &answer["reason"]),
        (&json!(false), &json!(null), &json!("lookahead"))
    );
    let best = &answer["candidates"][0];
    assert!(best["row"] == answer["move"]["row"] && best["win"].is_null() && best["estimate"].is_f64());
    let shown: f64 =
        answer["numbers"]["probability"].as_array().unwrap().iter().map(|it| it.as_f64().unwrap()).sum();
    assert!((shown + answer["risk"].as_f64().unwrap() - 1.0).abs() < 1e-12);
    assert!(run(&["advise", "docs/boards/two-clues.mine"]).stdout.contains("an estimate"));
}

#[test]
fn every_kind_of_position_gets_its_answer() {
    let blank_expert = format!("30x16x99\n{}", format!("{}\n", "H".repeat(30)).repeat(16));
    let cases = [
        ("3x3\nHHH\n12H\n01H", 0, "open (0,2), which is certainly safe"),
        ("3x1x1\n1H1", 0, "no safe cell is left"),
        ("2x2x1\nHH\n11", 0, "Unavoidable 50/50: (0,0) (0,1)"),
        ("3x2\nHFH\n121", 1, "inconsistent: the flag at (0,1)"),
        (&blank_expert, 0, "open (0,0), at a risk of 0%"),
        (&boards::scatter(100, 0.002, 3).with_mines(None).to_string(), 0, "open ("),
    ];
    for (board, status, words) in cases {
        let run = run_with_input(&["advise"], board);
        assert!(
            run.status == status && run.stdout.contains(words),
            "{words} in {}{}",
            run.stdout,
            run.stderr
        );
    }
    for flags in [["--effort", "11"], ["--density", "0.2"], ["--numbers=9,9", "--json"]] {
        assert_eq!(run_with_input(&[&["advise"], &flags[..]].concat(), BLANK).status, 2, "{flags:?}");
    }
}

#[test]
fn a_move_of_the_users_is_listed_however_low_it_ranks() {
    let text = run(&["advise", "docs/boards/endgame.mine", "--move", "2,0"]).stdout;
    let own: Vec<&str> = text.lines().filter(|line| line.ends_with("<- your move")).collect();
    assert!(own.len() == 1 && own[0].contains("(2,0)") && own[0].contains('/'), "{text}");
    for (cell, cause) in [("2,1", "already open"), ("9,9", "9,9")] {
        let refused = run(&["advise", "docs/boards/endgame.mine", "--move", cell]);
        assert!(refused.status == 2 && refused.stderr.contains(cause), "{}", refused.stderr);
    }
}

#[test]
fn a_cell_that_is_assumed_safe_can_be_opened_and_shows_a_number() {
    let flags = ["advise", "--json", "--assume", "0,1=safe", "--numbers", "--move", "0,1"];
    let answer = run_with_input(&flags, "5x1x1\nHHHHH\n").json().remove(0);
    assert_eq!((&answer["win"], &answer["risk"]), (&json!("1"), &json!(0.0)));
    assert_eq!((&answer["move"], &answer["reason"]), (&json!({"row": 0, "col": 1}), &json!("safe")));
    assert_eq!(answer["numbers"]["fractions"], json!(["1/2", "1/2", "0"]));
    let numberless = run_with_input(&["advise", "--json", "--assume", "0,1=safe"], "5x1x1\nHSHHH\n");
    assert_eq!(numberless.json()[0]["win"], "3/4");
}

#[test]
fn advice_under_an_assumption_is_that_of_a_naive_search() {
    for board in ["3x3x2\nHHH\nHHH\nHHH", "4x3x4\n1HHH\nHHHH\nHHH2", "4x2\n1HHH\nHHHH"] {
        let position: mineproof::Position = board.parse().unwrap();
        let (mut naive, width) = (crate::naive::Naive::new(&position), position.grid().width());
        for cell in 1..7 {
            let layouts: Vec<u64> = naive.layouts.iter().copied().filter(|it| it >> cell & 1 == 0).collect();
            let win = mineproof::BigRational::new(naive.wins(&layouts).into(), layouts.len().into());
            let assumption = format!("{},{}=safe", cell / width, cell % width);
            let answer = run_with_input(&["advise", "--json", "--assume", &assumption], board).json();
            assert_eq!(answer[0]["win"], win.to_string(), "{assumption} on {board}");
        }
    }
}

#[test]
fn no_candidate_beats_the_advised_first_click() {
    let moves = (0..25).flat_map(|at| ["--move".into(), format!("{},{}", at / 5, at % 5)]);
    let flags: Vec<String> = ["advise".into(), "--json".into()].into_iter().chain(moves).collect();
    let flags: Vec<&str> = flags.iter().map(String::as_str).collect();
    for (side, mines, start) in [(5, 8, 0), (5, 12, 2), (5, 15, 2), (9, 10, 0), (16, 40, 0)] {
        let board = format!("{side}x{side}x{mines}\n{}", ("H".repeat(side) + "\n").repeat(side));
        let answer = run_with_input(&flags, &board).json().remove(0);
        let candidates = answer["candidates"].as_array().unwrap();
        assert!(candidates.iter().map(|it| -it["estimate"].as_f64().unwrap()).is_sorted(), "{answer}");
        assert_eq!(answer["move"], json!({"row": start, "col": start}));
        assert_eq!(run_with_input(&flags[..2], &board).json()[0]["move"], answer["move"]);
    }
}

#[test]
fn a_search_that_runs_out_of_time_leaves_the_best_estimated_start() {
    let flags = ["advise", "--json", "--time-limit", "1", "--move", "0,0", "--move", "2,2"];
    let answer = run_with_input(&flags, format!("5x5x19\n{}", "HHHHH\n".repeat(5))).json().remove(0);
    assert_eq!(answer["move"], json!({"row": 2, "col": 2}), "{answer}");
}

#[test]
fn an_opening_is_advised_only_where_the_mines_leave_room() {
    let board = |mines: usize| format!("6x6x{mines}\n{}", "HHHHHH\n".repeat(6));
    let advise = |mines| run_with_input(&["advise", "--first-click", "opening"], board(mines));
    assert!(advise(27).stdout.contains("open (2,2)") && advise(28).stdout.contains("open (0,0)"));
    assert!(advise(33).stderr.contains("no room for an opening"));
}
