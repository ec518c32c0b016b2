//! Best play: exact where the game is small enough to search, and by looking ahead elsewhere.

mod advice;
mod chooser;
mod counted;
mod endgame;
mod exact;
mod explorer;
mod features;
mod fifty_fifty;
mod known;
mod layouts;
mod line;
mod lookahead;
mod memo;
mod model;
mod numbers;
mod outlook;
mod policy;
mod probe;
mod prospect;
mod regions;
mod settings;
mod shape;
mod shortlist;
mod steps;
mod table;
#[cfg(test)]
mod tests;
mod threats;
mod unlisted;

pub use advice::{Advice, AdviceOptions, Candidate, advise};
pub use chooser::Reason;
pub use exact::WinBounds;
pub use numbers::numbers;
pub use settings::Effort;
pub use steps::Step;

/// Changes whenever best play would choose differently, so that a journal is not resumed across the change.
pub(crate) const BEST_PLAY_REVISION: u32 = 4;

/// For the benchmarks and for rebuilding the weights. It may change in any release.
#[doc(hidden)]
pub mod tuning {
    pub use super::model::{Activity, Model, OUTPUT, SECOND, WeightRow, dot};
    pub use super::{
        chooser::Choice, features::Branch, lookahead::Scored, memo::Memo, policy::Best, settings::Settings,
    };
}
