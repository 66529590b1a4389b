//! Untrusted. The cited facts and definitions that a proved step does not need.

use super::citations::{Citable, Proofs};
use super::suggest::used_facts;
use crate::derive;
use checker::obligation::{Leaf, Obligation, Outline};
use kernel::{Derivation, Sequent};
use language::source::Span;
use language::{Diagnostic, Severity};

pub(super) fn unused(
    proofs: &Proofs,
    outline: &Outline,
    leaf: &Leaf,
    own: &[(&Obligation, &Derivation)],
) -> Option<Diagnostic> {
    let idle = needless(proofs, outline, leaf, own, |sequent| derive(sequent, 1).is_ok())?;
    let diagnostic =
        Diagnostic::warning("tlacert::proof::unused", "this step cites more than it needs")
            .help("tlacert proves the step without these; another prover may not");
    let diagnostic =
        idle.iter().fold(diagnostic, |diagnostic, &span| diagnostic.label(span, "not needed"));
    (!idle.is_empty()).then_some(Diagnostic { severity: Severity::Advice, ..diagnostic })
}

/// Citations that can all be left out together. `None` if the search is interrupted.
pub fn needless(
    proofs: &Proofs,
    outline: &Outline,
    leaf: &Leaf,
    own: &[(&Obligation, &Derivation)],
    mut is_proved: impl FnMut(&Sequent) -> bool,
) -> Option<Vec<Span>> {
    let used: Vec<_> = own
        .iter()
        .flat_map(|(obligation, derivation)| used_facts(obligation, derivation))
        .collect();
    let mut obligations: Vec<Obligation> =
        own.iter().map(|(obligation, _)| (*obligation).clone()).collect();
    let cited = proofs.cited(leaf.span);
    let mut idle = Vec::new();
    for &(citable, span) in &cited {
        if crate::interrupt::is_raised() {
            return None;
        }
        // One name may stand for several definitions.
        if matches!(citable, Citable::Fact(name) if used.contains(&name)) || idle.contains(&span) {
            continue;
        }
        let mut without = obligations.clone();
        for (obligation, &(same, _)) in cited
            .iter()
            .filter(|other| other.1 == span)
            .flat_map(|same| (0..obligations.len()).map(move |index| (index, same)))
        {
            match same {
                Citable::Fact(name) => {
                    without[obligation].hypotheses.retain(|fact| fact.name != Some(name))
                }
                Citable::Definition(id) => _ = without[obligation].usable.remove_mut(&id),
            }
        }
        if without
            .iter()
            .all(|obligation| outline.sequent(obligation).is_ok_and(|sequent| is_proved(&sequent)))
        {
            obligations = without;
            idle.push(span);
        }
    }
    Some(idle)
}
