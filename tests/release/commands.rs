//! Replays transcripts of the released program.
//!
//! In a transcript, a line that starts with `$ ` is a shell command. Its standard output follows, and
//! then `[status N]` unless that is 0. The commands of one transcript run in order, in a copy of `files`.
//!
//! To add a case, write its command and let the released program fill in the rest:
//!
//!     RECORD_WITH=path/to/released/mineproof cargo test --test release

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use serde_json::Value;

/// Fields that must still be there, with any value: times, messages for people, and figures that
/// describe one release's method rather than the position.
const FREE_FIELDS: &[&str] = &[
    "seconds",
    "median_seconds",
    "elapsed_ms",
    "par2",
    "time_ratio",
    "error",
    "message",
    "detail",
    "explanation",
    "error_bound",
    "estimate",
    "cost",
];

/// Sums of floats may be made in another order.
const ROUNDING: f64 = 1e-12;

#[test]
fn a_seed_gives_the_same_bytes() {
    replay("seeds.txt", same_bytes);
}

#[test]
fn formats_are_written_as_they_were() {
    replay("formats.txt", same_bytes);
}

#[test]
fn text_reads_as_it_did() {
    replay("text.txt", same_bytes);
}

#[test]
fn json_keeps_every_field_and_exit_status() {
    replay("json.txt", keeps_fields);
}

#[test]
fn stored_files_open_whole() {
    replay("stored.txt", keeps_fields);
}

fn replay(name: &str, agree: fn(&str, &str) -> bool) {
    let release = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release");
    let transcript = release.join("transcripts").join(name);
    let recorder = env::var_os("RECORD_WITH").map(|path| fs::canonicalize(path).unwrap());
    let emulated = env::var_os("MINEPROOF_PROGRAM").map(PathBuf::from);
    let program = recorder.clone().or(emulated).unwrap_or(env!("CARGO_BIN_EXE_mineproof").into());
    let folder = tempfile::tempdir().unwrap();
    let copy = Command::new("cp").arg("-R").arg(release.join("files/.")).arg(folder.path()).status();
    assert!(copy.unwrap().success());

    let (mut record, mut differences) = (String::new(), String::new());
    let text = format!("\n{}", fs::read_to_string(&transcript).unwrap());
    for case in text.split("\n$ ").skip(1) {
        let (line, recorded) = case.split_once('\n').unwrap_or((case, ""));
        let (printed, errors) = run(line, &program, folder.path());
        let (old, new): (Vec<_>, Vec<_>) = (recorded.lines().collect(), printed.lines().collect());
        let (old, new) = (without_blank_end(&old), without_blank_end(&new));
        let first = (0..old.len().max(new.len()))
            .find(|&at| !matches!((old.get(at), new.get(at)), (Some(old), Some(new)) if agree(old, new)));
        if let Some(at) = first {
            let [was, now] = [old, new].map(|lines| lines.get(at).copied().unwrap_or("(nothing)"));
            differences += &format!("$ {line}\nline {} was: {was}\nand is now: {now}\n{errors}\n", at + 1);
        }
        record += &format!("$ {line}\n{printed}");
    }
    assert!(!record.is_empty(), "{name} has no commands");
    match recorder {
        Some(_) => fs::write(transcript, record).unwrap(),
        None => assert!(differences.is_empty(), "{name}:\n{differences}"),
    }
}

/// A command's part of the transcript, and its standard error.
fn run(line: &str, program: &Path, folder: &Path) -> (String, String) {
    let output = Command::new("sh")
        .args(["-c", &format!("mineproof() {{ \"$PROGRAM\" \"$@\"; }}; {line}")])
        .env("PROGRAM", program)
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .unwrap();
    let mut printed = String::from_utf8(output.stdout).unwrap();
    if !output.status.success() {
        printed += &format!("[status {}]\n", output.status.code().unwrap());
    }
    (printed, String::from_utf8_lossy(&output.stderr).into())
}

fn without_blank_end<'a>(lines: &'a [&'a str]) -> &'a [&'a str] {
    &lines[..lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1)]
}

fn same_bytes(old: &str, new: &str) -> bool {
    old == new
}

fn keeps_fields(old: &str, new: &str) -> bool {
    match (serde_json::from_str(old), serde_json::from_str(new)) {
        (Ok(old), Ok(new)) => is_kept(&old, &new),
        _ => old == new,
    }
}

/// Whether `new` is `old`, apart from added fields.
fn is_kept(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => old.iter().all(|(field, old)| {
            new.get(field).is_some_and(|new| FREE_FIELDS.contains(&field.as_str()) || is_kept(old, new))
        }),
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_kept(old, new))
        }
        (Value::Number(old), Value::Number(new)) if old.is_f64() && new.is_f64() => {
            (old.as_f64().unwrap() - new.as_f64().unwrap()).abs() <= ROUNDING
        }
        _ => old == new,
    }
}

#[test]
fn a_field_may_be_added_but_not_changed_or_dropped() {
    let old = r#"{"a":[{"b":1}],"c":0.5,"seconds":1.0}"#;
    assert!(keeps_fields(old, r#"{"a":[{"b":1,"d":2}],"c":0.5,"seconds":2.0}"#));
    for new in [
        r#"{"a":[{"b":2}],"c":0.5,"seconds":1.0}"#,
        r#"{"a":[{"b":1},{"b":1}],"c":0.5,"seconds":1.0}"#,
        r#"{"a":[{"b":1}],"c":0.5001,"seconds":1.0}"#,
        r#"{"a":[{"b":1}],"c":0.5}"#,
    ] {
        assert!(!keeps_fields(old, new), "{new}");
    }
}
