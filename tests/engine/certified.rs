//! Certified counts: true ones pass both checkers, and no false one passes either.

use std::fs;
use std::process::Command;

use mineproof::proof::{CountCertificate, Counted, Rejection, VerifiedCount, certify_count, verify_count};
use mineproof::{BigUint, Flags, Options, Position, Tile};
use serde_json::{Value, json};

use crate::support::{run, run_with_input};
use crate::{boards, oracle};

fn verify(subject: Counted, file: &Value, options: &Options) -> Result<VerifiedCount, Rejection> {
    let read =
        CountCertificate::from_json(&file.to_string()).map_err(|why| Rejection::Invalid(why.to_string()));
    verify_count(subject, &read?, options)
}

fn raised(claim: &Value, by: impl Into<BigUint>) -> Value {
    (claim.as_str().unwrap().parse::<BigUint>().unwrap() + by.into()).to_string().into()
}

/// A certificate that passes, and does not with one layout more.
pub fn checked<'a>(subject: impl Into<Counted<'a>>, options: &Options) -> Value {
    let subject = subject.into();
    let file: Value =
        serde_json::from_str(&certify_count(subject, options).unwrap().unwrap().to_json()).unwrap();
    let verified =
        verify(subject, &file, options).unwrap_or_else(|why| panic!("{why}: {file} of {subject:?}"));
    assert!(file["layouts"] == verified.layouts.to_string() && verified.error_bits > 50);
    let mut altered = file.clone();
    altered["layouts"] = raised(&file["layouts"], 1u8);
    assert!(matches!(verify(subject, &altered, options), Err(Rejection::Invalid(_))), "{file}");
    file
}

/// Requires that the checker in the manual gives each file this verdict.
fn check_by_python(files: &[Value], is_valid: bool) {
    // Wine has no Python, and the checker is the same on every system.
    if cfg!(windows) {
        return;
    }
    const SCRIPT: &str = "import json, runpy, sys
is_valid = runpy.run_path('docs/check_count.py')['is_valid']
print(json.dumps([is_valid(file) for file in json.load(open(sys.argv[1]))]))";
    let list = tempfile::NamedTempFile::new().unwrap();
    fs::write(&list, json!(files).to_string()).unwrap();
    let output = Command::new("python3").args(["-c", SCRIPT]).arg(list.path()).output().unwrap();
    let verdicts: Vec<bool> = serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    assert_eq!(verdicts, vec![is_valid; files.len()]);
}

#[test]
fn the_certified_counts_of_small_boards_agree_with_enumeration() {
    let (mut options, mut files) = (Options::default(), Vec::new());
    for seed in 0..300 {
        let position = boards::small(seed);
        options.flags = if seed % 4 == 0 { Flags::Ignore } else { Flags::Trust };
        options.density = (seed % 5 == 0).then(|| "1/5".parse().unwrap());
        let total = position.mines().filter(|_| options.density.is_none());
        let mut layouts =
            oracle::layouts(&position, &oracle::rules(&position, options.flags == Flags::Trust));
        layouts.retain(|layout| total.is_none_or(|total| layout.count_ones() as usize == total));
        let with_mine = |(cell, tile): (usize, &Tile)| {
            let count = layouts.iter().filter(|&layout| layout >> cell & 1 == 1).count();
            (!matches!(tile, Tile::Open(_))).then(|| count.to_string())
        };
        let (file, expected) = (
            checked(&position, &options),
            Vec::from_iter(position.tiles().iter().enumerate().map(with_mine)),
        );
        assert_eq!(file["layouts"], layouts.len().to_string(), "seed {seed}");
        assert_eq!(
            file["with_mine"],
            json!(Vec::from_iter(expected.chunks(position.grid().width()))),
            "seed {seed}"
        );
        files.push(file);
    }
    check_by_python(&files, true);
}

#[test]
fn large_boards_pass_both_checkers() {
    let played = run(&["generate", "played", "--count", "4"]).json();
    let text = |it: &Value| {
        let rows = it["rows"].as_array().unwrap().iter().map(|row| row.as_str().unwrap());
        format!("30x16x99\n{}", Vec::from_iter(rows).join("\n"))
    };
    let mut positions = Vec::from_iter(played.iter().map(|it| text(it).parse::<Position>().unwrap()));
    positions.push(boards::lattice(11, 0.3, 1));
    let files = Vec::from_iter(positions.iter().map(|position| checked(position, &Options::default())));
    assert_eq!(files.len(), 5);
    check_by_python(&files, true);
    // The second has numbers so long that one prime is not enough.
    for position in [boards::lattice(15, 0.3, 1), boards::scatter(60, 0.3, 1)] {
        checked(&position, &Options::default());
    }
}

#[test]
fn no_altered_field_passes_unless_it_is_the_hint() {
    let position: Position = "5x4x6\nHHHHH\nH2H3H\nF2HHH\nHHHHH".parse().unwrap();
    let (options, mut files) = (Options::default(), Vec::new());
    let file = checked(&position, &options);
    let altered = |pointer: &str, value: Value| {
        let mut altered = file.clone();
        *altered.pointer_mut(pointer).unwrap() = value;
        altered
    };
    let is_rejected =
        |file: &Value| matches!(verify((&position).into(), file, &options), Err(Rejection::Invalid(_)));
    let cells = (0..20).map(|cell| format!("/with_mine/{}/{}", cell / 5, cell % 5));
    for pointer in cells.chain(["/layouts".into()]) {
        let values = match file.pointer(&pointer).unwrap() {
            Value::Null => vec![json!("0")],
            claim => {
                let others = [
                    raised(claim, 1u8),
                    raised(claim, (1u64 << 61) - 1),
                    json!("0"),
                    file["layouts"].clone(),
                ];
                others.into_iter().filter(|it| it != claim).collect()
            }
        };
        files.extend(values.into_iter().map(|value| altered(&pointer, value)));
    }
    // Two errors that cancel, so that the cells still add up to the total.
    let mut swapped = altered("/with_mine/0/0", file["with_mine"][3][4].clone());
    swapped["with_mine"][3][4] = file["with_mine"][0][0].clone();
    files.extend([swapped, altered("/assumes/flags", json!(false)), altered("/assumes/total", json!(false))]);
    files.extend([altered("/position/mines", json!(5)), altered("/position/topology", json!("knight"))]);
    files.extend([altered("/position/rows/1", json!("H2H2H")), altered("/position/width", json!(4))]);
    files.extend([
        altered("/position/height", json!(5)),
        altered("/version", json!(2)),
        altered("/format", json!("x")),
    ]);
    check_by_python(&files, false);

    let layouts = file["layouts"].as_str().unwrap();
    let spellings =
        [json!(""), json!(format!("0{layouts}")), json!(format!("+{layouts}")), json!("-1"), json!(7)];
    files.extend(spellings.map(|it| altered("/layouts", it)));
    files.extend(
        ["/with_mine/0/0", "/with_mine/0", "/position", "/assumes"].map(|it| altered(it, Value::Null)),
    );
    files.extend([altered("/with_mine", json!([])), altered("/joins", json!([[0, 20]]))]);
    files.iter().for_each(|file| assert!(is_rejected(file), "{file}"));

    for joins in [json!([]), json!([[0, 0], [6, 19], [19, 0], [0, 19], [4, 15]])] {
        let mut file = altered("/joins", joins);
        assert!(verify((&position).into(), &file, &options).is_ok());
        file["with_mine"][0][0] = raised(&file["with_mine"][0][0], 1u8);
        assert!(is_rejected(&file));
    }
}

#[test]
fn a_check_that_does_not_fit_is_made_in_slices() {
    let mut sliced = 0;
    for seed in 2..6 {
        let (position, mut options) = (boards::lattice(13, 0.3, seed), Options::default());
        let position = if seed % 2 == 0 { position } else { position.with_mines(None) };
        let mut file = checked(&position, &options);
        // With no hint the tables are large, and do not depend on the planner. There are no slices in the first mebibyte.
        (file["joins"], options.memory_limit, options.time_limit) = (json!([]), 1 << 20, None);
        let is_too_large = verify((&position).into(), &file, &options).is_err();
        options.memory_limit += 1;
        match verify((&position).into(), &file, &options) {
            Ok(verified) => assert!(file["layouts"] == verified.layouts.to_string()),
            Err(Rejection::TooLarge(_)) => continue,
            Err(why) => panic!("seed {seed}: {why}"),
        }
        sliced += usize::from(is_too_large);
    }
    assert!(sliced >= 2, "{sliced}");
}

#[test]
fn a_hostile_hint_meets_the_limits() {
    let (position, mut options) = (boards::lattice(15, 0.3, 1), Options::default());
    let mut file = checked(&position, &options);
    // Cells that lie far apart leave every clue open.
    file["joins"] = Value::from_iter((1..225).map(|step| json!([0, step * 97 % 225])));
    options.memory_limit = 1 << 20;
    assert!(matches!(verify((&position).into(), &file, &options), Err(Rejection::TooLarge(_))));
    (options.memory_limit, options.time_limit) = (1 << 28, Some(std::time::Duration::from_millis(50)));
    assert!(matches!(verify((&position).into(), &file, &options), Err(Rejection::TooLarge(_))));
}

#[test]
fn the_commands_certify_and_verify_boards_and_problems() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("count.json");
    let path = path.to_str().unwrap();
    for input in [&["docs/boards/beginner.mine", "--assume", "7,3=mine"][..], &["docs/boards/problem.json"]] {
        let analysis = run(&[&["analyze", "--json", "--certificate", path], input].concat());
        assert_eq!(
            analysis.stdout,
            run(&[&["analyze", "--json"], input].concat()).stdout,
            "{}",
            analysis.stderr
        );
        let verified = run(&[&["verify", "--json"], input, &[path]].concat());
        assert_eq!((verified.status, &verified.json()[0]["layouts"]), (0, &analysis.json()[0]["layouts"]));
        let other = run(&["verify", "docs/boards/beginner.mine", path]);
        assert!(other.status == 1 && other.stdout.starts_with("rejected: "), "{}", other.stdout);
    }
    fs::remove_file(path).unwrap();
    let stopped = run(&["analyze", "docs/boards/wide.mine", "--time-limit", "0", "--certificate", path]);
    assert!(stopped.status == 3 && !fs::exists(path).unwrap(), "{}", stopped.stderr);
}

#[test]
fn the_file_in_the_manual_verifies() {
    let page = fs::read_to_string("docs/certified-counts.md").unwrap();
    let file = page.split("```json").nth(1).unwrap().split("```").next().unwrap();
    let verified = run_with_input(&["verify", "docs/boards/three-equations.mine", "-"], file);
    assert!(verified.status == 0 && page.contains(verified.stdout.trim_end()), "{}", verified.stdout);
}
