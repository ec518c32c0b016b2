//! Named cells at coordinates of their own, scaled so that the nearest two just touch.

use super::geometry::{Geometry, PITCH};
use super::{Face, opening};
use crate::render::html::escape;
use crate::render::terminal::printable;
use crate::{Error, Grid, Result};

/// Every two cells are compared.
const MOST_CELLS: usize = 10_000;
const MOST_PIXELS: f64 = 1e5;

pub(crate) struct Scatter {
    /// Each cell's name, and its centre in pixels.
    cells: Vec<(String, [usize; 2])>,
    geometry: Geometry,
}

impl Scatter {
    pub fn new(places: Vec<(String, [f64; 2])>) -> Result<Self> {
        if places.len() > MOST_CELLS {
            return Err(Error::Invalid(format!("the picture of a problem can have {MOST_CELLS} cells")));
        }
        let all = || places.iter().map(|place| place.1);
        let gap = |a: [f64; 2], b: [f64; 2]| (a[0] - b[0]).abs().max((a[1] - b[1]).abs());
        let gaps = (0..).zip(all()).flat_map(|(at, a)| all().take(at).map(move |b| gap(a, b)));
        let scale = PITCH as f64 / gaps.fold(f64::INFINITY, f64::min);
        let least = [0, 1].map(|axis| all().map(|at| at[axis]).fold(f64::INFINITY, f64::min));
        let placed = |(name, at): (String, [f64; 2])| {
            let pixels = [0, 1].map(|axis| (at[axis] - least[axis]) * scale);
            pixels
                .iter()
                .all(|&it| it < MOST_PIXELS)
                .then(|| (name, pixels.map(|it| it.round() as usize + PITCH)))
        };
        let crowded =
            || Error::Invalid("two cells are at one place, or too near to draw beside the others".into());
        let cells = places.into_iter().map(placed).collect::<Option<_>>().ok_or_else(crowded)?;
        Ok(Self { cells, geometry: Geometry::new(Grid::new(1, 1)?) })
    }

    /// `risks` are by cell, and NaN where they are not known. `look` gives a cell's number, if it shows one, and its class.
    pub fn draw(&self, risks: &[f64], look: impl Fn(usize) -> (Option<u8>, &'static str)) -> String {
        let [width, height] =
            [0, 1].map(|axis| self.cells.iter().map(|it| it.1[axis]).max().unwrap_or(0) + PITCH);
        let mut svg = opening("", "The cells of a problem", width, height);
        for (cell, (name, [x, y])) in self.cells.iter().enumerate() {
            let (number, class) = look(cell);
            let face = match (number, risks.get(cell).copied().filter(|risk| !risk.is_nan())) {
                (Some(number), _) => Face::Clue(number),
                (_, None) => Face::Unknown,
                (_, Some(0.0)) => Face::Safe,
                (_, Some(1.0)) => Face::Mine,
                (_, Some(risk)) => Face::Risk(risk),
            };
            let title = escape(&printable(&format!("{name}: {}", face.description())));
            svg += &face.draw(&self.geometry, (*x, *y), class, &format!("<title>{title}</title>"));
        }
        svg + "</g>\n</svg>\n"
    }
}
