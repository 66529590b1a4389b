//! Integer time: what it shows, and what is refused because it would not be exact.

use crate::network::{Network, template};

fn timed(locations: &[&str], edges: &[&str]) -> Network {
    Network::new("clock x, y; int n;", &[template("P()", locations, edges)], "system P;")
}

fn fischer(wait: u32) -> Network {
    let enter = format!("wait critical | | x >= {wait} && turn == id");
    let edges = [
        "idle request | | turn == 0 | | x = 0",
        "request wait | | | | x = 0, turn = id",
        "wait request | | turn == 0 | | x = 0",
        &enter,
        "critical idle | | | | turn = 0",
    ];
    let process = template(
        "P(const id_t id) clock x;",
        &["idle", "request x <= 2", "wait", "critical"],
        &edges,
    );
    Network::new("typedef int[1,3] id_t; int turn;", &[process], "system P;")
}

#[test]
fn fischers_protocol_needs_a_wait_longer_than_a_write() {
    let exclusion =
        "A[] forall (i : id_t) forall (j : id_t) P(i).critical && P(j).critical imply i == j";
    fischer(3).holds(exclusion).holds("E<> P(3).critical");
    fischer(2).fails(exclusion);
}

#[test]
fn guards_and_invariants_bound_a_delay() {
    timed(&["a x <= 5", "b urgent"], &["a b | | 3 <= x"])
        .holds("A[] P.b imply y >= 3 && y <= 5")
        .holds("E<> P.b && y == 5")
        .fails("E<> P.b && y < 3");
}

#[test]
fn a_clock_counts_on_to_a_bound_that_lies_ahead() {
    let line = |last| {
        timed(
            &["a x <= 1", "b x <= 1", "c x <= 0", "d"],
            &["a b | | x == 1 | | x = 0", "b c | | x == 1 | | x = 0", last],
        )
    };
    line("c d | | y == 2").holds("E<> P.d");
    line("c d | | y <= 1").fails("E<> P.d");
    line("c d | | y >= 3").fails("E<> P.d");
}

#[test]
fn bounds_may_be_variables_and_clocks_may_be_in_arrays() {
    let edges = [
        "a b | k : int[0,1] | t[0] >= 1 | | i = k, t[k] = 1, limit = 4",
        "b c | | t[1 - i] >= limit + 1",
    ];
    let process = template("P()", &["a t[0] <= 2", "b t[i] <= limit", "c urgent"], &edges);
    Network::new("clock t[2]; int i, limit;", &[process], "system P;")
        .holds("E<> P.c && i == 1")
        .fails("E<> P.c && t[i] <= 3");
}

#[test]
fn differences_of_clocks_survive_any_delay() {
    let line = |last| timed(&["a x <= 3", "b", "c"], &["a b | | x >= 2 | | y = 0", last]);
    line("b c | | y >= 9 && x - y == 3").holds("E<> P.c");
    line("b c | | y >= 9 && x <= y + 1").fails("E<> P.c");
    timed(&["a y <= 1", "b"], &["a a | | y == 1 | | y = 0", "a b | | x - y >= 4"])
        .holds("E<> P.b")
        .fails("E<> P.b && x <= 3");
}

#[test]
fn urgency_stops_time() {
    let pair = [
        template("S()", &["a", "b"], &["a b | | | c!"]),
        template("R()", &["a"], &["a a | | | c?"]),
    ];
    for (kind, is_urgent) in
        [("urgent chan", true), ("urgent broadcast chan", true), ("chan", false)]
    {
        Network::new(&format!("clock x; {kind} c;"), &pair, "system S, R;")
            .gives("E<> S.a && x > 0", if is_urgent { 13 } else { 0 })
            .holds("E<> S.b && x > 0");
    }
    for location in ["a urgent", "a committed"] {
        timed(&[location, "b"], &["a b"]).fails("E<> P.a && x > 0").holds("E<> x > 0");
    }
}

#[test]
fn what_integer_time_would_get_wrong_is_refused() {
    for guard in ["x > 1", "x != 1", "!(x <= 1)", "x >= 1 imply n == 0"] {
        timed(&["a", "b"], &[&format!("a b | | {guard} | | n = 1")])
            .refuses("E<> P.b", "a strict bound");
    }
    timed(&["a x < 2"], &[]).refuses("E<> P.a", "a strict bound");
    timed(&["a x' == 0"], &[]).refuses("E<> P.a", "a stopwatch");
    timed(&["a !(x > 1 && x < 2)"], &[]).refuses("E<> P.a", "alternative bounds");
    timed(&["a"], &["a a | | | | n = x"]).refuses("E<> P.a", "this use of a clock");
    timed(&["a"], &["a a | | | | n = x >= 1"]).refuses("E<> P.a", "this use of a clock");
    timed(&["a x <= 2", "b"], &["a b"])
        .refuses("A[] not deadlock", "deadlock with clocks")
        .refuses("A<> P.b", "liveness with clocks")
        .refuses("E<> x > 0 && x < 1", "two strict bounds")
        .refuses("A[] x <= 0 || x >= 1", "two strict bounds");
    let pair = [
        template("S()", &["a"], &["a a | | | c!"]),
        template("R()", &["a"], &["a a | | x <= 1 | c?"]),
    ];
    Network::new("clock x; broadcast chan c;", &pair, "system S, R;")
        .refuses("E<> S.a", "a broadcast's receiver");
}

#[test]
fn a_trace_names_processes_locations_and_lines() {
    let run = timed(&["a", "b"], &["a b | k : int[2,2] | x >= 1"]).ask("A[] P.a").exits(12);
    run.says("one unit of time passes")
        .says("P: a -> b (line 8), selecting (2)")
        .says("y = 0 or more");
}
