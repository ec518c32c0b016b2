//! What the text formats share: decoding, numbered lines and errors that name a place.

use std::borrow::Cow;

use crate::error::Error;

/// UTF-8, or UTF-16 after a byte-order mark. A bad byte becomes U+FFFD, which no format takes for
/// a cell, so it can only pass in a title or a comment.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    #[cfg(feature = "utf16")]
    return encoding_rs::UTF_8.decode(bytes).0;
    #[cfg(not(feature = "utf16"))]
    String::from_utf8_lossy(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))
}

/// One line of a text, without its ending.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Line<'a> {
    /// From 1.
    pub number: usize,
    pub text: &'a str,
}

impl Line<'_> {
    pub fn error(self, message: impl Into<String>) -> Error {
        syntax(self.number, None, message)
    }

    pub fn is_comment(self) -> bool {
        self.text.trim_start_matches(is_space).starts_with('#')
    }
}

/// Every line. LF, CRLF and a lone CR each end one.
pub(super) fn all_lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    text.lines().flat_map(|line| line.split('\r')).zip(1..).map(|(text, number)| Line { number, text })
}

/// The lines that are not blank.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    all_lines(text).filter(|line| !line.text.chars().all(is_space))
}

fn is_fence(line: &str) -> bool {
    ["```", "~~~"].iter().any(|mark| line.trim_start_matches(is_space).starts_with(mark))
}

/// Whether a line is a comment or a code fence, as people put among lines of JSON and links.
pub(super) fn is_remark(line: &str) -> bool {
    let line = line.trim_matches(is_space);
    line.starts_with('#')
        || line.starts_with("//")
        || is_fence(line)
        || line.starts_with("/*") && line.ends_with("*/")
}

/// Each line, and whether it is a remark. In a chat's reply, which starts with words, so is all outside the fences.
pub(super) fn remarks(text: &str) -> impl Iterator<Item = (Line<'_>, bool)> {
    let first = lines(text).find(|line| !is_remark(line.text));
    let is_reply = first.is_some_and(|line| line.text.starts_with(char::is_alphabetic))
        && lines(text).any(|line| is_fence(line.text));
    let mut is_outside = true;
    all_lines(text).map(move |line| {
        is_outside ^= is_fence(line.text);
        (line, is_remark(line.text) || is_reply && is_outside && !line.text.trim_start().starts_with('{'))
    })
}

/// A text with its remarks emptied, and every line where it was. No JSON string can span lines, so none is harmed.
pub(super) fn without_remarks(text: &str) -> String {
    remarks(text).flat_map(|(line, is_remark)| [if is_remark { "" } else { line.text }, "\n"]).collect()
}

/// As much of a text as is needed to tell its format. The longest hex layout fits.
pub(super) fn head(text: &str) -> &str {
    &text[..text.floor_char_boundary(1 << 20)]
}

/// The number of the line that a byte is on.
pub(super) fn line_at(text: &str, byte: usize) -> usize {
    text[..byte].matches('\n').count() + 1
}

/// White space, and the invisible marks that editors and web pages leave behind.
pub(crate) fn is_space(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

pub(crate) fn syntax(line: usize, column: Option<usize>, message: impl Into<String>) -> Error {
    Error::Syntax { line, column, message: message.into() }
}

pub(crate) fn invalid(message: impl Into<String>) -> Error {
    Error::Invalid(message.into())
}

pub(crate) fn empty() -> Error {
    invalid("there is no board here: the input is empty")
}

/// A piece of the input for a message: short, and with no control character left to act on a terminal.
pub(crate) fn quote(text: &str) -> String {
    const SHOWN: usize = 24;
    let mut shown = String::new();
    for symbol in text.chars().take(SHOWN) {
        match symbol {
            '"' | '\'' | '\\' => shown.push(symbol),
            _ => shown.extend(symbol.escape_debug()),
        }
    }
    let more = if text.chars().nth(SHOWN).is_some() { "..." } else { "" };
    format!("`{shown}{more}`")
}

/// A JSON error without its place.
pub(super) fn json_cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause).chars().take(200).collect()
}

/// A JSON error, placed in the input; the JSON text starts on `first_line`.
pub(crate) fn json_error(error: &serde_json::Error, first_line: usize) -> Error {
    syntax(
        first_line + error.line().saturating_sub(1),
        Some(error.column()).filter(|&c| c > 0),
        json_cause(error),
    )
}
