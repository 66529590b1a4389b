//! The value of a selection.

use serde_json::json;

use crate::editor::{Editor, module};

/// Of the text between two marked places.
fn evaluate(editor: &mut Editor, from: &str, to: &str) -> Result<String, String> {
    let range =
        json!({ "start": editor.position("M.tla", from), "end": editor.position("M.tla", to) });
    let parameters = json!({ "textDocument": { "uri": editor.uri("M.tla") }, "range": range });
    let answer =
        editor.client.ask("tlacert/evaluate", parameters).map_err(|error| error.message)?;
    Ok(answer["value"].as_str().unwrap().to_owned())
}

#[test]
fn a_selection_sees_unsaved_modules_and_the_models_constants() {
    let mut editor = Editor::on("EXTENDS Base\nCONSTANT N\n(* 😀 *) Some == {Twice(k) : k ∈ 1..N}");
    editor.set("Base.tla", &module("Base", "EXTENDS Naturals\nTwice(k) == 2 * k"));
    assert!(evaluate(&mut editor, "${Twice", "N}$").unwrap_err().contains("`N` has no value"));
    editor.set("M.cfg", "CONSTANT N = 3");
    assert_eq!(evaluate(&mut editor, "${Twice", "N}$").unwrap(), "{2, 4, 6}");
}

#[test]
fn a_bulleted_list_keeps_its_columns() {
    let mut editor = Editor::on("Both == /\\ \\/ TRUE\n           \\/ TRUE\n        /\\ FALSE");
    assert_eq!(evaluate(&mut editor, "$/\\ \\/", "FALSE$").unwrap(), "FALSE");
}

#[test]
fn what_has_no_value_is_refused_with_the_reason() {
    let mut editor = Editor::on("VARIABLE x\nInit == x = 0");
    assert!(evaluate(&mut editor, "$x = 0", "x = 0$").unwrap_err().contains("not a constant"));
    assert_eq!(evaluate(&mut editor, "$x = 0", "$x = 0").unwrap_err(), "nothing is selected");
}
