use std::fs;

use mineproof::lab::Hardness;
use mineproof::lab::generate::{Family, Generator, Item, Measure, Stall};
use mineproof::{Model, Options, Position, Tile, analyze};
use serde_json::json;

use crate::{assert_refused, attempt, here, lines, oracle, printed};

fn generator(family: Family, board: &str) -> Generator {
    Generator::new(family, board.parse().unwrap(), 1)
}

fn items(generator: &Generator, count: u64) -> impl Iterator<Item = Item> {
    (0..count).map(|number| generator.item(number).unwrap().unwrap())
}

/// The models of the cells that are provably safe.
fn safe_models(position: &Position) -> Vec<Model> {
    let analysis = analyze(position, &Options::default()).unwrap();
    analysis.forced().iter().filter(|forced| !forced.mine).map(|forced| forced.model).collect()
}

/// These lines are a promise to users: if this fails, change the code and not the file.
#[test]
fn a_seed_gives_the_boards_that_it_gave_in_the_first_release() {
    let pinned = fs::read_to_string(here().join("tests/lab/data/seeds.txt")).unwrap();
    for case in pinned.split("$ mineproof ").skip(1) {
        let (arguments, expected) = case.split_once('\n').unwrap();
        assert_eq!(printed(here(), arguments), expected, "{arguments}");
    }
    assert!(pinned.matches("$ mineproof ").count() >= 10);
}

#[test]
fn an_item_does_not_depend_on_threads_or_on_the_items_before_it() {
    for family in ["played", "scatter", "lattice", "no-guess", "hard --steps 20", "edge-case", "impossible"] {
        let make = |rest: &str| lines(here(), &format!("generate {family} --board 8x7x11 --seed 9 {rest}"));
        let all = make("--count 6 --threads 3");
        assert_eq!(all[4..], make("--skip 4 --count 2 --threads 1"));
        assert_ne!(all[0]["rows"], all[1]["rows"]);
    }
}

#[test]
fn every_possible_family_shows_its_own_layout_truly() {
    for family in
        [Family::Played, Family::Scatter, Family::Lattice, Family::NoGuess, Family::Hard, Family::EdgeCase]
    {
        let mut generator = generator(family, "9x6x11");
        (generator.flags, generator.steps) = (true, Some(20));
        for item in items(&generator, 32) {
            assert!(oracle::fits(&item.position, item.layout.unwrap().mines()), "{}", item.name);
        }
    }
}

#[test]
fn no_layout_fits_an_impossible_position() {
    for board in ["4x4x4", "5x3x3", "1x1x0", "1x1x1", "2x2x4", "3x3x0", "6x1x2"] {
        for total in [true, false] {
            let mut generator = generator(Family::Impossible, board);
            generator.total = total;
            for item in items(&generator, 12) {
                assert!(oracle::layouts(&item.position).is_empty(), "{}", item.position);
            }
        }
    }
}

#[test]
fn played_positions_stop_where_they_are_asked_to() {
    let models = |stall| {
        let mut generator = generator(Family::Played, "16x16x50");
        generator.stall = stall;
        items(&generator, 30).flat_map(|item| safe_models(&item.position)).collect::<Vec<_>>()
    };
    assert!(models(Stall::Logic).is_empty());
    assert!(models(Stall::Clues).contains(&Model::Three) && !models(Stall::Clues).contains(&Model::Two));
    assert!(models(Stall::Anywhere).contains(&Model::Two));
}

#[test]
fn scatter_and_lattice_open_the_cells_that_they_promise() {
    let open = |family| {
        let position = generator(family, "5x5x5").item(0).unwrap().unwrap().position;
        (0..25).filter(|&index| matches!(position.tiles()[index], Tile::Open(_))).collect::<Vec<_>>()
    };
    assert_eq!(open(Family::Scatter).len(), 6);
    assert_eq!(open(Family::Lattice), [6, 8, 16, 18]);
}

#[test]
fn analysis_alone_clears_no_guess_boards_whether_dealt_or_repaired() {
    for (board, repaired) in [("expert", false), ("16x12x85", true)] {
        for item in items(&generator(Family::NoGuess, board), 2) {
            assert_eq!(item.repairs > Some(0), repaired);
            let (layout, mut position) = (item.layout.unwrap(), item.position);
            assert_eq!(position, layout.click(item.click.unwrap()).unwrap());
            loop {
                let mut tiles = position.tiles().to_vec();
                for forced in
                    analyze(&position, &Options::default()).unwrap().forced().iter().filter(|it| !it.mine)
                {
                    let index = forced.cell.row * layout.grid().width() + forced.cell.col;
                    let clue = oracle::neighbours(layout.grid(), index)
                        .filter(|&other| layout.mines()[other])
                        .count();
                    tiles[index] = Tile::Open(clue as u8);
                }
                if tiles == position.tiles() {
                    break;
                }
                position = Position::new(layout.grid(), tiles, position.mines()).unwrap();
            }
            assert_eq!(position.tiles().iter().filter(|&&tile| tile == Tile::Hidden).count(), layout.total());
        }
    }
}

#[test]
fn a_search_that_gives_up_is_a_limit() {
    // On the first board the first click tells nothing, and on the second it wins.
    for arguments in ["no-guess --board 2x2x1 --first-click safe --steps 50", "played --board 9x9x0"] {
        let output = attempt(here(), &format!("generate {arguments}"));
        assert_eq!((output.status.code(), output.stdout.len()), (Some(3), 0), "{arguments}");
    }
}

#[test]
fn the_search_climbs_each_measure() {
    for measure in [Measure::Core, Measure::Cost] {
        let after = |steps| {
            let mut generator = generator(Family::Hard, "10x10x20");
            (generator.measure, generator.steps) = (measure, Some(steps));
            let item = generator.item(0).unwrap().unwrap();
            let hardness = Hardness::of(&item.position, &Options::default()).unwrap();
            let measured = match measure {
                Measure::Core => hardness.cores.unwrap().first().map_or(0.0, |&size| size as f64),
                _ => hardness.cost.unwrap() as f64,
            };
            assert!(measured >= item.score.unwrap());
            measured
        };
        assert!(after(200) > 1.5 * after(0), "{measure:?}");
    }
}

#[test]
fn the_search_finds_positions_on_which_a_baseline_is_far_wrong() {
    let folder = tempfile::tempdir().unwrap();
    let make = "generate hard --board 8x8x10 --baseline local-ratio --steps";
    let found = printed(folder.path(), &format!("{make} 150"));
    fs::write(folder.path().join("hard.jsonl"), &found).unwrap();
    let score = serde_json::from_str::<serde_json::Value>(&found).unwrap()["score"].as_f64().unwrap();
    assert!(Some(score) > lines(here(), &format!("{make} 0"))[0]["score"].as_f64());

    let check = attempt(folder.path(), "crosscheck hard.jsonl --baseline local-ratio --json").stdout;
    let summary: serde_json::Value =
        serde_json::from_str(str::from_utf8(&check).unwrap().lines().last().unwrap()).unwrap();
    assert!((summary["max_error"].as_f64().unwrap() - score).abs() < 1e-6, "{summary} for {score}");
}

#[test]
fn hardness_counts_forced_cells_cores_and_components() {
    let folder = tempfile::tempdir().unwrap();
    // On the left, only all three clues free the corner. On the right, a lone clue decides nothing.
    fs::write(folder.path().join("a.mine"), "3x3\nHHH\n12H\n01H\n").unwrap();
    fs::write(folder.path().join("b.mine"), "9x1x3\nH1HH1H0HH\n").unwrap();
    let graded = lines(folder.path(), "generate graded a.mine b.mine");
    let (a, b) = (&graded[0]["hardness"], &graded[1]["hardness"]);
    assert_eq!((&a["forced"], &a["cores"]), (&json!({"1": 0, "2": 0, "3": 1, "total": 0}), &json!([3])));
    assert_eq!((&b["forced"], &b["cores"]), (&json!({"1": 1, "2": 2, "3": 0, "total": 1}), &json!([])));
    assert_eq!(b["components"], json!([2]));
}

#[test]
fn a_folder_can_be_written_again_but_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let make = "generate scatter --board 6x5x6 --count 2 --hardness --out boards";
    assert_eq!(printed(folder.path(), make) + &printed(folder.path(), make), "");
    let read = |end| {
        fs::read_to_string(folder.path().join(format!("boards/scatter-6x5x6-s0-000001.{end}"))).unwrap()
    };
    let expected =
        Generator::new(Family::Scatter, "6x5x6".parse().unwrap(), 0).item(1).unwrap().unwrap().position;
    assert_refused(folder.path(), &format!("{make} --shown 0.9"), "never overwritten");
    assert_eq!(read("mine").parse::<Position>().unwrap(), expected);
    assert!(read("notes").contains("\"hardness\""));
}

#[test]
fn a_topology_survives_in_a_folder_or_its_loss_is_told() {
    let folder = tempfile::tempdir().unwrap();
    let make = "generate scatter --board 6x5x6 --count 3 --topology torus";
    printed(folder.path(), &format!("{make} --out boards"));
    assert_eq!(lines(folder.path(), "generate graded boards"), lines(here(), &format!("{make} --hardness")));
    let told = String::from_utf8(attempt(here(), &format!("{make} --to mine")).stderr).unwrap();
    assert_eq!(told.matches("--topology torus").count(), 1);
}

#[test]
fn bad_requests_say_what_is_wrong() {
    for (arguments, cause) in [
        ("scatter --shown 30", "from 0 to 1"),
        ("scatter --shown NaN", "from 0 to 1"),
        ("lattice --board 3x3x9", "at most 8 mines"),
        ("no-guess --board 4x4x16", "no room"),
        ("no-guess --start 99,0", "off the board"),
        ("hard --baseline subset", "no probabilities"),
        ("hard --baseline unweighted --measure cost", "goes with --measure error"),
        ("played --count 2 --to mbf", "--out FOLDER"),
        ("played --to mine --hardness", "cannot hold hardness"),
        ("played --skip 18446744073709551615", "last item"),
    ] {
        assert_refused(here(), &format!("generate {arguments}"), cause);
    }
}
