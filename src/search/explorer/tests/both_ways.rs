//! A recheck that remembers results, or does not hold the states, must say what a plain one says, of
//! honest and of forged evidence.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::{
    Generator, Model, Options, Source, Verdict, config, explore, load_text, on_workers, seeds,
};
use checker::Method;
use format::Certificate;
use format::model::{Finding, ModelEvidence, Rows};

/// Whether the evidence is accepted, on which all ways must agree.
#[track_caller]
pub(super) fn is_accepted(certificate: &Certificate, context: &str) -> bool {
    let by =
        |method| checker::check_by(certificate, method, &Default::default()).map(|it| it.verdict);
    let plain = by(Method { recalls: false, ..Method::USUAL });
    let shelved = by(Method { room: 0, ..Method::USUAL });
    assert_eq!(plain.as_ref().ok(), shelved.as_ref().ok(), "{plain:?}\n{shelved:?}\n{context}");
    let usual = checker::check(&certificate.to_bytes(), Default::default());
    let usual = usual.map(|certified| certified.conclusion().verdict);
    assert_eq!(plain.as_ref().ok(), usual.as_ref().ok(), "{plain:?}\n{usual:?}\n{context}");
    usual.is_ok()
}

pub(super) fn claimed(module: &str, config: Source, evidence: ModelEvidence) -> Certificate {
    evidence::certify(&Model::new(load_text(&[module]), config).unwrap(), Finding::Holds, evidence)
}

pub(super) fn without_row(mut evidence: ModelEvidence, random: &mut Rng) -> ModelEvidence {
    let rows: &mut Rows = &mut evidence.states.as_mut().unwrap().rows;
    let (width, count) = (rows.width as usize, rows.count as usize);
    let cells = Vec::from_iter((0..rows.chunks.len()).flat_map(|it| rows.decode(it).unwrap()));
    let lost = random.usize(..count);
    *rows = evidence::rows::encode(width, count - 1, |index, row| {
        row.copy_from_slice(&cells[(index + usize::from(index >= lost)) * width..][..width]);
    });
    evidence
}

#[test]
fn random_models_have_one_verdict_both_ways() {
    const USUAL: &str = "SPECIFICATION Spec CONSTRAINT Small CHECK_DEADLOCK FALSE";
    let mut counts = BTreeMap::<_, u32>::new();
    on_workers(2, || {
        for seed in seeds(60) {
            let (module, random) = (Generator::new(seed).protocol(), &mut Rng::with_seed(seed));
            let search = |claims| {
                let config = config(&format!("{USUAL} {claims}"));
                explore(load_text(&[&module]), config, &Options::default())
            };
            // A stale result would break one of these, or give a successor that is not stored.
            let (report, certificate) = search("INVARIANT Mirror PROPERTY Steps");
            assert_eq!(report.verdict, Verdict::Ok, "{:?}\n{module}", report.diagnostics);
            let certificate = certificate.unwrap();
            assert!(is_accepted(&certificate, &module), "{module}");
            *counts.entry("states").or_default() += report.states.unwrap() as u32;

            let evidence = ModelEvidence::read(&certificate).unwrap();
            for _ in 0..3 {
                let forged = claimed(&module, config(USUAL), without_row(evidence.clone(), random));
                assert!(!is_accepted(&forged, &module), "{module}");
            }
            for claim in ["INVARIANT Likely", "PROPERTY Often"] {
                let holds = search(claim).0.verdict == Verdict::Ok;
                let forged =
                    claimed(&module, config(&format!("{USUAL} {claim}")), evidence.clone());
                assert_eq!(is_accepted(&forged, &module), holds, "{claim}\n{module}");
                *counts.entry(if holds { "true" } else { "false" }).or_default() += 1;
            }
        }
    });
    assert!(counts["states"] > 5_000 && counts["true"] > 10 && counts["false"] > 10, "{counts:?}");
}

#[test]
fn threads_that_share_the_initial_states_miss_none() {
    let module = "---- MODULE M ----\nEXTENDS Integers\nVARIABLES x, y, z\n\
                  Init == x \\in 1..8 /\\ (y \\in 1..6 \\/ y = -x) /\\ z \\in SUBSET {1, 2, 3}\n\
                  Next == UNCHANGED <<x, y, z>>\n====";
    let config = || config("INIT Init NEXT Next");
    for workers in [2, 3, 5] {
        on_workers(workers, || {
            let certificate =
                explore(load_text(&[module]), config(), &Options::default()).1.unwrap();
            assert!(is_accepted(&certificate, module));
            let (evidence, random) =
                (ModelEvidence::read(&certificate).unwrap(), &mut Rng::with_seed(0));
            for _ in 0..20 {
                let forged = claimed(module, config(), without_row(evidence.clone(), random));
                assert!(!is_accepted(&forged, module));
            }
        });
    }
}

#[test]
fn a_result_of_a_bag_is_read_afresh_when_it_changes() {
    let module = r"---- MODULE M ----
EXTENDS Integers, TLC
VARIABLES bag, total
Mail == [to : 1..2, hop : 1..2]
Copies(m) == IF m \in DOMAIN bag THEN bag[m] ELSE 0
Init == bag = <<>> /\ total = 0
Send(m) == Copies(m) < 2 /\ bag' = (m :> Copies(m) + 1) @@ bag /\ total' = total + 1
Take(m) == bag[m] > 0 /\ bag' = [bag EXCEPT ![m] = @ - 1] /\ total' = total - 1
Lose(m) == total' = total - bag[m] /\ bag' = [n \in DOMAIN bag \ {m} |-> bag[n]]
Next == (\E m \in Mail : Send(m)) \/ \E m \in DOMAIN bag : Take(m) \/ Lose(m)
Small == \A m \in DOMAIN bag : bag[m] <= total
Rare == \E m \in Mail : m \notin DOMAIN bag \/ bag[m] # m.hop
====";
    let config = |invariant: &str| config(&format!("INIT Init NEXT Next INVARIANT {invariant}"));
    on_workers(1, || {
        let (report, certificate) =
            explore(load_text(&[module]), config("Small"), &Options::default());
        let certificate = certificate.unwrap();
        assert!(report.states == Some(256) && is_accepted(&certificate, module));
        let evidence = ModelEvidence::read(&certificate).unwrap();
        assert!(!is_accepted(&claimed(module, config("Rare"), evidence), module));
    });
}
