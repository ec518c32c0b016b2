//! Names the inputs that no reader takes, so that they are not reported as a ragged grid.

use super::text::{Line, decode, head, invalid, is_space, lines};
use super::tokens::characters;
use super::{Format, Legend, MAX_LINE_BYTES, row};
use crate::board::{Cell, MAX_SIDE};
use crate::error::Result;

/// How much of an input is looked at.
const START: usize = 8 << 10;

pub(super) fn is_screenshot(bytes: &[u8]) -> bool {
    infer::image::is_png(bytes) || infer::image::is_jpeg(bytes)
}

/// Refuses what is not text.
pub(super) fn check_text(bytes: &[u8]) -> Result<()> {
    let start = &bytes[..bytes.len().min(START)];
    let text = decode(start);
    let kind = infer::get(start).filter(|kind| kind.matcher_type() != infer::MatcherType::Text);
    // Some signatures are two letters, with which a title may well start.
    let is_binary = text.contains('\0') || (kind.is_some() && text.contains('\u{fffd}'));
    if !is_binary && !infer::archive::is_pdf(start) {
        return Ok(());
    }
    let name = kind.map_or(String::new(), |kind| kind.extension().to_uppercase());
    let is_picture = kind.is_some_and(|kind| kind.matcher_type() == infer::MatcherType::Image);
    Err(invalid(match name.as_str() {
        _ if start.starts_with(super::NPY_MAGIC) => "this is a NumPy array: read it with --from npy".into(),
        "ZIP" if text.contains(".npy") => {
            "this is a NumPy .npz archive: unzip it and give its .npy file, or use numpy.save".into()
        }
        "XLSX" | "XLS" | "ODS" => format!("this is a spreadsheet ({name}): save it as CSV"),
        "ZIP" | "GZ" | "XZ" | "BZ2" | "ZST" | "7Z" | "TAR" => {
            format!("this is an archive ({name}): unpack it first")
        }
        "PNG" | "JPG" => "this is a picture: name it .png or .jpg, or give it to `mineproof scan`".into(),
        "WEBP" => "this is a WebP picture: save the screenshot as PNG".into(),
        _ if is_picture => format!("this is a {name} picture: save the screenshot as PNG"),
        "" => "this is a binary file of no known kind, not a board (if it is UTF-16 text, save it as UTF-8)"
            .into(),
        _ => format!("this is a binary file ({name}), not a board"),
    }))
}

/// Refuses a text with a line that no board could fill, before anything else is spent on it.
pub(super) fn check_lines(text: &str) -> Result<()> {
    // A list in brackets has rows of its own, and a link has no rows.
    let is_row = |line: &str| !line.contains('[') && Format::of_link(head(line)).is_none();
    for line in lines(text).filter(|line| line.text.len() > MAX_SIDE && is_row(line.text)) {
        if line.text.len() > MAX_LINE_BYTES {
            return Err(line.error(format!("this line is past the limit of {} MiB", MAX_LINE_BYTES >> 20)));
        }
        let delimiters = line.text.bytes().filter(|byte| matches!(byte, b',' | b';' | b'\t' | b'|')).count();
        let cells = match line.text.split_ascii_whitespace().take(2 * MAX_SIDE + 1).count() {
            1 if delimiters == 0 => characters(line.text).take(2 * MAX_SIDE + 1).count(),
            words => words.max(delimiters),
        };
        row::check_size(cells, cells).map_err(|why| line.error(why.to_string()))?;
    }
    Ok(())
}

/// Whether a line is one address on the web, with its scheme or without.
fn is_address(line: &str) -> bool {
    let is_name = |part: &str| part.len() > 1 && part.bytes().all(|byte| byte.is_ascii_lowercase());
    let host = line.split_once('/').and_then(|(host, _)| host.rsplit_once('.'));
    let has_scheme = line.split_once("://").is_some_and(|(scheme, _)| is_name(scheme));
    !line.contains(is_space)
        && (has_scheme || line.starts_with("www.") || host.is_some_and(|it| is_name(it.1)))
}

/// Refuses the ways of writing a board down that look like a grid, and are not one.
pub(super) fn check_grid(text: &str, legend: &Legend) -> Result<()> {
    const LOOKED_AT: usize = 20;
    let start = || lines(head(text)).take(LOOKED_AT);
    if start().next().is_some() && start().all(|line| is_address(line.text.trim_matches(is_space))) {
        return Err(invalid(
            "this link holds no board that can be read, and nothing is fetched: links of JSMinesweeper, \
             LlamaSweeper and puzz.link are read; for another site, give a screenshot or a saved replay",
        ));
    }
    let has_spoiler = |line: &str| line.contains("||||") || line.contains("||:") || line.contains(":||");
    let is_wrapped = |line: &str| line.starts_with("||") && line[2..].contains("||");
    let is_chat = |line: &str| {
        (has_spoiler(line) || is_wrapped(line)) && line.contains(|c: char| c == ':' || !c.is_ascii())
    };
    if let Some(line) = start().find(|line| !legend.uses('|') && is_chat(line.text)) {
        return Err(line.error(
            "this seems to be a game for Discord, whose `||` spoilers hide cells but hold their answers: \
             write H for each spoiler and a digit for each open cell",
        ));
    }
    let is_tag =
        |line: &str| line.starts_with('<') && line.ends_with('>') && line.contains(char::is_lowercase);
    if let Some(line) =
        start().next().filter(|line| is_tag(line.text.trim_matches(is_space)) && !legend.uses('<'))
    {
        return Err(line.error(
            "this seems to be XML or HTML, such as another program's puzzle file, and not a grid: \
             write a row of the board on each line",
        ));
    }
    let is_fact = |line: &str| {
        let name = line.split_once('(').map_or("", |parts| parts.0);
        line.ends_with(").")
            && !name.is_empty()
            && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
    };
    if let Some(line) = start().find(|line| is_fact(line.text.trim_matches(is_space))) {
        return Err(line.error(
            "this seems to be the facts of a logic program (ASP or Prolog), which list cells by their coordinates: \
             write a row of the board on each line",
        ));
    }
    let is_cell = |line: &str| {
        line.split_once(')').is_some_and(|(cell, _)| cell.starts_with('(') && cell.parse::<Cell>().is_ok())
    };
    let mut listed = start().filter(|line| is_cell(line.text.trim_start_matches(is_space)));
    let is_heading = |line: &Line| {
        let names = line.text.to_lowercase().replace([' ', '"'], "").replace([';', '\t'], ",");
        ["row,col", "col,row", "column,row", "x,y,", "y,x,"].iter().any(|pair| names.starts_with(pair))
            && !legend.knows("y")
    };
    match start().next().filter(is_heading).or(listed.next().filter(|_| listed.next().is_some())) {
        Some(line) => Err(line.error(
            "this seems to be a list of cells by their coordinates, not a grid: write a row of the board on each line",
        )),
        _ => Ok(()),
    }
}
