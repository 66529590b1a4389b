//! Untrusted. The proofs of one open module: what is known of each step, and what to try next.
//!
//! An outcome is kept under the hash of its sequent, so it outlives every edit that leaves the
//! sequent alone. `Ok` comes only from `prover::derive`, which has had the kernel check it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::diagnostics::{self, Placed};
use super::files::Files;
use super::status::{Status, Tally};
use super::structure::Part;
use checker::obligation::{Leaf, Needs, Outline, Unsupported};
use checker::proof;
use format::Digest;
use format::proof::Claim;
use language::source::Span;
use language::spec::Spec;
use language::{Diagnostic, Severity};
use notation::formula::{Printer, unfolded};
use prover::Failure;

/// How many outcomes are kept beyond those that the text needs, for the sake of an undo.
const SPARE_OUTCOMES: usize = 4096;

/// The obligations of one version of a module.
pub(super) struct Plan {
    pub(super) spec: Arc<Spec>,
    pub(super) outline: Outline,
    /// Parallel to the obligations.
    keys: Vec<Result<Digest, Unsupported>>,
    /// The leaves in the order of the text.
    order: Vec<usize>,
    omissions: Vec<Diagnostic>,
}

impl Plan {
    pub(super) fn of(spec: Arc<Spec>, stop: &language::Monitor) -> Option<Self> {
        let outline = Outline::of(&spec);
        let keys = outline.obligations.iter().map(|obligation| {
            let key = || outline.sequent(obligation).map(|sequent| prover::key(&sequent));
            (!stop.is_cancelled()).then(key)
        });
        let keys: Vec<_> = keys.collect::<Option<_>>()?;
        let mut order = Vec::from_iter(0..outline.steps.len());
        order.sort_by_key(|&leaf| outline.steps[leaf].statement.start);
        // A module that only states theorems, as many specifications do, is not an unfinished proof.
        let mut omissions = Vec::new();
        if outline.steps.iter().any(|leaf| !matches!(leaf.needs, Needs::Missing)) {
            let claim = Claim { line: None };
            let found = proof::report(&spec, &outline, &claim, &vec![true; keys.len()]).diagnostics;
            let advice = |it| Diagnostic { severity: Severity::Advice, help: None, ..it };
            omissions.extend(found.into_iter().map(advice));
        }
        Some(Self { spec, outline, keys, order, omissions })
    }

    fn obligations(&self, leaf: usize) -> Range<usize> {
        match &self.outline.steps[leaf].needs {
            Needs::Obligations(own) => own.clone(),
            Needs::Omitted | Needs::Missing => 0..0,
        }
    }

    pub(super) fn leaves_in(&self, span: Span) -> &[usize] {
        let first_from = |offset| {
            self.order.partition_point(|&leaf| self.outline.steps[leaf].statement.start < offset)
        };
        &self.order[first_from(span.start)..first_from(span.end)]
    }

    pub(super) fn derive(&self, obligation: usize) -> Result<(), Failure> {
        let sequent = self.outline.sequent(&self.outline.obligations[obligation]);
        prover::derive(&sequent.map_err(|_| Failure::Internal)?, 1).map(drop)
    }

    /// With no effort it says why at once, and with some it searches for a remedy.
    pub(super) fn diagnose(&self, failed: Failed, effort: u32) -> Diagnostic {
        let Self { spec, outline, .. } = self;
        let (leaf, obligation) =
            (&outline.steps[failed.leaf], &outline.obligations[failed.obligation]);
        match failed.cause {
            Ok(failure) => prover::diagnose(spec, outline, leaf, obligation, failure, effort),
            Err(unsupported) => prover::unsupported(leaf, unsupported),
        }
    }

    pub(super) fn sequent_text(&self, obligation: usize) -> String {
        let (obligation, printer) =
            (&self.outline.obligations[obligation], Printer::new(&self.outline.terms));
        let facts: Vec<_> =
            obligation.hypotheses.iter().map(|it| printer.formula(&it.formula)).collect();
        let lines = [
            ("ASSUME", facts.join(",\n       ")),
            ("PROVE", printer.formula(&obligation.goal)),
            ("DEF", unfolded(&self.outline, obligation).join(", ")),
        ];
        let lines = lines.iter().filter(|(_, text)| !text.is_empty());
        lines.map(|(keyword, text)| format!("{keyword:<7}{text}")).collect::<Vec<_>>().join("\n")
    }
}

/// The first obligation of a leaf that is not proved.
#[derive(Clone, Copy)]
pub(super) struct Failed {
    pub(super) leaf: usize,
    obligation: usize,
    cause: Result<Failure, Unsupported>,
}

#[derive(Clone, Copy)]
pub(super) enum Task {
    Derive(Digest, usize),
    Advise(Failed),
}

struct Explanation {
    failed: Failed,
    diagnostic: Diagnostic,
    placed: Option<Placed>,
    /// No search for a remedy is left to do.
    is_final: bool,
}

#[derive(Default)]
pub(super) struct Proofs {
    /// Absent while the module has errors, and for a moment after each edit.
    pub(super) plan: Option<Arc<Plan>>,
    outcomes: FxHashMap<Digest, Result<(), Failure>>,
    /// By leaf.
    explanations: BTreeMap<usize, Explanation>,
    omissions: Vec<Placed>,
}

impl Proofs {
    pub(super) fn forget_plan(&mut self) {
        *self = Self { outcomes: std::mem::take(&mut self.outcomes), ..Self::default() };
    }

    pub(super) fn adopt(&mut self, files: &Files, plan: Plan) {
        if self.outcomes.len() > plan.keys.len() + SPARE_OUTCOMES {
            let needed: FxHashSet<_> = plan.keys.iter().flatten().collect();
            self.outcomes.retain(|key, _| needed.contains(key));
        }
        self.omissions = plan.omissions.iter().filter_map(|it| place(files, &plan, it)).collect();
        self.plan = Some(Arc::new(plan));
        self.explain_failures(files);
    }

    pub(super) fn record(&mut self, files: &Files, key: Digest, outcome: Result<(), Failure>) {
        self.outcomes.insert(key, outcome);
        self.explain_failures(files);
    }

    /// `advice` is absent if the search for it broke down.
    pub(super) fn advise(&mut self, files: &Files, leaf: usize, advice: Option<Diagnostic>) {
        let (Some(plan), Some(known)) = (&self.plan, self.explanations.get_mut(&leaf)) else {
            return;
        };
        known.is_final = true;
        if let Some(advice) = advice {
            (known.placed, known.diagnostic) = (place(files, plan, &advice), advice);
        }
    }

    fn explain_failures(&mut self, files: &Files) {
        let Some(plan) = &self.plan else { return };
        for leaf in 0..plan.outline.steps.len() {
            let unproved = plan.obligations(leaf).map(|it| (it, self.outcome(plan, it)));
            if let Some((obligation, Some(Err(cause)))) =
                { unproved }.find(|(_, outcome)| !matches!(outcome, Some(Ok(()))))
            {
                self.explanations.entry(leaf).or_insert_with(|| {
                    let failed = Failed { leaf, obligation, cause };
                    let diagnostic = plan.diagnose(failed, 0);
                    let placed = place(files, plan, &diagnostic);
                    Explanation { failed, diagnostic, placed, is_final: cause.is_err() }
                });
            }
        }
    }

    fn outcome(
        &self,
        plan: &Plan,
        obligation: usize,
    ) -> Option<Result<(), Result<Failure, Unsupported>>> {
        match &plan.keys[obligation] {
            Ok(key) => self.outcomes.get(key).map(|outcome| outcome.map_err(Ok)),
            Err(unsupported) => Some(Err(Err(*unsupported))),
        }
    }

    pub(super) fn failures(&self) -> impl Iterator<Item = &Diagnostic> {
        self.explanations.values().map(|explanation| &explanation.diagnostic)
    }

    pub(super) fn failed_leaves(&self) -> Vec<usize> {
        self.explanations.keys().copied().collect()
    }

    pub(super) fn placed(&self) -> impl Iterator<Item = &Placed> {
        self.explanations.values().flat_map(|it| &it.placed).chain(&self.omissions)
    }

    /// The open obligation nearest the cursor, or when there is none, the nearest failure.
    pub(super) fn next(&self, cursor: u32, running: &[Task]) -> Option<Task> {
        let plan = self.plan.as_ref()?;
        let distance = |leaf: usize| {
            let Leaf { statement, span, .. } = plan.outline.steps[leaf];
            statement.start.saturating_sub(cursor).max(cursor.saturating_sub(span.end))
        };
        let open = (0..plan.outline.steps.len()).filter_map(|leaf| {
            let mut own = plan.obligations(leaf).filter_map(|it| Some((plan.keys[it].ok()?, it)));
            let (key, obligation) =
                own.find(|(key, _)| !self.outcomes.contains_key(key) && !derives(running, key))?;
            Some((distance(leaf), Task::Derive(key, obligation)))
        });
        let advises =
            |leaf| running.iter().any(|it| matches!(it, Task::Advise(f) if f.leaf == leaf));
        let unadvised =
            self.explanations.iter().filter(|&(&leaf, it)| !it.is_final && !advises(leaf));
        let unadvised = unadvised.map(|(&leaf, it)| (distance(leaf), Task::Advise(it.failed)));
        let nearest = open.min_by_key(|(distance, _)| *distance);
        nearest.or(unadvised.min_by_key(|(distance, _)| *distance)).map(|(_, task)| task)
    }

    pub(super) fn progress(&self, running: &[Task]) -> Option<Progress<'_>> {
        let plan = self.plan.as_deref()?;
        let status =
            |(obligation, key): (usize, &Result<Digest, _>)| match self.outcome(plan, obligation) {
                Some(Ok(())) => Status::Proved,
                Some(Err(_)) => Status::Failed,
                None if key.as_ref().is_ok_and(|key| derives(running, key)) => Status::Progress,
                None => Status::Pending,
            };
        let obligations: Vec<_> = plan.keys.iter().enumerate().map(status).collect();
        let leaves = plan.outline.steps.iter().map(|leaf| match &leaf.needs {
            Needs::Obligations(own) => Status::worst(obligations[own.clone()].iter().copied()),
            Needs::Omitted => Status::Omitted,
            Needs::Missing => Status::Missing,
        });
        let leaves: Vec<_> = leaves.collect();
        let mut theorems = FxHashMap::default();
        for theorem in &plan.outline.theorems {
            let used =
                theorem.rests_on.facts.iter().filter_map(|&it| theorems.get(&plan.spec[it].span));
            let own = theorem.rests_on.steps.iter().map(|&leaf| &leaves[leaf]);
            let status = Status::worst(own.chain(used).copied());
            theorems.insert(plan.spec[theorem.fact].span, status);
        }
        Some(Progress { plan, proofs: self, obligations, leaves, theorems })
    }
}

fn derives(running: &[Task], key: &Digest) -> bool {
    running.iter().any(|task| matches!(task, Task::Derive(own, _) if own == key))
}

fn place(files: &Files, plan: &Plan, diagnostic: &Diagnostic) -> Option<Placed> {
    let spec = &plan.spec;
    diagnostics::place(files, &spec.sources, spec[spec.root].span.source, diagnostic)
}

/// The status of everything in a plan, at one moment.
pub(super) struct Progress<'p> {
    pub(super) plan: &'p Plan,
    proofs: &'p Proofs,
    pub(super) obligations: Vec<Status>,
    leaves: Vec<Status>,
    /// By statement. A theorem is no better than the theorems of this module that it uses.
    theorems: FxHashMap<Span, Status>,
}

impl Progress<'_> {
    /// Nothing for a part that needs no proof.
    pub(super) fn of_part(&self, part: &Part) -> Option<Status> {
        let own = self.plan.leaves_in(part.extent).iter().map(|&leaf| self.leaves[leaf]);
        self.theorems.get(&part.statement).copied().or(own.max())
    }

    pub(super) fn leaves_in(&self, span: Span) -> impl Iterator<Item = (&Leaf, Status)> {
        let own = self.plan.leaves_in(span).iter();
        own.map(|&leaf| (&self.plan.outline.steps[leaf], self.leaves[leaf]))
    }

    pub(super) fn tally(&self, span: Span) -> Tally {
        self.plan.leaves_in(span).iter().map(|&leaf| self.leaves[leaf]).collect()
    }

    /// Not those of the steps under it.
    pub(super) fn own_obligations(&self, part: &Part) -> impl Iterator<Item = usize> {
        self.plan.leaves_in(part.statement).iter().flat_map(|&leaf| self.plan.obligations(leaf))
    }

    pub(super) fn reason(&self, obligation: usize) -> Option<&Diagnostic> {
        let mut explanations = self.proofs.explanations.values();
        explanations.find(|it| it.failed.obligation == obligation).map(|it| &it.diagnostic)
    }
}
