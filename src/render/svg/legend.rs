//! The caption and the key under a picture.

use std::fmt::Write;

use super::geometry::{Geometry, LEFT, PITCH};
use super::{Face, Highlights, RING};
use crate::wording::counted;
use crate::{Analysis, Position, Status, Topology};

/// The width of a small board's picture, and a generous width of one character.
const LEAST_WIDTH: usize = 420;
const CHARACTER: usize = 7;

/// The size, the prior, the topology and what is assumed, and a warning if the analysis is an estimate.
pub fn board_name(position: &Position, analysis: &Analysis) -> String {
    let grid = position.grid();
    let mut parts = vec![format!("{}x{}", grid.width(), grid.height())];
    parts.extend(position.mines().map(|mines| counted(mines, "mine")));
    parts.extend(position.density().map(|density| format!("density {density}")));
    parts.extend(match grid.topology() {
        Topology::Square => None,
        Topology::Torus => Some("the edges wrap".into()),
        Topology::Hex => Some("hexagonal".into()),
        Topology::Knight => Some("clues count knight's moves".into()),
    });
    parts.extend(crate::render::conditions(position).chain(analysis.estimate_note()));
    parts.join(", ")
}

pub fn caption(position: &Position, analysis: &Analysis) -> String {
    let finding = match analysis.status() {
        Status::Inconsistent(conflict) if conflict.total() => ": no layout fits this total",
        Status::Inconsistent(_) => ": no layout fits",
        Status::Partial(_) => ": partial, as a limit was reached, so only what was proved is shown",
        Status::Ok | Status::Estimated(_) => "",
    };
    board_name(position, analysis) + finding
}

/// A sample in the key.
pub struct KeyEntry {
    pub face: Face,
    pub class: &'static str,
    pub sign: &'static str,
    pub label: &'static str,
}

/// A sample of each thing that the picture holds.
pub fn entries(faces: &[Face], marks: &Highlights, has_ring: bool) -> Vec<KeyEntry> {
    let marked = |class| marks.classes.values().any(|&other| other == class);
    let risks = faces.iter().any(|face| matches!(face, Face::Risk(_)));
    let entries = [
        (faces.contains(&Face::Safe), Face::Safe, "", "", "forced safe"),
        (faces.contains(&Face::Mine), Face::Mine, "", "", "forced mine"),
        (faces.contains(&Face::Given), Face::Given, "", "", "flag"),
        (faces.contains(&Face::Blank), Face::Blank, "", "", "given as safe"),
        (faces.contains(&Face::Unknown), Face::Unknown, "", "", "hidden"),
        (risks, Face::Risk(0.1), "", "", ""),
        (risks, Face::Risk(0.5), "", "", ""),
        (risks, Face::Risk(0.9), "", "", "chance of a mine"),
        (has_ring, Face::Unknown, "", RING, "safest guess"),
        (marked("lit"), Face::Clue(1), "lit", "", "used in the proof"),
        (marked("earlier"), Face::Clue(1), "earlier", "", "in earlier steps"),
    ];
    let held = entries.into_iter().filter(|entry| entry.0);
    held.map(|(_, face, class, sign, label)| KeyEntry { face, class, sign, label }).collect()
}

/// The caption and the key, with the picture's width and height.
pub fn draw(geometry: &Geometry, caption: &str, entries: Vec<KeyEntry>) -> (String, usize, usize) {
    let (right, bottom) = geometry.corner();
    let width = (right + 10).max(LEAST_WIDTH).max(LEFT + caption.len() * CHARACTER);
    let mut svg = format!(
        "<g class=\"legend\">\n<text class=\"label\" x=\"{LEFT}\" y=\"{}\">{caption}</text>\n",
        bottom + 22
    );
    let (mut x, mut y) = (LEFT, bottom + 50);
    for KeyEntry { face, class, sign, label } in entries {
        let room = if label.is_empty() { PITCH } else { PITCH + 8 + label.len() * CHARACTER };
        // The samples of the ramp stay on one line with their label.
        let needed = if face == Face::Risk(0.1) { 3 * PITCH + 120 } else { room };
        if x + needed > width {
            (x, y) = (LEFT, y + PITCH + 6);
        }
        svg += &face.draw(geometry, (x + PITCH / 2, y), class, sign);
        if !label.is_empty() {
            let _ =
                writeln!(svg, r#"<text class="label" x="{}" y="{}">{label}</text>"#, x + PITCH + 4, y + 4);
        }
        x += room;
    }
    (svg + "</g>\n", width, y + PITCH / 2 + 10)
}
