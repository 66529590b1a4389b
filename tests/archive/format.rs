//! The frozen certificates of each format version, and a second reader of the format.

use std::path::{Path, PathBuf};

use crate::common::{Project, Run};

/// The files of each `certificates/format-N`, with their verdicts.
const FROZEN: [(&str, &str); 13] = [
    ("counterexample", "not-inductive"),
    ("induction", "ok"),
    ("lasso", "property"),
    ("notes", "incomplete"),
    ("origin", "deadlock"),
    ("proof", "ok"),
    ("ranks", "ok"),
    ("rules", "ok"),
    ("states", "ok"),
    ("symmetry", "ok"),
    ("trace", "safety"),
    ("unfinished", "incomplete"),
    ("view", "ok"),
];

/// What only `certificates/format-2` has.
const FROM_FORMAT_2: [(&str, &str); 4] = [
    ("impossible", "assumption"),
    ("inputs", "ok"),
    ("possible", "ok"),
    ("postcondition", "assumption"),
];

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Every frozen certificate, as a folder and a name, with its verdict.
fn all() -> Vec<(String, &'static str)> {
    let of = |version| FROZEN.map(|(name, verdict)| (format!("format-{version}/{name}"), verdict));
    let newer = FROM_FORMAT_2.map(|(name, verdict)| (format!("format-2/{name}"), verdict));
    [&of(1)[..], &[("format-1/tuples".into(), "ok")], &of(2), &newer].concat()
}

fn frozen(name: &str) -> PathBuf {
    repository().join(format!("certificates/{name}.tlacert"))
}

fn recheck(project: &Project, name: &str) -> serde_json::Value {
    project.write("frozen", std::fs::read(frozen(name)).unwrap());
    project.recheck("frozen --format json").json()
}

#[test]
fn the_certificates_of_every_format_version_recheck() {
    let project = Project::new();
    for (name, verdict) in all() {
        assert_eq!(recheck(&project, &name)["verdict"], verdict, "{name}");
    }
    let files = |folder| repository().join("certificates").join(folder).read_dir().unwrap();
    assert_eq!(files("format-1").chain(files("format-2")).count(), all().len());
}

#[test]
fn what_an_earlier_release_wrongly_accepted_is_rejected() {
    let project = Project::new();
    for name in ["misfit-function", "misfit-set", "renaming"] {
        assert_eq!(recheck(&project, &format!("unsound/{name}"))["verdict"], "rejected", "{name}");
    }
}

#[test]
fn the_archive_of_the_worked_examples_is_current() {
    let mut check = Project::new().command(crate::common::TLACERT, "check proofs --frozen");
    Run::of(check.current_dir(repository())).exits(0);
}

#[test]
#[ignore = "needs python3 and zstd"]
fn a_reader_written_from_the_specification_agrees() {
    let project = Project::new();
    let read = |file: &Path| {
        let script = repository().join("tests/read_certificate.py");
        Run::of(project.command("python3", "").arg(script).arg(file))
    };
    for (name, verdict) in &all() {
        let (theirs, ours) = (read(&frozen(name)).exits(0).json(), recheck(&project, name));
        assert_eq!(theirs["digest"], ours["digest"], "{name}");
        // The report of a violation has no count.
        if !theirs["states"].is_null() && *verdict == "ok" {
            assert_eq!(theirs["states"], ours["states"], "{name}");
        }
    }
    project.write("longer", [std::fs::read(frozen("format-1/proof")).unwrap(), vec![0]].concat());
    read(&project.path("longer")).exits(1).says("rejected");
}
