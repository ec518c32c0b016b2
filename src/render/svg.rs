//! The heat map as SVG.
//!
//! No meaning rests on hue: risk runs from light to dark, and every cell has its number or a sign.

#[cfg(feature = "cli")]
mod correlations;
mod drawing;
pub(super) mod frames;
mod geometry;
mod legend;
pub(super) mod scatter;

use std::fmt::Write;
use std::mem::{Discriminant, discriminant};

use rustc_hash::FxHashMap;

#[cfg(feature = "cli")]
pub(crate) use self::correlations::correlations;
pub(crate) use self::drawing::Drawing;
use self::geometry::Geometry;
pub(super) use self::legend::board_name;
use super::derivation::letter;
use super::percent;
use crate::proof::Explanation;
use crate::{Analysis, Cell, Error, Position, Result, Status, Tile};

/// The most cells of a picture. Each takes about 200 bytes, and browsers give up well before a million.
const MAX_CELLS: usize = 250_000;

/// The colours of risks from 0 to 1, evenly spaced and ever darker.
const RAMP: [[u8; 3]; 5] = [[255, 250, 214], [253, 205, 110], [236, 135, 48], [172, 68, 18], [96, 32, 10]];
/// The same for correlations from 0 down to -1.
const OPPOSED_RAMP: [[u8; 3]; 5] =
    [[255, 250, 214], [176, 212, 214], [98, 160, 205], [38, 96, 165], [14, 42, 96]];
/// The risk from which white text has the better contrast.
const DARK_FROM: f64 = 0.62;

/// What a cell is drawn as.
#[derive(Clone, Copy, PartialEq)]
enum Face {
    Clue(u8),
    /// Open, with no number.
    Blank,
    /// A trusted flag, or a mine that the position gives.
    Given,
    Safe,
    Mine,
    Risk(f64),
    /// How a mine here goes with one on a chosen cell, from -1 to 1.
    Correlation(f64),
    /// Hidden, with no probability worked out.
    Unknown,
}

/// What a picture adds to the heat map, by cell.
#[derive(Default)]
struct Highlights {
    classes: FxHashMap<Cell, &'static str>,
    letters: FxHashMap<Cell, String>,
}

impl Analysis {
    /// The heat map of `position`, which this is the analysis of, as an SVG document.
    ///
    /// # Errors
    /// If the board has more than 250,000 cells, or is not the one that was analysed.
    pub fn to_svg(&self, position: &Position) -> Result<String> {
        draw(position, self, Highlights::default())
    }
}

impl Explanation {
    /// The heat map as an SVG document. For one forced cell, the clues of its proof are lit, and
    /// the cells have the letters of the last step.
    ///
    /// # Errors
    /// If the board has more than 250,000 cells.
    pub fn to_svg(&self) -> Result<String> {
        let mut marks = Highlights::default();
        if let Some(cell) = self.focus {
            let clues = self.steps().iter().flat_map(|step| &step.clues);
            marks.classes.extend(clues.map(|&clue| (clue, "earlier")));
            marks
                .classes
                .extend(self.steps().last().iter().flat_map(|step| &step.clues).map(|&clue| (clue, "lit")));
            marks.classes.insert(cell, "chosen");
        }
        if self.focus.is_some() || self.contradiction().is_some() {
            let lettered = self.replay(|knowledge, step| step.lettered(knowledge)).pop().unwrap_or_default();
            marks
                .letters
                .extend((0..).zip(lettered).map(|(at, cell)| (self.position.grid().cell(cell), letter(at))));
        }
        draw(&self.options.with_prior(&self.position), self.analysis(), marks)
    }
}

/// Fails if `position` is too large to draw.
pub(crate) fn check_size(position: &Position) -> Result<()> {
    match position.grid().area() {
        ..=MAX_CELLS => Ok(()),
        cells => Err(Error::Invalid(format!(
            "a picture can have {MAX_CELLS} cells (500x500), and this board has {cells}"
        ))),
    }
}

/// What each cell of a position is drawn as. Cells are row-by-row indices.
struct HeatMap<'a> {
    position: &'a Position,
    geometry: Geometry,
    faces: Vec<Face>,
    marks: Highlights,
    /// The safest guess, if no cell is safe.
    ringed: Option<usize>,
}

impl<'a> HeatMap<'a> {
    fn new(position: &'a Position, analysis: &Analysis, mut marks: Highlights) -> Result<Self> {
        check_size(position)?;
        let grid = position.grid();
        if analysis.grid() != grid {
            return Err(Error::Invalid("the analysis is of another board".into()));
        }
        if let Status::Inconsistent(conflict) = analysis.status() {
            marks.classes.extend(conflict.cells().iter().map(|&cell| (cell, "lit")));
        }
        let faces = faces(position, analysis);
        let safest = analysis.safest().map(|cell| grid.index(cell));
        let ringed = safest.filter(|&index| matches!(faces[index], Face::Risk(_)));
        Ok(Self { position, geometry: Geometry::new(grid), faces, marks, ringed })
    }

    fn key(&self) -> Vec<legend::KeyEntry> {
        legend::entries(&self.faces, &self.marks, self.ringed.is_some())
    }

    fn class(&self, index: usize) -> &'static str {
        self.marks.classes.get(&self.position.grid().cell(index)).unwrap_or(&"")
    }

    /// What is drawn over a cell's face.
    fn signs(&self, index: usize) -> [&'static str; 2] {
        let is_ignored = self.position.tiles()[index] == Tile::Flag && self.faces[index] != Face::Given;
        [if is_ignored { IGNORED_FLAG } else { "" }, if self.ringed == Some(index) { RING } else { "" }]
    }
}

fn draw(position: &Position, analysis: &Analysis, marks: Highlights) -> Result<String> {
    let map = HeatMap::new(position, analysis, marks)?;
    let caption = legend::caption(position, analysis);
    let (legend, width, height) = legend::draw(&map.geometry, &caption, map.key());
    let mut svg = opening(&map.geometry.axes(), &caption, width, height);
    for (index, (cell, &face)) in position.grid().cells().zip(&map.faces).enumerate() {
        let title = super::html::escape(&face.description());
        let mut extra = format!("<title>{cell}: {title}</title>{}", map.signs(index).concat());
        if let Some(letter) = map.marks.letters.get(&cell) {
            let _ = write!(extra, r#"<text class="letter" x="-9" y="-6">{letter}</text>"#);
        }
        svg += &face.draw(&map.geometry, map.geometry.centre(cell), map.class(index), &extra);
    }
    Ok(svg + "</g>\n" + &legend + "</svg>\n")
}

/// A picture up to its first cell.
fn opening(axes: &str, caption: &str, width: usize, height: usize) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"board\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\">\n<title>{caption}</title>\n<style>\n{}</style>\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{}<g class=\"cells\">\n",
        include_str!("svg/style.css"),
        axes
    )
}

/// Marks the safest guess.
const RING: &str = r#"<circle class="ring" r="13"/>"#;
const IGNORED_FLAG: &str = r#"<path class="sign" d="M6-12h6l-6 5z"/>"#;

fn faces(position: &Position, analysis: &Analysis) -> Vec<Face> {
    let face = |(cell, tile): (Cell, &Tile)| match (tile, analysis.probability(cell)) {
        (Tile::Open(clue), _) => Face::Clue(*clue),
        (Tile::Safe, _) => Face::Blank,
        (Tile::Mine, _) | (Tile::Flag, None | Some(1.)) => Face::Given,
        (_, risk) => risk.map_or(Face::Unknown, Face::Risk),
    };
    let mut faces: Vec<Face> = position.grid().cells().zip(position.tiles()).map(face).collect();
    for forced in analysis.forced() {
        faces[position.grid().index(forced.cell)] = if forced.mine { Face::Mine } else { Face::Safe };
    }
    faces
}

impl Face {
    fn description(self) -> String {
        match self {
            Self::Clue(clue) => format!("a clue of {clue}"),
            Self::Blank => "given as safe".into(),
            Self::Given => "given as a mine".into(),
            Self::Safe => "forced safe".into(),
            Self::Mine => "a forced mine".into(),
            Self::Risk(risk) => percent(risk) + " chance of a mine",
            Self::Correlation(value) => format!("a correlation of {value:.4}"),
            Self::Unknown => "hidden".into(),
        }
    }

    /// The face as a value that can be hashed.
    fn bits(self) -> (Discriminant<Self>, u64) {
        let value = match self {
            Self::Clue(clue) => clue.into(),
            Self::Risk(value) | Self::Correlation(value) => value.to_bits(),
            _ => 0,
        };
        (discriminant(&self), value)
    }

    fn draw(self, geometry: &Geometry, (x, y): (usize, usize), class: &str, extra: &str) -> String {
        let (class, content) = self.look(geometry, class, extra);
        format!("<g class=\"{class}\" transform=\"translate({x} {y})\">{content}</g>\n")
    }

    /// The class and the content of the cell's group, whose first child is its outline.
    fn look(self, geometry: &Geometry, class: &str, extra: &str) -> (String, String) {
        let sign = |path: &str| format!(r#"<path class="sign" d="{path}"/>"#);
        let (kind, content) = match self {
            Self::Clue(0) => ("clue zero", r#"<text y="6">0</text>"#.into()),
            Self::Clue(clue) => ("clue", format!(r#"<text y="6">{clue}</text>"#)),
            Self::Blank => ("clue zero", r#"<text y="6">S</text>"#.into()),
            Self::Given => ("given", sign("M-4 8V-8L7-3.5-4 1")),
            Self::Safe => ("safe", sign("M-6 1l4 5 9-11")),
            Self::Mine => ("mine", sign("M-8 0H8M0-8V8M-6-6 6 6M6-6-6 6M4 0A4 4 0 1 0-4 0 4 4 0 1 0 4 0")),
            Self::Risk(risk) => (
                if risk < DARK_FROM { "risk" } else { "risk dark" },
                format!(r#"<text y="4">{}%</text>"#, rounded(risk)),
            ),
            Self::Correlation(value) => (
                if value.abs() < DARK_FROM { "risk" } else { "risk dark" },
                format!(r#"<text y="4">{:+}</text>"#, (value * 100.).round() as i32).replace("+0<", "0<"),
            ),
            Self::Unknown => ("unknown", String::new()),
        };
        let fill = match self {
            Self::Correlation(value @ ..0.0) => format!(r#" fill="{}""#, colour(&OPPOSED_RAMP, -value)),
            Self::Risk(value) | Self::Correlation(value) => format!(r#" fill="{}""#, colour(&RAMP, value)),
            _ => String::new(),
        };
        let tile = format!(r#"<path class="tile" d="{}"{fill}/>"#, geometry.outline());
        (format!("{kind} {class}").trim_end().into(), tile + &content + extra)
    }
}

/// A whole percentage that never passes for a certainty.
fn rounded(risk: f64) -> String {
    match (risk * 100.).round() as u8 {
        0 => "&lt;1".into(),
        100 => "&gt;99".into(),
        whole => whole.to_string(),
    }
}

/// Cells that show the same percentage have the same colour.
fn colour(ramp: &[[u8; 3]; 5], risk: f64) -> String {
    let along = (risk.clamp(0., 1.) * 100.).round() / 100. * (RAMP.len() - 1) as f64;
    let from = (along as usize).min(RAMP.len() - 2);
    let [red, green, blue] = [0, 1, 2].map(|channel| {
        let (start, end) = (f64::from(ramp[from][channel]), f64::from(ramp[from + 1][channel]));
        (start + (end - start) * (along - from as f64)).round() as u8
    });
    format!("#{red:02x}{green:02x}{blue:02x}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_stop_of_the_ramp_is_darker_in_every_channel_so_that_hue_is_never_needed() {
        assert!(RAMP.windows(2).all(|pair| (0..3).all(|channel| pair[0][channel] > pair[1][channel])));
    }

    #[test]
    fn a_risk_is_never_rounded_to_a_certainty() {
        assert_eq!([1e-9, 0.2, 0.9999].map(rounded), ["&lt;1", "20", "&gt;99"]);
    }
}
