//! Trusted. Axioms of the integers that are not linear combinations.

use super::Clauses;
use crate::arithmetic::Reader;
use crate::{Op, RuleError, Term};

impl Clauses<'_> {
    /// Sums, differences and products of integers are integers.
    pub(super) fn integer(&mut self, term: Term, whole: &[Term]) -> Result<(), RuleError> {
        let mut reader = Reader::new(whole);
        reader.read(self.terms, term)?;
        let premises: Vec<_> = reader.atoms.iter().map(|&atom| self.terms.is_int(atom)).collect();
        let conclusion = self.terms.is_int(term);
        self.implies(&premises, &[conclusion]);
        Ok(())
    }

    /// The definition of `<`, which holds of any two values.
    pub(super) fn less(&mut self, left: Term, right: Term) {
        let terms = &mut *self.terms;
        let equal = terms.binary(Op::Equal, left, right);
        let meaning = [terms.binary(Op::LessEqual, left, right), terms.unary(Op::Not, equal)];
        let less = terms.binary(Op::Less, left, right);
        self.all(less, &meaning);
    }

    pub(super) fn trichotomy(&mut self, left: Term, right: Term) {
        let terms = &mut *self.terms;
        let premises = [
            terms.is_int(left),
            terms.is_int(right),
            terms.binary(Op::LessEqual, left, right),
            terms.binary(Op::LessEqual, right, left),
        ];
        self.equates(&premises, left, right);
    }

    /// The product of two natural numbers is natural.
    pub(super) fn sign(&mut self, left: Term, right: Term) {
        let terms = &mut *self.terms;
        let (zero, product) = (terms.numeral(0), terms.binary(Op::Multiply, left, right));
        let [a, b, c] = [left, right, product].map(|term| terms.binary(Op::LessEqual, zero, term));
        let premises = [terms.is_int(left), terms.is_int(right), a, b];
        self.implies(&premises, &[c]);
    }

    /// `\div` and `%`, for a positive divisor only.
    pub(super) fn division(&mut self, dividend: Term, divisor: Term) {
        let terms = &mut *self.terms;
        let zero = terms.numeral(0);
        let positive = terms.binary(Op::Less, zero, divisor);
        let premises = [terms.is_int(dividend), terms.is_int(divisor), positive];
        let quotient = terms.binary(Op::Divide, dividend, divisor);
        let remainder = terms.binary(Op::Modulo, dividend, divisor);
        let multiple = terms.binary(Op::Multiply, divisor, quotient);
        let sum = terms.binary(Op::Add, multiple, remainder);
        for conclusion in [
            terms.is_int(quotient),
            terms.is_int(remainder),
            terms.binary(Op::Equal, dividend, sum),
            terms.binary(Op::LessEqual, zero, remainder),
            terms.binary(Op::Less, remainder, divisor),
        ] {
            self.implies(&premises, &[conclusion]);
        }
    }

    /// For `\A n \in Nat : P(n)`: it follows from `P(0)` and `\A n \in Nat : P(n) => P(n + 1)`.
    pub(super) fn natural_induction(&mut self, formula: Term) -> Result<(), RuleError> {
        let terms = &mut *self.terms;
        let (variable, naturals) = (terms.bound(0), terms.node(Op::Nat, &[]));
        let body = terms.arguments(formula).first().map(|&lambda| terms.open(lambda).1);
        let claim = *body.and_then(|body| terms.arguments(body).last()).ok_or(RuleError::Shape)?;
        if terms.op(claim) == Op::Lambda || terms.bind_in(Op::Forall, naturals, claim) != formula {
            return Err(RuleError::Shape);
        }
        let (zero, one, predicate) =
            (terms.numeral(0), terms.numeral(1), terms.unary(Op::Lambda, claim));
        let successor = terms.binary(Op::Add, variable, one);
        let (base, later) =
            (terms.apply(predicate, &[zero])?, terms.apply(predicate, &[successor])?);
        let step = terms.binary(Op::Implies, claim, later);
        let step = terms.bind_in(Op::Forall, naturals, step);
        self.implies(&[base, step], &[formula]);
        Ok(())
    }

    /// Positive powers of 0. TLA+ does not say what `0 ^ 0` is.
    pub(super) fn power_of_zero(&mut self, exponent: Term) {
        let terms = &mut *self.terms;
        let zero = terms.numeral(0);
        let premises = [terms.is_int(exponent), terms.binary(Op::Less, zero, exponent)];
        let power = terms.binary(Op::Power, zero, exponent);
        self.equates(&premises, power, zero);
    }

    /// Natural powers of an integer other than 0.
    pub(super) fn power(&mut self, base: Term, exponent: Term) {
        let terms = &mut *self.terms;
        let (zero, one) = (terms.numeral(0), terms.numeral(1));
        let power = terms.binary(Op::Power, base, exponent);
        let lower = terms.binary(Op::Subtract, exponent, one);
        let lower = terms.binary(Op::Power, base, lower);
        let product = terms.binary(Op::Multiply, base, lower);
        let vanishes = terms.binary(Op::Equal, base, zero);
        let defined = [
            terms.is_int(base),
            terms.unary(Op::Not, vanishes),
            terms.is_int(exponent),
            terms.binary(Op::LessEqual, zero, exponent),
        ];
        for (condition, conclusion) in [
            (Term::TRUE, terms.is_int(power)),
            (terms.binary(Op::Less, zero, base), terms.binary(Op::Less, zero, power)),
            (terms.binary(Op::Equal, exponent, zero), terms.binary(Op::Equal, power, one)),
            (terms.binary(Op::Less, zero, exponent), terms.binary(Op::Equal, power, product)),
        ] {
            self.implies(&[&defined[..], &[condition]].concat(), &[conclusion]);
        }
    }
}
