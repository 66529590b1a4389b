//! Trusted. Recursive operators and recursive functions.

use super::Clauses;
use crate::{Expander, Op, RuleError, Term};

impl Clauses<'_> {
    /// A call ends if the calls that its body depends on do. If it ends, it equals its body.
    pub(super) fn recursion(
        &mut self,
        expander: &mut Expander,
        call: Term,
    ) -> Result<(), RuleError> {
        let terms = &mut *self.terms;
        let (Op::Name { index, primed }, arguments) = terms.parts(call) else {
            return Err(RuleError::Shape);
        };
        let mut parts = terms.recursion(expander, index)?;
        for part in &mut parts {
            let operator = if primed { terms.prime(*part, &mut expander.primed)? } else { *part };
            *part = terms.apply(operator, &arguments)?;
        }
        let ([body, calls_end], ends) = (parts, terms.node(Op::Ends { index, primed }, &arguments));
        self.implies(&[calls_end], &[ends]);
        self.equates(&[ends], call, body);
        Ok(())
    }

    /// `\E f : f = [x \in S |-> e]` holds if `measure` is natural on `S`, and `e` depends only on
    /// the values of `f` at points of `S` that have a smaller measure than `x`.
    pub(super) fn recursive_function(
        &mut self,
        exists: Term,
        measure: Term,
    ) -> Result<(), RuleError> {
        let terms = &mut *self.terms;
        let (set, step) = terms.fixed_point(exists).ok_or(RuleError::Shape)?;
        let [first, second, third, fourth] = [0, 1, 2, 3].map(|index| terms.bound(index));
        let (inner, outer) = (terms.apply(measure, &[first])?, terms.apply(measure, &[second])?);
        let natural = terms.is_nat(inner);
        let natural = terms.bind_in(Op::Forall, set, natural);

        // Under `\A g, h, x, y`, and then under `\A g, h, x`.
        let smaller = terms.binary(Op::Less, inner, outer);
        let values = [fourth, third].map(|function| terms.binary(Op::Application, function, first));
        let agree = terms.node(Op::Equal, &values);
        let agree = terms.binary(Op::Implies, smaller, agree);
        let agree = terms.bind_in(Op::Forall, set, agree);
        let results = [terms.apply(step, &[third, first])?, terms.apply(step, &[second, first])?];
        let same = terms.node(Op::Equal, &results);
        let depends = terms.binary(Op::Implies, agree, same);
        let depends = terms.bind_in(Op::Forall, set, depends);
        let depends = (0..2).fold(depends, |body, _| terms.bind(Op::Forall, body));
        self.implies(&[natural, depends], &[exists]);
        Ok(())
    }
}

impl crate::Terms {
    /// Of a closed `\E f : f = [x \in S |-> e]` with no `f` in `S`: `S`, and `LAMBDA f, x : e`.
    pub fn fixed_point(&mut self, exists: Term) -> Option<(Term, Term)> {
        let under = |op, term| (self.op(term) == op).then(|| self.arguments(term));
        let (_, equation) = self.open(under(Op::Exists, exists)?[0]);
        let &[candidate, function] = under(Op::Equal, equation)? else { return None };
        let &[set, body] = under(Op::Function, function)? else { return None };
        (candidate == self.bound(0) && self.is_closed(set))
            .then(|| (set, self.unary(Op::Lambda, body)))
    }
}
