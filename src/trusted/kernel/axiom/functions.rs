//! Trusted. Axioms of functions, tuples and records. Nothing is known outside a domain.

use super::Clauses;
use crate::{Op, RuleError, Term, Terms};

impl Terms {
    /// The domain of a tuple, a record, a product or a set of records, and each key with its part.
    pub fn fields(&mut self, term: Term) -> (Term, Vec<(Term, Term)>) {
        let (op, parts) = self.parts(term);
        if matches!(op, Op::Record | Op::RecordSet) {
            let keys: Vec<_> = parts.iter().step_by(2).copied().collect();
            let fields = parts.chunks_exact(2).map(|field| (field[0], field[1]));
            (self.node(Op::Enumeration, &keys), fields.collect())
        } else {
            let length = self.numeral(parts.len());
            let fields =
                (1usize..).zip(parts).map(|(key, part)| (self.numeral(key), part)).collect();
            (self.one_to(length), fields)
        }
    }
}

impl Clauses<'_> {
    /// What these operators build is a function, with this domain.
    pub(super) fn domain(&mut self, function: Term) -> Result<(), RuleError> {
        let (op, operands) = self.terms.parts(function);
        let domain = match op {
            Op::Function => operands[0],
            Op::Except => self.terms.unary(Op::Domain, operands[0]),
            Op::Tuple | Op::Record => self.terms.fields(function).0,
            _ => return Err(RuleError::Shape),
        };
        let is_function = self.terms.unary(Op::IsFunction, function);
        let own_domain = self.terms.unary(Op::Domain, function);
        self.implies(&[], &[is_function]);
        self.equates(&[], own_domain, domain);
        Ok(())
    }

    pub(super) fn application(&mut self, function: Term, argument: Term) -> Result<(), RuleError> {
        let terms = &mut *self.terms;
        let value = terms.binary(Op::Application, function, argument);
        let (op, operands) = terms.parts(function);
        match (op, &operands[..]) {
            (Op::Function, &[domain, body]) => {
                let inside = terms.binary(Op::In, argument, domain);
                let image = terms.apply(body, &[argument])?;
                self.equates(&[inside], value, image);
            }
            (Op::Except, &[base, point, new]) => {
                let domain = terms.unary(Op::Domain, base);
                let inside = terms.binary(Op::In, argument, domain);
                let here = terms.binary(Op::Equal, argument, point);
                let elsewhere = terms.unary(Op::Not, here);
                let old = terms.binary(Op::Application, base, argument);
                self.equates(&[inside, here], value, new);
                self.equates(&[inside, elsewhere], value, old);
            }
            (Op::Tuple | Op::Record, _) => {
                for (key, part) in terms.fields(function).1 {
                    let here = self.terms.binary(Op::Equal, argument, key);
                    self.equates(&[here], value, part);
                }
            }
            _ => return Err(RuleError::Shape),
        }
        Ok(())
    }

    pub(super) fn function_extensionality(&mut self, left: Term, right: Term) {
        let terms = &mut *self.terms;
        let variable = terms.bound(0);
        let domains = [left, right].map(|function| terms.unary(Op::Domain, function));
        let values =
            [left, right].map(|function| terms.binary(Op::Application, function, variable));
        let same_value = terms.node(Op::Equal, &values);
        let premises = [
            terms.unary(Op::IsFunction, left),
            terms.unary(Op::IsFunction, right),
            terms.node(Op::Equal, &domains),
            terms.bind_in(Op::Forall, domains[0], same_value),
        ];
        self.equates(&premises, left, right);
    }

    /// Two tuples, or two records, are equal when they have the same keys and equal parts.
    pub(super) fn components(&mut self, left: Term, right: Term) -> Result<(), RuleError> {
        let terms = &mut *self.terms;
        // A record may equal a tuple, since a string may equal a number.
        if terms.op(left) != terms.op(right) || !matches!(terms.op(left), Op::Tuple | Op::Record) {
            return Err(RuleError::Shape);
        }
        let ((_, ours), (_, theirs)) = (terms.fields(left), terms.fields(right));
        let mut equations = Vec::new();
        for &(key, part) in &ours {
            equations.push(match theirs.iter().find(|field| field.0 == key) {
                Some(&(_, other)) => terms.binary(Op::Equal, part, other),
                None => Term::FALSE,
            });
        }
        if ours.len() != theirs.len() {
            equations = vec![Term::FALSE];
        }
        let equal = terms.binary(Op::Equal, left, right);
        self.all(equal, &equations);
        Ok(())
    }
}
