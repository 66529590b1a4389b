//! Work that would not end can be cancelled, and what is shared is never written out as a tree.

use std::time::Duration;

use super::{Options, Verdict, config, explore, load_text, on_workers};
use language::Monitor;
use language::spec::Spec;

fn module(body: &str) -> String {
    format!(
        "---- MODULE M ----\nEXTENDS Integers, Sequences, FiniteSets, TLC\nVARIABLE x\n{body}\n===="
    )
}

/// `D60` uses `D0` 2^60 times. In `form`, `@` is the definition before.
fn doubling(first: &str, form: &str) -> String {
    let line = |n: u32| format!("D{} == {}\n", n + 1, form.replace('@', &format!("D{n}")));
    format!("D0 == {first}\n{}", String::from_iter((0..60).map(line)))
}

#[test]
fn endless_work_is_cancelled() {
    let invariant = |text: &str| format!("Init == x = 0\nNext == x' = x\nP == {text}");
    let bodies = [
        invariant(r"\A i \in 1..2^60 : i > x"),
        invariant(r"LET S == {i : i \in 1..10^4} IN \A a, b, c \in S : a + b + c > x"),
        invariant(r"LET RECURSIVE F(_) F(n) == n > 2^60 \/ (F(2 * n) /\ F(2 * n + 1)) IN F(x + 1)"),
        invariant("TRUE") + "\nASSUME 1..2^60 \\subseteq Nat \\ {0}",
        invariant("TRUE") + "\nASSUME (CHOOSE i \\in 1..2^60 : i < 0) = 1",
        invariant("TRUE") + "\nASSUME Len(SortSeq([i \\in 1..10^6 |-> -i], <)) > 0",
        doubling("x' = x", "@ \\/ @") + "Init == x = 0\nNext == D60 /\\ x' # x\nP == TRUE",
        doubling("TLCGet(\"level\") >= 0", "@ /\\ @") + &invariant("D60"),
    ];
    for body in bodies {
        let monitor = Monitor::default();
        let spec = Spec { monitor: monitor.clone(), ..load_text(&[&module(&body)]) };
        let (report, certificate) = std::thread::scope(|scope| {
            scope.spawn(|| {
                std::thread::sleep(Duration::from_millis(100));
                monitor.cancel();
            });
            on_workers(1, || {
                explore(spec, config("INIT Init NEXT Next INVARIANT P"), &Options::default())
            })
        });
        assert!(report.verdict == Verdict::Limit && certificate.is_none(), "{body}");
    }
}

#[test]
fn what_doubles_stays_shared() {
    let grows = |invariant: &str| {
        format!(
            "RECURSIVE Depth(_)\nDepth(t) == IF t = <<>> THEN 0 ELSE 1 + Depth(t[1])\nInit == x = <<>>\nNext == x' = IF Depth(x) < 60 THEN <<x, x>> ELSE x\nP == {invariant}"
        )
    };
    let pairs = doubling("1", "<<@, @>>");
    let still = "Init == x = 0\nNext == x' = x\n";
    let cases = [
        (doubling("x >= 0", "@ /\\ @") + still + "P == D60", Verdict::Ok),
        (doubling("{x}", "@ \\cup @") + still + "P == D60 = {0}", Verdict::Ok),
        (grows("TRUE"), Verdict::Ok),
        (grows(r"Depth(x) < 60 \/ Len(ToString(x)) > 0"), Verdict::Limit),
        (grows("Depth(x) < 60"), Verdict::Safety),
        (grows(r"Depth(x) < 60 \/ x + 1 > 0"), Verdict::Error),
        (pairs + "Init == x = D60\nNext == x' = x\nP == x # D60", Verdict::Safety),
    ];
    on_workers(1, || {
        for (body, expected) in cases {
            let text = config("INIT Init NEXT Next INVARIANT P");
            let (report, certificate) =
                explore(load_text(&[&module(&body)]), text, &Options::default());
            assert_eq!(report.verdict, expected, "{body}");
            if let Some(certificate) = certificate {
                assert_eq!(host::certificates::recheck(&certificate).verdict, expected, "{body}");
            }
        }
    });
}
