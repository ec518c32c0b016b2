//! What is left to play of a position, and the games of their own that it falls into.

use crate::analysis::Options;
use crate::board::{Position, Tile};
use crate::error::Result;

/// Undecided cells, in order, with their mines if there is a total.
pub(super) type Region = (Vec<usize>, Option<usize>);

/// What is left to play of a position, or of one of its regions. A safe cell that has something to tell becomes
/// `Safe`. Every cell that can tell nothing becomes a mine, so positions that differ in a finished part are the same.
pub(super) fn rest_of(position: &Position, risks: &[f64], region: Option<&Region>) -> Position {
    let (grid, mut rest) = (position.grid(), Position::hidden(position.grid(), None));
    let is_kept = |cell: usize| region.is_none_or(|(cells, _)| cells.binary_search(&cell).is_ok());
    let is_hidden = |cell: usize| risks[cell] > 0.0 && risks[cell] < 1.0 && is_kept(cell);
    let is_mine = |cell: usize| {
        risks[cell] == 1.0
            || !is_hidden(cell) && {
                let can_tell = risks[cell] == 0.0 || matches!(position.tiles()[cell], Tile::Open(_));
                !can_tell || !grid.neighbours(cell).into_iter().any(is_hidden)
            }
    };
    let is_new = |&cell: &usize| risks[cell] != 1.0 && is_mine(cell);
    for cell in (0..risks.len()).filter(|&cell| !is_hidden(cell)) {
        let tile = match position.tiles()[cell] {
            _ if is_mine(cell) => Tile::Mine,
            Tile::Open(number) => {
                Tile::Open(number + grid.neighbours(cell).into_iter().filter(is_new).count() as u8)
            }
            _ => Tile::Safe,
        };
        rest.set(cell, tile);
    }
    let found = || risks.iter().filter(|&&risk| risk == 1.0).count();
    let total =
        region.map_or_else(|| Some(position.mines()? - found()), |it| it.1).map(|it| it + walls(&rest));
    rest.with_mines(total)
}

/// The regions of such a rest, unless it is in one piece. No number can link one to another, and nor can the total, so
/// the chance of winning is the product of theirs. Pieces stay together unless a count proves their mines fixed.
pub(super) fn regions(rest: &Position, options: &Options) -> Result<Vec<Region>> {
    let (tiles, mut seen, mut pieces) = (rest.tiles(), vec![false; rest.tiles().len()], Vec::new());
    for start in (0..tiles.len()).filter(|&cell| tiles[cell] == Tile::Hidden) {
        let (mut waiting, mut piece) = (vec![start], Vec::new());
        while let Some(cell) = waiting.pop() {
            if tiles[cell] != Tile::Mine && !std::mem::replace(&mut seen[cell], true) {
                let is_linked = |&other: &usize| tiles[cell] == Tile::Hidden || tiles[other] == Tile::Hidden;
                waiting.extend(rest.grid().neighbours(cell).into_iter().filter(is_linked));
                piece.extend((tiles[cell] == Tile::Hidden).then_some(cell));
            }
        }
        pieces.extend((!piece.is_empty()).then_some(piece));
    }
    let (mut regions, mut linked) = (Vec::new(), (Vec::new(), rest.mines().map(|mines| mines - walls(rest))));
    if pieces.len() > 1 {
        let compiled = rest.compile(options)?;
        for piece in pieces {
            match (&mut linked.1, compiled.mines_in(piece.iter().copied())?.as_ref().map(|it| it.outcomes()))
            {
                (None, _) => regions.push((piece, None)),
                (Some(left), Ok(&[mines])) => {
                    *left -= mines;
                    regions.push((piece, Some(mines)));
                }
                _ => linked.0.extend(piece),
            }
        }
    }
    regions.extend((!linked.0.is_empty()).then_some(linked));
    regions.iter_mut().for_each(|region| region.0.sort_unstable());
    Ok(regions)
}

fn walls(rest: &Position) -> usize {
    rest.tiles().iter().filter(|&&tile| tile == Tile::Mine).count()
}
