//! Untrusted. The searches that failed, kept in the certificate so that `check` need not repeat them.
//!
//! Budgets count work, so the same prover fails in the same way again. A wrong note can only leave
//! a step open.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::strategy::Failure;
use format::{Certificate, Digest, Kind, Section};

const PROVER: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Attempt {
    pub(super) effort: u32,
    pub(super) failure: Failure,
}

/// By the key of the sequent.
pub(super) type Attempts = BTreeMap<Digest, Attempt>;

pub(super) fn section(attempts: &Attempts) -> Option<Section> {
    (!attempts.is_empty()).then(|| evidence::section(Kind::Notes, &(PROVER, attempts)))
}

/// Another version's failures say nothing about this one.
pub(super) fn read(certificate: &Certificate) -> Attempts {
    match certificate.only(Kind::Notes).and_then(Section::decode::<(String, Attempts)>) {
        Ok((prover, attempts)) if prover == PROVER => attempts,
        _ => Attempts::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Options, prove};
    use checker::Verdict;
    use fixtures::load_text;

    #[test]
    fn notes_are_no_evidence_and_bind_only_their_own_version() {
        let spec = load_text(&["---- MODULE M ----\nTHEOREM FALSE OBVIOUS\n===="]);
        let honest = prove(&spec, &Options::default()).1.unwrap();
        let with = |notes: Vec<Section>| {
            let rest = [Kind::ProofClaim, Kind::Derivations].map(|kind| honest.sections(kind));
            evidence::certificate(
                &spec,
                None,
                rest.concat().into_iter().cloned().chain(notes).collect(),
            )
        };
        let by = |prover: &str| evidence::section(Kind::Notes, &(prover, read(&honest)));
        let prose = evidence::raw_section(Kind::Notes, b"proved");
        for (notes, searched) in [(by(PROVER), 0), (by("0.0.0"), 1), (prose, 1)] {
            let earlier = with(vec![notes]);
            assert_eq!(host::certificates::recheck(&earlier).verdict, Verdict::Incomplete);
            let (report, _) =
                prove(&spec, &Options { earlier: Some(&earlier), ..Options::default() });
            assert_eq!(report.details["searched"], searched);
            assert_eq!(report.verdict, Verdict::Incomplete);
        }
        assert_eq!(
            host::certificates::recheck(&with(vec![by(PROVER), by(PROVER)])).verdict,
            Verdict::Rejected
        );
    }
}
