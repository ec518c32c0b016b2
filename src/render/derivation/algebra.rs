//! The working of a step that combines clues: a picture, numbered equations, and the argument.

use super::sketch::Viewport;
use super::{NAMED, clue_name, conclusion, list};
use crate::linear::{Combination, Equations, Refutation, Sum};
use crate::problem::Fact;
use crate::proof::{Case, Knowledge, Method, Step};
use crate::wording::counted;
use crate::{Cell, Tile};

/// The longest side of a picture.
const PICTURE_SIDE: usize = 32;
/// The sum of the undecided cells that no clue of the step counts.
const REST: &str = "REST";
/// The most cases of a split that are written out.
const SHOWN_CASES: usize = 8;
const LINE: usize = 100;

/// The name of the lettered cell at `place`: a to z, then aa, ab and so on.
pub fn letter(place: usize) -> String {
    let last = char::from(b'a' + (place % 26) as u8);
    if place < 26 { last.to_string() } else { format!("{}{last}", letter(place / 26 - 1)) }
}

pub struct Working<'a> {
    step: &'a Step,
    /// The lettered cells, in increasing order.
    cells: Vec<usize>,
    /// How many other cells are undecided.
    rest: usize,
    /// The step's clues in the order of their equations, shortest first. The total comes after them.
    order: Vec<usize>,
    facts: Vec<Fact>,
}

impl<'a> Working<'a> {
    pub fn new(knowledge: &Knowledge, step: &'a Step) -> Self {
        let cells = step.lettered(knowledge);
        let mut order = step.proof.clues.clone();
        order.sort_by_cached_key(|&clue| knowledge.cells_of(clue).count());
        let facts =
            step.cells.iter().map(|forced| (knowledge.grid().index(forced.cell), forced.mine)).collect();
        Self { step, rest: knowledge.undecided_count() - cells.len(), cells, order, facts }
    }

    pub fn paragraphs(&self, knowledge: &Knowledge) -> Vec<String> {
        let argument = match &self.step.proof.method {
            Method::Sum { multipliers, total } => self.sum(knowledge, multipliers, *total),
            Method::Cases { lemmas, cases } => self.cases(knowledge, cases, lemmas.len()),
            Method::Count { totals } => self.count(knowledge, totals.as_deref()),
            Method::Split(refutation) => self.split(knowledge, refutation),
        };
        let argument = argument.iter().map(|sentence| wrap(sentence)).collect::<Vec<_>>().join("\n");
        self.picture(knowledge).into_iter().chain([self.equations(knowledge), argument]).collect()
    }

    fn name(&self, knowledge: &Knowledge, cell: usize) -> String {
        self.cells.binary_search(&cell).map_or_else(|_| knowledge.grid().cell(cell).to_string(), letter)
    }

    fn number(&self, clue: usize) -> usize {
        1 + self.order.iter().position(|&other| other == clue).unwrap_or(self.order.len())
    }

    fn picture(&self, knowledge: &Knowledge) -> Option<String> {
        let grid = knowledge.grid();
        let shown: Vec<Cell> = self.cells.iter().chain(&self.order).map(|&cell| grid.cell(cell)).collect();
        let frame = Viewport::around(grid, &shown);
        if !frame.fits(PICTURE_SIDE) {
            let entry = |(place, &cell): (usize, &usize)| format!("{}={}", letter(place), grid.cell(cell));
            let key: Vec<String> = self.cells.iter().enumerate().map(entry).collect();
            return (!key.is_empty()).then(|| wrap(&key.join(" ")));
        }
        Some(frame.draw(|cell| match (knowledge.tile(cell), knowledge.value(cell)) {
            (Tile::Open(shown), _) if self.order.contains(&cell) => format!("[{shown}]"),
            (Tile::Open(shown), _) => shown.to_string(),
            (_, Some(mine)) => if mine { "*" } else { "-" }.into(),
            (_, None) => self.cells.binary_search(&cell).map_or_else(|_| ".".into(), letter),
        }))
    }

    fn equations(&self, knowledge: &Knowledge) -> String {
        let grid = knowledge.grid();
        let less = |known: i64| {
            if known == 0 { String::new() } else { format!(", less {}", counted(known, "known mine")) }
        };
        let of_clue = |&clue: &usize| {
            let equation = knowledge.equation(clue);
            let left = combination(equation.cells.iter().map(|&cell| (1, self.name(knowledge, cell))));
            let known =
                grid.neighbours(clue).iter().filter(|&&near| knowledge.value(near) == Some(true)).count();
            (
                format!("{left} = {}", equation.mines),
                clue_name(knowledge, grid.cell(clue)) + &less(known as i64),
            )
        };
        let mut rows: Vec<(String, String)> = self.order.iter().map(of_clue).collect();
        let width = rows.iter().map(|(equation, _)| equation.len()).max().unwrap_or(0);
        if let (true, Some(total), Some(left)) = (self.step.total, knowledge.total(), knowledge.mines_left())
        {
            let mut names: Vec<String> = (0..self.cells.len()).map(letter).collect();
            if names.len() > NAMED {
                names.splice(2..names.len() - 1, ["...".into()]);
            }
            names.extend((self.rest > 0).then(|| REST.into()));

            let equation = format!("{} = {left}", combination(names.into_iter().map(|name| (1, name))));
            rows.push((equation, format!("the total of {total}{}", less(knowledge.known_mines() as i64))));
        }
        let digits = rows.len().to_string().len() + 2;
        let line = |(number, (equation, source))| {
            format!("  {:>digits$}  {equation:width$}   {source}", format!("({number})"))
        };
        let mut lines: Vec<String> = (1..).zip(rows).map(line).collect();
        if self.step.total && self.rest > 0 {
            let other = if self.cells.is_empty() { "undecided cell" } else { "other undecided cell" };
            let meaning = if self.rest == 1 {
                format!("one {other}")
            } else {
                format!("sum of the {} {other}s", self.rest)
            };
            lines.push(format!("  {:digits$}  {REST} is the {meaning}.", ""));
        }
        lines.join("\n")
    }

    /// Such as "(3) - 2*(1)".
    fn recipe(&self, clues: &[usize], multipliers: &[i64], total: i64) -> String {
        let mut terms: Vec<(i64, usize)> =
            multipliers.iter().zip(clues).map(|(&y, &clue)| (y, self.number(clue))).collect();
        terms.push((total, self.order.len() + 1));
        terms.sort_by_key(|&(multiplier, number)| (multiplier < 0, number));
        combination(terms.into_iter().map(|(multiplier, number)| (multiplier, format!("({number})"))))
    }

    /// Such as "a = 0 and b = 1".
    fn values(&self, knowledge: &Knowledge, given: &[Fact]) -> String {
        let value = |&(cell, mine): &Fact| format!("{} = {}", self.name(knowledge, cell), u8::from(mine));
        list(&given.iter().map(value).collect::<Vec<_>>(), "and")
    }

    fn sum(&self, knowledge: &Knowledge, multipliers: &[i64], total: i64) -> Vec<String> {
        let clues = &self.step.proof.clues;
        let sum = Sum::new(knowledge, clues, multipliers, total);
        let recipe = self.recipe(clues, multipliers, total);
        let mut left: Vec<(i64, String)> =
            sum.weights.values().zip(0..).map(|(&weight, at)| (weight, letter(at))).collect();
        left.extend((self.rest > 0).then(|| (sum.rest, REST.into())));
        left.sort_by_key(|&(weight, _)| weight < 0);
        let result = format!("{recipe} gives {} = {}", combination(left.into_iter()), sum.value);
        let (least, most) = (sum.value - sum.above_least, sum.value + sum.below_most);
        let Some(&first) = self.facts.first() else {
            let bound =
                if sum.below_most < 0 { format!("at most {most}") } else { format!("at least {least}") };
            let why =
                if least == most { "which is false".into() } else { format!("but the left side is {bound}") };
            return vec![format!("{result}, {why}.")];
        };
        let (room, extreme) =
            if sum.raises(first) { (sum.below_most, "most") } else { (sum.above_least, "least") };
        let so = self.conclusion(knowledge);
        vec![match room {
            0 if least == 0 || most == 0 => format!("{result}, so {so}."),
            0 => format!("{result}. That is the {extreme} that the left side can be, so {so}."),
            _ => {
                let lost = i128::from(sum.weight(first.0).abs());
                let bound = if sum.raises(first) { most - lost } else { least + lost };
                let (name, other) = (self.name(knowledge, first.0), if first.1 { "safe" } else { "a mine" });
                let likewise = if self.facts.len() > 1 { "In the same way," } else { "So" };
                format!(
                    "{result}. If {name} were {other}, the left side would be at {extreme} {bound}. {likewise} {so}."
                )
            }
        }]
    }

    fn cases(&self, knowledge: &Knowledge, cases: &[Case], lemmas: usize) -> Vec<String> {
        let opening =
            format!("No linear derivation was found, so argue by cases.{}", self.supposition(knowledge));
        let case = |Case { given, broken }: &Case| {
            let given = self.values(knowledge, given);
            format!(
                "If {given}, the equations, taken one at a time, end by breaking ({}).",
                self.number(*broken)
            )
        };
        let by_solver = cases.is_empty().then(|| {
            format!(
                "The SAT solver refutes every case in {}, which the certificate lists.",
                counted(lemmas, "lemma")
            )
        });
        [opening]
            .into_iter()
            .chain(cases.iter().map(case))
            .chain(by_solver)
            .chain([self.therefore(knowledge)])
            .collect()
    }

    fn split(&self, knowledge: &Knowledge, refutation: &Refutation) -> Vec<String> {
        let cases = refutation.cases();
        let opening = format!(
            "No one sum was found, so take {}.{}",
            counted(cases.len(), "case"),
            self.supposition(knowledge)
        );
        let case = |(given, Combination { clues, multipliers, total }): &(Vec<Fact>, &Combination)| {
            let (given, recipe) = (self.values(knowledge, given), self.recipe(clues, multipliers, *total));
            format!("If {given}, then {recipe} gives an equation that no 0s and 1s satisfy.")
        };
        let others = (cases.len() > SHOWN_CASES).then(|| "The certificate lists the other cases.".into());
        let shown = cases.iter().take(SHOWN_CASES).map(case);
        [opening].into_iter().chain(shown).chain(others).chain([self.therefore(knowledge)]).collect()
    }

    fn count(&self, knowledge: &Knowledge, totals: Option<&[usize]>) -> Vec<String> {
        let opening = format!("No linear derivation was found, so count.{}", self.supposition(knowledge));
        let outside = self.facts.first().filter(|(cell, _)| self.cells.binary_search(cell).is_err());
        let least = i64::from(outside.is_some_and(|&(_, mine)| !mine));
        let most = least + self.rest as i64 - i64::from(outside.is_some());
        let left = knowledge.mines_left().unwrap_or(0);
        let needed = match left - most {
            fewest if least == most => fewest.to_string(),
            ..=0 => format!("at most {}", left - least),
            fewest => format!("from {fewest} to {}", left - least),
        };
        let allowed = totals.map_or("no such number".into(), |totals| format!("only {}", ranges(totals)));
        let finding = format!(
            "For the total, the lettered cells must add up to {needed}, but the clues allow {allowed}."
        );
        vec![opening, finding, self.therefore(knowledge)]
    }

    fn supposition(&self, knowledge: &Knowledge) -> String {
        let suppose = |&(cell, mine): &Fact| {
            format!(
                " Suppose that {} is {}.",
                self.name(knowledge, cell),
                if mine { "safe" } else { "a mine" }
            )
        };
        self.facts.first().map(suppose).unwrap_or_default()
    }

    fn therefore(&self, knowledge: &Knowledge) -> String {
        match self.facts.len() {
            0 => "So they cannot all hold.".into(),
            1 => format!("So {}.", self.conclusion(knowledge)),
            _ => format!("The same goes for any cell of {REST}, so {}.", self.conclusion(knowledge)),
        }
    }

    fn conclusion(&self, knowledge: &Knowledge) -> String {
        let (lettered, others): (Vec<Fact>, Vec<Fact>) =
            self.facts.iter().partition(|(cell, _)| self.cells.binary_search(cell).is_ok());
        let named =
            |facts: &[Fact]| conclusion(facts.iter().map(|&(cell, mine)| (self.name(knowledge, cell), mine)));
        if others.len() < 2 || others.len() < self.rest {
            return named(&self.facts);
        }
        let rest = format!("every cell of {REST} is {}", if others[0].1 { "a mine" } else { "safe" });
        if lettered.is_empty() { rest } else { format!("{rest}, {}", named(&lettered)) }
    }
}

/// Such as "a + 2 b - c".
fn combination(terms: impl Iterator<Item = (i64, String)>) -> String {
    let mut text = String::new();
    for (factor, name) in terms.filter(|&(factor, _)| factor != 0) {
        text += match (text.is_empty(), factor < 0) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        text += &if factor.abs() == 1 { name } else { format!("{}*{name}", factor.abs()) };
    }
    if text.is_empty() { "0".into() } else { text }
}

/// Such as "2, 4 or 6 to 9".
fn ranges(numbers: &[usize]) -> String {
    let describe = |run: &[usize]| match run {
        [first, _, .., last] => vec![format!("{first} to {last}")],
        _ => run.iter().map(usize::to_string).collect(),
    };
    list(&numbers.chunk_by(|a, b| a + 1 == *b).flat_map(describe).collect::<Vec<_>>(), "or")
}

/// Indents `text`, and breaks it between words.
pub fn wrap(text: &str) -> String {
    let (mut wrapped, mut start) = (String::from(" "), 0);
    for word in text.split(' ') {
        if wrapped.len() - start + word.len() >= LINE {
            start = wrapped.len() + 1;
            wrapped += "\n ";
        }
        wrapped += " ";
        wrapped += word;
    }
    wrapped
}
