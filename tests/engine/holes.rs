//! Every kind of input by every question, through the command. Python and JavaScript walk the same table.
//!
//! Each input has four layouts, one forced cell, and two cells of which exactly one is a mine.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Run, command};

fn table() -> Value {
    serde_json::from_str(include_str!("data/holes.json")).unwrap()
}

fn run_in(folder: &Path, args: &[&str]) -> Run {
    let output = command().args(args).current_dir(folder).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    Run { status: output.status.code().unwrap(), stdout, stderr }
}

/// Whether the answer is right, or else the message of its refusal.
fn ask(question: &str, input: &Value) -> Result<bool, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("input"), input["text"].as_str().unwrap()).unwrap();
    let [a, b] = [0, 1].map(|at| input["cells"][at].as_str().unwrap());
    let (mine, both) = (format!("{a}=mine"), format!("{a} {b}"));
    let from = input["format"].as_str().map(|format| ["--from", format]);
    let printed = |words: &str, last: &[&str]| {
        let args = words.split(' ').chain(last.iter().copied()).chain(from.into_iter().flatten());
        let run = run_in(folder.path(), &Vec::from_iter(args));
        assert!(matches!(run.status, 0 | 2), "{words}: {}", run.stderr);
        if run.status == 0 { Ok(run) } else { Err(run.stderr) }
    };
    let json =
        |words: &str, last: &[&str]| printed(words, last).map(|run| run.json().pop().unwrap_or_default());
    let analyze = |flags: &str| json(format!("analyze input --json {flags}").trim_end(), &[]);
    let in_shards = |flags: &str| -> Result<bool, String> {
        for shard in 0..2 {
            analyze(&format!("{flags} --shard {shard}/2 --journal {shard}"))?;
        }
        Ok(run_in(folder.path(), &["merge", "0", "1"]).json()[0]["layouts"] == "4")
    };
    Ok(match question {
        "analyze" => analyze("")?["layouts"] == "4",
        "forced" => {
            analyze("--only forced").map(|it| it["layouts"].is_null() && it["forced"][0].is_object())?
        }
        "floats" => analyze("--arithmetic float")?["error_bound"].is_number(),
        "assume" => analyze(&format!("--assume {mine}"))?["layouts"] == "2",
        "stats" => analyze("--stats")?["stats"]["stage_ms"].is_object(),
        "threads" => analyze("--threads 2")? == analyze("--threads 1")?,
        "dry-run" => analyze("--dry-run")?["expected_seconds"].is_number(),
        "split" => analyze(&format!("--split --assume {mine}"))?["layouts"] == "2" && in_shards("--split")?,
        "shard" => in_shards("--fractions")?,
        "estimate" => analyze("--estimate=always")?["forced"][0].is_object(),
        "joint" => {
            let floats = json("query input --json --arithmetic float --joint", &[&both])?;
            json("query input --json --joint", &[&both])?["joint"][1]["fraction"] == "1/2"
                && floats["arithmetic"] == "float"
                && (floats["joint"][1]["probability"].as_f64().unwrap() - 0.5).abs() < 1e-12
        }
        "mines-in" => json("query input --json --mines-in", &[&both])?["mines_in"][0]["fraction"] == "1",
        "list" => json("query input --json --list 9 --assume", &[&mine])?["layouts"] == "2",
        "sample" => {
            let has_mine = |it: &Value| {
                it["layout"][a] == 1 || it["layout"][0].as_str().is_some_and(|row| row.starts_with('*'))
            };
            printed("generate layouts input --count 20 --assume", &[&mine])?
                .json()
                .iter()
                .filter(|it| has_mine(it))
                .count()
                == 20
        }
        "export" => {
            printed("export input --to opb --assume", &[&mine])?.stdout
                != printed("export input --to opb", &[])?.stdout
        }
        "hardness" => {
            let hardness = &json("generate graded input", &[])?["hardness"];
            hardness["forced"]["3"] == 1 && hardness["cores"] == json!([3])
        }
        "crosscheck" => {
            let solver = format!("\"{}\" analyze --json", command().get_program().display());
            let report =
                json("crosscheck input --json --require-complete --timeout 60 --solver", &[&solver])?;
            report["passed"] == true && report["with_probabilities"] == 1
        }
        "explain" => json("explain input --json", &[])?["steps"][0].is_object(),
        "solve" => {
            let args =
                Vec::from_iter(["solve", "input", "--json"].into_iter().chain(from.into_iter().flatten()));
            run_in(folder.path(), &args).json()[0]["undecided"] == 4
        }
        "advise" => json("advise input --json", &[])?["risk"] == 0.0,
        "verify" => {
            printed("explain input --certificate proof --assume", &[&mine])?;
            json("verify input proof --json --assume", &[&mine])?["status"] == "valid"
        }
        "picture" => analyze("--svg map.svg").map(|_| folder.path().join("map.svg").exists())?,
        other => panic!("{other} is not asked of the command"),
    })
}

#[test]
fn each_question_about_each_input_is_answered_or_is_a_listed_refusal() {
    let table = table();
    for (kind, input) in table["inputs"].as_object().unwrap() {
        for question in table["questions"].as_array().unwrap().iter().filter_map(Value::as_str) {
            let is_listed = table["refusals"].as_array().unwrap().iter().any(|refusal| {
                let has = |field: &str, word: &str| refusal[field].as_array().unwrap().contains(&word.into());
                has("faces", "command") && has("inputs", kind) && has("questions", question)
            });
            match ask(question, input) {
                Ok(is_right) => assert!(is_right && !is_listed, "{question} of {kind}"),
                Err(why) => {
                    let has_cause =
                        ["grid", "not a board", "minesweepr"].iter().any(|word| why.contains(word));
                    assert!(is_listed && has_cause, "{question} of {kind}: {why}");
                }
            }
        }
    }
}

#[test]
fn boards_and_problems_mix_as_files_as_lines_and_in_a_folder() {
    let (table, folder) = (table(), tempfile::tempdir().unwrap());
    let text = |kind: &str| table["inputs"][kind]["text"].as_str().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    fs::create_dir(folder.path().join("both")).unwrap();
    write("both/a.mine", text("board"));
    write("both/b.json", text("problem"));
    write("lines", &format!("{}\n{}", json!({"rows": ["HHH", "12H", "01H"]}), text("problem")));
    for inputs in [&["both/a.mine", "both/b.json"][..], &["both"], &["lines"]] {
        let answers = run_in(folder.path(), &[&["analyze", "--json"], inputs].concat()).json();
        let chances = [&answers[0]["probability"][0][0], &answers[1]["probability"]["a"][1]];
        assert_eq!(chances, [0.5, 0.5], "{inputs:?}");
    }
}

#[test]
fn an_option_that_can_have_no_effect_is_refused() {
    for (line, cause) in [
        ("analyze problem.json --flags ignore", "takes no --flags"),
        ("analyze problem.json --legend toollib", "takes no --legend"),
        ("analyze problem.json --mines 2", "takes no --mines"),
        ("analyze beginner.mine --estimate-error 0.1", "goes with --estimate"),
        ("analyze beginner.mine --parts 2", "goes with --split"),
        ("analyze beginner.mine --dry-run --stats", "takes no --stats"),
        ("analyze beginner.mine --only forced --dry-run", "takes no --dry-run"),
        ("convert beginner.mine --to mine --to-legend toollib", "takes no legend"),
        ("crosscheck --generate 1 --baseline unweighted --topology hex", "take no --topology"),
        ("bench --load run --tolerance 0.1", "cannot be used with"),
    ] {
        let run = run_in("docs/boards".as_ref(), &Vec::from_iter(line.split(' ')));
        assert!(run.status == 2 && run.stderr.contains(cause), "{line}: {}", run.stderr);
    }
}

#[test]
fn a_journal_is_not_resumed_under_other_assumptions() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("input"), "3x3\nHHH\n12H\n01H\n").unwrap();
    let status = |assumption| {
        run_in(folder.path(), &["analyze", "input", "--journal", "j", "--assume", assumption]).status
    };
    assert_eq!([status("0,0=mine"), status("0,0=safe"), status("0,0=mine")], [0, 2, 0]);
}

#[test]
fn a_board_is_as_hard_as_the_problem_that_states_it() {
    let piped = |args: &[&str], input: &str| crate::support::run_with_input(args, input);
    let boards =
        piped(&["generate", "scatter", "--board", "7x7x10", "--shown", "0.5", "--count", "30"], "").stdout;
    let problems = piped(&["convert", "--to", "problem"], &boards).stdout;
    let [boards, problems] = [boards, problems].map(|it| piped(&["generate", "graded"], &it));
    assert_eq!(piped(&["analyze", "--json"], &problems.stdout).status, 0);
    let (boards, problems) = (boards.json(), problems.json());
    assert!(problems.len() == 30 && boards.iter().any(|it| it["hardness"]["forced"]["total"] != 0));
    for (board, problem) in boards.iter().zip(&problems) {
        assert_eq!(board["hardness"]["forced"], problem["hardness"]["forced"], "{board}");
    }
}
