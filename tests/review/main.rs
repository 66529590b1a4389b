//! What reviewers and CI read: the formats, `--help`, `explain`, `report` and `typeset`.
//!
//! The ignored tests need other programs, which `.ci/run` installs.

#![cfg(feature = "search")]

#[path = "../common/mod.rs"]
mod common;

mod explain;
mod formats;
mod help;
mod report;
mod typeset;
mod verdict;
