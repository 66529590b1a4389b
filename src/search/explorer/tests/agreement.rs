//! What the explorer finds, the rechecker confirms, even where a part of the model has no value.

use std::collections::BTreeMap;

use super::{Generator, Options, Verdict, config, explore, load_text, on_workers, seeds};

/// The explorer's verdict, which the rechecker must share.
#[track_caller]
fn confirmed(modules: &[&str], text: &str) -> Verdict {
    let (report, certificate) = explore(load_text(modules), config(text), &Options::default());
    if let Some(certificate) = certificate {
        let rechecked = host::certificates::recheck(&certificate);
        let why = rechecked.diagnostics.first().map(|diagnostic| &diagnostic.message);
        assert_eq!(rechecked.verdict, report.verdict, "{why:?}\n{text}\n{}", modules[0]);
        assert!(super::both_ways::is_accepted(&certificate, modules[0]), "{text}\n{}", modules[0]);
    }
    report.verdict
}

fn module(body: &str) -> String {
    format!("---- MODULE M ----\nEXTENDS Integers, Sequences, TLC\nVARIABLES x, y\n{body}\n====")
}

#[test]
fn rough_specifications_are_never_rejected() {
    on_workers(1, || {
        let mut counts = BTreeMap::<_, u32>::new();
        for seed in seeds(200) {
            // Both values of `P` must be confirmed, and a violation would end the search.
            let module = Generator::rough(seed)
                .small_module()
                .replace("\n====", "\nKnown == P \\in BOOLEAN\n====");
            for text in [
                "INIT Start NEXT Next INVARIANT Known",
                "INIT Init NEXT Stay INVARIANT Known",
                "INIT Init NEXT Stay INVARIANT P",
                "SPECIFICATION Spec PROPERTY Live",
            ] {
                let module =
                    module.replace("\n====", "\nStay == UNCHANGED vars\nSmall == Len(q) < 4\n====");
                let verdict =
                    confirmed(&[&module], &format!("{text} CONSTRAINT Small CHECK_DEADLOCK FALSE"));
                *counts.entry(verdict.status()).or_default() += 1;
            }
        }
        for verdict in [Verdict::Ok, Verdict::Safety, Verdict::Property, Verdict::Error] {
            assert!(counts.get(&verdict.status()) >= Some(&10), "{counts:?}");
        }
    });
}

#[test]
fn a_part_that_is_not_needed_need_have_no_value() {
    use Verdict::{AssertFailed, Error, Ok};
    let cases = [
        (r"\A k \in DOMAIN [a |-> Nat, b |-> Int] : x \in [a |-> Nat, b |-> Int][k]", Ok),
        (r"<<x >= 0, 1 \div x>>[1]", Ok),
        (r"x \in {0, 1} \cup {1 \div x}", Ok),
        (r"x \in {z \in {0, 1, 2} : 2 \div (2 - z) > 0}", Ok),
        (r"<<TRUE, Assert(x = 0, 1)>>[1]", AssertFailed),
        (r"(TRUE /\ x) = x", Error),
        (r"(~~x) = x", Error),
        (r"ENABLED ((ENABLED (x' = x /\ FALSE))')", Error),
        (r"SUBSET (x..50) \subseteq SUBSET (0..50)", Ok),
        (r"\E <<a, b>> \in {x} : TRUE", Error),
        (r"1 \div x \in Any", Error),
        (r"\E b \in SUBSET Nat : b \subseteq {x}", Error),
    ];
    on_workers(1, || {
        for (invariant, expected) in cases {
            let body =
                format!("Init == x = 0 /\\ y = 0\nNext == x' = 1 - x /\\ y' = y\nP == {invariant}");
            assert_eq!(
                confirmed(&[&module(&body)], "INIT Init NEXT Next INVARIANT P"),
                expected,
                "{invariant}"
            );
        }
    });
}

#[test]
fn actions_and_temporal_formulas_are_confirmed() {
    use Verdict::{Error, Ok, Property};
    let (init, next) = (r"x = 0 /\ y = 0", r"x' = 1 - x /\ y' = y");
    let recursive =
        r"LET RECURSIVE F(_) F(e) == (x' = 1 /\ y' = 0) \cdot (x' = e /\ y' = 0) IN F(x)";
    let cases = [
        (
            r"y = 0 /\ \E b \in SUBSET {0, 1} : (\A e \in b : x = e) /\ b # {}",
            next,
            "[](x < 2)",
            Ok,
        ),
        (r"x = 0 /\ (x < 1 \/ 1 \div x = 1) /\ y = 0", next, "[](x < 2)", Ok),
        (
            r"x = 0 /\ y = 0 /\ \E z \in {i \in 0..1 : 1 \div (1 - i) = 1} : TRUE",
            next,
            "[]TRUE",
            Error,
        ),
        (init, r"x' = 1 - x /\ x' \in (Nat \ {x + 1})' /\ y' = y", "[](x < 2)", Ok),
        (init, recursive, "<>[](x = 1)", Ok),
        (init, next, r"[][x' # x]_<<1 \div x>>", Ok),
        (init, next, r"[][~UNCHANGED <<x, Assert(x = 0, 1)>>]_x", Ok),
        (init, next, r"[][x' = x]_<<x, 1 \div x>>", Property),
        (init, r#"x' = "a" /\ y' = 1 - y"#, r"[]<><<x' = 1 /\ y' = 0>>_y", Property),
        (init, next, r"[](x = 0 => <>(x = 2)) /\ <>(x = 0) /\ TRUE", Property),
    ];
    on_workers(1, || {
        for (init, next, property, expected) in cases {
            let body = format!(
                "Next == {next}\nSpec == ({init}) /\\ [][Next]_<<x, y>> /\\ WF_<<y, x>>(Next)\nP == {property}"
            );
            assert_eq!(
                confirmed(&[&module(&body)], "SPECIFICATION Spec PROPERTY P"),
                expected,
                "{body}"
            );
        }
    });
}

#[test]
fn a_composition_that_an_instance_shadows_is_refused() {
    let inner = "---- MODULE Inner ----\nVARIABLE v\nTwice(e) == (v' = 1) \\cdot (v' = e)\n====";
    let body = "I == INSTANCE Inner WITH v <- x + 0\nInit == x = 0 /\\ y = 0\nNext == UNCHANGED <<x, y>>\nP == ENABLED I!Twice(y)";
    let verdict =
        on_workers(1, || confirmed(&[&module(body), inner], "INIT Init NEXT Next INVARIANT P"));
    assert_eq!(verdict, Verdict::InvalidModule);
}

#[test]
fn an_assumption_that_asks_about_the_run_is_false_without_a_certificate() {
    let body = r#"ASSUME TLCGet("config").mode = "generate""#;
    assert_eq!(on_workers(1, || confirmed(&[&module(body)], "")), Verdict::Assumption);
}

#[test]
fn a_trace_is_confirmed_without_unfolding_every_copy_of_a_definition() {
    let doubling = (1..50).map(|n| format!("D{n}(e) == D{0}(e) /\\ D{0}(e)\n", n - 1));
    let body = format!(
        "D0(e) == x + e < 3\n{}Init == x = 0 /\\ y = 0 /\\ \\A e \\in {{0}} : D49(e)\n\
         Next == x' = x + 1 /\\ y' = y\nP == \\A e \\in {{0, 1}} : D49(e)",
        String::from_iter(doubling)
    );
    on_workers(1, || {
        let (report, certificate) = explore(
            load_text(&[&module(&body)]),
            config("INIT Init NEXT Next INVARIANT P"),
            &Options::default(),
        );
        assert_eq!(report.verdict, Verdict::Safety);
        assert_eq!(host::certificates::recheck(&certificate.unwrap()).verdict, Verdict::Safety);
    });
}

#[test]
fn a_function_that_is_declared_recursive_is_evaluated_where_it_is_applied() {
    let mutual = r"RECURSIVE f, g  f[n \in 0..3] == IF n = 0 THEN base ELSE g[n - 1] + 1
        g[n \in 0..3] == IF n = 0 THEN base ELSE f[n - 1] + 1";
    on_workers(1, || {
        for base in ["0", "x"] {
            let holds = r"f[3] = base + 3 /\ g = [n \in 0..3 |-> base + n]";
            for text in
                [format!("{mutual}\nInv == {holds}"), format!("Inv == LET {mutual} IN {holds}")]
            {
                let text = text.replace("base", base)
                    + "\nInit == x \\in 0..1 /\\ y = 0\nNext == UNCHANGED <<x, y>>";
                assert_eq!(
                    confirmed(&[&module(&text)], "INIT Init NEXT Next INVARIANT Inv"),
                    Verdict::Ok,
                    "{text}"
                );
            }
        }
    });
}

#[test]
fn a_recursive_operator_may_pass_its_counter_to_the_enabled_of_an_instance() {
    let inner = "---- MODULE Inner ----\nVARIABLE v\nCan(p) == ENABLED (v' = p)\n====";
    let text = module(
        r"I == INSTANCE Inner WITH v <- x
        RECURSIVE All(_)  All(k) == IF k = 0 THEN TRUE ELSE I!Can(k) /\ All(k - 1)
        Inv == All(2)  Init == x = 0 /\ y = 0  Next == UNCHANGED <<x, y>>",
    );
    let verdict = on_workers(1, || confirmed(&[&text, inner], "INIT Init NEXT Next INVARIANT Inv"));
    assert_eq!(verdict, Verdict::Ok);
}

#[test]
fn a_part_without_a_value_is_passed_over_at_any_depth_of_written_tuples() {
    let behavior = "Init == x = 0 /\\ y = 0  Next == UNCHANGED <<x, y>>";
    on_workers(1, || {
        for (index, part, verdict) in [
            ("x", "a", Verdict::Ok),
            ("x", "b", Verdict::Error),
            ("0", "a", Verdict::Ok),
            ("0", "b", Verdict::Error),
        ] {
            let nested =
                (0..40).fold(format!("<<>>[{index}]"), |inner, _| format!("<<{inner}, 0>>[1]"));
            let text =
                module(&format!("Inv == [a |-> 1, b |-> {nested}].{part} = x + 1  {behavior}"));
            let config = "INIT Init NEXT Next INVARIANT Inv";
            assert_eq!(confirmed(&[&text], config), verdict, "{part}");
        }
    });
}

#[test]
fn a_prime_reaches_a_variable_that_an_instance_replaced_by_a_constant_inside_a_recursion() {
    let inner = r"---- MODULE Inner ----
        VARIABLE v
        f[n \in {0, 1}] == IF n = 0 THEN v = 0 ELSE f[0]
        RECURSIVE Op(_)  Op(n) == IF n = 0 THEN v = 0 ELSE Op(0)
        Function == ENABLED (v' = 0 /\ f[1]')
        Operator == ENABLED (v' = 0 /\ Op(1)')
        RECURSIVE Give(_, _, _)  Give(F(_), a, n) == IF n = 0 THEN F(a) ELSE Give(F, a, 0)
        Argument == ENABLED Give(LAMBDA e : e' = 0, v, 1)
        ====";
    for name in ["Function", "Operator", "Argument"] {
        let text = module(&format!(
            r"I == INSTANCE Inner WITH v <- 2
            Inv == I!{name}  Init == x = 0 /\ y = 0  Next == UNCHANGED <<x, y>>"
        ));
        let config = "INIT Init NEXT Next INVARIANT Inv";
        assert_eq!(on_workers(1, || confirmed(&[&text, inner], config)), Verdict::Ok, "{name}");
    }
}

#[test]
fn an_action_that_an_override_puts_in_a_state_formula_has_a_value_only_if_it_needs_no_next_state() {
    for (action, verdict) in [
        (r"FALSE \cdot TRUE", Verdict::Ok),
        ("1' = 0", Verdict::Ok),
        ("~UNCHANGED 1", Verdict::Ok),
        ("x' = 1", Verdict::Error),
        ("~UNCHANGED x", Verdict::Error),
        (r"~((x' = 0 /\ y' = 0) \cdot (x' = 0 /\ y' = 0))", Verdict::Error),
    ] {
        let text = module(&format!(
            r"Op == FALSE  Action == {action}  Drop(a) == FALSE  Keep(a) == a
            Inv == ~Op  Passes == ~Drop(Action)  Init == x = 0 /\ y = 0  Start == Init /\ ~Op
            Next == UNCHANGED <<x, y>>  Step == Next /\ (~Op)'"
        ));
        for sections in [
            "INIT Init NEXT Next INVARIANT Inv",
            "INIT Init NEXT Next INVARIANT Passes",
            "INIT Start NEXT Next",
            "INIT Init NEXT Step",
        ] {
            let config = format!("{sections} CONSTANT Op <- Action Drop <- Keep");
            let found = on_workers(1, || confirmed(&[&text], &config));
            assert_eq!(found, verdict, "{action} in {sections}");
        }
    }
}
