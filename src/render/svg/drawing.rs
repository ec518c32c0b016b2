//! The heat map in parts, for a page that draws only the cells in view. `html/drawing.ts` reads it.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::geometry::{Geometry, PITCH};
use super::{Face, HeatMap, Highlights, legend};
use crate::render::Distinct;
use crate::{Analysis, Grid, Position, Result, Status, Tile, Topology};

/// Cells are row-by-row indices.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Drawing {
    width: usize,
    height: usize,
    pitch: usize,
    row_pitch: usize,
    shift: usize,
    wraps: bool,
    key: String,
    /// The class and the content of each distinct group.
    looks: Vec<(String, String)>,
    /// Each distinct kind of cell: its look and its description.
    kinds: Vec<(usize, String)>,
    cells: Vec<usize>,
    frontier: Vec<usize>,
    start: usize,
}

impl Drawing {
    pub fn new(position: &Position, analysis: &Analysis) -> Result<Self> {
        let (grid, map) = (position.grid(), HeatMap::new(position, analysis, Highlights::default())?);
        let (mut looks, mut kinds, mut kind_of) = (Distinct::default(), Vec::new(), FxHashMap::default());
        let kind = |index: usize| {
            let (face, class, signs) = (map.faces[index], map.class(index), map.signs(index));
            *kind_of.entry((face.bits(), class, signs)).or_insert_with(|| {
                kinds.push((
                    looks.number(face.look(&map.geometry, class, &signs.concat())),
                    worded(&face.description(), face, analysis),
                ));
                kinds.len() - 1
            })
        };
        let cells = (0..grid.area()).map(kind).collect();
        let frontier = frontier(&map, analysis);
        // The safest cell may lie deep in the interior, where there is nothing to see.
        let safest = analysis.safest().map(|cell| grid.index(cell));
        let risk = |&index: &usize| match map.faces[index] {
            Face::Safe => 0.0,
            Face::Risk(risk) => risk,
            _ => 1.0,
        };
        let start = frontier.iter().copied().min_by(|a, b| risk(a).total_cmp(&risk(b))).or(safest);
        Ok(Self {
            key: key(&map.geometry, map.key(), |label, face| worded(label, face, analysis)),
            looks: looks.into_values(),
            kinds,
            cells,
            frontier,
            start: start.unwrap_or(0),
            ..Self::of_faces(grid, [], Vec::new())
        })
    }

    /// A drawing whose kinds are these faces, and whose cells a script fills in.
    pub(super) fn of_faces(
        grid: Grid,
        faces: impl IntoIterator<Item = Face>,
        entries: Vec<legend::KeyEntry>,
    ) -> Self {
        let geometry = Geometry::new(grid);
        let looks: Vec<_> = faces.into_iter().map(|face| face.look(&geometry, "", "")).collect();
        Self {
            width: grid.width(),
            height: grid.height(),
            pitch: PITCH,
            row_pitch: geometry.row_pitch(),
            shift: geometry.shift(),
            wraps: grid.topology() == Topology::Torus,
            key: key(&geometry, entries, |label, _| label.into()),
            kinds: (0..looks.len()).map(|look| (look, String::new())).collect(),
            looks,
            ..Self::default()
        }
    }
}

/// Words about a face, which must not let an estimate pass for an exact chance.
fn worded(words: &str, face: Face, analysis: &Analysis) -> String {
    let is_estimate = matches!(face, Face::Risk(_)) && analysis.estimated_error().is_some();
    words.to_owned() + if is_estimate { ", estimated" } else { "" }
}

/// The cells of a conflict, or else those that are forced safe or undecided beside a clue.
fn frontier(map: &HeatMap, analysis: &Analysis) -> Vec<usize> {
    let (grid, tiles) = (map.position.grid(), map.position.tiles());
    if let Status::Inconsistent(conflict) = analysis.status() {
        return conflict.cells().iter().map(|&cell| grid.index(cell)).collect();
    }
    let matters = |&index: &usize| match map.faces[index] {
        Face::Safe => true,
        Face::Risk(_) | Face::Unknown => {
            grid.neighbours(index).into_iter().any(|near| matches!(tiles[near], Tile::Open(_)))
        }
        _ => false,
    };
    (0..grid.area()).filter(matters).collect()
}

/// The key as the items of a list. The samples that have no label of their own share the next one's item.
fn key(geometry: &Geometry, entries: Vec<legend::KeyEntry>, word: impl Fn(&str, Face) -> String) -> String {
    let mut key = String::new();
    let mut samples = String::new();
    for legend::KeyEntry { face, class, sign, label } in entries {
        let sample = face.draw(geometry, (0, 0), class, sign);
        samples +=
            &format!(r#"<svg class="board" viewBox="-17 -17 34 34" aria-hidden="true">{sample}</svg>"#);
        if !label.is_empty() {
            let label = word(label, face);
            key += &format!("<li>{}<span>{label}</span></li>", std::mem::take(&mut samples));
        }
    }
    key
}
