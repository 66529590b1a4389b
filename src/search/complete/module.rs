//! Untrusted. Mends all the proofs of a module: by a repair where one is known, and else anew.

use std::fmt::Write;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Completion, Options, Shortfall, complete, mark, verify};
use checker::obligation::{Label, Leaf, Needs, Outline};
use checker::{Conclusion, StepStatus};
use language::source::Span;
use language::spec::{FactId, Spec};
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
    /// They do not overlap. Each writes a proof, or removes the mark above the one before it.
    pub fixes: Vec<Fix>,
    /// How many of them are whole proofs.
    pub proofs: usize,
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
        let marks = self.fixes.iter().filter(|it| it.text.is_empty());
        let removed: usize = marks.map(|it| spec.sources.text(it.span).lines().count()).sum();
        let first = spec.sources.position(fix.span).0 - removed as u32;
        Some(first + fix.text.lines().position(is_leaf)? as u32)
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
    let about_proofs = found.diagnostics.iter().filter(|it| it.code.starts_with("tlacert::proof"));
    let suggested = Vec::from_iter(about_proofs.filter_map(|diagnostic| {
        let fix = diagnostic.fixes.first()?;
        Some((targets.iter().find(|(_, leaf)| leaf.span == fix.span)?.0, fix))
    }));
    mend_each(spec, &outline, &targets, &suggested, wanted.line.is_some(), options)
}

/// Writes each proof in `extent` that fails, is omitted or is missing. `None` if the work is cancelled.
pub fn mend_within(spec: &Spec, extent: Span, options: Options) -> Option<Mended> {
    let outline = Outline::of(spec);
    let is_target = |(_, leaf): &(usize, &Leaf)| {
        verify::is_within(leaf, extent) && !verify::is_proved(spec, &outline, leaf, options.effort)
    };
    let targets: Vec<_> = outline.steps.par_iter().enumerate().filter(is_target).collect();
    let suggest = |&(index, leaf): &(usize, &Leaf)| {
        let fix = suggestions(spec, &outline, leaf).into_iter().find(|it| it.span == leaf.span)?;
        Some((index, fix))
    };
    let suggested: Vec<_> = targets.par_iter().with_max_len(1).filter_map(suggest).collect();
    let suggested = Vec::from_iter(suggested.iter().map(|(index, fix)| (*index, fix)));
    mend_each(spec, &outline, &targets, &suggested, true, options)
}

/// The citations that might be added to a leaf whose goal is not proved.
fn suggestions(spec: &Spec, outline: &Outline, leaf: &Leaf) -> Vec<Fix> {
    let Some(goal) = verify::obligations(outline, leaf).and_then(<[_]>::last) else {
        return Vec::new();
    };
    let diagnose = || prover::diagnose(spec, outline, leaf, goal, prover::Failure::Saturated, 1);
    prover::interruptible(&spec.monitor, diagnose).fixes
}

/// If the run `is_partial`, nothing is known yet of the leaves other than the `targets`.
fn mend_each(
    spec: &Spec,
    outline: &Outline,
    targets: &[(usize, &Leaf)],
    suggested: &[(usize, &Fix)],
    is_partial: bool,
    options: Options,
) -> Option<Mended> {
    let mut run = Run {
        spec,
        outline,
        options,
        repairs: repairs(spec, outline, suggested, options.effort),
        open: targets.iter().map(|(_, leaf)| leaf.span).collect(),
        revived: false,
    };
    let (mut mended, mut checked) = (Mended::default(), FxHashSet::default());
    // In the order of the text, so that the fate of all that a proof may cite is known.
    for (done, &(index, leaf)) in targets.iter().enumerate() {
        spec.monitor.report(Progress::Proving { done, total: targets.len() });
        let mut completion = run.proof(index);
        while is_partial
            && let Some(fix) = completion.as_ref().and_then(|it| it.fix.as_ref())
            && run.finds_failure_under(fix, &mut checked)
        {
            completion = run.proof(index);
        }
        let Some(completion) = completion else { continue };
        match completion.shortfall {
            None => {
                mended.proofs += 1;
                run.open.remove(&leaf.span);
                run.revived |= matches!(leaf.needs, Needs::Obligations(_));
            }
            Some(shortfall) => {
                mended.outlines += usize::from(completion.fix.is_some());
                let warning = unfinished(leaf.statement, &shortfall, completion.fix.is_some());
                mended.diagnostics.push(warning);
            }
        }
        if !completion.contradictory.is_empty() {
            mended.diagnostics.push(contradiction(leaf.statement, &completion.contradictory));
        }
        if let Some(fix) = completion.fix {
            mended.fixes.extend([fix].into_iter().chain(mark::removal(spec, leaf)));
        }
    }
    for (span, _) in mended.diagnostics.iter_mut().flat_map(|warning| &mut warning.labels) {
        let start = verify::moved(*span, &mended.fixes);
        *span = Span { start, end: start + (span.end - span.start), ..*span };
    }
    (!spec.monitor.is_cancelled()).then_some(mended)
}

struct Run<'a> {
    spec: &'a Spec,
    outline: &'a Outline,
    options: Options,
    /// By the index of the leaf.
    repairs: FxHashMap<usize, Repair>,
    /// The leaves that have failed or have been tried in vain, and those yet to be tried.
    open: FxHashSet<Span>,
    /// Whether a leaf has been mended whose theorem the suggested repairs could not cite.
    revived: bool,
}

struct Repair {
    fix: Fix,
    /// The facts that it adds to the `BY`.
    added: Vec<FactId>,
}

impl Run<'_> {
    /// A repair of the leaf at `index`, or else a new proof. Neither cites a failed theorem anew.
    fn proof(&self, index: usize) -> Option<Completion> {
        let (spec, outline, leaf) = (self.spec, self.outline, &self.outline.steps[index]);
        let failed = prover::failed_theorems(spec, outline, |it| self.open.contains(&it.span));
        let accepted = |repair: &Repair| {
            repair.added.iter().all(|fact| !failed.contains(fact)).then(|| Completion {
                fix: Some(repair.fix.clone()),
                shortfall: None,
                contradictory: Vec::new(),
            })
        };
        if let Some(completion) = self.repairs.get(&index).and_then(accepted) {
            return Some(completion);
        }
        // An outline of an outline's open leaf would make the same splits again.
        let is_marked = mark::above(spec, leaf).is_some();
        let options = Options { outline: self.options.outline && !is_marked, ..self.options };
        let mut completion = complete(spec, leaf, &failed, options)?;
        if let Some(shortfall) = &mut completion.shortfall {
            if let Some(late) = self.late_repair(index).as_ref().and_then(accepted) {
                return Some(late);
            }
            if is_marked {
                *shortfall = Shortfall {
                    is_out_of_budget: shortfall.is_out_of_budget,
                    ..Default::default()
                };
            }
        }
        Some(completion)
    }

    /// One that may cite the theorems that have been mended since `prove` looked for one.
    fn late_repair(&self, index: usize) -> Option<Repair> {
        let (spec, outline, leaf) = (self.spec, self.outline, &self.outline.steps[index]);
        let fix = self.revived.then(|| suggestions(spec, outline, leaf))?.pop()?;
        repairs(spec, outline, &[(index, &fix)], self.options.effort).remove(&index)
    }

    /// Proves the theorems that `fix` rests on, which a run for one line has not done. The `checked`
    /// ones are passed over. Tells whether a leaf has failed, and is now open.
    fn finds_failure_under(&mut self, fix: &Fix, checked: &mut FxHashSet<FactId>) -> bool {
        let (spec, outline, effort) = (self.spec, self.outline, self.options.effort);
        let Some(edited) = verify::edited(spec, &[(fix.span, fix.text.clone())]) else {
            return false;
        };
        let (after, new) =
            (Outline::of(&edited), fix.span.start..fix.span.start + fix.text.len() as u32);
        let is_new = |it: &&Leaf| it.span.source == fix.span.source && new.contains(&it.span.start);
        let mut pending =
            Vec::from_iter(after.steps.iter().filter(is_new).flat_map(|it| facts(&after, it)));
        let mut leaves = Vec::new();
        while let Some(fact) = pending.pop() {
            let fact = spec
                .facts
                .get(fact.index())
                .and_then(|it| it.instance.as_ref())
                .map_or(fact, |it| it.original);
            if let Some(theorem) = outline.theorems.iter().find(|it| it.fact == fact)
                && checked.insert(fact)
            {
                pending.extend(&theorem.rests_on.facts);
                leaves.extend(theorem.rests_on.steps.iter().map(|&step| &outline.steps[step]));
            }
        }
        let fails = |leaf: &&Leaf| {
            matches!(leaf.needs, Needs::Obligations(_))
                && !verify::is_proved(spec, outline, leaf, effort)
        };
        let failed: Vec<_> = leaves.into_par_iter().with_max_len(1).filter(fails).collect();
        self.open.extend(failed.iter().map(|leaf| leaf.span));
        !failed.is_empty()
    }
}

/// The module's facts that are usable at `leaf`.
fn facts(outline: &Outline, leaf: &Leaf) -> Vec<FactId> {
    let own = verify::obligations(outline, leaf).unwrap_or_default();
    let names = own.iter().flat_map(|it| it.hypotheses.iter()).filter_map(|it| it.name);
    names.filter_map(|name| if let Label::Fact(id) = name { Some(id) } else { None }).collect()
}

/// Those of the `suggested` repairs that prove their leaves once they are written.
fn repairs(
    spec: &Spec,
    before: &Outline,
    suggested: &[(usize, &Fix)],
    effort: u32,
) -> FxHashMap<usize, Repair> {
    let edits = Vec::from_iter(suggested.iter().map(|(_, fix)| (fix.span, fix.text.clone())));
    let Some(spec) = (!edits.is_empty()).then(|| verify::edited(spec, &edits)).flatten() else {
        return FxHashMap::default();
    };
    let after = Outline::of(&spec);
    let repair = |&(index, fix): &(usize, &Fix)| {
        let leaf =
            after.steps.get(index).filter(|it| verify::is_proved(&spec, &after, it, effort))?;
        let (old, mut added) = (facts(before, &before.steps[index]), facts(&after, leaf));
        added.retain(|fact| !old.contains(fact));
        Some((index, Repair { fix: fix.clone(), added }))
    };
    suggested.par_iter().with_max_len(1).filter_map(repair).collect()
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
