//! Processes, control flow, atomicity and end states.

use crate::*;

#[test]
fn processes_interleave() {
    twins("byte n; active [«1|2»] proctype P() { n++; assert(n == 1); n-- }", SAFETY);
}

#[test]
fn pids_follow_the_text_and_run_passes_arguments() {
    twins(
        "active [2] proctype A() { end: 0 }
        proctype B(byte x; bit y) { byte z = x + y + _pid; assert(z == «8|7») }
        init { pid child; child = run B(260, 3); assert(_pid == 2 && child == 3) }",
        SAFETY,
    );
}

#[test]
fn processes_leave_youngest_first() {
    twins(
        "proctype Quick() { skip } proctype Slow() { end: 0 }
        init { pid p; atomic { «run Slow(); run Quick()|run Quick(); run Slow()» };
            timeout; p = run Quick(); assert(p == 2) }",
        SAFETY,
    );
}

#[test]
fn too_many_processes_is_a_failure() {
    twins("proctype P() { end: 0 } init { byte i; for (i : 1 .. «254|255») { run P() } }", SAFETY);
}

#[test]
fn if_chooses_any_option_and_else_only_the_rest() {
    twins("byte x; init { if :: x = 1 :: x = «1|2» :: x > 0 -> x = 3 fi; assert(x == 1) }", SAFETY);
    twins("byte x; init { if :: else -> assert(0) :: x == «0|1» fi }", SAFETY);
    twins("byte x; init { if :: x == «0|1» :: x == 2 fi }", DEADLOCK);
}

#[test]
fn a_nested_else_sees_only_the_options_before_it() {
    let inner = "if :: x == 1 :: else -> assert(0) fi";
    twins(&format!("byte x; init {{ if «:: x == 0 :: {inner}|:: {inner} :: x == 0» fi }}"), SAFETY);
}

#[test]
fn loops_and_jumps() {
    establishes("byte n", "do :: n < 3 -> n++ :: else -> break od", "n == 3");
    establishes(
        "byte n",
        "up: n++; if :: n < 4 -> goto up :: else -> goto out fi; n = 0; out: skip",
        "n == 4",
    );
}

#[test]
fn for_over_ranges_arrays_and_channels() {
    establishes(
        "byte i, n",
        "for (i : 2 .. 9) { if :: i == 5 -> break :: else fi; n = n + i }",
        "n == 9",
    );
    establishes("byte i, a[3]", "for (i in a) { a[i] = i }", "a[2] == 2 && i == 3");
    let queue = "typedef M { byte v }; M m; chan c = [3] of { M }; byte n";
    establishes(
        queue,
        "c!1; c!2; for (m in c) { n = 10 * n + m.v }",
        "n == 12 && c?[1] && len(c) == 2",
    );
}

#[test]
fn select_gives_every_value_of_its_range() {
    for (range, ends) in [("2 .. 4", ["2", "4"]), ("n .. n + 2", ["2", "4"])] {
        for end in ends {
            let test = format!("i >= 2 && i <= 4 «|&& i != {end}»");
            twins(
                &format!("byte n = 2; init {{ byte i; select (i : {range}); assert({test}) }}"),
                SAFETY,
            );
        }
    }
}

#[test]
fn atomic_excludes_others_until_it_blocks() {
    let watcher = "byte x; chan c = [1] of { bit }; active proctype W() { assert(x == 0); c!1 }";
    twins(&format!("{watcher} init {{ «atomic|» {{ x = 1; x = 0 }} }}"), SAFETY);
    twins(&format!("{watcher} init {{ atomic {{ x = 1; «x == 1|c?1»; x = 0 }} }}"), SAFETY);
    twins(&format!("{watcher} init {{ atomic {{ x = 1; «|}}; atomic {{» x = 0 }} }}"), SAFETY);
    twins(
        &format!("{watcher} init {{ atomic {{ x = 1; goto «a|b»; a: x = 0 }}; b: x = 0 }}"),
        SAFETY,
    );
}

#[test]
fn a_rendezvous_hands_atomicity_to_the_receiver() {
    twins(
        "chan r = [0] of { bit }; byte x; active proctype A() { atomic { r!1; assert(x == 1) } }
        init { «atomic|» { r?1; x = 1 } }",
        SAFETY,
    );
}

#[test]
fn merged_statements_see_each_other() {
    let statements = "atomic { x = 1; a[x] = x + 1; x = a[x]; a[x] = a[1] + x; assert(a[2] == 4) }";
    establishes("byte x, a[3]", statements, "x == 2 && a[2] == 4");
}

#[test]
fn d_step_is_deterministic_and_may_not_block() {
    twins("byte x; init { «d_step|atomic» { if :: x = 1 :: x = 2 fi }; assert(x == 1) }", SAFETY);
    twins("byte x; init { d_step { x = 1; x == «1|2» } }", SAFETY);
    twins("byte x; init { d_step { x == «0|1»; x = 1 } }", DEADLOCK);
    twins(
        "byte x; active proctype W() { assert(x == 0) }
        init { «d_step|» { do :: x < 3 -> x++ :: else -> break od; x = 0 } }",
        SAFETY,
    );
}

#[test]
fn unless_comes_first_and_the_outer_one_before_the_inner() {
    establishes("byte x, y", "{ do :: x++ od } unless { x == 3 -> y = 1 }", "x == 3 && y == 1");
    establishes(
        "byte x, y",
        "{ { x = 1; x = 2 } unless { x -> y = 1 } } unless { x -> y = 2 }",
        "y == 2",
    );
    establishes("byte x, y", "d_step { x = 1; x = 0 } unless { x -> y = 1 }", "y == 0");
    twins("byte x; init { { 0 } unless { x == «0|1» } }", DEADLOCK);
}

#[test]
fn provided_guards_every_step() {
    twins("byte x; active proctype P() provided (x < «2|1») { x++; skip }", DEADLOCK);
}

#[test]
fn timeout_holds_only_when_nothing_else_can_move() {
    let counter = "byte x; active proctype C() { x++; x++ }";
    twins(&format!("{counter} init {{ «timeout|skip»; assert(x == 2) }}"), SAFETY);
    twins("init { «timeout|timeout && 0» }", DEADLOCK);
}

#[test]
fn a_nested_unless_that_spin_orders_differently_is_refused() {
    let inner = "{ x = 9 } unless { x = 1 }";
    for main in [format!("if :: {inner} fi"), format!("atomic {{ {inner} }}")] {
        let program = format!("byte x; init {{ {{ {main} }} unless {{ x = 2 }} }}");
        crate::gives(&program, crate::INVALID).says("a nested `unless`");
    }
}

#[test]
fn an_end_label_makes_waiting_valid() {
    twins("init { «end_idle|idle»: 0 }", DEADLOCK);
}

#[test]
fn a_process_can_watch_another() {
    twins(
        "active proctype A() { byte v; v = 1; there: 0 == v; } init { A@there; assert(A[0]:v == «1|0»); A:v == 1; do :: _last == 1 od }",
        SAFETY,
    );
}
