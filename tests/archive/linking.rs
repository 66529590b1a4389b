//! One certificate's theorems discharge another's assumptions.

use serde_json::json;

use crate::common::Project;

const DEFINITION: &str = "EXTENDS Naturals\nTwice(n) == n + n";
const LEMMA: &str = "\\A n \\in Nat : Twice(n) \\in Nat";

/// `User` cites a lemma that `Library` only states.
fn user() -> Project {
    let project = Project::new();
    project.module("lib/Library", &format!("{DEFINITION}\nTHEOREM Closed == {LEMMA}"));
    project.module("own/User", "EXTENDS Library\nTHEOREM Twice(7) \\in Nat BY Closed");
    project.tlacert("prove own/User.tla -I lib -o user").exits(0);
    project
}

fn certify(project: &Project, module: &str, body: &str) {
    project.module(module, body).tlacert(&format!("prove {module}.tla -I lib -o {module}"));
    assert!(project.path(module).exists());
}

#[test]
fn a_twin_discharges_by_statement_whatever_the_names() {
    let project = user();
    project.recheck("user").exits(0).says("Library!Closed");
    project.recheck("user --deny-assumed").exits(1).says("taken on trust from Library: Closed");
    certify(&project, "Twin", &format!("{DEFINITION}\n\nLEMMA Other == {LEMMA} BY DEF Twice"));
    let report = project.recheck("user Twin --deny-assumed --format json").exits(0).json();
    assert_eq!(report["theorems"][0]["assumes"], json!([]));
}

#[test]
fn near_misses_discharge_nothing() {
    let project = user();
    let proved = format!("THEOREM Closed == {LEMMA} BY DEF Twice");
    for body in [
        format!("EXTENDS Naturals\nTwice(n) == n\n{proved}"),
        format!("{DEFINITION}\nASSUME No == FALSE\nTHEOREM Closed == {LEMMA} BY No"),
        format!("{DEFINITION}\nTHEOREM Closed == {LEMMA} OMITTED"),
        format!("{DEFINITION}\nTHEOREM Closed == {LEMMA} OBVIOUS"),
        format!("EXTENDS Library\nTHEOREM Again == {LEMMA} BY Closed"),
    ] {
        certify(&project, "Twin", &body);
        let report = project.recheck("user Twin --format json").json();
        assert_eq!(report["theorems"][0]["assumes"], json!(["Library!Closed"]), "{body}");
    }
}

#[test]
fn what_the_twin_takes_on_trust_is_passed_on() {
    let project = user();
    project.module("lib/Deep", &format!("{DEFINITION}\nTHEOREM All == \\A n : Twice(n) \\in Nat"));
    certify(&project, "Twin", &format!("EXTENDS Deep\nTHEOREM {LEMMA} BY All"));
    let report = project.recheck("user Twin --deny-assumed --format json").exits(1).json();
    assert_eq!(report["theorems"][0]["assumes"], json!(["Deep!All"]));
}

#[test]
fn a_cycle_discharges_nothing() {
    let project = Project::new();
    project.module("A", "THEOREM A == FALSE").module("B", "THEOREM B == ~TRUE");
    project
        .module("FromA", "EXTENDS A\nTHEOREM ~TRUE BY A")
        .module("FromB", "EXTENDS B\nTHEOREM FALSE BY B");
    project.tlacert("check").exits(0).says("A!A").says("B!B");
    project.tlacert("check --deny-assumed").exits(1);
    project.recheck("certificates --deny-assumed").exits(1);
}

#[test]
fn a_module_is_admitted_by_its_name_and_the_digest_of_its_text() {
    let project = user();
    let shown = project.tlacert("show user --format json").json();
    let [user, library] = [0, 1].map(|index| shown["sources"][index]["digest"].as_str().unwrap());
    let gate = |admitted: String| {
        project.recheck(&format!("--against own --deny-assumed --allow-assumed {admitted} user"))
    };
    gate(format!("Library@{library}")).exits(0);
    gate(format!("Library@{user}")).exits(3);
    project.write("own/Library.tla", project.read("lib/Library.tla"));
    gate(format!("Library@{user}")).exits(1);
    gate(format!("User@{library}")).exits(1);
}

#[test]
fn the_gate_passes_hypotheses_and_built_in_theorems_but_no_axiom() {
    let project = Project::new();
    let theorem = "THEOREM N = 1 /\\ \\E x : x \\notin N BY One, NoSetContainsEverything";
    certify(
        &project,
        "Assumes",
        &format!("EXTENDS TLAPS\nCONSTANT N\nASSUME One == N = 1\n{theorem}"),
    );
    project.recheck("Assumes --deny-assumed").exits(0).says("Assumes!One");
    certify(
        &project,
        "Posits",
        &format!("EXTENDS TLAPS\nCONSTANT N\nAXIOM One == N = 1\n{theorem}"),
    );
    project.recheck("Posits --deny-assumed").exits(1);
}
