//! The tile `S`, and a position's own density, in the engine and in each command.

use mineproof::{Cell, Grid, Options, Position, Status, Tile, analyze, proof};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::support::{run, run_with_input};

/// The `S` leaves the 1 two cells, and the total then clears the last column.
const BOARD: &str = "4x2x1\n1SHH\nHHHH\n";

/// Each layout of a small position, as bits.
fn layouts(position: &Position) -> Vec<u32> {
    let grid = position.grid();
    let is_mine = |layout: u32, cell: Cell| layout >> grid.index_of(cell).unwrap() & 1 == 1;
    let fits = |layout: u32, cell: Cell| match position.tile(cell).unwrap() {
        Tile::Open(clue) => {
            let around = grid.neighbours_of(cell).filter(|&near| is_mine(layout, near));
            !is_mine(layout, cell) && around.count() == usize::from(clue)
        }
        Tile::Safe => !is_mine(layout, cell),
        _ => true,
    };
    let has_total = |layout: &u32| position.mines().is_none_or(|total| total == layout.count_ones() as usize);
    (0..1 << grid.area())
        .filter(has_total)
        .filter(|&layout| grid.cells().all(|cell| fits(layout, cell)))
        .collect()
}

#[test]
fn safe_cells_agree_with_enumeration_and_their_proofs_verify() {
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    let (grid, options) = (Grid::new(4, 3).unwrap(), Options::default());
    let mut consistent = 0;
    for round in 0..120 {
        let mut tile = |_| match rng.random_range(0..10) {
            0..2 => Tile::Open(rng.random_range(1..3)),
            2..5 => Tile::Safe,
            _ => Tile::Hidden,
        };
        let position =
            Position::new(grid, (0..12).map(&mut tile).collect(), (round % 3 > 0).then_some(3)).unwrap();
        let (all, analysis) = (layouts(&position), analyze(&position, &options).unwrap());
        assert_eq!(matches!(analysis.status(), Status::Inconsistent(_)), all.is_empty(), "{position}");
        let certificate = proof::certify(&position, &options).unwrap();
        assert!(proof::verify(&position, &certificate).is_ok(), "{position}");
        if all.is_empty() {
            continue;
        }
        consistent += 1;
        assert_eq!(analysis.layouts().unwrap().to_string(), all.len().to_string(), "{position}");
        for (index, cell) in grid.cells().enumerate() {
            let mined = all.iter().filter(|&layout| layout >> index & 1 == 1).count() as f64;
            let expected = (!position.tiles()[index].is_open()).then_some(mined / all.len() as f64);
            assert_eq!(analysis.probability(cell), expected, "{position}{cell}");
        }
    }
    assert!(consistent > 40);
}

#[test]
fn each_command_takes_a_safe_cell() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let (board, hidden) = (path("board.mine"), path("hidden.mine"));
    std::fs::write(&board, BOARD).unwrap();
    std::fs::write(&hidden, BOARD.replace('S', "H")).unwrap();
    let succeeds = |args: &[&str]| {
        let output = run(&[&args[..1], &[&board], &args[1..]].concat());
        assert_eq!(output.status, 0, "{args:?}: {}", output.stderr);
        output
    };
    let answer = &succeeds(&["analyze", "--json"]).json()[0];
    assert_eq!(answer["probability"], json!([[null, null, 0.0, 0.0], [0.5, 0.5, 0.0, 0.0]]));
    assert!(
        succeeds(&["analyze", "--svg", &path("a.svg"), "--html", &path("a.html")]).stdout.contains(" 1 S ")
    );
    assert!(std::fs::read_to_string(path("a.svg")).unwrap().contains("(0,1): given as safe"));
    assert_eq!(succeeds(&["advise", "--json"]).json()[0]["safe"].as_array().unwrap().len(), 4);
    assert!(!succeeds(&["export", "--to", "lp"]).stdout.contains("x_0_1"));
    succeeds(&["crosscheck", "--baseline", "unweighted"]);

    succeeds(&["explain", "--certificate", &path("proof.json")]);
    succeeds(&["verify", &path("proof.json")]);
    assert_eq!(run(&["verify", &hidden, &path("proof.json")]).status, 1);
    assert!(run(&["explain", &board, "--cell", "0,1"]).stderr.contains("is given as safe"));
    assert_eq!(run(&["generate", "layouts", &board, "--count", "3"]).status, 0);
}

#[test]
fn a_positions_density_is_its_prior() {
    let line = r#"{"density":0.2,"rows":["1HH"]}"#;
    let answer =
        |args: &[&str]| run_with_input(&[&["analyze", "--json"], args].concat(), line).json().remove(0);
    assert_eq!((&answer(&[])["probability"][0][2], &answer(&[])["density"]), (&json!(0.2), &json!("1/5")));
    assert_eq!(answer(&["--density", "0.25"])["probability"][0][2], 0.25);
    assert_eq!(answer(&["--mines", "2"])["probability"][0][2], 1.0);
    assert_eq!(run_with_input(&["analyze", "--to", "rules"], line).json()[0]["solution"]["_other"], 0.2);
    assert!(run_with_input(&["explain", "--cell", "0,2"], line).stdout.contains("1/5"));
    for command in [&["advise"][..], &["generate", "layouts"]] {
        let output = run_with_input(command, line);
        assert!(output.status == 2 && output.stderr.contains("density"), "{}", output.stderr);
    }
}

#[test]
fn a_problem_that_is_converted_keeps_its_weight() {
    let problem = r#"{"mineproof_problem":1,"cells":[{"name":"a","prior":[2,2]},{"name":"b","prior":[0.5,"1/4"]}],"constraints":[]}"#;
    let rules = r#"{"rules":[{"num_mines":1,"cells":["a","b"]}],"mine_prob":0.2}"#;
    let board = r#"{"density":0.2,"rows":["H1HH"]}"#;
    for (input, from, weight) in
        [(problem, "problem", 3.0), (board, "jsonl", 0.32), (rules, "rules", 0.32f64)]
    {
        let converted = run_with_input(&["convert", "--to", "problem", "--from", from], input).stdout;
        let found =
            run_with_input(&["analyze", "--json"], &converted).json()[0]["log_weight"].as_f64().unwrap();
        assert!((found - weight.ln()).abs() < 1e-12, "{converted}");
    }
}

#[test]
fn a_lost_game_is_said_to_be_lost() {
    let output = run_with_input(&["analyze", "--json", "--legend", "toollib", "--mines", "1"], "[[15,1,10]]");
    assert!(output.stderr.contains("the game is lost at (0,0)"));
    assert_eq!(
        (&output.json()[0]["lost"], &output.json()[0]["probability"][0][0]),
        (&json!(true), &json!(0.5))
    );
}
