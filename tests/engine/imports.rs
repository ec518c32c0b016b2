//! Imports point one way, as docs/architecture.md describes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// Every module may use these.
const BASE: &str = "budget context error memory simd threads wording";
/// Each module, with the others that it may use.
const LAYERS: &[(&str, &str)] = &[
    ("board", ""),
    ("problem", ""),
    ("sat", "problem"),
    ("linear", "problem"),
    ("options", "problem"),
    ("deduce", "problem sat linear"),
    ("plan", "problem deduce"),
    ("circuit", "problem deduce plan"),
    ("eval", "problem deduce plan circuit"),
    ("query", "problem deduce plan circuit eval"),
    ("estimate", "problem sat"),
    ("solve", "board problem options sat linear deduce plan circuit eval query estimate"),
    ("analysis", "board problem options plan eval query estimate solve"),
    ("proof", "board problem sat linear deduce plan eval solve analysis"),
    ("play", "board problem query solve analysis"),
    ("puzzle", "board problem linear solve analysis proof"),
    ("formats", "board problem"),
    ("stone", "formats"),
    ("rules", "problem analysis formats"),
    ("render", "board problem linear analysis proof play puzzle formats"),
    ("request", "board problem query solve estimate analysis proof puzzle formats rules render"),
    ("screen", "board analysis formats render"),
    ("drive", "board analysis play render screen"),
    ("lab", "board problem sat query estimate solve analysis proof play puzzle formats render request"),
];
/// These may use anything but each other, and nothing uses them.
const FACES: &str = "cli python web";
/// Outside crates and parts of `std`, with the only modules that may use them.
const OWNERS: &[(&str, &str)] = &[
    ("varisat::", "sat"),
    ("good_lp::", "linear"),
    ("rayon::", "threads python"),
    ("std::thread", "threads lab drive cli python"),
    ("Instant::now", "budget options solve analysis lab drive cli python"),
    ("std::process", "lab cli main python"),
    ("std::fs", "formats screen lab cli python"),
];
/// Calls that must stay in the files listed, so that no output can destroy a file or hide a finding.
const GUARDED: &[(&str, &str)] = &[
    ("fs::write", ""),
    ("File::create", "formats/save/mod.rs"),
    ("OpenOptions", "lab/run/journal.rs"),
    ("stdout()", "cli/stdout.rs formats/save/destinations.rs"),
    ("println!", ""),
];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    // Building the page leaves other people's files under src/web.
    let paths = paths.filter(|path| !["node_modules", "target", "tests"].iter().any(|it| path.ends_with(it)));
    let found = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    found
        .filter(|path| path.extension().is_some_and(|end| end == "rs") && !path.ends_with("tests.rs"))
        .collect()
}

fn code(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap();
    let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

/// The first name of each path that starts at `text`: one, or those of a list in braces.
fn first_names(text: &str) -> Vec<&str> {
    let paths = match text.strip_prefix('{') {
        Some(list) => list.split("};").next().unwrap().split(',').collect(),
        None => vec![text],
    };
    let names = paths
        .into_iter()
        .map(|path| path.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next());
    names.flatten().filter(|name| !name.is_empty()).collect()
}

fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|it| it == word)
}

#[test]
fn imports_point_one_way() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = code(&src.join("lib.rs"));
    let exports = root.split("pub use ").skip(1).map(|export| export.split_once("::").unwrap());
    let home_of: BTreeMap<&str, &str> = exports
        .flat_map(|(home, names)| first_names(names).into_iter().map(move |name| (name, home)))
        .collect();
    let mut faults = Vec::new();
    for path in sources(&src) {
        let top = path.strip_prefix(&src).unwrap().iter().next().unwrap().to_str().unwrap();
        let (module, code) = (top.trim_end_matches(".rs"), code(&path));
        let allowed = LAYERS.iter().find(|layer| layer.0 == module).map_or("", |layer| layer.1);
        for name in code.split("crate::").skip(1).flat_map(first_names) {
            let used = home_of.get(name).copied().unwrap_or(name);
            let is_module = src.join(used).exists() || src.join(used).with_extension("rs").exists();
            // The Python package carries the command.
            let for_face =
                lists(FACES, module) && (!lists(FACES, used) || (module, used) == ("python", "cli"));
            if is_module && used != module && !lists(BASE, used) && !lists(allowed, used) && !for_face {
                faults.push(format!("{} uses {used}", path.display()));
            }
        }
        let misused = OWNERS.iter().filter(|(name, owners)| code.contains(name) && !lists(owners, module));
        faults.extend(misused.map(|(name, _)| format!("{} uses {name}", path.display())));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn there_is_one_way_to_write_a_file_and_one_to_print() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for path in sources(&src) {
        let code = code(&path).replace("stdout().is_terminal()", "");
        for (call, files) in GUARDED.iter().filter(|(call, _)| code.contains(call)) {
            let is_allowed = files.split_whitespace().any(|file| path.ends_with(file));
            assert!(is_allowed, "{} uses {call}: see formats/save and cli/stdout.rs", path.display());
        }
    }
}
