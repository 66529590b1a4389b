//! Untrusted. Mends all the proofs of a module: by a repair where one is known, and else anew.

use std::fmt::Write;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::{Options, Shortfall, complete, verify};
use checker::obligation::{Leaf, Needs, Outline};
use checker::{Conclusion, StepStatus};
use language::source::Span;
use language::spec::Spec;
use language::{Diagnostic, Fix, Progress};

/// Which steps get a proof, besides those that have failed.
#[derive(Clone, Copy, Default)]
pub struct Wanted {
    /// Only the step on this line.
    pub line: Option<u32>,
    /// Also those whose proof is omitted or missing.
    pub missing: bool,
}

#[derive(Default)]
pub struct Mended {
    /// They do not overlap.
    pub fixes: Vec<Fix>,
    /// How many of them are outlines.
    pub outlines: usize,
    /// One for each proof that is not finished, or rests on a contradiction. They point into the text
    /// with the fixes.
    pub diagnostics: Vec<Diagnostic>,
}

impl Mended {
    /// The line of the first `BY` or `OBVIOUS` that the first fix writes into `spec`, once it is made.
    pub fn line_of_first_leaf(&self, spec: &Spec) -> Option<u32> {
        let fix = self.fixes.first()?;
        let is_leaf =
            |line: &str| ["BY ", "OBVIOUS"].iter().any(|it| line.trim_start().starts_with(it));
        Some(spec.sources.position(fix.span).0 + fix.text.lines().position(is_leaf)? as u32)
    }
}

/// `found` is what `prove` has said of `spec`, with its repairs. `None` if the work is cancelled.
pub fn mend(spec: &Spec, found: &Conclusion, wanted: Wanted, options: Options) -> Option<Mended> {
    let outline = Outline::of(spec);
    let chosen = wanted.line.map(|line| prover::step_on(spec, outline.steps.iter(), line));
    let is_target = |(index, leaf): &(usize, &Leaf)| {
        chosen.is_none_or(|chosen| chosen.is_some_and(|it| std::ptr::eq(it, *leaf)))
            && match leaf.needs {
                Needs::Obligations(_) => {
                    found.steps.get(*index).is_some_and(|it| it.status == StepStatus::Failed)
                }
                Needs::Omitted | Needs::Missing => wanted.missing,
            }
    };
    let targets = Vec::from_iter(outline.steps.iter().enumerate().filter(is_target));
    let mut mended =
        Mended { fixes: repairs(spec, found, &targets, options.effort), ..Mended::default() };
    let mut open: FxHashSet<_> = targets.iter().map(|(_, leaf)| leaf.span).collect();
    mended.fixes.iter().for_each(|fix| _ = open.remove(&fix.span));
    let left = Vec::from_iter(targets.iter().map(|it| it.1).filter(|it| open.contains(&it.span)));
    for (done, &leaf) in left.iter().enumerate() {
        spec.monitor.report(Progress::Proving { done, total: left.len() });
        let failed = prover::failed_theorems(spec, &outline, |leaf| open.contains(&leaf.span));
        let Some(completion) = complete(spec, leaf, &failed, options) else { continue };
        match completion.shortfall {
            None => _ = open.remove(&leaf.span),
            Some(shortfall) => {
                mended.outlines += usize::from(completion.fix.is_some());
                let warning = unfinished(leaf.statement, &shortfall, completion.fix.is_some());
                mended.diagnostics.push(warning);
            }
        }
        if !completion.contradictory.is_empty() {
            mended.diagnostics.push(contradiction(leaf.statement, &completion.contradictory));
        }
        mended.fixes.extend(completion.fix);
    }
    mended.fixes.iter_mut().for_each(|fix| fix.span = with_mark(spec, fix.span));
    for (span, _) in mended.diagnostics.iter_mut().flat_map(|warning| &mut warning.labels) {
        *span = moved(*span, &mended.fixes);
    }
    (!spec.monitor.is_cancelled()).then_some(mended)
}

/// The repairs that `found` suggests, and that prove their steps once they are written.
fn repairs(spec: &Spec, found: &Conclusion, targets: &[(usize, &Leaf)], effort: u32) -> Vec<Fix> {
    let about_proofs = found.diagnostics.iter().filter(|it| it.code.starts_with("tlacert::proof"));
    let repairs = Vec::from_iter(about_proofs.filter_map(|diagnostic| {
        let fix = diagnostic.fixes.first()?;
        Some((targets.iter().find(|(_, leaf)| leaf.span == fix.span)?.0, fix))
    }));
    let edits = Vec::from_iter(repairs.iter().map(|(_, fix)| (fix.span, fix.text.clone())));
    let Some(spec) = (!edits.is_empty()).then(|| verify::edited(spec, &edits)).flatten() else {
        return Vec::new();
    };
    let outline = Outline::of(&spec);
    let holds = |&(index, _): &(usize, &Fix)| {
        outline.steps.get(index).is_some_and(|it| verify::is_proved(&spec, &outline, it, effort))
    };
    repairs.into_par_iter().with_max_len(1).filter(holds).map(|(_, fix)| fix.clone()).collect()
}

/// `span`, and any comment above it that an outline wrote to say that it is not proved.
fn with_mark(spec: &Spec, span: Span) -> Span {
    let before = &spec.sources.get(span.source).text[..span.start as usize];
    let (mut lines, mut start) = (before.rsplit('\n'), before.len());
    let Some(margin) = lines.next().filter(|margin| margin.trim().is_empty()) else { return span };
    for line in lines {
        start -= line.len() + 1;
        match line.trim_start().strip_prefix("\\* ") {
            Some(comment) if comment.starts_with(verify::MARK) && line.starts_with(margin) => {
                return Span { start: start as u32, ..span };
            }
            Some(value) if value.starts_with("  ") => {}
            _ => break,
        }
    }
    span
}

/// Where `span` is once the fixes are made. None of them is inside it.
fn moved(span: Span, fixes: &[Fix]) -> Span {
    let earlier = fixes.iter().filter(|fix| fix.span.end <= span.start);
    let start = earlier
        .fold(span.start, |at, fix| at + fix.text.len() as u32 - (fix.span.end - fix.span.start));
    Span { start, end: start + (span.end - span.start), ..span }
}

fn contradiction(statement: Span, facts: &[String]) -> Diagnostic {
    let message = "the new proof cites facts that contradict one another";
    let help =
        format!("`FALSE` follows from {}, and so does every other formula", facts.join(", "));
    Diagnostic::warning("tlacert::proof::contradiction", message)
        .label(statement, "for this")
        .help(help)
}

fn unfinished(statement: Span, shortfall: &Shortfall, is_written: bool) -> Diagnostic {
    let mut help = String::new();
    if shortfall.leaves > 1 {
        let _ = writeln!(
            help,
            "{} of the {} leaves of its outline are proved; the first open one is",
            shortfall.proved, shortfall.leaves
        );
        for statement in &shortfall.way {
            let _ = writeln!(help, "  {}", statement.replace('\n', "\n  "));
        }
    }
    if shortfall.is_out_of_budget {
        help += "the budget is spent, and `--effort` raises it\n";
    }
    help += match shortfall.leaves > 1 {
        _ if is_written => "the outline is written, and a comment marks each open leaf",
        true => "state a lemma or a stronger invariant for it; `--outline` writes the outline",
        false => "state a lemma for it, or write the first steps of its proof",
    };
    let diagnostic = Diagnostic::warning("tlacert::proof::unfinished", "no whole proof was found");
    diagnostic.label(statement, "for this").help(help)
}
