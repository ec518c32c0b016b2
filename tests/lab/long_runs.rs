use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use crate::{assert_refused, command, here, lines, printed};

const SWEEP: &str = "simulate --board 8x8x10,9x9x16 --games 101 --seed 3";

fn shard(folder: &Path, run: &str, shard: &str, journal: &str) -> Vec<serde_json::Value> {
    lines(folder, &format!("{run} --json --shard {shard} --journal {journal}"))
}

#[test]
fn merged_shards_equal_the_unsharded_run_in_every_form() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, run) = (folder.path(), format!("{SWEEP} --cores"));
    let games = |index| shard(folder, &run, &format!("{index}/3"), &format!("j{index}"))[0]["games"].clone();
    assert_eq!([0, 1, 2].map(games), [34, 34, 33]);
    for form in ["", "--json", "--csv -"] {
        let merged = printed(folder, &format!("merge j2 j0 j1 {form} --plot merged.svg"));
        assert_eq!(merged, printed(folder, &format!("{run} {form} --plot whole.svg")));
    }
    assert_eq!(fs::read(folder.join("merged.svg")).unwrap(), fs::read(folder.join("whole.svg")).unwrap());
}

#[test]
fn merge_refuses_missing_repeated_unfinished_and_mismatched_shards() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    shard(folder, SWEEP, "0/2", "a");
    shard(folder, SWEEP, "1/2", "b");
    shard(folder, SWEEP, "1/3", "third");
    shard(folder, &SWEEP.replace("seed 3", "seed 4"), "1/2", "other");
    let whole = fs::read(folder.join("b")).unwrap();
    fs::write(folder.join("cut"), &whole[..whole.len() - 1]).unwrap();
    fs::write(folder.join("text"), "hello\n").unwrap();
    for (journals, cause) in [
        ("a", "missing 1 of 2 shards: 1"),
        ("a b a", "shard 0/2 is repeated"),
        ("a cut", "shard 1/2 is unfinished (100 of 101"),
        ("a other", "its seed is 4, not 3"),
        ("a third", "one of 3 shards, not 2"),
        ("a text", "not a mineproof journal"),
        ("a absent", "absent"),
        ("--csv a b", "a is a journal"),
    ] {
        assert_refused(folder, &format!("merge {journals}"), cause);
    }
}

#[test]
fn a_journal_of_another_run_is_refused_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    printed(folder.path(), &format!("{SWEEP} --journal j"));
    let before = fs::read(folder.path().join("j")).unwrap();
    for (from, to, cause) in [
        ("games 101", "games 102", "its games is 101, not 102"),
        ("x16", "x17", "its mines is 16, not 17"),
        ("--seed", "--policy logic --seed", "its policy is \"safest\", not \"logic\""),
    ] {
        assert_refused(folder.path(), &format!("{} --journal j", SWEEP.replace(from, to)), cause);
    }
    assert_eq!(fs::read(folder.path().join("j")).unwrap(), before);
}

#[test]
fn best_play_merges_exactly_and_its_journal_is_tied_to_its_effort_and_revision() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, run) = (folder.path(), "simulate --board 7x7x10 --games 60 --policy best --effort 2");
    assert_eq!(shard(folder, run, "0/2", "a")[0]["effort"], 2);
    shard(folder, run, "1/2", "b");
    assert_eq!(printed(folder, "merge a b --csv -"), printed(folder, &format!("{run} --csv - --threads 1")));

    let again = format!("{run} --shard 0/2 --journal a");
    assert_refused(folder, &again.replace("effort 2", "effort 3"), "its effort is 2, not 3");
    let journal = fs::read_to_string(folder.join("a")).unwrap();
    fs::write(folder.join("a"), journal.replace("\"revision\":", "\"revision\":99")).unwrap();
    assert_refused(folder, &again, "its revision is 99");
}

#[test]
fn a_killed_run_resumes_to_the_result_of_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let run = "simulate --board intermediate --games 6000 --json";
    let journalled = format!("{run} --journal j --threads 1");
    for size in [2_000, 20_000] {
        let mut child = command(folder.path(), &journalled).stdout(Stdio::null()).spawn().unwrap();
        let is_short = || fs::metadata(folder.path().join("j")).map_or(true, |file| file.len() < size);
        while is_short() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(1));
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert_eq!(printed(folder.path(), &journalled), printed(folder.path(), run));
}

#[cfg(unix)] // `ulimit` stands in for the full disk.
#[test]
fn a_run_that_fills_its_disk_says_so_and_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let run = format!("{SWEEP} --journal j");
    let limited = format!("trap '' XFSZ; ulimit -f 4; exec \"$0\" {run}");
    let mut shell = std::process::Command::new("sh");
    let output =
        shell.args(["-c", &limited, env!("CARGO_BIN_EXE_mineproof")]).current_dir(&folder).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("the same command resumes"));
    assert_eq!(printed(folder.path(), &run), printed(folder.path(), SWEEP));
}

/// The file was written by the first release and then cut short. It must open for good.
#[test]
fn a_journal_of_format_1_resumes_and_merges() {
    let folder = tempfile::tempdir().unwrap();
    let old = fs::read_to_string(here().join("tests/lab/data/simulate-v1.journal")).unwrap();
    fs::write(folder.path().join("j"), &old).unwrap();
    let run = "simulate --board 9x9x16 --games 8 --seed 1 --json";
    assert_refused(folder.path(), "merge j", "unfinished (5 of 8");
    assert_eq!(printed(folder.path(), &format!("{run} --journal j")), printed(here(), run));
    assert_eq!(printed(folder.path(), "merge j --json"), printed(here(), run));
    assert!(fs::read_to_string(folder.path().join("j")).unwrap().starts_with(&old));
}

#[test]
fn a_header_that_disagrees_with_itself_or_its_records_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, run) = (folder.path(), "simulate --board 4x4x2 --games 4002 --seed 3 --journal j");
    printed(folder, run);
    let whole = fs::read_to_string(folder.join("j")).unwrap();
    let check = whole.find(",\"check\"").unwrap();
    let earlier = [&whole[..check], &whole[whole[check..].find('}').unwrap() + check..]].concat();
    fs::write(folder.join("earlier"), &earlier).unwrap();
    assert_eq!(printed(folder, "merge earlier"), printed(folder, "merge j"));
    for (journal, from, to) in [
        (&whole, "\"seed\":3", "\"seed\":4"),
        (&whole, "\"width\":4", "\"width\":5"),
        (&earlier, "\"games\":4002", "\"games\":4001"),
        (&earlier, "\"mines\":2", "\"mines\":1"),
        (&earlier, "\"seed\"", "\"record\":true,\"seed\""),
        (&earlier, "\"items\":2001", "\"items\":2000"),
    ] {
        fs::write(folder.join("j"), journal.replacen(from, to, 1)).unwrap();
        assert_refused(folder, "merge j", "header is damaged");
    }
    fs::write(folder.join("j"), whole.replacen("\"seed\":3", "\"seed\":4", 1)).unwrap();
    assert_refused(folder, &run.replace("seed 3", "seed 4"), "header is damaged");
}
