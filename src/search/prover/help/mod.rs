//! Untrusted. The diagnostic of a step that is not proved: its goal, the facts that were usable, and
//! a repair, a counterexample or the likely causes.

mod causes;
mod citations;
mod counterexample;
mod suggest;
mod unused;

use std::fmt::Write;

use rayon::prelude::*;

use super::attempts::Attempt;
use super::strategy::Failure;
use super::{Options, Outcome, interruptible};
use crate::tuning::{budget, cap};
use checker::obligation::{Leaf, Needs, Obligation, Outline, Unsupported};
use citations::Proofs;
pub use counterexample::counterexample;
use kernel::Sequent;
use language::Diagnostic;
use language::expr::Level;
use language::source::Span;
use language::spec::Spec;
use suggest::Trials;

/// Characters of a fact to quote.
const QUOTE_LENGTH: usize = 100;

/// How hard to look for a repair.
#[derive(Clone, Copy)]
struct Effort {
    /// Multiplies the budget of each trial.
    trial: u32,
    /// The work of all of them together.
    total: u64,
}

impl Effort {
    /// The verdict waits for this help, so `--effort` does not lengthen it.
    const UNASKED: Self = Self { trial: 1, total: budget::REPAIR };

    fn wanted(effort: u32) -> Self {
        Self { trial: effort, total: budget::WANTED_REPAIR * u64::from(effort) }
    }
}

pub(super) fn diagnostics(
    spec: &Spec,
    outline: &Outline,
    outcomes: &[Outcome],
    options: &Options,
) -> Vec<Diagnostic> {
    let steps = outline.steps.iter().filter_map(|leaf| match &leaf.needs {
        Needs::Obligations(own) => Some((leaf, own.clone())),
        _ => None,
    });
    let has_failed = |index: &usize| {
        matches!(
            outcomes[*index],
            Outcome::Failed(..) | Outcome::StillOpen(..) | Outcome::Unsupported(_)
        )
    };
    let failed: Vec<_> =
        steps.clone().filter_map(|(leaf, mut own)| Some((leaf, own.find(has_failed)?))).collect();
    let explained =
        failed.par_iter().enumerate().filter_map(|(rank, &(leaf, index))| match outcomes[index] {
            _ if spec.monitor.is_cancelled() => None,
            Outcome::Failed(_, Attempt { failure, .. }) => {
                let effort = match options.help_all {
                    true => Some(Effort::wanted(options.effort)),
                    false => (rank < cap::HELPED_STEPS).then_some(Effort::UNASKED),
                };
                let obligation = &outline.obligations[index];
                Some(interruptible(&spec.monitor, || {
                    explain(spec, outline, leaf, obligation, failure, effort)
                }))
            }
            Outcome::StillOpen(_, Attempt { failure, .. }) => {
                let known = diagnose(spec, outline, leaf, &outline.obligations[index], failure, 0);
                Some(
                    known
                        .label(leaf.span, "as in the last run; `tlacert prove` looks for a repair"),
                )
            }
            Outcome::Unsupported(what) => Some(unsupported(leaf, what)),
            _ => None,
        });
    let mut diagnostics: Vec<_> = explained.collect();
    if options.unused {
        let proofs = Proofs::of(spec);
        diagnostics.par_extend(steps.collect::<Vec<_>>().into_par_iter().filter_map(
            |(leaf, own)| {
                let derived = own.map(|index| {
                    Some((&outline.obligations[index], outcomes[index].derivation()?))
                });
                let derived = derived.collect::<Option<Vec<_>>>()?;
                interruptible(&spec.monitor, || unused::unused(&proofs, outline, leaf, &derived))
            },
        ));
    }
    diagnostics
}

pub fn unsupported(leaf: &Leaf, unsupported: Unsupported) -> Diagnostic {
    let message = format!("{} is not supported in a proof", unsupported.what);
    Diagnostic::error("tlacert::proof::unsupported", message)
        .label(leaf.span, "this step is not proved")
        .label(unsupported.span, "because of this")
        .help("state the step without it")
}

/// With an `effort` of 0, nothing is searched for.
pub fn diagnose(
    spec: &Spec,
    outline: &Outline,
    leaf: &Leaf,
    obligation: &Obligation,
    failure: Failure,
    effort: u32,
) -> Diagnostic {
    explain(spec, outline, leaf, obligation, failure, (effort > 0).then_some(Effort::UNASKED))
}

fn explain(
    spec: &Spec,
    outline: &Outline,
    leaf: &Leaf,
    obligation: &Obligation,
    failure: Failure,
    effort: Option<Effort>,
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
            "its formulas or numbers grow past the limit on size",
            "unfold fewer definitions in one step",
        ),
        Failure::Internal => (
            "tlacert::proof::internal",
            "the kernel refused the prover's derivation",
            "this is a fault in the prover: please report it, and split the step meanwhile",
        ),
    };
    let mut diagnostic = Diagnostic::error(code, "this step is not proved")
        .label(leaf.span, label)
        .label(obligation.goal.span, "the goal");
    let sequent = outline.sequent(obligation).ok();
    let mut help = advice.to_owned();
    if let (Some(sequent), Some(effort)) = (&sequent, effort)
        && failure != Failure::TooLarge
    {
        diagnostic.fixes.extend(repair(spec, outline, leaf, obligation, effort));
        help = match diagnostic.fixes.first() {
            Some(fix) => format!("it is proved by `{}`, which `prove --fix` writes", fix.title),
            None => reasons(spec, outline, obligation, sequent) + advice,
        };
    }
    let _ = write!(help, "\ngoal: {}\nusable facts:", quote(spec, obligation.goal.span));
    help += if obligation.hypotheses.is_empty() { " none" } else { "" };
    let earlier = obligation.hypotheses.iter().count().saturating_sub(cap::QUOTED_FACTS);
    if earlier > 0 {
        let _ = write!(help, "\n  ({earlier} earlier ones)");
    }
    for hypothesis in obligation.hypotheses.iter().skip(earlier) {
        let _ = write!(help, "\n  {}", quote(spec, hypothesis.formula.span));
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
    diagnostic.help(help)
}

fn repair(
    spec: &Spec,
    outline: &Outline,
    leaf: &Leaf,
    obligation: &Obligation,
    effort: Effort,
) -> Option<language::Fix> {
    let (fuller, proofs) = (outline.with_facts(spec), Proofs::of(spec));
    let step = outline.steps.iter().position(|other| std::ptr::eq(other, leaf))?;
    let index = outline.obligations.iter().position(|other| std::ptr::eq(other, obligation))?;
    // A cancelled outline may lack obligations.
    let trials = Trials::new(fuller, fuller.obligations.get(index)?, effort.total);
    let more = trials.citing(spec, step).smallest(&proofs, effort)?;
    proofs.citing(leaf.span, &more)
}

/// Lines that say why no citation helps.
fn reasons(spec: &Spec, outline: &Outline, obligation: &Obligation, sequent: &Sequent) -> String {
    let mut lines = String::new();
    if let Some(values) =
        counterexample(spec, outline, obligation, budget::COUNTEREXAMPLE, budget::EVALUATION)
    {
        lines += "the usable facts hold, and the goal is false";
        lines += if values.is_empty() { "\n" } else { ", when\n" };
        values.iter().for_each(|(name, value)| _ = writeln!(lines, "  {name} = {value}"));
        return lines;
    }
    if sequent.terms.level(sequent.goal) > Level::State {
        let hypotheses = Vec::from_iter(obligation.hypotheses.iter());
        for index in causes::not_always(sequent) {
            let fact = quote(spec, hypotheses[index].formula.span);
            let _ = writeln!(
                lines,
                "`{fact}` is needed always, but is or rests on an assumption about the present only"
            );
        }
    }
    if lines.is_empty() {
        causes::missing_memberships(sequent)
            .iter()
            .for_each(|formula| _ = writeln!(lines, "the usable facts may lack `{formula}`"));
    }
    let folded = Trials::new(outline, obligation, budget::CAUSE).folded(&[]);
    let proofs = Proofs::of(spec);
    let names: Vec<_> = folded.into_iter().filter_map(|citable| proofs.spelling(citable)).collect();
    if !names.is_empty() {
        let _ = writeln!(lines, "left opaque: {}", names.join(", "));
    }
    lines
}

fn quote(spec: &Spec, span: Span) -> String {
    let text = spec.sources.text(span).split_whitespace().collect::<Vec<_>>().join(" ");
    match text.char_indices().nth(QUOTE_LENGTH) {
        Some((end, _)) => format!("{} ...", &text[..end]),
        None => text,
    }
}
