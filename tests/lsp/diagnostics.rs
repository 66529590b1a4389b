//! Errors in unsaved modules and configurations, and their quick fixes.

use serde_json::json;

use crate::editor::{Editor, each, list, module};

const COUNTER: &str = "CONSTANT Limit\nVARIABLE n\nInit == n = 0\nNext == n' = n\nSafe == TRUE";

#[test]
fn several_errors_come_at_once_and_go_when_corrected() {
    let mut editor = Editor::on("VARIABLE v\nA == nowhere\nB == v''\nA == 1");
    let found = editor.diagnostics("M.tla");
    let codes = ["tlacert::name::unknown", "tlacert::level::too_high", "tlacert::name::duplicate"];
    assert_eq!(each(&found, "/code"), codes);
    assert_eq!(editor.covered("M.tla", &found[0]["range"]), "nowhere");
    assert_eq!(editor.show(&found[2]["relatedInformation"][0]["location"]), "M.tla:2:A");
    editor.set("M.tla", &module("M", "A == )\nB == 1\nC == ]"));
    assert_eq!(each(&editor.diagnostics("M.tla"), "/code"), ["tlacert::syntax::unexpected"; 2]);
    editor.set("M.tla", &module("M", "A == 1"));
    assert!(editor.diagnostics("M.tla").is_empty());
}

#[test]
fn the_rendering_is_the_terminals() {
    let mut editor = Editor::new();
    editor.project.module("M", "A == nowhere");
    editor.open("M.tla");
    let found = editor.diagnostics("M.tla");
    let terminal =
        editor.project.tlacert(&format!("parse {}", editor.project.path("M.tla").display()));
    assert_eq!(each(&found, "/data/rendered"), [terminal.stderr.trim_end()]);
}

#[test]
fn ranges_are_in_the_negotiated_encoding() {
    for (offered, chosen, column) in [
        (json!(null), "utf-16", 15),
        (json!(["utf-8", "utf-16"]), "utf-8", 18),
        (json!(["ebcdic", "utf-32"]), "utf-32", 14),
    ] {
        let mut editor = Editor::with(
            json!({ "capabilities": { "general": { "positionEncodings": offered } } }),
        );
        assert_eq!(editor.client.capabilities["positionEncoding"], chosen);
        editor.set("M.tla", "\u{feff}---- MODULE M ----\r\nB == 1\r\nA == (* é🦀 *) x = B\r\n====");
        let range = &editor.await_diagnostics("M.tla", 1)[0]["range"];
        assert_eq!(range["start"], json!({ "line": 2, "character": column }));
        let position = json!({ "line": 2, "character": column + 4 });
        let place = json!({ "textDocument": { "uri": editor.uri("M.tla") }, "position": position });
        let target = editor.client.ask("textDocument/definition", place).unwrap();
        assert_eq!(target["range"]["start"], json!({ "line": 1, "character": 0 }));
    }
}

#[test]
fn an_importer_follows_the_unsaved_text_of_its_import() {
    let mut editor = Editor::new();
    editor.project.module("Base", "One == 1");
    editor.set("M.tla", &module("M", "EXTENDS Base\nA == One"));
    assert!(editor.diagnostics("M.tla").is_empty());
    editor.set("Base.tla", &module("Base", "Uno == 1"));
    assert_eq!(each(&editor.await_diagnostics("M.tla", 1), "/code"), ["tlacert::name::unknown"]);
    editor.close("Base.tla");
    editor.await_diagnostics("M.tla", 0);
}

#[test]
fn an_error_in_a_closed_file_is_shown_there_and_at_the_import() {
    let mut editor = Editor::new();
    editor.project.module("Deep", "A == )").module("Base", "EXTENDS Deep");
    editor.set("M.tla", &module("M", "EXTENDS Naturals, Base, Sequences"));
    let found = editor.diagnostics("M.tla");
    assert_eq!(editor.covered("M.tla", &found[0]["range"]), "Base");
    assert_eq!(editor.show(&found[0]["relatedInformation"][0]["location"]), "Deep.tla:1:)");
    editor.await_diagnostics("Deep.tla", 1);
    editor.close("M.tla");
    editor.await_diagnostics("Deep.tla", 0);
    editor.await_diagnostics("M.tla", 0);
}

#[test]
fn libraries_come_from_the_manifest_and_from_the_client() {
    let mut editor = Editor::new();
    editor.project.module("a/A", "").module("b/B", "").write("tlacert.toml", "library = ['a']");
    editor.set("M.tla", &module("M", "EXTENDS A, B"));
    let found = editor.diagnostics("M.tla");
    assert_eq!(editor.covered("M.tla", &found[0]["range"]), "B");
    editor
        .command("tlaplus.tlaps.moduleSearchPaths.updated.lsp", json!([editor.project.path("b")]));
    editor.await_diagnostics("M.tla", 0);
}

#[test]
fn a_configuration_is_checked_against_its_unsaved_module() {
    let mut editor = Editor::on(COUNTER);
    editor.set("M.cfg", "CONSTANT Limit = 3\nINIT Innit\nNEXT Next\nINVARIANT Safe Absent");
    let found = editor.diagnostics("M.cfg");
    let covered = found.iter().map(|it| editor.covered("M.cfg", &it["range"]));
    assert_eq!(covered.collect::<Vec<_>>(), ["Innit", "Absent"]);
    editor.fix("M.cfg", "$Innit", "`Init`");
    editor.replace("M.tla", "Safe ==", "Absent == TRUE\nSafe ==");
    editor.await_diagnostics("M.cfg", 0);
    editor.replace("M.tla", "n = 0", "n = ");
    assert!(each(&editor.await_diagnostics("M.cfg", 1), "/message")[0].starts_with("in M.tla"));
}

#[test]
fn a_configuration_finds_the_one_module_that_it_fits() {
    let mut editor = Editor::new();
    editor.set("Small.cfg", "INIT (");
    let codes = ["tlacert::config::syntax", "tlacert::archive::unpaired"];
    assert_eq!(each(&editor.diagnostics("Small.cfg"), "/code"), codes);
    editor.project.module("Counter", COUNTER).module("Other", "");
    editor.set("Small.cfg", "CONSTANT Limit = 3 INIT Init NEXT Next");
    assert!(editor.diagnostics("Small.cfg").is_empty());
    editor.replace("Small.cfg", "NEXT Next", "NEXT Nex");
    assert!(each(&editor.diagnostics("Small.cfg"), "/message")[0].contains("`Counter`"));
}

#[test]
fn misspelt_names_are_corrected() {
    let mut editor = Editor::on("EXTENDS Naturels\nCounter == 1\nA == Countre + 1");
    editor.fix("M.tla", "$Naturels", "`Naturals`");
    assert!(list(&editor.at("codeAction", "M.tla", "$Counter ==")).is_empty());
    editor.fix("M.tla", "$Countre", "`Counter`");
    assert_eq!(
        editor.text("M.tla"),
        module("M", "EXTENDS Naturals\nCounter == 1\nA == Counter + 1")
    );
}

#[test]
fn a_missing_extends_is_added() {
    let body = "A == Len(<<>>)\nB == Helper\nC == 1 \\leq 2";
    let mut editor = Editor::on(body);
    editor.project.module("Tools", "Helper == 1").module("Private", "LOCAL Helper == 1");
    editor.fix("M.tla", "$Len", "`Sequences`");
    assert_eq!(
        each(list(&editor.at("codeAction", "M.tla", "$Helper")), "/title"),
        ["Extend `Tools`"]
    );
    editor.fix("M.tla", "$Helper", "`Tools`");
    editor.fix("M.tla", "$\\leq", "`Naturals`");
    assert_eq!(
        editor.text("M.tla"),
        module("M", &format!("EXTENDS Sequences, Tools, Naturals\n{body}"))
    );
    assert!(editor.diagnostics("M.tla").is_empty());
}
