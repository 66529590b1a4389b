//! The code lens that runs a model.

use serde_json::{Value, json};

use crate::editor::{Editor, each, list};

const COUNTER: &str =
    "EXTENDS Naturals\nVARIABLE n\nInit == n = 0\nNext == n' = (n + 1) % 4\nSafe == n < 4";
const CONFIG: &str = "INIT Init NEXT Next INVARIANT Safe";

fn lens(editor: &mut Editor, file: &str) -> Value {
    editor.at("codeLens", file, "$")[0]["command"].clone()
}

fn press(editor: &mut Editor, file: &str) {
    let command = lens(editor, file);
    editor.client.heard.retain(|it| it.method != "window/showMessage");
    editor.command(command["command"].as_str().unwrap(), command["arguments"].clone());
}

fn verdict(editor: &mut Editor) -> Value {
    editor.client.latest("window/showMessage", |_| true, |_| true)["message"].take()
}

#[test]
fn a_lens_runs_the_unsaved_model() {
    let mut editor = Editor::on(COUNTER);
    assert_eq!(lens(&mut editor, "M.tla"), Value::Null);
    editor.set("M.cfg", CONFIG);
    press(&mut editor, "M.tla");
    let said = verdict(&mut editor).to_string();
    assert!(said.contains("M.cfg: ok: 4 states") && said.contains("(rechecked)"), "{said}");
    assert!(lens(&mut editor, "M.cfg")["title"].as_str().unwrap().contains("ok: 4 states"));

    editor.replace("M.tla", "n < 4", "n < 2");
    assert_eq!(lens(&mut editor, "M.cfg")["title"], "Run M.cfg");
    press(&mut editor, "M.cfg");
    assert!(verdict(&mut editor).to_string().contains("safety"));
    let found = editor.await_diagnostics("M.tla", 1);
    assert!(each(&found, "/message")[0].contains("n = 2"), "{found:?}");
    editor.replace("M.tla", "n < 2", "n < 3");
    assert!(editor.diagnostics("M.tla").is_empty());
}

#[test]
fn a_run_that_never_ends_blocks_nothing_and_can_be_stopped() {
    let mut editor = Editor::on(&COUNTER.replace("(n + 1) % 4", "n + 1"));
    editor.project.write("M.cfg", "INIT Init NEXT Next");
    press(&mut editor, "M.tla");
    assert_eq!(lens(&mut editor, "M.tla")["title"], "Stop M.cfg");
    press(&mut editor, "M.tla");
    assert_eq!(lens(&mut editor, "M.tla")["title"], "Run M.cfg");
}

#[test]
fn the_manifests_models_have_lenses_and_actions() {
    let mut editor = Editor::on(COUNTER);
    editor
        .project
        .write("tlacert.toml", "[[model]]\nmodule = 'M.tla'\nconfig = 'models/Small.cfg'");
    editor.project.write("models/Small.cfg", CONFIG).write("M.cfg", CONFIG);
    let actions = editor.at("codeAction", "M.tla", "$");
    assert_eq!(each(list(&actions), "/title"), ["Run M.cfg", "Run Small.cfg"]);
    editor.command("tlacert.runModel", json!([editor.uri("M.tla"), editor.uri("Gone.cfg")]));
    assert_eq!(verdict(&mut editor), "Gone.cfg: io");
}
