//! Definitions, references, hovers, outlines and folds.

use serde_json::{Value, json};

use crate::editor::{Editor, each, list};

const BASE: &str = "CONSTANT Size \\* how many\n(* The first\n   value. *)\nStart == Size";

const BODY: &str = "EXTENDS Naturals
VARIABLE v
I == INSTANCE Base WITH Size <- 3
RECURSIVE Sum(_)
Sum(n) == IF n = 0 THEN 0 ELSE n + Sum(n - 1)
\\* Adds `one` to ```v```.
Step == LET next == v + I!Start
        IN v' = next
THEOREM Both == ASSUME NEW k PROVE k = k
<1>a. k = k
  <2>1. TRUE OBVIOUS
  <2> QED BY <2>1
<1>b. k = k
  <2>1. TRUE OBVIOUS
  <2> QED BY <1>a, <2>1
<1> QED BY <1>b";

fn editor() -> Editor {
    let mut editor = Editor::new();
    editor.project.module("Base", BASE).module("M", BODY);
    editor.open("M.tla");
    editor
}

fn hover(editor: &mut Editor, marked: &str) -> String {
    editor.at("hover", "M.tla", marked)["contents"]["value"].as_str().unwrap().to_owned()
}

#[test]
fn each_kind_of_name_leads_to_its_definition() {
    let mut editor = editor();
    for (marked, expected) in [
        ("IN $v'", "M.tla:2:v"),
        ("= next$", "M.tla:7:next"),
        ("$I!Start", "M.tla:3:I"),
        ("I!$Start", "Base.tla:4:Start"),
        ("INSTANCE $Base", "Base.tla:0:Base"),
        ("WITH $Size", "Base.tla:1:Size"),
        ("+ $Sum", "M.tla:5:Sum"),
        ("Sum($n - 1)", "M.tla:5:n"),
        ("<1>b. $k", "M.tla:9:k"),
        ("BY $<2>1", "M.tla:11:<2>1."),
        ("<1>a, $<2>1", "M.tla:14:<2>1."),
        ("BY <1>$a", "M.tla:10:<1>a."),
    ] {
        let target = editor.at("definition", "M.tla", marked);
        assert_eq!(editor.show(&target), expected, "{marked}");
    }
    assert_eq!(editor.at("definition", "M.tla", "TH$EN"), Value::Null);
    let target = editor.at("definition", "M.tla", "n $+ Sum");
    assert!(editor.show(&target).contains("Naturals.tla:") && editor.show(&target).ends_with(":+"));
}

#[test]
fn navigation_survives_errors_elsewhere() {
    let mut editor = editor();
    editor.replace("M.tla", "RECURSIVE", "Broken == (1 +\nRECURSIVE");
    editor.replace("M.tla", "<1> QED BY <1>b\n====", "");
    for (marked, expected) in [("I!$Start", "Base.tla:4:Start"), ("BY <1>$a", "M.tla:11:<1>a.")] {
        let target = editor.at("definition", "M.tla", marked);
        assert_eq!(editor.show(&target), expected);
    }
}

#[test]
fn references_reach_closed_modules_and_configurations() {
    let mut editor = editor();
    editor.project.module("Other", "EXTENDS Base\nA == Start").module("Stranger", "Start == 1");
    editor.project.write("Other.cfg", "CONSTANT Size = 1 Start = 2");
    let found = editor.at("references", "M.tla", "I!$Start");
    let found: Vec<_> = list(&found).iter().map(|it| editor.show(it)).collect();
    assert_eq!(
        found,
        ["Base.tla:4:Start", "M.tla:7:Start", "Other.cfg:0:Start", "Other.tla:2:Start"]
    );
    let uses = json!({ "context": { "includeDeclaration": false } });
    let found = editor.try_at("references", "M.tla", "$<2>1.", uses).unwrap();
    assert_eq!(
        list(&found).iter().map(|it| editor.show(it)).collect::<Vec<_>>(),
        ["M.tla:12:<2>1"]
    );
    assert_eq!(list(&editor.at("documentHighlight", "M.tla", "$Sum(n)")).len(), 3);
}

#[test]
fn a_hover_has_the_definition_its_level_and_its_comment() {
    let mut editor = editor();
    assert_eq!(
        hover(&mut editor, "$Step"),
        "```tla\nStep == LET next == v + I!Start\n        IN v' = next\n```\n\n\
         definition of action level\n\n````text\nAdds `one` to ```v```.\n````"
    );
    assert_eq!(
        hover(&mut editor, "I!$Start"),
        "```tla\nStart == Size\n```\n\ndefinition of constant level, in `Base.tla`\n\n\
         ```text\nThe first\nvalue.\n```"
    );
    assert!(hover(&mut editor, "= $next").ends_with("I!Start\n```\n\ndefinition of state level"));
    assert!(hover(&mut editor, "WITH $Size").contains("how many"));
}

#[test]
fn a_hover_on_a_step_has_its_obligation() {
    let mut editor = editor();
    editor.statuses("M.tla");
    let shown = hover(&mut editor, "<1> $QED");
    assert!(shown.starts_with("**proved**"), "{shown}");
    assert!(shown.contains("ASSUME k = k\nPROVE  k = k"), "{shown}");
    assert!(hover(&mut editor, "$<1>a.").contains("2 of 2 steps proved"));
}

#[test]
fn the_outline_nests_steps_under_their_theorem() {
    let mut editor = editor();
    let outline = editor.at("documentSymbol", "M.tla", "$");
    let units = list(&outline[0]["children"]);
    assert_eq!(each(units, "/name"), ["v", "I", "Sum", "Step", "Both"]);
    let steps = list(&units[4]["children"]);
    assert_eq!(each(steps, "/name"), ["<1>a.", "<1>b.", "<1>"]);
    assert_eq!(each(list(&steps[0]["children"]), "/detail"), ["TRUE", "QED"]);
}

#[test]
fn definitions_proofs_and_comments_fold() {
    let mut editor = editor();
    let mut folds = |file| {
        let folds = editor.at("foldingRange", file, "$");
        Vec::from_iter(
            list(&folds).iter().map(|it| format!("{}-{}", it["startLine"], it["endLine"])),
        )
    };
    assert_eq!(folds("M.tla"), ["7-8", "9-16", "10-12", "13-15"]);
    assert_eq!(folds("Base.tla"), ["2-3"]);
}
