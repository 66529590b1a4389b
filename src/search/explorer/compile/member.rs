//! Untrusted. Membership that follows the shape of a set, instead of enumerating it.

use super::Compiler;
use super::term::{Class, Loop, Op, Term};
use language::model::Native;

impl Compiler<'_> {
    /// `value \in set`, as a test.
    pub(super) fn member(&mut self, value: Term, set: Term) -> Term {
        if let Some(&test) = self.members.get(&(value, set)) {
            return test;
        }
        let test = self.member_by_shape(value, set);
        self.members.insert((value, set), test);
        test
    }

    fn member_by_shape(&mut self, value: Term, set: Term) -> Term {
        let (op, parts) = (self.terms[set].op, self.terms[set].operands.clone());
        let each = |this: &mut Self, sets: &[Term]| -> Vec<Term> {
            sets.iter().map(|&set| this.member(value, set)).collect()
        };
        let results_in = |this: &mut Self, range| {
            this.over(Loop::AllResults, value, |this, result| this.member(result, range))
        };
        let (op, operands) = match (op, &*parts) {
            _ if self.terms[set].traits.asserts && op.keeps_shape() => {
                (Op::Element, vec![value, set])
            }
            (Op::Native(Native::Any), _) => (Op::Is(Class::Anything), vec![value]),
            (Op::Native(Native::Nat), _) => (Op::Is(Class::Natural), vec![value]),
            (Op::Native(Native::Int), _) => (Op::Is(Class::Integer), vec![value]),
            (Op::Strings, _) => (Op::Is(Class::String), vec![value]),
            (Op::Native(Native::Range), &[low, high]) => (Op::Between, vec![value, low, high]),
            (Op::Native(Native::Seq), &[range]) => (
                Op::And,
                vec![self.make(Op::Is(Class::Sequence), &[value]), results_in(self, range)],
            ),
            (Op::FunctionSet, &[domain, range]) => {
                (Op::And, vec![self.make(Op::HasDomain, &[value, domain]), results_in(self, range)])
            }
            (Op::Product(domain), factors) => {
                let whole = self.constant(domain);
                let mut tests = vec![self.make(Op::HasDomain, &[value, whole])];
                for (&key, &factor) in self.machine.heap.parts(domain).iter().zip(factors) {
                    let key = self.constant(key);
                    let part = self.make(Op::Apply, &[value, key]);
                    tests.push(self.member(part, factor));
                }
                (Op::And, tests)
            }
            (Op::PowerSet, &[base]) => {
                (Op::And, vec![self.make(Op::Is(Class::Set), &[value]), self.subset(value, base)])
            }
            (Op::Enumeration, elements) if elements.len() <= 4 => (
                Op::Or,
                elements.iter().map(|&element| self.make(Op::Equal, &[value, element])).collect(),
            ),
            (Op::Const(set), _)
                if self.machine.elements(set).is_ok_and(|elements| elements.len() == 1) =>
            {
                (Op::Equal, vec![value, self.constant(self.machine.heap.parts(set)[0])])
            }
            (Op::Cup, sets) => (Op::Or, each(self, sets)),
            (Op::Cap, sets) => (Op::And, each(self, sets)),
            (Op::Minus, sets) => {
                let tests = each(self, sets);
                (Op::And, vec![tests[0], self.make(Op::Not, &tests[1..])])
            }
            (Op::If, &[condition, ..]) => (op, [vec![condition], each(self, &parts[1..])].concat()),
            (Op::Bind(slot), &[bound, inner])
                if !self.terms.reads_slot(value, |read| read == slot) =>
            {
                (op, vec![bound, self.member(value, inner)])
            }
            (Op::Loop(Loop::Filter, slot), &[base, test]) => {
                (Op::And, vec![self.member(value, base), self.make(Op::Bind(slot), &[value, test])])
            }
            (Op::BigUnion, &[sets]) => {
                match (self.terms[sets].op, &*self.terms[sets].operands.clone()) {
                    (Op::Enumeration, sets) => (Op::Or, each(self, sets)),
                    (Op::Loop(Loop::Image, slot), &[indices, inner]) => {
                        let inside = self.member(value, inner);
                        let some = self.make(Op::Loop(Loop::Exists, slot), &[indices, inside]);
                        (Op::And, vec![self.make(Op::Is(Class::Anything), &[value]), some])
                    }
                    _ => (Op::Element, vec![value, set]),
                }
            }
            _ => (Op::Element, vec![value, set]),
        };
        self.make(op, &operands)
    }

    pub(super) fn subset(&mut self, smaller: Term, larger: Term) -> Term {
        self.over(Loop::Forall, smaller, |this, element| this.member(element, larger))
    }
}
