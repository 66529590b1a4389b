//! What reviewers and CI read: the formats, `explain`, `report` and `typeset`.
//!
//! The ignored tests need other programs, which `.ci/run` installs.

#![cfg(feature = "search")]

#[path = "../common/mod.rs"]
mod common;

mod explain;
mod formats;
mod report;
mod typeset;
