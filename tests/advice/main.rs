//! Best play: published values, a naive search, and the command.

#[allow(dead_code)]
#[path = "../engine/boards.rs"]
mod boards;
mod command;
mod exact;
#[allow(dead_code, unused_imports)]
#[path = "../../benchmarks/src/learning/mod.rs"]
mod learning;
mod lookahead;
mod naive;
#[allow(dead_code)]
#[path = "../engine/oracle.rs"]
mod oracle;
mod search;
#[path = "../support/mod.rs"]
mod support;
