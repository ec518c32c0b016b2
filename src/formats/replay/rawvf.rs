//! RAWVF, which is text: `Name: value` lines, `Board:` and its rows, then an event a line, such as
//! `1.250 lr 6 5 (88 72)`.

use super::mode::Mode;
use super::mouse::MouseAction::{Press, Release, ShiftPress, SwitchMarks};
use super::mouse::MouseButton::{Left, Middle, Right};
use super::mouse::{Event, Habits};
use super::{Replay, ReplayClaim};
use crate::board::{Grid, Layout};
use crate::error::Result;
use crate::formats::text::{Line, invalid, is_space, lines, quote};

/// FreeSweeper's options that change what a click does.
const CHEATS: [&str; 7] =
    ["superclick", "superflag", "nono", "nonomouse", "elmartechnique", "autoflag", "lawnmower"];

/// What a word for the end of the game claims.
fn ending(word: &str) -> Option<ReplayClaim> {
    match word.to_ascii_lowercase().as_str() {
        "won" | "win" => Some(ReplayClaim::Won),
        "lost" | "loss" | "boom" | "blast" => Some(ReplayClaim::Lost),
        _ => None,
    }
}

/// A header line's name and value, in lower case.
fn setting(line: Line) -> Option<(String, String)> {
    let tidy = |text: &str| text.trim_matches(is_space).to_ascii_lowercase();
    line.text.split_once(':').map(|(name, value)| (tidy(name), tidy(value)))
}

/// Whether the start of a text has lines that only this format has.
pub(super) fn has_header(start: &str) -> bool {
    let names: Vec<String> = lines(start).filter_map(setting).map(|(name, _)| name).collect();
    let has = |wanted: &str| names.iter().any(|name| name == wanted);
    has("rawvf_version") || ["width", "height", "board"].into_iter().all(has)
}

pub(super) fn read(text: &str) -> Result<Replay> {
    let mut lines = lines(text);
    let (mut width, mut height, mut mines) = (None, None, None);
    let (mut cell_pixels, mut question_marks, mut claim) = (16, false, ReplayClaim::Nothing);
    let (mut mode, mut rilian_clicks, mut is_arbiter, mut version) =
        (Mode::Usual, false, false, String::new());
    let heading = loop {
        let line = lines.next().ok_or_else(|| invalid("this RAWVF replay has no `Board:` line"))?;
        let Some((name, value)) = setting(line) else { continue };
        let number =
            || value.parse().map_err(|_| line.error(format!("{} is not a whole number", quote(&value))));
        match (name.as_str(), value.as_str()) {
            ("board", _) => break line,
            ("width", _) => width = Some(number()?),
            ("height", _) => height = Some(number()?),
            ("mines", _) => mines = Some(number()?),
            ("squaresize", _) => cell_pixels = number()?,
            ("marks" | "questionmarks", _) => question_marks = value == "on",
            ("status", _) => claim = ending(&value).unwrap_or(claim),
            ("program", _) => is_arbiter = value.contains("arbiter"),
            ("version", _) => version = value,
            ("rilianclick" | "rilianclicks", "on") => rilian_clicks = true,
            ("mode", _) if !matches!(mode, Mode::OtherClicks(_)) => mode = Mode::named(&value),
            ("level", "marathon") => mode = Mode::OtherClicks("as a marathon of several boards".into()),
            (cheat, "on") if CHEATS.contains(&cheat) => {
                mode = Mode::OtherClicks(format!("with the cheat {cheat}"))
            }
            _ => {}
        }
    };
    let size =
        width.zip(height).ok_or_else(|| heading.error("`Width:` and `Height:` must come before the board"));
    let layout = board(size.and_then(|(width, height)| Grid::new(width, height))?, &mut lines)?;
    if let Some(mines) = mines.filter(|&mines| mines != layout.total()) {
        return Err(
            heading.error(format!("the board has {} mines, but `Mines:` says {mines}", layout.total()))
        );
    }
    let mut events = Vec::new();
    for line in lines {
        let mut words = line.text.split(is_space).filter(|word| !word.is_empty());
        // The end of the game may have a time or not.
        claim = words.clone().take(2).find_map(ending).unwrap_or(claim);
        // What happens on the board has no time, and follows from what the mouse does.
        let is_time = |word: &str| word.starts_with(|first: char| first.is_ascii_digit() || first == '-');
        if !words.next().is_some_and(is_time) {
            continue;
        }
        let action = match words.next().unwrap_or_default() {
            "lc" => Press(Left),
            "lr" => Release(Left),
            "rc" => Press(Right),
            "rr" => Release(Right),
            "mc" => Press(Middle),
            "mr" => Release(Middle),
            "sc" => ShiftPress,
            "mt" => {
                events.push(Event { action: SwitchMarks, cell: None });
                continue;
            }
            "mv" | "sx" | "sy" => continue,
            other if line.text.contains('(') => {
                return Err(line.error(format!("{} is not a mouse event", quote(other))));
            }
            _ => continue,
        };
        let point =
            point(line.text).ok_or_else(|| line.error("a mouse event needs its pixel, such as `(88 72)`"))?;
        events.push(Event::at(action, point, cell_pixels));
    }
    let habits = Habits { question_marks, rilian_clicks }.of_arbiter(if is_arbiter { &version } else { "" });
    Ok(Replay { habits, claim, mode, ..Replay::new(layout, question_marks, events) })
}

fn board<'a>(grid: Grid, lines: &mut impl Iterator<Item = Line<'a>>) -> Result<Layout> {
    let mut mines = Vec::new();
    for _ in 0..grid.height() {
        let line = lines.next().ok_or_else(|| invalid("this RAWVF replay is cut off in its board"))?;
        let row = line.text.trim_matches(is_space);
        if row.len() != grid.width() || row.contains(|symbol| !matches!(symbol, '*' | '0'..='8')) {
            return Err(line.error(format!(
                "{} is not a row of {} of `*` (a mine) and `0`",
                quote(row),
                grid.width()
            )));
        }
        mines.extend(row.bytes().map(|symbol| symbol == b'*'));
    }
    Layout::new(grid, mines)
}

fn point(line: &str) -> Option<[i64; 2]> {
    let (x, y) = line.split_once('(')?.1.split_once(')')?.0.trim().split_once(is_space)?;
    Some([x.parse().ok()?, y.trim().parse().ok()?])
}
