//! Untrusted. What an action may assign, and what its results depend on.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Compiler;
use super::term::{Loop, Op, Slot, Term};

/// The slots of some variables' next values.
pub(super) type Primes = BTreeSet<Slot>;

#[derive(Clone, Default)]
pub(super) struct Footprint {
    /// Leaves out what is read only to keep it unchanged.
    pub(super) reads: Vec<Term>,
    pub(super) kept: Primes,
    /// Those mentioned in any other way.
    pub(super) touched: Primes,
}

/// The kinds of alternative that an action has.
#[derive(Clone, Copy, Default)]
struct Alternatives {
    named: bool,
    bare: bool,
}

#[derive(Default)]
pub(super) struct Analysis {
    alternatives: FxHashMap<Term, Alternatives>,
    assigns: FxHashMap<Term, bool>,
    footprints: FxHashMap<Term, Rc<Footprint>>,
    /// An action has one cache, be it part of `Next`, of a fairness condition or of `ENABLED`.
    pub(super) caches: FxHashMap<(Term, Vec<Term>), usize>,
}

impl Compiler<'_> {
    pub(super) fn all_primes(&self) -> Vec<Slot> {
        (self.terms.width..2 * self.terms.width).collect()
    }

    pub(super) fn primes(&self, term: Term) -> impl Iterator<Item = Slot> {
        let roots = self.terms[term].reads.iter().map(|&path| self.terms.root(path));
        roots.filter(|&slot| self.terms.is_next(slot))
    }

    pub(super) fn next_slot(&self, term: Term) -> Option<Slot> {
        match self.terms[term].op {
            Op::Slot(slot) if self.terms.is_next(slot) => Some(slot),
            _ => None,
        }
    }

    /// The slot of `x'`, if the term is `x' = x`.
    pub(super) fn keeps(&self, term: Term) -> Option<Slot> {
        let (Op::Equal, &[next, now]) = (self.terms[term].op, &*self.terms[term].operands) else {
            return None;
        };
        self.next_slot(next).filter(|slot| self.terms[now].op == Op::Slot(slot - self.terms.width))
    }

    /// Whether the subscript of an [`Op::Moves`] is nothing but variables.
    pub(crate) fn compares_only_variables(&self, moves: Term) -> bool {
        let stutters = self.terms[moves].operands[0];
        match self.terms[stutters].op {
            Op::And => self.terms[stutters].operands.iter().all(|&part| self.keeps(part).is_some()),
            _ => self.keeps(stutters).is_some(),
        }
    }

    /// Whether it may give a variable its next value. If not, it is just a test.
    pub(super) fn assigns(&mut self, term: Term) -> bool {
        if let Some(&known) = self.actions.assigns.get(&term) {
            return known;
        }
        let parts = self.terms[term].operands.clone();
        let assigns = match self.terms[term].op {
            Op::Equal | Op::In | Op::Subseteq => self.next_slot(parts[0]).is_some(),
            Op::And | Op::Or | Op::Named(_) => parts.iter().any(|&part| self.assigns(part)),
            Op::If | Op::Loop(Loop::Exists | Loop::Forall, _) => {
                parts[1..].iter().any(|&part| self.assigns(part))
            }
            op => op == Op::Compose,
        };
        self.actions.assigns.insert(term, assigns);
        assigns
    }

    pub(super) fn has_named_alternative(&mut self, term: Term) -> bool {
        self.alternatives(term).named
    }

    /// Whether one of its alternatives is not a named action.
    pub(super) fn has_bare_alternative(&mut self, term: Term) -> bool {
        self.alternatives(term).bare
    }

    fn alternatives(&mut self, term: Term) -> Alternatives {
        let (op, parts) = (self.terms[term].op, self.terms[term].operands.clone());
        let parts = match op {
            Op::Named(_) => return Alternatives { named: true, bare: false },
            Op::Or => &parts[..],
            Op::If | Op::Loop(Loop::Exists, _) => &parts[1..],
            _ => return Alternatives { named: false, bare: true },
        };
        if let Some(&known) = self.actions.alternatives.get(&term) {
            return known;
        }
        let mut all = Alternatives::default();
        for &part in parts {
            let Alternatives { named, bare } = self.alternatives(part);
            (all.named, all.bare) = (all.named || named, all.bare || bare);
        }
        *self.actions.alternatives.entry(term).or_insert(all)
    }

    pub(super) fn footprint(&mut self, term: Term) -> Rc<Footprint> {
        if let Some(known) = self.actions.footprints.get(&term) {
            return known.clone();
        }
        let (op, mut whole) = (self.terms[term].op, Footprint::default());
        let is_composite =
            matches!(op, Op::And | Op::Or | Op::If | Op::Named(_) | Op::Loop(Loop::Exists, _));
        if let Some(slot) = self.keeps(term) {
            whole.kept.insert(slot);
        } else if is_composite && self.assigns(term) {
            for (index, &part) in self.terms[term].operands.clone().iter().enumerate() {
                let part = if index == 0 && matches!(op, Op::If | Op::Loop(..)) {
                    Rc::new(self.plain_footprint(part))
                } else {
                    self.footprint(part)
                };
                let is_free = |path: &&Term| !op.binds(index).contains(&self.terms[**path].root);
                whole.reads.extend(part.reads.iter().filter(is_free));
                // Where a variable is both kept and otherwise mentioned, its value matters.
                let is_alternative = op == Op::Or || (op == Op::If && index == 2);
                let earlier = match (is_alternative, op) {
                    (false, _) => &whole,
                    (true, Op::If) => &self.plain_footprint(self.terms[term].operands[0]),
                    (true, _) => &Footprint::default(),
                };
                let both = &(&earlier.kept & &part.touched) | &(&earlier.touched & &part.kept);
                whole.reads.extend(both.iter().map(|slot| self.slot(slot - self.terms.width)));
                whole.kept.extend(&part.kept);
                whole.touched.extend(&part.touched);
            }
            whole.reads = self.terms.cover(whole.reads, 3);
        } else {
            whole = self.plain_footprint(term);
        }
        self.actions.footprints.entry(term).or_insert(Rc::new(whole)).clone()
    }

    fn plain_footprint(&self, term: Term) -> Footprint {
        let reads = self.terms[term].reads.iter().copied();
        let reads = reads.filter(|&path| !self.terms.is_next(self.terms.root(path))).collect();
        Footprint { reads, kept: Primes::new(), touched: self.primes(term).collect() }
    }
}
