//! Trusted. Axioms of sets. Every value is a set.

use super::Clauses;
use crate::{Op, RuleError, Term};

impl Clauses<'_> {
    /// What `element \in set` means, by the operator that builds `set`.
    pub(super) fn member(&mut self, element: Term, set: Term) -> Result<(), RuleError> {
        let terms = &mut *self.terms;
        let member = terms.binary(Op::In, element, set);
        let (op, operands) = terms.parts(set);
        let variable = terms.bound(0);
        let conjuncts = match (op, &operands[..]) {
            (Op::Enumeration | Op::Cup, _) => {
                let relation = if op == Op::Cup { Op::In } else { Op::Equal };
                let cases: Vec<_> =
                    operands.iter().map(|&part| terms.binary(relation, element, part)).collect();
                self.any(member, &cases);
                return Ok(());
            }
            (Op::Product | Op::RecordSet, _) => {
                self.member_by_fields(member, element, set);
                return Ok(());
            }
            (Op::Cap, &[left, right]) => {
                vec![terms.binary(Op::In, element, left), terms.binary(Op::In, element, right)]
            }
            (Op::SetMinus, &[left, right]) => {
                let removed = terms.binary(Op::In, element, right);
                vec![terms.binary(Op::In, element, left), terms.unary(Op::Not, removed)]
            }
            (Op::PowerSet, &[base]) => vec![terms.binary(Op::Subseteq, element, base)],
            (Op::BigUnion, &[family]) => {
                let inside = terms.binary(Op::In, element, variable);
                vec![terms.bind_in(Op::Exists, family, inside)]
            }
            (Op::Filter, &[base, test]) => {
                vec![terms.binary(Op::In, element, base), terms.apply(test, &[element])?]
            }
            (Op::Image, [sets @ .., image]) => {
                let (_, image) = terms.open(*image);
                let equation = terms.binary(Op::Equal, element, image);
                let sets = sets.iter().rev();
                vec![sets.fold(equation, |body, &set| terms.bind_in(Op::Exists, set, body))]
            }
            (Op::FunctionSet, &[domain, range]) => self.maps(element, domain, range),
            (Op::Seq, &[range]) => {
                let length = terms.unary(Op::Len, element);
                let naturals = terms.node(Op::Nat, &[]);
                let natural = terms.binary(Op::In, length, naturals);
                let domain = terms.one_to(length);
                [vec![natural], self.maps(element, domain, range)].concat()
            }
            (Op::Nat, _) => {
                let zero = terms.numeral(0);
                vec![terms.is_int(element), terms.binary(Op::LessEqual, zero, element)]
            }
            (Op::Interval, &[low, high]) => vec![
                terms.is_int(element),
                terms.binary(Op::LessEqual, low, element),
                terms.binary(Op::LessEqual, element, high),
            ],
            (Op::Strings, _) if matches!(terms.op(element), Op::String(_)) => vec![],
            _ => return Err(RuleError::Shape),
        };
        self.all(member, &conjuncts);
        Ok(())
    }

    /// The conjuncts of `function \in [domain -> range]`.
    fn maps(&mut self, function: Term, domain: Term, range: Term) -> Vec<Term> {
        let terms = &mut *self.terms;
        let (variable, own_domain) = (terms.bound(0), terms.unary(Op::Domain, function));
        let value = terms.binary(Op::Application, function, variable);
        let in_range = terms.binary(Op::In, value, range);
        vec![
            terms.unary(Op::IsFunction, function),
            terms.binary(Op::Equal, own_domain, domain),
            terms.bind_in(Op::Forall, domain, in_range),
        ]
    }

    /// Membership in a product or a set of records.
    fn member_by_fields(&mut self, member: Term, element: Term, set: Term) {
        let terms = &mut *self.terms;
        let (domain, fields) = terms.fields(set);
        let op = if terms.op(set) == Op::Product { Op::Tuple } else { Op::Record };
        if terms.op(element) == op {
            let (_, own) = terms.fields(element);
            if own.iter().map(|field| field.0).eq(fields.iter().map(|field| field.0)) {
                let pairs = own.iter().zip(&fields);
                let typed: Vec<_> =
                    pairs.map(|(x, set)| terms.binary(Op::In, x.1, set.1)).collect();
                return self.all(member, &typed);
            }
        }
        let own_domain = terms.unary(Op::Domain, element);
        let mut conjuncts =
            vec![terms.unary(Op::IsFunction, element), terms.binary(Op::Equal, own_domain, domain)];
        let mut rebuilt = Vec::new();
        for (key, range) in fields {
            let value = terms.binary(Op::Application, element, key);
            conjuncts.push(terms.binary(Op::In, value, range));
            rebuilt.extend((op == Op::Record).then_some(key));
            rebuilt.push(value);
        }
        let rebuilt = terms.node(op, &rebuilt);
        self.all(member, &conjuncts);
        self.equates(&[member], element, rebuilt);
    }

    pub(super) fn subset(&mut self, left: Term, right: Term) {
        let terms = &mut *self.terms;
        let variable = terms.bound(0);
        let inside = terms.binary(Op::In, variable, right);
        let meaning = terms.bind_in(Op::Forall, left, inside);
        let subset = terms.binary(Op::Subseteq, left, right);
        self.all(subset, &[meaning]);
    }

    pub(super) fn set_extensionality(&mut self, left: Term, right: Term) {
        let both =
            [(left, right), (right, left)].map(|(a, b)| self.terms.binary(Op::Subseteq, a, b));
        self.equates(&both, left, right);
    }
}
