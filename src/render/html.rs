//! One self-contained page: the heat map, and the proof or the fraction of whichever cell is selected.
//!
//! The analyser in `web` shows the same parts with the same scripts and styles, which are in `html/`.

mod proofs;

use std::collections::BTreeMap;

use serde::Serialize;

pub(crate) use self::proofs::Proofs;
use super::Distinct;
use super::derivation::stopped;
use super::svg::{self, Drawing};
use crate::proof::Explanation;
use crate::{Analysis, Cell, Limit, Position, Result, Status, Tile};

/// Fractions are given if the number of layouts has at most this many bits, about 600 digits.
/// Beyond that nobody reads them, and they would be most of the page.
const FRACTION_BITS: u64 = 2000;
/// A board of up to this many cells is in the page as a plain picture too, for viewers that run no script.
const PLAIN_CELLS: usize = 2500;

/// What `page.ts` knows. Cells are row-by-row indices.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PageData {
    drawing: Drawing,
    proofs: Proofs,
    selected: Option<usize>,
    /// The distinct chances, as exactly as they can be given, and each hidden cell's place among them.
    chances: Vec<String>,
    chance_of: BTreeMap<usize, usize>,
    counts: BTreeMap<usize, Vec<usize>>,
}

impl Explanation {
    /// A page that needs no other file and no network, with the heat map. Selecting a cell shows its
    /// fraction and its proof, and lights up the clues of that proof.
    ///
    /// # Errors
    /// If the board has more than 250,000 cells.
    pub fn to_html(&self, title: &str) -> Result<String> {
        self.page(title, self.focus)
    }

    /// The page, which opens with a cell `selected`.
    pub(crate) fn page(&self, title: &str, selected: Option<Cell>) -> Result<String> {
        let (position, analysis) = (&*self.options.with_prior(&self.position), self.analysis());
        let data = embedded(&self.data(selected)?);
        let board = svg::board_name(position, analysis) + ".";
        let partial = self.page_limit().map(|limit| format!("This result is partial. {}", stopped(limit)));
        let summary: Vec<String> = [board].into_iter().chain(self.headline()).chain(partial).collect();
        let plain = match position.grid().area() {
            ..=PLAIN_CELLS => analysis.to_svg(position)?,
            _ => "A board of this size is drawn by JavaScript.".into(),
        };
        Ok(format!(
            include_str!("html/page.html"),
            title = escape(title),
            summary = escape(&summary.join(" ")),
            style = concat!(include_str!("svg/style.css"), include_str!("html/page.css")),
            script = include_str!("html/page.js"),
            plain = plain,
            data = data,
        ))
    }

    /// The limit that left a page without some proofs or probabilities. A derivation may be whole without the count.
    pub(crate) fn page_limit(&self) -> Option<Limit> {
        if let Status::Partial(limit) = self.analysis().status() { Some(*limit) } else { self.limit() }
    }

    fn data(&self, selected: Option<Cell>) -> Result<PageData> {
        let (grid, drawing) = (self.position.grid(), Drawing::new(&self.position, self.analysis())?);
        let mut chances = Distinct::default();
        let chance_of = (0..grid.area()).filter_map(|index| {
            Some((index, chances.number(chance(self.analysis(), grid.cell(index), FRACTION_BITS)?)))
        });
        let counts = (0..grid.area()).filter_map(|index| Some((index, counted_by(&self.position, index)?)));
        Ok(PageData {
            drawing,
            proofs: Proofs::new(self),
            selected: selected.map(|cell| grid.index(cell)),
            chance_of: chance_of.collect(),
            chances: chances.into_values(),
            counts: counts.collect(),
        })
    }
}

/// JSON for a script element. Without a `<`, nothing in the data can end the element.
pub(super) fn embedded(data: &impl Serialize) -> String {
    serde_json::to_string(data).expect("plain data").replace('<', "\\u003c")
}

/// For a clue, the cells that it counts and that are not open.
pub(crate) fn counted_by(position: &Position, index: usize) -> Option<Vec<usize>> {
    let (tiles, near) = (position.tiles(), position.grid().neighbours(index).into_iter());
    matches!(tiles[index], Tile::Open(_)).then(|| near.filter(|&near| !tiles[near].is_open()).collect())
}

/// A cell's chance of a mine: a fraction if the number of layouts has at most `most_bits`, and else a decimal.
pub(crate) fn chance(analysis: &Analysis, cell: Cell, most_bits: u64) -> Option<String> {
    let probability = analysis.probability(cell)?;
    let is_short = analysis.layouts().is_some_and(|layouts| layouts.bits() <= most_bits);
    Some(match (is_short.then(|| analysis.fraction(cell)).flatten(), analysis.error_bound()) {
        (Some(fraction), _) => fraction.to_string(),
        _ if probability == 0. || probability == 1. => probability.to_string(),
        _ if let Some(note) = analysis.estimate_note() => format!("~{probability}, {note}"),
        (None, Some(bound)) => format!("{probability}, to within {bound:.1e}"),
        (None, None) => format!("about {probability}; `analyze --fractions` prints the long fraction"),
    })
}

pub(crate) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
