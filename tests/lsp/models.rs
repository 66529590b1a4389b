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

/// As a client that waits for the outcome runs it.
fn outcome(editor: &mut Editor, variant: usize) -> Value {
    let arguments = json!([editor.uri("M.tla"), editor.uri("M.cfg"), variant]);
    let run = json!({ "command": "tlacert.runModel", "arguments": arguments, "workDoneToken": 1 });
    editor.client.ask("workspace/executeCommand", run).unwrap()
}

#[test]
fn a_trace_has_trees_changes_places_and_its_loop() {
    let mut editor = Editor::on(
        r#"VARIABLE r
Flip == r' = [r EXCEPT !.s = {"a", "b"} \ @]
Spec == r = [k |-> 1, s |-> {"a"}] /\ [][Flip]_r /\ WF_r(Flip)
Rests == <>[](r.s = {"a"})"#,
    );
    editor.set("M.cfg", "SPECIFICATION Spec PROPERTY Rests");
    let found = outcome(&mut editor, 0);
    assert_eq!(
        (&found["passes"], &found["trace"]["loopsTo"]),
        (&json!(false), &json!(0)),
        "{found}"
    );
    let states = list(&found["trace"]["states"]);
    assert_eq!(states[0]["variables"][0]["change"], Value::Null);
    assert_eq!(states[1]["action"], "Flip");
    assert!(editor.show(&states[1]["location"]).starts_with("M.tla:2:"));
    let fields = list(&states[1]["variables"][0]["children"]);
    assert_eq!(each(fields, "/key"), ["s", "k"]);
    assert_eq!((&fields[1]["change"], &fields[0]["change"]), (&Value::Null, &json!("changed")));
    let elements = list(&fields[0]["children"]);
    assert_eq!(each(elements, "/text"), [r#""b""#, r#""a""#]);
    assert_eq!(each(elements, "/change"), ["added", "removed"]);
}

#[test]
fn an_action_that_is_never_taken_is_marked_until_the_text_changes() {
    let actions = "Tick == n' = 1 - n\nJump == n > 5 /\\ n' = 0\nNext == Tick \\/ Jump";
    let mut editor = Editor::on(&COUNTER.replace("Next == n' = (n + 1) % 4", actions));
    editor.set("M.cfg", CONFIG);
    assert_eq!(outcome(&mut editor, 0)["passes"], true);
    let found = editor.await_diagnostics("M.tla", 1);
    assert_eq!(found[0]["code"], "tlacert::archive::never_taken");
    assert!(editor.covered("M.tla", &found[0]["range"]).starts_with("Jump"));
    editor.replace("M.tla", "n > 5", "n > 0");
    assert!(editor.diagnostics("M.tla").is_empty());
}

#[test]
fn each_variant_is_listed_and_judged_as_the_manifest_expects() {
    let mut editor = Editor::on(&format!("{COUNTER}\nCONSTANT N\nBelow == n < N"));
    let table = "[[model]]\nmodule = 'M.tla'\nexpect = 'safety'\nconstants = { N = [2, 9] }";
    editor.project.write("tlacert.toml", table).write("setup.cfg", "[metadata]");
    editor.project.write("M.cfg", "INIT Init NEXT Next INVARIANT Below");
    let uris = json!({ "uris": [editor.uri("M.cfg"), editor.uri("setup.cfg")] });
    let models = editor.client.ask("tlacert/models", uris).unwrap();
    assert_eq!(each(list(&models), "/settings"), ["N = 2", "N = 9"]);
    let [broken, whole] = [0, 1].map(|variant| outcome(&mut editor, variant));
    assert_eq!((&broken["passes"], &whole["passes"]), (&json!(true), &json!(false)));
    assert!(whole["summary"].as_str().unwrap().ends_with("not what tlacert.toml expects"));
    assert!(lens(&mut editor, "M.tla")["title"].as_str().unwrap().contains("with N = 9"));
    editor
        .project
        .write("tlacert.toml", "unknown = 1")
        .write("M.cfg", format!("{CONFIG} CONSTANT N = 9"));
    assert_eq!(outcome(&mut editor, 0)["passes"], false);
}

#[test]
fn a_verdict_goes_when_a_file_that_the_model_has_read_changes() {
    let reading = "Naturals, Json\nASSUME JsonDeserialize(\"data.json\").ok";
    let mut editor = Editor::on(&COUNTER.replace("Naturals", reading));
    editor.project.write("M.cfg", CONFIG).write("data.json", r#"{"ok": true}"#);
    assert_eq!(outcome(&mut editor, 0)["isCurrent"], true);
    assert!(lens(&mut editor, "M.tla")["title"].as_str().unwrap().contains("ok"));
    editor.project.write("data.json", r#"{"ok": false}"#);
    assert_eq!(lens(&mut editor, "M.tla")["title"], "Run M.cfg");
}

#[test]
fn a_model_does_not_pass_while_its_algorithm_is_untranslated() {
    let algorithm = "(* --algorithm A variable y = 0; begin l: skip; end algorithm *)";
    let mut editor = Editor::on(&format!("{algorithm}\n{COUNTER}"));
    editor.project.write("M.cfg", CONFIG);
    let outcome = outcome(&mut editor, 0);
    assert_eq!(outcome["passes"], false);
    assert!(outcome["summary"].as_str().unwrap().starts_with("ok"), "{outcome}");
}

#[test]
fn a_run_counts_its_states_until_it_is_cancelled() {
    let mut editor = Editor::on(&COUNTER.replace("(n + 1) % 4", "n + 1"));
    editor.set("M.cfg", "INIT Init NEXT Next");
    let arguments = json!([editor.uri("M.tla"), editor.uri("M.cfg")]);
    let run = json!({ "command": "tlacert.runModel", "arguments": arguments, "workDoneToken": 1 });
    let id = editor.client.request("workspace/executeCommand", run);
    let counts =
        |it: &Value| it["value"]["message"].as_str().is_some_and(|it| it.contains("states"));
    editor.client.latest("$/progress", |it| it["token"] == 1, counts);
    editor.client.notify("$/cancelRequest", json!({ "id": id }));
    assert_eq!(
        editor.client.answer().unwrap_err().code,
        lsp_server::ErrorCode::RequestCanceled as i32
    );
    assert_eq!(lens(&mut editor, "M.tla")["title"], "Run M.cfg");
}
