//! Models from their files to a rechecked verdict.

#![cfg(feature = "search")]

mod common;

use common::{Project, container};
use serde_json::json;

const CLOCK: &str = "EXTENDS Naturals, TLC
CONSTANT Hours
VARIABLES hour, bell
Init == hour = 1 /\\ bell = [rung |-> {}]
Tick == hour' = (hour % Hours) + 1 /\\ UNCHANGED bell
Ring(n) == hour = 2 /\\ bell' = [bell EXCEPT !.rung = {n}] /\\ UNCHANGED hour
Next == Tick \\/ Ring(7)
Spec == Init /\\ [][Next]_<<hour, bell>> /\\ WF_hour(Tick)
Early == hour < 5
Silent == bell.rung = {}
Rings == <>~Silent
Returns == []<>(hour = 1)
Counted == TLCGet(\"distinct\") = 6";

fn clock(config: &str) -> Project {
    let project = Project::new();
    project
        .module("M", CLOCK)
        .write("M.cfg", format!("CONSTANT Hours = 3 SPECIFICATION Spec {config}"));
    project
}

#[test]
fn a_verdict_says_what_it_rests_on() {
    let project = clock("INVARIANT Early PROPERTY Returns CONSTRAINT Early");
    project.tlacert("explore M.tla -o m.tlacert").exits(0).says("vacuous");
    project
        .recheck("m.tlacert")
        .exits(0)
        .says("Spec => Returns")
        .says("Hours = 3")
        .says("CONSTRAINT Early");
}

#[test]
fn an_edited_source_or_constant_is_rejected() {
    let project = clock("INVARIANT Early");
    project.tlacert("explore M.tla -o m.tlacert").exits(0);
    let (module, config, claim) = (1, 2, 32);
    for (kinds, old, new, status) in [
        (&[module][..], "hour < 5", "hour < 4", 0),
        (&[module], "hour < 5", "hour < 3", 3),
        (&[module], "Ring(7)", "Ring(8)", 3),
        (&[config], "Hours = 3", "Hours = 4", 3),
        (&[config, claim], "Hours = 3", "Hours = 4", 3),
        (&[claim], "Hours = 3", "Hours = 9", 3),
    ] {
        let mut sections = container::unpack(&project.read("m.tlacert"));
        sections
            .iter_mut()
            .filter(|section| kinds.contains(&section.kind))
            .for_each(|section| section.replace(old, new));
        project
            .write("forged.tlacert", container::pack(&sections))
            .recheck("forged.tlacert")
            .exits(status);
    }
}

#[test]
fn a_trace_names_its_actions_and_is_written_as_itf() {
    let project = clock("INVARIANT Silent");
    project.tlacert("explore M.tla --trace t.json").exits(12).says("Tick").says("Ring(7)");
    let trace: serde_json::Value = serde_json::from_slice(&project.read("t.json")).unwrap();
    assert_eq!(trace["vars"], json!(["hour", "bell"]));
    let bell = json!({ "rung": { "#set": [{ "#bigint": "7" }] } });
    assert_eq!(
        trace["states"][2],
        json!({ "#meta": { "index": 2 }, "hour": { "#bigint": "2" }, "bell": bell })
    );

    let project = clock("PROPERTY Rings");
    project.tlacert("explore M.tla --trace t.json").exits(13);
    assert!(
        serde_json::from_slice::<serde_json::Value>(&project.read("t.json")).unwrap()["loop"]
            .is_u64()
    );
}

#[test]
fn only_the_statistics_that_the_states_show_are_certified() {
    let project = clock("POSTCONDITION Counted");
    project.tlacert("explore M.tla").exits(0);
    project.edit("M.tla", "= 6", "= 7").tlacert("explore M.tla").exits(10);
    project.edit("M.tla", "distinct\") = 7", "generated\") > 6");
    project.tlacert("explore M.tla").exits(1).says("asks about the search");
}

#[test]
fn a_random_constant_has_one_value_and_certifies_nothing() {
    let project = Project::new();
    let body = "EXTENDS Naturals, TLC\nVARIABLE x\nPick == RandomElement(1..1000)
Init == x = Pick\nNext == x' = Pick\nSame == x = Pick";
    project.module("M", body).write("M.cfg", "INIT Init NEXT Next INVARIANT Same");
    project.tlacert("explore M.tla").exits(1).says("nothing is certified");
}

#[test]
fn a_wrong_configuration_has_its_own_status() {
    let report = clock("INVARIANT Erly").tlacert("explore M.tla --format json").exits(151).json();
    let diagnostic = &report["diagnostics"][0];
    assert_eq!((&diagnostic["line"], &diagnostic["column"]), (&json!(1), &json!(49)));
    clock("INVARIANT Erly").tlacert("explore M.tla").says("did you mean `Early`?");
}

/// For a formula and for its negation, of a behavior that goes 0, 1, 2, 3, 2, 3, ... and never stops.
fn statuses(project: &Project, formula: &str) -> [i32; 2] {
    let spec = "EXTENDS Naturals\nVARIABLE x\nNext == x' = IF x = 3 THEN 2 ELSE x + 1
Spec == x = 0 /\\ [][Next]_x /\\ WF_x(Next)";
    project.module("M", &format!("{spec}\nP == {formula}\nQ == ~P"));
    ["P", "Q"].map(|property| {
        project.write("M.cfg", format!("SPECIFICATION Spec PROPERTY {property}"));
        project.tlacert("explore M.tla").status
    })
}

#[test]
fn temporal_formulas_and_their_negations_get_opposite_verdicts() {
    let project = Project::new();
    for (formula, is_true) in [
        ("x = 1 ~> x = 3", true),
        ("x = 3 ~> x = 1", false),
        ("[](x = 2 => [](x > 1))", true),
        ("<>[](x = 2) \\/ <>[](x = 3)", false),
        ("\\A k \\in 2..3 : []<>(x = k)", true),
        ("\\E <<k, f>> \\in {1} \\X {[a |-> 0]} : []<>(x = k + f.a)", false),
        ("(\\A k \\in 2..3 : []<>(x = k)) ~> (x = 0)", false),
        ("[]<>(x = 1) <=> <>[](x = 1)", true),
        ("IF x = 0 THEN <>(x = 1 /\\ <>[](x > 1)) ELSE [](x = 9)", true),
        ("[]<><<x' < x>>_x /\\ <>[][x' > 1]_x", true),
        ("WF_x(x = 2 /\\ x' = 9)", true),
        ("SF_x(x = 2 /\\ x' = 9)", false),
        ("LET Twice(F(_)) == F(2) /\\ F(3) IN Twice(LAMBDA k : <>(x = k))", true),
    ] {
        let expected = if is_true { [0, 13] } else { [13, 0] };
        assert_eq!(statuses(&project, formula), expected, "{formula}");
    }
}

fn random_formula(random: &mut fastrand::Rng, depth: u32) -> String {
    let (choice, k) = (if depth == 0 { 0 } else { random.u32(..9) }, random.u32(..4));
    let mut part = || random_formula(random, depth - 1);
    match choice {
        0 => format!("(x = {k})"),
        1 => format!("(~{})", part()),
        2 | 3 => format!("([]{})", part()),
        4 | 5 => format!("(<>{})", part()),
        _ => format!("({} {} {})", part(), ["/\\", "\\/", "~>"][choice as usize - 6], part()),
    }
}

/// A lasso is checked with no automaton, so an automaton that missed one would let both hold.
#[test]
fn of_a_random_formula_and_its_negation_exactly_one_holds() {
    let (project, mut random) = (Project::new(), fastrand::Rng::with_seed(4));
    for _ in 0..40 {
        let formula = format!("<>(x = 0 /\\ {})", random_formula(&mut random, 4));
        let mut statuses = statuses(&project, &formula);
        statuses.sort_unstable();
        assert_eq!(statuses, [0, 13], "{formula}");
    }
}
