//! `induct` finds a counterexample, shrinks it, and says which variables matter.

use serde_json::json;

use crate::common::Project;

/// `Send` needs a key. `noise` and `seen` play no part in that.
const POST: &str = r#"EXTENDS Naturals, Sequences
CONSTANT Node
VARIABLES keys, sent, noise, seen
Init == keys = {} /\ sent = {} /\ noise = 0 /\ seen = <<>>
Send(n) == n \in keys /\ sent' = sent \cup {n} /\ UNCHANGED <<keys, noise, seen>>
Hum(n) == noise' = noise + 1 /\ seen' = Append(seen, n) /\ UNCHANGED <<keys, sent>>
Next == \E n \in Node : Send(n) \/ Hum(n)
TypeOK == keys \subseteq Node /\ sent \subseteq Node /\ noise \in Nat /\ seen \in Seq(Node)
Silent == sent = {}"#;

#[test]
fn a_counterexample_differs_from_an_initial_state_only_where_it_must() {
    let project = Project::new();
    project.module("M", POST).write("M.cfg", "CONSTANT Node = {a, b, c, d}");
    let command = "induct M.tla --inv TypeOK --inv Silent --config M.cfg";
    let text = project.tlacert(command).exits(12).says("the variables that matter: keys, sent");
    let first = text.stdout.split("State 2").next().unwrap();
    assert!(first.contains("noise = 0") && first.contains("seen = <<>>"), "{first}");
    assert!(!first.contains(", "), "one key is enough: {first}");
    let report = project.tlacert(&format!("{command} --format json")).json();
    assert_eq!(report["decisive"], json!(["keys", "sent"]));
}

/// Drawn values seldom satisfy the equations, but a reachable state does.
#[test]
fn a_counterexample_is_found_near_the_reachable_states() {
    let project = Project::new();
    project.module(
        "M",
        r"EXTENDS Naturals
VARIABLES n, square, cube, armed, fired
Init == n = 0 /\ square = 0 /\ cube = 0 /\ armed = FALSE /\ fired = FALSE
Count == /\ n' = n + 1 /\ square' = n' * n' /\ cube' = n' * n' * n'
         /\ UNCHANGED <<armed, fired>>
Fire == armed /\ n > 20 /\ fired' = TRUE /\ UNCHANGED <<n, square, cube, armed>>
Next == Count \/ Fire
Inv == /\ n \in Nat /\ square \in Nat /\ cube \in Nat /\ armed \in BOOLEAN /\ fired \in BOOLEAN
       /\ square + 1 = n * n + 1 /\ cube + 1 = n * n * n + 1 /\ ~fired",
    );
    project.tlacert("induct M.tla --inv Inv").exits(12).says("by `Fire`").says("armed = TRUE");
}
