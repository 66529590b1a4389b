//! No output replaces an input, or anything but an earlier output of its own kind.

#![cfg(unix)]

use crate::common::Project;
use crate::{MODEL, archived};

/// Each command, and the files that it writes.
const WRITERS: [(&str, &str); 9] = [
    ("prove Sums.tla -o out", "out"),
    ("explore Clock.tla --config Bad.cfg --trace out", "out"),
    ("explore Clock.tla --dot out", "out"),
    ("induct Flip.tla --inv Inv -o out", "out"),
    ("induct Flip.tla --inv Inv --emit-proof Out.tla", "Out.tla"),
    ("translate p.pml -o .", "p.tla"),
    ("translate p.pml -o .", "p.cfg"),
    ("report certificates/Sums.proof.tlacert -o out.html", "out.html"),
    ("typeset Sums.tla -o out.tex", "out.tex"),
];

fn project() -> Project {
    let project = archived();
    project
        .write("Bad.cfg", "CONSTANT Hours = 50 INIT Init NEXT Next INVARIANT Small")
        .write("p.pml", "init { skip }")
        .module("Flip", "VARIABLE x\nInit == x = TRUE\nNext == x' = ~x\nInv == x \\in BOOLEAN");
    project
}

#[test]
fn an_output_replaces_only_an_empty_file_or_its_own_kind() {
    let (project, mut outputs) = (project(), Vec::<(&str, Vec<u8>)>::new());
    for (command, file) in WRITERS {
        let status = project.write(file, "").tlacert(command).status;
        assert!(matches!(status, 0 | 12), "{command}");
        project.tlacert(command).exits(status);
        let written = project.read(file);
        let kind = if written.starts_with(b"\x89") { "certificate" } else { command };
        let foreign = outputs.iter().filter(|(other, _)| *other != kind).map(|(_, it)| &it[..]);
        for content in foreign.chain([&b"my notes\n"[..]]) {
            let run = project.write(file, content).tlacert(command).exits(153).says("io::occupied");
            assert!(!run.stdout.contains("found"), "{command} searched first");
            assert_eq!(project.read(file), content, "{command}");
        }
        project.write(file, "");
        outputs.push((kind, written));
    }
}

#[test]
fn an_output_that_was_edited_is_kept() {
    let project = project();
    for (command, file) in [WRITERS[4], WRITERS[5], WRITERS[6], WRITERS[8]] {
        project.tlacert(command).exits(0);
        let text = String::from_utf8(project.read(file)).unwrap();
        for edited in [text.replacen('\n', " \n", 1), format!("{text}mine\n")] {
            project.write(file, edited).tlacert(command).exits(153);
        }
        project.write(file, text.replace('\n', "\r\n")).tlacert(command).exits(0);
    }
}

#[test]
fn an_output_without_a_checksum_is_told_by_its_start() {
    let project = project();
    for (command, file) in [WRITERS[5], WRITERS[6], WRITERS[8]] {
        project.tlacert(command).exits(0);
        project.shell(&format!("sed '$d' {file} > old; mv old {file}")).exits(0);
        project.tlacert(command).exits(0);
    }
}

#[test]
fn an_input_is_never_an_output_by_any_name() {
    let project = project();
    project.write("Sums.cfg", "").shell("ln -s Sums.cfg soft; ln Sums.cfg hard; mkdir d").exits(0);
    for name in ["Sums.cfg", "./d/../Sums.cfg", "soft", "hard", "Twice.tla"] {
        for flag in ["-o", "--trace", "--dot"] {
            let command = format!("explore Sums.tla {flag} {name}");
            project.tlacert(&command).exits(153).says("which this run reads");
        }
    }
    assert_eq!(project.read("Sums.cfg"), b"");
    project.tlacert("induct Flip.tla --inv Inv --emit-proof Out.tla").exits(0);
    project.tlacert("induct Out.tla --inv Inv --emit-proof Out.tla").exits(153);
}

#[test]
fn two_outputs_share_only_a_device() {
    let project = project();
    project.shell("ln -s new link").exits(0);
    project.tlacert("explore Clock.tla -o new --dot link").exits(153).says("two outputs");
    assert!(!project.path("new").exists());
    project.tlacert("explore Clock.tla -o /dev/null --dot /dev/null").exits(0);
    project.shell("$TLACERT explore Clock.tla --dot /dev/stdout > log").exits(0);
    project.shell("cat log").says("digraph").says("ok: 4 states");
}

#[test]
fn a_failed_write_leaves_the_file_and_its_permissions_stay() {
    let project = project();
    let command = "$TLACERT explore Clock.tla --config Bad.cfg --trace t.json";
    project.shell(&format!("{command}; chmod 640 t.json; {command}")).exits(12);
    project.shell("ls -l t.json").says("-rw-r-----");
    let (before, count) = (project.read("t.json"), project.root().read_dir().unwrap().count());
    project.shell(&format!("ulimit -f 0; {command}")).exits(153);
    assert_eq!(project.read("t.json"), before);
    assert_eq!(project.root().read_dir().unwrap().count(), count);
}

#[test]
fn what_is_in_a_certificates_place_is_moved_aside() {
    let project = archived();
    project.write(MODEL, "my notes").tlacert("check").exits(0).says("is now in");
    assert_eq!(project.read(&format!("{MODEL}.unknown-1")), b"my notes");
    project.tlacert("check --frozen").exits(0);
}
