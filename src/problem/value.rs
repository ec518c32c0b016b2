//! What is known of a cell.

/// A cell, and whether it is a mine.
pub(crate) type Fact = (usize, bool);

/// What a proof is to show: a fact, or with `None` that no layout fits.
pub(crate) type Goal = Option<Fact>;

/// The supposition that a proof of `goal` refutes.
pub(crate) fn denial(goal: Goal) -> Option<Fact> {
    goal.map(|(cell, mine)| (cell, !mine))
}

/// What is known of a cell, and how it came to be known.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Value {
    Unknown,
    GivenSafe,
    GivenMine,
    /// Model 2.
    SingleSafe,
    /// Model 1.
    SingleMine,
    /// Model 3.
    CombinedSafe,
    CombinedMine,
    TotalSafe,
    TotalMine,
}

impl Value {
    /// In the order of their discriminants.
    pub const ALL: [Self; 9] = [
        Self::Unknown,
        Self::GivenSafe,
        Self::GivenMine,
        Self::SingleSafe,
        Self::SingleMine,
        Self::CombinedSafe,
        Self::CombinedMine,
        Self::TotalSafe,
        Self::TotalMine,
    ];

    pub fn given(mine: bool) -> Self {
        if mine { Self::GivenMine } else { Self::GivenSafe }
    }

    pub fn single(mine: bool) -> Self {
        if mine { Self::SingleMine } else { Self::SingleSafe }
    }

    pub fn combined(mine: bool) -> Self {
        if mine { Self::CombinedMine } else { Self::CombinedSafe }
    }

    pub fn total(mine: bool) -> Self {
        if mine { Self::TotalMine } else { Self::TotalSafe }
    }

    #[inline]
    pub fn is_mine(self) -> bool {
        (self != Self::Unknown) & (self as u8 & 1 == 0)
    }

    /// How many values pass a test. Counting in bytes lets the loop take a whole vector at a time.
    #[inline]
    pub fn count(values: &[Self], test: impl Fn(Self) -> bool) -> u32 {
        values
            .chunks(224)
            .map(|values| {
                u32::from(values.iter().fold(0u8, |count, &it| count.wrapping_add(test(it).into())))
            })
            .sum()
    }

    pub fn needs_total(self) -> bool {
        matches!(self, Self::TotalSafe | Self::TotalMine)
    }

    /// Whether the cell is a mine, if that is known.
    pub fn known(self) -> Option<bool> {
        (self != Self::Unknown).then(|| self.is_mine())
    }
}
