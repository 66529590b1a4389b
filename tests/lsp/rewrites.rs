//! The commands that rewrite a proof.

use lsp_server::ErrorCode;
use serde_json::{Value, json};

use crate::editor::{Editor, each, list, module};
use crate::proofs::pigeons;

const COUNTER: &str = r"EXTENDS Naturals, TLAPS
VARIABLE x
Up == x < 3 /\ x' = x + 1
Reset == x' = 0
Spec == x = 0 /\ [][Up \/ Reset]_x
Small == x \in 0 .. 3
THEOREM Spec => []Small OBVIOUS";

const LOCK: &str = r"EXTENDS TLAPS
CONSTANT Node
VARIABLES free, inside
Init == free = TRUE /\ inside = {}
Enter(n) == free /\ free' = FALSE /\ inside' = inside \cup {n}
Leave(n) == n \in inside /\ free' = TRUE /\ inside' = inside \ {n}
Next == \E n \in Node : Enter(n) \/ Leave(n)
Spec == Init /\ [][Next]_<<free, inside>>
Alone == \A a, b \in inside : a = b
\* The point of a lock.
THEOREM Spec => []Alone";

fn offers(editor: &mut Editor, marked: &str) -> Vec<Value> {
    let only = json!({ "context": { "only": ["refactor"] } });
    list(&editor.try_at("codeAction", "M.tla", marked, only).unwrap()).to_vec()
}

fn offer(editor: &mut Editor, marked: &str, title: &str) -> Value {
    let offers = offers(editor, marked);
    let found = offers.iter().find(|it| it["title"] == title);
    found.unwrap_or_else(|| panic!("no `{title}` in {offers:?}"))["command"].clone()
}

fn start(editor: &mut Editor, marked: &str, title: &str) {
    let command = offer(editor, marked, title);
    editor
        .client
        .heard
        .retain(|it| !["window/showMessage", "workspace/applyEdit"].contains(&&*it.method));
    editor.client.ask("workspace/executeCommand", command).unwrap();
}

fn proposed(editor: &Editor) -> Vec<Value> {
    let edits = editor.client.heard.iter().filter(|it| it.method == "workspace/applyEdit");
    edits.flat_map(|it| list(&it.params["edit"]["documentChanges"]).to_vec()).collect()
}

fn message(editor: &mut Editor) -> String {
    let said = editor.client.latest("window/showMessage", |_| true, |_| true);
    said["message"].as_str().unwrap().to_owned()
}

/// Makes its one edit, if it has one, and gives what the server says.
fn rewrite(editor: &mut Editor, marked: &str, title: &str) -> String {
    start(editor, marked, title);
    let said = message(editor);
    for change in proposed(editor) {
        // A second edit would be for a version that is gone.
        assert_eq!(change["textDocument"]["version"], editor.version("M.tla"));
        editor.apply_to("M.tla", &change["edits"]);
    }
    said
}

fn is_proved(editor: &mut Editor) -> bool {
    editor.statuses("M.tla").split(' ').all(|status| status == "proved")
}

#[test]
fn each_is_offered_where_it_may_help() {
    let mut editor = Editor::on(&format!("{COUNTER}\nTHEOREM Small => Small BY DEF Small"));
    let mut titles = |marked| {
        editor.statuses("M.tla");
        each(&offers(&mut editor, marked), "/title").join(", ")
    };
    assert_eq!(titles("$OBVIOUS"), "Complete this proof, Split this step, Infer an invariant");
    assert_eq!(titles("$BY DEF"), "Split this step, Remove unused citations");
    assert_eq!(titles("$Small =="), "Infer an invariant");
    assert_eq!(titles("$Up =="), "");
    editor.replace("M.tla", "x < 3", "x < )");
    assert!(offers(&mut editor, "$OBVIOUS").is_empty());
}

#[test]
fn a_proof_is_completed_in_the_files_own_line_ends_and_columns() {
    let mut editor = Editor::new();
    let text = module("M", &COUNTER.replace("THEOREM", "(* 😀\t*) THEOREM"));
    editor.set("M.tla", &format!("\u{feff}{}", text.replace('\n', "\r\n")));
    assert_eq!(
        rewrite(&mut editor, "$OBVIOUS", "Complete this proof"),
        "Complete this proof: wrote 1 proof"
    );
    let text = editor.text("M.tla");
    assert!(text.contains("[]Small\r\n") && text.contains("QED"), "{text}");
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
    assert!(is_proved(&mut editor));
}

#[test]
fn completing_a_theorem_mends_its_open_steps_and_no_others() {
    let proof = "EXTENDS Naturals\nTwo == 2\nTHEOREM Two + Two = 4\n<1>1. Two = 2 OBVIOUS\n\
                 <1>2. Two > 1 OMITTED\n<1>3. Two = 3\n<1> QED BY <1>1\nTHEOREM Two < 3 OBVIOUS";
    let mut editor = Editor::on(proof);
    let said = rewrite(&mut editor, "$THEOREM", "Complete this proof");
    assert!(said.contains("wrote 2 proofs; no proof was found for 1 step"), "{said}");
    assert_eq!(editor.statuses("M.tla"), "missing proved proved missing proved failed");
}

#[test]
fn a_split_goes_one_level_down_and_marks_what_is_open() {
    let mut editor = Editor::on(&COUNTER.replace("0 .. 3", "0 .. 2"));
    rewrite(&mut editor, "$OBVIOUS", "Split this step");
    assert_eq!(editor.statuses("M.tla"), "failed proved failed proved", "{}", editor.text("M.tla"));
    rewrite(&mut editor, "$<1>2.", "Split this step");
    let text = editor.text("M.tla");
    assert!(text.contains("CASE Up") && text.contains("CASE Reset"), "{text}");
    assert_eq!(text.matches("Not proved").count(), 1, "{text}");
}

#[test]
fn a_proved_step_can_be_split_and_an_atom_cannot() {
    let mut editor = Editor::on(
        "EXTENDS Naturals\nTHEOREM ASSUME NEW n \\in Nat PROVE n >= 0 /\\ n + 1 > n OBVIOUS\nTHEOREM FALSE",
    );
    assert!(
        rewrite(&mut editor, "$FALSE", "Split this step")
            .ends_with("no split is known for this goal")
    );
    rewrite(&mut editor, "$OBVIOUS", "Split this step");
    assert_eq!(editor.statuses("M.tla"), "proved proved proved proved missing");
}

#[test]
fn unused_citations_go_and_layout_and_comments_stay() {
    let with = |leaves: [&str; 4]| {
        let [first, second, third, last] = leaves;
        format!(
            "CONSTANTS P, Q\nASSUME HasP == P\nASSUME HasQ == Q\nA == P\nB == Q\nTHEOREM A /\\ B\n\
             <1>1. A {first}\n<1>2. B {second}\n<1>3. TRUE {third}\n<1>4. A = P {last}\n\
             <1>5. FALSE BY HasP\n<1> QED BY <1>1, <1>2"
        )
    };
    let commented = "BY HasP, \\* just in case\n  HasQ DEF B";
    let before = ["BY HasQ, HasP\n   DEFS B, A", commented, "BY HasP DEF A", "BY HasP DEF A, B"];
    let mut editor = Editor::on(&with(before));
    editor.statuses("M.tla");
    assert!(
        rewrite(&mut editor, "$THEOREM", "Remove unused citations")
            .ends_with("removed 6 citations")
    );
    let after = ["BY HasP\n   DEFS A", commented, "OBVIOUS", "BY DEF A"];
    assert_eq!(editor.text("M.tla"), module("M", &with(after)));
}

#[test]
fn an_inferred_invariant_proves_its_theorem() {
    let mut editor = Editor::on(LOCK);
    editor.set("M.cfg", "CONSTANT Node = {a, b, c} SPECIFICATION Spec");
    let said = rewrite(&mut editor, "$THEOREM", "Infer an invariant");
    assert!(said.ends_with("(rechecked); wrote 1 proof"), "{said}");
    let text = editor.text("M.tla");
    assert!(text.contains("Inferred ==") && text.contains("lock.\nTHEOREM"), "{text}");
    assert!(is_proved(&mut editor), "{text}");
}

#[test]
fn an_invariant_goes_after_what_it_names_and_a_false_one_nowhere() {
    let early =
        "VARIABLE inside\nEmpty == inside = {}\nOne == \\A a, b \\in inside : a = b\nVARIABLE free";
    let mut editor = Editor::on(&LOCK.replace("VARIABLES free, inside", early));
    editor.project.write("M.cfg", "CONSTANT Node = {a, b, c} SPECIFICATION Spec");
    assert!(
        rewrite(&mut editor, "$Empty ==", "Infer an invariant").contains("`Empty` is violated")
    );
    assert!(proposed(&editor).is_empty());
    rewrite(&mut editor, "$One ==", "Infer an invariant");
    let text = editor.text("M.tla");
    assert!(text.contains("VARIABLE free\n\nLemma1 =="), "{text}");
    assert!(editor.diagnostics("M.tla").is_empty());
}

/// With a search that takes long.
fn busy(capabilities: Value) -> Editor {
    let mut editor = Editor::with(json!({ "capabilities": capabilities }));
    editor.set("M.tla", &module("M", &pigeons().replace("OBVIOUS", "OMITTED")));
    editor
}

#[test]
fn an_edit_meanwhile_ends_the_work() {
    let mut editor = busy(json!({}));
    let stale = offer(&mut editor, "$OMITTED", "Complete this proof");
    start(&mut editor, "$OMITTED", "Complete this proof");
    editor.replace("M.tla", "THEOREM", "\nTHEOREM");
    assert!(message(&mut editor).contains("the text has changed meanwhile"));
    let refusal = editor.client.ask("workspace/executeCommand", stale).unwrap_err();
    assert!(refusal.message.contains("has changed since"));
    assert!(proposed(&editor).is_empty());
}

#[test]
fn the_work_is_stopped_by_its_request_its_progress_or_an_action() {
    let mut editor = busy(json!({ "window": { "workDoneProgress": true } }));
    let progress = |editor: &mut Editor, kind: &str| {
        editor.client.latest("$/progress", |_| true, |it| it["value"]["kind"] == kind)["token"]
            .take()
    };
    let mut command = offer(&mut editor, "$OMITTED", "Complete this proof");
    command["workDoneToken"] = "theirs".into();
    let id = editor.client.request("workspace/executeCommand", command);
    editor.client.notify("$/cancelRequest", json!({ "id": id }));
    assert_eq!(editor.client.answer().unwrap_err().code, ErrorCode::RequestCanceled as i32);
    assert_eq!(progress(&mut editor, "end"), "theirs");

    start(&mut editor, "$OMITTED", "Complete this proof");
    let created = editor.client.latest("window/workDoneProgress/create", |_| true, |_| true);
    editor.client.notify("window/workDoneProgress/cancel", created.clone());
    assert_eq!(progress(&mut editor, "end"), created["token"]);

    start(&mut editor, "$OMITTED", "Complete this proof");
    start(&mut editor, "$OMITTED", "Stop: Complete this proof");
    assert_ne!(progress(&mut editor, "end"), created["token"]);
    assert!(proposed(&editor).is_empty());
}

#[test]
fn an_edit_that_the_editor_refuses_is_not_said_to_be_made() {
    let mut editor = Editor::on(COUNTER);
    editor.client.accepts_edits = false;
    start(&mut editor, "$OBVIOUS", "Complete this proof");
    assert!(message(&mut editor).ends_with("the editor refused the edit"));
}

#[test]
fn a_comment_inside_a_replaced_proof_stays() {
    for title in ["Complete this proof", "Split this step"] {
        let proof = "BY PTL, (* one *) PTL \\* two\n  DEF Spec";
        let mut editor = Editor::on(&COUNTER.replace("OBVIOUS", proof));
        editor.statuses("M.tla");
        assert!(rewrite(&mut editor, "$THEOREM", title).contains("wrote"));
        let text = editor.text("M.tla");
        assert!(text.contains("Small\n(* one *)\n\\* two\n<1>"), "{text}");
    }
}
