//! The frozen certificates pin the meaning of every rule and every axiom.

use std::collections::BTreeSet;
use std::path::Path;

use strum::VariantNames;

use crate::Verdict;
use format::{Certificate, Kind, Limits};
use kernel::{Axiom, Derivation, Rule};

#[test]
fn each_rule_and_each_axiom_is_used_by_a_frozen_certificate() {
    let mut unused = BTreeSet::from_iter([Rule::VARIANTS, Axiom::VARIANTS].concat());
    for version in 1..=language::Version::NEWEST as u32 {
        let folder = format!("../../../certificates/format-{version}");
        for file in Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap() {
            let (bytes, limits) = (std::fs::read(file.unwrap().path()).unwrap(), Limits::default());
            let certificate =
                Certificate::read(&bytes[..], bytes.len() as u64, &limits, None).unwrap();
            let verdict = || {
                fixtures::on_workers(|| {
                    crate::check(&bytes, Limits::default()).unwrap().conclusion.verdict
                })
            };
            let sections = certificate.sections(Kind::Derivations);
            if sections.is_empty() || verdict() != Verdict::Ok {
                continue;
            }
            let derivations =
                sections.iter().flat_map(|s| s.decode::<Vec<Option<Derivation>>>().unwrap());
            for rule in derivations.flatten().flat_map(|derivation| derivation.rules) {
                unused.remove(<&str>::from(&rule));
                if let Rule::Axiom(axiom, _) = rule {
                    unused.remove(<&str>::from(axiom));
                }
            }
        }
    }
    assert!(unused.is_empty(), "add a theorem to certificates/Rules.tla for {unused:?}");
}
