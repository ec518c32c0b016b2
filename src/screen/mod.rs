//! Pixels in, clicks out.
//!
//! A picture is read in three steps: `locate` finds grids by their lines alone, `features` measures
//! each cell, and `classify` compares the measures with a skin's.

pub(crate) mod classify;
mod features;
mod json;
pub(crate) mod key;
pub(crate) mod lattice;
mod learn;
mod locate;
mod overlay;
mod picture;
pub(crate) mod read;
mod scanner;
pub(crate) mod skin;

pub(crate) use json::ScanJson;
pub(crate) use key::KeyPress;
pub(crate) use learn::learn;
pub(crate) use overlay::overlay;
pub(crate) use picture::decode;
pub(crate) use read::{SeenBoard, Stage};
pub(crate) use scanner::scanner;
pub(crate) use skin::{NewGame, Skin};
