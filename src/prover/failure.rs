//! Untrusted. The diagnostic of a step that is not proved: its goal, and the facts that were usable.

use std::fmt::Write;

use super::Outcome;
use super::strategy::Failure;
use crate::kernel::Modality;
use crate::language::expr::Level;
use crate::language::source::Span;
use crate::language::spec::Spec;
use crate::obligation::{Leaf, Needs, Obligation, Outline, Unsupported};
use crate::report::Diagnostic;

/// Characters of a fact to quote.
const QUOTE_LENGTH: usize = 100;

pub(super) fn diagnostics(spec: &Spec, outline: &Outline, outcomes: &[Outcome]) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for leaf in &outline.steps {
        let Needs::Obligations(own) = &leaf.needs else { continue };
        diagnostics.extend(own.clone().find_map(|index| match &outcomes[index] {
            Outcome::Failed(failure) => {
                Some(diagnose(spec, outline, leaf, &outline.obligations[index], *failure, 1))
            }
            Outcome::Unsupported(what) => Some(unsupported(leaf, *what)),
            _ => None,
        }));
    }
    diagnostics
}

pub(crate) fn unsupported(leaf: &Leaf, unsupported: Unsupported) -> Diagnostic {
    let message = format!("{} is not supported in a proof", unsupported.what);
    Diagnostic::error("tlacert::proof::unsupported", message)
        .label(leaf.span, "this step is not proved")
        .label(unsupported.span, "because of this")
        .help("state the step without it")
}

pub(crate) fn diagnose(
    spec: &Spec,
    outline: &Outline,
    leaf: &Leaf,
    obligation: &Obligation,
    failure: Failure,
    _effort: u32,
) -> Diagnostic {
    let (code, label, advice) = match failure {
        Failure::Saturated => (
            "tlacert::proof::unproved",
            "the prover has nothing more to try",
            "cite a fact or a definition that the goal needs, or split the step",
        ),
        Failure::Budget => (
            "tlacert::proof::budget",
            "the prover ran out of budget",
            "cite what the goal needs and no more, split the step, or raise `--effort`",
        ),
        Failure::TooLarge => (
            "tlacert::proof::too_large",
            "its definitions unfold past the limit on size",
            "unfold fewer definitions in one step",
        ),
        Failure::Internal => (
            "tlacert::proof::internal",
            "the kernel refused the prover's derivation",
            "this is a fault in the prover: please report it, and split the step meanwhile",
        ),
    };
    let mut help = format!("{advice}\ngoal: {}\n", quote(spec, obligation.goal.span));
    let sequent = outline.sequent(obligation).ok();
    let is_temporal = sequent
        .as_ref()
        .is_some_and(|sequent| sequent.terms.level(sequent.goal) == Level::Temporal);
    help += if obligation.hypotheses.is_empty() { "usable facts: none" } else { "usable facts:" };
    for hypothesis in &obligation.hypotheses {
        let when = if is_temporal && hypothesis.modality == Modality::Now {
            "  (now, not always)"
        } else {
            ""
        };
        let _ = write!(help, "\n  {}{when}", quote(spec, hypothesis.formula.span));
    }
    let names = sequent.iter().flat_map(|sequent| &sequent.terms.names);
    let unfolded: Vec<&str> =
        names.filter(|name| name.body.is_some()).map(|name| &*name.label).collect();
    let _ = write!(
        help,
        "\nunfolded definitions: {}",
        if unfolded.is_empty() { "none".into() } else { unfolded.join(", ") }
    );
    for opaque in outline.opaque(obligation) {
        let _ = write!(help, "\n{} is not supported: {}", opaque.what, quote(spec, opaque.span));
    }
    Diagnostic::error(code, "this step is not proved")
        .label(leaf.span, label)
        .label(obligation.goal.span, "the goal")
        .help(help)
}

fn quote(spec: &Spec, span: Span) -> String {
    let text = spec.sources.text(span).split_whitespace().collect::<Vec<_>>().join(" ");
    match text.char_indices().nth(QUOTE_LENGTH) {
        Some((end, _)) => format!("{} ...", &text[..end]),
        None => text,
    }
}
