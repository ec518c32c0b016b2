//! JSON as people and data frames write it.

use mineproof::Options;
use mineproof::formats::Record;
use mineproof::formats::problem::NamedProblem;

use crate::assert_refused;
use crate::support::{run, run_with_input};

const PROBLEM: &str =
    r#"{"mineproof_problem":1,"cells":["a","b"],"constraints":[{"cells":["a","b"],"sum":1}]}"#;
const GAME: &str =
    r#"{"mineproof_game":1,"game":7,"layout":["*..","..*","..."],"moves":[[2,0]],"won":false}"#;

fn layouts(problem: &str) -> String {
    let compiled = problem.parse::<NamedProblem>().unwrap().problem.compile(&Options::default()).unwrap();
    compiled.layouts().cloned().unwrap_or_default().to_string()
}

#[test]
fn a_prior_keeps_every_digit() {
    for (prior, chance) in [
        ("[100000000000000000000001,1]", "1/100000000000000000000002"),
        ("[0.99999999999999999999,1e-20]", "1/100000000000000000000"),
    ] {
        let problem = PROBLEM.replacen(r#""b""#, &format!(r#"{{"name":"b","prior":{prior}}}"#), 1);
        for text in [format!("[{problem}]"), problem.replace(",\"", ",\n\""), problem] {
            let run = run_with_input(&["analyze", "--json", "--fractions"], &text);
            assert!(run.stdout.contains(&format!("\"{chance}\"")), "{text}: {}{}", run.stdout, run.stderr);
        }
    }
}

#[test]
fn a_repeated_key_is_an_error() {
    for (once, twice) in [
        (r#""sum":1"#, r#""sum":1,"sum":2"#),
        (r#"["a","b"],"con"#, r#"["a",{"name":"b","prior":[1,1],"prior":[1,2]}],"con"#),
        (r#""constraints""#, r#""mines":1,"mines":2,"constraints""#),
    ] {
        let error = PROBLEM.replace(once, twice).parse::<NamedProblem>().unwrap_err().to_string();
        assert!(error.contains("duplicate field"), "{error}");
    }
    for fields in [
        r#""rows":["H1"],"mines":1,"mines":2"#,
        r#""rows":["H1"],"bombs":1,"bombs":2"#,
        r#""grid":["H1"],"grid":["1H"]"#,
    ] {
        assert_refused(format!("{{{fields}}}"), "", "duplicate field");
        assert_refused(format!("[{{{fields}}}]"), "", "duplicate field");
    }
    let games = format!("[{}]", GAME.replace(r#""won""#, r#""moves":[],"won""#));
    assert!(run_with_input(&["review"], games).stderr.contains("duplicate field `moves`"));
}

#[test]
fn a_whole_number_may_be_written_as_a_float() {
    let problem = PROBLEM.replace(":1,", r#":1.0,"mines":1.0,"#);
    for rest in [r#""sum":[2.0],"weights":[2.0,1e0]"#, r#""min":2.0,"max":2.0,"weights":[2,1]"#] {
        assert_eq!(layouts(&problem.replace(r#""sum":1"#, rest)), "1");
    }
    for rest in [r#""sum":1.5"#, r#""sum":9007199254740993.0"#] {
        assert!(PROBLEM.replace(r#""sum":1"#, rest).parse::<NamedProblem>().is_err());
    }
    let game = GAME.replace(":1,", ":1.0,").replace('7', "7.0").replace("[2,0]", "[2.0,0.0]");
    assert_eq!(game.parse::<Record>().unwrap().to_string(), GAME);
}

#[test]
fn fences_comments_and_every_line_end_are_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.jsonl");
    let (position, request) = (r#"{"rows":["H1H"],"mines":1}"#, r#"{"rules":[],"mine_prob":0.5}"#);
    for (record, command) in [
        (position, &["analyze"][..]),
        (PROBLEM, &["analyze", "--from", "problem"]),
        (request, &["analyze", "--from", "rules"]),
        (GAME, &["review"]),
    ] {
        let command = [command, &["--json"]].concat();
        for end in ["\n", "\r\n", "\r"] {
            let text =
                format!("```json\n// two\n{record}\n# more\n/* and */\n{record}\n```\n").replace('\n', end);
            std::fs::write(&path, &text).unwrap();
            let spread = text.replace(",\"", &format!(",{end}\""));
            let from_file = run(&[&command[..], &[path.to_str().unwrap()]].concat());
            for run in [run_with_input(&command, &text), from_file, run_with_input(&command, spread)] {
                assert_eq!((run.status, run.json().len()), (0, 2), "{text:?}: {}", run.stderr);
            }
        }
    }
    let reply =
        run_with_input(&["analyze", "--json"], format!("Here:\n```\n{position}\n{position}\n```\nEnjoy!"));
    assert_eq!((reply.status, reply.json().len()), (0, 2), "{}", reply.stderr);
    let lines = format!("{position}\r\n\r{position}\n").replace(",\"mines\":1", "");
    assert_eq!(run_with_input(&["analyze", "--json"], lines).json()[1]["name"], "stdin:3");
}

#[test]
fn an_error_in_a_named_record_names_its_file() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in
        [("a.jsonl", r#"{"name":"p1","rows":["H9"]}"#), ("b.json", r#"[{"name":"p1","rows":["H9"]}]"#)]
    {
        let path = folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        let run = run(&["analyze", "--json", path.to_str().unwrap()]);
        assert!(run.json()[0]["name"] == "p1" && run.stderr.contains(name), "{}", run.stderr);
    }
}
