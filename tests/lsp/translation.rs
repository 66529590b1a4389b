//! The edits that translate PlusCal.

use serde_json::{Value, json};

use crate::editor::Editor;

const ALGORITHM: &str = "EXTENDS Naturals
(* --algorithm Count
variable n = 0;
begin Up: n := n + 1;
end algorithm *)";

fn translate(editor: &mut Editor) -> Result<Value, String> {
    let parameters = json!({ "textDocument": { "uri": editor.uri("M.tla") } });
    editor.client.ask("tlacert/translate", parameters).map_err(|error| error.message)
}

#[test]
fn a_translation_is_written_once_and_follows_the_algorithm() {
    let mut editor = Editor::on(ALGORITHM);
    for (old, new) in [("n + 1", "n + 2"), ("n + 2", "n + 3")] {
        editor.replace("M.tla", old, new);
        let edits = translate(&mut editor).unwrap();
        editor.apply_to("M.tla", &edits);
        assert!(editor.text("M.tla").contains(&format!("n' = {new}")));
        assert!(editor.diagnostics("M.tla").is_empty());
        assert_eq!(translate(&mut editor).unwrap(), json!([]));
    }
}

#[test]
fn a_broken_algorithm_is_refused_with_its_line_and_plain_tla_is_left_alone() {
    let mut editor = Editor::on(&ALGORITHM.replace("n := n + 1", "n := "));
    assert!(translate(&mut editor).unwrap_err().starts_with("line 5: "));
    assert_eq!(translate(&mut Editor::on("One == 1")).unwrap(), json!([]));
}
