//! Weighted sums of clue equations, in exact integers.

use std::collections::BTreeMap;

use super::Equations;
use crate::problem::{Fact, Goal};

/// The equation that some clues and the total add up to, over the undecided cells.
#[derive(Debug, Clone)]
pub(crate) struct Sum {
    /// The coefficient of each cell that the clues count.
    pub weights: BTreeMap<usize, i64>,
    /// The coefficient of every other undecided cell, which is the total's multiplier.
    pub rest: i64,
    pub value: i128,
    /// How far `value` is below the most that the left side can be, and above the least. A cell
    /// whose coefficient is larger than one of these cannot leave that extreme.
    pub below_most: i128,
    pub above_least: i128,
}

impl Sum {
    pub fn new(equations: &dyn Equations, clues: &[usize], multipliers: &[i64], total: i64) -> Self {
        let mut weights = BTreeMap::new();
        let mut value = i128::from(total) * i128::from(equations.mines_left().unwrap_or(0));
        for (&clue, &multiplier) in clues.iter().zip(multipliers) {
            let equation = equations.equation(clue);
            value += i128::from(multiplier) * i128::from(equation.mines);
            equation.cells.into_iter().for_each(|cell| *weights.entry(cell).or_insert(total) += multiplier);
        }
        let others = i128::from(total) * (equations.undecided_count() - weights.len()) as i128;
        let (mut below_most, mut above_least) = (-value, value);
        for term in weights.values().map(|&weight| i128::from(weight)).chain([others]) {
            *if term > 0 { &mut below_most } else { &mut above_least } += term.abs();
        }
        Self { weights, rest: total, value, below_most, above_least }
    }

    pub fn weight(&self, cell: usize) -> i64 {
        self.weights.get(&cell).copied().unwrap_or(self.rest)
    }

    /// Whether `fact` takes the left side towards its greatest value, rather than its least.
    pub fn raises(&self, (cell, mine): Fact) -> bool {
        (self.weight(cell) > 0) == mine
    }

    pub fn shows(&self, goal: Goal) -> bool {
        let Some(fact) = goal else { return self.below_most < 0 || self.above_least < 0 };
        i128::from(self.weight(fact.0).abs())
            > if self.raises(fact) { self.below_most } else { self.above_least }
    }

    /// The facts that follow about the cells that the clues count.
    pub fn consequences(&self) -> impl Iterator<Item = Fact> {
        let both_ways = self.weights.keys().flat_map(|&cell| [(cell, false), (cell, true)]);
        both_ways.filter(|&fact| self.shows(Some(fact)))
    }
}

/// The recipe of a sum: add up these clues' equations and the total's, each times its multiplier.
#[derive(Debug, Clone)]
pub(crate) struct Combination {
    /// In increasing order.
    pub clues: Vec<usize>,
    pub multipliers: Vec<i64>,
    pub total: i64,
}

impl Combination {
    /// These multipliers with the signs that a person would choose, if they show `goal`.
    pub fn checked(
        equations: &dyn Equations,
        terms: impl IntoIterator<Item = (usize, i64)>,
        total: i64,
        goal: Goal,
    ) -> Option<Self> {
        let (clues, multipliers): (Vec<usize>, Vec<i64>) =
            terms.into_iter().filter(|term| term.1 != 0).unzip();
        let sum = Sum::new(equations, &clues, &multipliers, total);
        let negate = match *multipliers.as_slice() {
            [only] => only < 0,
            _ => sum.value < 0 || (sum.value == 0 && goal.is_some_and(|(cell, _)| sum.weight(cell) < 0)),
        };
        sum.shows(goal).then(|| Self::tidy(clues.into_iter().zip(multipliers), total, negate))
    }

    /// In lowest terms, without the clues that it leaves out. The total is added and never subtracted;
    /// without it, `negate` says whether to change the signs.
    pub(super) fn tidy(terms: impl IntoIterator<Item = (usize, i64)>, total: i64, negate: bool) -> Self {
        let mut terms: Vec<(usize, i64)> = terms.into_iter().filter(|term| term.1 != 0).collect();
        terms.sort_unstable();
        let sign = if total < 0 || (total == 0 && negate) { -1 } else { 1 };
        let divisor = sign * terms.iter().fold(total.abs(), |gcd, term| num_integer::gcd(gcd, term.1)).max(1);
        let (clues, multipliers) =
            terms.into_iter().map(|(clue, multiplier)| (clue, multiplier / divisor)).unzip();
        Self { clues, multipliers, total: total / divisor }
    }

    pub fn sum(&self, equations: &dyn Equations) -> Sum {
        Sum::new(equations, &self.clues, &self.multipliers, self.total)
    }
}
