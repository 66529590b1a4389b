//! Trusted. Finite sets and their sizes. Each clause is an instance of the theorem of
//! `FiniteSetTheorems` that is named beside it.

use super::Clauses;
use crate::{Op, Term};

impl Clauses<'_> {
    fn finite_and_size(&mut self, set: Term) -> (Term, Term) {
        (self.terms.unary(Op::IsFinite, set), self.terms.unary(Op::Cardinality, set))
    }

    /// A finite set has a natural size, and the operator that builds it may tell which.
    pub(super) fn counting(&mut self, set: Term) {
        let (finite, size) = self.finite_and_size(set);
        let (op, operands) = self.terms.parts(set);
        // FS_CardinalityType
        let natural = self.terms.is_nat(size);
        self.implies(&[finite], &[natural]);
        let (zero, one) = (self.terms.numeral(0), self.terms.numeral(1));
        let (premises, value) = match (op, &operands[..]) {
            // FS_EmptySet
            (Op::Enumeration, []) => (vec![], zero),
            // FS_AddElement
            (Op::Enumeration, [front @ .., last]) => {
                let front = self.terms.node(Op::Enumeration, front);
                let (_, fewer) = self.finite_and_size(front);
                let repeats = self.terms.binary(Op::In, *last, front);
                let more = self.terms.binary(Op::Add, fewer, one);
                (vec![], self.terms.node(Op::If, &[repeats, fewer, more]))
            }
            // FS_Union and FS_Difference
            (Op::Cup | Op::SetMinus, &[left, right]) => {
                let common = self.terms.binary(Op::Cap, left, right);
                let [left, right, common] = [left, right, common].map(|s| self.finite_and_size(s));
                let (premises, total) = match op {
                    Op::Cup => (vec![left.0, right.0], self.terms.binary(Op::Add, left.1, right.1)),
                    _ => (vec![left.0], left.1),
                };
                (premises, self.terms.binary(Op::Subtract, total, common.1))
            }
            // FS_Interval
            (Op::Interval, &[low, high]) => {
                let terms = &mut *self.terms;
                let is_empty = terms.binary(Op::Less, high, low);
                let span = terms.binary(Op::Subtract, high, low);
                let count = terms.binary(Op::Add, span, one);
                let value = terms.node(Op::If, &[is_empty, zero, count]);
                (vec![terms.is_int(low), terms.is_int(high)], value)
            }
            // FS_Image
            (Op::Image, &[base, _]) => return self.no_larger(&[], set, base),
            _ => return,
        };
        self.implies(&premises, &[finite]);
        self.equates(&premises, size, value);
    }

    /// FS_Subset
    pub(super) fn counting_subset(&mut self, subset: Term, set: Term) {
        let within = self.terms.binary(Op::Subseteq, subset, set);
        self.no_larger(&[within], subset, set);
        let [(_, ours), (finite, theirs)] = [subset, set].map(|set| self.finite_and_size(set));
        let same_size = self.terms.binary(Op::Equal, ours, theirs);
        self.equates(&[finite, within, same_size], subset, set);
    }

    /// If `large` is finite, then so is `small`, and it is no larger.
    fn no_larger(&mut self, premises: &[Term], small: Term, large: Term) {
        let [small, large] = [small, large].map(|set| self.finite_and_size(set));
        let premises = [&[large.0], premises].concat();
        let bounded = self.terms.binary(Op::LessEqual, small.1, large.1);
        self.implies(&premises, &[small.0]);
        self.implies(&premises, &[bounded]);
    }
}
