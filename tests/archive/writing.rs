//! No kill, full disk, second run or failed run loses a good certificate.

#![cfg(unix)]

use std::process::Stdio;

use crate::common::{Project, TLACERT};
use crate::{MODEL, PROOF, archived};

/// A project whose proof has an out-of-date certificate, and that certificate.
fn edited() -> (Project, Vec<u8>) {
    let project = archived();
    project.edit("Sums.tla", "Four", "Vier");
    let before = project.read(PROOF);
    assert!(before.len() > 512, "it must outgrow `ulimit -f 1`");
    (project, before)
}

fn files(project: &Project) -> usize {
    project.path("certificates").read_dir().unwrap().count()
}

#[test]
fn what_a_kill_in_the_middle_of_a_write_leaves_is_ignored_then_pruned() {
    let (project, before) = edited();
    project.write("certificates/.tlacert-unfinished-x", &before[..512]);
    assert_eq!(files(&project), 3);
    project.recheck("certificates").exits(0);
    project.tlacert("check --prune").exits(0);
    assert_eq!(files(&project), 2);
}

#[test]
fn a_write_that_runs_out_of_room_leaves_the_old_certificate_and_nothing_else() {
    let (project, before) = edited();
    project.shell("ulimit -f 1; exec $TLACERT check").exits(153).says("cannot write");
    assert_eq!(project.read(PROOF), before);
    assert_eq!(files(&project), 2);
}

#[test]
fn runs_at_once_never_show_a_reader_a_damaged_certificate() {
    let project = archived();
    let start = |index: usize| {
        let arguments = ["prove Sums.tla -o shared", "explore Clock.tla -o shared", "check"];
        project.command(TLACERT, arguments[index % 3]).stdout(Stdio::null()).spawn().unwrap()
    };
    project.edit("Sums.tla", "Four", "Vier").write("shared", project.read(MODEL));
    for mut run in Vec::from_iter((0..9).map(start)) {
        project.recheck("shared certificates").exits(0);
        assert!(run.wait().unwrap().success());
    }
    project.tlacert("check --frozen").exits(0);
    assert_eq!(files(&project), 2);
}

#[test]
fn a_failed_check_keeps_the_good_certificates_and_says_so() {
    let project = archived();
    let before = [PROOF, MODEL].map(|file| project.read(file));
    project.edit("Sums.tla", "= 4", "= 5").edit("Clock.cfg", "= 4", "= 5");
    project.tlacert("check").exits(12).says("keeps the certificate of the last run that passed");
    assert_eq!([PROOF, MODEL].map(|file| project.read(file)), before);
    project.tlacert("check --frozen").exits(3);
}

#[test]
fn a_failed_search_sets_a_good_certificate_aside() {
    let project = archived();
    let before = project.read(MODEL);
    for hours in ["5", "6"] {
        project.write(
            "Clock.cfg",
            format!("CONSTANT Hours = {hours} INIT Init NEXT Next INVARIANT Small"),
        );
        project.tlacert(&format!("explore Clock.tla -o {MODEL}")).exits(12);
        project.recheck(MODEL).exits(12);
        assert_eq!(project.read(&format!("{MODEL}.previous")), before);
    }
}

#[test]
fn a_link_is_written_through_and_a_pipe_is_not_replaced() {
    let project = archived();
    std::os::unix::fs::symlink(MODEL, project.path("link")).unwrap();
    project.tlacert("prove Sums.tla -o link").exits(0);
    assert_eq!(project.read(MODEL), project.read(PROOF));
    project
        .shell("mkfifo pipe; cat pipe > copy & $TLACERT prove Sums.tla -o pipe; wait; test -p pipe")
        .exits(0);
    assert_eq!(project.read("copy"), project.read(PROOF));
}

#[test]
fn deleting_the_proofs_fails_the_check_and_keeps_their_certificate() {
    let project = archived();
    let before = project.read(PROOF);
    project.edit("Sums.tla", "BY DEF Twice", "").edit("Sums.tla", "BY DEF Twice", "");
    project.tlacert("check --frozen").exits(3);
    project.tlacert("check").exits(1);
    assert_eq!(project.read(PROOF), before);
    project.tlacert("check --allow-omitted").exits(0);
    project.tlacert("check --allow-omitted --frozen").exits(0);
}
