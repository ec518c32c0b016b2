//! The numbers or letters that a data frame or a person puts along the edges of a board.
//!
//! A label looks like a clue, so a line is taken for labels only on evidence: it counts up, and either
//! it is set apart from the cells or no board could have it for an edge. An edge ends in a corner, which
//! has three neighbours, so `1 2 3 4` is labels whereas `0 1 2 3` may be clues.

use super::Legend;
use super::legend::Symbol;
use super::row::{Apart, Row};
use super::text::syntax;
use super::tokens::{characters, is_several};
use crate::error::Result;

/// The largest clue that a corner can show.
const CORNER: usize = 3;

/// A line of cells that counts in steps of one.
#[derive(Clone, Copy)]
struct LabelRun {
    len: usize,
    /// Whether the cells could be an edge of the board instead.
    could_be_clues: bool,
}

/// The value of a label such as `7`, `g`, `r7`, `7)` or `Row 7`, and whether it is a bare number.
fn value(label: &str) -> Option<(usize, bool)> {
    if let &[letter] = label.as_bytes()
        && letter.is_ascii_alphabetic()
    {
        return Some((usize::from(letter.to_ascii_lowercase() - b'a') + 1, false));
    }
    if let Symbol::Number(number) = Symbol::new(label) {
        return Some((number.try_into().ok()?, true));
    }
    let digits = label.trim_start_matches(|c: char| c.is_ascii_alphabetic() || matches!(c, ' ' | '_' | '*'));
    let digits = digits.trim_end_matches([')', '*']);
    Some((digits.parse().ok()?, false))
}

/// Whether labels run up from 0, 1 or A. Past 9 they may show only their last digit.
fn count<'a>(labels: impl Iterator<Item = &'a str>, legend: &Legend) -> Option<LabelRun> {
    let (mut first, mut len, mut could_be_clues) = (0, 0, true);
    for label in labels {
        let (value, is_bare) = value(label)?;
        if len == 0 {
            first = value;
        }
        let expected = first + len;
        if first > 1 || (value != expected && value != expected % 10) {
            return None;
        }
        // A legend may give 4, or `a`, a meaning that a corner can have. Two in a row is too unlikely.
        let limit = if legend.reads_as_clue(label) { CORNER } else { CORNER + 1 };
        could_be_clues &= (is_bare || legend.knows(label)) && expected <= limit;
        len += 1;
    }
    (len > 0).then_some(LabelRun { len, could_be_clues })
}

/// If labels count up, whether they could be clues instead.
pub(super) fn run<'a>(labels: impl Iterator<Item = &'a str>, legend: &Legend) -> Option<bool> {
    count(labels, legend).map(|found| found.could_be_clues)
}

/// The count down the first column of `rows`, or up it, as on a chessboard.
fn side(rows: &[Row], legend: &Legend) -> Option<LabelRun> {
    let labels = || rows.iter().map(|row| row.cells.get(0).unwrap_or(""));
    count(labels(), legend).or_else(|| count(labels().rev(), legend).filter(|found| found.len > 1))
}

/// Whether the first column of `rows` counts.
pub(super) fn has_side(rows: &[Row], legend: &Legend) -> bool {
    side(rows, legend).is_some()
}

/// Whether a row names columns, with or without a cell for the corner.
pub(super) fn is_header(row: &Row, legend: &Legend) -> bool {
    let counts = |corner| count(row.filled().skip(corner), legend).is_some_and(|found| found.len > 2);
    counts(0) || counts(1)
}

/// Takes the labels off `rows`, and returns a note on what it did.
pub(super) fn strip(rows: &mut Vec<Row>, legend: &Legend) -> Result<Option<String>> {
    if rows.len() < 2 {
        return Ok(None);
    }
    let last = rows.len() - 1;
    for (edge, body) in [(0, 1..last + 1), (last, 0..last)] {
        let is_repeated = edge == 0 && last > 1 && rows[0].cells == rows[last].cells;
        let body = body.start..body.end - usize::from(is_repeated);
        let Some(has_side) = header(&rows[edge], &rows[body.clone()], legend) else { continue };
        let line = rows[edge].line;
        rows.truncate(body.end);
        rows.drain(..body.start);
        if !has_side {
            return Ok(Some(format!("line {line}: skipped, as column labels")));
        }
        strip_side(rows, legend);
        return Ok(Some(format!("line {line} and the first column: skipped, as labels")));
    }
    let Some(found) = side(rows, legend).filter(|_| rows.iter().all(|row| row.cells.len() > 1)) else {
        let is_doubtful =
            !rows[0].is_packed && count(rows[0].cells.iter(), legend).is_some_and(|top| top.len > 2);
        let line = rows[0].line;
        return Ok(
            is_doubtful.then(|| format!("line {line} counts up as column numbers do, but is read as clues"))
        );
    };
    let apart = apart(rows, legend);
    if apart == Apart::Clearly || (!found.could_be_clues && !rows[0].is_packed) {
        strip_side(rows, legend);
        return Ok(Some("the first column: skipped, as row labels".into()));
    }
    if apart == Apart::ByGap {
        let why = "the first column counts up and stands apart, so it may be row numbers or clues: \
                   put a `|` after row numbers, or space the clues evenly";
        return Err(syntax(rows[0].line, None, why));
    }
    let is_doubtful = found.len > 2 && !rows[0].is_packed;
    Ok(is_doubtful.then(|| "the first column counts up as row numbers do, but is read as clues".into()))
}

/// How the first cells of all of `rows` stand apart.
fn apart(rows: &[Row], legend: &Legend) -> Apart {
    let of = |row: &Row| if holds_packed(row, 1, legend) { Apart::Clearly } else { row.first };
    rows.iter().map(of).min().unwrap_or(Apart::No)
}

/// Whether a row's last cell, at `place`, is itself a run of cells, as in `3 ..1F`.
fn holds_packed(row: &Row, place: usize, legend: &Legend) -> bool {
    row.cells.len() == place + 1 && is_several(&row.cells[place]) && !legend.knows(&row.cells[place])
}

/// If `edge` labels the columns of `body`, whether the first column labels its rows too.
fn header(edge: &Row, body: &[Row], legend: &Legend) -> Option<bool> {
    let side = side(body, legend).filter(|_| body[0].cells.len() > 1);
    let apart = apart(body, legend);
    let is_side_sure = side.is_some_and(|found| !found.could_be_clues || apart == Apart::Clearly);
    if holds_packed(&body[0], 1, legend) && is_side_sure {
        let width = characters(&body[0].cells[1]).count();
        return count(characters(edge.cells.as_slice()), legend).filter(|top| top.len == width).map(|_| true);
    }
    let whole = count(edge.cells.iter(), legend);
    let right = usize::from(side.is_some() && repeats_on_the_right(body));
    if edge.cells.len() + 1 + right == body[0].cells.len() {
        return whole.and(side).filter(|_| !edge.is_packed || edge.cells.len() == 1).map(|_| true);
    }
    if edge.is_packed {
        return None;
    }
    let corner = edge.cells.get(0)?;
    let inner = edge.cells.iter().skip(1).take(body[0].cells.len().saturating_sub(1 + right));
    if let (Some(top), Some(side)) = (count(inner, legend), side) {
        let is_cornerless = whole.is_some_and(|whole| !whole.could_be_clues);
        // A corner that is no cell says that these are labels, unless the legend merely lacks it.
        let is_cell =
            || legend.knows(corner) || body.iter().any(|row| row.cells.iter().any(|cell| cell == corner));
        let has_corner = (corner.is_empty() || top.len > 1) && !is_cell();
        // Where zeros are blank an empty corner could be one, but no board has two such edges.
        let has_corner = has_corner || corner.is_empty() && top.len.max(side.len) > 2;
        if is_side_sure || has_corner || (!top.could_be_clues && !is_cornerless) {
            return Some(true);
        }
    }
    let is_underlined =
        matches!(body, [first, second, ..] if first.line > edge.line + second.line - first.line);
    whole.filter(|top| !top.could_be_clues && top.len > 1 || is_underlined && top.len > 2).map(|_| false)
}

fn repeats_on_the_right(rows: &[Row]) -> bool {
    rows.len() > CORNER + 1
        && rows.iter().all(|row| row.cells.len() > 2 && row.cells.get(0) == row.cells.iter().next_back())
}

fn strip_side(rows: &mut [Row], legend: &Legend) {
    let right = usize::from(repeats_on_the_right(rows));
    let is_packed = rows.iter().any(|row| holds_packed(row, 1, legend));
    for row in rows.iter_mut() {
        row.cells = row.cells.iter().take(row.cells.len() - right).skip(1).collect();
    }
    if is_packed {
        unpack(rows, legend);
    }
}

/// Splits rows that are each one run of cells, which is what a frame or a label leaves of `|..1F|`.
/// Runs of digits alone are left, as they are more likely numbers that the legend lacks.
pub(super) fn unpack(rows: &mut [Row], legend: &Legend) {
    let is_run = |row: &Row| holds_packed(row, 0, legend) && row.cells[0].parse::<f64>().is_err();
    if rows.iter().all(|row| row.cells.len() == 1) && rows.iter().any(is_run) {
        for row in rows {
            row.cells = characters(&row.cells[0]).collect();
        }
    }
}
