//! Trusted. Discharges what one certificate assumes by what another proves.
//!
//! Facts are matched by the hash of their statements, never by name. The result is a least fixed
//! point, so a cycle discharges nothing.

use std::collections::{BTreeMap, BTreeSet};

use crate::report::{Assumed, Digest, Report, TheoremStatus, Verdict};

/// For each statement, what a proof of it takes on trust.
type Proofs<'a> = BTreeMap<Digest, Vec<&'a [Assumed]>>;
type Discharged = BTreeMap<Digest, Vec<Assumed>>;

/// Replaces each assumed fact that is proved elsewhere by what that proof assumes.
pub(super) fn link(reports: &mut [Report]) {
    let discharged = discharge(&proofs(reports));
    for theorem in reports.iter_mut().flat_map(|report| &mut report.theorems) {
        theorem.assumes = substitute(&theorem.assumes, &discharged);
    }
}

fn proofs(reports: &[Report]) -> Proofs<'_> {
    let confirmed = |report: &&Report| {
        report.rechecked == Some(true)
            && matches!(report.verdict, Verdict::Ok | Verdict::Incomplete)
    };
    let mut proofs = Proofs::new();
    for theorem in reports.iter().filter(confirmed).flat_map(|report| &report.theorems) {
        if theorem.status == TheoremStatus::Proved {
            proofs.entry(theorem.statement).or_default().push(&theorem.assumes);
        }
    }
    proofs
}

fn discharge(proofs: &Proofs) -> Discharged {
    let mut discharged = Discharged::new();
    // A statement may have several proofs, so those that leave nothing on trust go first.
    for may_trust in [false, true] {
        loop {
            let before = discharged.len();
            for (statement, candidates) in proofs {
                let settled = |fact: &Assumed| {
                    fact.hypothesis
                        || discharged.contains_key(&fact.statement)
                        || (may_trust && !proofs.contains_key(&fact.statement))
                };
                if !discharged.contains_key(statement)
                    && let Some(assumes) = candidates.iter().find(|facts| facts.iter().all(settled))
                {
                    discharged.insert(*statement, substitute(assumes, &discharged));
                }
            }
            if discharged.len() == before {
                break;
            }
        }
    }
    discharged
}

fn substitute(assumes: &[Assumed], discharged: &Discharged) -> Vec<Assumed> {
    let left = assumes.iter().flat_map(|fact| match discharged.get(&fact.statement) {
        Some(instead) if !fact.hypothesis => instead,
        _ => std::slice::from_ref(fact),
    });
    let mut seen = BTreeSet::new();
    left.filter(|fact| seen.insert((&fact.module, &fact.name, fact.statement, fact.source)))
        .cloned()
        .collect()
}
