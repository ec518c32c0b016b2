//! What every stage of the route is given besides its input.

use crate::budget::Budget;

/// The kind of number that layouts are counted in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::Display)]
#[cfg_attr(feature = "web", derive(strum::VariantArray))]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Arithmetic {
    /// Exact where that is affordable, and otherwise floats.
    #[default]
    Auto,
    /// Integers of any size.
    Exact,
    /// Floats, with a rigorous error bound. Forced cells are still exact.
    Float,
}

/// What the work may use.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub budget: &'a Budget,
    pub parallel: bool,
    /// Other seeds give other plans for expensive components.
    pub seed: u64,
    pub arithmetic: Arithmetic,
    /// Whether `auto` stays exact for about a minute, and not only for seconds.
    pub prefers_exact: bool,
    /// The whole time limit, by which a plan can be judged without reading the clock.
    pub most_nanoseconds: f64,
}

impl<'a> Context<'a> {
    /// For an exact count on one thread.
    pub fn exact(budget: &'a Budget) -> Self {
        Self {
            budget,
            parallel: false,
            seed: 0,
            arithmetic: Arithmetic::Exact,
            prefers_exact: true,
            most_nanoseconds: f64::INFINITY,
        }
    }

    pub fn within<'b>(self, budget: &'b Budget) -> Context<'b> {
        let Self { parallel, seed, arithmetic, prefers_exact, most_nanoseconds, .. } = self;
        Context { budget, parallel, seed, arithmetic, prefers_exact, most_nanoseconds }
    }
}
