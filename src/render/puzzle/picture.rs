//! A page that steps through a solution, and the heat map of a problem whose cells have coordinates.

use super::{Solved, model_of};
use crate::formats::problem::NamedProblem;
use crate::render::derivation::model_name;
use crate::render::html::escape;
use crate::render::review::page::{self, Film, MOST_CELLS, PageStep};
use crate::render::svg::scatter::Scatter;
use crate::render::svg::{self, frames};
use crate::{Cell, Error, Result};

/// Where each cell of a problem is drawn: at its coordinates, or where a name such as `2,3` says.
pub(crate) fn places(named: &NamedProblem) -> Result<Vec<(String, [f64; 2])>> {
    let place = |(cell, name): (usize, &String)| {
        let by_name = || name.parse::<Cell>().ok().map(|cell| [cell.col as f64, cell.row as f64]);
        let missing = || {
            Error::Invalid(format!(
                "a problem has no grid, so a picture needs an `at` for each cell, and {name:?} has none"
            ))
        };
        Ok((name.clone(), named.places.get(&cell).copied().or_else(by_name).ok_or_else(missing)?))
    };
    named.cells.iter().enumerate().map(place).collect()
}

/// `risks` are by cell, and NaN where they are not known.
pub(crate) fn heat_map(named: &NamedProblem, risks: &[f64]) -> Result<String> {
    Ok(Scatter::new(places(named)?)?.draw(risks, |_| (None, "")))
}

impl Solved {
    /// A page that needs no other file and no network, with a picture and the proofs for each round.
    pub fn page(&self, name: &str) -> Result<String> {
        let (outcome, round_of, rounds) = (&self.outcome, self.round_of(), self.rounds());
        let most = if self.named().is_some() { MOST_CELLS / 100 } else { MOST_CELLS };
        if round_of.len().saturating_mul(rounds + 1) > most {
            return Err(Error::Invalid(format!(
                "a page can hold {most} cells, counting each once for each round"
            )));
        }
        let scatter = self.named().map(|named| Scatter::new(places(named)?)).transpose()?;
        let shown_at = |&clue: &usize| {
            self.clue_cells.get(clue).copied().filter(|_| scatter.is_none()).or(self.puzzle.after[clue])
        };
        let page_step = |round: usize| {
            let steps = || outcome.steps.iter().filter(move |step| step.round == round);
            let known = Vec::from_iter(
                (0..round_of.len()).map(|cell| outcome.mines[cell].filter(|_| round_of[cell] < round)),
            );
            let risks =
                Vec::from_iter(known.iter().map(|it| it.map_or(f64::NAN, |mines| f64::from(mines.min(1)))));
            let clicked = Vec::from_iter(steps().flat_map(|step| &step.cells).map(|it| it.0));
            let clues = Vec::from_iter(steps().flat_map(|step| &step.constraints).filter_map(shown_at));
            let look = |cell: usize| {
                let class = if clicked.contains(&cell) {
                    "chosen"
                } else if clues.contains(&cell) {
                    "lit"
                } else {
                    ""
                };
                (self.number(cell).filter(|_| known[cell] == Some(0)), class)
            };
            let frame = match &scatter {
                Some(scatter) => scatter.draw(&risks, look),
                None => self.position(&known).map(|it| frames::frame(&it, Some(&risks))).unwrap_or_default(),
            };
            let proof = |step| [vec![self.claim(step) + "."], self.working(step, &round_of)].concat();
            let hardest = steps().map(model_of).max();
            PageStep {
                title: hardest.map_or("The end".into(), |it| format!("Round {round}: {}", model_name(it))),
                lines: hardest.map_or_else(|| vec![self.verdict()], |_| steps().flat_map(proof).collect()),
                is_risky: steps().any(|step| step.total || step.constraints.len() > 2),
                better: None,
                frame,
                clicked,
                clues,
            }
        };
        self.position(&[]).as_ref().map(svg::check_size).transpose()?;
        let summary = [vec![self.verdict()], self.work()].concat().join(" ");
        let steps = Vec::from_iter((1..=rounds + 1).map(page_step));
        Ok(match self.whole.grid() {
            Some(grid) => {
                let film = Film { name: name.into(), grid, summary, fatal: None, steps };
                page::book(&[film], "Hard rounds", &["what follows", "its clues"])
            }
            None => slides(name, &summary, &steps),
        })
    }

    /// The number of the ordinary clue that a cell of a level shows, if a face can have it.
    fn number(&self, cell: usize) -> Option<u8> {
        let clue = self.puzzle.after.iter().position(|&after| after == Some(cell))?;
        self.puzzle
            .problem
            .constraint(clue)
            .as_clue()
            .filter(|&number| number <= 8)
            .map(|number| number as u8)
    }
}

/// The viewer of games needs a grid, so a problem has a picture for each round, and links between them.
fn slides(name: &str, summary: &str, steps: &[PageStep]) -> String {
    let slide = |(at, step): (usize, &PageStep)| {
        let (back, next) = (at.saturating_sub(1), (at + 1).min(steps.len() - 1));
        format!(
            "<section id=\"{at}\">\n<h2><a href=\"#{back}\">Back</a> <a href=\"#{next}\">Next</a> {}</h2>\n{}<pre>{}</pre>\n</section>\n",
            step.title,
            step.frame,
            escape(&step.lines.join("\n"))
        )
    };
    let slides: String = steps.iter().enumerate().map(slide).collect();
    format!(include_str!("slides.html"), title = escape(name), summary = escape(summary), slides = slides)
}
