//! Hexcells' `.hexcells`: five lines of heading, then rows of two characters a place.
//!
//! A row is half a cell high, so a cell's neighbours are two rows above and below it, and one row off on either side.
//! Blue cells are the mines.

use serde_json::json;

use super::Level;
use crate::error::Result;
use crate::formats::text::{invalid, is_space, quote, syntax};

pub(super) const HEADER: &str = "Hexcells level v";
const HEADING_LINES: usize = 5;
/// The rows, and the places in each.
const SIDE: usize = 33;
/// The steps down and right to the neighbours of a cell, in order around it.
const RING: [(i32, i32); 6] = [(-2, 0), (-1, 1), (1, 1), (2, 0), (1, -1), (-1, -1)];

pub(super) fn read(text: &str) -> Result<Level> {
    let skipped = text.lines().take_while(|line| line.chars().all(is_space)).count();
    let lines = Vec::from_iter(text.trim_matches(is_space).lines().map(|line| line.trim_matches(is_space)));
    if lines.first().and_then(|line| line.strip_prefix(HEADER)) != Some("1") {
        return Err(syntax(skipped + 1, None, format!("a Hexcells level starts with \"{HEADER}1\"")));
    }
    if lines.len() != HEADING_LINES + SIDE {
        return Err(invalid(format!(
            "a Hexcells level has {HEADING_LINES} lines of heading and {SIDE} rows, and this has {} lines; give each \
             level of a pack a file of its own",
            lines.len()
        )));
    }
    let (mut level, mut clues) = (Level { title: lines[1].into(), ..Level::default() }, Vec::new());
    for (row, line) in (0..).zip(&lines[HEADING_LINES..]) {
        let fault = |column, why| syntax(skipped + HEADING_LINES + 1 + row as usize, column, why);
        let symbols = Vec::from_iter(line.chars());
        if symbols.len() != 2 * SIDE {
            return Err(fault(None, format!("a row has {} characters, not {}", 2 * SIDE, symbols.len())));
        }
        for (col, &[kind, mark]) in (0..).zip(symbols.as_chunks::<2>().0) {
            let column = Some(2 * col as usize + 1);
            match (kind, mark) {
                ('o' | 'O', '.' | '+' | 'c' | 'n') | ('x' | 'X', '.' | '+') => {
                    let at = [f64::from(col), f64::from(row) / 2.0];
                    level.add_cell(&name(row, col), Some(at), matches!(kind, 'x' | 'X'), kind.is_uppercase());
                }
                ('\\' | '|' | '/', '.' | '+' | 'c' | 'n') | ('.', '.') => {}
                _ => {
                    return Err(fault(
                        column,
                        format!("{} is no cell or line", quote(&format!("{kind}{mark}"))),
                    ));
                }
            }
            clues.extend((mark != '.').then(|| ((row, col), kind, mark, fault(column, untrue(mark)))));
        }
    }
    for (place, kind, mark, fault) in clues {
        add_clue(&mut level, place, kind, mark).then_some(()).ok_or(fault)?;
    }
    level.mines = Some(level.count(level.solution.keys()));
    Ok(level)
}

fn name(row: i32, col: i32) -> String {
    format!("{row},{col}")
}

fn untrue(mark: char) -> String {
    format!(
        "this clue says that its blue cells are {}consecutive, which is untrue",
        if mark == 'n' { "not " } else { "" }
    )
}

/// Adds the constraints of one clue, and says whether its mark is true.
fn add_clue(level: &mut Level, (row, col): (i32, i32), kind: char, mark: char) -> bool {
    let line = |right: i32| Vec::from_iter((1..SIDE as i32).map(|down| (down, down * right)));
    let steps = match kind {
        'o' | 'O' => RING.to_vec(),
        'x' | 'X' => {
            let mut near = Vec::from_iter(RING.iter().flat_map(|a| RING.map(|b| (a.0 + b.0, a.1 + b.1))));
            near.sort_unstable();
            near.dedup();
            near.retain(|&step| step != (0, 0));
            near
        }
        '\\' => line(1),
        '|' => line(0),
        _ => line(-1),
    };
    let places = steps.into_iter().map(|(down, right)| name(row + down, col + right));
    let (slots, cells): (Vec<usize>, Vec<String>) =
        places.enumerate().filter(|it| level.solution.contains_key(&it.1)).unzip();
    let (own, mines) = (name(row, col), level.count(&cells));
    let after = kind.is_alphabetic().then_some(own.as_str());
    let title = format!("{} {own}", if after.is_some() { "cell" } else { "line" });
    level.add_count(&title, after, &cells);
    if mark == '+' {
        return true;
    }
    let title = format!("{title} ({}consecutive)", if mark == 'n' { "not " } else { "" });
    let blue = Vec::from_iter((0..cells.len()).filter(|&at| level.count([&cells[at]]) == 1));
    if after.is_some() {
        // Each place of the ring is a bit of the sum. A place with no cell breaks a run.
        let is_run = |bits: u32| (bits & !(bits << 1 | bits >> 5)).count_ones() <= 1;
        let weights = Vec::from_iter(slots.iter().map(|&slot| 1u32 << slot));
        let present: u32 = weights.iter().sum();
        let is_allowed = |&bits: &u32| {
            bits & !present == 0 && bits.count_ones() as usize == mines && is_run(bits) == (mark == 'c')
        };
        let sums = Vec::from_iter((0..64).filter(is_allowed));
        level
            .constraints
            .push(json!({ "name": title, "after": after, "cells": cells, "weights": weights, "sum": sums }));
        return is_allowed(&blue.iter().map(|&at| weights[at]).sum());
    }
    // Along a line, places with no cell are passed over.
    for first in 0..(cells.len() + 1).saturating_sub(mines.max(1)) {
        let (run, beyond) = cells[first..].split_at(mines.max(1));
        if mark == 'n' {
            level.constraints.push(json!({ "name": title, "cells": run, "max": mines.saturating_sub(1) }));
        } else if mines > 1 && !beyond.is_empty() {
            // A blue cell here leaves none beyond the run that it would start.
            let (cells, weights) =
                ([&run[..1], beyond].concat(), [vec![mines], vec![1; beyond.len()]].concat());
            level
                .constraints
                .push(json!({ "name": title, "cells": cells, "weights": weights, "max": mines }));
        }
    }
    blue.windows(2).all(|pair| pair[0] + 1 == pair[1]) == (mark == 'c')
}
