//! What the ways to fill a group weigh: the values that enter a circuit at its leaves.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::binomial::{self, binomial};
use crate::budget::{Budget, Limit};
use crate::circuit::Circuit;
use crate::deduce::{Kind, Network};
use crate::problem::{Domain, NONE};

/// A weight, which for an ordinary group is small.
#[derive(Clone, Copy)]
pub(crate) enum Count<'a> {
    Small(u32),
    Big(&'a BigUint),
}

impl From<Count<'_>> for BigUint {
    fn from(count: Count) -> Self {
        match count {
            Count::Small(count) => count.into(),
            Count::Big(count) => count.clone(),
        }
    }
}

pub(crate) struct Ways<'a> {
    pub network: &'a Network,
    /// If not, every layout weighs one.
    pub is_weighted: bool,
    /// By group: its table, or [`NONE`] if Pascal's triangle serves. It is empty if that serves for all.
    table_of: Vec<u32>,
    /// By the group's mines, from its fewest: the weight of the ways with each number of mines on one cell, and last of all.
    tables: Vec<Vec<Vec<BigUint>>>,
}

impl<'a> Ways<'a> {
    pub fn new(network: &'a Network, is_weighted: bool, budget: &Budget) -> Result<Self, Limit> {
        let is_weighted = is_weighted && network.is_weighted();
        let (mut ways, mut known, mut bytes) = (
            Self { network, is_weighted, table_of: Vec::new(), tables: Vec::new() },
            FxHashMap::default(),
            0,
        );
        for (index, group) in network.groups.iter().enumerate() {
            let kind = network.kind(index).filter(|kind| is_weighted || kind.domain != Domain::BINARY);
            if kind.is_none() && group.size < binomial::SMALL {
                continue;
            }
            let key = (kind, group.size, group.fewest, group.most);
            ways.table_of.resize(network.groups.len(), NONE);
            ways.table_of[index] = *known.entry(key).or_insert(ways.tables.len() as u32);
            if ways.table_of[index] as usize == ways.tables.len() {
                let mines = group.fewest..group.most + 1;
                bytes += mines.len()
                    * (ways.bits(index) as usize / 8 + 32)
                    * (network.domain(index).most() as usize + 2);
                budget.require(bytes).and_then(|()| budget.check())?;
                ways.tables.push(table(&ways.kind(index), group.size, mines));
            }
        }
        Ok(ways)
    }

    /// The kind of a class, with the weights that apply.
    pub fn kind(&self, class: usize) -> Kind {
        match self.network.kind(class) {
            Some(kind) if self.is_weighted => kind.clone(),
            Some(kind) => kind.unweighted(),
            None => Kind::new(&[1u8, 1].map(BigUint::from), Domain::BINARY),
        }
    }

    /// The weight of the ways to put so many mines in a group.
    #[inline(always)]
    pub fn of(&self, group: usize, mines: u32) -> Count<'_> {
        match (self.row(group, mines), self.network.groups.get(group)) {
            (Some([.., all]), _) => Count::Big(all),
            (_, group) => Count::Small(binomial::small(group.map_or(0, |it| it.size), mines)),
        }
    }

    /// The same, of those with `value` mines on any one cell.
    #[inline(always)]
    pub fn with(&self, group: usize, mines: u32, value: u32) -> Count<'_> {
        match (self.row(group, mines), mines.checked_sub(value)) {
            (Some(row), _) => Count::Big(&row[value as usize]),
            (_, rest) => Count::Small(
                rest.map_or(0, |rest| binomial::small(self.network.groups[group].size - 1, rest)),
            ),
        }
    }

    #[inline(always)]
    fn row(&self, group: usize, mines: u32) -> Option<&[BigUint]> {
        let table = self.tables.get(*self.table_of.get(group)? as usize)?;
        Some(&table[(mines - self.network.groups[group].fewest) as usize])
    }

    /// All the ways to fill a group together weigh at most two to this power.
    #[inline]
    pub fn bits(&self, group: usize) -> f64 {
        let of_cell = self.network.kind(group).map_or(1, |kind| match self.is_weighted {
            true => (kind.prior.iter().sum::<BigUint>() - 1u8).bits(),
            false => (kind.domain.0.count_ones() - 1).ilog2() as u64 + 1,
        });
        of_cell as f64 * f64::from(self.network.groups[group].size)
    }
}

fn table(kind: &Kind, size: u32, mines: std::ops::Range<u32>) -> Vec<Vec<BigUint>> {
    // The weights of the other cells, from so many mines.
    let (first, others) = match &kind.prior[..] {
        [empty, mine] if kind.domain == Domain::BINARY => {
            let first = mines.start.saturating_sub(1);
            let mut ways = binomial(size - 1, first) * mine.pow(first) * empty.pow(size - 1 - first);
            let next = |at: u32| {
                let more = &ways * (size - 1 - at) * mine / (empty * (at + 1));
                std::mem::replace(&mut ways, more)
            };
            (first, (first..mines.end.min(size)).map(next).collect())
        }
        _ => (0, kind.powers(size - 1).pop().unwrap_or_default()),
    };
    let row = |mines: u32| {
        let others = |value: u32| others.get(mines.checked_sub(value + first)? as usize);
        let mut row = Vec::from_iter(
            (0..).zip(&kind.prior).map(|(value, own)| others(value).map_or(BigUint::ZERO, |it| it * own)),
        );
        row.push(row.iter().sum());
        row
    };
    mines.map(row).collect()
}

/// By class: the numbers of mines that the clues allow a cell, whatever the total.
pub(crate) fn allowed_values(network: &Network, circuit: &Circuit) -> Vec<Domain> {
    let mut allowed = vec![Domain::BINARY; network.groups.len() + 1];
    for (group, states) in circuit.leaves(circuit.all_nodes()) {
        let others = network.groups[group].size - 1;
        if network.kinds.is_empty() {
            let with = |allowed: u64, (_, mines): (usize, u32)| {
                allowed | u64::from(mines <= others) | u64::from(mines > 0) << 1
            };
            allowed[group] = Domain(states.fold(0, with));
            continue;
        }
        let leaves_room = |&value: &u32| {
            states.clone().any(|(_, mines)| mines >= value && network.can_hold(group, others, mines - value))
        };
        allowed[group] = network.domain(group).values().filter(leaves_room).collect();
    }
    allowed
}
