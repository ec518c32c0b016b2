//! Compares an answer with the truth.

use super::truth::{Solved, Truth};
use super::{Answer, Cause, Fault, Finding, Kind};
use crate::analysis::Model;
use crate::board::{Cell, Grid, Position, Tile};
use crate::lab::ByModel;
use crate::lab::solver::locate;

/// Two of a solver's probabilities this close are a tie, which it would break at random.
const TIE: f64 = 1e-12;

/// Everything that is wrong with one answer.
#[derive(Debug, Clone, Default)]
pub(crate) struct Judgement {
    /// At most one of each sort, the gravest first.
    pub findings: Vec<Finding>,
    pub missed: ByModel,
    /// Present if probabilities were compared.
    pub errors: Option<Errors>,
    /// Whether the answer claims anything at all.
    pub is_answered: bool,
    /// The true risk of its move less that of the safest cell, if it gave a move.
    pub move_risk: Option<f64>,
}

/// How far an answer's probabilities are from the truth.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Errors {
    pub max: f64,
    pub sum: f64,
    pub cells: usize,
    /// The true risk of the cell that it takes for the safest, less that of the safest.
    pub extra_risk: f64,
}

impl Judgement {
    pub(super) fn of_fault(fault: &Fault) -> Self {
        Self { findings: vec![Finding::of_fault(fault)], ..Self::default() }
    }

    pub(super) fn like(&self, wanted: &Finding) -> Option<&Finding> {
        self.findings.iter().find(|finding| finding.is_like(wanted))
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.findings.iter().any(|finding| finding.kind == kind)
    }

    /// Whether the answer says something false, as opposed to too little.
    pub fn is_wrong(&self) -> bool {
        self.has(Kind::Unsound) || self.has(Kind::Inaccurate)
    }

    /// The extra risk of its move, or else of the cell that it gives the least probability.
    pub fn extra_risk(&self) -> Option<f64> {
        self.move_risk.or(self.errors.map(|errors| errors.extra_risk))
    }

    fn miss(&mut self, model: Model) {
        *match model {
            Model::One => &mut self.missed.one,
            Model::Two => &mut self.missed.two,
            Model::Three => &mut self.missed.three,
            Model::Total => &mut self.missed.total,
        } += 1;
    }

    pub(super) fn add(&mut self, cause: Cause, cell: Option<Cell>, message: String) {
        self.findings.push(Finding::new(cause, cell, message));
    }
}

pub(crate) fn judge(position: &Position, truth: &Truth, answer: &Answer, tolerance: f64) -> Judgement {
    let mut judgement = Judgement { is_answered: says_anything(answer), ..Judgement::default() };
    match (truth, answer.inconsistent == Some(true)) {
        (Truth::Impossible { .. }, true) => {}
        (Truth::Impossible { why, total }, false) => {
            let (cause, deed) = if judgement.is_answered {
                (Cause::AnswersImpossible, "it answers an impossible board")
            } else {
                (Cause::MissedImpossible, "it does not say that the board is impossible")
            };
            judgement
                .findings
                .push(Finding { by_total: *total, ..Finding::new(cause, None, format!("{deed}: {why}")) });
        }
        (Truth::Possible(_), true) => {
            judgement.add(Cause::RejectsPossible, None, "it calls a possible board inconsistent".into());
        }
        (Truth::Possible(solved), false) => {
            check_claims(position, solved, answer, &mut judgement);
            if let Some(chosen) = answer.chosen {
                check_move(position, solved, chosen, &mut judgement);
            }
            if let Some(rows) = &answer.probability {
                check_probabilities(position, solved, rows, tolerance + solved.error_bound, &mut judgement);
            }
            check_completeness(position, solved, answer, &mut judgement);
        }
    }
    judgement
}

fn says_anything(answer: &Answer) -> bool {
    answer.inconsistent.is_some()
        || answer.chosen.is_some()
        || answer.claims().next().is_some()
        || answer.probability.iter().flatten().flatten().any(Option::is_some)
}

/// A move that cannot be made is scored as a click on a mine, so that it never lowers the mean.
fn check_move(
    position: &Position,
    solved: &Solved,
    chosen @ [row, col]: [i64; 2],
    judgement: &mut Judgement,
) {
    let index = locate(position.grid(), chosen);
    let risk = index.map(|index| solved.probabilities[index]).filter(|risk| !risk.is_nan());
    if risk.is_none() {
        let fact = if index.is_some() { "is open already" } else { "is off the board" };
        let cell = index.map(|index| position.grid().cell(index));
        judgement.add(Cause::IllegalMove, cell, format!("its move ({row},{col}) {fact}"));
    }
    let least = solved.probabilities.iter().copied().fold(1.0, f64::min);
    let extra = risk.unwrap_or(1.0) - least;
    // Equal risks that were counted in floats can differ by their errors.
    judgement.move_risk = Some(if least > 0.0 && extra <= 2.0 * solved.error_bound { 0.0 } else { extra });
}

fn check_claims(position: &Position, solved: &Solved, answer: &Answer, judgement: &mut Judgement) {
    let grid = position.grid();
    for ([row, col], mine) in answer.claims() {
        let index = locate(grid, [row, col]);
        let truth = index.map(|index| solved.probabilities[index]);
        let cause = match truth {
            None => Cause::OffBoard,
            Some(p) if mine && p != 1.0 => Cause::FalseMine,
            Some(p) if !mine && p > 0.0 => Cause::FalseSafe,
            Some(_) => continue,
        };
        if judgement.findings.iter().any(|finding| finding.cause == cause) {
            continue;
        }
        let fact = match truth {
            None => format!("the board has {} rows and {} columns", grid.height(), grid.width()),
            Some(p) if p.is_nan() => "it is open".into(),
            Some(0.0) => "it is safe".into(),
            Some(1.0) => "it is a mine".into(),
            Some(p) => format!("its chance of being a mine is {}", number(p)),
        };
        let claim = if mine { "a mine" } else { "safe" };
        let message = format!("it calls ({row},{col}) {claim}, but {fact}");
        judgement.add(cause, index.map(|index| grid.cell(index)), message);
    }
}

fn check_probabilities(
    position: &Position,
    solved: &Solved,
    rows: &[Vec<Option<f64>>],
    tolerance: f64,
    judgement: &mut Judgement,
) {
    let grid = position.grid();
    if let Some(message) = misshapen(grid, rows) {
        return judgement.add(Cause::MissingProbability, None, message);
    }
    let (mut errors, mut worst, mut gap) = (Errors::default(), None, None);
    let mut hidden = Vec::new();
    for (index, (&theirs, &tile)) in rows.iter().flatten().zip(position.tiles()).enumerate() {
        let ours = solved.probabilities[index];
        match (theirs.filter(|p| p.is_finite()), tile) {
            (_, Tile::Open(_) | Tile::Safe) | (None, Tile::Flag | Tile::Mine) => {}
            (None, Tile::Hidden) => gap = gap.or(Some(grid.cell(index))),
            (Some(theirs), _) => {
                let error = (theirs - ours).abs();
                if error > errors.max {
                    (errors.max, worst) = (error, Some((grid.cell(index), theirs, ours)));
                }
                errors.sum += error;
                errors.cells += 1;
                hidden.extend((tile == Tile::Hidden).then_some((theirs, ours)));
            }
        }
    }
    if let Some((cell, theirs, ours)) = worst.filter(|_| errors.max > tolerance) {
        let message = format!("it gives {cell} a probability of {theirs:?}, but the truth is {ours:?}");
        judgement.add(Cause::WrongProbability, Some(cell), message);
    }
    if let Some(cell) = gap {
        judgement.add(
            Cause::MissingProbability,
            gap,
            format!("it gives the hidden cell {cell} no probability"),
        );
    }
    judgement.errors = Some(Errors { extra_risk: extra_risk(&hidden), ..errors });
}

fn misshapen(grid: Grid, rows: &[Vec<Option<f64>>]) -> Option<String> {
    let (width, height) = (grid.width(), grid.height());
    if rows.len() != height {
        return Some(format!("its probabilities have {} rows, but the board has {height}", rows.len()));
    }
    let (row, found) = rows.iter().map(Vec::len).enumerate().find(|&(_, found)| found != width)?;
    Some(format!("row {row} of its probabilities has {found} values, but the board has {width} columns"))
}

/// Takes the solver's probability and the true one for each hidden cell.
pub(super) fn extra_risk(hidden: &[(f64, f64)]) -> f64 {
    let least = |pick: fn(&(f64, f64)) -> f64| hidden.iter().map(pick).fold(f64::INFINITY, f64::min);
    let (their_best, best) = (least(|pair| pair.0), least(|pair| pair.1));
    let chosen = hidden.iter().filter(|(theirs, _)| *theirs <= their_best + TIE);
    let (count, sum) = chosen.fold((0, 0.0), |(count, sum), (_, ours)| (count + 1, sum + (ours - best)));
    sum / f64::from(count.max(1))
}

/// A solver that has no list for one side may show those cells by a probability of exactly 0 or 1.
fn check_completeness(position: &Position, solved: &Solved, answer: &Answer, judgement: &mut Judgement) {
    let grid = position.grid();
    let mut listed = vec![[false; 2]; grid.area()];
    for (index, mine) in answer.claims().filter_map(|(cell, mine)| Some((locate(grid, cell)?, mine))) {
        listed[index][usize::from(mine)] = true;
    }
    let given = |cell: Cell| *answer.probability.as_ref()?.get(cell.row)?.get(cell.col)?;
    let mut groups: Vec<(Option<Model>, Cell, bool, usize)> = Vec::new();
    for (index, mine) in solved.forced_cells(position) {
        let cell = grid.cell(index);
        let has_list = if mine { answer.mines.is_some() } else { answer.safe.is_some() };
        if listed[index][usize::from(mine)] || (!has_list && given(cell) == Some(f64::from(mine))) {
            continue;
        }
        let model = solved.model(cell);
        model.into_iter().for_each(|model| judgement.miss(model));
        match groups.iter_mut().find(|group| group.0 == model) {
            Some(group) => group.3 += 1,
            None => groups.push((model, cell, mine, 0)),
        }
    }
    for (model, cell, mine, others) in groups {
        let what = if mine { "a mine" } else { "safe" };
        let how = model.map_or("", |model| match model {
            Model::One => " by model 1",
            Model::Two => " by model 2",
            Model::Three => " by model 3",
            Model::Total => " by the mine total",
        });
        let more = if others > 0 { format!(", and {others} more") } else { String::new() };
        let message = format!("it misses that {cell} is {what}{how}{more}");
        judgement.findings.push(Finding { model, ..Finding::new(Cause::MissedCell, Some(cell), message) });
    }
}

/// Four significant digits, and never 0 or 1 for a number that is neither.
pub(super) fn number(value: f64) -> String {
    let rounded: f64 = format!("{value:.3e}").parse().unwrap_or(value);
    match if rounded == 1.0 { value } else { rounded } {
        shown if shown == 0.0 || (1e-4..1e6).contains(&shown.abs()) => shown.to_string(),
        shown => format!("{shown:e}"),
    }
}
