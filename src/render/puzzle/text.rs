//! A solved puzzle, or an explained problem, for a person.

use super::{Focus, Solved, model_of};
use crate::Constraint;
use crate::formats::mine;
use crate::puzzle::Step;
use crate::render::derivation::{NAMED, list, model_name, stopped};
use crate::render::terminal::printable;
use crate::wording::counted;

impl Solved {
    /// The report of `solve`.
    pub fn text(&self, name: &str) -> String {
        let mut lines = vec![format!("{name}: {}", self.verdict())];
        if self.outcome.conflict.is_none() {
            let stop = self
                .position(&self.outcome.mines)
                .filter(|_| self.puzzle.click.is_some() && !self.outcome.solved);
            lines.extend(stop.iter().flat_map(mine::rows));
            for (number, layout) in (1..).zip(&self.outcome.layouts) {
                lines.extend((self.outcome.layouts.len() > 1).then(|| format!("Layout {number}:")));
                lines.extend(self.layout_lines(layout));
            }
            lines.extend(self.work());
        }
        if let Some(map) = self.click_map() {
            let clearing = self.clicks.iter().flatten().filter(|&&clears| clears).count();
            lines
                .push(format!("Logic clears the board from {}, marked +:", counted(clearing, "first click")));
            lines.extend(map);
        }
        joined(lines)
    }

    /// The text of `explain`.
    pub fn reasons(&self, focus: &Focus) -> String {
        let (round_of, steps) = (self.round_of(), self.steps_for(focus));
        let mut lines = match (focus, &self.outcome.conflict) {
            (_, Some(conflict)) => [vec![self.verdict()], self.working(conflict, &round_of)].concat(),
            (Some((cell, Some(other))), _) => {
                let layouts =
                    self.outcome.layouts.iter().take(1).chain([other]).flat_map(|it| self.layout_lines(it));
                let headline = format!(
                    "{} is not forced. These two layouts fit, and differ on it:",
                    self.cell_name(*cell)
                );
                [headline].into_iter().chain(layouts).collect()
            }
            (Some(_), _) => Vec::new(),
            (None, _) => vec![format!("Forced: {}.", counted(self.by_model().iter().sum::<usize>(), "cell"))],
        };
        for (number, step) in (1..).zip(&steps) {
            lines.push(format!("Step {number} ({}): {}.", model_name(model_of(step)), self.claim(step)));
            lines.extend(self.working(step, &round_of));
        }
        joined(lines.into_iter().chain(self.outcome.limit.map(stopped)))
    }

    pub(super) fn verdict(&self) -> String {
        let (outcome, left) = (&self.outcome, self.left());
        let click = self.puzzle.click.map(|cell| self.cell_name(cell));
        match (&outcome.conflict, outcome.limit, click, outcome.layouts.len()) {
            (Some(step), ..) => format!("No layout fits: there is no way to meet {}.", self.premises(step)),
            (_, Some(limit), ..) => {
                format!("Unknown: {limit} was reached with {} left.", counted(left, "cell"))
            }
            (.., Some(click), _) if outcome.solved => format!("Solved from {click} with no guess."),
            (.., Some(click), _) => {
                format!("Not solved from {click}: logic stops with {} hidden.", counted(left, "safe cell"))
            }
            (.., 0) if outcome.solved => "Solved with no guess.".into(),
            (.., 0) => format!("Not solved: logic stops with {} undecided.", counted(left, "cell")),
            _ if outcome.solved => "Solved: exactly one layout fits.".into(),
            (.., 1) => format!(
                "Not solved: one layout fits, but these models leave {} undecided.",
                counted(left, "cell")
            ),
            _ => format!("Not solved: several layouts fit, with {} undecided.", counted(left, "cell")),
        }
    }

    /// What the solution took.
    pub(super) fn work(&self) -> Vec<String> {
        let Some(hardest) = self.outcome.hardest() else { return Vec::new() };
        let ([one, two, three, total], rounds) = (self.by_model(), counted(self.rounds(), "round"));
        let by_total = self.outcome.steps.iter().filter(|step| step.total).flat_map(|step| &step.cells);
        let by_total = briefly(by_total.map(|it| self.cell_name(it.0)).collect());
        let mut lines = vec![
            format!(
                "{rounds}. Cells by model 1: {one}; by model 2: {two}; by model 3: {three}; by the total: {total}."
            ),
            format!("The hardest step is in round {}: {}.", hardest.round, self.claim(hardest)),
        ];
        lines.extend((total > 0).then(|| format!("The total is needed for {by_total}.")));
        lines
    }

    fn layout_lines(&self, mines: &[u8]) -> Vec<String> {
        let rows = serde_json::from_value(self.layout_json(mines));
        let entry = |(cell, mines)| format!("{}={mines}", self.cell_name(cell));
        rows.unwrap_or_else(|_| vec![Vec::from_iter((0..).zip(mines).map(entry)).join(" ")])
    }

    fn premises(&self, step: &Step) -> String {
        let mut names = Vec::from_iter(step.constraints.iter().map(|&clue| self.clue_name(clue)));
        names.dedup();
        briefly(step.total.then(|| "the total".into()).into_iter().chain(names).collect())
    }

    /// Such as "a is safe, by row 1 and row 2".
    pub(super) fn claim(&self, step: &Step) -> String {
        let mut cells = step.cells.clone();
        cells.sort_unstable_by_key(|&(cell, mines)| (mines, cell));
        let clause = |alike: &[(usize, u8)]| {
            let what = match (alike[0].1, alike.len()) {
                (0, 1) => "is safe".into(),
                (0, _) => "are safe".into(),
                (1, 1) => "is a mine".into(),
                (1, _) => "are mines".into(),
                (mines, 1) => format!("holds {mines} mines"),
                (mines, _) => format!("hold {mines} mines each"),
            };
            format!("{} {what}", briefly(alike.iter().map(|it| self.cell_name(it.0)).collect()))
        };
        let clauses = Vec::from_iter(cells.chunk_by(|a, b| a.1 == b.1).map(clause)).join(", and ");
        let doubt = if step.minimal { "" } else { " (a limit stopped the search for fewer)" };
        format!("{clauses}, by {}{doubt}", self.premises(step))
    }

    /// What each premise of a step says of the cells that were undecided before its round, and their sum if that shows it.
    pub(super) fn working(&self, step: &Step, round_of: &[usize]) -> Vec<String> {
        let problem = &self.puzzle.problem;
        let total = problem.prior.total().filter(|_| step.total);
        let total =
            total.map(|mines| ("the total".to_owned(), Constraint::exactly(0..problem.cell_count(), mines)));
        let premises = step.constraints.iter().map(|&clue| (self.clue_name(clue), problem.constraint(clue)));
        let mut lines = Vec::new();
        for (number, (name, Constraint { terms, sums })) in (1..).zip(premises.chain(total)) {
            let (mut open, mut known) = (Vec::new(), 0);
            for (cell, weight) in terms {
                match self.outcome.mines[cell].filter(|_| round_of[cell] < step.round) {
                    Some(mines) => known += weight * i64::from(mines),
                    None => open.push((weight, self.cell_name(cell))),
                }
            }
            let range =
                |range: std::ops::RangeInclusive<i64>| match (range.start() - known, range.end() - known) {
                    (least, most) if least == most => least.to_string(),
                    (least, most) if least < -OPEN_END => format!("at most {most}"),
                    (least, OPEN_END..) => format!("at least {least}"),
                    (least, most) => format!("{least} to {most}"),
                };
            let sums = if sums.is_empty() {
                "no whole number".into()
            } else {
                list(&Vec::from_iter(sums.into_iter().map(range)), "or")
            };
            let left = if number > step.constraints.len() && open.len() > NAMED {
                "all undecided cells".into()
            } else {
                sum(open)
            };
            lines.push(format!("  ({number}) {name}: {left} = {sums}"));
        }
        lines.extend(match &step.multipliers {
            _ if lines.len() < 2 => None,
            Some(all) => Some(format!(
                "  {} shows it.",
                sum((1..).zip(all).map(|(at, &it)| (it, format!("({at})"))).collect())
            )),
            None => Some("  Trying each case shows it.".into()),
        });
        lines
    }
}

/// No sum of a constraint comes near this, so a range that passes it is open on that side.
const OPEN_END: i64 = 1 << 32;

/// Such as "a - 2 b".
fn sum(terms: Vec<(i64, String)>) -> String {
    let term = |(weight, name): (i64, String)| {
        let size = if weight.abs() == 1 { String::new() } else { format!("{} ", weight.abs()) };
        format!(" {} {size}{name}", if weight < 0 { '-' } else { '+' })
    };
    let text: String = terms.into_iter().map(term).collect();
    if text.is_empty() { "0".into() } else { text.strip_prefix(" + ").unwrap_or(&text[1..]).into() }
}

fn briefly(mut names: Vec<String>) -> String {
    if names.len() > NAMED + 1 {
        let more = names.split_off(NAMED).len();
        names.push(format!("{more} more"));
    }
    list(&names, "and")
}

fn joined(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| printable(&line) + "\n").collect()
}
