//! Trusted. Discharges what one certificate assumes by what another proves.
//!
//! Facts are matched by the hash of their statements, never by name. The result is a least fixed
//! point, so a cycle discharges nothing.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::{Assumed, Conclusion, TheoremStatus, Verdict};
use format::Digest;

/// For each statement, what a proof of it takes on trust.
type Proofs<'a> = BTreeMap<Digest, Vec<&'a [Assumed]>>;
type Discharged = BTreeMap<Digest, Vec<Assumed>>;

/// What some conclusions prove, and what each of those proofs still takes on trust.
pub struct Links(Discharged);

impl Links {
    /// The conclusions must have been rechecked.
    pub fn among<'a>(confirmed: impl Iterator<Item = &'a Conclusion>) -> Self {
        Self(discharge(&proofs(confirmed)))
    }

    /// Replaces each assumed fact that is proved elsewhere by what that proof assumes.
    pub fn apply(&self, conclusion: &mut Conclusion) {
        for theorem in &mut conclusion.theorems {
            theorem.assumes = substitute(&theorem.assumes, &self.0);
        }
    }
}

fn proofs<'a>(confirmed: impl Iterator<Item = &'a Conclusion>) -> Proofs<'a> {
    let holds = |one: &&Conclusion| matches!(one.verdict, Verdict::Ok | Verdict::Incomplete);
    let mut proofs = Proofs::new();
    for theorem in confirmed.filter(holds).flat_map(|one| &one.theorems) {
        if theorem.status == TheoremStatus::Proved {
            proofs.entry(theorem.statement).or_default().push(&theorem.assumes);
        }
    }
    proofs
}

fn discharge(proofs: &Proofs) -> Discharged {
    let mut discharged = Discharged::new();
    // For each statement, those that have a proof which assumes it.
    let mut users: BTreeMap<Digest, Vec<&Digest>> = BTreeMap::new();
    for (statement, candidates) in proofs {
        for fact in candidates.iter().copied().flatten() {
            users.entry(fact.statement).or_default().push(statement);
        }
    }
    // A statement may have several proofs, so those that leave nothing on trust go first.
    for may_trust in [false, true] {
        let mut pending = VecDeque::from_iter(proofs.keys());
        while let Some(statement) = pending.pop_front() {
            let settled = |fact: &Assumed| {
                fact.hypothesis
                    || discharged.contains_key(&fact.statement)
                    || (may_trust && !proofs.contains_key(&fact.statement))
            };
            if !discharged.contains_key(statement)
                && let Some(assumes) =
                    proofs[statement].iter().find(|facts| facts.iter().all(settled))
            {
                discharged.insert(*statement, substitute(assumes, &discharged));
                pending.extend(users.get(statement).into_iter().flatten());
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
