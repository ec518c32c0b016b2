//! The mine total, as other programs and people state it beside a board.
//!
//! A total changes every probability, so a field or a line that could be one is never passed over. It is used if
//! its words can mean nothing else. Otherwise the board is refused, unless the user gives the total.

use serde_json::{Map, Value};

use super::legend::Symbol;
use super::text::{Line, lines, quote};
use super::{Board, Legend, Reading};
use crate::board::Tile;

const MINE: &str = "mine bomb landmine mina 💣";
const MINES: &str = "mines bombs landmines minen minas bomben bombes bombas mijnen miny мин мины";
/// The words that ask how many, which may be joined to the others, as in `nmines`.
const COUNT: &str =
    "total totals tot count counts cnt number numbers num nums nb nr no n amount quantity qty";
const FILLER: &str = "a all altogether an and are beginner board contains exactly expert field find flags game grid \
    has have here in int intermediate is it level minefield minesweeper my of on or overall puzzle the there this to \
    whole with";
const REMAINING: &str = "left remaining remain remains unflagged unmarked counter";
/// The words of a rule, or of a key to the symbols.
const RULE: &str = "adjacent around at mean means near nearby neighboring neighbors neighbouring neighbours next per \
    represents surrounding touches";
/// The words of a count of only some mines, or of another number.
const OTHER: &str = "certain correct exploded flagged forced found hit id identified index known marked predicted \
    proved revealed safe seed wrong";
const NUMERALS: &str =
    "two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty";
/// The fields that hold more about their object's own board.
const SETTINGS: &str =
    "meta metadata config configuration params parameters settings options info game board";
/// The fields that state the task in words, as the lines around a grid do.
const STATEMENTS: &str = "caption description difficulty header instruction instructions level prompt question size task text title";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sense {
    Total,
    /// The mines that are not flagged yet.
    Remaining,
    Unclear,
}

/// Something that an input says, which may give its total.
struct Claim {
    /// The field or the line, for a message.
    place: String,
    sense: Sense,
    number: Option<usize>,
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

/// What some words in lower case count, unless that cannot be the total.
fn sense(words: &[String]) -> Option<Sense> {
    let has = |list| words.iter().any(|word| is_in(list, word));
    let is_joined = |word: &str| {
        let counts =
            |rest: &str| is_in(COUNT, rest.strip_suffix("of").unwrap_or(rest)) || is_in(REMAINING, rest);
        ["mines", "bombs", "mine", "bomb"].iter().filter_map(|mine| word.split_once(mine)).any(|parts| {
            [parts.0, parts.1].iter().all(|rest| rest.is_empty() || counts(rest)) && parts != ("", "")
        })
    };
    let is_counted = has(MINES) || words.iter().any(|word| is_joined(word)) || has(MINE) && has(COUNT);
    let is_plain = words.iter().all(|word| {
        is_joined(word) || [MINE, MINES, COUNT, FILLER, REMAINING].iter().any(|list| is_in(list, word))
    });
    let is_remaining = words.iter().any(|word| REMAINING.split(' ').any(|left| word.ends_with(left)));
    match () {
        _ if has(RULE) || has(OTHER) => None,
        _ if is_counted && is_plain => Some(if is_remaining { Sense::Remaining } else { Sense::Total }),
        _ if is_counted || has(MINE) || words.iter().any(|word| word.contains('雷')) => Some(Sense::Unclear),
        _ => (is_plain && (has("total") || is_remaining)).then_some(Sense::Unclear),
    }
}

/// The words of a name or a phrase, in lower case. A capital after a small letter starts one.
fn words(text: &str) -> Vec<String> {
    let (mut spaced, mut last) = (String::new(), ' ');
    for symbol in text.chars() {
        spaced.extend((last.is_lowercase() && symbol.is_uppercase() || symbol == '💣').then_some(' '));
        spaced.push(if symbol.is_alphabetic() || symbol == '💣' { symbol } else { ' ' });
        last = symbol;
    }
    spaced.to_lowercase().split_whitespace().map(str::to_owned).collect()
}

/// Whether a name can only be that of the total.
pub(super) fn is_named(name: &str) -> bool {
    sense(&words(name)) == Some(Sense::Total)
}

fn count(text: &str) -> Option<usize> {
    if let Symbol::Number(number) = Symbol::new(text.trim()) { number.try_into().ok() } else { None }
}

/// The reading, with the total that the other `fields` of its object give.
pub(super) fn in_fields(reading: Reading, fields: &Map<String, Value>) -> Reading {
    let mut claims = Vec::new();
    gather(fields, "", true, &mut claims);
    settle(reading, claims)
}

fn gather(fields: &Map<String, Value>, path: &str, is_of_board: bool, claims: &mut Vec<Claim>) {
    for (name, value) in fields {
        let (words, place) = (words(name), || format!("the field {}", quote(&format!("{path}{name}"))));
        // Arrays and data sets wrap a number in a list, and an object in a string.
        let unwrapped = match value {
            Value::Array(only) if only.len() == 1 && is_named(name) => Some(only[0].clone()),
            Value::String(text) if text.starts_with('{') => serde_json::from_str(text).ok(),
            _ => None,
        };
        let text = match unwrapped.as_ref().unwrap_or(value) {
            _ if words.iter().any(|word| is_in(OTHER, word)) => continue,
            Value::Object(inner) => {
                let is_of_board = is_of_board && is_in(SETTINGS, &name.to_lowercase());
                gather(inner, &format!("{path}{name}."), is_of_board, claims);
                continue;
            }
            Value::Number(number) => number.to_string(),
            Value::String(text) if count(text).is_some() || is_named(name) && !text.is_empty() => {
                text.clone()
            }
            Value::String(text) if is_of_board && words.iter().any(|word| is_in(STATEMENTS, word)) => {
                claims.extend(
                    in_lines(lines(text), &Legend::default()).map(|it| Claim { place: place(), ..it }),
                );
                continue;
            }
            _ => continue,
        };
        // Deeper in, a bare `total` is of something else, as in the hardness that `generate` writes.
        let sense = sense(&words).filter(|_| is_of_board || words != ["total"]);
        claims.extend(sense.or((words == ["m"]).then_some(Sense::Unclear)).map(|sense| Claim {
            place: place(),
            sense: if is_of_board { sense } else { Sense::Unclear },
            number: count(&text),
        }));
    }
}

/// The reading, with the total that the words around its rows give, if it has none.
pub(super) fn in_text(reading: Reading, text: &str, legend: &Legend) -> Reading {
    if lacks_total(&reading) { settle(reading, in_lines(lines(text), legend).collect()) } else { reading }
}

/// The reading, in doubt if it has no total and there is a `place` that could give the total of it or of another.
pub(super) fn doubting(reading: Reading, place: Option<&str>) -> Reading {
    let claim = |place: &str| Claim { place: place.into(), sense: Sense::Unclear, number: None };
    let claims = place.filter(|_| lacks_total(&reading)).map(claim);
    settle(reading, Vec::from_iter(claims))
}

/// The first of some lines that could give a total.
pub(super) fn first_place<'a>(lines: impl Iterator<Item = Line<'a>>, legend: &Legend) -> Option<String> {
    in_lines(lines, legend).next().map(|claim| claim.place)
}

/// The place of a remark among JSON or links, if it could give a total and is no record that was set aside.
pub(super) fn in_remark(line: Line) -> Option<String> {
    (!line.text.contains('{') && is_stated_in(line.text, &Legend::default())).then(|| place_of(line))
}

pub(super) fn place_of(line: Line) -> String {
    format!("line {}, {},", line.number, quote(line.text.trim()))
}

/// Whether a line is about the total, and so is not just skipped.
pub(super) fn is_stated_in(line: &str, legend: &Legend) -> bool {
    in_lines(lines(line), legend).next().is_some()
}

pub(super) fn lacks_total(reading: &Reading) -> bool {
    matches!(&reading.board, Board::Position(position) if position.mines().is_none())
}

fn in_lines<'a>(lines: impl Iterator<Item = Line<'a>>, legend: &Legend) -> impl Iterator<Item = Claim> {
    // Rows of cells are many and long, and seldom have these characters.
    let is_worded = |line: &Line| {
        line.text.len() < 40 && line.text.contains(['x', 'X'])
            || line.text.bytes().any(|byte| matches!(byte | 0x20, b'a' | b'e' | b'o' | b'=' | 0x80..))
    };
    lines.filter(is_worded).flat_map(move |line| {
        // By this line of kkew3's, flags are not counted.
        let is_kkew3 = line.text.starts_with("#mines");
        let unlinked =
            line.text.split_inclusive(' ').filter(|word| !word.contains("://")).collect::<String>();
        let stated = |clause: Vec<&str>| {
            let (sense, number) = claim(&clause, legend)?;
            let sense = if is_kkew3 && sense == Sense::Total { Sense::Remaining } else { sense };
            Some(Claim { place: place_of(line), sense, number })
        };
        clauses(&unlinked).into_iter().filter_map(stated).collect::<Vec<_>>()
    })
}

fn is_number(token: &str) -> bool {
    token.trim_start_matches('-').starts_with(char::is_numeric)
}

/// The numbers in a size such as `9x9` or `9x9/10`.
fn size(token: &str) -> Option<Vec<&str>> {
    (is_number(token) && token.contains(['x', 'X', '×'])).then(|| token.split(['x', 'X', '×', '/']).collect())
}

/// A line's words, numbers and marks. A number includes what makes it no count, as in `-1`, `0.2` or `3/10`.
fn tokens(mut rest: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let is_numeric = first.is_numeric() || first == '-' && rest[1..].starts_with(char::is_numeric);
        let is_in_token = |&(at, symbol): &(usize, char)| match is_numeric {
            true if symbol.is_numeric() || symbol == '%' || at == 0 => true,
            true => ".,/xX×".contains(symbol) && rest[at + symbol.len_utf8()..].starts_with(char::is_numeric),
            false => at == 0 || first.is_alphabetic() && symbol.is_alphabetic(),
        };
        let end = rest.char_indices().find(|it| !is_in_token(it)).map_or(rest.len(), |it| it.0);
        tokens.extend((first != ' ').then(|| &rest[..end]));
        rest = &rest[end..];
    }
    tokens
}

/// The parts of a line that each say one thing, such as `width=9`, `10 mines` or a spreadsheet's `mines,10`.
fn clauses(line: &str) -> Vec<Vec<&str>> {
    let (tokens, mut clauses, mut clause) = (tokens(line), Vec::new(), Vec::new());
    for (at, &token) in tokens.iter().enumerate() {
        let is_before_number =
            || tokens[at + 1..].iter().find(|it| !"\"'*".contains(**it)).is_some_and(|it| is_number(it));
        let last_number = || clause.iter().rposition(|&token| is_number(token));
        match token {
            "," | ";" | "|" | "\t" | "("
                if is_before_number() && last_number().is_none() && is_a_name(&clause) => {}
            "," | ";" | "|" | "\t" | "(" | ")" | "[" | "]" | "{" | "}" | "." | "!" | "#" => {
                clauses.push(std::mem::take(&mut clause))
            }
            ":" | "="
                if is_before_number()
                    && let Some(last) = last_number() =>
            {
                let key = clause.split_off(last + 1);
                clauses.push(std::mem::replace(&mut clause, key));
            }
            _ => clause.push(token),
        }
    }
    clauses.push(clause);
    clauses
}

fn is_a_name(clause: &[&str]) -> bool {
    sense(&words(&clause.join(" "))).is_some()
}

fn claim(clause: &[&str], legend: &Legend) -> Option<(Sense, Option<usize>)> {
    if let ["m" | "M" | "n" | "N" | "k" | "K", "=", number] | ["count" | "Count", "=" | ":", number] = clause
    {
        return is_number(number).then_some((Sense::Unclear, None));
    }
    // Where `x` is a cell, this could be a row.
    let sizes = clause.iter().filter(|_| !legend.knows("x") && !legend.knows("X"));
    if let Some(&[_, _, mines]) = sizes.copied().find_map(size).as_deref() {
        return Some((Sense::Total, count(mines)));
    }
    let is_word = |token: &&str| !is_number(token) && !legend.knows(token);
    let words = words(&clause.iter().copied().filter(is_word).collect::<Vec<_>>().join(" "));
    let numbers: Vec<&str> =
        clause.iter().copied().filter(|it| is_number(it) && size(it).is_none()).collect();
    let is_singular = words.last().is_some_and(|word| is_in(MINE, word));
    // Another count may share the clause with the total, as in `seed 7 mines 4`.
    if (numbers.len() > 1 || words.iter().any(|word| word == "total")) && sense(&words).is_none() {
        let rest: Vec<String> = words.into_iter().filter(|word| !is_in(OTHER, word)).collect();
        return sense(&rest).filter(|_| !numbers.is_empty()).map(|_| (Sense::Unclear, None));
    }
    let is_key = |number: &str| {
        matches!(clause, [.., "=" | ":", _] if !is_number(clause[clause.len() - 1]))
            || legend.knows(number) && !legend.reads_as_clue(number)
    };
    match (sense(&words)?, &numbers[..]) {
        (_, []) => words.iter().any(|word| is_in(NUMERALS, word)).then_some((Sense::Unclear, None)),
        (_, ["1"]) if is_singular && words.len() == 1 && matches!(clause, [.., "1", _]) => {
            Some((Sense::Total, Some(1)))
        }
        // A key to the symbols, such as `9 = mine`.
        (Sense::Unclear, [.., number]) if is_singular && is_key(number) => None,
        // A comma could mark thousands or decimals.
        (sense, [number]) => Some((sense, count(number).filter(|_| !number.contains(',')))),
        _ => Some((Sense::Unclear, None)),
    }
}

/// Gives the board the total that its claims agree on, or else a doubt that only the user can lift.
fn settle(mut reading: Reading, claims: Vec<Claim>) -> Reading {
    let (Board::Position(position), false) = (&reading.board, claims.is_empty()) else { return reading };
    let has_marks = position.tiles().iter().any(|tile| matches!(tile, Tile::Flag | Tile::Mine));
    let total = |claim: &Claim| match claim.sense {
        Sense::Total => claim.number,
        Sense::Remaining => claim.number.filter(|_| !has_marks),
        Sense::Unclear => None,
    };
    let firm = claims.iter().filter(|claim| claim.sense == Sense::Total);
    let found = firm.clone().chain(&claims).find_map(|claim| Some((total(claim)?, &claim.place)));
    let own = position.mines();
    let why = match own.or(found.map(|found| found.0)) {
        Some(total) => firm
            .filter(|claim| claim.number.is_some_and(|number| number != total))
            .map(|claim| format!("{} disagrees with the total of {total}", claim.place))
            .next(),
        None => Some(format!("{} could be the total, but it may count something else", claims[0].place)),
    };
    if let Some(why) = why {
        reading.doubt = Some(format!(
            "{why}: give --mines N, the number on the whole board with its flags, or remove it"
        ));
    } else if let (None, Some((total, place))) = (own, found) {
        return reading.with_total(Some(total)).noting(format!("read {place} as its total"));
    }
    reading
}
