//! Renames, and their refusals.

use serde_json::json;

use crate::editor::{Editor, module};

fn rename(editor: &mut Editor, marked: &str, name: &str) -> Result<(), String> {
    let edit = editor.try_at("rename", "M.tla", marked, json!({ "newName": name }));
    edit.map(|edit| editor.apply(&edit)).map_err(|error| error.message)
}

#[test]
fn a_rename_reaches_importers_and_configurations() {
    let mut editor =
        Editor::on("VARIABLE v\nInit == v = [Init |-> \"Init\"] \\* Init\nNext == v' = v");
    editor.project.module("User", "VARIABLE v\nI == INSTANCE M\nA == I!Init");
    editor.project.write("M.cfg", "INIT Init\r\nNEXT Next");
    rename(&mut editor, "$Init ==", "Start").unwrap();
    assert!(editor.text("M.tla").contains("Start == v = [Init |-> \"Init\"] \\* Init"));
    assert!(editor.text("User.tla").contains("A == I!Start"));
    assert_eq!(editor.text("M.cfg"), "INIT Start\r\nNEXT Next");
}

#[test]
fn names_that_an_instance_pairs_change_together() {
    let mut editor = Editor::on("VARIABLE v\nINSTANCE Base\nF == WF_v(v' = v)");
    editor.project.module("Base", "VARIABLE v\nA == v");
    editor.project.module("User", "VARIABLE u\nINSTANCE Base WITH v <- u");
    rename(&mut editor, "VARIABLE $v", "w").unwrap();
    assert_eq!(editor.text("M.tla"), module("M", "VARIABLE w\nINSTANCE Base\nF == WF_w(w' = w)"));
    assert_eq!(editor.text("Base.tla"), module("Base", "VARIABLE w\nA == w"));
    assert!(editor.text("User.tla").contains("WITH w <- u"));
}

#[test]
fn a_step_and_a_bound_name_change_only_in_their_scope() {
    let proof =
        |step: &str| format!("THEOREM TRUE\n<1>{step}. TRUE OBVIOUS\n<1> QED BY <1>{step}\n");
    let mut editor = Editor::on(&(proof("1") + &proof("1") + "A == \\A x : x\nB == \\A x : x"));
    let range = editor.at("prepareRename", "M.tla", "$<1>1.");
    assert_eq!(editor.covered("M.tla", &range), "1");
    rename(&mut editor, "BY $<1>1", "<1>easy").unwrap();
    rename(&mut editor, ": $x", "y").unwrap();
    let expected = proof("easy") + &proof("1") + "A == \\A y : y\nB == \\A x : x";
    assert_eq!(editor.text("M.tla"), module("M", &expected));
}

#[test]
fn bulleted_lists_stay_aligned() {
    let short = "CONSTANT p\nA(x) == /\\ x => \\/ x\n                \\/ p\n        /\\ x";
    let long =
        "CONSTANT p\nA(abc) == /\\ abc => \\/ abc\n                    \\/ p\n          /\\ abc";
    let mut editor = Editor::on(short);
    rename(&mut editor, "A($x)", "abc").unwrap();
    assert_eq!(editor.text("M.tla"), module("M", long));
    rename(&mut editor, "A($abc)", "x").unwrap();
    assert_eq!(editor.text("M.tla"), module("M", short));
}

#[test]
fn a_rename_that_would_do_harm_is_refused() {
    let tabbed = "Tabs ==\t/\\ TRUE\n\t/\\ TRUE => FALSE\n\t/\\ FALSE";
    let mut editor =
        Editor::on(&format!("EXTENDS Naturals\nA == 1 + 1\nB == \\A x \\in Nat : A\n{tabbed}"));
    editor.project.module("User", "EXTENDS M\nTaken == A");
    for (marked, name, why) in [
        ("$A ==", "x", "already has a meaning"),
        ("$A ==", "Taken", "would break User.tla"),
        ("$A ==", "CHOOSE", "would break M.tla"),
        ("$A ==", "two words", "not a name"),
        ("\\in $Nat", "N", "built-in"),
        ("MODULE $M", "N", "named after its file"),
        ("A =$= 1", "N", "no name here"),
        ("$Tabs", "TabsAndMore", "M.tla"),
    ] {
        let refusal = rename(&mut editor, marked, name).unwrap_err();
        assert!(refusal.contains(why), "{name}: {refusal}");
    }
    editor.project.module("User", "EXTENDS M\nHalf == A + (");
    assert!(rename(&mut editor, "$A ==", "C").unwrap_err().contains("User.tla has errors"));
}
