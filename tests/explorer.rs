//! `tlacert explore`, as a user runs it.

#![cfg(feature = "search")]

mod common;

use common::Project;
use serde_json::{Value, json};

/// Wide enough that every worker has a share of most levels.
const GRID: &str = r"EXTENDS Naturals, Sequences, TLC
CONSTANT P
VARIABLES at, log
Init == at = [p \in P |-> 0] /\ log = <<>>
Step(p) == at[p] < 11 /\ at' = [at EXCEPT ![p] = @ + 1] /\ log' = <<p>>
Reset == (\A p \in P : at[p] = 11) /\ at' = [p \in P |-> 0] /\ log' = <<>>
Never == at = <<>> /\ UNCHANGED <<at, log>>
Next == Reset \/ Never \/ \E p \in P : Step(p)
Spec == Init /\ [][Next]_<<at, log>> /\ WF_at(Next)
Low == \E p \in P : at[p] < 5
Lower == \E p \in P : at[p] < 2
Gentle == [][\A p \in P : at'[p] < 9 \/ at[p] >= 9 \/ \E q \in P : at[q] < 3]_at
Returns == []<>(log = <<>>)
Settles == <>[]Low
Sym == Permutations(P)
View == at";

fn grid(config: &str) -> Project {
    let project = Project::new();
    project
        .module("M", GRID)
        .write("M.cfg", format!("CONSTANT P = {{a, b, c, d}} SPECIFICATION Spec {config}"));
    project
}

fn counter(definitions: &str, config: &str) -> Project {
    let project = Project::new();
    project.module(
        "M",
        &format!("EXTENDS Integers, Sequences, TLC\nVARIABLE x\nInit == x = 0\n{definitions}"),
    );
    project.write("M.cfg", format!("INIT Init NEXT Next {config}"));
    project
}

/// The report, which must be the same for one worker and for three, and must have been rechecked.
#[track_caller]
fn stable(project: &Project, flags: &str, status: i32) -> Value {
    let run = |workers| {
        project
            .tlacert(&format!("explore M.tla --format json --workers {workers} {flags}"))
            .exits(status)
            .json()
    };
    let (one, three) = (run(1), run(3));
    for field in ["digest", "states", "trace"] {
        assert_eq!(one[field], three[field], "{field}");
    }
    assert_eq!(one["rechecked"], true);
    one
}

fn length(report: &Value) -> usize {
    report["trace"]["states"].as_array().unwrap_or_else(|| panic!("{report}")).len()
}

#[test]
fn state_sets_do_not_depend_on_the_workers() {
    assert_eq!(stable(&grid("PROPERTY Returns"), "", 0)["states"], 4 * 11 * 12 * 12 * 12 + 1);
    assert_eq!(stable(&grid("VIEW View"), "", 0)["states"], 12 * 12 * 12 * 12);
    // The multisets of four out of twelve.
    assert_eq!(stable(&grid("VIEW View SYMMETRY Sym"), "", 0)["states"], 1365);
    // The last process to move, and a multiset of three.
    assert_eq!(stable(&grid("SYMMETRY Sym"), "", 0)["states"], 11 * 364 + 1);
}

#[test]
fn traces_are_shortest_and_do_not_depend_on_the_workers() {
    for reduction in ["", "SYMMETRY Sym", "VIEW View", "VIEW View SYMMETRY Sym"] {
        assert_eq!(length(&stable(&grid(&format!("INVARIANT Low {reduction}")), "", 12)), 21);
        assert_eq!(length(&stable(&grid(&format!("PROPERTY Gentle {reduction}")), "", 13)), 19);
    }
    assert_eq!(length(&stable(&grid("PROPERTY Settles"), "", 13)), 45);
}

#[test]
fn continue_lists_every_violated_invariant() {
    let project = grid("INVARIANTS Low Lower");
    assert!(!project.tlacert("explore M.tla").exits(12).says("`Lower`").stderr.contains("`Low`"));
    project.tlacert("explore M.tla --continue").exits(12).says("`Lower`").says("`Low`");
}

#[test]
fn steps_are_counted_by_action() {
    let project = grid("VIEW View");
    let report = project.tlacert("explore M.tla --format json --no-recheck").exits(0).json();
    assert_eq!(report["actions"], json!({"Never": 0, "Reset": 1, "Step": 4 * 11 * 12 * 12 * 12}));
    project.tlacert("explore M.tla --no-recheck").says("never taken");
}

#[test]
fn a_simulation_certifies_a_violation_and_nothing_else() {
    let project = grid("INVARIANT Low");
    assert!(length(&stable(&project, "--simulate --count 500 --depth 22 --seed 3", 12)) >= 21);
    project.tlacert("explore M.tla --simulate --depth 20").exits(1).says("No violation");
    project.tlacert("explore M.tla --depth 20").exits(2);
}

#[test]
fn the_memory_budget_ends_an_infinite_search() {
    let project = counter(r"Next == x' \in {2 * x + 1, 2 * x + 2}", "");
    let report = project.tlacert("explore M.tla --memory 4MiB --format json").exits(152).json();
    assert_eq!(report["diagnostics"][0]["code"], "tlacert::limit::memory");
    assert!(report["states"].as_u64() > Some(10_000) && report["depth"].as_u64() > Some(10));
}

#[test]
fn an_error_comes_with_the_trace_that_reached_it() {
    let project = counter("Next == x' = <<1, 2, 3>>[x + 1]", "");
    assert_eq!(length(&project.tlacert("explore M.tla --format json").exits(75).json()), 4);
    let project = counter("Next == x' = x + 1\nInv == Assert(x < 2, \"too far\")", "INVARIANT Inv");
    project.tlacert("explore M.tla").exits(14).says("too far");
}

#[test]
fn unlike_values_are_not_compared() {
    for next in [
        "x' = 1 /\\ x # \"a\"",
        "x' = 1 /\\ <<x>> # <<\"a\">>",
        "x' \\in {x, \"a\"}",
        "x' = 1 /\\ x \\notin {\"a\", \"b\"}",
    ] {
        counter(&format!("Next == {next}"), "").tlacert("explore M.tla --no-recheck").exits(75);
    }
}

#[test]
fn runaway_recursion_is_a_limit() {
    let project = counter("RECURSIVE F(_)\nF(n) == F(n + 1) + F(n + 2)\nNext == x' = F(x)", "");
    project.tlacert("explore M.tla").exits(152).says("too deep");
}

#[test]
fn registers_last_from_the_assumptions_to_the_postcondition() {
    let definitions = "ASSUME TLCSet(1, 0)\nNext == x' = (x + 1) % 5 /\\ TLCSet(1, TLCGet(1) + 1)\nPost == TLCGet(1) = 5";
    counter(definitions, "POSTCONDITION Post")
        .tlacert("explore M.tla")
        .exits(1)
        .says("nothing is certified");
}

#[test]
fn the_graph_and_the_trace_are_written() {
    let project = counter("Go == x' = IF x = 0 THEN 1 ELSE 0\nNext == Go\nInv == x = 0", "");
    project.tlacert("explore M.tla --dot m.dot").exits(0);
    let dot = String::from_utf8(project.read("m.dot")).unwrap();
    assert!(
        dot.contains("0 [label=\"x = 0\\l\", style=filled]")
            && dot.contains("1 -> 0 [label=\"Go\"]"),
        "{dot}"
    );
    project.tlacert("explore M.tla --dot missing/m.dot").exits(153);

    project.write("M.cfg", "INIT Init NEXT Next INVARIANT Inv");
    project.tlacert("explore M.tla --trace m.json").exits(12);
    let trace: Value = serde_json::from_slice(&project.read("m.json")).unwrap();
    assert_eq!(trace["states"].as_array().unwrap().len(), 2);
}

#[test]
fn a_model_without_variables_is_refused() {
    let project = Project::new();
    project.module("M", "Init == TRUE\nNext == TRUE").write("M.cfg", "INIT Init NEXT Next");
    project.tlacert("explore M.tla").exits(151);
}

#[test]
fn the_memory_budget_holds_within_one_enumeration() {
    for next in [r"x' \in SUBSET (1..40)", r"x' \in 1..100000000"] {
        let project = counter(&format!("Next == {next}"), "");
        project.tlacert("explore M.tla --memory 4MiB").exits(152).says("memory budget");
    }
}

#[test]
fn a_random_constant_is_drawn_once() {
    let project = counter(
        "Pick == RandomElement(1..1000)\nNext == x' = Pick\nInv == x \\in {0, Pick}",
        "INVARIANT Inv",
    );
    assert_eq!(project.tlacert("explore M.tla --format json").exits(1).json()["states"], 2);
}

#[test]
fn subsets_that_the_first_conjunct_excludes_are_not_enumerated() {
    let next = r"Next == \E s \in SUBSET (x..60) : (\A e \in s : e < 2) /\ x' \in s \cup {x}";
    let report =
        counter(next, "").tlacert("explore M.tla --no-recheck --format json").exits(0).json();
    assert_eq!(report["states"], 2);
}

#[test]
fn a_reduction_that_merges_unlike_states_is_an_error() {
    let project = Project::new();
    project.module(
        "M",
        r"EXTENDS TLC
CONSTANT P
VARIABLES x, y
First == CHOOSE p \in P : TRUE
Init == x \in P /\ y \in P
Others == Init /\ x # First
Next == x' \in P /\ y' \in P
Inv == x # First
View == IF x = First THEN y ELSE x
Sym == Permutations(P)",
    );
    for more in ["INIT Others INVARIANT Inv", "INIT Init VIEW View"] {
        project.write("M.cfg", format!("CONSTANT P = {{a, b, c}} NEXT Next SYMMETRY Sym {more}"));
        project.tlacert("explore M.tla").exits(75).says("explore::reduction");
    }
}
