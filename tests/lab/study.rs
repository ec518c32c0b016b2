//! A study with no glue: sweeps, rows of CSV, baselines, standard errors, and a folder of journals.

use std::collections::BTreeMap;

use crate::support::{run, run_with_input};

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

fn rows(text: &str) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn a_sweep_makes_what_each_of_its_boards_makes_alone() {
    let swept =
        run(&words("generate scatter --size 6,8x5 --density 0.1:0.2:0.1 --shown 0.2,0.5 --count 2 --seed 4"))
            .json();
    let mut alone = Vec::new();
    for board in ["6x6x4", "6x6x7", "8x5x4", "8x5x8"] {
        for shown in ["0.2", "0.5"] {
            let line = format!("generate scatter --board {board} --shown {shown} --count 2 --seed 4");
            for mut item in run(&words(&line)).json() {
                item["name"] = format!("{}-shown{shown}", item["name"].as_str().unwrap()).into();
                alone.push(item);
            }
        }
    }
    assert_eq!((swept.len(), swept), (16, alone));
}

#[test]
fn a_row_of_csv_says_what_the_json_and_the_hardness_do() {
    let boards = run(&words("generate scatter --board 9x9x15 --shown 0.3:0.5:0.1 --count 2 --hardness"));
    let table = rows(&run_with_input(&["analyze", "--csv"], &boards.stdout).stdout);
    let reports = run_with_input(&["analyze", "--json"], &boards.stdout).json();
    assert_eq!(table.len(), 6);
    for ((row, report), board) in table.iter().zip(reports).zip(boards.json()) {
        assert!(report["name"] == row["name"] && report["layouts"] == row["layouts"] && row["cells"] == "81");
        assert_eq!(report["log_weight"], row["log_weight"].parse::<f64>().unwrap());
        for model in ["1", "2", "3", "total"] {
            assert_eq!(row[&format!("forced_{model}")], board["hardness"]["forced"][model].to_string());
        }
        assert_eq!(row["largest_core"], board["hardness"]["cores"][0].as_u64().unwrap_or(0).to_string());
        assert!(row["elapsed_ms"].parse::<f64>().unwrap() > 0.0);
    }
    let odd = run_with_input(&["analyze", "--csv"], "{\"name\":\"=a,b\",\"rows\":[\"2H\"]}\n{\"rows\":7}\n");
    let table = rows(&odd.stdout);
    assert_eq!(
        [&table[0]["name"], &table[0]["status"], &table[1]["status"]],
        ["'=a,b", "inconsistent", "error"]
    );
}

#[test]
fn merge_finds_the_journals_in_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().to_str().unwrap();
    std::fs::write(folder.path().join("job.log"), "started\n").unwrap();
    assert!(run(&["merge", path]).stderr.contains("holds no journal"));
    for shard in 0..2 {
        let (journal, shard) = (format!("{path}/{shard}.part"), format!("{shard}/2"));
        let inputs = words("analyze --csv docs/boards/wire.mine docs/boards/problem.json");
        assert_eq!(run(&[&inputs[..], &["--shard", &shard, "--journal", &journal]].concat()).status, 0);
    }
    let table = rows(&run(&["merge", path]).stdout);
    assert_eq!((table.len(), &table[0]["layouts"][..], &table[1]["width"][..]), (2, "2", ""));
}

#[test]
fn each_baseline_needs_more_guesses_than_the_logic_above_it() {
    let [single, subset, logic] = ["single", "subset", "logic"].map(|policy| {
        let line =
            format!("simulate --board 9x9x16 --first-click opening --games 400 --json --policy {policy}");
        run(&words(&line)).json().remove(0)
    });
    let [a, b, c] = [&single, &subset, &logic].map(|report| report["no_guess_wins"].as_u64().unwrap());
    assert!(0 < a && a < b && b < c && single["wins"].as_u64() > Some(a), "{a} {b} {c}");
}

#[test]
fn a_standard_error_is_that_of_the_games() {
    let simulate =
        |games: u32, form: &str| run(&words(&format!("simulate --board 6x6x7 --games {games} {form}")));
    // Game I does not depend on the number of games, so each one's guesses are the difference of two sums.
    let sums =
        Vec::from_iter((1..=8).map(|games| simulate(games, "--json").json()[0]["guesses"].as_f64().unwrap()));
    let squares: f64 =
        (0..8).map(|at| (sums[at] - if at > 0 { sums[at - 1] } else { 0.0 } - sums[7] / 8.0).powi(2)).sum();
    let found = simulate(8, "--errors --json").json()[0]["guesses_per_game_se"].as_f64().unwrap();
    assert!(found > 0.0 && (found - (squares / 7.0 / 8.0).sqrt()).abs() < 1e-12);
    assert_eq!(rows(&simulate(8, "--errors --csv -").stdout)[0]["guesses_per_game_se"].parse(), Ok(found));
    assert!(simulate(8, "--errors").stdout.contains(&format!("{:.3}  {found:.3}", sums[7] / 8.0)));
    assert!(simulate(1, "--errors --json").json()[0].get("win_rate_se").unwrap().is_null());
}
