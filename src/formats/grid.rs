//! Text grids: a character a cell, or cells with white space between them.

use super::cells::Sheet;
use super::legend::{Habit, Symbol};
use super::text::{invalid, is_space, lines, quote, syntax};
use super::{Legend, Reading, table, tokens};
use crate::error::{Error, Result};

pub(super) fn read(text: &str, legend: &Legend) -> Result<Reading> {
    let read = |legend| table::read(tokens::rows(text, legend)?, legend);
    let has_blanks = || lines(text).any(|line| line.text.starts_with(' ') || line.text.trim().contains("  "));
    let with_blanks = legend.clone().with_pairs(vec![("zero", Symbol::new(""))])?;
    read(legend).map_err(|error| match error {
        Error::Syntax { line, column, message }
            if !message.contains("zero=")
                && !legend.knows("")
                && has_blanks()
                && read(&with_blanks).is_ok() =>
        {
            syntax(
                line,
                column,
                message + "; if a blank is a cell with no mine around it, add 'zero=' to --legend",
            )
        }
        other => other,
    })
}

pub(super) fn write(sheet: &Sheet<'_>) -> Result<String> {
    let legend = sheet.legend;
    let mut text = sheet.mines_line().unwrap_or_default();
    if legend.has(Habit::SizeLines) {
        text += &format!("{}\n{}\n", sheet.grid.height(), sheet.grid.width());
    }
    let gap = if legend.is_terse() && !legend.knows("") && !legend.has(Habit::Spaced) { "" } else { " " };
    for row in sheet.rows() {
        let cells: Vec<String> = row.iter().map(ToString::to_string).collect();
        if let Some(cell) = cells.iter().find(|cell| cell.is_empty() || cell.contains(is_space)) {
            return Err(invalid(format!("a text grid cannot show the symbol {}: write csv", quote(cell))));
        }
        text += &cells.join(gap);
        text.push('\n');
    }
    Ok(text)
}
