//! Boards as people paste them: in frames, brackets and quotes, with labels, and as emoji.

use crate::{as_mine, assert_refused, notes, read};

/// The board of the files in `pasted/`, with its flag and without.
const FLAGGED: &str = "6x5\nHHH100\nHHF100\nHHH100\nHHH110\nHHHH10\n";
const UNFLAGGED: &str = "6x5\nHHH100\nHHH100\nHHH100\nHHH110\nHHHH10\n";
const SMALL: &str = "3x2\nH10\nF10\n";

fn file(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/formats/pasted/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn each_pasted_file_reads_as_its_board() {
    for (name, legend, expected) in [
        ("question-marker.txt", "", "6x5x6\nHFHHHH\n12211H\n00001H\n01222H\n01HHHH\n"),
        ("numberless-clue.txt", "hidden=.,safe=?", "4x4\nHHH0\n2H2H\nHH3S\n0HHH\n"),
        ("dot-is-hidden.txt", "hidden=.", FLAGGED),
        ("letter-columns.txt", "hidden=.", FLAGGED),
        ("row-numbers-only.txt", "hidden=.", FLAGGED),
        ("ruled-labels.txt", "hidden=X,zero=.", FLAGGED),
        ("boxed-table.txt", "hidden=#", FLAGGED),
        ("markdown-table.md", "llm", FLAGGED),
        ("llm-table.txt", "llm", FLAGGED),
        ("numpy-print.txt", "hidden=-1,flag=9", FLAGGED),
        ("numpy-repr.txt", "hidden=-1,flag=9", FLAGGED),
        ("python-list.txt", "hidden=?", FLAGGED),
        ("observation-object.json", "hidden=-1", &FLAGGED.replace("6x5", "6x5x6")),
        ("emoji.txt", "hidden=⬜,flag=🚩,zero=⬛", FLAGGED),
        ("space-is-zero.txt", "hidden=?,zero=", FLAGGED),
        ("minizinc.dzn", "", UNFLAGGED),
        ("puzzlink.url", "", UNFLAGGED),
        ("mines-line.txt", "hidden=_", "5x4x4\nHHH2H\nHHHHH\nHH0HH\nHHHHH\n"),
        ("hole-and-comment.txt", "hidden=.,safe=#", "5x4x5\n23H2S\nHH4HS\nH3HHH\nH1H1H\n"),
        ("holes.txt", "hidden=-,safe=#", "5x5x5\nSSH2H\nS0H2H\nHHHHH\nH2H1H\n2H1HS\n"),
        ("blank-zero-column.txt", "hidden=.,zero=", "6x4\n01HHHH\n01HHHH\n02HHHH\n01HHHH\n"),
        ("blank-zero-bar.txt", "hidden=.,zero=", "6x6\n000000\n000000\n111110\nHHHH21\nHHHHHH\nHHHHHH\n"),
        (
            "blank-zero-labels.txt",
            "hidden=.,zero=",
            "7x6\n000001H\n001111H\n111HHHH\nHHHHHHH\nHHHHHHH\nHHHHHHH\n",
        ),
        ("space-zero-hint.txt", "hidden=.,zero=", "6x6\n01HHHH\n01221H\n00001H\n11001H\nH1013H\nH101HH\n"),
        ("question-and-answer.json", "hidden=-2", "5x5\n0H2H2\n11HH2\nH1HH1\nH1H1H\n0HHHH\n"),
    ] {
        let text = String::from_utf8(file(name)).unwrap();
        for text in [text.replace('\n', "\r\n"), format!("\u{feff}\n{text}\n\n"), text] {
            let found = read(&text, legend).and_then(|read| read.board.into_position());
            assert_eq!(found.map(|found| found.to_string()).as_deref(), Ok(expected), "{name}:\n{text}");
        }
    }
}

#[test]
fn decoration_of_any_kind_is_set_aside() {
    for text in [
        "┌───┬───┬───┐\n│ ? │ 1 │ 0 │\n├───┼───┼───┤\n│ F │ 1 │ 0 │\n└───┴───┴───┘\n",
        "+---+\n|?10|\n|F10|\n+---+\n",
        "+-------+\n| ? 1 0 |\n| F 1 0 |\n+-------+\n",
        "    A   B   C\n  +---+---+---+\n1 | ? | 1 | 0 |\n  +---+---+---+\n2 | F | 1 | 0 |\n  +---+---+---+\n",
        "  | 0 1 2\n--+------\n0 | ? 1 0\n1 | F 1 0\n",
        "   0 1 2\n   - - - -\n0 | ? 1 0\n1 | F 1 0\n",
        "| r\\c | c1 | c2 | c3 |\n|:-:|:-:|:-:|:-:|\n| r1 | `?` | `1` | `0` |\n| r2 | `F` | `1` | `0` |\n",
        "| | 1 | 2 | 3 |\n| - | - | - | - |\n| 1 | ? | 1 | 0 |\n| 2 | F | 1 | 0 |\n",
        "[?][1][0]\n[F][1][0]\n",
        "['?', '1', '0']\n['F', '1', '0']\n",
        "['?10', 'F10']",
        "board = [\n    ['?', 1, 0],\n    [\"F\", 1, 0],\n]\n",
        "[['?' '1' '0']\n ['F' '1' '0']]",
        "Row 0: ? 1 0\nRow 1: F 1 0\n",
        "0: ?, 1, 0\n1: F, 1, 0\n",
        "  012\n0 ?10\n1 F10\n",
        "0|?10\n1|F10\n",
        "2 ? 1 0\n1 F 1 0\n  a b c\n",
        "  a b c\n1 ? 1 0\n2 F 1 0\n  a b c\n",
        "\"0\",\"1\",\"2\",\"3\"\n\"1\",`?',`1',`0'\n\"2\",`F',`1',`0'\n",
        "Here is my board:\n```text\n? 1 0\nF 1 0\n```\nWhat is the safest move?\n",
        ";0.0;1.0;2.0\n0.0;`?';`1';`0'\n1.0;`F';`1';`0'\n",
        "\"`?'\",\"`1'\",\"`0'\"\n\"`F'\",\"`1'\",\"`0'\"\n",
        "“?” “1” “0”\n“F” “1” “0”\n",
    ] {
        let found = read(text, "hidden=?").and_then(|read| read.board.into_position());
        assert_eq!(found.map(|found| found.to_string()).as_deref(), Ok(SMALL), "{text}");
    }
}

#[test]
fn a_mark_that_the_legend_uses_is_a_cell() {
    assert_eq!(as_mine("|1-\n:1-\n---\n", "hidden=|,flag=:,zero=-"), "3x3\nH10\nF10\n000\n");
    assert_eq!(as_mine("[] 1\n[] 1\n", "hidden=[]"), "2x2\nH1\nH1\n");
    assert_eq!(as_mine("+---+---+\n| - | - |\n| 1 | 1 |\n| ? | ? |\n", "tatham"), "2x3\n00\n11\nHH\n");
    assert_refused("| ? | ? |\n| 1 | 1 |\n| - | - |\n", "hidden=?", "line 3: the legend does not have `-`");
}

#[test]
fn a_printed_list_has_its_rows_in_brackets() {
    let legend = "hidden=-1,flag=9";
    for text in [
        "[[-1  1\n   0]\n [ 9  1\n   0]]",
        "tensor([[-1.,  1.,  0.],\n        [ 9.,  1.,  0.]], device='cuda:0')",
        ">>> board\nArray([[-1, 1, 0], [9, 1, 0]], dtype=int32)",
        "[-1, 1, 0]\n[9, 1, 0]\n",
        "{{-1,1,0},{9,1,0}}",
        "{\n  {-1, 1, 0},\n  {9, 1, 0},\n}\n",
        "int board[2][3] = {{-1, 1, 0},\n  {9, 1, 0}};\n",
        "((-1, 1, 0), (9, 1, 0))",
        "[(-1, 1, 0),\n (9, 1, 0)]",
        "array(((-1, 1, 0), (9, 1, 0)))",
    ] {
        assert_eq!(as_mine(text, legend), SMALL, "{text}");
    }
    assert_refused("[[-1 1 ... 0]\n [9 1 ... 0]]", legend, "left out in printing");
    assert_refused("[[-1 1 0]\n ...\n [9 1 0]]", legend, "line 2: `...` stands for");
    assert_refused("[[-1 1 0]\n [9 1 0]\n", legend, "the `]` that ends the list");
    assert_refused("[[-1 1]\n [9 1 0]]", legend, "line 2: this row has 3 cells");
    assert_refused("[[[-1 1]]\n [[9 1]]]", legend, "three deep");
    assert_refused("[[-1 1]]\n[[9 1]]", legend, "line 2: a second board");
}

#[test]
fn emoji_match_with_or_without_their_selectors() {
    assert_eq!(as_mine("⬜\u{fe0f} 1\u{20e3} 0\u{fe0f}\u{20e3}\n🏴‍☠️ 1 0\n", "hidden=⬜,flag=🏴‍☠️"), SMALL);
    assert_eq!(as_mine("■１０\n▲１０\n", "hidden=■,flag=▲"), SMALL);
    assert_eq!(as_mine("3x2\n⬜1️⃣0\nF1️⃣0\n", "hidden=⬜\u{fe0f}"), SMALL);
}

#[test]
fn a_space_may_be_a_cell() {
    for text in
        ["?1 \nF1 \n", "? 1  \nF 1  \n", "+---+\n|?1 |\n|F1 |\n+---+\n", "| ? | 1 |   |\n| F | 1 |   |\n"]
    {
        assert_eq!(as_mine(text, "hidden=?,zero="), SMALL, "{text}");
    }
    assert_eq!(as_mine("My board\n   \n 11\n 1?\n", "hidden=?,zero="), "3x3\n000\n011\n01H\n");
    assert!(notes("?1\n11\n\n111\n???\n", "hidden=?,zero=").contains("short rows are filled up"));
}

#[test]
fn a_column_that_counts_up_is_labels_only_on_evidence() {
    assert!(notes(file("row-numbers-only.txt"), "hidden=.").contains("skipped, as row labels"));
    assert_eq!(as_mine("1 H H\n2 H H\n3 H H\n", ""), "3x3\n1HH\n2HH\n3HH\n");
    assert!(notes("1 H H\n2 H H\n3 H H\n", "").contains("but is read as clues"));
    assert_refused("1  H H H\n2  H H H\n", "", "may be row numbers or clues");
    assert_eq!(as_mine("0 1 2\n1 H H\n2 H H\n", ""), "3x3\n012\n1HH\n2HH\n");
    assert_refused(". 1 2\n1 . .\n2 . .\n", "", "a legend is needed for `.`");
}

#[test]
fn a_first_line_of_numbers_is_the_size_only_if_it_cannot_be_a_row() {
    assert_eq!(as_mine("2 3\n.10\nF10\n", "hidden=."), SMALL);
    assert_eq!(as_mine("3 2\n. 1 0\nF 1 0\n", "hidden=."), SMALL);
    assert_eq!(as_mine("2,4,1\n.,1,0,0\nF,1,0,0\n", "hidden=."), "4x2x1\nH100\nF100\n");
    assert!(notes("2 3 1\n. . .\n. . .\n", "hidden=.").contains("could be the size of the rest"));
    assert!(notes("0 1 2\nH H H\n", "").contains("counts up as column numbers do"));
    assert_refused("3 3\n. 1 0\nF 1 0\n", "hidden=.", "this row has 3 cells");
}

#[test]
fn a_suggested_legend_gives_a_sensible_board() {
    let message = read(file("dot-is-hidden.txt"), "").unwrap_err().to_string();
    assert!(message.contains("'hidden=.'") && !message.contains("llm"), "{message}");
    assert_refused(file("emoji.txt"), "", "'hidden=⬜,zero=⬛,flag=🚩'");
    assert_refused(file("numpy-print.txt"), "", "such as 'hidden=-1,flag=9'");
    assert_refused(file("ruled-labels.txt"), "hidden=X", "add --legend pairs such as");
}

#[test]
fn what_is_not_a_grid_is_named_for_what_it_is() {
    for link in ["https://example.org/game/41?x=1,2", "example.org/game/41\n", "www.example.org"] {
        assert_refused(link, "", "this link holds no board");
    }
    assert_refused(file("discord-spoilers.txt"), "", "a game for Discord");
    assert_refused("||💣||||1️⃣||\n||1️⃣||||1️⃣||\n", "mine=💣", "a game for Discord");
    assert_refused(file("llm-coordinates.txt"), "llm", "a list of cells by their coordinates");
    for (name, legend, words) in [
        ("asp-facts.lp", "", "facts of a logic program"),
        ("xml-cells.xml", "", "seems to be XML"),
        ("mine-coords.mgb", "", "`mine_coords` seems to be a list of cells"),
        ("prompt-record.jsonl", "hidden=-2", "seems to be text with a board inside"),
        ("puzzle-collection.json", "hidden=-", "`data` seems to be a collection of puzzles"),
        ("space-zero-hint.txt", "hidden=.", "add 'zero=' to --legend"),
        ("blank-zero-column.txt", "hidden=.", "'zero='"),
        ("holes.txt", "hidden=-", "'hidden=#' or 'safe=#'"),
    ] {
        assert_refused(file(name), legend, words);
    }
    assert_refused(
        "1HH\nHHH\nHHH\n\nHH1\nHHH\nHHH\n",
        "",
        "line 4: the rows after this gap could be a second",
    );
    for text in
        ["row,col,value\n0,0,1\n0,1,1\n", r#"[{"x":0,"y":0,"value":1}]"#, r#"{"bombs":[[0,1,1],[2,2,1]]}"#]
    {
        assert_refused(text, "", "list of cells by their coordinates");
    }
    assert_refused("cellValue(1,1,0).\n", "", "facts of a logic program");
    assert_refused(file("llm-layout.json"), "llm", "seems to be a layout");
    assert_refused(file("grid-and-revealed.json"), "hidden=-1", "several grids (`grid`, `revealed`)");
    for (bytes, words) in [
        (&b"RIFF\x24\0\0\0WEBPVP8 \x18\0\0\0"[..], "a WebP picture"),
        (b"GIF89a\x01\0\x01\0\x80\0\0", "a GIF picture"),
        (b"PK\x03\x04\x2d\0\0\0\0\0\0\0\x21\0\0\0\0\0\0\0\0\0\0\0\0\0\x09\0\0\0arr_0.npy", ".npz archive"),
        (b"\x1f\x8b\x08\0\0\0\0\0\0\x03", "an archive (GZ)"),
        (b"\x07\0\x91\n\x02\0\0\xff\n\x01", "a binary file"),
    ] {
        assert_refused(bytes, "", words);
    }
    assert_eq!(as_mine("BMW's board\n2x1\n1H\n", ""), "2x1\n1H\n");
}

#[test]
fn another_programs_object_gives_its_one_grid() {
    assert!(notes(file("observation-object.json"), "hidden=-1").contains("`num_mines` as its total"));
    assert_eq!(as_mine(r#"{"board":"x1.\n*1.","total_mines":1}"#, ""), "3x2x1\nH10\nF10\n");
    assert_eq!(as_mine(r#"{"grid":[["H",1]],"n_mines":"1"}"#, ""), "2x1x1\nH1\n");
    assert_eq!(as_mine("{\n\"step\": 3,\n\"obs\": [[-1, 1, 0], [9, 1, 0]]\n}", "hidden=-1,flag=9"), SMALL);
    assert!(matches!(
        read(file("llm-layout.json"), "mine=1,safe=0").unwrap().board,
        mineproof::formats::Board::Layout(layout, None) if layout.total() == 6
    ));
}

#[test]
fn minizinc_data_is_read_in_either_spelling() {
    for text in [
        "r=2; c=3; /* a = [| 1 |]; */\ngame = array2d(1..r, 1..c, [-1,1,0, X,1,0]); % done",
        "include \"model.mzn\";\ngame = [| X, 1, 0\n | _, 1, 0 |];",
        "game = array2d(0..1, 0..2, [X,1,0,X,1,0])",
    ] {
        assert_eq!(as_mine(text, ""), "3x2\nH10\nH10\n", "{text}");
    }
    assert_eq!(as_mine("mines = 1;\ngame = [| X, 1 |];", ""), "2x1x1\nH1\n");
    assert_refused("game = array2d(1..2, 1..2, [X,1,0]);", "", "has 3 cells, not 2 rows of 2");
    assert_refused("game = array2d(1..r, 1..2, [X,1]);", "", "`r` is not a count");
    assert_refused("game = [| X, 1 | 1 |];", "", "row 1 has 1 cell");
}

#[test]
fn a_line_that_no_board_could_fill_is_refused() {
    for cell in ["1,", "1 ", "H"] {
        assert_refused(cell.repeat(2_000_001), "", "line 1: the board is past the limit");
    }
}
