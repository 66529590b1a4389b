//! The report is headed by the verdict of `check`, and never by a better one.

use crate::common::{Project, Run, TLACERT};
use crate::report::{assert_has, page, part};

const LAMP: &str = "VARIABLE on\nSpec == on = FALSE /\\ [][on' = ~on]_on\nDark == ~on";
const EXPECTS: &str = "[[model]]\nmodule = 'Lamp.tla'\nexpect = 'safety'\n";

/// A proof, and a model that is meant to fail.
fn specs() -> Project {
    let project = Project::new();
    project.module("specs/Plain", "THEOREM Claimed == TRUE OBVIOUS").module("specs/Lamp", LAMP);
    project.write("specs/Lamp.cfg", "SPECIFICATION Spec INVARIANT Dark");
    project.write("specs/tlacert.toml", EXPECTS);
    project
}

fn checked() -> Project {
    let project = specs();
    project.tlacert("check specs").exits(0);
    project
}

fn heading(page: &str) -> &str {
    let title = page.split("</span></h1>").next().unwrap();
    title.rsplit('>').next().unwrap()
}

#[track_caller]
fn assert_headed(project: &Project, paths: &str, verdict: &str) {
    let run = project.tlacert(&format!("report {paths} --format json"));
    assert_eq!(run.json()["verdict"], verdict, "{paths}: {run:?}");
    assert_eq!(run.status == 0, verdict == "ok", "{paths}");
    assert_eq!(heading(&page(project)), verdict, "{paths}");
}

#[test]
fn the_examples_have_the_verdict_of_check() {
    let project = Project::new();
    let in_repository = |arguments| {
        let mut command = project.command(TLACERT, arguments);
        command.current_dir(env!("CARGO_MANIFEST_DIR"));
        command
    };
    let check = Run::of(&mut in_repository("check proofs --frozen --format json")).exits(0).json();
    Run::of(in_repository("report certificates/proofs -o").arg(project.path("report.html")))
        .exits(0);
    let page = page(&project);
    assert_eq!(heading(&page), check["verdict"]);
    assert_has(&part(&page, "expected"), "savages.xml (6) unreachable (expected)");
    assert_has(&part(&page, "holds"), "|E<> Contender(4).inside|");
}

#[test]
fn an_expected_failure_is_ok_by_every_name_of_the_project() {
    let project = checked();
    for paths in
        ["", "specs", "certificates", "certificates/specs", "specs/Lamp.cfg", "specs certificates"]
    {
        assert_headed(&project, paths, "ok");
        assert_has(&page(&project), "1 fails as expected. Nothing is open.");
    }
    assert_eq!(project.tlacert("report --format github").exits(0).stdout, "");
}

#[test]
fn an_archive_may_have_another_name_or_mirror_another_place() {
    let project = specs();
    project.tlacert("check specs --archive kept").exits(0);
    project.tlacert("check specs --archive build/out").exits(0);
    for paths in ["kept", "specs --archive kept", "build/out", "build/out/specs"] {
        assert_headed(&project, paths, "ok");
        assert_has(&page(&project), "2 results: 1 holds, 1 fails as expected.");
    }
}

#[test]
fn a_missed_expectation_is_open() {
    for (file, old, new) in [
        ("specs/Lamp.cfg", " INVARIANT Dark", ""),
        ("specs/tlacert.toml", "'safety'", "'safety'\nviolates = 'Other'"),
    ] {
        let project = specs();
        project.edit(file, old, new).tlacert("check specs").exits(1);
        assert_headed(&project, "", "incomplete");
        assert_has(&part(&page(&project), "open"), "tlacert.toml expects");
        assert!(!part(&page(&project), "holds").contains("Lamp"));
    }
}

#[test]
fn what_check_fails_is_not_ok_although_the_archive_is_as_it_was() {
    let changes: [fn(&Project) -> &Project; 5] = [
        |it| it.edit("specs/Plain.tla", "TRUE", "FALSE"),
        |it| it.edit("specs/Plain.tla", "TRUE", "("),
        |it| it.write("specs/Unpaired.cfg", "SPECIFICATION Absent"),
        |it| it.module("other/Broken", "THEOREM Unknown OBVIOUS"),
        |it| it.edit("specs/tlacert.toml", "safety", "deadlock"),
    ];
    for change in changes {
        let project = checked();
        let paths = if change(&project).path("other").exists() { "specs other" } else { "specs" };
        assert_ne!(project.tlacert(&format!("check {paths}")).status, 0);
        let frozen = project.tlacert(&format!("check {paths} --frozen --format json")).json();
        assert_ne!(frozen["verdict"], "ok");
        assert_headed(&project, "", frozen["verdict"].as_str().unwrap());
    }
}

#[test]
fn a_certificate_that_is_missing_or_has_no_source_is_rejected() {
    for file in ["certificates/specs/Plain.proof.tlacert", "specs/Plain.tla"] {
        let project = checked();
        std::fs::remove_file(project.path(file)).unwrap();
        assert_headed(&project, "", "rejected");
        assert!(!page(&project).contains("Nothing is open"));
    }
}

#[test]
fn other_certificates_in_the_archive_count_too() {
    let project = checked();
    project.tlacert("explore specs/Lamp.tla -o certificates/mine.tlacert").exits(12);
    assert_headed(&project, "", "safety");
    assert_has(&page(&project), "3 results: 1 is open, 1 holds, 1 fails as expected.");
}

#[test]
fn against_other_sources_the_archive_is_rejected() {
    let project = checked();
    assert_headed(&project, "--against specs", "ok");
    project.module(".old/Plain", "THEOREM Claimed == 1 = 1 OBVIOUS");
    assert_headed(&project, "--against .old", "rejected");
    assert_eq!(part(&page(&project), "holds"), "");
}

#[test]
fn certificates_without_their_sources_are_rechecked_alone() {
    let project = checked();
    std::fs::remove_dir_all(project.path("specs")).unwrap();
    assert_headed(&project, "", "safety");
    assert_has(&page(&project), "2 certificates were rechecked alone");
    assert_headed(&project, "certificates/specs/Plain.proof.tlacert", "ok");
}
