//! Proving in the background, and the statuses of steps.

use serde_json::{Value, json};

use crate::editor::{Editor, each, list, module};

const PROOF: &str = "EXTENDS Naturals
Two == 2
THEOREM Sum == Two + 1 = 3
<1>1. Two = 2 BY DEF Two
<1> QED BY <1>1
THEOREM 3 = Two + 1 BY Sum";

/// Thirteen pigeons in twelve holes, which no resolution proof does within the budget.
pub fn pigeons() -> String {
    let (pigeons, holes) = (0..13, 0..12);
    let housed = pigeons.clone().map(|p| {
        let choices: Vec<_> = holes.clone().map(|h| format!("In({p}, {h})")).collect();
        format!("({})", choices.join(" \\/ "))
    });
    let pairs = pigeons.flat_map(|p| (0..p).map(move |q| (p, q)));
    let alone = pairs
        .flat_map(|(p, q)| holes.clone().map(move |h| format!("~(In({p}, {h}) /\\ In({q}, {h}))")));
    format!(
        "THEOREM ASSUME NEW In(_, _), {} PROVE FALSE OBVIOUS",
        Vec::from_iter(housed.chain(alone)).join(", ")
    )
}

/// Each list of statuses that has been sent.
fn history(editor: &Editor) -> Vec<String> {
    let sent = editor.client.heard.iter().filter(|it| it.method == "tlacert/proofSteps");
    sent.map(|it| each(list(&it.params["steps"]), "/status").join(" ")).collect()
}

fn await_statuses(editor: &mut Editor, statuses: &str) {
    let is_wanted = |it: &Value| each(list(&it["steps"]), "/status").join(" ") == statuses;
    editor.client.latest("tlacert/proofSteps", |_| true, is_wanted);
}

#[test]
fn steps_turn_green_and_a_false_one_red() {
    let mut editor = Editor::on(PROOF);
    assert_eq!(editor.statuses("M.tla"), "proved proved proved proved");
    editor.replace("M.tla", "Two == 2", "Two == 5");
    // The last theorem's own step holds, but it rests on the first.
    assert_eq!(editor.statuses("M.tla"), "failed failed proved failed");
    let found = editor.diagnostics("M.tla");
    assert_eq!(each(&found, "/code"), ["tlacert::proof::unproved"]);
    assert_eq!(editor.covered("M.tla", &found[0]["range"]), "BY DEF Two");
    editor.replace("M.tla", "BY DEF Two", "OMITTED");
    assert_eq!(editor.statuses("M.tla"), "omitted omitted proved omitted");
    editor.replace("M.tla", "OMITTED", "");
    assert_eq!(editor.statuses("M.tla"), "missing missing proved missing");
    assert_eq!(each(&editor.diagnostics("M.tla"), "/code"), ["tlacert::proof::missing"]);
}

#[test]
fn nothing_stays_green_while_the_module_has_errors() {
    let mut editor = Editor::on(PROOF);
    editor.statuses("M.tla");
    editor.replace("M.tla", "Two == 2", "Two == ");
    assert_eq!(editor.statuses("M.tla"), "pending pending pending pending");
}

#[test]
fn an_edit_to_an_import_is_an_edit_to_the_proof() {
    let mut editor = Editor::new();
    editor.set("Base.tla", &module("Base", "Holds == TRUE"));
    editor.set("M.tla", &module("M", "EXTENDS Base\nTHEOREM Holds BY DEF Holds"));
    assert_eq!(editor.statuses("M.tla"), "proved");
    editor.replace("Base.tla", "TRUE", "FALSE");
    editor.await_diagnostics("M.tla", 1);
}

#[test]
fn unchanged_steps_are_not_proved_again() {
    let mut editor = Editor::on(PROOF);
    editor.statuses("M.tla");
    editor.client.heard.clear();
    editor.replace("M.tla", "Two == 2", &format!("{}\nTwo == (2)", pigeons()));
    await_statuses(&mut editor, "progress proved proved proved proved");
    assert_eq!(history(&editor).len(), 1);
}

#[test]
fn a_slow_step_holds_up_neither_a_reply_nor_the_step_being_edited() {
    let mut editor = Editor::on(&format!("{}\nTHEOREM 1 = 1 OBVIOUS", pigeons()));
    await_statuses(&mut editor, "progress pending");
    let hover = editor.at("hover", "M.tla", "$THEOREM");
    assert!(hover["contents"]["value"].as_str().unwrap().starts_with("**progress**"));
    editor.replace("M.tla", "1 = 1", "2 = 2");
    await_statuses(&mut editor, "progress proved");
    assert!(history(&editor).iter().all(|statuses| !statuses.contains("failed")));
}

#[test]
fn the_vs_code_extension_gets_its_markers_and_its_current_step() {
    let options = json!({ "moduleSearchPaths": [] });
    let mut editor = Editor::with(json!({ "capabilities": {}, "initializationOptions": options }));
    assert!(editor.client.capabilities["experimental"]["moduleSearchPaths"].is_array());
    assert_eq!(list(&editor.client.capabilities["executeCommandProvider"]["commands"]).len(), 11);
    editor.set("M.tla", &module("M", &PROOF.replace("3 = Two", "4 = Two")));
    let uri = editor.uri("M.tla");
    let markers = |editor: &mut Editor| {
        let is_final =
            |it: &Value| each(list(&it[1]), "/status") == ["proved", "proved", "proved", "failed"];
        editor.client.latest("tlaplus/tlaps/proofStepMarkers", |it| it[0] == uri, is_final)
    };
    let sent = markers(&mut editor);
    assert_eq!(editor.covered("M.tla", &sent[1][1]["range"]), "<1>1. Two = 2 BY DEF Two");
    editor.client.heard.clear();
    assert_eq!(
        editor.command("tlaplus.tlaps.proofStepMarkers.fetch.lsp", json!([{ "uri": uri }])),
        Value::Null
    );
    assert_eq!(markers(&mut editor), sent);

    let mut step = |command, marked, kind: &str| {
        let position = editor.position("M.tla", marked);
        editor.command(command, json!([{ "uri": uri }, { "start": position, "end": position }]));
        editor.client.latest("tlaplus/tlaps/currentProofStep", |_| true, |it| it[0]["kind"] == kind)
            [0]
        .take()
    };
    let leaf = step("tlaplus.tlaps.currentProofStep.set.lsp", "$<1>1.", "leaf");
    assert_eq!(leaf["obligations"][0]["normalized"], "PROVE  Two = 2\nDEF    Two");
    assert_eq!(leaf["obligations"][0]["role"], "main");
    let theorem = step("tlaplus.tlaps.currentProofStep.set.lsp", "$Sum ==", "struct");
    let counts = json!({ "proved": 2, "failed": 0, "omitted": 0, "missing": 0, "pending": 0, "progress": 0 });
    assert_eq!(theorem["sub_count"], counts);
    let failed = step("tlaplus.tlaps.check-step.lsp", "$4 =", "leaf");
    assert_eq!(failed["obligations"][0]["results"][0]["status"], "failed");
    assert!(failed["obligations"][0]["results"][0]["reason"].is_string());
    assert_eq!(
        step("tlaplus.tlaps.currentProofStep.set.lsp", "$Two ==", "module")["status"],
        "failed"
    );
}

#[test]
fn other_clients_get_only_standard_notifications() {
    let mut editor = Editor::with(json!({ "capabilities": {} }));
    editor.set("M.tla", &module("M", "THEOREM FALSE OBVIOUS"));
    editor.await_diagnostics("M.tla", 1);
    editor.at("hover", "M.tla", "$FALSE");
    assert!(editor.client.heard.iter().all(|it| it.method == "textDocument/publishDiagnostics"));
}

#[test]
fn a_client_can_ask_for_the_step_at_a_position() {
    let mut editor = Editor::on(PROOF);
    let step = |editor: &mut Editor| {
        editor.statuses("M.tla");
        let (uri, position) = (editor.uri("M.tla"), editor.position("M.tla", "$<1>1."));
        let parameters = json!({ "textDocument": { "uri": uri }, "position": position });
        editor.client.ask("tlacert/step", parameters).unwrap()
    };
    let found = step(&mut editor);
    assert_eq!(found["obligations"][0]["normalized"], "PROVE  Two = 2\nDEF    Two");
    assert_eq!(
        each(list(&found["commands"]), "/title"),
        ["Split this step", "Remove unused citations"]
    );
    editor.replace("M.tla", "Two == 2", "Two ==");
    assert_eq!(step(&mut editor), Value::Null);
}
