//! Text grids, spreadsheets and arrays, which need a legend.

use std::io::Cursor;

use mineproof::formats::{self, Board, Format, Legend};

use crate::{EXAMPLE, as_mine, assert_refused, notes, read, utf16, with_legend, write};

const PLAIN: &str = "4x2\nF2HH\n12HH\n";
const PAIRS: &str = "hidden=-1,flag=9";

#[test]
fn each_preset_reads_its_tools_files() {
    for (legend, text, expected) in [
        ("toollib", "[[11,2,10,10],[1,2,10,10]]", PLAIN),
        ("jumanji", "[[-1,2],[1,-1]]", "2x2\nH2\n1H\n"),
        ("kkew3", "#mines 1\n9,2,11,11\n1,2,11,11\n", EXAMPLE),
        ("kkew3", "#mines 1\n10,2,11,11\n1,2,11,11\n", "4x2x2\nI2HH\n12HH\n"),
        ("hakank", "2\n4\n.2..\n10..\n#\n# a problem 0\n", "4x2\nH2HH\n10HH\n"),
        ("hakank", "2\n1\n.\n1\n", "1x2\nH\n1\n"),
        ("minesweepr", "*2xx 1.xx", "4x2\nF2HH\n10HH\n"),
        ("tatham", "*2??\n1-??\n", "4x2\nF2HH\n10HH\n"),
        ("llm", "F2??\n1.??\n", "4x2\nF2HH\n10HH\n"),
        ("synlogic", "X 2 X X\n1 0 X X\n", "4x2\nH2HH\n10HH\n"),
        ("toollib,flag=9", "[[9,2,10,10],[1,2,10,10]]", PLAIN),
    ] {
        assert_eq!(as_mine(text, legend), expected, "{legend}");
    }
}

#[test]
fn unknown_symbols_are_named_with_the_presets_that_fit() {
    assert_refused("11,1\n11,11\n", "", "a legend is needed for `11` (first at cell (0,0))");
    assert_refused("11,1\n11,11\n", "", "a preset that fits: kkew3 (hidden=11)");
    assert_refused("[[1,-1]]", "", "toollib (mine=-1); jumanji (hidden=-1)");
    assert_refused("1.\n..\n", "", "a preset that fits: hakank (hidden=.)");
    assert_refused("1,11\n9,10\n", "toollib", "line 2: the legend does not have `9`");
    assert_refused("1@\n", "", "no preset fits");
}

#[test]
fn a_bad_legend_is_explained() {
    for (legend, words) in [
        ("tool", "one of toollib, jumanji"),
        ("-1=hidden", "a pair is MEANING=SYMBOL"),
        ("hidden=9,flag=9.0", "`9` is given two meanings"),
        ("hidden=9,flag", "is not a pair"),
    ] {
        assert!(legend.parse::<Legend>().unwrap_err().to_string().contains(words), "{legend}");
    }
}

#[test]
fn a_spreadsheets_file_reads_like_a_clean_one() {
    for text in [
        "9,2,-1,-1\n1,2,-1,-1\n",
        "\u{feff}9;2;-1;-1\r\n1;2;-1;-1\r\n;;;\r\n;;;\r\n",
        "sep=;\nBoard of Tuesday, 3 May;;;\n;;;\n9,0;2,0;-1,0;-1,0\n1,0;2,0;-1,0;-1,0\n",
        "Game,9,,\n9,2,-1,-1\n1,2,-1,-1\nSaved by Excel,,,\n",
        "9\t2\t−1\t−1\r1\t2\t−1\t−1\r",
        "\"9\", \"2\", \"-1\", \"-1\",,\n'1,2,-1,-1,,\n",
        ",,,,\n,9,2,-1,-1\n,1,2,-1,-1\n",
        ",0,1,2,3\n0,9,2,-1,-1\n1,1,2,-1,-1\n",
        "A,B,C,D\n9,2,-1,-1\n1,2,-1,-1\n",
        "| 9 | 2 | -1 | -1 |\n| 1 | 2 | -1 | -1 |\n",
        "9.000e+00 2.000e+00 -1.000e+00 -1.000e+00\n1.000e+00 2.000e+00 -1.000e+00 -1.000e+00\n",
        "   0  1  2  3\n0  9  2 -1 -1\n1  1  2 -1 -1\n",
    ] {
        assert_eq!(as_mine(text, PAIRS), PLAIN, "{text:?}");
    }
    assert_eq!(as_mine(utf16("9\t2\t-1\t-1\r\n1\t2\t-1\t-1\r\n"), PAIRS), PLAIN);
    assert_eq!(as_mine("0,1,2,3,4\n1,1,-1,-1,-1\n", PAIRS), "5x1\n11HHH\n");
    assert_eq!(as_mine("0,1,2\n0,1,-1\n", PAIRS), "3x2\n012\n01H\n");
    assert_eq!(as_mine("1,,\n,,\n", "hidden="), "3x2\n1HH\nHHH\n");
}

#[test]
fn a_damaged_row_is_never_taken_for_a_title_or_a_comment() {
    assert_refused("#DIV/0!,2,-1,-1\n1,2,-1,-1\n", PAIRS, "line 1: the legend does not have `#DIV/0!`");
    assert_refused("approx 9,2,-1,-1\n1,2,-1,-1\n", PAIRS, "line 1: the legend does not have `approx 9`");
    assert_refused("9,2,-1,-1\n1,2,-1,maybe\n", PAIRS, "line 2");
    assert_refused("9,2,-1\n1,2,-1,-1\n", PAIRS, "line 2: this row has 4 cells, but line 1 has 3");
    assert_refused("9,,-1\n1,2,-1\n", PAIRS, "an empty cell");
    assert_refused("###\n111\n", "", "a legend is needed for `#`");
    assert_refused("3\n2\n..\n1.\n", "hakank", "the size lines give 3 rows of 2");
    assert_eq!(as_mine("# my board\n###\n#1#\n", "hidden=#"), "3x2\nHHH\nH1H\n");
}

#[test]
fn what_is_passed_over_is_noted() {
    assert_eq!(notes("9,2\n1,2\n", PAIRS), "");
    assert!(notes("Board one\n9,2\n1,2\n", PAIRS).contains("line 1: skipped `Board one`"));
    assert!(notes("9,2\n1,2\n\n9,2\n1,2\n", PAIRS).contains("line 3: the rows after this gap"));
    assert!(notes("9,2,\n1,2,\n", PAIRS).contains("1 empty column"));
    assert!(notes("[[1,10,12]]", "toollib").contains("1 cell marked safe"));
}

#[test]
fn an_array_of_mines_is_a_layout() {
    for (text, legend) in [("[[-1,2,1,1],[1,2,-1,1]]", "toollib"), ("1000\n0010\n", "mine=1,safe=0")] {
        let Board::Layout(layout, None) = read(text, legend).unwrap().board else { panic!("{legend}") };
        assert_eq!(layout.click((0, 1)).unwrap().to_string(), "4x2x2\nH2HH\nHHHH\n");
    }
    assert_refused("[[-1,10]]", "toollib", "only a layout shows mines");
}

fn npy(descr: &str, fortran_order: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': {fortran_order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

#[test]
fn npy_is_read_in_any_type_and_order() {
    let values: [i16; 8] = [9, 2, -1, -1, 1, 2, -1, -1];
    let big: Vec<u8> = values.iter().flat_map(|value| value.to_be_bytes()).collect();
    let float: Vec<u8> = values.iter().flat_map(|&value| f32::from(value).to_le_bytes()).collect();
    assert_eq!(as_mine(npy(">i2", "False", "(2, 4)", &big), PAIRS), PLAIN);
    assert_eq!(as_mine(npy("<f4", "False", "(2, 4)", &float), PAIRS), PLAIN);
    assert_eq!(as_mine(npy("|i1", "True", "(2, 4)", &[9, 1, 2, 2, 255, 255, 255, 255]), PAIRS), PLAIN);
    assert_refused(npy("|u1", "False", "(1, 1)", &[255]), PAIRS, "`255`");
    assert_refused(npy("|O", "False", "(1, 1)", &[0]), PAIRS, "the array's type is `|O`");
    assert_refused(npy("|i1", "False", "(4,)", &[0; 4]), PAIRS, "1-dimensional");
    assert_refused(npy("<i8", "False", "(99999999999999, 9, 9)", &[0; 8]), PAIRS, "but the file has 8");
}

#[test]
fn a_last_side_of_one_is_a_channel() {
    let values = [9, 2, 255, 255, 1, 2, 255, 255];
    for board in
        [npy("|i1", "False", "(2, 4, 1)", &values), b"[[[9],[2],[-1],[-1]],[[1],[2],[-1],[-1]]]".to_vec()]
    {
        assert_eq!(as_mine(&board, PAIRS), PLAIN);
        assert!(notes(&board, PAIRS).contains("2 x 4 x 1: read as one board"));
    }
    for shape in ["(1, 2, 4, 1)", "(1, 1, 2, 4)"] {
        assert_eq!(as_mine(npy("|i1", "False", shape, &values), PAIRS), PLAIN);
    }
}

#[test]
fn a_hostile_npy_header_is_refused() {
    assert_refused(npy("|i1", "False", "(4294967296, 4294967296, 4)", &[]), PAIRS, "damaged");
    assert_refused(npy("|i1", "False", &"(".repeat(100), &[]), PAIRS, "records");
    assert_refused(b"\x93NUMPY\x02\x00\xff\xff\xff\xff{", PAIRS, "damaged");
}

#[test]
fn a_kkew3_file_that_shows_every_mine_gives_the_total_and_the_first_click() {
    let key = "10,2,1,1\n1,2,10,1\n";
    assert_eq!(as_mine(format!("#mines 2\n{key}"), "kkew3"), "4x2x2\nI211\n12I1\n");
    assert_eq!(as_mine(format!("#mines 0\n{key}"), "kkew3"), "4x2x2\nI211\n12I1\n");
    assert_eq!(as_mine(format!("#mines 2\n#first_bloc 1,0\n{key}"), "kkew3"), "4x2x2\nHHHH\n1HHH\n");
    assert_refused(format!("#mines 3\n#first_bloc 1,0\n{key}"), "kkew3", "`#mines` disagrees");
    assert_refused(format!("#first_bloc 7,0\n{key}"), "kkew3", "off the board");
    assert_refused(format!("#first_bloc here\n{key}"), "kkew3", "line 1: `#first_bloc`");
    assert!(notes("#first_bloc 0,1\n11,11\n", "kkew3").contains("passed over"));
}

#[test]
fn pairs_add_to_the_usual_symbols_but_only_their_own_are_written() {
    assert_eq!(as_mine("F.IS\n", "hidden=."), "4x1\nFHIS\n");
    assert_eq!(as_mine("FH\n", "hidden=F,flag=H"), "2x1\nHF\n");
    assert_eq!(write(&read("F1\n", "").unwrap().board, Format::Csv, "hidden=-1").unwrap().bytes, b"-1,1\n");
}

#[test]
fn a_batch_gives_a_board_each() {
    for batch in [npy("|i1", "True", "(2, 1, 2)", &[1, 255, 255, 0]), b"[[[1,-1]],[[-1,0]]]".to_vec()] {
        let boards: Vec<String> = formats::read(Cursor::new(batch), "b", &with_legend(PAIRS))
            .map(|entry| format!("{} {}", entry.name, entry.reading.unwrap().board.into_position().unwrap()))
            .collect();
        assert_eq!(boards, ["b[0] 2x1\n1H\n", "b[1] 2x1\nH0\n"]);
    }
}

#[test]
fn writing_says_what_is_lost() {
    let board = read(EXAMPLE, "").unwrap().board;
    let written = write(&board, Format::Grid, "hakank").unwrap();
    assert_eq!(written.bytes, b"2\n4\n.2..\n12..\n");
    assert!(written.losses[0].starts_with("1 flag") && written.losses[1].contains("--mines 2"));
    let written = write(&board, Format::Csv, "kkew3").unwrap();
    assert_eq!((&written.bytes[..], written.losses.len()), (&b"#mines 1\n9,2,11,11\n1,2,11,11\n"[..], 0));
    assert!(write(&board, Format::Npy, "").unwrap_err().to_string().contains("give a legend"));
    assert!(write(&board, Format::Mbf, "").unwrap_err().to_string().contains("mbf holds a layout"));
}
