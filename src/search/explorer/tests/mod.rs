//! Compares the explorer with the reference evaluator.

mod agreement;
mod both_ways;
mod bounds;
mod fairness;
mod generator;
mod large;
mod mail;
mod shelved;

use std::collections::BTreeSet;

use self::generator::Generator;
use super::program::Program;
use super::store::{Budget, Heap};
use super::worker::Worker;
use super::{Options, explore};
use checker::Verdict;
use checker::reference::{self, State, Value};
use fixtures::load_text;
use language::model::Model;
use language::source::Source;

fn on_workers<T: Send>(workers: usize, run: impl FnOnce() -> T + Send) -> T {
    host::workers::pool(workers.try_into().ok()).build().unwrap().install(run)
}

fn config(text: &str) -> Source {
    Source::new("M.cfg", None, text)
}

/// Walks up to `limit` states with both evaluators, which must agree on the successors and on `P`.
/// Gives the number of states, and how often the compiled code had to ask the reference evaluator.
fn compare(module: &str, limit: usize) -> (usize, u64) {
    let model =
        Model::new(load_text(&[module]), config("INIT Init NEXT Next INVARIANT P")).unwrap();
    let (heap, reference) =
        (Heap::new(&model, Budget::new(None)).unwrap(), reference::Machine::new(&model));
    let program =
        Program::new(&model, model.behavior.as_ref().unwrap(), &[], &heap, &Options::default());
    let mut worker = Worker::new(&program, None);
    let (mut seen, mut pending) = (BTreeSet::new(), vec![State::new()]);
    while let Some(state) = pending.pop().filter(|_| seen.len() < limit) {
        let mut expected = BTreeSet::new();
        let mut add = |successor: &[Value]| {
            expected.insert(successor.to_vec());
            Ok(())
        };
        if state.is_empty() {
            reference.initial_states(&mut add).unwrap();
            worker.enumerate_initial().unwrap();
        } else {
            reference
                .successors(&state, &mut add)
                .unwrap_or_else(|error| panic!("{error:?}\n{module}"));
            worker.state =
                state.iter().map(|value| worker.machine.import(value).unwrap()).collect();
            worker.reload();
            let holds = Value::Boolean(worker.holds(&program.invariants[0]).unwrap());
            assert_eq!(
                holds,
                reference.evaluate(&model.invariants[0].expr, &state, &[]).unwrap(),
                "{module}"
            );
            worker.expand_quietly();
        }
        let rows = worker.successors.chunks(worker.stride());
        let found: BTreeSet<_> =
            rows.map(|row| worker.machine.export_all(&row[..row.len() - 1])).collect();
        let show =
            |state: &State| state.iter().map(Value::to_string).collect::<Vec<_>>().join("  ");
        let differences: Vec<_> = found.symmetric_difference(&expected).map(show).collect();
        assert!(differences.is_empty(), "from {}: {differences:#?}\n{module}", show(&state));
        pending.extend(expected.into_iter().filter(|successor| seen.insert(successor.clone())));
    }
    (seen.len(), worker.fallbacks)
}

/// `TLACERT_SEEDS` asks for a longer run, and `TLACERT_FIRST_SEED` for another one.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    let setting = |name, default| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let first = setting("TLACERT_FIRST_SEED", 0);
    first..first + setting("TLACERT_SEEDS", usual)
}

#[test]
fn random_specifications_have_the_same_steps() {
    on_workers(1, || {
        let mut states = 0;
        for seed in seeds(150) {
            let module = Generator::new(seed).module();
            let (count, fallbacks) = compare(&module, 200);
            assert_eq!(fallbacks, 0, "{module}");
            states += count;
        }
        assert!(states > 3000, "the specifications have only {states} states");
    });
}

#[test]
fn random_liveness_verdicts_are_confirmed_and_do_not_depend_on_the_workers() {
    let mut verdicts = Vec::new();
    for seed in seeds(60) {
        let module = Generator::new(seed)
            .module()
            .replace("\n====", "\nSmall == r.a + Len(q) < 3 /\\ r.b \\subseteq s\n====");
        let run = || {
            let text = "SPECIFICATION Spec PROPERTY Live CONSTRAINT Small CHECK_DEADLOCK FALSE";
            let (report, certificate) =
                explore(load_text(&[&module]), config(text), &Options::default());
            (
                report.verdict,
                certificate.unwrap_or_else(|| panic!("{:?}\n{module}", report.diagnostics)),
            )
        };
        let ((verdict, certificate), (_, other)) = (on_workers(1, run), on_workers(3, run));
        assert_eq!(certificate.digest(), other.digest(), "{module}");
        let rechecked = on_workers(1, || host::certificates::recheck(&certificate));
        assert_eq!(rechecked.verdict, verdict, "{:?}\n{module}", rechecked.diagnostics);
        verdicts.push(verdict);
    }
    assert!(verdicts.contains(&Verdict::Ok) && verdicts.contains(&Verdict::Property));
}

/// A module with two variables that starts in every pair of small values.
fn small(definitions: &str) -> String {
    let start = "EXTENDS Integers, Sequences, FiniteSets, Bags, TLC\nVARIABLES x, y\nInit == x \\in 0..3 /\\ y \\in 0..3";
    format!("---- MODULE M ----\n{start}\n{definitions}\n====")
}

#[test]
fn rare_constructs_are_compiled() {
    let cases = [
        "Next == (x' = (x + 1) % 4 /\\ y' = y) \\cdot (y' \\in {x, 0} /\\ x' = x)\nP == ENABLED Next",
        "Next == x' = y /\\ y' = x\nP == ENABLED <<x' = x>>_<<x, y>> /\\ ~ENABLED <<x' = x>>_x",
        "Next == \\A i \\in x..3 : x' \\in 0..i /\\ (y' = i \\/ y' = 0)\nP == 2^40 + x > 2^30",
        "RECURSIVE F(_)\nF(i) == IF i = 0 THEN x ELSE F(i - 1)\nNext == x' \\in 0..3 /\\ y' = F(3)'\nP == F(2) = x",
        "RECURSIVE F(_, _)\nF(i, e) == IF i = 0 THEN 0 ELSE e + F(i - 1, e)\n\
         Next == x' = F(x, 6 \\div x) % 4 /\\ y' = x\nP == Len(ToString(x) \\o \"a\") = 2",
        "RECURSIVE All(_, _)\nAll(t, S) == t = <<>> \\/ (Head(t) \\in S /\\ All(Tail(t), S))\n\
         Next == UNCHANGED <<x, y>>\nP == All(<<x - 1, y>>, Nat)",
        "Next == \\E s \\in SUBSET (0..4 + x) : (\\A e \\in s : e < 3) /\\ s \\subseteq 0..y /\\ x' = Cardinality(s) /\\ y' = y\nP == TRUE",
        "Next == x' = BagCardinality(SetToBag({x, y}) (+) SetToBag({1})) /\\ y' = y\n\
         P == x \\in [a |-> Nat, b |-> Int].a",
        "Next == \\E i \\in 0..2 : LET RECURSIVE G(_)\n G(j) == IF j = 0 THEN i ELSE G(j - 1)\n\
         IN x' = G(y) /\\ y' = x\nP == TRUE",
    ];
    for case in cases {
        assert_eq!(on_workers(1, || compare(&small(case), 100)), (16, 0), "{case}");
    }
}

#[test]
fn a_search_in_part_of_a_sequence_is_compiled() {
    let module = small(
        "Next == x' = SelectInSubSeq(<<y, 2, x>>, 1 + (y % 2), x, LAMBDA e : e = 2)\n\
         /\\ y' = SelectLastInSubSeq(<<x, 1, y>>, 2, 3, LAMBDA e : e < x)\nP == TRUE",
    );
    let module = module.replace("Bags, TLC", "SequencesExt");
    assert_eq!(on_workers(1, || compare(&module, 100)), (16, 0));
}

#[test]
fn what_is_not_compiled_goes_to_the_reference_evaluator() {
    let cases = [
        "RECURSIVE Go(_)\nGo(i) == IF i = 0 THEN x' = y /\\ y' = 0 ELSE Go(i - 1)\nNext == Go(x)\nP == TRUE",
        "Next == UNCHANGED <<x, y>>\nP == x \\in <<Nat, Int>>[1 + (y % 2)]",
    ];
    for case in cases {
        let (states, fallbacks) = on_workers(1, || compare(&small(case), 100));
        assert!(states == 16 && fallbacks > 0, "{case}");
    }
}
