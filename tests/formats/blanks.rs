//! Grids whose zeros are blank.

use mineproof::lab::generate::{Family, Generator};

use crate::{as_mine, assert_refused, read};

/// A board as a program prints it, with each cell `pitch` wide, and `edge` after each label of a row.
fn printed(rows: &[&str], pitch: usize, edge: Option<&str>, header: Option<usize>) -> String {
    let label = |text: &str| edge.map(|edge| format!("{text:>2}{edge}")).unwrap_or_default();
    let mut text = String::new();
    if let Some(first) = header {
        let number =
            |col: usize| format!("{:>pitch$}", if pitch < 3 { (first + col) % 10 } else { first + col });
        text += &format!(
            "{}{}\n",
            label("").replace(':', " "),
            (0..rows[0].len()).map(number).collect::<String>()
        );
        text.extend((edge == Some("|")).then(|| "-".repeat(20) + "\n"));
    }
    for (number, row) in rows.iter().enumerate() {
        let cells = row.replace('0', " ").replace('H', ".");
        text += &label(&(number + header.unwrap_or(0)).to_string());
        text.extend(cells.chars().map(|cell| format!("{cell:>pitch$}")).chain(["\n".into()]));
    }
    text
}

#[test]
fn played_boards_keep_every_column_however_they_are_labelled() {
    for size in ["7x6x4", "12x12x9"] {
        let generator = Generator::new(Family::Played, size.parse().unwrap(), 5);
        for item in (0..12).filter_map(|number| generator.item(number).ok().flatten()) {
            let mine = item.position.with_mines(None).to_string();
            let rows: Vec<&str> = mine.lines().skip(1).collect();
            for (pitch, edge) in (1..=3).flat_map(|pitch| [" ", "|", " | ", ": "].map(|edge| (pitch, edge))) {
                for first in [0, 1] {
                    let text = printed(&rows, pitch, Some(edge), Some(first));
                    let trimmed: String =
                        text.lines().map(|line| line.trim_end().to_owned() + "\n").collect();
                    for text in [format!("My board\n```\n{text}```\n"), text, trimmed] {
                        let found = read(&text, "hidden=.,zero=").and_then(|read| read.board.into_position());
                        assert_eq!(found.map(|found| found.to_string()), Ok(mine.clone()), "\n{text}");
                    }
                }
            }
            for (pitch, edge) in
                [(1, None), (2, None), (3, None), (1, Some("|")), (2, Some("|")), (1, Some(": "))]
            {
                let text = printed(&rows, pitch, edge, None);
                let found = read(&text, "hidden=.,zero=").and_then(|read| read.board.into_position());
                assert_eq!(found.map(|found| found.to_string()), Ok(mine.clone()), "\n{text}");
            }
        }
    }
}

#[test]
fn frames_and_labels_of_any_kind_place_the_blanks() {
    for (text, legend) in [
        ("+-------+\n|   1 . |\n|   1 . |\n+-------+\n", "."),
        ("   A B C\n1 |  1 .| 1\n2 |  1 .| 2\n   A B C\n", "."),
        ("2    1 .\n1    1 .\n   a b c\n", "."),
        ("y\\x 0 1 2\n  0   1 .\n  1   1 .\n", "."),
        ("A B C\n  1 .\n  1 .\n", "."),
        ("0 1 2\n-----\n  1 .\n  1 .\n", "."),
        (",0,1,2\n0,,1,.\n1,,1,.\n", "."),
        ("| | 1 | 2 | 3 |\n|-|-|-|-|\n| 1 | | 1 | . |\n| 2 | | 1 | . |\n", "."),
        ("Row 0:   1 .\nRow 1:   1 .\n", "."),
        ("       0 1 2\nRow 0:   1 .\nRow 1:   1 .\n", "."),
        ("   0  1  2\n0     1 -1\n1     1 -1\n", "-1"),
        ("  0 1 2\n-------\n0   1 -\n1   1 -\n", "-"),
    ] {
        let found = read(text, &format!("hidden={legend},zero=")).and_then(|read| read.board.into_position());
        assert_eq!(found.map(|found| found.to_string()).as_deref(), Ok("3x2\n01H\n01H\n"), "\n{text}");
    }
}

#[test]
fn blanks_that_cannot_be_placed_are_refused() {
    let legend = "hidden=.,zero=";
    assert_refused("    . 1\n    1 1\n", legend, "at the start of every row could be padding");
    assert_refused("1.  \n11  \n", legend, "at the end of every row could be padding");
    assert_refused("  | A B C\n1 |  1 .\n2 |  1 .\n", legend, "line 2: this row does not line up");
    assert_refused("A B C\n\n  1 1\n  1 .\n", legend, "line 2: this empty line could be a row of zeros");
    assert_eq!(as_mine("0.1\n 11\n", legend), "3x2\n0H1\n011\n");
}
