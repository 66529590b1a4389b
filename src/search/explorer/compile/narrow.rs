//! Untrusted. Moves the first test of a loop's body into the set that it ranges over.

use super::Compiler;
use super::term::{Loop, Op, Slot, Term};

impl Compiler<'_> {
    pub(super) fn narrow(&mut self, term: Term) -> Option<Term> {
        let node = &self.terms[term];
        let (op @ Op::Loop(Loop::Exists | Loop::Filter | Loop::Choose, slot), &[set, body]) =
            (node.op, &*node.operands)
        else {
            return None;
        };
        if node.traits.effect {
            return None;
        }
        let (test, rest) = self.first_conjunct(body);
        let set = match self.terms[set].op {
            Op::PowerSet => self.fewer_subsets(set, slot, test)?,
            _ if test != body => self.of_one_kind(set, slot, test)?,
            _ => return None,
        };
        let narrowed = self.terms.raw(op, &[set, rest]);
        Some(self.narrow(narrowed).unwrap_or(narrowed))
    }

    /// The first conjunct, and the term without it.
    fn first_conjunct(&mut self, term: Term) -> (Term, Term) {
        let (op, parts) = (self.terms[term].op, self.terms[term].operands.clone());
        match op {
            Op::And => (parts[0], self.make(op, &parts[1..])),
            Op::Named(_) => {
                let (first, rest) = self.first_conjunct(parts[0]);
                (first, self.terms.raw(op, &[rest]))
            }
            _ => (term, self.make(Op::And, &[])),
        }
    }

    /// The subsets of `S` whose elements all pass a test are those of a smaller set.
    fn fewer_subsets(&mut self, subsets: Term, slot: Slot, test: Term) -> Option<Term> {
        let (base, node) = (self.terms[subsets].operands[0], &self.terms[test]);
        let &[subset, bound] = &*node.operands else { return None };
        if self.terms[subset].op != Op::Slot(slot)
            || self.terms.reads_slot(bound, |read| read == slot)
            || self.assigns(test)
        {
            return None;
        }
        let base = match self.terms[test].op {
            Op::Loop(Loop::Forall, element) => {
                self.make(Op::Loop(Loop::Filter, element), &[base, bound])
            }
            // The base must still be listed, since the reference evaluator lists it.
            Op::Subseteq if self.has_shape(base) => {
                self.over(Loop::Filter, base, |this, element| this.member(element, bound))
            }
            Op::Subseteq => self.make(Op::Cap, &[base, bound]),
            _ => return None,
        };
        Some(self.terms.raw(Op::PowerSet, &[base]))
    }

    /// Many loops over a set of messages start with `m.type = "a"`. They can share one filter.
    fn of_one_kind(&mut self, set: Term, slot: Slot, test: Term) -> Option<Term> {
        let (Op::Equal, &[field, kind]) = (self.terms[test].op, &*self.terms[test].operands) else {
            return None;
        };
        let is_state = |slot| slot < self.terms.width;
        let whole =
            if self.terms[set].op == Op::Domain { self.terms[set].operands[0] } else { set };
        if self.terms[field].root != Some(slot)
            || self.terms.constant(kind).is_none()
            || !self.terms[whole].root.is_some_and(is_state)
        {
            return None;
        }
        let element = self.slot(self.sieve);
        let test = self.instantiate(test, &[(slot, element)]);
        Some(self.terms.raw(Op::Loop(Loop::Filter, self.sieve), &[set, test]))
    }
}
