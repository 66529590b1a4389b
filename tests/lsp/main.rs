//! The language server, driven as an editor would.

#[path = "../common/mod.rs"]
mod common;

mod bad_input;
mod client;
mod completion;
mod diagnostics;
mod editor;
mod evaluation;
mod models;
mod navigation;
mod neovim;
mod proofs;
mod rename;
mod rewrites;
mod translation;
