//! One count as a long run, and forecasts of it.

use std::fs;
use std::path::Path;

use crate::{assert_refused, attempt, lines, printed};

const VARIANT: &str = include_str!("data/split-v1-variant.json");

fn with_board(test: impl FnOnce(&Path)) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("in.jsonl"),
        printed(folder.path(), "generate lattice --board 9x9x26 --seed 3"),
    )
    .unwrap();
    test(folder.path());
}

#[test]
fn a_split_count_prints_the_bytes_of_a_whole_one() {
    with_board(|folder| {
        fs::write(folder.join("problem.json"), printed(folder, "convert in.jsonl --to problem")).unwrap();
        fs::write(folder.join("wrong.mine"), "3x2\nH3H\n11H\n").unwrap();
        fs::write(folder.join("rules.json"), printed(folder, "convert in.jsonl --to rules")).unwrap();
        fs::write(folder.join("variant.json"), VARIANT).unwrap();
        let negative = r#"{"rules":[{"num_mines":-1,"cells":["a"]}],"mine_prob":0.2}"#;
        fs::write(folder.join("negative.json"), negative).unwrap();
        for input in [
            "in.jsonl",
            "in.jsonl --json --fractions",
            "in.jsonl --json --fractions --density 0.3 --assume 0,0=safe",
            "in.jsonl --fractions --assume 0,0=safe",
            "in.jsonl --json --mines 60",
            "wrong.mine --json",
            "problem.json --from problem --json --fractions",
            "variant.json --from problem --json --fractions",
            "variant.json --from problem --assume a=mine",
            "variant.json --from problem --json --assume a=mine --assume b=mine --assume e=mine",
            "rules.json --from rules --to rules",
            "rules.json --from rules --json --fractions",
            "negative.json --from rules --json",
        ] {
            let whole = attempt(folder, &format!("analyze {input}"));
            assert!(!whole.stdout.is_empty());
            assert_eq!(attempt(folder, &format!("analyze {input} --split")), whole, "{input}");
            for shard in 0..2 {
                let _ = fs::remove_file(folder.join(shard.to_string()));
                assert_eq!(
                    printed(folder, &format!("analyze {input} --split --shard {shard}/2 --journal {shard}")),
                    ""
                );
            }
            assert_eq!(attempt(folder, "merge 1 0"), whole, "{input}");
        }
    });
}

#[test]
fn a_split_question_prints_the_bytes_of_a_whole_one() {
    with_board(|folder| {
        fs::write(folder.join("wrong.mine"), "3x2\nH3H\n11H\n").unwrap();
        fs::write(
            folder.join("rules.json"),
            r#"{"rules":[{"num_mines":1,"cells":["a","b","c"]}],"mine_prob":0.2}"#,
        )
        .unwrap();
        fs::write(folder.join("variant.json"), VARIANT).unwrap();
        fs::write(folder.join("one.mine"), "3x1x1\n1HH\n").unwrap();
        for input in [
            "in.jsonl --joint 0,0:0,3",
            "in.jsonl --json --mines-in 2,0:4,8 --assume 0,0=safe",
            "in.jsonl --json --pairs 1,1:2,2 --density 0.3 --assume 4,4=mine",
            "in.jsonl --json --polynomial --mines 60 --assume 0,0=safe",
            "in.jsonl --joint 0,0 --assume 1,1=mine",
            "in.jsonl --json --pairs 0,0 --mines 60",
            "wrong.mine --json --polynomial",
            "wrong.mine --list 2",
            "one.mine --json --list 2",
            "variant.json --json --joint d --assume a=mine",
            "variant.json --pairs d --assume a=mine",
            "variant.json --json --polynomial",
            "rules.json --from rules --json --mines-in a --assume b=safe",
        ] {
            let whole = attempt(folder, &format!("query {input}"));
            assert!(!whole.stdout.is_empty(), "{input}");
            for shard in 0..2 {
                let _ = fs::remove_file(folder.join(shard.to_string()));
                printed(folder, &format!("query {input} --split --shard {shard}/2 --journal {shard}"));
            }
            assert_eq!(attempt(folder, "merge 1 0"), whole, "{input}");
        }
        let [whole, split] = ["", "--split --journal j"]
            .map(|more| lines(folder, &format!("query in.jsonl --list 3 --json {more}")).remove(0));
        assert!(
            split["layouts"] == whole["layouts"]
                && split["complete"] == false
                && split["list"].as_array().unwrap().len() == 3
        );
        assert_refused(folder, "query in.jsonl --list 4 --json --split --journal j", "other parameters");
        assert_refused(folder, "query in.jsonl --list 4 --journal j", "go with --split");
        assert_refused(folder, "query in.jsonl --joint 9,9 --dry-run", "9,9");
    });
}

#[test]
fn a_split_count_resumes_after_a_limit_or_a_torn_line() {
    with_board(|folder| {
        let (run, journal) =
            ("analyze in.jsonl --json --fractions --split --parts 5 --journal j", folder.join("j"));
        let stopped = attempt(folder, &format!("{run} --memory-limit 0"));
        assert!(
            stopped.status.code() == Some(3)
                && String::from_utf8_lossy(&stopped.stderr).contains("part 0 of")
        );
        assert_refused(folder, "merge j", "unfinished");
        let whole = printed(folder, "analyze in.jsonl --json --fractions");
        assert_eq!(printed(folder, run), whole);
        let text = fs::read_to_string(&journal).unwrap();
        assert!(text.lines().count() > 5);
        fs::write(&journal, &text[..text.len() - 9]).unwrap();
        assert_eq!(printed(folder, run), whole);
        assert_eq!(fs::read_to_string(&journal).unwrap(), text);

        assert_refused(folder, &format!("{run} --mines 25"), "other parameters");
        fs::write(&journal, text.replacen("\"watched\":[", "\"watched\":[1", 1)).unwrap();
        assert_refused(folder, run, "damaged");
        assert_refused(folder, "merge j", "damaged");
    });
}

#[test]
fn the_first_format_of_a_split_journal_resumes_and_merges() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("in.jsonl"), include_str!("data/split-v1.jsonl")).unwrap();
    fs::write(folder.join("j"), include_str!("data/split-v1-unfinished.journal")).unwrap();
    let whole = printed(folder, "analyze in.jsonl --json --fractions");
    assert_eq!(printed(folder, "analyze in.jsonl --json --fractions --split --parts 3 --journal j"), whole);
    assert_eq!(printed(folder, "merge j"), whole);

    fs::write(folder.join("p"), VARIANT).unwrap();
    fs::write(folder.join("k"), include_str!("data/split-v1-variant-unfinished.journal")).unwrap();
    let run = "analyze p --from problem --json --fractions";
    assert_eq!(printed(folder, &format!("{run} --split --parts 4 --journal k")), printed(folder, run));
}

#[test]
fn a_journal_is_tied_to_the_scale_of_its_priors() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for run in
        ["analyze p --from problem --json --journal j", "analyze p --from problem --json --split --journal k"]
    {
        fs::write(folder.join("p"), VARIANT).unwrap();
        printed(folder, run);
        fs::write(folder.join("p"), VARIANT.replace(r#"["1","3"]"#, r#"["2","6"]"#)).unwrap();
        assert_refused(folder, run, "other parameters");
    }
}

#[test]
fn a_journal_of_a_problem_whose_cells_are_all_forced_merges() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("j"), include_str!("data/split-v1-all-forced.journal")).unwrap();
    assert!(printed(folder.path(), "merge j").contains(r#""layouts":"1""#));
}

#[test]
fn what_cannot_be_split_is_refused_with_the_reason() {
    with_board(|folder| {
        fs::write(folder.join("two"), VARIANT.repeat(2)).unwrap();
        assert_refused(folder, "analyze two --from problem --split", "takes one problem");
        assert_refused(folder, "analyze in.jsonl --split --shard 0/2", "needs a --journal");
        assert_refused(folder, "analyze in.jsonl --split --arithmetic float", "exactly");
        assert_eq!(lines(folder, "analyze two --from problem --dry-run --json")[0]["sliced"], false);
    });
}

#[test]
fn a_dry_run_counts_nothing_and_tells_easy_from_hopeless() {
    with_board(|folder| {
        fs::write(folder.join("wide.jsonl"), printed(folder, "generate lattice --board 51x51x900")).unwrap();
        let [easy, wide] = &lines(folder, "analyze in.jsonl wide.jsonl --dry-run --json")[..] else {
            panic!()
        };
        let stats = &lines(folder, "analyze in.jsonl --json --stats")[0]["stats"];
        assert!(easy["width"] == stats["width"] && easy["sliced"] == false && easy["probability"].is_null());
        assert!(easy["expected_seconds"].as_f64().unwrap() < 0.1 && easy["expected_mib"] == 1.0);
        assert!(wide["sliced"] == true && wide["expected_seconds"].as_f64().unwrap() > 1e3);
    });
}

#[test]
fn higher_limits_redo_only_the_partial_items_of_a_journal() {
    with_board(|folder| {
        fs::write(folder.join("wrong.mine"), "2x1\nH2\n").unwrap();
        let run =
            |limits| attempt(folder, &format!("analyze wrong.mine in.jsonl --json --journal j {limits}"));
        let records = || fs::read_to_string(folder.join("j")).unwrap().lines().count() - 1;
        assert_eq!((run("--memory-limit 0").status.code(), records()), (Some(3), 2));
        assert_eq!((run("--memory-limit 0").status.code(), records()), (Some(3), 2));
        for _ in 0..2 {
            assert_eq!((run("--memory-limit 0 --time-limit inf").status.code(), records()), (Some(3), 3));
        }
        let (whole, counted) = (run(""), printed(folder, "analyze in.jsonl --json"));
        assert!(whole.stdout.ends_with(counted.as_bytes()) && records() == 4);
        assert_eq!((run("--memory-limit 9000"), records()), (whole.clone(), 4));
        assert_eq!(attempt(folder, "merge j"), whole);
        assert_eq!(run("--time-limit 1").status.code(), Some(2));
    });
}
