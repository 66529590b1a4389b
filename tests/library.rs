//! The Rust library, as a tool would use it.

use tlacert::{
    Claim, ExploreOptions, InductOptions, Limits, Progress, ProveOptions, Severity, Simulation,
    Specification, StepStatus, Value, Verdict,
};

const LEMMAS: &str = "---- MODULE Lemmas ----\nCONSTANT c\nTHEOREM Known == c = 1\n====";

const CLOCK: &str = r#"---- MODULE Clock ----
EXTENDS Naturals, TLC
VARIABLES hour, log
Init == hour = 0 /\ log = [seen |-> {}, last |-> <<"none">>, by |-> 0 :> TRUE]
Next == hour' = hour + 1 /\ log' = [log EXCEPT !.seen = @ \cup {hour}]
Count == hour' = hour + 1 /\ UNCHANGED log
Early == hour < 1
Natural == hour \in Nat
===="#;

fn clock() -> Specification {
    Specification::from_texts(("Clock", CLOCK), &[]).unwrap()
}

fn proofs() -> Specification {
    let text = "---- MODULE M ----\nEXTENDS Lemmas\nTHEOREM A == c = 1 BY Known\n\
                THEOREM B == c = 2 OBVIOUS\n====";
    Specification::from_texts(("M", text), &[("Lemmas", LEMMAS)]).unwrap()
}

#[test]
fn an_invalid_module_gives_its_diagnostics() {
    let refusal = Specification::from_texts(("M", "---- MODULE M ----\nA == b\n===="), &[]);
    let [error] = &refusal.unwrap_err().diagnostics()[..] else { panic!() };
    assert_eq!((error.severity, error.code), (Severity::Error, "tlacert::name::unknown"));
    let position = error.position.as_ref().unwrap();
    assert_eq!((&*position.file, position.line, position.column), ("M.tla", 2, 6));
}

#[test]
fn two_texts_for_one_import_are_refused() {
    let imports = [("Lemmas", LEMMAS), ("Lemmas", "---- MODULE Lemmas ----\n====")];
    let refusal = Specification::from_texts(("Clock", CLOCK), &imports).unwrap_err();
    assert_eq!(refusal.diagnostics()[0].code, "tlacert::module::ambiguous");
}

#[test]
fn steps_and_theorems_are_typed() {
    let finding = proofs().prove(&ProveOptions::default());
    let certified = tlacert::check(&finding.certificate.unwrap().to_bytes(), Limits::default());
    let report = certified.as_ref().unwrap().report();
    assert_eq!(report.verdict(), Verdict::Incomplete);
    let steps = report.steps().iter().map(|step| (step.line, step.status));
    assert_eq!(Vec::from_iter(steps), [(3, StepStatus::Proved), (4, StepStatus::Failed)]);
    let [assumed] = &report.theorems()[0].assumes[..] else { panic!() };
    assert_eq!((&*assumed.module, &*assumed.name), ("Lemmas", "Known"));

    let mut options = ProveOptions::default();
    options.line = Some(4);
    assert_eq!(proofs().prove(&options).report.steps()[0].status, StepStatus::Failed);
}

#[test]
fn a_trace_has_typed_values() {
    let config = "INIT Init NEXT Next INVARIANT Early";
    let mut simulated = ExploreOptions::default();
    simulated.simulation = Some(Simulation { behaviors: 1, depth: 5 });
    for options in [ExploreOptions::default(), simulated] {
        let report = clock().explore(config, &options).report;
        assert!(
            matches!(report.claims(), [Claim::Violated { formula: Some(name), .. }] if name == "Early")
        );
        let last = &report.trace().unwrap().states[1];
        let Value::Record(fields) = &last.variables[1].1 else { panic!("{last:?}") };
        let field = |name: &str| fields.iter().find(|field| field.0 == name).unwrap().1.clone();
        assert_eq!(field("seen"), Value::Set(vec![Value::Integer(0)]));
        assert_eq!(field("last"), Value::Sequence(vec![Value::String("none".into())]));
        assert_eq!(field("by"), Value::Function(vec![(Value::Integer(0), Value::Boolean(true))]));
    }
}

#[test]
fn an_invariant_is_inductive_or_refuted() {
    let verdict = |name| clock().induct(&[name], &InductOptions::default()).report.verdict();
    assert_eq!(verdict("Natural"), Verdict::Ok);
    assert_ne!(verdict("Early"), Verdict::Ok);
    assert_eq!(clock().induct(&[], &InductOptions::default()).report.verdict(), Verdict::Usage);
}

#[test]
fn an_endless_search_shows_its_progress_and_can_be_cancelled() {
    let options = ExploreOptions::default();
    let finding = std::thread::scope(|scope| {
        let search = scope.spawn(|| clock().explore("INIT Init NEXT Count", &options));
        while !search.is_finished()
            && !matches!(options.monitor.progress(), Progress::Exploring { states: 100.., .. })
        {
            std::thread::yield_now();
        }
        options.monitor.cancel();
        search.join().unwrap()
    });
    assert_eq!(finding.report.verdict(), Verdict::Limit);
    assert_eq!(finding.report.diagnostics()[0].code, "tlacert::limit::cancelled");
    assert!(finding.certificate.is_none() && finding.report.states() >= Some(99));
}

#[test]
fn cancelled_work_certifies_nothing() {
    let options = ProveOptions::default();
    let bytes = proofs().prove(&options).certificate.unwrap().to_bytes();
    options.monitor.cancel();
    assert_eq!(proofs().prove(&options).report.verdict(), Verdict::Limit);
    let mut limits = Limits::default();
    limits.monitor = options.monitor;
    assert_eq!(tlacert::check(&bytes, limits).unwrap_err().verdict(), Verdict::Limit);
}

#[test]
fn damage_and_excess_are_faults() {
    let bytes = proofs().prove(&ProveOptions::default()).certificate.unwrap().to_bytes();
    let fault = tlacert::check(&bytes[..bytes.len() - 1], Limits::default()).unwrap_err();
    assert_eq!(fault.verdict(), Verdict::Rejected);
    assert!(fault.to_string().contains("damaged"));
    let mut limits = Limits::default();
    limits.source_bytes = 10;
    assert_eq!(tlacert::check(&bytes, limits).unwrap_err().verdict(), Verdict::Limit);
}
