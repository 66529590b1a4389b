//! `ltl` blocks.

use crate::*;

/// `x` is 0, 1, 2, and then 2 for ever.
const COUNTS: &str = "byte x; init { x = 1; x = 2 }";
/// `x` stays 0 for ever, or becomes 1.
const MAY_STAY: &str = "byte x, y; init { do :: y = 1 - y :: x = 1; break od }";

#[track_caller]
fn claims(program: &str, true_formulas: &[&str], false_formulas: &[&str]) {
    for (formulas, status) in [(true_formulas, OK), (false_formulas, PROPERTY)] {
        for formula in formulas {
            let run = explore(&format!("{program}\nltl p {{ {formula} }}"), "--property p");
            assert_eq!(run.status, status, "\n{formula}\n{}{}", run.stderr, run.stdout);
        }
    }
}

#[test]
fn always_and_eventually() {
    claims(
        COUNTS,
        &["x == 0", "[] (x < 3)", "<>[] (x == 2)", "always (x == 1 implies eventually (x == 2))"],
        &["x == 1", "[] (x < 2)", "[]<> (x == 1)", "<> (x == 1) <-> [] (x < 2)"],
    );
}

#[test]
fn until() {
    claims(
        COUNTS,
        &["x < 2 U x == 2", "!(x == 0 U x == 2)"],
        &["x == 0 U x == 2", "x < 3 U x == 3"],
    );
    claims(MAY_STAY, &["<> (x == 1) -> (x == 0 until x == 1)"], &["x == 0 U x == 1"]);
}

#[test]
fn weak_until() {
    claims(MAY_STAY, &["x == 0 W x == 1"], &["x == 0 W x == 2"]);
}

#[test]
fn release() {
    claims(COUNTS, &["x == 1 V x < 2", "false V x < 3"], &["x == 2 V x < 2"]);
}

#[test]
fn untils_nest() {
    claims(
        COUNTS,
        &["x == 0 U (x == 1 U [] (x == 2))", "[] (x == 1 -> (<> (x == 2) U x == 2))"],
        &["x == 0 U (x == 1 U [] (x == 1))", "[] (x == 0 U x == 1)"],
    );
}

#[test]
fn no_fairness_is_assumed() {
    let setter = "byte x, y; active proctype S() { x = 1 }";
    claims(&format!("{setter} init {{ y = 1 }}"), &["<> (x == 1)"], &[]);
    claims(&format!("{setter} init {{ do :: y = 1 - y od }}"), &[], &["<> (x == 1)"]);
}

#[test]
fn a_step_that_changes_nothing_can_repeat_for_ever() {
    let spinner = "byte x; active proctype S() { x = 1 } init { do :: x == 0 od }";
    claims(spinner, &["x == 0 W x == 1"], &["<> (x == 1)", "x == 0 U x == 1"]);
}

#[test]
fn a_blocked_run_stutters() {
    claims("byte x; init { x = 1; x == 0; x = 2 }", &["<>[] (x == 1)"], &["<> (x == 2)"]);
}

#[test]
fn atomic_is_invisible_until_it_blocks() {
    let hidden = "byte x; init { atomic { x = 1; x == 1; x = 2 } }";
    claims(hidden, &["[] (x != 1)", "x == 0 U x == 2"], &["<> (x == 1)"]);
    claims("byte x; init { atomic { x = 1; timeout; x = 2 } }", &["<> (x == 1)"], &["[] (x != 1)"]);
}

#[test]
fn remote_references() {
    let program = "byte x; proctype P() { byte v; v = 5; mid: x = 1; jump: goto last; last: skip }
        init { run P() }";
    claims(
        program,
        &["[] (P@mid -> P:v == 5 && x == 0)", "<> P[1]@jump", "[] !P[2]@mid"],
        &["[] (P[1]@last -> x == 0)", "[] (P[1]:v == 0)"],
    );
}

#[test]
fn assertions_are_checked_too() {
    explore("init { assert(0) } ltl p { [] true }", "--property p").exits(SAFETY);
}

#[test]
fn the_claim_counts_as_a_process_with_a_warning() {
    let program = "byte n; init { n = _nr_pr } ltl { <> (n == 2) }";
    explore(program, "--property ltl_0").exits(OK).says("tlacert::promela::process_count");
}
