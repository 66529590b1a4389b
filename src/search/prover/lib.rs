//! Untrusted. Searches for a derivation of each obligation, and says why when it finds none.

mod arithmetic;
mod attempts;
mod branch;
mod context;
mod counting;
mod cuts;
mod egraph;
mod equality;
mod grounding;
mod guesses;
mod help;
mod instances;
mod interrupt;
mod log;
mod matching;
mod members;
mod moves;
mod number;
mod outlook;
mod pool;
mod powers;
mod products;
mod reals;
mod recursion;
mod reuse;
pub mod sample;
mod sat;
mod schema;
mod sequences;
mod shape;
mod simplex;
mod statistics;
mod strategy;
mod tableau;
mod template;
mod temporal;
#[cfg(test)]
mod tests;
mod theory;
mod trigger;
mod tuning;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use attempts::Attempt;
use checker::Verdict;
use checker::obligation::{Leaf, Needs, Obligation, Outline, Unsupported};
use checker::proof;
use format::proof::Claim;
use format::{Certificate, Digest, Kind};
pub use help::{
    Citable, Proofs, body, counterexample, diagnose, failed_theorems, needless, realignment,
    unsupported,
};
use host::report::Report;
pub use interrupt::interruptible;
use kernel::Derivation;
use language::spec::Spec;
use language::{Diagnostic, Progress};
use reuse::Earlier;
pub use reuse::key;
pub use shape::{subterms, subterms_where};
use statistics::Statistics;
pub use strategy::{Failure, Reach, derive, derive_part, derive_within};
use strategy::{derive_counting, derive_within_counting};

pub struct Options<'a> {
    /// Prove only the step on this line.
    pub line: Option<u32>,
    /// Multiplies the budgets of the search, and with `help_all` those of a repair.
    pub effort: u32,
    /// What it proved, or failed to prove with as much effort, is not searched for.
    pub earlier: Option<&'a Certificate>,
    /// Look for a repair of every failed step, and not only of the first few.
    pub help_all: bool,
    /// Report what proved steps cite, but do not need.
    pub unused: bool,
    /// Make one short attempt on each step, with this much work, and explain no failure.
    pub budget: Option<u64>,
    /// Report the work of each technique.
    pub statistics: bool,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            line: None,
            effort: 1,
            earlier: None,
            help_all: false,
            unused: false,
            budget: None,
            statistics: false,
        }
    }
}

enum Outcome {
    Reused(Derivation),
    Found(Derivation),
    /// With the key of the sequent.
    Failed(Digest, Attempt),
    /// It failed in an earlier run, and was not searched for in this one.
    StillOpen(Digest, Attempt),
    Unsupported(Unsupported),
    Skipped,
}

impl Outcome {
    fn derivation(&self) -> Option<&Derivation> {
        match self {
            Self::Reused(derivation) | Self::Found(derivation) => Some(derivation),
            _ => None,
        }
    }

    fn failed_attempt(&self) -> Option<(Digest, Attempt)> {
        match *self {
            Self::Failed(key, attempt) | Self::StillOpen(key, attempt) => Some((key, attempt)),
            _ => None,
        }
    }
}

pub fn prove(spec: &Spec, options: &Options) -> (Report, Option<Certificate>) {
    let outline = Outline::of(spec);
    // What was cut short shows nothing: neither an outline, nor a search that seems to have failed.
    let cancelled = || Some((Report::failure(Verdict::Limit, spec.monitor.cancellation()?), None));
    if let Some(cancelled) = cancelled() {
        return cancelled;
    }
    let wanted = match options.line.map(|line| obligations_on(spec, &outline, line)) {
        None => 0..outline.obligations.len(),
        Some(Ok(wanted)) => wanted,
        Some(Err(diagnostic)) => return (Report::failure(Verdict::Usage, diagnostic), None),
    };
    let earlier =
        options.earlier.map(|earlier| Earlier::of(earlier, &spec.monitor)).unwrap_or_default();
    let effort = options.effort;
    let attempt =
        |(index, obligation): (usize, &Obligation), statistics: &mut Statistics| match wanted
            .contains(&index)
            .then(|| outline.sequent(obligation))
        {
            None => Outcome::Skipped,
            Some(Err(unsupported)) => Outcome::Unsupported(unsupported),
            Some(Ok(sequent)) => earlier.outcome(&sequent, effort).unwrap_or_else(|| {
                let derived = match options.budget {
                    Some(budget) => derive_within_counting(&sequent, budget, statistics),
                    None => derive_counting(&sequent, effort, statistics),
                };
                match derived {
                    Ok(derivation) => Outcome::Found(derivation),
                    Err(failure) => Outcome::Failed(key(&sequent), Attempt { effort, failure }),
                }
            }),
        };
    let (monitor, done, total) = (&spec.monitor, AtomicUsize::new(0), outline.obligations.len());
    let statistics = Mutex::new(Statistics::default());
    let watched = |job| {
        if monitor.is_cancelled() {
            return Outcome::Skipped;
        }
        let mut own = Statistics::default();
        let outcome = interruptible(monitor, || attempt(job, &mut own));
        statistics.lock().unwrap_or_else(PoisonError::into_inner).add(&own);
        monitor.report(Progress::Proving { done: done.fetch_add(1, Relaxed) + 1, total });
        outcome
    };
    let outcomes: Vec<Outcome> =
        outline.obligations.par_iter().with_max_len(1).enumerate().map(watched).collect();
    if let Some(cancelled) = cancelled() {
        return cancelled;
    }

    let claim = Claim { line: options.line };
    let proved: Vec<bool> = outcomes.iter().map(|outcome| outcome.derivation().is_some()).collect();
    let mut report = Report::from(proof::report(spec, &outline, &claim, &proved));
    checker::library::link(&mut report);
    if options.budget.is_none() {
        report.diagnostics.extend(help::diagnostics(spec, &outline, &outcomes, options));
    }
    if let Some(cancelled) = cancelled() {
        return cancelled;
    }
    let count = |is: fn(&&Outcome) -> bool| outcomes.iter().filter(is).count().into();
    report.details.extend([
        ("reused", count(|outcome| matches!(outcome, Outcome::Reused(_) | Outcome::StillOpen(..)))),
        ("searched", count(|outcome| matches!(outcome, Outcome::Found(_) | Outcome::Failed(..)))),
    ]);
    if options.statistics {
        let statistics = statistics.into_inner().unwrap_or_else(PoisonError::into_inner);
        report.notes.push(statistics.table());
        report.details.insert("statistics", statistics.json());
    }

    let mut sections = evidence::derivation_sections(
        &outcomes.iter().map(Outcome::derivation).collect::<Vec<_>>(),
    );
    sections.push(evidence::section(Kind::ProofClaim, &claim));
    sections
        .extend(attempts::section(&outcomes.iter().filter_map(Outcome::failed_attempt).collect()));
    (report, Some(evidence::certificate(spec, None, sections)))
}

/// The one of `steps` whose proof, or failing that whose goal, is on `line`.
pub fn step_on<'a>(
    spec: &Spec,
    mut steps: impl Iterator<Item = &'a Leaf> + Clone,
    line: u32,
) -> Option<&'a Leaf> {
    let covers = |span: language::source::Span| {
        let first = spec.sources.position(span).0;
        (first..=first + spec.sources.text(span).matches('\n').count() as u32).contains(&line)
    };
    steps.clone().find(|step| covers(step.span)).or_else(|| steps.find(|it| covers(it.statement)))
}

fn obligations_on(
    spec: &Spec,
    outline: &Outline,
    line: u32,
) -> Result<std::ops::Range<usize>, Diagnostic> {
    let own = |step: &Leaf| match &step.needs {
        Needs::Obligations(own) => Some(own.clone()),
        _ => None,
    };
    let found = step_on(spec, outline.steps.iter().filter(|step| own(step).is_some()), line);
    found.and_then(own).ok_or_else(|| {
        Diagnostic::error(
            "tlacert::usage::line",
            format!("there is no step to prove on line {line}"),
        )
        .help("give the line of a BY or an OBVIOUS, or of the step that it proves")
    })
}
