//! A total is used or refused, whatever it is called and wherever it stands.

use mineproof::formats::{self, jsonl};

use crate::support::run_with_input;
use crate::{as_mine, assert_refused, with_legend};

/// A line before and after a board, in each kind of text.
fn texts(line: &str) -> Vec<String> {
    let boards = [
        "H1HHH\nHHHHH",
        "H 1 H H H\nH H H H H",
        "H,1,H,H,H\nH,H,H,H,H",
        "5x2\nH1HHH\nHHHHH",
        "[['H',1,'H','H','H'],\n['H','H','H','H','H']]",
    ];
    let around = |board| {
        [format!("{line}\n{board}\n"), format!("{board}\n\n{line}\n"), format!("# {line}\n{board}\n")]
    };
    boards.into_iter().flat_map(around).collect()
}

/// Some fields beside our rows and beside another program's, on one line and in an array.
fn objects(fields: &str) -> Vec<String> {
    let boards = [r#""rows":["H1HHH","HHHHH"]"#, r#""board":["H1HHH","HHHHH"]"#];
    boards
        .into_iter()
        .flat_map(|board| [format!("{{{board},{fields}}}"), format!("[{{{fields},\n{board}}}]")])
        .collect()
}

fn all(lines: &[&str], fields: &[&str]) -> Vec<String> {
    lines
        .iter()
        .flat_map(|line| texts(line))
        .chain(fields.iter().flat_map(|fields| objects(fields)))
        .collect()
}

fn outcome(text: &str, mines: Option<usize>) -> Result<String, String> {
    let mut options = with_legend("");
    options.mines = mines;
    let position = formats::read_one(text.as_bytes(), &options).and_then(|read| read.board.into_position());
    position.map(|position| position.to_string()).map_err(|error| error.to_string())
}

#[test]
fn a_plain_statement_is_the_total() {
    let lines = [
        "4 mines",
        "mine_count=4",
        "Mines: 4",
        "**Total bombs:** 4",
        "numMines = 4",
        "mines,4",
        "There are 4 mines.",
        "Puzzle 3: 4 mines",
        "width=5 height=2 mines=4",
        "Beginner (5x2, 4 mines), seed 17",
        "The 5x2 board with 4 mines:",
        "Mines left: 4",
        "Board 5x2x4",
    ];
    let fields = [
        r#""total_mines":4"#,
        r#""num_mines":4.0,"mines":null"#,
        r#""mine_count":"4""#,
        r#""nBombs":4,"mines_found":1"#,
        r#""NUMMINES":4"#,
        r#""mines":4,"total_mines":4"#,
        r#""config":{"mines":4}"#,
        r#""mines_remaining":4"#,
        r#""n_mines":[4]"#,
        r#""size":"5x2x4""#,
        r#""meta":"{\"num_mines\": 4}""#,
        r#""description":"A 5x2 board. There are 4 mines.""#,
    ];
    for text in all(&lines, &fields) {
        assert_eq!(outcome(&text, None).as_deref(), Ok("5x2x4\nH1HHH\nHHHHH\n"), "{text}");
    }
    assert_eq!(as_mine("1 mine\nH1\n", ""), "2x1x1\nH1\n");
    assert_eq!(as_mine("2x1 # 1 mine\nH1\n", ""), "2x1x1\nH1\n");
    assert_eq!(as_mine("% 1 mine\ngame = [| X, 1 |];", ""), "2x1x1\nH1\n");
    assert_eq!(as_mine("nMines = 1;\ngame = [| X, 1 |];", ""), "2x1x1\nH1\n");
}

#[test]
fn what_could_be_the_total_is_refused_by_name_unless_the_user_gives_it() {
    let lines = [
        "four mines",
        "Total: 4",
        "about 4 mines",
        "Mines: 3/4",
        "4 mines, or 5 mines",
        "1,000 mines",
        "mines: 20%",
        "seed 7 mines 4",
        "Known total: 4 mines",
        "The cells contain 4 mines",
        "Flags left: 4",
        "mine: 4",
        "count: 4",
    ];
    let fields = [
        r#""total":4"#,
        r#""mine_density":0.2"#,
        r#""hidden_mines":4"#,
        r#""num_mines":"four""#,
        r#""num_mines":-1"#,
        r#""mines":3,"total_mines":4"#,
        r#""answer":{"mines":4}"#,
        r#""m":4"#,
    ];
    for text in all(&lines, &fields) {
        let error = outcome(&text, None).expect_err(&text);
        assert!(
            error.contains("the total") && error.contains('`') && error.contains("--mines"),
            "{text}: {error}"
        );
        assert_eq!(outcome(&text, Some(2)).as_deref(), Ok("5x2x2\nH1HHH\nHHHHH\n"), "{text}");
    }
    for text in [
        "Mines left: 1\nF2H\n",
        "#mines 1\nF2H\n",
        "2x1\nH1\n1 mine\n2x1\n1H\n",
        "2x1\nH1\n1\n",
        "1\n2x1\nH1\n",
        "2x1\nH1\nm = 1\n",
    ] {
        assert_refused(text, "", "could be the total");
    }
    assert!("Total: 1\n2x1\nH1".parse::<mineproof::Position>().is_err());
    assert!(jsonl::Reader::new(&br#"{"rows":["H1"],"total":1}"#[..], "").next().unwrap().position.is_err());
    let request = r#"{"rules":[],"mine_prob":0.5,"num_mines":1}"#.parse::<formats::rules::Request>();
    assert!(request.unwrap_err().to_string().contains("`num_mines` could be the total"));
}

#[test]
fn other_words_and_fields_are_welcome() {
    let lines = [
        "Minesweeper puzzle 12",
        "Which cells are mines?",
        "A 2 means 2 mines around it",
        "key: 9 = mine",
        "determined in 3 steps",
        "taken from https://example.org/mines/12",
    ];
    let fields = [
        r#""seed":4,"determined":3,"minesweeper_version":2"#,
        r#""forced_mines":1,"mine_names":["a"],"note":"4 mines""#,
        r#""hardness":{"forced":{"total":0,"mines":1}}"#,
        r#""num_mines":null"#,
    ];
    for text in all(&lines, &fields) {
        assert_eq!(outcome(&text, None).as_deref(), Ok("5x2\nH1HHH\nHHHHH\n"), "{text}");
    }
}

#[test]
fn a_comment_among_records_or_links_is_not_skipped_if_it_could_be_their_total() {
    let spread = "[{\n\"rows\":[\"H1HHH\"]\n}]";
    assert_refused(format!("It has 2 mines:\n```\n{spread}\n```\n"), "", "could be the total");
    for board in [r#"{"rows":["H1HHH"]}"#, spread, "https://puzz.link/p?mines/5/1/g1i"] {
        for text in [format!("# 2 mines\n{board}\n"), format!("{board}\n// total_mines: 2\n")] {
            let refused = run_with_input(&["analyze", "--json"], &text);
            assert!(refused.status == 2 && refused.stderr.contains("could be the total"), "{text}");
            let given = run_with_input(&["analyze", "--json", "--mines", "2"], &text);
            assert_eq!((given.status, given.json().len()), (0, 1), "{text}");
        }
    }
    for text in ["# 1 mine\n{\"rows\":[\"H1\"],\"mines\":1}", "# {\"mines\":1}\n{\"rows\":[\"H1\"]}"] {
        assert_eq!(run_with_input(&["analyze"], text).status, 0, "{text}");
    }
}

#[test]
fn another_programs_object_keeps_its_topology_and_density() {
    let fields = r#"["H1HH","HHHH"],"topology":"hex","density":0.2}"#;
    let [ours, theirs] = ["rows", "board"]
        .map(|name| run_with_input(&["analyze", "--json"], format!("{{\"{name}\":{fields}")).json());
    assert!(ours == theirs && ours[0]["topology"] == "hex" && ours[0]["density"] == "1/5", "{theirs:?}");
}
