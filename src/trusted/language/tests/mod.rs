//! Tests of the front end, driven from TLA+ text.

mod errors;
mod instances;
mod limits;
mod meaning;
mod proofs;
mod show;
mod text;

use super::source::Source;
use super::spec::Spec;
use super::{Loaded, load};
use crate::Severity;

/// In a file named after the module.
fn source(text: &str) -> Source {
    let name = text.split_once("MODULE").and_then(|(_, rest)| rest.split_whitespace().next());
    Source::new(format!("{}.tla", name.unwrap_or_default().trim_end_matches('-')), None, text)
}

fn try_load(texts: &[&str]) -> Loaded {
    let library: Vec<_> = texts.iter().map(|text| source(text)).collect();
    let thread = std::thread::Builder::new().stack_size(super::limits::STACK_BYTES);
    thread.spawn(move || load(library[0].clone(), &library)).unwrap().join().unwrap()
}

/// The module `M`, with these units.
fn module(units: &str) -> String {
    format!("---- MODULE M ----\n{units}\n====\n")
}

fn load_units(units: &str) -> Spec {
    load_text(&[&module(units)])
}

/// The code of each diagnostic, without `tlacert::`.
fn codes(texts: &[&str]) -> Vec<&'static str> {
    let loaded = try_load(texts);
    for diagnostic in &loaded.diagnostics {
        assert!(!diagnostic.labels.is_empty() && diagnostic.help.is_some(), "{diagnostic:?}");
    }
    let failed = loaded.diagnostics.iter().any(|found| found.severity == Severity::Error);
    assert_eq!(loaded.spec.is_none(), failed);
    loaded.diagnostics.iter().map(|found| &found.code["tlacert::".len()..]).collect()
}

/// Loads the first text as the root, with the others beside it.
fn load_text(texts: &[&str]) -> Spec {
    let loaded = try_load(texts);
    loaded.spec.unwrap_or_else(|| panic!("{:#?}", loaded.diagnostics))
}
