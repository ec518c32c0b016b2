//! `mineproof review`.

use std::fs;

use serde_json::json;
use tempfile::tempdir;

use crate::support::{run, run_with_input};
use crate::writers::{avf, left};

const LOST: &str =
    r#"{"mineproof_game":1,"game":7,"layout":["*...","...."],"moves":[[0,3],[0,0]],"won":false}"#;
const WON: &str =
    r#"{"mineproof_game":1,"game":8,"layout":["*...","...."],"moves":[[0,3],[1,0]],"won":true}"#;

#[test]
fn json_has_an_object_for_each_game_and_a_bad_line_costs_only_itself() {
    let done = run_with_input(&["review", "--json"], format!("\u{feff}{LOST}\r\nprose\r\n{WON}"));
    let [lost, bad, won] = &done.json()[..] else { panic!("{}", done.stdout) };
    assert_eq!((done.status, &bad["status"], &bad["name"]), (2, &json!("error"), &json!("stdin:2")));
    assert_eq!(
        lost["moves"][0],
        json!({"row": 0, "col": 3, "kind": "first", "risk": 0.0, "least_risk": 0.0})
    );
    let guess = json!({"row": 0, "col": 0, "kind": "guess", "risk": 0.5, "least_risk": 0.5, "win": 0.5,
        "best": {"row": 0, "col": 0}, "best_win": 0.5, "given_away": 0.0, "exact": true, "given_away_fraction": "0"});
    assert_eq!(lost["moves"][1], guess);
    assert_eq!(
        [&lost["won"], &lost["3bv"], &lost["game"], &lost["cause"]],
        [&json!(false), &json!(2), &json!(7), &json!("bad-luck")]
    );
    assert_eq!(won["luck"], json!({"survival": 0.5, "expected_hits": 0.5, "balance": 0.5}));
}

#[test]
fn the_text_ends_with_why_the_game_was_lost() {
    let done = run_with_input(&["review"], LOST);
    let verdict = "The game was lost to bad luck: no cell was safe, and (0,0), at a risk of 50.00%, was as good as any guess.";
    assert_eq!((done.status, done.stdout.lines().last()), (0, Some(verdict)));
}

#[test]
fn chances_can_be_left_out_and_a_game_chosen() {
    let games =
        run_with_input(&["review", "--json", "--no-chances", "--game", "8"], format!("{LOST}\n{WON}\n"))
            .json();
    assert_eq!(
        (games.len(), &games[0]["game"], games[0]["moves"][1].get("given_away")),
        (1, &json!(8), None)
    );
    let none = run_with_input(&["review", "--game", "9"], LOST);
    assert!(none.status == 2 && none.stderr.contains("no game 9"), "{}", none.stderr);
}

#[test]
fn a_limit_leaves_moves_ungraded_and_says_so() {
    let done = run_with_input(&["review", "--json", "--time-limit", "0"], LOST);
    let game = &done.json()[0];
    assert_eq!((done.status, &game["status"], &game["limit"]), (3, &json!("partial"), &json!("time")));
    assert!(game["moves"][1]["kind"].is_null() && game["luck"].is_null() && game["cause"].is_null());
}

#[test]
fn the_page_has_a_heat_map_for_each_click_and_keeps_names_as_text() {
    let folder = tempdir().unwrap();
    let (replay, page) = (folder.path().join("a&<b>.avf"), folder.path().join("game.html"));
    let replay = if cfg!(windows) { folder.path().join("a&.avf") } else { replay };
    fs::write(&replay, avf(&[left(4, 4), left(0, 0)].concat())).unwrap();
    let (replay, page) = (replay.to_str().unwrap(), page.to_str().unwrap());
    let done = run(&["review", replay, "--html", page]);
    assert!(
        done.status == 0 && done.stdout.contains("a blunder: (0,0) was certainly a mine"),
        "{}",
        done.stderr
    );
    let html = fs::read_to_string(page).unwrap();
    assert!(!html.contains("<b>") && html.contains("a&amp;"));
    let data = html.split(r#"id="data">"#).nth(1).unwrap().split("</script>").next().unwrap();
    let data: serde_json::Value = serde_json::from_str(data).unwrap();
    let steps = data[1][0][1]["steps"].as_array().unwrap();
    let face = |cell: usize| {
        let kind = steps[1]["frame"].as_str().unwrap().as_bytes()[cell] - b'0';
        data[0][0]["looks"][usize::from(kind)].to_string()
    };
    assert_eq!((steps.len(), &steps[1]["title"]), (3, &json!("Move 2: blunder")));
    assert_eq!(data[1][0][1]["fatal"], 0);
    assert!(face(0).contains("\"mine\"") && face(1).contains("\"safe\"") && face(9).contains(">2<"));
    let before = fs::read(replay).unwrap();
    assert_eq!((run(&["review", replay, "--html", replay]).status, fs::read(replay).unwrap()), (2, before));
}

#[test]
fn a_folder_gives_its_replays_and_recorded_games() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("a.AVF"), avf(&left(4, 4))).unwrap();
    for (name, text) in [("b.jsonl", LOST), ("c.jsonl", r#"{"rows":["H1"]}"#), ("d.mine", "2x1\nH1\n")] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let done = run(&["review", "--json", folder.path().to_str().unwrap()]);
    let widths: Vec<_> = done.json().iter().map(|game| game["width"].clone()).collect();
    assert_eq!((done.status, widths), (0, vec![json!(8), json!(4)]));
    // Beside other boards, a replay is not taken for one more.
    assert_eq!(run(&["analyze", "--json", folder.path().to_str().unwrap()]).json().len(), 2);
}

#[test]
fn games_that_were_indented_or_put_in_an_array_read_as_lines_do() {
    let games: Vec<serde_json::Value> = [LOST, WON].iter().map(|line| line.parse().unwrap()).collect();
    let verdicts = |text: String| -> Vec<_> {
        run_with_input(&["review", "--json"], text)
            .json()
            .iter()
            .map(|game| game["verdict"].clone())
            .collect()
    };
    let wanted = verdicts(format!("{LOST}\n{WON}"));
    for text in
        [format!("{:#}\n{:#}", games[0], games[1]), json!(games).to_string(), format!("{:#}", json!(games))]
    {
        assert_eq!(verdicts(text), wanted);
    }
    assert!(run_with_input(&["review"], "[[1,2],[3,4]]").stderr.contains("neither a recorded game"));
}
