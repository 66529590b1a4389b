//! Reports, statuses and the search path.

use serde_json::json;

use crate::common::{Project, Run, TLACERT};
use crate::{MODEL, PROOF, archived, project};

#[test]
fn a_proof_is_reported_alike_by_the_search_and_both_rechecks() {
    let project = project();
    let found = project.tlacert("prove Sums.tla -o c --no-recheck --format json").exits(0).json();
    assert_eq!(found["rechecked"], false);
    assert_eq!(
        found["steps"][0],
        json!({"module": "Sums", "line": 3, "column": 30, "status": "proved"})
    );
    for run in [project.recheck("c --format json"), project.tlacert("recheck c --format json")] {
        let derived = run.exits(0).json();
        assert_eq!(derived["rechecked"], true);
        for field in ["verdict", "digest", "steps", "theorems"] {
            assert_eq!(derived[field], found[field], "{field}");
        }
    }
    project.tlacert("prove Sums.tla").exits(0).says("ok: 2/2 steps proved").says("(rechecked)");
    project.tlacert("prove Sums.tla --no-recheck").exits(0).says("(not rechecked)");
}

#[test]
fn a_trace_marks_what_changed_and_is_certified() {
    let project = project();
    project.edit("Clock.cfg", "= 4", "= 5");
    project.tlacert("explore Clock.tla -o c").exits(12).says("State 5: Next\n  * /\\ h = 4");
    let derived = project.recheck("c --format json").exits(12).json();
    assert_eq!(derived["trace"]["states"][4]["variables"]["h"], "4");
}

#[test]
fn leniency_is_not_stored() {
    let project = Project::new();
    project.module("Open", "THEOREM TRUE OMITTED").module("Wrong", "THEOREM FALSE OBVIOUS");
    project.tlacert("prove Open.tla --allow-omitted -o c").exits(0);
    project.recheck("c").exits(1);
    project.recheck("c --allow-omitted").exits(0);
    project.tlacert("prove Wrong.tla --allow-omitted").exits(1);
}

#[test]
fn one_line_is_incomplete() {
    let project = project();
    project.tlacert("prove Sums.tla --line 3 -o c");
    project.recheck("c --allow-omitted").exits(1);
}

#[test]
fn bad_input_has_its_status_and_names_its_cause() {
    let project = project();
    project
        .module("Lost", "EXTENDS VectorClocks")
        .write("Latin.tla", b"---- MODULE Latin ----\nA == \"caf\xe9\"\n====");
    project.write("Bad.cfg", "CONSTANT Hours = 1 INIT Nothing NEXT Next");
    project.tlacert("parse Absent.tla").exits(153).says("Absent.tla");
    project.tlacert("parse Lost.tla").exits(150).says("CommunityModules").says("TLA_LIBRARY");
    project.tlacert("parse Latin.tla").exits(150).says("not UTF-8").says("Latin.tla:2:6");
    project.tlacert("explore Sums.tla").exits(153).says("Sums.cfg");
    project.tlacert("explore Clock.tla --config Bad.cfg -o c").exits(151).says("Nothing");
    assert!(!project.path("c").exists());
    project.tlacert("prove").exits(2);
    project.recheck("absent").exits(153).says("cannot read absent");
    project.recheck("Sums.tla").exits(3).says("not a certificate");
}

#[test]
fn an_error_on_a_very_long_line_is_given_by_its_position() {
    let project = Project::new();
    project.module("Wide", &format!("X =={}y", " ".repeat(70_000)));
    project.tlacert("parse Wide.tla").exits(150).says("Wide.tla:2:70005");
}

#[test]
fn the_highest_status_wins_but_rejected_wins_over_all() {
    let project = project();
    project.edit("Clock.cfg", "= 4", "= 5").module("Open", "THEOREM TRUE OMITTED");
    project.tlacert("explore Clock.tla -o violated").exits(12);
    project.tlacert("prove Open.tla -o open").exits(1);
    project.recheck("violated open").exits(12);
    project.recheck("violated Open.tla absent open").exits(3);
}

#[test]
fn modules_are_found_beside_then_by_option_then_by_environment() {
    let project = Project::new();
    project.module("Top", "EXTENDS Part\nUsed == FromOption");
    project.module("option/Part", "FromOption == 1").module("environment/Part", "");
    let parse = |arguments| {
        Run::of(project.command(TLACERT, arguments).env("TLA_LIBRARY", "absent:environment"))
    };
    parse("parse Top.tla").exits(150).says("FromOption");
    parse("parse Top.tla -I option").exits(0);
    project.module("Part", "");
    parse("parse Top.tla -I option").exits(150);
}

#[test]
fn the_digest_depends_on_neither_line_ends_nor_workers() {
    let project = project();
    let digests = |workers| {
        ["prove Sums.tla", "explore Clock.tla"].map(|command| {
            let run = project.tlacert(&format!("{command} --workers {workers} --format json"));
            run.exits(0).json()["digest"].as_str().unwrap().to_owned()
        })
    };
    let clean = digests(1);
    let rewrite = |change: fn(&str) -> String| {
        for file in ["Twice.tla", "Sums.tla", "Clock.tla", "Clock.cfg"] {
            project.write(file, change(str::from_utf8(&project.read(file)).unwrap()));
        }
    };
    rewrite(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
    assert_eq!(digests(3), clean);

    rewrite(|text| {
        let text = text.replace(" == ", "\t==\t").replace(" = 4", "\t= 4");
        text.replace("---- MODULE", "A \"preface\r\n---- MODULE")
            .replace("====", "====\r\n(* notes")
    });
    assert_ne!(digests(1), clean);
}

#[test]
fn show_prints_the_claim_and_extracts_sources_that_give_the_same_digest() {
    let project = archived();
    project.tlacert(&format!("show {MODEL}")).exits(0).says("Small").says("Hours = 4");
    let shown =
        project.tlacert(&format!("show {PROOF} --extract out --format json")).exits(0).json();
    assert!(shown["claim"].to_string().contains("Twice(2) = 4"), "{shown}");
    assert_eq!(
        project.tlacert("prove out/Sums.tla --format json").json()["digest"],
        shown["digest"]
    );

    project.write("out/Twice.tla", "mine");
    project.tlacert(&format!("show {PROOF} --extract out")).exits(153);
    assert_eq!(project.read("out/Twice.tla"), b"mine");
}

#[test]
fn a_closed_pipe_keeps_the_verdict_and_a_full_disk_does_not() {
    let project = project();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = Run::of(project.command(TLACERT, "prove Sums.tla").stdout(writer)).exits(0);
    assert_eq!(run.stderr, "");
    if cfg!(target_os = "linux") {
        project.shell("$TLACERT prove Sums.tla > /dev/full").exits(153);
    }
}

#[test]
fn completions_and_manual_pages_list_the_options() {
    let project = Project::new();
    project.tlacert("completions bash").exits(0).says("--frozen");
    project.tlacert("man").exits(0).says(".TH tlacert 1");
    project.tlacert("man recheck").exits(0).says("deny\\-assumed");
    project.tlacert("man nothing").exits(2);
}

#[test]
fn the_library_parses_proves_explores_and_rechecks() {
    use tlacert::Verdict;
    let project = project();
    assert_eq!(tlacert::parse(&project.path("Absent.tla"), &[]).verdict(), Verdict::Io);
    let model = tlacert::explore(&project.path("Clock.tla"), &project.path("Clock.cfg"), &[]);
    assert_eq!((model.report.verdict(), model.report.states()), (Verdict::Ok, Some(4)));
    let proof = tlacert::prove(&project.path("Sums.tla"), &[]);
    proof.certificate.unwrap().save(&project.path("c")).unwrap();
    let derived = tlacert::recheck(&project.path("c"));
    assert_eq!((derived.verdict(), derived.digest()), (Verdict::Ok, proof.report.digest()));
}
