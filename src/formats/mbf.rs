//! The layouts of Minesweeper X and Arbiter (MBF, ABF), and the same bytes as hexadecimal text:
//! width, height, a big-endian count of two bytes, then an x and a y for each mine.

use super::text::{Line, invalid, is_space, lines, quote};
use crate::board::{Cell, Grid, Layout};
use crate::error::Result;
use crate::wording::counted;

/// Whether the length of `bytes` is the one that their count of mines calls for.
fn is_whole(bytes: &[u8]) -> bool {
    matches!(*bytes, [1..=255, 1..=255, high, low, ref mines @ ..]
        if mines.len() == 2 * usize::from(u16::from_be_bytes([high, low])))
}

/// To pass by chance, a text would have to give its own length and repeat no pair of characters.
pub(super) fn is_mbf(bytes: &[u8]) -> bool {
    is_whole(bytes) && read(bytes).is_ok()
}

pub(super) fn read(bytes: &[u8]) -> Result<Layout> {
    let [width, height, high, low, ref places @ ..] = *bytes else {
        return Err(invalid(format!("an MBF layout has at least 4 bytes, but this has {}", bytes.len())));
    };
    let grid = Grid::new(width.into(), height.into())?;
    let count = usize::from(u16::from_be_bytes([high, low]));
    if places.len() != 2 * count {
        let (mines, needed, found) = (counted(count, "mine"), 4 + 2 * count, bytes.len());
        return Err(invalid(format!("an MBF layout of {mines} has {needed} bytes, but this has {found}")));
    }
    let mut mines = vec![false; grid.area()];
    for (place, number) in places.chunks(2).zip(1..) {
        let cell = Cell::new(place[1].into(), place[0].into());
        let index = grid.checked_index(cell).map_err(|why| invalid(format!("mine {number}: {why}")))?;
        if std::mem::replace(&mut mines[index], true) {
            return Err(invalid(format!("mine {number}: cell {cell} is listed twice")));
        }
    }
    Layout::new(grid, mines)
}

pub(super) fn write(layout: &Layout) -> Result<Vec<u8>> {
    let grid = layout.grid();
    let (Ok(width), Ok(height)) = (u8::try_from(grid.width()), u8::try_from(grid.height())) else {
        return Err(invalid("MBF holds boards up to 255x255"));
    };
    let mut bytes = vec![width, height];
    bytes.extend((layout.total() as u16).to_be_bytes());
    let mines = grid.cells().zip(layout.mines()).filter(|(_, mine)| **mine);
    bytes.extend(mines.flat_map(|(cell, _)| [cell.col as u8, cell.row as u8]));
    Ok(bytes)
}

fn from_hex<'a>(lines: impl IntoIterator<Item = Line<'a>>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for line in lines {
        for word in line.text.split(is_space) {
            let wrong =
                |_| line.error(format!("{} is not hexadecimal bytes such as `1e 10 00 63`", quote(word)));
            bytes.extend(hex::decode(word.strip_prefix("0x").unwrap_or(word)).map_err(wrong)?);
        }
    }
    Ok(bytes)
}

fn content(text: &str) -> impl Iterator<Item = Line<'_>> {
    lines(text).filter(|line| !line.is_comment())
}

/// Whether `text` is one layout in hex. A short run of digits is more likely a row of clues.
pub(super) fn is_hex(text: &str) -> bool {
    let could_be_clues = text.trim().bytes().all(|byte| matches!(byte, b'0'..=b'8' | b'F' | b'\r' | b'\n'));
    from_hex(content(text)).is_ok_and(|bytes| is_mbf(&bytes) && (!could_be_clues || bytes.len() > 6))
}

/// Whether `text` has a layout a line, rather than one that is wrapped over all the lines.
pub(super) fn is_list(text: &str) -> bool {
    let is_layout = |line| from_hex([line]).is_ok_and(|bytes| is_whole(&bytes));
    !from_hex(content(text)).is_ok_and(|bytes| is_whole(&bytes)) && content(text).any(is_layout)
}

pub(super) fn read_hex(text: &str) -> Result<Layout> {
    read(&from_hex(content(text))?)
}

pub(super) fn write_hex(layout: &Layout) -> Result<String> {
    Ok(write(layout)?.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" ") + "\n")
}
