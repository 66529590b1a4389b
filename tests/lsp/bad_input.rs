//! Whatever it is sent, the server goes on answering.

use std::io::Write;
use std::process::Stdio;

use lsp_server::ErrorCode;
use serde_json::{Value, json};

use crate::client::{self, Client};
use crate::common::{Project, TLACERT};
use crate::editor::{Editor, each, module};

const SAMPLE: &str = r#"---- MODULE M ----
EXTENDS Naturals (* é (* 🦀 *) *)
VARIABLE v
I(p) == INSTANCE Base WITH c <- p
f[x \in Nat] == LET g(y) == [a |-> "s"].a IN CASE x = 0 -> I(1)!d [] OTHER -> f[x - 1]
A == /\ l:: v' = [v EXCEPT ![1] = @]
     /\ \/ {x \in {} : x} # {<<x>> : x \in {}}
THEOREM T == ASSUME NEW n \in Nat PROVE WF_v(A) => A!l
<1>1. PICK k : k = n
  <2> DEFINE e == (1, 2)
  <2> QED BY DEF A
<1> QED BY <1>1
===="#;

/// The requests that need only a document and a place. The last two may be refused.
const REQUESTS: [&str; 11] = [
    "definition",
    "references",
    "documentHighlight",
    "hover",
    "completion",
    "documentSymbol",
    "foldingRange",
    "codeLens",
    "codeAction",
    "prepareRename",
    "rename",
];

fn ask_everything(client: &mut Client, uri: &str, line: usize, character: usize) {
    let position = json!({ "line": line, "character": character });
    let parameters = json!({
        "textDocument": { "uri": uri },
        "position": position,
        "range": { "start": position, "end": position },
        "newName": "fresh",
    });
    for request in REQUESTS {
        if let Err(error) = client.ask(&format!("textDocument/{request}"), parameters.clone()) {
            let is_refusal =
                error.code == ErrorCode::RequestFailed as i32 && request.ends_with("ename");
            assert!(is_refusal, "{request} at {line}:{character}: {error:?}");
        }
    }
}

#[test]
fn a_module_can_be_typed_from_its_first_character() {
    let mut editor = Editor::new();
    editor.project.module("Base", "CONSTANT c\nd == c");
    let uri = editor.uri("M.tla");
    for (end, _) in SAMPLE.char_indices() {
        let typed = &SAMPLE[..end];
        editor.set("M.tla", typed);
        ask_everything(&mut editor.client, &uri, typed.matches('\n').count(), 1000);
        assert!(!editor.diagnostics("M.tla").is_empty(), "{typed}");
    }
}

#[test]
fn seeded_damage_is_survived() {
    let (mut editor, mut random) = (Editor::new(), fastrand::Rng::with_seed(1));
    editor.project.module("Base", "CONSTANT c\nd == c");
    let uri = editor.uri("M.tla");
    let whole = SAMPLE.replace("(1, 2)", "1");
    for _ in 0..300 {
        let mut words: Vec<_> = whole.split(' ').collect();
        for _ in 0..random.usize(..3) {
            let (from, to) = (random.usize(..words.len()), random.usize(..words.len()));
            words[to] = if random.bool() { words[from] } else { "" };
        }
        editor.set("M.tla", &words.join(" "));
        ask_everything(&mut editor.client, &uri, random.usize(..15), random.usize(..50));
    }
}

#[test]
fn deep_nesting_is_refused() {
    let mut editor = Editor::on(&format!("A == {}", "(".repeat(100_000)));
    assert_eq!(each(&editor.diagnostics("M.tla"), "/code"), ["tlacert::limit::nesting"]);
    let uri = editor.uri("M.tla");
    ask_everything(&mut editor.client, &uri, 1, 500);
}

#[test]
fn unknown_and_malformed_messages_get_errors() {
    let mut editor = Editor::on("A == 1\nB == A");
    editor.client.notify("no/suchNotice", json!(1));
    editor.client.notify("textDocument/didChange", json!({ "textDocument": 7 }));
    for (method, parameters, code) in [
        ("no/suchRequest", json!({}), ErrorCode::MethodNotFound),
        ("textDocument/hover", json!([1]), ErrorCode::InvalidParams),
        ("workspace/executeCommand", json!({ "command": "nothing" }), ErrorCode::InvalidParams),
        (
            "workspace/executeCommand",
            json!({ "command": "tlacert.runModel" }),
            ErrorCode::InvalidParams,
        ),
    ] {
        assert_eq!(editor.client.ask(method, parameters).unwrap_err().code, code as i32);
    }
    assert_eq!(editor.at("definition", "M.tla", "== $A")["range"]["start"]["line"], 1);
}

#[test]
fn a_file_need_not_be_on_disk() {
    let mut editor = Editor::new();
    for uri in ["untitled:Untitled-1".to_owned(), editor.uri("no folder/é/Scratch.tla")] {
        let version =
            editor.client.open(&uri, &module("Scratch", "EXTENDS Naturals\nTHEOREM 1 < 2 OBVIOUS"));
        assert_eq!(each(&editor.client.settled(&uri, version), "/status"), ["proved"]);
        ask_everything(&mut editor.client, &uri, 2, 10);
    }
    for uri in [editor.uri("Absent.tla"), editor.uri("Absent.cfg"), editor.uri(""), "::".to_owned()]
    {
        ask_everything(&mut editor.client, &uri, 3, 3);
        editor.client.close(&uri);
    }
}

#[test]
fn a_deleted_import_is_reported_until_it_returns() {
    let mut editor = Editor::new();
    editor.project.module("Base", "One == 1");
    editor.set("M.tla", &module("M", "EXTENDS Base\nA == One"));
    assert!(editor.diagnostics("M.tla").is_empty());
    std::fs::remove_file(editor.project.path("Base.tla")).unwrap();
    assert_eq!(each(&editor.await_diagnostics("M.tla", 1), "/code"), ["tlacert::module::missing"]);
    assert_eq!(editor.at("definition", "M.tla", "$One"), Value::Null);
    editor.project.module("Base", "One == 1");
    editor.await_diagnostics("M.tla", 0);
}

#[test]
fn an_unreadable_import_and_a_broken_manifest_are_named() {
    let mut editor = Editor::new();
    editor.project.write("Base.tla", b"\xff\xfe").write("tlacert.toml", "library = 3");
    editor.set("M.tla", &module("M", "EXTENDS Base"));
    let codes = ["tlacert::source::encoding", "tlacert::manifest::invalid"];
    assert_eq!(each(&editor.diagnostics("M.tla"), "/code"), codes);
}

#[test]
fn the_program_exits_as_the_protocol_asks() {
    for (shuts_down, status) in [(true, 0), (false, 1)] {
        let project = Project::new();
        let mut command = project.command(TLACERT, "lsp --stdio");
        let (mut child, connection) = client::spawn(command.stderr(Stdio::null()));
        let mut client = Client::new(connection, json!({ "capabilities": {} }));
        if shuts_down {
            client.shut_down();
        }
        drop(client);
        assert_eq!(child.wait().unwrap().code(), Some(status));
    }
}

#[test]
fn a_message_that_is_not_json_is_passed_over() {
    let project = Project::new();
    let mut command = project.command(TLACERT, "lsp");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    for message in [r#"{"id":1,"method":"initialize"}"#, "{oops", r#"{"id":2,"method":"shutdown"}"#]
    {
        write!(child.stdin.as_ref().unwrap(), "Content-Length: {}\r\n\r\n{message}", message.len())
            .unwrap();
    }
    drop(child.stdin.take());
    let output = child.wait_with_output().unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().ends_with(r#""id":2,"result":null}"#));
}
