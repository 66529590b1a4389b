//! Counterexamples to induction, `infer`, and the tutorial that uses both.

#[path = "../common/mod.rs"]
mod common;
mod counterexamples;
mod emitted;
mod infer;
mod tutorial;
