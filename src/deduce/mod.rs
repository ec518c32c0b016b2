//! All that is learnt of a problem without counting: its [`Facts`], and the [`Network`] that is left to count.

mod facts;
mod grouping;
mod kind;
mod network;
mod ordinary;
mod total;

pub(crate) use facts::{Facts, Halt};
pub(crate) use grouping::{Grouper, Mark};
pub(crate) use kind::Kind;
pub(crate) use network::{Component, Demand, Network, Term};
pub(crate) use total::is_far_out;
