//! Every form of send, receive and poll.

use crate::*;

const SPACE: &str = "chan c = [4] of { byte, byte }; byte x, y, a[3]";
const FILL: &str = "c!1,10; c!2(20); c!2,30";

#[test]
fn a_buffer_is_a_queue_that_blocks() {
    establishes(SPACE, &format!("{FILL}; c?x,_; c?2(y)"), "x == 1 && y == 20 && len(c) == 1");
    twins("chan c = [«2|1»] of { bit }; init { c!0; c!1 }", DEADLOCK);
    twins("chan c = [2] of { byte }; init { c!1; c!2; c?«1|2» }", DEADLOCK);
}

#[test]
fn get_takes_the_oldest_match() {
    establishes(SPACE, &format!("{FILL}; c??2,x; c?_,y"), "x == 20 && y == 10 && c?[2,30]");
    twins(&format!("{SPACE}; init {{ {FILL}; c??2,«30|10» }}"), DEADLOCK);
}

#[test]
fn query_keeps_the_tuple() {
    establishes(SPACE, &format!("{FILL}; c??<2,x>; c?<1,y>"), "x == 20 && y == 10 && len(c) == 3");
    twins(&format!("{SPACE}; init {{ {FILL}; c«??|?»<2,x> }}"), DEADLOCK);
}

#[test]
fn a_poll_binds_nothing() {
    let fact = "c??[2,x] && !c?[2,x] && !c??[1,20] && x == 0 && c??[2,30] == 3";
    establishes(SPACE, FILL, fact);
}

#[test]
fn eval_matches_and_fields_bind_from_the_left() {
    let statements = format!("{FILL}; x = 1; c??eval(x + 1),x; c??y,a[y]");
    establishes(SPACE, &statements, "x == 20 && a[1] == 10 && a[0] == 0");
}

#[test]
fn a_send_truncates_and_a_template_does_not() {
    establishes(SPACE, "x = 200; c!x + 100,0", "c?[44,0] && !c?[eval(x + 100),0]");
    let through = "chan b = [1] of { byte }, s = [1] of { short }, v; int x, y";
    establishes(through, "v = b; v!-1; v?x; v = s; v!65535; v?y", "x == 255 && y == -1");
}

#[test]
fn a_sorted_send_inserts() {
    establishes(SPACE, "c!!2,1; c!!1,9; c!!2,0; c?_,x; c?_,y", "x == 9 && y == 0 && c?[2,1]");
}

#[test]
fn tests_of_length() {
    let statements = "empty(c) && nfull(c); c!1; nempty(c); full(c); empty(r) && nfull(r)";
    establishes("chan c = [1] of { bit }, r = [0] of { bit }", statements, "len(c) == 1");
    twins("chan c = [1] of { bit }; init { «empty|full»(c) }", DEADLOCK);
}

#[test]
fn a_rendezvous_needs_another_process_and_a_match() {
    let channel = "chan r = [0] of { byte, byte }; byte x;";
    twins(
        &format!("{channel} active proctype A() {{ r!1,7; assert(x == «7|0») }} init {{ r?1,x }}"),
        SAFETY,
    );
    twins(&format!("{channel} active proctype A() {{ r!1,7 }} init {{ r?«1|2»,x }}"), DEADLOCK);
    twins(
        &format!("{channel} active [«2|1»] proctype A() {{ if :: r!1,1 :: r?1,1 fi }}"),
        DEADLOCK,
    );
}

#[test]
fn else_waits_for_a_rendezvous_send_but_not_for_a_receive() {
    let offer = |own: &str, other: &str| {
        format!(
            "chan r = [0] of {{ bit }}; active proctype A() {{ end: r{other}1 }}
            init {{ if :: r{own}1 :: else -> assert(0) fi }}"
        )
    };
    gives(&offer("!", "?"), OK);
    gives(&offer("?", "!"), SAFETY);
}

#[test]
fn channels_are_values() {
    twins(
        "chan desk = [1] of { chan };
        active proctype server() { chan reply; end: do :: desk?reply -> reply!_nr_pr od }
        proctype meet() { chan own = [0] of { byte }; desk!own; own?«3|2» }
        proctype wait() { chan own = [1] of { byte }; desk!own; own?3 }
        init { run meet(); _nr_pr == 2; run wait() }",
        DEADLOCK,
    );
}

#[test]
fn a_misused_channel_is_a_failure() {
    let channels = "chan c = [1] of { bit, bit }, r = [0] of { bit }, v; bit x;";
    for statements in [
        "«v = c|skip»; v!1,1",
        "c!1«,1|»",
        "c!1,1; c?x,_«|,_»",
        "c!1,1; c?«<x>|x»",
        "c!1,1; c?1«,1|»",
        "x = «c|r»?[1]",
    ] {
        twins(&format!("{channels} init {{ {statements} }}"), SAFETY);
    }
    twins(
        "chan v; proctype P() { chan own = [1] of { bit }; v = own; end: «0|1» }
        init { run P(); timeout; v!1 }",
        SAFETY,
    );
}

#[test]
fn exclusive_use_is_accepted() {
    twins(
        "chan c = [1] of { byte }; active proctype A() { xs c; c!1 } init { xr c; c?«1|2» }",
        DEADLOCK,
    );
}
