//! One self-contained page that steps through games, or the solution of a puzzle, on the heat map.

use serde::Serialize;

use super::{ReviewReport, given_away, kind};
use crate::board::Grid;
use crate::board::Record;
use crate::error::{Error, Result};
use crate::play::{Kind, Move};
use crate::render::html::{embedded, escape};
use crate::render::percent;
use crate::render::svg::{self, frames};

/// The most cells of all a page's frames together. That is about 300 whole expert games.
pub(crate) const MOST_CELLS: usize = 30_000_000;

/// One game, as the page's script knows it.
#[derive(Serialize)]
pub(crate) struct Film {
    pub name: String,
    #[serde(skip)]
    pub grid: Grid,
    pub summary: String,
    /// The mine that was hit, if the game was lost.
    pub fatal: Option<usize>,
    /// One for each click or chord, and one for the end.
    pub steps: Vec<PageStep>,
}

#[derive(Serialize)]
pub(crate) struct PageStep {
    pub frame: String,
    pub title: String,
    pub lines: Vec<String>,
    /// Cells, as row-by-row indices: those that are about to be opened, and a better choice.
    pub clicked: Vec<usize>,
    pub better: Option<usize>,
    /// The clues of a proof.
    pub clues: Vec<usize>,
    pub is_risky: bool,
}

/// Adds a game's frames to the `cells` of a page, and fails if that makes it too large.
pub(crate) fn check_size(record: &Record, cells: &mut usize) -> Result<()> {
    svg::check_size(&record.start())?;
    *cells = cells.saturating_add(record.layout().grid().area().saturating_mul(record.moves().len() + 1));
    if *cells > MOST_CELLS {
        return Err(Error::Invalid(format!(
            "a page can hold {MOST_CELLS} cells, counting the board once for each move; choose a game with --game"
        )));
    }
    Ok(())
}

impl ReviewReport<'_> {
    /// The review must have its heat maps.
    pub fn film(&self) -> Film {
        let mut position = self.record.start();
        let grid = position.grid();
        let (mut steps, mut made) = (Vec::new(), 0);
        for click in self.record.openings().chunk_by(|_, next| next.continues_chord) {
            let moves = &self.review.moves[made..made + click.len()];
            let risky = moves
                .iter()
                .find(|it| it.grade.is_some_and(|it| !matches!(it.kind, Kind::First | Kind::Safe)));
            let title = match moves.len() {
                1 => format!("Move {}", made + 1),
                count => format!("Moves {} to {}, a chord", made + 1, made + count),
            };
            let better = risky.and_then(|it| match (&it.chances, it.grade?) {
                (Some(chances), _) => (chances.given_away() > 0.0).then_some(chances.best),
                (None, grade) => (grade.least_risk < grade.risk).then_some(grade.safest),
            });
            steps.push(PageStep {
                frame: frames::frame(&position, moves[0].heat_map.as_deref().filter(|_| made > 0)),
                title: format!("{title}: {}", kind(risky.unwrap_or(&moves[0]))),
                lines: moves.iter().map(describe).collect(),
                clicked: moves.iter().map(|it| grid.index(it.cell)).collect(),
                better: better.map(|cell| grid.index(cell)),
                clues: Vec::new(),
                is_risky: risky.is_some(),
            });
            click.iter().for_each(|opening| self.record.show(opening, &mut position));
            made += click.len();
        }
        let truth: Vec<f64> =
            self.record.layout().mines().iter().map(|&mine| u8::from(mine).into()).collect();
        steps.push(PageStep {
            frame: frames::frame(&position, Some(&truth)),
            title: "The end".into(),
            lines: vec!["This is where the mines were.".into()],
            clicked: Vec::new(),
            better: None,
            clues: Vec::new(),
            is_risky: false,
        });
        let summary = [Some(self.outline() + "."), self.luck(), self.shortfall(), Some(self.verdict())];
        Film {
            name: self.name.into(),
            grid,
            fatal: self.record.moves().last().filter(|_| self.record.lost()).map(|cell| grid.index(cell)),
            summary: summary.into_iter().flatten().collect::<Vec<_>>().join(" "),
            steps,
        }
    }
}

fn describe(made: &Move) -> String {
    let mut text = format!("{}: {}.", made.cell, kind(made));
    if let Some(grade) = made.grade.filter(|grade| grade.risk > 0.0) {
        text +=
            &format!(" Its risk is {}, and the least is {}.", percent(grade.risk), percent(grade.least_risk));
    }
    text + &given_away(made)
        .map(|amount| format!(" Winning chance given away: {amount}."))
        .unwrap_or_default()
}

/// A page that needs no other file and no network.
pub(crate) fn page(films: &[Film]) -> String {
    book(films, "Risky clicks", &["the click", "a better one", "the mine that was hit"])
}

/// The same, with a `heading` for the risky steps, and what the key calls each mark.
pub(crate) fn book(films: &[Film], heading: &str, marks: &[&'static str]) -> String {
    let mut grids: Vec<Grid> = Vec::new();
    let mut stage_of = |grid: Grid| {
        grids.iter().position(|&known| known == grid).unwrap_or_else(|| {
            grids.push(grid);
            grids.len() - 1
        })
    };
    let games: Vec<(usize, &Film)> = films.iter().map(|film| (stage_of(film.grid), film)).collect();
    format!(
        include_str!("page.html"),
        title = escape(if let [only] = films { &only.name } else { "Games" }),
        style = concat!(
            include_str!("../svg/style.css"),
            include_str!("../html/page.css"),
            include_str!("page.css")
        ),
        script = include_str!("page.js"),
        data =
            embedded(&(grids.into_iter().map(|grid| frames::stage(grid, marks)).collect::<Vec<_>>(), games)),
        heading = heading,
    )
}
