//! Trusted. The real numbers, as an ordered field that holds the integers.

use num_traits::Signed;

use super::Clauses;
use crate::arithmetic::{Monomial, Polynomial, Reader};
use crate::{Op, RuleError, Term};

impl Clauses<'_> {
    /// An integer is real. The rest depends on the operator of `term`, and needs real operands.
    pub(super) fn real(&mut self, term: Term) {
        let (op, operands) = self.terms.parts(term);
        let (integer, real) = (self.terms.is_int(term), self.terms.is_real(term));
        if op != Op::Equal {
            self.implies(&[integer], &[real]);
        }
        let terms = &mut *self.terms;
        let zero = terms.numeral(0);
        let facts = match (op, &operands[..]) {
            (Op::Add | Op::Subtract | Op::Negate, _) => vec![(vec![], real)],
            (Op::Multiply, &[a, b]) => {
                let [a, b, product] = [a, b, term].map(|it| terms.binary(Op::LessEqual, zero, it));
                vec![(vec![], real), (vec![a, b], product)]
            }
            (Op::Quotient, &[dividend, divisor]) => {
                let vanishes = terms.binary(Op::Equal, divisor, zero);
                let defined = terms.unary(Op::Not, vanishes);
                let product = terms.binary(Op::Multiply, divisor, term);
                let inverts = terms.binary(Op::Equal, product, dividend);
                vec![(vec![defined], real), (vec![defined], inverts)]
            }
            (Op::Equal, &[a, b]) => {
                let both = [(a, b), (b, a)].map(|(a, b)| terms.binary(Op::LessEqual, a, b));
                vec![(both.into(), term)]
            }
            _ => return,
        };
        let reals: Vec<_> = operands.iter().map(|&operand| terms.is_real(operand)).collect();
        for (premises, conclusion) in facts {
            self.implies(&[&reals[..], &premises].concat(), &[conclusion]);
        }
    }

    /// Formulas and numerals in turn. The formulas do not all hold of reals: their weighted sum is
    /// `c >= 0` for a negative `c`, or `0 > 0`. Only an equation may have a negative weight.
    pub(super) fn real_farkas(&mut self, weighted: &[Term]) -> Result<(), RuleError> {
        let terms = &mut *self.terms;
        let (mut reader, mut sum, mut strict) = (Reader::default(), Polynomial::default(), false);
        let mut premises = Vec::new();
        for pair in weighted.chunks(2) {
            let &[formula, weight] = pair else { return Err(RuleError::Shape) };
            let weight = terms.integer(weight).ok_or(RuleError::Shape)?;
            let polynomial = match (terms.op(formula), terms.arguments(formula)) {
                (Op::Equal, &[left, right]) => reader.difference(terms, left, right)?,
                _ if !weight.is_positive() => return Err(RuleError::NoContradiction),
                _ => {
                    let (slack, is_strict) = reader.slack(terms, formula)?;
                    strict |= is_strict;
                    slack
                }
            };
            sum = sum.plus(weight, &polynomial);
            premises.push(formula);
        }
        let is_absurd = match sum.0.remove(&Monomial::new()) {
            Some(constant) => constant.is_negative(),
            None => strict,
        };
        if !is_absurd || !sum.0.is_empty() {
            return Err(RuleError::NoContradiction);
        }
        premises.extend(reader.atoms.iter().map(|&atom| terms.is_real(atom)));
        self.implies(&premises, &[]);
        Ok(())
    }
}
