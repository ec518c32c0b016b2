//! The numbers of mines that a cell may hold.

use std::collections::BTreeMap;

use super::Value;

/// The numbers of mines that a cell may hold, as bits.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub(crate) struct Domain(pub u64);

impl Domain {
    /// One mine or none.
    pub const BINARY: Self = Self(0b11);

    /// Just this number.
    pub fn of(mines: u32) -> Self {
        Self(1 << mines)
    }

    pub fn values(self) -> impl Iterator<Item = u32> + Clone {
        (0..64 - self.0.leading_zeros()).filter(move |&mines| self.has(mines))
    }

    pub fn has(self, mines: u32) -> bool {
        self.0 >> mines & 1 == 1
    }

    /// The number of mines, if only one is left.
    pub fn only(self) -> Option<u32> {
        self.0.is_power_of_two().then(|| self.0.ilog2())
    }

    pub fn least(self) -> u32 {
        self.0.trailing_zeros()
    }

    pub fn most(self) -> u32 {
        self.0.ilog2()
    }

    pub fn has_gaps(self) -> bool {
        self.0.count_ones() <= self.most() - self.least()
    }

    /// The least and the most that the cell can add to a sum.
    pub fn reach(self, weight: i64) -> (i64, i64) {
        let [a, b] = [self.least(), self.most()].map(|mines| weight * i64::from(mines));
        (a.min(b), a.max(b))
    }
}

impl FromIterator<u32> for Domain {
    fn from_iter<I: IntoIterator<Item = u32>>(values: I) -> Self {
        Self(values.into_iter().fold(0, |bits, mines| bits | 1 << mines))
    }
}

/// The domains of the cells that are not simply a mine or none. Beside an entry here, a [`Value`] that says "mine"
/// means some mines.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Domains(pub BTreeMap<usize, Domain>);

impl Domains {
    /// The domain of a cell that has this value.
    #[inline]
    pub fn of(&self, cell: usize, value: Value) -> Domain {
        let by_value = match value {
            Value::Unknown => u64::MAX,
            Value::GivenMine => 0b10,
            _ if value.is_mine() => !1,
            _ => 1,
        };
        Domain(self.0.get(&cell).unwrap_or(&Domain::BINARY).0 & by_value)
    }

    /// Records a narrower domain, which only a cell with an entry can need.
    pub fn narrow(&mut self, cell: usize, domain: Domain) {
        self.0.entry(cell).and_modify(|known| *known = domain);
    }

    /// Records that a cell is proved to hold so many mines, with the value that `label` gives it, unless it is known already.
    #[inline]
    pub fn force(&mut self, values: &mut [Value], (cell, mines): (usize, u32), label: fn(bool) -> Value) {
        if values[cell] == Value::Unknown {
            values[cell] = label(mines > 0);
            self.narrow(cell, Domain::of(mines));
        }
    }

    /// The mines on the cells whose values are known.
    pub fn known_mines(&self, values: &[Value]) -> u32 {
        let beyond_one = |&cell: &usize| self.of(cell, values[cell]).least() - 1;
        let mined = Value::count(values, Value::is_mine);
        mined + self.0.keys().filter(|&&cell| values[cell].is_mine()).map(beyond_one).sum::<u32>()
    }
}
