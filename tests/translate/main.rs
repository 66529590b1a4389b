//! PlusCal and UPPAAL, from their text to a rechecked verdict.

#[path = "../common/mod.rs"]
mod common;

mod certificates;
mod clocks;
mod network;
mod pluscal;
mod rewriting;
mod uppaal;
