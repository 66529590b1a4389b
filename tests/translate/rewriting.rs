//! A translation in its file: what is rewritten, and when it is stale.

use crate::common::Project;

const HEAD: &str = "Prose é\n---- MODULE M ----\nEXTENDS Integers \t\n\
    (* --algorithm A { variables x = 0, lengthy = 0; { a: x := 1; b: skip } } *)\n";
const MARKED: &str = "\\** BEGIN TRANSLATION (a remark)\nOld == 1\n\\* END TRANSLATION \n";
const TAIL: &str = "Small == x < 2\n====\nmore prose";

fn project(middle: &str) -> Project {
    let project = Project::new();
    project
        .write("M.tla", [HEAD, middle, TAIL].concat())
        .write("M.cfg", "SPECIFICATION Spec INVARIANT Small");
    project
}

fn text(project: &Project) -> String {
    String::from_utf8(project.read("M.tla")).unwrap()
}

#[test]
fn only_the_lines_between_the_markers_change() {
    let plain = project(MARKED);
    plain.tlacert("translate M.tla").exits(0);
    let fresh = text(&plain);
    assert!(fresh.starts_with(&format!("{HEAD}\\** BEGIN TRANSLATION (chksum(pcal)")));
    assert!(fresh.contains("\") (a remark)\n"));
    assert!(fresh.ends_with(&format!("\\* END TRANSLATION \n{TAIL}")) && !fresh.contains("Old"));
    for line_end in ["\r\n", "\r"] {
        let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', line_end));
        let other = project(MARKED);
        other.write("M.tla", saved(&text(&other))).tlacert("translate M.tla").exits(0);
        assert_eq!(text(&other), saved(&fresh));
    }
}

#[test]
fn a_first_translation_follows_the_algorithm() {
    let project = project("");
    project.tlacert("translate --check M.tla").exits(1);
    project.tlacert("translate M.tla").exits(0);
    let once = text(&project);
    assert!(once.starts_with(&format!("{HEAD}\\* BEGIN TRANSLATION (chksum")));
    project.tlacert("translate M.tla").exits(0);
    assert_eq!(text(&project), once);
    project.tlacert("check").exits(0);
}

#[test]
fn a_failure_leaves_the_file_as_it_was() {
    for (old, new) in [("x := 1", "x := "), ("\\* END TRANSLATION", "")] {
        let project = project(MARKED);
        let before = text(project.edit("M.tla", old, new));
        project.tlacert("translate M.tla").exits(150);
        assert_eq!(text(&project), before);
    }
}

#[test]
fn a_translation_is_stale_when_its_meaning_differs() {
    let project = project(MARKED);
    project.tlacert("translate M.tla").exits(0);
    project.edit("M.tla", "VARIABLES pc, x, lengthy", "VARIABLES x, lengthy,\n pc \\* Reordered.");
    project
        .edit("M.tla", "UNCHANGED lengthy", "lengthy' = lengthy")
        .edit("M.tla", "{ a:", "{\n a:");
    project.tlacert("translate --check M.tla").exits(0);
    let edited = text(project.edit("M.tla", "x := 1", "x := 2"));
    project.tlacert("translate --check M.tla").exits(1).says("the translation is stale");
    project.tlacert("check").exits(1).says("the translation is stale");
    assert_eq!(text(&project), edited);
    project.tlacert("translate --overwrite M.tla").exits(0);
    project.tlacert("check").exits(12);
}

/// With a current translation between markers of the usual kind.
fn translated() -> Project {
    let project = project("");
    project.tlacert("translate M.tla").exits(0);
    project
}

fn respell(project: &Project, begin: &str, end: &str) {
    let marker = text(project).lines().find(|line| line.contains("BEGIN")).unwrap().to_owned();
    project.edit("M.tla", &marker, begin).edit("M.tla", "\\* END TRANSLATION", end);
}

#[test]
fn markers_and_openings_have_many_spellings() {
    for (opening, begin, end) in [
        ("--algorithm A", "(*** BEGIN TRANSLATION ***)", "(*** END TRANSLATION ***)"),
        ("--algorithm A", "\\* BEGIN   TRANSLATION", "\\* END\tTRANSLATION"),
        ("--algorithm A", "\\* Generated: BEGIN TRANSLATION", "\\* -- END TRANSLATION --"),
        ("--algorithm A", "\\* See BEGIN TRANSLATION.\n\\*BEGIN TRANSLATION", "\\*END TRANSLATION"),
        ("--algorithm(* a remark *)A", "\\* BEGIN TRANSLATION", "\\* END TRANSLATION"),
        ("An --algorithm is below. --algorithm A", "\\* BEGIN TRANSLATION", "\\* END TRANSLATION"),
    ] {
        let project = translated();
        respell(project.edit("M.tla", "--algorithm A", opening), begin, end);
        project.tlacert("check").exits(0);
        project.edit("M.tla", "x := 1", "x := 2").tlacert("check").exits(1).says("is stale");
        project.tlacert("translate M.tla").exits(0);
        project.tlacert("check").exits(12);
    }
}

#[test]
fn an_algorithm_needs_its_markers() {
    for (begin, end) in [("", ""), ("\\* begin translation", "\\* end translation")] {
        let project = translated();
        respell(&project, begin, end);
        project.tlacert("check").exits(1).says("has no translation");
    }
}

#[test]
fn a_translation_counts_only_where_tla_reads_it() {
    let other = "VARIABLE x\nSpec == x = 0 /\\ [][FALSE]_x";
    for (before, after) in
        [("(*".into(), format!("*) {other}")), (format!("{other}\nSmall == TRUE\n===="), "".into())]
    {
        let project = translated();
        let (begin, end) =
            (format!("{before}\n\\* BEGIN TRANSLATION"), format!("\\* END TRANSLATION\n{after}"));
        respell(&project, &begin, &end);
        project.tlacert("check").exits(150).says("in a comment, or outside the module");
    }
}

#[test]
fn a_second_algorithm_is_not_passed_over() {
    let second = "(* --algorithm B { variable x = 0; { a: x := 2 } } *)";
    translated().edit("M.tla", "more prose", second).tlacert("check").exits(0);
    let project = translated();
    project.edit("M.tla", "Small ==", &format!("{second}\nSmall =="));
    project.tlacert("check").exits(150).says("two algorithms");
}

#[test]
fn an_imported_translation_must_be_current() {
    let project = translated();
    project.module("MC", "EXTENDS M").write("MC.cfg", "SPECIFICATION Spec INVARIANT Small");
    project.tlacert("check MC.tla").exits(0);
    project.edit("M.tla", "x := 1", "x := 2");
    for path in ["MC.tla", "MC.cfg", "M.cfg"] {
        project.tlacert(&format!("check {path}")).exits(1).says("is stale");
    }
}

#[test]
#[cfg(unix)]
fn links_and_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = project(MARKED);
    std::fs::set_permissions(project.path("M.tla"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("M.tla", project.path("Link.tla")).unwrap();
    project.tlacert("translate Link.tla").exits(0);
    assert!(project.path("Link.tla").is_symlink() && text(&project).contains("Init =="));
    assert_eq!(project.path("M.tla").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn an_edited_translation_is_replaced_only_on_request() {
    let project = translated();
    let remarked = text(project.edit("M.tla", "Init ==", "\\* Mine.\nInit =="));
    project.tlacert("translate M.tla").exits(0);
    assert_eq!(text(&project), remarked);
    let edited = text(project.edit("M.tla", "x' = 1", "x' = 0"));
    project.tlacert("translate M.tla").exits(150).says("has been edited");
    assert_eq!(text(&project), edited);
    project.tlacert("translate M.tla --overwrite").exits(0);
    assert_eq!(text(&project), text(&translated()));
}

#[test]
fn the_standard_checksums_are_read_and_kept_true() {
    // The standard check value of CRC-32.
    let marked = |sum| {
        let begin = format!("\\* BEGIN TRANSLATION (chksum(pcal) = \"1f\" /\\ chksum(tla) {sum})");
        project(&format!("{begin}\n1234\n56789\n\\* END TRANSLATION\n"))
    };
    marked("= \"cbf43927\"").tlacert("translate M.tla").exits(150);
    let project = marked("= \"cbf43926\"");
    project.tlacert("translate M.tla").exits(0);
    assert_eq!(text(&project), text(&translated()));
    let project = marked("\\in STRING");
    project.tlacert("translate M.tla").exits(0);
    assert!(text(&project).contains("(chksum(pcal) \\in STRING /\\ chksum(tla) \\in STRING)\n"));
}

#[test]
fn fairness_from_a_command_line_is_not_dropped_in_silence() {
    let processes = "process (P \\in 1..2) { a: x := 1 } fair process (Q = 3) { b: x := 2 }";
    for (body, fairness, option) in [
        ("{ a: x := 1 }", "WF_vars(Next)", "wf"),
        (processes, "WF_vars(Next) /\\ WF_vars(Q)", "wfNext"),
        (
            processes,
            "WF_vars(Q) /\\ \\A self \\in 1..2 : SF_vars((pc[self] # \"a\") /\\ P(self))",
            "sf",
        ),
        (processes, "WF_vars(Q) /\\ \\A self \\in 1..2 : WF_vars(Renamed(self))", "wf"),
        (processes, "WF_vars(Q)", ""),
    ] {
        let project = Project::new();
        let algorithm =
            format!("EXTENDS Naturals\n(* --algorithm A {{ variable x = 0; {body} }} *)");
        let old =
            format!("\\* BEGIN TRANSLATION\nSpec == Init /\\ {fairness}\n\\* END TRANSLATION");
        project.module("M", &format!("{algorithm}\n{old}"));
        if !option.is_empty() {
            let options = format!("PlusCal options ({option})");
            project.tlacert("translate M.tla").exits(150).says(&options);
            project.edit("M.tla", "(*", &format!("(* {options}"));
        }
        project.tlacert("translate M.tla").exits(0);
        // What our own translation has came from the module, and goes when that changes.
        project.module("M", &format!("{}\n{}", algorithm.replace("fair", ""), own(&project)));
        project.tlacert("translate M.tla").exits(0);
        assert!(!text(&project).contains("F_vars"));
    }
}

fn own(project: &Project) -> String {
    let text = text(project);
    text[text.find("\\* BEGIN").unwrap()..text.rfind("\n====").unwrap()].into()
}

#[test]
fn a_module_that_would_not_load_is_not_written() {
    for (old, new) in [("b: skip", "Small: skip"), ("x := 1", "x := y"), ("skip", "print x")] {
        let project = project("");
        let before = text(project.edit("M.tla", old, new));
        project.tlacert("translate M.tla").exits(150).says("is left as it was");
        assert_eq!(text(&project), before);
    }
    let project = project("");
    project.edit("M.tla", "Integers", "Integers, Absent").edit("M.tla", "x := 1", "x := 1 +");
    project.tlacert("translate M.tla").exits(150);
    project.edit("M.tla", "1 +", "y").tlacert("translate M.tla").exits(0).says("only the syntax");
}
