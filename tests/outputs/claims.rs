//! An output is what its flags ask for, and says what it rests on.

use super::Workspace;

#[test]
fn sampled_layouts_are_written_in_every_format_that_can_hold_them() {
    let workspace = Workspace::new();
    let sample = |flags: &str| format!("mineproof generate layouts boards/beginner.mine --seed 3 {flags}");
    let drawn = workspace.succeed(&sample("--count 4 --to hex"));
    assert_eq!(drawn.lines().collect::<std::collections::HashSet<_>>().len(), 4);
    for (to, legend) in [
        ("npy", "--legend toollib"),
        ("json", ""),
        ("mine", ""),
        ("npy --to-legend mine=1,safe=0", "--legend mine=1,safe=0"),
    ] {
        let written = sample(&format!("--count 4 --to {to}"));
        let read = format!("{written} > drawn && mineproof convert drawn {legend} --click 0,0 --to hex");
        assert_eq!(workspace.succeed(&read), drawn, "{to}");
    }
    let single = workspace.succeed(&(sample("--to csv") + " | mineproof convert --click 0,0 --to hex"));
    assert!(!single.is_empty() && drawn.starts_with(&single));
    for to in ["puzzlink", "dzn", "jsminesweeper", "rules", "problem"] {
        assert!(
            workspace.expect(&sample(&format!("--to {to}")), 2, "cannot hold a layout").stdout.is_empty()
        );
    }
    workspace.expect(&sample("--to npy --to-legend jumanji"), 2, "no symbol for a mine");
    workspace.expect("mineproof generate played --layout --to mine", 2, "cannot hold a layout");
}

#[test]
fn a_format_of_one_board_takes_one_item() {
    let workspace = Workspace::new();
    let table = workspace.succeed("mineproof generate lattice --board beginner --count 1 --to csv");
    assert_eq!(table.lines().count(), 9);
    workspace.expect("mineproof generate lattice --count 2 --to csv", 2, "csv holds one board");
}

#[test]
fn pictures_say_what_they_rest_on() {
    let workspace = Workspace::new();
    let lost = r#"{"mines":2,"rows":["1HHI","HHHH"],"game":"lost"}"#;
    for command in ["analyze", "explain"] {
        let flags = "--density 0.25 --assume 0,1=safe --assume 0,2=mine --html page.html --svg map.svg";
        workspace.succeed(&format!("echo '{lost}' | mineproof {command} {flags}"));
        for picture in ["page.html", "map.svg"].map(|name| workspace.read(name)) {
            let caption = "4x2, density 1/4, a lost game, before its last click, \
                           assuming that (0,1) is safe and (0,2) is a mine";
            assert!(picture.contains(caption) && !picture.contains("4x2, 2 mines"), "{command}");
        }
        let board = "mineproof generate lattice --board 25x25x150 --no-total";
        let limits = "--memory-limit 1 --time-limit 2 --html page.html";
        workspace.expect(&format!("{board} | mineproof {command} {limits}"), 3, "");
        assert!(workspace.read("page.html").contains("This result is partial."), "{command}");
    }
}

#[test]
fn a_value_after_a_space_is_shown_its_equals_sign() {
    let workspace = Workspace::new();
    for (line, mended) in [
        ("analyze boards/small.mine --estimate always", "--estimate=always"),
        ("advise --numbers 0,3 boards/small.mine", "--numbers=0,3"),
    ] {
        assert!(workspace.expect(&format!("mineproof {line}"), 2, mended).stdout.is_empty());
    }
    workspace.succeed("cp boards/small.mine always && mineproof analyze --estimate always");
    workspace.succeed("mineproof analyze --estimate - < always");
}

#[test]
fn fractions_are_printed_as_text_too() {
    let workspace = Workspace::new();
    let board = r"printf '4x1x2\nH1HH\n'";
    let text = workspace.succeed(&format!("{board} | mineproof analyze --fractions"));
    assert!(text.ends_with("Fractions:\n1/2 (0,0) (0,2)\n"), "{text}");
    let text = workspace.succeed(&format!(
        "{board} | mineproof convert --to problem | mineproof analyze --from problem --fractions"
    ));
    assert!(text.ends_with("0,0 1/2 1/2\n0,2 1/2 1/2\n0,3 0 1\n"), "{text}");
}

#[test]
fn a_benchmarks_page_has_the_flag_of_every_other_page() {
    Workspace::new().succeed(
        "mineproof bench --load run.jsonl --html new.html; mineproof bench --load run.jsonl --report old.html
         mineproof merge bench-0.journal bench-1.journal --html merged.html
         test -s merged.html && cmp new.html old.html",
    );
}
