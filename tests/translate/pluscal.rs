//! Each construct of PlusCal, with a property that holds and one that fails.

use crate::common::{Project, Run};

fn project(algorithm: &str, definitions: &str) -> Project {
    let project = Project::new();
    let markers = "\\* BEGIN TRANSLATION\n\\* END TRANSLATION";
    project.module(
        "M",
        &format!("EXTENDS Integers, Sequences, TLC\n(* {algorithm} *)\n{markers}\n{definitions}"),
    );
    project
}

fn explore(algorithm: &str, property: &str) -> Run {
    let project = project(algorithm, &format!("Asked == {property}"));
    project.tlacert("translate M.tla").exits(0);
    let uses_default =
        String::from_utf8(project.read("M.tla")).unwrap().contains("defaultInitValue");
    let constant = if uses_default { "CONSTANT defaultInitValue = defaultInitValue" } else { "" };
    project
        .write("M.cfg", format!("SPECIFICATION Spec PROPERTY Asked {constant}"))
        .tlacert("explore M.tla")
}

/// Whenever the algorithm ends, the value is one of the set, and it can be the last of them.
#[track_caller]
fn ends_with(algorithm: &str, value: &str, others: &str, last: &str) {
    let among = |set: String| format!("[](ENABLED Terminating => {value} \\in {set})");
    explore(algorithm, &among(format!("{{{others}}} \\cup {{{last}}}"))).exits(0);
    explore(algorithm, &among(format!("{{{others}}}"))).exits(12);
}

#[track_caller]
fn refused(algorithm: &str, reason: &str) {
    project(algorithm, "").tlacert("translate M.tla").exits(150).says(reason).says("M.tla:");
}

#[test]
fn both_syntaxes_give_the_same_translation() {
    let with_words = "--algorithm A variables x \\in 1..3; y; define Odd == x % 2 = 1 end define;
        macro set(v, e) begin v := e end macro;
        procedure p(n = 0) variable m = 1; begin p1: set(y, n + m); return end procedure;
        fair+ process Q \\in {1, 2} variable k = 0 begin
          a:- while k < 2 do
            if Odd then either x := 1 or when x > 1; skip end either elsif x = 2 then goto Done else print x end if;
            b:+ with i \\in {1}; j = 2 do k := k + i end with; call p(k)
          end while
        end process end algorithm";
    let with_braces = "--algorithm A { variables x \\in 1..3, y; define { Odd == x % 2 = 1 }
        macro set(v, e) { v := e }
        procedure p(n = 0) variable m = 1; { p1: set(y, n + m); return }
        fair+ process (Q \\in {1, 2}) variable k = 0; {
          a:- while (k < 2) {
            if (Odd) either x := 1 or { await x > 1; skip } else if (x = 2) goto Done; else print x;
            b:+ with (i \\in {1}, j = 2) k := k + i; call p(k)
          } } }";
    let [first, second] = [with_words, with_braces].map(|algorithm| {
        let project = project(algorithm, "");
        project.tlacert("translate M.tla").exits(0);
        project.tlacert("parse M.tla").exits(0);
        String::from_utf8(project.read("M.tla")).unwrap().split_once("BEGIN").unwrap().1.to_owned()
    });
    assert_eq!(first, second);
}

#[test]
fn assignments_see_earlier_ones_but_not_simultaneous_ones() {
    let algorithm = "--algorithm A { variables x = 1, y = 2, r = [x |-> 0, f |-> <<0, 0>>];
        { a: x := y || y := x; r.f[x] := x || r.x := [x |-> y].x } }";
    ends_with(algorithm, "<<x, y, r>>", "", "<<2, 1, [x |-> 1, f |-> <<0, 2>>]>>");
}

#[test]
fn either_with_and_await_choose() {
    let algorithm = "--algorithm A { variables x = 0, y = 0;
        { a: either { with (i \\in 1..3, j = i * 2) { await i # 2; x := j } } or y := 1 } }";
    ends_with(algorithm, "<<x, y>>", "<<2, 0>>, <<0, 1>>", "<<6, 0>>");
    explore("--algorithm A { variable x = 0; { a: await x = 1 } }", "TRUE").exits(11);
}

#[test]
fn loops_and_jumps() {
    let algorithm = "--algorithm A { variable x = 0;
        { a: while (x < 9) { x := x + 1; if (x = 3) goto c; b: skip }; x := 0; c: x := x * 2 } }";
    ends_with(algorithm, "x", "", "6");
}

#[test]
fn macros_substitute_whole_expressions_and_keep_lists_aligned() {
    let algorithm = "--algorithm A { variables f = <<1, 1>>, b = FALSE;
        macro scale(target, by) { target := by * 2 }
        macro both(lengthy, g) { scale(g[2], lengthy); b := lengthy > 0 /\\ \\/ /\\ FALSE
                                                                              /\\ TRUE
                                                                           \\/ g[2] = 6 }
        { a: both(1 + 2, f) } }";
    ends_with(algorithm, "<<f, b>>", "", "<<<<1, 6>>, TRUE>>");
}

#[test]
fn a_parameter_stands_only_for_words_of_its_own_macro() {
    let with = |macros: &str| {
        format!("--algorithm A {{ variables x = 0, y = 0; {macros} {{ a: outer(y) }} }}")
    };
    let bound = "macro inner() { with (k \\in {4, 5}) x := k } macro outer(k) { inner() }";
    ends_with(&with(bound), "x", "4", "5");
    let quantified = "macro inner() { x := CHOOSE k \\in {4} : k > 0 } macro outer(k) { inner() }";
    ends_with(&with(quantified), "x", "", "4");
    let free = "macro inner() { x := x + 4 } macro outer(x) { inner() }";
    ends_with(&with(free), "<<x, y>>", "", "<<4, 0>>");
    let hidden = "macro outer(k) { with (k \\in {k + 4}) x := k; k := 1 }";
    ends_with(&with(hidden), "<<x, y>>", "", "<<4, 1>>");
    refused(&with("macro outer(k, k) { skip }"), "declared twice");
}

#[test]
fn names_are_found_as_tla_finds_them() {
    let difference = "--algorithm A { variables s = {}, t = {}; { a: s := {1}; t := {1, 2}\\s } }";
    ends_with(difference, "t", "", "{2}");
    let own = "--algorithm A { variables self = 0, y = 0; { a: self := 1; y := self } }";
    ends_with(own, "y", "", "1");
    let instance = "--algorithm A { variable x = 0;
        define { I == INSTANCE FiniteSets } macro m(Cardinality) { x := I!Cardinality({7}) }
        { a: m(3) } }";
    ends_with(instance, "x", "", "1");
    let lambda = "--algorithm A { variable x = 0; define { On(F(_, _)) == F(1, 2) }
        macro m(b) { x := On(LAMBDA a, b : b) } { l: m(3) } }";
    refused(lambda, "is left as it was");
}

#[test]
fn a_name_with_two_meanings_is_refused() {
    refused(
        "--algorithm A { variable x = 0; process (P = 1) { a: with (self \\in {2}) x := self } }",
        "needs the name `self`",
    );
    for statement in ["x := v", "v := 3"] {
        let algorithm = format!(
            "--algorithm A {{ variable x = 0; procedure p() {{ c: {statement}; return }}
             process (P = 1) variable v = 1; {{ a: call p() }}
             process (Q = 2) variable v = 2; {{ b: skip }} }}"
        );
        refused(&algorithm, "could mean a variable of several");
    }
    for binder in ["k \\in {2}", "k = 2"] {
        let algorithm = format!(
            "--algorithm A {{ variable x = 0; macro m(v) {{ with ({binder}) x := v }}
             {{ a: with (k = 1) m(k) }} }}"
        );
        refused(&algorithm, "already has a meaning");
    }
}

#[test]
fn a_tail_call_keeps_the_arguments_of_a_waiting_call() {
    let algorithm = "--algorithm A { variable log = <<>>;
        procedure leaf() { l: return }
        procedure back(m) { b: call down(m); return }
        procedure down(n) {
          d: if (n = 0) { call leaf(); return } else call back(n - 1);
          e: log := Append(log, n); return }
        { a: call down(2) } }";
    ends_with(algorithm, "log", "", "<<1, 2>>");
}

#[test]
fn a_call_returns_to_the_label_of_its_own_process() {
    let algorithm = "--algorithm A { variables x = 0, y = 0; procedure p() { c: return }
        process (P = 1) { a: call p(); goto l; l: x := x + 1 }
        process (Q = 2) { l: y := y + 1 } }";
    ends_with(algorithm, "<<x, y>>", "", "<<1, 1>>");
}

#[test]
fn a_call_can_end_an_endless_loop() {
    let algorithm = "--algorithm A { variable x = 0; procedure p() { c: x := 1; return }
        { a: while (TRUE) { call p(); goto Done } } }";
    ends_with(algorithm, "x", "", "1");
}

#[test]
fn define_sees_the_variables() {
    let algorithm =
        "--algorithm A { variable x = 2; define { Small == \\A i, j \\in 1..x : i + j < 8 }
        { a: while (Small) x := x + 1 } }";
    ends_with(algorithm, "x", "", "4");
}

#[test]
fn procedures_recur_and_restore_their_variables() {
    let algorithm = "--algorithm A { variable r = [p \\in 1..3 |-> 1];
        procedure fact(n) variable m = n; {
          f: if (n = 0) return; else call fact(n - 1); g: r[self] := r[self] * m; return }
        procedure twice(k) { t: call fact(2 * k); return }
        process (P \\in 1..2) { a: call fact(self + 1); goto c; b: r[self] := 0; c: skip }
        process (Q = 3) { q: call twice(2) } }";
    ends_with(algorithm, "<<r, stack[3]>>", "", "<<<<2, 6, 24>>, <<>>>>");
}

#[test]
fn a_procedure_must_return() {
    explore("--algorithm A { procedure p() { a: skip } { b: call p() } }", "TRUE")
        .exits(11)
        .says("\"Error\"");
}

#[test]
fn processes_have_their_own_variables_even_of_one_name() {
    let algorithm = "--algorithm A { variable sum = 0;
        process (P \\in 1..2) variable x \\in {self, 10 * self}; { a: sum := sum + x }
        process (Q = 3) variable x = 100; { a: await \\A p \\in DOMAIN pc \\ {self} : pc[p] = \"Done\"; sum := sum + x } }";
    ends_with(algorithm, "sum - x_[1] - x_[2]", "", "x");
    explore(algorithm, "[](pc[1] \\in {\"a_\", \"Done\"} /\\ x_[2] \\in {2, 20})").exits(0);
}

#[test]
fn assert_names_its_line() {
    let algorithm = |n| format!("--algorithm A {{ variable x = 1; {{\n a: assert x = {n} }} }}");
    explore(&algorithm(1), "TRUE").exits(0);
    explore(&algorithm(2), "TRUE").exits(14).says("line 4, column 5");
}

#[test]
fn fairness_and_its_modifiers() {
    let waiter = |options: &str, fair: &str, mark: &str| {
        format!(
            "{options} --algorithm A {{ variable b = FALSE;
            fair process (Flip = 0) {{ f: while (TRUE) b := ~b }}
            {fair} process (Wait = 1) {{ s:{mark} skip; w:{mark} await b }} }}"
        )
    };
    let (starts, ends) = ("<>(pc[1] = \"w\")", "<>(pc[1] = \"Done\")");
    for (options, fair, mark, property, status) in [
        ("", "", "", starts, 13),
        ("", "fair", "", starts, 0),
        ("", "fair", "-", starts, 13),
        ("", "fair", "", ends, 13),
        ("", "fair", "+", ends, 0),
        ("", "fair+", "", ends, 0),
        ("PlusCal options (sf)", "", "", ends, 0),
        ("PlusCal options (-termination)", "", "", starts, 0),
        ("PlusCal options (nof)", "fair", "", starts, 13),
    ] {
        explore(&waiter(options, fair, mark), property).exits(status);
    }
    explore("--fair algorithm A { variable x = 0; { x := 1 } }", "Termination").exits(0);
    explore("--algorithm A { variable x = 0; { x := 1 } }", "Termination").exits(13);
    let calling =
        "--algorithm A { procedure p() { a: return } fair process (P = 1) { b: call p() } }";
    explore(calling, "Termination").exits(0);
}

#[test]
fn an_endless_step_needs_no_pc() {
    let algorithm =
        "--algorithm A { variable x = 0; process (P \\in {1}) { a: while (TRUE) x := 1 - x } }";
    explore(algorithm, "[](vars = <<x>>) /\\ [][P(1)]_x").exits(0);
    explore(algorithm, "[](x = 0)").exits(12);
}

#[test]
fn labels_are_demanded_or_added() {
    let main = |body| {
        format!("--algorithm A {{ variable x = 0; procedure p() {{ q: return }} {{ {body} }} }}")
    };
    refused(&main("skip"), "it starts a body");
    refused(&main("a: skip; while (x < 1) x := 1"), "it is a `while`");
    refused(&main("a: x := 1; if (x = 1) x := 2"), "assigns a variable again");
    refused(&main("a: x := 1; with (i = 1) x := 2"), "assigns a variable again");
    refused(&main("a: call p(); skip"), "it follows a jump");
    refused(&main("a: either { b: skip } or skip; skip"), "a label or a jump inside");
    refused(&main("a: with (i = 1) { b: skip }"), "a `with` cannot hold a label");
    let added = format!("PlusCal options (label, labelRoot L) {}", main("x := 1; x := 2"));
    explore(&added, "[](pc = \"L2\" <=> x = 1)").exits(0);
    explore("--algorithm A { variable x = 0; { x := 1; x := 2 } }", "[](pc # \"Lbl_2\")").exits(12);
}

#[test]
fn mistakes_are_named() {
    let main = |body| {
        format!("--algorithm A {{ variable x = 0; macro m(v) {{ v := 1 }} {{ a: {body} }} }}")
    };
    for (body, reason) in [
        ("x := 1 x := 2", "`:=` cannot stand here"),
        ("x := (1;", "this bracket is not closed"),
        ("y := 1", "there is no variable `y`"),
        ("goto b", "there is no label `b`"),
        ("call m(x)", "there is no procedure `m`"),
        ("m(x, x)", "has 1 parameters"),
        ("m(x + 1)", "not a variable"),
        ("x := 1 || x := 2", "assigned twice"),
        ("skip; a: skip", "declared twice"),
        ("skip; Done: skip", "needs the name `Done`"),
        ("return", "not in a procedure"),
    ] {
        refused(&main(body), reason);
    }
    refused(
        &format!("PlusCal options (quick) {}", main("skip")),
        "`quick` is not a supported option",
    );
}

#[test]
fn expansion_has_limits() {
    let doubling: String =
        (1..40).map(|n| format!("macro m{n}() {{ m{0}(); m{0}() }}\n", n - 1)).collect();
    let deep = "if (TRUE) ".repeat(20_000);
    for rest in
        [format!("macro m0() {{ skip }} {doubling} {{ m39() }}"), format!("{{ {deep} skip }}")]
    {
        project(&format!("--algorithm A {{ {rest} }}"), "").tlacert("translate M.tla").exits(152);
    }
}

#[test]
fn each_step_of_a_long_body_is_found_and_named() {
    let body: String = (1..=1100).map(|n| format!("L{n}: x := {n};\n")).collect();
    for (start, step) in
        [("", "L1100"), ("process (P \\in {1})", "L1100(1)"), ("process (P = 1)", "L1100")]
    {
        let algorithm = format!("--algorithm A {{ variable x = 0; {start} {{ {body} }} }}");
        explore(&algorithm, "[](x < 1100)").exits(12).says(&format!("State 1101: {step}\n"));
    }
}
