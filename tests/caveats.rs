//! A success that says less than it seems to is named, by the rechecker too.

#![cfg(feature = "search")]

mod common;

use common::{Project, Run};

/// The recheck of what `explore` wrote, which must exit as the search did.
fn rechecked(body: &str, config: &str, status: i32) -> Run {
    let project = Project::new();
    project
        .module("M", &format!("EXTENDS Naturals, Sequences, FiniteSets\n{body}"))
        .write("M.cfg", config);
    let found = project.tlacert("explore M.tla -o m.tlacert --format json").exits(status);
    let derived = project.recheck("m.tlacert --format json").exits(status);
    assert_eq!(codes(&found), codes(&derived));
    let unchecked = project.tlacert("explore M.tla --no-recheck --format json").exits(status);
    assert_eq!(codes(&unchecked), codes(&derived), "{body}");
    let receipts = ["1/2", "2/2"].map(|part| project.recheck(&format!("m.tlacert --shard {part}")));
    project.write("receipts", receipts.map(|run| run.stdout).concat());
    let joined = project.recheck("m.tlacert --join receipts --format json").exits(status);
    assert_eq!(codes(&joined), codes(&derived), "{body}");
    derived
}

fn codes(run: &Run) -> Vec<String> {
    let code =
        |one: &serde_json::Value| one["code"].as_str().unwrap().replace("tlacert::model::", "");
    run.json()["diagnostics"].as_array().unwrap().iter().map(code).collect()
}

const PAIR: &str = "VARIABLES a, b
Init == a = 0 /\\ b = 0
Next == a' = 1 - a /\\ b' = b
Both(p, q) == <<p, q>>
Still == b = 0";

#[test]
fn a_subscript_must_fix_every_variable() {
    for (subscript, omitted) in [
        ("Both(a, b)", None),
        ("<<a>> \\o Both(b, 1)", None),
        ("LET all == [one |-> a, two |-> <<b>>] IN all", None),
        ("Both(a, a)", Some("`b`")),
        ("[one |-> b]", Some("`a`")),
        ("<<a, b % 2>>", Some("`b`")),
        ("a + b", Some("`a`, `b`")),
        ("{a, b}", Some("`a`, `b`")),
    ] {
        let body = format!("{PAIR}\nSpec == Init /\\ [][Next]_({subscript})");
        let run = rechecked(&body, "SPECIFICATION Spec INVARIANT Still", 0);
        let rests_on = run.json()["rests_on"].to_string();
        let named = rests_on.split_once("subscript omits ").map(|(_, names)| names);
        assert_eq!(named.map(|names| names.trim_end_matches("\"]")), omitted, "{subscript}");
    }
}

#[test]
fn induction_names_an_omitted_variable() {
    let project = Project::new();
    project.module("M", &format!("EXTENDS Naturals\n{PAIR}\nSpec == Init /\\ [][Next]_a"));
    project.write("M.cfg", "SPECIFICATION Spec");
    project.tlacert("induct M.tla --inv Still --config M.cfg -o m.tlacert").exits(0);
    project.recheck("m.tlacert").exits(0).says("though its subscript omits `b`");
}

#[test]
fn induction_proves_nothing_of_an_operator_that_is_not_repeatable() {
    for draw in ["RandomElement({1, 2})", "TLCGet(1)", "RandomSubset(1, {1, 2})", "JavaTime"] {
        let project = Project::new();
        let body = format!(
            "EXTENDS TLC, Randomization\nVARIABLES a, b\nDraw == {draw}\nOne == 1
Init == a = Draw /\\ b = Draw\nNext == UNCHANGED <<a, b>>\nSame == a = b"
        );
        project.module("M", &body).write("M.cfg", "CONSTANT Draw <- One");
        project.tlacert("induct M.tla --inv Same").exits(1).says("another value at each use");
        project.tlacert("induct M.tla --inv Same --config M.cfg").exits(0);
    }
}

#[test]
fn liveness_of_no_fair_behavior_is_incomplete() {
    let body = |fairness: &str| {
        format!(
            "VARIABLE n\nUp == n' = (n + 1) % 5\nSpec == n = 0 /\\ [][Up]_n /\\ {fairness}
Moves == <>(n = 1)\nLow == n < 3\nHigh == n > 9\nAny == n < 9"
        )
    };
    for (fairness, more, status) in [
        ("WF_n(Up)", "", 0),
        ("WF_n(Up)", "CONSTRAINT Low", 0),
        ("<>[](n = 7)", "CONSTRAINT Any", 1),
        ("WF_n(Up)", "CONSTRAINT High", 1),
        ("WF_n(Up) /\\ SF_n(n = 3 /\\ n' = 0)", "", 1),
        ("WF_n(Up) /\\ WF_n(n = 3 /\\ n' = 0)", "", 0),
        ("<>(n = 2) /\\ SF_n(n = 3 /\\ n' = 0)", "", 0),
        ("<>[](n = 7)", "", 1),
    ] {
        let run = rechecked(
            &body(fairness),
            &format!("SPECIFICATION Spec PROPERTY Moves {more}"),
            status,
        );
        let is_vacuous = status == 1 || !more.is_empty();
        assert_eq!(codes(&run).contains(&"no_fair_behavior".into()), is_vacuous, "{fairness}");
    }
}

#[test]
fn values_of_different_kinds_inside_others_are_named() {
    for (invariant, expected) in [
        ("<<\"0\">> \\notin {<<v>>}", &["mixed_kinds"][..]),
        ("Cardinality({{v}, {TRUE}}) = 2", &["mixed_kinds"]),
        ("{[k |-> v]} \\cap {[k |-> {}]} = {}", &["mixed_kinds"]),
        ("<<\"a\", v>> \\notin {<<\"b\", \"c\">>}", &[]),
        ("<<None>> \\notin {<<v>>}", &[]),
    ] {
        let body = format!(
            "CONSTANT None\nVARIABLE v\nInit == v = 0\nNext == v' = 1 - v\nInv == {invariant}"
        );
        let run = rechecked(&body, "CONSTANT None = None INIT Init NEXT Next INVARIANT Inv", 0);
        assert_eq!(codes(&run), expected, "{invariant}");
    }
}

#[test]
fn a_negated_variable_that_is_taken_to_be_a_boolean_is_named() {
    let body = "VARIABLES n, b\nInit == n = 0 /\\ b = TRUE\n\
                Next == n' = (n + 1) % 9 /\\ IF n = 5 THEN ~b' ELSE b'";
    assert_eq!(codes(&rechecked(body, "INIT Init NEXT Next", 0)), ["assumed_boolean"]);
}

#[test]
fn an_assumption_of_an_instance_is_evaluated_or_named() {
    let ring = "---- MODULE Ring ----\nCONSTANT Size\nASSUME Size > 0\nLast == Size\n====";
    let outer = |statement: &str| {
        format!(
            "---- MODULE Outer ----\nCONSTANT Half\n{statement} WITH Size <- 2 * Half\nTop == R!Last\n===="
        )
    };
    let (plain, local) = (outer("R == INSTANCE Ring"), outer("LOCAL R == INSTANCE Ring"));
    for (inner, text, expected) in [
        ("", "R == INSTANCE Ring WITH Size <- N + 1", &[][..]),
        ("", "R == INSTANCE Ring WITH Size <- N", &["instance_assumption"]),
        (
            "",
            "ASSUME LET R == INSTANCE Ring WITH Size <- N IN R!Last = 0",
            &["instance_assumption"],
        ),
        (
            "",
            "R(k) == INSTANCE Ring WITH Size <- k\nASSUME R(0)!Last = 0",
            &["unchecked_assumption"],
        ),
        (&plain, "INSTANCE Outer WITH Half <- 1\nASSUME Top = 2", &[]),
        (&plain, "INSTANCE Outer WITH Half <- N\nASSUME Top = 0", &["instance_assumption"]),
        (&local, "INSTANCE Outer WITH Half <- N\nASSUME Top = 0", &["unchecked_assumption"]),
    ] {
        let run = rechecked(
            &format!("CONSTANT N\nASSUME N = 0\n{ring}\n{inner}\n{text}"),
            "CONSTANT N = 0",
            0,
        );
        assert_eq!(codes(&run), expected, "{text}");
    }
}
