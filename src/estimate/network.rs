//! A problem as a tensor network: rows of cells, with a cut above and below each.
//!
//! The state on a cut is the partial sum of each clue that it crosses: how many of the clue's mines
//! lie above. Each clue is given a column, and the clues of one column make one *site* of the cut. A row
//! is a matrix product operator that takes the cut above it to the cut below, one site at a time.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::local::{LocalProblem, NoEstimate, PlacedComponent};
use crate::budget::{Budget, Limit};

/// A step may try this many pairs of a state of its site and a choice of its cells.
const MOST_TRANSITIONS: usize = 1 << 16;

/// Which way the lines of a sweep run. The rest of the code calls them rows in either case.
#[derive(Debug, Clone, Copy)]
pub(super) enum Direction {
    Rows,
    Columns,
}

/// One nonzero entry of a row's operator at one column.
#[derive(Debug, Clone, Copy)]
pub(super) struct Transition {
    /// The values of the cells that are shared with the steps on the left and on the right, as bits.
    pub left: u16,
    pub right: u16,
    /// The state of the site on the cut above and on the cut below.
    pub sites: [u16; 2],
    /// A bit for each of [`RowStep::cells`].
    pub mines: u16,
    /// The fugacity to the power of those mines, times the change of gauge.
    pub weight: f64,
}

/// A row's operator at one column.
pub(super) struct RowStep {
    /// How many values each index of a [`Transition`] has.
    pub left: usize,
    pub right: usize,
    pub sites: [usize; 2],
    /// The cells of the row whose leftmost clue is in this column.
    pub cells: Vec<usize>,
    pub transitions: Vec<Transition>,
}

pub(super) struct NetworkRow {
    pub steps: Vec<RowStep>,
    /// Whether the row is the first of its component, so that the cut above it crosses no clue.
    pub is_first: bool,
}

/// All layouts of a problem, whatever their total, each weighted by the *fugacity* to the power of its number of
/// mines. Under this weight the components are independent, and so is each cell that no clue touches.
pub(super) struct Network {
    /// The rows of one component after another.
    pub rows: Vec<NetworkRow>,
    pub touched: usize,
    pub untouched: usize,
    pub fugacity: f64,
    pub bytes: usize,
}

impl Network {
    /// The network with a fugacity of 1.
    pub fn new(problem: &LocalProblem, direction: Direction, budget: &Budget) -> Result<Self, NoEstimate> {
        let mut network =
            Self { rows: Vec::new(), touched: 0, untouched: problem.untouched, fugacity: 1.0, bytes: 0 };
        for component in &problem.components {
            network.add(&Arrangement::new(component, direction, network.touched), budget)?;
        }
        Ok(network)
    }

    fn add(&mut self, arrangement: &Arrangement, budget: &Budget) -> Result<(), NoEstimate> {
        let Arrangement { component, row_of, height, column_of, width, reach, .. } = arrangement;
        if (height * size_of::<RowStep>()).saturating_mul(*width) > budget.memory {
            return Err(Limit::Memory.into());
        }
        let (mut clues_in, mut cells_in) = (vec![Vec::new(); *height], vec![Vec::new(); *height]);
        for (index, (cells, _)) in component.clues().enumerate() {
            let (top, bottom) = extremes(cells.map(|cell| row_of[cell]));
            clues_in[top..=bottom].iter_mut().for_each(|clues| clues.push(index));
        }
        row_of.iter().enumerate().for_each(|(cell, &row)| cells_in[row].push(cell));
        for row in 0..*height {
            budget.check()?;
            let mut columns = vec![(Vec::new(), Vec::new()); *width];
            clues_in[row].iter().for_each(|&clue| columns[column_of[clue]].0.push(clue));
            for &cell in &cells_in[row] {
                columns[reach[cell].0..=reach[cell].1].iter_mut().for_each(|(_, cells)| cells.push(cell));
            }
            let steps = columns
                .iter()
                .enumerate()
                .map(|(at, (clues, cells))| arrangement.step(row, at, clues, cells));
            let steps: Vec<RowStep> = steps.collect::<Option<_>>().ok_or(NoEstimate::Crowded)?;
            self.bytes += steps
                .iter()
                .map(|step| size_of::<RowStep>() + size_of_val(&step.transitions[..]))
                .sum::<usize>();
            if self.bytes > budget.memory {
                return Err(Limit::Memory.into());
            }
            self.rows.push(NetworkRow { steps, is_first: row == 0 });
        }
        self.touched += row_of.len();
        Ok(())
    }

    pub fn set_fugacity(&mut self, fugacity: f64) {
        let factors: [f64; 17] =
            std::array::from_fn(|mines| libm::pow(fugacity / self.fugacity, mines as f64));
        for transition in
            self.rows.iter_mut().flat_map(|row| &mut row.steps).flat_map(|step| &mut step.transitions)
        {
            transition.weight *= factors[transition.mines.count_ones() as usize];
        }
        self.fugacity = fugacity;
    }

    /// Multiplies the weights above the cut that lies above `row` by a factor for each state of each site, and
    /// divides those below by it. No layout's weight changes.
    pub fn change_gauge(&mut self, row: usize, factors: &[Vec<f64>]) {
        for (column, factors) in factors.iter().enumerate() {
            for transition in &mut self.rows[row - 1].steps[column].transitions {
                transition.weight *= factors[usize::from(transition.sites[1])];
            }
            for transition in &mut self.rows[row].steps[column].transitions {
                transition.weight /= factors[usize::from(transition.sites[0])];
            }
        }
    }

    /// The mean number of mines, given the probability of each touched cell and then of an untouched one.
    pub fn mines(&self, probabilities: &[f64]) -> f64 {
        probabilities[..self.touched].iter().sum::<f64>()
            + probabilities[self.touched] * self.untouched as f64
    }
}

/// A component with its rows and columns numbered.
struct Arrangement<'a> {
    component: &'a PlacedComponent,
    /// The number of the component's first cell among the cells of all components.
    first_cell: usize,
    /// By cell.
    row_of: Vec<usize>,
    height: usize,
    /// By clue.
    column_of: Vec<usize>,
    width: usize,
    /// By cell: the first and the last column of its clues.
    reach: Vec<(usize, usize)>,
}

impl<'a> Arrangement<'a> {
    fn new(component: &'a PlacedComponent, direction: Direction, first_cell: usize) -> Self {
        let (rows, cols): (Vec<_>, Vec<_>) = (component.places.iter())
            .map(|&(row, col)| if matches!(direction, Direction::Rows) { (row, col) } else { (col, row) })
            .unzip();
        let (row_of, height) = ranks(&rows);
        let (column_of, width) = ranks(&choose_columns(component, &cols));
        let mut reach = vec![(usize::MAX, 0); row_of.len()];
        for ((cells, _), &column) in component.clues().zip(&column_of) {
            for cell in cells {
                reach[cell] = (reach[cell].0.min(column), reach[cell].1.max(column));
            }
        }
        Self { component, first_cell, row_of, height, column_of, width, reach }
    }

    /// The step that serves `clues`, with the `cells` of the row that they count or that pass by. There
    /// is none if it would be too large.
    fn step(&self, row: usize, column: usize, clues: &[usize], cells: &[usize]) -> Option<RowStep> {
        let sums: Vec<_> =
            clues.iter().map(|&clue| [self.sums(clue, row), self.sums(clue, row + 1)]).collect();
        let count = |sums: &RangeInclusive<usize>| sums.end() + 1 - sums.start();
        let sites = [0, 1]
            .map(|cut| sums.iter().fold(1usize, |states, pair| states.saturating_mul(count(&pair[cut]))));
        if sites[0].max(sites[1]) >= MOST_TRANSITIONS.checked_shr(cells.len() as u32)? {
            return None;
        }
        let mask = |keep: &dyn Fn(usize) -> bool| {
            (0..cells.len()).filter(|&at| keep(cells[at])).map(|at| 1 << at).sum()
        };
        let left: u16 = mask(&|cell| self.reach[cell].0 < column);
        let right: u16 = mask(&|cell| self.reach[cell].1 > column);
        let counted: Vec<u16> = clues
            .iter()
            .map(|&clue| mask(&|cell| self.component.clue(clue).0.any(|it| it == cell)))
            .collect();

        let mut transitions = Vec::new();
        for values in 0..1u16 << cells.len() {
            let [mines, left, right] = [!left, left, right].map(|mask| gather_bits(values, mask));
            // A site's state has a digit for each of its clues.
            transitions.extend((0..sites[0]).filter_map(|above| {
                let (mut rest, mut below, mut stride) = (above, 0, 1);
                for ([before, after], counted) in sums.iter().zip(&counted) {
                    let sum =
                        before.start() + rest % count(before) + (values & counted).count_ones() as usize;
                    below += stride * after.contains(&sum).then(|| sum - after.start())?;
                    (rest, stride) = (rest / count(before), stride * count(after));
                }
                Some(Transition { left, right, sites: [above as u16, below as u16], mines, weight: 1.0 })
            }));
        }
        transitions.shrink_to_fit();
        let own = cells.iter().filter(|&&cell| self.reach[cell].0 == column);
        let cells = own.map(|cell| self.first_cell + cell).collect();
        Some(RowStep {
            left: 1 << left.count_ones(),
            right: 1 << right.count_ones(),
            sites,
            cells,
            transitions,
        })
    }

    /// The partial sums that a clue can have on the cut above `row`.
    fn sums(&self, index: usize, row: usize) -> RangeInclusive<usize> {
        let (cells, mines) = self.component.clue(index);
        let above = cells.clone().filter(|&cell| self.row_of[cell] < row).count();
        mines.saturating_sub(cells.count() - above)..=mines.min(above)
    }
}

/// Gives each clue a column near all of its cells. A clue that has lost cells on one side has a choice,
/// and takes the column that the most clues can: fewer sites make a faster sweep.
fn choose_columns(component: &PlacedComponent, cols: &[usize]) -> Vec<usize> {
    let choices = component.clues().map(|(cells, _)| {
        let (first, last) = extremes(cells.map(|cell| cols[cell]));
        // Columns are counted from 1 here, to leave room on the left of the first cell.
        let middle = (first + last) / 2 + 1;
        last.min(middle)..=(first + 2).max(middle)
    });
    let mut votes = BTreeMap::new();
    choices.clone().flatten().for_each(|column| *votes.entry(column).or_insert(0usize) += 1);
    choices.map(|choices| choices.max_by_key(|column| votes[column]).unwrap_or(0)).collect()
}

fn extremes(values: impl Iterator<Item = usize>) -> (usize, usize) {
    values.fold((usize::MAX, 0), |(least, most), value| (least.min(value), most.max(value)))
}

/// Replaces each value by its place among the distinct values, and says how many there are.
fn ranks(values: &[usize]) -> (Vec<usize>, usize) {
    let mut distinct = values.to_vec();
    distinct.sort_unstable();
    distinct.dedup();
    (values.iter().map(|value| distinct.partition_point(|other| other < value)).collect(), distinct.len())
}

/// The bits of `values` that `mask` selects, packed together.
fn gather_bits(values: u16, mask: u16) -> u16 {
    let selected = (0..u16::BITS - values.leading_zeros()).filter(|bit| mask >> bit & 1 == 1);
    selected.enumerate().map(|(to, from)| (values >> from & 1) << to).sum()
}
