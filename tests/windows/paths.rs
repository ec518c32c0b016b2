//! Wildcards, drive letters and backslashes.

use std::fs;

use tempfile::TempDir;

use crate::{BOARD, folder, printed, run_in};

fn names(folder: &TempDir, input: &str) -> Vec<String> {
    let ran = run_in(folder, &["analyze", "--json", input]);
    assert_eq!(ran.status, 0, "{input}: {}", ran.stderr);
    ran.json().iter().map(|line| line["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn wildcards_match_in_any_case_and_brackets_are_plain_text() {
    let folder = folder();
    for name in ["a1.mine", "a[1].mine", "c.MINE", ".hidden.mine", "notes.txt"] {
        fs::write(folder.path().join(name), BOARD).unwrap();
    }
    assert_eq!(names(&folder, "*.mine"), ["a1.mine", "a[1].mine", "board.mine", "c.MINE"]);
    assert_eq!(names(&folder, "a?.mine"), ["a1.mine"]);
    assert_eq!(names(&folder, "a[1].mine"), ["a[1].mine"]);
    assert_eq!(names(&folder, "a[1]*"), ["a[1].mine"]);
}

#[test]
fn a_board_has_the_name_that_it_has_on_other_systems() {
    let folder = folder();
    fs::create_dir(folder.path().join("inner")).unwrap();
    fs::write(folder.path().join(r"inner\a.mine"), BOARD).unwrap();
    for input in ["inner", r"inner\", r"inner\a.mine", "inner/a.mine", r"*\*.mine"] {
        assert_eq!(names(&folder, input), ["inner/a.mine"], "{input}");
    }
}

#[test]
fn a_pattern_that_matches_nothing_is_named() {
    let ran = run_in(&folder(), &["analyze", "*.mbf"]);
    assert!(ran.status == 2 && ran.stderr.contains("*.mbf: no file matches"), "{}", ran.stderr);
}

#[test]
fn links_and_the_values_of_options_are_no_patterns() {
    let folder = folder();
    let link = printed(&folder, &["convert", "board.mine", "--to", "puzzlink"]);
    assert!(link.contains('?'));
    assert_eq!(names(&folder, link.trim()).len(), 1);
    let ran = run_in(&folder, &["analyze", "board.mine", "--flags", "*"]);
    assert!(ran.status == 2 && ran.stderr.contains("'*'"), "{}", ran.stderr);
}

#[test]
fn shards_are_merged_by_a_pattern() {
    let folder = folder();
    let run = ["simulate", "--board", "beginner", "--games", "20", "--seed", "1", "--json"];
    for (shard, journal) in [("0/2", "part-0.journal"), ("1/2", "part-1.journal")] {
        printed(&folder, &[&run[..], &["--shard", shard, "--journal", journal]].concat());
    }
    assert_eq!(printed(&folder, &["merge", "--json", "part-*.journal"]), printed(&folder, &run));
}

#[test]
fn a_path_is_read_and_written_in_each_of_its_spellings() {
    let (folder, elsewhere) = (folder(), folder());
    let plain = folder.path().to_str().unwrap();
    assert_eq!(&plain[1..3], r":\");
    for start in [plain, &plain.replace('\\', "/"), &plain[2..], &format!(r"\\?\{plain}")] {
        let [board, picture] = ["board.mine", "map.svg"].map(|name| format!(r"{start}\{name}"));
        for input in [&board, &format!(r"{start}\*.mine"), start] {
            assert!(
                matches!(&names(&elsewhere, input)[..], [name] if name.ends_with("board.mine")),
                "{input}"
            );
        }
        printed(&elsewhere, &["analyze", &board, "--svg", &picture]);
        fs::remove_file(folder.path().join("map.svg")).unwrap();
    }
}

#[test]
fn an_output_is_replaced_but_the_input_is_spared_in_any_case() {
    let folder = folder();
    fs::write(folder.path().join("map.svg"), "old").unwrap();
    printed(&folder, &["analyze", "board.mine", "--svg", "map.svg"]);
    assert!(fs::read_to_string(folder.path().join("map.svg")).unwrap().contains("<svg"));
    let ran = run_in(&folder, &["analyze", "board.mine", "--svg", r".\BOARD.MINE"]);
    assert!(ran.status == 2 && ran.stderr.contains("is the input"), "{}", ran.stderr);
    assert_eq!(fs::read_to_string(folder.path().join("board.mine")).unwrap(), BOARD);
}

#[test]
fn a_missing_file_with_a_drive_letter_is_not_taken_for_a_link() {
    let ran = run_in(&folder(), &["analyze", r"C:\no such\board"]);
    assert!(ran.status == 2 && ran.stderr.contains("os error 3"), "{}", ran.stderr);
}
