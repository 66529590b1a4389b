//! `--against` and `--expect`.

use crate::common::Project;
use crate::{MODEL, PROOF, archived};

#[test]
fn against_compares_every_source() {
    let project = archived();
    project.recheck("--against . certificates").exits(0);
    for (file, old, new) in
        [("Sums.tla", "Four", "Vier"), ("Twice.tla", "+", "*"), ("Clock.cfg", "4", "3")]
    {
        project.edit(file, old, new);
        project.recheck("--against . certificates").exits(3).says(&format!("{file} has changed"));
        project.edit(file, new, old);
    }
    std::fs::remove_file(project.path("Twice.tla")).unwrap();
    project.recheck("--against . certificates").exits(3).says("Twice.tla is not under");
}

#[test]
fn an_old_copy_does_not_stand_in_for_an_edited_source() {
    let project = archived();
    for file in ["Sums.tla", "Twice.tla", "Clock.tla", "Clock.cfg"] {
        project.write(&format!("backup/{file}"), project.read(file));
    }
    project.edit("Twice.tla", "+", "*").edit("Clock.cfg", "4", "3");
    project.recheck(&format!("--against . {PROOF}")).exits(3);
    project.recheck(&format!("--against . {MODEL}")).exits(3);
    project.recheck("--against backup certificates").exits(0);
}

#[test]
fn modules_of_one_name_are_told_apart_by_their_folders() {
    let project = Project::new();
    project.module("a/M", "THEOREM TRUE OBVIOUS").module("b/M", "THEOREM ~FALSE OBVIOUS");
    project.tlacert("check").exits(0);
    project.recheck("--against . certificates").exits(0);
    project.write("a/M.tla", project.read("b/M.tla"));
    project.write("b/M.tla", "");
    project.recheck("--against . certificates/b").exits(3);
}

#[test]
fn a_built_in_module_cannot_be_replaced_unseen() {
    let project = Project::new();
    project
        .module("M", "EXTENDS Naturals\nTHEOREM 1 + 1 = 1 BY DEF +")
        .module("Naturals", "a + b == a");
    project.tlacert("prove M.tla -o false").exits(0);
    project.write("elsewhere/Naturals.tla", project.read("Naturals.tla"));
    std::fs::remove_file(project.path("Naturals.tla")).unwrap();
    project.recheck("--against . -I elsewhere false").exits(3);

    let project = archived();
    project.module("Naturals", "");
    project.recheck(&format!("--against . {PROOF}")).exits(3).says("Naturals.tla now replaces");
}

#[test]
fn a_stray_copy_of_a_library_module_is_named() {
    let project = Project::new();
    project.module("M", "EXTENDS Functions\nTHEOREM IsInjective(<<1, 1>>) BY DEF IsInjective");
    project.module("old/Functions", "IsInjective(f) == TRUE");
    project.tlacert("prove M.tla -I old -o c").exits(0);
    project.recheck("--against . c").exits(0).says("Functions.tla, not the library's");
    let named = project.recheck("--against . -I old c --format json").exits(0).json();
    assert_eq!(named["diagnostics"].as_array().unwrap().len(), 0);
}

#[test]
fn expect_pins_exactly_the_digests() {
    let project = archived();
    let [proof, model] = [PROOF, MODEL].map(|file| {
        let report = project.recheck(&format!("{file} --format json")).json();
        format!("--expect {}", report["digest"].as_str().unwrap())
    });
    project.recheck(&format!("{proof} {PROOF}")).exits(0);
    project.recheck(&format!("{proof} {model} certificates")).exits(0);
    project.recheck(&format!("{model} {PROOF}")).exits(3);
    project.recheck(&format!("{proof} certificates")).exits(3);
    project.recheck(&format!("{proof} {model} {PROOF}")).exits(3);
}
