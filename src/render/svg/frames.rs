//! The heat map in pieces, for a page that shows many positions of one board in turn.
//!
//! A *frame* is a position as one character a cell. Each character stands for a kind of cell of the *stage*.

use super::{Drawing, Face, Highlights, legend};
use crate::board::{Grid, Position, Tile};

/// The character of the first kind.
const FIRST: u8 = b'0';
/// Where the risks start among the kinds. They are in whole percent.
const RISKS: u8 = 12;

/// A drawing with no cells yet, and with every kind of cell that a frame may hold. The key has a label for each mark.
pub(crate) fn stage(grid: Grid, labels: &[&'static str]) -> Drawing {
    let risks = (0..=100).map(|percent| Face::Risk(f64::from(percent) / 100.0));
    let all = (0..=8).map(Face::Clue).chain([Face::Unknown, Face::Safe, Face::Mine]).chain(risks);
    let mut key = legend::entries(&[Face::Safe, Face::Mine, Face::Risk(0.5)], &Highlights::default(), false);
    let marks = ["chosen", "better", "fatal"].into_iter().zip(labels.iter().copied());
    key.splice(
        ..0,
        marks.map(|(class, label)| legend::KeyEntry { face: Face::Unknown, class, sign: "", label }),
    );
    Drawing::of_faces(grid, all, key)
}

/// `risks` are by cell, and exactly 0 or 1 only where it is forced. One that is not known is NaN.
pub(crate) fn frame(position: &Position, risks: Option<&[f64]>) -> String {
    let face = |(index, &tile): (usize, &Tile)| match (
        tile,
        risks.map(|risks| risks[index]).filter(|risk| !risk.is_nan()),
    ) {
        (Tile::Open(clue), _) => clue,
        (_, None) => 9,
        (_, Some(0.0)) => 10,
        (_, Some(1.0)) => 11,
        (_, Some(risk)) => RISKS + (100.0 * risk).round() as u8,
    };
    position.tiles().iter().enumerate().map(|cell| char::from(FIRST + face(cell))).collect()
}
