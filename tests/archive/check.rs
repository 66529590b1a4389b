//! `tlacert check`: what it finds, what it reuses, and `tlacert.toml`.

use serde_json::Value;

use crate::common::Project;
use crate::{MODEL, PROOF, archived, project};

/// The results for the model and for the proof.
fn results(project: &Project) -> [Value; 2] {
    let report = project.tlacert("check --format json").exits(0).json();
    serde_json::from_value(report["results"].clone()).unwrap()
}

fn origins(project: &Project) -> [Value; 2] {
    results(project).map(|result| result["origin"].clone())
}

#[test]
fn a_second_run_and_an_edit_to_comments_search_nothing() {
    let project = project();
    assert_eq!(origins(&project), ["new", "new"]);
    assert_eq!(origins(&project), ["reused", "reused"]);
    for file in ["Sums.tla", "Twice.tla", "Clock.tla"] {
        project.edit(file, "EXTENDS", "\\* A remark.\nEXTENDS");
    }
    project.edit("Clock.cfg", "INIT", "\\* A remark.\nINIT");
    project.tlacert("check --frozen").exits(3);
    assert_eq!(origins(&project), ["reused", "reused"]);
    project.tlacert("check --frozen").exits(0);
}

#[test]
fn an_edit_searches_what_it_touches_and_gives_the_digest_of_a_fresh_run() {
    let project = archived();
    project.edit("Sums.tla", "Twice(2) = 4", "Twice(3) = 6");
    let [model, proof] = results(&project);
    assert_eq!([&model["origin"], &proof["origin"]], ["reused", "updated"]);
    assert_eq!([&proof["searched"], &proof["reused"]], [1, 1]);
    assert_eq!(project.tlacert("prove Sums.tla --format json").json()["digest"], proof["digest"]);
}

#[test]
fn an_open_step_is_searched_again_only_after_an_edit_to_it_or_with_more_effort() {
    let project = project();
    let proof = |flags: &str| {
        let report = project.tlacert(&format!("check Sums.tla --format json {flags}")).exits(1);
        report.json()["results"][0].clone()
    };
    project.edit("Sums.tla", ">= n", "> n");
    assert_eq!(proof("")["searched"], 2);
    assert_eq!(proof("")["searched"], 0);
    project.edit("Sums.tla", "EXTENDS", "\\* A remark.\nEXTENDS");
    assert_eq!(proof("")["searched"], 0);
    project.tlacert("check Sums.tla").exits(1).says("as in the last run").says("usable facts");

    project.edit("Sums.tla", "Twice(2) = 4", "Twice(3) = 6");
    let edited = proof("");
    assert_eq!(edited["searched"], 1);
    assert_eq!(project.tlacert("prove Sums.tla --format json").json()["digest"], edited["digest"]);

    assert_eq!(proof("--effort 2")["searched"], 1);
    assert_eq!(proof("")["searched"], 0);
    assert_eq!(proof("--effort 2")["searched"], 0);
    project.edit("Sums.tla", "> n", ">= n");
    project.tlacert("check Sums.tla").exits(0).says("1 searched");
}

#[test]
fn states_that_are_no_longer_reachable_are_not_reused() {
    let project = archived();
    project.edit("Clock.tla", "h + 1", "h + 2");
    assert_eq!(results(&project)[0]["states"], 2);
}

#[test]
fn frozen_says_what_is_missing_stale_or_damaged_and_writes_nothing() {
    let project = project();
    project.tlacert("check --frozen").exits(3).says("is missing");
    assert!(!project.path("certificates").exists());

    project.tlacert("check").exits(0);
    let before = project.read(PROOF);
    project.edit("Twice.tla", "n + n", "2 * n");
    project.tlacert("check --frozen").exits(3).says("Twice.tla has changed, first at line 3");
    project.edit("Twice.tla", "2 * n", "2 *");
    project.tlacert("check --frozen").exits(3);
    project.edit("Twice.tla", "2 *", "n + n");
    project.tlacert("check --frozen").exits(0);
    assert_eq!(project.read(PROOF), before);

    project.write(MODEL, &before);
    project.tlacert("check --frozen").exits(3).says("it is about Sums.tla");
    project.write(MODEL, &before[..100]);
    project.tlacert("check --frozen").exits(3).says("damaged");
    project.tlacert("check").exits(0).says("cannot be reused");
    project.tlacert("check --frozen").exits(0);
}

#[test]
fn prune_removes_only_certificates_whose_sources_are_gone() {
    let project = archived();
    project.module("other/One", "THEOREM TRUE OBVIOUS").module("other/Two", "THEOREM TRUE OBVIOUS");
    project.tlacert("check other").exits(0);
    project.write("certificates/release.tlacert", project.read(PROOF));
    std::fs::remove_file(project.path("Clock.cfg")).unwrap();
    std::fs::remove_file(project.path("other/Two.tla")).unwrap();

    project.tlacert("check other --prune").exits(0).says("removed certificates/other/Two");
    project.tlacert("check").exits(0).says("is gone");
    project.tlacert("check --frozen").exits(3).says("is gone");
    assert!(project.path(MODEL).exists());
    project.edit("Sums.tla", "THEOREM", "THEOREM THEOREM");
    project.tlacert("check --prune").exits(150);
    assert!(!project.path(MODEL).exists());
    for kept in [PROOF, "certificates/release.tlacert", "certificates/other/One.proof.tlacert"] {
        assert!(project.path(kept).exists(), "{kept}");
    }
}

#[test]
fn a_configuration_goes_with_the_one_module_that_it_fits() {
    let project = project();
    project.write("Short.cfg", "CONSTANT Hours = 2 INIT Init NEXT Next");
    project.tlacert("check").exits(0).says("2 states");
    project.module("Watch", "EXTENDS Clock");
    project.tlacert("check").exits(1).says("Short.cfg is not checked").says("Clock.tla, Watch.tla");
    project.write("tlacert.toml", "[[model]]\nmodule = 'Watch.tla'\nconfig = 'Short.cfg'");
    project.tlacert("check").exits(0);
    assert!(project.path("certificates/Short+Watch.model.tlacert").exists());
}

#[test]
fn an_expected_failure_is_archived_and_must_keep_failing() {
    let project = project();
    project.write("tlacert.toml", "[[model]]\nmodule = 'Clock.tla'\nexpect = 'safety'");
    project.tlacert("check").exits(1).says("expects `safety`");
    project.edit("Clock.cfg", "= 4", "= 5");
    project.tlacert("check").exits(0).says("safety (expected)");
    project.tlacert("check --frozen").exits(0);
    project.recheck(MODEL).exits(12);
}

#[test]
fn the_manifest_names_libraries_and_exclusions() {
    let project = Project::new();
    project
        .module("specs/Top", "EXTENDS Part\nTHEOREM Yes BY DEF Yes")
        .module("lib/Part", "Yes == TRUE");
    project.module("specs/drafts/Broken", "?").module("specs/Old1", "?");
    project.write("tlacert.toml", "library = ['lib']\nexclude = ['specs/drafts/', '**/Old*.tla']");
    project.tlacert("check specs").exits(0).says("1/1 steps");
    project.write("tlacert.toml", "libraries = ['lib']");
    project.tlacert("check specs").exits(151).says("unknown field `libraries`");
}

#[test]
fn a_folder_with_nothing_to_check_is_not_ok() {
    let project = Project::new();
    project.module("Stated", "THEOREM FALSE");
    project.tlacert("check").exits(2).says("nothing to check");
    project.tlacert("check absent").exits(153);
    project.recheck(".").exits(2);
}

#[test]
fn a_source_is_gone_only_where_it_was_looked_for() {
    let project = Project::new();
    for module in ["here/specs/Own", "a/specs/A", "a/specs/Old", "b/specs/B", "b/lib/L"] {
        project.module(module, "THEOREM TRUE OBVIOUS");
    }
    let check = |arguments| project.shell(&format!("cd here; $TLACERT check {arguments}"));
    let count = || project.shell("find here -name '*.tlacert'").stdout.lines().count();
    for _ in 0..2 {
        for path in [".", "../a/specs", "../b/specs", "../b/lib"] {
            check(format!("{path} --prune")).exits(0);
            check(format!("{path} --frozen")).exits(0);
        }
        assert_eq!(count(), 5);
    }
    std::fs::remove_file(project.path("a/specs/Old.tla")).unwrap();
    check("--frozen".into()).exits(0);
    check("../a/specs --frozen".into()).exits(3).says("Old.proof.tlacert is gone");
    project.write("here/certificates/specs/Notes.proof.tlacert", "mine");
    check(". ../a/specs --prune".into()).exits(0).says("removed certificates/specs/Old");
    assert_eq!(count(), 5);
}

#[test]
fn an_archive_may_be_anywhere() {
    let (project, elsewhere) = (project(), Project::new());
    let check =
        format!("check {} --archive {}", project.root().display(), elsewhere.path("a").display());
    project.tlacert(&check).exits(0);
    elsewhere.tlacert(&format!("{check} --frozen")).exits(0);
}

#[test]
fn the_worked_examples_hold() {
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/proofs");
    let project = Project::new();
    let mut check = project.command(crate::common::TLACERT, "check");
    crate::common::Run::of(check.arg(examples)).exits(0).says("DetectionProof.tla");
    // The translations among them are taken on trust, but nothing in a proof is.
    let mut strict = project.command(crate::common::TLACERT, "check --deny-assumed");
    crate::common::Run::of(strict.arg(format!("{examples}/DetectionProof.tla"))).exits(0);
}

#[test]
fn what_looks_like_work_is_checked_or_named() {
    for (file, content) in [
        ("Clock.Cfg", "INIT Init"),
        ("Other.TLA", ""),
        ("lift.PML", ""),
        ("lift.prom", ""),
        ("gate.XML", "<nta\n></nta>"),
        ("gate.xta", ""),
        ("gate.q", "A[] not deadlock"),
        ("inner/tlacert.toml", "[[proof]]\nmodule = '../Twice.tla'"),
        ("Both.tla", "---- MODULE Both ----\n====\n---- CONFIG Other ----\n===="),
    ] {
        let project = project();
        project.write(file, content);
        project.tlacert("check").exits(1).says(&format!("{file} is not checked"));
        project.write("tlacert.toml", format!("exclude = ['{file}']"));
        project.tlacert("check").exits(0);
    }
    let project = project();
    project.write("pom.xml", "<project/>").write("report.q", "select 1").write("notes.txt", "");
    project.tlacert("check").exits(0);
    project.tlacert("check Clock.tla notes.txt").exits(1).says("notes.txt is not checked");
    project.write("Clock.CFG", "").tlacert("check Clock.tla").exits(1).says("Clock.CFG");
}

#[test]
fn a_proof_outside_the_theorems_of_the_first_module_is_not_passed_over() {
    let later = "====\n---- MODULE Later ----\nTHEOREM 1 = 2 OBVIOUS";
    project().module("First", later).tlacert("check").exits(1).says("First.tla is not checked");
    project().module("Uses", "USE 1 = 2").tlacert("check").exits(1).says("not proved");
}

#[test]
fn a_model_in_another_encoding_or_after_a_long_comment_is_not_passed_over() {
    let project = project();
    let wide = "\u{feff}<nta></nta>".encode_utf16().flat_map(u16::to_be_bytes);
    project.write("gate.xml", wide.collect::<Vec<_>>());
    project.tlacert("check").exits(150).says("gate.xml");
    project.write("gate.xml", format!("<!--{}--><nta></nta>", " ".repeat(100_000)));
    project.tlacert("check").exits(150).says("gate.xml");
}

#[test]
fn work_in_a_hidden_folder_is_named() {
    let project = project();
    project.write(".venv/pyvenv.cfg", "");
    assert!(!project.tlacert("check").exits(0).stderr.contains("passed over"));
    project.module(".drafts/Idea", "");
    project.tlacert("check").exits(0).says(".drafts is passed over");
}

#[test]
fn no_table_or_key_of_the_manifest_is_ignored() {
    let project = project();
    let clock = "[[model]]\nmodule = 'Clock.tla'\n";
    let sums = "[[proof]]\nmodule = 'Sums.tla'\n";
    for (manifest, status) in [
        (format!("{clock}{clock}config = './Clock.cfg'\nexpect = 'deadlock'"), 151),
        (format!("{sums}{sums}expect = 'incomplete'"), 151),
        (format!("{clock}property = 'p'"), 151),
        ("[[model]]\nmodule = 'lift.pml'\nconfig = 'Clock.cfg'".into(), 151),
        (format!("{clock}{clock}"), 0),
    ] {
        project.write("tlacert.toml", manifest).tlacert("check").exits(status);
    }
}
