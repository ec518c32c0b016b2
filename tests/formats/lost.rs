//! Lost games, and other marks that show more than the player saw.

use mineproof::formats::Format;

use crate::{as_mine, notes, read, write};

#[test]
fn a_lost_game_is_what_the_player_saw_before_the_last_click() {
    for (text, legend, expected, words) in [
        ("[[15,2,16,10],[1,2,14,18]]", "toollib", "4x2\nH2HH\n12HH\n", "lost at (0,0)"),
        ("!2??\n12??\n", "tatham", "4x2\nH2HH\n12HH\n", "1 mine hidden again"),
        ("4x2x2\nX2HH\n12*H\n", "exploded=X,shown=*", "4x2x2\nH2HH\n12HH\n", "2 mines hidden again"),
        ("4x2x2\nI2HH\n12FH\n# lost game\n", "", "4x2x2\nH2HH\n12FH\n", "1 mine hidden again"),
    ] {
        let reading = read(text, legend).unwrap();
        assert!(
            reading.notes[0].starts_with("the game is lost") && reading.notes[0].contains(words),
            "{text}"
        );
        assert!(write(&reading.board, Format::Mine, "").unwrap().losses[0].contains("lost"));
        let position = reading.board.into_position().unwrap();
        assert_eq!((position.to_string().as_str(), position.is_lost()), (expected, true));
    }
    assert!(notes("[[1,14,15]]", "toollib").contains("1 wrong flag taken off"));
}

#[test]
fn a_pressed_cell_is_hidden_and_the_game_goes_on() {
    let position = read("[[1,18]]", "toollib").unwrap().board.into_position().unwrap();
    assert_eq!((position.to_string().as_str(), position.is_lost()), ("2x1\n1H\n", false));
}

#[test]
fn a_question_mark_is_hidden_unless_a_legend_says_otherwise() {
    for text in ["3x1\n?1H\n", r#"{"rows":["?1H"]}"#] {
        assert_eq!(as_mine(text, ""), "3x1\nH1H\n");
        assert!(notes(text, "").contains("`?` is read as hidden (1 cell)"));
        assert_eq!(notes(text, "hidden=?"), "");
        assert_eq!(as_mine(text, "mine=?"), "3x1\nI1H\n");
    }
    assert_eq!(as_mine("3x1\n01H\n", "hidden=0,flag=H"), "3x1\n01H\n");
}

#[test]
fn a_known_mine_is_not_written_where_the_java_solver_would_misread_it() {
    let written = write(&read("3x1x1\nI1H\n", "").unwrap().board, Format::Mine, "").unwrap();
    assert_eq!(written.bytes, b"3x1x1\nF1H\n");
    assert_eq!(written.losses, ["1 known mine, written as flag for want of a symbol"]);
    assert_eq!(write(&read("3x1\nI1H\n", "").unwrap().board, Format::Mine, "").unwrap().bytes, b"3x1\nI1H\n");
}
