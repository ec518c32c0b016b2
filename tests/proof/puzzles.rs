//! Whole puzzles, levels and the reasons for problems, against plain enumeration.

use mineproof::formats::problem::NamedProblem;
use mineproof::lab::generate::{Family, Generator};
use mineproof::play::Dice;
use mineproof::proof::PuzzleCertificate;
use mineproof::puzzle::{self, Detail, Outcome, Puzzle, SolveOptions};
use mineproof::{Layout, Options, Position, Tile, Topology, analyze};
use serde_json::{Value, json};

use crate::support::{run, run_with_input};

const LEVEL: &str = "docs/boards/level.json";

fn solve(puzzle: &Puzzle, detail: Detail) -> Outcome {
    let mut options = SolveOptions::default();
    options.detail = detail;
    puzzle::solve(puzzle, &options).unwrap()
}

/// Solves in full, and checks the certificate and that no step of it can be left out.
fn certified(puzzle: &Puzzle) -> Outcome {
    let (outcome, options) = (solve(puzzle, Detail::Sums), Options::default());
    let certificate = outcome.certificate(puzzle, &options).unwrap().unwrap();
    assert_eq!(certificate.verify(puzzle, &options), Ok(outcome.solved));
    let accepts = |change: &dyn Fn(&mut Value)| {
        let mut file: Value = serde_json::from_str(&certificate.to_json()).unwrap();
        change(&mut file);
        PuzzleCertificate::from_json(&file.to_string()).unwrap().verify(puzzle, &options).is_ok()
    };
    assert!(!accepts(&|file| file["solved"] = json!(!outcome.solved)));
    for at in 0..outcome.steps.len() {
        assert!(!accepts(&|file| file["steps"][at]["cells"][0][1] = json!(outcome.steps[at].cells[0].1 ^ 1)));
    }
    if let Some(first) = outcome.steps.first().filter(|step| !step.constraints.is_empty()) {
        assert!(!accepts(&|file| file["steps"][0]["constraints"] = json!(first.constraints[1..])));
    }
    if !outcome.solved && outcome.conflict.is_none() {
        assert!(!accepts(&|file| file["variations"] = json!([])));
    }
    outcome
}

/// Opens every cell that `analyze` proves safe, until there is none.
fn play(layout: &Layout, start: usize) -> Vec<bool> {
    let grid = layout.grid();
    let cells = Vec::from_iter(grid.cells());
    let (mut position, mut safe) = (Position::hidden(grid, Some(layout.total())), vec![cells[start]]);
    while !safe.is_empty() {
        for cell in safe {
            let mines =
                grid.neighbours_of(cell).filter(|&it| layout.mines()[grid.index_of(it).unwrap()]).count();
            position.set_tile(cell, Tile::Open(mines as u8)).unwrap();
        }
        let analysis = analyze(&position, &Options::default()).unwrap();
        safe = analysis.forced().iter().filter(|it| !it.mine).map(|it| it.cell).collect();
    }
    position.tiles().iter().map(|tile| tile.is_open()).collect()
}

#[test]
fn a_game_stops_where_analysis_finds_no_safe_cell() {
    let (mut solved, mut by_total, mut hardest) = (0, 0, 0);
    for number in 0..40 {
        let topology =
            [Topology::Square, Topology::Square, Topology::Hex, Topology::Torus][number as usize % 4];
        let board = "7x6x9".parse::<mineproof::play::Board>().unwrap().with_topology(topology);
        let item = Generator::new(Family::Played, board, 3).item(number).unwrap().unwrap();
        let easy = Generator::new(Family::NoGuess, board, 3).item(number).unwrap().unwrap();
        for (layout, click) in [item, easy].map(|it| (it.layout.unwrap(), it.click.unwrap())) {
            let (puzzle, grid) = (Puzzle::of_layout(&layout, click).unwrap(), layout.grid());
            let (outcome, open) = (certified(&puzzle), play(&layout, grid.index_of(click).unwrap()));
            for outcome in [&outcome, &solve(&puzzle, Detail::Verdict)] {
                assert_eq!(Vec::from_iter(outcome.mines.iter().map(|&it| it == Some(0))), open);
                assert_eq!(outcome.solved, open.iter().filter(|&&it| !it).count() == 9);
            }
            solved += usize::from(outcome.solved);
            by_total += usize::from(outcome.steps.iter().any(|step| step.total));
            hardest = hardest.max(outcome.hardest().map_or(0, |step| step.constraints.len()));
            if number < 3 {
                let clears = |at: usize| {
                    !layout.mines()[at] && play(&layout, at).iter().filter(|&&it| !it).count() == 9
                };
                let map = puzzle::all_clicks(&layout, &SolveOptions::default()).unwrap().unwrap();
                assert_eq!(map, Vec::from_iter((0..grid.area()).map(clears)));
            }
        }
    }
    assert!(solved == 40 && by_total > 0 && hardest > 2, "{solved} {by_total} {hardest}");
}

#[test]
fn each_forced_cell_of_a_problem_has_a_minimal_reason() {
    let (mut longest, mut conflicts) = (0, 0);
    for number in 0..150 {
        let dice = &mut Dice::new(1, b"problems", number);
        let most = Vec::from_iter((0..6).map(|_| 1 + usize::from(dice.below(5) == 0)));
        let planted = Vec::from_iter(most.iter().map(|&most| dice.below(most + 1) as i64));
        let mut constraint = || {
            let cells = dice.choose(&mut [0, 1, 2, 3, 4, 5], 3).to_vec();
            let weights = [(); 3].map(|()| [1, 1, 1, 1, 2, -1][dice.below(6)]);
            let sum: i64 = cells.iter().zip(weights).map(|(&cell, weight)| weight * planted[cell]).sum();
            (
                cells,
                weights,
                [vec![sum], vec![sum], vec![sum, sum + 2], vec![sum + i64::from(number % 5 == 0)]]
                    [dice.below(4)]
                .clone(),
            )
        };
        let constraints = [(); 4].map(|()| constraint());
        let total = (number % 2 == 0).then(|| planted.iter().sum::<i64>());
        let file = json!({
            "mineproof_problem": 1, "mines": total,
            "cells": Vec::from_iter((0..6).map(|it| json!({"name": it.to_string(), "prior": vec![1; most[it] + 1]}))),
            "constraints": constraints.each_ref().map(|(cells, weights, sums)| {
                json!({"cells": Vec::from_iter(cells.iter().map(usize::to_string)), "weights": weights, "sum": sums})
            }),
        });
        let outcome = certified(&file.to_string().parse::<NamedProblem>().unwrap().puzzle());
        let fitting = |kept: &[usize], with_total: bool, known: &[(usize, u8)]| {
            let all = (0..729).map(|code| [1, 3, 9, 27, 81, 243].map(|unit| code / unit % 3i64));
            let holds = |mines: &[i64; 6], at: usize| {
                let (cells, weights, sums) = &constraints[at];
                sums.contains(&cells.iter().zip(weights).map(|(&cell, weight)| weight * mines[cell]).sum())
            };
            Vec::from_iter(all.filter(|mines| {
                (0..6).all(|cell| mines[cell] <= most[cell] as i64)
                    && kept.iter().all(|&at| holds(mines, at))
                    && known.iter().all(|&(cell, value)| mines[cell] == i64::from(value))
                    && total.is_none_or(|total| !with_total || total == mines.iter().sum::<i64>())
            }))
        };
        let all = fitting(&[0, 1, 2, 3], true, &[]);
        assert_eq!((outcome.solved, outcome.conflict.is_some()), (all.len() == 1, all.is_empty()), "{file}");
        assert_eq!(outcome.layouts.len(), all.len().min(2), "{file}");
        for layout in &outcome.layouts {
            assert!(all.iter().any(|it| it.map(|mines| mines as u8) == **layout), "{file}");
        }
        for cell in 0..6 {
            let only = all.first().map(|it| it[cell]).filter(|&mines| all.iter().all(|it| it[cell] == mines));
            assert_eq!(outcome.mines[cell].map(i64::from), only, "{file}");
        }
        conflicts += usize::from(all.is_empty());
        for step in outcome.steps.iter().chain(&outcome.conflict) {
            let earlier = outcome.steps.iter().filter(|it| it.round < step.round);
            let known = Vec::from_iter(earlier.flat_map(|it| it.cells.clone()));
            for goal in step.cells.iter().map(Some).chain(step.cells.is_empty().then_some(None)) {
                let shows = |kept: &[usize], total| {
                    fitting(kept, total, &known)
                        .iter()
                        .all(|it| goal.is_some_and(|goal| it[goal.0] == i64::from(goal.1)))
                };
                assert!(
                    shows(&step.constraints, step.total) && step.total != shows(&step.constraints, false),
                    "{file}"
                );
                for spared in 0..step.constraints.len() {
                    assert!(
                        !shows(
                            &[&step.constraints[..spared], &step.constraints[spared + 1..]].concat(),
                            step.total
                        ),
                        "{file}"
                    );
                }
            }
            longest = longest.max(step.constraints.len());
        }
    }
    assert!(longest > 2 && conflicts > 0, "{longest} {conflicts}");
}

#[test]
fn a_generated_puzzle_has_one_layout_and_no_spare_clue() {
    let layouts =
        |position: &Position| analyze(position, &Options::default()).unwrap().layouts().unwrap().to_string();
    for topology in [Topology::Square, Topology::Torus, Topology::Hex, Topology::Knight] {
        for total in [true, false] {
            let board = "6x6x9".parse::<mineproof::play::Board>().unwrap().with_topology(topology);
            let mut generator = Generator::new(Family::Puzzle, board, 1);
            generator.total = total;
            let position = generator.item(0).unwrap().unwrap().position;
            assert_eq!((layouts(&position), position.mines()), ("1".into(), total.then_some(9)));
            assert!(certified(&Puzzle::of_position(&position, &Options::default()).unwrap()).solved);
            for cell in board.grid().cells().filter(|&cell| position.tile(cell) != Some(Tile::Hidden)) {
                let mut fewer = position.clone();
                fewer.set_tile(cell, Tile::Hidden).unwrap();
                assert_ne!(layouts(&fewer), "1");
            }
        }
    }
    let links = run(&["generate", "puzzle", "--board", "5x5x6", "--count", "3", "--to", "puzzlink"]).stdout;
    let solved = run_with_input(&["solve", "--json"], links);
    assert_eq!((solved.status, solved.json().len()), (0, 3));
}

#[test]
fn the_command_reports_where_logic_stops_as_a_position() {
    let stuck =
        run_with_input(&["solve", "--json", "--click", "0,0", "--legend", "mine=*,safe=."], "..*\n...\n");
    let line = &stuck.json()[0];
    assert_eq!((stuck.status, &line["solved"], &line["hidden_safe"]), (1, &json!(false), &json!(1)));
    assert_eq!(line["rows"], json!(["01H", "01H"]));
    assert_eq!(run_with_input(&["analyze", "--json"], &stuck.stdout).json()[0]["layouts"], "2");
    assert_eq!(
        run_with_input(&["solve", "--json"], &stuck.stdout).json()[0]["layouts"].as_array().unwrap().len(),
        2
    );
    let mine = run_with_input(&["solve", "--click", "0,2", "--legend", "mine=*,safe=."], "..*\n...\n");
    assert!(mine.status == 2 && mine.stderr.contains("is a mine"), "{}", mine.stderr);
    for to in ["jsonl", "tatham"] {
        let games = run(&["generate", "no-guess", "--board", "9x9x22", "--count", "6", "--to", to]).stdout;
        assert_eq!(run_with_input(&["solve"], &games).status, 0);
        assert_eq!(run_with_input(&["solve", "--models", "1,2"], &games).status, 1);
    }
}

#[test]
fn a_level_shows_its_clues_as_it_is_played_and_other_commands_see_its_start() {
    let folder = tempfile::tempdir().unwrap();
    let [proof, page] =
        ["proof.json", "page.html"].map(|name| folder.path().join(name).display().to_string());
    let solved = run(&["solve", LEVEL, "--json", "--certificate", &proof, "--html", &page]);
    assert_eq!((solved.status, &solved.json()[0]["undecided"]), (0, &json!(0)));
    assert_eq!(solved.json()[0]["work"]["hardest"]["names"], json!(["left pair", "left three"]));
    assert!(std::fs::read_to_string(&page).unwrap().contains("b and d are mines, by clue on c"));
    assert_eq!(run(&["verify", LEVEL, &proof, "--json"]).json()[0]["solved"], true);
    assert_eq!(run(&["verify", "docs/boards/problem.json", &proof]).status, 1);
    assert_eq!(run(&["solve", LEVEL, "--models", "1,2", "--json"]).json()[0]["undecided"], 4);
    assert_eq!(run(&["analyze", LEVEL, "--json"]).json()[0]["layouts"], "4");
    let explained = run(&["explain", LEVEL, "--json", "--certificate", &proof]);
    assert_eq!(
        Vec::from_iter(explained.json()[0]["steps"].as_array().unwrap().iter().map(|it| &it["cell"])),
        ["c"]
    );
    assert_eq!(run(&["verify", LEVEL, &proof, "--json"]).json()[0]["forced"], json!({"c": 0}));
    let text = std::fs::read_to_string(LEVEL).unwrap();
    for (old, new, why) in [
        (r#""d": 1}"#, r#""d": 0}"#, "the solution breaks constraints[2]"),
        (r#", "d": 1}"#, "}", "is missing"),
        (r#""after": "c""#, r#""after": "e""#, "constraints[2]: `after`"),
        (r#"problem": 2"#, r#"problem": 1"#, "needs \"mineproof_problem\": 2"),
    ] {
        let refused = run_with_input(&["solve"], text.replace(old, new));
        assert!(refused.status == 2 && refused.stderr.contains(why), "{}", refused.stderr);
    }
}

fn hexcells(places: &[(usize, usize, String)]) -> String {
    let mut rows = vec![vec![".."; 33]; 33];
    places.iter().for_each(|(row, col, place)| rows[*row][*col] = place);
    format!(
        "Hexcells level v1\nTest\nNobody\n\n\n{}\n",
        Vec::from_iter(rows.iter().map(|row| row.concat())).join("\n")
    )
}

#[test]
fn hexcells_clues_allow_just_the_layouts_that_the_game_does() {
    let ring = [(2, 4), (3, 5), (5, 5), (6, 4), (5, 3), (3, 3)];
    let line = [(1, 1), (2, 2), (4, 4), (5, 5), (6, 6), (9, 9)];
    let layouts = |clue: (usize, usize, &str), cells: &[(usize, usize)], blue: &str| {
        let cells = cells.iter().zip(blue.chars()).map(|(&(row, col), kind)| (row, col, format!("{kind}.")));
        let text = hexcells(&Vec::from_iter(cells.chain([(clue.0, clue.1, clue.2.into())])));
        let named = text.parse::<NamedProblem>().ok()?;
        Some(
            named
                .problem
                .compile(&Options::default())
                .unwrap()
                .layouts()
                .unwrap()
                .to_string()
                .parse()
                .unwrap(),
        )
    };
    assert_eq!(layouts((4, 4, "Oc"), &ring, "xxooox"), Some(6));
    assert_eq!(layouts((4, 4, "On"), &ring, "xxoxoo"), Some(20 - 6));
    assert_eq!(layouts((4, 4, "Oc"), &ring[..5], "xxxoo"), Some(3));
    assert_eq!(layouts((4, 4, "Oc"), &ring[..5], "xooox"), None);
    assert_eq!(layouts((0, 0, "\\c"), &line, "oxxxoo"), Some(4));
    assert_eq!(layouts((0, 0, "\\n"), &line, "xoxxoo"), Some(20 - 4));
    assert_eq!(layouts((0, 0, "\\n"), &line, "oxxxoo"), None);
    // A blue cell counts those within two steps, and the last of these is three away.
    assert_eq!(layouts((4, 4, "X+"), &[(0, 4), (4, 6), (7, 5), (3, 3), (5, 7)], "xooox"), Some(4));
}

#[test]
fn a_tametsi_level_has_colours_lines_and_secret_tiles() {
    let node =
        |id, edges, more| format!("<NODE><ID>{id}</ID><EDGES>{edges}</EDGES><POS>{id},0</POS>{more}</NODE>");
    let level = |second: &str, hints: &str| {
        let mine = "<HAS_MINE>True</HAS_MINE>".to_owned();
        let nodes = [node(0, "1", "<REVEALED>true</REVEALED>".into()), node(1, "0,2", second.to_owned())];
        let rest = [node(2, "1", mine.clone()), node(3, "", String::new()), node(4, "", mine)];
        let text = format!("<PUZZLE><GRAPH>{}{}</GRAPH>{hints}</PUZZLE>", nodes.concat(), rest.concat());
        run_with_input(&["solve", "--json"], text).json().remove(0)
    };
    let colour = "<HINT_LIST><HINT><IDS>2,4</IDS><COLOR>RED</COLOR></HINT></HINT_LIST>";
    let line = "<COLUMN_HINT_LIST><COLUMN_HINT><IDS>2,3</IDS></COLUMN_HINT></COLUMN_HINT_LIST>";
    assert_eq!(level("", "")["undecided"], 2);
    assert_eq!(level("<SECRET>true</SECRET>", "")["undecided"], 3);
    assert_eq!(level("", line)["solved"], true);
    assert_eq!(level("<SECRET>true</SECRET>", colour)["solved"], true);
    assert!(level("", &line.replace("2,3", "2,9"))["error"].as_str().unwrap().contains("the ID of no NODE"));
}
