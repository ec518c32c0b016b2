//! Self-play, which measures best play and fits the weights of its model.

mod fit;
pub mod gradient;
mod rollouts;
mod self_play;
mod solved;

pub use fit::fit;
pub use self_play::SelfPlay;
