//! The tokeniser of text grids. It splits a pasted board into rows of cells, and sets aside what only
//! decorates them: bars, brackets, commas and quotes. A mark that the legend gives a meaning is a cell,
//! and never decoration. A character is a grapheme, so a keycap such as 1️⃣ is one cell.

use ::csv::StringRecord;
use unicode_segmentation::UnicodeSegmentation;

use super::legend::{Habit, Symbol};
use super::row::{Apart, Row, check_size};
use super::text::{head, is_space, line_at, lines, syntax};
use super::{Legend, columns};
use crate::board::MAX_SIDE;
use crate::error::Result;

const BARS: [char; 6] = ['|', '│', '┃', '║', '¦', '｜'];
/// The quotes that open a cell, each with those that may close it. `` `x' `` is TeX's way.
const QUOTES: [(char, &[char]); 5] =
    [('"', &['"']), ('\'', &['\'']), ('`', &['`', '\'']), ('“', &['”']), ('‘', &['’'])];

/// The rows of a text.
pub(super) fn rows(text: &str, legend: &Legend) -> Result<Vec<Row>> {
    let tokeniser = Tokeniser::new(legend);
    let (mut rows, mut count) = (Vec::new(), 0);
    let mut push = |row: Row| {
        count += row.cells.len();
        check_size(count, rows.len().max(row.cells.len())).map(|()| rows.push(row))
    };
    if let Some(start) = tokeniser.outer_bracket(text) {
        tokeniser.nested(text, start, &mut push)?;
    } else if let Some(found) = columns::rows(text, &tokeniser, legend)? {
        return Ok(found);
    } else {
        for line in lines(text) {
            let is_rows = legend.has(Habit::RowsAreWords)
                && words(line.text).any(is_several)
                && words(line.text).flat_map(characters).all(|symbol| legend.knows(symbol));
            if is_rows {
                words(line.text).try_for_each(|word| push(tokeniser.row(line.number, word)))?;
            } else {
                push(tokeniser.row(line.number, line.text))?;
            }
        }
    }
    Ok(rows)
}

/// The cells of one row that stands alone, as a string in an array does.
pub(crate) fn cells_of(row: &str, legend: &Legend) -> StringRecord {
    let tokeniser = Tokeniser::new(legend);
    if legend.knows("") && characters(row).all(|symbol| legend.knows(symbol.trim())) && row.contains("  ") {
        return characters(row).take(2 * MAX_SIDE).map(str::trim).collect();
    }
    tokeniser.row(0, row).cells
}

pub(super) fn characters(text: &str) -> Box<dyn Iterator<Item = &str> + '_> {
    // Segmenting takes longer than the rest of reading, and in a line of ASCII it changes nothing.
    if text.is_ascii() {
        Box::new((0..text.len()).map(|at| &text[at..=at]))
    } else {
        Box::new(text.graphemes(true))
    }
}

/// Whether a text has more than one character.
pub(super) fn is_several(text: &str) -> bool {
    text.len() > 1 && text.graphemes(true).nth(1).is_some()
}

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_space).filter(|word| !word.is_empty())
}

/// The bracket that closes `open`.
fn closer(open: char) -> Option<char> {
    [('[', ']'), ('{', '}'), ('(', ')')].into_iter().find(|pair| pair.0 == open).map(|pair| pair.1)
}

/// Whether a text starts with `{{`, as an array of C or Mathematica does and no JSON can.
pub(super) fn opens_braces(text: &str) -> bool {
    text.trim_start().strip_prefix('{').is_some_and(|inside| inside.trim_start().starts_with('{'))
}

/// Whether a character can be part of a line that is drawn between rows.
pub(super) fn is_stroke(symbol: char) -> bool {
    matches!(symbol, '-' | '=' | '_' | '+' | ':' | '—' | '–' | '\u{2500}'..='\u{257f}')
        || BARS.contains(&symbol)
}

/// Whether a line is drawn between rows.
pub(super) fn is_rule(line: &str) -> bool {
    line.contains("--") && line.chars().all(|c| is_stroke(c) || is_space(c))
}

/// Whether a text is drawn as a table, where a spreadsheet would only have put bars between its cells.
pub(super) fn is_framed(text: &str) -> bool {
    lines(head(text)).take(100).any(|line| {
        let text = line.text.trim_matches(is_space);
        !line.is_comment() && text.contains(BARS) && (text.contains(' ') || is_rule(text))
    })
}

/// Whether a text has more around its commas than a spreadsheet writes: brackets, labels that end in a
/// colon, or quotes of other kinds.
pub(super) fn is_decorated(text: &str, legend: &Legend) -> bool {
    let is_mark = |mark| matches!(mark, '[' | ']' | ':' | '`' | '“' | '‘') && !legend.uses(mark);
    let rows = lines(head(text)).filter(|line| !line.is_comment() && line.text.contains(',')).take(100);
    let opens_list = Tokeniser::new(legend).outer_bracket(text).is_some();
    opens_list || 2 * rows.clone().filter(|line| line.text.contains(is_mark)).count() > rows.count()
}

/// A cell as it was written.
struct Word<'t> {
    text: &'t str,
    quote: Option<char>,
    /// The number of characters between it and the cell before it.
    gap: usize,
}

pub(super) struct Tokeniser<'a> {
    legend: &'a Legend,
    /// The marks that decorate, which are those that the legend has no use for.
    marks: Vec<char>,
}

impl<'a> Tokeniser<'a> {
    fn new(legend: &'a Legend) -> Self {
        let marks = BARS.into_iter().chain(['[', ']', ',', ':']).chain(QUOTES.map(|quote| quote.0));
        Self { legend, marks: marks.filter(|&mark| !legend.uses(mark)).collect() }
    }

    pub(super) fn is_mark(&self, symbol: char) -> bool {
        self.marks.contains(&symbol)
    }

    pub(super) fn is_bar(&self, symbol: char) -> bool {
        (BARS.contains(&symbol) || matches!(symbol, '[' | ']')) && self.is_mark(symbol)
    }

    fn is_gap(&self, symbol: char) -> bool {
        is_space(symbol) || (symbol == ',' && self.is_mark(','))
    }

    /// The cells of one line, or of one pair of brackets.
    pub(super) fn row(&self, line: usize, text: &str) -> Row {
        let text = text.trim_matches(is_space);
        let mut row = Row::new(line, StringRecord::new());
        // A comment, a code fence or a drawn line keeps its marks, by which it is recognised later.
        let is_comment = text.starts_with('#') && !self.legend.knows("#");
        if is_comment || text.starts_with("```") || !text.contains(|symbol| self.is_mark(symbol)) {
            self.push_plain(&mut row, text);
            return row;
        }
        let (label, rest) = text
            .split_once(':')
            .filter(|(label, _)| self.is_mark(':') && !label.contains(|symbol| self.is_mark(symbol)))
            .filter(|(label, _)| label.contains(char::is_alphanumeric))
            .map_or((None, text), |(label, rest)| (Some(label), rest.trim_matches(is_space)));
        row.cells.extend(label);
        if rest.contains(|symbol| self.is_bar(symbol)) {
            self.push_framed(&mut row, rest);
        } else {
            self.push_words(&mut row, rest);
        }
        if label.is_some() {
            row.first = Apart::Clearly;
        }
        row.written = Some(text.to_owned());
        row
    }

    /// A line with no marks: a character a cell, or cells with spaces between them.
    fn push_plain(&self, row: &mut Row, text: &str) {
        let is_one_cell = || match Symbol::new(text) {
            Symbol::Number(number) if text.is_ascii() && number.to_string() != text => false,
            symbol => is_several(text) && self.legend.find(&symbol).is_some(),
        };
        if text.contains(is_space) || is_one_cell() {
            return self.push_words(row, text);
        }
        row.cells.extend(characters(text).take(2 * MAX_SIDE + 1));
        (row.is_packed, row.written) = (true, Some(text.to_owned()));
    }

    /// A line with bars or brackets, which stand between all of its cells or only around them.
    fn push_framed(&self, row: &mut Row, text: &str) {
        let text = text.trim_end_matches(|symbol| self.is_gap(symbol));
        let (opens, closes) = (text.starts_with(|c| self.is_bar(c)), text.ends_with(|c| self.is_bar(c)));
        let mut fields = Vec::new();
        let mut follows_bracket = false;
        for piece in text.split_inclusive(|symbol| self.is_bar(symbol)).take(4 * MAX_SIDE) {
            let field = piece.trim_end_matches(|symbol| self.is_bar(symbol)).trim_matches(is_space);
            // Nothing stands between `]` and `[`, whereas two bars have an empty cell between them.
            if !(follows_bracket && field.chars().all(|symbol| self.is_gap(symbol))) {
                fields.push(field);
            }
            follows_bracket = piece.ends_with(']');
        }
        let fields = &fields[usize::from(opens).min(fields.len())..];
        let is_list = |field: &&str| field.contains(|symbol| self.is_gap(symbol));
        // A label may stand on either side of the cells.
        if fields.len() <= 3 && fields.iter().any(is_list) {
            fields.iter().for_each(|field| self.push_words(row, field));
            if fields.len() > 1 && !is_list(&fields[0]) {
                row.first = Apart::Clearly;
            }
        } else {
            row.cells
                .extend(fields.iter().map(|field| self.quoted(field).map_or(*field, |found| found.0.text)));
            if closes && !opens {
                row.first = Apart::Clearly;
            }
        }
    }

    /// Cells with spaces or commas between them, each in quotes or not.
    fn push_words(&self, row: &mut Row, mut text: &str) {
        let mut found: Vec<Word<'_>> = Vec::new();
        while found.len() <= 2 * MAX_SIDE {
            let start = text.trim_start_matches(|symbol| self.is_gap(symbol));
            let gap = &text[..text.len() - start.len()];
            // Two commas have an empty cell between them.
            let empty = || Word { text: "", quote: None, gap: 0 };
            found.extend(
                gap.matches(',').skip(usize::from(!found.is_empty())).take(2 * MAX_SIDE).map(|_| empty()),
            );
            if start.is_empty() {
                break;
            }
            let (word, rest) = self.quoted(start).unwrap_or_else(|| {
                let (text, rest) = start.split_at(start.find(|c| self.is_gap(c)).unwrap_or(start.len()));
                (Word { text, ..empty() }, rest)
            });
            found.push(Word { gap: gap.chars().count(), ..word });
            text = rest;
        }
        if let [first, second, others @ ..] = &found[..]
            && !others.is_empty()
            && row.cells.is_empty()
        {
            if others.iter().all(|word| word.quote == second.quote) && first.quote != second.quote {
                row.first = Apart::Clearly;
            } else if others.iter().all(|word| word.gap + word.text.len() < second.gap + second.text.len()) {
                row.first = Apart::ByGap;
            }
        }
        row.cells.extend(found.iter().map(|word| word.text));
    }

    /// The cell in quotes that `text` starts with, and what follows it.
    fn quoted<'t>(&self, text: &'t str) -> Option<(Word<'t>, &'t str)> {
        let &(open, closes) =
            QUOTES.iter().find(|quote| text.starts_with(quote.0) && self.is_mark(quote.0))?;
        let inside = &text[open.len_utf8()..];
        // The search stops at the next quote of its kind, so that a line of them takes linear time.
        let (end, close) = inside.match_indices(|c| c == open || closes.contains(&c)).next()?;
        let rest = &inside[end + close.len()..];
        let is_whole = close.starts_with(closes) && rest.chars().next().is_none_or(|c| self.is_gap(c));
        let text = inside[..end].trim_matches(is_space);
        // A spreadsheet may have put its own quotes around the tool's.
        let text = self.quoted(text).filter(|inner| inner.1.is_empty()).map_or(text, |inner| inner.0.text);
        is_whole.then_some((Word { text, quote: Some(open), gap: 0 }, rest))
    }

    /// Where the list of rows opens, if the text prints one: `[[`, `['` for rows that are strings, or
    /// the same with the braces of C or the parentheses of a tuple.
    fn outer_bracket(&self, text: &str) -> Option<usize> {
        let is_free =
            |open| closer(open).is_some_and(|close| !self.legend.uses(open) && !self.legend.uses(close));
        let opens_list = |start: usize| {
            let inside = text[start + 1..].trim_start();
            let is_row = inside.starts_with(is_free);
            let is_strings = || inside.starts_with(['\'', '"']) && !inside.contains('[');
            let is_comment =
                || text[..start].rsplit('\n').next().is_some_and(|line| line.trim_start().starts_with('#'));
            (is_row || (text[start..].starts_with('[') && is_strings())) && !is_comment()
        };
        let first = |open| text.find(open).filter(|&start| is_free(open) && opens_list(start));
        // In `array(((1, 2), (3, 4)))` the first parenthesis is the call's.
        let tuple = |start: usize| start + usize::from(text[..start].ends_with(char::is_alphanumeric));
        first('[').or_else(|| first('{')).or_else(|| {
            first('(').map(tuple).filter(|&start| text[start..].starts_with('(') && opens_list(start))
        })
    }

    /// A list of rows as Python, NumPy or PyTorch prints it. They wrap long rows, so brackets end a
    /// row and lines do not. The words around the list, such as `array(` and `dtype=int8)`, are set aside.
    fn nested(&self, text: &str, start: usize, push: &mut impl FnMut(Row) -> Result<()>) -> Result<()> {
        let fault = |rest: &str, why: &str| syntax(line_at(text, text.len() - rest.len()), None, why);
        let end = text[start..].chars().next().and_then(closer).unwrap_or(']');
        let mut rest = text[start + 1..].trim_start();
        let mut line = line_at(text, text.len() - rest.len());
        let tail = loop {
            rest = rest.trim_start_matches(|symbol| self.is_gap(symbol));
            if let Some(tail) = rest.strip_prefix(end) {
                break tail;
            }
            let mut row = Row::new(line, StringRecord::new());
            let after = if let Some(close) = rest.chars().next().and_then(closer)
                && let Some((inside, after)) = rest[1..].split_once(close)
            {
                if inside.contains(&rest[..1]) {
                    return Err(fault(rest, "this list is three deep: save a batch as .npy or as JSON"));
                }
                self.push_words(&mut row, inside);
                after
            } else if let Some(quote) = rest.chars().next().filter(|c| matches!(c, '\'' | '"'))
                && let Some((inside, after)) = rest[1..].split_once(quote)
            {
                row.cells = cells_of(inside, self.legend);
                after
            } else if rest.starts_with("...") {
                return Err(fault(rest, ELIDED));
            } else {
                return Err(fault(
                    rest,
                    &format!("expected a row in brackets, or the `{end}` that ends the list of rows"),
                ));
            };
            if row.cells.iter().any(|cell| cell == "..." && !self.legend.knows(cell)) {
                return Err(fault(rest, ELIDED));
            }
            let next = after.trim_start_matches(|symbol| self.is_gap(symbol));
            line += rest[..rest.len() - next.len()].matches('\n').count();
            row.is_listed = true;
            push(row)?;
            rest = next;
        };
        match tail.find(&text[start..=start].repeat(2)) {
            Some(at) => Err(fault(&tail[at..], "a second board starts here: only one is expected")),
            None => Ok(()),
        }
    }
}

const ELIDED: &str = "`...` stands for cells that were left out in printing: \
                      save the array with numpy.save, or print its tolist()";
