//! Files as people save them, and where their imports are found.

use super::show::{definition, show_body};
use super::{codes, load_text, module};

const CLEAN: &str =
    "---- MODULE M ----\nEXTENDS Naturals\nA == /\\ 1 \\in Nat\n     /\\ <<2>> # {}\n====\n";

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let expected = show_body(&load_text(&[CLEAN]), "A");
    for text in [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        format!("\u{feff}{CLEAN}"),
        format!("Prose, \"unbalanced (* and é.\n{CLEAN}More prose ; *) \""),
        CLEAN.replace("== /", "==\t/").replace("     /", "\t/"),
        CLEAN.replace("/\\", "∧").replace("\\in Nat", "∈ ℕ").replace("<<2>> #", "⟨2⟩ ≠"),
        CLEAN.replace("Nat\n", "Nat (* a (* nested *)\ncomment *) \\* (* and a line\n"),
    ] {
        assert_eq!(show_body(&load_text(&[&text]), "A"), expected, "{text}");
    }
}

#[test]
fn a_file_beside_the_root_hides_a_built_in_module_from_all_but_the_built_in_ones() {
    let own = "---- MODULE Naturals ---- Nat == \"primitive\" ====";
    let root = module("EXTENDS Naturals\nS == INSTANCE Integers");
    assert_eq!(codes(&[&root, own]), ["module::hides_built_in"]);
    let spec = load_text(&[&root, own]);
    let (hiding, hidden) = (&spec[definition(&spec, "Nat")], &spec[definition(&spec, "S!Nat")]);
    assert!(hiding.body.is_some() && !hiding.built_in);
    assert!(hidden.body.is_none() && hidden.built_in);
}

#[test]
fn a_module_after_the_root_in_its_file_is_found_last() {
    let root = module("EXTENDS N") + "prose\n---- MODULE N ----\nA == 1\n====";
    let spec = load_text(&[&root]);
    assert_eq!((show_body(&spec, "A"), spec.sources.iter().count()), ("1".into(), 1));
    assert_eq!(show_body(&load_text(&[&root, "---- MODULE N ---- A == 2 ===="]), "A"), "2");
}

#[test]
fn local_names_are_not_passed_on() {
    let base = "---- MODULE Base ---- LOCAL INSTANCE Naturals  LOCAL A == 1  B == A + 1 ====";
    let spec = load_text(&[&module("EXTENDS Base"), base]);
    assert_eq!(Vec::from_iter(spec[spec.root].names.keys().map(|name| &**name)), ["B"]);
}
