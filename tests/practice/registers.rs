//! `TLCGet` and `TLCSet`: what is certified, and what is only sampled.

use crate::common::Project;

fn model(definitions: &str, config: &str) -> Project {
    let project = Project::new();
    let body = format!("EXTENDS Naturals, TLC\nVARIABLE x\nInit == x = 0\n{definitions}");
    project.module("M", &body).write("M.cfg", format!("INIT Init NEXT Next {config}"));
    project
}

#[test]
fn a_bound_on_the_level_is_certified() {
    let definitions = r#"Next == x' \in {x + 1, x + 3}
Short == TLCGet("level") < 4
Low == x < 9"#;
    let project = model(definitions, "CONSTRAINT Short");
    project.tlacert("explore M.tla -o c.tlacert").exits(0).says("6 states");
    project.recheck("c.tlacert").exits(0);
    let project = model(definitions, "CONSTRAINT Short INVARIANT Low");
    project.tlacert("explore M.tla -o c.tlacert").exits(12);
    project.recheck("c.tlacert").exits(12).says("place in the trace");
}

#[test]
fn a_primed_level_is_that_of_the_next_state() {
    let definitions = r#"Next == x < 3 /\ x' = TLCGet("level")' - 1
Same == x + 1 = TLCGet("level")"#;
    let project = model(definitions, "INVARIANT Same CHECK_DEADLOCK FALSE");
    project.tlacert("explore M.tla").exits(0).says("4 states");
}

#[test]
fn a_view_with_the_level_tells_equal_states_apart() {
    let definitions = r#"Next == TLCGet("level") < 5 /\ x' = 1 - x
View == <<x, TLCGet("level")>>
Deep == TLCGet("stats").diameter = 5"#;
    let project = model(definitions, "VIEW View POSTCONDITION Deep CHECK_DEADLOCK FALSE");
    project.tlacert("explore M.tla").exits(0).says("5 states");
}

#[test]
fn the_level_is_certified_under_symmetry() {
    let definitions = r#"CONSTANT S
Next == IF TLCGet("level") = 1 THEN \E s \in S : x' = {s} ELSE \E s \in S : x' = x \cup {s}
Short == TLCGet("level") < 4
Few == TLCGet("level") > 2 => x # S
Alike == Permutations(S)"#;
    let config = "CONSTANT S = {a, b, c} SYMMETRY Alike CONSTRAINT Short";
    let project = model(definitions, config);
    project.edit("M.tla", "x = 0", "x = {}").tlacert("explore M.tla").exits(0).says("3 states");
    project.edit("M.cfg", "Short", "Short INVARIANT Few").tlacert("explore M.tla").exits(12);
}

#[test]
fn what_no_certificate_shows_is_ok_only_with_the_flag() {
    for bound in [
        r#"TLCGet("distinct") < 9"#,
        r#"TLCGet("generated") < 9"#,
        r#"TLCGet("stats").diameter < 9"#,
        r#"TLCSet("exit", x > 9)"#,
        r#"TLCGet("duration") < 1"#,
    ] {
        let project = model(&format!("Next == x' = x + 1\nBound == {bound}"), "CONSTRAINT Bound");
        project.tlacert("explore M.tla --allow-sampled -o c.tlacert").exits(0).says("ok: sampled");
        project.recheck("c.tlacert").exits(1).says("a sampled run");
    }
    let project = model("Next == x' = RandomElement({1, 2})\nLow == x < 3", "INVARIANT Low");
    project.tlacert("check").exits(1);
    project.tlacert("check --allow-sampled").exits(0);
    project.tlacert("check --frozen").exits(1);
    project.edit("M.tla", "x < 3", "x < 1").tlacert("check --allow-sampled").exits(12);
}

#[test]
fn a_queue_that_depends_on_the_order_is_sampled() {
    let definitions = r#"Next == x < 4 /\ x' \in {x + 1, x + 2}
Busy == [](x < 3 => [](TLCGet("queue") > 0 \/ x >= 3))"#;
    let project = model(definitions, "PROPERTY Busy CHECK_DEADLOCK FALSE");
    project.tlacert("explore M.tla").exits(1).says("a sampled run");
}

#[test]
fn a_simulation_knows_its_mode() {
    let project = model("Next == x' = x\nASSUME TLCGet(\"config\").mode = \"simulate\"", "");
    project.tlacert("explore M.tla --simulate --count 2 --allow-sampled").exits(0);
    project.tlacert("explore M.tla --allow-sampled").exits(10);
}

#[test]
fn a_postcondition_may_count_witnesses() {
    let definitions = r#"Next == x' \in {0, (x + 1) % 4}
Odd == x % 2 = 1
Back == x' < x
Counted == TLCGet("all:named")["s:_possible"][1] = [Odd |-> 2, Back |-> 3]"#;
    let project = model(definitions, "_POSSIBLE Odd Back POSTCONDITION Counted");
    project.tlacert("explore M.tla --allow-sampled").exits(0).says("sampled");
    project.edit("M.tla", "Odd |-> 2", "Odd |-> 1").tlacert("explore M.tla").exits(10);
}

#[test]
fn an_expected_error_is_only_sampled() {
    for (expression, status) in [("Head(<<>>)", 0), ("Head(<<1>>)", 10), ("TLCFP(1)", 150)] {
        let project = Project::new();
        let body = format!("EXTENDS Sequences, TLCExt\nASSUME AssertError(\"\", {expression})");
        project.module("M", &body).write("M.cfg", "");
        project.tlacert("explore M.tla --allow-sampled").exits(status);
        assert_ne!(project.tlacert("explore M.tla").status, 0);
    }
}
