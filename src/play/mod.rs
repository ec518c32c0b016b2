//! The game, and ways to play it.

mod around;
mod best;
mod dice;
mod game;
mod kind;
mod player;
mod policy;
mod referee;
mod review;
mod rules;
mod safe_cells;
mod view;

pub use best::*;
pub use dice::Dice;
pub use game::{Game, State};
pub use kind::Kind;
pub use player::{Ending, Outcome, Player};
pub(crate) use player::{Spectator, untimed};
pub use policy::{Policy, Strategy};
pub(crate) use referee::Referee;
pub use review::{Chances, LossCause, Luck, Move, MoveGrade, Review, ReviewOptions, review};
pub use rules::{Board, FirstClick, Rules};
pub(crate) use view::LocalRules;
