//! What a model can do: `_POSSIBLE`, `--coverage`, and how its traces are shown.

#![cfg(feature = "search")]

mod common;

use common::Project;
use serde_json::{Value, json};

const TANKS: &str = r"EXTENDS Naturals, TLC
CONSTANT T
VARIABLE level
Init == level = [t \in T |-> 0]
Fill(t) == level[t] < 3 /\ level' = [level EXCEPT ![t] = @ + 1]
Burst(t) == /\ level[t] > 1
            /\ level[t] > 5
            /\ level' = [level EXCEPT ![t] = 0]
Drain == (\A t \in T : level[t] = 3) /\ level' = [t \in T |-> 0]
Next == Drain \/ \E t \in T : Fill(t) \/ Burst(t)
Spec == Init /\ [][Next]_level /\ WF_level(Next)
Empty == \A t \in T : level[t] = 0
Brim == \E t \in T : level[t] = 3
Over == \E t \in T : level[t] = 4
Falls == \E t \in T : level'[t] < level[t]
Rests == level' = level
Wrong == level[0] = 1
Returns == []<>Empty
Shallow == ~Brim
Sym == Permutations(T)
View == level";

fn tanks(config: &str) -> Project {
    let project = Project::new();
    let config = format!("CONSTANT T = {{a, b}} SPECIFICATION Spec {config}");
    project.module("M", TANKS).write("M.cfg", config);
    project
}

#[test]
fn each_possibility_has_a_shortest_certified_witness() {
    for more in ["", "PROPERTY Returns", "SYMMETRY Sym", "VIEW View", "VIEW View SYMMETRY Sym"] {
        let project = tanks(&format!("_POSSIBLE Empty Brim Falls {more}"));
        let report = project.tlacert("explore M.tla -o c.tlacert --format json").exits(0).json();
        assert_eq!(report["witnesses"], json!({"Empty": 1, "Brim": 4, "Falls": 8}), "{more}");
        project.recheck("c.tlacert").exits(0).says("can reach Brim").says("step of Falls");
    }
}

#[test]
fn a_possibility_without_a_witness_fails_with_a_certificate() {
    for (config, name) in [
        ("_POSSIBLE Brim Over", "`Over`"),
        ("_POSSIBLE Over SYMMETRY Sym", "`Over`"),
        ("_POSSIBLE Rests PROPERTY Returns", "`Rests`"),
        ("_POSSIBLE Brim CONSTRAINT Shallow", "`Brim`"),
    ] {
        let project = tanks(config);
        project.tlacert("explore M.tla -o c.tlacert").exits(10).says(name);
        project.recheck("c.tlacert").exits(10).says(name);
        project.tlacert("explore M.tla --simulate --count 20").exits(10).says(name);
        project.tlacert("tlc M").exits(10).says("Postcondition");
    }
    tanks("_POSSIBLE Brim Falls").tlacert("explore M.tla --simulate --count 20").exits(1);
    tanks("_POSSIBLE Wrong").tlacert("explore M.tla").exits(75);
    tanks("_POSSIBLE Returns").tlacert("explore M.tla").exits(151);
    tanks("_POSSIBLE Over INVARIANT Shallow").tlacert("explore M.tla").exits(12);
}

#[test]
fn coverage_counts_each_disjunct_and_guard() {
    let project = tanks("PROPERTY Returns");
    let report = project.tlacert("explore M.tla --coverage --format json").exits(0).json();
    let row = |row: &Value| json!([row["kind"], row["count"]]);
    let rows = Vec::from_iter(report["coverage"].as_array().unwrap().iter().map(row));
    let guards = [24, 16, 0, 1].map(|count| json!(["guard", count]));
    let disjuncts = [1, 24, 24, 0].map(|count| json!(["disjunct", count]));
    assert_eq!(rows, [guards, disjuncts].concat());
    let plain = project.tlacert("explore M.tla --format json").exits(0).json();
    assert_eq!((&plain["digest"], &plain["actions"]), (&report["digest"], &report["actions"]));
    project.tlacert("explore M.tla --coverage").says("never  level[t] > 5");
}

#[test]
fn check_warns_of_an_action_that_is_never_taken() {
    let project = tanks("");
    for (command, origin) in [("check", "new"), ("check", "reused"), ("check --frozen", "reused")] {
        project.tlacert(command).exits(0).says(origin).says("`Burst` is never taken");
    }
    project.edit("M.tla", "> 5", "> 2");
    assert!(!project.tlacert("check").exits(0).stderr.contains("never taken"));
}

#[test]
fn an_action_that_is_not_compiled_is_not_said_to_be_idle() {
    let project = Project::new();
    let body = "EXTENDS Naturals\nVARIABLE x\nInit == x = 2\nRECURSIVE Go(_)\n\
                Go(i) == IF i = 0 THEN x' = x ELSE Go(i - 1)\n\
                Stay == x' = x\nNext == Stay \\/ Go(x)";
    project.module("M", body).write("M.cfg", "INIT Init NEXT Next");
    let run = project.tlacert("explore M.tla --coverage").exits(0).says("not counted");
    assert!(!run.stdout.contains("never taken"));
}

fn mailboxes(config: &str) -> Project {
    let body = r#"EXTENDS Naturals, Sequences
CONSTANT P
VARIABLE box
Init == box = [p \in P |-> [count |-> 0, seen |-> {}, log |-> <<>>, isOpen |-> TRUE]]
Send(p, m) == /\ box[p].count < 1
              /\ box' = [box EXCEPT ![p].count = 1, ![p].seen = {m}, ![p].log = <<m>>]
Next == \E p \in P : Send(p, "hi")
Quiet == \A p \in P : box[p].count = 0
Silent == []<>Quiet"#;
    let project = Project::new();
    let config = format!("CONSTANT P = {{a}} INIT Init NEXT Next CHECK_DEADLOCK FALSE {config}");
    project.module("M", body).write("M.cfg", config);
    project
}

#[test]
fn a_trace_shows_arguments_and_what_changed_inside_a_large_value() {
    let run = mailboxes("INVARIANT Quiet").tlacert("explore M.tla").exits(12);
    run.says("State 2: Send(a, \"hi\")")
        .says("box[a].count: 0 -> 1")
        .says("box[a].seen gains \"hi\"")
        .says("box[a].log[1] is new: \"hi\"");
}

#[test]
#[ignore = "needs Python with itf-py"]
fn a_public_reader_takes_the_trace() {
    let script = r#"
import json, itf_py
trace = itf_py.trace_from_json(json.load(open("t.json")))
assert (trace.vars, trace.loop, len(trace.states)) == (["box"], 1, 2), trace
box = trace.states[1].values["box"]["a"]
assert (box.count, set(box.seen), list(box.log), box.isOpen) == (1, {"hi"}, ["hi"], True), box
"#;
    let project = mailboxes("PROPERTY Silent");
    project.tlacert("explore M.tla --trace t.json").exits(13);
    project.write("read.py", script).shell("python3 read.py").exits(0);
}
