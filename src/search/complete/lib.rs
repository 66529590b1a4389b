//! Untrusted. Writes the proof of a theorem or a step that has none, or whose proof fails.
//!
//! [`complete`] writes one proof, and [`mend`] all that a module lacks. Both report their progress
//! to the specification's monitor, and end soon once that is cancelled. [`mend_within`], [`divide`]
//! and [`trim`] rework one step, for an editor.

mod budget;
mod divide;
mod formula;
mod forward;
mod goal;
mod induction;
mod instances;
mod invariants;
mod leaf;
mod mark;
mod module;
mod proof;
mod relevance;
mod scope;
mod search;
mod sequent;
mod site;
mod split;
mod temporal;
#[cfg(test)]
mod tests;
mod trim;
mod tuning;
mod verify;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use budget::Budget;
use checker::obligation::Leaf;
pub use divide::{Divided, divide};
use language::Fix;
use language::source::Span;
use language::spec::{FactId, Spec};
pub use module::{Mended, Wanted, mend, mend_within};
use proof::Proof;
use scope::Scope;
use search::Search;
use site::Site;
pub use trim::{Trimmed, trim};
use verify::Draft;
pub use verify::disturbed_line;

#[derive(Clone, Copy)]
pub struct Options {
    /// Multiplies the budget.
    pub effort: u32,
    /// Write a proof that is not finished too, with its open leaves marked.
    pub outline: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { effort: 1, outline: false }
    }
}

/// What the search for one proof came to.
pub struct Completion {
    /// Replaces the old proof. The module has been read again with it, and the kernel has accepted
    /// every leaf that is not marked as open.
    pub fix: Option<Fix>,
    /// Absent if the proof is whole.
    pub shortfall: Option<Shortfall>,
    /// The names of facts that it cites, and from which `FALSE` was derived.
    pub contradictory: Vec<String>,
}

/// How far an unfinished proof got.
#[derive(Default)]
pub struct Shortfall {
    /// Of the leaves of its outline.
    pub proved: usize,
    pub leaves: usize,
    /// The statements of the steps that lead to the first open leaf, the outermost first.
    pub way: Vec<String>,
    pub is_out_of_budget: bool,
}

/// Searches for a proof to stand at `leaf`, which cites none of the `failed` theorems. `None` if that
/// is no place for a proof, or the search is cancelled.
pub fn complete(
    spec: &Spec,
    leaf: &Leaf,
    failed: &FxHashSet<FactId>,
    options: Options,
) -> Option<Completion> {
    let completion = attempt(spec, leaf, failed, options, true)?;
    (!spec.monitor.is_cancelled()).then_some(completion)
}

fn attempt(
    spec: &Spec,
    leaf: &Leaf,
    failed: &FxHashSet<FactId>,
    options: Options,
    may_retry: bool,
) -> Option<Completion> {
    let site = Site::of(spec, leaf)?;
    let probed = verify::edited(spec, &[site.probe()])?;
    let (scope, goal) = Scope::of(&probed, &site, failed, &site.cited)?;
    let search = Search { scope: &scope, outlines: options.outline, effort: options.effort };
    let work = if site.is_meant_as_leaf { tuning::budget::STEP } else { tuning::budget::PROOF };
    let mut budget = Budget::new(search.scaled(work), &spec.monitor);
    let mut proof = search.prove(&goal, &mut budget);
    let shortfall = (!proof.is_whole()).then(|| Shortfall {
        way: proof.way_to_open().into_iter().map(String::from).collect(),
        proved: proof.leaves().iter().filter(|leaf| leaf.open.is_none()).count(),
        leaves: proof.leaves().len(),
        is_out_of_budget: budget.left() == 0,
    });
    // An outline without steps would say nothing new.
    if shortfall.is_some() && (!options.outline || proof.steps.is_empty()) {
        return Some(Completion { fix: None, shortfall, contradictory: Vec::new() });
    }
    let retry = |spec: &Spec, leaf: &Leaf| {
        let options = Options { outline: false, ..options };
        may_retry.then(|| attempt(spec, leaf, failed, options, false)?.fix).flatten()
    };
    let (edit, contradictory) = verified(spec, &site, &mut proof, options.effort, retry).unzip();
    let title =
        if shortfall.is_none() { "Write the proof" } else { "Write an outline of the proof" };
    let fix = edit.map(|(span, text)| Fix { title: title.into(), span, text });
    Some(Completion {
        shortfall: shortfall.or_else(|| fix.is_none().then(Shortfall::default)),
        contradictory: contradictory.unwrap_or_default(),
        fix,
    })
}

/// The edit that writes `proof`, if all its leaves are then proved but for the open ones. Also
/// any facts of it that contradict one another.
///
/// The text may read back as slightly other terms, on which the prover fares worse. Such a leaf is
/// given to `retry`.
fn verified(
    spec: &Spec,
    site: &Site,
    proof: &mut Proof,
    effort: u32,
    retry: impl Fn(&Spec, &Leaf) -> Option<Fix>,
) -> Option<((Span, String), Vec<String>)> {
    Draft::of(spec, site, proof)?.polish(proof);
    let draft = Draft::of(spec, site, proof)?;
    let leaves = draft.leaves().into_par_iter().zip(proof.leaves()).with_max_len(1);
    let unproved = leaves.filter(|(leaf, by)| {
        by.open.is_none() && !verify::is_proved(&draft.spec, &draft.outline, leaf, effort)
    });
    let mut edits = Vec::new();
    for (leaf, _) in unproved.collect::<Vec<_>>() {
        let fix = retry(&draft.spec, leaf)?;
        edits.push((fix.span, fix.text));
    }
    let (span, text) = &draft.edit;
    edits
        .iter()
        .all(|edit| edit.0.start >= span.start)
        .then(|| ((*span, verify::spliced(text, span.start, &edits)), draft.contradictory()))
}
