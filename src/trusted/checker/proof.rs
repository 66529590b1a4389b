//! Trusted. The certificate of a module's proofs, and its recheck.
//!
//! The claim is every theorem of the root module. The obligations come from the embedded sources, so
//! the certificate only says which of them it has a derivation for.

use std::collections::{BTreeMap, BTreeSet};

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use crate::obligation::{Needs, Outline};
use crate::{Assumed, Caveat, Conclusion, Step, StepStatus, Theorem, TheoremStatus, Verdict};
use format::proof::{Claim, OBLIGATIONS_PER_SECTION};
use format::{Certificate, Digest, Fault, Kind, Shard};
use kernel::Derivation;
use language::expr::Level;
use language::proof::FactKind;
use language::source::Span;
use language::spec::{FactId, Spec};
use language::{Diagnostic, Progress};

pub fn recheck(spec: &Spec, certificate: &Certificate, shard: Shard) -> Result<Conclusion, Fault> {
    let claim: Claim = certificate.only(Kind::ProofClaim)?.decode()?;
    if certificate.has(Kind::Notes) {
        // Only their hash matters, since the digest covers it.
        certificate.only(Kind::Notes)?.bytes()?;
    }
    let outline = Outline::of(spec);
    let proved = replay(spec, &outline, certificate, owned_by(shard))?;
    let mut report = report(spec, &outline, &claim, &proved);
    crate::library::link(&mut report);
    let failed = outline
        .steps
        .iter()
        .zip(&report.steps)
        .filter(|(_, step)| step.status == StepStatus::Failed);
    let unproved = failed.filter(|_| claim.line.is_none()).map(|(leaf, _)| {
        Diagnostic::error("tlacert::proof::unproved", "this step is not proved")
            .label(leaf.span, "the certificate has no derivation for it")
            .help("`tlacert prove` shows its goal and the facts that were usable")
    });
    report.diagnostics.extend(unproved.collect::<Vec<_>>());
    Ok(report)
}

pub(super) fn owned_by(shard: Shard) -> impl Fn(usize) -> bool {
    move |obligation| shard.owns(obligation / OBLIGATIONS_PER_SECTION)
}

/// Whether each obligation has a derivation. One that is wanted, and that the kernel refuses, is a fault.
pub(super) fn replay(
    spec: &Spec,
    outline: &Outline,
    certificate: &Certificate,
    is_wanted: impl Fn(usize) -> bool + Sync,
) -> Result<Vec<bool>, Fault> {
    // The outline, or a replay, may have been cut short.
    let heed = || if spec.monitor.is_cancelled() { Err(Fault::Cancelled) } else { Ok(()) };
    heed()?;
    let sections = certificate.sections(Kind::Derivations);
    let groups = outline.obligations.par_chunks(OBLIGATIONS_PER_SECTION);
    let miscounted = || Fault::unfounded("it does not have one entry for each obligation");
    if sections.len() != groups.len() {
        return Err(miscounted());
    }
    let (done, total) = (AtomicUsize::new(0), outline.obligations.len());
    let checked = groups.zip(sections).enumerate().map(|(unit, (obligations, section))| {
        heed()?;
        let derivations: Vec<Option<Derivation>> = section.decode()?;
        if derivations.len() != obligations.len() {
            return Err(miscounted());
        }
        let replayed = obligations.iter().zip(&derivations).zip(unit * OBLIGATIONS_PER_SECTION..);
        let replayed = replayed.filter(|&(_, index)| is_wanted(index));
        for (obligation, derivation) in replayed.filter_map(|((o, d), _)| Some((o, d.as_ref()?))) {
            let wrong = |why: &dyn std::fmt::Display| {
                let (line, _) = spec.sources.position(obligation.goal.span);
                Fault::unfounded(format!(
                    "the derivation of the goal on line {line} is wrong: {why}"
                ))
            };
            let mut sequent = outline.sequent(obligation).map_err(|why| wrong(&why.what))?;
            let monitor = spec.monitor.clone();
            sequent.terms.give_up_when(move |_| monitor.is_cancelled());
            let _: kernel::Theorem =
                kernel::check(sequent, derivation).map_err(|why| wrong(&why))?;
        }
        let done = done.fetch_add(obligations.len(), Relaxed) + obligations.len();
        spec.monitor.report(Progress::RecheckingProofs { done, total });
        Ok(derivations.iter().map(Option::is_some).collect())
    });
    let checked: Vec<Result<Vec<bool>, Fault>> = checked.collect();
    heed()?;
    Ok(checked.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
}

/// What is claimed and assumed, without checking it.
pub fn describe(spec: &Spec, certificate: &Certificate) -> Result<Conclusion, Fault> {
    let claim: Claim = certificate.only(Kind::ProofClaim)?.decode()?;
    let outline = Outline::of(spec);
    let mut described = Conclusion::new(Verdict::Ok, spec.sources.clone());
    let text = |fact: FactId| spec.sources.text(spec[fact].span).to_owned();
    described.claim =
        outline.theorems.iter().map(|t| crate::Claim::Theorem(text(t.fact))).collect();
    let assumed: BTreeSet<_> =
        outline.theorems.iter().flat_map(|theorem| &theorem.rests_on.facts).collect();
    let own: BTreeSet<_> = outline.theorems.iter().map(|theorem| &theorem.fact).collect();
    let foreign = assumed.difference(&own).copied();
    described.rests_on = foreign.map(|&fact| Caveat::Fact(text(fact))).collect();
    described.rests_on.extend(claim.line.map(Caveat::OneStep));
    Ok(described)
}

/// The statuses of the steps and the theorems, given which obligations are proved.
pub fn report(spec: &Spec, outline: &Outline, claim: &Claim, proved: &[bool]) -> Conclusion {
    let mut report = Conclusion::new(Verdict::Incomplete, spec.sources.clone());
    for leaf in &outline.steps {
        let status = match &leaf.needs {
            Needs::Obligations(own) if proved[own.clone()].iter().all(|&p| p) => StepStatus::Proved,
            Needs::Obligations(_) => StepStatus::Failed,
            Needs::Omitted => StepStatus::Omitted,
            Needs::Missing => StepStatus::Missing,
        };
        if claim.line.is_none() {
            report.diagnostics.extend(omission(leaf.span, status));
        }
        let (line, column) = spec.sources.position(leaf.span);
        report.steps.push(Step { module: spec[spec.root].name.to_string(), line, column, status });
    }

    let mut earlier: BTreeMap<FactId, (bool, BTreeSet<FactId>)> = BTreeMap::new();
    let mut texts = BTreeMap::new();
    for theorem in &outline.theorems {
        let steps = &theorem.rests_on.steps;
        let mut whole = steps.iter().all(|&step| report.steps[step].status == StepStatus::Proved);
        let mut trusted = BTreeSet::new();
        for fact in &theorem.rests_on.facts {
            match earlier.get(fact) {
                Some((proved, theirs)) => {
                    whole &= proved;
                    trusted.extend(theirs);
                }
                None => _ = trusted.insert(*fact),
            }
        }
        let assumes = trusted.iter().map(|&id| {
            let (fact, source) = (&spec[id], spec[id].span.source);
            let text = || Digest::of(spec.sources.get(source).text.as_bytes());
            Assumed {
                module: spec[fact.module].name.to_string(),
                name: name(spec, id),
                kind: fact.kind,
                statement: outline.statements[&id],
                hypothesis: fact.kind == FactKind::Assumption
                    && fact.statement.goal.level == Level::Constant,
                source: *texts.entry(source).or_insert_with(text),
            }
        });
        report.theorems.push(Theorem {
            name: name(spec, theorem.fact),
            status: if whole { TheoremStatus::Proved } else { TheoremStatus::Incomplete },
            statement: outline.statements[&theorem.fact],
            assumes: assumes.collect(),
        });
        earlier.insert(theorem.fact, (whole, trusted));
    }

    if claim.line.is_none() && report.count(StepStatus::Failed) == 0 {
        report.only_omissions = report.count(StepStatus::Proved) < report.steps.len();
        if !report.only_omissions {
            report.verdict = Verdict::Ok;
        }
    }
    report
}

fn name(spec: &Spec, fact: FactId) -> String {
    match &spec[fact].name {
        Some(name) => name.to_string(),
        None => format!("line {}", spec.sources.position(spec[fact].span).0),
    }
}

fn omission(span: Span, status: StepStatus) -> Option<Diagnostic> {
    let diagnostic = match status {
        StepStatus::Omitted => {
            Diagnostic::warning("tlacert::proof::omitted", "this proof is omitted")
        }
        StepStatus::Missing => Diagnostic::warning("tlacert::proof::missing", "this has no proof"),
        StepStatus::Proved | StepStatus::Failed => return None,
    };
    Some(
        diagnostic
            .label(span, "nothing that rests on it is proved")
            .help("prove it, or pass `--allow-omitted`"),
    )
}
