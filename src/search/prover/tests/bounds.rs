//! Every search ends, and one that is cancelled leaves nothing behind.

use super::{module, sequents};
use crate::{Options, derive, interruptible, prove};
use checker::Verdict;
use fixtures::{load_text, on_workers};
use language::Monitor;

/// The help for the one step of `body`, which is not proved.
fn help(body: &str) -> String {
    let spec = load_text(&[&module(body).replacen("EXTENDS", "EXTENDS TLC,", 1)]);
    let (report, _) = on_workers(|| prove(&spec, &Options::default()));
    assert_eq!(report.verdict, Verdict::Incomplete, "{body}");
    report.diagnostics[0].help.clone().unwrap()
}

#[test]
fn help_gives_up_on_what_is_too_long_to_evaluate() {
    for goal in [
        r"\A x \in 0 .. 4294967295 : x + 1 \in 0 .. 4294967295",
        r"\A a, b, c \in 1 .. 60000 : Cardinality({a, b, c}) < 4 /\ Permutations({a}) # {}",
        r"\A s \in SUBSET (1 .. 40) : Permutations(s) # {}",
        r"Cardinality({[i \in 1 .. 4000 |-> j] : j \in 1 .. 60000}) = 0",
        r"ASSUME NEW f \in [1 .. 999 -> [1 .. 999 -> [1 .. 999 -> Nat]]] PROVE Permutations({f}) # {}",
    ] {
        assert!(!help(&format!("THEOREM {goal} OBVIOUS")).contains("the goal is false"), "{goal}");
    }
}

#[test]
fn help_does_not_take_apart_every_copy_of_a_shared_definition() {
    let doubling = (1..60).map(|n| format!("D{n} == D{0} /\\ D{0}\n", n - 1));
    let body = format!("CONSTANT c\nD0 == c > 0\n{}", String::from_iter(doubling));
    assert!(help(&format!("{body}THEOREM D59 => c > 1 OBVIOUS")).contains("c = 1"));
}

#[test]
fn help_prints_no_value_that_doubles() {
    let doubling = String::from_iter((1..60).map(|n| format!("D{n} == <<D{0}, D{0}>>\n", n - 1)));
    let body = format!("D0 == 1\n{doubling}THEOREM ASSUME NEW x, x = D59 PROVE x = <<>> OBVIOUS");
    assert!(!help(&body).contains("the goal is false"));
}

#[test]
fn a_very_long_chain_of_definitions_overflows_no_stack() {
    let chain = String::from_iter((1..150_000).map(|n| format!("D{n} == {{D{}}}\n", n - 1)));
    let body = format!("D0 == 1\n{chain}THEOREM D149998 \\in D149999 BY DEF D149999");
    let spec = load_text(&[&module(&body)]);
    assert_eq!(on_workers(|| prove(&spec, &Options::default())).0.verdict, Verdict::Ok);
}

#[test]
fn a_counterexample_is_drawn_from_the_ends_of_a_wide_interval() {
    let body = r"THEOREM ASSUME NEW a \in 0 .. 2^48 - 1 PROVE a + 1 < 2^48 OBVIOUS";
    assert!(help(body).contains("a = 281474976710655"));
}

#[test]
fn a_cause_is_named_only_if_it_proves_the_step() {
    let cause = |goal| help(&format!("THEOREM ASSUME NEW F(_), NEW G(_) PROVE {goal} OBVIOUS"));
    assert!(cause("F(1) + G(1) = G(1) + F(1)").contains(r"G(1) \in Int"));
    for goal in ["F(1) + 1 = G(1)", r"F(1) \notin Int => F(1) + 0 = G(1)"] {
        assert!(cause(goal).contains("found no repair"), "{goal}");
    }
}

#[test]
fn a_long_goal_is_shown_by_the_part_that_fails() {
    let truths = String::from_iter((0..12).map(|n| format!(r"F({n}) = F({n}) /\ ")));
    let help = help(&format!("THEOREM ASSUME NEW F(_) PROVE {truths} F(1) = F(2) OBVIOUS"));
    assert!(help.contains("the part that fails: F(1) = F(2)\n"), "{help}");
}

#[test]
fn a_cancelled_search_is_not_noted_as_a_failure() {
    let body = r"THEOREM \A a \in Nat : a + 1 > a OBVIOUS";
    let (sequent, monitor) = (sequents(body).remove(0), Monitor::default());
    assert!(interruptible(&monitor, || derive(&sequent, 1)).is_ok());
    monitor.cancel();
    assert!(interruptible(&monitor, || derive(&sequent, 1)).is_err());

    let spec = language::spec::Spec { monitor, ..load_text(&[&module(body)]) };
    let (report, certificate) = prove(&spec, &Options::default());
    assert_eq!(report.verdict, Verdict::Limit);
    assert!(certificate.is_none());
}

#[test]
fn a_replay_can_be_ended() {
    let mut sequent = sequents("THEOREM 1 < 2 OBVIOUS").remove(0);
    let derivation = derive(&sequent, 1).unwrap();
    sequent.terms.give_up_when(|_| true);
    assert_eq!(kernel::check(sequent, &derivation).err(), Some(kernel::RuleError::TooLarge));
}
