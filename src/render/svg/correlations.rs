//! A picture of how every cell goes with one.

use super::legend::{self, KeyEntry};
use super::{Face, Geometry, Highlights, opening};
use crate::{Position, Tile};

/// `risks` and `values` are by cell: its probability, and its correlation with `chosen`, which is NaN if there is none.
pub(crate) fn correlations(position: &Position, risks: &[f64], chosen: usize, values: &[f64]) -> String {
    let face = |(index, tile): (usize, &Tile)| match (tile, risks[index]) {
        (Tile::Open(clue), _) => Face::Clue(*clue),
        (Tile::Safe, _) => Face::Blank,
        (Tile::Mine | Tile::Flag, 1.0) => Face::Given,
        (_, 1.0) => Face::Mine,
        (_, 0.0) => Face::Safe,
        _ if values[index].is_nan() => Face::Unknown,
        _ => Face::Correlation(values[index]),
    };
    let (grid, faces) = (position.grid(), Vec::from_iter(position.tiles().iter().enumerate().map(face)));
    let remark = if values[chosen].is_nan() { ": none, as it is certain" } else { ", in hundredths" };
    let (geometry, caption) =
        (Geometry::new(grid), format!("Correlation with a mine on {}{remark}", grid.cell(chosen)));
    let mut key = legend::entries(&faces, &Highlights::default(), false);
    for (value, label) in [(-0.8, "opposed"), (0.0, "unrelated"), (0.8, "alike")] {
        key.push(KeyEntry { face: Face::Correlation(value), class: "", sign: "", label });
    }
    let (legend, width, height) = legend::draw(&geometry, &caption, key);
    let mut svg = opening(&geometry.axes(), &caption, width, height);
    for (index, (cell, face)) in grid.cells().zip(faces).enumerate() {
        let title = format!("<title>{cell}: {}</title>", face.description());
        svg +=
            &face.draw(&geometry, geometry.centre(cell), if index == chosen { "chosen" } else { "" }, &title);
    }
    svg + "</g>\n" + &legend + "</svg>\n"
}
