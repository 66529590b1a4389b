//! Each construct of a network without clocks, with a query that holds and one that fails.

use crate::network::{Network, template};

/// After the update the predicate is true, and it cannot be false.
#[track_caller]
fn computes(globals: &str, update: &str, predicate: &str) {
    Network::running(globals, update)
        .holds(&format!("E<> P.b && ({predicate})"))
        .fails(&format!("E<> P.b && !({predicate})"));
}

#[test]
fn templates_take_values_references_and_free_parameters() {
    let adder = template(
        "Add(const id_t id, int step, int &total)",
        &["a", "b"],
        &["a b | | | | total += step++ * id"],
    );
    Network::new(
        "typedef int[1,3] id_t; int n;",
        &[adder],
        "P(const id_t i) = Add(i, 10, n); system P;",
    )
    .holds("A[] (forall (i : id_t) P(i).b) imply n == 60 && P(2).step == 11")
    .fails("E<> P(3).b && n < 30");
}

#[test]
fn operators_are_those_of_c() {
    let cases = [
        ("A / B", -3),
        ("A % B", -1),
        ("-A % -B", 1),
        ("A & 12", 8),
        ("A | B", -5),
        ("A ^ -B", 7),
        ("A >> 1", -4),
        ("B << 3", 16),
        ("A <? B", -7),
        ("A >? B", 2),
        ("abs(A)", 7),
        ("A - B - 1", -10),
        ("A - (B - 1) * 3", -10),
        ("1 + B * B % 3", 2),
        ("!A + !!B", 1),
        ("A < B ? B : A", 2),
        ("(A < B) + (A == B)", 1),
        ("sum (i : int[1,3]) i * B", 12),
    ];
    // Each is computed once from constants, by the translator, and once from variables, in TLA+.
    let each = |a, b| {
        cases.iter().map(move |(e, n)| format!("({}) == {n}", e.replace('A', a).replace('B', b)))
    };
    let all = Vec::from_iter(each("(-7)", "2").chain(each("x", "y"))).join(" && ");
    computes("int x, y = 1;", "x = -7, y = 2", &all);
}

#[test]
fn arrays_and_structures() {
    let globals = "typedef struct { int[0,9] n; bool seen[2]; } cell;
        const cell blank = { 7, { false, true } }; cell grid[2][int[1,2]]; int i = 1;";
    let update = "grid[i][2] = blank, grid[i--][2].seen[0] = 5, grid[i][1].n++, grid[0][2] = blank";
    computes(
        globals,
        update,
        "grid[1][2].seen[0] && grid[1][2] != blank && grid[0][2] == blank && grid[0][1].n == 1",
    );
}

#[test]
fn functions_with_loops_returns_and_references() {
    let globals = "int a[4] = { 3, 1, 4, 2 }; int n = 3, at, total, odd;
        void swap(int &x, int &y) { int t = x; x = y; y = t; }
        void sort(int count) {
            int i, j;
            for (i = 0; i < count; i++) for (j = 0; j + 1 < count; j++) if (a[j] > a[j + 1]) swap(a[j], a[j + 1]);
        }
        int find(int wanted) { int i = 0; while (i < n) { if (a[i] == wanted) return i; i++; } return -1; }
        int add() { int s = 0; for (k : int[0,3]) { if (a[k] == 4) return s; else s += a[k]; } return 99; }
        void halve(int m) { do { odd += m % 2; m /= 2; } while (m > 0); }";
    let update = "n++, sort(n), at = find(3) * 10 + find(8), total = add(), halve(n + 3)";
    computes(globals, update, "a[0] == 1 && a[3] == 4 && at == 19 && total == 6 && odd == 3");
}

#[test]
fn an_invalid_evaluation_aborts_even_if_its_result_is_unused() {
    let globals = "int[0,2] n = 2; int z, a[2]; int[0,1] f(int[0,2] k) { return k; }
        void spin() { int i = 0; while (i <= n) a[i++] = 0; }";
    for (update, failure) in [
        ("n++, n = 0", "the value for n is outside 0 .. 2"),
        ("a[n]", "an index is outside 0 .. 1"),
        ("z = 1 / z", "a division by zero"),
        ("f(n + 1)", "an argument is outside"),
        ("f(n)", "the result is outside"),
        ("spin(), n = 0", "an index is outside"),
    ] {
        Network::running(globals, update).ask("A[] true").exits(14).says(failure).says("m.xml:");
    }
    computes(globals, "z = n < 2 && a[n] ? 1 / z : 4", "z == 4");
}

#[test]
fn select_chooses_any_value() {
    let chooser = template(
        "P()",
        &["a", "b"],
        &["a b | i : int[1,3], j : int[0,1] | i != 2 | | n = i + j * 10"],
    );
    Network::new("int n;", &[chooser], "system P;").holds("E<> n == 13").fails("E<> n == 12");
}

#[test]
fn a_binary_channel_joins_two_processes_and_the_sender_updates_first() {
    let sender = template("S()", &["a", "b"], &["a b | | | c[n]! | n = 5"]);
    let receiver =
        template("R(const int[0,2] id)", &["a", "b"], &["a b | | n == 1 | c[id > 0]? | n *= 2"]);
    Network::new("chan c[2]; int n = 1;", &[sender, receiver], "system R, S;")
        .holds("A[] S.b imply n == 10 && R(1).b + R(2).b == 1")
        .holds("E<> R(2).b")
        .fails("E<> R(0).b");
}

#[test]
fn a_process_does_not_synchronise_with_itself() {
    let both = template("P()", &["a", "b"], &["a b | | | c!", "a b | | | c?"]);
    Network::new("chan c;", std::slice::from_ref(&both), "system P;").fails("E<> P.b");
    Network::new("chan c;", &[both], "Q = P(); system P, Q;").holds("E<> P.b");
}

#[test]
fn a_broadcast_takes_every_process_that_can_receive_in_order() {
    let sender = template("S()", &["a", "b"], &["a b | | | c! | n = 9"]);
    let edges = [
        "a b | | id != 2 | c? | n = n * 10 + id",
        "a d | k : int[4,6] | id == 3 && k != 5 | c? | n = k",
    ];
    let receiver = template("R(const int[1,3] id)", &["a", "b", "d"], &edges);
    Network::new("broadcast chan c; int n;", &[receiver, sender.clone()], "system R, S;")
        .holds("A[] S.b imply R(1).b && R(2).a && (R(3).b ? n == 913 : n == 4 || n == 6)")
        .holds("E<> R(3).d && n == 6")
        .fails("E<> S.b && R(3).a");
    Network::new("broadcast chan c; int n;", &[sender], "system S;").holds("E<> S.b");
}

#[test]
fn a_committed_location_on_either_side_permits_a_transition() {
    for kind in ["chan c;", "broadcast chan c;"] {
        let held = template("C()", &["a committed", "b"], &["a b | | | c?"]);
        let sender = template("S()", &["a", "b"], &["a b | | | c!"]);
        let other = template("O()", &["a", "b"], &["a b"]);
        Network::new(kind, &[held, sender, other], "system C, S, O;")
            .holds("E<> O.b")
            .fails("E<> O.b && C.a");
    }
}

#[test]
fn the_invariants_of_all_processes_are_checked_after_the_updates() {
    let guard = template("G()", &["a n != 2"], &[]);
    let setter = template("P()", &["a", "b"], &["a b | k : int[1,2] | | | n = 2, n = k"]);
    Network::new("int n;", &[guard, setter], "system G, P;")
        .holds("E<> n == 1")
        .fails("E<> n == 2");
}

#[test]
fn deadlock_is_the_absence_of_any_transition() {
    Network::running("", "")
        .gives("A[] not deadlock", 11)
        .holds("A[] deadlock imply P.b")
        .fails("E<> deadlock && P.a");
    Network::new("", &[template("P()", &["a"], &["a a"])], "system P;").holds("A[] not deadlock");
}

#[test]
fn only_urgency_forces_progress() {
    let line = |first, edges| {
        Network::new("", &[template("P()", &[first, "b urgent", "c"], edges)], "system P;")
    };
    line("a", &["a b", "b c"])
        .fails("A<> P.c")
        .holds("E[] P.a")
        .holds("P.b --> P.c")
        .fails("P.a --> P.c");
    line("a urgent", &["a b", "b c"]).holds("A<> P.c").fails("E[] !P.c");
    line("a committed", &["a a", "a b", "b c"]).fails("A<> P.c").holds("E[] P.a");
    line("a urgent", &["a b"]).fails("A<> P.c").holds("E[] !P.c");
    let pair = [
        template("S()", &["a", "b"], &["a b | | | c!"]),
        template("R()", &["a"], &["a a | | | c?"]),
    ];
    Network::new("urgent chan c;", &pair, "system S, R;").holds("A<> S.b");
    Network::new("chan c;", &pair, "system S, R;").fails("A<> S.b");
}

#[test]
fn names_that_mean_something_in_tla_are_harmless() {
    let globals = "int Next, IF, WF_x, _1, a_b, a__b, Min; struct { int ELSE; } Len;";
    computes(
        globals,
        "Next = IF = WF_x = _1 = a_b = 2, Len.ELSE = Min <? 1",
        "Next == 2 && a__b == 0 && !Len.ELSE",
    );
}

#[test]
fn what_is_unsupported_is_named() {
    let plain = Network::running("", "");
    plain
        .refuses("Pr[<=10](<> P.b)", "a statistical query")
        .refuses("sup: 1", "a query for a bound");
    plain.refuses("E<> Q.b", "`Q` is not declared").refuses("E<> P.b &&", "something is missing");
    for (globals, reason) in [
        ("chan a, b; chan priority a < b;", "a priority among channels"),
        ("double d;", "real-valued"),
        ("int f() { return f(); } int n = f();", "cannot call itself"),
        ("int[1,2] n;", "the default value 0 is outside 1 .. 2"),
        ("int n; int n;", "appears twice"),
    ] {
        Network::running(globals, "").refuses("E<> P.b", reason).refuses("E<> P.b", "m.xml:2:");
    }
    let idle = template("P()", &["a"], &["a a | | n++"]);
    Network::new("int n;", std::slice::from_ref(&idle), "system P;")
        .refuses("E<> P.a", "only an update");
    Network::new("int n;", &[idle], "Q = P(); system P < Q;")
        .refuses("E<> P.a", "a priority among processes");
}

#[test]
fn xml_is_read_as_it_is_saved_but_no_entity_is_declared() {
    let network = Network::running("int n;", "n = 1");
    let doctype = "\u{feff}<!DOCTYPE nta PUBLIC '-//Flat System//EN' 'absent.dtd'>\r\n<nta>";
    network.0.edit("m.xml", "<nta>", doctype).edit(
        "m.xml",
        "n = 1",
        "<![CDATA[n = 0 < 1]]>&#32;<!-- é -->+ 1 /* é */",
    );
    network.holds("E<> n == 1");
    network.0.edit("m.xml", "+ 1", "&amp;&amp; missing");
    network.refuses("E<> P.b", "`missing` is not declared");
    network.0.edit("m.xml", "'absent.dtd'", "'absent.dtd' [<!ENTITY e SYSTEM 'absent.txt'>]");
    network.refuses("E<> P.b", "an XML entity");
}

#[test]
fn expansion_has_limits() {
    let deep = format!("int n = {}1;", "-".repeat(1000).replace('-', "- "));
    let nested = format!(
        "void f() {}{} int g() {{ f(); return 0; }} int n = g();",
        "{".repeat(20_000),
        "}".repeat(20_000)
    );
    for globals in
        ["int a[1000][1000];", &deep, &nested, "int f() { while (true); return 0; } int n = f();"]
    {
        Network::running(globals, "").ask("E<> P.b").exits(152);
    }
}
