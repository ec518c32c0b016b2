//! The engine against plain enumeration, against itself on large boards, and through the command.

mod boards;
mod certified;
mod command;
mod estimate;
mod holes;
mod imports;
mod large;
mod limits;
mod oracle;
mod query_command;
mod questions;
mod small;
#[path = "../support/mod.rs"]
mod support;
mod wide;
