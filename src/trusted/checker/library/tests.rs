use std::collections::BTreeSet;

use super::{SHIPPED, confirm, link};
use crate::obligation::Outline;
use crate::{Conclusion, TheoremStatus, proof};
use fixtures::{load_text, on_workers};
use format::Certificate;
use language::library::MODULES;
use language::proof::FactKind;

/// What is left under `assumes` if the proofs of the first module are right.
fn assumed(modules: &[&str]) -> Vec<String> {
    let spec = load_text(modules);
    let outline = Outline::of(&spec);
    let proved = vec![true; outline.obligations.len()];
    let mut conclusion = proof::report(&spec, &outline, &Default::default(), &proved);
    assert!(conclusion.theorems.iter().all(|theorem| !theorem.assumes.is_empty()));
    link(&mut conclusion);
    conclusion.theorems.iter().flat_map(|it| &it.assumes).map(ToString::to_string).collect()
}

fn citing(module: &str, names: &str) -> String {
    format!("---- MODULE M ----\nEXTENDS {module}\nTHEOREM TRUE BY {names}\n====")
}

#[test]
fn every_theorem_is_proved_from_nothing() {
    on_workers(|| {
        let mut count = 0;
        for (module, text) in MODULES {
            let spec = load_text(&[text]);
            let own = Vec::from_iter(spec.facts.iter().filter(|fact| fact.module == spec.root));
            assert!(own.iter().all(|fact| fact.kind == FactKind::Theorem), "{module}");
            let names = Vec::from_iter(own.iter().map(|fact| fact.name.as_deref().unwrap()));
            if !names.is_empty() {
                assert_eq!(assumed(&[&citing(module, &names.join(", "))]), [""; 0]);
            }
            count += names.len();
        }
        assert!(count > 380, "{count}");
    });
}

#[test]
fn each_certificate_is_of_the_present_text() {
    for (text, bytes) in SHIPPED {
        let certificate = Certificate::read(*bytes, bytes.len() as u64, &Default::default(), None);
        let contents = certificate.unwrap().contents().unwrap();
        assert_eq!(&*contents.root.text, *text, "run certificates/regenerate");
        for import in &contents.imports {
            let own = language::library::source(import.name.trim_end_matches(".tla")).unwrap();
            assert_eq!(import.text, own.text, "run certificates/regenerate");
        }
    }
}

#[test]
fn a_copy_links_only_where_its_statement_is_the_same() {
    let copy = |base: &str| {
        format!(
            "---- MODULE NaturalsInduction ----\nEXTENDS Integers\nTHEOREM NatInduction ==\n\
             ASSUME NEW R(_), R({base}), \\A j \\in Nat : R(j) => R(j + 1) PROVE \\A j \\in Nat : R(j)\n===="
        )
    };
    on_workers(|| {
        let root = citing("NaturalsInduction", "NatInduction");
        assert_eq!(assumed(&[&root, &copy("0")]), [""; 0]);
        assert_eq!(assumed(&[&root, &copy("1")]), ["NaturalsInduction!NatInduction"]);
    });
}

#[test]
fn a_theorem_whose_proof_is_not_replayed_vouches_for_nothing() {
    on_workers(|| {
        let bytes = SHIPPED[super::home_of("FS_Subset").unwrap()].1;
        let certificate =
            Certificate::read(bytes, bytes.len() as u64, &Default::default(), None).unwrap();
        let whole = crate::check_read(&certificate, u64::MAX, &Default::default())
            .map(crate::Certified::into_conclusion)
            .unwrap();
        let proved = |conclusion: &Conclusion| {
            let theorems =
                conclusion.theorems.iter().filter(|it| it.status == TheoremStatus::Proved);
            BTreeSet::from_iter(theorems.map(|it| it.statement))
        };
        let first = BTreeSet::from([whole.theorems[0].statement]);
        assert_eq!(proved(&confirm(bytes, &first).unwrap()), first);
        assert_eq!(proved(&confirm(bytes, &proved(&whole)).unwrap()), proved(&whole));
    });
}
