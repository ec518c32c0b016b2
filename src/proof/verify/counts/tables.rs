//! Joining the cells' tables into circuits. Any order of joins gives the same count.
//!
//! A *table* stands for some cells. Its rows are the ways to fill them, told apart only by what they add to its *open*
//! rules: those that have cells both inside it and outside. A table with no open rule is finished.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::ops::{Add, Mul};

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::circuit::{Circuit, Node};
use super::order::joins;
use super::statement::{Rule, Statement, each, reach};
use crate::budget::{Budget, Limit};

/// What a row takes in a growing hash table, with its key.
const KEY_BYTES: usize = 96;

struct Table {
    node: usize,
    /// Each open rule, in order, with the least and the most that these cells can add to it.
    open: Vec<(usize, [i64; 2])>,
    rows: usize,
    /// By row, and then by open rule.
    sums: Vec<i32>,
}

/// A rule of either table of a join.
struct Column<'a> {
    index: usize,
    rule: &'a Rule,
    /// Its place among the open rules of each.
    places: [Option<usize>; 2],
    /// The least and the most that the cells of the two can add to it, and that all other cells can.
    inside: [i64; 2],
    outside: [i64; 2],
}

impl Column<'_> {
    fn is_closed(&self) -> bool {
        self.outside[0] == self.outside[1]
    }

    fn allows(&self, sum: i64) -> bool {
        self.rule.allows_any(sum + self.outside[0], sum + self.outside[1])
    }

    fn sum(&self, tables: &[Table; 2], side: usize, row: usize) -> i64 {
        self.places[side].map_or(0, |at| tables[side].sums[row * tables[side].open.len() + at].into())
    }

    fn radix(&self) -> u64 {
        (self.inside[1] - self.inside[0] + 1) as u64
    }
}

struct Joiner<'a> {
    statement: &'a Statement,
    /// By rule: the least and the most of its whole sum.
    reaches: Vec<[i64; 2]>,
    nodes: Vec<Node>,
    /// The bytes of all the tables and nodes.
    held: usize,
    budget: &'a Budget,
}

/// A circuit for each independent part, or `None` if one has no layout. Cells that are a mine or none and under no rule
/// are left out.
pub fn circuits(
    statement: &Statement,
    hint: &[[u32; 2]],
    budget: &Budget,
) -> Result<Option<Vec<Circuit>>, Limit> {
    let reaches = statement.rules.iter().map(|rule| rule.reach(&statement.values)).collect();
    let (mut joiner, mut roots) =
        (Joiner { statement, reaches, nodes: Vec::new(), held: 0, budget }, Vec::new());
    let mut if_open = |table: Table| {
        roots.extend(table.open.is_empty().then_some((table.node, table.rows)));
        (!table.open.is_empty()).then_some(table)
    };
    let mut tables = FxHashMap::default();
    for (cell, rules) in statement.rules_by_cell().iter().enumerate() {
        if !rules.is_empty() || statement.values[cell] > 0b11 && !statement.values[cell].is_power_of_two() {
            tables.extend(if_open(joiner.leaf(cell, rules)).map(|table| (cell, table)));
        }
    }
    for [kept, merged] in joins(statement, hint) {
        let table = match [kept, merged].map(|cell| tables.remove(&cell)) {
            [Some(left), Some(right)] => if_open(joiner.join(&[left, right])?),
            [left, right] => left.or(right),
        };
        tables.extend(table.map(|table| (kept, table)));
    }
    if roots.iter().any(|&(_, rows)| rows == 0) {
        return Ok(None);
    }
    let circuit = |(root, rows)| Circuit::new(&mut joiner.nodes, root, rows, budget);
    let circuits = roots.into_iter().map(circuit).collect::<Result<Vec<_>, _>>()?;
    budget.require(circuits.iter().map(Circuit::bytes).sum())?;
    Ok(Some(circuits))
}

impl<'a> Joiner<'a> {
    fn column(&self, index: usize, places: [Option<usize>; 2], inside: [i64; 2]) -> Column<'a> {
        let outside = [0, 1].map(|end| self.reaches[index][end] - inside[end]);
        Column { index, rule: &self.statement.rules[index], places, inside, outside }
    }

    fn table(&mut self, node: Node, columns: &[Column], rows: usize, sums: Vec<i32>) -> Table {
        self.held += node.bytes() + size_of_val(&sums[..]);
        self.nodes.push(node);
        let open = columns.iter().filter(|it| !it.is_closed()).map(|it| (it.index, it.inside)).collect();
        Table { node: self.nodes.len() - 1, open, rows, sums }
    }

    fn leaf(&mut self, cell: usize, rules: &[usize]) -> Table {
        let Statement { values, rules: all, .. } = self.statement;
        let weight = |rule: usize| all[rule].terms[all[rule].terms.partition_point(|term| term.0 < cell)].1;
        let columns = Vec::from_iter(
            rules.iter().map(|&it| self.column(it, [None; 2], reach(values[cell], weight(it)))),
        );
        let sum = |column: &Column, mines: u32| weight(column.index) * i64::from(mines);
        let mines = Vec::from_iter(
            each(values[cell]).filter(|&mines| columns.iter().all(|it| it.allows(sum(it, mines)))),
        );
        let row =
            |&mines: &u32| columns.iter().filter(|it| !it.is_closed()).map(move |it| sum(it, mines) as i32);
        let (rows, sums) = (mines.len(), mines.iter().flat_map(row).collect());
        self.table(Node::Cell(cell, mines), &columns, rows, sums)
    }

    fn join(&mut self, tables: &[Table; 2]) -> Result<Table, Limit> {
        let mut rules = BTreeMap::<usize, ([Option<usize>; 2], [i64; 2])>::new();
        for (side, table) in tables.iter().enumerate() {
            for (at, &(rule, reach)) in table.open.iter().enumerate() {
                let (places, inside) = rules.entry(rule).or_default();
                (places[side], *inside) = (Some(at), [inside[0] + reach[0], inside[1] + reach[1]]);
            }
        }
        let columns = rules.into_iter().map(|(rule, (places, inside))| self.column(rule, places, inside));
        let (met, kept): (Vec<_>, Vec<_>) =
            columns.partition(|it| it.is_closed() && it.rule.only_sum().is_some());
        let is_narrow = |columns: &[Column]| {
            columns.iter().try_fold(1u128, |all, it| all.checked_mul(it.radix().into())).is_some()
        };
        let joined = match is_narrow(&met) && is_narrow(&kept) {
            true => self.join_by::<u128>(tables, &met, &kept),
            false => self.join_by::<BigUint>(tables, &met, &kept),
        };
        self.held -= tables.iter().map(|table| size_of_val(&table.sums[..])).sum::<usize>();
        joined
    }

    /// The join closes the equations `met`, so a row fits only those that give each what it lacks. The sums for the other
    /// rules are the digits of a key, so that the key of two rows together is the sum of theirs.
    fn join_by<Key>(&mut self, tables: &[Table; 2], met: &[Column], kept: &[Column]) -> Result<Table, Limit>
    where
        Key: Clone + Eq + Hash + From<u64> + Add<Output = Key> + Mul<Output = Key>,
    {
        let digit = |column: &Column, side: usize, row: usize| {
            column.sum(tables, side, row) - column.places[side].map_or(0, |at| tables[side].open[at].1[0])
        };
        let key = |columns: &[Column], digit: &dyn Fn(&Column) -> i64| {
            columns.iter().try_fold(Key::from(0), |key, column| {
                let digit = u64::try_from(digit(column)).ok().filter(|&it| it < column.radix())?;
                Some(key * column.radix().into() + digit.into())
            })
        };
        let (row_bytes, mut partners) =
            (KEY_BYTES + 8 * (met.len() + kept.len()), FxHashMap::<Key, Vec<_>>::default());
        let held = self.held + tables[1].rows * row_bytes;
        self.budget.require(held)?;
        for row in 0..tables[1].rows {
            if row % 4096 == 0 {
                self.budget.check()?;
            }
            let lacking = key(met, &|it| it.rule.only_sum().unwrap_or(0) - it.inside[0] - digit(it, 1, row));
            if let Some((lacking, own)) = lacking.zip(key(kept, &|it| digit(it, 1, row))) {
                partners.entry(lacking).or_default().push((row, own));
            }
        }
        // A key that no allowed sum can come from has no row.
        let mut row_of = FxHashMap::<Key, Option<u32>>::default();
        let (mut rows, mut sums, mut pairs, mut steps) = (0, Vec::new(), Vec::new(), 0);
        for left in 0..tables[0].rows {
            let fitting = key(met, &|it| digit(it, 0, left)).and_then(|given| partners.get(&given));
            steps += 1 + fitting.map_or(0, Vec::len);
            if steps > 4096 {
                steps = 0;
                self.budget.check()?;
                self.budget
                    .require(held + row_of.len() * row_bytes + size_of::<[u32; 3]>() * pairs.capacity())?;
                u32::try_from(2 * row_of.len()).map_err(|_| Limit::Memory)?;
            }
            let Some((fitting, own)) =
                fitting.and_then(|it| Some((it, key(kept, &|it| digit(it, 0, left))?)))
            else {
                continue;
            };
            for (right, other) in fitting {
                let row = row_of.entry(own.clone() + other.clone()).or_insert_with(|| {
                    let sum = |column: &Column| column.sum(tables, 0, left) + column.sum(tables, 1, *right);
                    kept.iter().all(|it| it.allows(sum(it))).then(|| {
                        sums.extend(kept.iter().filter(|it| !it.is_closed()).map(|it| sum(it) as i32));
                        rows += 1;
                        rows - 1
                    })
                });
                pairs.extend(row.map(|row| [row, left as u32, *right as u32]));
            }
        }
        pairs.shrink_to_fit();
        let children = tables.each_ref().map(|table| (table.node, table.rows));
        Ok(self.table(Node::Join(children, pairs), kept, rows as usize, sums))
    }
}
