//! What is offered at the cursor.

use crate::editor::{Editor, each, list, module};

/// Types a body, in which `$` is the cursor.
fn check(body: &str, offered: &[&str], withheld: &[&str]) {
    let mut editor = Editor::new();
    editor.project.module("Base", "Start == 1\nLOCAL Secret == 2");
    editor.set("M.tla", &module("M", &body.replace('$', "")));
    let items = editor.at("completion", "M.tla", body);
    let labels = each(list(&items), "/label");
    assert!(offered.iter().all(|name| labels.contains(name)), "{body}: {labels:?}");
    assert!(!withheld.iter().any(|name| labels.contains(name)), "{body}: {labels:?}");
}

#[test]
fn names_are_those_in_scope() {
    let body = "EXTENDS Base\nA(other) == 1\nB(own) == {$ : x \\in {}}\nLater == 1";
    check(body, &["Start", "A", "own", "x", "CHOOSE"], &["Secret", "other", "Later"]);
    check("A == 1\nB(own) == IF own THEN o$", &["A", "own"], &[]);
    check("I == INSTANCE Base\nA == I!S$", &["I!Start"], &["I", "CHOOSE"]);
}

#[test]
fn steps_are_offered_in_a_proof_that_has_no_end_yet() {
    let proof = "D == 1\nTHEOREM T == ASSUME NEW k PROVE TRUE\n<1>1. TRUE\n  <2>1. TRUE OBVIOUS\n  <2> QED\n<1>2. TRUE BY ";
    check(&format!("{proof}$"), &["<1>1", "k", "D"], &["<2>1"]);
    check(&format!("{proof}<1>$"), &["<1>1"], &["k"]);
    check(&format!("{proof}<1>1 DEF D, $"), &["D"], &["<1>1", "k", "BY"]);
}

#[test]
fn modules_follow_extends_and_nothing_is_offered_in_prose() {
    check("EXTENDS Naturals, $", &["Base", "Sequences"], &["M", "CHOOSE"]);
    check("A == 1 \\* see $", &[], &["A", "CHOOSE"]);
    check("A == 1\nB == \"see $\"", &[], &["A", "CHOOSE"]);
}

#[test]
fn an_item_replaces_what_has_been_typed() {
    let mut editor = Editor::on("VARIABLE vars\nInit == WF_va");
    let items = editor.at("completion", "M.tla", "WF_va$");
    assert_eq!(editor.covered("M.tla", &items[0]["textEdit"]["range"]), "va");
    editor.replace("M.tla", "WF_va", "TRUE");
    editor.set("M.cfg", "INIT In");
    let items = editor.at("completion", "M.cfg", "In$");
    assert_eq!(items[0]["label"], "Init");
    assert!(each(list(&items), "/label").contains(&"INVARIANT"));
}
