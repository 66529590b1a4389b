//! Untrusted. Removes the citations that the proved leaves of a step do not need.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use crate::{site, verify};
use checker::obligation::{Leaf, Outline};
use language::proof::{Citations, Proof};
use language::source::Span;
use language::spec::Spec;
use language::{Fix, Progress};
use prover::Proofs;

pub struct Trimmed {
    /// The module has been read again with them, and the kernel has accepted each leaf that they write.
    pub fixes: Vec<Fix>,
    /// How many names they remove.
    pub removed: usize,
}

/// For the leaves in `extent`. `None` if the work is cancelled, or its result is not a valid module.
pub fn trim(spec: &Spec, extent: Span) -> Option<Trimmed> {
    let (outline, proofs, mut all) = (Outline::of(spec), Proofs::of(spec), Vec::new());
    spec.facts.iter().for_each(|fact| gather(&fact.proof, &mut all));
    let own = outline.steps.iter().enumerate().filter(|(_, it)| verify::is_within(it, extent));
    let leaves = Vec::from_iter(own.filter_map(|(index, leaf)| {
        Some((index, leaf, *all.iter().find(|citations| citations.span == leaf.span)?))
    }));
    let done = AtomicUsize::new(0);
    let shorten = |&(index, leaf, citations): &(usize, &Leaf, &Citations)| {
        let idle = prover::interruptible(&spec.monitor, || idle(&proofs, &outline, leaf));
        let done = done.fetch_add(1, Relaxed) + 1;
        spec.monitor.report(Progress::Proving { done, total: leaves.len() });
        let (text, removed) = without(spec, citations, &idle?);
        let edit = (leaf.span, text + &prover::realignment(spec, leaf.span));
        (removed > 0).then_some((index, edit, removed))
    };
    let shortened: Vec<_> = leaves.par_iter().with_max_len(1).filter_map(shorten).collect();
    let edited = verify::edited(spec, &Vec::from_iter(shortened.iter().map(|it| it.1.clone())))?;
    let after = Outline::of(&edited);
    let holds = |index: usize| {
        after.steps.get(index).is_some_and(|leaf| verify::is_proved(&edited, &after, leaf, 1))
    };
    let kept: Vec<_> = shortened.into_par_iter().filter(|it| holds(it.0)).collect();
    let removed = kept.iter().map(|it| it.2).sum();
    let fix = |(_, (span, text), _)| Fix { title: "Remove unused citations".into(), span, text };
    let fixes = kept.into_iter().map(fix).collect();
    (!spec.monitor.is_cancelled()).then_some(Trimmed { fixes, removed })
}

fn gather<'a>(proof: &'a Proof, all: &mut Vec<&'a Citations>) {
    match proof {
        Proof::Leaf(citations) => all.push(citations),
        Proof::Steps(steps) => {
            steps.iter().filter_map(site::proof_of).for_each(|inner| gather(inner, all));
        }
        Proof::Missing | Proof::Omitted(_) => {}
    }
}

/// `None` if the leaf is not proved as it stands.
fn idle(proofs: &Proofs, outline: &Outline, leaf: &Leaf) -> Option<Vec<Span>> {
    let own = verify::obligations(outline, leaf)?;
    let derive = |obligation| prover::derive(&outline.sequent(obligation).ok()?, 1).ok();
    let derivations: Vec<_> = own.iter().map(derive).collect::<Option<_>>()?;
    let derived = Vec::from_iter(own.iter().zip(&derivations));
    prover::needless(proofs, outline, leaf, &derived, |sequent| prover::derive(sequent, 1).is_ok())
}

/// The `BY` in its own layout, and how many of the `idle` names it has lost. One that stands next to
/// a comment stays, since the comment would go with it.
fn without(spec: &Spec, citations: &Citations, idle: &[Span]) -> (String, usize) {
    let mut names = Vec::from_iter(citations.facts.iter().map(|it| it.1));
    let facts = names.len();
    names.extend(citations.definitions.iter().map(|it| it.1));
    names.dedup();
    // What stands before each name: a comma, `BY` or `DEF`.
    let gap = |at: usize| {
        let start = at.checked_sub(1).map_or(citations.span.start, |before| names[before].end);
        let end = names.get(at).map_or(citations.span.end, |name| name.start);
        spec.sources.text(Span { start, end, ..citations.span })
    };
    let is_plain = |at| !gap(at).contains(['*', '(', ')']);
    let is_kept = |&at: &usize| !(idle.contains(&names[at]) && is_plain(at) && is_plain(at + 1));
    let (mut text, mut kept) = (String::new(), 0);
    for list in [0..facts, facts..names.len()] {
        for (rank, at) in list.clone().filter(is_kept).enumerate() {
            text += match rank {
                0 if kept == 0 && list.start > 0 && citations.only => "BY ONLY DEF ",
                0 if kept == 0 && list.start > 0 => "BY DEF ",
                0 => gap(list.start),
                _ => gap(at),
            };
            text += spec.sources.text(names[at]);
            kept += 1;
        }
    }
    (if kept == 0 { "OBVIOUS".into() } else { text + gap(names.len()) }, names.len() - kept)
}
