//! Trusted. The operators of the module `Sequences`, as functions on intervals.

use super::Clauses;
use crate::{Op, RuleError, Term};

impl Clauses<'_> {
    pub(super) fn sequence(&mut self, term: Term) -> Result<(), RuleError> {
        let terms = &mut *self.terms;
        let (op, operands) = terms.parts(term);
        let &sequence = operands.first().ok_or(RuleError::Shape)?;
        let (one, index) = (terms.numeral(1), terms.bound(0));
        let length = terms.unary(Op::Len, sequence);
        let within = terms.binary(Op::LessEqual, index, length);
        let element = terms.binary(Op::Application, sequence, index);
        let (premises, last, body) = match (op, &operands[1..]) {
            (Op::Head, _) => {
                let first = terms.binary(Op::Application, sequence, one);
                self.equates(&[], term, first);
                return Ok(());
            }
            (Op::SelectSeq, &[test]) => return self.selection(term, sequence, test),
            (Op::Append, &[new]) => {
                let body = terms.node(Op::If, &[within, element, new]);
                (vec![terms.is_int(length)], terms.binary(Op::Add, length, one), body)
            }
            (Op::Concat, &[second]) => {
                let offset = terms.binary(Op::Subtract, index, length);
                let later = terms.binary(Op::Application, second, offset);
                let body = terms.node(Op::If, &[within, element, later]);
                let more = terms.unary(Op::Len, second);
                (vec![], terms.binary(Op::Add, length, more), body)
            }
            (Op::Tail, _) => {
                let next = terms.binary(Op::Add, index, one);
                let body = terms.binary(Op::Application, sequence, next);
                let premises = vec![terms.is_int(length), terms.binary(Op::LessEqual, one, length)];
                (premises, terms.binary(Op::Subtract, length, one), body)
            }
            (Op::SubSeq, &[from, to]) => {
                let skipped = terms.binary(Op::Subtract, from, one);
                let shifted = terms.binary(Op::Add, index, skipped);
                let body = terms.binary(Op::Application, sequence, shifted);
                let span = terms.binary(Op::Subtract, to, from);
                (vec![], terms.binary(Op::Add, one, span), body)
            }
            _ => return Err(RuleError::Shape),
        };
        let (domain, body) = (terms.one_to(last), terms.unary(Op::Lambda, body));
        let function = terms.binary(Op::Function, domain, body);
        self.equates(&premises, term, function);
        Ok(())
    }

    /// `SelectSeq` of a sequence is a sequence, no longer, of exactly the elements that pass.
    fn selection(&mut self, selected: Term, sequence: Term, test: Term) -> Result<(), RuleError> {
        let terms = &mut *self.terms;
        let (index, naturals) = (terms.bound(0), terms.node(Op::Nat, &[]));
        let lengths = [sequence, selected].map(|s| terms.unary(Op::Len, s));
        let domains = lengths.map(|length| terms.one_to(length));
        let elements = [sequence, selected].map(|s| terms.binary(Op::Application, s, index));
        let [all, kept] = [0, 1].map(|which| {
            let element = terms.unary(Op::Lambda, elements[which]);
            terms.binary(Op::Image, domains[which], element)
        });
        let passing = terms.binary(Op::Filter, all, test);
        let sequences = terms.unary(Op::Seq, passing);
        let premise = [terms.binary(Op::In, lengths[0], naturals)];
        for conclusion in [
            terms.binary(Op::In, selected, sequences),
            terms.binary(Op::LessEqual, lengths[1], lengths[0]),
            terms.binary(Op::Subseteq, passing, kept),
        ] {
            self.implies(&premise, &[conclusion]);
        }
        Ok(())
    }

    /// `SelectSeq` of a tuple or of an `Append`, by the last element.
    pub(super) fn last_selected(&mut self, selected: Term) -> Result<(), RuleError> {
        let terms = &mut *self.terms;
        let (Op::SelectSeq, &[sequence, test]) = (terms.op(selected), terms.arguments(selected))
        else {
            return Err(RuleError::Shape);
        };
        let (op, operands) = terms.parts(sequence);
        let (premises, front, last) = match (op, &operands[..]) {
            (Op::Tuple, []) => {
                self.equates(&[], selected, sequence);
                return Ok(());
            }
            (Op::Tuple, [front @ .., last]) => (vec![], terms.node(Op::Tuple, front), *last),
            (Op::Append, &[front, last]) => {
                let length = terms.unary(Op::Len, front);
                (vec![terms.is_nat(length)], front, last)
            }
            _ => return Err(RuleError::Shape),
        };
        let without = terms.binary(Op::SelectSeq, front, test);
        let branches =
            [terms.apply(test, &[last])?, terms.binary(Op::Append, without, last), without];
        let value = terms.node(Op::If, &branches);
        self.equates(&premises, selected, value);
        Ok(())
    }

    /// A string is the tuple of its characters. Past ASCII, tools differ on what a character is.
    pub(super) fn characters(&mut self, string: Term) -> Result<(), RuleError> {
        let terms = &mut *self.terms;
        let Op::String(index) = terms.op(string) else { return Err(RuleError::Shape) };
        let text = terms.strings.get(index as usize).filter(|text| text.is_ascii());
        let text = text.ok_or(RuleError::Shape)?.clone();
        let characters: Vec<_> =
            text.bytes().map(|code| terms.node(Op::Character(code.into()), &[])).collect();
        let tuple = terms.node(Op::Tuple, &characters);
        self.equates(&[], string, tuple);
        Ok(())
    }

    /// If `DOMAIN sequence = 1 .. last` for an integer `last`, then `Len(sequence)` is `last`, or 0.
    pub(super) fn length(&mut self, sequence: Term, last: Term) {
        let terms = &mut *self.terms;
        let (domain, interval) = (terms.unary(Op::Domain, sequence), terms.one_to(last));
        let (indexed, integer) = (terms.binary(Op::Equal, domain, interval), terms.is_int(last));
        let (zero, length) = (terms.numeral(0), terms.unary(Op::Len, sequence));
        let natural = terms.binary(Op::LessEqual, zero, last);
        let negative = terms.unary(Op::Not, natural);
        self.equates(&[indexed, integer, natural], length, last);
        self.equates(&[indexed, integer, negative], length, zero);
    }
}
