//! `--format short`, `sarif` and `github`, and colour.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::common::{Project, Run};

const COUNTER: &str = "EXTENDS Naturals\nVARIABLE x\nInit == x = {}\nNext == x' = x \\cup {1}\n\
                       Empty == x = {}";
const COUNTER_CONFIG: &str = "INIT Init\nNEXT Next\nINVARIANT Empty\n";

/// Two errors, one of them after a character of two UTF-16 units.
fn two_errors() -> Project {
    let project = Project::new();
    project.module("specs/M", "A == <<\"🙂\", Bee>>\nA == 1");
    project
}

fn counter() -> Project {
    let project = Project::new();
    project.module("M", COUNTER).write("M.cfg", COUNTER_CONFIG);
    project
}

fn results(run: &Run) -> Vec<Value> {
    run.json()["runs"][0]["results"].as_array().unwrap().clone()
}

#[test]
fn short_has_a_line_for_each_diagnostic() {
    let run = two_errors().tlacert("parse ./specs/M.tla --format short").exits(150);
    assert_eq!(
        run.stdout,
        "specs/M.tla:2:13: error: unknown name `Bee` [tlacert::name::unknown]\n\
         specs/M.tla:3:1: error: `A` already has a meaning [tlacert::name::duplicate]\n"
    );
    assert_eq!(run.stderr, "invalid\n");
}

#[test]
fn a_diagnostic_without_a_label_is_placed_on_its_input() {
    let project = counter();
    let run = project.tlacert("check --frozen --format short").exits(3);
    assert!(run.stdout.starts_with("M.cfg: error: "), "{run:?}");
    let run = project.tlacert("parse Absent.tla --format short").exits(153);
    assert!(run.stdout.starts_with("tlacert: error: cannot read Absent.tla"), "{run:?}");
}

#[test]
fn success_has_no_annotation() {
    let project = Project::new();
    project.module("M", "THEOREM TRUE OBVIOUS");
    for format in ["short", "github"] {
        assert_eq!(project.tlacert(&format!("prove M.tla --format {format}")).exits(0).stdout, "");
    }
    assert!(results(&project.tlacert("check --format sarif").exits(0)).is_empty());
}

#[test]
fn an_expected_failure_has_no_annotation() {
    let project = counter();
    project.tlacert("check --format github").exits(12).says("::error file=M.tla,line=6,");
    let manifest = "[[model]]\nmodule = \"M.tla\"\nconfig = \"M.cfg\"\nexpect = \"safety\"";
    project.write("tlacert.toml", manifest);
    assert_eq!(project.tlacert("check --format github").exits(0).stdout, "");
}

#[test]
fn a_path_starts_from_the_repository_however_the_result_was_reached() {
    let project = Project::new();
    project.write(".git/HEAD", "").module("tla/specs/M", COUNTER);
    project.write("tla/specs/M.cfg", COUNTER_CONFIG);
    project.write("tla/specs/p.pml", "byte n;\ninit { assert(n == 1) }");
    let run = |arguments| project.shell(&format!("cd tla; $TLACERT {arguments}")).exits(12);
    for command in ["check", "check", "check --frozen"] {
        let run = run(format!("{command} --format github"));
        run.says("file=tla/specs/M.tla,line=6,").says("file=tla/specs/p.pml,line=2,");
    }
    for command in ["recheck certificates", "recheck certificates --against .."] {
        let run = run(format!("{command} --format github"));
        run.says("file=tla/specs/M.tla,").says("file=tla/certificates/specs/p.pml.model.tlacert,");
    }
    run("check --format short".into()).says("specs/M.tla:6:");
}

#[test]
fn every_sarif_result_has_a_location() {
    let project = counter();
    project.module("Old", "THEOREM TRUE OBVIOUS").tlacert("check").exits(12);
    std::fs::remove_file(project.path("Old.tla")).unwrap();
    for (command, file) in [
        ("parse Absent.tla", "Absent.tla"),
        ("explore M.tla --config Absent.cfg", "M.tla"),
        ("recheck M.cfg", "M.cfg"),
        ("check", "."),
    ] {
        let results = results(&project.tlacert(&format!("{command} --format sarif")));
        let place = &results.last().unwrap()["locations"][0]["physicalLocation"];
        assert_eq!(place["artifactLocation"]["uri"], file, "{command}");
    }
}

#[test]
fn a_long_trace_keeps_its_ends() {
    let project = Project::new();
    let body =
        "EXTENDS Naturals\nVARIABLE x\nInit == x = 1\nNext == x' = x + 1\nEmpty == x < 12000";
    project.module("M", body).write("M.cfg", COUNTER_CONFIG);
    let results = results(&project.tlacert("explore M.tla --format sarif").exits(12));
    let steps = results[0]["codeFlows"][0]["threadFlows"][0]["locations"].as_array().unwrap();
    assert_eq!((steps.len(), &steps[999]["state"]["x"]["text"]), (1000, &json!("12000")));
    let run = project.tlacert("explore M.tla --format github").says("x = 12000");
    assert!(run.stdout.replace("%0A", "\n").len() < 4200);
}

#[test]
fn a_shard_prints_its_receipts_in_any_format() {
    let project = Project::new();
    project.module("M", "THEOREM TRUE OBVIOUS").tlacert("check").exits(0);
    let run = project.tlacert("recheck certificates --shard 1/1 --format github").exits(1);
    assert_eq!(run.json()["receipts"].as_array().unwrap().len(), 1);
}

#[test]
fn github_gives_the_range_the_help_and_the_trace() {
    let run = two_errors().tlacert("parse specs/M.tla --format github").exits(150);
    assert!(run.stdout.starts_with(
        "::error file=specs/M.tla,line=2,endLine=2,col=13,endColumn=15,\
         title=tlacert%3A%3Aname%3A%3Aunknown::unknown name `Bee`%0A"
    ));
    run.says("%0Aspecs/M.tla:2:1: first introduced here%0Ahelp: ");
    counter().tlacert("explore M.tla --format github").exits(12).says("%0A  * /\\ x = {1}\n");
}

#[test]
#[cfg(unix)]
fn text_cannot_become_a_workflow_command() {
    let project = Project::new();
    project.module("a,b:c%\n::warning::d/M", "THEOREM \"100%0A\" = \"\u{1b}[2J\" OBVIOUS");
    for (format, start) in [
        ("github", "::error file=a%2Cb%3Ac%25%0A%3A%3Awarning%3A%3Ad/M.tla,line=2,"),
        ("short", "a,b:c% ::warning::d/M.tla:2:"),
    ] {
        let run = project.tlacert(&format!("check --format {format}")).exits(1);
        assert!(run.stdout.starts_with(start) && !run.stdout.contains('\u{1b}'), "{run:?}");
        assert_eq!(run.stdout.lines().count(), 1, "{run:?}");
        assert!(run.stderr.lines().all(|line| !line.trim_start().starts_with("::")), "{run:?}");
    }
    project.tlacert("check --format github").says("\"100%250A\"");
}

#[test]
fn sarif_gives_regions_related_places_and_rules() {
    let run = two_errors().tlacert("parse specs/M.tla --format sarif").exits(150);
    let (log, results) = (&run.json()["runs"][0], results(&run));
    assert_eq!(
        results[0]["locations"][0]["physicalLocation"],
        json!({
            "artifactLocation": { "uri": "specs/M.tla" },
            "region": { "startLine": 2, "startColumn": 13, "endLine": 2, "endColumn": 16 },
        })
    );
    assert_eq!(log["columnKind"], "unicodeCodePoints");
    assert_eq!(results[1]["relatedLocations"][0]["message"]["text"], "first introduced here");
    assert_eq!(log["invocations"][0]["exitCode"], 150);
    let rule = &log["tool"]["driver"]["rules"][1];
    assert_eq!(rule["id"], results[0]["ruleId"]);
    assert_eq!(rule["shortDescription"]["text"], "A name is not in scope.");
}

#[test]
fn sarif_gives_a_trace_as_a_code_flow() {
    let results = results(&counter().tlacert("explore M.tla --format sarif").exits(12));
    let steps = results[0]["codeFlows"][0]["threadFlows"][0]["locations"].as_array().unwrap();
    assert_eq!(steps.len(), 2);
    assert_eq!(steps[1]["location"]["message"]["text"], "State 2: Next\n/\\ x = {{1}}");
}

#[test]
fn applying_a_sarif_fix_proves_the_step() {
    let project = Project::new();
    project.module("M", "One == 1\nTHEOREM One = 1 (* é *) OBVIOUS");
    let results = results(&project.tlacert("prove M.tla --format sarif").exits(1));
    let change = &results[0]["fixes"][0]["artifactChanges"][0];
    assert_eq!(change["artifactLocation"]["uri"], "M.tla");
    let replacement = &change["replacements"][0];
    assert_eq!(
        replacement["deletedRegion"],
        json!({ "startLine": 3, "startColumn": 25, "endLine": 3, "endColumn": 32 })
    );
    project.edit("M.tla", "OBVIOUS", replacement["insertedContent"]["text"].as_str().unwrap());
    project.tlacert("prove M.tla").exits(0);
}

#[test]
fn where_tlaps_groups_otherwise_both_readings_are_offered() {
    let fixes = |formula: &str| {
        let project = Project::new();
        project.module("M", &format!("EXTENDS Naturals\nA(S, T) == {formula}"));
        let results = results(&project.tlacert("parse M.tla --format sarif").exits(0));
        let fixes = results.iter().flat_map(|result| result["fixes"].as_array().unwrap());
        let text = "/artifactChanges/0/replacements/0/insertedContent/text";
        Vec::from_iter(fixes.map(|fix| fix.pointer(text).unwrap().as_str().unwrap().to_owned()))
    };
    assert_eq!(fixes("T \\in SUBSET 1..3 + 1 /\\ TRUE"), ["(SUBSET 1)", "(1..3 + 1)"]);
    assert_eq!(fixes("UNION S \\cup T \\cup S = T"), ["(UNION S)", "(S \\cup T \\cup S)"]);
    assert_eq!(fixes("DOMAIN S .. T \\cup S"), ["(DOMAIN S)", "(S .. T)"]);
    for agreed in ["DOMAIN S \\cup T", "(SUBSET S) \\ T", "S \\cup UNION T", "SUBSET S = T"] {
        assert!(fixes(agreed).is_empty(), "{agreed}");
    }
}

#[test]
fn sarif_reports_a_shared_fault_once_at_an_encoded_path() {
    let project = Project::new();
    project.module("a b#/Base", "One == Uno");
    project.module("a b#/A", "EXTENDS Base\nTHEOREM TRUE OBVIOUS");
    project.module("a b#/B", "EXTENDS Base\nTHEOREM TRUE OBVIOUS");
    let results = results(&project.tlacert("check --format sarif").exits(150));
    let [only] = &results[..] else { panic!("{results:#?}") };
    let file = &only["locations"][0]["physicalLocation"]["artifactLocation"]["uri"];
    assert_eq!(file, "a%20b%23/Base.tla");
}

#[test]
#[ignore = "needs the program jsonschema"]
fn sarif_is_valid() {
    let mut metadata = Command::new(env!("CARGO"));
    let metadata = Run::of(metadata.args(["metadata", "--format-version=1", "--locked"])).exits(0);
    let packages = metadata.json()["packages"].take();
    let package = packages.as_array().unwrap().iter().find(|one| one["name"] == "serde-sarif");
    let manifest = Path::new(package.unwrap()["manifest_path"].as_str().unwrap());
    let schema = manifest.with_file_name("src/schema.json");

    let project = counter();
    project.module("a b/Names", "A == Bee\nA == 1 + 1\nTHEOREM TRUE OBVIOUS");
    project.module("Proofs", "One == 1\nTHEOREM One = 1 OBVIOUS\nTHEOREM FALSE OMITTED");
    project.write("Lone.cfg", "INIT Nowhere");
    let validate = |log: &str| {
        Run::of(project.write("log.sarif", log).command("jsonschema", "-i log.sarif").arg(&schema))
    };
    for command in ["parse M.tla", "parse Absent.tla", "check", "recheck certificates"] {
        let log = project.tlacert(&format!("{command} --format sarif")).stdout;
        validate(&log).exits(0);
    }
    let log = project.tlacert("check --format sarif").stdout;
    validate(&log.replace("\"startLine\"", "\"line\"")).exits(1).says("'line' was unexpected");
}

#[test]
#[ignore = "needs util-linux's script"]
fn colour_follows_the_terminal_and_no_color() {
    let project = two_errors();
    let is_coloured = |script: &str| project.shell(script).says("Bee").stdout.contains('\u{1b}');
    let on_terminal = "script -qc '\"$TLACERT\" parse specs/M.tla' /dev/null";
    assert!(is_coloured(&format!("TERM=xterm NO_COLOR= {on_terminal}")));
    assert!(!is_coloured(&format!("TERM=xterm NO_COLOR=1 {on_terminal}")));
    assert!(!is_coloured(&format!("TERM=dumb NO_COLOR= {on_terminal}")));
    assert!(!is_coloured("TERM=xterm NO_COLOR= \"$TLACERT\" parse specs/M.tla 2>&1"));
}
