//! Untrusted. Reads a new proof back from its text, and proves it as `prove` will.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::proof::{By, Proof};
use crate::site::Site;
use crate::tuning::{budget, reach};
use checker::obligation::{Label, Leaf, Needs, Obligation, Outline};
use kernel::{Derivation, Sequent, Term};
use language::Fix;
use language::source::{Source, Span};
use language::spec::{FactId, Spec};
use language::syntax::each_module;
use prover::{Proofs, Reach};

/// `text`, which starts at `offset`, with edits that do not overlap.
pub(crate) fn spliced(text: &str, offset: u32, edits: &[(Span, String)]) -> String {
    let (mut edits, mut text) = (Vec::from_iter(edits), text.to_owned());
    edits.sort_by_key(|edit| edit.0);
    for (span, new) in edits.into_iter().rev() {
        text.replace_range((span.start - offset) as usize..(span.end - offset) as usize, new);
    }
    text
}

/// Where `span` starts once the fixes are made.
pub(crate) fn moved(span: Span, fixes: &[Fix]) -> u32 {
    let earlier = fixes.iter().filter(|fix| fix.span.end <= span.start && fix.span != span);
    earlier.fold(span.start, |at, fix| at + fix.text.len() as u32 - (fix.span.end - fix.span.start))
}

/// The first line of `text` with a token that the fixes do not replace, and yet would alter or move
/// to another column. That could change what a statement means.
pub fn disturbed_line(text: &str, fixes: &[Fix]) -> Option<usize> {
    let edits = Vec::from_iter(fixes.iter().map(|fix| (fix.span, fix.text.clone())));
    let after = spliced(text, 0, &edits);
    let old = Vec::from_iter(fixes.iter().map(|fix| fix.span.start..fix.span.end));
    let starts = fixes.iter().map(|fix| (moved(fix.span, fixes), fix.text.len() as u32));
    let new = Vec::from_iter(starts.map(|(start, length)| start..start + length));
    let [old, new] = [(text, old), (&*after, new)].map(|(text, replaced)| {
        let tokens = each_module(text).flatten();
        let kept = tokens.filter(|token| !replaced.iter().any(|it| it.contains(&token.start)));
        Vec::from_iter(
            kept.map(|it| (it.start, (it.column, &text[it.start as usize..it.end as usize]))),
        )
    });
    let differs = |&at: &usize| old.get(at).map(|it| it.1) != new.get(at).map(|it| it.1);
    let at = (0..old.len().max(new.len())).find(differs)?;
    let start = old.get(at).map_or(text.len(), |it| it.0 as usize);
    Some(text[..start].matches('\n').count() + 1)
}

/// The specification with edits to its root module, unless that is no longer valid.
pub(crate) fn edited(spec: &Spec, edits: &[(Span, String)]) -> Option<Spec> {
    let root = spec.sources.get(spec[spec.root].span.source);
    let others = Vec::from_iter(spec.sources.iter().filter(|it| !it.built_in).cloned());
    let root = Source { text: spliced(&root.text, 0, edits).into(), ..root.clone() };
    Some(Spec { monitor: spec.monitor.clone(), ..language::load(root, &others).spec? })
}

/// A specification with one new proof in it.
pub(crate) struct Draft {
    pub(crate) edit: (Span, String),
    pub(crate) spec: Spec,
    pub(crate) outline: Outline,
}

impl Draft {
    pub(crate) fn of(spec: &Spec, site: &Site, proof: &mut Proof) -> Option<Self> {
        proof.number(site.level);
        let edit = site.edit(proof);
        let spec = edited(spec, std::slice::from_ref(&edit))?;
        let draft = Self { edit, outline: Outline::of(&spec), spec };
        (draft.leaves().len() == proof.leaves().len()).then_some(draft)
    }

    /// Those of the new proof.
    pub(crate) fn leaves(&self) -> Vec<&Leaf> {
        let (span, text) = &self.edit;
        let new = span.start..span.start + text.len() as u32;
        self.outline
            .steps
            .iter()
            .filter(|it| it.span.source == span.source && new.contains(&it.span.start))
            .collect()
    }

    /// Drops the citations that a leaf does not need, and says of an open leaf why it is open.
    pub(crate) fn polish(&self, proof: &mut Proof) {
        let proofs = Proofs::of(&self.spec);
        let pairs = self.leaves().into_par_iter().zip(proof.leaves()).with_max_len(1);
        pairs.for_each(|(leaf, by)| {
            prover::interruptible(&self.spec.monitor, || match &mut by.open {
                Some(comment) => *comment = self.comment(leaf),
                None => _ = self.trim(&proofs, leaf, by),
            })
        });
    }

    fn trim(&self, proofs: &Proofs, leaf: &Leaf, by: &mut By) -> Option<()> {
        let (own, mut longest) = (obligations(&self.outline, leaf)?, 0);
        let mut derivations = Vec::new();
        let mut results = FxHashMap::default();
        for obligation in own {
            let sequent = self.outline.sequent(obligation).ok()?;
            let (stage, derivation) = derive_soonest(&sequent)?;
            longest = longest.max(stage);
            derivations.push(derivation);
            results.insert(prover::key(&sequent), true);
        }
        let mut left = budget::TRIMMING;
        let is_proved = |sequent: &Sequent| {
            *results.entry(prover::key(sequent)).or_insert_with(|| {
                left > 0 && {
                    let (derivation, work) = prover::derive_part(sequent, STAGES[longest]);
                    left = left.saturating_sub(work);
                    derivation.is_ok()
                }
            })
        };
        let derived = Vec::from_iter(own.iter().zip(&derivations));
        let idle = prover::needless(proofs, &self.outline, leaf, &derived, is_proved)?;
        let idle = Vec::from_iter(idle.into_iter().map(|span| self.spec.sources.text(span)));
        by.facts.retain(|citation| !idle.contains(&&*citation.text));
        by.definitions.retain(|name| !idle.contains(&&**name));
        Some(())
    }

    /// The facts of the first leaf that has no need of its goal or of any step, if one is found.
    pub(crate) fn contradictory(&self) -> Vec<String> {
        let (mut left, mut tried) = (budget::CONTRADICTION, FxHashSet::default());
        let refuted = |obligation: &Obligation| {
            let fact = |label| if let Some(Label::Fact(id)) = label { Some(id) } else { None };
            let labels = Vec::from_iter(obligation.hypotheses.iter().map(|it| fact(it.name)));
            let facts = Vec::from_iter(labels.iter().flatten().copied());
            let definitions = Vec::from_iter(obligation.usable.iter().copied());
            if left == 0 || facts.is_empty() || !tried.insert((facts.clone(), definitions)) {
                return None;
            }
            let (mut sequent, mut labels) = (self.outline.sequent(obligation).ok()?, labels.iter());
            sequent.hypotheses.retain(|_| labels.next().is_some_and(Option::is_some));
            sequent.goal = Term::FALSE;
            let (derivation, work) = prover::derive_part(&sequent, reach::LOOK);
            left = left.saturating_sub(work);
            derivation.is_ok().then_some(facts)
        };
        let own = self.leaves().into_iter().filter_map(|leaf| obligations(&self.outline, leaf));
        let facts = prover::interruptible(&self.spec.monitor, || own.flatten().find_map(refuted));
        let name = |id: FactId| self.spec[id].name.as_deref().unwrap_or("an assumption").to_owned();
        crate::leaf::distinct(facts.into_iter().flatten().map(name))
    }

    fn comment(&self, leaf: &Leaf) -> Vec<String> {
        let values = obligations(&self.outline, leaf).and_then(|own| {
            let (moves, fuel) = budget::COUNTEREXAMPLE;
            prover::counterexample(&self.spec, &self.outline, own.last()?, moves, fuel)
        });
        crate::mark::lines(values)
    }
}

const STAGES: [Reach; 3] = [reach::GLANCE, reach::LOOK, reach::STUDY];

/// With the position in [`STAGES`] of the first attempt that succeeds.
fn derive_soonest(sequent: &Sequent) -> Option<(usize, Derivation)> {
    (0..STAGES.len()).find_map(|at| Some((at, prover::derive_part(sequent, STAGES[at]).0.ok()?)))
}

pub(crate) fn obligations<'a>(outline: &'a Outline, leaf: &Leaf) -> Option<&'a [Obligation]> {
    let Needs::Obligations(own) = &leaf.needs else { return None };
    outline.obligations.get(own.clone())
}

pub(crate) fn is_within(leaf: &Leaf, extent: Span) -> bool {
    let Span { source, start, .. } = leaf.statement;
    source == extent.source && (extent.start..extent.end).contains(&start)
}

pub(crate) fn is_proved(spec: &Spec, outline: &Outline, leaf: &Leaf, effort: u32) -> bool {
    let holds = |obligation| {
        outline.sequent(obligation).is_ok_and(|sequent| prover::derive(&sequent, effort).is_ok())
    };
    let own = obligations(outline, leaf);
    prover::interruptible(&spec.monitor, || own.is_some_and(|own| own.iter().all(holds)))
}
