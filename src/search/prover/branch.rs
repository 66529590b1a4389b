//! Untrusted. What the current branch holds: relevant literals, active clauses and active terms.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::sat::{ClauseRef, Lit, Sat};
use super::strategy::Order;
use super::tuning::work;
use kernel::Term;

/// What the branch has gained, and the search has yet to act on.
pub(super) enum Event {
    Relevant(Lit),
    Active(ClauseRef),
}

/// The relevant literals that a technique comes back to once the branch is complete.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    /// A true `\A` or a false `\E`.
    Universal,
    Schema,
    Comparison,
    Disequality,
}

/// Each list grows, and backtracking cuts it back.
#[derive(Default)]
pub(super) struct Branch {
    lits: Vec<Lit>,
    relevant: Flags,
    /// By kind.
    filed: [Vec<Lit>; 4],
    clauses: Vec<ClauseRef>,
    active_clauses: Flags,
    terms: Vec<Term>,
    active_terms: Flags,
    /// The active clauses that have no relevant literal yet.
    open: Vec<ClauseRef>,
    events: VecDeque<Event>,
    /// The literals that were relevant more lately than their negations.
    phases: Flags,
    standing: Vec<Standing>,
    standing_by_clause: FxHashMap<ClauseRef, SmallVec<[u32; 1]>>,
    standing_by_lit: FxHashMap<Lit, Vec<u32>>,
    standing_by_term: FxHashMap<Term, Vec<u32>>,
    work: u64,
}

/// A point to backtrack to.
pub(super) struct Mark {
    lits: usize,
    filed: [usize; 4],
    clauses: usize,
    terms: usize,
    open: Vec<ClauseRef>,
}

/// A clause that a round added, which is active again wherever its causes are.
struct Standing {
    clause: ClauseRef,
    lit: Lit,
    terms: SmallVec<[Term; 2]>,
}

impl Branch {
    pub(super) fn new() -> Self {
        let mut branch = Self::default();
        branch.relevant.set(Lit::TRUE.index(), true);
        branch
    }

    pub(super) fn work(&self) -> u64 {
        self.work
    }

    pub(super) fn next_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    pub(super) fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    pub(super) fn drop_events(&mut self) {
        self.events.clear();
    }

    pub(super) fn file(&mut self, kind: Kind, lit: Lit) {
        self.filed[kind as usize].push(lit);
    }

    pub(super) fn filed(&self, kind: Kind) -> &[Lit] {
        &self.filed[kind as usize]
    }

    pub(super) fn terms(&self) -> &[Term] {
        &self.terms
    }

    pub(super) fn has_term(&self, term: Term) -> bool {
        self.active_terms.get(term.index())
    }

    /// False if it is active already.
    pub(super) fn activate_term(&mut self, term: Term) -> bool {
        if !self.active_terms.set(term.index(), true) {
            return false;
        }
        self.terms.push(term);
        if let Some(candidates) = self.standing_by_term.get(&term) {
            self.revive(&candidates.clone());
        }
        true
    }

    /// Activates the standing clauses that waited for `lit`.
    pub(super) fn revive_on(&mut self, lit: Lit) {
        if let Some(candidates) = self.standing_by_lit.get(&lit) {
            self.revive(&candidates.clone());
        }
    }

    pub(super) fn activate(&mut self, clause: ClauseRef) {
        if self.active_clauses.set(clause.index(), true) {
            self.work += work::ACTIVATION;
            self.clauses.push(clause);
            self.events.push_back(Event::Active(clause));
        }
    }

    pub(super) fn is_active(&self, clause: ClauseRef) -> bool {
        self.active_clauses.get(clause.index())
    }

    /// Activates `clause` now, and in every later branch where `lit` and `terms` are relevant.
    pub(super) fn activate_standing(&mut self, clause: ClauseRef, lit: Lit, terms: &[Term]) {
        let index = self.standing.len() as u32;
        self.standing.push(Standing { clause, lit, terms: terms.into() });
        self.standing_by_clause.entry(clause).or_default().push(index);
        self.standing_by_lit.entry(lit).or_default().push(index);
        terms.iter().for_each(|&term| self.standing_by_term.entry(term).or_default().push(index));
        self.activate(clause);
    }

    fn revive(&mut self, candidates: &[u32]) {
        self.work += candidates.len() as u64 / work::STANDING_PER_UNIT;
        for &index in candidates {
            let Standing { clause, lit, ref terms } = self.standing[index as usize];
            if self.relevant.get(lit.index())
                && terms.iter().all(|term| self.active_terms.get(term.index()))
            {
                self.activate(clause);
            }
        }
    }

    pub(super) fn is_decided(&self, lit: Lit) -> bool {
        self.relevant.get(lit.index()) || self.relevant.get((!lit).index())
    }

    pub(super) fn make_relevant(&mut self, lit: Lit) {
        if self.relevant.set(lit.index(), true) {
            self.lits.push(lit);
            self.events.push_back(Event::Relevant(lit));
        }
    }

    /// Marks a true literal of `clause` relevant, unless one is already.
    pub(super) fn take_true(&mut self, sat: &Sat, clause: ClauseRef) -> bool {
        let lits = sat.lits(clause);
        if lits.iter().any(|lit| self.relevant.get(lit.index())) {
            return true;
        }
        let chosen = lits.iter().copied().find(|&lit| sat.value(lit) == Some(true));
        chosen.inspect(|&lit| self.make_relevant(lit)).is_some()
    }

    pub(super) fn leave_open(&mut self, clause: ClauseRef) {
        self.open.push(clause);
    }

    /// Closes the open clauses that have a true literal by now.
    pub(super) fn close_satisfied(&mut self, sat: &Sat) {
        let mut open = std::mem::take(&mut self.open);
        self.work += open.len() as u64;
        open.retain(|&clause| !self.take_true(sat, clause));
        self.open = open;
    }

    /// The open clause to decide next.
    pub(super) fn next_open(&self, sat: &Sat, order: Order) -> Option<ClauseRef> {
        let activity = |clause: &ClauseRef| {
            let free = sat.lits(*clause).iter().filter(|&&lit| sat.value(lit).is_none());
            free.map(|&lit| sat.activity(lit)).fold(0.0, f32::max)
        };
        let chosen = match order {
            Order::Oldest => self.open.first(),
            Order::Activity => {
                self.open.iter().rev().max_by(|a, b| activity(a).total_cmp(&activity(b)))
            }
        };
        chosen.copied()
    }

    pub(super) fn is_saved_phase(&self, lit: Lit) -> bool {
        self.phases.get(lit.index())
    }

    pub(super) fn mark(&self) -> Mark {
        Mark {
            lits: self.lits.len(),
            filed: self.filed.each_ref().map(Vec::len),
            clauses: self.clauses.len(),
            terms: self.terms.len(),
            open: self.open.clone(),
        }
    }

    pub(super) fn undo_to(&mut self, mark: Mark) {
        self.open = mark.open;
        for lit in self.lits.drain(mark.lits..) {
            self.relevant.set(lit.index(), false);
            self.phases.set(lit.index(), true);
            self.phases.set((!lit).index(), false);
        }
        self.terms
            .drain(mark.terms..)
            .for_each(|term| _ = self.active_terms.set(term.index(), false));
        self.filed.iter_mut().zip(mark.filed).for_each(|(lits, length)| lits.truncate(length));
        let dropped = self.clauses.split_off(mark.clauses);
        dropped.iter().for_each(|clause| _ = self.active_clauses.set(clause.index(), false));
        for clause in dropped {
            let standing = self.standing_by_clause.get(&clause).cloned().unwrap_or_default();
            self.revive(&standing);
        }
    }
}

#[derive(Default)]
struct Flags(Vec<bool>);

impl Flags {
    fn get(&self, index: usize) -> bool {
        self.0.get(index).is_some_and(|&flag| flag)
    }

    /// Whether this changed it.
    fn set(&mut self, index: usize, flag: bool) -> bool {
        if index >= self.0.len() {
            self.0.resize(2 * index + 64, false);
        }
        std::mem::replace(&mut self.0[index], flag) != flag
    }
}
