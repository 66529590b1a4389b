//! Searches that do not see every state: liveness before the end, simulation and random draws.

#![cfg(feature = "search")]

mod common;

use common::Project;
use serde_json::Value;

fn model(body: &str, config: &str) -> Project {
    let project = Project::new();
    let text = format!("EXTENDS Integers, FiniteSets, TLC, Randomization\nVARIABLES x, y\n{body}");
    project.module("M", &text).write("M.cfg", config);
    project
}

/// The report, which must be the same for one worker and for three, and must have been rechecked.
#[track_caller]
fn stable(project: &Project, flags: &str, status: i32) -> Value {
    let [one, three] = [1, 3].map(|workers| {
        let command = format!("explore M.tla --format json --workers {workers} {flags}");
        project.tlacert(&command).exits(status).json()
    });
    assert_eq!(one["digest"], three["digest"]);
    assert_eq!(one["rechecked"], true);
    one
}

fn length(report: &Value) -> usize {
    report["trace"]["states"].as_array().unwrap_or_else(|| panic!("{report}")).len()
}

const PLANE: &str = r"Init == x = 0 /\ y = 0
Right == x' = x + 1 /\ y' = y
Up == y' = y + 1 /\ x' = x
Next == Right \/ Up
Lazy == Init /\ [][Next]_<<x, y>>
Fair == Lazy /\ WF_x(Right)
Near == []<>(x + y < 40)
Leaves == <>(x > 1000000)
Low == x + y < 300
Narrow == x < 4
Gentle == [][x' < 4]_x";

#[test]
fn an_endless_model_gives_the_same_lasso_at_any_limit() {
    let project = model(PLANE, "SPECIFICATION Lazy PROPERTY Near");
    let report = stable(&project, "", 13);
    assert_eq!(length(&report), 41);
    let limited = stable(&project, "--memory 1MiB", 13);
    assert!(limited["states"].as_u64() < report["states"].as_u64(), "{limited}");
    assert_eq!(limited["digest"], report["digest"]);
}

#[test]
fn a_state_that_is_not_expanded_ends_no_fair_behavior() {
    let project = model(PLANE, "SPECIFICATION Fair PROPERTY Leaves INVARIANT Low");
    assert_eq!(length(&stable(&project, "", 12)), 301);
    project.tlacert("explore M.tla --simulate --count 50").exits(1);
    project.write("M.cfg", "SPECIFICATION Fair PROPERTY Leaves");
    project.tlacert("explore M.tla --memory 4MiB").exits(152);
}

#[test]
fn a_gate_that_expects_safety_gets_it() {
    let project = model(PLANE, "SPECIFICATION Lazy PROPERTY Near INVARIANT Low");
    project.tlacert("tlc -lncheck final M").exits(12);
    project.tlacert("tlc M").exits(13);
    let table = "[[model]]\nmodule = \"M.tla\"\nconfig = \"M.cfg\"\nexpect = \"property\"\n";
    project.write("tlacert.toml", table).tlacert("check").exits(0);
    project.edit("tlacert.toml", "property", "safety").tlacert("check").exits(0);
}

#[test]
fn a_simulation_finds_fair_cycles_and_no_others() {
    let ring = r"Go == x' = (x + 1) % 3 /\ y' = y
Exit == x = 1 /\ y = 0 /\ y' = 1 /\ x' = x
Weak == x = 0 /\ y = 0 /\ [][Go \/ Exit]_<<x, y>> /\ WF_x(Go) /\ WF_y(Exit)
Strong == Weak /\ SF_y(Exit)
Out == <>(y = 1)
Wrong == []<>(1 \div (2 - x) = 7)";
    let project = model(ring, "SPECIFICATION Weak PROPERTY Out");
    assert_eq!(stable(&project, "--simulate", 13)["trace"]["loops_to"], 0);
    project.write("M.cfg", "SPECIFICATION Strong PROPERTY Out");
    project.tlacert("explore M.tla --simulate --count 300").exits(1).says("No violation in 300");
    project.write("M.cfg", "SPECIFICATION Strong PROPERTY Wrong");
    project.tlacert("explore M.tla --simulate").exits(75);
}

#[test]
fn a_simulation_shortens_its_counterexample_and_gives_the_seed() {
    for (check, status) in [("INVARIANT Narrow", 12), ("PROPERTY Gentle", 13)] {
        let project = model(PLANE, &format!("SPECIFICATION Lazy {check}"));
        for seed in 1..4 {
            assert_eq!(length(&stable(&project, &format!("--simulate --seed {seed}"), status)), 5);
        }
        project.tlacert("explore M.tla --simulate --seed 7").exits(status).says("seed 7");
    }
}

#[test]
fn a_simulation_runs_until_its_time_is_up() {
    let project = model(PLANE, "SPECIFICATION Lazy");
    let run = project.tlacert("explore M.tla --simulate --depth 2 --time 2 --format json");
    assert!(run.exits(1).json()["behaviors"].as_u64() > Some(0));
}

#[test]
fn a_simulation_forgets_the_values_of_earlier_behaviors() {
    let body = r"Init == x = {} /\ y \in {<<1>>, <<2>>}
Next == x' = RandomSubset(50, 1..1000000) /\ y' = y
Kept == y[1] \in 1..2";
    let project = model(body, "INIT Init NEXT Next INVARIANT Kept");
    let run = project.tlacert("explore M.tla --simulate --count 500 --memory 6MiB --workers 2");
    run.exits(1).says("No violation in 500");
}

#[test]
fn random_draws_in_a_simulation_do_not_depend_on_the_workers() {
    let body = r"Init == x = 0 /\ y = 0
Next == x' = RandomElement(1..5000) /\ y' = x
Rare == x # 77";
    let project = model(body, "INIT Init NEXT Next INVARIANT Rare");
    let [one, three] = [1, 3].map(|workers| {
        let command = format!("explore M.tla --simulate --format json --workers {workers}");
        project.tlacert(&command).exits(12).json()
    });
    assert_eq!(one["trace"], three["trace"]);
}

#[test]
fn draws_come_from_sets_too_large_to_build() {
    let sets = [
        "[1..10 -> 1..10]",
        "[1..30 -> [1..30 -> 1..30]]",
        "SUBSET (1..100)",
        "1..10^12",
        r"[a : 1..10^9, b : (1..10^9) \X BOOLEAN]",
    ];
    for set in sets {
        let facts = format!(
            r"/\ RandomElement({set}) \in {set}
  /\ \A s \in {{RandomSubset(5, {set})}} : Cardinality(s) = 5 /\ \A e \in s : e \in {set}
  /\ \A s \in RandomSetOfSubsets(3, 2, {set}) : \A e \in s : e \in {set}"
        );
        // One evaluator judges the assumption, and the other the invariant.
        let body = format!(
            "ASSUME\n  {facts}\nInv == x = 0 =>\n  {facts}\n\
             Init == x = 0 /\\ y = 0\nNext == UNCHANGED <<x, y>>"
        );
        let project = model(&body, "INIT Init NEXT Next INVARIANT Inv");
        let report = project.tlacert("explore M.tla --format json").exits(1).json();
        assert_eq!((&report["states"], &report["fallbacks"]), (&1.into(), &Value::Null), "{set}");
    }
    let all = r"ASSUME \A S \in {{}, 1..3} : RandomSubset(99, [S -> SUBSET {1, 2}]) = [S -> SUBSET {1, 2}]";
    model(all, "").tlacert("explore M.tla").exits(1);
}

#[test]
fn a_let_and_an_argument_draw_once() {
    for next in [
        r"LET r == RandomElement(1..999) IN r = r /\ x' = r /\ y' = r",
        r"LET Put(r) == x' = r /\ y' = r IN Put(RandomElement(1..999))",
        r"LET r == RandomElement(1..x) IN IF x > 0 THEN x' = r /\ y' = r ELSE x' = 9 /\ y' = 9",
    ] {
        let body = format!("Init == x = 0 /\\ y = 0\nNext == {next}\nSame == x = y");
        let project = model(&body, "INIT Init NEXT Next INVARIANT Same");
        project.tlacert("explore M.tla").exits(1);
        project.tlacert("explore M.tla --simulate --count 5").exits(1);
    }
}
