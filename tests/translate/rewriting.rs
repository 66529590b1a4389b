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
    assert!(fresh.starts_with(&format!("{HEAD}\\** BEGIN TRANSLATION (a remark)\nVARIABLES")));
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
    assert!(once.starts_with(&format!("{HEAD}\\* BEGIN TRANSLATION\n")));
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
    project.tlacert("translate M.tla").exits(0);
    project.tlacert("check").exits(12);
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
