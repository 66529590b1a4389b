//! Untrusted. The diagnostic of a step that is not proved: its goal, the facts that were usable, and
//! a repair, a counterexample or the likely causes.

mod causes;
mod citations;
mod counterexample;
mod suggest;
mod unused;

use std::fmt::Write;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::attempts::Attempt;
use super::strategy::Failure;
use super::{Options, Outcome, interruptible};
use crate::tuning::{budget, cap};
use checker::obligation::{Leaf, Needs, Obligation, Outline, Unsupported};
pub use citations::{Citable, Proofs, realignment};
pub use counterexample::counterexample;
use kernel::Sequent;
use language::Diagnostic;
use language::expr::Level;
use language::source::Span;
use language::spec::{FactId, Spec};
use suggest::Trials;
pub use suggest::body;
pub use unused::needless;

/// Characters of a fact to quote.
const QUOTE_LENGTH: usize = 100;
/// Characters of the part of a goal that fails. Its end says most.
const PART_LENGTH: usize = 300;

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

    const NO_REPAIR: Self = Self { trial: 1, total: 0 };

    fn wanted(effort: u32) -> Self {
        Self { trial: effort, total: budget::WANTED_REPAIR * u64::from(effort) }
    }
}

/// What the rest of the run has shown.
#[derive(Default)]
struct Run {
    /// The repairs of other steps, the latest first.
    hints: Vec<Vec<Citable>>,
    /// No repair cites these, since they may well be false.
    failed: FxHashSet<FactId>,
}

/// The theorems that have a step for which `has_failed` holds, or that rest on such a theorem, and
/// the copies that instances make of them.
pub fn failed_theorems(
    spec: &Spec,
    outline: &Outline,
    has_failed: impl Fn(&Leaf) -> bool,
) -> FxHashSet<FactId> {
    let mut failed = FxHashSet::default();
    for theorem in &outline.theorems {
        let support = &theorem.rests_on;
        if support.steps.iter().any(|&step| has_failed(&outline.steps[step]))
            || support.facts.iter().any(|fact| failed.contains(fact))
        {
            failed.insert(theorem.fact);
        }
    }
    let copies = (0..spec.facts.len() as u32).map(FactId).filter(|&id| {
        spec[id].instance.as_ref().is_some_and(|instance| failed.contains(&instance.original))
    });
    let copies = Vec::from_iter(copies);
    failed.extend(copies);
    failed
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
    // A theorem that is just `OBVIOUS` mostly lacks a whole proof, which no repair finds.
    let is_bare = |leaf: &Leaf| {
        spec.sources.text(leaf.span) == "OBVIOUS"
            && outline.theorems.iter().any(|theorem| spec[theorem.fact].span == leaf.statement)
    };
    let explain_one = |rank: usize, (leaf, index): (&Leaf, usize), run: &Run| {
        let obligation = &outline.obligations[index];
        let (failure, effort) = match outcomes[index] {
            _ if spec.monitor.is_cancelled() => return None,
            Outcome::Failed(_, Attempt { failure, .. }) => match options.help_all {
                true if is_bare(leaf) => (failure, Some(Effort::UNASKED)),
                true => (failure, Some(Effort::wanted(options.effort))),
                false => (failure, (rank < cap::HELPED_STEPS).then_some(Effort::UNASKED)),
            },
            // The run before this one looked for a repair.
            Outcome::StillOpen(_, Attempt { failure, .. }) if options.help_all => {
                (failure, Some(Effort::NO_REPAIR))
            }
            Outcome::StillOpen(_, Attempt { failure, .. }) => {
                let known = diagnose(spec, outline, leaf, obligation, failure, 0);
                let label = "as in the last run; `tlacert prove` looks for a repair";
                return Some((known.label(leaf.span, label), None));
            }
            Outcome::Unsupported(what) => return Some((unsupported(leaf, what), None)),
            _ => return None,
        };
        Some(interruptible(&spec.monitor, || {
            explain(spec, outline, leaf, obligation, failure, effort, run)
        }))
    };
    // Neighbours mostly lack the same. Batches of fixed sizes keep that apart from the workers.
    let (mut diagnostics, mut run, mut done) = (Vec::new(), Run::default(), 0);
    run.failed = failed_theorems(
        spec,
        outline,
        |leaf| matches!(&leaf.needs, Needs::Obligations(own) if own.clone().any(|it| has_failed(&it))),
    );
    while done < failed.len() {
        let batch = done..failed.len().min(done + done.clamp(2, cap::HELP_BATCH));
        done = batch.end;
        let explained = batch.into_par_iter().filter_map(|at| explain_one(at, failed[at], &run));
        for (diagnostic, repair) in explained.collect::<Vec<_>>() {
            diagnostics.push(diagnostic);
            run.hints.retain(|hint| Some(hint) != repair.as_ref());
            run.hints.splice(..0, repair);
        }
    }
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
    let effort = (effort > 0).then_some(Effort::UNASKED);
    explain(spec, outline, leaf, obligation, failure, effort, &Run::default()).0
}

/// Also gives what the repair cites, if there is one.
fn explain(
    spec: &Spec,
    outline: &Outline,
    leaf: &Leaf,
    obligation: &Obligation,
    failure: Failure,
    effort: Option<Effort>,
    run: &Run,
) -> (Diagnostic, Option<Vec<Citable>>) {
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
    let (mut help, mut cited, mut part) = (advice.to_owned(), None, None);
    let goal = quote(spec, obligation.goal.span);
    if let (Some(sequent), Some(effort)) = (&sequent, effort)
        && failure != Failure::TooLarge
    {
        let proofs = Proofs::of(spec);
        cited = repair(spec, &proofs, outline, leaf, obligation, effort, run);
        diagnostic.fixes.extend(cited.as_ref().and_then(|more| proofs.citing(leaf.span, more)));
        help = match diagnostic.fixes.first() {
            Some(fix) => format!("it is proved by `{}`, which `prove --fix` writes", fix.title),
            None => reasons(spec, &proofs, outline, obligation, sequent) + advice,
        };
        // A goal that is one name may stand for pages.
        if cited.is_none() && (goal.ends_with(" ...") || !goal.contains(' ')) {
            part = causes::failing_part(sequent);
        }
    }
    let _ = write!(help, "\ngoal: {goal}");
    if let Some(part) = part {
        let cut = part.char_indices().nth_back(PART_LENGTH);
        let shown = cut.map_or(part.clone(), |(start, _)| format!("... {}", &part[start..]));
        let _ = write!(help, "\nthe part that fails: {shown}");
    }
    help += "\nusable facts:";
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
        names.filter(|name| suggest::body(name).is_some()).map(|name| &*name.label).collect();
    let _ = write!(
        help,
        "\nunfolded definitions: {}",
        if unfolded.is_empty() { "none".into() } else { unfolded.join(", ") }
    );
    for opaque in outline.opaque(obligation) {
        let _ = write!(help, "\n{} is not supported: {}", opaque.what, quote(spec, opaque.span));
    }
    (diagnostic.help(help), cited)
}

fn repair(
    spec: &Spec,
    proofs: &Proofs,
    outline: &Outline,
    leaf: &Leaf,
    obligation: &Obligation,
    effort: Effort,
    run: &Run,
) -> Option<Vec<Citable>> {
    let fuller = (effort.total > 0).then(|| outline.with_facts(spec))?;
    let step = outline.steps.iter().position(|other| std::ptr::eq(other, leaf))?;
    let index = outline.obligations.iter().position(|other| std::ptr::eq(other, obligation))?;
    // A cancelled outline may lack obligations.
    let trials = Trials::new(fuller, fuller.obligations.get(index)?, effort.total);
    trials.citing(spec, step, &run.failed).smallest(proofs, effort, &run.hints)
}

/// Lines that say why no citation helps.
fn reasons(
    spec: &Spec,
    proofs: &Proofs,
    outline: &Outline,
    obligation: &Obligation,
    sequent: &Sequent,
) -> String {
    let mut lines = String::new();
    if let Some(values) =
        counterexample(spec, outline, obligation, budget::COUNTEREXAMPLE, budget::EVALUATION)
    {
        lines += "the usable facts hold, and the goal is false";
        lines += if values.is_empty() { "\n" } else { ", when\n" };
        values.iter().for_each(|(name, value)| _ = writeln!(lines, "  {name} = {value}"));
        return lines;
    }
    // An action may well follow from a fact that holds always, and yet lack only a type.
    let level = sequent.terms.level(sequent.goal);
    let missing = causes::missing_memberships(sequent);
    if level == Level::Temporal || (level == Level::Action && missing.is_empty()) {
        let hypotheses = Vec::from_iter(obligation.hypotheses.iter());
        for index in causes::not_always(sequent) {
            let fact = quote(spec, hypotheses[index].formula.span);
            let _ = writeln!(
                lines,
                "`{fact}` is needed always, but is or rests on an assumption about the present only"
            );
        }
    }
    if !lines.is_empty() {
        return lines;
    }
    if !missing.is_empty() {
        return format!("it is proved if `{}` holds too\n", missing.join(" /\\ "));
    }
    let folded = Trials::new(outline, obligation, budget::CAUSE).folded(&[]);
    let names: Vec<_> = folded.into_iter().filter_map(|citable| proofs.spelling(citable)).collect();
    lines += "a short search found no repair, no counterexample and no missing type\n";
    if !names.is_empty() {
        let _ = writeln!(lines, "not unfolded: {}", names.join(", "));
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
