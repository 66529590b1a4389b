//! A label is seen wherever it stands, or else the reference to it is refused.

use crate::{DEADLOCK, INVALID, OK, PROPERTY, SAFETY, explore, gives, twins};

fn watching(body: &str, formula: &str) -> crate::Run {
    let inlines = "inline first() { here: x++ }\ninline second() { x++; here: x++ }";
    let program =
        format!("byte x;\n{inlines}\nactive proctype P() {{ {body} }}\nltl f {{ {formula} }}");
    explore(&program, "--property f")
}

#[test]
fn a_label_at_the_start_of_a_block_is_seen() {
    for block in [
        "first()",
        "{ here: x++ }",
        "atomic { here: x++; x++ }",
        "d_step { here: x++ }",
        "atomic { { first() } }",
        "if :: first() fi",
        "{ here: goto out }; out: x++",
        "here: xr c; goto out; out: x++",
    ] {
        let body = format!("chan c = [1] of {{ bit }}; x = 5; {block}; x = 0");
        watching(&body, "[] !P@here").exits(PROPERTY);
        watching(&body, "[] (P@here -> x == 5)").exits(OK);
    }
}

#[test]
fn each_call_of_an_inline_has_the_label() {
    watching("second(); second()", "[] (P@here -> x == 1)").exits(PROPERTY);
    watching("second(); second()", "[] (P@here -> x == 3)").exits(PROPERTY);
    watching("second(); second()", "[] (P@here -> x % 2 == 1)").exits(OK);
}

#[test]
fn a_label_that_cannot_be_seen_is_refused() {
    for (body, reason) in [
        ("if :: here: x++ :: skip fi", "starts an alternative"),
        ("do :: first() :: break od", "starts an alternative"),
        ("{ x > 0 } unless { here: skip }", "starts an alternative"),
        ("atomic { second() }", "inside an atomic sequence"),
        ("d_step { x++; here: x > 0 }", "inside an atomic sequence"),
        ("second(); here: skip", "two labels"),
    ] {
        watching(body, "[] !P@here").exits(INVALID).says(reason);
        watching(body, "[] (x < 256)").exits(OK);
    }
    watching("atomic { x++; here: x == 0 }", "[] !P@here").exits(PROPERTY);
}

#[test]
fn a_sender_has_yet_to_jump_out_of_its_atomic_sequence() {
    let program = "chan c = [0] of { bit };
        active proctype S() { «c!1; goto out|atomic { c!1; goto out }»; out: end: 0 }
        active proctype R() { c?_; assert(S@out) }";
    twins(program, SAFETY);
}

#[test]
fn an_end_label_at_the_start_of_a_block_marks_its_own_statement() {
    let wait = "bit go; inline wait() { end: go }";
    twins(&format!("{wait} init {{ go = «0|1»; wait(); go == 0 }}"), DEADLOCK);
    twins("bit go; init { go = «0|1»; atomic { end: go }; go == 0 }", DEADLOCK);
    gives(&format!("{wait} init {{ do :: wait() od }}"), OK);
    gives(&format!("{wait} init {{ if :: wait() :: go fi }}"), INVALID)
        .says("starts an alternative");
}

#[test]
fn a_reference_must_name_one_process_and_one_variable() {
    let program = |formula| {
        format!(
            "active proctype A() {{ skip }}
             active proctype B() {{ byte u; {{ byte v }}; here: {{ byte v = 1 }} }} ltl f {{ [] {formula} }}"
        )
    };
    explore(&program("!B[1]@here"), "--property f").exits(PROPERTY);
    for (formula, reason) in [
        ("!B[0]@here", "no `B` has the pid 0"),
        ("(B[2]:u == 0)", "no `B` has the pid 2"),
        ("(B:v == 0)", "several variables named `v`"),
    ] {
        explore(&program(formula), "--property f").exits(INVALID).says(reason);
    }
}
