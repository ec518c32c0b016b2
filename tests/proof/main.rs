//! Explanations, certificates, exports and pictures.

#[path = "../support/mod.rs"]
mod support;

mod boards;
mod certificates;
mod commands;
mod derivations;
mod outside;
mod outside_problems;
mod pictures;
mod puzzles;
mod wording;
