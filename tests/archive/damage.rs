//! Certificates that are damaged, hostile or too large.

use crate::common::container::{Section, pack, unpack};
use crate::common::{Project, Run};
use crate::{MODEL, PROOF, archived};

fn forged(project: &Project, file: &str, change: impl FnOnce(&mut Vec<Section>)) -> Run {
    let mut sections = unpack(&project.read(file));
    change(&mut sections);
    project.write("forged", pack(&sections)).recheck("forged")
}

#[test]
fn any_flipped_missing_or_appended_byte_is_rejected() {
    let project = archived();
    for file in [PROOF, MODEL] {
        let good = project.read(file);
        project.write("bad/longer.tlacert", [&good[..], &[0]].concat());
        for at in 0..good.len() {
            let mut flipped = good.clone();
            flipped[at] ^= 1 << (at % 8);
            project.write(&format!("bad/flipped{at}.tlacert"), flipped);
            project.write(&format!("bad/cut{at}.tlacert"), &good[..at]);
        }
        let report = project.recheck("bad --format json").exits(3).json();
        let results = report["results"].as_array().unwrap();
        assert!(results.len() > 2 * good.len());
        assert_eq!(results.iter().find(|result| result["verdict"] != "rejected"), None);
    }
}

#[test]
fn the_digest_does_not_depend_on_the_compressor() {
    let project = archived();
    let digest = project.recheck(&format!("{PROOF} --format json")).json()["digest"].clone();
    forged(&project, PROOF, |_| ()).exits(0).says(digest.as_str().unwrap());
}

#[test]
fn sections_must_fit_together() {
    let project = archived();
    let stray = Section::module("Unused.tla", "---- MODULE Unused ----\n====");
    forged(&project, PROOF, |all| all.insert(2, stray)).exits(3).says("nothing imports Unused.tla");
    forged(&project, PROOF, |all| all.insert(1, all[1].clone())).exits(3).says("the same name");
    forged(&project, PROOF, |all| drop(all.remove(1))).exits(3).says("not valid");
    forged(&project, PROOF, |all| all.swap(1, 2)).exits(3).says("out of order");
    forged(&project, PROOF, |all| all.push(Section::new(99, vec![]))).exits(3).says("unknown kind");
    forged(&project, PROOF, |all| all.push(Section::new(34, vec![]))).exits(3);
    forged(&project, PROOF, |all| all[0].content.push(0)).exits(3).says("canonical");
    forged(&project, PROOF, Vec::clear).exits(3);
    for file in [PROOF, MODEL] {
        let junk =
            |all: &mut Vec<Section>| all.push(Section::new(all.last().unwrap().kind, vec![255]));
        forged(&project, file, junk).exits(3);
    }
}

#[test]
fn notes_mean_nothing_and_must_have_their_stated_length_and_hash() {
    let project = archived();
    let with = |file, notes: Section| {
        forged(&project, file, |all| {
            all.push(notes);
            all.sort_by_key(|section| section.kind);
        })
    };
    let notes = || Section::new(18, b"anything".to_vec());
    with(PROOF, notes()).exits(0);
    with(MODEL, notes()).exits(0);
    with(MODEL, Section { stated_hash: Some([0; 32]), ..notes() }).exits(3).says("its stated hash");
    with(PROOF, Section { stated_length: Some(1), ..notes() }).exits(3).says("its stated length");
    with(PROOF, Section { stated_hash: Some([0; 32]), ..notes() }).exits(3).says("its stated hash");
}

#[test]
fn changed_content_with_valid_hashes_gives_a_verdict_and_no_crash() {
    let project = archived();
    let mut random = fastrand::Rng::with_seed(6);
    for index in 0..400 {
        let mut sections = unpack(&project.read([PROOF, MODEL][index % 2]));
        let content = &mut random.choice(&mut sections).unwrap().content;
        if let Some(byte) = random.choice(content) {
            *byte = [byte.wrapping_add(1), byte.wrapping_sub(1), random.u8(..)][index % 3];
        }
        project.write(&format!("bad/{index}.tlacert"), pack(&sections));
    }
    let report = project.recheck("bad --format json").exits(3).json();
    assert_eq!(report["results"].as_array().unwrap().len(), 400);
}

#[test]
fn extraction_stays_inside_its_folder() {
    let project = archived();
    let outside = project.path("Escaped.tla");
    for name in ["../Escaped.tla", "..\\Escaped.tla", "..", outside.to_str().unwrap()] {
        forged(&project, PROOF, |all| all[1] = Section::module(name, "")).exits(3);
        project.tlacert("show forged --extract out").exits(3).says("not a plain file name");
    }
    #[cfg(unix)]
    {
        project.write("out/.keep", "");
        std::os::unix::fs::symlink(&outside, project.path("out/Twice.tla")).unwrap();
        project.tlacert(&format!("show {PROOF} --extract out")).exits(153);
    }
    assert!(!outside.exists());
}

#[test]
fn text_from_a_certificate_sends_no_control_code() {
    let project = Project::new();
    let codes = "\u{1b}[2J\u{9b}\u{7}\u{7f}";
    let body = format!(
        "EXTENDS TLC\nVARIABLE x\nInit == x = \"{codes}\"\nNext == FALSE /\\ x' = x (* {codes} *)\n\
         ASSUME PrintT(\"{codes}\")\nTHEOREM \"{codes}\" = \"\" OBVIOUS"
    );
    project.module("M", &body).write("M.cfg", "INIT Init NEXT Next");
    let runs = [
        project.tlacert("explore M.tla -o trace").exits(11),
        project.tlacert("prove M.tla -o proof").exits(1),
        project.recheck("trace").exits(11).says("[2J"),
        project.recheck("trace --format json").exits(11),
        project.recheck("proof").exits(1),
        project.tlacert("show proof").exits(0).says("[2J"),
    ];
    for Run { stdout, stderr, .. } in runs {
        let text = stdout + &stderr;
        assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn input_past_a_limit_is_refused_under_a_cap_on_memory() {
    let project = archived();
    let capped =
        |command: &str| project.shell(&format!("ulimit -v 1000000; {command} --workers 2"));
    let claiming = |kind, length, count| {
        let section = Section { stated_length: Some(length), ..Section::new(kind, vec![]) };
        project.write("large", pack(&vec![section; count]));
        capped("$RECHECK large")
    };
    claiming(34, 1 << 40, 1).exits(152).says("the size of a section");
    claiming(34, 1 << 28, 1025).exits(152).says("its decompressed size");
    claiming(1, 1 << 27, 1).exits(152).says("the size of its sources");

    let bomb = Section { stated_length: Some(100), ..Section::new(1, vec![0; 1 << 26]) };
    forged(&project, PROOF, |all| all[0] = bomb);
    capped("$RECHECK forged").exits(3).says("its stated length");

    std::fs::File::create(project.path("Huge.tla")).unwrap().set_len(1 << 32).unwrap();
    capped("$TLACERT parse Huge.tla").exits(152).says("16 MiB");
    project.module("Deep", &format!("X == {}1{}", "(".repeat(200_000), ")".repeat(200_000)));
    capped("$TLACERT parse Deep.tla").exits(152);
}
