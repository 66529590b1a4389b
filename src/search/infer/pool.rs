//! Untrusted. All the lemmas and counterexamples so far, and which lemma does what to which.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;

use checker::reference::State;
use induct::hunt::Step;

use crate::instance::Instance;
use crate::lemma::{Certainty, Lemma};

/// Lemmas, by their positions in the pool.
pub(crate) type Choice = BTreeSet<usize>;

pub(crate) struct Counterexample {
    pub(crate) instance: usize,
    pub(crate) step: Step,
    /// A reachable state that is much like the first.
    pub(crate) near: State,
    pub(crate) harm: Harm,
}

/// Why a counterexample's first state is to be excluded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Harm {
    /// The step breaks an invariant that the module states.
    Stated,
    /// It breaks lemmas at most, and matters only while one of those is chosen.
    Lemmas,
    /// An action has no value there, so the prover may be unable to tell what it does.
    Unspecified,
}

pub(crate) struct Entry {
    pub(crate) lemma: Lemma,
    pub(crate) text: String,
    /// The counterexamples in whose first state it fails, and those in whose second.
    excluded: FixedBitSet,
    broken: FixedBitSet,
    /// It is false in an example, or the prover cannot show it.
    pub(crate) is_dropped: bool,
}

impl Entry {
    fn judge(&mut self, instances: &[Instance], at: usize, one: &Counterexample) {
        let fails = |certainty, state| self.lemma.fails(certainty, &instances[one.instance], state);
        self.excluded.grow(at + 1);
        self.excluded.set(at, fails(Certainty::Surely, &one.step.state));
        self.broken.grow(at + 1);
        self.broken.set(at, fails(Certainty::Possibly, &one.step.next));
    }
}

pub(crate) struct Pool<'a> {
    instances: &'a [Instance<'a>],
    pub(crate) entries: Vec<Entry>,
    pub(crate) counterexamples: Vec<Counterexample>,
}

impl<'a> Pool<'a> {
    pub(crate) fn new(instances: &'a [Instance<'a>]) -> Self {
        Self { instances, entries: Vec::new(), counterexamples: Vec::new() }
    }

    pub(crate) fn add_lemma(&mut self, lemma: Lemma, text: String) -> usize {
        let (excluded, broken) = Default::default();
        let mut entry = Entry { lemma, text, excluded, broken, is_dropped: false };
        let all = self.counterexamples.iter().enumerate();
        all.for_each(|(at, one)| entry.judge(self.instances, at, one));
        self.entries.push(entry);
        self.entries.len() - 1
    }

    pub(crate) fn add_counterexample(&mut self, one: Counterexample) {
        let at = self.counterexamples.len();
        self.entries.iter_mut().for_each(|entry| entry.judge(self.instances, at, &one));
        self.counterexamples.push(one);
    }

    /// The counterexamples to the induction of the stated invariants with these lemmas.
    pub(crate) fn live(&self, choice: &Choice) -> FixedBitSet {
        let mut live = FixedBitSet::with_capacity(self.counterexamples.len());
        live.extend((0..live.len()).filter(|&at| self.counterexamples[at].harm != Harm::Lemmas));
        choice.iter().for_each(|&at| live.union_with(&self.entries[at].broken));
        choice.iter().for_each(|&at| live.difference_with(&self.entries[at].excluded));
        live
    }

    /// Of the lemmas that exclude this counterexample, the one that does most for its cost.
    pub(crate) fn best(&self, counterexample: usize, live: &FixedBitSet) -> Option<usize> {
        let usable = self.entries.iter().enumerate();
        let usable =
            usable.filter(|(_, it)| !it.is_dropped && it.excluded.contains(counterexample));
        let merit = |(at, entry): &(usize, &Entry)| {
            let gain = entry.excluded.intersection_count(live) as u32;
            // The factor only keeps the quotient from being rounded away.
            (gain * 1000 / entry.lemma.cost.max(1), entry.excluded.count_ones(..), Reverse(*at))
        };
        usable.max_by_key(merit).map(|(at, _)| at)
    }

    /// Few of the chosen lemmas, which still leave no counterexample. Types stay.
    pub(crate) fn pruned(&self, choice: &Choice) -> Choice {
        let is_type = |at: &usize| self.entries[*at].lemma.typed.is_some();
        let mut kept: Choice = choice.iter().copied().filter(is_type).collect();
        loop {
            let live = self.live(&kept);
            let gain = |&at: &usize| self.entries[at].excluded.intersection_count(&live);
            match choice.iter().copied().rev().max_by_key(gain).filter(|at| gain(at) > 0) {
                Some(best) => kept.insert(best),
                None => break,
            };
        }
        for at in self.dearest_first(&kept).into_iter().filter(|at| !is_type(at)) {
            kept.remove(&at);
            if !self.live(&kept).is_clear() {
                kept.insert(at);
            }
        }
        kept
    }

    pub(crate) fn dearest_first(&self, choice: &Choice) -> Vec<usize> {
        let mut all = Vec::from_iter(choice.iter().copied());
        all.sort_by_key(|&at| Reverse((self.entries[at].lemma.cost, at)));
        all
    }
}
